// Whether a sensor is touching.
#ifndef ABUT_REPORT_SENSORS_H
#define ABUT_REPORT_SENSORS_H

#include "view.h"

// For a sensor's contact that is not off, once the tick has moved the bodies.
bool abut_senses(const report_view *view, uint32_t slot);

#endif

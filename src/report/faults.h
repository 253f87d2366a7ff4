// The bodies, pairs and joints that were set aside, once the pairs have been looked up.
#ifndef ABUT_REPORT_FAULTS_H
#define ABUT_REPORT_FAULTS_H

#include "view.h"

uint32_t abut_fault_count(const report_view *view);
// Writes faults `first` to first + count, which exist, to structs of `size` bytes.
void abut_write_faults(const report_view *view, uint32_t first, uint8_t *faults, uint32_t size,
                       uint32_t count);
// ABUT_SET_ASIDE, with a message on the first fault, if the tick has any.
abut_status abut_warn_of_faults(const report_view *view);

#endif

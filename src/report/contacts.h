// Contact reports. Each column costs nothing unless it is asked for.
#ifndef ABUT_REPORT_CONTACTS_H
#define ABUT_REPORT_CONTACTS_H

#include "view.h"

// The public call abut_read_reports, in a tick that has reports.
abut_status abut_write_reports(const report_view *view, bool finished, uint32_t first,
                               const abut_reports *given, uint32_t count);

#endif

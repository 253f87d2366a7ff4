// The columns of a report that need its contact unpacked: friction, and each point.
#ifndef ABUT_REPORT_DETAILS_H
#define ABUT_REPORT_DETAILS_H

#include "selection.h"

bool abut_wants_details(const abut_reports *reports);
void abut_write_details(const report_view *view, const abut_reports *reports, const report_block *selected);

#endif

// A block of reports being read or edited.
#ifndef ABUT_CORE_REPORTS_H
#define ABUT_CORE_REPORTS_H

#include "state.h"

enum {
    REPORT_BLOCK = 128
};

typedef struct report_block {
    uint32_t first, count; // in the caller's columns
    uint32_t index[REPORT_BLOCK];
    uint32_t slot[REPORT_BLOCK]; // 0 for a pair that is ignored
    uint32_t flip[REPORT_BLOCK]; // asked for by the caller
} report_block;

static inline uint32_t report_count(const abut_solver *solver)
{
    return solver->pairs.count + (is_paused(solver) ? 0 : solver->pairs.kept_count);
}

// 1 if the caller's side A of a report is the contact's B.
static inline uint32_t first_side(const abut_solver *solver, const report_block *block, uint32_t i)
{
    return (uint32_t)(block->slot[i] && solver->contacts.head.items[block->slot[i]].state & CONTACT_FLIPPED) ^
           (block->flip[i] != 0);
}

// reports.c: refuses a selection that names a report which the tick does not have.
abut_status abut_check_selection(const abut_solver *solver, const abut_column *index, uint32_t first,
                                 uint32_t count);
void abut_select_reports(const abut_solver *solver, const abut_column *index, uint32_t first, span span,
                         report_block *block);

// report_details.c: the columns that need a contact unpacked.
bool abut_wants_details(const abut_reports *reports);
void abut_write_details(const abut_solver *solver, const abut_reports *reports, const report_block *selected);

#endif

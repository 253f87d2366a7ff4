// A block of reports being read or edited.
#ifndef ABUT_REPORT_SELECTION_H
#define ABUT_REPORT_SELECTION_H

#include "columns/column.h"
#include "view.h"

enum {
    REPORT_BLOCK = 128
};

typedef struct report_block {
    uint32_t first, count; // in the caller's columns
    uint32_t index[REPORT_BLOCK];
    uint32_t slot[REPORT_BLOCK]; // 0 for a pair that is ignored
    uint32_t flip[REPORT_BLOCK]; // asked for by the caller
} report_block;

// 1 if the caller's side A of a report is the contact's B.
static inline uint32_t first_side(const report_view *view, const report_block *block, uint32_t i)
{
    return (uint32_t)(block->slot[i] && view->contacts->head.items[block->slot[i]].state & CONTACT_FLIPPED) ^
           (block->flip[i] != 0);
}

// Refuses a selection that names a report which the tick does not have.
abut_status abut_check_selection(const report_view *view, const abut_column *index, uint32_t first,
                                 uint32_t count);
void abut_select_reports(const report_view *view, const abut_column *index, uint32_t first, span span,
                         report_block *block);

#endif

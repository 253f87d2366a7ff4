#include "selection.h"

abut_status abut_check_selection(const report_view *view, const abut_column *index, uint32_t first,
                                 uint32_t count)
{
    if (!index->data)
        return abut_check_range(view->env, "reports", first, count, report_count(view->params, view->pairs));
    for (uint32_t done = 0; done < count; done += at_most(count - done, REPORT_BLOCK)) {
        const span block = packed(done, at_most(count - done, REPORT_BLOCK), 1);
        uint32_t chosen[REPORT_BLOCK];
        (void)abut_read_integers(index, block, 0, chosen);
        for (uint32_t i = 0; i < block.count; i++)
            TRY(abut_check_range(view->env, "reports", chosen[i], 1,
                                 report_count(view->params, view->pairs)));
    }
    return ABUT_OK;
}

void abut_select_reports(const report_view *view, const abut_column *index, uint32_t first, span span,
                         report_block *block)
{
    block->first = span.first;
    block->count = span.count;
    memset(block->flip, 0, span.count * sizeof *block->flip);
    const uint32_t *slots = view->pairs->slot.items;
    if (index->data)
        (void)abut_read_integers(index, span, 0, block->index);
    else
        for (size_t i = 0; i < span.count; i++)
            block->index[i] = first + span.first + (uint32_t)i;
    if (is_paused(view->params))
        memset(block->slot, 0, span.count * sizeof *block->slot);
    else if (!index->data)
        memcpy(block->slot, slots + first + span.first, span.count * sizeof *block->slot);
    else
        for (size_t i = 0; i < span.count; i++)
            block->slot[i] = slots[block->index[i]];
}

#include "faults.h"
#include "columns/descriptor.h"

#include <inttypes.h>

void abut_write_faults(const report_view *view, uint32_t first, uint8_t *faults, uint32_t size,
                       uint32_t count)
{
    const body_set *set = view->bodies->now;
    const pairs *pairs = view->pairs;
    uint32_t seen = 0;
    for (uint32_t i = 0; i < set->count + pairs->count && seen < first + count; i++) {
        const bool of_pair = i >= set->count;
        const uint32_t index = of_pair ? i - set->count : i;
        const uint32_t cause = of_pair ? pair_fault(pairs, index)
                                       : (view->bodies->flags.items[i] & BODY_FAULT) >> BODY_FAULT_SHIFT;
        if (!cause || seen++ < first)
            continue;
        const abut_fault fault = {set->id.items[of_pair ? pairs->row[0].items[index] : index], index, of_pair,
                                  cause, 0};
        give_struct(faults + (size_t)(seen - 1 - first) * size, size, &fault, sizeof fault);
    }
}

uint32_t abut_fault_count(const report_view *view)
{
    return is_paused(view->params) ? 0 : view->bodies->fault_count + view->pairs->fault_count;
}

abut_status abut_warn_of_faults(const report_view *view)
{
    const uint32_t count = abut_fault_count(view);
    if (count == 0)
        return ABUT_OK;
    abut_fault fault = {0};
    abut_write_faults(view, 0, (uint8_t *)&fault, sizeof fault, 1);
    if (!fault.pair)
        return abut_fail(view->env, ABUT_SET_ASIDE,
                         "body %" PRIu64 " (row %u) was set aside: %s (%u set aside in all)", fault.id,
                         fault.index, abut_fault_text(fault.cause), count);
    const uint64_t other = view->bodies->now->id.items[view->pairs->row[1].items[fault.index]];
    return abut_fail(view->env, ABUT_SET_ASIDE,
                     "pair %u (bodies %" PRIu64 " and %" PRIu64 ") was set aside: %s (%u set aside in all)",
                     fault.index, fault.id, other, abut_fault_text(fault.cause), count);
}

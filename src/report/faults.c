#include "faults.h"
#include "columns/descriptor.h"
#include "joints/joints.h"

#include <inttypes.h>

enum {
    OF_BODY,
    OF_PAIR,
    OF_JOINT
};

// `index` counts the bodies, then the pairs, then the joints. The cause is 0 if nothing is wrong.
static abut_fault fault_at(const report_view *view, uint32_t index)
{
    const body_set *set = view->bodies->now;
    const pairs *pairs = view->pairs;
    if (index < set->count)
        return (abut_fault){set->id.items[index], index, OF_BODY,
                            (view->bodies->flags.items[index] & BODY_FAULT) >> BODY_FAULT_SHIFT, 0};
    index -= set->count;
    if (index < pairs->count) {
        const uint32_t cause = pair_fault(pairs, index);
        return (abut_fault){cause ? set->id.items[pairs->row[0].items[index]] : 0, index, OF_PAIR, cause, 0};
    }
    const joint *own = &view->joints->table.all.items[index - pairs->count];
    return (abut_fault){own->input.id, index - pairs->count, OF_JOINT, own->fault, 0};
}

void abut_write_faults(const report_view *view, uint32_t first, uint8_t *faults, uint32_t size,
                       uint32_t count)
{
    const uint32_t all = view->bodies->now->count + view->pairs->count + view->joints->given_count;
    for (uint32_t i = 0, seen = 0; count > 0 && i < all && seen < first + count; i++) {
        const abut_fault fault = fault_at(view, i);
        if (fault.cause && seen++ >= first)
            give_struct(faults + (size_t)(seen - 1 - first) * size, size, &fault, sizeof fault);
    }
}

uint32_t abut_fault_count(const report_view *view)
{
    return is_paused(view->params)
               ? 0
               : view->bodies->fault_count + view->pairs->fault_count + view->joints->fault_count;
}

abut_status abut_warn_of_faults(const report_view *view)
{
    const uint32_t count = abut_fault_count(view);
    if (count == 0)
        return ABUT_OK;
    abut_fault fault = {0};
    abut_write_faults(view, 0, (uint8_t *)&fault, sizeof fault, 1);
    if (fault.pair == OF_JOINT)
        return abut_fail(view->env, ABUT_SET_ASIDE,
                         "joint %" PRIu64 " (index %u) was set aside: %s (%u set aside in all)", fault.id,
                         fault.index, abut_fault_text(fault.cause), count);
    if (fault.pair == OF_BODY)
        return abut_fail(view->env, ABUT_SET_ASIDE,
                         "body %" PRIu64 " (row %u) was set aside: %s (%u set aside in all)", fault.id,
                         fault.index, abut_fault_text(fault.cause), count);
    const uint64_t other = view->bodies->now->id.items[view->pairs->row[1].items[fault.index]];
    return abut_fail(view->env, ABUT_SET_ASIDE,
                     "pair %u (bodies %" PRIu64 " and %" PRIu64 ") was set aside: %s (%u set aside in all)",
                     fault.index, fault.id, other, abut_fault_text(fault.cause), count);
}

#include "list_slots.h"
#include "base/tasks.h"
#include "given_block.h"
#include "state_lanes.h"

finish_given_kernel KERNEL(abut_finish_given);

typedef struct state_scan {
    const contact_head *heads;
    uint32_t mask, value;
} state_scan;

static uint32_t list_some_by_state(const void *context, uint32_t begin, uint32_t end, uint32_t *slots)
{
    const state_scan scan = *(const state_scan *)context;
    uint32_t count = 0;
    for (uint32_t slot = begin; slot < end; slot += LANES)
        count = append_lanes(slots, count, slot,
                             word_matches(load_heads(scan.heads, slot).state, scan.mask, scan.value));
    return count;
}

static uint32_t list_by_state(const contacts *contacts, uint32_t mask, uint32_t value, uint32_t *slots)
{
    return abut_share_listing(tasks_of(contacts->env), list_some_by_state,
                              &(state_scan){contacts->head.items, mask, value}, contacts->count, 1, slots);
}

static uint32_t list_some_toggling(const void *heads, uint32_t begin, uint32_t end, uint32_t *slots)
{
    uint32_t count = 0;
    for (uint32_t slot = begin; slot < end; slot += LANES) {
        const wide_word state = load_heads(heads, slot).state;
        const wide_mask unsolved =
            mask_but(word_has(state, CONTACT_TOUCHING | CONTACT_SENSOR), wide_is_solid(state));
        count = append_lanes(slots, count, slot, mask_or(word_has(state, CONTACT_TOGGLED), unsolved));
    }
    return count;
}

static uint32_t list_toggling(const contacts *contacts, uint32_t *slots)
{
    return abut_share_listing(tasks_of(contacts->env), list_some_toggling, contacts->head.items,
                              contacts->count, 1, slots);
}

const contact_scans KERNEL(abut_contact_scans) = {list_by_state, list_toggling, KERNEL(abut_finish_given)};

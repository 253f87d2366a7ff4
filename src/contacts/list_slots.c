#include "list_slots.h"
#include "given_block.h"
#include "state_lanes.h"

finish_given_kernel KERNEL(abut_finish_given);

static uint32_t list_by_state(const contacts *contacts, uint32_t mask, uint32_t value, uint32_t *slots)
{
    const contact_head *heads = contacts->head.items;
    uint32_t count = 0;
    for (uint32_t slot = 0, end = contacts->count; slot < end; slot += LANES)
        count = append_lanes(slots, count, slot, word_matches(load_heads(heads, slot).state, mask, value));
    return count;
}

static uint32_t list_toggling(const contacts *contacts, uint32_t *slots)
{
    const contact_head *heads = contacts->head.items;
    uint32_t count = 0;
    for (uint32_t slot = 0, end = contacts->count; slot < end; slot += LANES) {
        const wide_word state = load_heads(heads, slot).state;
        const wide_mask unsolved =
            mask_but(word_has(state, CONTACT_TOUCHING | CONTACT_SENSOR), wide_is_solid(state));
        count = append_lanes(slots, count, slot, mask_or(word_has(state, CONTACT_TOGGLED), unsolved));
    }
    return count;
}

const contact_scans KERNEL(abut_contact_scans) = {list_by_state, list_toggling, KERNEL(abut_finish_given)};

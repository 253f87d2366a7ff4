// Contacts across lanes: gathering their states and records, and storing their states.
#ifndef ABUT_CONTACTS_STATE_LANES_H
#define ABUT_CONTACTS_STATE_LANES_H

#include "base/lanes.h"
#include "state.h"

typedef struct wide_heads {
    wide_word row[2], state;
} wide_heads;

// The slots past the last are empty, up to a whole bundle.
INLINE wide_heads load_heads(const contact_head *heads, uint32_t first)
{
    const wide_quad quad = wide_gather_run((const float *)(heads + first), 4);
    return (wide_heads){{word_of_bits(quad.x), word_of_bits(quad.y)}, word_of_bits(quad.z)};
}

INLINE wide_mask wide_is_solid(wide_word state)
{
    return word_matches(state, CONTACT_POINTS | CONTACT_OFF | CONTACT_SENSOR, CONTACT_POINTS);
}

INLINE wide_mask wide_is_merged(wide_word state)
{
    return word_matches(state, CONTACT_COLOUR, CONTACT_MERGED);
}

INLINE wide_word gather_states(const contacts *contacts, const uint32_t slot[LANES])
{
    return word_of_bits(wide_gather((const float *)contacts->head.items, slot, 4).z);
}

INLINE wide gather_frictions(const contacts *contacts, const uint32_t slot[LANES])
{
    return wide_gather(contacts->friction.items, slot, 1).x;
}

// The contacts' records, for a kernel that visits them many times. `offset` is room to multiply the slots
// once, by as much of the stride as cannot overflow.
INLINE lane_records records_of_slots(const contacts *contacts, const uint32_t slot[LANES], uint32_t floats,
                                     uint32_t offset[LANES])
{
    _Static_assert(MAX_RECORD_FLOATS / 2 <= UINT32_MAX / MAX_SLOTS + 1, "an offset fits its word");
    for (size_t lane = 0; lane < LANES; lane++)
        offset[lane] = slot[lane] * (floats / 2);
    return records_at(contacts->record.items, offset, 2);
}

// Stores the states of a whole bundle. Its padding repeats the first lane, so that one goes last. Workers may
// do this at once, so it notes no change: their leader does, with note_state_changes.
INLINE void put_states(contacts *contacts, const uint32_t slot[LANES], wide_word state)
{
    contact_head *heads = writable_heads(contacts);
    uint32_t states[LANES];
    word_store(states, state);
    UNROLL
    for (size_t i = 1; i <= LANES; i++)
        heads[slot[LANES - i]].state = states[LANES - i];
}

// Takes CONTACT_COUPLED from a bundle's worth of slots.
INLINE void uncouple_run(contacts *contacts, uint32_t first)
{
    contact_head *heads = writable_heads(contacts) + first;
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++)
        heads[lane].state &= ~(uint32_t)CONTACT_COUPLED;
}

// Like put_states, for some lanes alone.
INLINE void put_some_states(contacts *contacts, const uint32_t slot[LANES], uint32_t lanes, wide_word state)
{
    uint32_t states[LANES];
    word_store(states, state);
    FOR_EACH_LANE (lane, lanes)
        writable_heads(contacts)[slot[lane]].state = states[lane];
}

#endif

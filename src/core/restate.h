// What a submitted pair says about its contact.
#ifndef ABUT_CORE_RESTATE_H
#define ABUT_CORE_RESTATE_H

#include "state.h"

// A pair, with the lower id first.
typedef struct sorted_pair {
    uint32_t index, flipped;
} sorted_pair;

static inline sorted_pair sort_sides(const abut_solver *solver, uint32_t index)
{
    const uint64_t *id = solver->bodies.now->id.items;
    return (sorted_pair){index,
                         id[solver->pairs.row[0].items[index]] > id[solver->pairs.row[1].items[index]]};
}

static inline bool is_given(const pairs *pairs, uint32_t index) { return pairs->shape[0].items[index] == 0; }

// Both sides' words as one, the right way round for the contact.
static inline uint64_t join_sides(uint32_t a, uint32_t b, uint32_t flipped)
{
    const uint64_t both = a | (uint64_t)b << 32;
    const uint32_t turn = 32 * flipped;
    return both << turn | both >> (-turn & 63);
}

// For a pair of shapes.
static inline uint32_t digest_of(const pairs *pairs, const shape_entry *entries, sorted_pair pair)
{
    const uint64_t both =
        join_sides(entries[pairs->shape[0].items[pair.index] & SHAPE_INDEX].digest,
                   entries[pairs->shape[1].items[pair.index] & SHAPE_INDEX].digest, pair.flipped);
    return ((uint32_t)both * 0x9e3779b1U + (uint32_t)(both >> 32)) | 1;
}

// 0 for a manifold from the caller.
static inline uint32_t digest_shapes(const abut_solver *solver, sorted_pair pair)
{
    return is_given(&solver->pairs, pair.index)
               ? 0
               : digest_of(&solver->pairs, solver->shapes.entries.items, pair);
}

static inline contact_query query_of(const pairs *pairs, sorted_pair pair)
{
    const uint64_t rows = join_sides(pairs->row[0].items[pair.index], pairs->row[1].items[pair.index],
                                     pair.flipped),
                   parts =
                       join_sides(part_of(pairs, 0, pair.index), part_of(pairs, 1, pair.index), pair.flipped);
    contact_query query;
    memcpy(query.row, &rows, sizeof rows);
    memcpy(query.part, &parts, sizeof parts);
    return query;
}

// Writes what a pair says into its contact.
INLINE abut_status restate(abut_solver *solver, uint32_t slot, sorted_pair pair)
{
    contacts *contacts = &solver->contacts;
    const mixture *mixed = mixture_of(&solver->pairs, pair.index);
    const uint32_t old = contacts->head.items[slot].state, digest = digest_shapes(solver, pair);
    uint32_t state = (old & ~(uint32_t)(CONTACT_FLIPPED | CONTACT_KEPT | CONTACT_GIVEN | CONTACT_MIXED)) |
                     mixed->state | pair.flipped * CONTACT_FLIPPED | (digest ? 0 : CONTACT_GIVEN);
    const uint32_t *row = contacts->head.items[slot].row, *flags = solver->bodies.flags.items;
    if (!is_dynamic(flags[row[0]]) && !is_dynamic(flags[row[1]]) && !(state & CONTACT_SENSOR))
        state |= CONTACT_FILTERED | CONTACT_OFF;
    contacts->head.items[slot].pair = pair.index;
    contact_link *link = &contacts->link.items[slot];
    if (state == old && !(state & CONTACT_SPECIAL) && link->shape_digest == digest &&
        same_bytes(&link->material, &mixed->material, sizeof(material)))
        return ABUT_OK;

    if (state & CONTACT_SPECIAL) {
        if (!contacts->extras.items)
            TRY(abut_reserve_contacts(solver, 1, WITH_EXTRAS));
        contact_extras *extras = &contacts->extras.items[slot];
        *extras = plain_extras();
        memcpy(extras->belt_a, mixed->belt[pair.flipped], sizeof extras->belt_a);
        memcpy(extras->belt_b, mixed->belt[1 - pair.flipped], sizeof extras->belt_b);
    }
    if (link->shape_digest != digest || old & CONTACT_FILTERED)
        state |= CONTACT_STALE;
    link->shape_digest = digest;
    set_material(contacts, slot, mixed->material);
    contacts->has_sensors |= (state & CONTACT_SENSOR) != 0;
    set_state(contacts, slot, state | CONTACT_RESTATED);
    if (state & CONTACT_FILTERED && state & CONTACT_POINTS)
        abut_clear_manifold(solver, slot);
    return ABUT_OK;
}

#endif

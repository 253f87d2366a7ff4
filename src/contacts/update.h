// What a submitted pair says about its contact.
#ifndef ABUT_CONTACTS_UPDATE_H
#define ABUT_CONTACTS_UPDATE_H

#include "lookup.h"
#include "state.h"
#include "table.h"

// A pair, with the lower id first.
typedef struct sorted_pair {
    uint32_t index, flipped;
} sorted_pair;

static inline sorted_pair sort_sides(const lookup_view *view, uint32_t index)
{
    const uint64_t *id = view->bodies->now->id.items;
    return (sorted_pair){index, id[view->pairs->row[0].items[index]] > id[view->pairs->row[1].items[index]]};
}

// Both sides' words as one, the right way round for the contact.
static inline uint64_t join_sides(uint32_t a, uint32_t b, uint32_t flipped)
{
    const uint64_t both = a | (uint64_t)b << 32;
    const uint32_t turn = 32 * flipped;
    return both << turn | both >> (-turn & 63);
}

// Never 0.
static inline uint32_t digest_of_handles(const shape_entry *entries, abut_shape a, abut_shape b,
                                         uint32_t flipped)
{
    const uint64_t both =
        join_sides(entries[a & SHAPE_INDEX].digest, entries[b & SHAPE_INDEX].digest, flipped);
    return ((uint32_t)both * 0x9e3779b1U + (uint32_t)(both >> 32)) | 1;
}

// For a pair of shapes.
static inline uint32_t digest_of(const pairs *pairs, const shape_entry *entries, sorted_pair pair)
{
    return digest_of_handles(entries, pairs->shape[0].items[pair.index], pairs->shape[1].items[pair.index],
                             pair.flipped);
}

// 0 for a manifold from the caller.
static inline uint32_t digest_shapes(const lookup_view *view, sorted_pair pair)
{
    return is_given(view->pairs, pair.index) ? 0 : digest_of(view->pairs, view->shapes->entries.items, pair);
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

static inline uint32_t leaf_flag(const pairs *pairs, size_t pair)
{
    return pair < pairs->first_searched ? 0 : CONTACT_LEAF;
}

// Writes what a pair says into its contact.
INLINE abut_status update_contact(const lookup_view *view, uint32_t slot, sorted_pair pair)
{
    contacts *contacts = view->contacts;
    const mixed_surface *mixed = surface_of(view->pairs, pair.index);
    const uint32_t old = contacts->head.items[slot].state, digest = digest_shapes(view, pair);
    uint32_t state = (old & ~(uint32_t)(CONTACT_FLIPPED | CONTACT_KEPT | CONTACT_GIVEN |
                                        CONTACT_SURFACE_FLAGS | CONTACT_LEAF)) |
                     mixed->state | leaf_flag(view->pairs, pair.index) | pair.flipped * CONTACT_FLIPPED |
                     (digest ? 0 : CONTACT_GIVEN);
    const uint32_t *row = contacts->head.items[slot].row, *flags = view->bodies->flags.items;
    if (!is_dynamic(flags[row[0]]) && !is_dynamic(flags[row[1]]) && !(state & CONTACT_SENSOR))
        state |= CONTACT_FILTERED | CONTACT_OFF;
    writable_heads(contacts)[slot].pair = pair.index;
    contact_info *info = &contacts->info.items[slot];
    if (state == old && !(state & CONTACT_HAS_EXTRAS) && info->shape_digest == digest &&
        same_bytes(&info->material, &mixed->material, sizeof(material)))
        return ABUT_OK;

    if (state & CONTACT_HAS_EXTRAS) {
        if (!contacts->extras.items)
            TRY(abut_reserve_contacts(contacts, 1, WITH_EXTRAS, NULL));
        contact_extras *extras = &contacts->extras.items[slot];
        *extras = plain_extras();
        memcpy(extras->belt_a, mixed->belt[pair.flipped], sizeof extras->belt_a);
        memcpy(extras->belt_b, mixed->belt[1 - pair.flipped], sizeof extras->belt_b);
    }
    if (info->shape_digest != digest || old & CONTACT_FILTERED)
        state |= CONTACT_STALE;
    if ((state ^ old) & CONTACT_GIVEN)
        state &= ~(uint32_t)CONTACT_ON_TILE;
    if (is_merged(state) && !(state & CONTACT_LEAF))
        state &= ~(uint32_t)CONTACT_COLOUR;
    contacts->has_leaves |= (state & CONTACT_LEAF) != 0;
    info->shape_digest = digest;
    set_material(contacts, slot, mixed->material);
    contacts->has_sensors |= (state & CONTACT_SENSOR) != 0;
    set_state(contacts, slot, state | CONTACT_UPDATED);
    if (state & CONTACT_FILTERED && state & CONTACT_POINTS)
        abut_clear_manifold(contacts, slot);
    return ABUT_OK;
}

#endif

// The short way for the caller's manifolds. Most repeat the last tick's point by point, so each point keeps
// its warm start, and the manifold needs neither a queue nor a search for matches.
#ifndef ABUT_COLLIDE_CARRY_GIVEN_H
#define ABUT_COLLIDE_CARRY_GIVEN_H

#include "contacts/given_lanes.h"
#include "update.h"

enum {
    GIVEN_AHEAD = 2 * MAX_LANES // manifolds that are being fetched while a bundle is stored
};

// Stores the manifolds of the lanes that repeat the last tick's, and gives those lanes. The lanes come with
// only their count, slots and manifolds.
typedef uint32_t carry_kernel(const collide_view *view, collide_counts *counts, pair_lanes *lanes);

// The contacts of a block that have given manifolds, padded to a whole bundle.
typedef struct given_list {
    uint32_t count;
    uint32_t slot[COLLIDE_BLOCK + MAX_LANES];
    const given_manifold *given[COLLIDE_BLOCK + MAX_LANES];
} given_list;

// Fetches the bundle of listed manifolds that starts at `first`, if there is one.
INLINE void fetch_given(const given_list *list, size_t first, uint32_t axes)
{
    if (first >= list->count)
        return;
    UNROLL
    for (size_t i = first; i < first + LANES; i++)
        for (size_t at = 0; at < given_layout_of(axes).floats * sizeof(float); at += CACHE_LINE)
            PREFETCH((const uint8_t *)list->given[i] + at);
}

INLINE void list_given(const collide_view *view, const uint32_t *slots, uint32_t count, uint32_t axes,
                       given_list *list)
{
    const contact_head *heads = view->contacts->head.items;
    const uint32_t *index = view->pairs->given_index.items;
    const float *all = view->pairs->given.items;
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        const contact_head *head = &heads[slots[i]];
        if (!(head->state & CONTACT_GIVEN))
            continue;
        list->slot[listed] = slots[i];
        list->given[listed++] = given_at(all, index[head->pair], axes);
    }
    list->count = (uint32_t)listed;
    for (size_t last = listed & ~(size_t)(LANES - 1); listed > last && listed < last + LANES; listed++) {
        list->slot[listed] = list->slot[last];
        list->given[listed] = list->given[last];
    }
}

// Fills in all but the slots and manifolds, given the first word of each manifold. Gives the swapped lanes.
INLINE wide_mask orient_lanes(const collide_view *view, wide first_word, pair_lanes *lanes)
{
    const wide_mask swapped = word_has(word_of_bits(first_word), GIVEN_SWAPPED_BIT);
    const wide_quad head = wide_gather((const float *)view->contacts->head.items, lanes->slot, 4);
    lanes->swapped = mask_bits(swapped);
    word_store(lanes->row[0], word_of_bits(wide_select(swapped, head.y, head.x)));
    word_store(lanes->row[1], word_of_bits(wide_select(swapped, head.x, head.y)));
    word_store(lanes->state, word_of_bits(head.z));
    if (!mask_all(is_given_kind(first_word, GIVEN_WORLD)))
        abut_find_offsets(lanes, LANES, view->bodies->now->position.items, view->env->dimension->axes);
    return swapped;
}

INLINE wide_word match_all(const wide *separation, size_t points)
{
    wide_word matched = word_splat(0);
    UNROLL
    for (size_t i = 0; i < points; i++)
        matched =
            word_or(matched, word_flag(wide_is_point(separation[i]), 1U << (CONTACT_MATCHED_SHIFT + i)));
    return matched;
}

// A refresh_kernel for the contacts with points. Recycling tells which of the given ones are at rest, and
// leaves them all due.
INLINE uint32_t recycle_and_carry(const collide_view *view, collide_counts *counts, const uint32_t *slots,
                                  uint32_t slot_count, uint32_t *due, uint32_t axes, refresh_kernel *recycle,
                                  carry_kernel *carry)
{
    if (view->pairs->given_count == 0)
        return recycle(view, counts, slots, slot_count, due);
    given_list list;
    list_given(view, slots, slot_count, axes, &list);
    for (size_t first = 0; first < GIVEN_AHEAD; first += LANES)
        fetch_given(&list, first, axes);
    const uint32_t all_due = recycle(view, counts, slots, slot_count, due);
    uint32_t count = 0;
    for (uint32_t i = 0; all_due > list.count && i < all_due; i++) {
        due[count] = due[i];
        count += !(state_of(view->contacts, due[i]) & CONTACT_GIVEN);
    }
    for (uint32_t first = 0; first < list.count; first += LANES) {
        pair_lanes lanes;
        fetch_given(&list, first + GIVEN_AHEAD, axes);
        lanes.count = at_most(list.count - first, LANES);
        memcpy(lanes.slot, list.slot + first, LANES * sizeof *lanes.slot);
        memcpy(lanes.given, list.given + first, LANES * sizeof(const given_manifold *));
        const uint32_t carried = carry(view, counts, &lanes);
        counts->clipped += count_bits(carried);
        FOR_EACH_LANE (lane, first_lanes(lanes.count) & ~carried)
            due[count++] = lanes.slot[lane];
    }
    return count;
}

#endif

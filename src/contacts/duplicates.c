#include "duplicates.h"
#include "claim.h"
#include "follow_pairs.h"

#include <inttypes.h>

// All that a duplicate is ranked by.
typedef struct contents {
    uint32_t shape_digest, state;
    material material;
    float belt[2][3];
    given_manifold given;
} contents;

static contents contents_of(const lookup_view *view, sorted_pair pair)
{
    const pairs *pairs = view->pairs;
    const mixed_surface *mixed = surface_of(pairs, pair.index);
    contents contents = {
        .shape_digest = digest_shapes(view, pair), .state = mixed->state, .material = mixed->material};
    memcpy(contents.belt[0], mixed->belt[pair.flipped], sizeof contents.belt[0]);
    memcpy(contents.belt[1], mixed->belt[1 - pair.flipped], sizeof contents.belt[1]);
    if (is_given(pairs, pair.index))
        memcpy(&contents.given, given_of(pairs, pair.index),
               given_layout_of(view->env->dimension->axes).floats * sizeof(float));
    return contents;
}

int abut_rank_duplicates(const lookup_view *view, sorted_pair first, sorted_pair second)
{
    const contents a = contents_of(view, first), b = contents_of(view, second);
    return compare_bytes(&a, &b, sizeof a);
}

// The pair whose contents were used instead of this one's, or NONE.
static uint32_t find_conflict(const lookup_view *view, uint32_t index)
{
    const sorted_pair pair = sort_sides(view, index);
    const contact_query query = query_of(view->pairs, pair);
    const uint32_t slot = abut_search_table(view->contacts, view->bodies->now->id.items, &query),
                   holder = slot ? holder_of(view, slot) : NONE;
    return holder != NONE && abut_rank_duplicates(view, pair, sort_sides(view, holder)) ? holder : NONE;
}

void abut_count_conflicts(const lookup_view *view)
{
    pairs *pairs = view->pairs;
    uint32_t first = 0, used = NONE;
    pairs->conflict_count = 0;
    for (uint32_t index = pairs->count; index-- > 0;) {
        const uint32_t holder =
            pairs->slot.items[index] || !abut_needs_contact(view, index) ? NONE : find_conflict(view, index);
        if (holder == NONE)
            continue;
        pairs->conflict_count++;
        first = index;
        used = holder;
    }
    if (used == NONE)
        return;
    const uint64_t *id = view->bodies->now->id.items;
    (void)abut_fail(view->env, ABUT_OK,
                    "pair %u (bodies %" PRIu64 " and %" PRIu64
                    ", parts %u and %u) was ignored as a duplicate of pair "
                    "%u, though they differ: give each shape of a body its own part number (%u such in all)",
                    first, id[pairs->row[0].items[first]], id[pairs->row[1].items[first]],
                    part_of(pairs, 0, first), part_of(pairs, 1, first), used, pairs->conflict_count);
}

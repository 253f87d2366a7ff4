#include "expansions.h"
#include "base/digest.h"
#include "base/vector.h"

void abut_let_go_of_leaves(shape_table *shapes, const held_leaves *leaves, uint32_t count)
{
    for (size_t i = 0; i < count; i++) {
        abut_let_go(shapes, leaves[i].entry[0]);
        abut_let_go(shapes, leaves[i].entry[1]);
    }
}

void abut_clear_expansions(expansions *expansions, shape_table *shapes)
{
    abut_let_go_of_leaves(shapes, expansions->now.leaves.items, expansions->now.leaf_count);
    expansions->now.count = expansions->now.leaf_count = 0;
}

void abut_release_expansions(expansions *expansions, shape_table *shapes)
{
    abut_clear_expansions(expansions, shapes);
    RELEASE(shapes->env, expansions->now.list);
    RELEASE(shapes->env, expansions->now.leaves);
    RELEASE(shapes->env, expansions->next.list);
    RELEASE(shapes->env, expansions->next.leaves);
}

abut_status abut_reserve_expansions(expansions *expansions, const environment *env, uint32_t count)
{
    return RESERVE(env, expansions->now.list, count);
}

void abut_restore_expansion(expansions *expansions, const expansion_key *key, const search_region *region,
                            bool lasting)
{
    expansions->now.list.items[expansions->now.count++] =
        (expansion){.key = *key, .region = *region, .flags = lasting ? EXPANSION_LASTING : 0U};
}

// The same for the sides in either order, and whatever their shapes.
static uint32_t hash_key(const expansion_key *key)
{
    return (uint32_t)((mix_bits(mix_bits(key->id[0]) + key->part[0]) +
                       mix_bits(mix_bits(key->id[1]) + key->part[1])) >>
                      32);
}

static bool has_same_sides(const expansion_key *a, const expansion_key *b)
{
    const size_t first = a->id[0] != b->id[0];
    return a->id[0] == b->id[first] && a->id[1] == b->id[1 - first] && a->part[0] == b->part[first] &&
           a->part[1] == b->part[1 - first];
}

static abut_status fill_buckets(expansion_index *index, scope *scratch)
{
    uint32_t count = 2;
    while (count < 2 * index->set->count)
        count *= 2;
    TRY(TAKE_ZEROED(scratch, index->buckets, count));
    index->mask = count - 1;
    for (uint32_t i = 0; i < index->set->count; i++) {
        const expansion_key *key = &index->set->list.items[i].key;
        uint32_t at = hash_key(key) & index->mask;
        // Copies of one pair have the same region, so the first serves them all.
        while (index->buckets[at] &&
               !same_bytes(key, &index->set->list.items[index->buckets[at] - 1].key, sizeof *key))
            at = (at + 1) & index->mask;
        index->buckets[at] = index->buckets[at] ? index->buckets[at] : i + 1;
    }
    return ABUT_OK;
}

abut_status abut_find_expansion(expansion_index *index, const expansion_key *key, scope *scratch,
                                uint32_t *found, bool *replaced)
{
    const expansion *list = index->set->list.items;
    *replaced = false;
    if (index->next < index->set->count && same_bytes(key, &list[index->next].key, sizeof *key)) {
        *found = index->next++;
        return ABUT_OK;
    }
    if (!index->buckets)
        TRY(fill_buckets(index, scratch));
    for (uint32_t at = hash_key(key) & index->mask; index->buckets[at]; at = (at + 1) & index->mask) {
        *found = index->buckets[at] - 1;
        if (same_bytes(key, &list[*found].key, sizeof *key)) {
            index->next = *found + 1;
            *replaced = false;
            return ABUT_OK;
        }
        *replaced |= has_same_sides(key, &list[*found].key);
    }
    *found = NONE;
    return ABUT_OK;
}

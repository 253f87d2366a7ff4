#include "expansions.h"
#include "base/digest.h"
#include "base/vector.h"
#include "tuning/speed.h"

static abut_status reserve_candidates(expansions *expansions, const environment *env, uint64_t count)
{
    TRY(RESERVE(env, expansions->candidates, count));
    return RESERVE(env, expansions->held, count);
}

abut_status abut_pack_candidates(expansions *expansions, const environment *env, scope scratch)
{
    const uint32_t live = expansions->used - expansions->dropped;
    // This is room for the dropped ones too, and for a tick in which every pair is searched again.
    TRY(reserve_candidates(expansions, env, 3 * (uint64_t)live + FIRST_LEAF_ROOM));
    if (expansions->dropped <= live)
        return ABUT_OK;
    leaf_pair *candidates = NULL;
    held_leaves *held = NULL;
    TRY(TAKE(&scratch, candidates, live));
    TRY(TAKE(&scratch, held, live));
    uint32_t count = 0;
    for (size_t i = 0; i < expansions->now.count; i++) {
        expansion *own = &expansions->now.list.items[i];
        for (size_t k = 0; k < own->count; k++) {
            candidates[count + k] = expansions->candidates.items[own->first + k];
            held[count + k] = expansions->held.items[own->first + k];
        }
        own->first = count;
        count += own->count;
    }
    ASSERT(count == live);
    memcpy(expansions->candidates.items, candidates, count * sizeof *candidates);
    memcpy(expansions->held.items, held, count * sizeof *held);
    expansions->used = count;
    expansions->dropped = 0;
    return ABUT_OK;
}

abut_status abut_add_candidates(expansions *expansions, const environment *env, const leaf_pair *found,
                                uint32_t count, expansion *own)
{
    TRY(reserve_candidates(expansions, env, (uint64_t)expansions->used + count));
    own->first = expansions->used;
    own->count = count;
    for (size_t i = 0; i < count; i++) {
        expansions->candidates.items[own->first + i] = found[i];
        expansions->held.items[own->first + i].entry[0] = NONE;
    }
    expansions->used += count;
    return ABUT_OK;
}

void abut_drop_candidates(expansions *expansions, shape_table *shapes, const expansion *own)
{
    for (size_t i = 0; i < own->count; i++) {
        const held_leaves *held = &expansions->held.items[own->first + i];
        for (size_t side = 0; side < 2 && held->entry[0] != NONE; side++)
            abut_let_go(shapes, held->entry[side]);
    }
    expansions->dropped += own->count;
}

void abut_clear_expansions(expansions *expansions, shape_table *shapes)
{
    for (size_t i = 0; i < expansions->now.count; i++)
        abut_drop_candidates(expansions, shapes, &expansions->now.list.items[i]);
    ASSERT(expansions->dropped == expansions->used);
    expansions->now.count = expansions->now.listed_count = expansions->used = expansions->dropped = 0;
}

void abut_release_expansions(expansions *expansions, shape_table *shapes)
{
    abut_clear_expansions(expansions, shapes);
    RELEASE(shapes->env, expansions->now.list);
    RELEASE(shapes->env, expansions->now.listed);
    RELEASE(shapes->env, expansions->next.list);
    RELEASE(shapes->env, expansions->next.listed);
    RELEASE(shapes->env, expansions->candidates);
    RELEASE(shapes->env, expansions->held);
}

abut_status abut_reserve_expansions(expansions *expansions, const environment *env, uint32_t count)
{
    return RESERVE(env, expansions->now.list, count);
}

void abut_restore_expansion(expansions *expansions, const expansion *restored)
{
    ASSERT(restored->count == 0 && !(restored->flags & EXPANSION_SEARCHED));
    expansions->now.list.items[expansions->now.count++] = *restored;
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

// Copies of one pair have the same region and path, except that a filtered copy has neither.
static bool has_search(const expansion *own) { return own->region.margin + own->path.start.margin > 0; }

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
        // The first copy that has a search serves them all.
        while (index->buckets[at] &&
               !same_bytes(key, &index->set->list.items[index->buckets[at] - 1].key, sizeof *key))
            at = (at + 1) & index->mask;
        if (!index->buckets[at] || !has_search(&index->set->list.items[index->buckets[at] - 1]))
            index->buckets[at] = i + 1;
    }
    return ABUT_OK;
}

abut_status abut_find_expansion(expansion_index *index, const expansion_key *key, scope *scratch,
                                uint32_t *found, bool *replaced)
{
    const expansion *list = index->set->list.items;
    *replaced = false;
    if (index->next < index->set->count && has_search(&list[index->next]) &&
        same_bytes(key, &list[index->next].key, sizeof *key)) {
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

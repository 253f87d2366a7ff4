#include "leaf_pairs.h"
#include "base/vector.h"
#include "culled.h"
#include "shapes/composite.h"

// Checks that every leaf of one side has a part and a surface. Gives its greatest own index of a surface.
INLINE abut_status check_side(const pairs *pairs, const shape_table *shapes, const abut_pairs *from,
                              uint32_t element, uint32_t pair, uint32_t side, uint32_t *most_surface)
{
    const abut_shape handle = pairs->shape[side].items[pair];
    *most_surface = 0;
    if (!names_composite(shapes, handle))
        return ABUT_OK;
    const composite *whole = as_composite(entry_of(shapes, handle)->shape);
    if (whole->leaf_count - 1 > UINT32_MAX - part_of(pairs, side, pair))
        return abut_fail(pairs->env, ABUT_BAD_ARGUMENT,
                         "pair %u, side %c: part %u plus the numbers of %u leaves does not fit 32 bits",
                         element, "AB"[side], part_of(pairs, side, pair), whole -> leaf_count);
    *most_surface = from->surfaces ? whole->most_surface : 0;
    return ABUT_OK;
}

static abut_status list_composite(pairs *pairs, const shape_table *shapes, const abut_pairs *from,
                                  uint32_t element, uint32_t pair, uint32_t *named)
{
    uint32_t most[2];
    for (uint32_t side = 0; side < 2; side++)
        TRY(check_side(pairs, shapes, from, element, pair, side, &most[side]));
    if (!(most[0] | most[1]))
        return ABUT_OK;
    composite_pair listed = {.pair = pair};
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t first = 0;
        (void)abut_read_integers(side ? &from->surface_b : &from->surface_a, packed(element, 1, 1), 0,
                                 &first);
        if ((uint64_t)first + most[side] >= from->surface_count)
            return abut_fail(
                pairs->env, ABUT_BAD_ARGUMENT,
                "pair %u, side %c: its leaves name surfaces from %u to %u more, but surface_count is %u",
                element, "AB"[side], first, most[side], from -> surface_count);
        listed.surface[side] = pairs->palette_count + first;
        *named = first + most[side] < *named ? *named : first + most[side] + 1;
    }
    abut_read_ready(from, packed(element, 1, 1), &listed.ready);
    composite_pair *stored = &pairs->surfaced.items[pairs->surfaced_count++];
    pairs->changed |= !same_bytes(stored, &listed, offsetof(composite_pair, first_leaf_pair));
    memcpy(stored, &listed, offsetof(composite_pair, first_leaf_pair));
    return ABUT_OK;
}

abut_status abut_list_composites(pairs *pairs, const shape_table *shapes, const abut_pairs *from, span block,
                                 uint32_t *named)
{
    const uint32_t *a = pairs->shape[0].items + pairs->count, *b = pairs->shape[1].items + pairs->count;
    uint32_t found[PAIR_BLOCK], count = 0;
    for (uint32_t i = 0; i < block.count; i++) {
        found[count] = i;
        count += (uint32_t)names_composite(shapes, a[i]) | (uint32_t)names_composite(shapes, b[i]);
    }
    TRY(RESERVE(pairs->env, pairs->surfaced, pairs->surfaced_count + count));
    for (uint32_t i = 0; i < count; i++)
        TRY(list_composite(pairs, shapes, from, block.first + found[i], pairs->count + found[i], named));
    return ABUT_OK;
}

abut_status abut_copy_palette(pairs *pairs, const abut_pairs *from, uint32_t named)
{
    if (named > ABUT_MAX_PAIRS - pairs->palette_count)
        return abut_fail(pairs->env, ABUT_OVER_LIMIT, "the leaves of a tick may name at most %d surfaces",
                         ABUT_MAX_PAIRS);
    TRY(RESERVE(pairs->env, pairs->palette, pairs->palette_count + named));
    for (uint32_t i = 0; i < named; i++) {
        abut_surface surface, *stored = &pairs->palette.items[pairs->palette_count + i];
        TRY(abut_take_surface(pairs->env, from, i, &surface));
        pairs->changed |= !same_bytes(stored, &surface, sizeof surface);
        *stored = surface;
    }
    pairs->palette_count += named;
    return ABUT_OK;
}

static leaf_range range_of(const composite_pair *own)
{
    return (leaf_range){own->pair, own->first_leaf_pair, own->leaf_pair_count};
}

// The index of the last of `count` items whose word at `key` is at most `value`, or else 0.
static size_t last_at_most(const uint32_t *key, size_t item_bytes, uint32_t count, uint32_t value)
{
    size_t found = 0;
    for (; count > 1; count -= count / 2)
        found += key[(found + count / 2) * (item_bytes / sizeof *key)] <= value ? count / 2 : 0;
    return found;
}

static leaf_range direct_range(const pairs *pairs, size_t index)
{
    const direct_pair *own = &pairs->direct.items[index];
    const uint32_t end = index + 1 < pairs->direct_count ? own[1].first_leaf_pair : pairs->first_searched;
    return (leaf_range){own->pair, own->first_leaf_pair, end - own->first_leaf_pair};
}

const composite_pair *abut_find_composite(const composite_pair *list, uint32_t count, uint32_t pair)
{
    const composite_pair *found = count ? list + last_at_most(&list->pair, sizeof *list, count, pair) : NULL;
    return found && found->pair == pair ? found : NULL;
}

// The late ones are in the order submitted too.
static const composite_pair *find_searched(const pairs *pairs, uint32_t pair)
{
    const uint32_t early = pairs->composite_count - pairs->late_count;
    const composite_pair *found = abut_find_composite(pairs->composites.items, early, pair);
    return found || !pairs->late_count
               ? found
               : abut_find_composite(pairs->composites.items + early, pairs->late_count, pair);
}

leaf_range abut_leaves_of(const pairs *pairs, uint32_t pair)
{
    const composite_pair *searched = pairs->composites.items;
    const direct_pair *direct = pairs->direct.items;
    if (!pairs->has_composites || pair >= pairs->count || pairs->first_searched == 0)
        return (leaf_range){NONE, 0, 0};
    if (pair >= pairs->first_searched)
        return range_of(searched + last_at_most(&searched->first_leaf_pair, sizeof *searched,
                                                pairs->composite_count, pair));
    if (pair >= pairs->submitted)
        return direct_range(
            pairs, last_at_most(&direct->first_leaf_pair, sizeof *direct, pairs->direct_count, pair));
    if (!has_bit(pairs->composite_bits.items, pair))
        return (leaf_range){NONE, 0, 0};
    const size_t index =
        pairs->direct_count ? last_at_most(&direct->pair, sizeof *direct, pairs->direct_count, pair) : 0;
    if (pairs->direct_count && direct[index].pair == pair)
        return direct_range(pairs, index);
    searched = find_searched(pairs, pair);
    return searched ? range_of(searched) : (leaf_range){pair, pairs->submitted, 0};
}

abut_status abut_open_leaf_pairs(pairs *pairs, uint64_t count)
{
    const uint64_t total = pairs->first_searched + count;
    pairs->changed = true;
    if (total > ABUT_MAX_PAIRS)
        return abut_fail(pairs->env, ABUT_OVER_LIMIT,
                         "with the leaves of its composite shapes, the tick has over %d pairs",
                         ABUT_MAX_PAIRS);
    pairs->count = pairs->first_searched;
    pairs->surface_count = pairs->submitted_surfaces;
    for (uint32_t side = 0; side < 2; side++) {
        TRY(RESERVE(pairs->env, pairs->row[side], total));
        TRY(RESERVE(pairs->env, pairs->part[side], total));
        TRY(RESERVE(pairs->env, pairs->shape[side], total));
    }
    return RESERVE(pairs->env, pairs->surface, pairs->surface.items || pairs->palette_count ? total : 0);
}

abut_status abut_append_leaf_pairs(pairs *pairs, mixer *mixer, uint32_t composite, const leaf_list *leaves,
                                   bool swapped)
{
    const composite_pair *own = &pairs->composites.items[composite];
    const size_t first = pairs->count;
    const uint32_t row[2] = {pairs->row[0].items[own->pair], pairs->row[1].items[own->pair]},
                   part[2] = {pairs->part[0].items[own->pair], pairs->part[1].items[own->pair]};
    for (size_t i = 0; i < leaves->count; i++) {
        const size_t index = listed_index(leaves, i);
        UNROLL
        for (size_t side = 0; side < 2; side++) {
            pairs->row[side].items[first + i] = row[side];
            pairs->part[side].items[first + i] = part[side] + leaves->pairs[index].leaf[side ^ swapped];
            // Only the index of a handle is read from here on, but 0 would mean a manifold from the caller.
            pairs->shape[side].items[first + i] =
                leaves->held[index].entry[side ^ swapped] | ~(uint32_t)SHAPE_INDEX;
        }
    }
    for (size_t i = 0; pairs->surface.items && i < leaves->count; i++) {
        const uint32_t *surface = leaves->held[listed_index(leaves, i)].surface;
        uint32_t *index = &pairs->surface.items[first + i];
        *index = pairs->surface.items[own->pair];
        if (own->surface[0] != NONE)
            TRY(abut_mix_leaves(pairs, mixer, own, (const uint32_t[2]){surface[swapped], surface[!swapped]},
                                index));
    }
    pairs->all_surfaces = pairs->surface_count;
    repeat_leaf_pairs(pairs, composite, leaves->count);
    return ABUT_OK;
}

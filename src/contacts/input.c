#include "input.h"
#include "base/changes.h"
#include "bodies/ids.h"
#include "columns/descriptor.h"
#include "given.h"
#include "leaf_pairs.h"
#include "surfaces.h"

#include <inttypes.h>

_Static_assert((int)PAIR_BLOCK <= (int)MOST_ROWS_READ, "a block's bodies are read in one call");

// Overwrites the last tick's values, noting whether they differ.
static void overwrite(pairs *pairs, uint32_t *stored, const uint32_t *block, uint32_t count)
{
    pairs->changed = pairs->changed || pairs->count + count > pairs->last_submitted ||
                     !same_bytes(stored + pairs->count, block, count * sizeof *block);
    if (pairs->changed)
        memcpy(stored + pairs->count, block, count * sizeof *block);
}

// Whether a column is absent or packed, and holds what it did in the last tick: then it needs neither a
// copy nor a check.
static bool repeats(const pairs *pairs, const uint32_t *stored, const abut_column *column, uint32_t format,
                    span block)
{
    static const uint32_t zeros[PAIR_BLOCK] = {0};
    if (pairs->changed || pairs->count + block.count > pairs->last_submitted)
        return false;
    if (column->data &&
        (column->format != format || (column->stride != 0 && column->stride != sizeof *stored)))
        return false;
    const uint8_t *given =
        column->data ? (const uint8_t *)column->data + block.first * sizeof *stored : (const uint8_t *)zeros;
    return same_bytes(stored + pairs->count, given, block.count * sizeof *stored);
}

static abut_status take_sides(pairs *pairs, const pair_input *input, span block)
{
    const abut_pairs *from = input->from;
    uint32_t values[PAIR_BLOCK], alike = 0;
    for (uint32_t side = 0; side < 2; side++) {
        const abut_column *body = side ? &from->body_b : &from->body_a,
                          *part = side ? &from->part_b : &from->part_a;
        uint32_t *rows = pairs->row[side].items;
        if (!input->bodies->same_rows || !repeats(pairs, rows, body, ABUT_ROWS, block)) {
            TRY(abut_read_rows(input->bodies, side ? "abut_pairs.body_b" : "abut_pairs.body_a", body,
                               block.first, block.count, rows + pairs->count, values));
            overwrite(pairs, rows, values, block.count);
        }
        if (!pairs->part[side].items || repeats(pairs, pairs->part[side].items, part, 0, block))
            continue;
        if (!abut_read_integers(part, block, 0, values))
            return abut_fail(pairs->env, ABUT_BAD_ARGUMENT,
                             "among pairs %u to %u, a part number does not fit 32 bits", block.first,
                             block.first + block.count - 1);
        overwrite(pairs, pairs->part[side].items, values, block.count);
    }
    const uint32_t *a = pairs->row[0].items + pairs->count, *b = pairs->row[1].items + pairs->count;
    for (size_t i = 0, count = pairs->changed ? block.count : 0; i < count; i++)
        alike |= a[i] == b[i];
    for (uint32_t i = 0; alike && i < block.count; i++)
        if (a[i] == b[i] && !(input->bodies->now->input_flags.items[a[i]] & BODY_DUPLICATE_ID))
            return abut_fail(pairs->env, ABUT_BAD_ARGUMENT, "pair %u has body %" PRIu64 " on both sides",
                             block.first + i, input->bodies->now->id.items[a[i]]);
    return ABUT_OK;
}

static bool all_shapes(const shape_table *shapes, const uint32_t *handles, uint32_t count)
{
    const uint32_t last = shapes->count - 1;
    uint32_t beyond = 0, wrong = 0, varied = 0;
    for (size_t i = 0; i < count; i++) {
        beyond |= last - (handles[i] & SHAPE_INDEX);
        varied |= handles[i] ^ handles[0];
    }
    if (beyond > SHAPE_INDEX)
        return false;
    for (size_t i = 0; i < (varied ? count : 1); i++)
        wrong |= entry_of(shapes, handles[i])->handle ^ handles[i];
    return !wrong;
}

static abut_status take_shapes(pairs *pairs, const pair_input *input, span block)
{
    const abut_pairs *from = input->from;
    uint32_t handles[PAIR_BLOCK];
    for (uint32_t side = 0; side < 2; side++) {
        const abut_column *column = side ? &from->shape_b : &from->shape_a;
        if (repeats(pairs, pairs->shape[side].items, column, 0, block))
            continue;
        (void)abut_read_integers(column, block, 0, handles);
        overwrite(pairs, pairs->shape[side].items, handles, block.count);
        const bool sound = !pairs->changed || all_shapes(input->shapes, handles, block.count);
        for (uint32_t i = 0; !sound && i < block.count; i++)
            if (!is_shape(input->shapes, handles[i]))
                return abut_fail(pairs->env, ABUT_BAD_ARGUMENT,
                                 "pair %u, side %c: 0x%x is not a shape of this solver", block.first + i,
                                 "AB"[side], handles[i]);
    }
    return ABUT_OK;
}

static abut_status take_manifolds(pairs *pairs, const pair_input *input, span block)
{
    const body_set *set = input->bodies->now;
    const size_t axes = pairs->env->dimension->axes;
    pairs->changed = true;
    for (uint32_t i = 0, pair = pairs->count; i < block.count; i++, pair++) {
        const uint32_t a = pairs->row[0].items[pair], b = pairs->row[1].items[pair];
        const manifold_sides sides = {{set->position.items + a * axes, set->position.items + b * axes},
                                      set->id.items[a] > set->id.items[b]};
        given_manifold *given = &pairs->given.items[pairs->given_count];
        TRY(input->local
                ? abut_read_local_manifold(pairs->env, input->local, block.first + i, sides.flipped, given)
                : abut_read_manifold(pairs->env, input->world, block.first + i, &sides, given));
        pairs->shape[0].items[pair] = pairs->shape[1].items[pair] = 0;
        pairs->given_index.items[pair] = pairs->given_count++;
    }
    return ABUT_OK;
}

static abut_status take_surfaces(pairs *pairs, mixer *mixer, span block, uint32_t total)
{
    uint32_t indices[PAIR_BLOCK];
    bool varied = false;
    TRY(abut_mix_block(pairs, mixer, block, indices, &varied));
    if (pairs->surface_count == 1 && !pairs->surface.items)
        return ABUT_OK;
    TRY(RESERVE(pairs->env, pairs->surface, total));
    for (size_t i = 1, same = indices[0]; !varied && i < block.count; i++)
        indices[i] = (uint32_t)same;
    overwrite(pairs, pairs->surface.items, indices, block.count);
    return ABUT_OK;
}

static abut_status append(pairs *pairs, const pair_input *input, uint32_t count)
{
    const abut_pairs *from = input->from;
    const bool shapes = !input->local && !input->world;
    const uint32_t total = pairs->count + count;
    for (uint32_t side = 0; side < 2; side++) {
        TRY(RESERVE(pairs->env, pairs->row[side], total));
        if ((side ? from->part_b : from->part_a).data || pairs->part[side].items)
            TRY(RESERVE(pairs->env, pairs->part[side], total));
        TRY(RESERVE(pairs->env, pairs->shape[side], total));
    }
    TRY(RESERVE(pairs->env, pairs->given, shapes ? 0 : pairs->given_count + count));

    TRY(RESERVE(pairs->env, pairs->given_index, shapes ? 0 : total));

    mixer mixer = {.params = input->params, .from = from};
    uint32_t named = 0;
    for (uint32_t first = 0; first < count; first += PAIR_BLOCK) {
        const span block = packed(first, at_most(count - first, PAIR_BLOCK), 1);
        TRY(take_sides(pairs, input, block));
        TRY(shapes ? take_shapes(pairs, input, block) : take_manifolds(pairs, input, block));
        TRY(take_surfaces(pairs, &mixer, block, total));
        if (shapes && input->shapes->composite_count &&
            (from->part_a.data || from->part_b.data || (from->surfaces && input->shapes->has_leaf_surfaces)))
            TRY(abut_list_composites(pairs, input->shapes, from, block, &named));
        pairs->count += block.count;
    }
    return abut_copy_palette(pairs, from, named);
}

abut_status abut_append_pairs(pairs *pairs, const pair_input *input, uint32_t count)
{
    const uint32_t had_given = pairs->given_count, had_composites = pairs->surfaced_count;
    const abut_status status = append(pairs, input, count);
    if (status != ABUT_OK) {
        pairs->count = pairs->submitted;
        pairs->surface_count = pairs->submitted_surfaces;
        pairs->given_count = had_given;
        pairs->surfaced_count = had_composites;
    }
    pairs->submitted = pairs->count;
    pairs->submitted_surfaces = pairs->surface_count;
    return status;
}

abut_status abut_append_links(pairs *pairs, const bodies *bodies, const abut_column *a, const abut_column *b,
                              uint32_t count)
{
    if (count > 0) {
        TRY(abut_check_column(pairs->env, "the links' a", a, COLUMN_BODY));
        TRY(abut_check_column(pairs->env, "the links' b", b, COLUMN_BODY));
        TRY(RESERVE(pairs->env, pairs->links, 2 * (pairs->link_count + count)));
    }
    for (uint32_t first = 0; first < count; first += PAIR_BLOCK)
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t block = at_most(count - first, PAIR_BLOCK);
            uint32_t rows[PAIR_BLOCK],
                *stored = pairs->links.items + (size_t)2 * (pairs->link_count + first) + side;
            TRY(abut_read_rows(bodies, side ? "the links' b" : "the links' a", side ? b : a, first, block,
                               NULL, rows));
            for (size_t i = 0; i < block; i++) {
                pairs->links_changed |= stored[2 * i] != rows[i];
                stored[2 * i] = rows[i];
            }
        }
    pairs->link_count += count;

    return ABUT_OK;
}

uint32_t abut_take_link_changes(pairs *pairs)
{
    const bool changed = pairs->links_changed || pairs->link_count != pairs->last_link_count;
    pairs->links_changed = false;
    pairs->last_link_count = pairs->link_count;
    return changed ? CHANGED_LINKS : 0U;
}

void abut_release_pairs(pairs *pairs)
{
    for (uint32_t side = 0; side < 2; side++) {
        RELEASE(pairs->env, pairs->row[side]);
        RELEASE(pairs->env, pairs->part[side]);
        RELEASE(pairs->env, pairs->shape[side]);
    }
    RELEASE(pairs->env, pairs->surface);
    RELEASE(pairs->env, pairs->surfaces);
    RELEASE(pairs->env, pairs->given);
    RELEASE(pairs->env, pairs->given_index);
    RELEASE(pairs->env, pairs->surfaced);
    RELEASE(pairs->env, pairs->direct);
    RELEASE(pairs->env, pairs->composites);
    RELEASE(pairs->env, pairs->composite_bits);
    RELEASE(pairs->env, pairs->palette);
    RELEASE(pairs->env, pairs->slot);
    RELEASE(pairs->env, pairs->last_slot);
    RELEASE(pairs->env, pairs->last_rank);
    RELEASE(pairs->env, pairs->culled);
    RELEASE(pairs->env, pairs->spared);
    RELEASE(pairs->env, pairs->links);
}

#include "input.h"
#include "base/changes.h"
#include "base/tasks.h"
#include "bodies/ids.h"
#include "columns/descriptor.h"
#include "given.h"
#include "leaf_pairs.h"
#include "surfaces.h"

#include <inttypes.h>

_Static_assert((int)PAIR_BLOCK <= (int)MOST_ROWS_READ, "a block's bodies are read in one call");

// What is left to do of a block.
typedef enum block_state {
    BLOCK_UNREAD,
    BLOCK_UNMIXED, // all is in but its surfaces
    BLOCK_TAKEN
} block_state;

// One thread's view of a call. Workers only try their blocks: they give up on one that calls for a message,
// for memory or for a new mixed surface, and the calling thread then takes it.
typedef struct intake {
    pairs *pairs;
    const pair_input *input;
    const environment *voice; // null in a worker
    uint32_t start, total;    // pairs before the call, and after it
    bool changed, faults;
} intake;

static size_t first_pair(const intake *own, span block) { return (size_t)own->start + block.first; }

static bool may_repeat(const intake *own, span block)
{
    return !own->changed && first_pair(own, block) + block.count <= own->pairs->last_submitted;
}

// Where to read a block's values to: in place, unless they are to be compared with the last tick's first.
static uint32_t *target_of(const intake *own, uint32_t *stored, uint32_t *room, span block)
{
    return own->changed ? stored + first_pair(own, block) : room;
}

// Overwrites the last tick's values, noting whether they differ.
static void overwrite(intake *own, uint32_t *stored, const uint32_t *values, span block)
{
    stored += first_pair(own, block);
    own->changed = !may_repeat(own, block) || !same_bytes(stored, values, block.count * sizeof *values);
    if (own->changed && values != stored)
        memcpy(stored, values, block.count * sizeof *values);
}

// Whether a column holds what it did in the last tick: then it needs neither a copy nor a check.
static bool repeats(const intake *own, const uint32_t *stored, const abut_column *column, span block)
{
    return may_repeat(own, block) && abut_column_holds(column, block, stored + first_pair(own, block));
}

static abut_status take_side(intake *own, uint32_t side, span block)
{
    const bodies *bodies = own->input->bodies;
    const abut_pairs *from = own->input->from;
    const abut_column *body = side ? &from->body_b : &from->body_a,
                      *part = side ? &from->part_b : &from->part_a;
    uint32_t room[PAIR_BLOCK], *rows = own->pairs->row[side].items, *parts = own->pairs->part[side].items;
    if (!bodies->same_rows || !(body->format & ABUT_ROWS || ids_are_rows(bodies->now)) ||
        !repeats(own, rows, body, block)) {
        const uint32_t *guess = own->changed ? NULL : rows + first_pair(own, block);
        uint32_t *values = target_of(own, rows, room, block);
        if (own->voice)
            TRY(abut_read_rows(bodies, side ? "abut_pairs.body_b" : "abut_pairs.body_a", body, block.first,
                               block.count, guess, values));
        else if (!abut_find_rows(bodies, body, block.first, block.count, guess, values))
            return ABUT_BAD_ARGUMENT;
        overwrite(own, rows, values, block);
    }
    if (!parts || repeats(own, parts, part, block))
        return ABUT_OK;
    uint32_t *values = target_of(own, parts, room, block);
    if (!abut_read_integers(part, block, 0, values))
        return abut_fail(own->voice, ABUT_BAD_ARGUMENT,
                         "among pairs %u to %u, a part number does not fit 32 bits", block.first,
                         block.first + block.count - 1);
    overwrite(own, parts, values, block);
    return ABUT_OK;
}

static abut_status take_sides(intake *own, span block)
{
    TRY(take_side(own, 0, block));
    TRY(take_side(own, 1, block));
    const body_set *set = own->input->bodies->now;
    const uint32_t *a = own->pairs->row[0].items + first_pair(own, block),
                   *b = own->pairs->row[1].items + first_pair(own, block);
    uint32_t alike = 0;
    for (size_t i = 0, count = own->changed ? block.count : 0; i < count; i++)
        alike |= a[i] == b[i];
    for (uint32_t i = 0; alike && i < block.count; i++)
        if (a[i] == b[i] && !(set->input_flags.items[a[i]] & BODY_DUPLICATE_ID))
            return abut_fail(own->voice, ABUT_BAD_ARGUMENT, "pair %u has body %" PRIu64 " on both sides",
                             block.first + i, set->id.items[a[i]]);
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
    const shape_entry *entries = shapes->entries.items;
    const size_t checked = varied ? count : 1;
    UNROLL
    for (size_t i = 0; i < checked; i++)
        wrong |= entries[handles[i] & SHAPE_INDEX].handle ^ handles[i];
    return !wrong;
}

static abut_status take_shapes(intake *own, span block)
{
    const pair_input *input = own->input;
    for (uint32_t side = 0; side < 2; side++) {
        const abut_column *column = side ? &input->from->shape_b : &input->from->shape_a;
        uint32_t *stored = own->pairs->shape[side].items;
        if (!repeats(own, stored, column, block)) {
            uint32_t room[PAIR_BLOCK], *handles = target_of(own, stored, room, block);
            (void)abut_read_integers(column, block, 0, handles);
            overwrite(own, stored, handles, block);
        }
        stored += first_pair(own, block);
        const bool sound =
            (!own->changed && !own->pairs->had_given) || all_shapes(input->shapes, stored, block.count);
        for (uint32_t i = 0; !sound && i < block.count; i++)
            if (!is_shape(input->shapes, stored[i]))
                return abut_fail(own->voice, ABUT_BAD_ARGUMENT,
                                 "pair %u, side %c: 0x%x is not a shape of this solver", block.first + i,
                                 "AB"[side], stored[i]);
    }
    return ABUT_OK;
}

// Only the sides and surfaces of these pairs can make the list differ from the last.
static abut_status take_manifolds(intake *own, span block)
{
    static const uint32_t no_shapes[PAIR_BLOCK] = {0};
    pairs *pairs = own->pairs;
    const pair_input *input = own->input;
    const size_t pair = first_pair(own, block);
    const uint32_t given = pairs->given_count + block.first;
    const given_source source = {pairs->env,
                                 own->voice,
                                 input->finish_given,
                                 input->local,
                                 input->world,
                                 input->bodies->now->id.items,
                                 input->bodies->now->position.items,
                                 {pairs->row[0].items + pair, pairs->row[1].items + pair},
                                 own->total - (uint32_t)pair};
    for (uint32_t side = 0; side < 2; side++)
        overwrite(own, pairs->shape[side].items, no_shapes, block);
    uint32_t *index = pairs->given_index.items + pair;
    for (size_t i = 0; i < block.count; i++)
        index[i] = given + (uint32_t)i;
    return abut_read_given(&source, block.first, block.count,
                           (float *)given_at(pairs->given.items, given, pairs->env->dimension->axes),
                           &own->faults);
}

static bool has_shapes(const pair_input *input) { return !input->local && !input->world; }

static abut_status read_block(intake *own, span block)
{
    TRY(take_sides(own, block));
    return has_shapes(own->input) ? take_shapes(own, block) : take_manifolds(own, block);
}

static abut_status take_surfaces(intake *own, mixer *mixer, span block)
{
    pairs *pairs = own->pairs;
    uint32_t indices[PAIR_BLOCK];
    bool varied = false;
    TRY(abut_mix_block(own->voice ? pairs : NULL, mixer, block, indices, &varied));
    if (pairs->surface_count == 1 && !pairs->surface.items)
        return ABUT_OK;
    TRY(RESERVE(pairs->env, pairs->surface, own->total));
    for (size_t i = 1, same = indices[0]; !varied && i < block.count; i++)
        indices[i] = (uint32_t)same;
    overwrite(own, pairs->surface.items, indices, block);
    return ABUT_OK;
}

static span block_at(const intake *own, uint32_t index)
{
    return packed(index * PAIR_BLOCK, at_most(own->total - own->start - index * PAIR_BLOCK, PAIR_BLOCK), 1);
}

// The blocks of one round of tasks, from `first` on.
typedef struct intake_round {
    const intake *leader;
    mixer *mixer; // only read
    uint32_t first;
    uint8_t *states; // a block_state each
    atomic_bool *changed, *faults;
} intake_round;

static void try_blocks(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const intake_round *round = context;
    intake own = *round->leader;
    own.voice = NULL;
    for (uint32_t i = begin; i < end; i++) {
        const span block = block_at(&own, round->first + i);
        round->states[i] = read_block(&own, block) != ABUT_OK                    ? BLOCK_UNREAD
                           : take_surfaces(&own, round->mixer, block) != ABUT_OK ? BLOCK_UNMIXED
                                                                                 : BLOCK_TAKEN;
    }
    if (own.changed)
        atomic_store_explicit(round->changed, true, memory_order_relaxed);
    if (own.faults)
        atomic_store_explicit(round->faults, true, memory_order_relaxed);
}

static void share_blocks(intake *own, mixer *mixer, uint32_t first, uint32_t count, uint8_t *states)
{
    atomic_bool changed = false, faults = false;
    abut_share_alone(tasks_of(own->pairs->env), try_blocks,
                     &(intake_round){own, mixer, first, states, &changed, &faults}, count,
                     PAIR_BLOCKS_A_TASK);
    own->changed |= atomic_load(&changed);
    own->faults |= atomic_load(&faults);
}

// `named` is how many of the caller's surfaces the leaves of composite shapes name.
static abut_status finish_block(intake *own, mixer *mixer, span block, block_state state, uint32_t *named)
{
    const pair_input *input = own->input;
    const abut_pairs *from = input->from;
    if (state == BLOCK_UNREAD)
        TRY(read_block(own, block));
    if (state != BLOCK_TAKEN)
        TRY(take_surfaces(own, mixer, block));
    if (has_shapes(input) && input->shapes->composite_count &&
        (from->part_a.data || from->part_b.data || (from->surfaces && input->shapes->has_leaf_surfaces)))
        TRY(abut_list_composites(own->pairs, input->shapes, from, block, named));
    own->pairs->count += block.count;
    return ABUT_OK;
}

static abut_status reserve_pairs(pairs *pairs, const pair_input *input, uint32_t count)
{
    const uint32_t total = pairs->count + count;
    for (uint32_t side = 0; side < 2; side++) {
        TRY(RESERVE(pairs->env, pairs->row[side], total));
        if ((side ? input->from->part_b : input->from->part_a).data || pairs->part[side].items)
            TRY(RESERVE(pairs->env, pairs->part[side], total));
        TRY(RESERVE(pairs->env, pairs->shape[side], total));
    }
    if (has_shapes(input))
        return ABUT_OK;
    TRY(RESERVE(pairs->env, pairs->given,
                (uint64_t)(pairs->given_count + count) *
                    given_layout_of(pairs->env->dimension->axes).floats));
    return RESERVE(pairs->env, pairs->given_index, total);
}

// The first block is a round of its own, which gives the workers the usual surfaces and room for their
// indices.
static abut_status append(intake *own, uint32_t count)
{
    pairs *pairs = own->pairs;
    const uint32_t blocks = (count + PAIR_BLOCK - 1) / PAIR_BLOCK;
    const bool shares = abut_is_worth_tasks(tasks_of(pairs->env), count);
    mixer mixer = {.params = own->input->params, .from = own->input->from};
    uint32_t named = 0;
    TRY(reserve_pairs(pairs, own->input, count));
    for (uint32_t first = 0, size = 1; first < blocks;
         first += size, size = at_most(blocks - first, PAIR_BLOCKS_A_ROUND)) {
        uint8_t states[PAIR_BLOCKS_A_ROUND];
        memset(states, BLOCK_UNREAD, size);
        if (shares && first > 0)
            share_blocks(own, &mixer, first, size, states);
        for (uint32_t i = 0; i < size; i++)
            TRY(finish_block(own, &mixer, block_at(own, first + i), states[i], &named));
    }
    return abut_copy_palette(pairs, own->input->from, named);
}

abut_status abut_append_pairs(pairs *pairs, const pair_input *input, uint32_t count)
{
    const uint32_t had_composites = pairs->surfaced_count;
    intake own = {pairs, input, pairs->env, pairs->count, pairs->count + count, pairs->changed, false};
    const abut_status status = append(&own, count);
    pairs->changed |= own.changed || own.faults;
    pairs->has_given_faults |= own.faults;
    pairs->given_count += status == ABUT_OK && !has_shapes(input) ? count : 0;
    if (status != ABUT_OK) {
        pairs->count = pairs->submitted;
        pairs->surface_count = pairs->submitted_surfaces;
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

abut_status abut_append_rows_as_links(pairs *pairs, const uint32_t *rows, uint32_t count)
{
    TRY(RESERVE(pairs->env, pairs->links, 2 * ((uint64_t)pairs->link_count + count)));
    uint32_t *stored = pairs->links.items + (size_t)2 * pairs->link_count;
    if (!same_bytes(stored, rows, count * sizeof(uint32_t[2]))) {
        pairs->links_changed = true;
        memcpy(stored, rows, count * sizeof(uint32_t[2]));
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
    RELEASE(pairs->env, pairs->claimed);
    RELEASE(pairs->env, pairs->unsettled);
    RELEASE(pairs->env, pairs->culled);
    RELEASE(pairs->env, pairs->spared);
    RELEASE(pairs->env, pairs->links);
}

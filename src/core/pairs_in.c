// Pairs and links in.
#include "state.h"

#include <inttypes.h>

// Which door a call came through: shapes, unless one of these is set.
typedef struct door {
    const abut_local_manifolds *local;
    const abut_manifolds *world;
} door;

// Overwrites the last tick's values, noting whether they differ.
static void overwrite(pairs *pairs, uint32_t *stored, const uint32_t *block, uint32_t count)
{
    pairs->changed = pairs->changed || pairs->count + count > pairs->last_count ||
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
    if (pairs->changed || pairs->count + block.count > pairs->last_count)
        return false;
    if (column->data &&
        (column->format != format || (column->stride != 0 && column->stride != sizeof *stored)))
        return false;
    const uint8_t *given =
        column->data ? (const uint8_t *)column->data + block.first * sizeof *stored : (const uint8_t *)zeros;
    return same_bytes(stored + pairs->count, given, block.count * sizeof *stored);
}

static abut_status take_sides(abut_solver *solver, const abut_pairs *from, span block)
{
    pairs *pairs = &solver->pairs;
    uint32_t values[PAIR_BLOCK], alike = 0;
    for (uint32_t side = 0; side < 2; side++) {
        const abut_column *body = side ? &from->body_b : &from->body_a,
                          *part = side ? &from->part_b : &from->part_a;
        uint32_t *rows = pairs->row[side].items;
        if (!solver->bodies.same_rows || !repeats(pairs, rows, body, ABUT_ROWS, block)) {
            TRY(abut_read_rows(solver, side ? "abut_pairs.body_b" : "abut_pairs.body_a", body, block.first,
                               block.count, rows + pairs->count, values));
            overwrite(pairs, rows, values, block.count);
        }
        if (!pairs->part[side].items || repeats(pairs, pairs->part[side].items, part, 0, block))
            continue;
        if (!abut_read_integers(part, block, 0, values))
            return abut_fail(solver, ABUT_BAD_ARGUMENT,
                             "among pairs %u to %u, a part number does not fit 32 bits", block.first,
                             block.first + block.count - 1);
        overwrite(pairs, pairs->part[side].items, values, block.count);
    }
    const uint32_t *a = pairs->row[0].items + pairs->count, *b = pairs->row[1].items + pairs->count;
    for (size_t i = 0, count = pairs->changed ? block.count : 0; i < count; i++)
        alike |= a[i] == b[i];
    for (uint32_t i = 0; alike && i < block.count; i++)
        if (a[i] == b[i] && !(solver->bodies.now->traits.items[a[i]] & BODY_TWIN))
            return abut_fail(solver, ABUT_BAD_ARGUMENT, "pair %u has body %" PRIu64 " on both sides",
                             block.first + i, solver->bodies.now->id.items[a[i]]);
    return ABUT_OK;
}

static bool all_shapes(const abut_solver *solver, const uint32_t *handles, uint32_t count)
{
    const uint32_t last = solver->shapes.count - 1;
    uint32_t beyond = 0, wrong = 0, varied = 0;
    for (size_t i = 0; i < count; i++) {
        beyond |= last - (handles[i] & SHAPE_INDEX);
        varied |= handles[i] ^ handles[0];
    }
    if (beyond > SHAPE_INDEX)
        return false;
    for (size_t i = 0; i < (varied ? count : 1); i++)
        wrong |= entry_of(solver, handles[i])->handle ^ handles[i];
    return !wrong;
}

static abut_status take_shapes(abut_solver *solver, const abut_pairs *from, span block)
{
    pairs *pairs = &solver->pairs;
    uint32_t handles[PAIR_BLOCK];
    for (uint32_t side = 0; side < 2; side++) {
        const abut_column *column = side ? &from->shape_b : &from->shape_a;
        if (repeats(pairs, pairs->shape[side].items, column, 0, block))
            continue;
        (void)abut_read_integers(column, block, 0, handles);
        overwrite(pairs, pairs->shape[side].items, handles, block.count);
        const bool sound = !pairs->changed || all_shapes(solver, handles, block.count);
        for (uint32_t i = 0; !sound && i < block.count; i++)
            if (!is_shape(solver, handles[i]))
                return abut_fail(solver, ABUT_BAD_ARGUMENT,
                                 "pair %u, side %c: 0x%x is not a shape of this solver", block.first + i,
                                 "AB"[side], handles[i]);
    }
    return ABUT_OK;
}

static abut_status take_manifolds(abut_solver *solver, door door, span block)
{
    pairs *pairs = &solver->pairs;
    const body_set *set = solver->bodies.now;
    const size_t axes = solver->dimension->axes;
    pairs->changed = true;
    for (uint32_t i = 0, pair = pairs->count; i < block.count; i++, pair++) {
        const uint32_t a = pairs->row[0].items[pair], b = pairs->row[1].items[pair];
        const manifold_sides sides = {{set->position.items + a * axes, set->position.items + b * axes},
                                      set->id.items[a] > set->id.items[b]};
        given_manifold *given = &pairs->given.items[pairs->given_count];
        TRY(door.local ? abut_read_local_manifold(solver, door.local, block.first + i, sides.flipped, given)
                       : abut_read_manifold(solver, door.world, block.first + i, &sides, given));
        pairs->shape[0].items[pair] = 0;
        pairs->shape[1].items[pair] = pairs->given_count++;
    }
    return ABUT_OK;
}

static abut_status take_mixtures(abut_solver *solver, mixer *mixer, span block, uint32_t total)
{
    pairs *pairs = &solver->pairs;
    uint32_t mixtures[PAIR_BLOCK];
    bool varied = false;
    TRY(abut_mix_block(solver, mixer, block, mixtures, &varied));
    if (pairs->mixture_count == 1 && !pairs->mixture.items)
        return ABUT_OK;
    TRY(RESERVE(solver, pairs->mixture, total));
    for (size_t i = 1, same = mixtures[0]; !varied && i < block.count; i++)
        mixtures[i] = (uint32_t)same;
    overwrite(pairs, pairs->mixture.items, mixtures, block.count);
    return ABUT_OK;
}

static abut_status append(abut_solver *solver, const abut_pairs *from, door door, uint32_t count)
{
    pairs *pairs = &solver->pairs;
    const bool shapes = !door.local && !door.world;
    const uint32_t total = pairs->count + count;
    for (uint32_t side = 0; side < 2; side++) {
        TRY(RESERVE(solver, pairs->row[side], total));
        if ((side ? from->part_b : from->part_a).data || pairs->part[side].items)
            TRY(RESERVE(solver, pairs->part[side], total));
        TRY(RESERVE(solver, pairs->shape[side], total));
    }
    TRY(RESERVE(solver, pairs->given, shapes ? 0 : pairs->given_count + count));

    mixer mixer = {.pairs = from};
    for (uint32_t first = 0; first < count; first += PAIR_BLOCK) {
        const span block = packed(first, at_most(count - first, PAIR_BLOCK), 1);
        TRY(take_sides(solver, from, block));
        TRY(shapes ? take_shapes(solver, from, block) : take_manifolds(solver, door, block));
        TRY(take_mixtures(solver, &mixer, block, total));
        pairs->count += block.count;
    }
    return ABUT_OK;
}

static abut_status open_pairs(abut_solver *solver, const char *call, uint32_t have, uint32_t count)
{
    TRY(abut_check_stage(solver, call, STAGE_BODIES, STAGE_PAIRS));
    if (count > ABUT_MAX_PAIRS - have)
        return abut_fail(solver, ABUT_OVER_LIMIT, "%s: a tick has at most %d, so %u cannot join %u", call,
                         ABUT_MAX_PAIRS, count, have);
    return solver->stage == STAGE_BODIES ? abut_seal_bodies(solver) : ABUT_OK;
}

static abut_status add(abut_solver *solver, const char *call, const abut_pairs *given, door door,
                       uint32_t count)
{
    static const column_rule rules[] = {
        RULE(abut_pairs, body_a, COLUMN_BODY, REQUIRED_INPUT),
        RULE(abut_pairs, body_b, COLUMN_BODY, REQUIRED_INPUT),
        RULE(abut_pairs, part_a, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_pairs, part_b, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_pairs, shape_a, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_pairs, shape_b, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_pairs, surface_a, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_pairs, surface_b, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_pairs, friction, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_pairs, restitution, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_pairs, restitution_threshold, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_pairs, rolling_resistance, COLUMN_NUMBER, OPTIONAL_INPUT),
        {0}};
    static const descriptor_type type = {"abut_pairs", sizeof(abut_pairs), rules};
    const double start = abut_clock(solver);
    pairs *pairs = &solver->pairs;
    abut_pairs from;
    TRY(open_pairs(solver, call, pairs->count, count));
    TRY(abut_take_descriptor(solver, &type, given, &from, count));
    TRY(abut_check_surfaces(solver, &from));
    if (count > 0 && !door.local && !door.world && !(from.shape_a.data && from.shape_b.data))
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "abut_pairs.%s is null, and has no default",
                         from.shape_a.data ? "shape_b" : "shape_a");

    const uint32_t had = pairs->count, had_mixtures = pairs->mixture_count, had_given = pairs->given_count;
    const abut_status status = append(solver, &from, door, count);
    if (status == ABUT_OK) {
        solver->stage = STAGE_PAIRS;
    } else {
        pairs->count = had;
        pairs->mixture_count = had_mixtures;
        pairs->given_count = had_given;
    }
    (void)abut_lap(solver, start, &solver->seconds[TIMER_INPUT]);
    return status;
}

abut_status abut_add_pairs(abut_solver *solver, const abut_pairs *pairs, uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, add(solver, "abut_add_pairs", pairs, (door){0}, count));
}

abut_status abut_add_local_manifolds(abut_solver *solver, const abut_pairs *pairs,
                                     const abut_local_manifolds *manifolds, uint32_t count)
{
    abut_local_manifolds local;
    TRY(solver ? abut_take_local_manifolds(solver, manifolds, count, &local) : ABUT_BAD_ARGUMENT);
    RETURN_IN_PLAIN_MODE(solver,
                         add(solver, "abut_add_local_manifolds", pairs, (door){.local = &local}, count));
}

abut_status abut_add_manifolds(abut_solver *solver, const abut_pairs *pairs, const abut_manifolds *manifolds,
                               uint32_t count)
{
    abut_manifolds world;
    TRY(solver ? abut_take_manifolds(solver, manifolds, count, &world) : ABUT_BAD_ARGUMENT);
    RETURN_IN_PLAIN_MODE(solver, add(solver, "abut_add_manifolds", pairs, (door){.world = &world}, count));
}

abut_status abut_add_links(abut_solver *solver, const abut_column *a, const abut_column *b, uint32_t count)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    pairs *pairs = &solver->pairs;
    TRY(open_pairs(solver, "abut_add_links", pairs->link_count, count));
    if (count > 0) {
        TRY(abut_check_column(solver, "the links' a", a, COLUMN_BODY));
        TRY(abut_check_column(solver, "the links' b", b, COLUMN_BODY));
        TRY(RESERVE(solver, pairs->links, 2 * (pairs->link_count + count)));
    }
    for (uint32_t first = 0; first < count; first += PAIR_BLOCK)
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t block = at_most(count - first, PAIR_BLOCK);
            uint32_t rows[PAIR_BLOCK],
                *stored = pairs->links.items + (size_t)2 * (pairs->link_count + first) + side;
            TRY(abut_read_rows(solver, side ? "the links' b" : "the links' a", side ? b : a, first, block,
                               NULL, rows));
            for (size_t i = 0; i < block; i++) {
                pairs->links_changed |= stored[2 * i] != rows[i];
                stored[2 * i] = rows[i];
            }
        }
    pairs->link_count += count;
    solver->stage = STAGE_PAIRS;
    return ABUT_OK;
}

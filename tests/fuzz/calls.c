// Any calls in any order, with any values, while allocations fail. Every refusal has a message, results are
// finite, and nothing leaks. The widest back end gives the bits of a scalar solver that restores its own
// snapshot before each tick. Half the runs use the pair finder.
#include "calls.h"

#include <string.h>

enum {
    MOST_MOVES = 96,
    MOST_LEAVES = 48, // of a compound, which keeps a crowd of them quick
    MOST_SUBSTEPS = 10
};

static uint32_t composite_ticks, storing_ticks, jointed_ticks, drawn_compounds, found_ticks;

void check_reach(void)
{
    REQUIRE(composite_ticks > 0 && storing_ticks > 0 && jointed_ticks > 0 && drawn_compounds > 0);
    REQUIRE(found_ticks > 0 && confirmed_hits > 0 && confirmed_overlaps > 0);
}

static abut_status change_number(game *g)
{
    body *b = draw_body(g);
    float *const fields[] = {b->rotation,
                             b->velocity,
                             b->spin,
                             b->inertia,
                             b->centre,
                             b->force,
                             b->torque,
                             &b->mass,
                             &b->gravity_scale,
                             &b->linear_damping,
                             &b->angular_damping,
                             &b->surface.friction,
                             &b->surface.restitution,
                             &b->surface.restitution_threshold,
                             &b->surface.rolling_resistance,
                             b->surface.belt};
    const uint32_t choice = draw_byte(&g->input), field = choice % 16;
    fields[field][field < 7 || field == 15 ? choice / 16 % 3 : 0] = draw_number(&g->input);
    return ABUT_OK;
}

static abut_status change_body(game *g)
{
    body *b = draw_body(g);
    const uint32_t choice = draw_below(&g->input, 9), value = draw_byte(&g->input);
    if (choice == 0)
        b->type = value % 4;
    else if (choice == 1)
        b->locks = value % 65;
    else if (choice == 2)
        b->id = 100 + value % MOST_BODIES;
    else if (choice == 3)
        b->absent = !b->absent;
    else if (choice == 4)
        b->shape = g->shapes[value % 4];
    else if (choice == 5)
        b->surface.sensor = value % 2;
    else if (choice == 6)
        b->surface.mask = value % 2;
    else if (choice == 7)
        rig_tilt(g->r, b, (float)value / 40);
    else
        b->position[value % g->r->axes] = draw_number(&g->input);
    return ABUT_OK;
}

static abut_status change_joint(game *g)
{
    rig *r = g->r;
    uint64_t seed = draw_byte(&g->input);
    const body *a = draw_body(g), *b = draw_body(g);
    if (r->tie_count == 0 || (seed % 2 && r->tie_count < MOST_BODIES)) {
        rig_join_at_random(r, &seed, a, b);
        return ABUT_OK;
    }
    tie *own = &r->ties[draw_below(&g->input, r->tie_count)];
    const uint32_t choice = draw_below(&g->input, 16), value = draw_byte(&g->input);
    tie_drive *drive = value % 3 == 0 ? &own->slide : value % 3 == 1 ? &own->turn : &own->swing;
    float *const fields[] = {&drive->lower,
                             &drive->upper,
                             &drive->hertz,
                             &drive->damping_ratio,
                             &drive->target,
                             &drive->speed,
                             &drive->force,
                             &own->anchor[value % 2][value % 3],
                             &own->frame[value % 2][value / 2 % 4],
                             &own->aim[value % 3]};
    if (choice < 10)
        *fields[choice] = draw_number(&g->input);
    else if (choice < 12)
        own->kind = value % 7;
    else if (choice == 12)
        own->id = 7000 + value % 4;
    else if (choice == 13)
        own->bodies.b = (uint32_t)(b - r->bodies);
    else
        own->absent ^= 1;
    return ABUT_OK;
}

// Now and then a crowd, which overflows the colours.
static abut_status add_bodies(game *g)
{
    const uint32_t choice = draw_byte(&g->input);
    const float x = draw_number(&g->input), y = draw_number(&g->input);
    for (uint32_t i = 0; i < (choice < 250 ? 1U : 30U) && g->r->count < MOST_BODIES; i++)
        rig_add(g->r, ABUT_DYNAMIC, g->shapes[choice % 4], x + 0.03 * i, y)->surface.group = i ? -1 : 0;
    return ABUT_OK;
}

static abut_status change_settings(game *g)
{
    rig *r = g->r;
    float *const fields[] = {&r->tick.dt,
                             &r->tick.gravity[0],
                             &r->tick.gravity[1],
                             &r->tick.contact_hertz,
                             &r->tick.damping_ratio,
                             &r->tick.push_speed,
                             &r->tick.sleep_speed,
                             &r->tick.sleep_time};
    const uint32_t choice = draw_below(&g->input, 16), value = draw_byte(&g->input);
    const abut_tick before = r->tick;
    if (choice < 8)
        *fields[choice] = draw_number(&g->input);
    else if (choice == 8)
        r->tick.dt = (float)(value % 3) / 60;
    else if (choice == 9)
        r->tick.substeps = value % MOST_SUBSTEPS;
    else if (choice == 10)
        r->tick.reports = value % 33;
    else if (choice == 11)
        r->tick.sleep = value % 2;
    else
        r->door = (door)(value % 4), r->staged = value & 4, r->omits_sleepers = value & 8,
        r->shuffle = value & 16, r->featureless = value & 32,
        r->tick.keep_bodies = r->omits_still = value & 64;
    const abut_sweeps none = {.size = sizeof none};
    const abut_status status = abut_compute_bounds(r->solver, &r->tick, &none, 0);
    if (status != ABUT_OK)
        r->tick = before;
    return status;
}

static float ripple(float x, float z) { return 0.1f * fabsf(x + z); }

// A capsule, or in 3D also a cylinder or a cone, which may be rounded.
static abut_shape draw_curved(game *g, uint32_t choice, float width, float height)
{
    abut_solver *solver = g->r->solver;
    const float from[3] = {0, -height, 0}, to[3] = {0, height, 0};
    abut_shape core = 0, made = 0;
    if (g->r->axes == 2)
        (void)abut2_create_capsule(solver, from, to, width, &core);
    else
        (void)(choice % 3 == 0   ? abut3_create_capsule
               : choice % 3 == 1 ? abut3_create_cylinder
                                 : abut3_create_cone)(solver, from, to, width, &core);
    if (g->r->axes == 2 || choice & 64 || abut3_create_rounded(solver, core, 0.1f, &made) != ABUT_OK)
        return core;
    (void)abut_destroy_shape(solver, core);
    return made;
}

// A convex shape, a mesh or chain, or a compound of the game's own shapes, which may be composite. 0 if it is
// refused.
static abut_shape draw_shape(game *g, float width, float height)
{
    const uint32_t choice = draw_byte(&g->input), count = 1 + choice / 4 % 3;
    if (choice % 4 == 0)
        return choice & 128 ? draw_curved(g, choice, width, height) : rig_box(g->r, width, height);
    if (choice % 4 == 1)
        return rig_ground(
            g->r, (ground){2 * count, count, fabsf(width), choice & 64 ? ripple : NULL, choice & 128, false});
    abut_shape shapes[3], made = 0;
    float positions[3][3], scales[3];
    uint32_t surfaces[3], leaves = 0, total = 0;
    body turned;
    rig_tilt(g->r, &turned, (float)choice / 40);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t own = draw_byte(&g->input);
        shapes[i] = g->shapes[own % 4];
        surfaces[i] = own / 4 % 8 == 7;
        scales[i] = own < 128 ? 1 : fabsf(draw_number(&g->input));
        draw_numbers(&g->input, positions[i], 3);
        total += abut_count_leaves(g->r->solver, shapes[i], &leaves) == ABUT_OK ? leaves : 0;
    }
    const abut_children children = {sizeof children,
                                    {shapes, 0, 0},
                                    {positions, sizeof *positions, 0},
                                    {turned.rotation, 0, ABUT_SHARED},
                                    {scales, 0, 0},
                                    {surfaces, 0, 0}};
    if (total <= MOST_LEAVES)
        (void)abut_create_compound(g->r->solver, &children, count, &made);
    drawn_compounds += made != 0;
    return made;
}

static abut_status replace_shape(game *g)
{
    abut_shape *shape = &g->shapes[draw_below(&g->input, 4)];
    const abut_shape old = *shape;
    const float width = draw_number(&g->input), height = draw_number(&g->input);
    const abut_shape made = draw_shape(g, width, height);
    *shape = made ? made : old;
    for (uint32_t i = 0; height < 3 && i < g->r->count; i++)
        if (g->r->bodies[i].shape == old)
            g->r->bodies[i].shape = *shape;
    return made ? abut_destroy_shape(g->r->solver, old) : ABUT_OK;
}

static abut_status collect(game *g)
{
    RIG_CALL(g->r, rig_collect(g->r));
    for (const body *b = g->r->bodies; b < g->r->bodies + g->r->count; b++) {
        const bool was_read = b->row != ABUT_NO_INDEX || b->flags & ABUT_BODY_WOKE;
        if (b->absent || !was_read || b->type == ABUT_STATIC || b->flags & ABUT_BODY_SET_ASIDE || g->paused)
            continue;
        for (uint32_t axis = 0; axis < g->r->axes; axis++)
            REQUIRE(isfinite(b->position[axis] + b->rotation[axis] + b->velocity[axis] + b->spin[2]));
    }
    g->hash = g->hash * 3 + rig_hash(g->r);
    return ABUT_OK;
}

static abut_status begin(game *g) { return g->finds ? give_colliders(g) : rig_begin(g->r); }
static abut_status add_pairs(game *g) { return g->finds ? find_pairs(g) : rig_add_pairs(g->r); }

static abut_status run_ticks(game *g)
{
    for (uint32_t ticks = 1 + draw_below(&g->input, 3); ticks > 0; ticks--) {
        size_t bytes = 0;
        // After a restore, the finder submits more pairs for a surface that was ever edited. The moves that
        // name a report by its index would then differ.
        uint8_t *snapshot = g->rolls_back && !g->edited && !rig_counters(g->r).checkpoint_bytes
                                ? rig_save(g->r, &bytes)
                                : NULL;
        REQUIRE(!snapshot || abut_restore(g->r->solver, snapshot, bytes) == ABUT_OK);
        free(snapshot);
        g->paused = g->r->tick.dt == 0;
        RIG_CALL(g->r, begin(g));
        RIG_CALL(g->r, add_pairs(g));
        RIG_CALL(g->r, rig_solve(g->r));
        RIG_CALL(g->r, rig_collect(g->r));
        const abut_counters counters = rig_counters(g->r);
        composite_ticks += counters.reports > counters.pairs && counters.manifolds > 0;
        jointed_ticks += g->r->tie_count > 0;
        storing_ticks += counters.stored_bodies > 1;
        found_ticks += g->finds && counters.manifolds > 0;
    }
    if (g->finds && !g->paused)
        confirm_world(g);
    return collect(g);
}

static abut_status open_tick(game *g)
{
    const uint32_t depth = draw_below(&g->input, 4);
    g->astray = true;
    g->paused = g->r->tick.dt == 0;
    RIG_CALL(g->r, begin(g));
    if (depth > 0)
        RIG_CALL(g->r, add_pairs(g));
    if (depth > 1)
        RIG_CALL(g->r, abut_collide(g->r->solver));
    return depth > 2 ? abut_prepare(g->r->solver) : ABUT_OK;
}

static abut_status run_stages(game *g)
{
    abut_status (*const stages[])(abut_solver *) = {abut_collide,
                                                    abut_prepare,
                                                    abut_integrate_velocities,
                                                    abut_push,
                                                    abut_integrate_positions,
                                                    abut_relax,
                                                    abut_bounce,
                                                    abut_finish};
    const uint32_t chosen = draw_byte(&g->input);
    abut_status status = ABUT_OK;
    for (uint32_t i = 0; i < 8; i++)
        status = chosen >> i & 1 ? stages[i](g->r->solver) : status;
    return status;
}

static abut_status solve(game *g)
{
    RIG_CALL(g->r, abut_solve(g->r->solver));
    return collect(g);
}

static abut_status change_history(game *g)
{
    abut_solver *solver = g->r->solver;
    const uint32_t choice = draw_below(&g->input, 8);
    if (choice < 2)
        return (choice ? abut_wake : abut_forget)(solver, draw_body(g)->id);
    g->astray = true;
    if (choice == 2)
        return abut_clear(solver);
    if (choice < 6) {
        free(g->snapshot);
        g->snapshot = rig_save(g->r, &g->snapshot_bytes);
    }
    const abut_status status =
        g->snapshot && choice > 4 ? abut_restore(solver, g->snapshot, g->snapshot_bytes) : ABUT_OK;
    REQUIRE(status == ABUT_OK || status == ABUT_OUT_OF_MEMORY);
    return status;
}

// The rig does not go back with a checkpoint, so it may then name bodies that the solver no longer has.
static abut_status change_store(game *g)
{
    abut_solver *solver = g->r->solver;
    const uint32_t choice = draw_below(&g->input, 8), value = draw_below(&g->input, 4);
    if (choice < 3)
        return abut_save_checkpoint(solver, value, 1 + choice);
    g->astray |= choice < 6;
    if (choice < 5)
        return abut_restore_checkpoint(solver, value);
    if (choice == 5)
        return abut_remove(solver, draw_body(g)->id);
    return choice == 6 ? abut_trim(solver) : abut_drop_checkpoints(solver);
}

static void set_stage(game *g, bool composite, bool keeps)
{
    g->shapes[0] = rig_box(g->r, 0.5f, 0.5f);
    g->shapes[1] = rig_ball(g->r, 0.5f);
    g->shapes[2] = rig_box(g->r, 2, 0.1f);
    g->shapes[3] = rig_ball(g->r, 0.05f);
    rig_stack(g->r, 2);
    rig_add(g->r, ABUT_DYNAMIC, g->shapes[1], 1.5, 0.5);
    if (composite) {
        g->r->bodies[0].shape = g->shapes[2] = rig_ground(g->r, (ground){.cells = 6, .width = 2, .cell = 1});
        g->r->bodies[0].position[1] = 0;
        g->r->bodies[1].shape = g->shapes[0] = rig_row_of(g->r, g->shapes[0], 2, 1, 0.5f);
    }
    g->r->tick.sleep = 1;
    g->r->tick.keep_bodies = g->r->omits_still = keeps;
    g->r->tick.sleep_time = 0.02f;
    g->r->tick.sleep_speed = 1;
}

static uint64_t play(tape input, uint32_t axes, abut_backend backend, bool starved)
{
    static abut_status (*const moves[])(game *) = {run_ticks,          run_ticks,          open_tick,
                                                   open_tick,          run_stages,         solve,
                                                   change_number,      change_body,        change_settings,
                                                   add_bodies,         replace_shape,      change_history,
                                                   add_drawn_contact,  edit_drawn_contact, move_drawn_body,
                                                   read_drawn_results, change_store,       change_joint,
                                                   change_joint,       find_drawn_pairs,   change_search,
                                                   ask_drawn_queries};
    game g = {.input = input, .rolls_back = backend == ABUT_BACKEND_SCALAR};
    abut_options options = ledger_options(&g.book);
    options.backend = backend;
    g.r = rig_create(axes, &options, MOST_BODIES);
    const uint32_t stage = draw_below(&g.input, 8);
    set_stage(&g, stage & 1, stage & 2);
    g.finds = stage & 4;
    for (uint32_t move = 0; move < MOST_MOVES && g.input.at < g.input.end; move++) {
        const uint32_t choice = draw_byte(&g.input);
        if (starved && choice >= 128)
            g.book.refused_call = g.book.calls + 1 + draw_below(&g.input, 32);
        const abut_status status = moves[choice % (sizeof moves / sizeof *moves)](&g);
        g.astray |= status == ABUT_OUT_OF_MEMORY || status == ABUT_BAD_ARGUMENT;
        REQUIRE(status == ABUT_OK || *abut_error(g.r->solver));
        REQUIRE(rig_counters(g.r).bytes == g.book.bytes);
        g.hash = hash_bytes(g.hash, &status, sizeof status);
    }
    rig_destroy(g.r);
    free(g.snapshot);
    REQUIRE(g.book.blocks == 0 && g.book.bytes == 0);
    return g.hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tape input = {data, data + size};
    const uint32_t choice = draw_byte(&input), axes = 2 + choice % 2;
    const bool starved = choice & 2;
    const uint64_t hash = play(input, axes, ABUT_BACKEND_AUTO, starved);
    // Back ends allocate differently, so a failure would strike them at different calls.
    REQUIRE(starved || hash == play(input, axes, ABUT_BACKEND_SCALAR, false));
    return 0;
}

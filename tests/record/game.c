#include "game.h"

#include <string.h>

enum {
    FIRST_LOOSE = 3,
    LOOSE_BODIES = 14
};

// The rig's callbacks take no context, so they draw from this, which each step sets from its game.
static uint64_t dice;

game *start_game(rig *r, uint32_t style, uint64_t seed)
{
    game *g = calloc(1, sizeof *g);
    assert_non_null(g);
    g->rig = r;
    g->seed = seed;
    g->finds = style % 3 == 2;
    r->door = style % 3 == 1 ? DOOR_EACH_IN_TURN : DOOR_SHAPES;
    r->tick.keep_bodies = r->omits_still = style / 3 % 2;
    r->shuffle = seed % 2 ? seed : 0;
    r->tick.sleep = 1;
    r->tick.sleep_speed = 1;
    r->tick.sleep_time = 0.05f;
    rig_churns_composites = r->door == DOOR_SHAPES;
    rig_churns_joints = true;
    rig_churn(r, seed, LOOSE_BODIES);
    rig_churns_composites = rig_churns_joints = false;
    g->gallery_count = make_gallery(r, g->gallery, &g->solids);
    for (uint32_t i = 0; i < g->solids; i++)
        rig_add(r, ABUT_DYNAMIC, g->gallery[i], 16 + 0.7 * i, 0.4);
    for (uint32_t i = g->solids; i < g->gallery_count; i++)
        rig_add(r, ABUT_STATIC, g->gallery[i], 16 + 0.7 * (i - g->solids), 0.02);
    for (uint32_t i = 0; i < 6; i++)
        rig_crate(r, 25 + 2 * (i >> 1), 0.5 + (i & 1));
    r->links[r->link_count++] = (pair){r->count - 1, r->count - 3};
    return g;
}

void end_game(game *g)
{
    free(g->snapshot);
    free(g);
}

// Any report may be chosen, those of leaves and of kept contacts too.
static void edit_some(rig *r)
{
    const uint32_t reports = rig_counters(r).reports;
    float values[4][ABUT3_MAX_POINTS];
    uint16_t index[4];
    if (reports < 4)
        return;
    for (size_t i = 0; i < 4; i++) {
        index[i] = (uint16_t)(i % 2 ? reports - 1 - random_below(&dice, 4) : random_below(&dice, reports));
        for (size_t j = 0; j < ABUT3_MAX_POINTS; j++)
            values[i][j] = random_between(&dice, 0, 0.3f);
    }
    const abut_column column = {values, sizeof *values, 0};
    abut_edits edits = {.size = sizeof edits, .friction = column, .word = {index, 0, ABUT_16_BIT}};
    assert_ok(r, abut_edit_contacts(r->solver, random_below(&dice, 2) * (reports - 4), &edits, 4));
    edits.index = edits.word;
    edits.restitution = edits.surface_velocity = edits.point_impulse = edits.friction_impulse = column;
    assert_ok(r, abut_edit_contacts(r->solver, 0, &edits, 4));
    index[3] = UINT16_MAX;
    assert_int_equal(abut_edit_contacts(r->solver, 0, &edits, 4), ABUT_BAD_ARGUMENT);
}

// By its row, which may be that of a kept body.
static void nudge_one(rig *r, uint32_t stages)
{
    const uint32_t rows = rig_counters(r).bodies, row = rows - 1 - random_below(&dice, stages % 2 ? rows : 2);
    const double change[3] = {random_between(&dice, -0.5f, 0.5f), 0.1, 0};
    abut_motion motion = {.size = sizeof motion, .body = {&row, 0, ABUT_ROWS}};
    *(stages % 3 ? &motion.velocity : &motion.spin) = (abut_column){change, 0, ABUT_DOUBLE};
    if (stages % 4 == 1)
        assert_ok(r, abut_set_motion(r->solver, &motion, 1));
}

static bool is_alive(const rig *r, abut_shape shape)
{
    uint32_t leaves = 0;
    return abut_count_leaves(r->solver, shape, &leaves) == ABUT_OK;
}

static void save_game(const rig *r, saved_game *to)
{
    memcpy(to->bodies, r->bodies, r->count * sizeof *r->bodies);
    memcpy(to->ties, r->ties, sizeof r->ties);
}

static void load_game(rig *r, const saved_game *from)
{
    memcpy(r->bodies, from->bodies, r->count * sizeof *r->bodies);
    memcpy(r->ties, from->ties, sizeof r->ties);
    for (body *b = r->bodies; b < r->bodies + r->count; b++)
        b->shape = is_alive(r, b->shape) ? b->shape : rig_ball(r, 0.3f);
}

static void save_checkpoint(game *g)
{
    if (g->checkpoint_count == GAME_CHECKPOINTS)
        memmove(g->checkpoints, g->checkpoints + 1, --g->checkpoint_count * sizeof *g->checkpoints);
    saved_game *saved = &g->checkpoints[g->checkpoint_count++];
    saved->name = g->ticks;
    save_game(g->rig, saved);
    for (uint32_t again = 0; again < 2; again++)
        assert_ok(g->rig, abut_save_checkpoint(g->rig->solver, saved->name, GAME_CHECKPOINTS));
}

static void go_back(game *g)
{
    rig *r = g->rig;
    const uint32_t way = random_below(&g->seed, 12);
    if (way < 7 && g->checkpoint_count > 0) {
        g->checkpoint_count = 1 + random_below(&g->seed, g->checkpoint_count);
        assert_ok(r, abut_restore_checkpoint(r->solver, g->checkpoints[g->checkpoint_count - 1].name));
        load_game(r, &g->checkpoints[g->checkpoint_count - 1]);
        return;
    }
    g->checkpoint_count = 0;
    if (way < 10 && g->snapshot) {
        assert_ok(r, abut_restore(r->solver, g->snapshot, g->snapshot_bytes));
        load_game(r, &g->saved);
    } else if (way == 10) {
        assert_ok(r, abut_clear(r->solver));
        for (body *b = r->bodies; b < r->bodies + r->count; b++)
            b->known_id = b->flags = 0;
        for (tie *own = r->ties; own < r->ties + r->tie_count; own++)
            own->known_hash = 0;
    } else {
        assert_ok(r, abut_drop_checkpoints(r->solver));
    }
}

// The crates at the end each have a shape of their own, and soon sleep.
static void reshape_crate(game *g, body *b)
{
    assert_ok(g->rig, abut_destroy_shape(g->rig->solver, b->shape));
    b->shape = random_below(&g->seed, 2) || g->rig->door != DOOR_SHAPES
                   ? rig_box(g->rig, random_between(&g->seed, 0.4f, 0.6f), 0.5f)
                   : rig_row_of(g->rig, g->gallery[0], 2, 1, 0.3f);
}

static void make_refused_calls(rig *r)
{
    abut_shape shape = 0;
    assert_int_equal(abut_push(r->solver), ABUT_BAD_ORDER);
    assert_int_equal(abut_begin(r->solver, &(abut_tick){.size = sizeof(abut_tick)}), ABUT_BAD_ARGUMENT);
    assert_int_equal(abut_restore(r->solver, (const uint8_t[64]){0}, 64), ABUT_BAD_SNAPSHOT);
    assert_int_equal(abut_restore_checkpoint(r->solver, UINT64_MAX), ABUT_BAD_ARGUMENT);
    assert_int_equal(abut_create_cooked(r->solver, "no", 2, &shape), ABUT_BAD_ARGUMENT);
    assert_int_equal(abut_destroy_shape(r->solver, 0), ABUT_BAD_ARGUMENT);
}

static void meddle(game *g)
{
    rig *r = g->rig;
    body *any = &r->bodies[FIRST_LOOSE + random_below(&g->seed, r->count - FIRST_LOOSE)],
         *crate = &r->bodies[r->count - 1 - random_below(&g->seed, 6)];
    switch (random_below(&g->seed, 16)) {
    case 0:
        assert_ok(r, abut_wake(r->solver, crate->id));
        break;
    case 1:
        any->position[1] += 0.2;
        assert_ok(r, abut_forget(r->solver, any->id));
        break;
    case 2:
        reshape_crate(g, crate);
        break;
    case 3:
    case 4:
        crate->surface.friction = random_between(&g->seed, 0.2f, 1);
        // The finder hears of a new surface from its table, though the body is not given.
        if (g->finds && crate->known_id == crate->id && is_asleep(crate) && crate->row == ABUT_NO_INDEX)
            crate->known_hash = rig_hash_values(crate);
        break;
    case 5:
        r->ties[random_below(&g->seed, r->tie_count)].absent ^= 1;
        break;
    case 6:
    case 7:
        go_back(g);
        break;
    case 8:
        free(g->snapshot);
        g->snapshot = rig_save(r, &g->snapshot_bytes);
        save_game(r, &g->saved);
        break;
    case 9:
        assert_ok(r, abut_trim(r->solver));
        break;
    case 10:
        g->excluded = (named_pair){r->bodies[0].id, r->bodies[FIRST_LOOSE + LOOSE_BODIES].id + g->ticks % 3};
        g->has_excluded = false;
        break;
    case 11:
        make_refused_calls(r);
        break;
    default:
        save_checkpoint(g);
    }
}

static void open_tick(game *g)
{
    rig *r = g->rig;
    const uint64_t nobody = 1;
    const abut_pairs unknown = {.size = sizeof unknown,
                                .body_a = {&r->bodies[0].id, 0, ABUT_64_BIT},
                                .body_b = {&nobody, 0, ABUT_64_BIT},
                                .shape_a.data = g->gallery,
                                .shape_b.data = g->gallery};
    assert_ok(r, g->finds ? give_bodies(r) : rig_begin(r));
    if (g->ticks % 5 == 0)
        assert_int_equal(abut_add_pairs(r->solver, &unknown, 1), ABUT_BAD_ARGUMENT);
    if (!g->finds) {
        assert_ok(r, rig_add_pairs(r));
        return;
    }
    finding search = {r, g->has_excluded ? ABUT_FIND_SAME_EXCLUDED : 0, &g->excluded, 1, {0}};
    assert_ok(r, rig_add_joints(r));
    assert_ok(r, find_pairs(&search));
    g->has_excluded = true;
}

// A restored solver has none of the caches that were made under earlier settings.
static void vary_settings(game *g)
{
    abut_tick *tick = &g->rig->tick;
    tick->dt = g->ticks % 17 == 16 ? 0 : g->ticks % 13 == 12 ? 0.01f : (float)DT;
    switch (random_below(&g->seed, 24)) {
    case 0:
        tick->gravity[0] = random_between(&g->seed, -2, 2);
        tick->gravity[1] = random_between(&g->seed, -20, -5);
        break;
    case 1:
        tick->substeps = 1 + random_below(&g->seed, 6);
        break;
    case 2:
        tick->borrow_inertia ^= 1;
        break;
    case 3:
        tick->soft_stacks ^= 1;
        break;
    default:
        break;
    }
    tick->sleep = random_below(&g->seed, 30) != 0;
}

void step_game(game *g)
{
    rig *r = g->rig;
    const uint32_t count = r->count;
    meddle(g);
    r->count = FIRST_LOOSE + LOOSE_BODIES;
    rig_stir(r, g->ticks);
    r->count = count;
    dice = random_bits(&g->seed);
    vary_settings(g);
    r->edit = random_below(&g->seed, 4) ? NULL : edit_some;
    r->joints = random_below(&g->seed, 4) ? NULL : nudge_one;
    if (g->ticks % 11 == 10 && !r->tick.keep_bodies) {
        open_tick(g);
        assert_ok(r, abut_collide(r->solver));
    }
    open_tick(g);
    assert_true(end_tick(r) >= ABUT_OK);
    g->ticks++;
}

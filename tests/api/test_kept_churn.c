// A village of small stacks that sleep and are disturbed at random must have one history, whether its
// sleepers are given or kept.
#include "check.h"
#include "ledger.h"
#include "world/random.h"

enum {
    PLOTS = 14,
    FIRST_PLOT = 1,
    PLOT_BODIES = 5, // a step, a sensor, and three loose bodies
    VILLAGE = FIRST_PLOT + PLOTS * PLOT_BODIES,
    TICKS = 700
};

static const double PLOT_WIDTH = 2.2;

static float level(float x, float z) { return 0 * x * z; }

static body *plot_of(const rig *r, uint32_t plot) { return &r->bodies[FIRST_PLOT + plot * PLOT_BODIES]; }

// The last loose body of a plot lies so near the next plot that their sleepers have contacts with no points.
static void build_village(rig *r, uint64_t seed)
{
    const abut_shape step = rig_box(r, 0.6f, 0.1f), zone = rig_box(r, 0.4f, 0.4f),
                     crate = rig_box(r, 0.3f, 0.2f),
                     plank =
                         rig_churns_composites ? rig_row_of(r, rig_box(r, 0.1f, 0.1f), 4, 2, 0.2f) : crate;
    if (rig_churns_composites)
        rig_add(r, ABUT_STATIC,
                rig_ground(r, (ground){.cells = 160, .width = 20, .cell = 0.5f, .height = level}), 0, 0);
    else
        rig_floor(r);
    for (uint32_t plot = 0; plot < PLOTS; plot++) {
        const double x = PLOT_WIDTH * (plot - PLOTS / 2.0);
        rig_add(r, plot % 2 ? ABUT_STATIC : ABUT_KINEMATIC, step, x, 0.1);
        rig_add(r, ABUT_STATIC, zone, x + 0.5, 0.3)->surface.sensor = 1;
        rig_add(r, ABUT_DYNAMIC, crate, x, 0.4)->linear_damping = random_between(&seed, 0, 1);
        rig_add(r, ABUT_DYNAMIC, plank, x + random_between(&seed, -0.1f, 0.1f), 0.8)->force[0] =
            plot % 3 ? 0 : 0.5f;
        rig_add(r, ABUT_DYNAMIC, crate, x + PLOT_WIDTH - 0.93, 0.2)->surface.rolling_resistance =
            plot % 4 ? 0 : 0.01f;
        if (rig_churns_joints)
            rig_join_at_random(r, &seed, plot_of(r, plot) + (plot % 3 ? 2 : 0), plot_of(r, plot) + 3);
    }
    r->links[r->link_count++] = (pair){FIRST_PLOT + 2, FIRST_PLOT + 3 * PLOT_BODIES + 2};
    r->tick.sleep = 1;
    r->tick.sleep_time = 0.1f;
}

static void disturb_plot(rig *r, uint64_t *seed)
{
    // The linked bodies are in plots 0 and 3, and are never removed.
    const uint32_t index = random_below(seed, PLOTS);
    body *step = plot_of(r, index),
         *loose = step + 2 + (index == 0 || index == 3 ? 1 : random_below(seed, 3));
    switch (random_below(seed, 9)) {
    case 0:
        loose->velocity[0] = random_between(seed, -3, 3);
        break;
    case 1:
        loose->absent = true;
        break;
    case 2:
        loose->absent = false;
        loose->id += UINT64_C(1) << 32;
        loose->flags = 0;
        loose->position[1] = 2.5;
        break;
    case 3:
        assert_ok(r, abut_wake(r->solver, loose->id));
        break;
    case 4:
        assert_ok(r, abut_forget(r->solver, step->id));
        step->known_hash = 0;
        break;
    case 5:
        step->position[1] -= 0.02;
        break;
    case 6:
        step[random_below(seed, 2)].absent ^= true;
        break;
    case 7:
        loose->mass *= 1.5f;
        break;
    default:
        step[1].position[0] += 0.3;
        r->ties[index].absent ^= 1;
    }
}

static bool varies_tick = true;

// Both rigs of a test get the same events, which follow from the seed and the tick alone.
static void disturb(rig *r, uint64_t seed, uint32_t tick)
{
    seed = seed * TICKS + tick;
    if (random_below(&seed, 10) == 0)
        disturb_plot(r, &seed);
    r->tick.sleep = random_below(&seed, 400) != 0;
    // These change the bounds, and so would give new pairs to sleepers in a run that submits theirs.
    if (!varies_tick)
        return;
    if (random_below(&seed, 40) == 0)
        r->tick.dt = 1 / random_between(&seed, 50, 70);
    if (random_below(&seed, 300) == 0)
        r->tick.gravity[1] -= 0.1f;
}

static uint64_t play(rig *r, uint64_t seed, uint32_t tick)
{
    disturb(r, seed, tick);
    run(r, 1);
    return rig_hash_events(r, rig_hash(r));
}

static rig *village(const rig *r, const abut_options *options, uint64_t seed)
{
    rig *made = another(r, options);
    build_village(made, seed);
    made->tick.keep_bodies = made->omits_still = true;
    return made;
}

typedef struct history {
    uint64_t seed, hash[TICKS];
} history;

// Every body is given in every tick, and so is every pair unless the tick varies.
static history given_history(const rig *r, uint64_t seed)
{
    history given = {.seed = test_seed(seed)};
    rig *plain = village(r, NULL, given.seed);
    plain->tick.keep_bodies = 0;
    plain->omits_still = varies_tick;
    for (uint32_t tick = 0; tick < TICKS; tick++)
        given.hash[tick] = play(plain, given.seed, tick);
    return given;
}

static void assert_follows(rig *r, const history *given, uint32_t tick)
{
    if (play(r, given->seed, tick) != given->hash[tick])
        fail_msg("tick %u of seed %llu differs", tick, (unsigned long long)given->seed);
}

TEST(kept_sleepers_give_the_bits_of_given_ones)
{
    for (uint32_t variant = 0; variant < 4; variant++) {
        varies_tick = variant != 0;
        const history given = given_history(r, variant);
        rig *kept = village(r, NULL, given.seed);
        kept->shuffle = variant % 2 ? given.seed + 1 : 0;
        kept->staged = variant == 2;
        uint32_t stored = 0, woke_unseen = 0;
        for (uint32_t tick = 0; tick < TICKS; tick++) {
            kept->tick.keep_bodies = variant != 3 || tick % 100 < 90;
            assert_follows(kept, &given, tick);
            stored += rig_counters(kept).stored_bodies;
            for (const body *b = kept->bodies; b < kept->bodies + kept->count; b++)
                woke_unseen += b->row == ABUT_NO_INDEX && b->flags & ABUT_BODY_WOKE;
        }
        assert_true(stored > TICKS * VILLAGE / 5 && woke_unseen > 10);
    }
}

// What a game saves beside the solver.
typedef struct frame {
    body bodies[VILLAGE];
    tie ties[PLOTS];
    abut_tick tick;
    uint64_t readings;
} frame;

static void save_frame(const rig *r, frame *to)
{
    memcpy(to->bodies, r->bodies, sizeof to->bodies);
    memcpy(to->ties, r->ties, sizeof to->ties);
    to->tick = r->tick;
}

static void load_frame(rig *r, const frame *from)
{
    memcpy(r->bodies, from->bodies, sizeof from->bodies);
    memcpy(r->ties, from->ties, sizeof from->ties);
    r->tick = from->tick;
}

// Each rollback first takes a wrong path, as a client does that has guessed another player's input.
TEST(rolling_back_to_checkpoints_gives_the_straight_run)
{
    enum {
        DEPTH = 8
    };
    static frame frames[DEPTH];
    const history given = given_history(r, 10);
    rig *kept = village(r, NULL, given.seed);
    uint64_t seed = given.seed;
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        assert_ok(kept, abut_save_checkpoint(kept->solver, tick, DEPTH));
        save_frame(kept, &frames[tick % DEPTH]);
        if (tick >= DEPTH && tick % 3 == 0) {
            const uint32_t from = tick - random_below(&seed, DEPTH);
            for (uint32_t wrong = 0; wrong < 4; wrong++) {
                disturb_plot(kept, &seed);
                run(kept, 1);
            }
            assert_ok(kept, rig_begin(kept));
            assert_ok(kept, abut_restore_checkpoint(kept->solver, from));
            load_frame(kept, &frames[from % DEPTH]);
            for (uint32_t again = from; again < tick; again++) {
                assert_follows(kept, &given, again);
                assert_int_equal(rig_hash_readings(kept), frames[again % DEPTH].readings);
                assert_ok(kept, abut_save_checkpoint(kept->solver, again + 1, DEPTH));
            }
        }
        assert_follows(kept, &given, tick);
        frames[tick % DEPTH].readings = rig_hash_readings(kept);
    }
}

TEST(a_snapshot_holds_the_kept_bodies_and_trimming_changes_nothing)
{
    const history given = given_history(r, 20);
    rig *twins[2] = {village(r, NULL, given.seed), village(r, NULL, given.seed)};
    uint32_t own = 0, stored = 0;
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        assert_follows(twins[own], &given, tick);
        if (tick % 17 == 0)
            assert_ok(twins[own], abut_trim(twins[own]->solver));
        if (tick % 11 != 0)
            continue;
        static frame passed;
        size_t bytes = 0;
        uint8_t *snapshot = rig_save(twins[own], &bytes);
        stored += rig_counters(twins[own]).stored_bodies;
        save_frame(twins[own], &passed);
        own ^= 1;
        assert_ok(twins[own], abut_restore(twins[own]->solver, snapshot, bytes));
        load_frame(twins[own], &passed);
        free(snapshot);
    }
    assert_true(stored > 5 * VILLAGE);
}

// Trimming makes every array grow again, so allocations fail all through the run.
TEST(running_out_of_memory_loses_no_kept_body)
{
    static ledger book;
    const history given = given_history(r, 30);
    const abut_options options = ledger_options(&book);
    rig *kept = village(r, &options, given.seed);
    kept->repeats = true;
    uint64_t seed = given.seed;
    uint32_t refusals = 0;
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        book.refused_call = book.calls + 1 + random_below(&seed, 60);
        if (abut_trim(kept->solver) == ABUT_OK)
            book.refused_call = 0;
        else
            assert_ok(kept, abut_trim(kept->solver));
        disturb(kept, given.seed, tick);
        book.refused_call = book.calls + 1 + random_below(&seed, 120);
        run(kept, 1);
        refusals += book.calls >= book.refused_call;
        assert_int_equal(rig_hash_events(kept, rig_hash(kept)), given.hash[tick]);
    }
    book.refused_call = 0;
    assert_true(refusals > TICKS / 4);
}

// One hash, however a churning scene is handed over and whatever runs it.
#include "check.h"

#include <fenv.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum {
    BODIES = 70,
    TICKS = 120,
    SEEDS = 2
};

static rig *churning(const rig *r, abut_backend backend, uint64_t seed)
{
    rig *made = another(r, &(abut_options){.backend = backend});
    rig_churn(made, seed, BODIES);
    for (uint32_t i = 0; i < 6; i++)
        rig_crate(made, 20 + 2 * (i % 3), i < 3 ? 0.5 : 1.5)->linear_damping = 0.1f;
    made->tick.sleep = 1;
    made->tick.sleep_time = 0.2f;
    made->tick.substeps = seed % 2 ? 4 : 6;
    return made;
}

static void advance(rig *r, uint32_t tick)
{
    rig_stir(r, tick);
    run(r, 1);
}

static void assert_same(const rig *a, const rig *b, uint32_t tick)
{
    if (rig_hash(a) != rig_hash(b) || rig_hash_readings(a) != rig_hash_readings(b))
        fail_msg("the %s differ in tick %u", rig_hash(a) != rig_hash(b) ? "bodies" : "reports", tick);
}

// Runs the scene plainly on the scalar back end, and beside it as `vary` has set it up.
static void compare(const rig *r, abut_backend backend, void (*vary)(rig *plain, rig *varied))
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        rig *plain = churning(r, ABUT_BACKEND_SCALAR, seed), *varied = churning(r, backend, seed);
        if (vary)
            vary(plain, varied);
        for (uint32_t tick = 0; tick < TICKS; tick++) {
            advance(plain, tick);
            advance(varied, tick);
            assert_same(plain, varied, tick);
        }
    }
}

TEST(the_scene_takes_every_rare_path)
{
    rig *scene = churning(r, ABUT_BACKEND_AUTO, 1);
    uint32_t overflow = 0, swept = 0, recycled = 0, asleep = 0, hits = 0, ends = 0;
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        advance(scene, tick);
        const abut_counters counters = rig_counters(scene);
        overflow += counters.overflow_manifolds;
        swept += counters.swept;
        recycled += counters.recycled;
        asleep += is_asleep(&scene->bodies[scene->count - 1]);
        hits += count_events(scene, ABUT_HIT);
        ends += count_events(scene, ABUT_END);
    }
    assert_true(overflow && swept && recycled && asleep && hits && ends);
}

TEST(every_back_end_agrees)
{
    for (abut_backend backend = ABUT_BACKEND_SIMD4; abut_backend_name(backend); backend++)
        if (abut_backend_lanes(backend))
            compare(r, backend, NULL);
}

static void shuffle(rig *plain, rig *varied) { varied->shuffle = plain->tick.substeps; }
TEST(order_orientation_and_chunks_do_not_matter) { compare(r, ABUT_BACKEND_AUTO, shuffle); }

TEST(ids_matter_by_their_order_alone)
{
    rig *dense = churning(r, ABUT_BACKEND_AUTO, 1), *sparse = churning(r, ABUT_BACKEND_AUTO, 1);
    for (uint32_t i = 0; i < dense->count; i++) {
        dense->bodies[i].id = 0;
        for (uint32_t j = 0; j < sparse->count; j++)
            dense->bodies[i].id += sparse->bodies[j].id < sparse->bodies[i].id;
    }
    run(dense, TICKS);
    run(sparse, TICKS);
    for (uint32_t i = 0; i < sparse->count; i++)
        sparse->bodies[i].id = dense->bodies[i].id;
    assert_int_equal(rig_hash(sparse), rig_hash(dense));
}

static void shuffle_without_sleepers(rig *plain, rig *varied)
{
    shuffle(plain, varied);
    plain->omits_sleepers = varied->omits_sleepers = true;
}
TEST(nor_do_they_for_kept_pairs) { compare(r, ABUT_BACKEND_AUTO, shuffle_without_sleepers); }

static void stage(rig *plain, rig *varied) { varied->staged = !plain->staged; }
TEST(the_stages_give_the_bits_of_solve) { compare(r, ABUT_BACKEND_AUTO, stage); }

static void mix_doors(rig *plain, rig *varied) { plain->door = varied->door = DOOR_EACH_IN_TURN; }
TEST(the_back_ends_agree_at_every_door) { compare(r, ABUT_BACKEND_AUTO, mix_doors); }

TEST(asking_for_reports_does_not_change_the_motion)
{
    rig *told = churning(r, ABUT_BACKEND_AUTO, 1), *silent = churning(r, ABUT_BACKEND_AUTO, 1);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        silent->tick.reports = tick % 2 ? 0 : tick / 2 % 32;
        advance(told, tick);
        advance(silent, tick);
        assert_int_equal(rig_hash(told), rig_hash(silent));
    }
}

TEST(a_snapshot_moves_to_another_back_end_at_any_tick)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        rig *straight = churning(r, ABUT_BACKEND_AUTO, seed);
        rig *relay[2] = {churning(r, ABUT_BACKEND_SCALAR, seed), churning(r, ABUT_BACKEND_AUTO, seed)};
        straight->omits_sleepers = relay[0]->omits_sleepers = relay[1]->omits_sleepers = seed == 2;
        relay[1]->shuffle = seed;
        for (uint32_t tick = 0; tick < TICKS; tick++) {
            rig *from = relay[tick % 2], *to = relay[1 - tick % 2];
            size_t bytes = 0;
            uint8_t *snapshot = rig_save(from, &bytes);
            assert_ok(to, abut_restore(to->solver, snapshot, bytes));
            free(snapshot);
            memcpy(to->bodies, from->bodies, from->count * sizeof(body));
            advance(straight, tick);
            advance(to, tick);
            assert_same(straight, to, tick);
        }
    }
}

// It takes hundreds of contacts before they are moved between slots.
TEST(a_large_scene_agrees_when_shuffled_and_restored)
{
    rig *plain = another(r, NULL), *varied = another(r, NULL);
    rig_churn(plain, 1, 700);
    rig_churn(varied, 1, 700);
    varied->shuffle = 1;
    for (uint32_t tick = 0; tick < 90; tick++) {
        size_t bytes = 0;
        uint8_t *snapshot = tick % 25 == 24 ? rig_save(plain, &bytes) : NULL;
        assert_ok(varied, snapshot ? abut_restore(varied->solver, snapshot, bytes) : ABUT_OK);
        free(snapshot);
        advance(plain, tick);
        advance(varied, tick);
        if (tick % 10 == 9)
            assert_same(plain, varied, tick);
    }
    assert_true(rig_counters(plain).manifolds > 600);
}

TEST(a_tick_of_no_length_changes_nothing)
{
    rig *straight = churning(r, ABUT_BACKEND_AUTO, 1), *paused = churning(r, ABUT_BACKEND_AUTO, 1);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        advance(straight, tick);
        advance(paused, tick);
        assert_same(straight, paused, tick);
        paused->tick.dt = 0;
        paused->shuffle = tick % 3;
        paused->staged = tick % 2;
        run(paused, 1);
        assert_int_equal(rig_hash(straight), rig_hash(paused));
        assert_int_equal(rig_counters(paused).events, 0);
        paused->tick.dt = straight->tick.dt;
    }
}

// Sets flush-to-zero and denormals-are-zero on x86, with all bits or none, and gives what they were.
static uint32_t swap_flush_bits(uint32_t bits)
{
#ifdef __SSE__
    const uint32_t flush = 0x8040, was = _mm_getcsr();
    _mm_setcsr((was & ~flush) | (bits & flush));
    return (was & flush) == flush ? UINT32_MAX : was & flush;
#else
    static uint32_t kept;
    const uint32_t was = kept;
    kept = bits;
    return was;
#endif
}

TEST(the_callers_floating_point_mode_is_ignored_and_kept)
{
    const int roundings[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    rig *plain = churning(r, ABUT_BACKEND_AUTO, 1), *odd = churning(r, ABUT_BACKEND_AUTO, 1);
    rig_add(plain, ABUT_KINEMATIC, 0, 0, 0)->velocity[0] = 1e-39f;
    rig_add(odd, ABUT_KINEMATIC, 0, 0, 0)->velocity[0] = 1e-39f;
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        rig_stir(odd, tick % 100);
        rig_stir(plain, tick % 100);
        odd->staged = tick % 2;
        fesetround(roundings[tick % 3]);
        swap_flush_bits(UINT32_MAX);
        const abut_status status = rig_tick(odd);
        const uint64_t readings = rig_hash_readings(odd);
        const bool kept = (fegetround() == roundings[tick % 3]) & (swap_flush_bits(0) == UINT32_MAX);
        fesetround(FE_TONEAREST);
        assert_true(kept && status == ABUT_OK);
        run(plain, 1);
        assert_int_equal(rig_hash(plain), rig_hash(odd));
        assert_int_equal(rig_hash_readings(plain), readings);
    }
}

#if defined(FE_INVALID) && defined(FE_DIVBYZERO)
TEST(the_callers_floating_point_flags_stay_as_they_were)
{
    static const int flags[] = {0, FE_INVALID, FE_DIVBYZERO};
    rig *own = churning(r, ABUT_BACKEND_AUTO, 1);
    for (uint32_t tick = 0; tick < 30; tick++) {
        abut_solver *solver = NULL;
        abut_cooker *cooker = NULL;
        const abut_options unsound = {.size = sizeof unsound, .length_unit = NAN};
        feclearexcept(FE_ALL_EXCEPT);
        feraiseexcept(flags[tick % 3]);
        const abut_status status = rig_tick(own),
                          created = (r->axes == 2 ? abut2_create : abut3_create)(&unsound, &solver),
                          cooking = abut_create_cooker(&unsound, &cooker);
        assert_int_equal(fetestexcept(FE_INVALID | FE_DIVBYZERO), flags[tick % 3]);
        assert_true(status == ABUT_OK && created == ABUT_BAD_ARGUMENT && cooking == ABUT_BAD_ARGUMENT);
    }
}
#endif

static uint64_t hash_of_tray(const rig *r, float far_restitution)
{
    rig *own = another(r, NULL);
    rig_floor(own);
    rig_add(own, ABUT_DYNAMIC, rig_box(own, 5, 0.25f), 0, 0.25)->mass = 2;
    const abut_shape small = rig_box(own, 0.1f, 0.1f);
    for (uint32_t i = 0; i < 36; i++)
        rig_add(own, ABUT_DYNAMIC, small, 0.25 * i - 4.375, 0.6);
    rig_add(own, ABUT_STATIC, rig_box(own, 1, 1), 1000, -1);
    rig_add(own, ABUT_DYNAMIC, rig_ball(own, 0.5f), 1000, 0.7)->surface.restitution = far_restitution;
    run(own, 30);
    assert_true(rig_counters(own).overflow_manifolds > 0);
    own->count--;
    return rig_hash(own);
}

TEST(a_bounce_far_away_changes_nothing_on_a_tray)
{
    assert_int_equal(hash_of_tray(r, 0), hash_of_tray(r, 0.9f));
}

static uint64_t hash_of_row(const rig *r, abut_backend backend, uint32_t crates)
{
    rig *row = another(r, &(abut_options){.backend = backend});
    rig_floor(row);
    for (uint32_t i = 0; i < crates; i++)
        rig_crate(row, 3.0 * i, 0.5)->velocity[0] = 0.1f * (float)i;
    run(row, 10);
    assert_int_equal(rig_counters(row).solved_manifolds, crates);
    return rig_hash(row) ^ rig_hash_readings(row);
}

TEST(bundles_that_are_empty_nearly_full_or_just_over_agree)
{
    for (abut_backend backend = ABUT_BACKEND_SIMD4; abut_backend_name(backend); backend++) {
        const uint32_t width = abut_backend_lanes(backend), counts[] = {0, 1, width - 1, width, width + 1};
        for (size_t i = 0; width && i < COUNT_OF(counts); i++)
            assert_int_equal(hash_of_row(r, backend, counts[i]),
                             hash_of_row(r, ABUT_BACKEND_SCALAR, counts[i]));
    }
}

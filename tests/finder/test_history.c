// The pairs, and so the motion, depend on the bodies alone.
#include "finding.h"
#include "ledger.h"

#include <string.h>

enum {
    BODIES = 70,
    TICKS = 150
};

static finding churning(const rig *r, const abut_options *options)
{
    rig *own = another(r, options);
    rig_churn(own, seed_from(5), BODIES);
    own->tick.sleep = 1;
    own->tick.sleep_time = 0.05f;
    own->tick.sleep_speed = 1;
    return (finding){.rig = own};
}

static uint64_t stir_and_tick(finding *f, uint32_t tick)
{
    rig_stir(f->rig, tick);
    run_found(f, 1);
    return rig_hash(f->rig) + hash_pairs(f->rig);
}

TEST(every_back_end_and_order_of_rows_gives_the_same_pairs_in_the_same_order)
{
    for (uint32_t backend = ABUT_BACKEND_SCALAR; abut_backend_name(backend); backend++) {
        if (!abut_backend_lanes(backend))
            continue;
        finding plain = churning(r, NULL), other = churning(r, &(abut_options){.backend = backend});
        uint32_t deflected = 0, least_awake = BODIES;
        other.rig->shuffle = backend;
        for (uint32_t tick = 0; tick < TICKS; tick++) {
            assert_int_equal(stir_and_tick(&plain, tick), stir_and_tick(&other, tick));
            assert_int_equal(plain.counters.deflected, other.counters.deflected);
            const uint32_t awake = rig_counters(plain.rig).awake_bodies;
            deflected += plain.counters.deflected;
            least_awake = awake < least_awake ? awake : least_awake;
        }
        assert_true(deflected > 0 && least_awake < BODIES);
    }
}

// One solver goes back from the end of the run, and the other has never searched.
TEST(a_replay_from_a_snapshot_is_the_same_whatever_the_finder_has_seen)
{
    for (uint32_t from = 2; from < TICKS; from += 49) {
        finding first = churning(r, NULL), fresh = churning(r, NULL);
        uint64_t hashes[TICKS];
        size_t bytes = 0;
        for (uint32_t tick = 0; tick < from; tick++)
            stir_and_tick(&first, tick);
        uint8_t *snapshot = rig_save(first.rig, &bytes);
        memcpy(fresh.rig->bodies, first.rig->bodies, first.rig->count * sizeof(body));
        for (uint32_t tick = from; tick < TICKS; tick++) {
            stir_and_tick(&first, tick);
            hashes[tick] = rig_hash(first.rig);
        }
        memcpy(first.rig->bodies, fresh.rig->bodies, first.rig->count * sizeof(body));
        assert_ok(first.rig, abut_restore(first.rig->solver, snapshot, bytes));
        assert_ok(fresh.rig, abut_restore(fresh.rig->solver, snapshot, bytes));
        free(snapshot);
        for (uint32_t tick = from; tick < TICKS; tick++) {
            stir_and_tick(&first, tick);
            stir_and_tick(&fresh, tick);
            assert_int_equal(rig_hash(first.rig), hashes[tick]);
            assert_int_equal(rig_hash(fresh.rig), hashes[tick]);
        }
    }
}

TEST(kept_bodies_give_the_same_pairs_as_given_ones)
{
    for (uint32_t shuffle = 0; shuffle < 2; shuffle++) {
        finding given = churning(r, NULL), kept = churning(r, NULL);
        uint32_t most_stored = 0;
        kept.rig->shuffle = shuffle;
        for (uint32_t tick = 0; tick < 2 * TICKS; tick++) {
            kept.rig->tick.keep_bodies = tick % 100 != 99;
            assert_int_equal(stir_and_tick(&given, tick), stir_and_tick(&kept, tick));
            const uint32_t stored = rig_counters(kept.rig).stored_bodies;
            most_stored = stored > most_stored ? stored : most_stored;
            if (tick % 70 == 69)
                assert_ok(kept.rig, abut_trim(kept.rig->solver));
        }
        assert_true(most_stored > 2);
    }
}

// In each tick the second rig first takes a wrong turn, and goes back by a checkpoint or a snapshot.
TEST(rolling_kept_bodies_back_leaves_no_trace)
{
    finding plain = churning(r, NULL), other = churning(r, NULL);
    rig *own = other.rig, *saved = another(r, NULL);
    uint64_t seed = seed_from(9);
    own->tick.keep_bodies = 1;
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        size_t bytes = 0;
        uint8_t *snapshot = tick % 10 == 9 ? rig_save(own, &bytes) : NULL;
        assert_ok(own, abut_save_checkpoint(own->solver, tick, 2));
        memcpy(saved->bodies, own->bodies, own->count * sizeof(body));
        for (uint32_t wrong = 0; wrong < 3; wrong++) {
            own->bodies[random_below(&seed, own->count)].absent = true;
            own->bodies[random_below(&seed, own->count)].position[1] += 0.3;
            run_found(&other, 1);
        }
        memcpy(own->bodies, saved->bodies, own->count * sizeof(body));
        assert_ok(own, snapshot ? abut_restore(own->solver, snapshot, bytes)
                                : abut_restore_checkpoint(own->solver, tick));
        free(snapshot);
        assert_int_equal(stir_and_tick(&plain, tick), stir_and_tick(&other, tick));
    }
}

TEST(a_broadphase_of_the_callers_own_gives_the_same_motion)
{
    finding f = {.rig = another(r, NULL)};
    for (rig *own = r; own; own = own == r ? f.rig : NULL) {
        rig_stack(own, 6);
        rig_tilt(own, rig_crate(own, 0.7, 6.8), 0.3f);
        own->tick.sleep = 1;
    }
    for (uint32_t tick = 0; tick < 400; tick++) {
        run(r, 1);
        run_found(&f, 1);
        assert_int_equal(rig_hash(r), rig_hash(f.rig));
    }
    assert_true(is_asleep(&r->bodies[1]));
}

TEST(abandoned_ticks_leave_no_trace)
{
    finding plain = churning(r, NULL), other = churning(r, NULL);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        body *b = &other.rig->bodies[tick % BODIES];
        const body was = *b;
        b->position[0] += 3;
        b->absent = tick % 3 == 0;
        assert_ok(other.rig, give_bodies(other.rig));
        assert_ok(other.rig, find_pairs(&other));
        *b = was;
        assert_int_equal(stir_and_tick(&plain, tick), stir_and_tick(&other, tick));
    }
}

// Gives a hash of the run, and how often the allocator was called.
static uint64_t run_on_ledger(const rig *r, uint32_t refused_call, uint32_t *calls)
{
    ledger book = {0};
    const abut_options options = ledger_options(&book);
    finding f = {.rig = rig_create(r->axes, &options, BODIES + 8)};
    rig_churn(f.rig, 3, BODIES);
    const named_pair excluded = {f.rig->bodies[2].id, f.rig->bodies[9].id};
    f.excluded = &excluded;
    f.excluded_count = 1;
    f.rig->repeats = true;
    f.rig->tick.keep_bodies = 1;
    const uint32_t before = book.calls;
    book.refused_call = refused_call ? before + refused_call : 0;
    uint64_t hash = 0;
    for (uint32_t tick = 0; tick < 8; tick++)
        hash = 3 * hash + stir_and_tick(&f, tick);
    *calls = book.calls - before;
    rig_destroy(f.rig);
    assert_true(book.blocks == 0 && book.bytes == 0);
    return hash;
}

TEST(a_search_that_runs_out_of_memory_can_be_repeated)
{
    uint32_t calls = 0, again = 0;
    const uint64_t expected = run_on_ledger(r, 0, &calls);
    for (uint32_t refused = 1; refused <= calls; refused++)
        assert_int_equal(run_on_ledger(r, refused, &again), expected);
}

TEST(a_steady_tick_allocates_nothing)
{
    ledger book = {0};
    const abut_options options = ledger_options(&book);
    finding f = {.rig = rig_create(r->axes, &options, 16)};
    rig_stack(f.rig, 12);
    run_found(&f, 5);
    const uint32_t calls = book.calls;
    run_found(&f, 150);
    assert_int_equal(book.calls, calls);
    rig_destroy(f.rig);
}

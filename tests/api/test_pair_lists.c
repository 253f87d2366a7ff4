// A pair list is followed from tick to tick. However it is edited, the result is that of its set of pairs.
#include "check.h"
#include "world/random.h"

enum {
    CRATES = 300,
    MOST_LISTED = 2 * CRATES,
    TICKS = 60
};

// The crates that are paired with the floor, by their index in the rig.
typedef struct list {
    uint32_t count;
    uint32_t crate[MOST_LISTED];
} list;

static void build(rig *r)
{
    rig_add(r, ABUT_STATIC, rig_box(r, 2 * CRATES, 1), 0, -1);
    for (uint32_t i = 0; i < CRATES; i++)
        rig_crate(r, 2.0 * i, 0.5)->gravity_scale = 0.001f * (float)(1 + i % 7);
}

// Gives how many pairs were ignored.
static uint32_t tick_with(rig *r, const list *list, uint64_t *flips)
{
    uint64_t ids[2][MOST_LISTED];
    abut_shape shapes[2][MOST_LISTED];
    for (uint32_t i = 0; i < list->count; i++) {
        const uint32_t side = flips && random_below(flips, 20) == 0;
        ids[side][i] = r->bodies[0].id;
        shapes[side][i] = r->bodies[0].shape;
        ids[1 - side][i] = r->bodies[list->crate[i]].id;
        shapes[1 - side][i] = r->bodies[list->crate[i]].shape;
    }
    const abut_pairs pairs = {.size = sizeof pairs,
                              .body_a = {ids[0], 0, ABUT_64_BIT},
                              .body_b = {ids[1], 0, ABUT_64_BIT},
                              .shape_a.data = shapes[0],
                              .shape_b.data = shapes[1]};
    assert_ok(r, rig_begin(r));
    assert_ok(r, abut_add_pairs(r->solver, &pairs, list->count));
    conclude(r);
    uint32_t ignored = 0;
    for (uint32_t i = 0; i < list->count; i++)
        ignored += (read_report(r, i).flags & ABUT_CONTACT_IGNORED) != 0;
    return ignored;
}

static void reverse(uint32_t *first, uint32_t count)
{
    for (uint32_t i = 0; i < count / 2; i++) {
        const uint32_t held = first[i];
        first[i] = first[count - 1 - i];
        first[count - 1 - i] = held;
    }
}

// Repeats some pairs, near and far, and then moves or reverses a few runs.
static list disarrange(const list *plain, uint64_t *seed)
{
    list edited = {0};
    for (uint32_t i = 0; i < plain->count; i++) {
        edited.crate[edited.count++] = plain->crate[i];
        if (random_below(seed, 12) == 0)
            edited.crate[edited.count++] =
                plain->crate[random_below(seed, 2) ? i : random_below(seed, plain->count)];
    }
    for (uint32_t edits = random_below(seed, 4); edits > 0 && edited.count > 0; edits--) {
        const uint32_t first = random_below(seed, edited.count),
                       count = random_below(seed, edited.count - first), cut = random_below(seed, count + 1);
        reverse(edited.crate + first, count);
        reverse(edited.crate + first, cut);
        if (random_below(seed, 4))
            reverse(edited.crate + first + cut, count - cut);
    }
    return edited;
}

TEST(a_list_with_gaps_repeats_and_moved_runs_counts_as_its_set)
{
    rig *unedited = another(r, NULL);
    uint64_t seed = 1;
    build(r);
    build(unedited);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        const uint32_t gap = random_below(&seed, CRATES), width = random_below(&seed, 40);
        list plain = {0};
        for (uint32_t i = 1; i <= CRATES; i++) {
            unedited->bodies[i].absent = r->bodies[i].absent |= random_below(&seed, 200) == 0;
            if (!r->bodies[i].absent && i - gap >= width && random_below(&seed, 15))
                plain.crate[plain.count++] = i;
        }
        const list edited = disarrange(&plain, &seed);
        assert_int_equal(tick_with(unedited, &plain, NULL), 0);
        assert_int_equal(tick_with(r, &edited, &seed), edited.count - plain.count);
        assert_int_equal(rig_counters(r).manifolds, plain.count);
        assert_int_equal(rig_counters(r).events, rig_counters(unedited).events);
        assert_int_equal(rig_hash(r), rig_hash(unedited));
    }
}

TEST(a_repeated_pair_may_take_the_place_of_one_whose_body_is_gone)
{
    build(r);
    assert_int_equal(tick_with(r, &(list){2, {1, 2}}, NULL), 0);
    r->bodies[2].absent = true;
    assert_int_equal(tick_with(r, &(list){3, {1, 3, 3}}, NULL), 1);
    assert_int_equal(rig_counters(r).manifolds, 2);
}

TEST(of_equal_pairs_the_first_counts_whichever_was_there_before)
{
    build(r);
    assert_int_equal(tick_with(r, &(list){8, {1, 2, 3, 4, 5, 6, 7, 8}}, NULL), 0);
    assert_int_equal(tick_with(r, &(list){9, {8, 1, 2, 3, 4, 5, 6, 7, 8}}, NULL), 1);
    assert_int_equal(read_report(r, 8).flags, ABUT_CONTACT_IGNORED);
}

TEST(loads_follow_their_pairs_to_new_places_and_end_with_their_points)
{
    const uint32_t lifted = 40, skipped = 3;
    list all = {0};
    float loads[CRATES];
    const abut_reports reports = {.size = sizeof reports, .normal_impulse.data = loads};
    build(r);
    while (all.count < CRATES) {
        all.crate[all.count] = all.count + 1;
        all.count++;
    }
    for (uint32_t tick = 0; tick < TICKS; tick++)
        assert_int_equal(tick_with(r, &all, NULL), 0);
    reverse(all.crate, CRATES);
    r->bodies[lifted].position[1] = 5;
    assert_int_equal(tick_with(r, &all, NULL), 0);
    assert_ok(r, abut_read_reports(r->solver, skipped, &reports, CRATES - skipped));
    for (uint32_t i = skipped; i < CRATES; i++) {
        const double weight = r->bodies[all.crate[i]].gravity_scale * GRAVITY * DT;
        assert_near(loads[i - skipped], all.crate[i] == lifted ? 0 : weight, weight / 100);
    }
}

// Pairs the floor with every crate, by row, in two calls. Only the second has the optional columns.
static void tick_in_two_calls(rig *r, uint32_t plain, abut_column part, abut_column friction)
{
    uint32_t rows[CRATES];
    for (uint32_t i = 0; i < CRATES; i++)
        rows[i] = i + 1;
    abut_pairs pairs = first_two(r);
    pairs.body_b = (abut_column){rows, 0, ABUT_ROWS};
    assert_ok(r, rig_begin(r));
    assert_ok(r, abut_add_pairs(r->solver, &pairs, plain));
    pairs.body_b.data = rows + plain;
    pairs.part_b = part;
    pairs.friction = friction;
    assert_ok(r, abut_add_pairs(r->solver, &pairs, CRATES - plain));
    conclude(r);
}

TEST(parts_and_materials_may_come_and_go_in_a_list_that_is_otherwise_the_same)
{
    const uint32_t plain = CRATES - 10, part = 7;
    const float friction = 0.25f;
    build(r);
    for (uint32_t tick = 0; tick < 8; tick++) {
        const bool has_parts = tick == 2 || tick == 3, has_friction = tick == 5 || tick == 6;
        tick_in_two_calls(r, plain, (abut_column){has_parts ? &part : NULL, 0, ABUT_SHARED},
                          (abut_column){has_friction ? &friction : NULL, 0, ABUT_SHARED});
        for (uint32_t i = 0; i < CRATES; i++) {
            const report contact = read_report(r, i);
            assert_int_equal(contact.part[1], has_parts && i >= plain ? part : 0);
            assert_near(contact.friction, has_friction && i >= plain ? friction : 0.6, 1e-6);
        }
    }
}

// The ids are indices, handles whose index is in the high half, and aligned addresses.
TEST(ids_of_any_pattern_find_their_bodies_in_any_order)
{
    const uint64_t steps[] = {1, UINT64_C(1) << 32, 4096};
    uint64_t hashes[COUNT_OF(steps)];
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        rig *own = another(r, NULL);
        build(own);
        for (uint32_t index = 0; index < own->count; index++)
            own->bodies[index].id = (index + 1) * steps[i];
        own->shuffle = i;
        run(own, 5);
        assert_int_equal(rig_counters(own).manifolds, CRATES);
        hashes[i] = 0;
        for (uint32_t index = 0; index < own->count; index++)
            hashes[i] = hash_bytes(hashes[i], own->bodies[index].position, sizeof own->bodies->position);
        assert_int_equal(hashes[i], hashes[0]);
    }
}

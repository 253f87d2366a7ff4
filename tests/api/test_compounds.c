// Making compounds: where their leaves are, their mass and bounds, what they share, and their limits.
#include "check.h"
#include "ledger.h"
#include "world/random.h"

#define PI 3.14159265358979323846

typedef struct child {
    abut_shape shape;
    float position[3], rotation[4], scale;
    uint32_t surface;
} child;

// Turned about z.
static child child_at(const rig *r, abut_shape shape, vector position, float angle, float scale)
{
    body turned;
    rig_tilt(r, &turned, angle);
    child made = {
        shape, {(float)position.x, (float)position.y, r->axes == 3 ? (float)position.z : 0}, {0}, scale, 0};
    memcpy(made.rotation, turned.rotation, sizeof made.rotation);
    return made;
}

static child plain(const rig *r, abut_shape shape) { return child_at(r, shape, xyz(0, 0, 0), 0, 1); }

static child draw_child(const rig *r, abut_shape shape, uint64_t *seed)
{
    child made = plain(r, shape);
    const uint32_t count = 2 * r->axes - 2;
    double square = 0;
    for (uint32_t i = 0; i < count; i++) {
        made.rotation[i] = random_between(seed, -1, 1);
        square += (double)made.rotation[i] * made.rotation[i];
    }
    for (uint32_t i = 0; i < count; i++)
        made.rotation[i] = (float)(made.rotation[i] / sqrt(square));
    for (uint32_t i = 0; i < r->axes; i++)
        made.position[i] = random_between(seed, -3, 3);
    made.scale = random_between(seed, 0.3f, 2);
    made.surface = random_below(seed, 100);
    return made;
}

static abut_status try_compound(const rig *r, const child *list, uint32_t count, abut_shape *made)
{
    const abut_children children = {sizeof children,
                                    {&list->shape, sizeof *list, 0},
                                    {list->position, sizeof *list, 0},
                                    {list->rotation, sizeof *list, 0},
                                    {&list->scale, sizeof *list, 0},
                                    {&list->surface, sizeof *list, 0}};
    return abut_create_compound(r->solver, &children, count, made);
}

static abut_shape compound_of(const rig *r, const child *list, uint32_t count)
{
    abut_shape made = 0;
    assert_ok(r, try_compound(r, list, count, &made));
    return made;
}

static abut_shape wrap(const rig *r, child only) { return compound_of(r, &only, 1); }

// Scaled, then turned, then moved.
static vector placed(const rig *r, const child *by, vector point)
{
    return plus(from_floats(by->position), turn_by(r, by->rotation, 1, times(by->scale, point)));
}

typedef struct outline {
    uint32_t count, surface;
    float radius;
    vector corners[ABUT3_MAX_VERTICES];
} outline;

static outline read_leaf(const rig *r, abut_shape whole, uint32_t leaf)
{
    outline read = {0};
    float corners[3 * ABUT3_MAX_VERTICES];
    uint32_t triangles[6 * ABUT3_MAX_VERTICES], triangle_count = 0;
    abut_shape shape = 0;
    assert_ok(r, abut_create_leaf(r->solver, whole, leaf, &shape, &read.surface));
    assert_ok(r, r->axes == 2 ? abut2_read_shape(r->solver, shape, corners, &read.count, &read.radius)
                              : abut3_read_shape(r->solver, shape, corners, &read.count, triangles,
                                                 &triangle_count, &read.radius));
    assert_ok(r, abut_destroy_shape(r->solver, shape));
    for (size_t i = 0; i < read.count; i++)
        read.corners[i] =
            xyz(corners[i * r->axes], corners[i * r->axes + 1], r->axes == 3 ? corners[3 * i + 2] : 0);
    return read;
}

static uint32_t leaves_of(const rig *r, abut_shape shape)
{
    uint32_t count = 0;
    assert_ok(r, abut_count_leaves(r->solver, shape, &count));
    return count;
}

static float wavy(float x, float z) { return 0.3f * sinf(2 * x + z); }

// Shapes of every kind that both dimensions have, all off their origins.
enum {
    KINDS = 5
};

static void make_kinds(rig *r, abut_shape shapes[KINDS])
{
    static const float points[4][3] = {{0.2f, 0.1f, 0}, {1, 0.3f, 0.1f}, {0.4f, 0.9f, 0}, {0.5f, 0.5f, 0.7f}};
    const abut_column column = {points, sizeof *points, 0};
    const bool flat = r->axes == 2;
    assert_ok(r, (flat ? abut2_create_circle : abut3_create_sphere)(r->solver, points[1], 0.4f, &shapes[0]));
    assert_ok(r, (flat ? abut2_create_capsule : abut3_create_capsule)(r->solver, points[1], points[3], 0.2f,
                                                                      &shapes[1]));
    assert_ok(r, (flat ? abut2_create_box : abut3_create_box)(r->solver, points[1], points[2],
                                                              (float[]){0.6f, 0.8f, 0, 0}, &shapes[2]));
    assert_ok(r, flat ? abut2_create_hull(r->solver, &column, 3, 0.1f, &shapes[3])
                      : abut3_create_hull(r->solver, &column, 4, &shapes[3]));
    shapes[4] = rig_ground(r, (ground){.cells = 4, .width = 2, .cell = 0.5f, .height = wavy, .halves = true});
}

// The compound's leaves are those of its children, in order and in place.
static void check_leaves(const rig *r, abut_shape whole, const child *list, uint32_t count)
{
    uint32_t next = 0;
    for (const child *own = list; own < list + count; own++)
        for (uint32_t leaf = 0; leaf < leaves_of(r, own->shape); leaf++) {
            const outline given = read_leaf(r, own->shape, leaf), found = read_leaf(r, whole, next++);
            assert_int_equal(found.count, given.count);
            assert_int_equal(found.surface, given.surface + own->surface);
            assert_near(found.radius, own->scale * given.radius, 1e-6);
            for (uint32_t i = 0; i < given.count; i++) {
                double nearest = INFINITY;
                for (uint32_t j = 0; j < found.count; j++)
                    nearest =
                        fmin(nearest, length(minus(found.corners[j], placed(r, own, given.corners[i]))));
                assert_near(nearest, 0, 2e-5);
            }
        }
    assert_int_equal(leaves_of(r, whole), next);
}

TEST(a_child_is_scaled_then_turned_then_moved_at_each_level)
{
    abut_shape shapes[KINDS], inner = 0;
    make_kinds(r, shapes);
    uint64_t seed = 1;
    for (uint32_t level = 0; level < 3; level++) {
        child list[KINDS + 1];
        for (uint32_t i = 0; i <= KINDS; i++)
            list[i] = draw_child(r, i == 2 && inner ? inner : shapes[(i + level) % KINDS], &seed);
        inner = compound_of(r, list, COUNT_OF(list));
        check_leaves(r, inner, list, COUNT_OF(list));
    }
    const abut_children bare = {.size = sizeof bare, .shape.data = shapes};
    assert_ok(r, abut_create_compound(r->solver, &bare, 2, &inner));
    check_leaves(r, inner, (child[]){plain(r, shapes[0]), plain(r, shapes[1])}, 2);
}

static abut_mass mass_of(const rig *r, abut_shape shape, float density)
{
    abut_mass mass = {.size = sizeof mass};
    assert_ok(r, abut_compute_mass(r->solver, &shape, 1, density, &mass));
    return mass;
}

// A block of sides a, b and c has the moments m (b² + c²) / 12 and so on. Turned by t about z, they become
//     Ixx cos² t + Iyy sin² t,   Ixx sin² t + Iyy cos² t,   and the product (Ixx - Iyy) sin t cos t.
TEST(two_cubes_that_are_scaled_and_turned_have_the_mass_of_one_block)
{
    const abut_shape cube = rig_box(r, 0.5f, 0.5f);
    const child halves[2] = {child_at(r, cube, xyz(-1, 0, 0), 0, 2),
                             child_at(r, cube, xyz(1, 0, 0), (float)PI / 2, 2)};
    const child whole = child_at(r, compound_of(r, halves, 2), xyz(5, -7, 3), 0.4f, 1.5f);
    const abut_mass found = mass_of(r, wrap(r, whole), 10);
    const double a = 6, b = 3, c = 3, mass = 10 * a * b * (r->axes == 3 ? c : 1), sine = sin(0.4),
                 cosine = cos(0.4);
    const double xx = mass * (b * b + c * c) / 12, yy = mass * (a * a + c * c) / 12,
                 zz = mass * (a * a + b * b) / 12;
    const double product = (xx - yy) * sine * cosine;
    const double inertia[9] = {xx * cosine * cosine + yy * sine * sine,
                               product,
                               0,
                               product,
                               xx * sine * sine + yy * cosine * cosine,
                               0,
                               0,
                               0,
                               zz};
    assert_near(found.mass, mass, 1e-6 * mass);
    assert_vector(from_floats(found.centre), from_floats(whole.position), 1e-6);
    for (uint32_t i = 0; i < (r->axes == 2 ? 1U : 9U); i++)
        assert_near(found.inertia[i], r->axes == 2 ? zz : inertia[i], 1e-6 * zz);
}

// About their common centre, two balls d apart add m₁ m₂ / (m₁ + m₂) d² across the line between them.
TEST(a_dumbbell_has_the_mass_of_its_balls_and_a_mesh_adds_none)
{
    const abut_shape ball = rig_ball(r, 1), mesh = rig_ground(r, (ground){.cells = 4, .width = 2, .cell = 1});
    const child list[3] = {child_at(r, mesh, xyz(0, 9, 0), 0, 1), plain(r, ball),
                           child_at(r, ball, xyz(0, 6, 0), 1, 2)};
    const abut_mass found = mass_of(r, compound_of(r, list, 3), 1);
    const bool flat = r->axes == 2;
    const double small = flat ? PI : 4 * PI / 3, large = (flat ? 4 : 8) * small, mass = small + large;
    const double own = (flat ? 0.5 : 0.4) * (small + 4 * large), across = own + small * large / mass * 36;
    assert_near(found.mass, mass, 1e-6 * mass);
    assert_vector(from_floats(found.centre), xyz(0, 6 * large / mass, 0), 1e-6);
    assert_near(found.inertia[0], across, 1e-6 * across);
    assert_near(found.inertia[4], flat ? 0 : own, 1e-6 * across);
}

// The most by which the bounds of a turned shape exceed its leaves. Fails if a leaf is outside them.
static double room_in_bounds(const rig *r, abut_shape shape, const child *pose)
{
    float lower[3] = {0}, upper[3] = {0};
    abut_tick tick = r->tick;
    memset(tick.gravity, 0, sizeof tick.gravity);
    const abut_sweeps sweeps = {.size = sizeof sweeps,
                                .shape.data = &shape,
                                .position.data = pose->position,
                                .rotation.data = pose->rotation,
                                .lower.data = lower,
                                .upper.data = upper};
    assert_ok(r, abut_compute_bounds(r->solver, &tick, &sweeps, 1));
    double room[6] = {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, INFINITY}, most = 0;
    for (uint32_t leaf = 0; leaf < leaves_of(r, shape); leaf++) {
        const outline read = read_leaf(r, shape, leaf);
        for (uint32_t i = 0; i < 6 * read.count; i++) {
            const vector at = placed(r, pose, read.corners[i / 6]);
            const double along = (double[]){at.x, at.y, at.z}[i % 6 / 2];
            room[i % 6] = fmin(room[i % 6],
                               (i % 2 ? upper[i % 6 / 2] - along : along - lower[i % 6 / 2]) - read.radius);
        }
    }
    for (uint32_t i = 0; i < 2 * r->axes; i++) {
        assert_true(room[i] > 0);
        most = fmax(most, room[i]);
    }
    return most;
}

// A bar's box would be as loose as a third of its length, if it were found by turning the unturned one.
TEST(bounds_hold_every_leaf_and_are_tight_for_any_number_of_children)
{
    static child list[300];
    abut_shape shapes[KINDS];
    make_kinds(r, shapes);
    uint64_t seed = 1;
    for (uint32_t count = 1; count <= COUNT_OF(list); count = 4 * count - 1) {
        for (uint32_t i = 0; i < count; i++) {
            list[i] = draw_child(r, shapes[(i + 2) % KINDS], &seed);
            list[i].position[0] = list[i].position[1] = (float)i;
            list[i].scale = 0.5f;
        }
        const abut_shape bar = compound_of(r, list, count);
        for (uint32_t i = 0; i < 5; i++) {
            child pose = draw_child(r, bar, &seed);
            pose.scale = 1;
            assert_near(room_in_bounds(r, bar, &pose), 0, count < 3 ? 0.03 : 1 + 0.06 * count);
        }
    }
}

TEST(a_mesh_stands_in_a_level_many_times_for_the_memory_of_one)
{
    static child list[400];
    const uint64_t empty = rig_counters(r).bytes;
    const abut_shape mesh = rig_ground(
        r, (ground){.cells = r->axes == 2 ? 8000 : 60, .width = 60, .cell = r->axes == 2 ? 0.0015f : 0.2f});
    const uint64_t one = rig_counters(r).bytes - empty;
    for (uint32_t i = 0; i < COUNT_OF(list); i++)
        list[i] =
            child_at(r, mesh, xyz(30.0 * i, i % 7, 0), 0.05f * (float)(i % 5), 1 + 0.25f * (float)(i % 4));
    rig_add(r, ABUT_STATIC, compound_of(r, list, COUNT_OF(list)), 0, 0);
    assert_in_range(rig_counters(r).bytes - empty, one, 2 * one);
    assert_ok(r, abut_destroy_shape(r->solver, mesh));

    // A crate rests on every ninth copy, 4 of the mesh's metres from its middle.
    const abut_shape crate = rig_box(r, 0.25f, 0.25f);
    for (uint32_t i = 0; i < COUNT_OF(list); i += 9) {
        const vector at = placed(r, &list[i], xyz(4, 0.3 / list[i].scale, 0));
        memcpy(rig_add(r, ABUT_DYNAMIC, crate, at.x, at.y)->rotation, list[i].rotation,
               sizeof list[i].rotation);
    }
    run(r, 40);
    for (uint32_t i = 0; i < COUNT_OF(list); i += 9) {
        const vector offset =
            minus(from_doubles(r->bodies[1 + i / 9].position), from_floats(list[i].position));
        assert_near(turn_by(r, list[i].rotation, -1, offset).y, 0.25, 3e-3);
    }
    const uint32_t each = leaves_of(r, r->bodies[0].shape) / COUNT_OF(list);
    for (uint32_t i = rig_counters(r).pairs; i < rig_counters(r).reports; i++) {
        const report leaf = read_report(r, i);
        assert_int_equal(leaf.part[0] / each, 9 * (leaf.id[1] - r->bodies[1].id));
    }
}

TEST(a_child_lasts_until_its_handle_and_its_last_compound_are_gone)
{
    const abut_shape small = rig_box(r, 1, 1);
    const uint64_t before = rig_counters(r).bytes;
    const abut_shape mesh = rig_ground(r, (ground){.cells = 4000, .width = 4, .cell = 1});
    const uint64_t heavy = rig_counters(r).bytes - before;
    const abut_shape inner =
        compound_of(r, (child[]){plain(r, mesh), child_at(r, small, xyz(9, 0, 0), 0, 1), plain(r, mesh)}, 3);
    const abut_shape outer = wrap(r, child_at(r, inner, xyz(0, 2, 0), 0, 1)), other = wrap(r, plain(r, mesh));
    const abut_shape handles[4] = {mesh, small, inner, other};
    for (uint32_t i = 0; i < COUNT_OF(handles); i++) {
        abut_shape made = 0;
        assert_ok(r, abut_destroy_shape(r->solver, handles[i]));
        assert_says(r, abut_destroy_shape(r->solver, handles[i]), ABUT_BAD_ARGUMENT, "shape");
        assert_says(r, try_compound(r, (child[]){plain(r, handles[i])}, 1, &made), ABUT_BAD_ARGUMENT,
                    "is not a shape");
        assert_true(rig_ball(r, 7) != 0); // takes any entry that was freed
    }
    rig_add(r, ABUT_STATIC, outer, 0, 0);
    const body *on_mesh = rig_crate(r, 0, 2.6), *on_box = rig_crate(r, 9, 3.6);
    run(r, 40);
    assert_near(on_mesh->position[1], 2.5, 1e-3);
    assert_near(on_box->position[1], 3.5, 1e-3);

    const uint64_t held = rig_counters(r).bytes;
    assert_ok(r, abut_destroy_shape(r->solver, outer));
    r->bodies[0].shape = 0;
    run(r, 1); // until which the last tick's contacts hold their leaves
    assert_true(rig_counters(r).bytes + heavy - heavy / 10 < held);
    run(r, 30);
    assert_true(on_mesh->position[1] < 2);
}

TEST(compounds_nest_to_the_limit_and_no_further)
{
    abut_shape shape = rig_box(r, 0.5f, 0.5f), made = 0;
    for (uint32_t level = 0; level < ABUT_MAX_NESTING; level++)
        shape = compound_of(r,
                            (child[]){child_at(r, shape, xyz(0, 1, 0), 0, 1),
                                      child_at(r, shape, xyz(2 << level, 0, 0), 0, 1)},
                            2);
    assert_int_equal(leaves_of(r, shape), 1 << ABUT_MAX_NESTING);
    assert_says(r, try_compound(r, (child[]){plain(r, shape)}, 1, &made), ABUT_OVER_LIMIT,
                "more than 8 deep");
    rig_add(r, ABUT_STATIC, shape, 0, 0);
    const body *crate = rig_crate(r, 0, ABUT_MAX_NESTING + 1.1);
    run(r, 40);
    assert_near(crate->position[1], ABUT_MAX_NESTING + 1, 1e-3);
}

TEST(the_last_of_the_most_leaves_can_be_reached)
{
    abut_shape shape = rig_box(r, 0.001f, 0.001f), made = 0;
    const abut_shape one = shape;
    for (uint32_t level = 0; level < 3; level++)
        shape = rig_row_of(r, shape, 1 << 10, 1, 0.01f);
    assert_int_equal(leaves_of(r, shape), ABUT_MAX_LEAVES);
    assert_near(read_leaf(r, shape, ABUT_MAX_LEAVES - 1).corners[0].x, 3 * 5.115, 0.00101);
    assert_says(r, abut_create_leaf(r->solver, shape, ABUT_MAX_LEAVES, &made, NULL), ABUT_BAD_ARGUMENT,
                "no leaf");
    assert_says(r, try_compound(r, (child[]){plain(r, shape), plain(r, one)}, 2, &made), ABUT_OVER_LIMIT,
                "with child 1");
}

// The second child is `good` with one field changed.
#define assert_child_refused(good, field, value, words)                             \
    do {                                                                            \
        child list_[2] = {plain(r, box), good};                                     \
        list_[1].field = (value);                                                   \
        assert_says(r, try_compound(r, list_, 2, &made), ABUT_BAD_ARGUMENT, words); \
    } while (0)

static void refuse_children(rig *r, abut_shape box, abut_shape large, abut_shape marked)
{
    abut_shape made = 0;
    assert_child_refused(plain(r, box), shape, 0, "child 1 (0x0) is not a shape");
    assert_child_refused(plain(r, box), position[1], NAN, "position of child 1");
    assert_child_refused(plain(r, box), position[0], 2e6f, "position of child 1");
    assert_child_refused(plain(r, box), rotation[0], 2, "child 1: ");
    assert_child_refused(plain(r, box), scale, 0, "scale of child 1");
    assert_child_refused(plain(r, box), scale, -1, "scale of child 1");
    assert_child_refused(plain(r, box), scale, NAN, "scale of child 1");
    assert_child_refused(plain(r, box), scale, 1e-4f, "thin");
    assert_child_refused(plain(r, box), surface, ABUT_MAX_LEAF_SURFACE + 1, "surface index above");
    assert_child_refused(plain(r, marked), surface, 1, "surface index above");
    assert_child_refused(plain(r, large), scale, 200, "times those within it");
    assert_child_refused(plain(r, large), scale, 100, "reaches beyond");
    assert_int_equal(made, 0);
}

TEST(a_bad_child_is_named_and_the_call_changes_nothing)
{
    const abut_shape box = rig_box(r, 1000, 0.25f);
    child first = child_at(r, box, xyz(0, 0, 0), 0, 100);
    const abut_shape large = wrap(r, first);
    first.surface = ABUT_MAX_LEAF_SURFACE;
    const abut_shape marked = wrap(r, first);
    const uint64_t held = rig_counters(r).bytes;
    abut_shape made = 0;
    refuse_children(r, box, large, marked);
    assert_says(r, try_compound(r, &first, 0, &made), ABUT_BAD_ARGUMENT, "from 1 to");
    assert_says(r, try_compound(r, &first, ABUT_MAX_CHILDREN + 1, &made), ABUT_OVER_LIMIT, "from 1 to");
    assert_says(r, try_compound(r, &first, 1, NULL), ABUT_BAD_ARGUMENT, "null");
    assert_says(r, abut_create_compound(r->solver, NULL, 1, &made), ABUT_BAD_ARGUMENT, "null");
    assert_int_equal(rig_counters(r).bytes, held);

    // No refused compound has kept a hold on the box.
    assert_ok(r, abut_destroy_shape(r->solver, large));
    assert_ok(r, abut_destroy_shape(r->solver, marked));
    const uint64_t with_box = rig_counters(r).bytes;
    assert_ok(r, abut_destroy_shape(r->solver, box));
    assert_true(rig_counters(r).bytes < with_box);
}

TEST(each_allocation_may_fail_and_the_call_then_be_repeated)
{
    child list[100];
    uint32_t refusals = 0;
    for (bool refused = true; refused; refusals += refused) {
        ledger book = {0};
        const abut_options options = ledger_options(&book);
        rig *own = rig_create(r->axes, &options, 1);
        const abut_shape box = rig_box(own, 1, 2);
        uint64_t seed = 1;
        for (uint32_t i = 0; i < COUNT_OF(list); i++)
            list[i] = draw_child(own, box, &seed);
        const uint64_t held = book.bytes;
        book.refused_call = book.calls + 1 + refusals;
        abut_shape made = 0;
        const abut_status status = try_compound(own, list, COUNT_OF(list), &made);
        refused = book.calls >= book.refused_call;
        book.refused_call = 0;
        if (refused) {
            assert_says(own, status, ABUT_OUT_OF_MEMORY, "out of memory");
            assert_true(made == 0 && book.bytes == held);
            made = compound_of(own, list, COUNT_OF(list));
        }
        check_leaves(own, made, list, COUNT_OF(list));
        rig_destroy(own);
        assert_true(book.blocks == 0 && book.bytes == 0);
    }
    assert_true(refusals > 3);
}

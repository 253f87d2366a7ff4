// A cooked shape has the leaves that it was given, a tick finds each of them, and they collide as the shapes
// from abut3_create_mesh and abut2_create_chain do. So do the stored files of each format.
#include "check.h"
#include "samples.h"
#include "world/random.h"

#include <stdio.h>

enum {
    STORED_SIDE = 6,
    MOST_STORED_BYTES = 1 << 14
};

#define PROBE 0.05f // m, the radius of the ball that looks for leaves

#define FOR_EACH_KIND(r, kind)                                  \
    for (sample_kind kind = 0; (kind) < SAMPLE_KINDS; (kind)++) \
        if (sample_axes(kind) == (r)->axes)

static abut_shape cook_shape(const rig *r, const sample *given)
{
    abut_cooker *cooker = NULL;
    abut_cooked cooked = {0};
    abut_shape shape = 0;
    assert_int_equal(abut_create_cooker(NULL, &cooker), ABUT_OK);
    assert_int_equal(cook_sample(cooker, given, &cooked), ABUT_OK);
    assert_ok(r, abut_create_cooked(r->solver, cooked.bytes, cooked.length, &shape));
    abut_destroy_cooker(cooker);
    return shape;
}

static vector corner_of(const sample *given, uint32_t leaf, uint32_t corner)
{
    return from_floats(given->points[sample_leaf(given, leaf).corner[corner % given->axes]]);
}

static vector normal_of(const sample *given, uint32_t leaf)
{
    const vector first = corner_of(given, leaf, 0), along = minus(corner_of(given, leaf, 1), first);
    const vector area =
        given->axes == 2 ? cross(xyz(0, 0, 1), along) : cross(along, minus(corner_of(given, leaf, 2), first));
    return times(1 / length(area), area);
}

static vector middle_of(const sample *given, uint32_t leaf)
{
    vector sum = {0};
    for (uint32_t i = 0; i < given->axes; i++)
        sum = plus(sum, corner_of(given, leaf, i));
    return times(1.0 / given->axes, sum);
}

// A float has steps of 1.2e-7 of its size.
static double rounding_near(vector point) { return 4e-7 * (2 + length(point)); }

static void check_corners(const rig *r, const sample *given, abut_shape shape, uint32_t leaf)
{
    float corners[3 * ABUT3_MAX_VERTICES] = {0}, radius = 1;
    uint32_t triangles[6 * ABUT3_MAX_VERTICES], count = 0, triangle_count = 0, surface = 1;
    abut_shape made = 0;
    assert_ok(r, abut_create_leaf(r->solver, shape, leaf, &made, &surface));
    assert_ok(r, r->axes == 2 ? abut2_read_shape(r->solver, made, corners, &count, &radius)
                              : abut3_read_shape(r->solver, made, corners, &count, triangles, &triangle_count,
                                                 &radius));
    assert_ok(r, abut_destroy_shape(r->solver, made));
    assert_int_equal(surface, sample_leaf(given, leaf).surface);
    assert_true(count == r->axes && radius == 0);
    for (uint32_t i = 0; i < count && sample_leaf(given, leaf).solid; i++) {
        const vector expected = corner_of(given, leaf, i);
        double nearest = INFINITY;
        for (const float *at = corners; at < corners + (size_t)count * r->axes; at += r->axes)
            nearest = fmin(nearest, length(minus(xyz(at[0], at[1], r->axes == 2 ? 0 : at[2]), expected)));
        assert_near(nearest, 0, rounding_near(expected));
    }
}

// Whether the rig's ball, when it lies on the middle of a leaf, has a contact with that leaf.
static bool ball_meets(rig *r, const sample *given, uint32_t leaf)
{
    const bool has_normal = sample_leaf(given, leaf).solid || given->kind == SAMPLE_HEIGHTS;
    const vector normal = has_normal ? normal_of(given, leaf) : xyz(0, 1, 0);
    const vector centre = plus(middle_of(given, leaf), times(PROBE, normal));
    memcpy(r->bodies[1].position, &centre, sizeof centre);
    const abut_pairs pairs = first_two(r);
    assert_ok(r, rig_begin(r));
    assert_ok(r, abut_add_pairs(r->solver, &pairs, 1));
    assert_ok(r, abut_solve(r->solver));
    for (uint32_t i = 1; i < rig_counters(r).reports; i++) {
        const report contact = read_report(r, i);
        if (contact.part[0] == leaf && contact.point_count > 0) {
            assert_near(contact.separation, 0, 4 * rounding_near(centre));
            assert_vector(from_floats(contact.normal), normal, 1e-3);
            return true;
        }
    }
    return false;
}

// Checks every `stride`th leaf, from the last one down.
static void check_leaves(rig *r, const sample *given, abut_shape shape, uint32_t stride)
{
    uint32_t count = 0;
    assert_ok(r, abut_count_leaves(r->solver, shape, &count));
    assert_int_equal(count, given->leaf_count);
    r->count = 0;
    rig_add(r, ABUT_STATIC, shape, 0, 0);
    rig_add(r, ABUT_DYNAMIC, rig_ball(r, PROBE), 0, 0);
    for (uint32_t leaf = count - 1; leaf < count; leaf -= stride) {
        check_corners(r, given, shape, leaf);
        assert_int_equal(ball_meets(r, given, leaf), sample_leaf(given, leaf).solid);
    }
}

TEST(each_leaf_has_its_corners_and_surface_and_is_found_by_a_tick)
{
    FOR_EACH_KIND(r, kind)
    for (uint32_t side = 2; side < 60; side = 3 * side - 1) {
        const sample given = make_sample(kind, side);
        check_leaves(r, &given, cook_shape(r, &given), 1);
        free_sample(&given);
    }
}

TEST(a_mesh_may_have_more_vertices_than_16_bits_can_name)
{
    if (r->axes == 2)
        return;
    const sample given = make_sample(SAMPLE_TWO_SIDED, 260);
    assert_true(given.point_count > 1 << 16);
    check_leaves(r, &given, cook_shape(r, &given), 97);
    free_sample(&given);
}

// One shape for each leaf, from the calls that need no cooking. The caller frees them.
static abut_shape *make_separately(const rig *r, const sample *given)
{
    abut_shape *shapes = calloc(given->leaf_count, sizeof *shapes);
    sample_item *items = calloc(given->leaf_count, sizeof *items);
    assert_true(shapes && items);
    for (uint32_t leaf = 0; leaf < given->leaf_count; leaf++)
        if (sample_leaf(given, leaf).solid)
            items[leaf] = sample_leaf(given, leaf);
    const abut_column points = {given->points, sizeof *given->points, 0},
                      corners = {items->corner, sizeof *items, 0};
    assert_ok(r, r->axes == 2 ? abut2_create_chain(r->solver, &points, given->point_count,
                                                   given->kind == SAMPLE_LOOP, shapes)
                              : abut3_create_mesh(r->solver, &points, given->point_count, &corners,
                                                  given->leaf_count, shapes));
    free(items);
    return shapes;
}

typedef struct touch {
    uint32_t count;
    float normal[3], separation[ABUT3_MAX_POINTS];
} touch;

// The first separation is the least.
static touch clip_with(const rig *r, abut_shape leaf, const body *probe)
{
    touch found = {0};
    const abut_poses poses = {.size = sizeof poses,
                              .position_b = {probe->position, 0, ABUT_DOUBLE},
                              .rotation_b.data = probe->rotation};
    const abut_manifold_outputs out = {.size = sizeof out,
                                       .point_count.data = &found.count,
                                       .normal.data = found.normal,
                                       .separation.data = found.separation};
    assert_ok(r, abut_clip(r->solver, &poses, &(abut_column){.data = &leaf},
                           &(abut_column){.data = &probe->shape}, 0.05f, &out, 1));
    for (uint32_t i = 1; i < found.count; i++)
        found.separation[0] = fminf(found.separation[0], found.separation[i]);
    return found;
}

// A ball or a box, somewhere about the first corner of an edge or about its middle.
static body draw_probe(const rig *r, const sample *given, uint32_t leaf, const abut_shape shapes[2],
                       uint64_t *seed)
{
    const uint32_t edge = random_below(seed, r->axes);
    const double along = random_below(seed, 2) ? 0.5 : 0;
    const vector at =
        plus(times(1 - along, corner_of(given, leaf, edge)), times(along, corner_of(given, leaf, edge + 1)));
    const vector above = plus(at, times(0.08, normal_of(given, leaf)));
    body probe = {.position = {above.x, above.y, above.z}, .shape = shapes[random_below(seed, 2)]};
    for (uint32_t axis = 0; axis < r->axes; axis++)
        probe.position[axis] += random_between(seed, -0.06f, 0.06f);
    rig_tilt(r, &probe, random_between(seed, -1, 1));
    return probe;
}

// A bend is stored to 3e-5 radians, so about one probe in 10,000 falls on the other side of a seam's limit.
static void check_seams(rig *r, const sample *given, abut_shape shape, uint64_t seed)
{
    abut_shape *separate = make_separately(r, given);
    const abut_shape probes[2] = {rig_ball(r, 0.1f), rig_box(r, 0.1f, 0.07f)};
    uint32_t touching = 0, tried = 0, different = 0;
    for (uint32_t leaf = 0; leaf < given->leaf_count; leaf++) {
        abut_shape own = 0;
        assert_ok(r, abut_create_leaf(r->solver, shape, leaf, &own, NULL));
        for (uint32_t i = 0; i < 4 + 8000 / given->leaf_count && sample_leaf(given, leaf).solid;
             i++, tried++) {
            const body probe = draw_probe(r, given, leaf, probes, &seed);
            const touch found = clip_with(r, own, &probe), expected = clip_with(r, separate[leaf], &probe);
            touching += expected.count > 0;
            different += (found.count > 0) != (expected.count > 0) ||
                         length(minus(from_floats(found.normal), from_floats(expected.normal))) > 2e-3 ||
                         (found.count > 0 && fabsf(found.separation[0] - expected.separation[0]) > 2e-4f);
        }
    }
    free(separate);
    assert_in_range(touching, tried / 4, tried - tried / 20);
    assert_in_range(different, 0, tried / 2000);
}

// The height field spans four of the tiles that it is cooked in.
TEST(leaves_meet_their_neighbours_as_separate_shapes_do)
{
    FOR_EACH_KIND(r, kind)
    {
        const sample given = make_sample(kind, kind == SAMPLE_HEIGHTS ? 52 : 7);
        check_seams(r, &given, cook_shape(r, &given), 1);
        free_sample(&given);
    }
}

TEST(the_stored_files_of_format_1_still_open)
{
    FOR_EACH_KIND(r, kind)
    {
        // The bytes start at an odd address.
        static _Alignas(8) uint8_t bytes[1 + MOST_STORED_BYTES];
        char path[64];
        (void)snprintf(path, sizeof path, "fixtures/cooked1_%s.bin", SAMPLE_NAMES[kind]);
        FILE *file = fopen(path, "rb");
        assert_non_null(file);
        const size_t stored = fread(bytes + 1, 1, MOST_STORED_BYTES, file);
        assert_int_equal(fclose(file), 0);
        abut_shape shape = 0;
        assert_ok(r, abut_create_cooked(r->solver, bytes + 1, stored, &shape));
        memset(bytes, 0, sizeof bytes);
        const sample given = make_sample(kind, STORED_SIDE);
        check_leaves(r, &given, shape, 1);
        check_seams(r, &given, shape, 2);
        free_sample(&given);
    }
}

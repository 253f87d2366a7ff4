// Any points as a hull: either a refusal that says why, or a shape that holds them, has mass, and clips.
#include "fuzz.h"
#include "rig.h"
#include "space.h"

enum {
    MOST_POINTS = 96
};

typedef struct cloud {
    uint32_t count;
    float points[MOST_POINTS][3];
} cloud;

// A coarse grid makes points repeat and lie in planes; a nudge then makes them nearly do so.
static void draw_cloud(tape *input, cloud *made)
{
    static const float scales[8] = {1, 1, 1, 1e-4f, 1e-3f, 0.05f, 300, 2e5f};
    static const float nudges[8] = {0, 0, 1e-9f, 1e-7f, 1e-6f, 1e-5f, 1e-4f, 1e-2f};
    const float scale = scales[draw_below(input, 8)], nudge = nudges[draw_below(input, 8)];
    const float offset = draw_below(input, 4) ? 0 : draw_number(input);
    const uint32_t grid = draw_below(input, 8);
    made->count = draw_below(input, MOST_POINTS);
    for (uint32_t i = 0; i < 3 * made->count; i++) {
        const float place =
            grid ? (float)draw_below(input, 1U << grid) / (float)(1U << grid) : draw_number(input);
        const float error = nudge > 0 ? nudge * (float)draw_byte(input) / 16 : 0;
        made->points[i / 3][i % 3] = offset + scale * (place + error);
    }
}

// The shape's corners reach as far as the points do in each of 26 directions, and no farther.
static void check_corners(const rig *r, abut_shape shape, const cloud *given)
{
    float corners[3 * ABUT3_MAX_VERTICES + 1], radius = 0;
    uint32_t triangles[6 * ABUT3_MAX_VERTICES], count = 0, triangle_count = 0;
    REQUIRE((r->axes == 2 ? abut2_read_shape(r->solver, shape, corners, &count, &radius)
                          : abut3_read_shape(r->solver, shape, corners, &count, triangles, &triangle_count,
                                             &radius)) == ABUT_OK);
    REQUIRE(count > r->axes && (r->axes == 2 || triangle_count == 2 * count - 4));
    double size = 0, farthest = 0;
    for (uint32_t i = 0; i < given->count * r->axes; i++) {
        const double value = given->points[i / r->axes][i % r->axes];
        size = fmax(size, fabs(value - given->points[0][i % r->axes]));
        farthest = fmax(farthest, fabs(value));
    }
    for (int32_t way = 0; way < 27; way++) {
        const int32_t direction[3] = {way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1};
        double reach[2] = {-INFINITY, -INFINITY};
        for (uint32_t i = 0; i < count + given->count; i++) {
            const float *point = i < count ? corners + (size_t)i * r->axes : given->points[i - count];
            double along = 0;
            for (uint32_t axis = 0; axis < r->axes && axis < 3; axis++)
                along += (double)point[axis] * direction[axis];
            reach[i < count] = fmax(reach[i < count], along);
        }
        REQUIRE(fabs(reach[0] - reach[1]) <= 0.02 * size + 1e-6 * farthest + 1e-4);
    }
}

static void check_clip(const rig *r, tape *input, abut_shape a, abut_shape b)
{
    body pose = {0};
    float place[3], normal[3] = {0}, separation[4] = {0}, position[4 * 3] = {0};
    uint32_t count = 0;
    draw_numbers(input, place, 3);
    rig_tilt(r, &pose, (float)draw_byte(input) * 0.0245436926f);
    const abut_poses poses = {
        .size = sizeof poses, .position_b.data = place, .rotation_b.data = pose.rotation};
    const abut_manifold_outputs out = {.size = sizeof out,
                                       .point_count.data = &count,
                                       .normal.data = normal,
                                       .position.data = position,
                                       .separation.data = separation};
    const float margin = draw_number(input);
    if (abut_clip(r->solver, &poses, &(abut_column){.data = &a}, &(abut_column){.data = &b}, margin, &out,
                  1) != ABUT_OK)
        return;
    REQUIRE(count <= 2 * r->axes - 2);
    REQUIRE(count == 0 || fabs(length(from_floats(normal)) - 1) < 1e-3);
    for (uint32_t i = 0; i < count * r->axes; i++)
        REQUIRE(isfinite(position[i]) && isfinite(separation[i / r->axes]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tape input = {data, data + size};
    rig *r = rig_create(2 + draw_below(&input, 2), NULL, 1);
    cloud given;
    draw_cloud(&input, &given);
    const abut_column points = {given.points, sizeof *given.points, 0};
    abut_shape hull = 0;
    const abut_status status =
        r->axes == 2 ? abut2_create_hull(r->solver, &points, given.count, draw_number(&input), &hull)
                     : abut3_create_hull(r->solver, &points, given.count, &hull);
    if (status == ABUT_OK) {
        abut_mass mass = {.size = sizeof mass};
        REQUIRE(abut_compute_mass(r->solver, &hull, 1, 1, &mass) == ABUT_OK);
        REQUIRE(mass.mass > 0 && mass.inertia[0] > 0);
        check_corners(r, hull, &given);
        check_clip(r, &input, hull, hull);
        check_clip(r, &input, rig_box(r, 1, 0.25f), hull);
        check_clip(r, &input, hull, rig_ball(r, 0.5f));
    } else {
        REQUIRE(hull == 0 && *abut_error(r->solver));
    }
    rig_destroy(r);
    return 0;
}

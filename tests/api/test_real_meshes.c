// A level floor is smooth however badly it is meshed: a body that glides on it without friction keeps its
// velocity. Each floor is tried cooked, and as the shapes of abut3_create_mesh.
#include "check.h"
#include "world/random.h"

enum {
    CELLS = 8, // of 1 m, along each side
    MOST_TRIANGLES = 2400,
    GLIDES = 12
};

// The greatest change of velocity, as a share of the speed, which is taken as at least 4 m/s. A body that is
// caught by a seam loses a tenth or more.
#define SMOOTH 0.003
// A factor on gravity, which sinks a body by about a millimetre, so that it does meet the seams.
#define HEAVY 10

// Unwelded triangles.
typedef struct soup {
    uint32_t count;
    vector corners[MOST_TRIANGLES][3];
    bool two_sided;
} soup;

static void add_triangle(soup *floor, vector a, vector b, vector c)
{
    assert_true(floor->count < MOST_TRIANGLES);
    memcpy(floor->corners[floor->count++], (vector[3]){a, b, c}, sizeof *floor->corners);
}

static void add_quad(soup *floor, vector corner, vector first, vector second)
{
    const vector opposite = plus(corner, plus(first, second));
    add_triangle(floor, corner, plus(corner, first), opposite);
    add_triangle(floor, corner, opposite, plus(corner, second));
}

// A cell, in `parts` strips along z.
static void add_cell(soup *floor, uint32_t x, uint32_t z, uint32_t parts)
{
    for (uint32_t i = 0; i < parts; i++)
        add_quad(floor, xyz(x, 0, z + (double)i / parts), xyz(0, 0, 1.0 / parts), xyz(1, 0, 0));
}

static void unwelded(soup *floor)
{
    for (uint32_t i = 0; i < CELLS * CELLS; i++)
        add_cell(floor, i % CELLS, i / CELLS, 1);
}

static void repeated(soup *floor)
{
    unwelded(floor);
    for (uint32_t i = 0; i < CELLS * CELLS; i += 3)
        add_cell(floor, i % CELLS, i / CELLS, 1);
}

// Neighbouring columns have 1, 3 and 2 strips to a cell.
static void with_t_junctions(soup *floor)
{
    for (uint32_t i = 0; i < CELLS * CELLS; i++)
        add_cell(floor, i % CELLS, i / CELLS, 1 + 2 * (i % CELLS) % 3);
}

// No corner of a brick is a corner of one in the next column.
static void like_brickwork(soup *floor)
{
    for (uint32_t x = 0; x < CELLS; x++)
        for (uint32_t z = 0; z <= CELLS; z++)
            add_quad(floor, xyz(x, 0, z - 0.37 * (x % 3)), xyz(0, 0, 1), xyz(1, 0, 0));
}

// Slivers fill the T-junctions, and some triangles name a corner twice.
static void with_degenerates(soup *floor)
{
    for (uint32_t z = 0; z < CELLS; z++)
        for (uint32_t x = 0; x < CELLS; x++) {
            const vector near = xyz(x, 0, z), middle = xyz(x, 0, z + 0.5), far = xyz(x, 0, z + 1);
            add_triangle(floor, near, near, far);
            add_triangle(floor, x % 2 ? near : far, x % 2 ? far : near, middle);
            add_cell(floor, x, z, 1 + x % 2);
        }
}

static void crack(soup *floor)
{
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 3 * floor->count; i++) {
        floor->corners[i / 3][i % 3].x += random_between(&seed, -2e-5f, 2e-5f);
        floor->corners[i / 3][i % 3].z += random_between(&seed, -2e-5f, 2e-5f);
    }
}

static void cracked(soup *floor)
{
    unwelded(floor);
    crack(floor);
}

// Two flaps meet each seam from below, so four triangles share it. They face down, and would make the seam a
// sharp edge if they were taken for its neighbours. Some come before the floor, and some after it.
static void add_flaps(soup *floor, uint32_t first_row)
{
    for (uint32_t z = first_row; z < CELLS; z += 2)
        for (uint32_t i = 0; i < 2 * CELLS; i++) {
            const uint32_t x = i / 2;
            const vector from = xyz(x, 0, z), along = i % 2 ? xyz(1, 0, 0) : xyz(0, 0, 1),
                         to = plus(from, along);
            const vector below = plus(plus(from, times(0.5, along)), xyz(0, -0.05, 0)),
                         side = cross(xyz(0, 0.5, 0), along);
            add_triangle(floor, to, from, plus(below, side));
            add_triangle(floor, from, to, minus(below, side));
        }
}

static void non_manifold(soup *floor)
{
    add_flaps(floor, 0);
    unwelded(floor);
    add_flaps(floor, 1);
}

// A hundred triangles about the point that the bodies pass over.
static void fanned(soup *floor)
{
    const vector centre = xyz(CELLS / 2.0, 0, CELLS / 2.0);
    vector rim[100];
    for (uint32_t i = 0; i < COUNT_OF(rim); i++)
        rim[i] = plus(centre, xyz(5 * sin(0.0628318 * i), 0, 5 * cos(0.0628318 * i)));
    for (uint32_t i = 0; i < COUNT_OF(rim); i++)
        add_triangle(floor, centre, rim[i], rim[(i + 1) % COUNT_OF(rim)]);
}

// The box of each long edge meets those of a hundred others.
static void cracked_fan(soup *floor)
{
    fanned(floor);
    crack(floor);
}

// Two of every three triangles face down.
static void two_sided(soup *floor)
{
    with_t_junctions(floor);
    floor->two_sided = true;
    for (uint32_t i = 0; i < floor->count; i++)
        if (i % 3) {
            const vector first = floor->corners[i][0];
            floor->corners[i][0] = floor->corners[i][1];
            floor->corners[i][1] = first;
        }
}

typedef enum method {
    COOKED,
    PER_TRIANGLE,
    EACH_ALONE // no triangle knows its neighbours
} method;

static abut_shape load(const rig *r, abut_cooker *cooker, abut_cooked cooked)
{
    abut_shape shape = 0;
    assert_ok(r, abut_create_cooked(r->solver, cooked.bytes, cooked.length, &shape));
    abut_destroy_cooker(cooker);
    return shape;
}

// The mesh is turned, so that its coordinates are rounded, and its bodies turn it back.
static void lay_floor(rig *r, const soup *floor, method how)
{
    static const float turn[4] = {0.1f, 0.7f, -0.5f, 0.5f};
    static vector vertices[3 * MOST_TRIANGLES];
    static uint32_t indices[3 * MOST_TRIANGLES];
    static abut_shape shapes[MOST_TRIANGLES];
    for (uint32_t i = 0; i < 3 * floor->count; i++) {
        vertices[i] = turn_by(r, turn, -1, floor->corners[i / 3][i % 3]);
        indices[i] = i;
    }
    const abut_mesh mesh = {sizeof mesh,
                            3 * floor->count,
                            floor->count,
                            floor->two_sided,
                            {vertices, 0, ABUT_DOUBLE},
                            {indices, 0, 0},
                            {0}};
    if (how == COOKED) {
        abut_cooker *cooker = NULL;
        abut_cooked cooked = {0};
        assert_int_equal(abut_create_cooker(NULL, &cooker), ABUT_OK);
        assert_int_equal(abut3_cook_mesh(cooker, &mesh, &cooked), ABUT_OK);
        shapes[0] = load(r, cooker, cooked);
    }
    for (size_t i = 0, step = how == EACH_ALONE ? 1 : floor->count; how != COOKED && i < floor->count;
         i += step)
        assert_ok(r, abut3_create_mesh(r->solver, &mesh.vertices, mesh.vertex_count,
                                       &(abut_column){.data = indices + 3 * i}, (uint32_t)step, shapes + i));
    for (uint32_t i = 0; i < (how == COOKED ? 1 : floor->count); i++)
        memcpy(rig_add(r, ABUT_STATIC, shapes[i], 0, 0)->rotation, turn, sizeof turn);
}

// Sends boxes and balls through a point at every heading, at 2 to 30 m/s, each for 5 m. They pass through
// each other. Gives the greatest change of velocity.
static double glide_through(rig *r, vector centre, uint64_t seed)
{
    body *gliders = r->bodies + r->count;
    vector velocity[GLIDES];
    for (uint32_t i = 0; i < GLIDES; i++) {
        const double heading = random_between(&seed, 0, 6.2832f),
                     speed = 2 * pow(15, random_between(&seed, 0, 1));
        const vector way = xyz(cos(heading), 0, sin(heading));
        velocity[i] = times(speed, way);
        body *b = rig_add(r, ABUT_DYNAMIC, i % 3 ? rig_box(r, 0.3f, 0.2f) : rig_ball(r, 0.2f),
                          centre.x - 2.5 * way.x, 0.2);
        b->position[2] = centre.z - 2.5 * way.z;
        b->velocity[0] = (float)velocity[i].x;
        b->velocity[2] = (float)velocity[i].z;
        b->gravity_scale = HEAVY;
        b->surface.friction = 0;
        b->surface.group = -1;
    }
    double worst = 0;
    for (uint32_t tick = 1; tick * DT * 2 < 5; tick++) {
        run(r, 1);
        for (uint32_t i = 0; i < GLIDES; i++) {
            const double speed = length(velocity[i]);
            if (!gliders[i].absent)
                worst = fmax(worst,
                             length(minus(from_floats(gliders[i].velocity), velocity[i])) / fmax(speed, 4));
            gliders[i].absent = (tick + 1) * DT * speed > 5;
        }
    }
    return worst;
}

static double roughness(const rig *r, void (*build)(soup *), method how)
{
    static soup floor;
    floor.count = 0;
    floor.two_sided = false;
    build(&floor);
    rig *own = another(r, NULL);
    lay_floor(own, &floor, how);
    return glide_through(own, xyz(CELLS / 2.0, 0, CELLS / 2.0), 1);
}

#define TEST_FLOOR(build)                                                     \
    TEST(bodies_glide_over_a_floor_that_is_##build)                           \
    {                                                                         \
        for (method how = COOKED; how <= PER_TRIANGLE && r->axes == 3; how++) \
            assert_near(roughness(r, build, how), 0, SMOOTH);                 \
    }

TEST_FLOOR(unwelded)
TEST_FLOOR(repeated)
TEST_FLOOR(with_t_junctions)
TEST_FLOOR(like_brickwork)
TEST_FLOOR(with_degenerates)
TEST_FLOOR(cracked)
TEST_FLOOR(non_manifold)

// As separate shapes so many triangles would overflow the colours, which is no matter of seams.
TEST(bodies_glide_over_the_centre_of_a_fan)
{
    if (r->axes == 2)
        return;
    assert_near(roughness(r, fanned, COOKED), 0, SMOOTH);
    assert_near(roughness(r, cracked_fan, COOKED), 0, SMOOTH);
}

TEST(bodies_glide_over_either_side_of_a_two_sided_floor)
{
    if (r->axes == 3)
        assert_near(roughness(r, two_sided, COOKED), 0, SMOOTH);
}

TEST(these_glides_do_catch_on_triangles_that_know_no_neighbours)
{
    if (r->axes == 3)
        assert_true(roughness(r, with_t_junctions, EACH_ALONE) > 10 * SMOOTH);
}

// A box spans the hole, which is 2 m across. The glides cross the corner of four tiles of the field.
TEST(a_height_field_is_smooth_and_lets_small_bodies_through_its_holes)
{
    enum {
        SAMPLES = 60
    };
    static uint8_t holes[SAMPLES][SAMPLES];
    if (r->axes == 2)
        return;
    holes[10][10] = 1;
    const abut_heights heights = {.size = sizeof heights,
                                  .count_x = SAMPLES,
                                  .count_z = SAMPLES,
                                  .cell_x = 1,
                                  .cell_z = 1,
                                  .height = {&(float){0}, 0, ABUT_SHARED},
                                  .hole = {holes, 0, ABUT_8_BIT}};
    abut_cooker *cooker = NULL;
    abut_cooked cooked = {0};
    assert_int_equal(abut_create_cooker(NULL, &cooker), ABUT_OK);
    assert_int_equal(abut3_cook_heights(cooker, &heights, &cooked), ABUT_OK);
    rig_add(r, ABUT_STATIC, load(r, cooker, cooked), 0, 0);
    body *pebble = rig_add(r, ABUT_DYNAMIC, rig_ball(r, 0.05f), 10, 0.05),
         *lid = rig_add(r, ABUT_DYNAMIC, rig_box(r, 1.5f, 0.1f), 10, 0.25);
    pebble->position[2] = lid->position[2] = 10;
    assert_near(glide_through(r, xyz(48, 0, 48), 1), 0, SMOOTH);
    assert_near(lid->position[1], 0.1, 1e-3);
    assert_true(pebble->position[1] < -20);
}

// Seam smoothing does a bounded amount of work for each tile. Its unit of work is to find how far a tile
// reaches along a normal, so this counts the calls of the shapes' `bounds`.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "abut/composites.h"
#include "abut/stages.h"
#include "api/solver.h"

#include <abut/abut2.h>
#include <abut/abut3.h>
#include <math.h>

enum {
    MOST_TILES = 1700,
    MOST_CALLS_A_TILE = 16,
    TILES = 0, // the ids
    SLIDER = 1
};

static const float TILE = 0.25f;

static const shape_geometry *true_geometry;
static uint32_t calls;

static void count_bounds(const shape *shape, const float *rotation, float *lower, float *upper)
{
    calls++;
    true_geometry->bounds(shape, rotation, lower, upper);
}

typedef struct tiling {
    abut_solver *solver;
    uint32_t axes, count;
    float centres[MOST_TILES][3];
} tiling;

static abut_shape make_box(const tiling *tiles, const float half[3], const float centre[3])
{
    abut_shape shape = 0;
    assert_int_equal(
        (tiles->axes == 2 ? abut2_create_box : abut3_create_box)(tiles->solver, half, centre, NULL, &shape),
        ABUT_OK);
    return shape;
}

// A floor whose top is y = 0, from x = z = 0 on. With `rise` it is uneven, with each tile lower than the
// last.
static void lay_floor(tiling *tiles, uint32_t axes, uint32_t side, float rise)
{
    assert_int_equal((axes == 2 ? abut2_create : abut3_create)(NULL, &tiles->solver), ABUT_OK);
    tiles->axes = axes;
    tiles->count = axes == 2 ? side : side * side;
    for (uint32_t i = 0; i < tiles->count; i++) {
        const uint32_t column = i % side, row = i / side;
        tiles->centres[i][0] = TILE * ((float)column + 0.5f);
        tiles->centres[i][1] = -TILE / 2 - rise * (float)i;
        tiles->centres[i][2] = TILE * ((float)row + 0.5f);
    }
}

// Collides a shape at the origin with the tiles, as one compound or each as a part of its own.
static void collide(tiling *tiles, abut_shape slider, bool as_compound)
{
    static abut_shape shapes[MOST_TILES];
    static uint32_t parts[MOST_TILES];
    abut_solver *solver = tiles->solver;
    for (uint32_t i = 0; i < tiles->count; i++) {
        shapes[i] = make_box(tiles, (float[]){TILE / 2, TILE / 2, TILE / 2}, tiles->centres[i]);
        parts[i] = i;
    }
    const abut_children children = {.size = sizeof children, .shape = {.data = shapes}};
    abut_shape compound = 0;
    if (as_compound)
        assert_int_equal(abut_create_compound(solver, &children, tiles->count, &compound), ABUT_OK);
    const uint32_t types[] = {[TILES] = ABUT_STATIC, [SLIDER] = ABUT_DYNAMIC}, ids[] = {TILES, SLIDER};
    const abut_bodies bodies = {.size = sizeof bodies, .type = {.data = types}};
    const abut_pairs pairs = {.size = sizeof pairs,
                              .body_a = {&ids[TILES], 0, ABUT_SHARED},
                              .body_b = {&ids[SLIDER], 0, ABUT_SHARED},
                              .part_a = {.data = parts},
                              .shape_a = {.data = as_compound ? &compound : shapes},
                              .shape_b = {&slider, 0, ABUT_SHARED}};
    assert_int_equal(abut_begin(solver, NULL), ABUT_OK);
    assert_int_equal(abut_add_bodies(solver, &bodies, 2, NULL), ABUT_OK);
    assert_int_equal(abut_add_pairs(solver, &pairs, as_compound ? 1 : tiles->count), ABUT_OK);

    true_geometry = solver->shapes.geometry;
    shape_geometry counting = *true_geometry;
    counting.bounds = count_bounds;
    solver->shapes.geometry = &counting;
    calls = 0;
    assert_int_equal(abut_collide(solver), ABUT_OK);
    solver->shapes.geometry = true_geometry;
}

// How many manifolds there are with the tiles from `first` on. Each must have its normal along this axis.
static uint32_t count_manifolds(const tiling *tiles, uint32_t first, uint32_t axis)
{
    abut_counters counters = {.size = sizeof counters};
    assert_int_equal(abut_read_counters(tiles->solver, &counters), ABUT_OK);
    uint32_t count = 0;
    for (uint32_t i = 0; i < counters.reports; i++) {
        uint32_t points = 0, part = 0;
        float normal[3] = {0};
        const abut_reports report = {.size = sizeof report,
                                     .part_a = {.data = &part},
                                     .point_count = {.data = &points},
                                     .normal = {.data = normal}};
        assert_int_equal(abut_read_reports(tiles->solver, i, &report, 1), ABUT_OK);
        if (points == 0 || part < first)
            continue;
        assert_true(fabsf(normal[axis]) > 0.9999f);
        count++;
    }
    return count;
}

// Its sides end 1 cm short of the outer ring of tiles, so those offer it their own sides.
static void a_slab_meets_one_plane_at_a_cost_linear_in_its_tiles(void **unused)
{
    (void)unused;
    static tiling tiles;
    for (uint32_t variant = 0; variant < 8; variant++) {
        const uint32_t axes = 2 + variant % 2, side = (variant & 2 ? 40U : 10U) * (axes == 2 ? 40U : 1U);
        lay_floor(&tiles, axes, side, 0);
        const float middle = TILE * (float)side / 2, half = middle - TILE - 0.01f;
        collide(&tiles, make_box(&tiles, (float[]){half, 0.5f, half}, (float[]){middle, 0.4995f, middle}),
                variant & 4);
        assert_in_range(count_manifolds(&tiles, 0, 1), tiles.count - 4, tiles.count);
        assert_in_range(calls, 1, MOST_CALLS_A_TILE * tiles.count);
        abut_destroy(tiles.solver);
    }
}

// The floor has more levels than there is room for planes, and all are nearer than the wall.
static void uneven_tiles_do_not_crowd_out_a_wall(void **unused)
{
    (void)unused;
    enum {
        FLOOR = 200,
        WALL = 2
    };
    static tiling tiles;
    lay_floor(&tiles, 2, FLOOR, 0.00005f);
    for (uint32_t i = 0; i < WALL; i++, tiles.count++) {
        tiles.centres[tiles.count][0] = -TILE / 2;
        tiles.centres[tiles.count][1] = 0.034f + TILE * ((float)i - 0.5f);
    }
    // It is 12 mm from the wall, and 14 mm under its seam. It is thin, so a slight step is not flush for it.
    const float half[3] = {TILE * FLOOR / 2, 0.01f};
    collide(&tiles, make_box(&tiles, half, (float[]){half[0] + 0.012f, half[1], 0}), false);
    assert_int_equal(count_manifolds(&tiles, FLOOR, 0), WALL);
    assert_in_range(calls, 1, MOST_CALLS_A_TILE * tiles.count);
    abut_destroy(tiles.solver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slab_meets_one_plane_at_a_cost_linear_in_its_tiles),
        cmocka_unit_test(uneven_tiles_do_not_crowd_out_a_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

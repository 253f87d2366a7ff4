// Random shapes made through the public API, each beside a list of its leaves in double precision.
#ifndef ABUT_TESTS_MODEL_H
#define ABUT_TESTS_MODEL_H

#include "../clip3/space.h"
#include "ledger.h"

#include <abut/abut2.h>
#include <abut/abut3.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include <cmocka.h>

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))
#define assert_ok(call) assert_int_equal(call, ABUT_OK)
#define assert_near(value, expected, tolerance) \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)

enum {
    MOST_POINTS = 24
};

// The points within `radius` of the hull of some discs, which are square to `axis`. Most have no width.
typedef struct piece {
    point points[MOST_POINTS], axis;
    double discs[2], radius; // the radii of the first two
    uint32_t count, surface;
    bool flat, hole;
    bool back; // of a triangle of a two-sided mesh, whose front is the piece with the opposite winding
    bool two_sided;
} piece;

typedef struct model {
    abut_shape shape;
    uint32_t count;
    piece *pieces;
} model;

typedef struct child {
    const model *model;
    pose at;
    double scale;
    uint32_t surface;
} child;

typedef enum convex_kind {
    BALL,
    CAPSULE,
    BOX,
    HULL,
    FLAT, // a segment or a triangle
    ROUNDED,
    CYLINDER, // in 2D, a box
    CONE,     // in 2D, a segment of a chain
    CONVEX_KINDS
} convex_kind;

// What a test works with. Its models last until it ends. ABUT_SEED in the environment varies the seed.
typedef struct bench {
    uint32_t axes;
    uint64_t seed;
    ledger book;
    abut_solver *solver;
    abut_cooker *cooker;
    model **models;
    uint32_t model_count;
} bench;

int open_plane(void **state);
int open_space(void **state);
int close_bench(void **state);
#define IN_PLANE(test)                                      \
    {                                                       \
#test " in 2D", test, open_plane, close_bench, NULL \
    }
#define IN_SPACE(test)                                      \
    {                                                       \
#test " in 3D", test, open_space, close_bench, NULL \
    }
#define IN_BOTH(test) IN_PLANE(test), IN_SPACE(test)

void check_near(double value, double expected, double tolerance, const char *name, const char *file,
                int line);

double draw(bench *b, double low, double high);
uint32_t draw_below(bench *b, uint32_t count);
point draw_point(bench *b, double limit);
// Often exactly aligned. Floats hold it as it is.
pose draw_pose(bench *b, double limit);
void rotation_floats(const bench *b, turn rotation, float floats[4]);

const model *make_ball(bench *b, point centre, double radius);
const model *make_box(bench *b, point half, pose at);
const model *make_hull(bench *b, const point *points, uint32_t count);
// About `size` across, and about that far from `centre`.
const model *draw_convex(bench *b, convex_kind kind, double size, point centre);
// Rough ground of `cells` by `cells` about `centre`: a chain in 2D, and in 3D a mesh.
const model *draw_ground(bench *b, uint32_t cells, double cell, point centre, bool two_sided);
// With holes.
const model *draw_heights(bench *b, uint32_t cells, double cell);
abut_status try_compound(bench *b, const child *children, uint32_t count, abut_shape *shape);
const model *make_compound(bench *b, const child *children, uint32_t count);
// Of `count` children within about `spread` of its origin, some of them composite if `depth` is above 1.
const model *draw_compound(bench *b, uint32_t count, uint32_t depth, double spread);

piece place_piece(const piece *own, pose at, double scale);
point farthest_along(const piece *core, point towards);
// The least distance as B moves by `sweep`, or 0. It is never too small, and too large by under a micron.
double swept_distance(const piece *a, const piece *b, point sweep);

#endif

// Shapes made through the public API, each beside the plain geometry that it was made from.
#ifndef ABUT_TESTS_FIGURES3_H
#define ABUT_TESTS_FIGURES3_H

#include "abut/abut3.h"
#include "space.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include <cmocka.h>

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))
#define assert_near(value, expected, tolerance) \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)
#define assert_ok(call) assert_int_equal(call, ABUT_OK)

typedef enum figure_kind {
    SPHERE,
    CAPSULE,
    BOX,
    HULL,
    TRIANGLE,
    FIGURE_KINDS
} figure_kind;

// The points within `radius` of the hull of the vertices.
typedef struct figure {
    abut_shape shape;
    figure_kind kind;
    double radius;
    uint32_t vertex_count, triangle_count;
    point vertices[ABUT3_MAX_VERTICES];
    uint32_t triangles[2 * ABUT3_MAX_VERTICES][3];
} figure;

typedef struct meeting {
    const figure *a, *b;
    pose pose_a, pose_b;
} meeting;

typedef struct manifold {
    uint32_t count;
    float normal[3], position[4][3], separation[4];
    uint32_t feature[4];
} manifold;

void check_near(double value, double expected, double tolerance, const char *name, const char *file,
                int line);

abut_solver *make_solver(abut_backend backend, float length_unit);
// A cmocka fixture: the state is a solver with the defaults.
int open_solver(void **state);
int close_solver(void **state);
#define SOLVER_TEST(test) cmocka_unit_test_setup_teardown(test, open_solver, close_solver)

figure read_figure(const abut_solver *solver, abut_shape shape, figure_kind kind);
figure make_sphere(abut_solver *solver, double radius);
figure make_capsule(abut_solver *solver, point from, point to, double radius);
figure make_box(abut_solver *solver, point half, pose in_body);
abut_status try_hull(abut_solver *solver, const point *points, uint32_t count, abut_shape *shape);
figure make_hull(abut_solver *solver, const point *points, uint32_t count);
// Stands on the xz plane's origin by its middle, with its axis along y.
figure make_prism(abut_solver *solver, uint32_t sides, double radius, double half_height);
void make_mesh(abut_solver *solver, const point *vertices, uint32_t vertex_count, const uint32_t *indices,
               uint32_t triangle_count, abut_shape *shapes);

double draw(uint64_t *seed, double low, double high);
point draw_point(uint64_t *seed, double limit);
turn draw_turn(uint64_t *seed);
// About `size` across.
figure draw_figure(abut_solver *solver, uint64_t *seed, figure_kind kind, double size);

// The poses as the library gets them; each meeting is one element.
abut_poses poses_of(const meeting *meetings);
abut_manifold_outputs outputs_to(manifold *manifolds);
// Unused points are left zero.
void clip_all(const abut_solver *solver, const meeting *meetings, uint32_t count, double margin,
              manifold *manifolds);
manifold clip_one(const abut_solver *solver, meeting pair, double margin);
double least_separation(const manifold *found);

#endif

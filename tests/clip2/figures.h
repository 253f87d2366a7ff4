// Shapes as the tests know them, apart from the library, and batches of them to clip.
#ifndef ABUT_TESTS_FIGURES_H
#define ABUT_TESTS_FIGURES_H

#include <abut/abut2.h>
#include <stdint.h>

typedef enum figure_kind {
    CIRCLE,
    CAPSULE,
    BOX,
    POLYGON,
    SEGMENT,
    CHAIN,
    FIGURE_KINDS
} figure_kind;

typedef struct figure {
    figure_kind kind;
    uint32_t count;
    float vertices[ABUT2_MAX_VERTICES][2]; // counter-clockwise, in the body's frame
    float radius;
    float half_extents[2], centre[2], rotation[2]; // of a box
    float before[2], after[2];                     // a chain segment's neighbouring points
} figure;

typedef struct placed {
    figure figure;
    float position[2], rotation[2];
    abut_shape shape;
} placed;

typedef struct sample {
    placed a, b;
} sample;

typedef struct manifold_point {
    float position[2], separation;
    uint32_t feature;
} manifold_point;

typedef struct manifold {
    uint32_t count;
    float normal[2];
    manifold_point points[ABUT2_MAX_POINTS];
} manifold;

// Null if this CPU or build lacks the back end.
abut_solver *make_solver(abut_backend backend);

figure circle_figure(float radius);
figure capsule_figure(float half_length, float radius);
figure box_figure(float half_width, float half_height);
// About `size` from its centre to its edge, and off its body's origin. Half of all polygons are rounded.
// A chain segment bends away from its front at both ends.
figure random_figure(uint64_t *seed, figure_kind kind, float size);

placed place(figure figure, double x, double y, double angle);
// Overlapping about half of the time.
sample random_sample(uint64_t *seed, figure_kind a, figure_kind b, float size);

abut_shape create_figure(abut_solver *solver, const figure *figure);
void create_shapes(abut_solver *solver, sample *samples, uint32_t count);

abut_poses poses_of(const sample *samples);
abut_manifold_outputs outputs_to(manifold *manifolds);
void clip_samples(const abut_solver *solver, const sample *samples, uint32_t count, float margin,
                  manifold *manifolds);
// Makes the shapes too.
manifold clip_one(abut_solver *solver, placed a, placed b, float margin);

// Infinite without points.
double least_separation(const manifold *manifold);

#endif

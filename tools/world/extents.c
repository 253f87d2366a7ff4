// Rough measures of each body's shapes, which decide what counts as a hard hit. The one box around a level
// holds everything that moves in it, so a body of many leaves also has a box for each section of them.
#include "array.h"
#include "state.h"

#include <stdlib.h>

enum {
    FEW_PIECES = 8, // these need no sections
    MOST_SECTIONS = 1024
};

typedef struct sections {
    tree hierarchy;
    bounds *boxes;
} sections;

// A piece is a convex shape, a segment, a triangle, or the cell that starts at a sample of a height field.
static uint32_t count_pieces(const scene_shape *shape)
{
    switch (shape->kind) {
    case SCENE_CHAIN:
        return shape->point_count - 1;
    case SCENE_MESH:
        return shape->triangle_count;
    case SCENE_HEIGHTS:
        return shape->point_count - shape->row_length - 1;
    default:
        return 1;
    }
}

// The height of a hole is NaN, which changes nothing.
static void include_point(bounds *box, const scene_shape *shape, const float point[3])
{
    bounds around;
    for (int axis = 0; axis < 3; axis++) {
        around.lower[axis] = point[axis] + shape->offset[axis] - shape->half[axis];
        around.upper[axis] = point[axis] + shape->offset[axis] + shape->half[axis];
    }
    bounds_include(box, &around);
}

// Around its points, without any radius.
static bounds core_of(const scene_shape *shape, size_t piece)
{
    bounds box = BOUNDS_EMPTY;
    const float *points = shape->points;
    if (shape->kind == SCENE_MESH) {
        for (size_t i = 0; i < 3; i++)
            include_point(&box, shape, points + 3 * (size_t)shape->triangles[3 * piece + i]);
    } else if (shape->kind == SCENE_HULL) {
        for (size_t i = 0; i < shape->point_count; i++)
            include_point(&box, shape, points + 3 * i);
    } else if (points) {
        // A chain's rows have no length, so the last two are the first two again.
        for (size_t i = 0; i < 4; i++)
            include_point(&box, shape, points + 3 * (piece + i % 2 + i / 2 * shape->row_length));
    } else {
        include_point(&box, shape, shape->from);
        include_point(&box, shape, shape->to);
    }
    return box;
}

static float thickness_of(const scene_shape *shape, const bounds *core, uint32_t dimension)
{
    float least = shape->radius, axis_of_shape[3];
    if (shape->kind == SCENE_BOX || shape->kind == SCENE_HULL) {
        least = INFINITY;
        for (uint32_t axis = 0; axis < dimension; axis++)
            least = smaller(least, (float)(core->upper[axis] - core->lower[axis]) / 2);
    } else if (shape->kind == SCENE_CYLINDER || shape->kind == SCENE_CONE) {
        for (int axis = 0; axis < 3; axis++)
            axis_of_shape[axis] = shape->to[axis] - shape->from[axis];
        least = smaller(least, length3(axis_of_shape) / 2) / (shape->kind == SCENE_CONE ? 2.0f : 1.0f);
    }
    return scene_shape_is_convex(shape->kind) ? least + shape->rounding : INFINITY;
}

// Takes one piece into a body's measures, and gives the box around it.
static bounds add_piece(part *extent, const scene_shape *shape, uint32_t piece, uint32_t dimension,
                        const float centre[3])
{
    bounds box = core_of(shape, piece);
    float farthest[3] = {0};
    // Turning moves the rim of a cylinder or a cone, but not the outline of a ball.
    float rim = shape->kind == SCENE_CYLINDER || shape->kind == SCENE_CONE ? shape->radius : 0;
    if (box.lower[1] > box.upper[1])
        return BOUNDS_EMPTY;
    extent->thickness = smaller(extent->thickness, thickness_of(shape, &box, dimension));
    for (uint32_t axis = 0; axis < dimension; axis++) {
        farthest[axis] = larger((float)box.upper[axis] - centre[axis], centre[axis] - (float)box.lower[axis]);
        box.lower[axis] -= shape->radius + shape->rounding;
        box.upper[axis] += shape->radius + shape->rounding;
        extent->lower[axis] = smaller(extent->lower[axis], (float)box.lower[axis]);
        extent->upper[axis] = larger(extent->upper[axis], (float)box.upper[axis]);
    }
    extent->reach = larger(extent->reach, length3(farthest) + rim);
    return box;
}

static sections *make_sections(uint32_t count)
{
    sections *made = array_make(1, sizeof *made);
    made->boxes = array_make(count, sizeof *made->boxes);
    for (uint32_t i = 0; i < count; i++) {
        made->boxes[i] = BOUNDS_EMPTY;
        tree_add(&made->hierarchy, i);
    }
    return made;
}

static part measure_body(const world *run, uint32_t id)
{
    const scene_body *body = &run->stage->bodies[id];
    const scene_shape *shapes = &run->stage->shapes[body->first_shape];
    part extent = {.thickness = INFINITY};
    for (uint32_t axis = 0; axis < run->stage->dimension; axis++) {
        extent.lower[axis] = INFINITY;
        extent.upper[axis] = -INFINITY;
    }
    uint64_t pieces = 0, seen = 0;
    for (uint32_t i = 0; i < body->shape_count; i++)
        pieces += count_pieces(&shapes[i]);
    uint32_t section_count = pieces < MOST_SECTIONS ? (uint32_t)pieces : MOST_SECTIONS;
    extent.sections = pieces > FEW_PIECES ? make_sections(section_count) : NULL;
    for (uint32_t i = 0; i < body->shape_count; i++) {
        for (uint32_t piece = 0, count = count_pieces(&shapes[i]); piece < count; piece++, seen++) {
            bounds box = add_piece(&extent, &shapes[i], piece, run->stage->dimension, run->masses[id].centre);
            if (extent.sections)
                bounds_include(&extent.sections->boxes[seen * section_count / pieces], &box);
        }
    }
    if (extent.sections)
        tree_build(&extent.sections->hierarchy, extent.sections->boxes);
    return extent;
}

void world_measure_bodies(world *run)
{
    run->parts = array_make(run->stage->body_count, sizeof *run->parts);
    for (uint32_t id = 0; id < run->stage->body_count; id++)
        run->parts[id] = measure_body(run, id);
}

void world_free_extents(world *run)
{
    for (uint32_t id = 0; run->parts && id < run->stage->body_count; id++) {
        sections *own = run->parts[id].sections;
        if (own) {
            tree_free(&own->hierarchy);
            free(own->boxes);
            free(own);
        }
    }
    free(run->parts);
}

bool world_is_near(const part *extent, const float point[3], float distance)
{
    float gap[3];
    bounds around;
    for (int axis = 0; axis < 3; axis++) {
        gap[axis] = larger(0, larger(extent->lower[axis] - point[axis], point[axis] - extent->upper[axis]));
        around.lower[axis] = point[axis] - distance;
        around.upper[axis] = point[axis] + distance;
    }
    uint32_t found[MOST_SECTIONS];
    return length3(gap) <= distance &&
           (!extent->sections ||
            tree_query(&extent->sections->hierarchy, extent->sections->boxes, &around, found) > 0);
}

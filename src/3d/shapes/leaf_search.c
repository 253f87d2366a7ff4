// The 3D tests of the leaf search: one convex shape against another, or against a bundle of triangles.
#include "3d/kernels.h"
#include "triangle_gaps.h"

#define AXES 3
#include "shapes/leaf_search.h"

// The distance from one shape's box to the box around another's that has the same axes.
INLINE float separate_boxes(const probe *probe, const boxed_shape *first, const transform *own,
                            const boxed_shape *second, const transform *other)
{
    float centre[3], offset[3], square = 0;
    transform_point(3, other, second->middle, centre);
    UNROLL
    for (uint32_t i = 0; i < 3; i++)
        offset[i] = centre[i] - own->origin[i];
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const float *axis = own->axis[i];
        const float row[3] = {fabsf(dot(axis, other->axis[0])), fabsf(dot(axis, other->axis[1])),
                              fabsf(dot(axis, other->axis[2]))};
        const float extent = own->scale * first->half[i] + other->scale * dot(row, second->half) +
                             fabsf(dot(axis, probe->sweep));
        const float apart = greater(fabsf(dot(axis, offset) - own->scale * first->middle[i]) - extent, 0);
        square += apart * apart;
    }
    return sqrtf(square);
}

static float gap_between(const target *target, const boxed_shape *leaf, const probe *probe)
{
    (void)target;
    const boxed_shape *other = probe->boxed;
    if (leaf->shape->kind == TRIANGLE3 && other->shape->kind == TRIANGLE3)
        return FLT_MAX;
    const float radii = leaf->own.scale * leaf->radius + probe->own.scale * other->radius + probe->stray;
    return greater(separate_boxes(probe, leaf, &leaf->own, other, &probe->midway),
                   separate_boxes(probe, other, &probe->midway, leaf, &leaf->own)) -
           radii;
}

// The corners of a bundle of items, from a point. Gives the lanes that collide.
INLINE uint32_t load_triangles(const cooked_shape *cooked, const uint32_t items[LANES], wide_vec3 from,
                               wide_vec3 corner[3])
{
    uint32_t solid = 0;
    if (cooked->kind == COOKED_MESH) {
        uint32_t vertices[3][LANES];
        UNROLL
        for (uint32_t lane = 0; lane < LANES; lane++) {
            const uint8_t *record = cooked_record(cooked, items[lane]);
            UNROLL
            for (size_t i = 0; i < 3; i++)
                vertices[i][lane] = read_index(cooked, record, i);
            solid |= (uint32_t)record_has_area(cooked, record) << lane;
        }
        UNROLL
        for (size_t i = 0; i < 3; i++)
            corner[i] = wide_sub3(wide_first3(wide_gather(cooked->points, vertices[i], 3)), from);
        return solid;
    }
    float corners[LANES][4][3] = {{{0}}};
    for (uint32_t lane = 0; lane < LANES; lane++)
        solid |= (uint32_t)heights_corners(cooked, items[lane], corners[lane]) << lane;
    for (size_t i = 0; i < 3; i++)
        corner[i] = wide_sub3(wide_first3(wide_gather_run(corners[0][i], 12)), from);
    return solid;
}

// The faces to try follow from the first item, which is the same on every back end.
INLINE void face_first_item(const cooked_shape *cooked, uint32_t item, const probe *probe,
                            hull_plane facing[FACING_FACES])
{
    float corners[3][3], placed[3][3];
    (void)abut_cooked_corners(cooked, item, corners);
    for (size_t i = 0; i < 3; i++) {
        for (size_t k = 0; k < 3; k++)
            corners[i][k] -= probe->own.origin[k];
        unturn_vector(3, &probe->own, corners[i], placed[i]);
    }
    find_facing(probe->boxed, placed, facing);
}

// The probe stays where it starts, and each corner of a triangle goes the other way along its own path. That
// is the path of the probe's point which is where the corner is, and not of the point that comes to it.
static void test_items(search *search, const target *target, const probe *probe, uint32_t *items,
                       uint32_t count)
{
    const cooked_shape *cooked = &target->whole->cooked;
    const boxed_shape *boxed = probe->boxed;
    const transform *own = &probe->own;
    if (boxed->shape->kind == TRIANGLE3)
        return;
    const float inverse = 1 / own->scale, rate = sqrtf(dot(target->turn, target->turn)),
                travel = 2 * sqrtf(dot(probe->sweep, probe->sweep)) + probe->stray,
                grown = own->scale * boxed->radius + rate * (probe->reach + travel);
    float at_origin[3], sweep[3], turn[3];
    sweep_at(target, own->origin, at_origin);
    unturn_vector(3, own, at_origin, sweep);
    unturn_vector(3, own, target->turn, turn);
    hull_plane facing[FACING_FACES] = {{{0}, 0}};
    if (has_faces(boxed->shape))
        face_first_item(cooked, items[0], probe, facing);
    const wide_mat3 axes = {wide_scale3(wide_splat(inverse), wide_splat3(own->axis[0])),
                            wide_scale3(wide_splat(inverse), wide_splat3(own->axis[1])),
                            wide_scale3(wide_splat(inverse), wide_splat3(own->axis[2]))};
    wide_triangles triangles;
    triangles.limit = wide_splat(inverse * (target->limit + grown));
    word_store(items + count, word_splat(items[count - 1]));
    for (uint32_t first = 0; first < count; first += LANES) {
        wide_vec3 *corner = triangles.corner;
        triangles.lanes = first_lanes(count - first) &
                          load_triangles(cooked, items + first, wide_splat3(own->origin), corner);
        UNROLL
        for (size_t i = 0; i < 3; i++)
            corner[i] = wide_unrotate3(axes, corner[i]);
        if (travel > 0) {
            UNROLL
            for (size_t i = 0; i < 3; i++)
                corner[3 + i] =
                    wide_sub3(wide_sub_scaled3(corner[i], wide_splat(inverse), wide_splat3(sweep)),
                              wide_cross3(wide_splat3(turn), corner[i]));
            separate_triangles(boxed, facing, &triangles, 6);
        } else {
            separate_triangles(boxed, facing, &triangles, 3);
        }
        if (triangles.lanes)
            report_items(search, target, probe, items + first, triangles.lanes,
                         wide_sub(wide_times(own->scale, triangles.gap), wide_splat(grown)),
                         (const wide[3]){triangles.normal.x, triangles.normal.y, triangles.normal.z});
    }
}

uint32_t KERNEL(abut3_find_leaves)(const leaf_query *query, leaf_pair *found, uint32_t capacity)
{
    return find_leaves(query, found, capacity, box_shape3);
}

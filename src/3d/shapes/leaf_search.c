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

// The lanes are the target's axes.
static void tighten_probe(probe *probe)
{
    if (core_kind(probe->boxed->shape->kind) != HULL3)
        return;
    const hull3 *hull = (const hull3 *)probe->boxed->shape;
    const hull_corner *corners = hull_corners(hull);
    const transform *own = &probe->midway;
    float axes[3][3 + LANES] = {{0}}, lower[3 + LANES], upper[3 + LANES];
    for (size_t i = 0; i < 3; i++)
        memcpy(axes[i], own->axis[i], sizeof own->axis[i]);
    for (size_t first = 0; first < 3; first += LANES) {
        const wide_vec3 rows = {wide_load(axes[0] + first), wide_load(axes[1] + first),
                                wide_load(axes[2] + first)};
        wide least = wide_zero(), most = wide_zero();
        for (uint32_t i = 0; i < hull->vertex_count; i++) {
            const wide along = wide_dot3(rows, wide_splat3(corners[i].at));
            least = wide_min(least, along);
            most = wide_max(most, along);
        }
        wide_store(lower + first, least);
        wide_store(upper + first, most);
    }
    for (size_t k = 0; k < 3; k++) {
        probe->lower[k] = own->origin[k] + own->scale * lower[k] - fabsf(probe->sweep[k]);
        probe->upper[k] = own->origin[k] + own->scale * upper[k] + fabsf(probe->sweep[k]);
    }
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

// For each of a list of items: whether it collides, and in a mesh the indices of its vertices.
typedef struct triangle_list {
    uint32_t solid[ITEM_ROOM], vertices[3][ITEM_ROOM];
} triangle_list;

// Reads all the records before any vertex is used, so that their cache misses overlap. It fills up the last
// bundle.
INLINE void list_triangles(const cooked_shape *given, uint32_t *items, uint32_t count, triangle_list *list)
{
    const cooked_shape cooked = *given;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *record = cooked_record(&cooked, items[i]);
        if (cooked.kind != COOKED_MESH) {
            list->solid[i] = !(read_half_word(record) & GRID_HOLE);
            continue;
        }
        UNROLL
        for (size_t k = 0; k < 3; k++) {
            const uint32_t vertex = list->vertices[k][i] = read_index(&cooked, record, k);
            PREFETCH(cooked.points + 3 * (size_t)vertex);
        }
        list->solid[i] = record_has_area(&cooked, record);
    }
    word_store(items + count, word_splat(items[0]));
    word_store(list->solid + count, word_splat(0));
    for (size_t k = 0; k < 3; k++)
        word_store(list->vertices[k] + count, word_splat(0));
}

// The corners of a bundle, from a point.
INLINE void load_triangles(const cooked_shape *cooked, const uint32_t *items, const triangle_list *list,
                           size_t first, wide_vec3 from, wide_vec3 corner[3])
{
    if (cooked->kind == COOKED_MESH) {
        UNROLL
        for (size_t i = 0; i < 3; i++)
            corner[i] =
                wide_sub3(wide_first3(wide_gather(cooked->points, list->vertices[i] + first, 3)), from);
        return;
    }
    float corners[LANES][4][3] = {{{0}}};
    for (size_t lane = 0; lane < LANES; lane++)
        (void)heights_corners(cooked, items[first + lane], corners[lane]);
    for (size_t i = 0; i < 3; i++)
        corner[i] = wide_sub3(wide_first3(wide_gather_run(corners[0][i], 12)), from);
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
    triangle_list list;
    if (boxed->shape->kind == TRIANGLE3)
        return;
    list_triangles(cooked, items, count, &list);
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
    for (uint32_t first = 0; first < count; first += LANES) {
        wide_vec3 *corner = triangles.corner;
        triangles.lanes = mask_bits(word_has(word_load(list.solid + first), 1));
        load_triangles(cooked, items, &list, first, wide_splat3(own->origin), corner);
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

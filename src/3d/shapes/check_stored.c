#include "check_stored.h"
#include "polyhedron.h"

_Static_assert(sizeof(shape3) == 48 && sizeof(box3) == 64 && sizeof(frustum3) == 64 &&
                   sizeof(triangle3) == 96 && sizeof(hull3) == 128 && HULL_BLOCK == 16 && HULL_ARRAYS == 8,
               "recordings store these, so a new layout needs a conversion from the old");

typedef struct triple {
    float at[3];
} triple;

static triple triple_at(const vector_block *block, uint32_t index)
{
    const uint32_t lane = index % HULL_BLOCK;
    return (triple){{block->x[lane], block->y[lane], block->z[lane]}};
}

static bool is_run_within(hull_run run, uint32_t least, uint32_t end)
{
    return run.count >= least && run.count <= ABUT3_MAX_VERTICES && run.first + run.count <= (int32_t)end;
}

static bool has_sound_vertices(const hull3 *hull)
{
    const uint32_t count = hull->vertex_count, ends = 2U * hull->edge_count;
    for (uint32_t i = 0; i < HULL_BLOCK * HULL_BLOCKS(count); i++) {
        const uint32_t own = at_most(i, count - 1);
        const hull_corner *corner = &hull_corners(hull)[own];
        const triple copy = triple_at(&hull_vertices(hull)[i / HULL_BLOCK], i);
        if (corner->index != own || !same_bytes(copy.at, corner->at, sizeof copy) ||
            !is_within_reach(&hull->frame.base, corner->at, 3) ||
            !is_run_within(hull_fans(hull)[own], 0, ends))
            return false;
    }
    for (uint32_t i = 0; i < ends; i++) {
        const hull_spoke *spoke = &hull_spokes(hull)[i];
        if (hull_links(hull)[i] >= count || (spoke->faces & UINT16_MAX) >= hull->face_count ||
            spoke->faces >> 16 >= hull->face_count || !is_unit(spoke->direction, 3))
            return false;
    }
    return true;
}

// Each plane is that of the farthest vertex along its normal.
static bool has_sound_faces(const hull3 *hull)
{
    const uint32_t count = hull->face_count;
    for (uint32_t i = 0; i < HULL_BLOCK * HULL_BLOCKS(count); i++) {
        const uint32_t own = at_most(i, count - 1);
        const hull_plane *plane = &hull_planes(hull)[own];
        const face_block *block = &hull_faces(hull)[i / HULL_BLOCK];
        const triple copy = triple_at(&block->normal, i);
        float extent = -FLT_MAX;
        for (uint32_t vertex = 0; vertex < hull->vertex_count; vertex++)
            extent = greater(extent, dot(plane->normal, hull_corners(hull)[vertex].at));
        if (!is_unit(plane->normal, 3) || !same_bytes(copy.at, plane->normal, sizeof copy) ||
            block->offset[i % HULL_BLOCK] != plane->offset ||
            !(fabsf(extent - plane->offset) <= STORED_SHAPE_ERROR * hull->frame.base.reach) ||
            !is_run_within(hull_loops(hull)[own], 3, 2U * hull->edge_count))
            return false;
    }
    return true;
}

static bool has_sound_edges(const hull3 *hull)
{
    for (uint32_t i = 0; i < HULL_BLOCK * HULL_BLOCKS((uint32_t)hull->edge_count); i++) {
        const edge_block *block = &hull_edges(hull)[i / HULL_BLOCK];
        const triple tail = triple_at(&block->tail, i), span = triple_at(&block->span, i),
                     left = triple_at(&block->left, i), right = triple_at(&block->right, i);
        const float head[3] = {tail.at[0] + span.at[0], tail.at[1] + span.at[1], tail.at[2] + span.at[2]};
        if (!is_within_reach(&hull->frame.base, tail.at, 3) || !is_within_reach(&hull->frame.base, head, 3) ||
            dot(span.at, span.at) == 0 || !is_unit(left.at, 3) || !is_unit(right.at, 3))
            return false;
    }
    return true;
}

static bool is_sound_hull(const hull3 *hull, size_t bytes)
{
    if (bytes < sizeof *hull || hull->vertex_count < 4 || hull->vertex_count > ABUT3_MAX_VERTICES ||
        hull->face_count < 4 || hull->face_count > MAX_HULL_FACES || hull->edge_count < 6 ||
        hull->edge_count > MAX_HULL_EDGES)
        return false;
    hull3 expected = *hull;
    const size_t end = abut3_lay_out_hull(&expected);
    return (end + QUAD_BYTES - 1) / QUAD_BYTES * QUAD_BYTES == bytes &&
           same_bytes(expected.start, hull->start, sizeof hull->start) && has_sound_vertices(hull) &&
           has_sound_faces(hull) && has_sound_edges(hull);
}

static bool is_sound_box(const box3 *box)
{
    return box->half[0] > 0 && box->half[1] > 0 && box->half[2] > 0 && box->padding == 0 &&
           is_within_reach(&box->frame.base, box->half, 3);
}

static bool is_sound_frustum(const frustum3 *own)
{
    const float bottom[2] = {own->bottom_radius, own->bottom}, top[2] = {own->top_radius, own->top};
    return own->bottom < 0 && own->top > 0 && own->bottom_radius > 0 &&
           (own->top_radius == 0 || own->top_radius == own->bottom_radius) &&
           is_within_reach(&own->frame.base, bottom, 2) && is_within_reach(&own->frame.base, top, 2);
}

static bool is_sound_triangle(const triangle3 *own)
{
    const bool collapsed = own->corner[0].bend == COLLAPSED_BEND;
    for (const triangle_corner *corner = own->corner; corner < own->corner + 3; corner++)
        if (!is_within_reach(&own->frame.base, (const float[]){corner->x, corner->y}, 2) ||
            !(collapsed ? corner->bend == COLLAPSED_BEND : in_range(corner->bend, FLAT_BEND, OPEN_BEND)))
            return false;
    return true;
}

bool abut3_is_sound_shape(const environment *env, const shape *stored, size_t bytes)
{
    const shape_kind3 kind = (shape_kind3)stored->kind;
    if (stored->kind > FRUSTUM3 || bytes < sizeof(shape3) ||
        !has_sound_sizes(env, stored, bytes, kind != TRIANGLE3) ||
        !is_unit(((const shape3 *)stored)->rotation, 4) ||
        ((kind == BOX3 || kind == HULL3) && stored->radius != 0))
        return false;
    switch (kind) {
    case SPHERE3:
    case CAPSULE3:
        return bytes == sizeof(shape3) && stored->radius > 0 && (stored->reach == 0) == (kind == SPHERE3);
    case BOX3:
    case ROUNDED_BOX3:
        return bytes == sizeof(box3) && is_sound_box((const box3 *)stored);
    case HULL3:
    case ROUNDED_HULL3:
        return is_sound_hull((const hull3 *)stored, bytes);
    case TRIANGLE3:
        return bytes == sizeof(triangle3) && is_sound_triangle((const triangle3 *)stored);
    case FRUSTUM3:
        return bytes == sizeof(frustum3) && is_sound_frustum((const frustum3 *)stored);
    }
    return false;
}

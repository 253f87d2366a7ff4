#include "outline.h"

#include "base/error.h"
#include "cpu.h"
#include "makers.h"

#include <inttypes.h>

enum {
    BOX_CORNERS = 8,
    BOX_FACES = 6,
    RIM_CORNERS = ABUT3_MAX_VERTICES / 2
};

// A regular polygon inscribed in one end of a frustum, counter-clockwise about z; or a cone's tip.
static uint32_t rim_vertices(double radius, double z, vector3 *vertices)
{
    _Static_assert(RIM_CORNERS == 32, "the step below is a 32nd of a turn");
    const double cosine = 0.98078528040323044913, sine = 0.19509032201612826785;
    vertices[0] = (vector3){radius, 0, z};
    if (radius == 0)
        return 1;
    for (uint32_t i = 1; i < RIM_CORNERS; i++) {
        const vector3 last = vertices[i - 1];
        vertices[i] = (vector3){cosine * last.x - sine * last.y, sine * last.x + cosine * last.y, z};
    }
    return RIM_CORNERS;
}

uint32_t abut3_outline_vertices(const shape *core, vector3 vertices[ABUT3_MAX_VERTICES])
{
    switch ((shape_kind3)core->kind) {
    case SPHERE3:
        vertices[0] = (vector3){0, 0, 0};
        return 1;
    case CAPSULE3:
        vertices[0] = (vector3){0, 0, -core->reach};
        vertices[1] = (vector3){0, 0, core->reach};
        return 2;
    case BOX3:
    case ROUNDED_BOX3: {
        const vector3 half = load3(((const box3 *)core)->half);
        for (uint32_t i = 0; i < BOX_CORNERS; i++)
            vertices[i] =
                (vector3){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
        return BOX_CORNERS;
    }
    case FRUSTUM3: {
        const frustum3 *frustum = (const frustum3 *)core;
        const uint32_t count = rim_vertices(frustum->bottom_radius, frustum->bottom, vertices);
        return count + rim_vertices(frustum->top_radius, frustum->top, vertices + count);
    }
    case HULL3:
    case ROUNDED_HULL3: {
        const hull3 *hull = (const hull3 *)core;
        for (uint32_t i = 0; i < hull->vertex_count; i++)
            vertices[i] = load3(hull_corners(hull)[i].at);
        return hull->vertex_count;
    }
    case TRIANGLE3:
        break;
    }
    const triangle_corner *corner = ((const triangle3 *)core)->corner;
    for (uint32_t i = 0; i < 3; i++)
        vertices[i] = (vector3){corner[i].x, corner[i].y, 0};
    return 3;
}

// Appends a fan to `count` triangles, and gives the new count.
static uint32_t add_face(uint32_t *triangles, uint32_t count, const uint8_t *loop, uint32_t corners)
{
    for (uint32_t i = 2; i < corners; i++, count++) {
        triangles[3 * count] = loop[0];
        triangles[3 * count + 1] = loop[i - 1];
        triangles[3 * count + 2] = loop[i];
    }
    return count;
}

static uint32_t frustum_triangles(const frustum3 *frustum, uint32_t *triangles)
{
    const bool has_tip = frustum->top_radius == 0;
    uint8_t bottom[RIM_CORNERS], top[RIM_CORNERS];
    for (uint32_t i = 0; i < RIM_CORNERS; i++) {
        bottom[i] = (uint8_t)(RIM_CORNERS - 1 - i);
        top[i] = (uint8_t)(RIM_CORNERS + (has_tip ? 0 : i));
    }
    uint32_t count = add_face(triangles, 0, bottom, RIM_CORNERS);
    for (uint32_t i = 0; i < RIM_CORNERS; i++) {
        const uint32_t next = (i + 1) % RIM_CORNERS;
        const uint8_t side[4] = {(uint8_t)i, (uint8_t)next, top[next], top[i]};
        count = add_face(triangles, count, side, has_tip ? 3 : 4);
    }
    return has_tip ? count : add_face(triangles, count, top, RIM_CORNERS);
}

uint32_t abut3_outline_triangles(const shape *core, uint32_t triangles[3 * MAX_HULL_FACES])
{
    static const uint8_t triangle_loop[3] = {0, 1, 2};
    static const uint8_t box_loops[BOX_FACES][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    const shape_kind3 kind = core_kind((shape_kind3)core->kind);
    if (kind == FRUSTUM3)
        return frustum_triangles((const frustum3 *)core, triangles);
    uint32_t count = 0;
    if (kind == TRIANGLE3)
        count = add_face(triangles, count, triangle_loop, 3);
    if (kind == BOX3)
        for (uint32_t face = 0; face < BOX_FACES; face++)
            count = add_face(triangles, count, box_loops[face], 4);
    if (kind == HULL3) {
        const hull3 *hull = (const hull3 *)core;
        const hull_run *loops = hull_loops(hull);
        for (uint32_t face = 0; face < hull->face_count; face++)
            count = add_face(triangles, count, hull_links(hull) + loops[face].first, loops[face].count);
    }
    return count;
}

static uint32_t write_vertices(const shape3 *frame, float *to)
{
    vector3 vertices[ABUT3_MAX_VERTICES];
    const uint32_t count = abut3_outline_vertices(&frame->base, vertices);
    const basis3 basis = basis_of(frame->rotation);
    for (uint32_t i = 0; i < count; i++)
        store3(to + 3 * i, add3(load3(frame->base.centre), rotate3(&basis, vertices[i])));
    return count;
}

abut_status abut3_describe_shape(const shape_table *table, abut_shape handle, float *vertices,
                                 uint32_t *vertex_count, uint32_t *triangles, uint32_t *triangle_count,
                                 float *radius)
{
    const shape *found = find_shape(table, handle);
    if (!found)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT, "shape %" PRIu32 " does not exist", handle);
    if (found->kind == COMPOSITE_KIND)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT,
                         "shape %" PRIu32 " is composite: read its leaves, which abut_create_leaf makes",
                         handle);
    if (!vertices || !vertex_count || !triangles || !triangle_count || !radius)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT, "reading shape %" PRIu32 ": an output is null",
                         handle);

    *vertex_count = write_vertices((const shape3 *)found, vertices);

    *triangle_count = abut3_outline_triangles(found, triangles);
    *radius = found->radius;
    return ABUT_OK;
}

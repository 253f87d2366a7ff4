#include "cooked_leaf.h"

#include "bend.h"
#include "make_triangle.h"

INLINE vector3 vertex_of(const cooked_shape *cooked, const uint8_t *indices, uint32_t which)
{
    return load3(cooked->points + 3 * (size_t)read_index(cooked, indices, which));
}

INLINE vector3 normal_of(const vector3 at[3])
{
    return unit3(cross3(sub3(at[1], at[0]), sub3(at[2], at[1])));
}

INLINE void read_mesh_triangle(const cooked_shape *cooked, uint32_t leaf, mesh_triangle *found)
{
    const uint32_t side = leaf >= cooked->item_count;
    const uint8_t *record = cooked_record(cooked, leaf - side * cooked->item_count);
    const uint8_t *rim = record + rim_offset(cooked->index_bytes, side);
    const uint32_t corners[3] = {0, 1 + side, 2 - side};
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const uint16_t bend = read_half_word(rim + i * sizeof bend);
        found->at[i] = vertex_of(cooked, record, corners[i]);
        found->spoke[i] = sub3(vertex_of(cooked, rim + RIM_BEND_BYTES, i), found->at[i]);
        found->bend[i] = bend == BEND_OF_NO_AREA ? COLLAPSED_BEND : unpack_bend(bend);
    }
    found->normal = normal_of(found->at);
}

INLINE vector3 sample_of(const cooked_shape *cooked, grid_point sample)
{
    float position[3];
    grid_position(cooked, sample, position);
    return load3(position);
}

// The bend at a convex edge, beyond which the surface runs to `wing`.
INLINE float bend_towards(vector3 normal, vector3 tail, vector3 head, vector3 wing)
{
    const vector3 area = area3(head, tail, wing);
    const double size = length3(area);
    return size > 0 ? (float)smaller(fabs(1 - dot3(area, normal) / size), OPEN_BEND) : OPEN_BEND;
}

INLINE void read_grid_triangle(const cooked_shape *cooked, uint32_t leaf, mesh_triangle *found)
{
    const uint32_t record = read_half_word(cooked_record(cooked, leaf));
    grid_point samples[3];
    grid_corners(grid_cell(cooked, leaf), leaf % 2, samples);
    UNROLL
    for (uint32_t i = 0; i < 3; i++)
        found->at[i] = sample_of(cooked, samples[i]);
    found->normal = normal_of(found->at);
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        if (record == GRID_HOLE) {
            found->spoke[i] = (vector3){0, 0, 0};
            found->bend[i] = COLLAPSED_BEND;
            continue;
        }
        const uint32_t edge = grid_edge_of(record, i);
        found->spoke[i] =
            sub3(sample_of(cooked, grid_step(samples[i], grid_spoke_of(record, i))), found->at[i]);
        found->bend[i] = edge == GRID_OPEN ? OPEN_BEND : FLAT_BEND;
        if (edge == GRID_CONVEX)
            found->bend[i] = bend_towards(found->normal, found->at[i], found->at[(i + 1) % 3],
                                          sample_of(cooked, grid_wing(samples, i)));
    }
}

INLINE void place_triangle(const placement *place, mesh_triangle *triangle)
{
    if (place->rotation[0] != 0 || place->rotation[1] != 0 || place->rotation[2] != 0) {
        const basis3 basis = basis_of(place->rotation);
        triangle->normal = rotate3(&basis, triangle->normal);
        UNROLL
        for (uint32_t i = 0; i < 3; i++) {
            triangle->at[i] = rotate3(&basis, triangle->at[i]);
            triangle->spoke[i] = rotate3(&basis, triangle->spoke[i]);
        }
    }
    UNROLL
    for (uint32_t i = 0; i < 3; i++)
        triangle->at[i] = add3(scale3(place->scale, triangle->at[i]), load3(place->position));
}

void abut3_cooked_leaf(const cooked_shape *cooked, uint32_t leaf, const placement *place, triangle3 *made)
{
    ASSERT(cooked->kind != COOKED_CHAIN && leaf < cooked->item_count << cooked->two_sided);
    mesh_triangle triangle;
    if (cooked->kind == COOKED_MESH)
        read_mesh_triangle(cooked, leaf, &triangle);
    else
        read_grid_triangle(cooked, leaf, &triangle);
    place_triangle(place, &triangle);
    make_triangle(&triangle, made);
}

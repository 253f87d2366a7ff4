// The face that a hull turns towards the other shape.
#include "patch.h"
#include "scan.h"

_Static_assert(sizeof(hull3) + sizeof(face_block) + sizeof(edge_block) >=
                   ABUT3_MAX_VERTICES * sizeof(hull_spoke),
               "level_edge reads back from a fan by as many spokes as the bundle's largest has");

// The most level edge at the farthest vertex is the one that the hull comes to rest on, so the face must hold
// it. The face with the nearest normal need not. Gives the edge's two faces, in the halves of a word.
INLINE wide_word level_edge(const shape *const hulls[LANES], const uint32_t vertex[LANES],
                            wide_vec3 direction)
{
    const float *end[LANES];
    float counts[LANES];
    uint32_t most = 0;
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const hull3 *hull = (const hull3 *)hulls[lane];
        const hull_run fan = hull_fans(hull)[vertex[lane]];
        end[lane] = (const float *)(hull_spokes(hull) + fan.first + fan.count);
        counts[lane] = fan.count;
        most = fan.count > most ? fan.count : most;
    }
    wide greatest = wide_splat(-FLT_MAX), left = wide_load(counts), faces = wide_zero();
    for (size_t back = 1; back <= most; back++) {
        const float *from[LANES];
        UNROLL
        for (uint32_t lane = 0; lane < LANES; lane++)
            from[lane] = end[lane] - back * (sizeof(hull_spoke) / sizeof(float));
        const wide_quad spoke = wide_gather_each(from, 0);
        const wide rise = wide_dot3(wide_first3(spoke), direction);
        const wide_mask better = mask_and(wide_is_positive(left), wide_at_least(rise, greatest));
        faces = wide_select(better, spoke.w, faces);
        greatest = wide_select(better, rise, greatest);
        left = wide_sub(left, wide_splat(1));
    }
    return word_of_bits(faces);
}

// Between two unit vectors. It tells small angles apart, which their cosines do not.
INLINE wide squared_chord(wide_quad plane, wide_vec3 direction)
{
    const wide_vec3 chord = wide_sub3(wide_first3(plane), direction);
    return wide_dot3(chord, chord);
}

INLINE wide_quad gather_planes(const shape *const hulls[LANES], wide_word faces)
{
    uint32_t index[LANES];
    const float *planes[LANES];
    word_store(index, faces);
    UNROLL
    for (uint32_t lane = 0; lane < LANES; lane++)
        planes[lane] = hull_planes((const hull3 *)hulls[lane])[index[lane]].normal;
    return wide_gather_each(planes, 0);
}

INLINE void choose_plane(const shape *const hulls[LANES], wide_word faces, wide_vec3 direction,
                         wide_face3 *face)
{
    const wide_word one = word_and(faces, word_splat(UINT16_MAX)), other = word_shift_down(faces, 16);
    const wide_quad first = gather_planes(hulls, one), second = gather_planes(hulls, other);
    const wide_mask is_second = wide_less(squared_chord(second, direction), squared_chord(first, direction));
    face->normal = wide_select3(is_second, wide_first3(second), wide_first3(first));
    face->offset = wide_select(is_second, second.w, first.w);
    face->index = word_select(is_second, other, one);
}

void KERNEL(abut3_find_hull_face)(const wide_clip_input3 *input, const wide_query3 *query, uint32_t side,
                                  const wide_vec3 *direction, wide_face3 *face)
{
    const shape *const *hulls = side ? input->pair->b : input->pair->a;
    const uint32_t lanes = mask_bits(query->near);
    const wide_vec3 normal = query->axis.normal;
    const wide_mask known = input->kind_a == TRIANGLE3
                                ? mask_and(wide_is_positive(normal.z),
                                           wide_within(wide_add(wide_abs(normal.x), wide_abs(normal.y)), 0))
                                : query->by_gjk;
    uint32_t vertex[LANES];
    word_store(vertex, word_and(word_shift_down(query->vertices, 8 * side), word_flag(known, UINT8_MAX)));
    FOR_EACH_LANE (lane, lanes & ~mask_bits(known))
        vertex[lane] = farthest_vertex((const hull3 *)hulls[lane], spread_lane3(direction, lane));
    choose_plane(hulls, level_edge(hulls, vertex, *direction), *direction, face);

    uint32_t index[LANES], counts[LANES], most = 0;
    word_store(index, face->index);
    const hull_corner *corners[LANES];
    const uint8_t *loops[LANES];
    // The other lanes take some corner of their own, which spares a branch for each corner.
    for (uint32_t lane = 0; lane < LANES; lane++) {
        const hull3 *hull = (const hull3 *)hulls[lane];
        const hull_run loop = hull_loops(hull)[index[lane]];
        corners[lane] = hull_corners(hull);
        loops[lane] = hull_links(hull) + loop.first;
        counts[lane] = lanes >> lane & 1 ? loop.count : 0;
        most = counts[lane] > most ? counts[lane] : most;
    }
    face->count = most;
    for (uint32_t i = 0; i < most; i++) {
        const float *from[LANES];
        UNROLL
        for (uint32_t lane = 0; lane < LANES; lane++)
            from[lane] = corners[lane][loops[lane][i < counts[lane] ? i : 0]].at;
        const wide_quad corner = wide_gather_each(from, 0);
        face->corner[i] = (wide_corner3){wide_first3(corner), word_of_bits(corner.w)};
    }
}

// A triangle against any other shape. Only normals that the mesh's surface has are given out: the triangle's
// own, and those of its convex edges and corners. Where the true axis is hidden in the surface, the best of
// those is substituted, or the pair is left to the neighbours.
#include "triangle.h"

#include "curved.h"
#include "segment.h"

// Gives the lanes whose triangles have no area.
static wide_mask gather_edges(const shape *const triangles[LANES], wide_triangle_edge sides[3])
{
    wide_quad corners[3];
    for (uint32_t i = 0; i < 3; i++) {
        corners[i] = gather_shapes(triangles, FLOAT_AT(triangle3, corner) + 4 * i);
        sides[i].corner = (wide_vec3){corners[i].x, corners[i].y, wide_zero()};
    }
    for (uint32_t i = 0; i < 3; i++) {
        wide_triangle_edge *side = &sides[i];
        const wide bend = wide_positive_part(corners[i].z), open = wide_splat(OPEN_BEND);
        const wide cosine = wide_keep(wide_less(bend, open), wide_sub(wide_splat(1), bend));
        const wide sine = wide_sqrt(wide_mul(bend, wide_sub(open, bend)));
        side->along = wide_unit3(wide_sub3(sides[(i + 1) % 3].corner, side->corner));
        side->outward = (wide_vec3){side->along.y, wide_neg(side->along.x), wide_zero()};
        side->neighbour =
            (wide_vec3){wide_mul(cosine, side->outward.x), wide_mul(cosine, side->outward.y), wide_neg(sine)};
        side->convex = wide_is_positive(bend);
        side->spoke = word_of_bits(corners[i].w);
    }
    return wide_is_negative(corners[0].z);
}

INLINE wide unpack_spoke_part(wide_word half)
{
    // A float from 2^23 to 2^24 counts in ones.
    const wide count = wide_of_bits(word_or(half, word_of_bits(wide_splat(0x1p23f))));
    return wide_times(1 / (float)SPOKE_STEPS, wide_sub(count, wide_splat(0x1p23f + (float)SPOKE_ZERO)));
}

INLINE wide_vec3 unpack_spoke(wide_word spoke)
{
    const wide x = unpack_spoke_part(word_and(spoke, word_splat(UINT16_MAX)));
    const wide y = unpack_spoke_part(word_shift_down(spoke, 16));
    return (wide_vec3){x, y, wide_sub(wide_add(wide_abs(x), wide_abs(y)), wide_splat(1))};
}

// Whether the mesh has this normal at the edge or corner of the triangle that lies farthest along it.
static wide_mask mesh_has_normal(const wide_triangle_edge sides[3], wide_vec3 normal)
{
    const wide tolerance = wide_splat(ANGLE_TOLERANCE), zero = wide_zero();
    wide along[3], neighbour[3];
    for (uint32_t i = 0; i < 3; i++) {
        along[i] = flat_dot(sides[i].along, normal);
        neighbour[i] = wide_dot3(sides[i].neighbour, normal);
    }
    wide_mask has = mask_splat(false);
    for (uint32_t i = 0, before = 2; i < 3; before = i++) {
        const wide_mask on_edge = mask_and(wide_within(along[i], ANGLE_TOLERANCE),
                                           wide_at_least(flat_dot(sides[i].outward, normal), zero));
        const wide_mask at_corner =
            mask_and(wide_at_most(along[i], zero), wide_at_least(along[before], zero));
        const wide_mask clear = wide_at_most(
            wide_max(neighbour[before], wide_dot3(unpack_spoke(sides[i].spoke), normal)), tolerance);
        const wide_mask exposed =
            mask_or(mask_and(on_edge, sides[i].convex),
                    mask_and(mask_and(at_corner, clear), mask_or(sides[i].convex, sides[before].convex)));
        has = mask_or(has, edge_has_normal(exposed, neighbour[i], normal.z));
    }
    return has;
}

// Tries the axes square to one edge of the triangle and to the edges of a box, or to a capsule's core.
// With n the unit vector along edge × axis_i that points away from the triangle,
//     separation = n·(centre - corner) - sum over j of half_j |n·axis_j|.
static void try_edges(const wide_clip_input3 *input, const wide_triangle_edge *side, wide_triangle_axes *axes)
{
    const wide_pose3 *pose = &input->pair->b_in_a;
    const wide half[3] = {input->half_b.x, input->half_b.y, input->half_b.z};
    const wide out[3] = {flat_dot(side->outward, pose->rotation.x), flat_dot(side->outward, pose->rotation.y),
                         flat_dot(side->outward, pose->rotation.z)};
    const wide up[3] = {pose->rotation.x.z, pose->rotation.y.z, pose->rotation.z.z};
    const wide centre_out = flat_dot(side->outward, wide_sub3(pose->position, side->corner));
    for (uint32_t i = input->kind_b == BOX3 ? 0 : 2; i < 3; i++) {
        const wide length = wide_sqrt(wide_add_mul(wide_mul(out[i], out[i]), up[i], up[i]));
        const wide scale = wide_div(wide_negate_if(wide_is_negative(up[i]), wide_splat(1)), length);
        const wide outward = wide_mul(scale, up[i]), z = wide_neg(wide_mul(scale, out[i]));
        wide separation = wide_add_mul(wide_mul(outward, centre_out), z, pose->position.z);
        UNROLL
        for (uint32_t step = 1; step < 3; step++) {
            const uint32_t j = (i + step) % 3;
            separation = wide_sub_mul(separation, half[j],
                                      wide_abs(wide_add_mul(wide_mul(outward, out[j]), z, up[j])));
        }
        separation = separation_if(wide_greater(length, wide_splat(LEAST_CROSS)), separation);
        const wide_vec3 normal = {wide_mul(outward, side->outward.x), wide_mul(outward, side->outward.y), z};
        const wide_mask has = edge_has_normal(side->convex, wide_dot3(side->neighbour, normal), z);
        improve_axis(&axes->any_edge, (wide_axis3){normal, separation});
        improve_axis(&axes->edge, (wide_axis3){normal, separation_if(has, separation)});
    }
}

// Along n = ±axis_i of the box, separation = n·centre - half_i - max over corners of n·corner.
static wide_axis3 best_box_face(const wide_clip_input3 *input, const wide_triangle_edge sides[3])
{
    const wide_pose3 *pose = &input->pair->b_in_a;
    const wide_vec3 normals[3] = {pose->rotation.x, pose->rotation.y, pose->rotation.z};
    const wide half[3] = {input->half_b.x, input->half_b.y, input->half_b.z};
    wide_axis3 best = no_axis();
    for (uint32_t i = 0; i < 3; i++) {
        const wide centre = wide_dot3(normals[i], pose->position);
        const wide a = flat_dot(sides[0].corner, normals[i]), b = flat_dot(sides[1].corner, normals[i]);
        const wide c = flat_dot(sides[2].corner, normals[i]);
        const wide ahead = wide_sub(centre, wide_max(a, wide_max(b, c)));
        const wide behind = wide_sub(wide_min(a, wide_min(b, c)), centre);
        improve_axis(&best,
                     (wide_axis3){wide_select3(wide_less(ahead, behind), wide_neg3(normals[i]), normals[i]),
                                  wide_sub(wide_max(ahead, behind), half[i])});
    }
    return best;
}

// From the nearest point of the triangle's edges to the core of a sphere or capsule.
static wide_axis3 closest_direction(const wide_clip_input3 *input, const wide_triangle_edge sides[3])
{
    const wide_pose3 *pose = &input->pair->b_in_a;
    const wide_segment3 core = capsule_core(pose, input->reach_b);
    wide_vec3 closest = wide_zero3();
    wide least = wide_splat(FLT_MAX);
    for (uint32_t i = 0; i < 3; i++) {
        const wide_segment3 edge = {sides[i].corner, wide_sub3(sides[(i + 1) % 3].corner, sides[i].corner)};
        const wide_vec3 on_b = input->kind_b == CAPSULE3 ? nearest_to_segment(edge, core) : pose->position;
        const wide_vec3 offset = square_offset_from(edge, on_b);
        const wide squared = wide_dot3(offset, offset);
        closest = wide_select3(wide_less(squared, least), offset, closest);
        least = wide_min(squared, least);
    }
    const wide_vec3 normal = wide_unit3(closest);
    wide extent = flat_dot(sides[0].corner, normal);
    for (uint32_t i = 1; i < 3; i++)
        extent = wide_max(extent, flat_dot(sides[i].corner, normal));
    extent = wide_add_mul(extent, input->reach_b, wide_abs(wide_dot3(normal, pose->rotation.z)));
    // Straight over an edge the plane's normal serves, so that rounding opens no crack between two triangles.
    const wide_mask beside =
        wide_greater(flat_dot(closest, closest), wide_mul(input->tolerance, input->tolerance));
    return (wide_axis3){normal, separation_if(beside, wide_sub(wide_dot3(normal, pose->position), extent))};
}

// Gives the height of B's core over the plane.
static wide find_axes(const wide_clip_input3 *input, const wide_triangle_edge sides[3], wide_query3 *query,
                      wide_triangle_axes *axes)
{
    *axes = (wide_triangle_axes){no_axis(), no_axis(), no_axis()};
    if (input->kind_b == FRUSTUM3)
        return wide_zero();
    if (input->kind_b == HULL3)
        return KERNEL(abut3_triangle_hull_axes)(input, sides, query, axes);

    const wide_pose3 *pose = &input->pair->b_in_a;
    axes->corner = input->kind_b == BOX3 ? best_box_face(input, sides) : closest_direction(input, sides);
    if (input->kind_b != SPHERE3)
        for (uint32_t i = 0; i < 3; i++)
            try_edges(input, &sides[i], axes);
    const wide_vec3 up = {pose->rotation.x.z, pose->rotation.y.z, pose->rotation.z.z};
    return wide_sub(pose->position.z, wide_dot3(wide_abs3(up), input->half_b));
}

// Whether the best axis that the mesh has may replace a true one with separation `gap`.
static wide_mask may_substitute(const wide_clip_input3 *input, wide separation, wide gap)
{
    const wide allowance = wide_add(wide_times(SUBSTITUTE_TOLERANCES, input->tolerance),
                                    wide_times(SUBSTITUTE_TILT, input->reach_b));
    return wide_at_least(wide_add(separation, allowance),
                         wide_times(SUBSTITUTE_FACTOR, wide_min(gap, wide_zero())));
}

// Sorts out the lanes that B's centre and reach decide. Gives those whose centres are over the triangle.
static wide_mask query_bounding_sphere(const wide_clip_input3 *input, const wide_triangle_edge sides[3],
                                       wide_mask collapsed, wide_query3 *query)
{
    const wide_vec3 centre = input->pair->b_in_a.position;
    wide_axis3 rough = no_axis();
    for (uint32_t i = 0; i < 3; i++)
        improve_axis(&rough, (wide_axis3){sides[i].outward,
                                          flat_dot(sides[i].outward, wide_sub3(centre, sides[i].corner))});
    const wide_mask over = wide_at_most(rough.separation, wide_zero()), behind = wide_is_negative(centre.z);
    improve_axis(&rough, (wide_axis3){{wide_zero(), wide_zero(), wide_negate_if(behind, wide_splat(1))},
                                      wide_abs(centre.z)});
    rough.separation = wide_sub(rough.separation, wide_add(input->reach_b, input->radius_b));
    query->near = mask_but(may_meet(input->pair, rough.normal, rough.separation), mask_or(behind, collapsed));
    query->gap = (wide_axis3){wide_select3(collapsed, unit_z(), rough.normal),
                              wide_select(collapsed, wide_splat(NO_POINT), rough.separation)};
    return over;
}

// In a loop or a dip, a straight path crosses a triangle's plane before it reaches the triangle, and then
// meets an edge that is hidden in the surface. The true path bends with the surface, and meets the face.
// Gives the lanes that are at such an edge and go into the plane, and are no deeper than that motion accounts
// for.
static wide_mask comes_over_hidden_edge(const wide_clip_input3 *input, const wide_triangle_edge sides[3],
                                        wide separation, wide gap)
{
    const wide_pair3 *pair = input->pair;
    wide_mask comes =
        mask_and(wide_less(gap, wide_splat(pair->slop)),
                 wide_less(wide_add(wide_abs(separation), input->tolerance), wide_neg(pair->travel.z)));
    for (uint32_t i = 0; i < 3 && mask_any(comes); i++) {
        const wide beyond = flat_dot(sides[i].outward, wide_sub3(pair->b_in_a.position, sides[i].corner));
        comes = mask_but(comes, mask_and(sides[i].convex, wide_is_positive(beyond)));
    }
    return comes;
}

// Of two axes, keeps the one along which the shapes stay farther apart as they move.
INLINE void widen_gap(const wide_clip_input3 *input, wide_axis3 other, wide_axis3 *gap, wide *spare)
{
    other.separation = wide_sub(other.separation, input->radius_b);
    const wide own = wide_sub(other.separation, closable_gap(input->pair, other.normal));
    *gap = select_axis(wide_greater(own, *spare), other, *gap);
    *spare = wide_max(own, *spare);
}

// Takes the lanes that some axis keeps apart out of `near`.
INLINE void find_gap(const wide_clip_input3 *input, wide_axis3 plane, const wide_triangle_axes *axes,
                     wide_query3 *query)
{
    wide_axis3 gap = plane;
    wide spare = wide_splat(-FLT_MAX);
    widen_gap(input, plane, &gap, &spare);
    widen_gap(input, axes->corner, &gap, &spare);
    widen_gap(input, axes->any_edge, &gap, &spare);
    query->gap = select_axis(query->near, gap, query->gap);
    query->near = mask_but(query->near, wide_is_positive(spare));
}

void KERNEL(abut3_query_triangle)(const wide_clip_input3 *input, wide_query3 *query)
{
    wide_triangle_edge sides[3];
    const wide_mask collapsed = gather_edges(input->pair->a, sides);
    const wide_mask over = query_bounding_sphere(input, sides, collapsed, query);
    if (!mask_any(query->near))
        return;

    wide_triangle_axes axes;
    wide_axis3 best = {unit_z(), find_axes(input, sides, query, &axes)};
    if (is_curved((shape_kind3)input->pair->b[0]->kind))
        KERNEL(abut3_curved_triangle_axes)(input, sides, mask_bits(query->near), &best.separation, &axes);
    wide_axis3 gap = best;
    if (input->kind_b == SPHERE3)
        axes.corner.separation = separation_if(mask_not(over), axes.corner.separation);
    find_gap(input, best, &axes, query);
    if (!mask_any(query->near))
        return;

    improve_axis(&gap, axes.corner);
    improve_axis(&gap, axes.any_edge);
    const wide bias = input->bias;
    const wide_mask rivals = mask_and(query->near, wide_greater(axes.corner.separation, best.separation));
    if (mask_any(rivals)) {
        axes.corner.separation =
            separation_if(mesh_has_normal(sides, axes.corner.normal), axes.corner.separation);
        prefer_axis(&best, axes.corner, bias);
    }
    prefer_axis(&best, axes.edge, bias);
    const wide_mask is_true = wide_at_least(wide_add(best.separation, bias), gap.separation);
    best.separation = wide_sub(best.separation, input->radius_b);
    gap.separation = wide_sub(gap.separation, input->radius_b);

    // A fast shape may come down on this triangle from over another. The plane tells the sweep when.
    const wide margin = input->pair->margin;
    const wide_mask is_fast = wide_greater(margin, wide_splat(SWEPT_MARGIN_SLOPS * input->pair->slop));
    const wide_mask approaching =
        mask_or(mask_and(is_fast, wide_is_positive(best.separation)),
                comes_over_hidden_edge(input, sides, best.separation, gap.separation));
    const wide_mask needs_point = mask_or(is_true, approaching);
    const wide_mask trusted = mask_or(needs_point, may_substitute(input, best.separation, gap.separation));
    // A thin shape that has sunk far beside a seam is shallow sideways, but its depth lies under the
    // triangle.
    query->limit = wide_select(trusted, margin, wide_times(0.5f, best.separation));
    // A corner that has sunk into the bottom of a valley is under neither slope.
    query->overhang = wide_keep(mask_but(trusted, needs_point),
                                wide_positive_part(wide_neg(wide_add(best.separation, input->radius_b))));
    query->axis = best;
    query->by_plane = mask_but(wide_equal(best.normal.z, wide_splat(1)), is_true);
    query->gap = select_axis(query->near, gap, query->gap);
    query->near = mask_and(query->near, mask_or(trusted, over));
    query->needs_point = mask_and(query->near, needs_point);
}

// The axis between a box and a sphere, a capsule or another box.
#include "box.h"

#include "segment.h"

// Of the faces of a box, against another box with this pose in its frame. Along axis i,
//     separation = |position_i| - half_i - sum over j of |rotation_ij| other_half_j.
INLINE wide_axis3 face_axis(wide_vec3 half, const wide_pose3 *pose, wide_vec3 other_half)
{
    const wide_mat3 spread = {wide_abs3(pose->rotation.x), wide_abs3(pose->rotation.y),
                              wide_abs3(pose->rotation.z)};
    return best_box_axis(
        wide_sub3(wide_sub3(wide_abs3(pose->position), half), wide_rotate3(spread, other_half)),
        pose->position);
}

// The other shape as seen along one of its edges: a centre, and two arms that span its outline.
typedef struct edge_view {
    wide_vec3 centre, edge, arm[2];
} edge_view;

// The axis square to x and to the edge. Its separation is measured on both shapes, so rounding in a nearly
// parallel pair gives another true axis, not a wrong one. With n = x × edge,
//     separation = (|n·centre| - |n_y| half_y - |n_z| half_z - |n·arm_0| - |n·arm_1|) / |n|.
INLINE wide_axis3 axis_across_x(wide_vec3 half, const edge_view *view)
{
    const wide y = wide_neg(view->edge.z), z = view->edge.y;
    const wide length = wide_sqrt(wide_add_mul(wide_mul(y, y), z, z));
    const wide apart = wide_add_mul(wide_mul(y, view->centre.y), z, view->centre.z);
    wide extent = wide_add_mul(wide_mul(wide_abs(y), half.y), wide_abs(z), half.z);
    UNROLL
    for (int i = 0; i < 2; i++)
        extent = wide_add(extent, wide_abs(wide_add_mul(wide_mul(y, view->arm[i].y), z, view->arm[i].z)));
    const wide scale = wide_div(wide_splat(1), length),
               outward = wide_negate_if(wide_is_negative(apart), scale);
    return (wide_axis3){{wide_zero(), wide_mul(outward, y), wide_mul(outward, z)},
                        separation_if(wide_greater(length, wide_splat(LEAST_CROSS)),
                                      wide_mul(scale, wide_sub(wide_abs(apart), extent)))};
}

// Tries the three axes that are square to an edge of the box and to the other shape's edge.
INLINE void try_edge(wide_vec3 half, edge_view view, wide_axis3 *best)
{
    UNROLL
    for (int i = 0; i < 3; i++) {
        improve_axis(best, axis_across_x(half, &view));
        half = cycle(half);
        view = (edge_view){cycle(view.centre), cycle(view.edge), {cycle(view.arm[0]), cycle(view.arm[1])}};
        best->normal = cycle(best->normal);
    }
}

static wide_axis3 box_against_box(const wide_clip_input3 *input, wide_vec3 half)
{
    const wide_pose3 *pose = &input->pair->b_in_a, inverse = invert_pose(pose);
    wide_axis3 best = face_axis(half, pose, input->half_b);
    const wide_axis3 of_b = face_axis(input->half_b, &inverse, half);
    prefer_axis(&best, (wide_axis3){wide_neg3(wide_rotate3(pose->rotation, of_b.normal)), of_b.separation},
                input->bias);
    const wide_mask near = wide_at_most(best.separation, input->pair->margin);
    if (!mask_any(near))
        return best;

    const wide_vec3 edges[3] = {pose->rotation.x, pose->rotation.y, pose->rotation.z};
    const wide_vec3 arms[3] = {wide_scale3(input->half_b.x, edges[0]), wide_scale3(input->half_b.y, edges[1]),
                               wide_scale3(input->half_b.z, edges[2])};
    wide_axis3 of_edges = no_axis();
    for (int i = 0; i < 3; i++)
        try_edge(half, (edge_view){pose->position, edges[i], {arms[(i + 1) % 3], arms[(i + 2) % 3]}},
                 &of_edges);
    of_edges.separation = separation_if(near, of_edges.separation);
    prefer_axis(&best, of_edges, input->bias);
    return best;
}

static wide_axis3 box_against_sphere(wide_vec3 half, wide_vec3 centre)
{
    const wide_axis3 inside = best_box_axis(wide_sub3(wide_abs3(centre), half), centre);
    const wide_vec3 offset = offset_from_box(half, centre);
    const wide distance = wide_length3(offset);
    const wide_mask outside = wide_is_positive(distance);
    const wide_vec3 direction = {wide_div(offset.x, distance), wide_div(offset.y, distance),
                                 wide_div(offset.z, distance)};
    return (wide_axis3){wide_select3(outside, direction, inside.normal),
                        wide_select(outside, distance, inside.separation)};
}

INLINE wide distance_slope(wide_vec3 half, wide_segment3 core, wide fraction)
{
    return wide_dot3(offset_from_box(half, point_along(core, fraction)), core.span);
}

// The slope of the squared distance rises along the core, and is linear between the planes of the box's
// faces. So the two nearest crossings on either side of its zero give the closest point exactly.
static wide_vec3 nearest_to_box(wide_vec3 half, wide_segment3 core)
{
    wide low = wide_zero(), high = wide_splat(1);
    wide low_slope = distance_slope(half, core, low), high_slope = distance_slope(half, core, high);
    const wide extent[3] = {half.x, half.y, half.z}, tail[3] = {core.tail.x, core.tail.y, core.tail.z};
    const wide span[3] = {core.span.x, core.span.y, core.span.z};
    for (int i = 0; i < 6; i++) {
        const wide plane = i % 2 ? extent[i / 2] : wide_neg(extent[i / 2]);
        const wide crossing = wide_div(wide_sub(plane, tail[i / 2]), span[i / 2]);
        const wide slope = distance_slope(half, core, crossing);
        const wide_mask between = mask_and(wide_greater(crossing, low), wide_less(crossing, high));
        const wide_mask falls = mask_and(between, wide_is_negative(slope)), rises = mask_but(between, falls);
        low = wide_select(falls, crossing, low);
        low_slope = wide_select(falls, slope, low_slope);
        high = wide_select(rises, crossing, high);
        high_slope = wide_select(rises, slope, high_slope);
    }
    const wide part =
        wide_select(wide_is_positive(high_slope),
                    wide_div_or_zero(wide_neg(low_slope), wide_sub(high_slope, low_slope)), wide_splat(1));
    return point_along(core, wide_add_mul(low, clamp_fraction(part), wide_sub(high, low)));
}

static wide_axis3 box_against_capsule(const wide_clip_input3 *input, wide_vec3 half)
{
    const wide_pose3 *pose = &input->pair->b_in_a;
    const wide_vec3 arm = wide_scale3(input->reach_b, pose->rotation.z);
    wide_axis3 best =
        best_box_axis(wide_sub3(wide_sub3(wide_abs3(pose->position), half), wide_abs3(arm)), pose->position);
    const wide_mask near = wide_at_most(wide_sub(best.separation, input->radius_b), input->pair->margin);
    if (!mask_any(near))
        return best;

    const wide_vec3 offset = offset_from_box(half, nearest_to_box(half, capsule_core(pose, input->reach_b)));
    const wide_vec3 normal = wide_unit3(offset);
    const wide extent = wide_add(wide_dot3(wide_abs3(normal), half), wide_abs(wide_dot3(normal, arm)));
    wide_axis3 other = {normal, separation_if(wide_is_positive(wide_dot3(offset, offset)),
                                              wide_sub(wide_dot3(normal, pose->position), extent))};
    try_edge(half, (edge_view){pose->position, pose->rotation.z, {wide_zero3(), wide_zero3()}}, &other);
    other.separation = separation_if(near, other.separation);
    prefer_axis(&best, other, input->bias);
    return best;
}

wide_axis3 KERNEL(abut3_box_axis)(const wide_clip_input3 *input)
{
    const wide_vec3 half = gather_half_extents(input->pair->a);
    if (input->kind_b == SPHERE3)
        return box_against_sphere(half, input->pair->b_in_a.position);
    return input->kind_b == CAPSULE3 ? box_against_capsule(input, half) : box_against_box(input, half);
}

// The axis between a cylinder or a cone and another solid. The normals that shapes rest and roll on have
// closed forms, and are tried first. The search replaces them only by a better one, so they stay exact.
#include "box.h"
#include "curved.h"
#include "scan.h"
#include "segment.h"
#include "support.h"

// In the half plane through the axis and the sphere's centre, the frustum is a polygon. The axis is the
// normal of one of its sides, or points from one of its corners to the centre.
static wide_axis3 against_sphere(const wide_clip_input3 *input)
{
    const wide_frustum frustum = gather_frustums(input->pair->a);
    const wide_vec3 centre = input->pair->b_in_a.position;
    const wide zero = wide_zero();
    const wide_vec3 flat = {radial_length(centre), zero, centre.z};
    const wide_vec3 from_bottom = {wide_positive_part(wide_sub(flat.x, frustum.bottom_radius)), zero,
                                   wide_sub(flat.z, frustum.bottom)};
    const wide_vec3 from_top = {wide_positive_part(wide_sub(flat.x, frustum.top_radius)), zero,
                                wide_sub(flat.z, frustum.top)};
    const wide_vec3 normals[5] = {side_normal(&frustum), wide_neg3(unit_z()), unit_z(),
                                  wide_unit3(from_bottom), wide_unit3(from_top)};
    wide_axis3 best = no_axis();
    for (uint32_t i = 0; i < 5; i++) {
        const wide separation =
            wide_sub(wide_dot3(normals[i], flat), frustum_extent(&frustum, normals[i].x, normals[i].z));
        const wide_mask valid = wide_greater(wide_dot3(normals[i], normals[i]), wide_splat(0.5f));
        prefer_axis(&best, (wide_axis3){normals[i], separation_if(valid, separation)}, input->bias);
    }
    const wide_vec3 radial = radial_direction(centre, wide_times(LEAST_LEAN, input->reach_a));
    return (wide_axis3){rim_point(radial, best.normal.x, best.normal.z), best.separation};
}

// Of the hull's faces: separation = n·centre - offset - the frustum's extent along -n.
static wide_axis3 best_hull_faces(const wide_cores *cores, wide_mask lanes)
{
    const wide_pose3 *poses = &cores->input->pair->b_in_a;
    const wide_frustum *all = &cores->b.frustum;
    wide_axis3 best = no_axis();
    FOR_EACH_LANE (lane, mask_bits(lanes)) {
        const hull3 *hull = (const hull3 *)cores->input->pair->a[lane];
        const wide_pose3 pose = spread_pose(poses, lane);
        const wide_frustum frustum = {spread_lane(&all->bottom, lane), spread_lane(&all->top, lane),
                                      spread_lane(&all->bottom_radius, lane),
                                      spread_lane(&all->top_radius, lane)};
        scan faces = start_scan();
        for (size_t i = 0; i < hull->face_count; i += LANES) {
            const wide_quad plane = load_planes(hull, i);
            const wide_vec3 own = wide_unrotate3(pose.rotation, wide_first3(plane));
            const wide extent =
                wide_add(plane.w, frustum_extent(&frustum, radial_length(own), wide_neg(own.z)));
            scan_elements(&faces, i, wide_sub(wide_dot3(wide_first3(plane), pose.position), extent));
        }
        put_axis(&best, lane, best_plane(hull, faces));
    }
    return best;
}

// The same for a box, along the normal on the side of the frustum's centre.
static wide_axis3 best_box_face(const wide_cores *cores)
{
    const wide_pose3 *pose = &cores->input->pair->b_in_a;
    const wide_mat3 rows = wide_transpose3(pose->rotation);
    const wide_vec3 own[3] = {rows.x, rows.y, rows.z};
    const wide centre[3] = {pose->position.x, pose->position.y, pose->position.z};
    wide extent[3];
    for (uint32_t i = 0; i < 3; i++)
        extent[i] = frustum_extent(&cores->b.frustum, radial_length(own[i]),
                                   wide_negate_if(mask_not(wide_is_negative(centre[i])), own[i].z));
    const wide_vec3 gaps = wide_sub3(wide_abs3(pose->position), cores->a.half);
    return best_box_axis(wide_sub3(gaps, (wide_vec3){extent[0], extent[1], extent[2]}), pose->position);
}

// No axis is better than the signed distance from any one point of B to A. Gives the lanes in which the
// frustum's farthest point along an axis shows that it is the best.
static wide_mask is_settled_on_box(const wide_cores *cores, const wide_axis3 *axis)
{
    const wide_pose3 *pose = &cores->input->pair->b_in_a;
    const wide_vec3 lowest = wide_apply_pose3(
        *pose, frustum_support(&cores->b.frustum, wide_neg3(wide_unrotate3(pose->rotation, axis->normal))));
    const wide_vec3 gaps = wide_sub3(wide_abs3(lowest), cores->a.half);
    const wide inside = wide_min(wide_max(gaps.x, wide_max(gaps.y, gaps.z)), wide_zero());
    const wide distance = wide_add(inside, wide_length3(offset_from_box(cores->a.half, lowest)));
    return wide_at_most(distance, wide_add(axis->separation, cores->precision));
}

// Both caps of a frustum with this axis. A face that is nearly parallel to one stays unless the cap is better
// by the tolerance.
static void try_caps(const wide_cores *cores, const wide_vec3 *axis, wide_axis3 *best)
{
    const wide_vec3 opposite = wide_neg3(*axis);
    const wide_mask parallel =
        wide_greater(wide_abs(wide_dot3(*axis, best->normal)), wide_splat(PARALLEL_FACES));
    const wide bias = wide_select(parallel, cores->input->tolerance, cores->input->bias);
    KERNEL(abut3_try_normal)(cores, axis, &bias, best);
    KERNEL(abut3_try_normal)(cores, &opposite, &bias, best);
}

// Between the centres of a core's ends.
INLINE wide_segment3 spine_of(const wide_core *core, const wide_pose3 *pose)
{
    if (core->kind != FRUSTUM3)
        return capsule_core(pose, core->half.z);
    return (wide_segment3){wide_add_scaled3(pose->position, core->frustum.bottom, pose->rotation.z),
                           wide_scale3(wide_sub(core->frustum.top, core->frustum.bottom), pose->rotation.z)};
}

// From a segment of A to B's spine. That is the normal where a cylinder's side lies on the segment.
static void try_spine(const wide_cores *cores, const wide_segment3 *segment, wide_axis3 *best)
{
    const wide_segment3 spine = spine_of(&cores->b, &cores->input->pair->b_in_a);
    const wide_vec3 normal = wide_unit3(square_offset_from(*segment, nearest_to_segment(*segment, spine)));
    KERNEL(abut3_try_normal)(cores, &normal, &cores->input->bias, best);
}

// Faces come first, and A's before B's, so that a stack keeps one normal however rounding tilts its caps.
wide_axis3 KERNEL(abut3_frustum_axis)(const wide_clip_input3 *input)
{
    if (input->kind_b == SPHERE3)
        return against_sphere(input);
    const wide_pose3 *pose = &input->pair->b_in_a;
    const wide limit = wide_add(input->pair->margin, input->radius_b);
    const wide rough = wide_sub(wide_length3(pose->position), wide_add(input->reach_a, input->reach_b));
    const wide_axis3 of_centres = {wide_unit3(pose->position), rough};
    const wide_mask near = wide_at_most(rough, limit);
    if (!mask_any(near))
        return of_centres;

    wide_vertices vertices[2];
    wide_cores cores;
    KERNEL(abut3_gather_cores)(input, mask_bits(near), vertices, &cores);
    const wide_pose3 own = no_pose();
    wide_axis3 of_faces = no_axis();
    if (input->kind_a == FRUSTUM3)
        try_caps(&cores, &own.rotation.z, &of_faces);
    else
        of_faces = input->kind_a == BOX3 ? best_box_face(&cores) : best_hull_faces(&cores, near);
    wide_mask open = mask_and(near, wide_at_most(of_faces.separation, limit));
    if (input->kind_a == BOX3)
        open = mask_but(open, is_settled_on_box(&cores, &of_faces));

    wide_axis3 best = of_faces;
    if (mask_any(open)) {
        if (input->kind_b == FRUSTUM3)
            try_caps(&cores, &pose->rotation.z, &best);
        if (input->kind_a == FRUSTUM3) {
            const wide_segment3 spine = spine_of(&cores.a, &own);
            try_spine(&cores, &spine, &best);
        } else {
            const wide_vec3 outward = input->kind_a == BOX3
                                          ? wide_unit3(offset_from_box(cores.a.half, pose->position))
                                          : of_centres.normal;
            KERNEL(abut3_try_normal)(&cores, &outward, &input->bias, &best);
        }
        KERNEL(abut3_search_axis)(&cores, mask_bits(open), &best);
    }
    return select_axis(open, best, select_axis(near, of_faces, of_centres));
}

// Gives the lanes in which no axis beats the plane's.
static wide_mask is_settled_on_triangle(const wide_clip_input3 *input, const wide_triangle_edge sides[3],
                                        wide *height)
{
    const wide_pose3 *pose = &input->pair->b_in_a;
    const wide_frustum frustum = gather_frustums(input->pair->b);
    const wide_vec3 down = wide_neg3(wide_transpose3(pose->rotation).z);
    const wide_vec3 lowest = wide_apply_pose3(*pose, frustum_support(&frustum, down));
    *height = lowest.z;
    const wide_vec3 passage = find_passage(lowest, pose->position);
    wide_mask settled = mask_splat(true);
    for (uint32_t i = 0; i < 3; i++)
        settled = mask_but(settled, may_beat_plane(&sides[i], lowest, passage));
    return settled;
}

// A mesh has only normals that are exactly square to an edge, and the search's are only nearly so.
static void square_to_edges(const wide_cores *cores, const wide_triangle_edge sides[3],
                            const wide_vec3 *found, wide_triangle_axes *axes)
{
    const wide no_bias = wide_zero();
    for (uint32_t i = 0; i < 3; i++) {
        const wide_triangle_edge *side = &sides[i];
        const wide_vec3 normal =
            wide_unit3(wide_sub_scaled3(*found, wide_dot3(*found, side->along), side->along));
        const wide_mask has =
            mask_and(edge_has_normal(side->convex, wide_dot3(side->neighbour, normal), normal.z),
                     wide_at_least(wide_dot3(side->outward, normal), wide_zero()));
        if (!mask_any(has))
            continue;
        wide_axis3 axis = no_axis();
        KERNEL(abut3_try_normal)(cores, &normal, &no_bias, &axis);
        improve_axis(&axes->edge, (wide_axis3){normal, separation_if(has, axis.separation)});
    }
    improve_axis(&axes->any_edge, axes->edge);
}

void KERNEL(abut3_curved_triangle_axes)(const wide_clip_input3 *input, const wide_triangle_edge sides[3],
                                        uint32_t lanes, wide *height, wide_triangle_axes *axes)
{
    const bool is_frustum = input->kind_b == FRUSTUM3;
    wide_mask open = mask_of_bits(lanes);
    if (is_frustum)
        open = mask_but(open, is_settled_on_triangle(input, sides, height));
    wide_axis3 best = {unit_z(), *height};
    improve_axis(&best, axes->corner);
    improve_axis(&best, axes->any_edge);
    open = mask_and(open, wide_at_most(best.separation, wide_add(input->pair->margin, input->radius_b)));
    // The separating axis test is exact for polyhedra that overlap.
    if (!is_frustum)
        open = mask_and(open, wide_is_positive(best.separation));
    if (!mask_any(open))
        return;

    wide_vertices vertices[2];
    wide_cores cores;
    KERNEL(abut3_gather_cores)(input, mask_bits(open), vertices, &cores);
    if (is_frustum) {
        try_caps(&cores, &input->pair->b_in_a.rotation.z, &best);
        for (uint32_t i = 0; i < 3; i++) {
            const wide_segment3 edge = {sides[i].corner,
                                        wide_sub3(sides[(i + 1) % 3].corner, sides[i].corner)};
            try_spine(&cores, &edge, &best);
            KERNEL(abut3_try_normal)(&cores, &sides[i].outward, &input->bias, &best);
        }
    }
    // A triangle without convex edges has only its own normal. Once that is known to be a substitute, and
    // shallow enough for any, the true axis would change nothing.
    const wide_mask convex = mask_or(sides[0].convex, mask_or(sides[1].convex, sides[2].convex));
    const wide_mask shallow = wide_at_least(
        *height, wide_sub(input->radius_b, wide_times(SUBSTITUTE_TOLERANCES, input->tolerance)));
    const wide_mask hidden = wide_greater(best.separation, wide_add(*height, input->bias));
    KERNEL(abut3_search_axis)
    (&cores, mask_bits(mask_but(open, mask_but(mask_and(shallow, hidden), convex))), &best);

    wide_triangle_axes found = *axes;
    found.corner = best;
    square_to_edges(&cores, sides, &best.normal, &found);
    axes->corner = select_axis(open, found.corner, axes->corner);
    axes->edge = select_axis(open, found.edge, axes->edge);
    axes->any_edge = select_axis(open, found.any_edge, axes->any_edge);
}

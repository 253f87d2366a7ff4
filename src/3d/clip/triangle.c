// A triangle against any other shape. Only normals that the mesh's surface has are given out: the triangle's
// own, and those of its convex edges and corners. Where the true axis is hidden in the surface, the best of
// those stands in for it, or the pair is left to the neighbours.
#include "triangle.h"

#include "segment.h"

// A stand-in may be deeper than the true axis by this factor, plus these many tolerances, plus the depth
// that this tilt in radians gives to the shape. Any deeper, and the shape is beside a ridge, not under it.
#define STAND_IN_FACTOR 4.0f
#define STAND_IN_TOLERANCES 20.0f
#define STAND_IN_TILT 2e-3f
// A margin of more slops than this belongs to a pair that is being swept.
#define SWEPT_MARGIN_SLOPS 8.0f

// Gives the lanes whose triangles have no area.
static wide_mask gather_rims(const shape *const triangles[LANES], wide_rim rims[3])
{
    wide_quad corners[3];
    for (uint32_t i = 0; i < 3; i++) {
        corners[i] = gather_shapes(triangles, FLOAT_AT(triangle3, corner) + 4 * i);
        rims[i].corner = (wide_vec3){corners[i].x, corners[i].y, wide_zero()};
    }
    for (uint32_t i = 0; i < 3; i++) {
        wide_rim *rim = &rims[i];
        const wide bend = wide_positive_part(corners[i].z), open = wide_splat(OPEN_BEND);
        const wide cosine = wide_keep(wide_less(bend, open), wide_sub(wide_splat(1), bend));
        const wide sine = wide_sqrt(wide_mul(bend, wide_sub(open, bend)));
        rim->along = wide_unit3(wide_sub3(rims[(i + 1) % 3].corner, rim->corner));
        rim->outward = (wide_vec3){rim->along.y, wide_neg(rim->along.x), wide_zero()};
        rim->wing =
            (wide_vec3){wide_mul(cosine, rim->outward.x), wide_mul(cosine, rim->outward.y), wide_neg(sine)};
        rim->convex = wide_is_positive(bend);
        rim->spoke = word_of_bits(corners[i].w);
    }
    return wide_is_negative(corners[0].z);
}

// For a vector `flat` that lies in the triangle's plane.
INLINE wide flat_dot(wide_vec3 flat, wide_vec3 a) { return wide_add_mul(wide_mul(flat.x, a.x), flat.y, a.y); }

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
static wide_mask mesh_has_normal(const wide_rim rims[3], wide_vec3 normal)
{
    const wide tolerance = wide_splat(ANGLE_TOLERANCE), zero = wide_zero();
    wide along[3], wing[3];
    for (uint32_t i = 0; i < 3; i++) {
        along[i] = flat_dot(rims[i].along, normal);
        wing[i] = wide_dot3(rims[i].wing, normal);
    }
    wide_mask has = mask_splat(false);
    for (uint32_t i = 0, before = 2; i < 3; before = i++) {
        const wide_mask on_edge = mask_and(wide_within(along[i], ANGLE_TOLERANCE),
                                           wide_at_least(flat_dot(rims[i].outward, normal), zero));
        const wide_mask at_corner =
            mask_and(wide_at_most(along[i], zero), wide_at_least(along[before], zero));
        const wide_mask clear =
            wide_at_most(wide_max(wing[before], wide_dot3(unpack_spoke(rims[i].spoke), normal)), tolerance);
        const wide_mask exposed =
            mask_or(mask_and(on_edge, rims[i].convex),
                    mask_and(mask_and(at_corner, clear), mask_or(rims[i].convex, rims[before].convex)));
        has = mask_or(has, edge_has_normal(exposed, wing[i], normal.z));
    }
    return has;
}

// Tries the axes square to one edge of the triangle and to the edges of a box, or to a capsule's core.
static void try_edges(const wide_meeting3 *meeting, const wide_rim *rim, wide_triangle_axes *axes)
{
    const wide_pose3 *pose = &meeting->pair->b_in_a;
    const wide half[3] = {meeting->half_b.x, meeting->half_b.y, meeting->half_b.z};
    const wide out[3] = {flat_dot(rim->outward, pose->rotation.x), flat_dot(rim->outward, pose->rotation.y),
                         flat_dot(rim->outward, pose->rotation.z)};
    const wide up[3] = {pose->rotation.x.z, pose->rotation.y.z, pose->rotation.z.z};
    const wide centre_out = flat_dot(rim->outward, wide_sub3(pose->position, rim->corner));
    for (uint32_t i = meeting->kind_b == BOX3 ? 0 : 2; i < 3; i++) {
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
        const wide_vec3 normal = {wide_mul(outward, rim->outward.x), wide_mul(outward, rim->outward.y), z};
        const wide_mask has = edge_has_normal(rim->convex, wide_dot3(rim->wing, normal), z);
        improve_axis(&axes->any_edge, (wide_axis3){normal, separation});
        improve_axis(&axes->edge, (wide_axis3){normal, separation_if(has, separation)});
    }
}

static wide_axis3 best_box_face(const wide_meeting3 *meeting, const wide_rim rims[3])
{
    const wide_pose3 *pose = &meeting->pair->b_in_a;
    const wide_vec3 normals[3] = {pose->rotation.x, pose->rotation.y, pose->rotation.z};
    const wide half[3] = {meeting->half_b.x, meeting->half_b.y, meeting->half_b.z};
    wide_axis3 best = no_axis();
    for (uint32_t i = 0; i < 3; i++) {
        const wide centre = wide_dot3(normals[i], pose->position);
        const wide a = flat_dot(rims[0].corner, normals[i]), b = flat_dot(rims[1].corner, normals[i]);
        const wide c = flat_dot(rims[2].corner, normals[i]);
        const wide ahead = wide_sub(centre, wide_max(a, wide_max(b, c)));
        const wide behind = wide_sub(wide_min(a, wide_min(b, c)), centre);
        improve_axis(&best,
                     (wide_axis3){wide_select3(wide_less(ahead, behind), wide_neg3(normals[i]), normals[i]),
                                  wide_sub(wide_max(ahead, behind), half[i])});
    }
    return best;
}

// From the nearest point of the triangle's edges to the core of a sphere or capsule.
static wide_axis3 closest_direction(const wide_meeting3 *meeting, const wide_rim rims[3])
{
    const wide_pose3 *pose = &meeting->pair->b_in_a;
    const wide_segment3 core = capsule_core(pose, meeting->reach_b);
    wide_vec3 closest = wide_zero3();
    wide least = wide_splat(FLT_MAX);
    for (uint32_t i = 0; i < 3; i++) {
        const wide_segment3 edge = {rims[i].corner, wide_sub3(rims[(i + 1) % 3].corner, rims[i].corner)};
        const wide_vec3 on_b = meeting->kind_b == CAPSULE3 ? nearest_to_segment(edge, core) : pose->position;
        const wide_vec3 offset = square_offset_from(edge, on_b);
        const wide squared = wide_dot3(offset, offset);
        closest = wide_select3(wide_less(squared, least), offset, closest);
        least = wide_min(squared, least);
    }
    const wide_vec3 normal = wide_unit3(closest);
    wide extent = flat_dot(rims[0].corner, normal);
    for (uint32_t i = 1; i < 3; i++)
        extent = wide_max(extent, flat_dot(rims[i].corner, normal));
    extent = wide_add_mul(extent, meeting->reach_b, wide_abs(wide_dot3(normal, pose->rotation.z)));
    // Straight over an edge the plane's normal serves, so that rounding opens no crack between two triangles.
    const wide_mask beside =
        wide_greater(flat_dot(closest, closest), wide_mul(meeting->tolerance, meeting->tolerance));
    return (wide_axis3){normal, separation_if(beside, wide_sub(wide_dot3(normal, pose->position), extent))};
}

// Gives the height of B's core over the plane.
static wide find_axes(const wide_meeting3 *meeting, const wide_rim rims[3], wide_mask lanes,
                      wide_triangle_axes *axes)
{
    *axes = (wide_triangle_axes){no_axis(), no_axis(), no_axis()};
    if (meeting->kind_b == HULL3)
        return KERNEL(abut3_triangle_hull_axes)(meeting, rims, mask_bits(lanes), axes);

    const wide_pose3 *pose = &meeting->pair->b_in_a;
    axes->corner = meeting->kind_b == BOX3 ? best_box_face(meeting, rims) : closest_direction(meeting, rims);
    if (meeting->kind_b != SPHERE3)
        for (uint32_t i = 0; i < 3; i++)
            try_edges(meeting, &rims[i], axes);
    const wide_vec3 up = {pose->rotation.x.z, pose->rotation.y.z, pose->rotation.z.z};
    return wide_sub(pose->position.z, wide_dot3(wide_abs3(up), meeting->half_b));
}

// Whether the best axis that the mesh has may stand in for a true one with separation `gap`.
static wide_mask may_stand_in(const wide_meeting3 *meeting, wide separation, wide gap)
{
    const wide allowance = wide_add(wide_times(STAND_IN_TOLERANCES, meeting->tolerance),
                                    wide_times(STAND_IN_TILT, meeting->reach_b));
    return wide_at_least(wide_add(separation, allowance),
                         wide_times(STAND_IN_FACTOR, wide_min(gap, wide_zero())));
}

// Sorts out the lanes that B's centre and reach decide. Gives those whose centres are over the triangle.
static wide_mask judge_roughly(const wide_meeting3 *meeting, const wide_rim rims[3], wide_mask collapsed,
                               wide_verdict3 *verdict)
{
    const wide_vec3 centre = meeting->pair->b_in_a.position;
    wide_axis3 rough = no_axis();
    for (uint32_t i = 0; i < 3; i++)
        improve_axis(&rough, (wide_axis3){rims[i].outward,
                                          flat_dot(rims[i].outward, wide_sub3(centre, rims[i].corner))});
    const wide_mask over = wide_at_most(rough.separation, wide_zero()), behind = wide_is_negative(centre.z);
    improve_axis(&rough, (wide_axis3){{wide_zero(), wide_zero(), wide_negate_if(behind, wide_splat(1))},
                                      wide_abs(centre.z)});
    rough.separation = wide_sub(rough.separation, wide_add(meeting->reach_b, meeting->radius_b));
    verdict->near =
        mask_but(wide_at_most(rough.separation, meeting->pair->margin), mask_or(behind, collapsed));
    verdict->gap = (wide_axis3){wide_select3(collapsed, unit_z(), rough.normal),
                                wide_select(collapsed, wide_splat(NO_POINT), rough.separation)};
    return over;
}

void KERNEL(abut3_judge_triangle)(const wide_meeting3 *meeting, wide_verdict3 *verdict)
{
    wide_rim rims[3];
    const wide_mask collapsed = gather_rims(meeting->pair->a, rims);
    const wide_mask over = judge_roughly(meeting, rims, collapsed, verdict);
    if (!mask_any(verdict->near))
        return;

    wide_triangle_axes axes;
    wide_axis3 best = {unit_z(), find_axes(meeting, rims, verdict->near, &axes)}, gap = best;
    if (meeting->kind_b == SPHERE3)
        axes.corner.separation = separation_if(mask_not(over), axes.corner.separation);
    improve_axis(&gap, axes.corner);
    improve_axis(&gap, axes.any_edge);
    const wide bias = meeting->bias;
    axes.corner.separation = separation_if(mesh_has_normal(rims, axes.corner.normal), axes.corner.separation);
    prefer_axis(&best, axes.corner, bias);
    prefer_axis(&best, axes.edge, bias);
    const wide_mask is_true = wide_at_least(wide_add(best.separation, bias), gap.separation);
    best.separation = wide_sub(best.separation, meeting->radius_b);
    gap.separation = wide_sub(gap.separation, meeting->radius_b);

    // A fast shape may come down on this triangle from over another. The plane tells the sweep when.
    const wide margin = meeting->pair->margin;
    const wide_mask approaching =
        mask_and(wide_greater(margin, wide_splat(SWEPT_MARGIN_SLOPS * meeting->pair->slop)),
                 wide_is_positive(best.separation));
    const wide_mask promised = mask_or(is_true, approaching);
    const wide_mask trusted = mask_or(promised, may_stand_in(meeting, best.separation, gap.separation));
    // A thin shape that has sunk far beside a seam is shallow sideways, but its depth lies under the
    // triangle.
    verdict->limit = wide_select(trusted, margin, wide_times(0.5f, best.separation));
    // A corner that has sunk into the bottom of a valley is under neither slope.
    verdict->overhang = wide_keep(mask_but(trusted, promised),
                                  wide_positive_part(wide_neg(wide_add(best.separation, meeting->radius_b))));
    verdict->axis = best;
    verdict->gap = select_axis(verdict->near, gap, verdict->gap);
    verdict->near =
        mask_and(mask_and(verdict->near, wide_at_most(gap.separation, margin)), mask_or(trusted, over));
    verdict->promised = mask_and(verdict->near, promised);
}

// The axis between any two convex cores. The separation along n is
//     s(n) = min over w in M of n·w,   M = B - A.
// The search climbs it as hull_gjk.c does, which finds the maximum for cores that are apart, and a local one
// for cores that overlap. Curved shapes have no finite list of axes to try instead. So cores that overlap are
// then eroded until they are apart. The axis between what is left has no rival, and a second climb starts
// there.
// Eroding by d adds at least d to every separation, so it also bounds the maximum:
//     max s <= the distance between the eroded cores - d.
#include "support.h"

#include "simplex.h"

void KERNEL(abut3_gather_cores)(const wide_clip_input3 *input, uint32_t lanes, wide_vertices vertices[2],
                                wide_cores *cores)
{
    cores->input = input;
    cores->precision = search_precision(input);
    gather_core(input->pair->a, input->kind_a, input->reach_a, lanes, &vertices[0], &cores->a);
    gather_core(input->pair->b, input->kind_b, input->reach_b, lanes, &vertices[1], &cores->b);
}

// The point of M with the least n·w.
INLINE wide_vec3 support(const wide_cores *cores, const wide_vec3 *normal)
{
    const wide_pose3 *pose = &cores->input->pair->b_in_a;
    const wide_vec3 on_b = core_support(&cores->b, wide_neg3(wide_unrotate3(pose->rotation, *normal)));
    return wide_sub3(wide_apply_pose3(*pose, on_b), core_support(&cores->a, *normal));
}

static wide_axis3 axis_along(const wide_cores *cores, wide_vec3 normal)
{
    return (wide_axis3){normal, wide_dot3(normal, support(cores, &normal))};
}

INLINE wide_mask is_unit(wide_vec3 a) { return wide_greater(wide_dot3(a, a), wide_splat(0.5f)); }

void KERNEL(abut3_try_normal)(const wide_cores *cores, const wide_vec3 *normal, const wide *bias,
                              wide_axis3 *best)
{
    const wide_axis3 axis = axis_along(cores, *normal);
    prefer_axis(best, (wide_axis3){*normal, separation_if(is_unit(*normal), axis.separation)}, *bias);
}

typedef struct summit {
    wide_axis3 axis;
    wide ceiling; // no axis has a greater separation
} summit;

// A climb ends once the maximum is known to be under `enough`, or over `beyond`.
typedef struct climb_goal {
    wide enough, beyond;

} climb_goal;

INLINE wide_vec3 target_outside(wide_axis3 axis, wide standoff)
{
    return wide_scale3(wide_min(wide_sub(axis.separation, standoff), wide_zero()), axis.normal);
}

// A curved surface never runs out of new support points. So the climb ends when the simplex is as near to the
// target as M is, and its closest point lies along the normal to within what the precision can show:
//     |closest × n|² <= 4 precision (|s| + standoff).

static summit climb(const wide_cores *cores, const wide_vec3 *start, const climb_goal *goal, uint32_t lanes)
{
    const wide_clip_input3 *input = cores->input;
    // The smaller shape sets the size of the simplex, which keeps its fourth powers in range.
    const wide size = wide_max(wide_min(input->reach_a, input->reach_b),
                               wide_times(LEAST_SEARCH_SIZE, wide_max(input->reach_a, input->reach_b)));
    const wide scale = wide_div(wide_splat(1), size), precision = wide_mul(scale, cores->precision);
    const wide standoff = wide_times(GJK_STANDOFF, precision), enough = wide_mul(scale, goal->enough),
               beyond = wide_mul(scale, goal->beyond);

    const simplex_point first = {wide_scale3(scale, support(cores, start)), word_splat(0)};
    wide_axis3 best = {*start, wide_dot3(*start, first.at)};
    wide ceiling = wide_dot3(first.at, first.at);
    const wide_mask none = mask_splat(false);
    simplex triangle = {
        {first, first, first}, first.at, wide_sub3(first.at, target_outside(best, standoff)), none, none,
        {none, none}};
    wide_mask open = mask_and(mask_of_bits(lanes), wide_at_most(best.separation, beyond));
    for (uint32_t step = 0; step < CURVED_MOST_STEPS && mask_any(open); step++) {
        const wide_vec3 normal = wide_unit3(triangle.direction);
        const simplex_point added = {wide_scale3(scale, support(cores, &normal)), word_splat(0)};
        const wide separation = wide_dot3(normal, added.at);
        open = mask_and(open, is_unit(normal));
        const wide_mask stalled = mask_and(
            open, wide_at_least(wide_add(separation, precision), wide_dot3(normal, triangle.closest)));
        // The last normal is truer than its separation can show, so it may fall a little short of the best.
        const wide to_beat = wide_sub(best.separation, wide_keep(stalled, precision));
        best = select_axis(mask_and(open, wide_greater(separation, to_beat)),
                           (wide_axis3){normal, separation}, best);
        const wide_vec3 aside = wide_cross3(triangle.closest, normal);
        const wide_mask aligned =
            wide_at_most(wide_dot3(aside, aside),
                         wide_mul(wide_times(4, precision), wide_add(wide_abs(separation), standoff)));
        open = mask_but(mask_and(open, wide_at_most(best.separation, beyond)), mask_and(stalled, aligned));
        if (!mask_any(open))
            break;

        add_point(&triangle, &added, mask_but(open, mask_and(stalled, triangle.is_face)));
        find_closest(&triangle, target_outside(best, standoff));
        ceiling =
            wide_select(open, wide_min(wide_dot3(triangle.closest, triangle.closest), ceiling), ceiling);
        open = mask_but(open, wide_less(ceiling, wide_mul(enough, wide_abs(enough))));
    }
    return (summit){{best.normal, wide_mul(size, best.separation)}, wide_mul(size, wide_sqrt(ceiling))};
}

// Moves every face of a box or a frustum inwards by `depth`, or by what it has room for. Gives how far.
static wide erode(wide_core *core, wide depth)
{
    if (core->kind == BOX3) {
        const wide room = wide_min(core->half.x, wide_min(core->half.y, core->half.z));
        depth = wide_min(depth, wide_times(MOST_EROSION, room));
        core->half = wide_sub3(core->half, wide_spread3(depth));
        return depth;
    }
    if (core->kind != FRUSTUM3)
        return wide_zero();
    // With (c, s) the side's normal, the rim moves in by depth (1 + s) / c, and a tip down by depth / s.
    wide_frustum *frustum = &core->frustum;
    const wide_vec3 side = side_normal(frustum);
    const wide_mask has_tip = wide_is_positive(side.z);
    const wide rim_rate = wide_div(wide_add(wide_splat(1), side.z), side.x);
    const wide top_rate = wide_div(wide_splat(1), wide_select(has_tip, side.z, wide_splat(1)));
    const wide room = wide_min(wide_div(frustum->bottom_radius, rim_rate),
                               wide_times(0.5f, wide_sub(frustum->top, frustum->bottom)));
    depth = wide_min(depth, wide_times(MOST_EROSION, room));
    frustum->bottom = wide_add(frustum->bottom, depth);
    frustum->top = wide_sub_mul(frustum->top, top_rate, depth);
    frustum->bottom_radius = wide_sub_mul(frustum->bottom_radius, rim_rate, depth);
    frustum->top_radius = wide_select(has_tip, wide_zero(), frustum->bottom_radius);
    return depth;
}

// The axis between the cores when they are eroded by `depth` in all, and the ceiling that it puts on the
// whole ones. The climb ends early if that falls under `enough`.
static summit eroded_axis(const wide_cores *cores, const wide_vec3 *start, const wide *depth,
                          const wide *enough, uint32_t lanes)
{
    wide_cores eroded = *cores;
    const wide of_b = erode(&eroded.b, *depth),
               both = wide_add(of_b, erode(&eroded.a, wide_sub(*depth, of_b)));
    const climb_goal goal = {wide_add(*enough, both), wide_splat(NO_POINT)};
    const summit top = climb(&eroded, start, &goal, lanes);
    return (summit){top.axis, wide_sub(top.ceiling, both)};
}

// A simplex that is far longer than wide can get stuck short of a gap, and a new one does not.
static void climb_from(const wide_cores *cores, const wide_vec3 *start, wide_mask lanes, wide_axis3 *best)
{
    const climb_goal goal = {wide_zero(), wide_add(cores->input->pair->margin, cores->input->radius_b)};
    wide_vec3 normal = *start;
    for (uint32_t attempt = 0; attempt < MOST_CLIMBS && mask_any(lanes); attempt++) {
        const summit top = climb(cores, &normal, &goal, mask_bits(lanes));
        const wide separation = top.axis.separation;
        improve_axis(best, (wide_axis3){top.axis.normal, separation_if(lanes, separation)});
        const wide_mask within =
            mask_and(wide_is_positive(separation), wide_at_most(separation, goal.beyond));
        lanes = mask_and(mask_and(lanes, within),
                         wide_greater(top.ceiling, wide_add(separation, cores->input->tolerance)));
        normal = top.axis.normal;
    }
}

// Erosion blunts a rim, and draws a tip far back, so it can miss a summit among the normals of a frustum's
// side. This climbs from the best of a few of those. `facing` takes them from the frustum's frame to A's,
// from A to B.
static void climb_side(const wide_cores *cores, const wide_core *core, const wide_mat3 *facing,
                       wide_mask lanes, wide_axis3 *best)
{
    static const float cosine[8] = {1, 0.70710678f, 0, -0.70710678f, -1, -0.70710678f, 0, 0.70710678f};
    if (core->kind != FRUSTUM3)
        return;
    const wide_vec3 side = side_normal(&core->frustum);
    wide_axis3 start = no_axis();
    for (uint32_t i = 0; i < 8; i++) {
        const wide_vec3 normal = {wide_times(cosine[i], side.x), wide_times(cosine[(i + 6) % 8], side.x),
                                  side.z};
        improve_axis(&start, axis_along(cores, wide_rotate3(*facing, normal)));
    }
    climb_from(cores, &start.normal, lanes, best);
}

// The greatest ceiling that leaves an axis in no doubt. Erosion blunts a rim, so it cannot prove more than
// that a shallow overlap is nearly the least.
INLINE wide allowed_ceiling(const wide_cores *cores, wide separation)
{
    const wide tolerance = cores->input->tolerance;
    const wide depth = wide_min(wide_neg(separation), wide_times(SHALLOW_TOLERANCES, tolerance));
    return wide_add(wide_add(separation, tolerance), wide_times(0.5f, depth));
}

void KERNEL(abut3_search_axis)(const wide_cores *cores, uint32_t lanes, wide_axis3 *best)
{
    const wide_clip_input3 *input = cores->input;
    wide_mask open = mask_and(mask_of_bits(lanes),
                              wide_at_most(best->separation, wide_add(input->pair->margin, input->radius_b)));
    if (!mask_any(open))
        return;
    wide_axis3 found = no_axis();
    climb_from(cores, &best->normal, open, &found);

    const wide clearance = wide_times(2 * GJK_STANDOFF, cores->precision);
    open = mask_and(open, wide_is_negative(found.separation));
    wide_mask doubtful = open;
    for (uint32_t round = 0; round < MOST_EROSIONS && mask_any(open); round++) {
        const wide depth = wide_sub(clearance, found.separation),
                   enough = allowed_ceiling(cores, found.separation);
        const summit top = eroded_axis(cores, &found.normal, &depth, &enough, mask_bits(open));
        const wide_mask unproven = mask_and(open, wide_greater(top.ceiling, enough));
        climb_from(cores, &top.axis.normal, unproven, &found);
        const wide_mask proven = mask_or(wide_at_most(top.ceiling, allowed_ceiling(cores, found.separation)),
                                         wide_is_positive(found.separation));
        doubtful = mask_but(doubtful, mask_and(open, proven));
        // Less erosion is truer to the rims, and may show a better summit.
        open = mask_and(mask_and(open, doubtful),
                        wide_less(wide_sub(clearance, found.separation), wide_times(EROSION_GAIN, depth)));
    }

    doubtful = mask_and(doubtful, wide_less(found.separation, wide_times(-DOUBTFUL_DEPTH, input->tolerance)));
    if (mask_any(doubtful)) {
        const wide_mat3 own = no_pose().rotation, *of_b = &input->pair->b_in_a.rotation;
        const wide_mat3 inward = {wide_neg3(of_b->x), wide_neg3(of_b->y), wide_neg3(of_b->z)};
        climb_side(cores, &cores->a, &own, doubtful, &found);
        climb_side(cores, &cores->b, &inward, doubtful, &found);
    }
    prefer_axis(best, found, wide_times(2, cores->precision));
}

// Spheres and capsules against each other: the closest points of their cores.
#include "axis.h"
#include "segment.h"

// A point of B's core, seen from A's core, which lies along z.
typedef struct core_point {
    wide_vec3 on_b, offset;
    wide distance;
} core_point;

INLINE core_point see_from_a(const wide_clip_input3 *input, wide_vec3 on_b)
{
    const wide z = wide_clamp(on_b.z, wide_neg(input->reach_a), input->reach_a);
    const wide_vec3 offset = {on_b.x, on_b.y, wide_sub(on_b.z, z)};
    return (core_point){on_b, offset, wide_length3(offset)};
}

INLINE core_point select_core_point(wide_mask mask, core_point yes, core_point no)
{
    return (core_point){wide_select3(mask, yes.on_b, no.on_b), wide_select3(mask, yes.offset, no.offset),
                        wide_select(mask, yes.distance, no.distance)};
}

// The shortest way out for cores that meet: square to both.
static wide_vec3 escape_direction(const wide_clip_input3 *input)
{
    if (input->kind_a == SPHERE3)
        return input->pair->tie;
    const wide_vec3 unit_x = {wide_splat(1), wide_zero(), wide_zero()};
    if (input->kind_b == SPHERE3)
        return unit_x;
    const wide_vec3 across = wide_cross3(unit_z(), input->pair->b_in_a.rotation.z);
    return wide_select3(wide_greater(wide_length3(across), wide_splat(LEAST_CROSS)), wide_unit3(across),
                        unit_x);
}

// Between long cores that pass close by each other, rounding tilts the offset. The cross product has no such
// error.
INLINE void square_to_cores(const wide_clip_input3 *input, core_point closest, wide_vec3 *normal)
{
    const wide_pose3 *pose = &input->pair->b_in_a;
    const wide size = wide_add(input->reach_a, input->reach_b);
    const wide_mask close = wide_less(closest.distance, wide_times(CLOSE_CORES, size));
    if (!mask_any(close))
        return;
    const wide_vec3 across = wide_unit3(wide_cross3(unit_z(), pose->rotation.z));
    const wide_mask between =
        wide_less(wide_length3(wide_cross3(closest.offset, across)), wide_times(COINCIDENT, size));
    const wide_mask crossed =
        mask_and(mask_and(close, between), wide_within(pose->rotation.z.z, PARALLEL_COSINE));
    *normal = wide_select3(
        crossed, wide_select3(wide_is_negative(wide_dot3(across, *normal)), wide_neg3(across), across),
        *normal);
}

// separation = distance - radius_a - radius_b, and the point is midway between the two surfaces.
static void set_point(const wide_clip_input3 *input, wide_manifold3 *manifold, uint32_t slot,
                      core_point point, wide_vec3 direction, wide_mask kept)
{
    const wide separation = wide_sub(point.distance, wide_add(input->radius_a, input->radius_b));
    const wide_vec3 middle = wide_sub_scaled3(point.on_b, wide_splat(0.5f), point.offset);
    const wide shift = wide_times(0.5f, wide_sub(input->radius_a, input->radius_b));
    kept = mask_and(kept, wide_at_most(separation, input->pair->margin));
    manifold->point[slot] = wide_keep3(kept, wide_add_scaled3(middle, shift, direction));
    manifold->separation[slot] = wide_select(kept, separation, wide_splat(NO_POINT));
}

// Where B's core passes the plane at height z, or its end if it does not get there.
INLINE core_point core_at_height(const wide_clip_input3 *input, wide_segment3 core, wide z,
                                 wide_mask parallel)
{
    const wide rise = wide_select(parallel, core.span.z, wide_splat(1));
    return see_from_a(input, point_along(core, clamp_fraction(wide_div(wide_sub(z, core.tail.z), rise))));
}

INLINE wide_vec3 direction_of(const wide_clip_input3 *input, core_point point, wide_vec3 normal)
{
    return wide_select3(wide_greater(point.distance, input->tolerance), wide_unit3(point.offset), normal);
}

// Capsules that lie along each other touch at both ends of the stretch that they share.
static void spread_points(const wide_clip_input3 *input, core_point closest, wide_manifold3 *manifold)
{
    const wide_segment3 core = capsule_core(&input->pair->b_in_a, input->reach_b);
    const wide_mask parallel =
        mask_and(wide_is_point(manifold->separation[0]),
                 wide_greater(wide_abs(core.span.z), wide_times(2 * PARALLEL_COSINE, input->reach_b)));
    if (!mask_any(parallel))
        return;

    const core_point low = core_at_height(input, core, wide_neg(input->reach_a), parallel);
    const core_point high = core_at_height(input, core, input->reach_a, parallel);
    const wide_mask starts_low = wide_at_most(wide_abs(wide_sub(low.on_b.z, closest.on_b.z)),
                                              wide_abs(wide_sub(high.on_b.z, closest.on_b.z)));
    core_point first = select_core_point(starts_low, low, high);
    const core_point second = select_core_point(starts_low, high, low);
    // Where one capsule lies within the other, an end that is as deep can be in quite another direction.
    const wide_mask level =
        mask_and(wide_at_most(first.distance, wide_add(closest.distance, input->tolerance)),
                 wide_at_least(closest.distance, wide_abs(wide_sub(input->radius_a, input->radius_b))));
    first.distance = closest.distance;
    first = select_core_point(level, first, closest);

    const wide_mask apart =
        wide_greater(wide_abs(wide_sub(first.on_b.z, second.on_b.z)), wide_times(4, input->tolerance));
    const wide_mask agrees =
        wide_at_least(wide_add(wide_dot3(second.offset, manifold->normal), input->tolerance),
                      wide_times(SHARED_NORMAL_COSINE, second.distance));
    set_point(input, manifold, 1, second, direction_of(input, second, manifold->normal),
              mask_and(parallel, mask_and(apart, agrees)));
    const wide_mask spread = wide_is_point(manifold->separation[1]);
    set_point(input, manifold, 0, select_core_point(spread, first, closest),
              wide_select3(spread, direction_of(input, first, manifold->normal), manifold->normal),
              mask_splat(true));

    const wide_word low_end = pack_feature(word_splat(0), word_splat(0), ABUT_VERTEX, ABUT_EDGE);
    const wide_word high_end = pack_feature(word_splat(1), word_splat(0), ABUT_VERTEX, ABUT_EDGE);
    manifold->feature[0] =
        word_select(spread, word_select(starts_low, low_end, high_end), manifold->feature[0]);
    manifold->feature[1] = word_select(spread, word_select(starts_low, high_end, low_end), word_splat(0));
}

void KERNEL(abut3_clip_round)(const wide_clip_input3 *input, wide_manifold3 *manifold)
{
    const wide_pose3 *pose = &input->pair->b_in_a;
    wide_vec3 on_b = pose->position;
    if (input->kind_b == CAPSULE3) {
        const wide_pose3 own = {.position = wide_zero3(), .rotation.z = unit_z()};
        on_b = nearest_to_segment(capsule_core(&own, input->reach_a), capsule_core(pose, input->reach_b));
    }
    const core_point closest = see_from_a(input, on_b);
    const wide radii = wide_add(input->radius_a, input->radius_b);
    const wide_mask apart =
        wide_greater(closest.distance, wide_times(COINCIDENT, wide_add(radii, input->reach_b)));
    manifold->normal = wide_scale3(wide_div_or_zero(wide_splat(1), closest.distance), closest.offset);
    if (input->kind_b == CAPSULE3)
        square_to_cores(input, closest, &manifold->normal);
    if (!mask_all(apart))
        manifold->normal = wide_select3(apart, manifold->normal, escape_direction(input));
    manifold->gap = wide_positive_part(wide_sub(closest.distance, radii));
    manifold->feature[0] =
        pack_feature(word_splat(0), word_splat(0), input->kind_a == CAPSULE3 ? ABUT_EDGE : ABUT_VERTEX,
                     input->kind_b == CAPSULE3 ? ABUT_EDGE : ABUT_VERTEX);
    set_point(input, manifold, 0, closest, manifold->normal, mask_splat(true));
    if (input->kind_b == CAPSULE3)
        spread_points(input, closest, manifold);
}

// A cast is Newton's method on the distance, which is a convex function of the fraction (van den Bergen, "Ray
// Casting against General Convex Objects", 2004). Each step goes to a plane that separates the shapes, so it
// can never pass through one.
#include "pairs.h"

INLINE wide tolerance_of(const pair_bundle *bundle)
{
    return wide_add(wide_splat(QUERY_TOLERANCE * bundle->length_unit),
                    wide_times(QUERY_ROUNDING, wide_add(bundle->side[0].size, bundle->side[1].size)));
}

INLINE wide precision_at(const pair_bundle *bundle, wide_vec3 offset)
{
    const wide size = wide_add(wide_add(bundle->side[0].reach, bundle->side[1].reach), wide_length3(offset));
    return wide_add(wide_splat(QUERY_PRECISION * bundle->length_unit),
                    wide_times(QUERY_PRECISION_ROUNDING, size));
}

INLINE void find_sides(const core_pair *pair, wide_answer *found)
{
    found->behind[0] = mask_and(found->struck, wide_is_negative(wide_dot3(found->normal, pair->facing[0])));
    found->behind[1] = mask_and(found->struck, wide_is_positive(wide_dot3(found->normal, pair->facing[1])));
}

// The closest points of the surfaces, as the pair was last measured.
static void find_points(const core_pair *pair, const wide_leaves side[2], wide_answer *found)
{
    wide_vec3 on_a, across;
    pair->closest(pair, &on_a, &across);
    on_a = wide_add3(side[0].centre, on_a);
    const wide_vec3 towards = wide_unit3(across);
    found->point[0] = wide_add_scaled3(on_a, side[0].radius, towards);
    found->point[1] = wide_sub_scaled3(wide_add3(on_a, across), side[1].radius, towards);
}

void KERNEL(abut_measure_pairs)(core_pair *pair, pair_bundle *bundle)
{
    const wide_leaves *side = bundle->side;
    const wide radii = wide_add(wide_add(side[0].radius, side[1].radius), bundle->margin);
    gap_request request = {.lanes = mask_and(bundle->lanes, pair->solid),
                           .offset = wide_sub3(side[1].centre, side[0].centre),
                           .needs_touch = mask_splat(false),
                           .tolerance = tolerance_of(bundle)};
    request.precision = precision_at(bundle, request.offset);
    request.enough = wide_add(wide_add(bundle->limit, radii), request.tolerance);
    wide_gap gap;
    pair->measure(pair, &request, &gap);

    wide_answer *found = &bundle->found;
    found->value = wide_sub(gap.distance, radii);
    found->inside = mask_but(request.lanes, wide_is_positive(found->value));
    found->struck =
        mask_and(mask_but(request.lanes, found->inside), wide_at_most(found->value, bundle->limit));
    found->normal = gap.normal;
    find_sides(pair, found);
    if (mask_any(found->struck))
        find_points(pair, side, found);
}

// Where a cast has got to. The offset is summed by itself, so that it gains precision as the shapes near.
typedef struct march {
    gap_request request;
    wide fraction;
    wide_gap gap;
    wide_mask moved;
} march;

static void measure_march(core_pair *pair, const pair_bundle *bundle, const wide *goal, march *at)
{
    gap_request *request = &at->request;
    request->precision = precision_at(bundle, request->offset);
    request->enough = wide_add(*goal, request->precision);
    wide_gap gap;
    pair->measure(pair, request, &gap);
    const wide_mask blind =
        mask_and(at->moved, wide_at_most(gap.separation, wide_times(BLIND_PRECISIONS, request->precision)));
    const wide_mask arrived = wide_at_most(gap.separation, request->enough);
    at->gap.normal =
        wide_select3(mask_but(request->lanes, mask_and(blind, arrived)), gap.normal, at->gap.normal);
    at->gap.separation = wide_select(request->lanes, gap.separation, at->gap.separation);
    at->gap.distance = wide_select(request->lanes, gap.distance, at->gap.distance);
}

// Steps the lanes of the request, which have been measured, until their cores are `goal` apart. Gives those
// that get there within the limit. A step stops half the precision short, so that rounding cannot take it
// through a shape that has no thickness.
static uint32_t march_to(core_pair *pair, const pair_bundle *bundle, const wide *goal, const wide *limit,
                         march *at)
{
    gap_request *request = &at->request;
    uint32_t arrived = 0;
    for (uint32_t step = 0; step < MOST_CAST_STEPS; step++) {
        const wide_mask there = wide_at_most(at->gap.separation, request->enough);
        arrived |= mask_bits(mask_and(request->lanes, there));
        const wide closing = wide_neg(wide_dot3(at->gap.normal, bundle->path));
        const wide room = wide_sub(wide_sub(at->gap.separation, *goal), wide_times(0.5f, request->precision));
        const wide advance = wide_div(room, closing), next = wide_add(at->fraction, advance);
        const wide_mask open = mask_and(mask_but(request->lanes, there),
                                        mask_and(wide_is_positive(closing), wide_at_most(next, *limit)));
        request->lanes = open;
        if (!mask_any(open))
            break;
        at->fraction = wide_select(open, next, at->fraction);
        request->offset =
            wide_select3(open, wide_add_scaled3(request->offset, advance, bundle->path), request->offset);
        at->moved = mask_or(at->moved, open);
        measure_march(pair, bundle, goal, at);
    }
    return arrived | mask_bits(request->lanes);
}

// The lanes in which neither side is met from behind.
INLINE wide_mask from_the_front(const core_pair *pair, const pair_bundle *bundle, wide sliding)
{
    const wide_mask of_a = wide_at_most(wide_dot3(pair->facing[0], bundle->path), sliding),
                    of_b = wide_at_least(wide_dot3(pair->facing[1], bundle->path), wide_neg(sliding));
    return mask_and(mask_or(of_a, bundle->two_sided[0]), mask_or(of_b, bundle->two_sided[1]));
}

void KERNEL(abut_cast_pairs)(core_pair *pair, pair_bundle *bundle)
{
    const wide_leaves *side = bundle->side;
    const wide radii = wide_add(side[0].radius, side[1].radius), goal = wide_add(radii, bundle->margin);
    const wide tolerance = tolerance_of(bundle), allowed = wide_times(OVERLAP_TOLERANCES, tolerance);
    const wide sliding = wide_times(SLIDING_SINE, wide_length3(bundle->path));
    const wide_mask lanes =
        mask_and(mask_and(bundle->lanes, pair->solid), from_the_front(pair, bundle, sliding));
    march at = {.request = {.lanes = lanes,
                            .offset = wide_sub3(side[1].centre, side[0].centre),
                            .needs_touch = wide_at_most(radii, allowed),
                            .tolerance = tolerance}};
    measure_march(pair, bundle, &goal, &at);

    wide_answer *found = &bundle->found;
    const wide start = wide_select(wide_is_positive(at.gap.distance), at.gap.distance, at.gap.separation);
    found->inside = mask_and(lanes, wide_less(start, wide_sub(radii, allowed)));
    at.request.lanes = mask_but(lanes, found->inside);
    at.request.needs_touch = mask_splat(false);
    const wide_mask arrived = mask_of_bits(march_to(pair, bundle, &goal, &bundle->limit, &at));

    // It is a graze unless the path goes on to sink by the tolerance, below the tangent plane to begin with.
    const wide closing = wide_neg(wide_dot3(at.gap.normal, bundle->path)), deeper = wide_sub(goal, tolerance);
    const wide whole = wide_splat(1),
               last = wide_sub_mul(at.gap.separation, closing, wide_sub(whole, at.fraction));
    found->struck = mask_and(arrived, mask_and(wide_greater(closing, sliding), wide_less(last, deeper)));
    found->value = at.fraction;
    found->normal = at.gap.normal;
    find_sides(pair, found);
    if (!mask_any(found->struck))
        return;
    find_points(pair, side, found);

    // Where the cores are still apart, the surface may curve away from that plane, as it does at a seam.
    const wide_mask curved = mask_and(found->struck, wide_greater(deeper, allowed));
    at.request.lanes = curved;
    at.request.enough = wide_add(deeper, precision_at(bundle, at.request.offset));
    const wide_mask sinks = mask_of_bits(march_to(pair, bundle, &deeper, &whole, &at));
    found->struck = mask_but(found->struck, mask_but(curved, sinks));
}

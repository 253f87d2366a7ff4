// The distance between two convex cores, by GJK. With both centres at the origin, M = B - A does not change
// as B moves. The distance is that from the target, -offset, to M, so each search starts where the last
// ended.
#include "3d/clip/support.h"
#include "tests.h"
#include "weights.h"

// In A's frame, and in units of `size`, which keeps the simplex's fourth powers in range.
typedef struct solid_pair {
    core_pair base;
    const wide_leaves *side;
    wide_core core[2];
    wide_mat3 b_in_a;
    wide size, scale[2];

    bool started;
    wide_vec3 target;
    simplex triangle; // its direction reaches the closest point
    wide weight[2];
    wide_vec3 on_a[3]; // of each of its points
    uint32_t serial;   // of the latest point, which tells where the simplex put it
    wide_vec3 normal;  // the best so far
    wide plane;        // the least normal·w in M
} solid_pair;

// The point of M with the least normal·w.
INLINE simplex_point find_support(solid_pair *pair, wide_vec3 normal, wide_vec3 *on_a)
{
    const wide_vec3 on_b = core_support(&pair->core[1], wide_neg3(wide_unrotate3(pair->b_in_a, normal)));
    *on_a = wide_scale3(pair->scale[0], core_support(&pair->core[0], normal));
    return (simplex_point){wide_sub3(wide_scale3(pair->scale[1], wide_rotate3(pair->b_in_a, on_b)), *on_a),
                           word_splat(++pair->serial)};
}

INLINE wide_mask is_direction(wide_vec3 a) { return wide_greater(wide_dot3(a, a), wide_splat(0.5f)); }

static void start_simplex(solid_pair *pair)
{
    const wide_vec3 between = wide_unit3(wide_neg3(pair->target));
    pair->normal = wide_select3(is_direction(between), between, unit_z());
    const simplex_point first = find_support(pair, pair->normal, &pair->on_a[0]);
    pair->triangle.point[0] = pair->triangle.point[1] = pair->triangle.point[2] = first;
    pair->on_a[1] = pair->on_a[2] = pair->on_a[0];
    pair->plane = wide_dot3(pair->normal, first.at);
    pair->started = true;
}

INLINE wide separation_of(const solid_pair *pair)
{
    return wide_sub(pair->plane, wide_dot3(pair->normal, pair->target));
}
INLINE wide distance_of(const solid_pair *pair) { return wide_length3(pair->triangle.direction); }

static void weigh(solid_pair *pair) { find_weights(&pair->triangle, pair->target, pair->weight); }

INLINE void grow_simplex(solid_pair *pair, const simplex_point *added, wide_vec3 on_a, wide_mask lanes)
{
    add_point(&pair->triangle, added, lanes);
    UNROLL
    for (uint32_t i = 0; i < 3; i++)
        pair->on_a[i] =
            wide_select3(word_equal(pair->triangle.point[i].vertices, added->vertices), on_a, pair->on_a[i]);
    weigh(pair);
}

// Each new triangle covers the last one's closest point, and is nearer to a target outside M. So one that is
// farther, or has passed to the target's other side, shows that the target is inside.
static void approach(solid_pair *pair, const wide *precision, const wide *enough, uint32_t lanes)
{
    simplex *triangle = &pair->triangle;
    weigh(pair);
    wide distance = distance_of(pair), best = separation_of(pair);
    wide_mask open = mask_of_bits(lanes);
    for (uint32_t step = 0; step < MOST_GAP_STEPS; step++) {
        const wide_vec3 normal = wide_unit3(triangle->direction);
        const wide_mask proven = wide_greater(
            wide_sub(best, *enough), wide_times(PROVEN_GAP, wide_positive_part(wide_sub(distance, *enough))));
        open = mask_and(mask_but(open, proven),
                        mask_and(is_direction(normal), wide_greater(distance, *precision)));
        if (!mask_any(open))
            break;
        wide_vec3 on_a;
        const simplex_point added = find_support(pair, normal, &on_a);
        const wide plane = wide_dot3(normal, added.at),
                   separation = wide_sub(plane, wide_dot3(normal, pair->target));
        // The last normal is truer than its separation can show, so it may fall a little short of the best.
        const wide near_enough = wide_sub(distance, *precision);
        const wide_mask better = mask_and(open, wide_at_least(separation, wide_min(best, near_enough)));
        pair->normal = wide_select3(better, normal, pair->normal);
        pair->plane = wide_select(better, plane, pair->plane);
        best = wide_select(better, separation, best);
        open = mask_and(open, wide_less(best, near_enough));
        if (!mask_any(open))
            break;

        const wide_mask was_face = triangle->is_face;
        grow_simplex(pair, &added, on_a, open);
        const wide next = distance_of(pair);
        const wide_mask passed = mask_and(mask_and(was_face, triangle->is_face),
                                          wide_is_negative(wide_dot3(triangle->direction, normal)));
        const wide_mask inside = mask_or(passed, wide_greater(next, wide_add(distance, *precision)));
        open = mask_but(open, mask_and(inside, wide_is_negative(best)));
        distance = next;
    }
}

// Cores that touch have no direction between them. Moving the target away from M's centre parts them, and
// gives the normal of the face that it was on. The closest points are then found from just above that face.
static void find_touch(solid_pair *pair, const gap_request *request, const wide *precision, wide_mask lanes,
                       wide_gap *gap)
{
    const wide_vec3 target = pair->target;
    const wide parting = wide_times(PARTING_TOLERANCES, request->tolerance), never = wide_splat(FLT_MAX);
    const wide growth =
        wide_min(wide_div(parting, wide_add(pair->side[0].thickness, pair->side[1].thickness)),
                 wide_splat(MOST_PARTING));
    pair->target = wide_select3(lanes, wide_add_scaled3(target, growth, target), target);
    approach(pair, precision, &never, mask_bits(lanes));
    lanes = mask_and(lanes, wide_is_positive(separation_of(pair)));
    pair->target = target;
    gap->normal = wide_select3(lanes, pair->normal, gap->normal);
    gap->separation = wide_select(lanes, separation_of(pair), gap->separation);
    pair->target =
        wide_select3(lanes, wide_sub_scaled3(target, wide_div(parting, pair->size), pair->normal), target);
    approach(pair, precision, &never, mask_bits(lanes));
}

static void measure(core_pair *base, const gap_request *request, wide_gap *gap)
{
    solid_pair *pair = (solid_pair *)base;
    const wide inverse = wide_div(wide_splat(1), pair->size);
    const wide precision = wide_mul(inverse, request->precision), enough = wide_mul(inverse, request->enough);
    const wide_vec3 target =
        wide_scale3(wide_neg(inverse), wide_unrotate3(pair->side[0].axes, request->offset));
    pair->target = pair->started ? wide_select3(request->lanes, target, pair->target) : target;
    if (!pair->started)
        start_simplex(pair);
    approach(pair, &precision, &enough, mask_bits(request->lanes));

    const wide distance = distance_of(pair);
    gap->normal = pair->normal;
    gap->separation = separation_of(pair);
    const wide_mask apart = mask_and(wide_is_positive(gap->separation), wide_greater(distance, precision));
    const wide_mask touching = mask_but(mask_and(request->lanes, request->needs_touch), apart);
    if (mask_any(touching))
        find_touch(pair, request, &precision, touching, gap);
    gap->normal = wide_rotate3(pair->side[0].axes, gap->normal);
    gap->separation = wide_mul(pair->size, gap->separation);
    gap->distance = wide_keep(apart, wide_mul(pair->size, distance));
}

static void closest(const core_pair *base, wide_vec3 *on_a, wide_vec3 *across)
{
    const solid_pair *pair = (const solid_pair *)base;
    const wide_mat3 *axes = &pair->side[0].axes;
    *on_a = wide_scale3(pair->size, wide_rotate3(*axes, blend(pair->on_a, pair->weight)));
    *across = wide_scale3(pair->size, wide_rotate3(*axes, pair->triangle.direction));
}

void KERNEL(abut3_with_cores)(const wide_leaves side[2], pair_task *task, struct pair_bundle *bundle)
{
    wide_vertices vertices[2];
    solid_pair pair;
    pair.base = (core_pair){.measure = measure, .closest = closest, .solid = mask_splat(true)};
    pair.side = side;
    pair.started = false;
    pair.serial = 0;
    pair.b_in_a = (wide_mat3){wide_unrotate3(side[0].axes, side[1].axes.x),
                              wide_unrotate3(side[0].axes, side[1].axes.y),
                              wide_unrotate3(side[0].axes, side[1].axes.z)};
    const wide largest =
        wide_add(wide_max(side[0].reach, side[1].reach), wide_add(side[0].radius, side[1].radius));
    pair.size = wide_max(wide_min(side[0].reach, side[1].reach), wide_times(LEAST_SEARCH_SIZE, largest));
    for (uint32_t i = 0; i < 2; i++) {
        const shape_kind3 kind = core_kind((shape_kind3)side[i].shape[0]->kind);
        gather_core(side[i].shape, kind, gather_shapes(side[i].shape, FLOAT_AT(shape, radius)).y, ALL_LANES,
                    &vertices[i], &pair.core[i]);
        pair.scale[i] = wide_div(side[i].scale, pair.size);
        if (kind != TRIANGLE3)
            continue;
        const wide bend = gather_shapes(side[i].shape, FLOAT_AT(triangle3, corner)).z;
        pair.base.solid = mask_but(pair.base.solid, wide_equal(bend, wide_splat(COLLAPSED_BEND)));
        pair.base.facing[i] = side[i].axes.z;
    }
    task(&pair.base, bundle);
}

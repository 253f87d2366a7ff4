// The axis between a hull and another solid, from their support points alone. The separation along n is
//     s(n) = min over w in M of n·w,   M = B - A,
// and for shapes that are apart, GJK finds its maximum (Gilbert, Johnson and Keerthi, 1988). For shapes that
// overlap, the search aims not at the origin but at a target just outside the best plane so far, as Ross
// Nordby's depth refiner in Bepu does. The target is never inside M, so the simplex is at most a triangle.
// That gives a local maximum. A lane is solved only if the maximum is then shown to be the global one.
#include "hull_gjk.h"

#include "box.h"
#include "hull_lanes.h"
#include "segment.h"

typedef struct minkowski {
    const wide_clip_input3 *input;
    wide scale; // points of M are in units of its size, which keeps their fourth powers in range
    wide_vertices a, b;
} minkowski;

typedef struct simplex_point {
    wide_vec3 at;
    wide_word vertices; // A's index, and B's in the next byte
} simplex_point;

// A triangle of points of M, which may repeat, and its closest point to the target.
typedef struct simplex {
    simplex_point point[3];
    wide_vec3 closest;
    wide_vec3 direction; // from the target to the closest point; of any length
    wide_mask is_face;   // the closest point is inside the triangle
    wide_mask clockwise; // seen from the side that `direction` points to
    wide_mask spare[2];  // otherwise, point 0 or 1 is not on the closest edge; or else point 2 is not
} simplex;

// The point of M with the least n·w.
INLINE simplex_point support(const minkowski *shapes, wide_vec3 direction)
{
    const wide_clip_input3 *input = shapes->input;
    const wide_pose3 *pose = &input->pair->b_in_a;
    const wide_vec3 back = wide_neg3(wide_unrotate3(pose->rotation, direction));
    const wide_word of_a = support_index(&shapes->a, direction);
    wide_word of_b = word_splat(0);
    wide_vec3 on_b;
    if (input->kind_b == HULL3) {
        of_b = support_index(&shapes->b, back);
        on_b = vertex_at(&shapes->b, of_b);
    } else {
        on_b = (wide_vec3){wide_negate_if(wide_is_negative(back.x), input->half_b.x),
                           wide_negate_if(wide_is_negative(back.y), input->half_b.y),
                           wide_negate_if(wide_is_negative(back.z), input->half_b.z)};
    }
    const wide_vec3 at = wide_sub3(wide_apply_pose3(*pose, on_b), vertex_at(&shapes->a, of_a));
    return (simplex_point){wide_scale3(shapes->scale, at), word_or(of_a, word_shift_up(of_b, 8))};
}

// The target projects inside the triangle if N·(y_i × e_i) >= 0 for each corner y_i, taken from the target,
// and the edge e_i that leaves it. Otherwise the closest point is on the nearest edge.
INLINE void find_closest(simplex *triangle, wide_vec3 target)
{
    wide_vec3 edge[3];
    UNROLL
    for (uint32_t i = 0; i < 3; i++)
        edge[i] = wide_sub3(triangle->point[(i + 1) % 3].at, triangle->point[i].at);
    const wide_vec3 normal = wide_cross3(edge[0], edge[1]);
    const wide area = wide_dot3(normal, normal);
    wide_mask inside = wide_greater(area, wide_splat(GJK_LEAST_AREA * GJK_LEAST_AREA)), nearer[3];
    wide least = wide_splat(FLT_MAX);
    wide_vec3 offset = wide_zero3(), along = offset;
    wide along_scale = wide_zero();
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const wide_vec3 tail = wide_sub3(triangle->point[i].at, target);
        inside = mask_and(inside, wide_at_least(wide_dot3(normal, wide_cross3(tail, edge[i])), wide_zero()));
        const wide scale = wide_div_or_zero(wide_splat(-1), wide_dot3(edge[i], edge[i]));
        const wide fraction = wide_mul(scale, wide_dot3(tail, edge[i])), clamped = clamp_fraction(fraction);
        const wide_vec3 own = wide_add_scaled3(tail, clamped, edge[i]);
        const wide squared = wide_dot3(own, own);
        nearer[i] = wide_less(squared, least);
        least = wide_min(squared, least);
        offset = wide_select3(nearer[i], own, offset);
        along = wide_select3(nearer[i], edge[i], along);
        along_scale = wide_select(nearer[i], wide_keep(wide_equal(fraction, clamped), scale), along_scale);
    }
    // Rounding leaves a part along the edge, which would tilt a short offset.
    offset = wide_add_scaled3(offset, wide_mul(along_scale, wide_dot3(offset, along)), along);
    const wide height = wide_dot3(normal, wide_sub3(triangle->point[0].at, target));
    triangle->is_face = inside;
    triangle->clockwise = wide_is_negative(height);
    triangle->direction =
        wide_select3(inside, wide_select3(triangle->clockwise, wide_neg3(normal), normal), offset);
    triangle->closest =
        wide_add3(target, wide_select3(inside, wide_scale3(wide_div(height, area), normal), offset));
    triangle->spare[0] = mask_but(nearer[1], nearer[2]);
    triangle->spare[1] = nearer[2];
}

// A full triangle keeps the edge by which, seen along the direction, a ray from the new point through the
// closest point leaves it. The new triangle then still covers that point, and is nearer to the target there.
INLINE void add_point(simplex *triangle, const simplex_point *added, wide_mask lanes)
{
    const wide_vec3 across = wide_cross3(wide_sub3(triangle->closest, added->at), triangle->direction);
    wide_mask right[3];
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const wide side = wide_dot3(wide_sub3(triangle->point[i].at, added->at), across);
        right[i] = wide_is_positive(wide_negate_if(triangle->clockwise, side));
    }
    wide_mask replaced[3];
    UNROLL
    for (uint32_t i = 0; i < 2; i++)
        replaced[i] = mask_or(mask_and(triangle->is_face, mask_but(right[i + 1], right[(i + 2) % 3])),
                              mask_but(triangle->spare[i], triangle->is_face));
    replaced[2] = mask_not(mask_or(replaced[0], replaced[1]));
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const wide_mask here = mask_and(lanes, replaced[i]);
        simplex_point *point = &triangle->point[i];
        point->at = wide_select3(here, added->at, point->at);
        point->vertices = word_select(here, added->vertices, point->vertices);
    }
}

// M holds the tetrahedron of the triangle and the point `inner`. If that holds the ball of radius `depth`
// about the origin, the shapes overlap by at least `depth` along every axis.
INLINE wide_mask holds_ball(const simplex *triangle, wide_vec3 inner, wide depth)
{
    wide_mask holds = triangle->is_face;
    UNROLL
    for (uint32_t i = 0; i < 3; i++) {
        const wide_vec3 tail = triangle->point[i].at;
        const wide_vec3 normal =
            wide_cross3(wide_sub3(inner, tail), wide_sub3(triangle->point[(i + 1) % 3].at, tail));
        const wide distance = wide_negate_if(mask_not(triangle->clockwise), wide_dot3(normal, tail));
        holds = mask_and(holds, wide_greater(distance, wide_mul(depth, wide_length3(normal))));
    }
    return holds;
}

void KERNEL(abut3_hull_gjk)(const wide_clip_input3 *input, const wide_vec3 *guess, uint32_t lanes,
                            wide_gjk_result *result)
{
    minkowski shapes;
    const wide size = wide_add(input->reach_a, input->reach_b);
    shapes.input = input;
    shapes.scale = wide_div(wide_splat(1), size);
    gather_vertices(input->pair->a, lanes, &shapes.a);
    if (input->kind_b == HULL3)
        gather_vertices(input->pair->b, lanes, &shapes.b);
    const wide tolerance = wide_mul(shapes.scale, input->tolerance);
    const wide precision = wide_add(wide_times(GJK_PRECISION, tolerance), wide_splat(GJK_ROUNDING));
    const wide standoff = wide_times(GJK_STANDOFF, precision);
    const wide margin = wide_mul(shapes.scale, wide_add(input->pair->margin, input->radius_b));

    const simplex_point first = support(&shapes, *guess);
    wide_axis3 best = {*guess, wide_dot3(*guess, first.at)};
    wide_word vertices = first.vertices;
    wide_vec3 target = wide_scale3(wide_min(wide_sub(best.separation, standoff), wide_zero()), best.normal);
    const wide_mask none = mask_splat(false);
    simplex triangle = {{first, first, first}, first.at, wide_sub3(first.at, target), none, none,
                        {none, none}};
    wide_mask open = mask_and(mask_of_bits(lanes), wide_at_most(best.separation, margin)), converged = none;
    for (uint32_t step = 0; step < GJK_MOST_STEPS && mask_any(open); step++) {
        const simplex_point added = support(&shapes, triangle.direction);
        const wide_vec3 normal = wide_unit3(triangle.direction);
        const wide separation = wide_dot3(normal, added.at);
        const wide_mask valid = mask_and(open, wide_greater(wide_dot3(normal, normal), wide_splat(0.5f)));
        const wide_mask stalled = mask_and(
            valid, wide_at_least(wide_add(separation, precision), wide_dot3(normal, triangle.closest)));
        const wide_mask better = mask_or(stalled, mask_and(valid, wide_greater(separation, best.separation)));
        best = select_axis(better, (wide_axis3){normal, separation}, best);
        vertices = word_select(better, added.vertices, vertices);
        target = wide_scale3(wide_min(wide_sub(best.separation, standoff), wide_zero()), best.normal);

        const wide_mask on_face = mask_and(stalled, triangle.is_face);
        add_point(&triangle, &added, mask_but(open, on_face));
        find_closest(&triangle, target);
        const wide_mask tight =
            wide_at_most(wide_length3(triangle.closest), wide_add(separation, wide_times(2, precision)));
        converged =
            mask_or(converged, mask_or(mask_and(on_face, triangle.is_face), mask_and(stalled, tight)));
        open = mask_but(mask_and(valid, wide_at_most(best.separation, margin)), converged);
    }

    const wide depth = wide_neg(wide_add_mul(best.separation, wide_splat(GJK_DEPTH_ERROR), tolerance));
    const wide_vec3 inner = wide_scale3(shapes.scale, input->pair->b_in_a.position);
    const wide_mask global = mask_or(wide_is_negative(depth), holds_ball(&triangle, inner, depth));
    result->axis = (wide_axis3){best.normal, wide_mul(size, best.separation)};
    result->vertices = vertices;
    result->solved = mask_and(mask_of_bits(lanes),
                              mask_or(wide_greater(best.separation, margin), mask_and(converged, global)));
}

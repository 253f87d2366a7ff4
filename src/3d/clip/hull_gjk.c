// The axis between a hull and another solid, from their support points alone. The separation along n is
//     s(n) = min over w in M of n·w,   M = B - A,
// and for shapes that are apart, GJK finds its maximum (Gilbert, Johnson and Keerthi, 1988). For shapes that
// overlap, the search aims not at the origin but at a target just outside the best plane so far, as Ross
// Nordby's depth refiner in Bepu does. The target is never inside M, so the simplex is at most a triangle.
// That gives a local maximum. A lane is solved only if the maximum is then shown to be the global one.
#include "hull_gjk.h"

#include "box.h"
#include "hull_lanes.h"
#include "simplex.h"

typedef struct minkowski {
    const wide_clip_input3 *input;
    wide scale; // points of M are in units of its size, which keeps their fourth powers in range
    wide_vertices a, b;
} minkowski;

// The index of a box's corner has a bit for each axis along which it is negative. A capsule is a thin box.
INLINE wide_vec3 corner_of_b(const minkowski *shapes, wide_word index)
{
    const wide_vec3 half = shapes->input->half_b;
    if (shapes->input->kind_b == HULL3)
        return vertex_at(&shapes->b, index);
    return (wide_vec3){wide_negate_if(word_matches(index, 1, 1), half.x),
                       wide_negate_if(word_matches(index, 2, 2), half.y),
                       wide_negate_if(word_matches(index, 4, 4), half.z)};
}

INLINE simplex_point point_between(const minkowski *shapes, wide_word of_a, wide_word of_b, wide_vec3 on_b)
{
    const wide_vec3 at =
        wide_sub3(wide_apply_pose3(shapes->input->pair->b_in_a, on_b), vertex_at(&shapes->a, of_a));
    return (simplex_point){wide_scale3(shapes->scale, at), word_or(of_a, word_shift_up(of_b, 8))};
}

// The point of M with the least n·w.
INLINE simplex_point support(const minkowski *shapes, wide_vec3 direction)
{
    const wide_clip_input3 *input = shapes->input;
    const wide_vec3 ahead = wide_unrotate3(input->pair->b_in_a.rotation, direction);
    const wide_word of_a = support_index(&shapes->a, direction);
    if (input->kind_b == HULL3) {
        const wide_word of_b = support_index(&shapes->b, wide_neg3(ahead));
        return point_between(shapes, of_a, of_b, vertex_at(&shapes->b, of_b));
    }
    const wide_mask x = wide_is_positive(ahead.x), y = wide_is_positive(ahead.y),
                    z = wide_is_positive(ahead.z);
    return point_between(shapes, of_a, word_or(word_flag(x, 1), word_or(word_flag(y, 2), word_flag(z, 4))),
                         (wide_vec3){wide_negate_if(x, input->half_b.x), wide_negate_if(y, input->half_b.y),
                                     wide_negate_if(z, input->half_b.z)});
}

INLINE wide_word byte_of(wide_word a, uint32_t byte)
{
    return word_and(word_shift_down(a, 8 * byte), word_splat(UINT8_MAX));
}

static void resume_simplex(const minkowski *shapes, const wide_vec3 *target, simplex *triangle)
{
    const wide_simplex3 *last = &shapes->input->pair->last_simplex;
    for (uint32_t i = 0; i < 3; i++) {
        const wide_word of_b = byte_of(last->b, i);
        triangle->point[i] = point_between(shapes, byte_of(last->a, i), of_b, corner_of_b(shapes, of_b));
    }
    find_closest(triangle, *target);
}

// The vertices of A, or with `byte` 1 those of B.
INLINE wide_word pack_vertices(const simplex *triangle, uint32_t byte, wide_mask lanes)
{
    wide_word packed = word_splat(0);
    UNROLL
    for (uint32_t i = 0; i < 3; i++)
        packed = word_or(packed, word_shift_up(byte_of(triangle->point[i].vertices, byte), 8 * i));
    return word_select(lanes, packed, word_splat(0));
}

// Whether the shapes are too far apart along the axis, whose separation is scaled, to need points.
INLINE wide_mask is_far(const wide_clip_input3 *input, wide size, wide_axis3 axis)
{
    return mask_not(
        may_meet(input->pair, axis.normal, wide_sub(wide_mul(size, axis.separation), input->radius_b)));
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

    const simplex_point first = support(&shapes, *guess);
    wide_axis3 best = {*guess, wide_dot3(*guess, first.at)};
    wide_word vertices = first.vertices;
    wide_vec3 target = wide_scale3(wide_min(wide_sub(best.separation, standoff), wide_zero()), best.normal);
    const wide_mask none = mask_splat(false);
    simplex triangle = {{first, first, first}, first.at, wide_sub3(first.at, target), none, none,
                        {none, none}};
    wide_mask open = mask_but(mask_of_bits(lanes), is_far(input, size, best)), converged = none;
    const wide_mask searched = open;
    if (input->pair->warm && mask_any(open))
        resume_simplex(&shapes, &target, &triangle);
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
        open = mask_but(valid, mask_or(is_far(input, size, best), converged));
    }

    const wide depth = wide_neg(wide_add_mul(best.separation, wide_splat(GJK_DEPTH_ERROR), tolerance));
    const wide_vec3 inner = wide_scale3(shapes.scale, input->pair->b_in_a.position);
    const wide_mask global = mask_or(wide_is_negative(depth), holds_ball(&triangle, inner, depth));
    result->axis = (wide_axis3){best.normal, wide_mul(size, best.separation)};
    result->vertices = vertices;
    result->simplex =
        (wide_simplex3){pack_vertices(&triangle, 0, searched), pack_vertices(&triangle, 1, searched)};
    result->solved =
        mask_and(mask_of_bits(lanes), mask_or(is_far(input, size, best), mask_and(converged, global)));
}

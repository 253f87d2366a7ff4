// A segment of a chain against a circle or a polygon. The segment pushes only along directions that the
// whole chain could: its own normal, and those that fan round a convex seam to its neighbour's. Other axes
// are left out of the search, not corrected after it, so a body that has sunk into a seam keeps a support.
#include "circle.h"
#include "patch.h"

typedef struct wide_segment {
    wide_outline outline;
    wide_face front;    // from vertex 1 back to vertex 0
    wide_vec2 limit[2]; // of the seam at each vertex
    wide overhang[2];
} wide_segment;

INLINE void gather_segment(wide_segment *segment, const shape *const shapes[LANES])
{
    wide_outline *outline = &segment->outline;
    gather_outline(outline, shapes, NULL);
    segment->front =
        (wide_face){outline->vertex[CHAIN_FRONT], outline->vertex[CHAIN_BACK], outline->normal[CHAIN_FRONT],
                    word_splat(CHAIN_FRONT), word_splat(CHAIN_BACK)};
    UNROLL
    for (size_t end = 0; end < 2; end++) {
        const wide_quad seam = gather_quad(shapes, offsetof(shape2, chain.seams) + end * sizeof(seam2));
        segment->limit[end] = wide_first2(seam);
        segment->overhang[end] = seam.z;
    }
}

// Lanes in which a direction, or a point from the segment's centre, leans towards vertex 1.
INLINE wide_mask leans_forward(const wide_segment *segment, wide_vec2 direction)
{
    return wide_is_positive(wide_cross2(direction, segment->front.normal));
}

// How far a vector from a seam lies outside the seam's normal cone; negative inside.
INLINE wide outside_cone(const wide_segment *segment, wide_vec2 vector)
{
    return wide_select(leans_forward(segment, vector), wide_cross2(vector, segment->limit[1]),
                       wide_cross2(segment->limit[0], vector));
}

INLINE wide overhang_towards(const wide_segment *segment, wide_vec2 point)
{
    return wide_select(leans_forward(segment, point), segment->overhang[1], segment->overhang[0]);
}

// Takes the points out of `rejected` lanes, and of those where B's centre is behind the segment. `apart` runs
// between the skins. A lane left without points gives the axis that B has farthest to come along.
INLINE void keep_front_points(const wide_pair2 *pair, const wide_segment *segment, wide_axis apart,
                              wide_mask rejected, wide_manifold2 *manifold)
{
    const wide behind =
        wide_dot2(segment->front.normal, wide_sub2(segment->front.from, pair->b_in_a.position));
    const wide_mask out_of_reach =
        mask_or(wide_is_positive(behind), wide_greater(apart.separation, pair->margin));
    const wide_mask empty =
        mask_or(mask_or(rejected, out_of_reach), mask_not(wide_is_point(manifold->separation[0])));
    UNROLL
    for (size_t i = 0; i < 2; i++)
        manifold->separation[i] = wide_select(empty, wide_splat(NO_POINT), manifold->separation[i]);
    apart = better_axis(apart, wide_neg2(segment->front.normal), behind);
    manifold->normal = wide_select2(empty, apart.normal, manifold->normal);
    manifold->gap = wide_positive_part(apart.separation);
}

// With q the segment's nearest point to the centre c,
//     normal = (c - q) / |c - q| if that is in a seam's normal cone, and otherwise the segment's own
//     separation = normal · (c - q) - radius
void KERNEL(abut2_clip_chain_circle)(const wide_pair2 *pair, wide_manifold2 *manifold)
{
    const wide_vec2 centre = pair->b_in_a.position;
    const wide radius = gather_summary(pair->b).radius;
    wide_segment segment;
    gather_segment(&segment, pair->a);

    const wide_projection projection = project_on(&segment.front, centre);
    const wide_mask past_end = wide_is_positive(projection.beyond);
    const wide_mask round = mask_and(past_end, wide_is_negative(outside_cone(&segment, projection.offset)));
    const wide_mask off_end =
        mask_but(wide_greater(projection.beyond, overhang_towards(&segment, centre)), round);
    finish_circle(pair, nearest_on_face(&segment.front, projection, round), wide_zero(), radius, manifold);

    const wide_nearest nearest = nearest_on_face(&segment.front, projection, past_end);
    keep_front_points(pair, &segment, (wide_axis){nearest.normal, wide_sub(nearest.height, radius)}, off_end,
                      manifold);
}

// The best of B's faces that would push along a seam's normal cone. `apart`, from A to B, is raised by all of
// them.
INLINE wide_axis best_axis_in_cones(const wide_segment *segment, const wide_outline *b, wide_axis *apart)
{
    wide_axis best = no_axis();
    for (uint32_t i = 0; i < b->count; i++) {
        const wide separation = clearance(&segment->outline, b->vertex[i], b->normal[i]);
        const wide_vec2 push = wide_neg2(b->normal[i]);
        const wide_mask allowed = wide_is_negative(outside_cone(segment, push));
        best = better_axis(best, b->normal[i], wide_select(allowed, separation, wide_splat(-NO_POINT)));
        *apart = better_axis(*apart, push, separation);
    }
    return best;
}

// Lanes in which the neighbour round a convex seam faces B, and separates it clearly better than
// `separation`.
INLINE wide_mask neighbour_takes_over(const wide_segment *segment, const wide_outline *b, wide_vec2 centre,
                                      wide separation)
{
    wide_mask taken = mask_splat(false);
    UNROLL
    for (size_t end = 0; end < 2; end++) {
        const wide_vec2 seam = segment->outline.vertex[end], normal = segment->limit[end];
        const wide bend = wide_abs(wide_cross2(normal, segment->front.normal));
        const wide_mask facing = wide_is_positive(wide_dot2(normal, wide_sub2(centre, seam)));
        const wide_mask better =
            wide_greater(clearance(b, seam, normal), wide_add(separation, segment->overhang[end]));
        taken = mask_or(taken, mask_and(wide_is_positive(bend), mask_and(facing, better)));
    }
    return taken;
}

// Lets the nearest corners meet if their direction is in a normal cone, and raises `apart` by it in any case.
// Gives the lanes whose incident face lies wholly past an end of the segment, over a neighbour.
INLINE wide_mask settle_seam(wide_patch *patch, const wide_segment *segment, const wide_outline *b,
                             wide_axis *apart)
{
    const wide_corner corner = find_corner(patch);
    const wide_vec2 push = wide_select2(patch->flipped, wide_neg2(corner.direction), corner.direction);
    const wide_mask disjoint = mask_or(wide_is_positive(apart->separation), mask_splat(b->count == 2));
    const wide_mask turned =
        meet_at_corner(patch, &corner, disjoint, wide_is_negative(outside_cone(segment, push)));

    // The faces were chosen under the chain's rules, so these corners need not be the nearest of all.
    const wide_vec2 end = wide_select2(leans_forward(segment, push), segment->front.from, segment->front.to);
    const wide_mask has_direction = wide_greater(corner.distance, patch->tolerance);
    *apart =
        better_axis(*apart, push, wide_select(has_direction, clearance(b, end, push), wide_splat(-NO_POINT)));
    patch->distance = apart->separation;
    return mask_and(mask_but(patch->beside, turned),
                    wide_greater(corner.beyond, overhang_towards(segment, corner.point)));
}

//     separation = max over allowed axes u (min over B's vertices v (u · v) - max over the ends e (u · e))
//                  - radius
// The allowed axes are the segment's normal, and those of B's faces that push along a seam's normal cone.
void KERNEL(abut2_clip_chain_polygon)(const wide_pair2 *pair, wide_manifold2 *manifold)
{
    wide_segment segment;
    wide_outline b;
    gather_segment(&segment, pair->a);
    gather_outline(&b, pair->b, &pair->b_in_a);

    const wide_axis front = {segment.front.normal, clearance(&b, segment.front.from, segment.front.normal)};
    wide_axis apart = front;
    wide_patch patch;
    const wide_vec2 axis = choose_axis(&patch, front, best_axis_in_cones(&segment, &b, &apart),
                                       tie_tolerance(pair->slop, b.summary.thickness));
    const wide_mask taken = neighbour_takes_over(&segment, &b, pair->b_in_a.position, patch.distance);
    cut_faces(&patch, face_towards(&segment.outline, axis), face_towards(&b, wide_neg2(axis)));
    const wide_mask off_end = settle_seam(&patch, &segment, &b, &apart);
    // A long shape can reach under the segment, clear of it, while its centre is in front.
    const wide_mask underneath = mask_and(wide_greater(apart.separation, patch.tolerance),
                                          wide_less(least_height(&patch), wide_neg(patch.tolerance)));

    finish_patch(&patch, wide_zero(), b.summary.radius, pair->margin, manifold);
    apart.separation = wide_sub(apart.separation, b.summary.radius);
    keep_front_points(pair, &segment, apart, mask_or(taken, mask_or(off_end, underneath)), manifold);
}

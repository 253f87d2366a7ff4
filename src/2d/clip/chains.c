// A segment of a chain against a circle or a polygon. The segment pushes only along directions that the
// whole chain could: its own normal, and those that fan round a convex joint to its neighbour's. Other axes
// are left out of the search, not corrected after it, so a body that has sunk into a joint keeps a support.
#include "circle.h"
#include "patch.h"

typedef struct wide_link {
    wide_outline outline;
    wide_face front;    // from vertex 1 back to vertex 0
    wide_vec2 limit[2]; // of the joint at each vertex
    wide overhang[2];
} wide_link;

INLINE void gather_link(wide_link *link, const shape *const shapes[LANES])
{
    wide_outline *outline = &link->outline;
    gather_outline(outline, shapes, NULL);
    link->front = (wide_face){outline->vertex[CHAIN_FRONT], outline->vertex[CHAIN_BACK],
                              outline->normal[CHAIN_FRONT], word_splat(CHAIN_FRONT), word_splat(CHAIN_BACK)};
    UNROLL
    for (size_t end = 0; end < 2; end++) {
        const wide_quad joint = gather_quad(shapes, offsetof(shape2, chain.joints) + end * sizeof(joint2));
        link->limit[end] = wide_first2(joint);
        link->overhang[end] = joint.z;
    }
}

// Lanes in which a direction, or a point from the segment's centre, leans towards vertex 1.
INLINE wide_mask leans_forward(const wide_link *link, wide_vec2 direction)
{
    return wide_is_positive(wide_cross2(direction, link->front.normal));
}

// How far a vector from a joint lies outside the joint's fan; negative inside.
INLINE wide outside_fan(const wide_link *link, wide_vec2 vector)
{
    return wide_select(leans_forward(link, vector), wide_cross2(vector, link->limit[1]),
                       wide_cross2(link->limit[0], vector));
}

INLINE wide overhang_towards(const wide_link *link, wide_vec2 point)
{
    return wide_select(leans_forward(link, point), link->overhang[1], link->overhang[0]);
}

// Takes the points out of `rejected` lanes, and of those where B's centre is behind the segment. `apart` runs
// between the skins. A lane left without points gives the axis that B has farthest to come along.
INLINE void apply_rules(const wide_pair2 *pair, const wide_link *link, wide_axis apart, wide_mask rejected,
                        wide_manifold2 *manifold)
{
    const wide behind = wide_dot2(link->front.normal, wide_sub2(link->front.from, pair->b_in_a.position));
    const wide_mask out_of_reach =
        mask_or(wide_is_positive(behind), wide_greater(apart.separation, pair->margin));
    const wide_mask empty =
        mask_or(mask_or(rejected, out_of_reach), mask_not(wide_is_point(manifold->separation[0])));
    UNROLL
    for (size_t i = 0; i < 2; i++)
        manifold->separation[i] = wide_select(empty, wide_splat(NO_POINT), manifold->separation[i]);
    apart = better_axis(apart, wide_neg2(link->front.normal), behind);
    manifold->normal = wide_select2(empty, apart.normal, manifold->normal);
    manifold->gap = wide_positive_part(apart.separation);
}

void KERNEL(abut2_clip_chain_circle)(const wide_pair2 *pair, wide_manifold2 *manifold)
{
    const wide_vec2 centre = pair->b_in_a.position;
    const wide radius = gather_summary(pair->b).radius;
    wide_link link;
    gather_link(&link, pair->a);

    const wide_bearing bearing = bearing_from(&link.front, centre);
    const wide_mask past_end = wide_is_positive(bearing.beyond);
    const wide_mask round = mask_and(past_end, wide_is_negative(outside_fan(&link, bearing.offset)));
    const wide_mask off_end = mask_but(wide_greater(bearing.beyond, overhang_towards(&link, centre)), round);
    finish_touch(pair, touch_face(&link.front, bearing, round), wide_zero(), radius, manifold);

    const wide_touch nearest = touch_face(&link.front, bearing, past_end);
    apply_rules(pair, &link, (wide_axis){nearest.normal, wide_sub(nearest.height, radius)}, off_end,
                manifold);
}

// The best of B's faces that would push along a joint's fan. `apart`, from A to B, is raised by all of them.
INLINE wide_axis best_axis_in_fans(const wide_link *link, const wide_outline *b, wide_axis *apart)
{
    wide_axis best = no_axis();
    for (uint32_t i = 0; i < b->count; i++) {
        const wide separation = clearance(&link->outline, b->vertex[i], b->normal[i]);
        const wide_vec2 push = wide_neg2(b->normal[i]);
        const wide_mask allowed = wide_is_negative(outside_fan(link, push));
        best = better_axis(best, b->normal[i], wide_select(allowed, separation, wide_splat(-NO_POINT)));
        *apart = better_axis(*apart, push, separation);
    }
    return best;
}

// Lanes in which the neighbour round a convex joint faces B, and separates it clearly better than
// `separation`.
INLINE wide_mask neighbour_takes_over(const wide_link *link, const wide_outline *b, wide_vec2 centre,
                                      wide separation)
{
    wide_mask taken = mask_splat(false);
    UNROLL
    for (size_t end = 0; end < 2; end++) {
        const wide_vec2 joint = link->outline.vertex[end], normal = link->limit[end];
        const wide bend = wide_abs(wide_cross2(normal, link->front.normal));
        const wide_mask facing = wide_is_positive(wide_dot2(normal, wide_sub2(centre, joint)));
        const wide_mask better =
            wide_greater(clearance(b, joint, normal), wide_add(separation, link->overhang[end]));
        taken = mask_or(taken, mask_and(wide_is_positive(bend), mask_and(facing, better)));
    }
    return taken;
}

// Lets the nearest corners meet if their direction is in a fan, and raises `apart` by it in any case. Gives
// the lanes whose incident face lies wholly past an end of the segment, over a neighbour.
INLINE wide_mask settle_joint(wide_patch *patch, const wide_link *link, const wide_outline *b,
                              wide_axis *apart)
{
    const wide_corner corner = find_corner(patch);
    const wide_vec2 push = wide_select2(patch->flipped, wide_neg2(corner.direction), corner.direction);
    const wide_mask disjoint = mask_or(wide_is_positive(apart->separation), mask_splat(b->count == 2));
    const wide_mask turned =
        meet_at_corner(patch, &corner, disjoint, wide_is_negative(outside_fan(link, push)));

    // The faces were chosen under the chain's rules, so these corners need not be the nearest of all.
    const wide_vec2 end = wide_select2(leans_forward(link, push), link->front.from, link->front.to);
    const wide_mask has_direction = wide_greater(corner.distance, patch->tolerance);
    *apart =
        better_axis(*apart, push, wide_select(has_direction, clearance(b, end, push), wide_splat(-NO_POINT)));
    patch->distance = apart->separation;
    return mask_and(mask_but(patch->beside, turned),
                    wide_greater(corner.beyond, overhang_towards(link, corner.point)));
}

void KERNEL(abut2_clip_chain_polygon)(const wide_pair2 *pair, wide_manifold2 *manifold)
{
    wide_link link;
    wide_outline b;
    gather_link(&link, pair->a);
    gather_outline(&b, pair->b, &pair->b_in_a);

    const wide_axis front = {link.front.normal, clearance(&b, link.front.from, link.front.normal)};
    wide_axis apart = front;
    wide_patch patch;
    const wide_vec2 axis = choose_axis(&patch, front, best_axis_in_fans(&link, &b, &apart),
                                       tie_tolerance(pair->slop, b.summary.thickness));
    const wide_mask taken = neighbour_takes_over(&link, &b, pair->b_in_a.position, patch.distance);
    cut_faces(&patch, face_towards(&link.outline, axis), face_towards(&b, wide_neg2(axis)));
    const wide_mask off_end = settle_joint(&patch, &link, &b, &apart);
    // A long shape can reach under the segment, clear of it, while its centre is in front.
    const wide_mask underneath = mask_and(wide_greater(apart.separation, patch.tolerance),
                                          wide_less(least_height(&patch), wide_neg(patch.tolerance)));

    finish_patch(&patch, wide_zero(), b.summary.radius, pair->margin, manifold);
    apart.separation = wide_sub(apart.separation, b.summary.radius);
    apply_rules(pair, &link, apart, mask_or(taken, mask_or(off_end, underneath)), manifold);
}

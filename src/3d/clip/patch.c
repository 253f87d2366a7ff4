// Looking along the axis, the overlap of two convex faces has three kinds of corner: B's corners inside A,
// crossings of their edges, and A's corners inside B. Every lane tries them all, so no list changes length.
#include "patch.h"

#include "segment.h"

enum {
    MAX_CANDIDATES = 3 * ABUT3_MAX_VERTICES + 2 * MOST_FRINGE_CORNERS
};

typedef struct patch {
    wide radius, tolerance;
    wide least_allowed, least; // separations
    uint32_t count;
    wide_candidate3 candidates[MAX_CANDIDATES];
} patch;

// A face's plane, as a height over the view: z = base - x * at.x - y * at.y.
typedef struct slope {
    wide x, y, base;
    wide_mask valid;
} slope;

// The line of an edge. Neither the distance nor the allowance is divided by its length, and so the repeated
// corners of a short face shut nothing out.
typedef struct side {
    wide x, y, offset, allowance;
} side;

INLINE slope slope_of(const wide_face3 *face, wide_mask valid)
{
    const wide scale = wide_div(wide_splat(1), face->normal.z);
    return (slope){wide_mul(scale, face->normal.x), wide_mul(scale, face->normal.y),
                   wide_mul(scale, face->offset), valid};
}

INLINE wide height_on(slope plane, wide_vec3 at)
{
    return wide_sub_mul(wide_sub_mul(plane.base, plane.x, at.x), plane.y, at.y);
}

// The outside is to the right.
INLINE side side_between(wide_vec3 from, wide_vec3 to, wide tolerance)
{
    const wide x = wide_sub(to.y, from.y), y = wide_sub(from.x, to.x);
    return (side){x, y, wide_add_mul(wide_mul(x, from.x), y, from.y),
                  wide_mul(tolerance, wide_max(wide_abs(x), wide_abs(y)))};
}

INLINE wide distance_outside(const side *line, wide_vec3 at)
{
    return wide_sub(wide_add_mul(wide_mul(line->x, at.x), line->y, at.y), line->offset);
}

// `on_b` is on B's core, over a point of A at this height.
INLINE void add_candidate(patch *found, wide_mask valid, wide_vec3 on_b, wide height, wide_word feature)
{
    const wide apart = wide_max(wide_sub(wide_sub(on_b.z, height), found->radius), found->least_allowed);
    const wide separation = wide_select(valid, apart, wide_splat(NO_POINT));
    const wide middle = wide_sub_mul(wide_sub(on_b.z, found->radius), wide_splat(0.5f), apart);
    found->candidates[found->count] = (wide_candidate3){{on_b.x, on_b.y, middle}, separation, feature};
    found->count += mask_any(valid);
    found->least = wide_min(found->least, separation);
}

// Adds the start of one of B's edges, or where it enters A; and where it leaves (Cyrus and Beck). With d the
// distance outside a side, the edge crosses that side at the fraction d(start) / (d(start) - d(end)).
INLINE void clip_edge(patch *found, const wide_face3 *a, const side *sides, slope plane,
                      const wide_corner3 corner[2])
{
    const wide zero = wide_zero(), one = wide_splat(1);
    wide enter = zero, leave = one;
    wide_word entered = word_splat(0), left = word_splat(0);
    wide_mask starts_outside = mask_splat(false), crosses = plane.valid;
    for (uint32_t i = 0; i < a->count; i++) {
        const wide from = distance_outside(&sides[i], corner[0].at),
                   to = distance_outside(&sides[i], corner[1].at);
        const wide_mask from_out = wide_greater(from, sides[i].allowance);
        const wide_mask to_out = wide_greater(to, sides[i].allowance);
        const wide crossing = wide_div(from, wide_sub(from, to));
        const wide later = wide_keep(from_out, crossing), sooner = wide_select(to_out, crossing, one);
        entered = word_select(wide_greater(later, enter), a->corner[i].index, entered);
        left = word_select(wide_less(sooner, leave), a->corner[i].index, left);
        enter = wide_max(later, enter);
        leave = wide_min(sooner, leave);
        starts_outside = mask_or(starts_outside, from_out);
        crosses = mask_but(crosses, mask_and(from_out, to_out));
    }
    crosses = mask_and(crosses, wide_less(enter, leave));

    const wide_segment3 edge = {corner[0].at, wide_sub3(corner[1].at, corner[0].at)};
    const wide_vec3 first = point_along(edge, enter), last = point_along(edge, leave);
    add_candidate(found, mask_or(crosses, mask_but(plane.valid, starts_outside)), first,
                  height_on(plane, first),
                  word_select(starts_outside, pack_feature(entered, corner->index, ABUT_EDGE, ABUT_EDGE),
                              pack_feature(a->index, corner->index, ABUT_FACE, ABUT_VERTEX)));
    add_candidate(found, mask_and(crosses, wide_less(leave, one)), last, height_on(plane, last),
                  pack_feature(left, corner->index, ABUT_EDGE, ABUT_EDGE));
}

// How far beside a face a corner may be. Its height comes from the face's plane, so a steep face allows less.
INLINE wide allowance_on(const patch *found, const wide_face3 *face)
{
    return wide_mul(found->tolerance, wide_abs(face->normal.z));
}

static void add_points_of_b(patch *found, const wide_face3 *a, const wide_face3 *b, const wide_query3 *query)
{
    const wide allowance = wide_add(allowance_on(found, a), query->overhang);
    const slope plane =
        slope_of(a, mask_and(query->near, wide_greater(a->normal.z, wide_splat(EDGE_ON_COSINE))));
    side sides[ABUT3_MAX_VERTICES];
    for (uint32_t i = 0; i < a->count; i++)
        sides[i] = side_between(a->corner[i].at, a->corner[i + 1].at, allowance);
    for (uint32_t i = 0; i < b->count; i++)
        clip_edge(found, a, sides, plane, &b->corner[i]);
}

static void add_corners_of_a(patch *found, const wide_face3 *a, const wide_face3 *b, wide_mask near)
{
    const slope plane = slope_of(b, mask_and(near, wide_less(b->normal.z, wide_splat(-EDGE_ON_COSINE))));
    if (!mask_any(plane.valid))
        return;
    side sides[ABUT3_MAX_VERTICES];
    for (uint32_t i = 0; i < b->count; i++)
        sides[i] = side_between(b->corner[i + 1].at, b->corner[i].at, allowance_on(found, b));
    for (uint32_t i = 0; i < a->count; i++) {
        const wide_vec3 at = a->corner[i].at;
        wide_mask inside = plane.valid;
        for (uint32_t j = 0; j < b->count; j++)
            inside = mask_and(inside, wide_at_most(distance_outside(&sides[j], at), sides[j].allowance));
        add_candidate(found, inside, (wide_vec3){at.x, at.y, height_on(plane, at)}, at.z,
                      pack_feature(a->corner[i].index, b->index, ABUT_VERTEX, ABUT_FACE));
    }
}

// Adds the corners of one side's fringe that are over the other side's face. Gives
// the lanes that have any.
static wide_mask add_fringe(patch *found, const wide_fringe3 *fringe, const wide_mat3 *view, bool of_b,
                            const wide_face3 *other)
{
    const slope plane = slope_of(
        other, wide_greater(of_b ? other->normal.z : wide_neg(other->normal.z), wide_splat(STEEP_COSINE)));
    wide_mask any = mask_splat(false);
    for (uint32_t i = 0; i < fringe->count; i++) {
        const wide_vec3 at = wide_unrotate3(*view, fringe->corner[i].at);
        const wide_word index = fringe->corner[i].index;
        wide_mask inside = mask_and(plane.valid, fringe->has[i]);
        for (uint32_t j = 0; j < other->count; j++) {
            const side line =
                side_between(other->corner[j + !of_b].at, other->corner[j + of_b].at, wide_zero());
            inside = mask_and(inside, wide_at_most(distance_outside(&line, at), wide_zero()));
        }
        if (of_b)
            add_candidate(found, inside, at, height_on(plane, at),
                          pack_feature(other->index, index, ABUT_FACE, ABUT_VERTEX));
        else
            add_candidate(found, inside, (wide_vec3){at.x, at.y, height_on(plane, at)}, at.z,
                          pack_feature(index, other->index, ABUT_VERTEX, ABUT_FACE));
        any = mask_or(any, inside);
    }
    return any;
}

// Gives the lanes in which the face has this edge.
INLINE wide_mask edge_of(const wide_face3 *face, uint32_t index, wide_segment3 *edge)
{
    const wide_corner3 *corner = &face->corner[index];
    *edge = (wide_segment3){corner[0].at, wide_sub3(corner[1].at, corner[0].at)};
    return mask_not(word_equal(corner[0].index, corner[1].index));
}

// Where the overlap misses the closest point, that lies between the edges of the faces.
static void add_closest_edges(patch *found, const wide_face3 *a, const wide_face3 *b, wide separation,
                              wide_mask missed)
{
    wide least = wide_splat(FLT_MAX);
    wide_candidate3 closest = {wide_zero3(), separation, word_splat(0)};
    for (uint32_t i = 0; i < (b->count == 2 ? 1 : b->count); i++) {
        wide_segment3 of_a, of_b;
        const wide_mask is_edge = edge_of(b, i, &of_b);
        for (uint32_t j = 0; j < a->count; j++) {
            const wide_mask both = mask_and(is_edge, edge_of(a, j, &of_a));
            const wide_vec3 on_b = nearest_to_segment(of_a, of_b), offset = offset_from(of_a, on_b);
            const wide squared = wide_dot3(offset, offset);
            const wide_mask nearer = mask_and(both, wide_less(squared, least));
            least = wide_select(nearer, squared, least);
            closest.at = wide_select3(nearer, wide_sub_scaled3(on_b, wide_splat(0.5f), offset), closest.at);
            closest.feature = word_select(
                nearer, pack_feature(a->corner[j].index, b->corner[i].index, ABUT_VERTEX, ABUT_VERTEX),
                closest.feature);
        }
    }
    // Rounding alone can make a large face miss by a little, and then its edges are far from the contact.
    const wide depth = wide_positive_part(wide_neg(wide_add(separation, found->radius)));
    const wide plausible = wide_max(wide_add(found->least, found->radius), wide_add(depth, found->tolerance));
    const wide_mask valid = mask_and(missed, wide_less(wide_sqrt(least), plausible));
    closest.at.z = wide_sub_mul(closest.at.z, wide_splat(0.5f), found->radius);
    closest.separation = wide_select(valid, separation, wide_splat(NO_POINT));
    found->candidates[found->count++] = closest;
}

// The corner of B that gave the separation along a triangle's normal, though it is beside the triangle.
static void add_lowest_corner(patch *found, const wide_face3 *a, const wide_face3 *b, wide separation,
                              wide_mask lanes)
{
    wide_corner3 lowest = b->corner[0];
    for (uint32_t i = 1; i < b->count; i++) {
        const wide_mask lower = wide_less(b->corner[i].at.z, lowest.at.z);
        lowest = (wide_corner3){wide_select3(lower, b->corner[i].at, lowest.at),
                                word_select(lower, b->corner[i].index, lowest.index)};
    }
    lowest.at.z = wide_sub(lowest.at.z, wide_add_mul(found->radius, wide_splat(0.5f), separation));
    found->candidates[found->count++] =
        (wide_candidate3){lowest.at, wide_select(lanes, separation, wide_splat(NO_POINT)),
                          pack_feature(a->index, lowest.index, ABUT_FACE, ABUT_VERTEX)};
}

static void swap_faces(wide_mask swapped, wide_face3 *a, wide_face3 *b)
{
    const uint32_t count = a->count > b->count ? a->count : b->count;
    for (uint32_t i = count + 1; i-- > 0;) {
        const wide_corner3 of_a = a->corner[i < a->count ? i : 0], of_b = b->corner[i < b->count ? i : 0];
        a->corner[i] = (wide_corner3){wide_select3(swapped, of_b.at, of_a.at),
                                      word_select(swapped, of_b.index, of_a.index)};
        b->corner[i] = (wide_corner3){wide_select3(swapped, of_a.at, of_b.at),
                                      word_select(swapped, of_a.index, of_b.index)};
    }
    a->count = b->count = count;
    const wide_quad plane_a = wide_join3(a->normal, a->offset), plane_b = wide_join3(b->normal, b->offset);
    const wide_word index_a = a->index;
    a->normal = wide_select3(swapped, wide_first3(plane_b), a->normal);
    b->normal = wide_select3(swapped, wide_first3(plane_a), b->normal);
    a->offset = wide_select(swapped, plane_b.w, a->offset);
    b->offset = wide_select(swapped, plane_a.w, b->offset);
    a->index = word_select(swapped, b->index, index_a);
    b->index = word_select(swapped, index_a, b->index);
}

// A face with more corners than a manifold holds, which stands on its rim.
INLINE wide_mask stands_on_rim(const wide_clip_input3 *input, const wide_query3 *query, bool of_b,
                               const wide_face3 *face)
{
    if ((of_b ? input->kind_b : input->kind_a) != HULL3 || face->count <= 4)
        return mask_splat(false);
    const wide sine = wide_length3(wide_cross3(face->normal, query->axis.normal));
    const wide_mask tilted = mask_or(
        wide_greater(sine, wide_splat(FLAT_FACE_SINE)),
        wide_greater(wide_mul(sine, of_b ? input->reach_b : input->reach_a), wide_splat(input->pair->slop)));
    return mask_but(tilted, word_equal(face->corner[4].index, face->corner[0].index));
}

static void view_face(const wide_mat3 *view, wide_face3 *face)
{
    face->normal = wide_unrotate3(*view, face->normal);
    for (uint32_t i = 0; i < face->count; i++)
        face->corner[i].at = wide_unrotate3(*view, face->corner[i].at);
    face->corner[face->count].at = face->corner[0].at;
}

// A triangle's normal is preferred to an axis that is slightly better. The hull's face across that normal
// then need not be the one that meets the triangle. Replaces both faces.
static void add_points_of_true_axis(patch *found, const wide_clip_input3 *input, const wide_query3 *query,
                                    const wide_mat3 *view, wide_face3 *a, wide_face3 *b, wide_mask lanes)
{
    wide_query3 unbiased = *query;
    unbiased.axis = query->gap;
    unbiased.near = lanes;
    KERNEL(abut3_find_faces)(input, &unbiased, a, b);
    view_face(view, a);
    view_face(view, b);
    add_corners_of_a(found, a, b, lanes);
    lanes = mask_and(lanes, wide_greater(found->least, wide_add(query->axis.separation, input->tolerance)));
    if (mask_any(lanes))
        add_closest_edges(found, a, b, query->axis.separation, lanes);
}

void KERNEL(abut3_clip_faces)(const wide_clip_input3 *input, const wide_query3 *query, wide_face3 *a,
                              wide_face3 *b, wide_manifold3 *manifold)
{
    const wide_axis3 *axis = &query->axis;
    const wide cosine_a = wide_dot3(a->normal, axis->normal),
               cosine_b = wide_neg(wide_dot3(b->normal, axis->normal));
    const wide_mask swapped = mask_and(mask_and(query->near, wide_less(cosine_a, wide_splat(STEEP_COSINE))),
                                       wide_greater(cosine_b, wide_positive_part(cosine_a)));
    wide_fringe3 fringe[2];
    fringe[0].count = fringe[1].count = 0;
    if (input->kind_a == HULL3 && !is_round(input->kind_b))
        KERNEL(abut3_find_fringe)(input, query, 0, a, mask_but(query->near, swapped), &fringe[0]);
    if (input->kind_b == HULL3)
        KERNEL(abut3_find_fringe)(input, query, 1, b, mask_but(query->near, swapped), &fringe[1]);
    wide_mask uneven = mask_or(stands_on_rim(input, query, false, a), stands_on_rim(input, query, true, b));
    if (mask_any(swapped))
        swap_faces(swapped, a, b);
    wide_mat3 view = {.z = wide_select3(swapped, wide_neg3(axis->normal), axis->normal)};
    wide_tangents3(view.z, &view.x, &view.y);
    view_face(&view, a);
    view_face(&view, b);

    patch found;
    found.radius = input->radius_b;
    found.tolerance = input->tolerance;
    // The normal may have been preferred, twice, to one whose separation is greater by the bias.
    found.least_allowed = wide_sub(axis->separation, wide_times(2, input->bias));
    found.least = wide_splat(NO_POINT);
    found.count = 0;
    add_points_of_b(&found, a, b, query);
    add_corners_of_a(&found, a, b, query->near);
    for (uint32_t i = 0; i < 2; i++)
        if (fringe[i].count)
            uneven = mask_or(uneven, add_fringe(&found, &fringe[i], &view, i == 1, i ? a : b));
    const wide_mask missed =
        mask_and(query->needs_point, wide_greater(found.least, wide_add(axis->separation, input->tolerance)));
    const wide_mask beside = mask_and(missed, query->by_plane);
    if (mask_any(beside))
        add_lowest_corner(&found, a, b, axis->separation, beside);
    const wide_mask preferred = input->kind_a == TRIANGLE3 && input->kind_b == HULL3
                                    ? mask_but(mask_but(missed, mask_or(beside, swapped)),
                                               wide_within3(wide_sub3(axis->normal, query->gap.normal), 0))
                                    : mask_splat(false);
    if (mask_any(mask_but(missed, mask_or(beside, preferred))))
        add_closest_edges(&found, a, b, axis->separation, mask_but(missed, mask_or(beside, preferred)));
    if (mask_any(preferred))
        add_points_of_true_axis(&found, input, query, &view, a, b, preferred);

    wide_candidate3 kept[4];
    KERNEL(abut3_reduce_patch)
    (input, query, found.candidates, found.count, &view, uneven, kept);
    for (uint32_t i = 0; i < 4; i++) {
        const wide_mask is_point = wide_is_point(kept[i].separation);
        manifold->point[i] = wide_keep3(is_point, wide_rotate3(view, kept[i].at));
        manifold->separation[i] = kept[i].separation;
        manifold->feature[i] = word_select(swapped, flip_feature(kept[i].feature), kept[i].feature);
    }
}

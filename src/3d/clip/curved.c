// Cylinders, cones and rounded shapes against any other shape. A shape is a core grown by a radius, so this
// clips the cores, and then grows their manifold by both radii.
#include "curved.h"

#include "support.h"

// The cores of a bundle, with the flatter one as A.
typedef struct core_input {
    wide_clip_input3 input;
    wide_pair3 pair;
    wide rounding[2];
    bool swapped;
} core_input;

INLINE uint32_t flatness(shape_kind3 core)
{
    return core == FRUSTUM3 ? 2 * CAPSULE3 + 1 : 2 * (uint32_t)core;
}

static void take_cores(const wide_clip_input3 *given, core_input *cores)
{
    const shape_kind3 kind_a = core_kind(given->kind_a), kind_b = core_kind(given->kind_b);
    const bool swapped = flatness(kind_a) < flatness(kind_b);
    cores->swapped = swapped;
    cores->pair = *given->pair;
    cores->pair.warm = false;
    if (swapped) {
        memcpy(cores->pair.a, given->pair->b, sizeof cores->pair.a);
        memcpy(cores->pair.b, given->pair->a, sizeof cores->pair.b);
        cores->pair.b_in_a = invert_pose(&given->pair->b_in_a);
        cores->pair.travel = wide_neg3(wide_rotate3(cores->pair.b_in_a.rotation, given->pair->travel));
        cores->pair.turn = wide_neg3(wide_rotate3(cores->pair.b_in_a.rotation, given->pair->turn));
    }
    cores->rounding[0] = swapped ? given->radius_b : given->radius_a;
    cores->rounding[1] = swapped ? given->radius_a : given->radius_b;

    wide_clip_input3 *input = &cores->input;
    *input = *given;
    input->pair = &cores->pair;
    input->kind_a = swapped ? kind_b : kind_a;
    input->kind_b = swapped ? kind_a : kind_b;
    input->reach_a = swapped ? given->reach_b : given->reach_a;
    input->reach_b = swapped ? given->reach_a : given->reach_b;
    input->radius_a = wide_zero();
    input->radius_b = wide_add(given->radius_a, given->radius_b);
    if (input->kind_b == BOX3)
        input->half_b = gather_half_extents(cores->pair.b);
    // Curved shapes roll from one feature to the next, so an axis needs to gain only what rounding could.
    const bool is_polyhedral =
        input->kind_a != TRIANGLE3 && (input->kind_b == BOX3 || input->kind_b == HULL3);
    input->bias = is_polyhedral ? input->tolerance : wide_times(2, search_precision(input));
}

// The separating axis test falls short of the distance between polyhedra that are apart, and rounded ones
// touch across that distance.
OWN_FRAME void find_rounded_axis(const wide_clip_input3 *input, wide_query3 *query)
{
    if (input->kind_a == HULL3)
        KERNEL(abut3_hull_axis)(input, query);
    else
        query->axis = KERNEL(abut3_box_axis)(input);
    const wide_mask within =
        wide_at_most(query->axis.separation, wide_add(input->pair->margin, input->radius_b));
    const wide_mask apart =
        mask_but(mask_and(within, wide_is_positive(query->axis.separation)), query->by_gjk);
    if (is_round(input->kind_b) || !mask_any(apart))
        return;
    wide_vertices vertices[2];
    wide_cores cores;
    KERNEL(abut3_gather_cores)(input, mask_bits(apart), vertices, &cores);
    KERNEL(abut3_search_axis)(&cores, mask_bits(apart), &query->axis);
}

static void query_solids(const wide_clip_input3 *input, wide_query3 *query)
{
    if (input->kind_a == FRUSTUM3 || input->kind_b == FRUSTUM3)
        query->axis = KERNEL(abut3_frustum_axis)(input);
    else
        find_rounded_axis(input, query);
    query->axis.separation = wide_sub(query->axis.separation, input->radius_b);
    query->gap = query->axis;
    query->limit = input->pair->margin;
    query->near = query->needs_point = may_meet(input->pair, query->gap.normal, query->gap.separation);
}

static void touch_centre(const wide_clip_input3 *input, const wide_query3 *query, wide_manifold3 *manifold)
{
    const wide_axis3 *axis = &query->axis;
    manifold->point[0] =
        wide_sub_scaled3(input->pair->b_in_a.position, wide_times(0.5f, axis->separation), axis->normal);
    manifold->separation[0] = wide_select(query->needs_point, axis->separation, wide_splat(NO_POINT));
    manifold->feature[0] = pack_feature(word_splat(0), word_splat(0), ABUT_FACE, ABUT_VERTEX);
}

INLINE void copy_face(const wide_face3 *from, wide_face3 *to)
{
    memcpy(to, from, offsetof(wide_face3, corner) + (from->count + 1) * sizeof *from->corner);
}

static void touch_faces(const wide_clip_input3 *input, wide_query3 *query, const wide rounding[2],
                        wide_manifold3 *manifold)
{
    const wide_pair3 *pair = input->pair;
    wide_face3 a, b;
    KERNEL(abut3_find_faces)(input, query, &a, &b);
    if (input->kind_a != FRUSTUM3 && input->kind_b != FRUSTUM3) {
        if (input->kind_a == HULL3)
            KERNEL(abut3_prefer_faces)(input, &a, &b, query);
        KERNEL(abut3_clip_faces)(input, query, &a, &b, manifold);
        return;
    }
    const wide_pose3 own = no_pose();
    const wide_axis3 back = {wide_neg3(query->axis.normal), query->axis.separation};
    if (input->kind_a == FRUSTUM3)
        KERNEL(abut3_fit_cap)(input, pair->a, &own, &query->axis, &b, &a);
    if (input->kind_b == FRUSTUM3)
        KERNEL(abut3_fit_cap)(input, pair->b, &pair->b_in_a, &back, &a, &b);
    wide_face3 used[2];
    copy_face(&a, &used[0]);
    copy_face(&b, &used[1]);
    KERNEL(abut3_clip_faces)(input, query, &used[0], &used[1], manifold);
    // The faces only stand for the surfaces, so the axis has the last word on the depth.
    const wide most = wide_add(query->axis.separation, input->tolerance);
    wide *first = &manifold->separation[0];
    *first = wide_select(mask_and(query->needs_point, wide_is_point(*first)), wide_min(*first, most), *first);
    KERNEL(abut3_touch_along_line)(input, query, &a, &b, rounding, manifold);
    const wide_vec3 turn_of_a = wide_neg3(pair->turn);
    if (input->kind_a == FRUSTUM3)
        KERNEL(abut3_lead_rim)(input, &own, &turn_of_a, &query->axis.normal, &a, &b, manifold);
    if (input->kind_b == FRUSTUM3)
        KERNEL(abut3_lead_rim)(input, &pair->b_in_a, &pair->turn, &back.normal, &b, &a, manifold);
}

// The query comes in between the surfaces. A point midway between the cores moves by (radius_a - radius_b)
// / 2.
static void touch(core_input *cores, wide_query3 *query, wide_manifold3 *manifold)
{
    wide_clip_input3 *input = &cores->input;
    const wide roundings = input->radius_b, margin = cores->pair.margin;
    const wide gap = wide_positive_part(query->axis.separation);
    input->radius_b = wide_zero();
    input->bias = is_round(input->kind_b) ? input->bias : input->tolerance;
    cores->pair.margin = wide_add(margin, roundings);
    query->limit = wide_add(query->limit, roundings);
    query->axis.separation = wide_add(query->axis.separation, roundings);
    query->gap.separation = wide_add(query->gap.separation, roundings);
    if (input->kind_b == SPHERE3)
        touch_centre(input, query, manifold);
    else
        touch_faces(input, query, cores->rounding, manifold);

    const wide_vec3 shift =
        wide_scale3(wide_times(0.5f, wide_sub(cores->rounding[0], cores->rounding[1])), query->axis.normal);
    for (uint32_t i = 0; i < 4; i++) {
        const wide_mask is_point = wide_is_point(manifold->separation[i]);
        manifold->point[i] = wide_keep3(is_point, wide_add3(manifold->point[i], shift));
        manifold->separation[i] = wide_select(
            is_point, wide_min(wide_sub(manifold->separation[i], roundings), margin), wide_splat(NO_POINT));
    }
    const wide_mask has_points = wide_is_point(manifold->separation[0]);
    manifold->normal = wide_select3(has_points, query->axis.normal, manifold->normal);
    manifold->gap = wide_select(has_points, gap, manifold->gap);
}

// From the frame of A to that of B, with the sides exchanged.
static void swap_back(const wide_pose3 *b_in_a, wide_manifold3 *manifold)
{
    manifold->normal = wide_neg3(wide_unrotate3(b_in_a->rotation, manifold->normal));
    for (uint32_t i = 0; i < 4; i++) {
        const wide_vec3 point =
            wide_unrotate3(b_in_a->rotation, wide_sub3(manifold->point[i], b_in_a->position));
        manifold->point[i] = wide_keep3(wide_is_point(manifold->separation[i]), point);
        manifold->feature[i] = flip_feature(manifold->feature[i]);
    }
}

void KERNEL(abut3_clip_curved)(const wide_clip_input3 *input, wide_manifold3 *manifold)
{
    core_input cores;
    take_cores(input, &cores);
    wide_query3 query = {0};
    if (cores.input.kind_a == TRIANGLE3)
        KERNEL(abut3_query_triangle)(&cores.input, &query);
    else
        query_solids(&cores.input, &query);
    manifold->gap = wide_positive_part(query.gap.separation);
    manifold->normal = query.gap.normal;
    if (mask_any(query.near))
        touch(&cores, &query, manifold);
    if (cores.swapped)
        swap_back(&cores.pair.b_in_a, manifold);
}

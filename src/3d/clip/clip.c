// The steps of clipping a bundle: find the axis, then the faces across it, then where they overlap.
#include "base/assert.h"
#include "patch.h"

static void measure_pairs(const wide_pair3 *pair, wide_clip_input3 *input)
{
    // x is the radius, y the reach and z the thickness.
    const wide_quad a = gather_shapes(pair->a, FLOAT_AT(shape, radius));
    const wide_quad b = gather_shapes(pair->b, FLOAT_AT(shape, radius));
    input->pair = pair;
    input->kind_a = (shape_kind3)pair->a[0]->kind;
    input->kind_b = (shape_kind3)pair->b[0]->kind;
    input->radius_a = a.x;
    input->radius_b = b.x;
    input->reach_a = a.y;
    input->reach_b = b.y;
    input->half_b =
        input->kind_b == BOX3 ? gather_half_extents(pair->b) : (wide_vec3){wide_zero(), wide_zero(), b.y};
    const wide thickness = input->kind_a == TRIANGLE3   ? b.z
                           : input->kind_b == TRIANGLE3 ? a.z
                                                        : wide_min(a.z, b.z);
    input->tolerance =
        wide_min(wide_splat(SLOP_FRACTION * pair->slop), wide_times(THICKNESS_FRACTION, thickness));
    input->bias = wide_times(is_round(input->kind_b) ? ROUND_BIAS : 1, input->tolerance);
}

static void clear_manifold(wide_manifold3 *manifold)
{
    manifold->normal = unit_z();
    manifold->gap = wide_splat(NO_POINT);
    manifold->simplex = (wide_simplex3){word_splat(0), word_splat(0)};
    for (uint32_t i = 0; i < 4; i++) {
        manifold->point[i] = wide_zero3();
        manifold->separation[i] = wide_splat(NO_POINT);
        manifold->feature[i] = word_splat(0);
    }
}

static void touch_sphere(const wide_clip_input3 *input, const wide_query3 *query, wide_manifold3 *manifold)
{
    const wide_axis3 *axis = &query->axis;
    const wide inward = wide_add_mul(input->radius_b, wide_splat(0.5f), axis->separation);
    manifold->point[0] =
        wide_keep3(query->needs_point, wide_sub_scaled3(input->pair->b_in_a.position, inward, axis->normal));
    manifold->separation[0] = wide_select(query->needs_point, axis->separation, wide_splat(NO_POINT));
    manifold->feature[0] = pack_feature(word_splat(0), word_splat(0), ABUT_FACE, ABUT_VERTEX);
}

// The manifold along an axis that has been found.
static void clip_along(const wide_clip_input3 *input, wide_query3 *query, wide_manifold3 *manifold)
{
    manifold->gap = wide_positive_part(query->gap.separation);
    manifold->normal = query->gap.normal;
    if (!mask_any(query->near))
        return;

    if (input->kind_b == SPHERE3) {
        touch_sphere(input, query, manifold);
    } else {
        wide_face3 a, b;
        KERNEL(abut3_find_faces)(input, query, &a, &b);
        if (input->kind_a == HULL3)
            KERNEL(abut3_prefer_faces)(input, &a, &b, query);
        KERNEL(abut3_clip_faces)(input, query, &a, &b, manifold);
    }
    const wide_mask has_points = wide_is_point(manifold->separation[0]);
    manifold->normal = wide_select3(has_points, query->axis.normal, manifold->normal);
    manifold->gap = wide_select(has_points, wide_positive_part(query->axis.separation), manifold->gap);
}

INLINE void start_query(wide_query3 *query)
{
    query->by_plane = query->by_gjk = mask_splat(false);
    query->vertices = word_splat(0);
}

// The query has the axis between the cores, and A has no radius.
static void clip_solids(const wide_clip_input3 *input, wide_query3 *query, wide_manifold3 *manifold)
{
    query->axis.separation = wide_sub(query->axis.separation, input->radius_b);
    query->gap = query->axis;
    query->overhang = wide_zero();
    query->limit = input->pair->margin;
    query->near = query->needs_point = may_meet(input->pair, query->gap.normal, query->gap.separation);
    clip_along(input, query, manifold);
}

static void clip_box(const wide_clip_input3 *input, wide_manifold3 *manifold)
{
    wide_query3 query;
    start_query(&query);
    query.axis = KERNEL(abut3_box_axis)(input);
    clip_solids(input, &query, manifold);
}

static void clip_hull(const wide_clip_input3 *input, wide_manifold3 *manifold)
{
    wide_query3 query;
    start_query(&query);
    query.simplex = manifold->simplex;
    KERNEL(abut3_hull_axis)(input, &query);
    manifold->simplex = query.simplex;
    clip_solids(input, &query, manifold);
}

static void clip_triangle(const wide_clip_input3 *input, wide_manifold3 *manifold)
{
    wide_query3 query;
    start_query(&query);
    KERNEL(abut3_query_triangle)(input, &query);
    clip_along(input, &query, manifold);
}

// Indexed by pair_kind(). Two shapes whose row is NULL, such as two triangles, never touch.
static clipper3 *const clippers[SHAPE_PAIR_KINDS] = {
    [PAIR_KIND(SPHERE3, SPHERE3)] = KERNEL(abut3_clip_round),
    [PAIR_KIND(CAPSULE3, SPHERE3)] = KERNEL(abut3_clip_round),
    [PAIR_KIND(CAPSULE3, CAPSULE3)] = KERNEL(abut3_clip_round),
    [PAIR_KIND(BOX3, SPHERE3)] = clip_box,
    [PAIR_KIND(BOX3, CAPSULE3)] = clip_box,
    [PAIR_KIND(BOX3, BOX3)] = clip_box,
    [PAIR_KIND(HULL3, SPHERE3)] = clip_hull,
    [PAIR_KIND(HULL3, CAPSULE3)] = clip_hull,
    [PAIR_KIND(HULL3, BOX3)] = clip_hull,
    [PAIR_KIND(HULL3, HULL3)] = clip_hull,
    [PAIR_KIND(TRIANGLE3, SPHERE3)] = clip_triangle,
    [PAIR_KIND(TRIANGLE3, CAPSULE3)] = clip_triangle,
    [PAIR_KIND(TRIANGLE3, BOX3)] = clip_triangle,
    [PAIR_KIND(TRIANGLE3, HULL3)] = clip_triangle,
    [PAIR_KIND(ROUNDED_BOX3, SPHERE3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(ROUNDED_BOX3, CAPSULE3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(ROUNDED_BOX3, BOX3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(ROUNDED_BOX3, HULL3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(ROUNDED_BOX3, TRIANGLE3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(ROUNDED_BOX3, ROUNDED_BOX3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(ROUNDED_HULL3, SPHERE3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(ROUNDED_HULL3, CAPSULE3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(ROUNDED_HULL3, BOX3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(ROUNDED_HULL3, HULL3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(ROUNDED_HULL3, TRIANGLE3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(ROUNDED_HULL3, ROUNDED_BOX3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(ROUNDED_HULL3, ROUNDED_HULL3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(FRUSTUM3, SPHERE3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(FRUSTUM3, CAPSULE3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(FRUSTUM3, BOX3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(FRUSTUM3, HULL3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(FRUSTUM3, TRIANGLE3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(FRUSTUM3, ROUNDED_BOX3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(FRUSTUM3, ROUNDED_HULL3)] = KERNEL(abut3_clip_curved),
    [PAIR_KIND(FRUSTUM3, FRUSTUM3)] = KERNEL(abut3_clip_curved),
};

void KERNEL(abut3_clip)(const wide_pair3 *pair, wide_manifold3 *manifold)
{
    wide_clip_input3 input;
    measure_pairs(pair, &input);
    clear_manifold(manifold);
    ASSERT(input.kind_a >= input.kind_b);
    clipper3 *const clipper = clippers[pair_kind(input.kind_a, input.kind_b)];
    if (clipper)
        clipper(&input, manifold);
}

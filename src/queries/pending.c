// Sorts the waiting pairs of leaves into bundles by kind, tests them, and keeps each query's best result.
#include "mesh_rays.h"
#include "pairs.h"

enum {
    EXACT_RAY = MAX_SHAPE_KINDS, // in place of the probe's kind
    KIND_BITS = 4
};
_Static_assert(EXACT_RAY < 1 << KIND_BITS, "two kinds fit a byte");
_Static_assert(MOST_PENDING <= 64, "a word has a bit for each pair");

// The lanes past `count` repeat the first.
typedef struct pending_lanes {
    const pending_pair *pair[LANES];
    uint32_t count;
} pending_lanes;

INLINE wide_mat3 plane_matrix(wide cosine, wide sine)
{
    const wide zero = wide_zero();
    return (wide_mat3){{cosine, sine, zero}, {wide_neg(sine), cosine, zero}, {zero, zero, wide_splat(1)}};
}

static void place_leaves(const search *search, const pending_lanes *lanes, uint32_t side, wide_leaves *leaves)
{
    const float *places[LANES];
    UNROLL
    for (size_t i = 0; i < LANES; i++) {
        places[i] = (const float *)&lanes->pair[i]->side[side].where;
        leaves->shape[i] = lanes->pair[i]->side[side].shape;
    }
    const wide_quad at = wide_gather_each(places, 0),
                    turn = wide_gather_each(places, FLOAT_AT(placement, rotation));
    const wide_quad own = gather_shapes(leaves->shape, 0),
                    sizes = gather_shapes(leaves->shape, FLOAT_AT(shape, radius));
    const wide_mat3 axes = search->axes == 2 ? plane_matrix(turn.x, turn.y) : quat_matrix(turn);
    const uint32_t rotation_at = search->tests->rotation_at;
    leaves->axes = rotation_at
                       ? quat_matrix(quat_unit(quat_mul(turn, gather_shapes(leaves->shape, rotation_at))))
                       : axes;
    leaves->centre = wide_add_scaled3(wide_first3(at), at.w, wide_rotate3(axes, wide_first3(own)));
    leaves->scale = at.w;
    leaves->radius = wide_mul(at.w, sizes.x);
    leaves->reach = wide_mul(at.w, sizes.y);
    leaves->thickness = wide_mul(at.w, sizes.z);
    leaves->size = wide_add_mul(sum_of_sizes(wide_first3(at)), at.w,
                                wide_add(sum_of_sizes(wide_first3(own)), wide_add(sizes.x, sizes.y)));
}

// Gives each lane's path, and its margin.
INLINE wide_quad gather_paths(const pending_lanes *lanes)
{
    _Static_assert(offsetof(query, margin) == offsetof(query, path) + sizeof(float[3]), "they are one quad");
    const float *paths[LANES];
    UNROLL
    for (size_t i = 0; i < LANES; i++)
        paths[i] = (const float *)((const uint8_t *)lanes->pair[i]->errand.query + offsetof(query, path));
    return wide_gather_each(paths, 0);
}

static void cast_rays(const search *search, const pending_lanes *lanes, wide_answer *found)
{
    wide_leaves leaves;
    place_leaves(search, lanes, 0, &leaves);
    const wide_vec3 path = wide_first3(gather_paths(lanes));
    const wide per_length = wide_div_or_zero(wide_splat(1), wide_length3(path)),
               shrink = wide_div(wide_splat(1), leaves.scale);
    const wide tolerance =
        wide_add(wide_splat(QUERY_TOLERANCE * search->length_unit), wide_times(QUERY_ROUNDING, leaves.size));
    const wide_ray ray = {wide_scale3(wide_neg(shrink), wide_unrotate3(leaves.axes, leaves.centre)),
                          wide_unrotate3(leaves.axes, wide_scale3(per_length, path)),
                          wide_mul(shrink, tolerance)};
    wide_ray_hit hit;
    search->tests->cast_rays(leaves.shape, &ray, &hit);
    found->inside = hit.inside;
    found->value = wide_mul(wide_mul(hit.distance, leaves.scale), per_length);
    found->struck = mask_and(mask_but(hit.struck, hit.inside), wide_at_most(found->value, wide_splat(1)));
    found->behind[0] = found->behind[1] = mask_splat(false);
    found->point[0] = found->point[1] = wide_scale3(found->value, path);
    found->normal = wide_rotate3(leaves.axes, hit.normal);
}

static void test_pairs(const search *search, const pending_lanes *lanes, pair_bundle *bundle)
{
    float limits[LANES];
    uint32_t two_sided[2] = {0, 0};
    for (uint32_t i = 0; i < LANES; i++) {
        limits[i] = lanes->pair[i]->errand.answer->value;
        for (uint32_t side = 0; side < 2; side++)
            two_sided[side] |= (uint32_t)(lanes->pair[i]->side[side].back != 0) << i;
    }
    for (uint32_t side = 0; side < 2; side++) {
        place_leaves(search, lanes, side, &bundle->side[side]);
        bundle->two_sided[side] = mask_of_bits(two_sided[side]);
    }
    const wide_quad path = gather_paths(lanes);
    bundle->lanes = mask_of_bits(first_lanes(lanes->count));
    bundle->path = wide_first3(path);
    bundle->margin = path.w;
    bundle->limit = wide_load(limits);
    bundle->length_unit = search->length_unit;
    search->tests->with_cores(
        bundle->side, search->job->kind == QUERY_CAST ? KERNEL(abut_cast_pairs) : KERNEL(abut_measure_pairs),
        bundle);
}

static void keep_best(const search *search, const pending_lanes *lanes, const wide_answer *found)
{
    const uint32_t used = first_lanes(lanes->count), struck = mask_bits(found->struck) & used,
                   inside = search->job->skips_overlap ? 0 : mask_bits(found->inside) & used;
    const uint32_t behind[2] = {mask_bits(found->behind[0]), mask_bits(found->behind[1])};
    float quads[3][LANES][4];
    if (struck) {
        wide_scatter_run(quads[0][0], 4, wide_join3(found->point[0], found->value));
        wide_scatter_run(quads[1][0], 4, wide_join3(found->point[1], found->value));
        wide_scatter_run(quads[2][0], 4, wide_join3(found->normal, found->value));
    }
    FOR_EACH_LANE (lane, struck | inside) {
        const pending_pair *pair = lanes->pair[lane];
        answer made = {
            .id = pair->errand.id, .result = ABUT_INITIAL_OVERLAP, .surface = pair->side[0].surface};
        for (uint32_t side = 0; side < 2; side++)
            made.part[side] = pair->side[side].part + (behind[side] >> lane & 1) * pair->side[side].back;
        if (struck >> lane & 1) {
            made.result = ABUT_STRUCK;
            made.value = quads[0][lane][3];
            memcpy(made.point[0], quads[0][lane], sizeof made.point[0]);
            memcpy(made.point[1], quads[1][lane], sizeof made.point[1]);
            memcpy(made.normal, quads[2][lane], sizeof made.normal);
        }
        if (is_better(&made, pair->errand.answer))
            *pair->errand.answer = made;
    }
}

static void test_bundle(const search *search, uint32_t kind, pending_lanes *lanes)
{
    for (uint32_t i = lanes->count; i < LANES; i++)
        lanes->pair[i] = lanes->pair[0];
    pair_bundle bundle;
    if (kind >> KIND_BITS == EXACT_RAY)
        cast_rays(search, lanes, &bundle.found);
    else
        test_pairs(search, lanes, &bundle);
    keep_best(search, lanes, &bundle.found);
    lanes->count = 0;
}

void KERNEL(abut_test_pending)(search *search)
{
    KERNEL(abut_test_waiting_rays)(search);
    pending_lanes lanes = {.count = 0};
    for (size_t i = 0; i < LANES; i++)
        lanes.pair[i] = search->pending;
    uint64_t tested = 0;
    for (uint32_t first = 0; first < search->count; first++) {
        if (tested >> first & 1)
            continue;
        const uint32_t kind = search->kind[first];
        for (uint32_t i = first; i < search->count; i++) {
            const uint32_t same = search->kind[i] == kind;
            tested |= (uint64_t)same << i;
            lanes.pair[lanes.count] = &search->pending[i];
            lanes.count += same;
            if (lanes.count == LANES)
                test_bundle(search, kind, &lanes);
        }
        if (lanes.count)
            test_bundle(search, kind, &lanes);
    }
    search->count = search->cooked_count = search->unanswered = 0;
}

void KERNEL(abut_add_pair)(search *search, const errand *errand, const piece *target, const piece *probe,
                           uint32_t cooked_sides)
{
    const shape *met = target->shape;
    const bool is_exact =
        is_ray(search, errand->query) && (met->radius == 0 || search->tests->round_kinds >> met->kind & 1);
    search->kind[search->count] =
        (uint8_t)((is_exact ? (uint32_t)EXACT_RAY : probe->shape->kind) << KIND_BITS | met->kind);
    pending_pair *pair = &search->pending[search->count++];
    pair->side[0] = *target;
    pair->side[1] = *probe;
    pair->errand = *errand;
    FOR_EACH_LANE (side, cooked_sides) {
        cooked_leaf_room *room = &search->cooked[search->cooked_count++];
        memcpy(room, pair->side[side].shape, sizeof *room);
        pair->side[side].shape = &room->shape;
    }
    if (search->count == MOST_PENDING || search->cooked_count + 2 > MOST_PENDING_COOKED ||
        ++search->unanswered == MOST_UNANSWERED)
        KERNEL(abut_test_pending)(search);
}

// Whether small shapes stay clear of a composite. In the composite's frame each keeps within one sphere for
// the whole horizon: with p and v its offset and velocity, r its own radius and w the composite's spin,
//     centre = p + v T / 2,    radius = r + |v| T / 2 + |w| T (|centre| + |v| T / 2) + leeway
// A bundle of such spheres goes down the tree together, as far as the boxes that hold leaves.
#include "base/lanes.h"
#include "contacts/culled.h"
#include "kernels.h"
#include "shapes/composite.h"
#include "tuning/limits.h"
#include "vec3.h"

enum {
    CLEAR_STACK = (TREE_WIDTH - 1) * TREE_DEPTH + 2
};

typedef struct wide_sphere {
    wide centre[3], radius;
} wide_sphere;

INLINE uint32_t lanes_in_reach(size_t axes, const tree_node *node, size_t box, const wide_sphere *sphere)
{
    wide square = wide_zero();
    UNROLL
    for (size_t i = 0; i < axes; i++) {
        const wide apart =
            wide_positive_part(wide_max(wide_sub(wide_splat(node->lower[i][box]), sphere->centre[i]),
                                        wide_sub(sphere->centre[i], wide_splat(node->upper[i][box]))));
        square = i ? wide_add_mul(square, apart, apart) : wide_mul(apart, apart);
    }
    return mask_bits(wide_at_most(square, wide_mul(sphere->radius, sphere->radius)));
}

// Into a frame that stands at `own`.
INLINE wide_sphere enter(const transform *own, const wide_sphere *sphere)
{
    const wide inverse = wide_splat(1 / own->scale);
    const wide_vec3 offset =
        wide_scale3(inverse, wide_sub3((wide_vec3){sphere->centre[0], sphere->centre[1], sphere->centre[2]},
                                       wide_splat3(own->origin)));
    return (wide_sphere){{wide_dot3(wide_splat3(own->axis[0]), offset),
                          wide_dot3(wide_splat3(own->axis[1]), offset),
                          wide_dot3(wide_splat3(own->axis[2]), offset)},
                         wide_mul(inverse, sphere->radius)};
}

// NOLINTBEGIN(misc-no-recursion): each call enters a compound, and they nest at most ABUT_MAX_NESTING deep
static uint32_t touch_child(size_t axes, const compound_child *child, const wide_sphere *sphere,
                            uint32_t lanes);

// Gives those of `lanes` that reach a box which holds leaves.
INLINE uint32_t touch(size_t axes, const composite *whole, wide_sphere sphere, uint32_t lanes)
{
    uint32_t stack[CLEAR_STACK + 1][2], touched = 0;
    stack[0][0] = 0;
    stack[0][1] = lanes;
    for (uint32_t depth = 1; depth > 0 && touched != lanes;) {
        const tree_node *node = &whole->tree.nodes[stack[--depth][0]];
        const uint32_t entering = stack[depth][1] & ~touched;
        for (size_t box = 0; entering && box < TREE_WIDTH; box++) {
            const uint32_t link = node->link[box];
            if (!link)
                continue;
            const uint32_t near = entering & lanes_in_reach(axes, node, box, &sphere);
            if (!link_count(link)) {
                stack[depth][0] = link >> TREE_RUN_BITS;
                stack[depth][1] = near;
                depth += near != 0;
            } else if (whole->child_count == 0) {
                touched |= near;
            } else if (near & ~touched) {
                touched |=
                    touch_child(axes, &whole->children[link >> TREE_RUN_BITS], &sphere, near & ~touched);
            }
        }
    }
    return touched;
}

static uint32_t touch_child(size_t axes, const compound_child *child, const wide_sphere *sphere,
                            uint32_t lanes)
{
    if (!is_composite(child->boxed.shape))
        return lanes;
    const composite *whole = as_composite(child->boxed.shape);
    const wide_sphere inner = enter(&child->boxed.own, sphere);
    return axes == 2 ? touch(2, whole, inner, lanes) : touch(3, whole, inner, lanes);
}
// NOLINTEND(misc-no-recursion)

static uint32_t stay_clear(const collide_view *view, const straight_path *paths, const clear_query *query)
{
    const dimension *dimension = view->env->dimension;
    const straight_path *from = &paths[query->large];
    const lane_records records = records_at(paths->position, query->small, STRAIGHT_PATH_FLOATS);
    const wide_octet to = get_octet(&records, 0);
    const wide start = wide_max(wide_splat(from->start), to.second.w),
               horizon = wide_splat(view->params->horizon);
    const wide_vec3 velocity = wide_sub3(wide_first3(to.second), wide_splat3(from->velocity)),
                    offset = wide_add_scaled3(wide_sub3(wide_first3(to.first), wide_splat3(from->position)),
                                              wide_times(0.5f, wide_add(horizon, start)), velocity);
    const wide half = wide_mul(wide_times(0.5f, wide_sub(horizon, start)), wide_length3(velocity));
    const float *spin = view->bodies->velocity.items + (size_t)query->large * dimension->motion_floats +
                        dimension->motion_floats / 2;
    const float turn = lesser(sqrtf(squared_length(spin, dimension->turn_axes)) * view->params->horizon, 2);
    wide radius =
        wide_add(wide_add(wide_load(query->radius), half),
                 wide_add(to.first.w, wide_splat(from->leeway + as_composite(query->whole)->rounding)));
    if (turn > 0)
        radius = wide_add(radius, wide_times(turn, wide_add(wide_length3(offset), half)));
    // This leaves out the bodies that are never culled.
    const wide limit = wide_splat(MAX_LENGTH * view->env->length_unit);
    const uint32_t lanes = first_lanes(query->count) & mask_bits(wide_less(radius, limit));
    if (!lanes)
        return 0;
    const transform frame =
        transform_of(dimension->axes, (const float[3]){0}, frame_of(view->bodies, query->large), 1);
    const wide_sphere sphere =
        enter(&frame, &(wide_sphere){{offset.x, offset.y, offset.z}, wide_min(radius, limit)});
    const composite *whole = as_composite(query->whole);
    return lanes & ~(dimension->axes == 2 ? touch(2, whole, sphere, lanes) : touch(3, whole, sphere, lanes));
}

INLINE wide_mask are_composites(const shape_entry *entries, wide_word handle)
{
    uint32_t index[LANES];
    word_store(index, word_and(handle, word_splat(SHAPE_INDEX)));
    return word_equal(
        word_of_bits(wide_gather((const float *)&entries->kind, index, sizeof *entries / sizeof(float)).x),
        word_splat(COMPOSITE_KIND));
}

// A handle of 0 is that of a manifold from the caller.
static void mark_composites(const collide_view *view, uint32_t begin, uint32_t end, uint32_t *bits)
{
    const shape_entry *entries = view->shapes->entries.items;
    const uint32_t *first = view->pairs->shape[0].items, *second = view->pairs->shape[1].items;
    uint32_t word = 0;
    for (uint32_t pair = begin; pair < end; pair += LANES) {
        const uint32_t lanes = first_lanes(end - pair);
        const wide_mask listed = mask_of_bits(lanes);
        const wide_word a = word_select(listed, word_load(first + pair), word_splat(0)),
                        b = word_select(listed, word_load(second + pair), word_splat(0));
        const uint32_t found = mask_bits(mask_but(
            mask_or(are_composites(entries, a), are_composites(entries, b)), word_equal(a, word_splat(0))));
        word = (pair % WORD_BITS ? word : 0) | found << pair % WORD_BITS;
        bits[pair / WORD_BITS] = word;
    }
}

const route_kernels KERNEL(abut_route_kernels) = {LANES, mark_composites, stay_clear};

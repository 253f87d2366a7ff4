// Whether a small shape stays clear of a composite. In the composite's frame it keeps within one sphere for
// the whole horizon: with p and v its offset and velocity, r its own radius and w the composite's spin,
//     centre = p + v T / 2,    radius = r + |v| T / 2 + |w| T (|centre| + |v| T / 2) + leeway
// That sphere is tested against the boxes of the tree, eight at a time, down to those that hold leaves.
#include "base/lanes.h"
#include "kernels.h"
#include "shapes/composite.h"
#include "tuning/limits.h"

enum {
    CLEAR_STACK = (TREE_WIDTH - 1) * TREE_DEPTH + 2
};

INLINE uint32_t boxes_in_reach(size_t axes, const tree_node *node, const float centre[3], float radius)
{
    uint32_t near = 0;
    for (uint32_t first = 0; first < TREE_WIDTH; first += LANES) {
        wide square = wide_zero();
        UNROLL
        for (size_t i = 0; i < axes; i++) {
            const wide at = wide_splat(centre[i]);
            // The limit keeps the square of an unused box's distance finite.
            const wide apart = wide_clamp(wide_max(wide_sub(wide_load(node->lower[i] + first), at),
                                                   wide_sub(at, wide_load(node->upper[i] + first))),
                                          wide_zero(), wide_splat(2 * radius));
            square = wide_add_mul(square, apart, apart);
        }
        near |= mask_bits(wide_at_most(square, wide_splat(radius * radius))) << first;
    }
    return near & ((1U << TREE_WIDTH) - 1);
}

// NOLINTBEGIN(misc-no-recursion): each call enters a compound, and they nest at most ABUT_MAX_NESTING deep
static bool misses_child(uint32_t axes, const compound_child *child, const float centre[3], float radius);

INLINE bool misses(uint32_t axes, const composite *whole, const float centre[3], float radius)
{
    uint32_t stack[CLEAR_STACK], depth = 0;
    for (const tree_node *node = whole->tree.nodes;; node = &whole->tree.nodes[stack[--depth]]) {
        FOR_EACH_LANE (box, boxes_in_reach(axes, node, centre, radius)) {
            const uint32_t link = node->link[box];
            if (link && !link_count(link))
                stack[depth++] = link >> TREE_RUN_BITS;
            else if (link && (whole->child_count == 0 ||
                              !misses_child(axes, &whole->children[link >> TREE_RUN_BITS], centre, radius)))
                return false;
        }
        if (depth == 0)
            return true;
    }
}

static bool misses_child(uint32_t axes, const compound_child *child, const float centre[3], float radius)
{
    if (!is_composite(child->boxed.shape))
        return false;
    const transform *own = &child->boxed.own;
    const float inverse = 1 / own->scale;
    float offset[3] = {0}, inner[3] = {0};
    for (uint32_t i = 0; i < axes; i++)
        offset[i] = inverse * (centre[i] - own->origin[i]);
    unturn_vector(3, own, offset, inner);
    return axes == 2 ? misses(2, as_composite(child->boxed.shape), inner, inverse * radius)
                     : misses(3, as_composite(child->boxed.shape), inner, inverse * radius);
}
// NOLINTEND(misc-no-recursion)

INLINE bool is_clear(uint32_t axes, const collide_view *view, const straight_path *paths, uint32_t large,
                     const shape *whole, uint32_t small, float radius)
{
    const size_t floats = 4 * ((size_t)axes - 1);
    const straight_path *from = &paths[large], *to = &paths[small];
    const float horizon = view->params->horizon, start = greater(from->start, to->start),
                *spin = view->bodies->velocity.items + large * floats + floats / 2;
    float velocity[3] = {0}, offset[3] = {0}, centre[3] = {0};
    UNROLL
    for (uint32_t i = 0; i < axes; i++) {
        velocity[i] = to->velocity[i] - from->velocity[i];
        offset[i] = to->position[i] - from->position[i] + (horizon + start) / 2 * velocity[i];
    }
    const float half = (horizon - start) / 2 * sqrtf(dot_in(axes, velocity, velocity)),
                square_spin = squared_length(spin, 2 * axes - 3);
    radius += half + from->leeway + to->leeway + as_composite(whole)->rounding;
    if (!(radius < MAX_LENGTH * view->env->length_unit))
        return false;
    if (square_spin > 0)
        radius += lesser(sqrtf(square_spin) * horizon, 2) * (sqrtf(dot_in(axes, offset, offset)) + half);
    const transform frame = transform_of(axes, offset, view->bodies->frame.items + large * floats, 1);
    unturn_vector(axes, &frame, offset, centre);
    return misses(axes, as_composite(whole), centre, radius);
}

bool KERNEL(abut_is_clear)(const collide_view *view, const straight_path *paths, uint32_t large,
                           const shape *whole, uint32_t small, float radius)
{
    return view->env->dimension->axes == 2 ? is_clear(2, view, paths, large, whole, small, radius)
                                           : is_clear(3, view, paths, large, whole, small, radius);
}

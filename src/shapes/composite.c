// The bounds of a turned composite.
#include "composite.h"
#include "base/vector.h"
#include "tuning/speed.h"

// Along each axis, a box with axes aᵢ and half extents hᵢ reaches Σ |aᵢ| hᵢ from its middle.
static void add_box(const transform *own, const float middle[3], const float half[3], float radius,
                    item_box *bounds)
{
    float centre[3];
    transform_point(3, own, middle, centre);
    for (uint32_t i = 0; i < 3; i++) {
        const float row[3] = {fabsf(own->axis[0][i]), fabsf(own->axis[1][i]), fabsf(own->axis[2][i])};
        const float extent = own->scale * (dot(row, half) + radius);
        bounds->lower[i] = lesser(bounds->lower[i], centre[i] - extent);
        bounds->upper[i] = greater(bounds->upper[i], centre[i] + extent);
    }
}

static void add_node_box(const transform *turn, const tree_node *node, uint32_t child, item_box *bounds)
{
    float middle[3], half[3];
    for (uint32_t i = 0; i < 3; i++) {
        middle[i] = (node->lower[i][child] + node->upper[i][child]) / 2;
        half[i] = (node->upper[i][child] - node->lower[i][child]) / 2;
    }
    add_box(turn, middle, half, 0, bounds);
}

// The boxes of the root's grandchildren.
static void add_tree_top(const transform *turn, const tree *tree, item_box *bounds)
{
    for (uint32_t i = 0; i < TREE_WIDTH; i++) {
        const uint32_t link = tree->nodes->link[i];
        if (link_count(link)) {
            add_node_box(turn, tree->nodes, i, bounds);
        } else if (link) {
            const tree_node *node = &tree->nodes[link >> TREE_RUN_BITS];
            for (uint32_t j = 0; j < TREE_WIDTH; j++)
                if (node->link[j])
                    add_node_box(turn, node, j, bounds);
        }
    }
}

// NOLINTBEGIN(misc-no-recursion): no deeper than ABUT_MAX_NESTING
static void add_child(const shape_geometry *geometry, uint32_t axes, const placement *turn,
                      const compound_child *child, item_box *bounds)
{
    const placement where = abut_chain_placements(axes, turn, &child->where);
    float lower[3] = {0}, upper[3] = {0};
    abut_shape_bounds(geometry, axes, child->boxed.shape, where.rotation, lower, upper);
    for (uint32_t i = 0; i < 3; i++) {
        bounds->lower[i] = lesser(bounds->lower[i], where.position[i] + where.scale * lower[i]);
        bounds->upper[i] = greater(bounds->upper[i], where.position[i] + where.scale * upper[i]);
    }
}

void abut_shape_bounds(const shape_geometry *geometry, uint32_t axes, const shape *any,
                       const float rotation[4], float lower[3], float upper[3])
{
    if (!is_composite(any)) {
        geometry->bounds(any, rotation, lower, upper);
        return;
    }
    const composite *whole = as_composite(any);
    placement turned = {.scale = 1};
    memcpy(turned.rotation, rotation, (axes == 2 ? 2 : 4) * sizeof *rotation);
    const transform turn = transform_of(axes, turned.position, turned.rotation, 1);
    item_box bounds = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    if (abut_is_no_placement(axes, &turned)) {
        bounds = whole->bounds;
    } else if (whole->child_count == 0 || whole->child_count > MOST_BOXED_CHILDREN) {
        add_tree_top(&turn, &whole->tree, &bounds);
    } else if (whole->child_count == 1 || whole->leaf_count <= MOST_BOUNDED_LEAVES) {
        for (uint32_t i = 0; i < whole->child_count; i++)
            add_child(geometry, axes, &turned, &whole->children[i], &bounds);
    } else {
        for (uint32_t i = 0; i < whole->child_count; i++) {
            const boxed_shape *boxed = &whole->children[i].boxed;
            transform own;
            chain_transforms(3, &turn, &boxed->own, &own);
            add_box(&own, boxed->middle, boxed->half, boxed->radius, &bounds);
        }
    }
    // A field that is all holes has no boxes.
    const bool empty = bounds.lower[0] > bounds.upper[0];
    for (uint32_t i = 0; i < axes; i++) {
        lower[i] = empty ? 0 : bounds.lower[i];
        upper[i] = empty ? 0 : bounds.upper[i];
    }
}
// NOLINTEND(misc-no-recursion)

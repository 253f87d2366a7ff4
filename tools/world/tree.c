#include "tree.h"

#include "array.h"

#include <stdlib.h>

enum {
    LEAF_ITEMS = 4,
    MAX_SPATIAL_DEPTH = 64 // below it nodes are halved by count, which bounds the recursion
};

void tree_free(tree *hierarchy)
{
    free(hierarchy->items);
    free(hierarchy->nodes);
}

void tree_add(tree *hierarchy, uint32_t item)
{
    ARRAY_RESERVE(hierarchy->items, hierarchy->item_capacity, hierarchy->item_count + 1);
    hierarchy->items[hierarchy->item_count++] = item;
}

static double middle(const bounds *box, int axis) { return (box->lower[axis] + box->upper[axis]) / 2; }

// Splits at the middle of the longest side of the box around the items' centres. Gives the left side's count.
static uint32_t partition(uint32_t *items, uint32_t count, const bounds *boxes)
{
    bounds centres = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        bounds centre;
        for (int axis = 0; axis < 3; axis++)
            centre.lower[axis] = centre.upper[axis] = middle(&boxes[items[i]], axis);
        bounds_include(&centres, &centre);
    }
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (centres.upper[axis] - centres.lower[axis] > centres.upper[longest] - centres.lower[longest])
            longest = axis;
    }
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t item = items[i];
        items[i] = items[left];
        items[left] = item;
        left += middle(&boxes[item], longest) < middle(&centres, longest);
    }
    return left;
}

static void build_subtree(tree *hierarchy, const bounds *boxes, uint32_t first, uint32_t count,
                          uint32_t depth)
{
    uint32_t node = hierarchy->node_count++;
    if (count > LEAF_ITEMS) {
        uint32_t left = depth < MAX_SPATIAL_DEPTH ? partition(hierarchy->items + first, count, boxes) : 0;
        if (left == 0 || left == count)
            left = count / 2;
        build_subtree(hierarchy, boxes, first, left, depth + 1);
        build_subtree(hierarchy, boxes, first + left, count - left, depth + 1);
    }
    hierarchy->nodes[node] =
        (tree_node){.skip = hierarchy->node_count, .first = first, .count = count > LEAF_ITEMS ? 0 : count};
}

void tree_build(tree *hierarchy, const bounds *boxes)
{
    ARRAY_RESERVE(hierarchy->nodes, hierarchy->node_capacity, 2 * (size_t)hierarchy->item_count);
    hierarchy->node_count = 0;
    if (hierarchy->item_count > 0)
        build_subtree(hierarchy, boxes, 0, hierarchy->item_count, 0);
    tree_refit(hierarchy, boxes);
}

void tree_refit(tree *hierarchy, const bounds *boxes)
{
    for (uint32_t index = hierarchy->node_count; index-- > 0;) {
        tree_node *node = &hierarchy->nodes[index];
        bounds box = BOUNDS_EMPTY;
        if (node->count == 0) {
            box = node[1].box;
            bounds_include(&box, &hierarchy->nodes[node[1].skip].box);
        }
        for (uint32_t i = 0; i < node->count; i++)
            bounds_include(&box, &boxes[hierarchy->items[node->first + i]]);
        node->box = box;
    }
}

uint32_t tree_query(const tree *hierarchy, const bounds *boxes, const bounds *box, uint32_t *found)
{
    uint32_t count = 0;
    for (uint32_t index = 0; index < hierarchy->node_count;) {
        const tree_node *node = &hierarchy->nodes[index];
        if (!bounds_overlap(&node->box, box)) {
            index = node->skip;
            continue;
        }
        for (uint32_t i = 0; i < node->count; i++) {
            found[count] = hierarchy->items[node->first + i];
            count += bounds_overlap(&boxes[found[count]], box);
        }
        index++;
    }
    return count;
}

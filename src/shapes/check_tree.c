// Checking a tree that came in cooked bytes, in one pass over its nodes.
#include "tree.h"

#include <inttypes.h>
#include <string.h>

typedef struct tree_check {
    const tree *tree;
    uint32_t item_count;
    float limit;
    uint8_t *depth; // of each node, from 1; 0 until a link to it is found
    uint8_t *seen;  // a bit for each item
} tree_check;

// Each of these gives what is wrong, or null.
static const char *check_box(const tree_check *check, const tree_node *node, uint32_t child)
{
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float lower = node->lower[axis][child], upper = node->upper[axis][child];
        if (node->link[child] ? !(-check->limit <= lower && lower <= upper && upper <= check->limit)
                              : lower != TREE_NOWHERE || upper != -TREE_NOWHERE)
            return "has a box that is not finite, inside out or out of range";
    }
    return NULL;
}

static const char *check_run(const tree_check *check, uint32_t first, uint32_t count)
{
    const uint32_t *order = check->tree->order;
    if (count > TREE_RUN || first + count > (order ? check->tree->order_count : check->item_count))
        return "has a run that is too long, or out of range";
    for (uint32_t i = first; i < first + count; i++) {
        const uint32_t item = order ? order[i] : i;
        if (item >= check->item_count || check->seen[item / 8] >> item % 8 & 1)
            return "holds a leaf that there is not, or one that is held twice";
        check->seen[item / 8] |= (uint8_t)(1U << item % 8);
    }
    return NULL;
}

static const char *check_link(const tree_check *check, uint32_t index, uint32_t link)
{
    const uint32_t first = link >> TREE_RUN_BITS, count = link & ((1U << TREE_RUN_BITS) - 1);
    if (count)
        return check_run(check, first, count);
    if (first <= index || first >= check->tree->node_count || check->depth[first])
        return "links to a node that there is not, or one that has a parent";
    if (check->depth[index] == TREE_DEPTH)
        return "is too deep";
    check->depth[first] = (uint8_t)(check->depth[index] + 1);
    return NULL;
}

static const char *check_node(const tree_check *check, uint32_t index)
{
    const tree_node *node = &check->tree->nodes[index];
    const char *fault = check->depth[index] ? NULL : "has no parent";
    for (uint32_t child = 0; child < TREE_WIDTH && !fault; child++) {
        fault = check_box(check, node, child);
        if (!fault && node->link[child])
            fault = check_link(check, index, node->link[child]);
    }
    return fault;
}

abut_status abut_check_tree(const environment *env, const tree *tree, uint32_t item_count, float limit)
{
    const size_t bytes = (size_t)tree->node_count + item_count / 8 + 1;
    uint8_t *marks = abut_allocate(env, bytes);
    if (!marks)
        return ABUT_OUT_OF_MEMORY;
    memset(marks, 0, bytes);
    const tree_check check = {tree, item_count, limit, marks, marks + tree->node_count};
    check.depth[0] = 1;
    abut_status status = ABUT_OK;
    for (uint32_t index = 0; index < tree->node_count && status == ABUT_OK; index++) {
        const char *fault = check_node(&check, index);
        if (fault)
            status = abut_fail(env, ABUT_BAD_ARGUMENT,
                               "the cooked bytes are damaged: node %" PRIu32 " of the tree %s", index, fault);
    }
    abut_release(env, marks, bytes);
    return status;
}

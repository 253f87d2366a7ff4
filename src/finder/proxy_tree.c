#include "proxy_tree.h"
#include "base/vector.h"
#include "float4.h"
#include "tuning/finder.h"

#include <float.h>

enum {
    OVERFULL = TREE_WIDTH + 1,
    LEAST_HALF = 3 // of the children of a node that is split
};

typedef struct tree_entry {
    item_box box;
    uint32_t link;
} tree_entry;

static item_box item_box_of(const loose_box *box)
{
    return (item_box){{box->lower[0], box->lower[1], box->lower[2]},
                      {box->upper[0], box->upper[1], box->upper[2]}};
}

static item_box box_at(const tree_node *node, uint32_t child)
{
    return (item_box){{node->lower[0][child], node->lower[1][child], node->lower[2][child]},
                      {node->upper[0][child], node->upper[1][child], node->upper[2][child]}};
}

INLINE float outermost(const float values[TREE_WIDTH], bool upper)
{
    float4 halves[2];
    float four[4];
    memcpy(halves, values, sizeof halves);
    const float4 outer = upper ? float4_max(halves[0], halves[1]) : float4_min(halves[0], halves[1]);
    memcpy(four, &outer, sizeof four);
    return upper ? greater(greater(four[0], four[1]), greater(four[2], four[3]))
                 : lesser(lesser(four[0], four[1]), lesser(four[2], four[3]));
}

INLINE item_box box_around(const tree_node *node)
{
    item_box box;
    for (uint32_t axis = 0; axis < 3; axis++) {
        box.lower[axis] = outermost(node->lower[axis], false);
        box.upper[axis] = outermost(node->upper[axis], true);
    }
    return box;
}

// In proportion to the chance that a small box meets this one. A box of 2D has no depth.
static float exposure(const item_box *box)
{
    const float x = box->upper[0] - box->lower[0], y = box->upper[1] - box->lower[1],
                z = box->upper[2] - box->lower[2];
    return z > 0 ? x * y + (x + y) * z : x + y;
}

static void set_box(proxy_tree *tree, uint32_t slot, const item_box *box)
{
    tree_node *node = &tree->nodes.items[slot / TREE_WIDTH];
    set_child(node, slot % TREE_WIDTH, box, node->link[slot % TREE_WIDTH]);
}

static void put_entry(proxy_tree *tree, uint32_t *slots, uint32_t slot, const tree_entry *entry)
{
    set_child(&tree->nodes.items[slot / TREE_WIDTH], slot % TREE_WIDTH, &entry->box, entry->link);
    (is_proxy_link(entry->link) ? slots : tree->parent.items)[entry->link >> TREE_RUN_BITS] = slot;
}

// Makes these a node's only children, and gives the node as an entry.
static tree_entry fill_node(proxy_tree *tree, uint32_t *slots, uint32_t node, const tree_entry *entries,
                            uint32_t count)
{
    const item_box nothing = empty_box();
    for (uint32_t child = 0; child < count; child++)
        put_entry(tree, slots, node * TREE_WIDTH + child, &entries[child]);
    for (uint32_t child = count; child < TREE_WIDTH; child++)
        set_child(&tree->nodes.items[node], child, &nothing, 0);
    return (tree_entry){box_around(&tree->nodes.items[node]), node << TREE_RUN_BITS};
}

static uint32_t take_node(proxy_tree *tree)
{
    const uint32_t node = tree->first_free;
    if (!node)
        return tree->node_count++;
    tree->first_free = tree->parent.items[node];
    return node;
}

static float twice_centre(const tree_entry *entry, uint32_t axis)
{
    return entry->box.lower[axis] + entry->box.upper[axis];
}

// Sorts entries along the axis on which their centres are most spread, and gives the best place to cut.
static uint32_t order_for_split(tree_entry entries[OVERFULL])
{
    item_box centres = empty_box();
    for (uint32_t i = 0; i < OVERFULL; i++) {
        const float twice[3] = {twice_centre(&entries[i], 0), twice_centre(&entries[i], 1),
                                twice_centre(&entries[i], 2)};
        grow_box(&centres, twice, twice);
    }
    uint32_t axis = 0, best = LEAST_HALF;
    for (uint32_t other = 1; other < 3; other++)
        if (centres.upper[other] - centres.lower[other] > centres.upper[axis] - centres.lower[axis])
            axis = other;
    for (uint32_t i = 1; i < OVERFULL; i++) {
        const tree_entry own = entries[i];
        uint32_t at = i;
        for (; at > 0 && twice_centre(&own, axis) < twice_centre(&entries[at - 1], axis); at--)
            entries[at] = entries[at - 1];
        entries[at] = own;
    }
    float least = FLT_MAX;
    for (uint32_t cut = LEAST_HALF; cut <= OVERFULL - LEAST_HALF; cut++) {
        item_box halves[2] = {empty_box(), empty_box()};
        for (uint32_t i = 0; i < OVERFULL; i++)
            grow_box(&halves[i >= cut], entries[i].box.lower, entries[i].box.upper);
        const float cost = exposure(&halves[0]) + exposure(&halves[1]);
        best = cost < least ? cut : best;
        least = lesser(cost, least);
    }
    return best;
}

// The boxes above the node already hold the entry.
static void add_entry(proxy_tree *tree, uint32_t *slots, uint32_t node, tree_entry entry)
{
    for (;;) {
        tree_entry entries[OVERFULL];
        for (uint32_t child = 0; child < TREE_WIDTH; child++) {
            entries[child] =
                (tree_entry){box_at(&tree->nodes.items[node], child), tree->nodes.items[node].link[child]};
            if (!entries[child].link) {
                put_entry(tree, slots, node * TREE_WIDTH + child, &entry);
                return;
            }
        }
        entries[TREE_WIDTH] = entry;
        const uint32_t cut = order_for_split(entries);
        const tree_entry low = fill_node(tree, slots, node ? node : take_node(tree), entries, cut);
        entry = fill_node(tree, slots, take_node(tree), entries + cut, OVERFULL - cut);
        if (node == 0) {
            (void)fill_node(tree, slots, 0, (const tree_entry[]){low, entry}, 2);
            tree->depth++;
            return;
        }
        set_box(tree, tree->parent.items[node], &low.box);
        node = tree->parent.items[node] / TREE_WIDTH;
    }
}

// The child that is the best company for a box. To join a proxy costs the box around both, and to enter a
// node costs its growth, with a little for its size to break ties.
static uint32_t closest_child(const tree_node *node, const item_box *box)
{
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t child = 0; child < TREE_WIDTH; child++) {
        const item_box own = box_at(node, child);
        item_box both = own;
        grow_box(&both, box->lower, box->upper);
        if (!node->link[child])
            continue;
        const float cost =
            exposure(&both) - (is_proxy_link(node->link[child]) ? 0 : exposure(&own) * (1 - 1.0f / 64));
        best = cost < least ? child : best;
        least = lesser(cost, least);
    }
    return best;
}

static abut_status reserve_nodes(const environment *env, proxy_tree *tree, uint32_t count)
{
    TRY(RESERVE(env, tree->nodes, count));
    return RESERVE(env, tree->parent, count);
}

abut_status abut_insert_proxy(const environment *env, proxy_tree *tree, uint32_t *slots, uint32_t index,
                              const loose_box *box)
{
    ASSERT(tree->depth < FINDER_DEPTH);
    const tree_entry entry = {item_box_of(box), (index << TREE_RUN_BITS) + 1};
    TRY(reserve_nodes(env, tree, tree->node_count + tree->depth + 1));
    if (tree->node_count == 0) {
        (void)fill_node(tree, slots, take_node(tree), NULL, 0);
        tree->depth = 1;
    }
    uint32_t node = 0;
    for (;;) {
        tree_node *own = &tree->nodes.items[node];
        const uint32_t child = closest_child(own, &entry.box), link = own->link[child];
        if (!link || is_proxy_link(link))
            break;
        item_box grown = box_at(own, child);
        grow_box(&grown, entry.box.lower, entry.box.upper);
        set_child(own, child, &grown, link);
        node = link >> TREE_RUN_BITS;
    }
    add_entry(tree, slots, node, entry);
    tree->count++;
    tree->moves += MOVES_AN_EDIT;
    return ABUT_OK;
}

static void refit_above(proxy_tree *tree, uint32_t node)
{
    for (; node; node = tree->parent.items[node] / TREE_WIDTH) {
        const uint32_t slot = tree->parent.items[node];
        const item_box box = box_around(&tree->nodes.items[node]),
                       was = box_at(&tree->nodes.items[slot / TREE_WIDTH], slot % TREE_WIDTH);
        if (same_bytes(&box, &was, sizeof box))
            return;
        set_box(tree, slot, &box);
    }
}

void abut_remove_proxy(proxy_tree *tree, uint32_t slot, bool refit)
{
    static const uint32_t no_links[TREE_WIDTH] = {0};
    const item_box nothing = empty_box();
    uint32_t node = slot / TREE_WIDTH;
    for (;; node = slot / TREE_WIDTH) {
        set_child(&tree->nodes.items[node], slot % TREE_WIDTH, &nothing, 0);
        if (node == 0 || !same_bytes(tree->nodes.items[node].link, no_links, sizeof no_links))
            break;
        slot = tree->parent.items[node];
        tree->parent.items[node] = tree->first_free;
        tree->first_free = node;
    }
    if (refit)
        refit_above(tree, node);
    tree->moves += MOVES_AN_EDIT;
    if (--tree->count == 0)
        empty_tree(tree);
}

void abut_move_proxy(proxy_tree *tree, uint32_t slot, const loose_box *box, bool refit)
{
    const item_box own = item_box_of(box);
    set_box(tree, slot, &own);
    if (refit)
        refit_above(tree, slot / TREE_WIDTH);
    tree->moves += refit ? MOVES_AN_EDIT : 1;
}

void abut_widen_proxy(proxy_tree *tree, uint32_t slot, const loose_box *box)
{
    for (;; slot = tree->parent.items[slot / TREE_WIDTH]) {
        const item_box was = box_at(&tree->nodes.items[slot / TREE_WIDTH], slot % TREE_WIDTH);
        item_box grown = was;
        grow_box(&grown, box->lower, box->upper);
        set_box(tree, slot, &grown);
        if (slot < TREE_WIDTH || same_bytes(&grown, &was, sizeof was))
            return;
    }
}

loose_box abut_box_in_tree(const proxy_tree *tree, uint32_t slot)
{
    const item_box box = box_at(&tree->nodes.items[slot / TREE_WIDTH], slot % TREE_WIDTH);
    return (loose_box){{box.lower[0], box.lower[1], box.lower[2]},
                       {box.upper[0], box.upper[1], box.upper[2]}};
}

// Gives the exposure of all the nodes below.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than FINDER_DEPTH
static float refit_below(tree_node *nodes, tree_node *node)
{
    uint32_t inner = 0;
    float sum = 0;
    for (uint32_t child = 0; child < TREE_WIDTH; child++)
        inner |= ((uint32_t)(node->link[child] != 0) & ~node->link[child]) << child;
    for (; inner; inner &= inner - 1) {
        const uint32_t child = lowest_bit(inner), link = node->link[child];
        sum += refit_below(nodes, &nodes[link >> TREE_RUN_BITS]);
        const item_box box = box_around(&nodes[link >> TREE_RUN_BITS]);
        set_child(node, child, &box, link);
        sum += exposure(&box);
    }
    return sum;
}

bool abut_refit_tree(proxy_tree *tree)
{
    return tree->count == 0 ||
           refit_below(tree->nodes.items, tree->nodes.items) <= WORN_TREE * tree->built_exposure;
}

abut_status abut_rebuild_tree(const environment *env, proxy_tree *tree, uint32_t *slots,
                              const loose_box *boxes, const uint32_t *added, uint32_t added_count,
                              scope scratch)
{
    uint32_t *members = NULL, count = 0;
    item_box *items = NULL;
    TRY(TAKE(&scratch, members, tree->count + added_count));
    TRY(TAKE(&scratch, items, tree->count + added_count));
    for (uint32_t slot = 0; slot < tree->node_count * TREE_WIDTH; slot++) {
        const tree_node *node = &tree->nodes.items[slot / TREE_WIDTH];
        members[count] = node->link[slot % TREE_WIDTH] >> TREE_RUN_BITS;
        items[count] = box_at(node, slot % TREE_WIDTH);
        count += is_proxy_link(node->link[slot % TREE_WIDTH]);
    }
    ASSERT(count == tree->count);
    for (uint32_t i = 0; i < added_count; i++, count++) {
        members[count] = added[i];
        items[count] = item_box_of(&boxes[added[i]]);
    }

    struct tree built;
    TRY(abut_build_tree(items, count, 1, &scratch, &built));
    TRY(reserve_nodes(env, tree, built.node_count));
    memcpy(tree->nodes.items, built.nodes, built.node_count * sizeof *built.nodes);
    for (uint32_t slot = 0; slot < built.node_count * TREE_WIDTH; slot++) {
        uint32_t *link = &tree->nodes.items[slot / TREE_WIDTH].link[slot % TREE_WIDTH];
        if (is_proxy_link(*link))
            *link = (members[built.order[*link >> TREE_RUN_BITS]] << TREE_RUN_BITS) + 1;
        (is_proxy_link(*link) ? slots : tree->parent.items)[*link >> TREE_RUN_BITS] = slot;
    }
    tree->node_count = built.node_count;
    tree->count = count;
    tree->depth = TREE_DEPTH;
    tree->moves = tree->first_free = 0;
    tree->built_exposure = refit_below(tree->nodes.items, tree->nodes.items);
    return ABUT_OK;
}

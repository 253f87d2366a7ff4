// Builds a tree from the top down by the surface area heuristic, over bins where there are many items (Wald,
// "On fast Construction of SAH-based Bounding Volume Hierarchies", 2007). A node's items are split in two,
// and its costliest part again, until it has all its children.
#include "tree.h"

#include "base/vector.h"
#include "float4.h"

#include <float.h>
#include <string.h>

enum {
    BINS = 16,
    // The bins of a part are filled from about this many of its items or more, taken at an odd stride.
    LEAST_SAMPLE = 64,
    LONGEST_STRIDE = 13,
    FEW = TREE_WIDTH * TREE_RUN, // the most items under a node that holds only runs
    // From this depth on, parts are halved by count. The levels that are left then hold 8^10 items.
    LAST_FREE_DEPTH = TREE_DEPTH - 10
};

// A box in two vectors, whose fourth lanes mean nothing. In an item, that of `lower` holds its index.
typedef struct bounds {
    float4 lower, upper;
} bounds;

typedef struct part {
    bounds box;
    uint32_t first, count;
} part;

typedef struct tree_builder {
    bounds *items;
    tree_node *nodes;
    uint32_t node_count, node_room;
    uint32_t run;
    float query_width; // what is assumed of the boxes that will be tested against the tree
    scope *scratch;
} tree_builder;

typedef struct triple {
    float at[4];
} triple;

INLINE triple lanes_of(float4 vector)
{
    triple lanes;
    memcpy(&lanes, &vector, sizeof lanes);
    return lanes;
}

INLINE bounds no_bounds(void) { return (bounds){float4_splat(TREE_NOWHERE), float4_splat(-TREE_NOWHERE)}; }

INLINE bounds unite(bounds a, bounds b)
{
    return (bounds){float4_min(a.lower, b.lower), float4_max(a.upper, b.upper)};
}

INLINE triple size_of(bounds box) { return lanes_of(float4_sub(box.upper, box.lower)); }

// In proportion to the chance that a query meets the box. Unlike the area alone, it tells lines apart.
INLINE float exposure(const tree_builder *builder, bounds box)
{
    const triple size = size_of(box);
    const float x = size.at[0], y = size.at[1], z = size.at[2];
    return x * y + (x + y) * z + builder->query_width * (x + y + z);
}

// An index stands in the fraction of a normal float, so that arithmetic on its lane is never slow.
static const uint32_t index_bias = 0x3f800000;

static bounds make_item(const item_box *box, uint32_t index)
{
    const uint32_t bits = index_bias + index;
    float tag = 0;
    memcpy(&tag, &bits, sizeof tag);
    return (bounds){float4_of(box->lower[0], box->lower[1], box->lower[2], tag),
                    float4_of(box->upper[0], box->upper[1], box->upper[2], 0)};
}

// Floats 0 to 3 of an item are its lower lanes, and 4 to 7 its upper.
INLINE float float_of(const bounds *item, size_t which)
{
    float value = 0;
    memcpy(&value, (const uint8_t *)item + which * sizeof value, sizeof value);
    return value;
}

static uint32_t index_of(const bounds *item)
{
    const float tag = float_of(item, 3);
    uint32_t bits = 0;
    memcpy(&bits, &tag, sizeof bits);
    return bits - index_bias;
}

static part part_of(const tree_builder *builder, uint32_t first, uint32_t count)
{
    part made = {no_bounds(), first, count};
    for (uint32_t i = first; i < first + count; i++)
        made.box = unite(made.box, builder->items[i]);
    return made;
}

static void halve(const tree_builder *builder, part whole, part *low, part *high)
{
    *low = part_of(builder, whole.first, whole.count / 2);
    *high = part_of(builder, whole.first + low->count, whole.count - low->count);
}

// Measures items along the axis on which their centres are most spread, in `steps` from 0.
typedef struct ruler {
    uint32_t axis;
    float start, scale;
    float4 largest; // of their sizes
} ruler;

static ruler ruler_for(const bounds *items, uint32_t count, uint32_t steps)
{
    bounds centres = no_bounds();
    float4 largest = float4_splat(0);
    for (uint32_t i = 0; i < count; i++) {
        const float4 twice = float4_add(items[i].lower, items[i].upper);
        centres = unite(centres, (bounds){twice, twice});
        largest = float4_max(largest, float4_sub(items[i].upper, items[i].lower));
    }
    const triple spread = size_of(centres);
    uint32_t axis = spread.at[1] > spread.at[0];
    axis = spread.at[2] > spread.at[axis] ? 2 : axis;
    const float scale = spread.at[axis] > 1 / TREE_NOWHERE ? 0.999f * (float)steps / spread.at[axis] : 0;
    return (ruler){axis, lanes_of(centres.lower).at[axis], scale, largest};
}

INLINE uint32_t measure(ruler ruler, const bounds *item)
{
    const float twice = float_of(item, ruler.axis) + float_of(item, 4 + ruler.axis);
    return (uint32_t)(int32_t)((twice - ruler.start) * ruler.scale);
}

// Splits up to FEW items at the best place in their order. It may add `spare` runs to those that they need.
static void split_few(const tree_builder *builder, part whole, uint32_t spare, part *low, part *high)
{
    bounds *items = builder->items + whole.first, given[FEW], above[FEW];
    const uint32_t count = whole.count, run = builder->run;
    const ruler ruler = ruler_for(items, count, INT16_MAX / FEW);
    // The keys are distinct, so an item's place is the number of lesser keys.
    int16_t keys[FEW];
    for (uint32_t i = 0; i < FEW; i++)
        keys[i] = INT16_MAX;
    for (uint32_t i = 0; i < count; i++) {
        given[i] = items[i];
        keys[i] = (int16_t)(measure(ruler, &items[i]) * FEW + i);
    }
    const uint32_t padded = (count + 7) / 8 * 8;
    for (uint32_t i = 0; i < count; i++) {
        int16_t place = 0;
        for (uint32_t j = 0; j < padded; j++)
            place = (int16_t)(place + (keys[j] < keys[i]));
        items[place] = given[i];
    }

    bounds box = no_bounds();
    for (uint32_t i = count; i-- > 0;)
        above[i] = box = unite(box, items[i]);
    // A cut needs no more runs than the whole if what it leaves empty of its last run is no more than this.
    const uint32_t slack = spare ? run : (run - count % run) % run;
    float least = 0;
    uint32_t best = 0;
    box = no_bounds();
    for (uint32_t cut = 1, empty = run - 1; cut < count; cut++, empty = empty ? empty - 1 : run - 1) {
        box = unite(box, items[cut - 1]);
        if (empty > slack)
            continue;
        const float cost =
            exposure(builder, box) * (float)cut + exposure(builder, above[cut]) * (float)(count - cut);
        const bool better = !best || cost < least;
        least = better ? cost : least;
        best = better ? cut : best;
    }
    ASSERT(best > 0);
    *low = part_of(builder, whole.first, best);
    *high = (part){above[best], whole.first + best, count - best};
}

// Items that span most of a part have bins of their own, after the others. A floor among small things is
// best set apart from them, which no plane would do.
typedef struct binning {
    ruler ruler;
    float4 large;
} binning;

INLINE uint32_t is_large(const binning *binning, const bounds *item)
{
    return (float4_greater(float4_sub(item->upper, item->lower), binning->large) & 7) != 0;
}

INLINE part join_parts(part a, part b) { return (part){unite(a.box, b.box), 0, a.count + b.count}; }

// A part costs as much as the nodes that it would fill, so that few are left half empty.
INLINE float cost_of(const tree_builder *builder, part part)
{
    const uint32_t full = TREE_WIDTH * builder->run, nodes = (part.count + full - 1) / full;
    return exposure(builder, part.box) * (float)(nodes * full + part.count);
}

// Gives the set of bins that goes into `low`, or 0 if all the items are in one.
static uint32_t choose_bins(const tree_builder *builder, const part bins[2 * BINS], part *low, part *high)
{
    const part nothing = {no_bounds(), 0, 0};
    part above[BINS], small = nothing, large = nothing, below = nothing;
    for (uint32_t i = BINS; i-- > 0;) {
        small = join_parts(small, bins[i]);
        large = join_parts(large, bins[BINS + i]);
        above[i] = join_parts(small, large);
    }
    uint32_t chosen = 0;
    float least = FLT_MAX;
    if (small.count && large.count) {
        chosen = (1U << BINS) - 1;
        least = cost_of(builder, small) + cost_of(builder, large);
        *low = small;
        *high = large;
    }
    for (uint32_t cut = 1; cut < BINS && above[cut].count; cut++) {
        below = join_parts(below, join_parts(bins[cut - 1], bins[BINS + cut - 1]));
        const float cost = below.count ? cost_of(builder, below) + cost_of(builder, above[cut]) : FLT_MAX;
        if (cost < least) {
            chosen = ((1U << cut) - 1) * ((1U << BINS) + 1);
            least = cost;
            *low = below;
            *high = above[cut];
        }
    }
    return chosen;
}

// An item in a bin stands for `stride` of them.
static void fill_bins(const binning *binning, const bounds *items, uint32_t count, uint32_t stride,
                      part bins[2 * BINS])
{
    for (uint32_t i = 0; i < 2 * BINS; i++)
        bins[i] = (part){no_bounds(), 0, 0};
    for (uint32_t i = 0; i < count; i += stride) {
        part *bin = &bins[measure(binning->ruler, &items[i]) + BINS * is_large(binning, &items[i])];
        bin->box = unite(bin->box, items[i]);
        bin->count += stride;
    }
}

// Moves the items of the chosen bins to the front, and gives their number. Every item is swapped, so there is
// no branch to predict.
INLINE uint32_t partition(binning binning, bounds *items, uint32_t count, uint32_t chosen, bool has_large)
{
    bounds *next = items;
    for (bounds *at = items; at < items + count; at++) {
        const bounds item = *at;
        const uint32_t bin = measure(binning.ruler, at) + (has_large ? BINS * is_large(&binning, at) : 0);
        *at = *next;
        *next = item;
        next += chosen >> bin & 1;
    }
    return (uint32_t)(next - items);
}

static void split_many(const tree_builder *builder, part whole, part *low, part *high)
{
    bounds *items = builder->items + whole.first;
    const triple size = size_of(whole.box);
    const float wider = size.at[0] > size.at[1] ? size.at[0] : size.at[1];
    const binning binning = {ruler_for(items, whole.count, BINS),
                             float4_splat((wider > size.at[2] ? wider : size.at[2]) / 2)};
    // A sample chooses nearly as well as all the items, unless it could miss a large one.
    const bool has_large = float4_greater(binning.ruler.largest, binning.large) & 7;
    uint32_t stride = has_large ? 1 : at_most(whole.count / LEAST_SAMPLE | 1, LONGEST_STRIDE);
    part bins[2 * BINS];
    fill_bins(&binning, items, whole.count, stride, bins);
    uint32_t chosen = choose_bins(builder, bins, low, high);
    // It may also miss a few items far from the rest, which all share a bin.
    if (!chosen && stride > 1) {
        stride = 1;
        fill_bins(&binning, items, whole.count, stride, bins);
        chosen = choose_bins(builder, bins, low, high);
    }
    if (!chosen) {
        halve(builder, whole, low, high);
        return;
    }
    const uint32_t count = has_large ? partition(binning, items, whole.count, chosen, true)
                                     : partition(binning, items, whole.count, chosen, false);
    if (stride == 1) {
        low->first = whole.first;
        high->first = whole.first + count;
    } else {
        *low = part_of(builder, whole.first, count);
        *high = part_of(builder, whole.first + count, whole.count - count);
    }
}

// Divides a node's items among its children, and gives their number. A part that fills no more than a node is
// left whole, unless this is that node.
static uint32_t divide(const tree_builder *builder, part whole, uint32_t depth, part parts[TREE_WIDTH])
{
    const uint32_t run = builder->run;
    const bool is_last = whole.count <= TREE_WIDTH * run, by_count = depth >= LAST_FREE_DEPTH;
    const uint32_t most = is_last ? run : TREE_WIDTH * run;
    uint32_t count = 1, runs = (whole.count + run - 1) / run;
    float urge[TREE_WIDTH] = {0};
    parts[0] = whole;
    for (; count < TREE_WIDTH; count++) {
        uint32_t next = NONE;
        for (uint32_t i = 0; i < count; i++)
            if (parts[i].count > most && (next == NONE || urge[i] > urge[next]))
                next = i;
        if (next == NONE)
            break;
        const part split = parts[next];
        part *halves[2] = {&parts[next], &parts[count]};
        if (is_last)
            split_few(builder, split, TREE_WIDTH - runs, halves[0], halves[1]);
        else if (by_count)
            halve(builder, split, halves[0], halves[1]);
        else
            split_many(builder, split, halves[0], halves[1]);
        runs -= (split.count + run - 1) / run;
        for (uint32_t i = 0; i < 2; i++) {
            runs += (halves[i]->count + run - 1) / run;
            urge[halves[i] - parts] =
                (float)halves[i]->count * (by_count ? 1 : exposure(builder, halves[i]->box));
        }
    }
    return count;
}

static abut_status add_node(tree_builder *builder)
{
    if (builder->node_count == builder->node_room) {
        const tree_node *old = builder->nodes;
        builder->node_room *= 2;
        TRY(TAKE(builder->scratch, builder->nodes, builder->node_room));
        memcpy(builder->nodes, old, builder->node_count * sizeof *old);
    }
    builder->node_count++;
    return ABUT_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than TREE_DEPTH
static abut_status build_node(tree_builder *builder, part whole, uint32_t depth)
{
    ASSERT(depth <= TREE_DEPTH);
    const uint32_t index = builder->node_count;
    TRY(add_node(builder));
    part parts[TREE_WIDTH];
    const uint32_t count = whole.count ? divide(builder, whole, depth, parts) : 0;
    for (uint32_t i = 0; i < TREE_WIDTH; i++) {
        item_box box = empty_box();
        uint32_t link = 0;
        if (i < count) {
            memcpy(box.lower, &parts[i].box.lower, sizeof box.lower);
            memcpy(box.upper, &parts[i].box.upper, sizeof box.upper);
            link = (parts[i].first << TREE_RUN_BITS) + parts[i].count;
            if (parts[i].count > builder->run) {
                link = builder->node_count << TREE_RUN_BITS;
                TRY(build_node(builder, parts[i], depth + 1));
            }
        }
        set_child(&builder->nodes[index], i, &box, link);
    }
    return ABUT_OK;
}

abut_status abut_build_tree(const item_box *boxes, uint32_t count, uint32_t run, scope *scratch, tree *made)
{
    ASSERT(run >= 1 && run <= TREE_RUN && count < 1U << (32 - TREE_RUN_BITS));
    tree_builder builder = {
        .run = run, .node_room = 2 * (count / (TREE_WIDTH * run) + 1), .scratch = scratch};
    uint32_t *order = NULL, kept = 0;
    TRY(TAKE(scratch, order, count));
    TRY(TAKE(scratch, builder.items, count));
    TRY(TAKE(scratch, builder.nodes, builder.node_room));
    double widths = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (boxes[i].lower[0] > boxes[i].upper[0])
            continue;
        builder.items[kept] = make_item(&boxes[i], i);
        const triple size = size_of(builder.items[kept++]);
        widths += size.at[0] + size.at[1] + size.at[2];
    }
    builder.query_width = kept ? (float)(widths / (2.0 * kept)) : 0;
    TRY(build_node(&builder, part_of(&builder, 0, kept), 1));
    for (uint32_t i = 0; i < kept; i++)
        order[i] = index_of(&builder.items[i]);
    *made = (tree){builder.nodes, order, builder.node_count, kept};
    return ABUT_OK;
}

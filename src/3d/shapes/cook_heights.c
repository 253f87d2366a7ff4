// Cooking a height field. Its neighbours are found as a mesh's are, a tile at a time, so that it is as smooth
// as the same triangles in a mesh and needs little memory. Its tree follows the grid.
#include "cook.h"

#include "columns/descriptor.h"
#include "kinds.h"
#include "neighbours.h"

#include <inttypes.h>

enum {
    TILE_CELLS = 48, // along each side
    RUN_CELLS = TREE_RUN / 2
};

// The cells from `low` up to but not including `high`.
typedef struct block {
    grid_point low, high;
} block;

typedef struct field {
    cooked_shape grid; // its sizes and points
    uint16_t *records;
    tree_node *nodes; // null while they are counted
    uint32_t node_count;
} field;

static uint32_t lesser(uint32_t a, uint32_t b) { return a < b ? a : b; }

static uint32_t first_item(const field *field, grid_point cell)
{
    return 2 * (cell.z * (field->grid.count_x - 1) + cell.x);
}

static abut_status take_heights(const environment *env, const abut_heights *given, abut_heights *heights)
{
    static const column_rule rules[] = {RULE(abut_heights, height, COLUMN_NUMBER, REQUIRED_INPUT),
                                        RULE(abut_heights, hole, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        RULE(abut_heights, surface, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        {0}};
    static const descriptor_type type = {"abut_heights", sizeof(abut_heights), rules, 0};
    TRY(abut_take_descriptor(env, &type, given, heights, 1));
    if (heights->reserved)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "heights: reserved must be 0");
    if (heights->count_x < 2 || heights->count_z < 2)
        return abut_fail(env, ABUT_BAD_ARGUMENT,
                         "heights: it has %" PRIu32 " by %" PRIu32 " samples, and needs at least 2 by 2",
                         heights->count_x, heights->count_z);
    if ((uint64_t)(heights->count_x - 1) * (heights->count_z - 1) > ABUT_MAX_COOKED_LEAVES / 2)
        return abut_fail(env, ABUT_OVER_LIMIT,
                         "heights: %" PRIu32 " by %" PRIu32 " samples make more than %d triangles",
                         heights->count_x, heights->count_z, ABUT_MAX_COOKED_LEAVES);
    if (!is_cell_in_range(env, heights->cell_x, heights->count_x) ||
        !is_cell_in_range(env, heights->cell_z, heights->count_z))
        return abut_fail(
            env, ABUT_BAD_ARGUMENT,
            "heights: a cell is %g by %g: each side must be at least %.3g, and the field at most %g",
            heights->cell_x, heights->cell_z, LEAST_COOKED_LENGTH * env->length_unit,
            greatest_cooked_length(env));
    return ABUT_OK;
}

// Marks the triangles that are at a hole, or too steep to have an area.
static void mark_holes(const field *field, const uint32_t *holes, float length_unit)
{
    for (uint32_t item = 0; item < field->grid.item_count; item++) {
        grid_point samples[3];
        grid_corners(grid_cell(&field->grid, item), item % 2, samples);
        float at[3][3];
        uint32_t removed = 0;
        for (uint32_t i = 0; i < 3; i++) {
            grid_position(&field->grid, samples[i], at[i]);
            removed |= holes[samples[i].z * field->grid.count_x + samples[i].x];
        }
        double area[3];
        field->records[item] =
            removed || !triangle_area(at[0], at[1], at[2], length_unit, area) ? GRID_HOLE : 0;
    }
}

// A hole's height may be anything, and is taken as 0 if it is out of range.
static abut_status read_samples(const abut_heights *given, scope scratch, float *heights, const field *field)
{
    const environment *env = scratch.arena->env;
    const uint32_t count = field->grid.point_count;
    const float limit = greatest_cooked_length(env);
    uint32_t *holes = NULL;
    TRY(TAKE(&scratch, holes, count));
    (void)abut_read_integers(&given->hole, packed(0, count, 1), 0, holes);
    abut_read_floats(&given->height, packed(0, count, 1), 0, heights);
    for (uint32_t i = 0; i < count; i++) {
        const bool in_range = fabsf(heights[i]) <= limit;
        if (!in_range && !holes[i])
            return abut_fail(env, ABUT_BAD_ARGUMENT,
                             "heights: sample %" PRIu32 " is %g: it must be finite and within %g", i,
                             heights[i], limit);
        heights[i] = in_range ? heights[i] + 0.0f : 0;
    }
    mark_holes(field, holes, env->length_unit);
    return ABUT_OK;
}

// A vertex of a tile is numbered by its place in rows of this many.
enum {
    TILE_ROW = TILE_CELLS + 3
};

// Makes a mesh of the triangles in a block, and lists the item that each is.
static void mesh_of_block(const field *field, block block, mesh3 *mesh, uint32_t *items)
{
    for (uint32_t z = block.low.z; z <= block.high.z; z++)
        for (uint32_t x = block.low.x; x <= block.high.x; x++)
            grid_position(&field->grid, (grid_point){x, z},
                          mesh->vertices + 3 * (size_t)((z - block.low.z) * TILE_ROW + x - block.low.x));
    for (uint32_t z = block.low.z; z < block.high.z; z++)
        for (uint32_t x = block.low.x; x < block.high.x; x++)
            for (uint32_t half = 0; half < 2; half++) {
                const uint32_t item = first_item(field, (grid_point){x, z}) + half;
                if (field->records[item] == GRID_HOLE)
                    continue;
                grid_point samples[3];
                grid_corners((grid_point){x - block.low.x, z - block.low.z}, half, samples);
                for (uint32_t i = 0; i < 3; i++)
                    mesh->corners[3 * mesh->triangle_count + i] = samples[i].z * TILE_ROW + samples[i].x;
                items[mesh->triangle_count++] = item;
            }
}

static uint16_t record_from(const mesh3 *mesh, uint32_t triangle)
{
    uint32_t record = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t corner = 3 * triangle + i;
        uint32_t spoke = 0;
        for (uint32_t direction = 1; direction < GRID_DIRECTIONS; direction++) {
            const grid_point step = grid_step((grid_point){0, 0}, direction);
            spoke += direction * (mesh->corners[corner] + step.z * TILE_ROW + step.x == mesh->spokes[corner]);
        }
        // The values of grid_edge rise with the bend.
        const uint32_t edge =
            (uint32_t)(mesh->bends[corner] > FLAT_BEND) + (mesh->bends[corner] == OPEN_BEND);
        record |= (spoke | edge << GRID_SPOKE_BITS) << GRID_CORNER_BITS * i;
    }
    return (uint16_t)record;
}

// The tile's mesh has a border of one cell, which holds all the neighbours of its triangles.
static abut_status describe_tile(const field *field, grid_point low, scope scratch)
{
    const block bordered = {{low.x - (low.x > 0), low.z - (low.z > 0)},
                            {lesser(low.x + TILE_CELLS + 1, field->grid.count_x - 1),
                             lesser(low.z + TILE_CELLS + 1, field->grid.count_z - 1)}};
    const uint32_t rows = bordered.high.z - bordered.low.z;
    const uint32_t most = 2 * rows * (bordered.high.x - bordered.low.x);
    mesh3 mesh = {.vertex_count = (rows + 1) * TILE_ROW};
    uint32_t *items = NULL;
    TRY(TAKE_ZEROED(&scratch, mesh.vertices, 3 * mesh.vertex_count));
    TRY(TAKE(&scratch, mesh.corners, 3 * most));
    TRY(TAKE(&scratch, items, most));
    mesh_of_block(field, bordered, &mesh, items);
    TRY(abut3_find_neighbours(&mesh, SHARED_VERTICES, &scratch));
    for (uint32_t triangle = 0; triangle < mesh.triangle_count; triangle++) {
        const grid_point cell = grid_cell(&field->grid, items[triangle]);
        if (cell.x - low.x < TILE_CELLS && cell.z - low.z < TILE_CELLS)
            field->records[items[triangle]] = record_from(&mesh, triangle);
    }
    return ABUT_OK;
}

// A block is cut at whole runs.
static uint32_t runs_across(block block) { return (block.high.x - block.low.x + RUN_CELLS - 1) / RUN_CELLS; }
static uint32_t runs_in(block block) { return runs_across(block) * (block.high.z - block.low.z); }

// Cuts the longer side near its middle. A side of more than a node's worth is cut at whole nodes, which are
// NODE_RUNS by NODE_ROWS.
static void cut_block(block whole, block *low, block *high)
{
    enum {
        NODE_RUNS = 2,
        NODE_ROWS = TREE_WIDTH / NODE_RUNS
    };
    const uint32_t across = runs_across(whole), rows = whole.high.z - whole.low.z;
    const bool is_last = runs_in(whole) <= TREE_WIDTH;
    const uint32_t unit_x = is_last ? 1 : NODE_RUNS, unit_z = is_last ? 1 : NODE_ROWS;
    *low = *high = whole;
    if (rows <= unit_z || (across > unit_x && across * RUN_CELLS > rows))
        low->high.x = high->low.x = whole.low.x + (across + unit_x - 1) / unit_x / 2 * unit_x * RUN_CELLS;
    else
        low->high.z = high->low.z = whole.low.z + (rows + unit_z - 1) / unit_z / 2 * unit_z;
}

// Divides a block among the children of a node, and gives their number. It stops at blocks that fill whole
// levels of the tree, so that the nodes with few children are near the root, where there are few.
static uint32_t divide_block(block whole, block parts[TREE_WIDTH])
{
    uint32_t most = 1, count = 1;
    while (most * TREE_WIDTH < runs_in(whole))
        most *= TREE_WIDTH;
    parts[0] = whole;
    for (; count < TREE_WIDTH; count++) {
        uint32_t largest = 0;
        for (uint32_t i = 1; i < count; i++)
            largest = runs_in(parts[i]) > runs_in(parts[largest]) ? i : largest;
        if (runs_in(parts[largest]) <= most)
            break;
        cut_block(parts[largest], &parts[largest], &parts[count]);
    }
    return count;
}

// Gives the link to the triangles of a block that is one run, less any holes at its ends.
static uint32_t link_run(const field *field, block run, item_box *box)
{
    const uint32_t start = first_item(field, run.low);
    uint32_t first = NONE, end = 0;
    for (uint32_t i = 0; i < 2 * (run.high.x - run.low.x); i++) {
        if (field->records[start + i] == GRID_HOLE)
            continue;
        first = lesser(first, start + i);
        end = start + i + 1;
        grid_point samples[3];
        grid_corners((grid_point){run.low.x + i / 2, run.low.z}, i % 2, samples);
        for (uint32_t j = 0; j < 3 && field->nodes; j++) {
            float corner[3];
            grid_position(&field->grid, samples[j], corner);
            grow_box(box, corner, corner);
        }
    }
    return end ? (first << TREE_RUN_BITS) + end - first : 0;
}

// Gives the link to a block's node, and grows `box` around it. A block of holes has no node but the root.
// NOLINTNEXTLINE(misc-no-recursion): each level at least halves the block
static uint32_t link_node(field *field, block whole, item_box *box)
{
    const uint32_t index = field->node_count++;
    block parts[TREE_WIDTH];
    const uint32_t count = divide_block(whole, parts);
    tree_node node;
    uint32_t links = 0;
    for (uint32_t i = 0; i < TREE_WIDTH; i++) {
        item_box inner = empty_box();
        const uint32_t link = i >= count               ? 0
                              : runs_in(parts[i]) == 1 ? link_run(field, parts[i], &inner)
                                                       : link_node(field, parts[i], &inner);
        set_child(&node, i, &inner, link);
        grow_box(box, inner.lower, inner.upper);
        links |= link;
    }
    if (!links && index > 0) {
        field->node_count--;
        return 0;
    }
    if (field->nodes)
        field->nodes[index] = node;
    return index << TREE_RUN_BITS;
}

static abut_status build_grid_tree(field *field, scope *scratch, tree *made)
{
    const block whole = {{0, 0}, {field->grid.count_x - 1, field->grid.count_z - 1}};
    item_box box = empty_box();
    (void)link_node(field, whole, &box);
    TRY(TAKE(scratch, field->nodes, field->node_count));
    field->node_count = 0;
    (void)link_node(field, whole, &box);
    *made = (tree){.nodes = field->nodes, .node_count = field->node_count};
    return ABUT_OK;
}

abut_status abut3_write_heights(const abut_heights *given, scope scratch, cooked_bytes *out)
{
    const environment *env = scratch.arena->env;
    abut_heights request;
    TRY(take_heights(env, given, &request));
    const uint32_t cells = (request.count_x - 1) * (request.count_z - 1);
    cooked_parts parts = {.header = {.kind = COOKED_HEIGHTS,
                                     .item_count = 2 * cells,
                                     .point_count = request.count_x * request.count_z,
                                     .count_x = request.count_x,
                                     .count_z = request.count_z,
                                     .cell_x = request.cell_x,
                                     .cell_z = request.cell_z}};
    float *heights = NULL;
    TRY(TAKE(&scratch, heights, parts.header.point_count));
    field field = {.grid = {.item_count = parts.header.item_count,
                            .point_count = parts.header.point_count,
                            .points = heights,
                            .count_x = request.count_x,
                            .count_z = request.count_z,
                            .cell_x = request.cell_x,
                            .cell_z = request.cell_z}};
    TRY(TAKE(&scratch, field.records, parts.header.item_count));
    TRY(abut_read_surfaces("heights: cell", &request.surface, cells, &scratch, &parts.surfaces));
    TRY(read_samples(&request, scratch, heights, &field));
    for (uint32_t z = 0; z < request.count_z - 1; z += TILE_CELLS)
        for (uint32_t x = 0; x < request.count_x - 1; x += TILE_CELLS)
            TRY(describe_tile(&field, (grid_point){x, z}, scratch));
    TRY(build_grid_tree(&field, &scratch, &parts.tree));
    parts.points = heights;
    parts.records = (const uint8_t *)field.records;
    return abut_write_cooked(env, &parts, out);
}

#include "trees.h"
#include "api/solver.h"

typedef struct walker {
    finder_world world;
    uint64_t id;
    const double *position, *lower, *upper; // null to visit all
    tree_survey seen;
} walker;

static bool holds(const walker *walk, const tree_node *node, uint32_t child)
{
    bool inside = node->link[child] != 0;
    for (uint32_t axis = 0; axis < 3 && walk->lower; axis++)
        inside &= walk->world.origin[axis] + node->lower[axis][child] <= walk->lower[axis] &&
                  walk->world.origin[axis] + node->upper[axis][child] >= walk->upper[axis];
    return inside;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than FINDER_DEPTH
static void visit(walker *walk, const tree_node *nodes, uint32_t node, uint32_t depth)
{
    walk->seen.nodes++;
    walk->seen.depth = depth > walk->seen.depth ? depth : walk->seen.depth;
    for (uint32_t child = 0; child < TREE_WIDTH; child++) {
        const uint32_t link = nodes[node].link[child], index = link >> TREE_RUN_BITS;
        if (!holds(walk, &nodes[node], child))
            continue;
        if (!is_proxy_link(link))
            visit(walk, nodes, index, depth + 1);
        else
            walk->seen.proxies += !walk->position || (walk->world.proxies[index].id == walk->id &&
                                                      same_bytes(walk->world.proxies[index].position,
                                                                 walk->position, sizeof(double[3])));
    }
}

static tree_survey visit_all(walker walk)
{
    for (uint32_t i = 0; i < FINDER_TREES; i++)
        if (walk.world.trees[i].node_count)
            visit(&walk, walk.world.trees[i].nodes, 0, 1);
    return walk.seen;
}

tree_survey survey_trees(const abut_solver *solver)
{
    return visit_all((walker){.world = abut_finder_world(&solver->finder)});
}

uint32_t count_holders(const abut_solver *solver, uint64_t id, const double position[3],
                       const double lower[3], const double upper[3])
{
    return visit_all((walker){abut_finder_world(&solver->finder), id, position, lower, upper, {0}}).proxies;
}

// Queries against the pair finder's trees.
#include "boxes.h"
#include "filter.h"
#include "overlaps.h"
#include "walk.h"

// The bodies that one query may meet, from all the trees.
typedef struct body_walk {
    walker walker;
    walk walk;
    uint32_t tree;
    walk_entry stack[WALK_STACK(FINDER_DEPTH)];
} body_walk;

// No box of the world is farther than this from its origin, summed over the axes.
static float size_of_world(const finder_world *world)
{
    float size = 0;
    for (const tree *each = world->trees; each < world->trees + FINDER_TREES; each++) {
        for (uint32_t box = 0; each->node_count > 0 && box < TREE_WIDTH; box++) {
            float sum = 0;
            for (uint32_t i = 0; each->nodes->link[box] && i < 3; i++)
                sum += greater(-each->nodes->lower[i][box], each->nodes->upper[i][box]);
            size = greater(size, sum);
        }
    }
    return size;
}

INLINE void start_bodies(search *search, const query *query, float world_size, body_walk *bodies)
{
    const finder_world *world = search->job->world;
    const transform axes = no_transform();
    const piece probe = probe_of(search, query);
    piece_box box;
    box_piece(search, query, &probe, &box);
    float centre[3], half[3];
    for (uint32_t i = 0; i < 3; i++)
        centre[i] = (float)(query->probe.position[i] - world->origin[i]) + box.own.origin[i];
    const float from_origin = size_of_vector(centre),
                farthest = lesser(size_of_vector(query->path) + query->margin, from_origin + world_size);
    for (uint32_t i = 0; i < 3; i++)
        half[i] =
            extent_along(&box, axes.axis[i]) + BOX_TOLERANCES * QUERY_ROUNDING * (from_origin + farthest);
    aim_walker(centre, half, search->job->kind == QUERY_CAST ? query->path : NULL, 1, &bodies->walker);
    bodies->tree = 0;
    bodies->walk = start_walk(&world->trees[0], bodies->stack);
    search->unanswered = 0;
}

INLINE void prefetch_proxy(const void *context, uint32_t index)
{
    const finder_world *world = context;
    PREFETCH(&world->tags[index]);
    PREFETCH(&world->proxies[index]);
}

// Gives the next proxy whose box has a key of at most `limit`, or NONE.
INLINE uint32_t next_body(const finder_world *world, body_walk *bodies, float limit)
{
    for (;;) {
        const uint32_t link = next_run(&bodies->walk, &bodies->walker, limit, prefetch_proxy, world);
        if (link)
            return link >> TREE_RUN_BITS;
        if (++bodies->tree == FINDER_TREES)
            return NONE;
        bodies->walk = start_walk(&world->trees[bodies->tree], bodies->stack);
    }
}

static void query_proxy(search *search, const query *query, uint32_t index, answer *best)
{
    const query_job *job = search->job;
    const proxy *proxy = &job->world->proxies[index];
    const proxy_tag *tag = &job->world->tags[index];
    posed_shape body = {.shape = find_shape(job->shapes, tag->shape)};
    if (!body.shape || (job->ignores && proxy->id == query->filter.ignored))
        return;
    const bool has_one_surface = !is_composite(body.shape) || as_composite(body.shape)->most_surface == 0;
    if (has_one_surface && !passes_filter(job, query, tag->surface))
        return;
    memcpy(body.position, proxy->position, sizeof body.position);
    memcpy(body.rotation, proxy->rotation, sizeof body.rotation);
    (void)abut_normalise(body.rotation, job->env->dimension->rotation_floats);
    const errand own = {query, best, proxy->id};
    KERNEL(abut_query_body)(search, &own, &body, tag->surface);
}

void KERNEL(abut_answer_in_world)(const query_job *job, const query_block *block, answer *answers)
{
    const float world_size = size_of_world(job->world);
    search search;
    open_search(job, &search);
    for (uint32_t i = 0; i < block->count; i++) {
        body_walk bodies;
        answers[i] = no_answer(job);
        start_bodies(&search, &block->queries[i], world_size, &bodies);
        for (uint32_t index; (index = next_body(job->world, &bodies, answers[i].value)) != NONE;)
            query_proxy(&search, &block->queries[i], index, &answers[i]);
    }
    KERNEL(abut_test_pending)(&search);
}

// Each body that may overlap a region has an answer of its own.
typedef struct candidates {
    uint32_t count, region[MOST_PENDING];
    answer answers[MOST_PENDING];
} candidates;

static void list_candidates(search *search, candidates *waiting, overlap_list *list)
{
    KERNEL(abut_test_pending)(search);
    for (uint32_t i = 0; i < waiting->count; i++) {
        const answer *found = &waiting->answers[i];
        if (found->result != ABUT_MISSED)
            abut_list_overlap(
                list, (abut_overlap){found->id, waiting->region[i], found->part[0], found->surface, 0});
    }
    waiting->count = 0;
}

void KERNEL(abut_overlap_world)(const query_job *job, const query_block *block, overlap_list *list)
{
    search search;
    open_search(job, &search);
    candidates waiting;
    waiting.count = 0;
    for (uint32_t i = 0; i < block->count; i++) {
        body_walk bodies;
        start_bodies(&search, &block->queries[i], FLT_MAX, &bodies);
        for (uint32_t index; (index = next_body(job->world, &bodies, 0)) != NONE;) {
            answer *own = &waiting.answers[waiting.count];
            *own = no_answer(job);
            waiting.region[waiting.count++] = block->first + i;
            search.unanswered = 0;
            query_proxy(&search, &block->queries[i], index, own);
            if (waiting.count == MOST_PENDING)
                list_candidates(&search, &waiting, list);
        }
    }
    list_candidates(&search, &waiting, list);
}

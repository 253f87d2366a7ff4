// The state of a block's queries. Walks down the trees leave pairs of convex leaves waiting, and those of one
// kind are tested together. An answer is the best of its pairs' by one fixed order, and a walk passes over
// only what cannot be the best. So it does not matter when a pair is tested, or beside which others.
#ifndef ABUT_QUERIES_SEARCH_H
#define ABUT_QUERIES_SEARCH_H

#include "leaf_tests.h"

enum {
    COOKED_LEAF_ROOM = 128 // bytes
};

// A shape, or a part of one, in the query's frame.
typedef struct piece {
    placement where;
    const shape *shape;
    uint32_t part, surface; // of its first leaf
    uint32_t back;          // for a triangle of a two-sided mesh, what to add to its part for its back
} piece;

// A query against one body, and where its answer goes.
typedef struct errand {
    const query *query;
    answer *answer;
    uint64_t id;
} errand;

typedef struct pending_pair {
    piece side[2];
    errand errand;
} pending_pair;

// A ray in the frame and the units of a cooked shape, with runs of items that it has yet to be tested
// against.
typedef struct cooked_ray {
    errand errand;
    piece target;
    float start[3], direction[3], length, tolerance;
    uint32_t run_count, runs[MOST_WAITING_RUNS];
} cooked_ray;

typedef union cooked_leaf_room {
    shape shape;
    uint8_t bytes[COOKED_LEAF_ROOM];
} cooked_leaf_room;

typedef struct search {
    const query_job *job;
    const leaf_tests *tests;
    uint32_t axes;
    float length_unit;
    uint32_t count, cooked_count, ray_count;
    uint32_t unanswered; // of the latest pairs, how many are the current query's
    uint8_t kind[MOST_PENDING];
    pending_pair pending[MOST_PENDING];
    cooked_leaf_room cooked[MOST_PENDING_COOKED];
    cooked_ray rays[MOST_WAITING_RAYS];
} search;

INLINE void open_search(const query_job *job, search *search)
{
    ASSERT(job->shapes->geometry->cooked_leaf_bytes <= COOKED_LEAF_ROOM);
    search->job = job;
    search->tests = job->kernels->tests;
    search->axes = job->env->dimension->axes;
    search->length_unit = job->env->length_unit;
    search->count = search->cooked_count = search->ray_count = search->unanswered = 0;
}

INLINE answer no_answer(const query_job *job)
{
    return (answer){.value = job->kind == QUERY_CAST ? 1 : lesser(job->range, FLT_MAX)};
}

INLINE bool is_ray(const search *search, const query *query)
{
    return search->job->kind == QUERY_CAST && !query->probe.shape && query->margin == 0;
}

INLINE bool is_better(const answer *found, const answer *best)
{
    if (found->value != best->value || best->result == ABUT_MISSED)
        return found->value <= best->value;
    if (found->result != best->result)
        return found->result == ABUT_INITIAL_OVERLAP;
    if (found->id != best->id)
        return found->id < best->id;
    return found->part[0] != best->part[0] ? found->part[0] < best->part[0] : found->part[1] < best->part[1];
}

// pending.c. A leaf that is a triangle or segment of a cooked shape is copied, so it need not last.
void KERNEL(abut_add_pair)(search *search, const errand *errand, const piece *target, const piece *probe,
                           uint32_t cooked_sides);
void KERNEL(abut_test_pending)(search *search);

// descend.c: queries one body, whose surface index is `surface`.
void KERNEL(abut_query_body)(search *search, const errand *errand, const posed_shape *body, uint32_t surface);
answer_kernel KERNEL(abut_answer_named);

// world.c
answer_kernel KERNEL(abut_answer_in_world);
overlap_kernel KERNEL(abut_overlap_world);

#endif

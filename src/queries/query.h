// A query and its answer, as the kernels take and give them.
#ifndef ABUT_QUERIES_QUERY_H
#define ABUT_QUERIES_QUERY_H

#include "abut/queries.h"
#include "shapes/table.h"
#include "tuning/queries.h"

typedef enum query_kind {
    QUERY_CAST, // of a ray or a shape
    QUERY_DISTANCE,
    QUERY_OVERLAP
} query_kind;

typedef struct posed_shape {
    double position[3]; // z is 0 in 2D, here and below
    float rotation[4];  // as in a placement
    const shape *shape; // null for a point
} posed_shape;

typedef struct query_filter {
    uint64_t category, mask, ignored;
    int32_t group;
} query_filter;

// The probe is what is cast, or measured from. It is side B, and what it meets is side A, the target.
typedef struct query {
    posed_shape probe;
    float path[3];
    float margin;
    query_filter filter;
} query;

// Points are offsets from the probe's position.
typedef struct answer {
    uint64_t id;
    uint32_t result; // an abut_hit_result; a distance within range is ABUT_STRUCK, unless it is 0
    float value;     // the fraction or the distance. Until there is a result, the most that counts
    float point[2][3], normal[3];
    uint32_t part[2], surface;
} answer;

struct query_kernels;
struct finder_world;
struct overlap_list;

// What all the queries of a call share.
typedef struct query_job {
    const environment *env;
    const shape_table *shapes;
    const struct query_kernels *kernels;
    const struct finder_world *world; // null if the targets are named
    query_kind kind;
    bool skips_overlap, finds_sensors, ignores;
    float range; // of a distance
} query_job;

typedef struct query_block {
    uint32_t first, count;
    query queries[QUERY_BLOCK];
    posed_shape targets[QUERY_BLOCK]; // if they are named
} query_block;

typedef void answer_kernel(const query_job *job, const query_block *block, answer *answers);
typedef void overlap_kernel(const query_job *job, const query_block *block, struct overlap_list *list);

typedef struct query_kernels {
    answer_kernel *answer_named, *answer_in_world;
    overlap_kernel *find_overlaps;
    const struct leaf_tests *tests;
} query_kernels;

#endif

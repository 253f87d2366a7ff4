// Runs a batch of queries: from the caller's columns, through the kernels, to the caller's outputs.
#ifndef ABUT_QUERIES_BATCH_H
#define ABUT_QUERIES_BATCH_H

#include "overlaps.h"
#include "query.h"

// A call's descriptors, once they have been checked. What the call does not have is zeros.
typedef struct query_batch {
    query_job job;
    uint32_t count;
    const char *probe_name, *target_name; // in an error
    abut_casts probes;
    abut_posed_shapes targets;
    abut_filter filter;
    abut_hits hits;
    abut_distances distances;
    overlap_list *overlaps;
} query_batch;

// Checks every element before it writes anything.
abut_status abut_run_queries(const query_batch *batch);

#endif

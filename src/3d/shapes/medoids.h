// Chooses a few points of a cloud so that, along each of many directions, they reach nearly as far as the
// whole cloud does. The greatest shortfall along any direction is the distance between the two hulls.
#ifndef ABUT_3D_MEDOIDS_H
#define ABUT_3D_MEDOIDS_H

#include "cloud.h"

enum {
    MAX_PROBES = 4096
};

// A direction, and the two chosen points that fall least short along it.
typedef struct probe {
    vector3 direction; // of length 1
    double extent;     // of the cloud
    double gap[2], cost[2];
    uint32_t nearest[2];
    uint32_t candidate; // that has the extent
} probe;

typedef struct medoids {
    const point_cloud *cloud;
    uint32_t probe_count, candidate_count, count;
    uint32_t pinned; // the first so many of the chosen are never swapped
    double inverse_scale;
    vector3 chosen[ABUT3_MAX_VERTICES];
    vector3 candidates[MAX_PROBES];
    probe probes[MAX_PROBES];
} medoids;

// Adds a direction of any length, unless it is 0 or there is no room. The point of the cloud that is farthest
// along it becomes a candidate.
void abut3_add_probe(medoids *medoids, vector3 direction);

// Adds points up to `most`, and then offers each candidate a swap. Gives the greatest shortfall that is left.
double abut3_improve_medoids(medoids *medoids, uint32_t most);

#endif

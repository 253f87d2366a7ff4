// A cloud of points in a tree of boxes, and what it is asked when its hull is simplified. No answer depends
// on the order in which the points were given.
#ifndef ABUT_3D_CLOUD_H
#define ABUT_3D_CLOUD_H

#include "polyhedron.h"

#include <stdbool.h>

// Node i holds the points from `first`, and its children are nodes 2i + 1 and 2i + 2.
typedef struct cloud_node {
    vector3 lower, upper;
    uint32_t first, count;
} cloud_node;

typedef struct point_cloud {
    vector3 *points;
    cloud_node *nodes;
    uint32_t count, node_count;
} point_cloud;

// A point outside a hull: how far it is, and its offset from the nearest point of the hull.
typedef struct outlier {
    double distance;
    vector3 offset;
} outlier;

static inline bool is_same3(vector3 a, vector3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

static inline bool comes_before3(vector3 a, vector3 b)
{
    return a.x != b.x ? a.x < b.x : (a.y != b.y ? a.y < b.y : a.z < b.z);
}

uint32_t abut3_cloud_nodes(uint32_t point_count);

// Reorders the points, and fills in the nodes.
void abut3_index_cloud(point_cloud *cloud);

// The point that is farthest along a direction.
vector3 abut3_cloud_support(const point_cloud *cloud, vector3 direction);

// Finds the farthest point beyond each triangle of a hull, and gives the greatest distance of all. Points
// that are nearer than `floor` are passed over, and a triangle that has no other gets a distance of 0.
double abut3_find_outliers(const point_cloud *cloud, const polyhedron *solid, double floor,
                           outlier outliers[MAX_HULL_FACES]);

#endif

#include "cloud.h"

enum {
    LEAF_POINTS = 16 // at most
};

uint32_t abut3_cloud_nodes(uint32_t point_count)
{
    uint32_t leaves = 1;
    while (leaves * LEAF_POINTS < point_count)
        leaves *= 2;
    return 2 * leaves - 1;
}

static bool is_leaf(const point_cloud *cloud, uint32_t node) { return 2 * node + 1 >= cloud->node_count; }

static double coordinate(vector3 a, uint32_t axis) { return axis == 0 ? a.x : (axis == 1 ? a.y : a.z); }

// Hoare's selection: no point before `middle` is farther along the axis than one after it. The pivots are
// scattered, so that sorted points are no slower than others.
static void split_points(vector3 *points, int32_t count, int32_t middle, uint32_t axis)
{
    uint32_t scatter = 1;
    for (int32_t low = 0, high = count - 1; low < high;) {
        scatter = scatter * 1664525u + 1013904223u;
        const uint64_t offset = (uint64_t)scatter * (uint32_t)(high - low + 1) >> 32;
        const double pivot = coordinate(points[low + (int32_t)offset], axis);
        int32_t left = low, right = high;
        while (left <= right) {
            while (coordinate(points[left], axis) < pivot)
                left++;
            while (coordinate(points[right], axis) > pivot)
                right--;
            if (left <= right) {
                const vector3 held = points[left];
                points[left++] = points[right];
                points[right--] = held;
            }
        }
        low = right < middle ? left : low;
        high = middle < left ? right : high;
    }
}

void abut3_index_cloud(point_cloud *cloud)
{
    cloud->nodes[0] = (cloud_node){.count = cloud->count};
    for (uint32_t i = 0; i < cloud->node_count; i++) {
        cloud_node *node = &cloud->nodes[i];
        vector3 *points = cloud->points + node->first;
        vector3 lower = points[0], upper = points[0];
        for (uint32_t j = 1; j < node->count; j++) {
            lower = smaller3(lower, points[j]);
            upper = larger3(upper, points[j]);
        }
        node->lower = lower;
        node->upper = upper;
        if (is_leaf(cloud, i))
            continue;
        const vector3 size = sub3(upper, lower);
        const uint32_t half = node->count / 2;
        const uint32_t axis = size.x == largest3(size) ? 0 : (size.y == largest3(size) ? 1 : 2);
        split_points(points, (int32_t)node->count, (int32_t)half, axis);
        cloud->nodes[2 * i + 1] = (cloud_node){.first = node->first, .count = half};
        cloud->nodes[2 * i + 2] = (cloud_node){.first = node->first + half, .count = node->count - half};
    }
}

// Rounding is monotonic, so no point of the node has a greater product with the direction.
static double node_extent(const cloud_node *node, vector3 direction)
{
    return larger(direction.x * node->lower.x, direction.x * node->upper.x) +
           larger(direction.y * node->lower.y, direction.y * node->upper.y) +
           larger(direction.z * node->lower.z, direction.z * node->upper.z);
}

typedef struct support {
    vector3 direction, point;
    double extent;
} support;

static void raise_support(const point_cloud *cloud, uint32_t index, double bound, support *best)
{
    const cloud_node *node = &cloud->nodes[index];
    if (bound < best->extent || (bound == best->extent && !comes_before3(node->lower, best->point)))
        return;
    if (!is_leaf(cloud, index)) {
        const double bounds[2] = {node_extent(&cloud->nodes[2 * index + 1], best->direction),
                                  node_extent(&cloud->nodes[2 * index + 2], best->direction)};
        const uint32_t higher = bounds[1] > bounds[0];
        raise_support(cloud, 2 * index + 1 + higher, bounds[higher], best);
        raise_support(cloud, 2 * index + 2 - higher, bounds[1 - higher], best);
        return;
    }
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        const double extent = dot3(best->direction, cloud->points[i]);
        if (extent > best->extent || (extent == best->extent && comes_before3(cloud->points[i], best->point)))
            *best = (support){best->direction, cloud->points[i], extent};
    }
}

vector3 abut3_cloud_support(const point_cloud *cloud, vector3 direction)
{
    support best = {direction, cloud->points[0], -INFINITY};
    raise_support(cloud, 0, INFINITY, &best);
    return best.point;
}

static vector3 offset_from_edge(vector3 from, vector3 to, vector3 point)
{
    const vector3 along = sub3(to, from), offset = sub3(point, from);
    const double part = larger(0, smaller(1, dot3(offset, along) / dot3(along, along)));
    return sub3(offset, scale3(part, along));
}

static vector3 offset_from_triangle(const polyhedron *solid, uint32_t triangle, vector3 point)
{
    const uint8_t *vertex = solid->triangles[triangle].vertex;
    const vector3 at[3] = {solid->vertices[vertex[0]], solid->vertices[vertex[1]],
                           solid->vertices[vertex[2]]};
    const vector3 area = area3(at[0], at[1], at[2]);
    vector3 nearest = {0, 0, 0};
    double least = INFINITY;
    for (uint32_t i = 0; i < 3; i++) {
        if (dot3(area, area3(at[i], at[(i + 1) % 3], point)) > 0)
            continue;
        const vector3 offset = offset_from_edge(at[i], at[(i + 1) % 3], point);
        if (dot3(offset, offset) < least) {
            least = dot3(offset, offset);
            nearest = offset;
        }
    }
    return least < INFINITY ? nearest : scale3(dot3(area, sub3(point, at[0])) / dot3(area, area), area);
}

typedef struct search {
    const point_cloud *cloud;
    const polyhedron *solid;
    double floor;
    outlier *outliers;
    // Each triangle's plane, moved out until it has no corner above it, and then in by the hull's tolerance.
    vector3 normal[MAX_HULL_FACES];
    double offset[MAX_HULL_FACES];
} search;

// The nearest point of a convex solid is on a triangle that faces the point.
static void measure_point(search *search, vector3 point, const uint8_t *triangles, uint32_t count)
{
    vector3 offset = {0, 0, 0};
    uint32_t nearest = 0;
    double least = INFINITY, highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double height = dot3(search->normal[triangles[i]], point) - search->offset[triangles[i]];
        if (height <= 0)
            continue;
        highest = larger(highest, height);
        const vector3 away = offset_from_triangle(search->solid, triangles[i], point);
        if (dot3(away, away) <= search->floor * search->floor)
            return;
        if (dot3(away, away) < least) {
            least = dot3(away, away);
            offset = away;
            nearest = triangles[i];
        }
    }
    outlier *worst = &search->outliers[nearest];
    const double distance = highest > search->solid->tolerance ? sqrt(least) : 0;
    if (distance > worst->distance ||
        (distance > 0 && distance == worst->distance && comes_before3(offset, worst->offset)))
        *worst = (outlier){distance, offset};
}

// Only the listed triangles can face a point of the node.
static void measure_node(search *search, uint32_t index, const uint8_t *triangles, uint32_t count)
{
    const cloud_node *node = &search->cloud->nodes[index];
    uint8_t facing[MAX_HULL_FACES];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (node_extent(node, search->normal[triangles[i]]) > search->offset[triangles[i]])
            facing[kept++] = triangles[i];
    if (kept == 0)
        return;
    if (is_leaf(search->cloud, index)) {
        for (uint32_t i = node->first; i < node->first + node->count; i++)
            measure_point(search, search->cloud->points[i], facing, kept);
    } else {
        measure_node(search, 2 * index + 1, facing, kept);
        measure_node(search, 2 * index + 2, facing, kept);
    }
}

double abut3_find_outliers(const point_cloud *cloud, const polyhedron *solid, double floor,
                           outlier outliers[MAX_HULL_FACES])
{
    search search = {.cloud = cloud, .solid = solid, .floor = floor, .outliers = outliers};
    uint8_t triangles[MAX_HULL_FACES] = {0};
    for (uint32_t i = 0; i < solid->triangle_count; i++) {
        search.normal[i] = unit3(solid->triangles[i].area);
        double extent = -INFINITY;
        for (uint32_t j = 0; j < solid->vertex_count; j++)
            extent = larger(extent, dot3(search.normal[i], solid->vertices[j]));
        search.offset[i] = extent - solid->tolerance;
        triangles[i] = (uint8_t)i;
        outliers[i] = (outlier){0};
    }
    measure_node(&search, 0, triangles, solid->triangle_count);
    double greatest = 0;
    for (uint32_t i = 0; i < solid->triangle_count; i++)
        greatest = larger(greatest, outliers[i].distance);
    return greatest;
}

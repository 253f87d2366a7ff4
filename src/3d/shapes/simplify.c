// Chooses the few corners of a hull that leave a small error. Each round improves the choice along the
// directions that are known so far, measures its true error, and adds the directions in which that is
// largest.
#include "check.h"
#include "makers.h"
#include "medoids.h"

#include <string.h>

enum {
    GRID_SIDE = 10, // the first directions pass through a grid of this side on each face of a cube
    LEAST_ROUNDS = 8,
    CORNERS_A_ROUND = 6 // one more round is run for each so many corners
};

// Points whose distance is under this part of the known error add no direction.
#define OUTLIER_FLOOR 0.7

typedef struct simplifier {
    shape_table *table;
    point_cloud cloud;
    medoids medoids;
    polyhedron solid;
    outlier outliers[MAX_HULL_FACES];
    // The best so far.
    float corners[ABUT3_MAX_VERTICES][3];
    uint32_t corner_count;
    double error;
} simplifier;

static void add_grid_of_probes(medoids *medoids)
{
    for (uint32_t i = 0; i < 2 * GRID_SIDE * GRID_SIDE; i++) {
        const uint32_t row = i / GRID_SIDE % GRID_SIDE, column = i % GRID_SIDE;
        const double u = (2 * row + 1.0) / (double)GRID_SIDE - 1,
                     v = (2 * column + 1.0) / (double)GRID_SIDE - 1;
        const double side = i < GRID_SIDE * GRID_SIDE ? 1 : -1;
        abut3_add_probe(medoids, (vector3){side, u, v});
        abut3_add_probe(medoids, (vector3){v, side, u});
        abut3_add_probe(medoids, (vector3){u, v, side});
    }
}

// The point that is farthest from the point, line or plane through the first `known` of the corners.
static vector3 farthest_point(const point_cloud *cloud, const vector3 *corners, uint32_t known)
{
    vector3 best = cloud->points[0];
    double greatest = 0;
    for (const vector3 *point = cloud->points; point < cloud->points + cloud->count; point++) {
        vector3 away = known == 2 ? area3(corners[0], corners[1], *point) : sub3(*point, corners[0]);
        if (known == 3)
            away = (vector3){dot3(away, area3(corners[0], corners[1], corners[2])), 0, 0};
        const double distance = dot3(away, away);
        if (distance > greatest || (distance == greatest && comes_before3(*point, best))) {
            greatest = distance;
            best = *point;
        }
    }
    return best;
}

static void find_tetrahedron(const point_cloud *cloud, vector3 corners[4])
{
    corners[0] = abut3_cloud_support(cloud, (vector3){1, 0, 0});
    corners[0] = farthest_point(cloud, corners, 1);
    for (uint32_t known = 1; known < 4; known++)
        corners[known] = farthest_point(cloud, corners, known);
}

// Finds the hull that a shape made from the chosen points would have. Its corners are left in `corners`, and
// give the same hull again.
static abut_status build_chosen(simplifier *work, float corners[][3])
{
    vector3 points[ABUT3_MAX_VERTICES];
    uint32_t count = work->medoids.count;
    memcpy(points, work->medoids.chosen, count * sizeof points[0]);
    TRY(abut3_find_corners(work->table, points, count, &work->solid));
    while (work->solid.vertex_count < count) {
        count = work->solid.vertex_count;
        memcpy(points, work->solid.vertices, count * sizeof points[0]);
        TRY(abut3_find_corners(work->table, points, count, &work->solid));
    }
    for (uint32_t i = 0; i < count; i++)
        store3(corners[i], points[i]);
    abut_shape trial = 0;
    return abut3_make_hull(work->table, &(abut_column){corners, 0, 0}, count, &trial);
}

// Stops at the first choice that is refused.
static abut_status run_rounds(simplifier *work, uint32_t most)
{
    const uint32_t rounds = LEAST_ROUNDS + most / CORNERS_A_ROUND;
    for (uint32_t round = 0; round < rounds && work->error > 0; round++) {
        const double known = abut3_improve_medoids(&work->medoids, most);
        float corners[ABUT3_MAX_VERTICES][3];
        TRY(build_chosen(work, corners));
        const double error =
            abut3_find_outliers(&work->cloud, &work->solid, OUTLIER_FLOOR * known, work->outliers);
        if (error < work->error) {
            work->error = error;
            work->corner_count = work->solid.vertex_count;
            memcpy(work->corners, corners, work->corner_count * sizeof corners[0]);
        }
        for (uint32_t i = 0; i < work->solid.triangle_count; i++)
            if (work->outliers[i].distance > 0)
                abut3_add_probe(&work->medoids, work->outliers[i].offset);
    }
    return ABUT_OK;
}

// The best corners of a plate or a needle may lie in one plane. Then the search starts again, and keeps ever
// more corners of a large tetrahedron, from its apex on.
static abut_status choose_corners(simplifier *work, uint32_t most)
{
    vector3 tetrahedron[4];
    find_tetrahedron(&work->cloud, tetrahedron);
    medoids *medoids = &work->medoids;
    medoids->cloud = &work->cloud;
    work->error = INFINITY;
    abut_status status = ABUT_BAD_ARGUMENT;
    for (uint32_t pinned = 0; pinned <= 4 && status == ABUT_BAD_ARGUMENT; pinned++) {
        medoids->probe_count = medoids->candidate_count = 0;
        medoids->pinned = pinned;
        medoids->count = 4;
        for (uint32_t i = 0; i < 4; i++)
            medoids->chosen[i] = tetrahedron[3 - i];
        add_grid_of_probes(medoids);
        status = run_rounds(work, most);
    }
    return status == ABUT_BAD_ARGUMENT && work->error < INFINITY ? ABUT_OK : status;
}

static abut_status simplify(simplifier *work, const simplification *job)
{
    TRY(abut3_read_points(work->table, "hull: point", job->points, job->count, work->cloud.points));
    abut3_index_cloud(&work->cloud);
    TRY(choose_corners(work, job->most_corners));
    memcpy(job->corners, work->corners, work->corner_count * sizeof work->corners[0]);
    *job->corner_count = work->corner_count;
    if (job->error)
        *job->error = (float)work->error;
    return ABUT_OK;
}

abut_status abut3_simplify(shape_table *table, const simplification *job)
{
    const environment *env = table->env;
    point_cloud cloud = {.count = job->count, .node_count = abut3_cloud_nodes(job->count)};
    cloud.points = abut_allocate_items(env, cloud.count, sizeof *cloud.points);
    cloud.nodes = cloud.points ? abut_allocate_items(env, cloud.node_count, sizeof *cloud.nodes) : NULL;
    simplifier *work = cloud.nodes ? abut_allocate(env, sizeof *work) : NULL;
    abut_status status = ABUT_OUT_OF_MEMORY;
    if (work) {
        work->table = table;
        work->cloud = cloud;
        status = simplify(work, job);
    }
    abut_release(env, work, sizeof *work);
    abut_release(env, cloud.nodes, cloud.node_count * sizeof *cloud.nodes);
    abut_release(env, cloud.points, cloud.count * sizeof *cloud.points);
    return status;
}

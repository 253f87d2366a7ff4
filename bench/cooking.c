#include "cooking.h"
#include "clock.h"
#include "fail.h"
#include "harness.h"
#include "world/array.h"
#include "world/random.h"

#include <abut/abut3.h>
#include <math.h>

enum {
    QUICK_DIVISOR = 10,
    REPETITIONS = 7,
    TRIANGLES_A_REPETITION = 100000,
    NAME_BYTES = 16
};

static raw_mesh make_room(uint32_t vertex_count, uint32_t triangle_count)
{
    return (raw_mesh){array_make(vertex_count, sizeof(float[3])),
                      array_make(triangle_count, sizeof(int32_t[3])), vertex_count, triangle_count, false};
}

static void free_mesh(const raw_mesh *mesh)
{
    free(mesh->vertices);
    free(mesh->triangles);
}

// A wavy grid of `side` by `side` cells, in rows.
static raw_mesh make_terrain(uint32_t side)
{
    const uint32_t row = side + 1;
    const raw_mesh mesh = make_room(row * row, 2 * side * side);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        const uint32_t x = i % row, z = i / row;
        mesh.vertices[i][0] = (float)x;
        mesh.vertices[i][1] = 2 * sinf(0.3f * (float)x) * cosf(0.2f * (float)z);
        mesh.vertices[i][2] = (float)z;
    }
    for (uint32_t i = 0; i < mesh.triangle_count; i++) {
        const uint32_t first = i / 2 / side * row + i / 2 % side;
        mesh.triangles[i][0] = (int32_t)first;
        mesh.triangles[i][1] = (int32_t)(first + row + i % 2);
        mesh.triangles[i][2] = (int32_t)(first + 1 + (i % 2 ? 0 : row));
    }
    return mesh;
}

// The same in a random order, with three vertices for each triangle.
static raw_mesh make_soup(uint32_t side)
{
    const raw_mesh welded = make_terrain(side);
    raw_mesh mesh = make_room(3 * welded.triangle_count, welded.triangle_count);
    mesh.unwelded = true;
    uint64_t seed = 1;
    for (uint32_t left = mesh.triangle_count; left-- > 0;) {
        int32_t *drawn = welded.triangles[random_below(&seed, left + 1)];
        for (uint32_t i = 0; i < 3; i++) {
            for (uint32_t axis = 0; axis < 3; axis++)
                mesh.vertices[3 * left + i][axis] = welded.vertices[drawn[i]][axis];
            mesh.triangles[left][i] = (int32_t)(3 * left + i);
            drawn[i] = welded.triangles[left][i];
        }
    }
    free_mesh(&welded);
    return mesh;
}

// Closed boxes of many sizes, scattered over a level.
static raw_mesh make_crates(uint32_t side)
{
    // Bit i of a corner's number is set at the upper end of axis i.
    static const uint8_t corners[12][3] = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                                           {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    const raw_mesh mesh = make_room(8 * side * side, 12 * side * side);
    uint64_t seed = 1;
    for (uint32_t crate = 0; crate < side * side; crate++) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            const float lower = random_between(&seed, 0, axis == 1 ? 10 : 4 * (float)side);
            const float size = 0.2f / random_between(&seed, 0.02f, 1);
            for (uint32_t i = 0; i < 8; i++)
                mesh.vertices[8 * crate + i][axis] = i >> axis & 1 ? lower + size : lower;
        }
        for (uint32_t i = 0; i < 36; i++)
            mesh.triangles[12 * crate + i / 3][i % 3] = (int32_t)(8 * crate + corners[i / 3][i % 3]);
    }
    return mesh;
}

static abut_cooker *cook(const raw_mesh *mesh, abut_cooked *cooked)
{
    const abut_mesh given = {.size = sizeof given,
                             .vertex_count = mesh->vertex_count,
                             .triangle_count = mesh->triangle_count,
                             .vertices.data = mesh->vertices,
                             .triangles.data = mesh->triangles};
    abut_cooker *cooker = NULL;
    if (abut_create_cooker(NULL, &cooker) || abut3_cook_mesh(cooker, &given, cooked))
        FAIL("cannot cook a mesh: %s", abut_cooker_error(cooker));
    return cooker;
}

typedef struct trial {
    char name[NAME_BYTES];
    cooking_job job;
    const raw_mesh *mesh;
    const engine *peer;
    abut_solver *solver;
    abut_cooked cooked;
    cooking *found;
} trial;

// Each job starts with no memory, and frees all that it made. Gives the length of that.
static size_t do_job(const trial *attempt)
{
    abut_cooked cooked = attempt->cooked;
    abut_shape shape = 0;
    if (attempt->job == COOK_ABUT)
        abut_destroy_cooker(cook(attempt->mesh, &cooked));
    else if (attempt->job != COOK_LOAD)
        return attempt->peer->cook(attempt->mesh, attempt->job == COOK_PEER_MEDIAN);
    else if (abut_create_cooked(attempt->solver, cooked.bytes, cooked.length, &shape) ||
             abut_destroy_shape(attempt->solver, shape))
        FAIL("cannot load a cooked mesh: %s", abut_error(attempt->solver));
    return cooked.length;
}

static double run_trial(void *user)
{
    const trial *attempt = user;
    const double start = thread_ms(), bytes = (double)do_job(attempt), ms = thread_ms() - start;
    attempt->found->ms[attempt->job] = fmin(attempt->found->ms[attempt->job], ms);
    attempt->found->bytes_a_triangle[attempt->job] = bytes / attempt->mesh->triangle_count;
    return 1e-3 * ms;
}

static void race_mesh(const raw_mesh *mesh, const engine *peer, uint32_t iterations, cooking *found)
{
    trial common = {.mesh = mesh, .peer = peer, .found = found}, trials[COOKING_JOBS];
    abut_cooker *cooker = cook(mesh, &common.cooked);
    if (abut3_create(NULL, &common.solver))
        FAIL("cannot make a solver");
    for (cooking_job job = 0; job < COOKING_JOBS; job++) {
        found->ms[job] = found->bytes_a_triangle[job] = NAN;
        trials[job] = common;
        trials[job].job = job;
        snprintf(trials[job].name, NAME_BYTES, "cooking %d", (int)job);
        if (peer || job < COOK_PEER)
            harness_add(&(harness_benchmark){trials[job].name, iterations, REPETITIONS, &trials[job], NULL,
                                             run_trial, NULL, NULL});
    }
    harness_run();
    abut_destroy(common.solver);
    abut_destroy_cooker(cooker);
}

void race_cooking(results *all)
{
    static const struct sample {
        const char *name;
        raw_mesh (*make)(uint32_t side);
        uint32_t side;
    } samples[COOKING_COUNT] = {{"terrain", make_terrain, 90},
                                {"large terrain", make_terrain, 500},
                                {"unwelded terrain", make_soup, 90},
                                {"crates", make_crates, 70}};
    const engine *peer = NULL;
    for (uint32_t index = 0; peer_at(index); index++)
        peer = peer_at(index)->cook ? peer_at(index) : peer;
    for (const struct sample *sample = samples; sample < samples + COOKING_COUNT; sample++) {
        const raw_mesh mesh = sample->make(sample->side / (all->quick ? QUICK_DIVISOR : 1));
        cooking *found = &all->cookings[all->cooking_count++];
        *found = (cooking){.mesh = sample->name, .triangles = mesh.triangle_count};
        race_mesh(&mesh, peer, all->quick ? 1 : 1 + TRIANGLES_A_REPETITION / mesh.triangle_count, found);
        free_mesh(&mesh);
    }
}

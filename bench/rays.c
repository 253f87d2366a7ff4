#include "rays.h"
#include "clock.h"
#include "engines/engine.h"
#include "fail.h"
#include "harness.h"
#include "world/array.h"
#include "world/builtin.h"
#include "world/random.h"

#include <math.h>
#include <string.h>

enum {
    RAYS = 100000,
    QUICK_RAYS = 2000,
    QUICK_CELLS = 25,
    LEAD_IN = 120, // ticks, in which the level falls asleep and its trees gain a history
    REPETITIONS = 7,
    // A ray that passes an edge within the tolerance hits in Abut and not in a peer. For a prop of a metre
    // that is 500 m away, about one in a thousand does.
    RAYS_A_DISPUTE = 500
};

// m, and a cosine. Two hits that are as close as this are the same.
static const double SAME_PLACE = 0.01, SAME_NORMAL = 0.999;

typedef enum pattern {
    PROBES,
    SHOTS,
    VIEWS,
    PATTERNS
} pattern;

static const char *const pattern_names[PATTERNS] = {
    "10 m down to the ground", "100 m, level, from eye height", "From 30 m up to anywhere"};

typedef enum caster {
    IN_A_BATCH,
    ONE_BY_ONE,
    BY_PEER,
    CASTERS
} caster;

typedef struct trial {
    caster who;
    const abut_solver *solver;
    const engine *peer;
    simulation *peer_run;
    const raw_ray *rays;
    raw_hit *hits;
    uint32_t count;
    double ms;
} trial;

// Runs the lead-in, and leaves `stage` as the world then is, so that a peer can start from the same poses.
static world *settle(scene *stage)
{
    scene_error error;
    const abut_backend backend =
        abut_backend_lanes(ABUT_BACKEND_AVX2) ? ABUT_BACKEND_AVX2 : ABUT_BACKEND_AUTO;
    world *run = world_create(
        stage, &(abut_options){.size = sizeof(abut_options), .backend = (uint32_t)backend}, &error);
    if (!run)
        FAIL("rays: %s", error.text);
    while (world_ticks(run) < LEAD_IN)
        if (world_tick(run, 0) != ABUT_OK)
            FAIL("rays: %s", abut_error(world_solver(run)));
    for (uint32_t index = 0; index < stage->body_count; index++) {
        const world_body state = world_read_body(run, index);
        scene_body *body = &stage->bodies[index];
        body->late = state.removed;
        body->mass = world_read_mass(run, index).mass;
        memcpy(body->position, state.position, sizeof body->position);
        memcpy(body->rotation, state.rotation, sizeof body->rotation);
    }
    return run;
}

// Body 0 is the ground.
static const float *draw_ground_point(const scene *stage, uint64_t *seed)
{
    const scene_shape *ground = &stage->shapes[stage->bodies[0].first_shape];
    return ground->points + 3 * (size_t)random_below(seed, ground->point_count);
}

// Each starts at a random place, so no ray finds the last one's memory in cache.
static raw_ray draw_ray(const scene *stage, pattern kind, uint64_t *seed)
{
    const float *under = draw_ground_point(stage, seed), *far = draw_ground_point(stage, seed);
    raw_ray ray = {{under[0],
                    under[1] + (kind == PROBES  ? 4
                                : kind == SHOTS ? 1.7f
                                                : 30),
                    under[2]},
                   {0, -10, 0}};
    ray.origin[0] += random_between(seed, -1, 1);
    ray.origin[2] += random_between(seed, -1, 1);
    if (kind == SHOTS) {
        const float heading = random_between(seed, 0, 6.2831853f);
        ray.translation[0] = 100 * cosf(heading);
        ray.translation[1] = random_between(seed, -5, 5);
        ray.translation[2] = 100 * sinf(heading);
    }
    for (uint32_t i = 0; kind == VIEWS && i < 3; i++)
        ray.translation[i] = 1.1f * (far[i] + random_between(seed, -1, 1) - ray.origin[i]);
    return ray;
}

// Box3D passes over a shape that a ray starts in.
static void cast_by_abut(const abut_solver *solver, const raw_ray *rays, raw_hit *hits, uint32_t count)
{
    const abut_rays in = {sizeof in,
                          ABUT_SKIP_INITIAL_OVERLAP,
                          {rays->origin, sizeof *rays, 0},
                          {rays->translation, sizeof *rays, 0}};
    const abut_hits out = {.size = sizeof out,
                           .fraction = {&hits->fraction, sizeof *hits, 0},
                           .point = {hits->point, sizeof *hits, 0},
                           .normal = {hits->normal, sizeof *hits, 0},
                           .id = {&hits->met, sizeof *hits, 0}};
    if (abut_cast_rays_in_world(solver, &in, NULL, &out, count))
        FAIL("rays: %s", abut_error(solver));
}

static double run_trial(void *user)
{
    trial *attempt = user;
    const double start = thread_ms();
    if (attempt->who == BY_PEER)
        attempt->peer->cast_rays(attempt->peer_run, attempt->rays, attempt->hits, attempt->count);
    else if (attempt->who == IN_A_BATCH)
        cast_by_abut(attempt->solver, attempt->rays, attempt->hits, attempt->count);
    else
        for (uint32_t i = 0; i < attempt->count; i++)
            cast_by_abut(attempt->solver, attempt->rays + i, attempt->hits + i, 1);
    const double ms = thread_ms() - start;
    attempt->ms = fmin(attempt->ms, ms);
    return 1e-3 * ms;
}

// Each of the level's bodies has one shape.
static uint32_t count_disputes(const scene *stage, const trial *ours, const trial *theirs)
{
    uint32_t *shape_of = array_make(stage->body_count, sizeof *shape_of), disputes = 0;
    for (uint32_t id = 1; id < stage->body_count; id++)
        shape_of[id] = shape_of[id - 1] + !stage->bodies[id - 1].late;
    for (uint32_t i = 0; i < ours->count; i++) {
        const raw_hit *a = &ours->hits[i], *b = &theirs->hits[i];
        double square = 0, cosine = 0;
        for (uint32_t k = 0; k < 3; k++) {
            square += pow(a->point[k] - b->point[k], 2);
            cosine += a->normal[k] * b->normal[k];
        }
        const bool both_miss = a->fraction == 1 && b->fraction == 1;
        disputes += !both_miss && !(shape_of[a->met] == b->met && square <= SAME_PLACE * SAME_PLACE &&
                                    cosine >= SAME_NORMAL);
    }
    free(shape_of);
    return disputes;
}

static void race_pattern(FILE *out, const scene *stage, pattern kind, trial common)
{
    static const char *const names[CASTERS] = {"rays in a batch", "rays one by one", "rays by the peer"};
    raw_ray *rays = array_make(common.count, sizeof *rays);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < common.count; i++)
        rays[i] = draw_ray(stage, kind, &seed);
    trial trials[CASTERS];
    for (caster who = 0; who < CASTERS; who++) {
        trials[who] = common;
        trials[who].who = who;
        trials[who].rays = rays;
        trials[who].hits = array_make(common.count, sizeof(raw_hit));
        if (common.peer || who != BY_PEER)
            harness_add(
                &(harness_benchmark){names[who], 1, REPETITIONS, &trials[who], NULL, run_trial, NULL, NULL});
    }
    harness_run();

    const trial *ours = &trials[IN_A_BATCH], *theirs = &trials[BY_PEER];
    uint32_t hits = 0;
    for (uint32_t i = 0; i < common.count; i++)
        hits += ours->hits[i].fraction < 1;
    fprintf(out, "| %s | %u | %.1f | %.1f |", pattern_names[kind], hits, ours->ms, trials[ONE_BY_ONE].ms);
    const uint32_t disputes = common.peer ? count_disputes(stage, ours, theirs) : 0;
    if (common.peer)
        fprintf(out, " %.1f | %.2f× | %u |\n", theirs->ms, theirs->ms / ours->ms, disputes);
    else
        fputs(" | | |\n", out);
    if (disputes > 1 + common.count / RAYS_A_DISPUTE)
        FAIL("rays: Abut and %s disagree on %u of %u", common.peer->name, disputes, common.count);
    for (caster who = 0; who < CASTERS; who++)
        free(trials[who].hits);
    free(rays);
}

void race_rays(FILE *out, bool quick)
{
    scene stage = builtin_level(3, quick ? QUICK_CELLS : builtin_find("level3d")->size);
    world *run = settle(&stage);
    trial common = {.solver = world_solver(run), .count = quick ? QUICK_RAYS : RAYS, .ms = INFINITY};
    for (uint32_t index = 0; peer_at(index); index++)
        common.peer = peer_at(index)->cast_rays ? peer_at(index) : common.peer;
    if (common.peer) {
        common.peer_run = common.peer->create(&stage, (engine_settings){0});
        common.peer->tidy(common.peer_run);
    }
    fprintf(out,
            "## Rays\n\n| %u rays into level3d | Hits | In a batch, ms | One by one, ms | Box3D, ms | "
            "Speed-up | Hits that differ |\n"
            "|---|--:|--:|--:|--:|--:|--:|\n",
            common.count);
    for (pattern kind = 0; kind < PATTERNS; kind++)
        race_pattern(out, &stage, kind, common);
    fputc('\n', out);
    if (common.peer)
        common.peer->destroy(common.peer_run);
    world_destroy(run);
    scene_free(&stage);
}

// Holds the results of queries to one stored hash for each dimension, on every back end, in every
// floating-point mode, and however a batch is cut. It needs no cmocka. With --print, prints the hashes
// instead.
#include "../../api/samples.h"
#include "../../golden/modes.h"
#include "world/random.h"

#include <abut/abut2.h>
#include <abut/abut3.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_SHAPES = 24,
    ELEMENTS = 600,
    BODIES = 60
};

static const uint64_t HASHES[2] = {
#include "hashes.inc"
};

typedef struct posed {
    abut_shape shape;
    float position[3], rotation[4];
} posed;

typedef struct element {
    posed target, probe;
    float path[3], margin;
} element;

typedef struct outcome {
    uint32_t result, id, part[2], surface;
    float value, point[2][3], normal[3];
} outcome;

typedef struct run {
    uint32_t axes, shape_count;
    uint64_t seed, hash;
    abut_solver *solver;
    abut_shape shapes[MOST_SHAPES];
    element elements[ELEMENTS];
    outcome outcomes[ELEMENTS];
    abut_overlap overlaps[4 * ELEMENTS];
} run;

#define FIELD(first, field)                 \
    {                                       \
        &(first)->field, sizeof *(first), 0 \
    }

static void require(const run *at, bool holds)
{
    if (holds)
        return;
    fprintf(stderr, "A call failed, or found too little: %s\n", at->solver ? abut_error(at->solver) : "");
    exit(EXIT_FAILURE);
}

// FNV-1a.
static void add_to_hash(run *at, const void *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        at->hash = (at->hash ^ ((const uint8_t *)data)[i]) * UINT64_C(0x100000001b3);
}

static void draw_floats(run *at, float *values, uint32_t count, float limit)
{
    for (uint32_t i = 0; i < count; i++)
        values[i] = random_between(&at->seed, -limit, limit);
}

static posed draw_posed(run *at, float spread)
{
    posed made = {at->shapes[random_below(&at->seed, at->shape_count)], {0}, {0}};
    float *turn = made.rotation;
    draw_floats(at, made.position, at->axes, spread);
    draw_floats(at, turn, at->axes == 2 ? 2 : 4, 1);
    if (random_below(&at->seed, 4) == 0)
        turn[1] = turn[2] = turn[3] = 0;
    const float length = sqrtf(turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2] + turn[3] * turn[3]);
    for (uint32_t i = 0; i < 4; i++)
        turn[i] /= length;
    return made;
}

static abut_shape *next_shape(run *at) { return &at->shapes[at->shape_count++]; }

static void make_convex(run *at)
{
    const float from[3] = {-0.5f, 0.1f, 0}, to[3] = {0.6f, 0.3f, 0.2f}, half[3] = {0.7f, 0.4f, 0.5f};
    float cloud[3 * 40];
    draw_floats(at, cloud, 3 * 40, 1);
    const abut_column points = {cloud, 0, 0}, corners = {(const uint32_t[]){0, 1, 2}, 0, 0};
    abut_solver *solver = at->solver;
    if (at->axes == 2) {
        require(at, !abut2_create_circle(solver, from, 0.5f, next_shape(at)) &&
                        !abut2_create_capsule(solver, from, to, 0.3f, next_shape(at)) &&
                        !abut2_create_box(solver, half, to, NULL, next_shape(at)) &&
                        !abut2_create_hull(solver, &points, 3, 0, next_shape(at)) &&
                        !abut2_create_hull(solver, &points, 8, 0, next_shape(at)) &&
                        !abut2_create_hull(solver, &points, 6, 0.2f, next_shape(at)) &&
                        !abut2_create_segment(solver, from, to, next_shape(at)) &&
                        !abut2_create_chain(solver, &points, 2, 0, next_shape(at)));
        return;
    }
    require(at, !abut3_create_box(solver, half, to, NULL, next_shape(at)) &&
                    !abut3_create_hull(solver, &points, 5, next_shape(at)) &&
                    !abut3_create_hull(solver, &points, 40, next_shape(at)) &&
                    !abut3_create_cylinder(solver, from, to, 0.4f, next_shape(at)) &&
                    !abut3_create_cone(solver, from, to, 0.6f, next_shape(at)));
    for (uint32_t core = 0; core < 5; core++)
        require(at, !abut3_create_rounded(solver, at->shapes[core], 0.1f, next_shape(at)));
    require(at, !abut3_create_sphere(solver, from, 0.5f, next_shape(at)) &&
                    !abut3_create_capsule(solver, from, to, 0.3f, next_shape(at)) &&
                    !abut3_create_mesh(solver, &points, 3, &corners, 1, next_shape(at)));
}

static void make_composites(run *at)
{
    abut_cooker *cooker = NULL;
    require(at, !abut_create_cooker(NULL, &cooker));
    for (sample_kind kind = 0; kind < SAMPLE_KINDS; kind++) {
        const sample given = make_sample(kind, 3);
        abut_cooked cooked = {0};
        if (given.axes == at->axes)
            require(at, !cook_sample(cooker, &given, &cooked) &&
                            !abut_create_cooked(at->solver, cooked.bytes, cooked.length, next_shape(at)));
        free_sample(&given);
    }
    abut_destroy_cooker(cooker);
    for (uint32_t nesting = 0; nesting < 2; nesting++) {
        posed parts[10];
        for (uint32_t i = 0; i < 10; i++)
            parts[i] = draw_posed(at, 2);
        parts[0].shape = at->shapes[at->shape_count - 1];
        const abut_children children = {sizeof children, FIELD(parts, shape), FIELD(parts, position),
                                        FIELD(parts, rotation),
                                        .scale = {&(const float){0.7f}, 0, ABUT_SHARED}};
        require(at, !abut_create_compound(at->solver, &children, 10, next_shape(at)));
    }
}

static void make_scene(run *at)
{
    make_convex(at);
    make_composites(at);
    for (element *each = at->elements; each < at->elements + ELEMENTS; each++) {
        each->target = draw_posed(at, 1);
        each->probe = draw_posed(at, 4);
        draw_floats(at, each->path, at->axes, 1);
        for (uint32_t i = 0; i < 3; i++)
            each->path[i] -= 1.5f * each->probe.position[i];
        each->margin = random_below(&at->seed, 2) ? 0 : 0.05f;
    }
    posed bodies[BODIES];
    for (uint32_t i = 0; i < BODIES; i++)
        bodies[i] = draw_posed(at, at->axes == 2 ? 12 : 6);
    const abut_bodies in = {.size = sizeof in,
                            .type = {&(const uint32_t){ABUT_STATIC}, 0, ABUT_SHARED},
                            .position = FIELD(bodies, position),
                            .rotation = FIELD(bodies, rotation),
                            .shape = FIELD(bodies, shape)};
    require(at, !abut_begin(at->solver, NULL) && !abut_add_bodies(at->solver, &in, BODIES, NULL) &&
                    !abut_find_pairs(at->solver, NULL, NULL) && !abut_solve(at->solver));
}

typedef enum call {
    RAYS,
    CASTS,
    DISTANCES,
    WORLD_RAYS,
    WORLD_CASTS,
    CALLS
} call;

static abut_status make_call(const abut_solver *solver, call which, const element *in, outcome *out,
                             uint32_t count)
{
    const abut_posed_shapes a = {sizeof a, FIELD(in, target.shape), FIELD(in, target.position),
                                 FIELD(in, target.rotation)},
                            b = {sizeof b, FIELD(in, probe.shape), FIELD(in, probe.position),
                                 FIELD(in, probe.rotation)};
    const abut_rays rays = {sizeof rays, 0, b.position, FIELD(in, path)};
    const abut_casts casts = {sizeof casts,     which == WORLD_CASTS ? ABUT_SKIP_INITIAL_OVERLAP : 0,
                              b.shape,          b.position,
                              b.rotation,       FIELD(in, path),
                              FIELD(in, margin)};
    const abut_hits hits = {sizeof hits,          FIELD(out, result),  FIELD(out, value),
                            FIELD(out, point[0]), FIELD(out, normal),  FIELD(out, id),
                            FIELD(out, part[0]),  FIELD(out, surface), FIELD(out, part[1])};
    const abut_distances gaps = {sizeof gaps, hits.fraction, hits.point,    FIELD(out, point[1]),
                                 hits.normal, hits.part,     hits.cast_part};
    switch (which) {
    case RAYS:
        return abut_cast_rays(solver, &rays, &a, &hits, count);
    case CASTS:
        return abut_cast_shapes(solver, &casts, &a, &hits, count);
    case DISTANCES:
        return abut_compute_distances(solver, &a, &b, 3, &gaps, count);
    case WORLD_RAYS:
        return abut_cast_rays_in_world(solver, &rays, NULL, &hits, count);
    default:
        return abut_cast_shapes_in_world(solver, &casts, NULL, &hits, count);
    }
}

static uint64_t hash_of(uint32_t axes, abut_backend backend, caller_mode mode)
{
    static run the_run;
    run *at = memset(&the_run, 0, sizeof the_run);
    at->seed = at->axes = axes;
    const abut_options options = {.size = sizeof options, .backend = (uint32_t)backend};
    require(at, !(axes == 2 ? abut2_create : abut3_create)(&options, &at->solver));
    make_scene(at);
    mode_set(mode);
    const uint32_t batch = mode == MODE_PLAIN ? ELEMENTS : mode == MODE_ROUND_UP ? 5 : 1;
    for (call which = RAYS; which < CALLS; which++) {
        uint32_t with_normals = 0;
        for (uint32_t first = 0; first < ELEMENTS; first += batch)
            require(at, !make_call(at->solver, which, at->elements + first, at->outcomes + first, batch));
        for (uint32_t i = 0; i < ELEMENTS; i++)
            with_normals += at->outcomes[i].normal[0] != 0;
        require(at, with_normals > ELEMENTS / 10);
        add_to_hash(at, at->outcomes, sizeof at->outcomes);
    }
    const element *in = at->elements;
    const abut_regions regions = {sizeof regions, FIELD(in, probe.shape), FIELD(in, probe.position),
                                  FIELD(in, probe.rotation), FIELD(in, margin)};
    uint32_t found = 0;
    require(at, !abut_find_overlaps(at->solver, &regions, NULL, ELEMENTS, at->overlaps, sizeof(abut_overlap),
                                    4 * ELEMENTS, &found));
    require(at, found > ELEMENTS / 10 && mode_is(mode));
    mode_set(MODE_PLAIN);
    add_to_hash(at, at->overlaps, sizeof at->overlaps);
    abut_destroy(at->solver);
    return at->hash;
}

int main(int count, char **words)
{
    const bool prints = count > 1 && strcmp(words[1], "--print") == 0;
    uint32_t mismatches = 0;
    if (prints)
        puts("// Written by scripts/rewrite-hashes.");
    for (uint32_t axes = 2; axes <= 3; axes++) {
        const uint64_t expected = prints ? hash_of(axes, ABUT_BACKEND_SCALAR, MODE_PLAIN) : HASHES[axes - 2];
        for (abut_backend backend = ABUT_BACKEND_SCALAR; abut_backend_name(backend); backend++) {
            for (caller_mode mode = MODE_PLAIN; mode < MODE_COUNT && abut_backend_lanes(backend); mode++) {
                const bool exists = mode_set(mode);
                mode_set(MODE_PLAIN);
                if (exists && hash_of(axes, backend, mode) != expected) {
                    fprintf(stderr, "%" PRIu32 "D queries give other bits on %s (%s)\n", axes,
                            abut_backend_name(backend), mode_name(mode));
                    mismatches++;
                }
            }
        }
        if (prints)
            printf("0x%016" PRIx64 ", // %" PRIu32 "D\n", expected, axes);
    }
    return mismatches > 0;
}

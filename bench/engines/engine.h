// What the benchmark needs of Abut or a peer. Each runs on one thread unless told. Only Abut and Box3D
// follow a scene's sleep, and its actions that spawn and remove bodies.
#ifndef ABUT_BENCH_ENGINE_H
#define ABUT_BENCH_ENGINE_H

#include "raw_ray.h"
#include "world/world.h"

#ifdef __cplusplus
extern "C" {
#endif

// Each engine's own state starts with this.
typedef struct simulation {
    const scene *stage;
} simulation;

// Only Abut reads these.
typedef struct engine_settings {
    abut_backend backend;
    uint32_t threads;
} engine_settings;

typedef struct contact_counts {
    uint32_t manifolds;
    float overlap; // the deepest, in metres

    // Only from an engine that is `detailed`.
    uint32_t pairs, recycled_pairs, points; // a peer's pairs are its contacts, touching or not
    uint32_t overlapping;                   // manifolds
    float overlap_sum;                      // of their deepest points, in metres
    float collide_ms;
    uint64_t bytes; // Abut's peak, or what a peer holds now

    uint64_t finder_bytes;  // Abut's alone
    abut_counters counters; // Abut's alone, with stage times
} contact_counts;

// Takes the separation of one manifold's deepest point.
static inline void count_overlap(contact_counts *found, float separation)
{
    if (separation >= 0)
        return;
    found->overlapping++;
    found->overlap_sum -= separation;
    if (-separation > found->overlap)
        found->overlap = -separation;
}

typedef struct raw_mesh {
    float (*vertices)[3];
    int32_t (*triangles)[3];
    uint32_t vertex_count, triangle_count;
    bool unwelded; // some vertices are equal
} raw_mesh;

typedef struct engine {
    const char *name;   // in filters and tables
    uint32_t dimension; // 0 for both
    bool profiled;      // it can time its contact stage apart from its broadphase
    bool detailed;      // it counts its pairs, points and bytes, and times its narrow phase
    bool slow;          // it runs fewer ticks of a scene at rest

    // Its version and settings, for the report.
    void (*describe)(char *text, size_t capacity);

    // Every dynamic body of `stage` has its mass set.
    simulation *(*create)(const scene *stage, engine_settings settings);
    void (*destroy)(simulation *run);

    // Runs a tick, and gives the milliseconds of its contact stage, or 0 if it is not `profiled`.
    double (*step)(simulation *run);

    // Takes the place of `step` in the ticks that are timed; may be null.
    double (*measure)(simulation *run);

    // Runs a tick, and counts its contacts.
    contact_counts (*counted_step)(simulation *run);

    // Fills at least the position and the velocity, and the rotation if it takes joints, as the main peers
    // do.
    world_body (*read_body)(simulation *run, uint32_t index);

    // Makes a mesh that knows its neighbours, frees it, and gives its bytes; may be null. With `median` its
    // tree is split at medians, which is quicker to build than its default.
    size_t (*cook)(const raw_mesh *mesh, bool median);

    // Gives the first hit of each ray, after `tidy` has put the trees in their best state; may be null.
    void (*tidy)(simulation *run);
    void (*cast_rays)(simulation *run, const raw_ray *rays, raw_hit *hits, uint32_t count);
} engine;

extern const engine abut_steady, abut_all_new, abut_asleep, abut_snapshot;
extern const engine box2d3_peer, box3d_peer, jolt_peer, jolt_lean_peer, box2d24_peer, chipmunk_peer,
    bullet_peer;

// The peers that this build found; null past the last.
const engine *peer_at(uint32_t index);

#ifdef __cplusplus
}
#endif
#endif

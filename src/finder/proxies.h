// Making, finding and ending proxies, and giving them what their bodies are.
#ifndef ABUT_FINDER_PROXIES_H
#define ABUT_FINDER_PROXIES_H

#include "finder.h"
#include "tuning/limits.h"

abut_status abut_reserve_proxies(const environment *env, finder *finder, uint32_t count);
// For an id that has none. The proxy has no collider yet.
abut_status abut_add_proxy(const environment *env, finder *finder, uint64_t id, uint32_t *index);
void abut_end_proxy(finder *finder, uint32_t index);

// Refuses a body's shape or surface unless it exists, and brings the shape's record up to date.
abut_status abut_check_collider(const finder_view *view, uint64_t id, collider given, bool has_table,
                                uint32_t surface_count);
// Gives a proxy a collider that has been checked.
void abut_set_collider(finder *finder, uint32_t index, collider given);

// How many surfaces follow a proxy's first.
static inline uint32_t more_surfaces(const finder *finder, abut_shape shape)
{
    return finder->filters.has_table ? finder->shapes.items[shape & SHAPE_INDEX].most_surface : 0;
}

INLINE void set_pose(proxy *own, const double *position, const float *rotation, size_t axes)
{
    memcpy(own->position, position, axes * sizeof *position);
    memcpy(own->rotation, rotation, (axes == 2 ? 2 : 4) * sizeof *rotation);
}

// From a body's input flags and its mass, which may be an inverse.
static inline float inverse_mass_of(uint32_t flags, float mass)
{
    const float inverse = flags & BODY_INVERSE_MASS ? mass : 1 / mass;
    if ((flags & BODY_TYPE) != ABUT_DYNAMIC)
        return 0;
    return in_range(inverse, 0.999f / MAX_MASS, 1.001f / MIN_MASS) ? inverse : -1;
}

static inline uint32_t type_flags(uint32_t input_flags)
{
    const uint32_t type = input_flags & BODY_TYPE;
    return (type == ABUT_DYNAMIC ? PROXY_DYNAMIC : 0U) | (type == ABUT_KINEMATIC ? PROXY_KINEMATIC : 0U);
}

// Gives a proxy the flags that each tick decides anew, and has it placed if it is live or they have changed.
static inline void judge_proxy(finder *finder, uint32_t index, uint32_t flags)
{
    const uint32_t judged = PROXY_DYNAMIC | PROXY_KINEMATIC | PROXY_LIVE | PROXY_RESTATED | PROXY_STILL |
                            PROXY_UNSOUND,
                   had = finder->tags.items[index].state;
    finder->tags.items[index].state = (had & ~judged) | flags;
    if ((had & judged) != flags || flags & PROXY_LIVE)
        make_due(finder, index, (had & judged) != flags ? PROXY_MOVED : 0);
}

// Where a body at rest is, and what a hard hit needs of it.
typedef struct resting_body {
    const double *position;
    const float *rotation, *centre;
    float inverse_mass;
} resting_body;

INLINE bool holds_body(const proxy *own, resting_body body, size_t axes)
{
    return same_bytes(own->position, body.position, axes * sizeof(double)) &&
           same_bytes(own->rotation, body.rotation, (2 * axes - 2) * sizeof(float)) &&
           same_bytes(own->centre, body.centre, axes * sizeof(float)) &&
           own->inverse_mass == body.inverse_mass;
}

INLINE void set_body(proxy *own, resting_body body, size_t axes)
{
    set_pose(own, body.position, body.rotation, axes);
    memcpy(own->centre, body.centre, axes * sizeof(float));
    own->inverse_mass = body.inverse_mass;
}

uint64_t abut_finder_bytes(const finder *finder);
// Gives back what it does not need. If this fails, nothing has changed.
abut_status abut_trim_finder(const environment *env, finder *finder, scope scratch);
void abut_release_finder(const environment *env, finder *finder);

#endif

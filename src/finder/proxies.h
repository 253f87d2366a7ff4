// Making, finding and ending proxies, and giving them what their bodies are.
#ifndef ABUT_FINDER_PROXIES_H
#define ABUT_FINDER_PROXIES_H

#include "finder.h"

// NONE if no proxy has this id.
uint32_t abut_proxy_of(const finder *finder, uint64_t id);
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
    for (size_t axis = 0; axis < axes; axis++) {
        own->position[axis] = position[axis];
        own->anchor[axis] = (float)position[axis];
        own->rest[axis] = (float)(position[axis] - (float)position[axis]);
    }
    memcpy(own->rotation, rotation, (axes == 2 ? 2 : 4) * sizeof *rotation);
}

static inline void stop_proxy(proxy *own)
{
    memset(own->velocity, 0, sizeof own->velocity);
    memset(own->spin, 0, sizeof own->spin);
}

void abut_release_finder(const environment *env, finder *finder);

#endif

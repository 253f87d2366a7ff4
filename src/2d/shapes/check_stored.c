#include "check_stored.h"
#include "shape2.h"

_Static_assert(sizeof(shape) == 32 && offsetof(shape2, corners) == 64 && sizeof(shape2) == 192 &&
                   SHAPE2_KINDS == 6,
               "recordings store these: convert the old layout, and check any new kind here");

static bool has_sound_count(const shape2 *own, size_t bytes)
{
    static const uint32_t corners[SHAPE2_KINDS] = {[SHAPE2_CIRCLE] = 1,
                                                   [SHAPE2_CAPSULE] = 2,
                                                   [SHAPE2_BOX] = 4,
                                                   [SHAPE2_SEGMENT] = 2,
                                                   [SHAPE2_CHAIN] = 2};
    const size_t rest = bytes - offsetof(shape2, corners);
    const uint32_t count = own->summary.count;
    if (own->base.kind == SHAPE2_POLYGON)
        return count >= 3 && count <= ABUT2_MAX_VERTICES && rest == sizeof own->corners;
    return count == corners[own->base.kind] &&
           rest == (own->base.kind == SHAPE2_CHAIN ? sizeof own->chain : count * sizeof(corner2));
}

// No corner is outside a face, and each face has a length.
static bool has_sound_corners(const shape2 *own)
{
    const uint32_t count = own->summary.count;
    for (uint32_t i = 0; i < count; i++) {
        const corner2 *corner = &own->corners[i];
        if (!is_within_reach(&own->base, corner->vertex, 2) || !is_unit(corner->normal, 2))
            return false;
        for (uint32_t j = 0; j < count; j++) {
            const float *other = own->corners[j].vertex,
                        way[3] = {other[0] - corner->vertex[0], other[1] - corner->vertex[1]};
            if (way[0] * corner->normal[0] + way[1] * corner->normal[1] >
                    STORED_SHAPE_ERROR * own->base.reach ||
                (j != i && dot(way, way) == 0))
                return false;
        }
    }
    for (uint32_t i = count; own->base.kind == SHAPE2_POLYGON && i < ABUT2_MAX_VERTICES; i++)
        if (!same_bytes(&own->corners[i], own->corners, sizeof(corner2)))
            return false;
    return true;
}

bool abut2_is_sound_shape(const environment *env, const shape *stored, size_t bytes)
{
    const shape2 *own = as_shape2(stored);
    if (stored->kind >= SHAPE2_KINDS || bytes < offsetof(shape2, corners) || !has_sound_count(own, bytes) ||
        !has_sound_sizes(env, stored, bytes, stored->kind < SHAPE2_SEGMENT) || stored->centre[2] != 0 ||
        own->summary.radius != stored->radius || own->summary.thickness != stored->thickness ||
        !has_sound_corners(own))
        return false;
    if (stored->kind == SHAPE2_BOX)
        return stored->radius == 0 && own->box.half_extents[0] > 0 && own->box.half_extents[1] > 0 &&
               is_within_reach(stored, own->box.half_extents, 2) && is_unit(own->box.rotation, 2);
    for (uint32_t end = 0; stored->kind == SHAPE2_CHAIN && end < 2; end++)
        if (!is_unit(own->chain.seams[end].limit, 2) ||
            !in_range(own->chain.seams[end].overhang, 0, MAX_CHILD_SCALE * longest_stored(env)))
            return false;
    return all_within(own->box.half_extents, 2, 0) && all_within(own->box.rotation, 2, 0);
}

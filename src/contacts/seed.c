// A record's impulses are those of its points, and then in 2D the friction along the tangent and the rolling
// impulse; in 3D the friction vector, the twist and the rolling vector.
#include "seed.h"
#include "state.h"

// Adding 0 makes every zero positive, so that the order of the sides cannot show.
static float share_of(float impulse, float divisor) { return impulse / divisor + 0.0f; }

void abut_seed_impulses(contacts *contacts, uint32_t slot, const contact_impulses *impulses,
                        seeded_parts parts, uint32_t substeps)
{
    const dimension *dimension = contacts->env->dimension;
    const uint32_t state = state_of(contacts, slot);
    if (!is_solid(state))
        return;
    const float steps = (float)substeps, sided = state & CONTACT_FLIPPED ? -steps : steps;
    float *record = record_to_fill(contacts, slot), *points = record + dimension->impulses_at,
          *rest = points + dimension->max_points;
    const float *normal = record, *friction = impulses->friction;
    for (uint32_t i = 0; parts.normal && i < dimension->max_points; i++)
        points[i] =
            record[dimension->separation_at + i] < NO_POINT ? share_of(impulses->normal[i], steps) : 0;
    if (dimension->axes == 2) {
        if (parts.friction)
            rest[0] = share_of(normal[0] * friction[1] - normal[1] * friction[0], sided);
        if (parts.rolling)
            rest[1] = share_of(impulses->rolling[2], sided);
        return;
    }
    for (uint32_t axis = 0; parts.friction && axis < 3; axis++)
        rest[axis] = share_of(friction[axis] - dot(friction, normal) * normal[axis], sided);
    if (parts.twist)
        rest[3] = share_of(impulses->twist, steps);
    for (uint32_t axis = 0; parts.rolling && axis < 3; axis++)
        rest[4 + axis] = share_of(impulses->rolling[axis], sided);
}

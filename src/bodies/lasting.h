// What is kept of the bodies from one tick to the next, for a snapshot to save and restore.
#ifndef ABUT_BODIES_LASTING_H
#define ABUT_BODIES_LASTING_H

#include "columns/column.h"
#include "packed.h"

// The lasting fields of floats.
typedef enum lasting_field {
    LASTING_ROTATION,
    LASTING_CENTRE_OFFSET,
    LASTING_REST_VELOCITY,
    LASTING_REST_SPIN,
    LASTING_REST_SECONDS,
    LASTING_MASS,
    LASTING_INERTIA,
    LASTING_CENTRE,
    LASTING_FORCE,
    LASTING_TORQUE,
    LASTING_GRAVITY_SCALE,
    LASTING_LINEAR_DAMPING, // from here on, what only a kept body needs
    LASTING_ANGULAR_DAMPING,
    LASTING_ANGLE,
    LASTING_GIVEN_ROTATION,
    LASTING_COUNT
} lasting_field;

// A bit for each field that later ticks will read. `packed_present` are the input fields of any packed bodies
// that are saved too.
uint32_t abut_lasting_fields(const bodies *bodies, uint32_t packed_present);
// Writes one of them out for every row, as packed floats.
void abut_save_field(const bodies *bodies, lasting_field field, uint8_t *to);
// Where a packed body has it.
const float *abut_packed_field(const dimension *dimension, const packed_body *body, lasting_field field);

// To restore bodies: make room, clear them, start, and then give each body and each of those fields.
abut_status abut_reserve_lasting(bodies *bodies, uint32_t count, uint32_t fields, bool with_colliders,
                                 uint32_t requests);
// `positions` are packed doubles.
void abut_start_restoring(bodies *bodies, uint32_t count, const uint8_t *positions, const float gravity[3]);
void abut_restore_field(bodies *bodies, lasting_field field, const uint8_t *from);

static inline void restore_collider(bodies *bodies, uint32_t row, collider restored)
{
    bodies->last->colliders.items[row] = restored;
    bodies->last->has_colliders = true;
}

static inline void restore_body(bodies *bodies, uint32_t row, uint64_t id, uint32_t flags, uint32_t island)
{
    bodies->last->id.items[row] = id;
    writable_flags(bodies)[row] = flags;
    bodies->island.items[row] = island;
    bodies->has_sleepers |= (flags & BODY_ASLEEP) != 0;
}

#endif

// A body that is not awake, packed into one record, so that it can leave the rows and come back.
#ifndef ABUT_BODIES_PACKED_H
#define ABUT_BODIES_PACKED_H

#include "bodies.h"

enum {
    PACKED_FLOATS = 30
};

// Where a field starts in packed_input.floats. Each has the room that 3D needs.
static inline uint32_t packed_at(body_field field)
{
    static const uint8_t at[FIELD_COUNT] = {0, 4, 7, 10, 11, 17, 20, 23, 26, 27, 28, 29};
    return at[field];
}

// It has no padding, and what a body does not use has its default, so equal inputs have equal bytes.
typedef struct packed_input {
    uint64_t id;
    double position[3];
    float floats[PACKED_FLOATS];
    collider collider;
    uint32_t input_flags;
    uint32_t present; // MOTION_FIELDS, and a bit for each other field that does not have its default
} packed_input;

typedef struct packed_body {
    packed_input input;
    float frame[MAX_MOTION_FLOATS];
    uint32_t flags;
} packed_body;

static inline bool has_collider(const packed_input *input)
{
    return input->collider.shape || input->collider.surface;
}

// Whether a body stays as it is until something disturbs it.
static inline bool is_resting(uint32_t flags) { return !is_integrated(flags) && !(flags & BODY_FAULT); }

// Of a resting row of the last tick. Its input is what the caller would give again after reading it back.
packed_body abut_pack_body(const bodies *bodies, uint32_t last_row);
// Of a row of this tick.
packed_input abut_pack_input(const bodies *bodies, uint32_t row);
// Whether a row of this tick has just that input.
bool abut_has_input(const bodies *bodies, uint32_t row, const packed_input *input);

// Gives this tick another row, as if the caller had.
abut_status abut_append_input(bodies *bodies, const packed_input *input, uint32_t *row);

// Makes room for `more` rows of the last tick, with the fields in `present`. Then appending cannot fail.
abut_status abut_reserve_last_rows(bodies *bodies, uint32_t more, uint32_t present, bool with_colliders);
// Gives the last tick another row, which is an island of its own.
uint32_t abut_append_last_row(bodies *bodies, const packed_body *body);

static inline void set_island(bodies *bodies, uint32_t last_row, uint32_t root)
{
    bodies->island.items[last_row] = root;
}

#endif

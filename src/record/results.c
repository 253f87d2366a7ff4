#include "results.h"
#include "base/digest.h"
#include "bodies/results.h"

// Recordings store its digest. What a dimension does not use is 0.
typedef struct hashed_body {
    uint64_t id;
    double position[3];
    float rotation[4], velocity[3], spin[3];
    uint64_t asleep;
} hashed_body;

static uint64_t hash_body(const bodies *bodies, size_t row)
{
    const size_t axes = bodies->env->dimension->axes;
    hashed_body body = {0};
    body.id = bodies->now->id.items[row];
    body.asleep = (bodies->flags.items[row] & BODY_ASLEEP) != 0;
    float *const motion[] = {body.rotation, body.velocity, body.spin};
    memcpy(body.position, bodies->next->position.items + row * axes, axes * sizeof(double));
    for (body_field field = FIELD_ROTATION; field <= FIELD_SPIN; field++)
        memcpy(motion[field], result_of(bodies, field, row), bodies->components[field] * sizeof(float));
    return abut_digest(0, &body, sizeof body);
}

uint64_t abut_hash_results(const bodies *bodies, const tick_params *params, uint16_t *by_row)
{
    uint64_t sum = 0;
    for (uint32_t row = 0; !is_paused(params) && row < bodies->now->count; row++) {
        const uint32_t flags = bodies->flags.items[row];
        const uint64_t own = is_integrated(flags) || flags & BODY_FELL_ASLEEP ? hash_body(bodies, row) : 0;
        sum += own;
        if (row < bodies->given_count)
            by_row[row] = (uint16_t)(own >> 48);
    }
    return sum;
}

// The rig's bodies, and its tick.
#include "rig.h"
#include "world/random.h"

#include <stdlib.h>
#include <string.h>

rig *rig_create(uint32_t axes, const abut_options *options, uint32_t capacity)
{
    abut_options sized = options ? *options : (abut_options){0};
    sized.size = sizeof sized;
    abut_solver *solver = NULL;
    if ((axes == 2 ? abut2_create : abut3_create)(&sized, &solver) != ABUT_OK)
        return NULL;
    rig *r = malloc(sizeof *r);
    body *bodies = malloc(sizeof *bodies * 2 * capacity);
    if (!r || !bodies)
        abort();
    *r = (rig){.axes = axes, .solver = solver, .bodies = bodies, .rows = bodies + capacity};
    r->capacity = capacity;
    r->margin = 0.02f;
    abut_default_tick(solver, &r->tick, sizeof r->tick);
    r->tick.reports = ABUT_REPORT_EVENTS | ABUT_REPORT_HITS | ABUT_REPORT_BODY_CONTACTS;
    return r;
}

void rig_destroy(rig *r)
{
    abut_destroy(r->solver);
    free(r->bodies);
    free(r->pairs);
    free(r);
}

uint32_t rig_chunk(rig *r, uint32_t left) { return r->shuffle ? 1 + random_below(&r->shuffle, left) : left; }

// Fills `rows`, and gives how many there are. Each copy's `row` is its index among the bodies.
static uint32_t deal_rows(rig *r)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < r->count; i++) {
        if (r->bodies[i].absent)
            continue;
        const uint32_t row = r->shuffle ? random_below(&r->shuffle, count + 1) : count;
        memmove(&r->rows[count++], &r->rows[row], sizeof(body));
        r->rows[row] = r->bodies[i];
        r->rows[row].row = i;
    }
    for (uint32_t row = 0; row < count; row++)
        r->bodies[r->rows[row].row].row = row;
    return count;
}

static abut_bodies columns_from(const rig *r, const body *b)
{
    const uint32_t stride = sizeof *b;
    return (abut_bodies){.size = sizeof(abut_bodies),
                         .id = {&b->id, stride, ABUT_64_BIT},
                         .type = {&b->type, stride, 0},
                         .position = {b->position, stride, ABUT_DOUBLE},
                         .rotation = {b->rotation, stride, 0},
                         .velocity = {b->velocity, stride, 0},
                         .spin = {AXIAL(r, b->spin), stride, 0},
                         .mass = {&b->mass, stride, 0},
                         .inertia = {AXIAL(r, b->inertia), stride, r->axes == 3 ? ABUT_DIAGONAL : 0},
                         .centre = {b->centre, stride, 0},
                         .force = {b->force, stride, 0},
                         .torque = {AXIAL(r, b->torque), stride, 0},
                         .gravity_scale = {&b->gravity_scale, stride, 0},
                         .linear_damping = {&b->linear_damping, stride, 0},
                         .angular_damping = {&b->angular_damping, stride, 0},
                         .locks = {&b->locks, stride, 0}};
}

abut_status rig_begin(rig *r)
{
    RIG_CALL(r, abut_begin(r->solver, &r->tick));
    for (uint32_t first = 0, count = deal_rows(r), chunk = 0; first < count; first += chunk) {
        const abut_bodies columns = columns_from(r, &r->rows[first]);
        chunk = rig_chunk(r, count - first);
        RIG_CALL(r, abut_add_bodies(r->solver, &columns, chunk, NULL));
    }
    return ABUT_OK;
}

// The stages from abut_prepare to abut_bounce.
static abut_status run_stages(rig *r)
{
    abut_status (*const substep[])(abut_solver *) = {abut_integrate_velocities, abut_push,
                                                     abut_integrate_positions, abut_relax};
    for (uint32_t i = 0, last = 4 * r->tick.substeps + 1; i <= last; i++) {
        RIG_CALL(r, (i == 0 ? abut_prepare : i == last ? abut_bounce : substep[(i - 1) % 4])(r->solver));
        if (r->joints)
            r->joints(r, i);
    }
    return ABUT_OK;
}

abut_status rig_solve(rig *r)
{
    const bool staged = r->staged || r->joints;
    if (staged || r->edit)
        RIG_CALL(r, abut_collide(r->solver));
    if (r->edit)
        r->edit(r);
    if (staged)
        RIG_CALL(r, run_stages(r));
    abut_status (*const finish)(abut_solver *) = staged ? abut_finish : abut_solve;
    const abut_status status = finish(r->solver);
    return status == ABUT_OUT_OF_MEMORY && r->repeats ? finish(r->solver) : status;
}

abut_status rig_collect(rig *r)
{
    for (body *b = r->bodies; b < r->bodies + r->count; b++) {
        const abut_body_results results = {.size = sizeof results,
                                           .position = {b->position, 0, ABUT_DOUBLE},
                                           .rotation.data = b->rotation,
                                           .velocity.data = b->velocity,
                                           .spin.data = AXIAL(r, b->spin),
                                           .flags.data = &b->flags};
        if (!b->absent)
            RIG_CALL(r, abut_read_bodies(r->solver, b->row, &results, 1));
    }
    return ABUT_OK;
}

abut_status rig_tick(rig *r)
{
    RIG_CALL(r, rig_begin(r));
    RIG_CALL(r, rig_add_pairs(r));
    const abut_status status = rig_solve(r);
    if (status >= ABUT_OK)
        RIG_CALL(r, rig_collect(r));
    return status;
}

// FNV-1a.
uint64_t hash_bytes(uint64_t hash, const void *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

uint64_t rig_hash(const rig *r)
{
    uint64_t hash = 1;
    for (const body *b = r->bodies; b < r->bodies + r->count; b++) {
        if (b->absent)
            continue;
        hash = hash_bytes(hash, b, offsetof(body, mass));
        hash = hash_bytes(hash, &b->flags, sizeof b->flags);
    }
    return hash;
}

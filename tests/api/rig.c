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

uint64_t rig_hash_values(const body *b)
{
    return hash_bytes(1, b, offsetof(body, surface)) ^ hash_bytes(1, &b->surface, sizeof b->surface);
}

bool rig_lies_still(const body *b)
{
    return (b->type == ABUT_STATIC || b->flags & ABUT_BODY_ASLEEP) && !(b->flags & ABUT_BODY_SET_ASIDE) &&
           b->known_id == b->id && b->known_hash == rig_hash_values(b);
}

// A shuffling rig gives a few of the kept bodies all the same.
static bool is_left_out(rig *r, const body *b)
{
    return b->absent ||
           (r->tick.keep_bodies && rig_lies_still(b) && !(r->shuffle && random_below(&r->shuffle, 64) == 0));
}

// Fills `rows`, and gives how many there are. Each copy's `row` is its index among the bodies.
static uint32_t deal_rows(rig *r)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < r->count; i++) {
        r->bodies[i].row = ABUT_NO_INDEX;
        if (is_left_out(r, &r->bodies[i]))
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
    for (const body *b = r->bodies; r->tick.keep_bodies && b < r->bodies + r->count; b++)
        if (b->known_id && (b->absent || b->id != b->known_id))
            RIG_CALL(r, abut_remove(r->solver, b->known_id));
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

static abut_body_results outputs_to(const rig *r, body *b)
{
    return (abut_body_results){.size = sizeof(abut_body_results),
                               .position = {b->position, 0, ABUT_DOUBLE},
                               .rotation.data = b->rotation,
                               .velocity.data = b->velocity,
                               .spin.data = AXIAL(r, b->spin),
                               .flags.data = &b->flags};
}

static abut_status collect_moved(rig *r)
{
    abut_counters counters = {.size = sizeof counters};
    RIG_CALL(r, abut_read_counters(r->solver, &counters));
    for (uint32_t i = 0; i < counters.moved_bodies; i++) {
        uint64_t id = 0;
        RIG_CALL(r, abut_read_moved_bodies(
                        r->solver, i,
                        &(abut_body_results){.size = sizeof(abut_body_results), .id = {&id, 0, ABUT_64_BIT}},
                        1));
        for (body *b = r->bodies; b < r->bodies + r->count; b++) {
            const abut_body_results results = outputs_to(r, b);
            if (!b->absent && b->id == id)
                RIG_CALL(r, abut_read_moved_bodies(r->solver, i, &results, 1));
        }
    }
    return ABUT_OK;
}

abut_status rig_collect(rig *r)
{
    for (body *b = r->bodies; b < r->bodies + r->count; b++) {
        const abut_body_results results = outputs_to(r, b);
        b->flags &= ~(uint32_t)(ABUT_BODY_WOKE | ABUT_BODY_FELL_ASLEEP);
        if (!b->absent && b->row != ABUT_NO_INDEX)
            RIG_CALL(r, abut_read_bodies(r->solver, b->row, &results, 1));
    }
    if (r->tick.keep_bodies)
        RIG_CALL(r, collect_moved(r));
    for (body *b = r->bodies; r->tick.dt > 0 && b < r->bodies + r->count; b++) {
        b->known_id = b->absent ? 0 : b->id;
        b->known_hash = rig_hash_values(b);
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
        hash = hash_bytes(hash, &(uint32_t){b->flags & (ABUT_BODY_ASLEEP | ABUT_BODY_SET_ASIDE)},
                          sizeof b->flags);
    }
    return hash;
}

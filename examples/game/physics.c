#include "physics.h"

#include "../check.h"

enum {
    BATCH = 64 // bodies that are read back at once
};

// One field of a component, for all of a table. Abut reads it in place. A prefab's is one value for them all,
// and a component that the table lacks gives the field its default.
static abut_column column_of(const table *table, component which, size_t offset, uint32_t format)
{
    if (!table->columns[which])
        return (abut_column){0};
    return (abut_column){table->columns[which] + offset, (uint32_t)component_sizes[which],
                         table->owns[which] ? format : format | ABUT_SHARED};
}

#define COLUMN(which, type, field) column_of(table, which, offsetof(type, field), 0)

static void give_bodies(void *context, const table *table)
{
    physics *physics = context;
    const abut_bodies in = {.size = sizeof in,
                            .id = {table->entities, 0, ABUT_64_BIT},
                            .position = COLUMN(POSE, pose, position),
                            .rotation = COLUMN(POSE, pose, rotation),
                            .velocity = COLUMN(MOTION, motion, velocity),
                            .spin = COLUMN(MOTION, motion, spin),
                            .type = COLUMN(SOLID, solid, type),
                            .shape = COLUMN(SOLID, solid, shape),
                            .surface = COLUMN(SOLID, solid, surface),
                            .mass = COLUMN(SOLID, solid, mass.mass),
                            .centre = COLUMN(SOLID, solid, mass.centre),
                            .inertia = COLUMN(SOLID, solid, mass.inertia)};
    check(physics->solver, abut_add_bodies(physics->solver, &in, table->count, NULL));
    physics->given += table->count;
}

static abut_drives drives_at(const table *table, size_t offset)
{
    return (abut_drives){.lower = column_of(table, JOINT, offset + offsetof(drive, lower), 0),
                         .upper = column_of(table, JOINT, offset + offsetof(drive, upper), 0),
                         .hertz = column_of(table, JOINT, offset + offsetof(drive, hertz), 0),
                         .damping_ratio = column_of(table, JOINT, offset + offsetof(drive, damping_ratio), 0),
                         .target = column_of(table, JOINT, offset + offsetof(drive, target), 0),
                         .speed = column_of(table, JOINT, offset + offsetof(drive, speed), 0),
                         .force = column_of(table, JOINT, offset + offsetof(drive, force), 0)};
}

static void give_joints(void *context, const table *table)
{
    const physics *physics = context;
    if (!table->columns[JOINT])
        return;
    const abut_joints in = {.size = sizeof in,
                            .id = {table->entities, 0, ABUT_64_BIT},
                            .kind = COLUMN(JOINT, joint, kind),
                            .body_a = column_of(table, JOINT, offsetof(joint, parent), ABUT_64_BIT),
                            .body_b = {table->entities, 0, ABUT_64_BIT},
                            .anchor_a = COLUMN(JOINT, joint, anchor_a),
                            .anchor_b = COLUMN(JOINT, joint, anchor_b),
                            .frame_a = COLUMN(JOINT, joint, frame_a),
                            .frame_b = COLUMN(JOINT, joint, frame_b),
                            .slide = drives_at(table, offsetof(joint, slide)),
                            .turn = drives_at(table, offsetof(joint, turn)),
                            .swing = drives_at(table, offsetof(joint, swing))};
    check(physics->solver, abut_add_joints(physics->solver, &in, table->count));
}

// These include kept bodies that have just woken, which may be in any table.
static void take_moved_bodies(physics *physics)
{
    struct {
        entity id;
        uint32_t flags;
        pose pose;
        motion motion;
    } moved[BATCH];
    const abut_body_results out = {.size = sizeof out,
                                   .id = {&moved->id, sizeof *moved, ABUT_64_BIT},
                                   .flags = FIELD(moved, flags),
                                   .position = FIELD(moved, pose.position),
                                   .rotation = FIELD(moved, pose.rotation),
                                   .velocity = FIELD(moved, motion.velocity),
                                   .spin = FIELD(moved, motion.spin)};
    for (uint32_t first = 0, total = physics->counters.moved_bodies; first < total; first += BATCH) {
        const uint32_t count = total - first < BATCH ? total - first : BATCH;
        check(physics->solver, abut_read_moved_bodies(physics->solver, first, &out, count));
        for (uint32_t i = 0; i < count; i++) {
            world_set(physics->world, moved[i].id, POSE, &moved[i].pose);
            world_set(physics->world, moved[i].id, MOTION, &moved[i].motion);
            if (moved[i].flags & ABUT_BODY_ASLEEP)
                world_unset(physics->world, moved[i].id, AWAKE);
            else
                world_set(physics->world, moved[i].id, AWAKE, NULL);
        }
    }
}

void physics_step(physics *physics, event_fn *on_event, void *context)
{
    abut_solver *solver = physics->solver;
    const abut_search search = {.size = sizeof search,
                                .surfaces = physics->surfaces,
                                .surface_count = MAX_SURFACES,
                                .surface_size = sizeof(abut_surface)};
    physics->given = 0;
    check(solver, abut_begin(solver, &physics->tick));
    world_each(physics->world, AWAKE, give_bodies, physics);
    world_each(physics->world, CHANGED, give_bodies, physics);
    world_each(physics->world, AWAKE, give_joints, physics);
    world_each(physics->world, CHANGED, give_joints, physics);
    check(solver, abut_find_pairs(solver, &search, NULL));
    check(solver, abut_solve(solver));

    check(solver, abut_read_counters(solver, &physics->counters));
    world_unset_all(physics->world, CHANGED);
    take_moved_bodies(physics);
    for (uint32_t i = 0; i < physics->counters.events; i++) {
        abut_event event;
        check(solver, abut_read_events(solver, i, &event, sizeof event, 1));
        on_event(context, &event);
    }
}

// The body is awake again after the next tick only if that moves it. So a lift that stops is kept.
void physics_change(physics *physics, entity id)
{
    world_unset(physics->world, id, AWAKE);
    world_set(physics->world, id, CHANGED, NULL);
}

void physics_detach(physics *physics, entity id)
{
    check(physics->solver, abut_remove_joint(physics->solver, id));
    world_unset(physics->world, id, JOINT);
}

void physics_despawn(physics *physics, entity id)
{
    check(physics->solver, abut_remove(physics->solver, id));
    world_despawn(physics->world, id);
}

void physics_open(physics *physics, world *world)
{
    *physics = (struct physics){.world = world, .counters.size = sizeof(abut_counters)};
    check(NULL, abut3_create(NULL, &physics->solver));
    check(physics->solver, abut_default_tick(physics->solver, &physics->tick, sizeof(abut_tick)));
    physics->tick.sleep = physics->tick.keep_bodies = 1;
    physics->tick.reports = ABUT_REPORT_EVENTS | ABUT_REPORT_BODY_PAIRS;
    for (abut_surface *own = physics->surfaces; own < physics->surfaces + MAX_SURFACES; own++)
        check(physics->solver, abut_default_surface(physics->solver, own, sizeof *own));
}

void physics_close(physics *physics) { abut_destroy(physics->solver); }

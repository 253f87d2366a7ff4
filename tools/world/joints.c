// The joints of a scene, and giving them to a tick.
#include "array.h"
#include "state.h"

#include <abut/abut2.h>
#include <abut/abut3.h>
#include <string.h>

static const scene_drive FREE = {.lower = -INFINITY, .upper = INFINITY};

scene_placement scene_place(double x, double y, double z, const float axis[3])
{
    return (scene_placement){{{x, y, z}, {x, y, z}}, {axis[0], axis[1], axis[2]}, {0}};
}

static abut_column rotation_of(const scene *stage, const scene_body *body)
{
    return stage->dimension == 2 ? (abut_column){&body->angle, 0, ABUT_ANGLE | ABUT_DOUBLE}
                                 : (abut_column){.data = body->rotation};
}

scene_joint *scene_add_joint(scene *stage, abut_joint_kind kind, uint32_t a, uint32_t b,
                             const scene_placement *where)
{
    scene_joint made = {stage->joint_count, kind, 0, {a, b}, .slide = FREE, .turn = FREE, .swing = FREE};
    const abut_poses poses = {sizeof poses,
                              {stage->bodies[a].position, 0, ABUT_DOUBLE},
                              rotation_of(stage, &stage->bodies[a]),
                              {stage->bodies[b].position, 0, ABUT_DOUBLE},
                              rotation_of(stage, &stage->bodies[b])};
    const abut_joint_placements placements = {.size = sizeof placements,
                                              .anchor = {where->anchor[0], 0, ABUT_DOUBLE},
                                              .other_anchor = {where->anchor[1], 0, ABUT_DOUBLE},
                                              .axis.data = where->axis,
                                              .axle.data = length3(where->axle) > 0 ? where->axle : NULL,
                                              .anchor_a.data = made.anchor[0],
                                              .anchor_b.data = made.anchor[1],
                                              .frame_a.data = made.frame[0],
                                              .frame_b.data = made.frame[1]};
    const abut_options options = {.size = sizeof options, .length_unit = stage->length_unit};
    abut_solver *solver = NULL;
    const bool placed = (stage->dimension == 2 ? abut2_create : abut3_create)(&options, &solver) == ABUT_OK &&
                        abut_place_joints(solver, &poses, &placements, 1) == ABUT_OK;
    abut_destroy(solver);
    if (!placed)
        return NULL;
    ARRAY_RESERVE(stage->joints, stage->joint_capacity, stage->joint_count + 1);
    stage->joints[stage->joint_count] = made;
    return &stage->joints[stage->joint_count++];
}

static bool is_used(const scene_drive *drive)
{
    return drive->lower != FREE.lower || drive->upper != FREE.upper || drive->hertz != 0 ||
           drive->target != 0 || drive->force != 0;
}

void world_make_joints(world *run)
{
    joint_rows *joints = &run->joints;
    for (const scene_joint *own = run->stage->joints;
         run->stage->joint_count && own < run->stage->joints + run->stage->joint_count; own++) {
        joints->has_slides |= is_used(&own->slide);
        joints->has_turns |= is_used(&own->turn);
        joints->has_swings |= is_used(&own->swing);
        joints->has_kinds |= own->kind != ABUT_BALL || own->flags;
    }
    joints->chosen = array_make(run->stage->joint_count, sizeof *joints->chosen);
    joints->reports = array_make(run->stage->joint_count, sizeof *joints->reports);
}

// Those whose bodies are both in the world, and not both left out.
static void choose_joints(world *run)
{
    const scene *stage = run->stage;
    joint_rows *joints = &run->joints;
    const bool all = run->rows.given == stage->body_count;
    joints->given = all ? stage->joints : joints->chosen;
    joints->count = all ? stage->joint_count : 0;
    for (uint32_t i = 0; !all && i < stage->joint_count; i++) {
        const body_record *a = &run->bodies[stage->joints[i].body[0]],
                          *b = &run->bodies[stage->joints[i].body[1]];
        if (!a->removed && !b->removed && (a->row < run->rows.given || b->row < run->rows.given))
            joints->chosen[joints->count++] = stage->joints[i];
    }
}

static abut_column column_at(bool needed, const void *first)
{
    return (abut_column){needed ? first : NULL, sizeof(scene_joint), 0};
}

static abut_drives drives_at(bool needed, const scene_drive *first)
{
    return (abut_drives){column_at(needed, &first->lower),  column_at(needed, &first->upper),
                         column_at(needed, &first->hertz),  column_at(needed, &first->damping_ratio),
                         column_at(needed, &first->target), column_at(needed, &first->speed),
                         column_at(needed, &first->force)};
}

abut_status world_add_joints(world *run)
{
    choose_joints(run);
    const joint_rows *joints = &run->joints;
    if (joints->count == 0)
        return ABUT_OK;
    const scene_joint *first = joints->given;
    const bool has_frames = joints->has_kinds || joints->has_turns || joints->has_swings;
    const abut_joints columns = {.size = sizeof columns,
                                 .id = column_at(true, &first->id),
                                 .kind = column_at(joints->has_kinds, &first->kind),
                                 .flags = column_at(joints->has_kinds, &first->flags),
                                 .body_a = column_at(true, &first->body[0]),
                                 .body_b = column_at(true, &first->body[1]),
                                 .anchor_a = column_at(true, first->anchor[0]),
                                 .anchor_b = column_at(true, first->anchor[1]),
                                 .frame_a = column_at(has_frames, first->frame[0]),
                                 .frame_b = column_at(has_frames, first->frame[1]),
                                 .slide = drives_at(joints->has_slides, &first->slide),
                                 .turn = drives_at(joints->has_turns, &first->turn),
                                 .swing = drives_at(joints->has_swings, &first->swing)};
    return abut_add_joints(run->solver, &columns, joints->count);
}

abut_status world_read_joints(world *run, const world_joint **read)
{
    const joint_rows *joints = &run->joints;
    abut_status status = ABUT_OK;
    memset(joints->reports, 0, run->stage->joint_count * sizeof *joints->reports);
    for (uint32_t i = 0; status == ABUT_OK && i < joints->count; i++) {
        world_joint *own = &joints->reports[joints->given[i].id];
        const abut_joint_reports reports = {.size = sizeof reports,
                                            .impulse.data = own->impulse,
                                            .angular_impulse.data =
                                                own->angular_impulse + (run->stage->dimension == 2 ? 2 : 0),
                                            .slide.data = &own->slide,
                                            .turn.data = &own->turn,
                                            .swing.data = &own->swing};
        status = abut_read_joints(run->solver, i, &reports, 1);
    }
    *read = joints->reports;
    return status;
}

float world_joint_gap(const scene *stage, const scene_joint *own, const world_body *a, const world_body *b)
{
    float arm[2][3], gap[3];
    rotate3(a->rotation, stage->dimension, TO_WORLD, own->anchor[0], arm[0]);
    rotate3(b->rotation, stage->dimension, TO_WORLD, own->anchor[1], arm[1]);
    for (size_t axis = 0; axis < 3; axis++)
        gap[axis] = (float)(b->position[axis] - a->position[axis]) + arm[1][axis] - arm[0][axis];
    return length3(gap);
}

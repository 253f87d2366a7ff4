// The calls on joints.
#include "bodies/results.h"
#include "columns/descriptor.h"
#include "joints/place.h"
#include "recorded.h"
#include "solve/joint_kernels.h"

enum {
    BLOCK = 64
};

static abut_status add_joints(abut_solver *solver, const abut_joints *joints, uint32_t count)
{
    const double start = read_clock(&solver->params);
    TRY(abut_start_naming(solver, "abut_add_joints"));
    if (solver->finder.searched)
        return abut_fail(
            &solver->env, ABUT_BAD_ORDER,
            "abut_add_joints must come before abut_find_pairs, which leaves jointed bodies apart");
    const uint32_t rows = solver->bodies.now->count;
    TRY(abut_end_naming(solver, rows, abut_append_joints(&solver->joints, &solver->bodies, joints, count)));
    (void)add_lap(&solver->params, start, &solver->seconds[TIMER_INPUT]);
    return ABUT_OK;
}

abut_status abut_add_joints(abut_solver *solver, const abut_joints *joints, uint32_t count)
{
    RETURN_RECORDED(solver, add_joints(solver, joints, count),
                    abut_record_joints(solver->recorder, joints, count));
}

abut_status abut_remove_joint(abut_solver *solver, uint64_t id)
{
    TRY(abut_check_removal(solver, "abut_remove_joint"));
    TRY(abut_reserve_removed_joints(&solver->joints, solver->joints.removed_count + 1));
    add_removed_joint(&solver->joints, id);
    IF_RECORDING(solver, abut_record_id(solver->recorder, RECORD_REMOVE_JOINT, id));
    return ABUT_OK;
}

abut_status abut_place_joints(const abut_solver *solver, const abut_poses *poses,
                              const abut_joint_placements *placements, uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, abut_find_joint_frames(&solver->env, poses, placements, count));
}

// With the bodies' origins for their centres.
static void measure(const abut_solver *solver, const joint *own, float freedoms[DRIVE_COUNT])
{
    const bodies *bodies = &solver->bodies;
    const dimension *dimension = solver->env.dimension;
    const double *position = bodies->next->position.items;
    joint_poses poses = {0};
    for (size_t side = 0; side < 2; side++) {
        memcpy(poses.frame[side], result_of(bodies, FIELD_ROTATION, own->row[side]),
               dimension->rotation_floats * sizeof(float));
        (void)abut_normalise(poses.frame[side], dimension->rotation_floats);
    }
    for (size_t i = 0, axes = dimension->axes; i < axes; i++)
        poses.apart[i] = (float)(position[own->row[1] * axes + i] - position[own->row[0] * axes + i]);
    solver->tables->kernels[ABUT_BACKEND_SCALAR]->joints->measure(own, &poses, freedoms);
}

static void write_block(const abut_solver *solver, const abut_joint_reports *reports, uint32_t first,
                        span block)
{
    const dimension *dimension = solver->env.dimension;
    const abut_output *const outputs[DRIVE_COUNT] = {&reports->slide, &reports->turn, &reports->swing};
    float impulses[BLOCK][MAX_MOTION_FLOATS] = {{0}}, freedoms[BLOCK][DRIVE_COUNT] = {{0}};
    for (uint32_t i = 0; i < block.count && !is_paused(&solver->params); i++) {
        const joint *own = &solver->joints.table.all.items[first + block.first + i];
        if (own->fault)
            continue;
        memcpy(impulses[i], own->impulse, sizeof own->impulse);
        if (outputs[0]->data || outputs[1]->data || outputs[2]->data)
            measure(solver, own, freedoms[i]);
    }
    abut_write_floats(&reports->impulse, (span){block.first, block.count, dimension->axes, MAX_MOTION_FLOATS},
                      impulses[0]);
    abut_write_floats(&reports->angular_impulse,
                      (span){block.first, block.count, dimension->turn_axes, MAX_MOTION_FLOATS},
                      impulses[0] + dimension->motion_floats / 2);
    for (size_t i = 0; i < DRIVE_COUNT; i++)
        abut_write_floats(outputs[i], (span){block.first, block.count, 1, DRIVE_COUNT}, freedoms[0] + i);
}

static abut_status read_joints(const abut_solver *solver, uint32_t first, const abut_joint_reports *given,
                               uint32_t count)
{
    static const column_rule rules[] = {RULE(abut_joint_reports, impulse, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_joint_reports, angular_impulse, COLUMN_AXIAL, OUTPUT),
                                        RULE(abut_joint_reports, slide, COLUMN_NUMBER, OUTPUT),
                                        RULE(abut_joint_reports, turn, COLUMN_NUMBER, OUTPUT),
                                        RULE(abut_joint_reports, swing, COLUMN_NUMBER, OUTPUT),
                                        {0}};
    static const descriptor_type type = {"abut_joint_reports", sizeof(abut_joint_reports), rules, 0};
    abut_joint_reports reports;
    TRY(abut_check_stage(solver, "abut_read_joints", STAGE_DONE, STAGE_DONE));
    TRY(abut_take_descriptor(&solver->env, &type, given, &reports, count));
    TRY(abut_check_range(&solver->env, "joints", first, count, solver->joints.given_count));
    for (uint32_t done = 0; done < count; done += BLOCK)
        write_block(solver, &reports, first, packed(done, at_most(count - done, BLOCK), 1));
    return ABUT_OK;
}

abut_status abut_read_joints(const abut_solver *solver, uint32_t first, const abut_joint_reports *reports,
                             uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, read_joints(solver, first, reports, count));
}

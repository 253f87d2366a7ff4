// The passes over bundles of joints, in either dimension, with a compiled loop for each class. A pass turns
// the anchors and frames with the bodies once a substep, in the relax pass, and the next push uses the same
// rows.
#ifndef ABUT_SOLVE_JOINT_LANES_H
#define ABUT_SOLVE_JOINT_LANES_H

#include "joint_prepare.h"

// A body that is not dynamic has no solver body here, and has moved at its own velocity.
INLINE wide_motion find_delta(const joint_run *run, const joint_bundle *bundle, size_t side)
{
    const wide_mask dynamic = wide_is_positive(bundle->back->dynamic[side]);
    if (mask_all(dynamic)) {
        const lane_records records = records_at(run->space->delta, bundle->front->body[side], 1);
        return get_motion(&records);
    }
    uint32_t index[LANES];
    word_store(index, word_select(dynamic, word_load(bundle->front->body[side]), word_splat(0)));
    const lane_records deltas = records_at(run->space->delta, index, 1),
                       velocities = records_at(run->space->velocity, bundle->front->body[side], 1);
    const wide_motion motion = get_motion(&velocities);
    const wide elapsed = bundle->back->elapsed;
    wide_motion delta = get_motion(&deltas);
    UNROLL
    for (size_t i = 0; i < AXES; i++)
        delta.linear[i] = wide_select(dynamic, delta.linear[i], wide_mul(elapsed, motion.linear[i]));
    UNROLL
    for (size_t i = 0; i < TURNS; i++)
        delta.angular[i] = wide_select(dynamic, delta.angular[i], wide_mul(elapsed, motion.angular[i]));
    return delta;
}

INLINE void add_to_total(const joint_bundle *bundle)
{
    const joint_form form = bundle->form;
    wide_motion *total = &bundle->back->total;
    UNROLL
    for (size_t i = 0; i < AXES; i++)
        total->linear[i] =
            wide_add(total->linear[i], (form.world_rows ? bundle->impulse : bundle->pushed)[i]);
    UNROLL
    for (size_t row = 0; row < form.rows; row++) {
        if (!is_angular(form, row))
            continue;
        UNROLL
        for (size_t i = 0; i < TURNS; i++)
            total->angular[i] =
                wide_add_mul(total->angular[i], bundle->impulse[row], jacobian_of(bundle, row)->on_b[i]);
    }
}

// Placing, factoring and solving are each one long chain of results. In a loop of its own, a chain overlaps
// that of the next bundle.
INLINE void move_bundles(const joint_run *run, size_t begin, size_t end, float seconds, joint_class own)
{
    for (size_t index = begin; index < end; index++) {
        const joint_bundle bundle = find_joint_bundle((wide *)run->bundles, index, own);
        bundle.back->elapsed = wide_add(bundle.back->elapsed, wide_splat(seconds));
        const wide_motion delta[2] = {find_delta(run, &bundle, 0), find_delta(run, &bundle, 1)};
        place_rows(&bundle, own, delta);
        unwrap_angles(&bundle, own);
    }
    for (size_t index = begin; index < end; index++) {
        const joint_bundle bundle = find_joint_bundle((wide *)run->bundles, index, own);
        factor_rows(&bundle);
    }
}

INLINE void solve_bundles(const joint_run *run, size_t begin, size_t end, joint_pass pass, joint_class own)
{
    const tick_params *params = run->params;
    const bool pushes = pass == JOINTS_PUSH, relaxes = pass == JOINTS_RELAX;
    const joint_step step = {params->inverse_h, pushes ? JOINT_CORRECTION * params->inverse_h : 0,
                             pushes ? run->share : 1, MOST_JOINT_GAP * run->bodies->env->length_unit, pushes};
    for (size_t index = begin; index < end; index++) {
        const joint_bundle bundle = find_joint_bundle((wide *)run->bundles, index, own);
        const lane_records bodies[2] = {records_at(run->space->velocity, bundle.front->body[0], 1),
                                        records_at(run->space->velocity, bundle.front->body[1], 1)};
        wide_motion motion[2] = {get_motion(&bodies[0]), get_motion(&bodies[1])};
        // The warm start that a substep carries over by body is that of the last one's Jacobian.
        if (run->is_first && !relaxes && pass != JOINTS_SEPARATE)
            top_up(&bundle, !pushes, motion);
        if (pushes || relaxes)
            solve_rows(&bundle, &step, motion);
        if (relaxes && run->is_last)
            add_to_total(&bundle);
        put_motion(&bodies[0], &motion[0]);
        put_motion(&bodies[1], &motion[1]);
    }
}

INLINE void run_bundles(const joint_run *run, joint_pass pass, joint_class own)
{
    const size_t count = (run->count + LANES - 1) / LANES,
                 together = 1 + JOINT_BYTES_TOGETHER / (layout_of(own).end * sizeof(wide));
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        end = count - begin < together ? count : begin + together;
        for (size_t index = begin; pass == JOINTS_PREPARE && index < end; index++) {
            const joint_bundle bundle = find_joint_bundle((wide *)run->bundles, index, own);
            load_joints(run, index * LANES, &bundle);
        }
        if (run->is_first && pass != JOINTS_PUSH && pass != JOINTS_WARM_START)
            move_bundles(run, begin, end, pass == JOINTS_RELAX ? run->params->h : 0, own);
        solve_bundles(run, begin, end, pass, own);
    }
}

// These loops are so short that a copy for each of the common passes pays.
OWN_FRAME void run_points(const joint_run *run, joint_pass pass)
{
    if (pass == JOINTS_PUSH)
        run_bundles(run, JOINTS_PUSH, JOINT_POINT);
    else if (pass == JOINTS_RELAX)
        run_bundles(run, JOINTS_RELAX, JOINT_POINT);
    else
        run_bundles(run, pass, JOINT_POINT);
}

#define JOINT_LOOP(name, own) \
    OWN_FRAME void name(const joint_run *run, joint_pass pass) { run_bundles(run, pass, own); }
JOINT_LOOP(run_hinges, JOINT_HINGE)
JOINT_LOOP(run_sliders, JOINT_SLIDER)
JOINT_LOOP(run_welds, JOINT_WELD)
JOINT_LOOP(run_soft_welds, JOINT_SOFT_WELD)
JOINT_LOOP(run_distances, JOINT_DISTANCE)
JOINT_LOOP(run_wheels, JOINT_WHEEL)
JOINT_LOOP(run_cones, AXES == 3 ? JOINT_CONE : JOINT_POINT)
JOINT_LOOP(run_aimed_balls, AXES == 3 ? JOINT_AIMED_BALL : JOINT_POINT)

static void run_joints(const joint_run *run, joint_pass pass)
{
    static void (*const loops[JOINT_CLASS_COUNT])(const joint_run *,
                                                  joint_pass) = {run_points,
                                                                 run_hinges,
                                                                 run_sliders,
                                                                 run_welds,
                                                                 run_soft_welds,
                                                                 run_distances,
                                                                 run_wheels,
                                                                 AXES == 3 ? run_cones : NULL,
                                                                 AXES == 3 ? run_aimed_balls : NULL};
    if (pass != JOINTS_STORE) {
        loops[run->joint_class](run, pass);
        return;
    }
    for (size_t first = 0; first < run->count; first += LANES) {
        const joint_bundle bundle = find_joint_bundle((wide *)run->bundles, first / LANES, run->joint_class);
        store_joints(run, first, &bundle);
    }
}

static uint32_t bundle_floats(joint_class own) { return (uint32_t)layout_of(own).end; }

// Every lane takes the same joint. One with no free rows is measured as the class that has them.
static void measure_joint(const joint *own, const joint_poses *poses, float freedoms[DRIVE_COUNT])
{
    enum {
        // Each row has an error, an impulse, a pivot and less than a row of factors, and the arms fit in a
        // Jacobian.
        MOST_WIDES = (sizeof(joint_front) + sizeof(joint_back) + sizeof(joint_frames) +
                      MOST_JOINT_ROWS * (sizeof(wide_jacobian) + sizeof(wide_drive))) /
                         sizeof(wide) +
                     (size_t)MOST_JOINT_ROWS * (3 + MOST_JOINT_ROWS)
    };
    const joint_class full = own->joint_class != JOINT_POINT ? own->joint_class
                             : AXES == 2                     ? JOINT_HINGE
                                                             : JOINT_CONE;
    const joint_form form = form_of(AXES, full);
    wide room[MOST_WIDES];
    const joint_bundle bundle = find_joint_bundle(room, 0, full);
    const lane_records inputs = records_in_run((const float *)&own->input, 0),
                       anchors = records_in_run(own->input.anchor[0], 0),
                       frames[2] = {records_in_run(poses->frame[0], 0), records_in_run(poses->frame[1], 0)};
    for (size_t i = 0; i < AXES; i++)
        bundle.back->apart[i] = wide_splat(poses->apart[i]);
    start_joints(&bundle, full, &anchors, &inputs, frames);
    load_drives(&bundle, full, &inputs, 1);
    place_rows(&bundle, full, (const wide_motion[2]){0});
    for (uint32_t row = form.locked; row < form.rows; row++) {
        const row_role role = role_of(AXES, full, row - form.locked);
        const wide middle = bundle.drives[row - form.locked].middle, error = bundle.error[row];
        float lanes[LANES];
        wide_store(lanes, role == ROLE_TURN || role == ROLE_STEER ? unwrap(error, middle) : error);
        if (role <= ROLE_CONE)
            freedoms[drive_of(role)] = lanes[0];
    }
}

#endif

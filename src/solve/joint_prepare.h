// Bringing joints into a bundle, and their impulses back out, in either dimension.
#ifndef ABUT_SOLVE_JOINT_PREPARE_H
#define ABUT_SOLVE_JOINT_PREPARE_H

#include "joint_rows.h"

INLINE wide no_limit(float sign) { return wide_splat(sign * JOINT_INFINITY); }

// A spring of frequency w and damping ratio zeta acts on the stretch x as the impulse
//     -m h (w² (x + theta h u) + 2 zeta w u),    where u is the speed after it.
// With theta = 0 it keeps its energy, and with theta = 1 it is stable at any frequency, so theta = min(h w,
// 1).
static void load_drive(const lane_records *inputs, row_role role, float h, wide_drive *drive)
{
    const wide_octet given =
        get_octet(inputs, INPUT_AT(drive) + drive_of(role) * sizeof(joint_drive) / sizeof(float));
    const wide_mask whole = mask_splat(role <= ROLE_STEER), sprung = mask_splat(role != ROLE_CONE);
    const wide frequency = wide_keep(sprung, wide_times(2 * HALF_TURN, given.first.z)),
               step = wide_times(h, frequency),
               damping = wide_mul(step, wide_add_mul(wide_times(2, wide_keep(sprung, given.first.w)),
                                                     wide_min(step, wide_splat(1)), step)),
               share = wide_div(wide_splat(1), wide_add(wide_splat(1), damping));
    *drive = (wide_drive){.lower = wide_select(whole, wide_max(given.first.x, no_limit(-1)), no_limit(-1)),
                          .upper = role <= ROLE_CONE ? wide_min(given.first.y, no_limit(1)) : no_limit(1),
                          .target = wide_keep(whole, given.second.x),
                          .spring_rate = wide_mul(wide_mul(step, frequency), share),
                          .spring_gain = wide_mul(damping, share),
                          .speed = wide_keep(whole, given.second.y),
                          .most = wide_keep(mask_or(whole, mask_splat(role == ROLE_AIM)),
                                            wide_times(h, wide_min(given.second.z, no_limit(1))))};
    const wide_mask limited = mask_or(wide_greater(drive->lower, no_limit(-1)),
                                      wide_less(drive->upper, no_limit(1))),
                    driven = mask_or(wide_is_positive(frequency), wide_is_positive(drive->most)),
                    held = mask_but(
                        mask_splat(role == ROLE_LENGTH || role == ROLE_STEER || role >= ROLE_WELD_SLIDE),
                        mask_or(limited, driven));
    drive->middle = wide_select(mask_and(whole, limited),
                                wide_times(0.5f, wide_add(drive->lower, drive->upper)), drive->target);
    drive->lower = wide_select(held, drive->target, drive->lower);
    drive->upper = wide_select(held, drive->target, drive->upper);
}

static void load_drives(const joint_bundle *bundle, joint_class own, const lane_records *inputs, float h)
{
    const joint_form form = form_of(AXES, own);
    for (uint32_t i = 0; i < form.rows - form.locked; i++)
        load_drive(inputs, role_of(AXES, own, i), h, &bundle->drives[i]);
}

// The same angle, within half a turn of `middle`.
INLINE wide unwrap(wide angle, wide middle)
{
    return wide_add(middle, wide_wrap_angle(wide_sub(angle, middle)));
}

INLINE void unwrap_angles(const joint_bundle *bundle, joint_class own)
{
    const joint_form form = form_of(AXES, own);
    UNROLL
    for (uint32_t row = form.locked; row < form.rows; row++) {
        const row_role role = role_of(AXES, own, row - form.locked);
        const wide middle = bundle->drives[row - form.locked].middle;
        wide *angle = &bundle->error[row];
        if (role == ROLE_TURN || role == ROLE_STEER)
            *angle = unwrap(*angle, middle);
    }
}

// A side that has no solver body gets the lane's still record, with the body's velocity.
INLINE void load_side(const joint_run *run, size_t first, size_t side, const uint32_t row[LANES],
                      const joint_bundle *bundle)
{
    joint_front *front = bundle->front;
    const wide_word body = word_load(run->body[side] + first);
    const wide_mask dynamic = mask_not(word_equal(body, word_splat(NONE)));
    uint32_t index[LANES];
    word_store(index, word_select(dynamic, body, word_splat(0)));
    word_store(front->body[side], word_shift_up(body, AXES));
    FOR_EACH_LANE (lane, ALL_LANES & ~mask_bits(dynamic)) {
        float *still = run->still + (first + lane) * MOTION_FLOATS;
        memcpy(still, run->bodies->velocity.items + (size_t)row[lane] * MOTION_FLOATS,
               sizeof(float[MOTION_FLOATS]));
        front->body[side][lane] = (uint32_t)(still - run->space->velocity);
    }
    const lane_records masses = records_at(run->space->mass, index, AXES == 2 ? 4 : 12);
    const wide_quad linear = get(&masses, 0);
    const wide_quad diagonal = AXES == 2 ? linear : get(&masses, 4),
                    rest = AXES == 2 ? diagonal : get(&masses, 8);
    const wide mass[3] = {linear.x, linear.y, linear.z},
               inertia[6] = {
                   AXES == 2 ? linear.z : diagonal.x, diagonal.y, diagonal.z, diagonal.w, rest.x, rest.y};
    UNROLL
    for (size_t i = 0; i < AXES; i++)
        front->response[side].inverse_mass[i] = wide_keep(dynamic, mass[i]);
    UNROLL
    for (size_t i = 0; i < INERTIAS; i++)
        front->response[side].inverse_inertia[i] = wide_keep(dynamic, inertia[i]);
    bundle->back->dynamic[side] = wide_keep(dynamic, wide_splat(1));
}

INLINE size_t forces_of(joint_form form)
{
    return form.locked + (size_t)DRIVE_IMPULSES * (form.rows - form.locked);
}

// Where a bundle has one of a joint's forces, as an impulse.
INLINE wide *impulse_at(const joint_bundle *bundle, joint_form form, size_t index)
{
    if (index < form.locked)
        return &bundle->impulse[index];
    return &bundle->drives[(index - form.locked) / DRIVE_IMPULSES]
                .impulse[(index - form.locked) % DRIVE_IMPULSES];
}

static void load_impulses(const joint_bundle *bundle, joint_form form, const lane_records *forces, float h)
{
    for (size_t first = 0; first < forces_of(form); first += 4) {
        const wide_quad quad = get(forces, first);
        const wide values[4] = {quad.x, quad.y, quad.z, quad.w};
        for (size_t i = first; i < first + 4 && i < forces_of(form); i++)
            *impulse_at(bundle, form, i) = wide_times(h, values[i - first]);
    }
    for (size_t row = form.locked; row < form.rows; row++)
        bundle->impulse[row] = impulse_of(&bundle->drives[row - form.locked]);
}

// All but the rows' errors, Jacobians and factors.
static void load_joints(const joint_run *run, size_t first, const joint_bundle *bundle)
{
    const double *position = run->bodies->now->position.items;
    const uint32_t *index = run->joint + first;
    const float *record[LANES], *input[LANES], *anchor[LANES];
    uint32_t row[2][LANES];
    float apart[AXES][LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        const joint *own = &run->joints[index[lane]];
        const joint_end *ends = run->ends + (size_t)2 * index[lane];
        if (first + lane + JOINT_BUNDLES_AHEAD * LANES < run->count) {
            const uint32_t ahead = index[lane + JOINT_BUNDLES_AHEAD * LANES];
            PREFETCH(run->joints[ahead].force);
            PREFETCH(run->ends + (size_t)2 * ahead);
            if (run->joint_class != JOINT_POINT) {
                PREFETCH(run->joints[ahead].input.frame[1]);
                PREFETCH(&run->joints[ahead].input.drive[DRIVE_TURN].target);
            }
        }
        record[lane] = own->force;
        input[lane] = (const float *)&own->input;
        anchor[lane] = ends->anchor;
        row[0][lane] = ends[0].row;
        row[1][lane] = ends[1].row;
        for (size_t i = 0; i < AXES; i++)
            apart[i][lane] =
                (float)(position[(size_t)ends[1].row * AXES + i] - position[(size_t)ends[0].row * AXES + i]);
    }
    joint_back *back = bundle->back;
    const lane_records forces = records_listed(record), inputs = records_listed(input),
                       anchors = records_listed(anchor),
                       frames[2] = {records_at(run->bodies->frame.items, row[0], MOTION_FLOATS),
                                    records_at(run->bodies->frame.items, row[1], MOTION_FLOATS)};
    for (size_t i = 0; i < AXES; i++)
        back->apart[i] = wide_load(apart[i]);
    load_side(run, first, 0, row[0], bundle);
    load_side(run, first, 1, row[1], bundle);
    start_joints(bundle, run->joint_class, &anchors, &inputs, frames);
    load_drives(bundle, run->joint_class, &inputs, run->params->h);
    load_impulses(bundle, bundle->form, &forces, run->params->h);
    back->elapsed = wide_zero();
    back->total = (wide_motion){0};
}

// The lanes that repeat the last joint write to `spare`.
static void store_joints(const joint_run *run, size_t first, const joint_bundle *bundle)
{
    const joint_form form = bundle->form;
    const uint32_t *index = run->joint + first;
    const wide_motion *total = &bundle->back->total;
    float spare[MOST_JOINT_FORCES] = {0}, pull[LANES];
    const float *force[LANES], *impulse[LANES];
    wide_store(pull, dot_of(total->linear, total->linear, AXES));
    for (size_t lane = 0; lane < LANES; lane++) {
        const joint *own = &run->joints[index[lane]];
        if (first + lane + JOINT_BUNDLES_AHEAD * LANES < run->count) {
            PREFETCH(run->joints[index[lane + JOINT_BUNDLES_AHEAD * LANES]].impulse);
            PREFETCH(run->joints[index[lane + JOINT_BUNDLES_AHEAD * LANES]].force);
        }
        force[lane] = first + lane < run->count ? own->force : spare;
        impulse[lane] = first + lane < run->count ? own->impulse : spare;
        *(first + lane < run->count ? &run->pulls[index[lane]] : spare) = pull[lane];
    }
    const lane_records forces = records_listed(force), impulses = records_listed(impulse);
    for (size_t at = 0; at < forces_of(form); at += 4) {
        wide values[4];
        for (size_t i = 0; i < 4; i++)
            values[i] = at + i < forces_of(form)
                            ? wide_times(run->params->inverse_h, *impulse_at(bundle, form, at + i))
                            : wide_zero();
        put(&forces, at, (wide_quad){values[0], values[1], values[2], values[3]});
    }
    put_motion(&impulses, total);
}

#endif

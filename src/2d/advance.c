// Moves the bodies by the deltas that the substeps added up:
//     rotation = turn(angular delta) * rotation
//     origin += linear delta - the change in the offset of the centre of mass
#include "bodies/advance_lanes.h"
#include "kernels.h"
#include "record.h"
#include "trig.h"

INLINE wide_quad clamp_motion(wide_quad motion, float unit, float time)
{
    return (wide_quad){clamp_result(motion.x, TINY_SPEED * unit * time, MAX_SPEED * unit * time),
                       clamp_result(motion.y, TINY_SPEED * unit * time, MAX_SPEED * unit * time),
                       clamp_result(motion.z, TINY_SPEED * time, MAX_SPIN * time), wide_zero()};
}

void KERNEL(abut2_advance)(bodies *bodies, const tick_params *params, const solved_bodies *solved)
{
    const uint32_t count = solved->count;
    const float unit = bodies->env->length_unit;
    for (uint32_t done = 0; done < count; done += LANES) {
        const size_t at = (size_t)done * MOTION2_FLOATS;
        uint32_t row[LANES];
        load_rows(solved->rows + done, count - done, row);
        const wide_quad frame = wide_gather(bodies->frame.items, row, MOTION2_FLOATS);
        const wide_quad delta =
            clamp_motion(wide_gather_run(solved->delta + at, MOTION2_FLOATS), unit, params->tick.dt);
        const wide_vec2 turn = wide_turn2(delta.z), rotation = wide_rotate2(turn, wide_first2(frame));
        const wide_vec2 shift = wide_add2(
            wide_first2(delta), wide_sub2(wide_last2(frame), wide_rotate2(turn, wide_last2(frame))));

        const wide_quad speed = clamp_motion(wide_gather_run(solved->velocity + at, MOTION2_FLOATS), unit, 1);
        put_results(bodies->next->field[FIELD_ROTATION].items, row, count - done,
                    wide_join2(rotation, rotation), 2);
        put_results(bodies->next->field[FIELD_VELOCITY].items, row, count - done, speed, 2);
        put_numbers(bodies->next->field[FIELD_SPIN].items, row, count - done, speed.z);
        put_numbers(bodies->turned.items, row, count - done, delta.z);
        move_origins(bodies, row, count - done, wide_join2(shift, shift), 2);
    }
}

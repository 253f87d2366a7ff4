// Moves the bodies by the deltas that the substeps added up.
#include "core/body_lanes.h"
#include "kernels.h"
#include "record.h"
#include "trig.h"

INLINE wide_quad tame_motion(wide_quad motion, float unit, float time)
{
    return (wide_quad){tame(motion.x, TINY_SPEED * unit * time, MAX_SPEED * unit * time),
                       tame(motion.y, TINY_SPEED * unit * time, MAX_SPEED * unit * time),
                       tame(motion.z, TINY_SPEED * time, MAX_SPIN * time), wide_zero()};
}

void KERNEL(abut2_advance)(abut_solver *solver, const workspace *space, const uint32_t *rows, uint32_t first,
                           uint32_t count)
{
    bodies *bodies = &solver->bodies;
    const float unit = solver->options.length_unit;
    for (uint32_t done = 0; done < count; done += LANES) {
        const size_t at = (size_t)(first + done) * MOTION2_FLOATS;
        uint32_t row[LANES];
        load_rows(rows + first + done, count - done, row);
        const wide_quad frame = wide_gather(bodies->frame.items, row, MOTION2_FLOATS);
        const wide_quad delta =
            tame_motion(wide_gather_run(space->delta + at, MOTION2_FLOATS), unit, solver->tick.dt);
        const wide_vec2 turn = wide_turn2(delta.z), rotation = wide_rotate2(turn, wide_first2(frame));
        const wide_vec2 shift = wide_add2(
            wide_first2(delta), wide_sub2(wide_last2(frame), wide_rotate2(turn, wide_last2(frame))));

        const wide_quad speed = tame_motion(wide_gather_run(space->velocity + at, MOTION2_FLOATS), unit, 1);
        put_results(bodies->next->field[FIELD_ROTATION].items, row, count - done,
                    wide_join2(rotation, rotation), 2);
        put_results(bodies->next->field[FIELD_VELOCITY].items, row, count - done, speed, 2);
        put_numbers(bodies->next->field[FIELD_SPIN].items, row, count - done, speed.z);
        put_numbers(bodies->turned.items, row, count - done, delta.z);
        move_origins(bodies, row, count - done, wide_join2(shift, shift), 2);
    }
}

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

// Each lane's angle as it came in, or NaN if it came as (cos, sin).
INLINE wide load_angles(const body_set *set, const uint32_t row[LANES])
{
    if (!field_of(set, FIELD_ANGLE))
        return wide_splat(NAN);
    return wide_select(word_lacks(gather_words(set->traits.items, row), BODY_HAS_ANGLE), wide_splat(NAN),
                       wide_gather(field_of(set, FIELD_ANGLE), row, 1).x);
}

void KERNEL(abut2_advance)(abut_solver *solver, const workspace *space, const uint32_t *rows, uint32_t first,
                           uint32_t count)
{
    bodies *bodies = &solver->bodies;
    const float unit = solver->options.length_unit;
    for (uint32_t done = 0; done < count; done += LANES) {
        const size_t at = (size_t)(first + done) * MOTION2_FLOATS;
        uint32_t row[LANES];
        float sink[4];
        load_rows(rows + first + done, count - done, row);
        const wide_quad frame = wide_gather(bodies->frame.items, row, MOTION2_FLOATS);
        const wide_quad delta =
            tame_motion(wide_gather_run(space->delta + at, MOTION2_FLOATS), unit, solver->tick.dt);
        const wide_vec2 turn = wide_turn2(delta.z), rotation = wide_rotate2(turn, wide_first2(frame));
        const wide_vec2 shift = wide_add2(
            wide_first2(delta), wide_sub2(wide_last2(frame), wide_rotate2(turn, wide_last2(frame))));

        lane_records results =
            records_or_sink(bodies->next_rotation.items, row, 4, first_lanes(count - done), sink);
        put(&results, 0,
            (wide_quad){rotation.x, rotation.y, wide_add(load_angles(bodies->now, row), delta.z), delta.z});
        results =
            records_or_sink(bodies->next_speed.items, row, MOTION2_FLOATS, first_lanes(count - done), sink);
        put(&results, 0, tame_motion(wide_gather_run(space->velocity + at, MOTION2_FLOATS), unit, 1));
        move_origins(bodies, row, count - done, (const wide[]){shift.x, shift.y}, 2);
    }
}

// The bodies' part of a substep, by semi-implicit Euler:
//     v = (v + h a) * damping + warm start,    delta += h v
// Motion records are treated as plain runs of floats, so this needs no dimension and no transposes.
#include "substep.h"

// What the contacts did to a body in the last substep is its velocity less the saved one. Adding that back
// is their warm start, with no pass over them.
void KERNEL(abut_integrate_velocities)(const workspace *space, size_t first, size_t count, float h,
                                       uint32_t substep)
{
    float *velocity = space->velocity, *saved = space->saved;
    const float *acceleration = space->acceleration, *damping = space->damping;
    // In the first substep the warm start has already been applied, by prepare.
    const float *start = substep == 0 ? saved : velocity;
    const bool carried = !redoes_warm_start(substep);
    for (size_t i = first; i < first + count; i += LANES) {
        const wide warm_start = wide_sub(wide_load(velocity + i), wide_load(saved + i));
        wide unopposed = wide_add(wide_load(start + i), wide_times(h, wide_load(acceleration + i)));
        if (damping)
            unopposed = wide_mul(unopposed, wide_load(damping + i));
        wide_store(saved + i, unopposed);
        wide_store(velocity + i, carried ? wide_add(unopposed, warm_start) : unopposed);
    }
}

void KERNEL(abut_integrate_positions)(const workspace *space, size_t first, size_t count, float h,
                                      uint32_t substep)
{
    (void)substep;
    float *delta = space->delta;
    const float *velocity = space->velocity;
    for (size_t i = first; i < first + count; i += LANES)
        wide_store(delta + i, wide_add(wide_load(delta + i), wide_times(h, wide_load(velocity + i))));
}

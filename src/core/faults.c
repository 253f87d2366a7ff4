// The bodies and pairs that were set aside.
#include "state.h"

#include <inttypes.h>

const char *abut_fault_text(uint32_t cause)
{
    static const char *const texts[] = {
        [ABUT_FAULT_NONE] = "nothing is wrong",
        [ABUT_FAULT_DUPLICATE_ID] = "another body has the same id",
        [ABUT_FAULT_TYPE] = "its type or locks are unknown",
        [ABUT_FAULT_POSITION] = "its position is not finite, or beyond 1e12 m",
        [ABUT_FAULT_ROTATION] = "its rotation is not finite, or not of length 1",
        [ABUT_FAULT_VELOCITY] = "its velocity is not finite, or beyond 1e6 m/s",
        [ABUT_FAULT_SPIN] = "its spin is not finite, or beyond 1e5 rad/s",
        [ABUT_FAULT_MASS] = "its mass is not between 1e-12 and 1e18",
        [ABUT_FAULT_INERTIA] =
            "its inertia is not finite, not positive definite, or out of proportion to its mass",
        [ABUT_FAULT_CENTRE] = "its centre of mass is not finite, or beyond 1e6 m",
        [ABUT_FAULT_FORCE] = "its force is not finite, or gives over 1e9 m/s^2",
        [ABUT_FAULT_TORQUE] = "its torque is not finite, or gives over 1e9 rad/s^2",
        [ABUT_FAULT_GRAVITY_SCALE] = "its gravity scale is not between -1000 and 1000",
        [ABUT_FAULT_DAMPING] = "its damping is not between 0 and 1e6",
        [ABUT_FAULT_MATERIAL] =
            "its friction, restitution, rolling resistance or belt is not finite, or out of range",
        [ABUT_FAULT_NORMAL] = "its normal is not finite, or not of length 1",
        [ABUT_FAULT_POINT] = "a point, separation or radius is not finite, or out of range"};
    return texts[cause];
}

uint32_t abut_pair_fault(const pairs *pairs, uint32_t pair)
{
    if (mixture_of(pairs, pair)->bad)
        return ABUT_FAULT_MATERIAL;
    return pairs->shape[0].items[pair] ? ABUT_FAULT_NONE
                                       : pairs->given.items[pairs->shape[1].items[pair]].fault;
}

// Writes faults `first` to first + count, which exist.
static void list_faults(const abut_solver *solver, uint32_t first, uint8_t *faults, uint32_t size,
                        uint32_t count)
{
    const body_set *set = solver->bodies.now;
    const pairs *pairs = &solver->pairs;
    uint32_t seen = 0;
    for (uint32_t i = 0; i < set->count + pairs->count && seen < first + count; i++) {
        const bool of_pair = i >= set->count;
        const uint32_t index = of_pair ? i - set->count : i;
        const uint32_t cause = of_pair ? abut_pair_fault(pairs, index)
                                       : (solver->bodies.flags.items[i] & BODY_FAULT) >> BODY_FAULT_SHIFT;
        if (!cause || seen++ < first)
            continue;
        const abut_fault fault = {set->id.items[of_pair ? pairs->row[0].items[index] : index], index, of_pair,
                                  cause, 0};
        give_struct(faults + (size_t)(seen - 1 - first) * size, size, &fault, sizeof fault);
    }
}

uint32_t abut_fault_count(const abut_solver *solver)
{
    return solver->stage < STAGE_LOOKED_UP || is_paused(solver)
               ? 0
               : solver->bodies.fault_count + solver->pairs.fault_count;
}

abut_status abut_warn_of_faults(const abut_solver *solver)
{
    const uint32_t count = abut_fault_count(solver);
    if (count == 0)
        return ABUT_OK;
    abut_fault fault = {0};
    list_faults(solver, 0, (uint8_t *)&fault, sizeof fault, 1);
    if (!fault.pair)
        return abut_fail(solver, ABUT_SET_ASIDE,
                         "body %" PRIu64 " (row %u) was set aside: %s (%u set aside in all)", fault.id,
                         fault.index, abut_fault_text(fault.cause), count);
    const uint64_t other = solver->bodies.now->id.items[solver->pairs.row[1].items[fault.index]];
    return abut_fail(solver, ABUT_SET_ASIDE,
                     "pair %u (bodies %" PRIu64 " and %" PRIu64 ") was set aside: %s (%u set aside in all)",
                     fault.index, fault.id, other, abut_fault_text(fault.cause), count);
}

abut_status abut_read_faults(const abut_solver *solver, uint32_t first, abut_fault *faults, uint32_t size,
                             uint32_t count)
{
    TRY(abut_check_stage(solver, "abut_read_faults", STAGE_COLLIDED, STAGE_DONE));
    TRY(abut_check_size(solver, "abut_fault", size, sizeof *faults));
    TRY(abut_check_range(solver, "faults", first, count, abut_fault_count(solver)));
    if (count && !faults)
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "abut_read_faults: faults is null");
    list_faults(solver, first, (uint8_t *)faults, size, count);
    return ABUT_OK;
}

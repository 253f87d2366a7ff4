// The calls that give bodies to a tick.
#include "bodies/ids.h"
#include "bodies/input.h"
#include "columns/descriptor.h"
#include "recorded.h"

#include <inttypes.h>

static abut_status add_bodies(abut_solver *solver, const abut_bodies *given, uint32_t count,
                              uint32_t *first_row)
{
    static const column_rule rules[] = {RULE(abut_bodies, id, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        RULE(abut_bodies, type, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        RULE(abut_bodies, position, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_bodies, rotation, COLUMN_ROTATION, OPTIONAL_INPUT),
                                        RULE(abut_bodies, velocity, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_bodies, spin, COLUMN_AXIAL, OPTIONAL_INPUT),
                                        RULE(abut_bodies, mass, COLUMN_MASS, OPTIONAL_INPUT),
                                        RULE(abut_bodies, inertia, COLUMN_INERTIA, OPTIONAL_INPUT),
                                        RULE(abut_bodies, centre, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_bodies, force, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_bodies, torque, COLUMN_AXIAL, OPTIONAL_INPUT),
                                        RULE(abut_bodies, gravity_scale, COLUMN_NUMBER, OPTIONAL_INPUT),
                                        RULE(abut_bodies, linear_damping, COLUMN_NUMBER, OPTIONAL_INPUT),
                                        RULE(abut_bodies, angular_damping, COLUMN_NUMBER, OPTIONAL_INPUT),
                                        RULE(abut_bodies, locks, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        RULE(abut_bodies, shape, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        RULE(abut_bodies, surface, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        {0}};
    static const descriptor_type type = {"abut_bodies", sizeof(abut_bodies), rules,
                                         offsetof(abut_bodies, shape)};
    const double start = read_clock(&solver->params);
    abut_bodies bodies;
    TRY(abut_check_stage(solver, "abut_add_bodies", STAGE_BODIES, STAGE_BODIES));
    TRY(abut_take_descriptor(&solver->env, &type, given, &bodies, count));
    const uint32_t first = solver->bodies.now->count;
    if (count > ABUT_MAX_BODIES - first)
        return abut_fail(&solver->env, ABUT_OVER_LIMIT, "a tick has at most %d bodies: %u cannot join %u",
                         ABUT_MAX_BODIES, count, first);
    if (count > 0)
        TRY(abut_append_bodies(&solver->bodies, &bodies, count));
    if (first_row)
        *first_row = first;
    (void)add_lap(&solver->params, start, &solver->seconds[TIMER_INPUT]);
    return ABUT_OK;
}

abut_status abut_add_bodies(abut_solver *solver, const abut_bodies *bodies, uint32_t count,
                            uint32_t *first_row)
{
    RETURN_RECORDED(solver, add_bodies(solver, bodies, count, first_row),
                    abut_record_bodies(solver->recorder, bodies, count));
}

abut_status abut_find_row(const abut_solver *solver, uint64_t id, uint32_t *row)
{
    TRY(abut_check_stage(solver, "abut_find_row", STAGE_PAIRS, STAGE_DONE));
    const uint32_t found = abut_row_of(&solver->bodies, id);
    if (!row)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_find_row: row is null");
    if (found == NONE && find_stored(&solver->keeper.store, id) != NONE)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT,
                         "body %" PRIu64 " is kept, and has a row only in a tick that gives it or names it",
                         id);
    if (found == NONE)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "the tick has no body with id %" PRIu64, id);
    *row = found;
    return ABUT_OK;
}

abut_status abut_wake(abut_solver *solver, uint64_t id)
{
    RETURN_RECORDED(solver, abut_add_request(&solver->bodies, (body_request){id, REQUEST_WAKE}),
                    abut_record_id(solver->recorder, RECORD_WAKE, id));
}

abut_status abut_forget(abut_solver *solver, uint64_t id)
{
    RETURN_RECORDED(solver, abut_add_request(&solver->bodies, (body_request){id, REQUEST_FORGET}),
                    abut_record_id(solver->recorder, RECORD_FORGET, id));
}

abut_status abut_check_removal(const abut_solver *solver, const char *call)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    if (solver->stage >= STAGE_PAIRS && solver->stage < STAGE_COLLIDED)
        return abut_fail(&solver->env, ABUT_BAD_ORDER,
                         "%s: the tick has begun to take pairs, so call it before that or after abut_collide",
                         call);
    return ABUT_OK;
}

abut_status abut_remove(abut_solver *solver, uint64_t id)
{
    TRY(abut_check_removal(solver, "abut_remove"));
    RETURN_RECORDED(solver, abut_add_request(&solver->bodies, (body_request){id, REQUEST_REMOVE}),
                    abut_record_id(solver->recorder, RECORD_REMOVE, id));
}

// The calls that start and stop a recording.
#include "recorded.h"

abut_status abut_check_recording(const abut_solver *solver)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    const recorder *own = solver->recorder;
    if (!own)
        return abut_fail(&solver->env, ABUT_BAD_ORDER, "the solver is not recording");
    if (own->writer.status == ABUT_OK)
        return ABUT_OK;
    return abut_fail(&solver->env, own->writer.status, "the recording ended after %u ticks: %s", own->ticks,
                     own->writer.message.text);
}

void abut_release_recorder(abut_solver *solver)
{
    if (solver->recorder)
        abut_release_writer(&solver->recorder->writer);
    abut_release(&solver->env, solver->recorder, sizeof(recorder));
    solver->recorder = NULL;
}

abut_status abut_start_recording(abut_solver *solver, abut_write_fn write, void *user)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    if (!write)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_start_recording: write is null");
    if (solver->recorder)
        return abut_fail(&solver->env, ABUT_BAD_ORDER,
                         "abut_start_recording: there is a recording already; abut_stop_recording ends it");
    solver->recorder = abut_allocate(&solver->env, sizeof(recorder));
    if (!solver->recorder)
        return ABUT_OUT_OF_MEMORY;
    const record_view view = {&solver->params,         &solver->shapes,      &solver->pairs,
                              save_view_of(solver),    &solver->checkpoints, &solver->finder.filters,
                              &solver->caches.surfaces};
    abut_open_recorder(solver->recorder, &view, write, user,
                       solver->stage != STAGE_IDLE && solver->stage != STAGE_DONE);
    abut_record_all_shapes(solver->recorder);
    abut_record_start(solver->recorder);
    const abut_status status = abut_check_recording(solver);
    if (status != ABUT_OK)
        abut_release_recorder(solver);
    return status;
}

abut_status abut_stop_recording(abut_solver *solver)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    IF_RECORDING(solver, abut_end_chunk(&solver->recorder->writer, ENDS_RECORDING));
    const abut_status status = abut_check_recording(solver);
    abut_release_recorder(solver);
    return status;
}

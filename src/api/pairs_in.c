// The calls that give pairs and links to a tick.
#include "bodies/ids.h"
#include "columns/descriptor.h"
#include "contacts/given.h"
#include "contacts/input.h"
#include "contacts/surfaces.h"
#include "recorded.h"

abut_status abut_close_bodies(abut_solver *solver)
{
    uint32_t changes = 0;
    const abut_status status = abut_index_ids(&solver->bodies, &changes);
    abut_note_changes(solver, changes);
    return status == ABUT_OK ? abut_index_kept(&solver->keeper, &solver->params) : status;
}

abut_status abut_default_surface(const abut_solver *solver, abut_surface *surface, uint32_t size)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    if (!surface)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_default_surface: surface is null");
    TRY(abut_check_size(&solver->env, "abut_surface", size, sizeof *surface));
    const abut_surface defaults = abut_plain_surface(&solver->env);
    give_struct(surface, size, &defaults, sizeof defaults);
    return ABUT_OK;
}

abut_status abut_start_naming(abut_solver *solver, const char *call)
{
    TRY(abut_check_stage(solver, call, STAGE_BODIES, STAGE_PAIRS));
    return solver->stage == STAGE_BODIES ? abut_close_bodies(solver) : ABUT_OK;
}

static abut_status start_pairs(abut_solver *solver, const char *call, uint32_t have, uint32_t count)
{
    if (count > ABUT_MAX_PAIRS - have)
        return abut_fail(&solver->env, ABUT_OVER_LIMIT,
                         "%s: a tick has at most %d pairs, and as many links, so %u cannot join %u", call,
                         ABUT_MAX_PAIRS, count, have);
    return abut_start_naming(solver, call);
}

// A call that is refused gives no kept body a row.
abut_status abut_end_naming(abut_solver *solver, uint32_t rows, abut_status status)
{
    if (status == ABUT_OK)
        solver->stage = STAGE_PAIRS;
    else
        abut_drop_appended_rows(&solver->bodies, rows);
    return status;
}

static abut_status add(abut_solver *solver, const char *call, const abut_pairs *given, pair_input input,
                       uint32_t count)
{
    static const column_rule rules[] = {
        RULE(abut_pairs, body_a, COLUMN_BODY, REQUIRED_INPUT),
        RULE(abut_pairs, body_b, COLUMN_BODY, REQUIRED_INPUT),
        RULE(abut_pairs, part_a, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_pairs, part_b, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_pairs, shape_a, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_pairs, shape_b, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_pairs, surface_a, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_pairs, surface_b, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_pairs, friction, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_pairs, restitution, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_pairs, restitution_threshold, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_pairs, rolling_resistance, COLUMN_NUMBER, OPTIONAL_INPUT),
        {0}};
    static const descriptor_type type = {"abut_pairs", sizeof(abut_pairs), rules, 0};
    const double start = read_clock(&solver->params);
    abut_pairs from;
    TRY(start_pairs(solver, call, solver->pairs.count, count));
    TRY(abut_take_descriptor(&solver->env, &type, given, &from, count));
    TRY(abut_check_surfaces(&solver->env, &from));
    if (count > 0 && !input.local && !input.world && !(from.shape_a.data && from.shape_b.data))
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_pairs.%s is null, and has no default",
                         from.shape_a.data ? "shape_b" : "shape_a");

    input.params = &solver->params;
    input.bodies = &solver->bodies;
    input.shapes = &solver->shapes;
    input.from = &from;
    input.finish_given = solver->kernels->contacts->finish_given;
    const uint32_t rows = solver->bodies.now->count;
    const abut_status status =
        abut_end_naming(solver, rows, abut_append_pairs(&solver->pairs, &input, count));
    (void)add_lap(&solver->params, start, &solver->seconds[TIMER_INPUT]);
    return status;
}

abut_status abut_add_pairs(abut_solver *solver, const abut_pairs *pairs, uint32_t count)
{
    RETURN_RECORDED(solver, add(solver, "abut_add_pairs", pairs, (pair_input){0}, count),
                    abut_record_pairs(solver->recorder, pairs, NULL, NULL, count));
}

abut_status abut_add_local_manifolds(abut_solver *solver, const abut_pairs *pairs,
                                     const abut_local_manifolds *manifolds, uint32_t count)
{
    abut_local_manifolds local;
    TRY(solver ? abut_take_local_manifolds(&solver->env, manifolds, count, &local) : ABUT_BAD_ARGUMENT);
    RETURN_RECORDED(solver,
                    add(solver, "abut_add_local_manifolds", pairs, (pair_input){.local = &local}, count),
                    abut_record_pairs(solver->recorder, pairs, &local, NULL, count));
}

abut_status abut_add_manifolds(abut_solver *solver, const abut_pairs *pairs, const abut_manifolds *manifolds,
                               uint32_t count)
{
    abut_manifolds world;
    TRY(solver ? abut_take_manifolds(&solver->env, manifolds, count, &world) : ABUT_BAD_ARGUMENT);
    RETURN_RECORDED(solver, add(solver, "abut_add_manifolds", pairs, (pair_input){.world = &world}, count),
                    abut_record_pairs(solver->recorder, pairs, NULL, &world, count));
}

abut_status abut_add_links(abut_solver *solver, const abut_column *a, const abut_column *b, uint32_t count)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    TRY(start_pairs(solver, "abut_add_links", solver->pairs.link_count, count));
    const uint32_t rows = solver->bodies.now->count;
    RETURN_RECORDED(
        solver,
        abut_end_naming(solver, rows, abut_append_links(&solver->pairs, &solver->bodies, a, b, count)),
        abut_record_links(solver->recorder, a, b, count));
}

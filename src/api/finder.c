// The call that finds a tick's pairs.
#include "abut/finder.h"
#include "bodies/ids.h"
#include "bodies/input.h"
#include "columns/descriptor.h"
#include "contacts/input.h"
#include "finder/find.h"
#include "finder/proxies.h"
#include "recorded.h"

extern const finder_kernels abut_finder_kernels_scalar, abut_finder_kernels_simd4, abut_finder_kernels_avx2,
    abut_finder_kernels_avx512;

static finder_view finder_view_of(abut_solver *solver)
{
    static const finder_kernels *const kernels[BACKEND_COUNT] = BUILT_KERNELS(abut_finder_kernels);
    return (finder_view){&solver->env,
                         &solver->params,
                         &solver->tasks,
                         kernels[solver->backend],
                         solver->kernels->collide.find_leaves,
                         &solver->shapes,
                         &solver->bodies,
                         &solver->keeper,
                         &solver->joints,
                         &solver->finder};
}

static abut_status take_search(const environment *env, const abut_search *given, abut_search *search)
{
    static const column_rule rules[] = {RULE(abut_search, excluded_a, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        RULE(abut_search, excluded_b, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        {0}};
    static const descriptor_type type = {"abut_search", sizeof(abut_search), rules, 0};
    *search = (abut_search){0};
    if (!given)
        return ABUT_OK;
    TRY(abut_take_descriptor(env, &type, given, search, 1));
    if (search->reserved || search->flags & ~(uint32_t)(ABUT_FIND_SAME_EXCLUDED | ABUT_FIND_TIMED))
        return abut_fail(env, ABUT_UNSUPPORTED, "abut_search.%s that Abut %s does not have",
                         search->reserved ? "reserved sets a field" : "flags has a flag", VERSION_TEXT);
    if (search->surfaces)
        TRY(abut_check_size(env, "abut_surface (abut_search.surface_size)", search->surface_size,
                            sizeof(abut_surface)));
    if (search->flags & ABUT_FIND_SAME_EXCLUDED || search->excluded_count == 0)
        return ABUT_OK;
    if (search->excluded_count > ABUT_MAX_PAIRS)
        return abut_fail(env, ABUT_OVER_LIMIT, "abut_search has at most %d excluded pairs, not %u",
                         ABUT_MAX_PAIRS, search->excluded_count);
    TRY(abut_check_column(env, "abut_search.excluded_a", &search->excluded_a, COLUMN_INTEGER));
    return abut_check_column(env, "abut_search.excluded_b", &search->excluded_b, COLUMN_INTEGER);
}

static abut_status submit(abut_solver *solver, const found_pairs *found)
{
    bodies *bodies = &solver->bodies;
    const uint32_t had_requests = bodies->request_count, had_rows = bodies->now->count;
    if (found->count > ABUT_MAX_PAIRS - solver->pairs.count)
        return abut_fail(&solver->env, ABUT_OVER_LIMIT,
                         "abut_find_pairs: a tick has at most %d pairs, so %u cannot join %u", ABUT_MAX_PAIRS,
                         found->count, solver->pairs.count);
    abut_status status = ABUT_OK;
    for (uint32_t i = 0; i < found->reshaped.count && status == ABUT_OK && !is_paused(&solver->params); i++)
        status = abut_add_request(
            bodies, (body_request){bodies->now->id.items[found->reshaped.row[i]], REQUEST_FORGET});
    const pair_input input = {
        .params = &solver->params, .bodies = bodies, .shapes = &solver->shapes, .from = &found->columns};
    if (status == ABUT_OK)
        status = abut_append_pairs(&solver->pairs, &input, found->count);
    if (status != ABUT_OK) {
        bodies->request_count = had_requests;
        abut_drop_appended_rows(bodies, had_rows);
    }
    return status;
}

typedef struct find_call {
    finder_view view;
    abut_search search;
    uint32_t most;
    scope scratch;
    found_pairs found;
} find_call;

static abut_status lead_search(void *context)
{
    find_call *call = context;
    return abut_search_pairs(&call->view, &call->search, call->most, &call->scratch, &call->found);
}

// The finder compares each body with the last tick's, which the core does only once it has the pairs.
static abut_status look_back(abut_solver *solver)
{
    if (!solver->bodies.same_rows) {
        TRY(abut_reserve_rows(&solver->bodies, solver->bodies.now->count, false));
        abut_match_rows(&solver->bodies);
    }
    if (!solver->caches.surfaces)
        abut_doubt_surfaces(&solver->finder.filters);
    solver->caches.surfaces = true;
    return ABUT_OK;
}

static abut_status find_pairs(abut_solver *solver, const abut_search *search, abut_search_counters *counters)
{
    TRY(abut_check_stage(solver, "abut_find_pairs", STAGE_BODIES, STAGE_PAIRS));
    find_call call = {finder_view_of(solver), .most = ABUT_MAX_PAIRS - solver->pairs.count,
                      .scratch = solver->scratch};
    TRY(take_search(&solver->env, search, &call.search));
    if (counters)
        TRY(abut_check_size(&solver->env, "abut_search_counters", counters->size, sizeof *counters));
    if (solver->stage == STAGE_BODIES)
        TRY(abut_close_bodies(solver));

    const bool timed = call.search.flags & ABUT_FIND_TIMED;
    const double start = timed ? abut_cpu_seconds() : 0;
    TRY(look_back(solver));
    TRY(abut_index_apart(&solver->joints));
    // The search has a time of its own, and is no part of shared_ms.
    const double shared_before = solver->tasks.shared_seconds;
    TRY(abut_lead(&solver->tasks, solver->bodies.given_count, lead_search, &call));
    solver->tasks.shared_seconds = shared_before;
    const double searched = timed ? abut_cpu_seconds() : read_clock(&solver->params);
    TRY(submit(solver, &call.found));
    (void)add_lap(&solver->params, searched, &solver->seconds[TIMER_INPUT]);
    solver->stage = STAGE_PAIRS;
    solver->finder.searched = true;
    solver->finder.fate = WORLD_FOLLOWED;
    if (counters) {
        abut_search_counters work = solver->finder.work;
        work.size = counters->size;
        work.search_ms = timed ? (float)(1000 * (searched - start)) : 0;
        work.bytes = abut_finder_bytes(&solver->finder);
        give_struct(counters, counters->size, &work, sizeof work);
    }
    return ABUT_OK;
}

static abut_status find_or_note(abut_solver *solver, const abut_search *search,
                                abut_search_counters *counters)
{
    const abut_status status = find_pairs(solver, search, counters);
    if (status < ABUT_OK && status != ABUT_BAD_ORDER)
        IF_RECORDING(solver, abut_record_filters(solver->recorder));
    return status;
}

abut_status abut_find_pairs(abut_solver *solver, const abut_search *search, abut_search_counters *counters)
{
    RETURN_RECORDED(solver, find_or_note(solver, search, counters),
                    abut_record_search(solver->recorder, search));
}

void abut_follow_results(abut_solver *solver)
{
    if (!solver->finder.searched)
        return;
    const finder_view view = finder_view_of(solver);
    abut_take_results(&view);
    abut_trust_surfaces(&solver->finder.filters);
}

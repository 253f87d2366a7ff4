// The first half of a tick: from the caller's input to the manifolds.
#include "bodies/check.h"
#include "bodies/remap.h"
#include "collide/collide.h"
#include "composites/expand.h"
#include "composites/loads.h"
#include "contacts/asleep.h"
#include "contacts/culled.h"
#include "contacts/input.h"
#include "contacts/lookup.h"
#include "contacts/reorder.h"
#include "contacts/state.h"
#include "contacts/table.h"
#include "contacts/unload.h"
#include "contacts/validate.h"
#include "kept/mirror.h"
#include "schedule/sleep.h"
#include "tick.h"

static collide_view collide_view_of(abut_solver *solver)
{
    return (collide_view){&solver->env,    &solver->params, &solver->kernels->collide, &solver->shapes,
                          &solver->bodies, &solver->pairs,  &solver->contacts,         NULL};
}

static unload_view unload_view_of(abut_solver *solver)
{
    return (unload_view){&solver->params, &solver->bodies, &solver->contacts};
}

// Contacts that are about to end have events to leave, and sleepers to wake.
static abut_status announce_ends(abut_solver *solver, slot_list ending, const id_map *lost)
{
    const report_view view = report_view_of(solver);
    TRY(abut_note_removals(&solver->events, &view, ending));
    abut_disturb_held(&solver->bodies, &solver->contacts, ending, lost);
    return ABUT_OK;
}

static abut_status move_rows(abut_solver *solver, scope scratch)
{
    row_map map;
    slot_list orphans;
    TRY(abut_map_rows(&solver->bodies, &scratch, &map));
    TRY(abut_list_orphans(&solver->contacts, map.new_row, &scratch, &orphans));
    const unload_view loads = unload_view_of(solver);
    const bool *eased = NULL;
    TRY(abut_unload_ending(&loads, orphans, true, &scratch, &eased));
    TRY(announce_ends(solver, orphans, NULL));
    abut_move_contact_rows(&solver->contacts, &solver->pairs, map.new_row, orphans);
    abut_move_rows(&solver->bodies, &map);
    abut_note_changes(solver, CHANGED_ROW_MAP);
    return ABUT_OK;
}

static abut_status gather_kept(abut_solver *solver)
{
    const abut_tick *tick = &solver->params.tick;
    const keep_view view = {&solver->params, &solver->keeper, &solver->pairs, &solver->contacts,
                            &solver->joints};
    const bool with_sleep =
        tick->sleep || tick->keep_bodies || solver->bodies.has_sleepers || solver->contacts.lost_count;
    TRY(abut_reserve_contacts(&solver->contacts, 1, with_sleep ? WITH_SLEEP : 0U, NULL));
    TRY(abut_index_lost_shapes(&solver->contacts, &solver->keeper.lost));
    uint32_t changes = 0;
    const abut_status status = abut_gather_kept(&view, solver->scratch, &changes);
    abut_note_changes(solver, changes);
    return status;
}

static abut_status check_bodies(abut_solver *solver)
{
    TRY(abut_open_sleep_log(&solver->sleep_log, &solver->bodies, &solver->params));
    TRY(abut_reserve_check(&solver->bodies, &solver->params));
    const unload_view loads = unload_view_of(solver);
    scope scratch = solver->scratch;
    unloading forgotten = {0};
    if (solver->bodies.request_count)
        TRY(abut_open_unloading(&loads, &scratch, &forgotten));
    // The rows must not move twice, so nothing may fail after this.
    if (!solver->bodies.same_rows)
        TRY(move_rows(solver, scratch));
    const uint32_t changes =
        abut_check_bodies(&solver->bodies, &solver->params, &solver->tasks, solver->caches.body_records);
    solver->caches.body_records = solver->caches.at_rest = true;
    drop_rollbacks(&solver->keeper);
    abut_note_changes(solver, changes);
    if (forgotten.view && changes & CHANGED_BODY_HISTORY)
        abut_unload_forgotten(&forgotten);
    if (changes & (CHANGED_BODY_HISTORY | CHANGED_DYNAMIC_SET | CHANGED_MASSES))
        abut_follow_body_changes(&solver->contacts, &solver->bodies);
    return ABUT_OK;
}

// For islands and sleep, each joint is a link.
static abut_status match_joints(abut_solver *solver)
{
    const joints *joints = &solver->joints;
    uint32_t changes = 0;
    TRY(abut_match_joints(&solver->joints, &solver->bodies, solver->caches.joint_bodies, solver->scratch,
                          &changes));
    abut_note_changes(solver, changes);
    solver->caches.joint_bodies = true;
    return joints->tie_count
               ? abut_append_rows_as_links(&solver->pairs, joints->ties.items, joints->tie_count)
               : ABUT_OK;
}

static expand_view expand_view_of(abut_solver *solver, const collide_view *collide)
{
    return (expand_view){collide,         solver->kernels->find_reaches,
                         &solver->shapes, &solver->bodies,
                         &solver->pairs,  &solver->expansions};
}

static route_view route_view_of(abut_solver *solver, const collide_view *collide)
{
    return (route_view){collide, solver->kernels->routes, &solver->shapes, &solver->pairs, &solver->routes};
}

static abut_status cull_pairs(abut_solver *solver, const collide_view *view, scope scratch)
{
    const route_view routing = route_view_of(solver, view);
    culling found;
    TRY(abut_cull_pairs(view, solver->caches.at_rest, &scratch, &found));
    TRY(abut_route_composites(&routing, &found, scratch));
    return abut_mark_culled(&solver->pairs, found.bits, found.bits ? solver->pairs.submitted : 0);
}

static abut_status expand_pairs(abut_solver *solver)
{
    const collide_view collide = collide_view_of(solver);
    const expand_view view = expand_view_of(solver, &collide);
    const merge_view merged = merge_view_of(solver);
    abut_rescale_impulses(&solver->contacts, &solver->bodies, solver->params.h);
    TRY(abut_note_loads(&merged, solver->scratch));
    TRY(cull_pairs(solver, &collide, solver->scratch));
    return abut_expand_pairs(&view, solver->scratch);
}

static abut_status find_contacts(abut_solver *solver)
{
    const bool new_list = needs_look_up(&solver->pairs);
    abut_note_changes(solver, abut_take_link_changes(&solver->pairs) | (new_list ? CHANGED_PAIRS : 0U));
    if (!new_list && (solver->caches.at_rest || solver->pairs.kept_count == 0))
        return ABUT_OK;

    const lookup_view view = lookup_view_of(solver);
    scope scratch = solver->scratch;
    absent_contacts absent;
    TRY(new_list ? abut_look_up_pairs(&view, &scratch, &absent) : abut_review_kept(&view, &scratch, &absent));
    if (solver->contacts.lost_count)
        abut_end_shapeless(&solver->contacts, &solver->keeper.lost, &absent);
    const unload_view loads = unload_view_of(solver);
    const merge_view merged = merge_view_of(solver);
    const bool *eased = NULL;
    TRY(abut_unload_ending(&loads, absent.ending, false, &scratch, &eased));
    abut_drop_noted_loads(&merged, eased);
    TRY(announce_ends(solver, absent.ending, &solver->keeper.lost));
    abut_settle_absent(&view, &absent);
    if (solver->contacts.lost_count)
        abut_drop_lost_shapes(&view);
    solver->caches.dynamic_set |= new_list;
    return ABUT_OK;
}

static abut_status look_up_pairs(abut_solver *solver)
{
    const schedule *schedule = &solver->schedule;
    if (abut_weigh_reordering(&solver->schedule, solver->contacts.count) ||
        abut_is_sparse(&solver->contacts, solver->pairs.count)) {
        TRY(abut_reorder_contacts(&solver->contacts, &solver->pairs, schedule->lane_slot.items,
                                  schedule->lane_count, solver->scratch));
        abut_note_changes(solver, CHANGED_SLOTS);
    }
    return find_contacts(solver);
}

static abut_status clip_pairs(abut_solver *solver)
{
    const collide_view view = collide_view_of(solver);
    VALIDATE(abut_validate_table(&solver->contacts, &solver->pairs, &solver->bodies));
    if (!solver->caches.at_rest)
        abut_collide_contacts(&view, &solver->tasks, &solver->counts);
    return ABUT_OK;
}

static abut_status unload_releasing(abut_solver *solver, scope scratch)
{
    const unload_view view = unload_view_of(solver);
    const merge_view merged = merge_view_of(solver);
    const bool *eased = NULL;
    TRY(abut_unload_releasing(&view, &scratch, &eased));
    abut_drop_noted_loads(&merged, eased);
    solver->counts.releasing = false;
    return ABUT_OK;
}

static abut_status smooth_seams(abut_solver *solver)
{
    const collide_view view = collide_view_of(solver);
    if (solver->counts.releasing)
        TRY(unload_releasing(solver, solver->scratch));
    return solver->counts.contact_flags & CONTACT_ON_TILE ? abut_smooth_seams(&view, solver->scratch)
                                                          : ABUT_OK;
}

// The new paths stay in temporary memory for the next two stages.
static abut_status follow_hard_hits(abut_solver *solver)
{
    const collide_view view = collide_view_of(solver);
    const lookup_view table = lookup_view_of(solver);
    scope scratch = solver->scratch;
    solver->hits = (hard_hits){0};
    if (solver->counts.contact_flags & CONTACT_HARD_HIT)
        TRY(abut_follow_hard_hits(&view, &table, &scratch, &solver->counts, &solver->hits));
    solver->scratch = scratch;
    return ABUT_OK;
}

// A new path may lead to leaves that the first search did not find.
static abut_status find_late_leaves(abut_solver *solver)
{
    collide_view view = collide_view_of(solver);
    const route_view routing = route_view_of(solver, &view);
    const expand_view expanding = expand_view_of(solver, &view);
    view.path_changes = solver->hits.paths.sum;
    solver->has_late_leaves = false;
    if (!solver->hits.changed || !solver->pairs.has_composites)
        return ABUT_OK;
    TRY(abut_route_after_hits(&routing, &solver->hits, solver->scratch));
    return abut_expand_after_hits(&expanding, solver->scratch, &solver->has_late_leaves);
}

static abut_status follow_late_leaves(abut_solver *solver)
{
    const collide_view view = collide_view_of(solver);
    const lookup_view table = lookup_view_of(solver);
    const expand_view expanding = expand_view_of(solver, &view);
    if (solver->has_late_leaves) {
        scope scratch = solver->scratch;
        slot_list late;
        bool looked_up = false;
        TRY(abut_look_up_late_leaves(&table, &looked_up));
        TRY(looked_up ? ABUT_OK : find_contacts(solver));
        TRY(abut_list_late_leaves(&expanding, &scratch, &late));
        TRY(abut_follow_late_hits(&view, &table, scratch, &solver->counts, &solver->hits, late));
    }
    solver->scratch = open_scope(&solver->arena);
    return ABUT_OK;
}

abut_status abut_run_collide(abut_solver *solver)
{
    if (solver->stage == STAGE_BODIES) {
        TRY(abut_close_bodies(solver));
        solver->stage = STAGE_PAIRS;
    }
    if (solver->stage == STAGE_PAIRS && is_paused(&solver->params)) {
        TRY(abut_pass_bodies_through(&solver->bodies));
        abut_note_changes(solver, CHANGED_INPUT_SET);
    }
    TRY(advance(solver, STAGE_PAIRS, gather_kept, STAGE_GATHERED, TIMER_INPUT));
    close_rows(&solver->keeper);
    TRY(advance(solver, STAGE_GATHERED, check_bodies, STAGE_CHECKED, TIMER_INPUT));
    TRY(advance(solver, STAGE_CHECKED, match_joints, STAGE_JOINED, TIMER_TABLE));
    TRY(advance(solver, STAGE_JOINED, expand_pairs, STAGE_EXPANDED, TIMER_COLLIDE));
    TRY(advance(solver, STAGE_EXPANDED, look_up_pairs, STAGE_LOOKED_UP, TIMER_TABLE));
    TRY(advance(solver, STAGE_LOOKED_UP, clip_pairs, STAGE_CLIPPED, TIMER_COLLIDE));
    TRY(advance(solver, STAGE_CLIPPED, smooth_seams, STAGE_SMOOTHED, TIMER_COLLIDE));
    TRY(advance(solver, STAGE_SMOOTHED, follow_hard_hits, STAGE_FOLLOWED, TIMER_COLLIDE));
    TRY(advance(solver, STAGE_FOLLOWED, find_late_leaves, STAGE_EXTENDED, TIMER_COLLIDE));
    return advance(solver, STAGE_EXTENDED, follow_late_leaves, STAGE_COLLIDED, TIMER_COLLIDE);
}

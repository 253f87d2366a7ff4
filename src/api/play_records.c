// Making the call that each record stands for.
#include "2d/shapes/check_stored.h"
#include "3d/shapes/check_stored.h"
#include "abut/snapshot.h"
#include "finder/proxies.h"
#include "player.h"
#include "record/load_shapes.h"
#include "record/recorder.h"

#include <inttypes.h>

static const batch_points no_points = {NULL, NULL};

abut_status abut_explain_refusal(const abut_player *player, record_kind kind, abut_status status)
{
    if (status >= ABUT_OK)
        return ABUT_OK;
    // The memory that ran out may have been the player's own.
    return abut_fail(&player->env, status, "in tick %" PRIu32 ", %s was refused: %s", player->ticks + 1,
                     abut_record_name(kind),
                     status == ABUT_OUT_OF_MEMORY ? abut_status_text(status) : abut_error(player->solver));
}

static abut_status play_shape(abut_player *player, record_kind kind, scope scratch)
{
    const shape_loader loader = {&player->solver->shapes, player->recording.shape_entries,
                                 player->env.dimension->axes == 2 ? abut2_is_sound_shape
                                                                  : abut3_is_sound_shape};
    bool refused = false;
    const abut_status status = abut_load_shape(&player->reader, &loader, kind, scratch, &refused);
    return refused ? abut_explain_refusal(player, kind, status) : status;
}

static abut_status play_filters(abut_player *player)
{
    abut_solver *solver = player->solver;
    const uint8_t *surfaces = NULL, *marks = NULL;
    saved_filters saved;
    TRY(READ(&player->reader, saved));
    if (saved.known_count == 0 || saved.surface_count > saved.known_count ||
        (!saved.has_table && saved.surface_count != 1))
        return abut_refuse_record(&player->reader, "has counts of surfaces that do not agree");
    TRY(abut_point_at_bytes(&player->reader, (uint64_t)saved.known_count * sizeof(abut_surface), &surfaces));
    TRY(abut_point_at_bytes(&player->reader, saved.known_count, &marks));
    const filters other = {.surface_count = saved.surface_count,
                           .known_count = saved.known_count,
                           .has_table = saved.has_table != 0,
                           .has_edits = saved.has_edits != 0};
    solver->caches.surfaces = saved.is_current != 0;
    return abut_explain_refusal(
        player, RECORD_FILTERS,
        abut_copy_surface_table(&solver->env, &solver->finder.filters, &other, surfaces, marks));
}

// The finder starts afresh too, since it will not hear of the surfaces that changed in the gap.
static void play_gap(abut_player *player)
{
    abut_solver *solver = player->solver;
    abut_drop_world(solver);
    abut_release_finder(&solver->env, &solver->finder);
    memset(&solver->finder, 0, sizeof solver->finder);
    player->played.flags |= ABUT_PLAYED_AFTER_GAP;
}

static abut_status play_restore(abut_player *player)
{
    const uint8_t *snapshot = NULL;
    size_t bytes = 0;
    TRY(abut_point_at_run(&player->reader, &snapshot, &bytes));
    return abut_explain_refusal(player, RECORD_RESTORE, abut_restore(player->solver, snapshot, bytes));
}

static abut_status play_id(abut_player *player, record_kind kind)
{
    static abut_status (*const calls[RECORD_KINDS])(abut_solver *, uint64_t) = {
        [RECORD_RESTORE_CHECKPOINT] = abut_restore_checkpoint,
        [RECORD_WAKE] = abut_wake,
        [RECORD_FORGET] = abut_forget,
        [RECORD_REMOVE] = abut_remove,
        [RECORD_REMOVE_JOINT] = abut_remove_joint};
    uint64_t id = 0;
    uint32_t depth = 0;
    TRY(READ(&player->reader, id));
    if (kind == RECORD_DESTROY_SHAPE)
        return abut_explain_refusal(player, kind, abut_destroy_shape(player->solver, (abut_shape)id));
    if (kind != RECORD_SAVE_CHECKPOINT)
        return abut_explain_refusal(player, kind, calls[kind](player->solver, id));
    TRY(READ(&player->reader, depth));
    return abut_explain_refusal(player, kind, abut_save_checkpoint(player->solver, id, depth));
}

// The settings start with their size, as a caller's do.
static abut_status play_begin(abut_player *player, scope scratch)
{
    const uint8_t *rest = NULL;
    uint8_t *copy = NULL;
    uint32_t size = 0;
    TRY(READ(&player->reader, size));
    if (size < offsetof(abut_tick, sleep))
        return abut_refuse_record(&player->reader, "has too few settings");
    TRY(abut_point_at_bytes(&player->reader, size - sizeof size, &rest));
    TRY(TAKE_ZEROED(&scratch, copy, (uint64_t)size + sizeof(abut_tick)));
    abut_tick *tick = (abut_tick *)(void *)copy;
    memcpy(copy + sizeof size, rest, size - sizeof size);
    tick->size = size;
    tick->reports |= player->reports;
    return abut_explain_refusal(player, RECORD_BEGIN, abut_begin(player->solver, tick));
}

static abut_status play_pairs(abut_player *player, record_kind kind, uint32_t count, scope scratch)
{
    reader *reader = &player->reader;
    abut_pairs pairs = {.size = sizeof pairs, .surface_size = sizeof(abut_surface)};
    TRY(abut_copy_surfaces(reader, &scratch, &pairs.surfaces, &pairs.surface_count));
    TRY(abut_point_at_columns(reader, &abut_pairs_layout, count, no_points, &pairs));
    if (kind == RECORD_PAIRS)
        return abut_explain_refusal(player, kind, abut_add_pairs(player->solver, &pairs, count));
    if (kind == RECORD_LOCAL_MANIFOLDS) {
        abut_local_manifolds local = {.size = sizeof local};
        TRY(READ(reader, local.points.max_points));
        TRY(abut_point_at_columns(reader, &abut_local_layout, count,
                                  (batch_points){&local.points, &local.kind}, &local));
        TRY(abut_list_first_points(reader, &local.points, &local.kind, count, &scratch));
        return abut_explain_refusal(player, kind,
                                    abut_add_local_manifolds(player->solver, &pairs, &local, count));
    }
    abut_manifolds world = {.size = sizeof world};
    TRY(READ(reader, world.points.max_points));
    TRY(abut_point_at_columns(reader, &abut_world_layout, count, (batch_points){&world.points, NULL},
                              &world));
    TRY(abut_list_first_points(reader, &world.points, NULL, count, &scratch));
    return abut_explain_refusal(player, kind, abut_add_manifolds(player->solver, &pairs, &world, count));
}

static abut_status play_search(abut_player *player, uint32_t count, scope scratch)
{
    abut_search search = {
        .size = sizeof search, .surface_size = sizeof(abut_surface), .excluded_count = count};
    const uint8_t *excluded = NULL;
    TRY(abut_copy_surfaces(&player->reader, &scratch, &search.surfaces, &search.surface_count));
    TRY(abut_point_at_array(&player->reader, (uint64_t)count * sizeof(id_pair), &excluded));
    search.excluded_a = (abut_column){excluded, sizeof(id_pair), ABUT_64_BIT};
    search.excluded_b =
        (abut_column){excluded + (count ? sizeof(uint64_t) : 0), sizeof(id_pair), ABUT_64_BIT};
    return abut_explain_refusal(player, RECORD_SEARCH, abut_find_pairs(player->solver, &search, NULL));
}

static abut_status index_kept_reports(abut_player *player)
{
    const abut_solver *solver = player->solver;
    const save_view world = save_view_of(solver);
    const pairs *pairs = &solver->pairs;
    const uint32_t count =
        solver->stage == STAGE_COLLIDED ? report_count(&solver->params, pairs) : pairs->count;
    clear_ids(&player->kept_reports);
    TRY(abut_reserve_ids(&player->kept_reports, &player->env, count - pairs->count));
    for (uint32_t report = pairs->count; report < count; report++) {
        const saved_key key = key_of_report(&world, pairs, report);
        put_id(&player->kept_reports, abut_digest(0, &key, sizeof key), report);
    }
    return ABUT_OK;
}

// Gives the edits an index, in which the reports of kept contacts are those that this solver has for them.
static abut_status find_kept_reports(abut_player *player, abut_edits *edits, uint32_t first, uint32_t count,
                                     scope *scratch)
{
    uint32_t first_kept = 0, kept = 0, *index = NULL;
    const uint8_t *keys = NULL;
    TRY(READ(&player->reader, first_kept));
    TRY(READ(&player->reader, kept));
    TRY(abut_point_at_array(&player->reader, (uint64_t)kept * sizeof(saved_key), &keys));
    if (kept == 0)
        return ABUT_OK;
    TRY(index_kept_reports(player));
    TRY(TAKE(scratch, index, count));
    for (uint32_t i = 0, used = 0; i < count; i++) {
        (void)abut_read_integers(&edits->index, packed(i, 1, 1), first + i, &index[i]);
        if (index[i] < first_kept || used == kept)
            continue;
        index[i] = find_id(&player->kept_reports,
                           abut_digest(0, keys + used++ * sizeof(saved_key), sizeof(saved_key)));
        if (index[i] == NONE)
            return abut_fail(&player->env, ABUT_BAD_ARGUMENT,
                             "in tick %" PRIu32 ", abut_edit_contacts names a kept contact that there is not",
                             player->ticks + 1);
    }
    edits->index = (abut_column){index, 0, 0};
    return ABUT_OK;
}

static abut_status play_edits(abut_player *player, uint32_t count, scope scratch)
{
    const abut_point_layout points = {.max_points = player->env.dimension->max_points};
    abut_edits edits = {.size = sizeof edits};
    uint32_t first = 0;
    TRY(READ(&player->reader, first));
    TRY(abut_point_at_columns(&player->reader, &abut_edits_layout, count, (batch_points){&points, NULL},
                              &edits));
    TRY(find_kept_reports(player, &edits, first, count, &scratch));
    return abut_explain_refusal(player, RECORD_EDITS,
                                abut_edit_contacts(player->solver, first, &edits, count));
}

static abut_status play_batch(abut_player *player, record_kind kind, scope scratch)
{
    reader *reader = &player->reader;
    uint32_t count = 0;
    TRY(READ(reader, count));
    if (count > MOST_RECORDED_ELEMENTS)
        return abut_refuse_record(reader, "has too many elements");
    switch (kind) {
    case RECORD_BODIES: {
        abut_bodies given = {.size = sizeof given};
        TRY(abut_point_at_columns(reader, &abut_bodies_layout, count, no_points, &given));
        return abut_explain_refusal(player, kind, abut_add_bodies(player->solver, &given, count, NULL));
    }
    case RECORD_JOINTS: {
        abut_joints given = {.size = sizeof given};
        TRY(abut_point_at_columns(reader, &abut_joints_layout, count, no_points, &given));
        return abut_explain_refusal(player, kind, abut_add_joints(player->solver, &given, count));
    }
    case RECORD_LINKS: {
        link_columns given = {{0}, {0}};
        TRY(abut_point_at_columns(reader, &abut_links_layout, count, no_points, &given));
        return abut_explain_refusal(player, kind, abut_add_links(player->solver, &given.a, &given.b, count));
    }
    case RECORD_MOTION: {
        abut_motion given = {.size = sizeof given};
        TRY(abut_point_at_columns(reader, &abut_motion_layout, count, no_points, &given));
        return abut_explain_refusal(player, kind, abut_set_motion(player->solver, &given, count));
    }
    case RECORD_SEARCH:
        return play_search(player, count, scratch);
    case RECORD_EDITS:
        return play_edits(player, count, scratch);
    default:
        return play_pairs(player, kind, count, scratch);
    }
}

static abut_status play_plain(const abut_player *player, record_kind kind)
{
    static abut_status (*const calls[RECORD_KINDS])(abut_solver *) = {
        [RECORD_CLEAR] = abut_clear,
        [RECORD_TRIM] = abut_trim,
        [RECORD_DROP_CHECKPOINTS] = abut_drop_checkpoints,
        [RECORD_COLLIDE] = abut_collide,
        [RECORD_PREPARE] = abut_prepare,
        [RECORD_VELOCITIES] = abut_integrate_velocities,
        [RECORD_PUSH] = abut_push,
        [RECORD_POSITIONS] = abut_integrate_positions,
        [RECORD_RELAX] = abut_relax,
        [RECORD_BOUNCE] = abut_bounce,
        [RECORD_FINISH] = abut_finish,
        [RECORD_SOLVE] = abut_solve};
    return abut_explain_refusal(player, kind, calls[kind](player->solver));
}

// There is no default, so that the compiler names a kind that is missing.
abut_status abut_play_record(abut_player *player, record_kind kind)
{
    const scope scratch = open_scope(&player->arena);
    switch (kind) {
    case RECORD_CONVEX:
    case RECORD_COOKED:
    case RECORD_COMPOUND:
        return play_shape(player, kind, scratch);
    case RECORD_FILTERS:
        return play_filters(player);
    case RECORD_GAP:
        play_gap(player);
        return ABUT_OK;
    case RECORD_RESTORE:
        return play_restore(player);
    case RECORD_DESTROY_SHAPE:
    case RECORD_SAVE_CHECKPOINT:
    case RECORD_RESTORE_CHECKPOINT:
    case RECORD_WAKE:
    case RECORD_FORGET:
    case RECORD_REMOVE:
    case RECORD_REMOVE_JOINT:
        return play_id(player, kind);
    case RECORD_BEGIN:
        return play_begin(player, scratch);
    case RECORD_BODIES:
    case RECORD_JOINTS:
    case RECORD_LINKS:
    case RECORD_PAIRS:
    case RECORD_LOCAL_MANIFOLDS:
    case RECORD_MANIFOLDS:
    case RECORD_SEARCH:
    case RECORD_EDITS:
    case RECORD_MOTION:
        return play_batch(player, kind, scratch);
    case RECORD_CLEAR:
    case RECORD_TRIM:
    case RECORD_DROP_CHECKPOINTS:
    case RECORD_COLLIDE:
    case RECORD_PREPARE:
    case RECORD_VELOCITIES:
    case RECORD_PUSH:
    case RECORD_POSITIONS:
    case RECORD_RELAX:
    case RECORD_BOUNCE:
    case RECORD_FINISH:
    case RECORD_SOLVE:
        return play_plain(player, kind);
    case RECORD_RESULTS:
    case RECORD_KINDS:
        break;
    }
    return abut_refuse_record(&player->reader, "is out of place");
}

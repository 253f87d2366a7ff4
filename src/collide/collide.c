// Culls the pairs, and shares the contacts between the workers.
#include "collide.h"
#include "contacts/culled.h"
#include "contacts/state.h"
#include "tuning/speed.h"

abut_status abut_cull_pairs(const collide_view *view, bool at_rest, scope *scratch, culling *found)
{
    const cull_kernels *kernels = view->kernels->culling;
    const pairs *pairs = view->pairs;
    const bool fast = !at_rest && pairs->submitted > pairs->given_count && kernels->has_fast_body(view);
    *found = (culling){0};
    if (!fast && (at_rest || view->shapes->composite_count == 0 || pairs->submitted == 0))
        return ABUT_OK;
    TRY(TAKE(scratch, found->paths, whole_bundles(view->bodies->now->count)));
    kernels->find_paths(view, found->paths);
    if (!fast)
        return ABUT_OK;
    TRY(TAKE_ZEROED(scratch, found->bits, words_for(pairs->submitted)));
    kernels->cull(view, found->paths, found->bits);
    return ABUT_OK;
}

typedef struct own_counts {
    _Alignas(CACHE_LINE) collide_counts counts;
} own_counts;

typedef struct collide_job {
    const collide_view *view;
    own_counts *own; // by worker
} collide_job;

static void collide_blocks(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    const collide_job *job = context;
    const collide_view *view = job->view;
    view->kernels->collide_slots(view, &job->own[worker].counts, begin * COLLIDE_BLOCK,
                                 at_most(end * COLLIDE_BLOCK, view->contacts->count));
}

void abut_collide_contacts(const collide_view *view, const tasks *tasks, collide_counts *counts)
{
    own_counts own[ABUT_MAX_WORKERS];
    memset(own, 0, tasks->workers * sizeof *own);
    abut_share(tasks, collide_blocks, &(collide_job){view, own},
               (view->contacts->count + COLLIDE_BLOCK - 1) / COLLIDE_BLOCK, CONTACT_BLOCKS_A_TASK);
    for (uint32_t i = 0; i < tasks->workers; i++) {
        const collide_counts *more = &own[i].counts;
        counts->clipped += more->clipped;
        counts->recycled += more->recycled;
        counts->swept += more->swept;
        counts->points += more->points;
        counts->matched_points += more->matched_points;
        counts->contact_changes |= more->contact_changes;
        counts->contact_flags |= more->contact_flags;
        counts->releasing |= more->releasing;
    }
    note_state_changes(view->contacts, counts->contact_changes);
    abut_empty_spared(view->pairs, view->contacts);
}

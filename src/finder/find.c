#include "find.h"
#include "bodies/ids.h"
#include "candidates.h"
#include "deflect.h"
#include "intake.h"
#include "joints/joints.h"
#include "place.h"
#include "tuning/finder.h"

static void move_all(finder *finder)
{
    for (uint32_t index = 0; index < finder->proxy_count; index++)
        if (finder->tags.items[index].state & PROXY_USED)
            make_due(finder, index, PROXY_MOVED);
}

// Makes the boxes, brings the trees up to date and renews the candidates. Gives whether a hard hit is
// possible.
static abut_status place_proxies(const finder_view *view, bool search_all, uint32_t most, scope scratch,
                                 bool *may_hit)
{
    finder *finder = view->finder;
    for (uint32_t i = 0; search_all && i < finder->due.count; i++)
        finder->tags.items[finder->due.index.items[i]].state |= PROXY_MOVED;
    float travel = abut_bound_due(view);
    if (abut_follow_live_proxies(view)) {
        move_all(finder);
        travel = abut_bound_due(view);
    }
    finder->work.placed = finder->due.count;
    finder->has_fast = travel * finder->most_thinness > FAST_THICKNESSES;
    // The factor is more than the two bodies' 2, so that rounding cannot hide a hit.
    *may_hit = 2.01f * travel * greater(finder->most_bounce, 1) * finder->most_thinness > 1;
    TRY(abut_update_trees(view, scratch));
    return abut_renew_candidates(view, most, scratch);
}

// Unless some body may hit hard, none is fast, and the quickest test gives the same pairs.
static abut_status select_pairs(const finder_view *view, bool may_hit, uint32_t most, scope *scratch,
                                pair_span *found)
{
    const pair_span all = candidates_of(view->finder);
    uint32_t *meeting = NULL, *hits = NULL;
    TRY(TAKE(scratch, meeting, words_for(all.count)));
    TRY(TAKE(scratch, hits, words_for(all.count)));
    abut_test_pairs(view, all, may_hit ? TEST_HIT : TEST_OVERLAP, may_hit ? hits : meeting, meeting);
    pair_span kept = {.count = count_set(meeting, all.count)};
    *found = all;
    if (kept.count == all.count && !may_hit)
        return ABUT_OK;
    TRY(TAKE(scratch, kept.side[0], kept.count));
    TRY(TAKE(scratch, kept.side[1], kept.count));
    size_t at = 0;
    FOR_EACH_BIT (i, meeting, all.count) {
        kept.side[0][at] = all.side[0][i];
        kept.side[1][at++] = all.side[1][i];
    }
    *found = kept;
    return may_hit ? abut_add_deflected(view, hits, most, scratch, found) : ABUT_OK;
}

typedef struct side_columns {
    uint64_t *id;
    uint32_t *row, *shape, *surface;
} side_columns;

// Pairs name kept bodies by id. The shape of one may have been destroyed, and then it meets nothing.
INLINE uint32_t write_pairs(const finder_view *view, pair_span pairs, side_columns a, side_columns b,
                            bool by_id)
{
    const proxy_tag *tags = view->finder->tags.items;
    const proxy *proxies = view->finder->proxies.items;
    size_t at = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        const proxy_tag first = tags[pairs.side[0][i]], second = tags[pairs.side[1][i]];
        a.shape[at] = first.shape;
        b.shape[at] = second.shape;
        a.surface[at] = first.surface;
        b.surface[at] = second.surface;
        if (by_id) {
            a.id[at] = proxies[pairs.side[0][i]].id;
            b.id[at] = proxies[pairs.side[1][i]].id;
        } else {
            a.row[at] = first.row;
            b.row[at] = second.row;
        }
        const bool jointed = view->joints->partnered_rows &&
                             (by_id ? are_apart(view->joints, abut_row_of(view->bodies, a.id[at]),
                                                abut_row_of(view->bodies, b.id[at]))
                                    : are_apart(view->joints, first.row, second.row));
        at += !jointed &&
              (!by_id || (is_shape(view->shapes, first.shape) && is_shape(view->shapes, second.shape)));
    }
    return (uint32_t)at;
}

static abut_status list_pairs(const finder_view *view, const abut_search *search, pair_span pairs,
                              scope *scratch, found_pairs *found)
{
    const bool has_surfaces = search->surfaces && search->surface_count > 1,
               by_id = view->bodies->find_kept != NULL;
    const uint32_t most = pairs.count;
    side_columns sides[2] = {0};
    abut_column bodies[2];
    for (uint32_t side = 0; side < 2; side++) {
        TRY(by_id ? TAKE(scratch, sides[side].id, most) : TAKE(scratch, sides[side].row, most));
        TRY(TAKE(scratch, sides[side].shape, most));
        TRY(TAKE(scratch, sides[side].surface, most));
        bodies[side] = by_id ? (abut_column){sides[side].id, 0, ABUT_64_BIT}
                             : (abut_column){sides[side].row, 0, ABUT_ROWS};
    }
    found->count = by_id ? write_pairs(view, pairs, sides[0], sides[1], true)
                         : write_pairs(view, pairs, sides[0], sides[1], false);
    found->columns = (abut_pairs){.size = sizeof found->columns,
                                  .body_a = bodies[0],
                                  .body_b = bodies[1],
                                  .shape_a = {sides[0].shape, 0, 0},
                                  .shape_b = {sides[1].shape, 0, 0},
                                  .surface_a = {has_surfaces ? sides[0].surface : NULL, 0, 0},
                                  .surface_b = {has_surfaces ? sides[1].surface : NULL, 0, 0},
                                  .surfaces = search->surfaces,
                                  .surface_count = search->surface_count,
                                  .surface_size = search->surface_size};
    view->finder->work.pairs = found->count;
    view->finder->work.candidates = view->finder->candidate_count;
    return ABUT_OK;
}

abut_status abut_search_pairs(const finder_view *view, const abut_search *search, uint32_t most,
                              scope *scratch, found_pairs *found)
{
    finder *finder = view->finder;
    *found = (found_pairs){0};
    TRY(TAKE(scratch, found->reshaped.row, view->bodies->given_count));
    TRY(abut_check_colliders(view, search));
    TRY(abut_take_surface_table(view->env, &finder->filters, search, *scratch));
    bool new_exclusions = false, may_hit = false;
    TRY(abut_take_excluded(view->env, &finder->filters, search, *scratch, &new_exclusions));

    const bool search_all = new_exclusions || finder->crowded;
    if (finder->unsettled) {
        finder->candidate_count = 0;
        finder->seen_tick = 0;
        move_all(finder);
    }
    finder->unsettled = true;
    finder->work = (abut_search_counters){0};
    finder->crowded = finder->has_still = false;
    TRY(abut_take_bodies(view, &found->reshaped, *scratch));
    TRY(place_proxies(view, search_all, most, *scratch, &may_hit));
    pair_span pairs;
    TRY(select_pairs(view, may_hit, most, scratch, &pairs));
    TRY(abut_drop_jointed_pairs(view, scratch, &pairs));
    finder->unsettled = false;
    finder->seen_tick = view->keeper->tick;
    return list_pairs(view, search, pairs, scratch, found);
}

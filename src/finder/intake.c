#include "intake.h"
#include "bodies/ids.h"
#include "kept/mirror.h"
#include "proxies.h"

// Brings the proxy of a body that was not given up to date: the body is kept, or it is gone.
static abut_status follow_kept(const finder_view *view, uint64_t id)
{
    finder *finder = view->finder;
    uint32_t index = find_id(&finder->by_id, id);
    packed_input input;
    if (index != NONE && finder->tags.items[index].row != NONE)
        return ABUT_OK;
    if (abut_row_of(view->bodies, id) < view->bodies->given_count ||
        !abut_find_kept(view->keeper, id, &input) || !is_shape(view->shapes, input.collider.shape)) {
        if (index != NONE)
            abut_end_proxy(finder, index);
        return ABUT_OK;
    }
    const collider own = input.collider;
    if (index == NONE || finder->tags.items[index].shape != own.shape ||
        finder->tags.items[index].surface != own.surface) {
        TRY(abut_check_collider(view, id, own, finder->filters.has_table, finder->filters.surface_count));
        TRY(index == NONE ? abut_add_proxy(view->env, finder, id, &index) : ABUT_OK);
        abut_set_collider(finder, index, own);
    }
    judge_proxy(finder, index, type_flags(input.input_flags));
    const resting_body body = {input.position, input.floats + packed_at(FIELD_ROTATION),
                               input.floats + packed_at(FIELD_CENTRE),
                               inverse_mass_of(input.input_flags, input.floats[packed_at(FIELD_MASS)])};
    // What 2D does not use is 0 in both.
    if (!holds_body(&finder->proxies.items[index], body, 3)) {
        set_body(&finder->proxies.items[index], body, 3);
        make_due(finder, index, PROXY_MOVED);
    }
    return ABUT_OK;
}

static abut_status follow_unless_given(const finder_view *view, uint32_t index)
{
    const proxy_tag *tag = &view->finder->tags.items[index];
    return tag->row == NONE && tag->state & PROXY_USED
               ? follow_kept(view, view->finder->proxies.items[index].id)
               : ABUT_OK;
}

// `were_given` are the proxies of the last search's rows, and `given` is how many those of this one are.
static abut_status follow_absent(const finder_view *view, const uint32_t *were_given, uint32_t count,
                                 uint32_t given, scope scratch)
{
    const finder *finder = view->finder;
    kept_changes changes;
    TRY(abut_list_kept_changes(view->keeper, finder->seen_tick, &scratch, &changes));
    for (uint32_t i = 0; i < count && finder->by_id.count > given; i++)
        TRY(were_given[i] == NONE ? ABUT_OK : follow_unless_given(view, were_given[i]));
    for (uint32_t i = 0; i < finder->live.count && finder->by_id.count > given; i++)
        TRY(follow_unless_given(view, finder->live.index.items[i]));
    if (changes.all || !view->bodies->find_kept)
        for (uint32_t index = 0; index < finder->proxy_count && finder->by_id.count > given; index++)
            TRY(follow_unless_given(view, index));
    for (uint32_t i = 0; i < changes.count; i++)
        TRY(follow_kept(view, changes.id[i]));
    return ABUT_OK;
}

static void enliven(finder *finder, uint32_t index, uint32_t flags)
{
    if ((finder->tags.items[index].state & flags) != flags)
        make_due(finder, index, flags | PROXY_MOVED);
}

// The contacts of a body at rest learn of a change to its surface only from its pairs.
static abut_status follow_surface_edits(const finder_view *view)
{
    finder *finder = view->finder;
    const filters *filters = &finder->filters;
    for (uint32_t index = 0; index < finder->proxy_count; index++) {
        const proxy_tag *tag = &finder->tags.items[index];
        const collider own = {tag->shape, tag->surface};
        if (!(tag->state & PROXY_USED) || !is_shape(view->shapes, own.shape))
            continue;
        const uint64_t end = (uint64_t)own.surface + more_surfaces(finder, own.shape) + 1;
        if (end > filters->surface_count)
            return abut_check_collider(view, finder->proxies.items[index].id, own, filters->has_table,
                                       filters->surface_count);
        uint32_t marks = 0;
        for (uint32_t surface = own.surface; surface < end; surface++)
            marks |= filters->marks.items[surface];
        if (!(marks & SURFACE_EDITED))
            continue;
        const uint32_t old = tag->row == NONE ? NONE : last_row_of(view->bodies, tag->row);
        abut_set_collider(finder, index, own);
        finder->has_still = true;
        if (old == NONE || !is_awake(view->bodies->flags.items[old]))
            enliven(finder, index,
                    PROXY_LIVE | PROXY_RESTATED | (tag->state & PROXY_LIVE ? 0U : PROXY_STILL));
    }
    return ABUT_OK;
}

abut_status abut_take_bodies(const finder_view *view, row_list *reshaped, scope scratch)
{
    finder *finder = view->finder;
    const bodies *bodies = view->bodies;
    const uint32_t last_count = finder->by_row.count;
    uint32_t *were_given = NULL, given = 0;
    TRY(TAKE(&scratch, were_given, last_count));
    TRY(RESERVE(view->env, finder->by_row.index, bodies->given_count));
    TRY(RESERVE(view->env, finder->row_ids, bodies->given_count));
    TRY(abut_reserve_proxies(view->env, finder, bodies->now->has_colliders ? bodies->given_count : 0));
    for (uint32_t row = 0; row < last_count; row++) {
        were_given[row] = finder->by_row.index.items[row];
        if (were_given[row] != NONE)
            finder->tags.items[were_given[row]].row = NONE;
    }
    TRY(abut_take_rows(view, reshaped, &given));
    TRY(follow_absent(view, were_given, last_count, given, scratch));
    if (finder->filters.has_edits)
        TRY(follow_surface_edits(view));
    for (uint32_t i = 0; i < bodies->request_count; i++) {
        const body_request *request = &bodies->requests.items[i];
        const uint32_t index = request->kind >= REQUEST_FORGET ? find_id(&finder->by_id, request->id) : NONE;
        if (index == NONE)
            continue;
        finder->tags.items[index].state &= ~(uint32_t)PROXY_STILL;
        enliven(finder, index, PROXY_LIVE);
    }
    return ABUT_OK;
}

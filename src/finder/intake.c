// The core keeps a pair that is left out only if both its bodies are stationary. It finds that out after the
// pairs are in, by comparing each body with the last tick's. The same comparison here says which proxies are
// live, so that this too depends on nothing that a snapshot lacks.
#include "intake.h"
#include "proxies.h"
#include "tuning/limits.h"

abut_status abut_check_colliders(const finder_view *view, const abut_search *search)
{
    const body_set *now = view->bodies->now;
    collider checked = {0};
    for (uint32_t row = 0; row < now->count && now->has_colliders; row++) {
        const collider own = now->colliders.items[row];
        if (!own.shape || (own.shape == checked.shape && own.surface == checked.surface))
            continue;
        TRY(abut_check_collider(view, now->id.items[row], own, search->surfaces != NULL,
                                search->surfaces ? search->surface_count : 1));
        checked = own;
    }
    return ABUT_OK;
}

static const float *vector_of(const body_set *set, body_field field, size_t row, size_t components)
{
    static const float zeros[4] = {0};
    return field_of(set, field) ? field_of(set, field) + row * components : zeros;
}

static bool same_floats(const float *a, const float *b, size_t count)
{
    bool same = true;
    for (size_t i = 0; i < count; i++)
        same &= a[i] == b[i];
    return same;
}

// For a body that was not awake in the last tick, where it had the row `old`.
INLINE bool is_still(const finder_view *view, size_t row, size_t old, uint32_t axes)
{
    const bodies *bodies = view->bodies;
    const body_set *now = bodies->now, *last = bodies->last;
    const uint32_t floats = 2 * axes - 2, turn_axes = 2 * axes - 3;
    const uint32_t was = bodies->flags.items[old], given = now->input_flags.items[row];
    if (was & BODY_FAULT || (was ^ given) & BODY_TYPE || (was & BODY_ASLEEP && !view->params->tick.sleep))
        return false;
    float rotation[4];
    memcpy(rotation, vector_of(now, FIELD_ROTATION, row, floats), floats * sizeof(float));
    return same_bytes(now->position.items + row * axes, last->position.items + old * axes,
                      axes * sizeof(double)) &&
           abut_normalise(rotation, floats) && same_floats(rotation, frame_of(bodies, old), floats) &&
           same_floats(vector_of(now, FIELD_CENTRE, row, axes), vector_of(last, FIELD_CENTRE, old, axes),
                       axes) &&
           ((given & BODY_TYPE) == ABUT_STATIC ||
            (all_within(vector_of(now, FIELD_VELOCITY, row, axes), axes, 0) &&
             all_within(vector_of(now, FIELD_SPIN, row, turn_axes), turn_axes, 0)));
}

INLINE float inverse_mass_of(const body_set *set, size_t row)
{
    const uint32_t flags = set->input_flags.items[row];
    const float mass = field_of(set, FIELD_MASS) ? field_of(set, FIELD_MASS)[row] : 1,
                inverse = flags & BODY_INVERSE_MASS ? mass : 1 / mass;
    if ((flags & BODY_TYPE) != ABUT_DYNAMIC)
        return 0;
    return in_range(inverse, 0.999f / MAX_MASS, 1.001f / MIN_MASS) ? inverse : -1;
}

// A body at rest differs from its proxy after a restore, or a tick without the finder.
INLINE bool holds_row(const finder_view *view, const proxy *own, size_t row, size_t axes)
{
    const body_set *now = view->bodies->now;
    const size_t floats = 2 * axes - 2;
    return same_bytes(own->position, now->position.items + row * axes, axes * sizeof(double)) &&
           same_floats(own->rotation, vector_of(now, FIELD_ROTATION, row, floats), floats) &&
           same_floats(own->centre, vector_of(now, FIELD_CENTRE, row, axes), axes) &&
           own->inverse_mass == inverse_mass_of(now, row);
}

static uint32_t type_flags(uint32_t input_flags)
{
    const uint32_t type = input_flags & BODY_TYPE;
    return (type == ABUT_DYNAMIC ? PROXY_DYNAMIC : 0U) | (type == ABUT_KINEMATIC ? PROXY_KINEMATIC : 0U);
}

// Gives PROXY_LIVE and PROXY_RESTATED, for a body that was not awake in the last tick. A snapshot of an older
// version lacks the colliders, and then the proxy's own is the best guess.
static uint32_t judge_resting(const finder_view *view, const proxy_tag *tag, uint32_t row, uint32_t old)
{
    const body_set *last = view->bodies->last;
    const collider own = view->bodies->now->colliders.items[row],
                   had = last->has_colliders ? last->colliders.items[old]
                                             : (collider){tag->shape, tag->surface};
    if (had.shape && own.surface != had.surface)
        return PROXY_LIVE | PROXY_RESTATED;
    return own.shape == had.shape &&
                   (is_flat(view) ? is_still(view, row, old, 2) : is_still(view, row, old, 3))
               ? 0
               : PROXY_LIVE;
}

static void take_row(const finder_view *view, uint32_t index, uint32_t row, uint32_t old, bool was_awake)
{
    finder *finder = view->finder;
    const body_set *now = view->bodies->now;
    const collider own = now->colliders.items[row];
    proxy_tag *tag = &finder->tags.items[index];
    const proxy *held = &finder->proxies.items[index];
    const uint32_t judged = PROXY_DYNAMIC | PROXY_KINEMATIC | PROXY_LIVE | PROXY_RESTATED,
                   flags = type_flags(now->input_flags.items[row]) |
                           (was_awake || old == NONE ? PROXY_LIVE : judge_resting(view, tag, row, old)),
                   had = tag->state;
    tag->row = row;
    tag->state = (had & ~(judged | PROXY_UNSOUND)) | flags;
    if (tag->shape != own.shape || tag->surface != own.surface)
        abut_set_collider(finder, index, own);
    if ((had & (judged | PROXY_UNSOUND)) != flags ||
        (!(flags & PROXY_LIVE) &&
         !(is_flat(view) ? holds_row(view, held, row, 2) : holds_row(view, held, row, 3))))
        make_due(finder, index, PROXY_MOVED);
    else if (flags & PROXY_LIVE)
        make_due(finder, index, 0);
}

// Gives how many rows have a proxy.
static abut_status take_rows(const finder_view *view, uint32_t *reshaped, uint32_t *reshaped_count,
                             uint32_t *seen)
{
    finder *finder = view->finder;
    const bodies *bodies = view->bodies;
    const body_set *now = bodies->now, *last = bodies->last;
    const uint32_t last_count = finder->by_row.count;
    finder->by_row.count = 0;
    for (uint32_t row = 0; row < now->count; row++) {
        const uint64_t id = now->id.items[row];
        const uint32_t old = last_row_of(bodies, row), given = now->input_flags.items[row];
        const abut_shape shape = collider_of(now, row).shape;
        const bool was_awake = old != NONE && is_awake(bodies->flags.items[old]);
        if (!was_awake && old != NONE && collider_of(last, old).shape &&
            collider_of(last, old).shape != shape)
            reshaped[(*reshaped_count)++] = row;

        uint32_t index = row < last_count ? finder->by_row.index.items[row] : NONE;
        if (index == NONE || finder->proxies.items[index].id != id ||
            !(finder->tags.items[index].state & PROXY_USED))
            index = abut_proxy_of(finder, id);
        if (shape && !(given & BODY_DUPLICATE_ID) && (given & BODY_TYPE) != BODY_TYPE) {
            TRY(index == NONE ? abut_add_proxy(view->env, finder, id, &index) : ABUT_OK);
            take_row(view, index, row, old, was_awake);
            ++*seen;
        } else if (index != NONE) {
            abut_end_proxy(finder, index);
            index = NONE;
        }
        finder->by_row.index.items[finder->by_row.count++] = index;
    }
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
        if (old == NONE || !is_awake(view->bodies->flags.items[old]))
            enliven(finder, index, PROXY_LIVE | PROXY_RESTATED);
    }
    return ABUT_OK;
}

abut_status abut_take_bodies(const finder_view *view, uint32_t *reshaped, uint32_t *reshaped_count)
{
    finder *finder = view->finder;
    const bodies *bodies = view->bodies;
    uint32_t seen = 0;
    TRY(RESERVE(view->env, finder->by_row.index, bodies->now->count));
    for (uint32_t row = 0; row < finder->by_row.count; row++)
        if (finder->by_row.index.items[row] != NONE)
            finder->tags.items[finder->by_row.index.items[row]].row = NONE;
    TRY(take_rows(view, reshaped, reshaped_count, &seen));
    for (uint32_t index = 0; finder->used_count > seen; index++)
        if (finder->tags.items[index].state & PROXY_USED && finder->tags.items[index].row == NONE)
            abut_end_proxy(finder, index);

    if (finder->filters.has_edits)
        TRY(follow_surface_edits(view));
    for (uint32_t i = 0; i < bodies->request_count; i++) {
        const body_request *request = &bodies->requests.items[i];
        const uint32_t index = request->forgets ? abut_proxy_of(finder, request->id) : NONE;
        if (index != NONE)
            enliven(finder, index, PROXY_LIVE);
    }
    return ABUT_OK;
}

INLINE void copy_rows_in(const finder_view *view, const uint32_t *list, uint32_t count, size_t axes)
{
    const body_set now = *view->bodies->now;
    const size_t turn_axes = axes == 2 ? 1 : 3;
    for (uint32_t i = 0; i < count; i++) {
        const proxy_tag *tag = &view->finder->tags.items[list[i]];
        proxy *own = &view->finder->proxies.items[list[i]];
        const size_t row = tag->row;
        if (row == NONE || !(tag->state & (PROXY_DYNAMIC | PROXY_KINEMATIC))) {
            stop_proxy(own);
        } else {
            memcpy(own->velocity, now.field[FIELD_VELOCITY].items + row * axes, axes * sizeof(float));
            memcpy(own->spin + 3 - turn_axes, now.field[FIELD_SPIN].items + row * turn_axes,
                   turn_axes * sizeof(float));
        }
        if (row == NONE)
            continue;
        set_pose(own, now.position.items + row * axes, now.field[FIELD_ROTATION].items + row * (2 * axes - 2),
                 axes);
        memcpy(own->centre, vector_of(&now, FIELD_CENTRE, row, axes), axes * sizeof(float));
        own->inverse_mass = inverse_mass_of(&now, row);
    }
}

void abut_copy_rows(const finder_view *view, const uint32_t *list, uint32_t count)
{
    if (is_flat(view))
        copy_rows_in(view, list, count, 2);
    else
        copy_rows_in(view, list, count, 3);
}

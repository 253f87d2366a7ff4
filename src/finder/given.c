// The bodies that the caller gave.
//
// The core keeps a pair that is left out only if both its bodies are stationary. It finds that out after the
// pairs are in, by comparing each body with the last tick's. The same comparison here says which proxies are
// live, so that this too depends on nothing that a snapshot lacks.
#include "intake.h"
#include "proxies.h"

enum {
    KNOWN_COLLIDERS = 64
};

abut_status abut_check_colliders(const finder_view *view, const abut_search *search)
{
    const body_set *now = view->bodies->now;
    const bool has_table = search->surfaces != NULL;
    const uint32_t surface_count = has_table ? search->surface_count : 1;
    // Most worlds have few different colliders, and each is checked once.
    collider checked[KNOWN_COLLIDERS] = {0};
    for (uint32_t row = 0, end = now->has_colliders ? view->bodies->given_count : 0; row < end; row++) {
        const collider own = now->colliders.items[row];
        collider *known = &checked[(own.shape + 8 * own.surface) % KNOWN_COLLIDERS];
        if (!own.shape || same_bytes(known, &own, sizeof own))
            continue;
        TRY(abut_check_collider(view, now->id.items[row], own, has_table, surface_count));
        *known = own;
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

// What the core remembers of a body that was not awake, from the last tick's rows or from the store.
typedef struct former_body {
    uint32_t flags;
    const double *position;
    const float *frame, *centre;
    const collider *collider; // null after a snapshot of an older version
} former_body;

// False for a body that is new.
INLINE bool find_former(const finder_view *view, uint32_t row, former_body *former, size_t axes)
{
    const bodies *bodies = view->bodies;
    const body_set *last = bodies->last;
    const size_t old = last_row_of(bodies, row);
    if (old != NONE) {
        *former = (former_body){bodies->flags.items[old], last->position.items + old * axes,
                                frame_of(bodies, old), vector_of(last, FIELD_CENTRE, old, axes),
                                last->has_colliders ? &last->colliders.items[old] : NULL};
        return true;
    }
    const uint32_t stored = find_stored(&view->keeper->store, bodies->now->id.items[row]);
    if (stored == NONE)
        return false;
    const packed_body *body = &view->keeper->store.bodies.items[stored].body;
    *former = (former_body){body->flags, body->input.position, body->frame,
                            body->input.floats + packed_at(FIELD_CENTRE), &body->input.collider};
    return true;
}

INLINE resting_body body_at(const body_set *set, size_t row, size_t axes)
{
    const float *masses = field_of(set, FIELD_MASS);
    return (resting_body){set->position.items + row * axes,
                          set->field[FIELD_ROTATION].items + row * (2 * axes - 2),
                          vector_of(set, FIELD_CENTRE, row, axes),
                          inverse_mass_of(set->input_flags.items[row], masses ? masses[row] : 1)};
}

INLINE bool is_still(const body_set *now, size_t row, const former_body *former, uint32_t axes)
{
    const uint32_t floats = 2 * axes - 2, turn_axes = 2 * axes - 3, given = now->input_flags.items[row];
    const resting_body own = body_at(now, row, axes);
    float rotation[4];
    memcpy(rotation, own.rotation, floats * sizeof(float));
    return !(former->flags & BODY_FAULT) && !((former->flags ^ given) & BODY_TYPE) &&
           same_bytes(own.position, former->position, axes * sizeof(double)) &&
           abut_normalise(rotation, floats) && same_floats(rotation, former->frame, floats) &&
           same_floats(own.centre, former->centre, axes) &&
           ((given & BODY_TYPE) == ABUT_STATIC ||
            (all_within(vector_of(now, FIELD_VELOCITY, row, axes), axes, 0) &&
             all_within(vector_of(now, FIELD_SPIN, row, turn_axes), turn_axes, 0)));
}

// Gives PROXY_LIVE, PROXY_RESTATED and PROXY_STILL, for a body that was not awake. `index` is its proxy, or
// NONE.
INLINE uint32_t judge_resting(const finder_view *view, uint32_t row, uint32_t index, row_list *reshaped,
                              uint32_t axes)
{
    former_body former;
    if (!find_former(view, row, &former, axes))
        return PROXY_LIVE;
    const collider own = collider_of(view->bodies->now, row);
    collider had = former.collider ? *former.collider : (collider){0};
    if (had.shape && had.shape != own.shape)
        reshaped->row[reshaped->count++] = row;
    if (!former.collider && index != NONE)
        had = (collider){view->finder->tags.items[index].shape, view->finder->tags.items[index].surface};
    const bool still = own.shape == had.shape && is_still(view->bodies->now, row, &former, axes);
    if (!had.shape || own.surface == had.surface)
        return still ? 0 : PROXY_LIVE;
    view->finder->has_still |= still;
    return PROXY_LIVE | PROXY_RESTATED | (still ? PROXY_STILL : 0U);
}

INLINE abut_status take_rows_in(const finder_view *view, row_list *reshaped, uint32_t *with_proxies,
                                uint32_t axes)
{
    finder *finder = view->finder;
    const bodies *bodies = view->bodies;
    const body_set *now = bodies->now;
    const uint32_t last_count = finder->by_row.count;
    finder->by_row.count = 0;
    for (uint32_t row = 0; row < bodies->given_count; row++) {
        const uint64_t id = now->id.items[row];
        const uint32_t given = now->input_flags.items[row];
        const bool in_place =
            row < last_count && finder->row_ids.items[row] == id && !(given & BODY_DUPLICATE_ID);
        uint32_t index = in_place ? finder->by_row.index.items[row] : NONE;
        index = index == NONE ? find_id(&finder->by_id, id) : index;
        const uint32_t old = last_row_of(bodies, row),
                       flags = old != NONE && is_awake(bodies->flags.items[old])
                                   ? PROXY_LIVE
                                   : judge_resting(view, row, index, reshaped, axes);
        const collider own = collider_of(now, row);
        if (own.shape && !(given & BODY_DUPLICATE_ID) && (given & BODY_TYPE) != BODY_TYPE) {
            TRY(index == NONE ? abut_add_proxy(view->env, finder, id, &index) : ABUT_OK);
            proxy_tag *tag = &finder->tags.items[index];
            tag->row = row;
            judge_proxy(finder, index, flags | type_flags(given));
            if (tag->shape != own.shape || tag->surface != own.surface)
                abut_set_collider(finder, index, own);
            // A body at rest can differ from its proxy after a restore, or a tick without the finder.
            if (!flags && !holds_body(&finder->proxies.items[index], body_at(now, row, axes), axes))
                make_due(finder, index, PROXY_MOVED);
            ++*with_proxies;
        } else if (index != NONE) {
            abut_end_proxy(finder, index);
            index = NONE;
        }
        finder->row_ids.items[row] = id;
        finder->by_row.index.items[finder->by_row.count++] = index;
    }
    return ABUT_OK;
}

abut_status abut_take_rows(const finder_view *view, row_list *reshaped, uint32_t *with_proxies)
{
    return is_flat(view) ? take_rows_in(view, reshaped, with_proxies, 2)
                         : take_rows_in(view, reshaped, with_proxies, 3);
}

INLINE void stage_in(const finder_view *view, const uint32_t *list, uint32_t count, proxy_block *block,
                     size_t axes)
{
    const body_set now = *view->bodies->now;
    const proxy_tag *tags = view->finder->tags.items;
    proxy *proxies = view->finder->proxies.items;
    block->count = 0;
    for (const uint32_t *index = list; index < list + count; index++) {
        const proxy_tag tag = tags[*index];
        if (!(tag.state & PROXY_USED))
            continue;
        if (tag.row != NONE)
            set_body(&proxies[*index], body_at(&now, tag.row, axes), axes);
        staged_body *body = stage_proxy(block, *index, &proxies[*index], axes);
        copy_motion(&now, tag, body->velocity, body->spin, axes);
    }
    pad_block(block);
}

void abut_stage_proxies(const finder_view *view, const uint32_t *list, uint32_t count, proxy_block *block)
{
    if (is_flat(view))
        stage_in(view, list, count, block, 2);
    else
        stage_in(view, list, count, block, 3);
}

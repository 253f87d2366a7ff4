// Finding a kept body by its id.
#include "keeper.h"

void abut_init_keeper(keeper *keeper, bodies *bodies)
{
    keeper->bodies = bodies;
    keeper->store.env = bodies->env;
    bodies->keeper = keeper;
}

void abut_clear_keeper(keeper *keeper)
{
    abut_clear_store(&keeper->store);
    keeper->first_tick = ++keeper->tick;
    keeper->rolled_back_count = 0;
}

void abut_release_indices(keeper *keeper)
{
    abut_release_ids(&keeper->resting, keeper->store.env);
    abut_release_ids(&keeper->removed, keeper->store.env);
    abut_release_ids(&keeper->lost, keeper->store.env);
}

void abut_release_keeper(keeper *keeper)
{
    abut_release_store(&keeper->store);
    abut_release_indices(keeper);
    RELEASE(keeper->store.env, keeper->rolled_back);
}

bool abut_find_kept(const keeper *keeper, uint64_t id, packed_input *input)
{
    if (!keeper->bodies->find_kept || find_id(&keeper->removed, id) != NONE)
        return false;
    const uint32_t stored = find_stored(&keeper->store, id),
                   last_row = stored == NONE ? find_id(&keeper->resting, id) : NONE;
    if (stored != NONE)
        *input = keeper->store.bodies.items[stored].body.input;
    else if (last_row != NONE)
        *input = abut_pack_body(keeper->bodies, last_row).input;
    return stored != NONE || last_row != NONE;
}

static abut_status give_row(keeper *keeper, uint64_t id, uint32_t *row)
{
    packed_input input;
    return abut_find_kept(keeper, id, &input) ? abut_append_input(keeper->bodies, &input, row) : ABUT_OK;
}

abut_status abut_index_resting(keeper *keeper)
{
    const bodies *bodies = keeper->bodies;
    if (keeper->indexed)
        return ABUT_OK;
    uint32_t count = 0;
    for (uint32_t row = 0; row < bodies->last->count; row++)
        count += is_resting(bodies->flags.items[row]);
    TRY(abut_reserve_ids(&keeper->resting, bodies->env, count));
    for (uint32_t row = 0; keeper->resting.count < count && row < bodies->last->count; row++)
        if (is_resting(bodies->flags.items[row]))
            put_id(&keeper->resting, bodies->last->id.items[row], row);
    keeper->indexed = true;
    return ABUT_OK;
}

abut_status abut_index_kept(keeper *keeper, const tick_params *params)
{
    bodies *bodies = keeper->bodies;
    clear_ids(&keeper->resting);
    clear_ids(&keeper->removed);
    keeper->indexed = false;
    bodies->find_kept = NULL;
    if (!params->tick.keep_bodies || (bodies->same_rows && keeper->store.body_pool.live == 0))
        return ABUT_OK;
    TRY(abut_index_resting(keeper));
    TRY(abut_reserve_ids(&keeper->removed, bodies->env, bodies->request_count));
    for (uint32_t i = 0; i < bodies->request_count; i++)
        if (bodies->requests.items[i].kind == REQUEST_REMOVE)
            put_id(&keeper->removed, bodies->requests.items[i].id, i);
    bodies->find_kept = give_row;
    return ABUT_OK;
}

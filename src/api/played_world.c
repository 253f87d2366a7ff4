// The calls that list what a player's solver holds, in its rows and in its store.
#include "bodies/ids.h"
#include "bodies/results.h"
#include "player.h"

typedef struct listing {
    uint8_t *out;
    uint32_t size, capacity, count;
} listing;

typedef void lister(const abut_solver *solver, listing *list);

static void append(listing *list, const void *item, size_t bytes)
{
    if (list->count < list->capacity)
        give_struct(list->out + (size_t)list->count * list->size, list->size, item, bytes);
    list->count++;
}

// Of a symmetric matrix, given as xx, yy, zz, xy, xz, yz. One that has no inverse is left as 0.
static void invert_tensor(float tensor[6])
{
    const double xx = tensor[0], yy = tensor[1], zz = tensor[2], xy = tensor[3], xz = tensor[4],
                 yz = tensor[5];
    const double adjugate[6] = {yy * zz - yz * yz, xx * zz - xz * xz, xx * yy - xy * xy,
                                xz * yz - xy * zz, xy * yz - xz * yy, xy * xz - xx * yz};
    const double determinant = xx * adjugate[0] + xy * adjugate[3] + xz * adjugate[4];
    for (size_t i = 0; i < 6; i++)
        tensor[i] = determinant > 0 ? (float)(adjugate[i] / determinant) : 0;
}

static void take_mass(uint32_t axes, const packed_input *input, abut_played_body *body)
{
    static const uint8_t in_tensor[9] = {0, 3, 4, 3, 1, 5, 4, 5, 2};
    const float mass = input->floats[packed_at(FIELD_MASS)];
    float tensor[6];
    memcpy(tensor, input->floats + packed_at(FIELD_INERTIA), sizeof tensor);
    body->mass = input->input_flags & BODY_INVERSE_MASS && mass > 0 ? 1 / mass : mass;
    if (input->input_flags & BODY_INVERSE_INERTIA && axes == 3)
        invert_tensor(tensor);
    else if (input->input_flags & BODY_INVERSE_INERTIA && tensor[0] > 0)
        tensor[0] = 1 / tensor[0];
    for (size_t i = 0; i < (axes == 2 ? 1U : 9U); i++)
        body->inertia[i] = tensor[in_tensor[i]];
}

static void list_body(const abut_solver *solver, const packed_input *input, uint32_t flags, listing *list)
{
    const uint32_t axes = solver->env.dimension->axes, turn_axes = solver->env.dimension->turn_axes;
    const filters *filters = &solver->finder.filters;
    const collider own = input->collider;
    abut_played_body body = {.id = input->id,
                             .type = flags & BODY_TYPE,
                             .flags = flags & BODY_ASLEEP ? ABUT_BODY_ASLEEP : 0U,
                             .shape = own.shape,
                             .sensor = own.shape && own.surface < filters->surface_count &&
                                       filters->surfaces.items[own.surface].sensor};
    memcpy(body.position, input->position, sizeof body.position);
    memcpy(body.rotation, input->floats + packed_at(FIELD_ROTATION), sizeof body.rotation);
    memcpy(body.velocity, input->floats + packed_at(FIELD_VELOCITY), sizeof body.velocity);
    memcpy(body.spin + 3 - turn_axes, input->floats + packed_at(FIELD_SPIN), turn_axes * sizeof(float));
    memcpy(body.centre, input->floats + packed_at(FIELD_CENTRE), sizeof body.centre);
    if (is_dynamic(flags))
        take_mass(axes, input, &body);
    append(list, &body, sizeof body);
}

static void list_bodies(const abut_solver *solver, listing *list)
{
    const bodies *bodies = &solver->bodies;
    const store *store = &solver->keeper.store;
    const size_t axes = solver->env.dimension->axes;
    for (uint32_t row = 0; row < bodies->now->count; row++) {
        const uint32_t flags = bodies->flags.items[row];
        if (flags & BODY_FAULT)
            continue;
        packed_input input = abut_pack_input(bodies, row);
        memcpy(input.position, bodies->next->position.items + row * axes, axes * sizeof(double));
        for (body_field field = FIELD_ROTATION; field <= FIELD_SPIN; field++)
            memcpy(input.floats + packed_at(field), result_of(bodies, field, row),
                   bodies->components[field] * sizeof(float));
        list_body(solver, &input, flags, list);
    }
    for (uint32_t index = 0; index < store->body_pool.used; index++) {
        const stored_body *stored = &store->bodies.items[index];
        if (stored->live && abut_row_of(bodies, stored->body.input.id) == NONE)
            list_body(solver, &stored->body.input, stored->body.flags, list);
    }
}

static void list_shape(const abut_solver *solver, uint64_t body, abut_shape handle, listing *list)
{
    if (is_shape(&solver->shapes, handle))
        append(list, &(abut_played_shape){body, handle, 0}, sizeof(abut_played_shape));
}

// A sleeping contact has the shapes of its pair in the order in which that was submitted.
static void list_remembered(const abut_solver *solver, const uint64_t id[2], uint32_t state,
                            const contact_sleep *sleep, listing *list)
{
    for (size_t side = 0; side < 2; side++)
        list_shape(solver, id[side], sleep->shape[side ^ ((state & CONTACT_FLIPPED) != 0)].handle, list);
}

static void list_shapes(const abut_solver *solver, listing *list)
{
    const pairs *pairs = &solver->pairs;
    const contacts *contacts = &solver->contacts;
    const store *store = &solver->keeper.store;
    const uint64_t *ids = solver->bodies.now->id.items;
    for (uint32_t pair = 0; pair < pairs->submitted; pair++)
        for (size_t side = 0; side < 2; side++)
            list_shape(solver, ids[pairs->row[side].items[pair]], pairs->shape[side].items[pair], list);
    for (uint32_t i = 0; contacts->sleep.items && i < pairs->kept_count; i++) {
        const uint32_t slot = pairs->slot.items[pairs->count + i];
        const contact_head *head = &contacts->head.items[slot];
        list_remembered(solver, (const uint64_t[]){ids[head->row[0]], ids[head->row[1]]}, head->state,
                        &contacts->sleep.items[slot], list);
    }
    for (uint32_t index = 0; index < store->contact_pool.used; index++) {
        if (!is_stored_contact(store, index))
            continue;
        const contact_parts *parts = &store->contacts.items[index].parts;
        const uint64_t id[2] = {store->bodies.items[parts->head.row[0]].body.input.id,
                                store->bodies.items[parts->head.row[1]].body.input.id};
        list_remembered(solver, id, parts->head.state, &parts->sleep, list);
    }
}

static void list_joint(const joint *own, listing *list)
{
    if (!own || own->fault)
        return;
    abut_played_joint listed = {
        .id = own->input.id, .body_a = own->input.body[0], .body_b = own->input.body[1]};
    memcpy(listed.anchor_a, own->input.anchor[0], sizeof listed.anchor_a);
    memcpy(listed.anchor_b, own->input.anchor[1], sizeof listed.anchor_b);
    append(list, &listed, sizeof listed);
}

static void list_joints(const abut_solver *solver, listing *list)
{
    for (uint32_t index = 0; index < solver->joints.table.count; index++)
        list_joint(&solver->joints.table.all.items[index], list);
    for (uint32_t index = 0; index < solver->keeper.store.contact_pool.used; index++)
        list_joint(stored_joint_at(&solver->keeper.store, index), list);
}

static abut_status list_all(const abut_player *player, const char *type, size_t least, lister *fill,
                            listing list, uint32_t *count)
{
    const abut_solver *solver = player->solver;
    if (!solver || player->failed || solver->stage != STAGE_DONE || is_paused(&solver->params))
        return abut_fail(&player->env, ABUT_BAD_ORDER,
                         "each %s is of a tick that was just played, and had a dt", type);
    if (!count || (list.capacity && !list.out))
        return abut_fail(&player->env, ABUT_BAD_ARGUMENT, "the %s for each %s is null",
                         count ? "array" : "count", type);
    if (list.capacity)
        TRY(abut_check_size(&player->env, type, list.size, least));
    fill(solver, &list);
    *count = list.count;
    return ABUT_OK;
}

abut_status abut_read_played_bodies(const abut_player *player, abut_played_body *bodies, uint32_t size,
                                    uint32_t capacity, uint32_t *count)
{
    RETURN_IN_PLAIN_MODE(player, list_all(player, "abut_played_body", sizeof *bodies, list_bodies,
                                          (listing){(uint8_t *)bodies, size, capacity, 0}, count));
}

abut_status abut_read_played_shapes(const abut_player *player, abut_played_shape *shapes, uint32_t size,
                                    uint32_t capacity, uint32_t *count)
{
    RETURN_IN_PLAIN_MODE(player, list_all(player, "abut_played_shape", sizeof *shapes, list_shapes,
                                          (listing){(uint8_t *)shapes, size, capacity, 0}, count));
}

abut_status abut_read_played_joints(const abut_player *player, abut_played_joint *joints, uint32_t size,
                                    uint32_t capacity, uint32_t *count)
{
    RETURN_IN_PLAIN_MODE(player, list_all(player, "abut_played_joint", sizeof *joints, list_joints,
                                          (listing){(uint8_t *)joints, size, capacity, 0}, count));
}

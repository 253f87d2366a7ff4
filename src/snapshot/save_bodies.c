// Saving takes a const solver and no memory, so the table that finds a body's index by its id is kept in the
// snapshot itself, where the positions will go.
#include "save_bodies.h"
#include "flags.h"

enum {
    ENTRIES_A_BODY = 2 * sizeof(double) / sizeof(uint32_t)
};

static uint32_t stored_index(const save_view *view, uint32_t row)
{
    const bodies *bodies = view->bodies;
    return is_resting(bodies->flags.items[row]) ? find_stored(view->store, bodies->last->id.items[row])
                                                : NONE;
}

static bool has_colliders(const save_view *view)
{
    return view->bodies->last->has_colliders || view->store->has_colliders;
}

void abut_plan_bodies(const save_view *view, sections *plan)
{
    const bodies *bodies = view->bodies;
    uint32_t count = bodies->last->count + view->store->body_pool.live;
    for (uint32_t row = 0; view->store->body_pool.live && row < bodies->last->count; row++)
        count -= stored_index(view, row) != NONE;
    const uint32_t fields = abut_lasting_fields(bodies, view->store->present);
    plan->count[SECTION_REQUESTS] = bodies->request_count;
    plan->count[SECTION_BODIES] = plan->count[SECTION_POSITION] = count;
    plan->count[SECTION_COLLIDERS] = has_colliders(view) ? count : 0;
    for (lasting_field field = 0; field < LASTING_COUNT; field++)
        plan->count[section_of(field)] = fields >> field & 1 ? count : 0;
}

static uint8_t *element_at(const snapshot_writer *writer, section_tag tag, size_t index)
{
    return room_for(writer, tag) +
           index * abut_element_bytes(writer->view->bodies->env->dimension->axes, tag);
}

static void put_element(const snapshot_writer *writer, section_tag tag, size_t index, const void *from)
{
    if (writer->sections->count[tag])
        memcpy(element_at(writer, tag, index), from,
               abut_element_bytes(writer->view->bodies->env->dimension->axes, tag));
}

static uint64_t saved_id(const snapshot_writer *writer, size_t index)
{
    uint64_t id = 0;
    GET_FIELD(room_for(writer, SECTION_BODIES) + index * sizeof(saved_body), saved_body, id, id);
    return id;
}

// The index of the body with this id. If there is none yet, it is entered as `added`.
static uint32_t find_or_enter(const snapshot_writer *writer, uint64_t id, uint32_t added)
{
    const uint64_t size = (uint64_t)ENTRIES_A_BODY * writer->sections->count[SECTION_BODIES];
    for (uint64_t at = (mix_bits(id) >> 32) * size >> 32;; at = at + 1 == size ? 0 : at + 1) {
        uint8_t *entry = room_for(writer, SECTION_POSITION) + at * sizeof added;
        uint32_t index = 0;
        memcpy(&index, entry, sizeof index);
        if (index == NONE)
            memcpy(entry, &added, sizeof added);
        if (index == NONE || saved_id(writer, index) == id)
            return index == NONE ? added : index;
    }
}

uint32_t abut_saved_index(const snapshot_writer *writer, uint32_t stored)
{
    return find_or_enter(writer, writer->view->store->bodies.items[stored].body.input.id, NONE);
}

static saved_body save_body(const flag_table *table, uint64_t id, uint32_t flags, uint32_t island)
{
    return (saved_body){id, island, (uint16_t)map_flags(table, flags), (uint8_t)(flags & BODY_TYPE),
                        (uint8_t)((flags & BODY_LOCKS) >> BODY_LOCK_SHIFT)};
}

static void write_rows(const snapshot_writer *writer, const flag_table *table)
{
    const bodies *bodies = writer->view->bodies;
    for (uint32_t row = 0; row < bodies->last->count; row++) {
        const uint32_t flags = bodies->flags.items[row];
        const saved_body saved = save_body(table, bodies->last->id.items[row], flags,
                                           flags & BODY_ASLEEP ? bodies->island.items[row] : row);
        memcpy(room_for(writer, SECTION_BODIES) + row * sizeof saved, &saved, sizeof saved);
    }
    for (uint32_t row = 0; has_colliders(writer->view) && row < bodies->last->count; row++) {
        const collider own = collider_of(bodies->last, row);
        const uint32_t saved[2] = {own.shape, own.surface};
        memcpy(room_for(writer, SECTION_COLLIDERS) + row * sizeof saved, saved, sizeof saved);
    }
    for (lasting_field field = 0; field < LASTING_COUNT && bodies->last->count; field++)
        if (writer->sections->count[section_of(field)])
            abut_save_field(bodies, field, room_for(writer, section_of(field)));
}

static void write_stored(const snapshot_writer *writer, const flag_table *table)
{
    const bodies *bodies = writer->view->bodies;
    const store *store = writer->view->store;
    uint32_t count = bodies->last->count;
    memset(room_for(writer, SECTION_POSITION), 0xff,
           writer->sections->count[SECTION_BODIES] * sizeof(uint32_t[ENTRIES_A_BODY]));
    for (uint32_t row = 0; row < count; row++)
        if (stored_index(writer->view, row) != NONE)
            (void)find_or_enter(writer, bodies->last->id.items[row], row);
    for (uint32_t index = 0; index < store->body_pool.used; index++) {
        const packed_body *body = &store->bodies.items[index].body;
        if (!store->bodies.items[index].live || find_or_enter(writer, body->input.id, count) != count)
            continue;
        const saved_body saved = save_body(table, body->input.id, body->flags, count);
        put_element(writer, SECTION_BODIES, count, &saved);
        put_element(writer, SECTION_COLLIDERS, count,
                    (uint32_t[2]){body->input.collider.shape, body->input.collider.surface});
        for (lasting_field field = 0; field < LASTING_COUNT; field++)
            put_element(writer, section_of(field), count,
                        abut_packed_field(bodies->env->dimension, body, field));
        count++;
    }
    ASSERT(count == writer->sections->count[SECTION_BODIES]);
    for (uint32_t index = 0; index < store->body_pool.used; index++) {
        const stored_body *own = &store->bodies.items[index];
        if (!own->live || own->root == index)
            continue;
        const uint32_t root = abut_saved_index(writer, own->root);
        PUT_FIELD(element_at(writer, SECTION_BODIES, abut_saved_index(writer, index)), saved_body, island,
                  root);
    }
}

void abut_write_bodies(const snapshot_writer *writer)
{
    const bodies *bodies = writer->view->bodies;
    for (uint32_t i = 0; i < bodies->request_count; i++)
        put_element(writer, SECTION_REQUESTS, i,
                    &(saved_request){bodies->requests.items[i].id, bodies->requests.items[i].kind});
    flag_table table;
    make_flag_table(BODY_FLAG_MAP.own, BODY_FLAG_MAP.saved, &table);
    write_rows(writer, &table);
    if (writer->view->store->body_pool.live)
        write_stored(writer, &table);
}

void abut_write_positions(const snapshot_writer *writer)
{
    const body_set *set = writer->view->bodies->last;
    const store *store = writer->view->store;
    abut_write_doubles(&(abut_output){.data = room_for(writer, SECTION_POSITION), .format = ABUT_DOUBLE},
                       packed(0, set->count, writer->view->bodies->env->dimension->axes),
                       set->position.items);
    // The stored bodies that have no row were written in this order.
    for (uint32_t index = 0, count = set->count; count < writer->sections->count[SECTION_BODIES]; index++) {
        const stored_body *own = &store->bodies.items[index];
        if (own->live && own->body.input.id == saved_id(writer, count))
            put_element(writer, SECTION_POSITION, count++, own->body.input.position);
    }
}

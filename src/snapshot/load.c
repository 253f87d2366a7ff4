// Reads a snapshot that has been checked, field by field.
#include "bodies/input.h"
#include "contacts/asleep.h"
#include "contacts/state.h"
#include "contacts/table.h"
#include "flags.h"
#include "joints.h"
#include "tuning/speed.h"

abut_status abut_reserve_snapshot(const opened_snapshot *snapshot, const load_view *view)
{
    contacts *contacts = view->contacts;
    const uint32_t *count = snapshot->sections.count;
    uint32_t fields = 0;
    for (lasting_field field = 0; field < LASTING_COUNT; field++)
        fields |= (uint32_t)(count[section_of(field)] > 0) << field;
    TRY(abut_reserve_lasting(view->bodies, count[SECTION_BODIES], fields, count[SECTION_COLLIDERS] > 0,
                             count[SECTION_REQUESTS]));
    TRY(abut_reserve_lost_shapes(contacts, count[SECTION_LOST_SHAPES]));
    TRY(abut_reserve_saved_joints(snapshot, view->joints));
    TRY(abut_reserve_expansions(view->expansions, contacts->env, count[SECTION_EXPANSIONS]));
    return abut_reserve_contacts(contacts, count[SECTION_CONTACTS] + 1,
                                 (count[SECTION_EXTRAS] ? WITH_EXTRAS : 0U) |
                                     (count[SECTION_WORDS] ? WITH_WORDS : 0U) |
                                     (count[SECTION_SLEEP] ? WITH_SLEEP : 0U),
                                 NULL);
}

// Room has been made, so nothing here can fail.
static void must(abut_status status) { ASSERT(status == ABUT_OK); }

static void load_bodies(const opened_snapshot *snapshot, const saved_world *world, bodies *bodies)
{
    const uint32_t *count = snapshot->sections.count;
    abut_start_restoring(bodies, count[SECTION_BODIES], elements_of(snapshot, SECTION_POSITION),
                         world->gravity);
    flag_table table;
    make_flag_table(BODY_FLAG_MAP.saved, BODY_FLAG_MAP.own, &table);
    for (uint32_t row = 0; row < count[SECTION_BODIES]; row++) {
        saved_body saved;
        memcpy(&saved, elements_of(snapshot, SECTION_BODIES) + row * sizeof saved, sizeof saved);
        const uint32_t flags =
            saved.type | (uint32_t)saved.locks << BODY_LOCK_SHIFT | map_flags(&table, saved.flags);
        restore_body(bodies, row, saved.id, flags, saved.island);
    }
    for (lasting_field field = 0; field < LASTING_COUNT; field++)
        if (count[section_of(field)])
            abut_restore_field(bodies, field, elements_of(snapshot, section_of(field)));
    for (uint32_t row = 0; row < count[SECTION_COLLIDERS]; row++) {
        uint32_t saved[2];
        memcpy(saved, elements_of(snapshot, SECTION_COLLIDERS) + row * sizeof saved, sizeof saved);
        restore_collider(bodies, row, (collider){saved[0], saved[1]});
    }
    for (size_t i = 0; i < count[SECTION_REQUESTS]; i++) {
        saved_request saved;
        memcpy(&saved, elements_of(snapshot, SECTION_REQUESTS) + i * sizeof saved, sizeof saved);
        const request_kind kind = saved.kind <= REQUEST_REMOVE ? (request_kind)saved.kind : REQUEST_FORGET;
        must(abut_add_request(bodies, (body_request){saved.id, kind}));
    }
}

// The next element of each section that follows the contacts.
typedef struct contact_cursor {
    const uint8_t *manifold, *extras;
    const uint8_t *gap, *word, *sleep; // null if there are none
    size_t manifold_bytes;
} contact_cursor;

static contact_extras load_extras(const uint8_t *from)
{
    saved_extras saved;
    memcpy(&saved, from, sizeof saved);
    contact_extras extras = {.mass_scale_a = saved.mass_scale[0], .mass_scale_b = saved.mass_scale[1]};
    COPY_FIELD(extras.belt_a, saved.belt[0]);
    COPY_FIELD(extras.belt_b, saved.belt[1]);
    COPY_FIELD(extras.surface_velocity, saved.surface_velocity);
    return extras;
}

static shape_name load_shape(saved_shape saved) { return (shape_name){saved.handle, saved.digest}; }

INLINE void load_contact(const saved_contact *saved, const manifold_codec *codec, const flag_table *table,
                         contact_cursor *at, contacts *contacts, uint32_t slot)
{
    const dimension *dimension = contacts->env->dimension;
    restore_contact(contacts, slot, map_flags(table, saved->flags), saved->shape_digest, saved->sleep_digest);
    if (saved->colour != ABUT_NO_COLOUR)
        give_colour(contacts, slot, saved->colour);
    set_material(contacts, slot,
                 (material){saved->friction, saved->restitution, saved->restitution_threshold,
                            saved->rolling_resistance});
    float *record = record_to_fill(contacts, slot);
    if (saved->flags & SAVED_POINTS) {
        codec->load(at->manifold, record);
        at->manifold += at->manifold_bytes;
    } else if (at->gap) {
        codec->load_gap(at->gap, record);
        at->gap += sizeof(saved_gap);
    }
    record[dimension->slack_at] = saved->slack;
    record[dimension->extent_at[0]] = saved->extent[0];
    record[dimension->extent_at[1]] = saved->extent[1];
    if (saved->flags & SAVED_HAS_EXTRAS) {
        set_extras(contacts, slot, load_extras(at->extras));
        at->extras += sizeof(saved_extras);
    }
    if (at->word) {
        uint64_t word = 0;
        memcpy(&word, at->word, sizeof word);
        set_word(contacts, slot, word);
        at->word += sizeof word;
    }
    if (at->sleep) {
        saved_sleep own;
        memcpy(&own, at->sleep, sizeof own);
        set_sleep(contacts, slot,
                  (contact_sleep){{load_shape(own.shape[0]), load_shape(own.shape[1])}, own.substep});
        at->sleep += sizeof own;
    }
}

void abut_load_snapshot(const opened_snapshot *snapshot, const load_view *view)
{
    const manifold_codec *codec = view->codec;
    bodies *bodies = view->bodies;
    contacts *contacts = view->contacts;
    saved_world world;
    memcpy(&world, elements_of(snapshot, SECTION_WORLD), sizeof world);
    load_bodies(snapshot, &world, bodies);
    abut_rescale_impulses(contacts, bodies, world.substep);
    for (size_t i = 0; i < snapshot->sections.count[SECTION_LOST_SHAPES]; i++) {
        saved_shape saved;
        memcpy(&saved, elements_of(snapshot, SECTION_LOST_SHAPES) + i * sizeof saved, sizeof saved);
        add_lost_shape(contacts, load_shape(saved));
    }
    abut_load_expansions(elements_of(snapshot, SECTION_EXPANSIONS),
                         snapshot->sections.count[SECTION_EXPANSIONS], view->expansions);
    abut_load_joints(snapshot, view->joints);

    const uint32_t total = snapshot->sections.count[SECTION_CONTACTS];
    contact_cursor at = {
        elements_of(snapshot, SECTION_MANIFOLDS),
        elements_of(snapshot, SECTION_EXTRAS),
        snapshot->sections.count[SECTION_GAPS] && codec->load_gap ? elements_of(snapshot, SECTION_GAPS)
                                                                  : NULL,
        snapshot->sections.count[SECTION_WORDS] ? elements_of(snapshot, SECTION_WORDS) : NULL,
        snapshot->sections.count[SECTION_SLEEP] ? elements_of(snapshot, SECTION_SLEEP) : NULL,
        abut_element_bytes(contacts->env->dimension->axes, SECTION_MANIFOLDS)};
    flag_table table;
    make_flag_table(CONTACT_FLAG_MAP.saved, CONTACT_FLAG_MAP.own, &table);
    for (uint32_t first = 0; first < total; first += HASH_BATCH) {
        const uint32_t count = at_most(total - first, HASH_BATCH);
        saved_contact saved[HASH_BATCH];
        contact_query queries[HASH_BATCH];
        uint32_t slots[HASH_BATCH];
        memcpy(saved, elements_of(snapshot, SECTION_CONTACTS) + first * sizeof *saved, count * sizeof *saved);
        for (uint32_t i = 0; i < count; i++)
            queries[i] =
                (contact_query){{saved[i].body[0], saved[i].body[1]}, {saved[i].part[0], saved[i].part[1]}};
        must(abut_find_contacts(contacts, bodies->last->id.items, queries, count, slots, NULL));
        for (uint32_t i = 0; i < count; i++)
            load_contact(&saved[i], codec, &table, &at, contacts, slots[i]);
    }
}

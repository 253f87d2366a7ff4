// Writes a snapshot, field by field.
#include "contacts/table.h"
#include "flags.h"
#include "joints.h"
#include "save_bodies.h"

static void count_contact(uint32_t state, sections *plan)
{
    plan->count[SECTION_MANIFOLDS] += (state & CONTACT_POINTS) != 0;
    plan->count[SECTION_EXTRAS] += (state & CONTACT_HAS_EXTRAS) != 0;
}

static bool has_sleep(const contact_sleep *sleep) { return sleep->shape[0].handle || sleep->substep != 0; }

sections abut_plan_snapshot(const save_view *view)
{
    const contacts *contacts = view->contacts;
    const store *store = view->store;
    const uint32_t count = contacts->live + store->contact_pool.live - store->joint_pool.live;
    sections plan = {.count = {[SECTION_WORLD] = 1,
                               [SECTION_CONTACTS] = count,
                               [SECTION_EXPANSIONS] = view->expansions->now.count,
                               [SECTION_WORDS] = contacts->word.items || store->with & WITH_WORDS ? count : 0,
                               [SECTION_LOST_SHAPES] = contacts->lost_count}};
    abut_plan_bodies(view, &plan);
    abut_plan_saved_joints(view, &plan);
    bool with_sleep = count > contacts->live;
    for (uint32_t slot = 1; slot < contacts->count; slot++)
        count_contact(state_of(contacts, slot), &plan);
    for (uint32_t slot = 1; contacts->sleep.items && !with_sleep && slot < contacts->count; slot++)
        with_sleep = state_of(contacts, slot) & CONTACT_LIVE && has_sleep(&contacts->sleep.items[slot]);
    for (uint32_t index = 0; index < store->contact_pool.used; index++)
        if (is_stored_contact(store, index))
            count_contact(store->contacts.items[index].parts.head.state, &plan);
    plan.count[SECTION_GAPS] = view->codec->save_gap ? count - plan.count[SECTION_MANIFOLDS] : 0;
    plan.count[SECTION_SLEEP] = with_sleep ? count : 0;
    abut_lay_out_sections(contacts->env->dimension->axes, &plan);
    return plan;
}

INLINE void append(uint8_t **at, const void *element, size_t bytes)
{
    memcpy(*at, element, bytes);
    *at += bytes;
}

static saved_extras save_extras(const contact_extras *extras)
{
    saved_extras saved = {.mass_scale = {extras->mass_scale_a, extras->mass_scale_b}};
    COPY_FIELD(saved.belt[0], extras->belt_a);
    COPY_FIELD(saved.belt[1], extras->belt_b);
    COPY_FIELD(saved.surface_velocity, extras->surface_velocity);
    return saved;
}

static saved_shape save_shape(shape_name name) { return (saved_shape){name.handle, name.digest}; }

// The next element of each section of the contacts.
typedef struct contact_writer {
    const dimension *dimension;
    const manifold_codec *codec;
    uint8_t *contact, *manifold, *gap, *extras;
    uint8_t *word, *sleep; // null if there are none
    size_t manifold_bytes;
    flag_table flags;
} contact_writer;

// The rows in its head are indices into the snapshot's bodies.
INLINE void write_contact(contact_writer *to, const contact_parts *parts, const float *record)
{
    const dimension *dimension = to->dimension;
    const contact_info *info = &parts->info;
    const uint32_t state = parts->head.state, flags = map_flags(&to->flags, state), colour = colour_of(state);
    uint8_t *at = to->contact;
    PUT_FIELD(at, saved_contact, body, parts->head.row);
    PUT_FIELD(at, saved_contact, part, info->part);
    PUT_FIELD(at, saved_contact, flags, flags);
    PUT_FIELD(at, saved_contact, colour, colour);
    PUT_FIELD(at, saved_contact, shape_digest, info->shape_digest);
    PUT_FIELD(at, saved_contact, sleep_digest, info->sleep_digest);
    PUT_FIELD(at, saved_contact, friction, info->material.friction);
    PUT_FIELD(at, saved_contact, restitution, info->material.restitution);
    PUT_FIELD(at, saved_contact, restitution_threshold, info->material.restitution_threshold);
    PUT_FIELD(at, saved_contact, rolling_resistance, info->material.rolling_resistance);
    PUT_FIELD(at, saved_contact, slack, record[dimension->slack_at]);
    PUT_FIELD(at, saved_contact, extent[0], record[dimension->extent_at[0]]);
    PUT_FIELD(at, saved_contact, extent[1], record[dimension->extent_at[1]]);
    to->contact += sizeof(saved_contact);
    if (state & CONTACT_POINTS) {
        to->codec->save(record, to->manifold);
        to->manifold += to->manifold_bytes;
    } else if (to->codec->save_gap) {
        to->codec->save_gap(record, to->gap);
        to->gap += sizeof(saved_gap);
    }
    if (state & CONTACT_HAS_EXTRAS) {
        const saved_extras own = save_extras(&parts->extras);
        append(&to->extras, &own, sizeof own);
    }
    if (to->word)
        append(&to->word, &parts->word, sizeof parts->word);
    if (to->sleep) {
        const contact_sleep *own = &parts->sleep;
        append(&to->sleep,
               &(saved_sleep){{save_shape(own->shape[0]), save_shape(own->shape[1])}, own->substep},
               sizeof(saved_sleep));
    }
}

static void write_contacts(const snapshot_writer *writer)
{
    const contacts *contacts = writer->view->contacts;
    const store *store = writer->view->store;
    const uint32_t *count = writer->sections->count;
    contact_writer to = {.dimension = contacts->env->dimension,
                         .codec = writer->view->codec,
                         .contact = room_for(writer, SECTION_CONTACTS),
                         .manifold = room_for(writer, SECTION_MANIFOLDS),
                         .gap = room_for(writer, SECTION_GAPS),
                         .extras = room_for(writer, SECTION_EXTRAS),
                         .word = count[SECTION_WORDS] ? room_for(writer, SECTION_WORDS) : NULL,
                         .sleep = count[SECTION_SLEEP] ? room_for(writer, SECTION_SLEEP) : NULL,
                         .manifold_bytes =
                             abut_element_bytes(contacts->env->dimension->axes, SECTION_MANIFOLDS)};
    make_flag_table(CONTACT_FLAG_MAP.own, CONTACT_FLAG_MAP.saved, &to.flags);
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        if (!(state_of(contacts, slot) & CONTACT_LIVE))
            continue;
        const contact_parts parts = parts_of(contacts, slot);
        write_contact(&to, &parts, record_of(contacts, slot));
    }
    for (uint32_t index = 0; index < store->contact_pool.used; index++) {
        if (!is_stored_contact(store, index))
            continue;
        contact_parts parts = stored_parts(store, index, contacts->substep);
        for (size_t side = 0; side < 2; side++)
            parts.head.row[side] = abut_saved_index(writer, parts.head.row[side]);
        write_contact(&to, &parts, stored_record(store, index));
    }
}

void abut_write_snapshot(const save_view *view, const sections *sections, uint8_t *snapshot)
{
    const snapshot_writer writer = {view, sections, snapshot};
    saved_world world = {.substep = view->contacts->substep};
    COPY_FIELD(world.gravity, view->bodies->gravity);
    memcpy(snapshot + sections->offset[SECTION_WORLD], &world, sizeof world);
    abut_write_bodies(&writer);
    write_contacts(&writer);
    abut_write_positions(&writer);
    abut_save_joints(view, sections, snapshot);
    abut_save_expansions(view->expansions, room_for(&writer, SECTION_EXPANSIONS));
    uint8_t *lost = room_for(&writer, SECTION_LOST_SHAPES);
    for (uint32_t i = 0; i < view->contacts->lost_count; i++) {
        const saved_shape saved = save_shape(view->contacts->lost_shapes.items[i]);
        append(&lost, &saved, sizeof saved);
    }
}

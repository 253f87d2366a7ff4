// Writes a snapshot, field by field.
#include "flags.h"
#include "snapshot.h"

sections abut_plan_snapshot(const bodies *bodies, const contacts *contacts, const expansions *expansions,
                            const manifold_codec *codec)
{
    const uint32_t body_count = bodies->last->count, fields = abut_lasting_fields(bodies);
    sections plan = {.count = {[SECTION_WORLD] = 1,
                               [SECTION_REQUESTS] = bodies->request_count,
                               [SECTION_BODIES] = body_count,
                               [SECTION_POSITION] = body_count,
                               [SECTION_CONTACTS] = contacts->live,
                               [SECTION_EXPANSIONS] = expansions->now.count,
                               [SECTION_WORDS] = contacts->word.items ? contacts->live : 0}};
    for (lasting_field field = 0; field < LASTING_COUNT; field++)
        plan.count[section_of(field)] = fields >> field & 1 ? body_count : 0;
    uint32_t manifolds = 0, extras = 0;
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        manifolds += (state_of(contacts, slot) & CONTACT_POINTS) != 0;
        extras += (state_of(contacts, slot) & CONTACT_HAS_EXTRAS) != 0;
    }
    plan.count[SECTION_MANIFOLDS] = manifolds;
    plan.count[SECTION_GAPS] = codec->save_gap ? contacts->live - manifolds : 0;
    plan.count[SECTION_EXTRAS] = extras;
    abut_lay_out_sections(bodies->env->dimension->axes, &plan);
    return plan;
}

INLINE void append(uint8_t **at, const void *element, size_t bytes)
{
    memcpy(*at, element, bytes);
    *at += bytes;
}

static void write_bodies(const bodies *bodies, const sections *sections, uint8_t *snapshot)
{
    const body_set *set = bodies->last;
    uint8_t *at = snapshot + sections->offset[SECTION_REQUESTS];
    for (uint32_t i = 0; i < bodies->request_count; i++)
        append(&at, &(saved_request){bodies->requests.items[i].id, bodies->requests.items[i].forgets},
               sizeof(saved_request));
    at = snapshot + sections->offset[SECTION_BODIES];
    flag_table table;
    make_flag_table(BODY_FLAG_MAP.own, BODY_FLAG_MAP.saved, &table);
    for (uint32_t row = 0; row < set->count; row++) {
        const uint32_t flags = bodies->flags.items[row];
        const saved_body saved = {set->id.items[row], flags & BODY_ASLEEP ? bodies->island.items[row] : row,
                                  (uint16_t)map_flags(&table, flags), (uint8_t)(flags & BODY_TYPE),
                                  (uint8_t)((flags & BODY_LOCKS) >> BODY_LOCK_SHIFT)};
        append(&at, &saved, sizeof saved);
    }
    abut_write_doubles(
        &(abut_output){.data = snapshot + sections->offset[SECTION_POSITION], .format = ABUT_DOUBLE},
        packed(0, set->count, bodies->env->dimension->axes), set->position.items);
    for (lasting_field field = 0; field < LASTING_COUNT; field++)
        if (sections->count[section_of(field)])
            abut_save_field(bodies, field, snapshot + sections->offset[section_of(field)]);
}

INLINE void save_contact(const contacts *contacts, uint32_t slot, const flag_table *table, uint8_t *to)
{
    const dimension *dimension = contacts->env->dimension;
    const contact_head *head = &contacts->head.items[slot];
    const contact_info *info = &contacts->info.items[slot];
    const float *record = record_of(contacts, slot);
    const uint32_t flags = map_flags(table, head->state), colour = colour_of(head->state);
    PUT_FIELD(to, saved_contact, body, head->row);
    PUT_FIELD(to, saved_contact, part, info->part);
    PUT_FIELD(to, saved_contact, flags, flags);
    PUT_FIELD(to, saved_contact, colour, colour);
    PUT_FIELD(to, saved_contact, shape_digest, info->shape_digest);
    PUT_FIELD(to, saved_contact, sleep_digest, info->sleep_digest);
    PUT_FIELD(to, saved_contact, friction, info->material.friction);
    PUT_FIELD(to, saved_contact, restitution, info->material.restitution);
    PUT_FIELD(to, saved_contact, restitution_threshold, info->material.restitution_threshold);
    PUT_FIELD(to, saved_contact, rolling_resistance, info->material.rolling_resistance);
    PUT_FIELD(to, saved_contact, slack, record[dimension->slack_at]);
    PUT_FIELD(to, saved_contact, extent[0], record[dimension->extent_at[0]]);
    PUT_FIELD(to, saved_contact, extent[1], record[dimension->extent_at[1]]);
}

static saved_extras save_extras(const contact_extras *extras)
{
    saved_extras saved = {.mass_scale = {extras->mass_scale_a, extras->mass_scale_b}};
    COPY_FIELD(saved.belt[0], extras->belt_a);
    COPY_FIELD(saved.belt[1], extras->belt_b);
    COPY_FIELD(saved.surface_velocity, extras->surface_velocity);
    return saved;
}

static void write_contacts(const contacts *contacts, const manifold_codec *codec, const sections *sections,
                           uint8_t *snapshot)
{
    const size_t manifold_bytes = abut_element_bytes(contacts->env->dimension->axes, SECTION_MANIFOLDS);
    uint8_t *at = snapshot + sections->offset[SECTION_CONTACTS],
            *manifolds = snapshot + sections->offset[SECTION_MANIFOLDS],
            *gaps = snapshot + sections->offset[SECTION_GAPS],
            *extras = snapshot + sections->offset[SECTION_EXTRAS],
            *words = snapshot + sections->offset[SECTION_WORDS];
    flag_table table;
    make_flag_table(CONTACT_FLAG_MAP.own, CONTACT_FLAG_MAP.saved, &table);
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        const uint32_t state = state_of(contacts, slot);
        if (!(state & CONTACT_LIVE))
            continue;
        save_contact(contacts, slot, &table, at);
        at += sizeof(saved_contact);
        if (state & CONTACT_POINTS) {
            codec->save(record_of(contacts, slot), manifolds);
            manifolds += manifold_bytes;
        } else if (codec->save_gap) {
            codec->save_gap(record_of(contacts, slot), gaps);
            gaps += sizeof(saved_gap);
        }
        if (state & CONTACT_HAS_EXTRAS) {
            const saved_extras own = save_extras(&contacts->extras.items[slot]);
            append(&extras, &own, sizeof own);
        }
        if (contacts->word.items)
            append(&words, &contacts->word.items[slot], sizeof(uint64_t));
    }
}

void abut_write_snapshot(const bodies *bodies, const contacts *contacts, const expansions *expansions,
                         const manifold_codec *codec, const sections *sections, uint8_t *snapshot)
{
    saved_world world = {.substep = contacts->substep};
    COPY_FIELD(world.gravity, bodies->gravity);
    memcpy(snapshot + sections->offset[SECTION_WORLD], &world, sizeof world);
    write_bodies(bodies, sections, snapshot);
    write_contacts(contacts, codec, sections, snapshot);
    abut_save_expansions(expansions, snapshot + sections->offset[SECTION_EXPANSIONS]);
    abut_seal_snapshot(bodies->env, sections, snapshot);
}

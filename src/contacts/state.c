#include "state.h"
#include "base/changes.h"
#include "base/digest.h"
#include "surfaces.h"

uint32_t abut_take_contact_changes(contacts *contacts)
{
    const bool changed = contacts->changes & CONTACT_SCHEDULED;
    contacts->changes = 0;
    return changed ? CHANGED_SOLVED_SET : 0U;
}

void abut_clear_manifold(contacts *contacts, uint32_t slot)
{
    clear_record(contacts, record_to_fill(contacts, slot), contacts->env->dimension->axes);
    set_state(contacts, slot, contacts->head.items[slot].state & ~(uint32_t)CONTACT_GEOMETRY);
}

void abut_unschedule_contact(contacts *contacts, uint32_t slot)
{
    uint32_t *state = &writable_heads(contacts)[slot].state;
    *state &= ~(uint32_t)CONTACT_COUPLED;
    if (is_solid(*state))
        return;
    *state &= ~(uint32_t)CONTACT_COLOUR;
    memset(record_to_fill(contacts, slot) + contacts->env->dimension->impulses_at, 0,
           contacts->env->dimension->impulse_floats * sizeof(float));
}

void abut_follow_body_changes(contacts *contacts, const bodies *bodies)
{
    const uint32_t *flags = bodies->flags.items;
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        const contact_head *head = &contacts->head.items[slot];
        const uint32_t either = flags[head->row[0]] | flags[head->row[1]];
        if (!(head->state & CONTACT_LIVE) || !(either & (BODY_NEW | BODY_TYPE_CHANGED | BODY_MASS_CHANGED)))
            continue;
        if (either & BODY_NEW)
            abut_clear_manifold(contacts, slot);
        set_state(contacts, slot,
                  (head->state & ~(either & BODY_TYPE_CHANGED ? (uint32_t)CONTACT_COLOUR : 0)) |
                      CONTACT_STALE);
    }
}

void abut_expire_manifolds(contacts *contacts)
{
    for (uint32_t slot = 1; slot < contacts->count; slot++)
        if (state_of(contacts, slot) & CONTACT_LIVE)
            set_state(contacts, slot, state_of(contacts, slot) | CONTACT_STALE);
}

void abut_scale_impulses(contacts *contacts, uint32_t slot, float factor)
{
    for (uint32_t i = 0; i < contacts->env->dimension->impulse_floats; i++)
        record_to_fill(contacts, slot)[contacts->env->dimension->impulses_at + i] *= factor;
}

void abut_rescale_impulses(contacts *contacts, float substep)
{
    if (contacts->substep > 0 && contacts->substep != substep) {
        const float ratio = substep / contacts->substep;
        for (uint32_t slot = 1; slot < contacts->count; slot++)
            abut_scale_impulses(contacts, slot, ratio);
    }
    contacts->substep = substep;
}

// Snapshots store this digest, so it is of the values in a fixed order, and not of the structs.
static uint32_t sleep_digest(const contacts *contacts, uint32_t slot)
{
    const contact_info *info = &contacts->info.items[slot];
    const material *own = &info->material;
    const contact_extras extras = extras_of(contacts, slot);
    const float surface[4] = {own->friction, own->restitution, own->restitution_threshold,
                              own->rolling_resistance};
    float rest[3][4] = {{[3] = extras.mass_scale_a}, {[3] = extras.mass_scale_b}, {0}};
    memcpy(rest[0], extras.belt_a, sizeof extras.belt_a);
    memcpy(rest[1], extras.belt_b, sizeof extras.belt_b);
    memcpy(rest[2], extras.surface_velocity, sizeof extras.surface_velocity);
    return (
        uint32_t)(abut_digest(abut_digest(info->shape_digest, surface, sizeof surface), rest, sizeof rest) >>
                  32);
}

void abut_note_sleeping_contact(contacts *contacts, uint32_t slot)
{
    contacts->info.items[slot].sleep_digest = sleep_digest(contacts, slot);
}

bool abut_changed_in_sleep(const contacts *contacts, uint32_t slot)
{
    return state_of(contacts, slot) & CONTACT_UPDATED &&
           sleep_digest(contacts, slot) != contacts->info.items[slot].sleep_digest;
}

void abut_freshen_sleeping_contacts(contacts *contacts, const bodies *bodies)
{
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        const uint32_t state = state_of(contacts, slot);
        if ((state & (CONTACT_STALE | CONTACT_KEPT | CONTACT_FILTERED)) == CONTACT_STALE &&
            is_contact_asleep(contacts, bodies, slot))
            set_state(contacts, slot, state & ~(uint32_t)CONTACT_STALE);
    }
}

void abut_apply_edit(contacts *contacts, const tick_params *params, uint32_t slot, const contact_edit *edit)
{
    const contact_extras plain = plain_extras();
    uint32_t state = (state_of(contacts, slot) & ~(uint32_t)(CONTACT_BOUNCY | CONTACT_HAS_EXTRAS)) |
                     CONTACT_UPDATED | edit->flags | abut_material_state(params, &edit->material);
    if (!same_bytes(&edit->extras, &plain, sizeof plain))
        state |= CONTACT_HAS_EXTRAS;
    if (state & CONTACT_HAS_EXTRAS)
        contacts->extras.items[slot] = edit->extras;
    if ((state & (CONTACT_BOUNCY | CONTACT_POINTS | CONTACT_RECYCLED)) == (CONTACT_BOUNCY | CONTACT_POINTS) &&
        record_of(contacts, slot)[contacts->env->dimension->closing_at] > params->impact_speed)
        state |= CONTACT_IMPACT;
    contacts->has_sensors |= (state & CONTACT_SENSOR) != 0;
    set_material(contacts, slot, edit->material);
    set_state(contacts, slot, state);
}

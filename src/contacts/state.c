#include "state.h"
#include "base/changes.h"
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

#include "asleep.h"
#include "leaf_pairs.h"
#include "state.h"

void abut_rescale_impulses(contacts *contacts, const bodies *bodies, float substep)
{
    const float old = contacts->substep;
    contacts->substep = substep;
    for (uint32_t slot = 1; old > 0 && old != substep && slot < contacts->count; slot++) {
        if (!(state_of(contacts, slot) & CONTACT_LIVE))
            continue;
        if (!is_contact_asleep(contacts, bodies, slot)) {
            abut_scale_impulses(contacts, slot, substep / old);
        } else if (contacts->sleep.items[slot].substep == 0) {
            contacts->sleep.items[slot].substep = old;
            contacts->has_own_substeps = true;
        }
    }
}

void abut_rescale_woken(contacts *contacts, const bodies *bodies)
{
    for (uint32_t slot = 1; contacts->has_own_substeps && slot < contacts->count; slot++) {
        float *own = &contacts->sleep.items[slot].substep;
        if (*own == 0 || !(state_of(contacts, slot) & CONTACT_LIVE) ||
            is_contact_asleep(contacts, bodies, slot))
            continue;
        abut_scale_impulses(contacts, slot, contacts->substep / *own);
        *own = 0;
    }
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

void abut_note_shapes(const lookup_view *view, uint32_t body_flags)
{
    const pairs *pairs = view->pairs;
    const uint32_t *flags = view->bodies->flags.items;
    for (uint32_t pair = 0; pair < pairs->count; pair++) {
        const uint32_t slot = pairs->slot.items[pair];
        if (!slot || !((flags[pairs->row[0].items[pair]] | flags[pairs->row[1].items[pair]]) & body_flags))
            continue;
        const uint32_t submitted = pair < pairs->submitted ? pair : abut_leaves_of(pairs, pair).pair;
        for (size_t side = 0; side < 2; side++) {
            const abut_shape handle = pairs->shape[side].items[submitted];
            view->contacts->sleep.items[slot].shape[side] = (shape_name){
                handle, is_shape(view->shapes, handle) ? entry_of(view->shapes, handle)->digest : 0};
        }
    }
}

abut_status abut_reserve_lost_shapes(contacts *contacts, uint32_t count)
{
    if (count > ABUT_MAX_PAIRS)
        return abut_fail(contacts->env, ABUT_OVER_LIMIT,
                         "while bodies sleep, at most %d shapes can be destroyed between two ticks",
                         ABUT_MAX_PAIRS);
    return RESERVE(contacts->env, contacts->lost_shapes, count);
}

static uint64_t key_of_shape(shape_name name) { return (uint64_t)name.handle << 32 | name.digest; }

// A shape that was destroyed in the tick in which its contact fell asleep was noted with no digest.
abut_status abut_index_lost_shapes(const contacts *contacts, id_map *lost)
{
    clear_ids(lost);
    TRY(abut_reserve_ids(lost, contacts->env, 2 * contacts->lost_count));
    for (uint32_t i = 0; i < contacts->lost_count; i++) {
        put_id(lost, key_of_shape(contacts->lost_shapes.items[i]), i);
        put_id(lost, key_of_shape((shape_name){contacts->lost_shapes.items[i].handle, 0}), i);
    }
    return ABUT_OK;
}

bool abut_has_lost_shape(const id_map *lost, const contact_sleep *sleep)
{
    return find_id(lost, key_of_shape(sleep->shape[0])) != NONE ||
           find_id(lost, key_of_shape(sleep->shape[1])) != NONE;
}

void abut_end_shapeless(const contacts *contacts, const id_map *lost, absent_contacts *absent)
{
    const uint32_t count = absent->kept.count;
    absent->kept.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = absent->kept.slot[i];
        slot_list *list =
            abut_has_lost_shape(lost, &contacts->sleep.items[slot]) ? &absent->ending : &absent->kept;
        list->slot[list->count++] = slot;
    }
}

// A sleeper that was submitted with another shape in place of a lost one must remember the new one.
void abut_drop_lost_shapes(const lookup_view *view)
{
    abut_note_shapes(view, BODY_ASLEEP);
    view->contacts->lost_count = 0;
}

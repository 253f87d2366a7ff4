#include "validate.h"
#include "table.h"

static void validate_contact(const contacts *contacts, const pairs *pairs, const bodies *bodies,
                             uint32_t slot)
{
    const contact_head *head = &contacts->head.items[slot];
    const contact_info *info = &contacts->info.items[slot];
    const uint64_t *id = bodies->now->id.items;
    ASSERT(head->row[0] < bodies->now->count && head->row[1] < bodies->now->count);
    ASSERT(id[head->row[0]] < id[head->row[1]]);
    ASSERT(!((bodies->flags.items[head->row[0]] | bodies->flags.items[head->row[1]]) & BODY_FAULT));
    ASSERT(colour_of(head->state) <= ((head->state & CONTACT_LEAF) ? MERGED_COLOUR : ABUT_NO_COLOUR));
    ASSERT(!(head->state & CONTACT_LEAF) || contacts->has_leaves);
    ASSERT(!(head->state & CONTACT_HAS_EXTRAS) || contacts->extras.items);
    ASSERT(!(head->state & CONTACT_SENSOR) || contacts->has_sensors);
    ASSERT(same_bytes(&contacts->friction.items[slot], &info->material.friction, sizeof(float)));

    // A search for its key finds it, and so no other contact has that key.
    const contact_query query = {{head->row[0], head->row[1]}, {info->part[0], info->part[1]}};
    ASSERT(abut_search_table(contacts, id, &query) == slot);

    // It is one of the tick's reports: a pair with the same sides, or else kept.
    ASSERT(head->pair < pairs->count + pairs->kept_count && pairs->slot.items[head->pair] == slot);
    ASSERT(!(head->state & CONTACT_KEPT) == (head->pair < pairs->count));
    for (uint32_t side = 0; side < 2 && head->pair < pairs->count; side++) {
        const uint32_t submitted = side ^ ((head->state & CONTACT_FLIPPED) != 0);
        ASSERT(head->row[side] == pairs->row[submitted].items[head->pair]);
        ASSERT(info->part[side] == part_of(pairs, submitted, head->pair));
        ASSERT(!(head->state & CONTACT_GIVEN) == !is_given(pairs, head->pair));
    }
}

void abut_validate_table(const contacts *contacts, const pairs *pairs, const bodies *bodies)
{
    uint32_t live = 0, free_slots = 0;
    ASSERT(contacts->count >= 1 && contacts->count <= contacts->capacity);
    // Scans read whole bundles, so every slot that is not live is empty, up to the capacity.
    for (uint32_t slot = 0; slot < contacts->capacity; slot++) {
        const contact_head *head = &contacts->head.items[slot];
        if (head->state & CONTACT_LIVE) {
            ASSERT(slot > 0 && slot < contacts->count);
            validate_contact(contacts, pairs, bodies, slot);
            live++;
        } else {
            ASSERT(head->state == 0 && head->row[0] == 0 && head->row[1] == 0);
        }
    }
    for (uint32_t slot = contacts->first_free; slot; slot = contacts->info.items[slot].next, free_slots++)
        ASSERT(slot < contacts->count && free_slots < contacts->count && state_of(contacts, slot) == 0);
    ASSERT(live == contacts->live && live + free_slots + 1 == contacts->count);
    for (uint32_t report = 0; report < pairs->count + pairs->kept_count; report++) {
        const uint32_t slot = pairs->slot.items[report];
        ASSERT(slot == 0 ||
               (state_of(contacts, slot) & CONTACT_LIVE && contacts->head.items[slot].pair == report));
    }
}

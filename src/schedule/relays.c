#include "relays.h"
#include "bodies/islands.h"
#include "contacts/state.h"

typedef struct cluster {
    uint32_t bodies;
    bool hit, has_hub;
} cluster;

static void join_elastic(const schedule_view *view, const worklist *work, uint32_t *parent)
{
    const contacts *contacts = view->contacts;
    const uint32_t *flags = view->bodies->flags.items;
    for (const entry *entry = work->entries; entry < work->entries + work->entry_count; entry++) {
        const contact_head *head = &contacts->head.items[entry->slot];
        if (head->state & CONTACT_BOUNCY && is_dynamic(flags[head->row[0]]) &&
            is_dynamic(flags[head->row[1]]) && is_elastic(&contacts->info.items[entry->slot].material))
            join_roots(parent, head->row[0], head->row[1]);
    }
}

abut_status abut_find_relays(const schedule_view *view, const worklist *work, uint32_t *bouncing,
                             scope scratch)
{
    const uint32_t rows = view->bodies->now->count;
    uint32_t *parent = NULL;
    cluster *clusters = NULL; // by root
    TRY(TAKE(&scratch, parent, rows));
    TRY(TAKE_ZEROED(&scratch, clusters, rows));
    for (uint32_t row = 0; row < rows; row++)
        parent[row] = row;
    join_elastic(view, work, parent);
    for (uint32_t row = 0; row < rows; row++) {
        cluster *own = &clusters[root_of(parent, row)];
        own->bodies++;
        own->hit |= bouncing[row] != 0;
    }
    // The copies of a hub have the wrong mass for a collision.
    for (const entry *entry = work->entries; entry < work->entries + work->entry_count; entry++)
        for (size_t side = 0; side < 2 && is_overflow(entry->key); side++)
            clusters[root_of(parent, view->contacts->head.items[entry->slot].row[side])].has_hub = true;
    for (uint32_t row = 0; row < rows; row++) {
        const cluster *own = &clusters[root_of(parent, row)];
        const bool relays =
            own->hit && !own->has_hub && own->bodies > 2 && own->bodies <= MOST_RELAYED_BODIES;
        view->schedule->relays.items[row] = relays;
        view->schedule->has_relays |= relays;
        bouncing[row] |= relays;
    }
    return ABUT_OK;
}

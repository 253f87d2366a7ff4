// The table is rebuilt only in ticks whose ids differ from the last one's, and is not needed where the caller
// gives none.
#include "ids.h"
#include "base/changes.h"
#include "base/digest.h"
#include "columns/column.h"

#include <inttypes.h>

// Where an id is in the table, or the empty entry where it would go.
static uint32_t *probe(const bodies *bodies, uint64_t id)
{
    for (uint32_t at = (uint32_t)(mix_bits(id) >> 32);; at++) {
        uint32_t *entry = &bodies->by_id.items[at & bodies->id_mask];
        if (!*entry || bodies->now->id.items[*entry - 1] == id)
            return entry;
    }
}

uint32_t abut_row_of(const bodies *bodies, uint64_t id)
{
    if (ids_are_rows(bodies->now))
        return id < bodies->now->count ? (uint32_t)id : NONE;
    return *probe(bodies, id) - 1;
}

static void fill_table(bodies *bodies)
{
    const body_set *now = bodies->now;
    memset(bodies->by_id.items, 0, (bodies->id_mask + (size_t)1) * sizeof(uint32_t));
    for (uint32_t row = 0; row < now->count; row++) {
        uint32_t *entry = probe(bodies, now->id.items[row]);
        if (*entry) {
            now->input_flags.items[row] |= BODY_DUPLICATE_ID;
            now->input_flags.items[*entry - 1] |= BODY_DUPLICATE_ID;
            bodies->has_duplicate_ids = true;
        }
        *entry = row + 1;
    }
}

static abut_status build_table(bodies *bodies, uint32_t room)
{
    uint32_t size = 16;
    while (size < 2 * room)
        size *= 2;
    TRY(RESERVE(bodies->env, bodies->by_id, size));
    bodies->id_mask = size - 1;
    bodies->table_fits_last = bodies->same_rows;
    fill_table(bodies);
    return ABUT_OK;
}

abut_status abut_reserve_another_id(bodies *bodies)
{
    const uint32_t room = bodies->now->count + 1;
    if (!ids_are_rows(bodies->now) && 2 * room <= bodies->id_mask + 1)
        return ABUT_OK;
    return build_table(bodies, room);
}

void abut_index_appended_row(bodies *bodies)
{
    *probe(bodies, bodies->now->id.items[bodies->now->count - 1]) = bodies->now->count;
    bodies->same_rows = bodies->table_fits_last = false;
}

void abut_drop_appended_rows(bodies *bodies, uint32_t count)
{
    if (count == bodies->now->count)
        return;
    bodies->now->count = count;
    fill_table(bodies);
}

void abut_compare_rows(bodies *bodies)
{
    const body_set *now = bodies->now, *last = bodies->last;
    bodies->same_rows =
        now->count == last->count && ((ids_are_rows(now) && ids_are_rows(last)) ||
                                      !memcmp(now->id.items, last->id.items, now->count * sizeof(uint64_t)));
}

abut_status abut_index_ids(bodies *bodies, uint32_t *changes)
{
    bodies->given_count = bodies->now->count;
    abut_compare_rows(bodies);
    if (bodies->same_rows && bodies->table_fits_last && !bodies->has_duplicate_ids)
        return ABUT_OK;

    *changes |= bodies->has_duplicate_ids ? CHANGED_IDS : 0U;
    bodies->has_duplicate_ids = bodies->table_fits_last = false;
    return ids_are_rows(bodies->now) ? ABUT_OK : build_table(bodies, bodies->now->count);
}

void abut_match_rows(bodies *bodies)
{
    const body_set *now = bodies->now, *last = bodies->last;
    for (uint32_t row = 0; row < now->count; row++)
        bodies->last_row.items[row] = NONE;
    for (uint32_t old = 0; old < last->count; old++) {
        const uint64_t id = last->id.items[old];
        const uint32_t row = old < now->count && now->id.items[old] == id ? old : abut_row_of(bodies, id);
        if (row != NONE && !(bodies->flags.items[old] & BODY_FAULT))
            bodies->last_row.items[row] = old;
    }
}

abut_status abut_read_rows(const bodies *bodies, const char *name, const abut_column *column, uint32_t first,
                           uint32_t count, const uint32_t *guess, uint32_t *rows)
{
    const body_set *set = bodies->now;
    const uint32_t body_count = bodies->find_kept ? bodies->given_count : set->count;
    uint64_t ids[MOST_ROWS_READ];
    ASSERT(count <= MOST_ROWS_READ);
    if (column->format & ABUT_ROWS) {
        uint32_t beyond = 0;
        (void)abut_read_integers(column, packed(first, count, 1), 0, rows);
        for (size_t i = 0; i < count; i++)
            beyond |= rows[i] >= body_count;
        for (uint32_t i = 0; beyond && i < count; i++)
            if (rows[i] >= body_count)
                return abut_fail(bodies->env, ABUT_BAD_ARGUMENT,
                                 "%s, element %u: row %u is out of range, since the tick has %u bodies", name,
                                 first + i, rows[i], body_count);
        return ABUT_OK;
    }
    abut_read_wide_integers(column, packed(first, count, 1), ids);
    if (bodies->has_duplicate_ids)
        guess = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const bool guessed = guess && guess[i] < set->count && set->id.items[guess[i]] == ids[i];
        rows[i] = guessed ? guess[i] : abut_row_of(bodies, ids[i]);
        if (rows[i] == NONE && bodies->find_kept)
            TRY(bodies->find_kept(bodies->keeper, ids[i], &rows[i]));
        if (rows[i] == NONE)
            return abut_fail(bodies->env, ABUT_BAD_ARGUMENT,
                             "%s, element %u: the tick has no body with id %" PRIu64, name, first + i,
                             ids[i]);
    }
    return ABUT_OK;
}

// The table is rebuilt only in ticks whose ids differ from the last one's, and is not needed where the caller
// gives none.
#include "ids.h"
#include "base/changes.h"
#include "base/digest.h"
#include "base/flagged.h"
#include "columns/column.h"
#include "compiler.h"

#include <inttypes.h>

// The first probe is at an id's low bits. In an entity's handle those are a dense index, so they seldom
// collide and stay close in memory. Later probes are by double hashing, which suits any other ids.
static uint32_t place_of(uint64_t id, uint32_t probes, uint32_t mask)
{
    const uint64_t mixed = mix_bits(id);
    return (probes ? (uint32_t)(mixed >> 32) + (probes - 1) * ((uint32_t)(mixed >> 16) | 1) : (uint32_t)id) &
           mask;
}

// Where an id is in the table, or the empty entry where it would go.
INLINE uint32_t *probe(const bodies *bodies, uint64_t id)
{
    uint32_t *entry = &bodies->by_id.items[place_of(id, 0, bodies->id_mask)];
    for (uint32_t probes = 1; *entry && bodies->now->id.items[*entry - 1] != id; probes++)
        entry = &bodies->by_id.items[place_of(id, probes, bodies->id_mask)];
    return entry;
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
    for (uint32_t row = 0, count = now->count, mask = bodies->id_mask; row < count; row++) {
        uint32_t *entry = &bodies->by_id.items[place_of(now->id.items[row], 0, mask)];
        if (*entry)
            entry = probe(bodies, now->id.items[row]);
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
    const uint64_t *ids = now->id.items, *last_ids = last->id.items;
    const uint32_t *flags = bodies->flags.items, count = now->count;
    uint32_t *last_row = bodies->last_row.items;
    if (count > 0)
        memset(last_row, 0xff, count * sizeof *last_row);
    // Most bodies still follow the one that they followed.
    for (uint32_t old = 0, next = 0, last_count = last->count; old < last_count; old++) {
        const uint32_t row =
            next < count && ids[next] == last_ids[old] ? next : abut_row_of(bodies, last_ids[old]);
        if (row == NONE)
            continue;
        next = row + 1;
        if (!(flags[old] & BODY_FAULT))
            last_row[row] = old;
    }
}

// Whether these rows have these ids. Where bodies or pairs have moved, the last one seldom does.
static bool have_ids(const body_set *set, const uint32_t *rows, const uint64_t *ids, size_t count)
{
    const uint64_t *own = set->id.items;
    uint32_t beyond = 0;
    uint64_t differing = 0;
    if (rows[count - 1] >= set->count || own[rows[count - 1]] != ids[count - 1])
        return false;
    for (size_t i = 0; i < count; i++)
        beyond |= rows[i] >= set->count;
    if (beyond)
        return false;
    UNROLL
    for (size_t i = 0; i < count; i++)
        differing |= own[rows[i]] ^ ids[i];
    return !differing;
}

// Probes for all the ids at once, in rounds. So their cache misses overlap, and no branch depends on an id.
static bool search_rows(const bodies *bodies, const uint64_t *ids, size_t count, uint32_t *rows)
{
    const uint32_t *table = bodies->by_id.items, mask = bodies->id_mask;
    const uint64_t *own = bodies->now->id.items;
    uint32_t left[MOST_ROWS_READ], missing = 0;
    uint64_t differing = 0;
    bool other[MOST_ROWS_READ];
    for (size_t i = 0; i < count; i++)
        rows[i] = table[place_of(ids[i], 0, mask)] - 1;
    for (size_t i = 0; i < count; i++)
        missing |= rows[i] == NONE;
    for (size_t i = 0; !missing && i < count; i++)
        differing |= own[rows[i]] ^ ids[i];
    if (!missing && !differing)
        return true;
    for (size_t i = 0; i < count; i++)
        other[i] = (rows[i] != NONE) & (own[rows[i] + (rows[i] == NONE)] != ids[i]);
    size_t open = list_flagged(left, other, count);
    for (uint32_t probes = 1; open > 0; probes++) {
        for (size_t i = 0; i < open; i++) {
            const uint32_t index = left[i], row = rows[index] = table[place_of(ids[index], probes, mask)] - 1;
            other[i] = (row != NONE) & (own[row + (row == NONE)] != ids[index]);
        }
        open = keep_flagged(left, other, open);
    }
    for (size_t i = 0; i < count; i++)
        missing |= rows[i] == NONE;
    return !missing;
}

// Those that a column may name by row.
static uint32_t rows_of_caller(const bodies *bodies)
{
    return bodies->find_kept ? bodies->given_count : bodies->now->count;
}

bool abut_find_rows(const bodies *bodies, const abut_column *column, uint32_t first, uint32_t count,
                    const uint32_t *guess, uint32_t *rows)
{
    const body_set *set = bodies->now;
    const uint32_t body_count = column->format & ABUT_ROWS ? rows_of_caller(bodies) : set->count;
    uint64_t ids[MOST_ROWS_READ];
    uint32_t beyond = 0;
    ASSERT(count <= MOST_ROWS_READ);
    if (column->format & ABUT_ROWS) {
        (void)abut_read_integers(column, packed(first, count, 1), 0, rows);
        for (size_t i = 0; i < count; i++)
            beyond |= rows[i] >= body_count;
        return !beyond;
    }
    abut_read_wide_integers(column, packed(first, count, 1), ids);
    if (ids_are_rows(set)) {
        for (size_t i = 0; i < count; i++) {
            rows[i] = ids[i] < body_count ? (uint32_t)ids[i] : NONE;
            beyond |= rows[i] == NONE;
        }
        return !beyond;
    }
    if (!guess || count == 0 || bodies->has_duplicate_ids || !have_ids(set, guess, ids, count))
        return search_rows(bodies, ids, count, rows);
    memcpy(rows, guess, count * sizeof *rows);
    return true;
}

// For an id that had no row when its column was read.
static abut_status find_unknown(const bodies *bodies, const char *name, uint32_t element, uint64_t id,
                                uint32_t *row)
{
    *row = abut_row_of(bodies, id);
    if (*row == NONE && bodies->find_kept)
        TRY(bodies->find_kept(bodies->keeper, id, row));
    if (*row == NONE)
        return abut_fail(bodies->env, ABUT_BAD_ARGUMENT,
                         "%s, element %u: the tick has no body with id %" PRIu64, name, element, id);
    return ABUT_OK;
}

abut_status abut_read_rows(const bodies *bodies, const char *name, const abut_column *column, uint32_t first,
                           uint32_t count, const uint32_t *guess, uint32_t *rows)
{
    if (abut_find_rows(bodies, column, first, count, guess, rows))
        return ABUT_OK;
    for (uint32_t i = 0; i < count; i++) {
        if (column->format & ABUT_ROWS && rows[i] >= rows_of_caller(bodies))
            return abut_fail(bodies->env, ABUT_BAD_ARGUMENT,
                             "%s, element %u: row %u is out of range, since the tick has %u bodies", name,
                             first + i, rows[i], rows_of_caller(bodies));
        if (rows[i] != NONE)
            continue;
        uint64_t id = 0;
        abut_read_wide_integers(column, packed(first + i, 1, 1), &id);
        TRY(find_unknown(bodies, name, first + i, id, &rows[i]));
    }
    return ABUT_OK;
}

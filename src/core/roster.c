// Carries what is known of each body over to its row in this tick.
#include "state.h"

abut_status abut_reserve_rows(abut_solver *solver, uint32_t count, bool with_rest)
{
    bodies *bodies = &solver->bodies;
    const uint64_t rows = whole_bundles(count + 1), floats = rows * solver->dimension->motion_floats;
    TRY(RESERVE(solver, bodies->last_row, rows));
    TRY(RESERVE(solver, bodies->flags, rows));
    TRY(RESERVE(solver, bodies->island, rows));
    TRY(RESERVE(solver, bodies->frame, floats));
    TRY(RESERVE(solver, bodies->rest, with_rest ? floats : 0));
    TRY(RESERVE(solver, bodies->moved, floats));
    TRY(RESERVE(solver, bodies->speed, floats));
    TRY(RESERVE(solver, bodies->acceleration, floats));
    TRY(RESERVE(solver, bodies->mass, rows * solver->dimension->mass_floats));
    return RESERVE(solver, bodies->turned, solver->dimension->axes == 2 ? rows : 0);
}

// Moves records of `words` words to their new rows; new bodies get `fill` in each word.
INLINE void permute(abut_solver *solver, void *records, size_t words, uint32_t fill)
{
    const bodies *bodies = &solver->bodies;
    uint32_t *moved = solver->scratch.items;
    for (size_t row = 0, count = bodies->now->count; row < count; row++) {
        const size_t old = bodies->last_row.items[row];
        if (old != NONE)
            memcpy(moved + row * words, (const uint8_t *)records + old * words * sizeof *moved,
                   words * sizeof *moved);
        for (size_t i = 0; old == NONE && i < words; i++)
            moved[row * words + i] = fill;
    }
    memcpy(records, moved, bodies->now->count * words * sizeof *moved);
}

// With constant sizes the copies become plain moves.
static void permute_motions(abut_solver *solver, float *records)
{
    if (solver->dimension->motion_floats == 4)
        permute(solver, records, 4, 0);
    else
        permute(solver, records, 8, 0);
}

static bool loses_a_body(const contact_head *head, const uint32_t *new_row)
{
    return head->state & CONTACT_LIVE && (new_row[head->row[0]] == NONE || new_row[head->row[1]] == NONE);
}

// An island that loses a body wakes whole.
static void wake_broken_islands(bodies *bodies, const uint32_t *new_row)
{
    uint32_t *flags = bodies->flags.items;
    const uint32_t *island = bodies->island.items, count = bodies->last->count;
    for (uint32_t row = 0; row < count; row++)
        if (flags[row] & BODY_ASLEEP && new_row[row] == NONE)
            flags[island[row]] |= BODY_MARKED;
    for (uint32_t row = 0; row < count; row++)
        if (flags[row] & BODY_ASLEEP && flags[island[row]] & BODY_MARKED)
            flags[row] |= BODY_WAKES;
}

static abut_status move_rows(abut_solver *solver)
{
    bodies *bodies = &solver->bodies;
    contacts *contacts = &solver->contacts;
    const uint32_t count = bodies->now->count, floats = solver->dimension->motion_floats;
    // The records that are being permuted come first.
    TRY(RESERVE_BLANK(solver, solver->scratch, (uint64_t)count * floats + bodies->last->count + 1));
    uint32_t *new_row = solver->scratch.items + (size_t)count * floats, ending = 0;
    abut_match_rows(solver);
    memset(new_row, 0xff, bodies->last->count * sizeof *new_row);
    for (uint32_t row = 0; row < count; row++)
        if (bodies->last_row.items[row] != NONE)
            new_row[bodies->last_row.items[row]] = row;
    for (uint32_t slot = 1; slot < contacts->count; slot++)
        ending += loses_a_body(&contacts->head.items[slot], new_row);
    TRY(abut_reserve_removals(solver, ending));

    if (bodies->has_sleepers)
        wake_broken_islands(bodies, new_row);
    for (uint32_t slot = 1; slot < contacts->count; slot++) {
        contact_head *head = &contacts->head.items[slot];
        if (loses_a_body(head, new_row)) {
            // The look-up follows the last list, and must not meet the slot's next holder there.
            if (head->pair < solver->pairs.last_count)
                solver->pairs.slot.items[head->pair] = 0;
            abut_end_contact(solver, slot);
        }
        for (uint32_t side = 0; side < 2 && head->state & CONTACT_LIVE; side++)
            head->row[side] = new_row[head->row[side]];
    }
    // A body that was set aside is as new as one that was absent.
    permute(solver, bodies->flags.items, 1, BODY_FAULT);
    permute(solver, bodies->island.items, 1, NONE);
    permute_motions(solver, bodies->frame.items);
    if (bodies->rest_valid)
        permute_motions(solver, bodies->rest.items);
    for (uint32_t row = 0; row < count; row++) {
        uint32_t *root = &bodies->island.items[row];
        *root = bodies->flags.items[row] & BODY_ASLEEP && new_row[*root] != NONE ? new_row[*root] : row;
    }
    abut_reset_caches(solver);
    return ABUT_OK;
}

abut_status abut_commit_bodies(abut_solver *solver)
{
    bodies *bodies = &solver->bodies;
    const uint32_t count = bodies->now->count;
    bodies->rest_valid &= solver->tick.sleep != 0;
    TRY(abut_reserve_rows(solver, count, solver->tick.sleep));
    TRY(abut_reserve_set(solver, bodies->last, count, MOTION_FIELDS));
    TRY(abut_reserve_contacts(solver, 1, 0));
    if (!bodies->same_rows)
        TRY(move_rows(solver));
    if (solver->tick.sleep && !bodies->rest_valid)
        memset(bodies->rest.items, 0, (size_t)count * solver->dimension->motion_floats * sizeof(float));
    bodies->rest_valid = solver->tick.sleep;

    abut_survey_bodies(solver);
    bodies->next = bodies->last;
    bodies->last = bodies->now;
    bodies->table_fits_last = !ids_are_rows(bodies->now);
    return ABUT_OK;
}

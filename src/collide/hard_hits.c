// A body that is hit hard takes a path that its own velocity did not predict. This estimates each such change
// of velocity, and sweeps the body's other pairs along the new path, so that it cannot be driven through
// them.
#include "collide.h"
#include "contacts/list_slots.h"
#include "contacts/state.h"
#include "tuning/physics.h"
#include "tuning/speed.h"

// The paths that the rounds have found so far. Arrays are by row.
typedef struct paths {
    path_change *sum;  // of the earlier rounds
    path_change *next; // this round's, not yet added
    uint32_t *round;   // a bit for each round that changed its path
    uint32_t *rows;    // a list of those whose path any round changed
    uint32_t row_count;
} paths;

// The earlier, or else the stronger.
static bool goes_first(const path_change *a, const path_change *b)
{
    if (a->time != b->time)
        return a->time < b->time;
    const float square_a = dot(a->velocity, a->velocity), square_b = dot(b->velocity, b->velocity);
    return square_a != square_b ? square_a > square_b : compare_bytes(a, b, sizeof *a) > 0;
}

static float inverse_mass_along(const collide_view *view, uint32_t row, const float *normal)
{
    const float *mass = mass_record_of(view->bodies, row);
    float sum = 0;
    for (uint32_t axis = 0; axis < at_most(view->env->dimension->axes, 3); axis++)
        sum += mass[axis] * normal[axis] * normal[axis];
    return sum;
}

// Offers a contact's bodies the changes of an inelastic hit, on the paths that the earlier rounds found:
//     change = closing speed * own inverse mass / both inverse masses,  at time = distance / closing speed
static void pass_on(const collide_view *view, paths *paths, uint32_t slot, uint32_t round)
{
    const dimension *dimension = view->env->dimension;
    const contact_head *head = &view->contacts->head.items[slot];
    const float *record = record_of(view->contacts, slot);

    const path_change *earlier[2] = {&paths->sum[head->row[0]], &paths->sum[head->row[1]]};
    const float normal[3] = {record[0], record[1], dimension->axes == 3 ? record[2] : 0};
    const float closing = (head->state & CONTACT_RECYCLED ? 0 : record[dimension->closing_at]) +
                          dot(earlier[0]->velocity, normal) - dot(earlier[1]->velocity, normal),
                least_travel = HARD_HIT_SLACKS * record[dimension->slack_at];
    if (!(closing > 0 && closing * view->params->tick.dt > least_travel))
        return;
    const float inverse_mass[2] = {inverse_mass_along(view, head->row[0], normal),
                                   inverse_mass_along(view, head->row[1], normal)};
    if (!(inverse_mass[0] + inverse_mass[1] > 0))
        return;
    const float distance = greater(least_separation_of(view->contacts, slot), 0) +
                           dot(earlier[0]->lag, normal) - dot(earlier[1]->lag, normal),
                start = greater(greater(0, earlier[0]->time), earlier[1]->time);
    const float time = greater(start, distance / closing);
    for (uint32_t side = 0; side < 2 && time < view->params->tick.dt; side++) {
        const uint32_t row = head->row[side];
        const float speed = closing * (inverse_mass[side] / (inverse_mass[0] + inverse_mass[1])),
                    along = side ? speed : -speed;
        const path_change change = {
            .velocity = {along * normal[0] + 0.0f, along * normal[1] + 0.0f, along * normal[2] + 0.0f},
            .time = time};
        // A wall may turn a body again. A dynamic body may not, or two would hit each other back and forth.
        const bool may = inverse_mass[1 - side] == 0 || paths->sum[row].count == 0;
        if (may && speed * view->params->tick.dt > least_travel &&
            (!(paths->round[row] & 1U << round) || goes_first(&change, &paths->next[row]))) {
            if (!paths->round[row])
                paths->rows[paths->row_count++] = row;
            paths->next[row] = change;
            paths->round[row] |= 1U << round;
        }
    }
}

// True if it changed any path.
static bool change_paths(const collide_view *view, paths *paths, uint32_t round, const uint32_t *slots,
                         uint32_t count)
{
    const uint32_t *found = paths->round;
    for (uint32_t i = 0; i < count; i++) {
        const float *ahead = record_of(view->contacts, slots[at_most(i + HITS_AHEAD, count - 1)]);
        PREFETCH(ahead);
        PREFETCH(ahead + view->env->dimension->slack_at);
        if (is_solid(view->contacts->head.items[slots[i]].state))
            pass_on(view, paths, slots[i], round);
    }
    bool changed = false;
    for (uint32_t i = 0; i < paths->row_count; i++) {
        const uint32_t row = paths->rows[i];
        if (!(found[row] & 1U << round))
            continue;
        const path_change *next = &paths->next[row];
        path_change *sum = &paths->sum[row];
        for (uint32_t axis = 0; axis < 3; axis++) {
            sum->velocity[axis] += next->velocity[axis];
            sum->lag[axis] += next->time * next->velocity[axis];
        }
        sum->time = next->time;
        sum->count++;
        changed = true;
    }
    return changed;
}

abut_status abut_follow_hard_hits(const collide_view *view, scope *scratch, collide_counts *counts,
                                  const path_change **changes)
{
    contacts *contacts = view->contacts;
    const uint32_t rows = view->bodies->now->count;
    paths paths = {0};
    uint32_t *hits = NULL, *to_sweep = NULL;
    TRY(TAKE_ZEROED(scratch, paths.sum, rows));
    TRY(TAKE_ZEROED(scratch, paths.round, rows));
    TRY(TAKE(scratch, paths.next, rows));
    TRY(TAKE(scratch, paths.rows, rows));
    TRY(TAKE(scratch, hits, contacts->count));
    TRY(TAKE(scratch, to_sweep, contacts->count));
    collide_view changed = *view;
    changed.path_changes = paths.sum;

    const uint32_t passed_over =
        CONTACT_POINTS | CONTACT_KEPT | CONTACT_GIVEN | CONTACT_FILTERED | CONTACT_SENSOR;
    uint32_t count = contacts->scans->list_by_state(contacts, CONTACT_HARD_HIT, CONTACT_HARD_HIT, hits);
    for (uint32_t round = 1; round <= HARD_HIT_ROUNDS && change_paths(view, &paths, round, hits, count);
         round++) {
        uint32_t sweep_count = 0;
        count = contacts->scans->list_by_rows(contacts, paths.round, 1U << round, hits);
        for (uint32_t i = 0; i < count; i++) {
            to_sweep[sweep_count] = hits[i];
            sweep_count += !(state_of(contacts, hits[i]) & passed_over);
        }
        view->kernels->sweep_slots(&changed, counts, to_sweep, sweep_count);
    }
    note_state_changes(contacts, counts->contact_changes);
    *changes = paths.row_count ? paths.sum : NULL;
    return ABUT_OK;
}

// What each change invalidates. Stages only return their changes; this is the one place that acts on them.
#include "solver.h"

enum {
    NEW_WORLD = CHANGED_ROWS | CHANGED_ROW_MAP | CHANGED_WORLD,
    // An unchanged list of pairs is neither checked nor looked up again. But it may name a shape that is
    // gone, or pair a body with itself once its id is no duplicate; and a look-up is what takes edits back.
    SPOILS_PAIRS = NEW_WORLD | CHANGED_BODY_TYPES | CHANGED_IDS | CHANGED_SHAPES | CHANGED_EDITS,
    SPOILS_SCHEDULE = CHANGED_ROWS | CHANGED_WORLD | CHANGED_BODY_TYPES | CHANGED_BODY_FREEDOM |
                      CHANGED_AWAKE_SET | CHANGED_SLOTS | CHANGED_JOINTS,
    SPOILS_REST = CHANGED_MOTION | CHANGED_PAIRS | CHANGED_LINKS | CHANGED_EDITS,
    SPOILS_TOUCHES = CHANGED_WORLD | CHANGED_SOLVED_SET | CHANGED_TOUCHES
};

void abut_note_changes(abut_solver *solver, uint32_t changes)
{
    caches *caches = &solver->caches;
    if (changes & SPOILS_PAIRS)
        distrust_pairs(&solver->pairs);
    caches->body_records &= !(changes & (NEW_WORLD | CHANGED_INPUT_SET));
    caches->dynamic_set &= !(changes & CHANGED_DYNAMIC_SET);
    caches->at_rest &= !(changes & SPOILS_REST);
    caches->patches &= !(changes & CHANGED_EDITS);
    caches->surfaces &= !(changes & CHANGED_WORLD);
    caches->joint_bodies &=
        !(changes & (NEW_WORLD | CHANGED_BODY_TYPES | CHANGED_BODY_HISTORY | CHANGED_IDS));
    solver->joint_plan.has_colours &= !(changes & (CHANGED_JOINTS | CHANGED_WORLD));
    caches->touches &= !(changes & SPOILS_TOUCHES);
    caches->body_contacts &= !(changes & (NEW_WORLD | CHANGED_PAIRS | CHANGED_SLOTS));

    // The caller's links matter to sleep alone, and masses only to how hubs are split.
    if (changes & SPOILS_SCHEDULE || (changes & CHANGED_LINKS && solver->params.tick.sleep) ||
        (changes & CHANGED_MASSES && solver->schedule.overflow_count))
        caches->schedule = SCHEDULE_INVALID;
    else if (changes & CHANGED_ROW_MAP && caches->schedule != SCHEDULE_INVALID)
        caches->schedule = caches->schedule == SCHEDULE_MOVED ? SCHEDULE_INVALID : SCHEDULE_MOVED;
    else if (changes & CHANGED_SOLVED_SET && caches->schedule == SCHEDULE_CURRENT)
        caches->schedule = SCHEDULE_OUTDATED;
}

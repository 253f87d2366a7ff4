// Stacks: bodies that stand on level contacts, all the way down to a static or kinematic body. This is the
// plan of their load sweep. It follows from the tick's contacts and schedule alone, so a snapshot needs none
// of it.
#ifndef ABUT_STACKS_STACKS_H
#define ABUT_STACKS_STACKS_H

#include "base/tasks.h"
#include "schedule/schedule.h"

// The contacts that hold up the bodies of a tier, one a lane. Each field has a bit for each lane.
typedef struct support {
    uint16_t lanes;   // that have a contact
    uint16_t upper_b; // the body is the contact's side B
    uint16_t dynamic; // what it stands on is
    uint16_t patch;   // the contact's bundle has room for several points
    uint16_t scalar;  // that bundle has one lane
} support;

// A bundle of bodies of one level, so that none stands on another.
typedef struct tier {
    uint32_t first_support, support_count;
    uint16_t lanes;
    uint16_t narrow; // a bit for each lane whose stack is narrow enough to be predicted
    uint16_t moving; // a bit for each lane whose body stands on a kinematic one that moves
} tier;

// Whole stacks of one group, which one worker sweeps together. Its tiers go from the ground up, and the
// bodies of a level are in the order of their ids.
typedef struct pack {
    uint32_t first_tier, tier_count;
    uint32_t first_stack, stack_count;
    uint64_t first_float; // in its group's room for stacks
    bool moving;          // some of its tiers are
    uint32_t flags;       // those that any of its stacks has
} pack;

typedef struct group_packs {
    uint64_t revision; // of the group when its lanes were last marked, or 0 if they were not
    uint32_t first, count;
    uint32_t support_count;
    bool oblique; // it has such contacts, so its plan depends on the loads and serves for one tick
    uint64_t floats;
} group_packs;

// How much of each array the plans take. A group's new plan goes at the end, and leaves its old one unused.
typedef struct plan_sizes {
    uint32_t packs, stacks, tiers, supports;
} plan_sizes;

// Motion records that hold a body's matrix of inertia.
#define INERTIA_PARTS(axes) ((size_t)2 * (axes)-2)

// What the substeps of a tick find out about a stack.
enum {
    STACK_DUE = 1 << 0,      // it is swept in this substep
    STACK_BUSY = 1 << 1,     // and in all the others
    STACK_KICKED = 1 << 2,   // this sweep has thrown a body
    STACK_JOLTED = 1 << 3,   // this sweep has stopped an impact
    STACK_ACCEPTED = 1 << 4, // this sweep is kept
    STACK_ACTIVE = 1 << 5,   // it is not still, so it is swept in this tick and then projected
    STACK_PREDICTED = 1 << 6 // while it is busy, its goals allow for what it will miss them by
};

// Twice the energy that a sweep has added to a stack, less a tolerance.
typedef enum gain {
    GAIN_OFF_GOALS,  // that of its bodies' distances from their goals
    GAIN_OVER_START, // that of their speeds over the ground, if it is predicted
    GAIN_OVER_FREE,  // the same, over what they would have with no contacts
    GAIN_COUNT
} gain;

typedef struct stack_state {
    uint32_t flags;
    float gain[GAIN_COUNT];
    atomic_bool unsettled; // set by prepare, for which any worker may have its supports
} stack_state;

typedef struct stacks {
    const environment *env;
    const struct stack_kernels *kernels;
    bool marked; // `marks` are the last tick's, and the plans were made from them. Otherwise there are no
                 // stacks
    float up[3];
    ARRAY(uint32_t) marks; // by lane of the schedule; see kernels.h

    plan_sizes used;
    ARRAY(group_packs) groups;
    ARRAY(pack) packs;
    ARRAY(tier) tiers;
    ARRAY(support) supports;
    ARRAY(stack_state) states;
    // By lane of the schedule: 0, or for a support twice its stack + 2, plus 1 if its side B is on top.
    ARRAY(uint32_t) supported;
    // By lane of a tier, or of a support. An empty lane repeats another. Bodies are as lane_body has them.
    ARRAY(uint32_t) body, stack_of, lower;
    ARRAY(size_t) contact_at[2]; // in the front and the back pieces of the group's bundles

    bool borrows;
    ARRAY(float) own_share; // by row, if it borrows: a body's mass over the mass that it is solved with
} stacks;

typedef struct stacks_view {
    const environment *env;
    const tick_params *params;
    const tasks *tasks;
    const bodies *bodies;
    const contacts *contacts; // with the patches in their leaders' records
    const schedule *schedule;
    stacks *stacks;
    const uint32_t *jointed; // by row: 1 if it has a joint to another dynamic body. Null without joints
} stacks_view;

// Once a tick. Only the groups whose lanes or marks have changed get a new plan.
abut_status abut_find_stacks(const stacks_view *view, scope scratch);
void abut_release_stacks(stacks *stacks);

// Null if the group has no stacks.
static inline const group_packs *packs_of(const stacks *stacks, const schedule *schedule, const group *group)
{
    const group_packs *packs =
        stacks->marked ? stacks->groups.items + (group - schedule->groups.items) : NULL;
    return packs && packs->count ? packs : NULL;
}

// Whether any of these packs will be swept in the next substep.
static inline bool are_busy(const stacks *stacks, const group_packs *packs)
{
    uint32_t flags = 0;
    for (uint32_t i = 0; i < packs->count; i++)
        flags |= stacks->packs.items[packs->first + i].flags;
    return flags & STACK_BUSY;
}

#endif

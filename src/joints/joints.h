// The joints as the caller adds them, and the table of those that last from tick to tick. Each tick
// overwrites the last one's list and notes whether that changed it, so a list that repeats costs only the
// comparison.
#ifndef ABUT_JOINTS_JOINTS_H
#define ABUT_JOINTS_JOINTS_H

#include "base/arena.h"
#include "base/id_map.h"
#include "base/params.h"
#include "bodies/bodies.h"
#include "joint.h"

typedef struct joint_list {
    ARRAY(joint) all;
    uint32_t count;
} joint_list;

typedef struct partner_rows {
    uint32_t row[2]; // NONE where there is room
} partner_rows;

typedef struct joints {
    const environment *env;
    ARRAY(joint_input) given;
    ARRAY(uint32_t) given_row[2];
    uint32_t given_count;
    bool changed; // since the table was last made to match
    // If has_apart, the given joints that do not collide. Each is among the partners of one of its two rows,
    // or if both have no room, in the map.
    ARRAY(partner_rows) partners;
    uint32_t partnered_rows;
    id_map apart;
    bool has_apart;
    ARRAY(uint64_t) removed;
    uint32_t removed_count;

    // The `matched` joints that were given, in their order and with any that are set aside, and then those
    // that were kept. Their rows hold only from the match until the end of its tick.
    joint_list table, spare;
    uint32_t matched, fault_count;
    id_map by_id;            // during a match
    ARRAY(joint_end) ends;   // two for each joint of the table
    ARRAY(float) pulls;      // for each: the square of its linear impulse, or 0 if it is set aside
    ARRAY(uint32_t) ties;    // the two rows of each joint that is not set aside
    ARRAY(uint32_t) motored; // those that have a motor with a speed
    ARRAY(uint32_t) jointed; // see jointed_rows
    uint32_t tie_count, motored_count;
} joints;

// input.c. A call that fails adds nothing.
abut_status abut_append_joints(joints *joints, const bodies *bodies, const abut_joints *given,
                               uint32_t count);
abut_status abut_reserve_removed_joints(joints *joints, uint32_t count);
// There is room for it.
static inline void add_removed_joint(joints *joints, uint64_t id)
{
    joints->removed.items[joints->removed_count++] = id;
}
static inline void open_joints(joints *joints) { joints->given_count = 0; }

// For the pair finder, once the tick has all its joints. The second tells whether one keeps these rows apart.
abut_status abut_index_apart(joints *joints);
static inline uint64_t key_of_rows(uint32_t a, uint32_t b)
{
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}
static inline bool are_apart(const joints *joints, uint32_t a, uint32_t b)
{
    if (a >= joints->partnered_rows || b >= joints->partnered_rows)
        return false;
    const uint32_t *of_a = joints->partners.items[a].row, *of_b = joints->partners.items[b].row;
    return (of_a[0] == b) | (of_a[1] == b) | (of_b[0] == a) | (of_b[1] == a) |
           (joints->apart.count && of_a[1] != NONE && of_b[1] != NONE &&
            find_id(&joints->apart, key_of_rows(a, b)) != NONE);
}

// table.c. Once the bodies are checked: brings the table up to date, and wakes the bodies of each joint that
// is new, changed or gone. `same_bodies` is whether their rows, types and faults are those of the last match.
abut_status abut_match_joints(joints *joints, bodies *bodies, bool same_bodies, scope scratch,
                              uint32_t *changes);
// By row: 1 if the body is dynamic and has a joint to another that is. Null without joints.
static inline const uint32_t *jointed_rows(const joints *joints)
{
    return joints->tie_count ? joints->jointed.items : NULL;
}
// After the solve: keeps the bodies of running motors from falling asleep.
void abut_keep_motors_awake(const joints *joints, bodies *bodies);

// Between matches: makes room for more kept joints, adds one, and takes one out by moving the last to its
// place.
abut_status abut_reserve_kept_joints(joints *joints, uint32_t more);
void abut_add_kept_joint(joints *joints, const joint *kept);
void abut_take_out_joint(joints *joints, uint32_t index);

// tension.c. Before the solve: gives inertia to each body that the pull of its joints would otherwise set
// shaking.
abut_status abut_steady_jointed_bodies(const joints *joints, const tick_params *params, bodies *bodies,
                                       scope scratch);

// Drops every joint, and keeps the memory.
void abut_clear_joints(joints *joints);
void abut_release_joints(joints *joints);

#endif

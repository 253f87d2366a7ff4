#include "base/changes.h"
#include "bodies/ids.h"
#include "bodies/sleep.h"
#include "joints.h"

// In place of an index in `by_id`, and of a source.
#define REMOVED_JOINT (NONE - 1)
#define SHARED_ID (NONE - 2)

typedef struct matching {
    joints *joints;
    bodies *bodies;
    uint32_t *source; // by given joint: its index in the table, or NONE if it is new
    bool *continues;  // by index in the table: it was given again
    uint32_t changes;
} matching;

static bool can_be_kept(const bodies *bodies, const uint32_t row[2])
{
    if (row[0] == NONE || row[1] == NONE)
        return false;
    const uint32_t a = bodies->flags.items[row[0]], b = bodies->flags.items[row[1]];
    return a & b & BODY_STATIONARY && !((a | b) & BODY_FAULT);
}

static bool is_current(const joints *joints, const bodies *bodies)
{
    bool current = !joints->changed && joints->given_count == joints->matched && joints->removed_count == 0;
    for (uint32_t i = joints->matched; current && i < joints->table.count; i++)
        current = can_be_kept(bodies, joints->table.all.items[i].row);
    return current;
}

static bool has_same_ids(const joints *joints)
{
    bool same = joints->given_count == joints->matched && joints->fault_count + joints->removed_count == 0;
    for (uint32_t i = 0; same && i < joints->matched; i++)
        same = joints->given.items[i].id == joints->table.all.items[i].input.id;
    return same;
}

static abut_status find_sources(const matching *match)
{
    joints *joints = match->joints;
    id_map *map = &joints->by_id;
    const bool same = has_same_ids(joints);
    clear_ids(map);
    TRY(abut_reserve_ids(map, joints->env, same ? 0 : joints->given_count + joints->removed_count));
    for (uint32_t i = 0; i < joints->removed_count; i++)
        put_id(map, joints->removed.items[i], REMOVED_JOINT);
    for (uint32_t i = 0; i < joints->given_count; i++) {
        match->source[i] = same ? i : NONE;
        if (same) {
            match->continues[i] = true;
            continue;
        }
        const uint32_t twin = find_id(map, joints->given.items[i].id);
        if (twin < joints->given_count)
            match->source[twin] = match->source[i] = SHARED_ID;
        put_id(map, joints->given.items[i].id, i);
    }
    for (uint32_t old = 0; !same && old < joints->table.count; old++) {
        const joint *own = &joints->table.all.items[old];
        const uint32_t given = own->fault ? NONE : find_id(map, own->input.id);
        match->continues[old] = given < joints->given_count && match->source[given] == NONE;
        if (match->continues[old])
            match->source[given] = old;
    }
    return ABUT_OK;
}

static void wake_bodies(matching *match, const joint_input *input)
{
    for (size_t side = 0; match->bodies->has_sleepers && side < 2; side++) {
        const uint32_t row = abut_row_of(match->bodies, input->body[side]);
        if (row != NONE)
            disturb(match->bodies, row, ABUT_WOKE_JOINT, input->id);
        match->changes |= CHANGED_MOTION;
    }
}

static bool has_same_rows(uint32_t axes, const joint *a, const joint *b)
{
    return a->input.kind == b->input.kind && same_bytes(a->input.body, b->input.body, sizeof a->input.body) &&
           (a->joint_class == b->joint_class ||
            form_of(axes, a->joint_class).locked == form_of(axes, b->joint_class).locked);
}

// A joint that takes another class keeps the forces of its locked rows.
static void take_input(const matching *match, uint32_t index, const joint *old, joint *own)
{
    const environment *env = match->joints->env;
    const uint32_t axes = env->dimension->axes;
    *own = (joint){.input = match->joints->given.items[index]};
    own->fault = match->source[index] == SHARED_ID ? ABUT_FAULT_JOINT_ID : abut_check_joint(env, &own->input);
    own->joint_class = abut_class_of_joint(axes, &own->input);
    if (old && has_same_rows(axes, own, old))
        memcpy(own->force, old->force,
               own->joint_class == old->joint_class ? sizeof own->force
                                                    : form_of(axes, own->joint_class).locked * sizeof(float));
}

static void add_given(matching *match, uint32_t index, joint *own)
{
    const joints *joints = match->joints;
    const uint32_t source = match->source[index], *flags = match->bodies->flags.items;
    const joint *old = source < joints->table.count ? &joints->table.all.items[source] : NULL;
    const bool same = old && same_bytes(&old->input, &joints->given.items[index], sizeof old->input);
    if (same)
        *own = *old;
    else
        take_input(match, index, old, own);
    for (size_t side = 0; side < 2; side++) {
        own->row[side] = joints->given_row[side].items[index];
        if (!own->fault && flags[own->row[side]] & BODY_FAULT)
            own->fault = ABUT_FAULT_JOINT_BODY;
        if (flags[own->row[side]] & BODY_NEW)
            memset(own->force, 0, sizeof own->force);
    }
    if (old && (!same || own->fault))
        wake_bodies(match, &old->input);
    if (!same && !own->fault)
        wake_bodies(match, &own->input);
    if (source != index || own->fault || own->joint_class != old->joint_class ||
        !same_bytes(own->row, old->row, sizeof own->row))
        match->changes |= CHANGED_JOINTS;
}

static void add_kept(matching *match, joint_list *list)
{
    const joints *joints = match->joints;
    for (uint32_t index = 0; index < joints->table.count; index++) {
        const joint *old = &joints->table.all.items[index];
        if (match->continues[index] || old->fault)
            continue;
        const uint32_t row[2] = {abut_row_of(match->bodies, old->input.body[0]),
                                 abut_row_of(match->bodies, old->input.body[1])};
        if (!can_be_kept(match->bodies, row) || find_id(&joints->by_id, old->input.id) != NONE) {
            wake_bodies(match, &old->input);
            continue;
        }
        match->changes |= index != list->count ? CHANGED_JOINTS : 0U;
        joint *own = &list->all.items[list->count++];
        *own = *old;
        memcpy(own->row, row, sizeof row);
    }
}

static void list_ties(joints *joints, const bodies *bodies)
{
    memset(joints->jointed.items, 0, bodies->now->count * sizeof(uint32_t));
    joints->tie_count = joints->motored_count = joints->fault_count = 0;
    for (uint32_t index = 0; index < joints->table.count; index++) {
        const joint *own = &joints->table.all.items[index];
        joints->pulls.items[index] =
            own->fault ? 0 : squared_length(own->impulse, joints->env->dimension->axes);
        for (size_t side = 0; side < 2; side++) {
            const float *anchor = own->input.anchor[side];
            joints->ends.items[(size_t)2 * index + side] =
                (joint_end){{anchor[0], anchor[1], anchor[2]}, own->row[side]};
        }
        if (own->fault) {
            joints->fault_count++;
            continue;
        }
        memcpy(joints->ties.items + (size_t)2 * joints->tie_count++, own->row, sizeof own->row);
        if (is_dynamic(bodies->flags.items[own->row[0]]) && is_dynamic(bodies->flags.items[own->row[1]]))
            joints->jointed.items[own->row[0]] = joints->jointed.items[own->row[1]] = 1;
        if (abut_has_motor(joints->env->dimension->axes, own))
            joints->motored.items[joints->motored_count++] = index;
    }
}

abut_status abut_match_joints(joints *joints, bodies *bodies, bool same_bodies, scope scratch,
                              uint32_t *changes)
{
    if ((same_bodies || joints->table.count == 0) && is_current(joints, bodies))
        return ABUT_OK;
    matching match = {.joints = joints, .bodies = bodies};
    TRY(TAKE(&scratch, match.source, joints->given_count));
    TRY(TAKE_ZEROED(&scratch, match.continues, joints->table.count));
    TRY(find_sources(&match));
    uint64_t most = joints->given_count;
    for (uint32_t index = 0; index < joints->table.count; index++)
        most += !match.continues[index];
    TRY(RESERVE(joints->env, joints->spare.all, most));
    TRY(RESERVE(joints->env, joints->ends, 2 * most));
    TRY(RESERVE(joints->env, joints->pulls, most));
    TRY(RESERVE(joints->env, joints->ties, 2 * most));
    TRY(RESERVE(joints->env, joints->motored, most));
    TRY(RESERVE(joints->env, joints->jointed, bodies->now->count + 1));

    joint_list made = joints->spare;
    for (made.count = 0; made.count < joints->given_count; made.count++)
        add_given(&match, made.count, &made.all.items[made.count]);
    add_kept(&match, &made);
    *changes |= match.changes | (made.count != joints->table.count || !same_bodies ? CHANGED_JOINTS : 0U);
    joints->spare = joints->table;
    joints->table = made;
    joints->has_apart &= !joints->changed && joints->given_count == joints->matched;
    joints->matched = joints->given_count;
    joints->removed_count = 0;
    joints->changed = false;
    list_ties(joints, bodies);
    return ABUT_OK;
}

void abut_keep_motors_awake(const joints *joints, bodies *bodies)
{
    for (uint32_t i = 0; i < joints->motored_count; i++) {
        const joint *own = &joints->table.all.items[joints->motored.items[i]];
        for (size_t side = 0; side < 2 && abut_is_running(joints->env->dimension->axes, own); side++)
            hold_awake(bodies, own->row[side], ABUT_AWAKE_MOTOR, own->input.id);
    }
}

abut_status abut_reserve_kept_joints(joints *joints, uint32_t more)
{
    return RESERVE(joints->env, joints->table.all, (uint64_t)joints->table.count + more);
}

// The next match finds every joint by its id.
static void unsettle(joints *joints)
{
    joints->changed = true;
    joints->matched = NONE;
}

void abut_add_kept_joint(joints *joints, const joint *kept)
{
    joints->table.all.items[joints->table.count++] = *kept;
    unsettle(joints);
}

void abut_take_out_joint(joints *joints, uint32_t index)
{
    joints->table.all.items[index] = joints->table.all.items[--joints->table.count];
    unsettle(joints);
}

void abut_clear_joints(joints *joints)
{
    joints->given_count = joints->removed_count = joints->table.count = joints->matched = 0;
    joints->fault_count = joints->tie_count = joints->motored_count = 0;
    joints->has_apart = false;
}

void abut_release_joints(joints *joints)
{
    RELEASE(joints->env, joints->given);
    RELEASE(joints->env, joints->given_row[0]);
    RELEASE(joints->env, joints->given_row[1]);
    RELEASE(joints->env, joints->partners);
    RELEASE(joints->env, joints->removed);
    RELEASE(joints->env, joints->table.all);
    RELEASE(joints->env, joints->spare.all);
    RELEASE(joints->env, joints->ends);
    RELEASE(joints->env, joints->pulls);
    RELEASE(joints->env, joints->ties);
    RELEASE(joints->env, joints->motored);
    RELEASE(joints->env, joints->jointed);
    abut_release_ids(&joints->by_id, joints->env);
    abut_release_ids(&joints->apart, joints->env);
    *joints = (struct joints){.env = joints->env};
}

// Merges the manifolds of a body pair's leaves, where their normals and materials agree, into patches that
// have no more points than any other manifold (after Jolt's manifold reduction).
//
// Nothing of a patch lasts. Each leaf keeps its own manifold and warm start. For the length of the solve the
// patch takes the record of one of them, its leader, and the others take no lane. Then each has its share of
// the impulses back.
#ifndef ABUT_COMPOSITES_MERGE_H
#define ABUT_COMPOSITES_MERGE_H

#include "base/arena.h"
#include "base/params.h"
#include "contacts/list_slots.h"

enum {
    NO_PATCH_POINT = UINT8_MAX
};

// A leaf's contact, as part of a patch.
typedef struct member {
    uint32_t slot, patch;
    uint8_t point[MAX_POINTS]; // which of the patch's points each of its own is, or NO_PATCH_POINT
    bool touched;              // before the solve
} member;

typedef struct patch {
    uint32_t first, count; // its members
    uint32_t leader;       // the slot of one of them
} patch;

typedef struct merges {
    ARRAY(patch) patches;
    ARRAY(member) members;
    ARRAY(float) records;      // for each patch: its own, or while that is lent, its leader's
    ARRAY(uint32_t) by_report; // an index into `members`; that of a contact which is in no patch is stale
    uint32_t patch_count, member_count;
    ARRAY(uint64_t) load_ids; // the two bodies and the record of each load of the last tick; see loads.h
    ARRAY(float) load_records;
    uint32_t load_count;
    uint32_t merged_count; // contacts that take no lane because of a patch, asleep or not
    bool lent;             // the leaders hold the patches' manifolds
    bool unshared;         // the leaders hold the patches' impulses
} merges;

typedef struct merge_view {
    const environment *env;
    const tick_params *params;
    const bodies *bodies;
    const pairs *pairs;
    contacts *contacts;
    merges *merges;
} merge_view;

static inline uint32_t list_solid_leaves(const contacts *contacts, uint32_t *slots)
{
    const uint32_t wanted = CONTACT_LEAF | CONTACT_POINTS;
    return contacts->scans->list_by_state(contacts, wanted | CONTACT_OFF | CONTACT_SENSOR, wanted, slots);
}

// Makes the patches of the bodies that are awake, and gives the contacts the states that the schedule needs.
abut_status abut_merge_leaves(const merge_view *view, scope scratch);

static inline float *patch_record(const merges *merges, const dimension *dimension, size_t patch)
{
    return merges->records.items + patch * dimension->record_floats;
}

// Null for a contact that is in no patch.
static inline const member *member_of(const merges *merges, const contacts *contacts, uint32_t slot)
{
    if (merges->member_count == 0 || !(state_of(contacts, slot) & CONTACT_LEAF))
        return NULL;
    const uint32_t index = merges->by_report.items[contacts->head.items[slot].pair];
    return index < merges->member_count && merges->members.items[index].slot == slot
               ? &merges->members.items[index]
               : NULL;
}

static inline void drop_patches(merges *merges)
{
    merges->patch_count = merges->member_count = merges->merged_count = 0;
    merges->lent = merges->unshared = false;
}

void abut_release_merges(merges *merges, const environment *env);

#endif

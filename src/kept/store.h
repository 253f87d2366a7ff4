// The store holds the kept bodies that ticks do not need, with their contacts, where no pass walks them. Both
// bodies of a stored contact are stored, and so are a stored sleeper's whole island and all that holds it up.
//
// Nothing in the store changes: records are only added and removed. While the journal is on, it lists these
// edits and removed records stay where they are, so that the edits can be undone.
#ifndef ABUT_KEPT_STORE_H
#define ABUT_KEPT_STORE_H

#include "base/id_map.h"
#include "bodies/packed.h"
#include "contacts/parts.h"
#include "joints/joint.h"

// An "end" is a stored contact as one of its bodies has it: twice the contact's index, plus the side.
typedef struct stored_body {
    packed_body body;
    uint32_t root, next; // of a sleeper: the first of its island, and the next or NONE
    uint32_t first_end, contact_count;
    uint32_t next_free; // + 1
    bool live;
} stored_body;

// A stored joint is on its bodies' lists as a contact that has only its rows, and is added and removed as
// that.
typedef struct stored_contact {
    contact_parts parts;           // the rows in its head are indices of stored bodies
    uint32_t previous[2], next[2]; // ends of the same body, or NONE
    uint32_t next_free;            // + 1
    uint32_t joint;                // the one that it stands for, or NONE
    bool live;
} stored_contact;

typedef struct stored_joint {
    joint joint;
    uint32_t next_free; // + 1
} stored_joint;

typedef enum store_edit_kind {
    ADDED_BODY,
    REMOVED_BODY,
    ADDED_CONTACT,
    REMOVED_CONTACT
} store_edit_kind;

typedef struct store_edit {
    store_edit_kind kind;
    uint32_t index;
} store_edit;

static inline bool is_of_body(store_edit edit)
{
    return edit.kind == ADDED_BODY || edit.kind == REMOVED_BODY;
}

typedef struct record_pool {
    uint32_t used, live; // indices that were ever given out, and records that are in the store
    uint32_t first_free; // + 1
    uint32_t free_count;
} record_pool;

typedef struct store {
    const environment *env;
    ARRAY(stored_body) bodies;
    ARRAY(stored_contact) contacts;
    ARRAY(float) records;
    ARRAY(stored_joint) joints;
    record_pool body_pool, contact_pool, joint_pool;
    id_map by_id;
    id_map by_joint;            // to the contact that stands for it
    ARRAY(uint32_t) shape_uses; // by a handle's index: the sides of contacts that remember it
    uint32_t sleeper_count;
    uint32_t unheld_count; // contacts between two bodies that are not dynamic
    uint32_t present;      // the input fields that some body has, or has had
    uint32_t with;         // likewise, the optional arrays of the contacts
    bool has_colliders;    // likewise

    bool journalling;
    ARRAY(store_edit) journal;
    uint32_t journal_count;
} store;

// NONE if it is not stored.
static inline uint32_t find_stored(const store *store, uint64_t id) { return find_id(&store->by_id, id); }

static inline const float *stored_record(const store *store, size_t contact)
{
    return store->records.items + contact * store->env->dimension->record_floats;
}

// A contact as the table would hold it while that has this substep. The store always has the contact's own.
static inline contact_parts stored_parts(const store *store, uint32_t contact, float substep)
{
    contact_parts parts = store->contacts.items[contact].parts;
    const stored_body *bodies = store->bodies.items;
    const uint32_t flags = bodies[parts.head.row[0]].body.flags | bodies[parts.head.row[1]].body.flags;
    if (parts.sleep.substep == substep || !(flags & BODY_ASLEEP))
        parts.sleep.substep = 0;
    return parts;
}

static inline uint32_t next_end(const store *store, uint32_t end)
{
    return store->contacts.items[end / 2].next[end % 2];
}

// The body at a contact's other end.
static inline uint32_t other_body(const store *store, uint32_t end)
{
    return store->contacts.items[end / 2].parts.head.row[1 - end % 2];
}

// Whether an index is that of a true contact which is in the store.
static inline bool is_stored_contact(const store *store, uint32_t index)
{
    return store->contacts.items[index].live && store->contacts.items[index].joint == NONE;
}

// Null unless the index is that of a contact which is in the store, and stands for a joint.
static inline const joint *stored_joint_at(const store *store, uint32_t index)
{
    const stored_contact *own = &store->contacts.items[index];
    return own->live && own->joint != NONE ? &store->joints.items[own->joint].joint : NULL;
}

typedef struct store_room {
    uint32_t bodies, contacts, joints;
    uint32_t shape_indices; // above the index of every shape that the contacts remember
} store_room;

// Makes room to add this many records.
abut_status abut_reserve_store(store *store, store_room more);
// Makes room to remove this many.
abut_status abut_reserve_removals(store *store, uint64_t count);

// A sleeper joins the island of `root`, or with NONE starts one. A whole island is added at once.
uint32_t abut_store_body(store *store, const packed_body *body, uint32_t root);
void abut_store_contact(store *store, const contact_parts *parts, const float *record);
// Its rows are indices of stored bodies.
void abut_store_joint(store *store, const joint *own);
// A body has no contacts left when it is removed, and a whole island is removed at once.
void abut_unstore_body(store *store, uint32_t index);
void abut_unstore_contact(store *store, uint32_t index);

// Undoes the edits from `first` on.
void abut_undo_edits(store *store, uint32_t first);
// Drops the first `count` edits, which can then no longer be undone.
void abut_forget_edits(store *store, uint32_t count);

// Drops every record and edit, and keeps the memory.
void abut_clear_store(store *store);
// Moves the records to memory that just fits them. The journal is off. If this fails, nothing has changed.
abut_status abut_trim_store(store *store);
void abut_release_store(store *store);

#endif

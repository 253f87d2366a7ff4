// The lists that a schedule is made from, and the kernels that find them.
#ifndef ABUT_SCHEDULE_WORK_H
#define ABUT_SCHEDULE_WORK_H

#include "schedule.h"

// A contact that is solved, and the key of its batch: colour * CLASS_COUNT + class.
typedef struct entry {
    uint32_t slot, key;
} entry;

static inline bool is_overflow(uint32_t key) { return key >= COLOUR_COUNT * CLASS_COUNT; }

// Only these are sure to have two dynamic bodies.
static inline bool has_dynamic_colour(uint32_t key) { return key < DYNAMIC_COLOURS * CLASS_COUNT; }

typedef struct worklist {
    entry *entries;
    uint32_t *rows; // of the bodies that the tick moves
    uint32_t entry_count, row_count;
} worklist;

typedef struct contact_counts {
    uint32_t manifolds, overflow;
    uint32_t fresh; // entries that have no colour yet
    bool bounces;
} contact_counts;

// The items that both lists of a classify_kernel have room for.
static inline uint32_t classify_room(const schedule_view *view)
{
    return view->workers > 1 ? view->contacts->count : view->contacts->live;
}

// Makes an entry of each solid contact that is awake, lists in `fresh` the indices of those with no colour,
// and notes which colours each body has. Leaves each contact's assignment without a lane.
typedef void classify_kernel(const schedule_view *view, worklist *work, uint32_t *fresh,
                             contact_counts *counts);
// Makes an entry of each contact that is not as its assignment says, or has just gained or lost the need for
// a colour. False if there are more than `most`, or one is solid and not awake, or any contact may bounce.
// With helpers it needs room for an entry of every slot.
typedef bool changes_kernel(const schedule_view *view, uint32_t most, worklist *work);

typedef struct schedule_kernels {
    uint32_t lanes;
    uint32_t lane_floats[CLASS_COUNT][PIECE_COUNT]; // of a bundle, over its lanes
    classify_kernel *classify;
    changes_kernel *list_changes;
} schedule_kernels;

#endif

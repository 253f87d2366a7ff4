// A body that is squeezed hard has large warm starts on both sides, which cancel. When one side lets go, a
// pass takes no more off them than would bring the body up to that side's speed, so the body follows it and
// is thrown. So a heavy load that is released is taken out of the warm starts first, all along its path.
#ifndef ABUT_CONTACTS_UNLOAD_H
#define ABUT_CONTACTS_UNLOAD_H

#include "base/arena.h"
#include "base/params.h"
#include "contacts.h"

// It uses only what lasts of the bodies, so it serves before their rows move and before they are checked.
typedef struct unload_view {
    const tick_params *params;
    const bodies *bodies;
    contacts *contacts;
} unload_view;

// Whether a contact that was just clipped has a heavy load, and is opening fast from a side that is kinematic
// or much heavier. Between like bodies that is the common jostling of a pile.
bool abut_is_releasing(const unload_view *view, uint32_t slot);

// Each gives, in temporary memory, whether each row's warm starts were eased; or null if none were. The first
// is for the contacts that are releasing, and the second for those that are about to end. Leaves end whenever
// a body slides, so they count only `with_leaves`.
abut_status abut_unload_releasing(const unload_view *view, scope *scratch, const bool **eased);
abut_status abut_unload_ending(const unload_view *view, slot_list ending, bool with_leaves, scope *scratch,
                               const bool **eased);

typedef struct unloading {
    const unload_view *view;
    struct unloading_body *bodies; // by row
    bool *eased;                   // likewise
    uint32_t *slots, count, *room;
} unloading;

// For the contacts of the bodies that the check has just forgotten. Nothing may fail by then, so the memory
// is taken beforehand.
abut_status abut_open_unloading(const unload_view *view, scope *scratch, unloading *state);
void abut_unload_forgotten(unloading *state);

#endif

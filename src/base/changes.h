// What a stage has changed, as flags that it returns. Only the tick acts on them; see api/caches.c.
#ifndef ABUT_BASE_CHANGES_H
#define ABUT_BASE_CHANGES_H

typedef enum change {
    CHANGED_ROWS = 1 << 0,         // bodies were added, removed or reordered
    CHANGED_BODY_TYPES = 1 << 1,   // a body has another type, or was set aside or taken back
    CHANGED_DYNAMIC_SET = 1 << 2,  // a body is new, or became or stopped being dynamic
    CHANGED_BODY_FREEDOM = 1 << 3, // a body has other locks, or a kinematic one started or stopped
    CHANGED_MASSES = 1 << 4,       // a body has another mass or centre of mass
    CHANGED_BODY_HISTORY = 1 << 5, // a body is new or was forgotten, so its contacts inherit nothing
    CHANGED_MOTION = 1 << 6,       // some body can move or wake in this tick
    CHANGED_AWAKE_SET = 1 << 7,    // an island woke or fell asleep
    CHANGED_IDS = 1 << 8,          // ids that were duplicates may now name other rows
    CHANGED_SHAPES = 1 << 9,       // a shape was destroyed
    CHANGED_PAIRS = 1 << 10,       // a new list of pairs was looked up
    CHANGED_LINKS = 1 << 11,       // the caller's links differ from the last tick's
    CHANGED_EDITS = 1 << 12,       // the caller edited contacts
    CHANGED_SOLVED_SET = 1 << 13,  // a contact gained or lost its points, or needs another kernel
    CHANGED_SLOTS = 1 << 14,       // the contacts were moved to other slots
    CHANGED_TOUCHES = 1 << 15,     // a solved contact began or stopped touching
    CHANGED_INPUT_SET = 1 << 16,   // a tick of no length overwrote the set that held the last results
    CHANGED_WORLD = 1 << 17,       // a tick was abandoned half way, or the world was cleared or restored
    CHANGED_ROW_MAP = 1 << 18,     // like CHANGED_ROWS, but bodies.last_row tells all that happened
    CHANGED_JOINTS = 1 << 19 // a joint was added or has gone, or ties other bodies, or needs another kernel
} change;

#endif

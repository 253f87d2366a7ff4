// Which body stands on which. A body bears others if it stands on a face's worth of points, which are all on
// the ground or on bodies that bear, and slips on none. Its level is its longest way down.
#ifndef ABUT_STACKS_LEVELS_H
#define ABUT_STACKS_LEVELS_H

#include "stacks.h"

// A marked contact. Its bodies are solver bodies of the group.
typedef struct stance {
    uint32_t upper, lower;
    uint32_t lane, batch;
    uint32_t next; // with the same lower body, or 0; counted from 1
    uint8_t mark;
    bool on_ground;
    bool supports; // the lower body is the ground, or bears
} stance;

typedef struct standing_body {
    uint32_t level;    // 0 if nothing supports it
    uint32_t waiting;  // its stances that are not decided yet; those in a cycle never are
    uint32_t first;    // of the stances on it, as in stance.next
    uint32_t stack;    // another body of its stack, on the way to the one that names it
    uint32_t supports; // how many it has
    uint8_t points;    // of those, up to the number that make a face
    bool slips, carries;
} standing_body;

// Of one group.
typedef struct levels {
    const group *group;
    uint32_t last_batch;      // of the group's
    const uint32_t *previous; // by batch: the one before it in the group, or NONE
    stance *stances;          // each body's are in an order that depends on no row, slot or lane
    uint32_t stance_count;
    standing_body *bodies; // the group's own
    bool oblique;          // some contact has that mark
} levels;

// Fills in all but the first three members.
abut_status abut_find_levels(const stacks_view *view, scope *scratch, levels *levels);

// A body that is alone on the ground needs no sweep.
static inline bool is_stacked(const standing_body *body)
{
    return body->waiting == 0 && (body->level > 1 || body->carries);
}

static inline uint32_t stack_root(standing_body *bodies, uint32_t body)
{
    while (bodies[body].stack != body)
        body = bodies[body].stack = bodies[bodies[body].stack].stack;
    return body;
}

#endif

// The kernels of rigid stacks, and what they see. Each back end has its own.
#ifndef ABUT_STACKS_KERNELS_H
#define ABUT_STACKS_KERNELS_H

#include "stacks.h"

// A contact's mark is 0 unless one of its bodies stands on the other, or it is MARK_OBLIQUE alone.
enum {
    MARK_POINTS = 3, // how many it has, up to the number that make a face
    MARK_UPPER_B = 4,
    MARK_SLIPS = 8,
    MARK_MOVING = 16, // it is with a kinematic body that moves
    MARK_OBLIQUE = 32 // its normal is neither vertical nor horizontal
};

// Marks the contacts of a batch, and gives whether any mark has changed. If `recalls`, a recycled contact
// still has the normal and the points that it was marked with.
typedef bool mark_kernel(const stacks_view *view, const batch *batch, bool recalls);

// A pack, in the workspace of its group.
typedef struct pack_run {
    const tick_params *params;
    const stacks *stacks;
    pack *pack;
    // Motion and mass records, by solver body.
    float *velocity, *saved, *delta;
    const float *before; // the velocity as the substep began
    const float *mass;
    float *passed;        // what one level hands to the next: one array, and room for INERTIA_PARTS more
    size_t motion_floats; // in each of those
    float *piece[2];
    float *room; // for the group's stacks
} pack_run;

typedef void pack_kernel(const pack_run *run);

typedef enum pack_step {
    PACK_LOAD,        // before the first sweep
    PACK_SWEEP,       // before the push
    PACK_FORGET_JOLT, // after the relax pass
    PACK_PROJECT,     // before the bodies are moved
    PACK_STEP_COUNT
} pack_step;

// Consecutive values of a contact's bundle. The arrays are for one point, and for a patch.
typedef struct bundle_span {
    piece piece;
    uint8_t first[2], count[2];
} bundle_span;

// Where a dimension keeps what the sweep changes.
typedef struct bundle_layout {
    bundle_span start, separation, impulse, friction, twist;
} bundle_layout;

struct bundle_lanes;
struct support_rows;
// Fills a support's geometry and friction from its contacts' bundles.
typedef void rows_kernel(const struct bundle_lanes *lanes, const struct support_rows *rows);

typedef struct stack_kernels {
    uint32_t tier_floats, support_floats; // of room for one lane
    mark_kernel *mark;
    pack_kernel *step[PACK_STEP_COUNT];
    rows_kernel *read_rows;
    bundle_layout layout;
} stack_kernels;

#endif

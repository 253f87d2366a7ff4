// Following a pair along its path, to its time of impact.
#ifndef ABUT_COLLIDE_SWEEP_H
#define ABUT_COLLIDE_SWEEP_H

#include "approach.h"

// A dimension's part of a sweep. It is the first member of that dimension's own state.
typedef struct sweeper {
    // Clips the pair as it will be at `time`, with B pushed against the kept normal by `push`.
    void (*sample)(struct sweeper *sweeper, const wide *time, const wide *push, wide_sample *sample);
    // Keeps the latest manifold in these lanes.
    void (*keep)(struct sweeper *sweeper, uint32_t lanes);
    size_t points;
    wide_approach approach;
    wide start;
    wide_mask wanted; // lanes whose next sample is used; the others may be skipped
    bool redirected;  // the path follows a hard hit, and begins at `start`
} sweeper;

typedef struct wide_swept {
    wide separation[MAX_POINTS]; // of the kept manifold, taken back to the start of the tick
    wide shift;                  // along the normal, to keep its anchors midway
    wide time;                   // of the kept manifold
    wide_mask hit;
} wide_swept;

// `first` is the sample at the start of the path, whose manifold is the latest.
void KERNEL(abut_sweep)(const tick_params *params, sweeper *sweeper, const wide_sample *first,
                        wide_swept *swept);

// The centre of a swept pair's smaller shape, as the kept manifold has it.
typedef struct wide_centre {
    wide height;       // over the other shape
    wide closing, lag; // as in a sample
    wide_mask exposed; // the manifold's points are all to one side of it
} wide_centre;

// Whether the centre of mass is guarded in place of the shape's centre, which may swing round it.
INLINE wide_mask guards_mass(const tick_params *params, const wide_approach *approach, size_t side)
{
    return mask_and(whirls(params, approach),
                    wide_less(approach->extent[side], wide_times(2, approach->reach[side])));
}

// A bullet that hits off centre spins so fast that its points no longer stand for it, and its centre goes on
// through the wall. Gives the separation of a point that keeps the centre out, or NO_POINT.
void KERNEL(abut_guard_centre)(const tick_params *params, sweeper *sweeper, const wide_swept *swept,
                               const wide_centre *centre, wide *separation);

#endif

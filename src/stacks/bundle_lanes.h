// The contacts of a support lie in the solver's bundles, each in a lane of its own bundle. These calls copy
// their values between there and the support's lanes.
#ifndef ABUT_STACKS_BUNDLE_LANES_H
#define ABUT_STACKS_BUNDLE_LANES_H

#include "base/lanes.h"
#include "kernels.h"

typedef struct bundle_lanes {
    const pack_run *run;
    support support;
    size_t first; // lane, of the plan's supports
} bundle_lanes;

// For the span of a struct's field, or of an array by point that follows the struct and `before` others.
#define WIDES(bytes) ((uint8_t)((bytes) / (sizeof(wide))))
#define FIELD_SPAN(piece, type, field)                                           \
    {                                                                            \
        piece, {WIDES(offsetof(type, field)), WIDES(offsetof(type, field))},     \
        {                                                                        \
            WIDES(sizeof(((type *)0)->field)), WIDES(sizeof(((type *)0)->field)) \
        }                                                                        \
    }
#define POINTS_SPAN(piece, type, before, points)                                                          \
    {                                                                                                     \
        piece, {WIDES(sizeof(type)) + (before), WIDES(sizeof(type)) + (before) * (points)}, { 1, points } \
    }

// Gives as many values as a patch has. They are `absent` in empty lanes, and where one point has none.
void KERNEL(abut_fetch_span)(const bundle_lanes *lanes, const bundle_span *span, float absent, wide *values);
// For the lanes in `which`.
void KERNEL(abut_put_span)(const bundle_lanes *lanes, const bundle_span *span, uint32_t which,
                           const wide *values);

#endif

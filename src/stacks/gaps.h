// The gaps of a support's points, as the sweep sees them. A point that is about to touch lands: it is stopped
// where it is, and the projection then closes its gap. Its gap here is FLT_MIN.
#ifndef ABUT_STACKS_GAPS_H
#define ABUT_STACKS_GAPS_H

#include "jacobian.h"

INLINE wide_mask closes(const pack_run *run, wide gap, wide speed)
{
    return wide_at_most(gap, wide_positive_part(wide_times(-LANDING_SUBSTEPS * run->params->h, speed)));
}

// A gap also has to make up for what the lower body falls in that time, or a stack that falls as a whole
// would land all at once.
INLINE void widen_gaps(const pack_run *run, const tier_bodies *tier, const support_rows *rows, size_t axes)
{
    wide lower[MAX_FREEDOMS], speed[MAX_ROWS];
    gather_lower(rows, run->before, lower, axes);
    FOR_EACH (i, FREEDOMS(axes))
        lower[i] =
            wide_keep(mask_of_bits(rows->contacts.support.dynamic), wide_sub(tier->ground[i], lower[i]));
    along_rows(rows, lower, speed, axes);
    FOR_EACH (i, POINTS(axes))
        rows->gap[i] =
            wide_add(rows->gap[i],
                     wide_keep(wide_is_positive(rows->gap[i]),
                               wide_times(LANDING_SUBSTEPS * run->params->h, wide_positive_part(speed[i]))));
}

// A face that touches at one edge lands its other points by the body's own speed. The load that it has been
// passed would make it seem to rock back.
INLINE void land_faces(const pack_run *run, const tier_bodies *tier, const support_rows *rows, size_t axes)
{
    wide own[MAX_FREEDOMS], speed[MAX_ROWS];
    gather_motion(run->before, tier->body, own, axes);
    FOR_EACH (i, FREEDOMS(axes))
        own[i] = wide_sub(own[i], tier->ground[i]);
    along_rows(rows, own, speed, axes);
    const wide_mask touches = wide_equal(least_of(rows->gap, POINTS(axes)), wide_zero());
    FOR_EACH (i, POINTS(axes))
        rows->gap[i] = wide_select(mask_and(touches, closes(run, rows->gap[i], speed[i])),
                                   wide_min(rows->gap[i], wide_splat(FLT_MIN)), rows->gap[i]);
}

// Gives the least gap.
INLINE wide fetch_support(const pack_run *run, const tier_bodies *tier, const support_rows *rows, size_t axes)
{
    fetch_impulses(rows, rows->impulse, axes);
    fetch_values(rows, &layout_of(run)->separation, NO_POINT, rows->gap);
    FOR_EACH (i, POINTS(axes))
        rows->gap[i] = wide_positive_part(rows->gap[i]);
    const wide least = least_of(rows->gap, POINTS(axes));
    wide_mask apart = mask_splat(false);
    FOR_EACH (i, POINTS(axes))
        apart = mask_or(apart, mask_and(wide_is_positive(rows->gap[i]), wide_is_point(rows->gap[i])));
    if (mask_any(apart)) {
        widen_gaps(run, tier, rows, axes);
        land_faces(run, tier, rows, axes);
    }
    return least;
}

#endif

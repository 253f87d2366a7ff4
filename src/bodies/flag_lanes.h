// The tests of bodies.h on flags, across lanes.
#ifndef ABUT_BODIES_FLAG_LANES_H
#define ABUT_BODIES_FLAG_LANES_H

#include "base/lanes.h"
#include "bodies.h"

INLINE wide_mask wide_is_awake(wide_word flags)
{
    return word_matches(flags, BODY_TYPE | BODY_FAULT | BODY_ASLEEP, ABUT_DYNAMIC);
}

INLINE wide_mask wide_is_inactive(wide_word flags)
{
    return word_matches(flags, BODY_STATIONARY | BODY_MOVING | BODY_DISTURBED, BODY_STATIONARY);
}

#endif

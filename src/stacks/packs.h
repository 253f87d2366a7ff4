// Lays the stacks out in lanes.
#ifndef ABUT_STACKS_PACKS_H
#define ABUT_STACKS_PACKS_H

#include "levels.h"

// Appends the plan of the levels' group. It uses the levels up.
abut_status abut_make_packs(const stacks_view *view, const levels *levels, scope scratch);

#endif

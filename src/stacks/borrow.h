// Borrowed inertia: a light body that is squeezed by a heavy load is solved as if it were heavier, so that
// the springs and the iterations can bear that load in any heap. Its weight and its other forces stay its
// own.
#ifndef ABUT_STACKS_BORROW_H
#define ABUT_STACKS_BORROW_H

#include "stacks.h"

// Once a tick: sets stacks.borrows and stacks.own_share.
abut_status abut_borrow_inertia(const stacks_view *view, scope scratch);

#endif

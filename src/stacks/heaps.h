// Tells heaps from stacks. The projection knows only a body's supports. In a heap it would move bodies
// against their neighbours, which would press them back, and the heap would never rest. So a heap is left to
// the springs.
#ifndef ABUT_STACKS_HEAPS_H
#define ABUT_STACKS_HEAPS_H

#include "levels.h"

// Takes the oblique contacts out of the stances, and then the stances of every heap.
abut_status abut_drop_heaps(const stacks_view *view, levels *levels, scope scratch);

#endif

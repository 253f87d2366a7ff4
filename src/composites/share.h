// Lends the patches to the solver, and shares their impulses out among their members again. A member has the
// normal impulses of its own points, and of the friction a part in proportion to those.
#ifndef ABUT_COMPOSITES_SHARE_H
#define ABUT_COMPOSITES_SHARE_H

#include "contacts/manifold_view.h"
#include "merge.h"

// Puts each patch in its leader's record, where the solver prepares its rows from. Does nothing if it is
// there.
void abut_lend_patches(const merge_view *view);
// Gives the leaders their own manifolds back. They keep the patches' impulses. Likewise.
void abut_return_manifolds(const merge_view *view);
// The same, for patches that were not solved and so have nothing to share.
void abut_cancel_patches(const merge_view *view);
// After the solve, or when the tick is abandoned: gives each member its warm start. Likewise.
void abut_share_impulses(const merge_view *view);

// Decides which of a patch's members touch, from the tick's impulse on each of its points, and writes their
// loads by report. True if any has toggled.
bool abut_share_loads(const merge_view *view, const patch *patch, const float impulse[MAX_POINTS],
                      float *loads);
// Has the members that just fell asleep remember their materials.
void abut_note_sleeping_members(const merge_view *view);

// Gives a member's manifold the normal of its patch, and its share of the tick's impulses.
void abut_view_share(const dimension *dimension, const member *member, bool leads, const manifold_view *patch,
                     manifold_view *own);

#endif

// Each leaf's contact carries its own warm start from tick to tick. But a patch that slides leaves some of
// its leaves behind, and their loads with them. Its friction, which acts at the centre of the last load,
// would then pull to one side. So the loads of body pairs that have a patch are noted before any contact
// ends, and are dealt out again if some are lost.
#ifndef ABUT_COMPOSITES_LOADS_H
#define ABUT_COMPOSITES_LOADS_H

#include "patch.h"

// Before the look-up.
abut_status abut_note_loads(const merge_view *view, scope scratch);

// For the bodies whose warm starts were eased on purpose. `eased` is by row, or null.
void abut_drop_noted_loads(const merge_view *view, const bool *eased);

// `slots` are the solid leaves of one body pair. The pairs must come in the order of their ids, with a
// `cursor` that starts at 0.
void abut_restore_loads(const merge_view *view, const pair_motion *motion, const uint32_t *slots,
                        uint32_t count, uint32_t *cursor);

#endif

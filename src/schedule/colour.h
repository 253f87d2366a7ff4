// Graph colouring. A contact keeps its colour for as long as it has points, and new ones are coloured in
// the order of their keys, so the colours depend on nothing but the ids and the history.
#ifndef ABUT_SCHEDULE_COLOUR_H
#define ABUT_SCHEDULE_COLOUR_H

#include "work.h"

// Lists the entries, and gives a colour to those that lack one.
abut_status abut_colour_contacts(const schedule_view *view, worklist *work, scope scratch);
// Colours the entries at these indices, which it sorts. If it fails, it has coloured none.
abut_status abut_colour_fresh(const schedule_view *view, const worklist *work, uint32_t *fresh,
                              uint32_t count, scope scratch);

#endif

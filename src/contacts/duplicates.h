// Pairs of one tick that name the same contact.
#ifndef ABUT_CONTACTS_DUPLICATES_H
#define ABUT_CONTACTS_DUPLICATES_H

#include "update.h"

// Negative if the first is to be used, positive if the second is, and 0 if they hold the same.
int abut_rank_duplicates(const lookup_view *view, sorted_pair first, sorted_pair second);

// After the look-up: counts the duplicates that differ from the copy that is used, and names the first in the
// message.
void abut_count_conflicts(const lookup_view *view);

#endif

// Giving proxies their boxes, and their places in the trees.
#ifndef ABUT_FINDER_PLACE_H
#define ABUT_FINDER_PLACE_H

#include "finder.h"

// Makes the boxes of the proxies that are due, and lists the live ones. Gives the farthest that a point of
// any moves within the tick.
float abut_bound_due(const finder_view *view);

// Puts each due proxy that has moved into its tree, and leaves only those in the list.
abut_status abut_update_trees(const finder_view *view, scope scratch);

// If the live proxies are far from the trees' origin, moves that to them, and empties the trees.
bool abut_follow_live_proxies(const finder_view *view);

#endif

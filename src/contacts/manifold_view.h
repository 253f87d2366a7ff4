// A contact's record, unpacked into one form for both dimensions. 2D is the plane z = 0.
#ifndef ABUT_CONTACTS_MANIFOLD_VIEW_H
#define ABUT_CONTACTS_MANIFOLD_VIEW_H

#include "base/dimension.h"

// What a manifold does to B in some span of time.
typedef struct contact_impulses {
    float normal[MAX_POINTS];
    float friction[3], twist, rolling[3];
} contact_impulses;

typedef struct manifold_view {
    uint32_t count;
    float normal[3];
    float base[2][3];            // the first point, from each centre of mass
    float offset[MAX_POINTS][3]; // from the first point
    float separation[MAX_POINTS];
    uint32_t feature[MAX_POINTS];
    contact_impulses last, total;
    float friction_offset[3]; // from the first point
    float friction_gap;       // friction acts on each surface, this far from the midpoint
} manifold_view;

// The same manifold with A and B swapped.
void abut_flip_view(manifold_view *view);
// The world position of a point given by its offset, for bodies whose centres of mass are at these positions.
void abut_point_position(const manifold_view *view, const double centre_a[3], const double centre_b[3],
                         const float offset[3], double position[3]);

#endif

// The collision filter.
#ifndef ABUT_CONTACTS_FILTER_H
#define ABUT_CONTACTS_FILTER_H

#include "abut/contacts.h"

#include <stdbool.h>

static inline bool surfaces_collide(const abut_surface *a, const abut_surface *b)
{
    if (a->group != 0 && a->group == b->group)
        return a->group > 0;
    return a->category & b->mask && b->category & a->mask;
}

#endif

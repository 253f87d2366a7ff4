// What the public call that cooks a chain does. composites.h describes its arguments.
#ifndef ABUT_2D_COOK_H
#define ABUT_2D_COOK_H

#include "shapes/cooked_format.h"

abut_status abut2_write_chain(const abut_chain *given, scope scratch, cooked_bytes *out);

#endif

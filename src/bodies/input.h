// Bodies in. The caller's columns are copied as they are, and checked later, in lanes.
#ifndef ABUT_BODIES_INPUT_H
#define ABUT_BODIES_INPUT_H

#include "bodies.h"

// Starts an empty set of input.
void abut_open_bodies(bodies *bodies);
// `from` has been taken, and `count` is not 0.
abut_status abut_append_bodies(bodies *bodies, const abut_bodies *from, uint32_t count);
// Asks for a body to be woken, or forgotten as well, when the bodies are next checked.
abut_status abut_add_request(bodies *bodies, body_request request);

#endif

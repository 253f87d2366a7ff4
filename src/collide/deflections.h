// How far hard hits can deflect bodies, estimated before a tick so that a broadphase can allow for it.
#ifndef ABUT_COLLIDE_DEFLECTIONS_H
#define ABUT_COLLIDE_DEFLECTIONS_H

#include "base/arena.h"
#include "standalone.h"

abut_status abut_find_deflections(const standalone_view *view, const tick_params *params,
                                  const abut_deflections *given, scope scratch, uint32_t *deflected);

#endif

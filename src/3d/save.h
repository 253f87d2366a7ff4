// A 3D manifold, or gap, to and from a snapshot.
#ifndef ABUT_3D_SAVE_H
#define ABUT_3D_SAVE_H

#include "snapshot/codec.h"

save_manifold_fn abut3_save_manifold, abut3_save_gap;
load_manifold_fn abut3_load_manifold, abut3_load_gap;

#endif

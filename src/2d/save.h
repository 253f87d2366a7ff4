// A 2D manifold to and from a snapshot.
#ifndef ABUT_2D_SAVE_H
#define ABUT_2D_SAVE_H

#include "snapshot/codec.h"

save_manifold_fn abut2_save_manifold;
load_manifold_fn abut2_load_manifold;

#endif

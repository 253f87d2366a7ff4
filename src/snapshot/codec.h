// What a dimension does for snapshots.
#ifndef ABUT_SNAPSHOT_CODEC_H
#define ABUT_SNAPSHOT_CODEC_H

#include "exact.h"

#include <stdint.h>

// Between a contact's record and the dimension's saved manifold. Loading leaves the rest of the record alone.
typedef void save_manifold_fn(const float *record, uint8_t *to);
typedef void load_manifold_fn(const uint8_t *from, float *record);

typedef struct manifold_codec {
    save_manifold_fn *save;
    load_manifold_fn *load;
    // The same for the saved_gap of a contact without points. Null if the dimension keeps none.
    save_manifold_fn *save_gap;
    load_manifold_fn *load_gap;
} manifold_codec;

#endif

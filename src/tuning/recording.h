// Constants of recording. None of them changes a result, or what a recording plays as.
#ifndef ABUT_TUNING_RECORDING_H
#define ABUT_TUNING_RECORDING_H

enum {
    CHUNK_BYTES = 1 << 20,    // a chunk is written once it has this much, so that a level is not held twice
    LEAST_REPEATED_BYTES = 24 // a shorter array is cheaper to write again than to look for
};

#define STORED_SHAPE_ERROR \
    1e-3f // of a shape's size, or of a unit vector: far above rounding, so only damage fails

#endif

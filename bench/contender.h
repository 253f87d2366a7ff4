// Who runs a course: Abut on each back end, Abut's other kinds of tick, and the peers.
#ifndef ABUT_BENCH_CONTENDER_H
#define ABUT_BENCH_CONTENDER_H

#include "course.h"
#include "engines/engine.h"

#define TWO_THREADS "two-threads"

enum {
    MOST_CONTENDERS = 16
};

typedef struct contender {
    const char *name;
    const engine *engine;
    engine_settings settings;
    bool peer;
    bool study; // Abut doing something other than its ordinary tick on one thread
} contender;

// Gives how many it wrote.
uint32_t list_contenders(const course *track, contender contenders[MOST_CONTENDERS]);

// The back end that the targets are set for: avx2, or else the widest that this CPU can run.
const char *judged_backend(void);

// The back end that a solver takes when it is not told.
const char *automatic_backend(void);

// The fastest peer known in a dimension, whether or not this build has it.
const char *main_peer(uint32_t dimension);

#endif

// A floor with sleeping crates, which Abut keeps, and beside them balls that roll for ever. It is in 3D, and
// uses the pair finder.
#ifndef ABUT_BENCH_YARD_H
#define ABUT_BENCH_YARD_H

#include <abut/abut.h>
#include <stdbool.h>

typedef struct yard yard;

// What a tick does besides moving the balls.
typedef enum yard_job {
    YARD_PLAIN,
    YARD_SPAWN, // in turn, removes a sleeping crate or adds a new one in its place
    YARD_GROUND // asks what the first ball stands on
} yard_job;

// Returns once the crates are stored.
yard *yard_create(uint32_t crates, uint32_t balls);
void yard_destroy(yard *place);

void yard_tick(yard *place, yard_job job);
void yard_remove_crates(yard *place);
abut_solver *yard_solver(const yard *place);

#endif

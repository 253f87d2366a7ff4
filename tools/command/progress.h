// The clock, and a progress bar that appears on a terminal once a run has proved long.
#ifndef ABUT_TOOLS_PROGRESS_H
#define ABUT_TOOLS_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

// From an arbitrary start; it never goes back.
double clock_ms(void);

typedef struct progress {
    uint32_t total;
    double start_ms, next_ms;
    bool on_terminal, showing;
} progress;

progress progress_start(uint32_t total);
void progress_update(progress *bar, uint32_t done);

// Before anything else is printed.
void progress_erase(progress *bar);

#endif

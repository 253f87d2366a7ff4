#define _POSIX_C_SOURCE 200809L
#include "progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum {
    FIRST_DRAW_MS = 500,
    REDRAW_MS = 100,
    LINE_WIDTH = 70
};

double clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

progress progress_start(uint32_t total)
{
    double now = clock_ms();
    return (progress){total, now, now + FIRST_DRAW_MS, .on_terminal = isatty(STDERR_FILENO)};
}

void progress_update(progress *bar, uint32_t done)
{
    static const char full[] = "########################";
    const int width = sizeof full - 1;
    if (!bar->on_terminal || clock_ms() < bar->next_ms)
        return;
    double now = clock_ms(), share = (double)done / bar->total;
    fprintf(stderr, "\r[%-*.*s] tick %u of %u, %.0f s left  ", width, (int)(share * width), full,
            (unsigned)done, (unsigned)bar->total, (now - bar->start_ms) / 1000 * (1 / share - 1));
    bar->next_ms = now + REDRAW_MS;
    bar->showing = true;
}

void progress_erase(progress *bar)
{
    if (bar->showing)
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    bar->showing = false;
}

// Rays into the level, beside the peer that can cast them.
#ifndef ABUT_BENCH_RAYS_H
#define ABUT_BENCH_RAYS_H

#include <stdbool.h>
#include <stdio.h>

// Writes a table in Markdown. Ends the program if the two disagree on what the rays hit.
void race_rays(FILE *out, bool quick);

#endif

// What it costs to feed Abut as real engines do, and how much of a tick is serial.
#ifndef ABUT_BENCH_FEEDING_H
#define ABUT_BENCH_FEEDING_H

#include <stdbool.h>
#include <stdio.h>

// Measures, and prints two tables.
void race_feeding(FILE *to, bool quick);

#endif

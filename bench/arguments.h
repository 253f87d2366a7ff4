// The command line.
#ifndef ABUT_BENCH_ARGUMENTS_H
#define ABUT_BENCH_ARGUMENTS_H

#include "contender.h"

typedef struct arguments {
    bool quick, list;
    uint32_t rounds;
    const char *scenes;     // a regular expression; null for all
    const char *contenders; // likewise, but with `scenes` null means Abut and its main peer
    const char *json, *chart;
    const char *page; // may be null
} arguments;

// Ends the program after --help, or if the arguments are bad.
arguments parse_arguments(int count, char **words);

// Whether the filter lets through a measurement that has no contenders to choose from.
bool wants_probe(const arguments *given, const char *name);

// Gives how many of a course's contenders pass the filter.
uint32_t choose_contenders(const arguments *given, const course *track, contender chosen[MOST_CONTENDERS]);

#endif

// Writes JSON values. Numbers read back to the same bits.
#ifndef ABUT_TOOLS_JSON_H
#define ABUT_TOOLS_JSON_H

#include "world/scene.h"

#include <stdio.h>

// Each writes `before` as it is, and then the value. Text has "<" escaped, so it is safe inside a page.
void write_text(FILE *out, const char *before, const char *text);
void write_name(FILE *out, const char *before, const scene *stage, uint64_t body);
void write_float(FILE *out, const char *before, float value);
void write_double(FILE *out, const char *before, double value);
void write_floats(FILE *out, const char *before, const float *values, size_t count);
void write_doubles(FILE *out, const char *before, const double *values, size_t count);

#endif

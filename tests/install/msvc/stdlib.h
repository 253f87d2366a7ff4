#pragma once
#include <stddef.h>

#define max(a, b) ((a) > (b) ? (a) : (b))
#define min(a, b) ((a) < (b) ? (a) : (b))
#define environ (*__p__environ())

void *malloc(size_t);
void *calloc(size_t, size_t);
void free(void *);
__declspec(noreturn) void abort(void);
int abs(int);

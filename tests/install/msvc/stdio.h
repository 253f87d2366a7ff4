#pragma once
#include <stdarg.h>
#include <stddef.h>

typedef struct file FILE;
FILE *__acrt_iob_func(unsigned);
#define stderr (__acrt_iob_func(2))

int fprintf(FILE *, const char *, ...);
int snprintf(char *, size_t, const char *, ...);
int vsnprintf(char *, size_t, const char *, va_list);

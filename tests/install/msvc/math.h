#pragma once

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define isnan(value) __builtin_isnan(value)
#define isinf(value) __builtin_isinf(value)
#define isfinite(value) __builtin_isfinite(value)

#define DOMAIN 1
#define SING 2
#define OVERFLOW 3
#define UNDERFLOW 4
#define complex _complex

double fabs(double), sqrt(double);
float fabsf(float), sqrtf(float);
double j0(double), j1(double), y0(double), y1(double);

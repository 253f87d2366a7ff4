// A ray and its hit, as every engine takes and gives them.
#ifndef ABUT_BENCH_RAW_RAY_H
#define ABUT_BENCH_RAW_RAY_H

#include <stdint.h>

typedef struct raw_ray {
    float origin[3], translation[3];
} raw_ray;

typedef struct raw_hit {
    float fraction; // 1 for a miss
    float point[3], normal[3];
    uint32_t met; // Abut gives the body's id, and a peer the shape's place in the order of their making
} raw_hit;

#endif

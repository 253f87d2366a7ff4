#include "probes.h"
#include "wide.h"

const abut_backend probe_backend = PROBE_BACKEND;

enum {
    READ_CHAINS = 8
};

static float sum_lanes(wide value)
{
    float lanes[LANES], sum = 0;
    memcpy(lanes, &value, sizeof lanes);
    for (uint32_t lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum;
}

// The chains are independent, so the rate is bound by the CPU's units and not by their latency.
float probe_arithmetic(uint32_t rounds, float factor, float term)
{
    wide products[PROBE_CHAINS], sums[PROBE_CHAINS], total = wide_zero();
    for (uint32_t chain = 0; chain < PROBE_CHAINS; chain++)
        products[chain] = sums[chain] = wide_splat((float)chain + factor);
    for (uint32_t round = 0; round < rounds; round++) {
        UNROLL
        for (uint32_t chain = 0; chain < PROBE_CHAINS; chain++) {
            products[chain] = wide_mul(products[chain], wide_splat(factor));
            sums[chain] = wide_add(sums[chain], wide_splat(term));
        }
    }
    for (uint32_t chain = 0; chain < PROBE_CHAINS; chain++)
        total = wide_add_mul(total, products[chain], sums[chain]);
    return sum_lanes(total);
}

float probe_reading(const float *numbers, size_t count)
{
    wide sums[READ_CHAINS], total = wide_zero();
    for (uint32_t chain = 0; chain < READ_CHAINS; chain++)
        sums[chain] = wide_zero();
    for (const float *next = numbers; next < numbers + count; next += READ_CHAINS * LANES) {
        UNROLL
        for (uint32_t chain = 0; chain < READ_CHAINS; chain++)
            sums[chain] = wide_add(sums[chain], wide_load(next + chain * LANES));
    }
    for (uint32_t chain = 0; chain < READ_CHAINS; chain++)
        total = wide_add(total, sums[chain]);
    return sum_lanes(total);
}

// Each expression here has the form that one unsafe optimisation rewrites, and operands for which that shows.
#include "probe.h"
#include "wide.h"

#include <math.h>

// The compiler can neither know what comes out of these, nor fold what goes in with what follows.
static float hidden(float value)
{
    const volatile float kept = value;
    return kept;
}

static double hidden_double(double value)
{
    const volatile double kept = value;
    return kept;
}

static bool has_bits(float value, uint32_t bits)
{
    const float kept = hidden(value);
    uint32_t own = 0;
    memcpy(&own, &kept, sizeof own);
    return own == bits;
}

static wide hidden_lanes(float value)
{
    float lanes[LANES];
    for (size_t i = 0; i < LANES; i++)
        lanes[i] = hidden(value);
    return wide_load(lanes);
}

static bool lanes_have_bits(wide value, uint32_t bits)
{
    float lanes[LANES];
    wide_store(lanes, value);
    bool same = true;
    for (size_t i = 0; i < LANES; i++)
        same &= has_bits(lanes[i], bits);
    return same;
}

// (1 + e)^2 = 1 + 2e + e^2, whose last term is lost unless the product is fused or widened.
static bool rounds_products(void)
{
    const float side = 1 + 0x1p-13f, square = 1 + 0x1p-12f;
    const double long_side = 1 + 0x1p-28, long_square = 1 + 0x1p-27;
    return has_bits(hidden(side) * hidden(side) - hidden(square), 0) &&
           hidden_double(hidden_double(long_side) * hidden_double(long_side) - hidden_double(long_square)) ==
               0 &&
           lanes_have_bits(wide_sub_mul(hidden_lanes(square), hidden_lanes(side), hidden_lanes(side)), 0);
}

static bool keeps_order(void)
{
    const float large = hidden(0x1p25f);
    return has_bits((hidden(1) + large) - large, 0);
}

// 5 times the rounded third is one unit above the rounded 5/3. Estimates are off in their last bits too.
static bool divides_exactly(void)
{
    const uint32_t five_thirds = 0x3fd55555, root_of_2 = 0x3fb504f3, root_of_half = 0x3f3504f3;
    return has_bits(hidden(5) / 3, five_thirds) && has_bits(1 / sqrtf(hidden(2)), root_of_half) &&
           lanes_have_bits(wide_div(hidden_lanes(5), hidden_lanes(3)), five_thirds) &&
           lanes_have_bits(wide_sqrt(hidden_lanes(2)), root_of_2);
}

static bool keeps_special_values(void)
{
    const float infinite = hidden(hidden(FLT_MAX) * 2), undefined = hidden(hidden(infinite) - infinite);
    return has_bits(hidden(-0.0f) + 0.0f, 0) && has_bits(hidden(FLT_MIN) / 4, 0x00200000) &&
           isnan(undefined) && isinf(infinite) && !(undefined >= hidden(0)) && !(undefined < hidden(0));
}

bool KERNEL(abut_is_exact)(void)
{
    return rounds_products() && keeps_order() && divides_exactly() && keeps_special_values();
}

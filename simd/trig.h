// Sine, cosine and angles from arithmetic alone, since libm's differ between platforms.
#ifndef ABUT_SIMD_TRIG_H
#define ABUT_SIMD_TRIG_H

#include "vec2.h"
#include "vec3.h"

// The nearest number of whole turns. Adding and removing 1.5 * 2^23 rounds to a whole number.
INLINE wide wide_whole_turns(wide angle)
{
    const wide rounder = wide_splat(12582912.0f);
    return wide_sub(wide_add(wide_times(0.15915494f, angle), rounder), rounder);
}

// (cos, sin) of half an angle, both negated if the angle holds an odd number of whole turns.
INLINE wide_vec2 wide_half_turn(wide angle)
{
    const wide turns = wide_whole_turns(angle);
    const wide reduced = wide_sub_mul(wide_times(0.5f, angle), turns, wide_splat(3.14159265f));
    const wide x = wide_clamp(reduced, wide_splat(-1.6f), wide_splat(1.6f));
    const wide square = wide_mul(x, x);
    // Taylor's series, from the highest term down: within 1e-7 on this range.
    static const float sine_terms[] = {1.0f / 362880, -1.0f / 5040, 1.0f / 120, -1.0f / 6, 1};
    static const float cosine_terms[] = {1.0f / 40320, -1.0f / 720, 1.0f / 24, -0.5f, 1};
    wide sine = wide_splat(-1.0f / 39916800.0f);
    wide cosine = wide_add(wide_splat(-1.0f / 3628800), wide_times(1.0f / 479001600.0f, square));
    UNROLL
    for (size_t i = 0; i < 5; i++) {
        sine = wide_add_mul(wide_splat(sine_terms[i]), sine, square);
        cosine = wide_add_mul(wide_splat(cosine_terms[i]), cosine, square);
    }
    return (wide_vec2){cosine, wide_mul(sine, x)};
}

// The rotation of the plane by an angle.
INLINE wide_vec2 wide_turn2(wide angle)
{
    const wide_vec2 half = wide_half_turn(angle);
    return wide_rotate2(half, half);
}

// The quaternion of a rotation vector.
INLINE wide_quad wide_turn3(wide_vec3 turn)
{
    const wide angle = wide_length3(turn);
    const wide_vec2 half = wide_half_turn(angle);
    return wide_join3(wide_scale3(wide_div_or_zero(half.y, angle), turn), half.x);
}

// The angle of (x, y), from -pi to pi; 0 for no vector. The series is formula 4.4.49 of Abramowitz and
// Stegun.
INLINE wide wide_angle(wide x, wide y)
{
    static const float terms[] = {-0.0161657367f, 0.0429096138f, -0.07528964f,   0.1065626393f,
                                  -0.1420889944f, 0.1999355085f, -0.3333314528f, 1};
    const wide across = wide_abs(x), up = wide_abs(y),
               tangent = wide_div_or_zero(wide_min(across, up), wide_max(across, up)),
               square = wide_mul(tangent, tangent);
    wide angle = wide_splat(0.0028662257f);
    UNROLL
    for (size_t i = 0; i < sizeof terms / sizeof *terms; i++)
        angle = wide_add_mul(wide_splat(terms[i]), angle, square);
    angle = wide_mul(angle, tangent);
    angle = wide_select(wide_less(across, up), wide_sub(wide_splat(1.57079633f), angle), angle);
    angle = wide_select(wide_is_negative(x), wide_sub(wide_splat(3.14159265f), angle), angle);
    return wide_negate_if(wide_is_negative(y), angle);
}

// The same angle, from -pi to pi.
INLINE wide wide_wrap_angle(wide angle)
{
    return wide_sub_mul(angle, wide_whole_turns(angle), wide_splat(6.2831853f));
}

#endif

// Sine and cosine from arithmetic alone, since libm's last bits differ between platforms.
#ifndef ABUT_TOOLS_ANGLE_H
#define ABUT_TOOLS_ANGLE_H

#include <math.h>

#define FULL_TURN 6.283185307179586

// The Taylor series, after taking off whole turns. Within 1e-15 of the truth for the first few turns.
static inline void angle_cos_sin(double angle, double *cosine, double *sine)
{
    double reduced = angle - FULL_TURN * floor(angle / FULL_TURN + 0.5);
    double even = 1, odd = 1;
    for (int power = 30; power > 0; power -= 2) {
        even = 1 - even * reduced * reduced / (power * (power - 1));
        odd = 1 - odd * reduced * reduced / (power * (power + 1));
    }
    *cosine = even;
    *sine = odd * reduced;
}

#endif

// Whether a back end's code computes as IEEE 754 says. Some flags change that, and show in no macro: clang's
// -ffp-contract=fast is one. The scalar probe also stands for the sources that are compiled once.
#ifndef ABUT_SIMD_PROBE_H
#define ABUT_SIMD_PROBE_H

#include <stdbool.h>

// Call it in the plain floating-point mode.
typedef bool arithmetic_probe(void);

arithmetic_probe abut_is_exact_scalar, abut_is_exact_simd4, abut_is_exact_avx2, abut_is_exact_avx512;

#endif

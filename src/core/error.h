// The message behind abut_error.
#ifndef ABUT_CORE_ERROR_H
#define ABUT_CORE_ERROR_H

#include "abut/solver.h"
#include "compiler.h"
#include "cpu.h"

// Sets the message, and returns `status`. `solver` may be null.
PRINTF_LIKE(3, 4)
abut_status abut_fail(const abut_solver *solver, abut_status status, const char *format, ...);

// Returns from the caller with the status of a call that failed.
#define TRY(call)                          \
    do {                                   \
        const abut_status tried_ = (call); \
        if (tried_ < ABUT_OK)              \
            return tried_;                 \
    } while (0)

// The body of a public function: refuses a null solver, and returns `call`, made in the plain
// floating-point mode.
#define RETURN_IN_PLAIN_MODE(solver, call)                \
    do {                                                  \
        if (!(solver))                                    \
            return ABUT_BAD_ARGUMENT;                     \
        const float_mode mode_ = abut_enter_float_mode(); \
        const abut_status status_ = (call);               \
        abut_leave_float_mode(mode_);                     \
        return status_;                                   \
    } while (0)

#endif

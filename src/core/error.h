// The message behind abut_error.
#ifndef ABUT_CORE_ERROR_H
#define ABUT_CORE_ERROR_H

#include "abut/solver.h"
#include "compiler.h"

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

#endif

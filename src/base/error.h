// Statuses, and the message behind abut_error.
#ifndef ABUT_BASE_ERROR_H
#define ABUT_BASE_ERROR_H

#include "compiler.h"
#include "environment.h"

// Sets the message, and returns `status`. `env` may be null, before there is a solver.
PRINTF_LIKE(3, 4)
abut_status abut_fail(const environment *env, abut_status status, const char *format, ...);

// Returns from the caller with the status of a call that failed.
#define TRY(call)                          \
    do {                                   \
        const abut_status tried_ = (call); \
        if (tried_ < ABUT_OK)              \
            return tried_;                 \
    } while (0)

// The library's version, as "major.minor.patch".
#define SPELL(number) #number
#define SPELL_VERSION(major, minor, patch) SPELL(major) "." SPELL(minor) "." SPELL(patch)
#define VERSION_TEXT SPELL_VERSION(ABUT_VERSION_MAJOR, ABUT_VERSION_MINOR, ABUT_VERSION_PATCH)

// Why a body or a pair was set aside, for an abut_fault_cause.
const char *abut_fault_text(uint32_t cause);

// Refuses a run of `things` that ends past the `have` that the tick has.
abut_status abut_check_range(const environment *env, const char *things, uint32_t first, uint32_t count,
                             uint32_t have);

#endif

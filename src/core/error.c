#include "state.h"

#include <stdarg.h>
#include <stdio.h>

abut_status abut_fail(const abut_solver *solver, abut_status status, const char *format, ...)
{
    // If another thread is writing its own message, that one stands.
    if (!solver || atomic_exchange(&solver->message->busy, true))
        return status;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(solver->message->text, sizeof solver->message->text, format, arguments);
    va_end(arguments);
    atomic_store(&solver->message->busy, false);
    return status;
}

const char *abut_error(const abut_solver *solver)
{
    return solver ? solver->message->text : "the solver is null";
}

const char *abut_status_text(abut_status status)
{
    switch (status) {
    case ABUT_OK:
        return "done";
    case ABUT_SET_ASIDE:
        return "done, but some bodies or pairs were set aside";
    case ABUT_BAD_ARGUMENT:
        return "bad argument";
    case ABUT_BAD_ORDER:
        return "call out of order";
    case ABUT_OUT_OF_MEMORY:
        return "out of memory";
    case ABUT_OVER_LIMIT:
        return "over a limit";
    case ABUT_UNSUPPORTED:
        return "not supported by this CPU or this build";
    case ABUT_BAD_SNAPSHOT:
        return "bad snapshot";
    }
    return "unknown status";
}

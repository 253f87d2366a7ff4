// Assertions of Abut's own invariants. They are compiled in only with -Dassertions=true, and never check the
// caller's input: that is refused with a status in every build.
#ifndef ABUT_BASE_ASSERT_H
#define ABUT_BASE_ASSERT_H

#include "exact.h"

#include <stdbool.h>

#ifndef ABUT_ASSERTIONS
#define ABUT_ASSERTIONS 0
#endif

#if ABUT_ASSERTIONS
// Prints the condition and where it stands, and aborts.
_Noreturn void abut_assertion_failed(const char *condition, const char *file, int line);
#define ASSERT(condition) ((condition) ? (void)0 : abut_assertion_failed(#condition, __FILE__, __LINE__))
// Calls a validator, which walks a whole structure. Validators exist only in these builds.
#define VALIDATE(call) (call)
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#define VALIDATE(call) ((void)0)
#endif

#endif

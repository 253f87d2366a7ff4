// Compiled only with assertions: a release does no I/O and never aborts.
#include "assert.h"

#include <stdio.h>
#include <stdlib.h>

void abut_assertion_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: Abut's assertion failed: %s\n", file, line, condition);
    abort();
}

// The floating-point modes that a caller may be in when it calls the library.
#ifndef ABUT_TESTS_GOLDEN_MODES_H
#define ABUT_TESTS_GOLDEN_MODES_H

#include <stdbool.h>

typedef enum caller_mode {
    MODE_PLAIN,
    MODE_FLUSH_AND_TRUNCATE,
    MODE_ROUND_UP,
    MODE_COUNT
} caller_mode;

const char *mode_name(caller_mode mode);

// False if this platform has no such mode.
bool mode_set(caller_mode mode);

// Found from what arithmetic gives, not from a register.
bool mode_is(caller_mode mode);

#endif

#include "command.h"

#include <stdarg.h>
#include <stdio.h>

// The bytes of the printable UTF-8 character at `text`, or 0.
static size_t printable_length(const unsigned char *text)
{
    if (text[0] < 0x80)
        return text[0] >= ' ' && text[0] != 0x7f;
    size_t length = text[0] < 0xc2 ? 0 : text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : text[0] < 0xf5 ? 4 : 0;
    for (size_t i = 1; i < length; i++) {
        if (text[i] >> 6 != 2)
            return 0;
    }
    return length;
}

exit_status complain(exit_status status, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *at = text; *at;) {
        size_t length = printable_length((const unsigned char *)at);
        if (length == 0)
            *at++ = '?';
        at += length;
    }
    fflush(stdout);
    fprintf(stderr, "abut: %s\n", text);
    return status;
}

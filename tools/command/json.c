#include "json.h"

#include <math.h>

void write_text(FILE *out, const char *before, const char *text)
{
    fputs(before, out);
    putc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        // Readers that split lines by Unicode's rules also split at U+0085, U+2028 and U+2029.
        if (at[0] == 0xc2 && at[1] == 0x85) {
            fprintf(out, "\\u%04x", *++at);
        } else if (at[0] == 0xe2 && at[1] == 0x80 && (at[2] == 0xa8 || at[2] == 0xa9)) {
            fprintf(out, "\\u%04x", 0x2000u + (at[2] & 0x3f));
            at += 2;
        } else if (*at < ' ' || *at == '"' || *at == '\\' || *at == '<') {
            fprintf(out, "\\u%04x", *at);
        } else {
            putc(*at, out);
        }
    }
    putc('"', out);
}

void write_name(FILE *out, const char *before, const scene *stage, uint64_t body)
{
    char digits[SCENE_INDEX_DIGITS];
    write_text(out, before, scene_body_name(stage, (uint32_t)body, digits));
}

static void write_number(FILE *out, const char *before, double value, int digits)
{
    fputs(before, out);
    if (value == 0 && !signbit(value))
        putc('0', out);
    else if (isfinite(value))
        fprintf(out, "%.*g", digits, value);
    else
        fputs("null", out);
}

void write_float(FILE *out, const char *before, float value) { write_number(out, before, value, 9); }

void write_double(FILE *out, const char *before, double value) { write_number(out, before, value, 17); }

void write_floats(FILE *out, const char *before, const float *values, size_t count)
{
    fprintf(out, "%s[", before);
    for (size_t i = 0; i < count; i++)
        write_float(out, i ? ", " : "", values[i]);
    putc(']', out);
}

void write_doubles(FILE *out, const char *before, const double *values, size_t count)
{
    fprintf(out, "%s[", before);
    for (size_t i = 0; i < count; i++)
        write_double(out, i ? ", " : "", values[i]);
    putc(']', out);
}

#include "column.h"
#include "compiler.h"

uint32_t abut_number_bytes(uint32_t format) { return format & ABUT_DOUBLE ? 8 : 4; }

uint32_t abut_integer_bytes(uint32_t format)
{
    if (format & ABUT_64_BIT)
        return 8;
    if (format & ABUT_16_BIT)
        return 2;
    return format & ABUT_8_BIT ? 1 : 4;
}

// One component of a column, from the first element of a span.
typedef struct component_run {
    uint8_t *at;
    size_t stride;
} component_run;

static component_run run_of(const void *data, uint32_t stride, uint32_t format, span span, uint32_t bytes,
                            uint32_t component)
{
    const bool split = format & ABUT_SPLIT;
    const uint8_t *start =
        split ? split_array(data, component) : (const uint8_t *)data + (size_t)component * bytes;
    const size_t tight = split ? bytes : (size_t)bytes * span.components;
    const size_t spacing = format & ABUT_SHARED ? 0 : stride ? stride : tight;
    return (component_run){(uint8_t *)start + span.first * spacing, spacing};
}

static component_run input_run(const abut_column *column, span span, uint32_t bytes, uint32_t component)
{
    return run_of(column->data, column->stride, column->format, span, bytes, component);
}

static component_run output_run(const abut_output *output, span span, uint32_t bytes, uint32_t component)
{
    return run_of(output->data, output->stride, output->format, span, bytes, component);
}

INLINE void copy_each(component_run to, component_run from, size_t count, size_t bytes)
{
    size_t done = 0;
    for (; done + 4 <= count; done += 4) {
        UNROLL
        for (size_t i = 0; i < 4; i++)
            memcpy(to.at + (done + i) * to.stride, from.at + (done + i) * from.stride, bytes);
    }
    for (; done < count; done++)
        memcpy(to.at + done * to.stride, from.at + done * from.stride, bytes);
}

// Whole elements that need no conversion. The usual sizes are spelled out, to become plain moves.
static void copy_elements(component_run to, component_run from, size_t count, size_t bytes)
{
    if (to.stride == bytes && from.stride == bytes)
        memcpy(to.at, from.at, count * bytes);
    else if (bytes == 4)
        copy_each(to, from, count, 4);
    else if (bytes == 8)
        copy_each(to, from, count, 8);
    else if (bytes == 12)
        copy_each(to, from, count, 12);
    else if (bytes == 16)
        copy_each(to, from, count, 16);
    else if (bytes == 24)
        copy_each(to, from, count, 24);
    else
        copy_each(to, from, count, bytes);
}

// One component, between floats and doubles.
static void convert_numbers(component_run to, uint32_t to_bytes, component_run from, uint32_t from_bytes,
                            size_t count)
{
    if (to_bytes == from_bytes) {
        copy_elements(to, from, count, to_bytes);
        return;
    }
    float narrow = 0;
    double broad = 0;
    for (size_t i = 0; from_bytes == sizeof narrow && i < count; i++) {
        memcpy(&narrow, from.at + i * from.stride, sizeof narrow);
        broad = narrow;
        memcpy(to.at + i * to.stride, &broad, sizeof broad);
    }
    for (size_t i = 0; from_bytes == sizeof broad && i < count; i++) {
        memcpy(&broad, from.at + i * from.stride, sizeof broad);
        narrow = (float)broad;
        memcpy(to.at + i * to.stride, &narrow, sizeof narrow);
    }
}

// One component, between integers of any widths. Those that do not fit 32 bits saturate, and make it false.
static bool convert_integers(component_run to, uint32_t to_bytes, component_run from, uint32_t from_bytes,
                             size_t count, bool saturate)
{
    bool fits = true;
    for (size_t i = 0; i < count; i++) {
        // Abut is little-endian only, so the low bytes come first.
        uint64_t value = 0;
        const uint8_t *source = from.at + i * from.stride;
        if (from_bytes == 1)
            value = *source;
        else if (from_bytes == 2)
            memcpy(&value, source, 2);
        else if (from_bytes == 4)
            memcpy(&value, source, 4);
        else
            memcpy(&value, source, 8);
        if (saturate && value > UINT32_MAX) {
            value = UINT32_MAX;
            fits = false;
        }
        uint8_t *target = to.at + i * to.stride;
        if (to_bytes == 1)
            *target = (uint8_t)value;
        else if (to_bytes == 2)
            memcpy(target, &value, 2);
        else if (to_bytes == 4)
            memcpy(target, &value, 4);
        else
            memcpy(target, &value, 8);
    }
    return fits;
}

typedef enum value_kind {
    NUMBERS,
    INTEGERS
} value_kind;

static uint32_t bytes_of(value_kind kind, uint32_t format)
{
    return kind == NUMBERS ? abut_number_bytes(format) : abut_integer_bytes(format);
}

static component_run own_run(const void *values, span span, uint32_t bytes, uint32_t component)
{
    const size_t size = bytes;
    return (component_run){(uint8_t *)values + component * size, span.stride * size};
}

static bool read_values(const abut_column *column, span span, value_kind kind, void *to, uint32_t to_bytes)
{
    const uint32_t bytes = bytes_of(kind, column->format);
    if (bytes == to_bytes && !(column->format & ABUT_SPLIT)) {
        copy_elements(own_run(to, span, bytes, 0), input_run(column, span, bytes, 0), span.count,
                      (size_t)bytes * span.components);
        return true;
    }
    bool fits = true;
    for (uint32_t i = 0; i < span.components; i++) {
        const component_run own = own_run(to, span, to_bytes, i), theirs = input_run(column, span, bytes, i);
        if (kind == NUMBERS)
            convert_numbers(own, to_bytes, theirs, bytes, span.count);
        else
            fits &= convert_integers(own, to_bytes, theirs, bytes, span.count, to_bytes < 8);
    }
    return fits;
}

static void write_values(const abut_output *output, span span, value_kind kind, const void *from,
                         uint32_t from_bytes)
{
    if (!output->data || span.count == 0)
        return;
    const uint32_t bytes = bytes_of(kind, output->format);
    if (bytes == from_bytes && !(output->format & ABUT_SPLIT)) {
        copy_elements(output_run(output, span, bytes, 0), own_run(from, span, bytes, 0), span.count,
                      (size_t)bytes * span.components);
        return;
    }
    for (uint32_t i = 0; i < span.components; i++) {
        const component_run own = own_run(from, span, from_bytes, i),
                            theirs = output_run(output, span, bytes, i);
        if (kind == NUMBERS)
            convert_numbers(theirs, bytes, own, from_bytes, span.count);
        else
            (void)convert_integers(theirs, bytes, own, from_bytes, span.count, false);
    }
}

// Sets every component of a span to a value of 4 bytes, or of 8 that are all zero.
static void fill(span span, void *to, uint32_t bytes, uint32_t bits)
{
    const size_t words = (size_t)span.components * bytes / sizeof bits;
    const bool tight = span.stride == span.components;
    if (tight && bits == 0) {
        memset(to, 0, words * span.count * sizeof bits);
        return;
    }
    const size_t runs = tight ? 1 : span.count, run = tight ? words * span.count : words;
    for (size_t i = 0; i < runs; i++) {
        uint8_t *start = (uint8_t *)to + i * span.stride * bytes;
        for (size_t j = 0; j < run; j++)
            memcpy(start + j * sizeof bits, &bits, sizeof bits);
    }
}

static bool read_or_fill(const abut_column *column, span span, value_kind kind, void *to, uint32_t bytes,
                         uint32_t fallback)
{
    if (span.count == 0)
        return true;
    if (column->data)
        return read_values(column, span, kind, to, bytes);
    fill(span, to, bytes, fallback);
    return true;
}

void abut_read_floats(const abut_column *column, span span, float fallback, float *to)
{
    uint32_t bits = 0;
    memcpy(&bits, &fallback, sizeof bits);
    (void)read_or_fill(column, span, NUMBERS, to, sizeof *to, bits);
}

void abut_read_doubles(const abut_column *column, span span, double *to)
{
    (void)read_or_fill(column, span, NUMBERS, to, sizeof *to, 0);
}

void abut_read_wide_integers(const abut_column *column, span span, uint64_t *to)
{
    (void)read_or_fill(column, span, INTEGERS, to, sizeof *to, 0);
}

bool abut_read_integers(const abut_column *column, span span, uint32_t fallback, uint32_t *to)
{
    return read_or_fill(column, span, INTEGERS, to, sizeof *to, fallback);
}

bool abut_column_holds(const abut_column *column, span span, const uint32_t *values)
{
    uint32_t differing = 0;
    if (!column->data) {
        for (size_t i = 0; i < span.count; i++)
            differing |= values[i];
        return !differing;
    }
    if (abut_integer_bytes(column->format) != sizeof *values)
        return false;
    const component_run given = input_run(column, span, sizeof *values, 0);
    if (given.stride == sizeof *values)
        return memcmp(given.at, values, span.count * sizeof *values) == 0;
    UNROLL
    for (size_t i = 0; i < span.count; i++) {
        uint32_t value = 0;
        memcpy(&value, given.at + i * given.stride, sizeof value);
        differing |= value ^ values[i];
    }
    return !differing;
}

INLINE void copy_picks(component_run to, component_run from, const picks *picks, size_t bytes)
{
    const uint32_t *source = picks->source, *target = picks->target;
    for (size_t i = 0, count = picks->count; i < count; i++)
        memcpy(to.at + target[i] * to.stride, from.at + source[i] * from.stride, bytes);
}

static void pick_values(const abut_column *column, const picks *picks, span layout, value_kind kind, void *to,
                        uint32_t to_bytes)
{
    if (picks->in_a_row) {
        (void)read_values(column, (span){picks->source[0], picks->count, layout.components, layout.stride},
                          kind, to, to_bytes);
        return;
    }
    const uint32_t bytes = bytes_of(kind, column->format);
    if (bytes != to_bytes || column->format & ABUT_SPLIT) {
        for (size_t i = 0; i < picks->count; i++)
            (void)read_values(column, packed(picks->source[i], 1, layout.components), kind,
                              (uint8_t *)to + (size_t)picks->target[i] * layout.stride * to_bytes, to_bytes);
        return;
    }
    const component_run own = own_run(to, layout, bytes, 0), theirs = input_run(column, layout, bytes, 0);
    const size_t whole = (size_t)bytes * layout.components;
    if (whole == 4)
        copy_picks(own, theirs, picks, 4);
    else if (whole == 8)
        copy_picks(own, theirs, picks, 8);
    else if (whole == 12)
        copy_picks(own, theirs, picks, 12);
    else if (whole == 16)
        copy_picks(own, theirs, picks, 16);
    else
        copy_picks(own, theirs, picks, whole);
}

void abut_pick_floats(const abut_column *column, const picks *picks, uint32_t components, uint32_t stride,
                      float *to)
{
    pick_values(column, picks, (span){0, 0, components, stride}, NUMBERS, to, sizeof *to);
}

void abut_pick_doubles(const abut_column *column, const picks *picks, uint32_t components, double *to)
{
    pick_values(column, picks, packed(0, 0, components), NUMBERS, to, sizeof *to);
}

void abut_pick_integers(const abut_column *column, const picks *picks, uint32_t *to)
{
    pick_values(column, picks, packed(0, 0, 1), INTEGERS, to, sizeof *to);
}

void abut_pick_wide_integers(const abut_column *column, const picks *picks, uint64_t *to)
{
    pick_values(column, picks, packed(0, 0, 1), INTEGERS, to, sizeof *to);
}

void abut_write_floats(const abut_output *output, span span, const float *from)
{
    write_values(output, span, NUMBERS, from, sizeof *from);
}

void abut_write_doubles(const abut_output *output, span span, const double *from)
{
    write_values(output, span, NUMBERS, from, sizeof *from);
}

void abut_write_wide_integers(const abut_output *output, span span, const uint64_t *from)
{
    write_values(output, span, INTEGERS, from, sizeof *from);
}

void abut_write_integers(const abut_output *output, span span, const uint32_t *from)
{
    write_values(output, span, INTEGERS, from, sizeof *from);
}

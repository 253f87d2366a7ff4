#include "values.h"

#include "hint.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void reading_fail(reading *file, const char *key, const char *format, ...)
{
    if (file->failed)
        return;
    file->failed = true;
    char *text = file->error->text;
    size_t room = sizeof file->error->text;
    bool has_place = file->where[0] != '\0';
    size_t used =
        (size_t)(key ? snprintf(text, room, "%s%s\"%.60s\": ", file->where, has_place ? ", " : "", key)
                     : snprintf(text, room, "%s%s", file->where, has_place ? ": " : ""));
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, room - used, format, arguments);
    va_end(arguments);
}

range range_of_lengths(const reading *file, double metres)
{
    return (range){-metres * file->stage->length_unit, metres * file->stage->length_unit};
}

static const char *describe(const json_t *value)
{
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        return "an object";
    case JSON_ARRAY:
        return "an array";
    case JSON_STRING:
        return "text in quotes";
    case JSON_INTEGER:
    case JSON_REAL:
        return "a number";
    case JSON_NULL:
        return "null";
    default:
        return "true or false";
    }
}

static void refuse_key(reading *file, const char *key, const char *const *keys)
{
    hint guess = hint_among(key, keys);
    char list[384] = "";
    for (size_t used = 0; *keys && used < sizeof list; keys++)
        used +=
            (size_t)snprintf(list + used, sizeof list - used, "%s%s", used ? ", " : "; the keys are ", *keys);
    reading_fail(file, key, "unknown key%s", guess.text[0] ? guess.text : list);
}

void check_keys(reading *file, const json_t *object, const char *const *keys)
{
    if (!json_is_object(object)) {
        reading_fail(file, NULL, "must be an object in { }, not %s", describe(object));
        return;
    }
    json_t *members = (json_t *)object; // jansson has no const iterator
    for (void *at = json_object_iter(members); at && !file->failed; at = json_object_iter_next(members, at)) {
        const char *const *known = keys;
        while (*known && strcmp(*known, json_object_iter_key(at)) != 0)
            known++;
        if (!*known)
            refuse_key(file, json_object_iter_key(at), keys);
    }
}

void require_key(reading *file, const json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        reading_fail(file, key, "is missing");
}

double to_number(reading *file, const json_t *value, const char *key, range allowed)
{
    double number = json_number_value(value);
    if (!json_is_number(value))
        reading_fail(file, key, "must be a number, not %s", describe(value));
    else if (number < allowed.low || number > allowed.high)
        reading_fail(file, key, "must be from %.10g to %.10g, not %.10g", allowed.low, allowed.high, number);
    return file->failed ? allowed.low : number;
}

int64_t to_whole(reading *file, const json_t *value, const char *key, range allowed)
{
    double number = to_number(file, value, key, allowed);
    if (number != floor(number))
        reading_fail(file, key, "must be a whole number, not %.15g", number);
    return (int64_t)number;
}

void to_numbers(reading *file, const json_t *value, const char *key, range allowed, double *out, size_t count)
{
    if (!json_is_array(value))
        reading_fail(file, key, "must be an array of %zu numbers, not %s", count, describe(value));
    else if (json_array_size(value) != count)
        reading_fail(file, key, "must have %zu numbers, not %zu", count, json_array_size(value));
    for (size_t i = 0; i < count && !file->failed; i++)
        out[i] = to_number(file, json_array_get(value, i), key, allowed);
}

void to_vector(reading *file, const json_t *value, const char *key, range allowed, float out[3])
{
    double numbers[3] = {0};
    to_numbers(file, value, key, allowed, numbers, file->stage->dimension);
    for (int axis = 0; axis < 3; axis++)
        out[axis] = (float)numbers[axis];
}

bool read_float(reading *file, const json_t *object, const char *key, range allowed, float *out)
{
    const json_t *value = json_object_get(object, key);
    if (value)
        *out = (float)to_number(file, value, key, allowed);
    return value != NULL;
}

bool read_count(reading *file, const json_t *object, const char *key, range allowed, uint32_t *out)
{
    const json_t *value = json_object_get(object, key);
    if (value)
        *out = (uint32_t)to_whole(file, value, key, allowed);
    return value != NULL;
}

bool read_flag(reading *file, const json_t *object, const char *key, bool *out)
{
    const json_t *value = json_object_get(object, key);
    double number = json_is_number(value) ? json_number_value(value) : -1;
    if (json_is_boolean(value) || number == 0 || number == 1)
        *out = json_is_true(value) || number == 1;
    else if (value)
        reading_fail(file, key, "must be true or false, not %s", describe(value));
    return value != NULL;
}

static bool parse_bits(const char *text, uint64_t *out)
{
    if (strcmp(text, "all") == 0) {
        *out = UINT64_MAX;
        return true;
    }
    char *end;
    errno = 0;
    *out = strtoull(text, &end, text[0] == '0' && tolower((unsigned char)text[1]) == 'x' ? 16 : 10);
    return isdigit((unsigned char)text[0]) && *end == '\0' && errno == 0;
}

// A number with a point or an exponent has lost its low bits beyond 2^53, so there it is refused.
bool read_bits(reading *file, const json_t *object, const char *key, uint64_t *out)
{
    const json_t *value = json_object_get(object, key);
    double real = json_real_value(value);
    if (json_is_integer(value))
        *out = (uint64_t)json_integer_value(value);
    else if (json_is_real(value) && real == floor(real) && fabs(real) <= 0x1p53)
        *out = (uint64_t)(int64_t)real;
    else if (value && !(json_is_string(value) && parse_bits(json_string_value(value), out)))
        reading_fail(file, key,
                     "must be a whole number of up to 64 bits, or text such as \"0xff\" or \"all\"");
    return value != NULL;
}

static bool is_zero(const json_t *value) { return json_is_number(value) && json_number_value(value) == 0; }

bool read_vector(reading *file, const json_t *object, const char *key, range allowed, float out[3])
{
    const json_t *value = json_object_get(object, key);
    if (is_zero(value))
        memset(out, 0, sizeof(float[3]));
    else if (value)
        to_vector(file, value, key, allowed, out);
    return value != NULL;
}

bool read_position(reading *file, const json_t *object, double out[3])
{
    const json_t *value = json_object_get(object, "position");
    if (value && !is_zero(value))
        to_numbers(file, value, "position", range_of_lengths(file, 1e12), out, file->stage->dimension);
    return value != NULL;
}

bool read_spin(reading *file, const json_t *object, float out[3])
{
    const range allowed = {-1e5, 1e5};
    return file->stage->dimension == 2 ? read_float(file, object, "spin", allowed, &out[2])
                                       : read_vector(file, object, "spin", allowed, out);
}

const json_t *read_array(reading *file, const json_t *object, const char *key, size_t limit)
{
    const json_t *value = json_object_get(object, key);
    if (value && !json_is_array(value))
        reading_fail(file, key, "must be an array in [ ], not %s", describe(value));
    else if (json_array_size(value) > limit)
        reading_fail(file, key, "has %zu elements, and the limit is %zu", json_array_size(value), limit);
    return file->failed ? NULL : value;
}

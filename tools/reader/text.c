// From the bytes that an editor saved to a JSON value.
#include "values.h"
#include "world/array.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

typedef struct text_buffer {
    char *bytes;
    size_t length;
} text_buffer;

// JSON starts with an ASCII character, so UTF-16 shows in the first two bytes even with no byte-order mark.
// Null for UTF-8.
static const char *utf16_encoding(const uint8_t *bytes, size_t count)
{
    if (count >= 2 && (bytes[0] == 0 || (bytes[0] == 0xfe && bytes[1] == 0xff)))
        return "UTF-16BE";
    if (count >= 2 && (bytes[1] == 0 || (bytes[0] == 0xff && bytes[1] == 0xfe)))
        return "UTF-16LE";
    return NULL;
}

// An odd last byte, such as a line break that a script appended, is dropped.
static text_buffer to_utf8(reading *file, const char *text, size_t count)
{
    const char *encoding = utf16_encoding((const uint8_t *)text, count);
    if (!encoding)
        return (text_buffer){array_copy(text, count, 1), count};
    size_t left = count / 2 * 2, room = count / 2 * 3;
    char *bytes = array_make(room, 1), *from = (char *)text, *to = bytes;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        reading_fail(file, NULL, "cannot convert from %s: %s; save it as UTF-8", encoding, strerror(errno));
        return (text_buffer){bytes, 0};
    }
    if (iconv(converter, &from, &left, &to, &room) == (size_t)-1)
        *to++ = '\xff'; // not UTF-8, so the parser gives its line and column
    iconv_close(converter);
    return (text_buffer){bytes, (size_t)(to - bytes)};
}

// Of the string, bare word, number or single mark at the start of `text`.
static size_t token_length(const char *text, size_t left)
{
    size_t length = 1;
    if (text[0] == '"') {
        while (length < left && text[length] != '"')
            length += text[length] == '\\' ? 2 : 1;
        return length < left ? length + 1 : left;
    }
    if (isalnum((unsigned char)text[0]) || text[0] == '-') {
        while (length < left && (isalnum((unsigned char)text[length]) || memchr("+-.", text[length], 3)))
            length++;
    }
    return length;
}

static int nesting_step(char mark) { return (mark == '[' || mark == '{') - (mark == ']' || mark == '}'); }

static bool exceeds_int64(const char *token, size_t length)
{
    static const char largest[] = "9223372036854775807";
    for (size_t i = 0; i < length; i++) {
        if (!isdigit((unsigned char)token[i]))
            return false;
    }
    return length >= sizeof largest || (length == sizeof largest - 1 && memcmp(token, largest, length) > 0);
}

// Drops a byte-order mark, and checks the nesting. jansson's integers end at 2^63, short of a full mask, so
// larger ones are put in quotes.
static text_buffer prepare(reading *file, text_buffer in)
{
    text_buffer out = {.bytes = array_make(in.length + in.length / 8, 1)};
    int depth = 0;
    size_t at = in.length >= 3 && memcmp(in.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (at < in.length && !file->failed) {
        size_t length = token_length(in.bytes + at, in.length - at);
        bool quote = exceeds_int64(in.bytes + at, length);
        depth += nesting_step(in.bytes[at]);
        if (depth > SCENE_MAX_NESTING)
            reading_fail(file, NULL, "brackets nest deeper than the limit of %d", SCENE_MAX_NESTING);
        if (quote)
            out.bytes[out.length++] = '"';
        memcpy(out.bytes + out.length, in.bytes + at, length);
        out.length += length;
        if (quote)
            out.bytes[out.length++] = '"';
        at += length;
    }
    return out;
}

// Sets `where` to the body that holds a position in the text, if one does.
static void name_body_at(reading *file, text_buffer text, size_t position)
{
    static const char key[] = "\"bodies\"";
    int depth = 0;
    bool in_bodies = false;
    size_t index = 0;
    for (size_t at = 0; at < position && at < text.length;
         at += token_length(text.bytes + at, text.length - at)) {
        depth += nesting_step(text.bytes[at]);
        if (depth == 1 && text.bytes[at] == '"') {
            in_bodies = strncmp(text.bytes + at, key, sizeof key - 1) == 0;
            index = 0;
        }
        index += depth == 2 && text.bytes[at] == ',';
    }
    if (!in_bodies || depth <= 2)
        return;
    json_t *root = json_loadb(text.bytes, text.length, 0, NULL);
    const json_t *name = json_object_get(json_array_get(json_object_get(root, "bodies"), index), "name");
    if (json_is_string(name))
        snprintf(file->where, sizeof file->where, "body \"%.100s\"", json_string_value(name));
    else
        snprintf(file->where, sizeof file->where, "bodies[%zu]", index);
    json_decref(root);
}

static void explain(reading *file, text_buffer text, const json_error_t *fault)
{
    const char *cause = fault->text;
    if (json_error_code(fault) == json_error_invalid_utf8)
        cause = "the text is not UTF-8 or UTF-16; save it as UTF-8";
    if (json_error_code(fault) == json_error_null_character)
        cause = "text may not hold \\u0000";
    name_body_at(file, text, (size_t)fault->position);
    reading_fail(file, NULL, "line %d, column %d: %s", fault->line, fault->column, cause);
}

// jansson reports a failed allocation with no message, or as a fault in the text. So this ends the program,
// as the tools' own arrays do.
static void *allocate_for_parser(size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory) {
        fputs("abut: out of memory while reading the scene file\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

json_t *parse_text(reading *file, const char *text, size_t bytes)
{
    json_set_alloc_funcs(allocate_for_parser, free);
    text_buffer decoded = to_utf8(file, text, bytes), prepared = prepare(file, decoded);
    free(decoded.bytes);
    if (strspn(prepared.bytes, " \t\r\n") == prepared.length)
        reading_fail(file, NULL, "the file is empty");
    json_error_t fault = {0};
    json_t *root =
        file->failed ? NULL : json_loadb(prepared.bytes, prepared.length, JSON_REJECT_DUPLICATES, &fault);
    if (!root && !file->failed)
        explain(file, prepared, &fault);
    free(prepared.bytes);
    return root;
}

#include "command.h"
#include "reader/hint.h"
#include "reader/reader.h"

#include <stdlib.h>
#include <string.h>

typedef enum option {
    OPTION_TICKS,
    OPTION_SUBSTEPS,
    OPTION_THREADS,
    OPTION_JSON,
    OPTION_BACKEND,
    OPTION_EVERY,
    OPTION_HTML,
    OPTION_FROM,
    OPTION_RECORD,
    OPTION_COUNT
} option;

static const char *const option_names[OPTION_COUNT + 1] = {
    "--ticks", "--substeps", "--threads", "--json", "--backend", "--every", "--html", "--from", "--record"};

// The commands that do not take each option.
static const uint32_t refused_by[OPTION_COUNT] = {
    [OPTION_SUBSTEPS] = COMMAND_REPLAY, [OPTION_BACKEND] = COMMAND_COMPARE,
    [OPTION_EVERY] = COMMAND_COMPARE,   [OPTION_HTML] = COMMAND_COMPARE,
    [OPTION_FROM] = COMMAND_COMPARE,    [OPTION_RECORD] = COMMAND_COMPARE | COMMAND_REPLAY};

static exit_status parse_count(option which, const char *text, uint32_t low, uint32_t high, uint32_t *count)
{
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end != '\0' || !(value >= low && value <= high) || value != (uint32_t)value)
        return complain(EXIT_BAD_INPUT, "%s takes a whole number from %u to %u, not \"%s\"",
                        option_names[which], (unsigned)low, (unsigned)high, text);
    *count = (uint32_t)value;
    return EXIT_DONE;
}

static exit_status parse_backend(const char *text, abut_backend *chosen)
{
    hint guess = {.typed = text};
    for (abut_backend backend = ABUT_BACKEND_AUTO; abut_backend_name(backend); backend++) {
        hint_offer(&guess, abut_backend_name(backend));
        if (strcmp(text, abut_backend_name(backend)) != 0)
            continue;
        *chosen = backend;
        if (backend != ABUT_BACKEND_AUTO && abut_backend_lanes(backend) == 0)
            return complain(EXIT_BAD_INPUT, "this CPU or build cannot run %s; see abut backends", text);
        return EXIT_DONE;
    }
    return complain(EXIT_BAD_INPUT, "unknown back end \"%s\"%s", text,
                    guess.text[0] ? guess.text : "; see abut backends");
}

static exit_status set_option(request *wanted, option which, const char *value)
{
    switch (which) {
    case OPTION_TICKS:
        wanted->has_ticks = true;
        return parse_count(which, value, 0, SCENE_MAX_TICKS, &wanted->ticks);
    case OPTION_SUBSTEPS:
        return parse_count(which, value, 1, ABUT_MAX_SUBSTEPS, &wanted->substeps);
    case OPTION_THREADS:
        return parse_count(which, value, 1, ABUT_MAX_WORKERS, &wanted->threads);
    case OPTION_EVERY:
        return parse_count(which, value, 1, SCENE_MAX_TICKS, &wanted->every);
    case OPTION_FROM:
        return parse_count(which, value, 0, SCENE_MAX_TICKS, &wanted->from);
    case OPTION_BACKEND:
        return parse_backend(value, &wanted->backend);
    case OPTION_HTML:
        wanted->html = value;
        return EXIT_DONE;
    case OPTION_RECORD:
        wanted->record = value;
        return EXIT_DONE;
    default:
        wanted->json = true;
        return value ? complain(EXIT_BAD_INPUT, "--json takes no value") : EXIT_DONE;
    }
}

// Reads `--name value` or `--name=value`, and leaves `*at` on the last argument that it used.
static exit_status parse_option(char *const **at, request *wanted)
{
    char *name = **at, *value = strchr(name, '=');
    if (value)
        *value++ = '\0';
    option which = OPTION_TICKS;
    while (which < OPTION_COUNT && strcmp(name, option_names[which]) != 0)
        which++;
    if (which == OPTION_COUNT) {
        hint guess = hint_among(name, option_names);
        return complain(EXIT_BAD_INPUT, "unknown option \"%s\"%s", name,
                        guess.text[0] ? guess.text : "; see abut --help");
    }
    if (refused_by[which] & wanted->command)
        return complain(EXIT_BAD_INPUT, "%s is an option of abut run, not of abut %s", name,
                        wanted->command == COMMAND_COMPARE ? "compare" : "replay");
    if (which != OPTION_JSON && !value) {
        value = *++*at;
        if (!value || strncmp(value, "--", 2) == 0)
            return complain(EXIT_BAD_INPUT, "%s needs a value", name);
    }
    return set_option(wanted, which, value);
}

exit_status parse_request(char *const *arguments, request *wanted)
{
    const bool replays = wanted->command == COMMAND_REPLAY;
    for (char *const *at = arguments; *at; at++) {
        if ((*at)[0] == '-' && (*at)[1] != '\0') {
            if (parse_option(&at, wanted) != EXIT_DONE)
                return EXIT_BAD_INPUT;
        } else if (wanted->source) {
            return complain(EXIT_BAD_INPUT, "give one %s, not both \"%s\" and \"%s\"",
                            replays ? "recording" : "scene", wanted->source, *at);
        } else {
            wanted->source = *at;
        }
    }
    if (wanted->from > 0 && !wanted->html && !wanted->record)
        return complain(EXIT_BAD_INPUT, "--from needs --html%s", replays ? "" : " or --record");
    if (replays && wanted->every > 0 && !wanted->html)
        return complain(EXIT_BAD_INPUT, "--every needs --html in abut replay");
    if (replays && !wanted->source)
        return complain(EXIT_BAD_INPUT, "give a recording, such as one from abut run SCENE --record FILE");
    return wanted->source ? EXIT_DONE
                          : complain(EXIT_BAD_INPUT, "give a scene: a file, or a name from abut scenes");
}

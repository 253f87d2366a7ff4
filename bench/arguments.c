#include "arguments.h"
#include "fail.h"

#include <regex.h>
#include <string.h>

enum {
    MOST_ROUNDS = 100
};

static const char usage[] =
    "Times Abut's contact stage beside its peers, and prints the results as Markdown.\n"
    "\n"
    "usage: abut-bench [--filter SCENES[/CONTENDERS]] [--rounds N] [--quick] [--list]\n"
    "                  [--json FILE] [--chart FILE] [--page FILE]\n"
    "\n"
    "  --filter  Regular expressions that match whole names. Without CONTENDERS, runs avx2 and\n"
    "            the main peer. The scene `limits` is the probes of the machine, `cooking`\n"
    "            times the making of meshes, `rays` casts rays into level3d, and `kept` times\n"
    "            worlds that are mostly asleep.\n"
    "  --rounds  Runs everything N times, and keeps each repetition's best. Default: 1\n"
    "  --quick   Small scenes and few ticks, to see that everything runs.\n"
    "  --list    Prints the scenes and their contenders, and runs nothing.\n"
    "  --json    Where the JSON goes. Default: " OUTPUT_FOLDER "/results.json\n"
    "  --chart   Where the SVG chart goes. Default: " OUTPUT_FOLDER "/results.svg\n"
    "  --page    Also refreshes the tables between the markers of this Markdown page.\n"
    "\n"
    "examples:\n"
    "  abut-bench --filter pyramid3d\n"
    "  abut-bench --filter 'rain2d|tumbler2d/avx.*|box2d3'\n"
    "  abut-bench --rounds 5 --page docs/performance.md --chart docs/performance.svg\n";

static bool matches(const char *pattern, const char *name)
{
    regex_t compiled;
    regmatch_t match;
    if (regcomp(&compiled, pattern, REG_EXTENDED))
        FAIL_WITH(BAD_USAGE, "--filter: \"%s\" is not a regular expression", pattern);
    bool whole = !regexec(&compiled, name, 1, &match, 0) && match.rm_so == 0 && !name[match.rm_eo];
    regfree(&compiled);
    return whole;
}

static void set_filter(arguments *given, char *filter)
{
    char *slash = strchr(filter, '/');
    if (slash)
        *slash = '\0';
    given->scenes = filter;
    given->contenders = slash ? slash + 1 : NULL;
}

static char *take_value(int count, char **words, int *index)
{
    if (*index + 1 == count)
        FAIL_WITH(BAD_USAGE, "%s needs a value", words[*index]);
    return words[++*index];
}

static uint32_t parse_rounds(const char *text)
{
    char *end = NULL;
    long rounds = strtol(text, &end, 10);
    if (*end || rounds < 1 || rounds > MOST_ROUNDS)
        FAIL_WITH(BAD_USAGE, "--rounds needs a number from 1 to %d, not \"%s\"", MOST_ROUNDS, text);
    return (uint32_t)rounds;
}

arguments parse_arguments(int count, char **words)
{
    arguments given = {
        .rounds = 1, .json = OUTPUT_FOLDER "/results.json", .chart = OUTPUT_FOLDER "/results.svg"};
    for (int index = 1; index < count; index++) {
        const char *word = words[index];
        if (!strcmp(word, "--quick"))
            given.quick = true;
        else if (!strcmp(word, "--list"))
            given.list = true;
        else if (!strcmp(word, "--filter"))
            set_filter(&given, take_value(count, words, &index));
        else if (!strcmp(word, "--rounds"))
            given.rounds = parse_rounds(take_value(count, words, &index));
        else if (!strcmp(word, "--json"))
            given.json = take_value(count, words, &index);
        else if (!strcmp(word, "--chart"))
            given.chart = take_value(count, words, &index);
        else if (!strcmp(word, "--page"))
            given.page = take_value(count, words, &index);
        else if (!strcmp(word, "--help"))
            exit(fputs(usage, stdout) < 0);
        else
            FAIL_WITH(BAD_USAGE, "unknown argument \"%s\"; see --help", word);
    }
    if (given.page && given.scenes)
        FAIL_WITH(BAD_USAGE, "--page would lose the rows that --filter leaves out");
    return given;
}

bool wants_probe(const arguments *given, const char *name)
{
    return !given->scenes || matches(given->scenes, name);
}

static bool wants(const arguments *given, const course *track, const char *name)
{
    if (!given->scenes)
        return true;
    if (!matches(given->scenes, track->name))
        return false;
    if (given->contenders)
        return matches(given->contenders, name);
    return !strcmp(name, judged_backend()) || !strcmp(name, main_peer(track->dimension));
}

uint32_t choose_contenders(const arguments *given, const course *track, contender chosen[MOST_CONTENDERS])
{
    uint32_t listed = list_contenders(track, chosen), count = 0;
    for (uint32_t index = 0; index < listed; index++)
        if (wants(given, track, chosen[index].name))
            chosen[count++] = chosen[index];
    return count;
}

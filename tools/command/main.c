// The abut command: runs scenes through the library's public API, as a user's engine would.
#include "command.h"
#include "reader/hint.h"
#include "reader/reader.h"
#include "world/builtin.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char help[] =
    "abut runs scenes through the Abut contact solver.\n"
    "\n"
    "usage: abut run SCENE [options]       run a scene, and print a summary\n"
    "       abut compare SCENE [options]   run it on every back end: times, speed-ups and hashes\n"
    "       abut replay FILE [options]     play a recording to the same bits, and time it against scalar\n"
    "       abut scenes                    list the built-in scenes\n"
    "       abut backends                  list the back ends that this CPU and build can run\n"
    "       abut --help | --version\n"
    "\n"
    "SCENE is a built-in scene's name, a JSON scene file (see docs/scenes.md), or - for standard input.\n"
    "FILE is from abut_start_recording in your own game, or from --record (see docs/recording.md).\n"
    "\n"
    "options:\n"
    "  --ticks N        ticks to run, instead of the scene's or all the recording's\n"
    "  --substeps N     substeps a tick, instead of the scene's; not for replay\n"
    "  --threads N      threads to solve on (default 1)\n"
    "  --json           print JSON, one object a line\n"
    "options of run and replay:\n"
    "  --backend NAME   scalar, simd4, avx2 or avx512 (default: the fastest)\n"
    "  --every N        report after every Nth tick; with --json, every body, contact and event\n"
    "                   (in replay it only thins the page)\n"
    "  --html FILE      write a self-contained page that replays the run\n"
    "  --from N         start the page at tick N; a shorter span is kept in more detail\n"
    "options of run alone:\n"
    "  --record FILE    write a recording of the run, from the tick of --from on\n"
    "\n"
    "examples:\n"
    "  abut run pyramid2d\n"
    "  abut run tumbler3d --ticks 300 --html tumbler.html\n"
    "  abut run scenes/crate.json --json --every 60\n"
    "  abut compare field3d --ticks 100\n"
    "  abut replay game.abut --html game.html\n"
    "\n"
    "exit status: 0 done, 1 the run failed or differs, 2 bad arguments or a bad file\n";

static void list_scenes(void)
{
    for (uint32_t i = 0; builtin_at(i); i++)
        printf("%-10s  %s\n", builtin_at(i)->name, builtin_at(i)->summary);
}

static void list_backends(void)
{
    warn_of_omitted_backends();
    for (abut_backend backend = ABUT_BACKEND_SCALAR; abut_backend_name(backend); backend++) {
        unsigned lanes = abut_backend_lanes(backend);
        if (lanes > 0)
            printf("%-6s  %2u lane%s\n", abut_backend_name(backend), lanes, lanes > 1 ? "s" : "");
    }
}

static exit_status load_scene(const char *source, scene *stage)
{
    const builtin *entry = builtin_find(source);
    if (entry) {
        *stage = builtin_make(entry);
        return EXIT_DONE;
    }
    scene_error error;
    errno = 0;
    if (scene_read_file(source, stage, &error))
        return EXIT_DONE;
    if (errno != ENOENT)
        return complain(EXIT_BAD_INPUT, "%s: %s", source, error.text);
    hint guess = {.typed = source};
    for (uint32_t i = 0; builtin_at(i); i++)
        hint_offer(&guess, builtin_at(i)->name);
    return complain(EXIT_BAD_INPUT, "\"%s\" is no file and no built-in scene%s", source,
                    guess.text[0] ? guess.text : "; see abut scenes");
}

static exit_status run_and_summarise(const request *wanted, const scene *stage)
{
    run_result result;
    exit_status status = run_scene(wanted, stage, &result);
    if (status == EXIT_DONE && wanted->json)
        print_json_summary(wanted, &result);
    else if (status == EXIT_DONE)
        print_summary(wanted, stage, &result);
    return status;
}

static exit_status play(char *const *arguments, command command)
{
    request wanted = {.threads = 1, .command = command};
    scene stage;
    if (parse_request(arguments, &wanted) != EXIT_DONE || load_scene(wanted.source, &stage) != EXIT_DONE)
        return EXIT_BAD_INPUT;
    if (wanted.has_ticks)
        stage.ticks = wanted.ticks;
    if (wanted.substeps > 0)
        stage.substeps = wanted.substeps;
    exit_status status =
        command == COMMAND_COMPARE ? compare_backends(&wanted, &stage) : run_and_summarise(&wanted, &stage);
    scene_free(&stage);
    return status;
}

static exit_status replay(char *const *arguments)
{
    request wanted = {.threads = 1, .command = COMMAND_REPLAY};
    return parse_request(arguments, &wanted) == EXIT_DONE ? replay_recording(&wanted) : EXIT_BAD_INPUT;
}

static bool asks_for_help(char *const *arguments)
{
    for (char *const *at = arguments; *at; at++) {
        if (strcmp(*at, "--help") == 0 || strcmp(*at, "-h") == 0)
            return true;
    }
    return arguments[0] && strcmp(arguments[0], "help") == 0;
}

static exit_status dispatch(char *const *arguments)
{
    const char *name = arguments[0];
    if (asks_for_help(arguments))
        fputs(help, stdout);
    else if (strcmp(name, "run") == 0 || strcmp(name, "compare") == 0)
        return play(arguments + 1, strcmp(name, "run") == 0 ? COMMAND_RUN : COMMAND_COMPARE);
    else if (strcmp(name, "replay") == 0)
        return replay(arguments + 1);
    else if (strcmp(name, "--version") == 0)
        printf("abut %s\n", abut_version());
    else if (strcmp(name, "scenes") != 0 && strcmp(name, "backends") != 0) {
        hint guess = hint_among(name, (const char *[]){"run", "compare", "replay", "scenes", "backends",
                                                       "--help", "--version", NULL});
        return complain(EXIT_BAD_INPUT, "unknown command \"%s\"%s", name,
                        guess.text[0] ? guess.text : "; see abut --help");
    } else if (arguments[1])
        return complain(EXIT_BAD_INPUT, "%s takes no arguments", name);
    else if (strcmp(name, "scenes") == 0)
        list_scenes();
    else
        list_backends();
    return EXIT_DONE;
}

int main(int count, char **arguments)
{
    if (count < 2)
        return (int)complain(EXIT_BAD_INPUT, "give a command, such as abut run pyramid2d; see abut --help");
    exit_status status = dispatch(arguments + 1);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_DONE)
        status = complain(EXIT_RUN_FAILED, "cannot write the output: %s", strerror(errno));
    return (int)status;
}

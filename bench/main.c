// abut-bench: races the courses, probes the machine, and reports.
#include "arguments.h"
#include "clock.h"
#include "cooking.h"
#include "equal_quality.h"
#include "fail.h"
#include "feeding.h"
#include "harness.h"
#include "kept.h"
#include "probes.h"
#include "race.h"
#include "rays.h"
#include "report/report.h"

static void print_courses(const arguments *given)
{
    course courses[MOST_COURSES];
    uint32_t course_count = list_courses(given->quick, courses);
    for (const course *track = courses; track < courses + course_count; track++) {
        contender chosen[MOST_CONTENDERS];
        uint32_t count = choose_contenders(given, track, chosen);
        if (!count)
            continue;
        printf("%-12s", track->name);
        for (uint32_t entry = 0; entry < count; entry++)
            printf(" %s", chosen[entry].name);
        putchar('\n');
    }
}

static void race_courses(const arguments *given, uint32_t round, results *all)
{
    all->count = 0;
    course courses[MOST_COURSES];
    uint32_t course_count = list_courses(given->quick, courses);
    for (const course *track = courses; track < courses + course_count; track++) {
        contender chosen[MOST_CONTENDERS];
        uint32_t count = choose_contenders(given, track, chosen);
        if (!count)
            continue;
        double start = wall_ms();
        race(track, chosen, count, round, all->rows + all->count);
        all->count += count;
        fprintf(stderr, "%-12s %5.1f s\n", track->name, 1e-3 * (wall_ms() - start));
    }
}

int main(int count, char **words)
{
    static results all;
    arguments given = parse_arguments(count, words);
    if (given.list) {
        print_courses(&given);
        return EXIT_SUCCESS;
    }
    if (given.page)
        check_page(given.page);

    all.quick = given.quick;
    harness_start();
    for (; all.rounds < given.rounds; all.rounds++)
        race_courses(&given, all.rounds, &all);
    if (wants_probe(&given, "cooking"))
        race_cooking(&all);
    if (wants_probe(&given, "feeding"))
        race_feeding(stdout, given.quick);
    if (wants_probe(&given, "quality"))
        race_at_equal_quality(given.quick);
    if (wants_probe(&given, "kept"))
        race_kept(&all);
    if (wants_probe(&given, "limits"))
        run_probes(&all);
    if (!all.count && !all.probe_count && !all.cooking_count && !all.kept_count &&
        !wants_probe(&given, "feeding") && !wants_probe(&given, "rays") && !wants_probe(&given, "quality"))
        FAIL_WITH(BAD_USAGE, "--filter matches nothing; see --list");

    write_tables(stdout, &all);
    if (wants_probe(&given, "rays"))
        race_rays(stdout, given.quick);
    fflush(stdout);
    write_file(given.json, write_json, &all);
    write_file(given.chart, write_chart, &all);
    if (given.page)
        refresh_page(given.page, &all);
    fprintf(stderr, "Wrote %s and %s\n", given.json, given.chart);
    return EXIT_SUCCESS;
}

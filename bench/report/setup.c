// What the figures were measured on.
#include "harness.h"
#include "report.h"

#include <string.h>

enum {
    LINE_BYTES = 256
};

const char *cpu_model(void)
{
    static char model[LINE_BYTES] = "unknown CPU";
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file)
        return model;
    char line[LINE_BYTES];
    while (fgets(line, sizeof line, file))
        if (sscanf(line, "model name : %255[^\n]", model) == 1)
            break;
    fclose(file);
    return model;
}

static bool first_of_its_name(const results *all, const result *row)
{
    const result *earlier = all->rows;
    while (strcmp(earlier->who.name, row->who.name) != 0)
        earlier++;
    return earlier == row;
}

void write_setup(FILE *out, const results *all)
{
    char text[LINE_BYTES];
    abut_steady.describe(text, sizeof text);
    if (all->quick)
        fputs("A quick run: the scenes are shrunk, so the figures say nothing about speed.\n\n", out);
    fprintf(out, "| | |\n|---|---|\n| Machine | %s, %s |\n", cpu_model(), harness_machine());
    fprintf(out, "| Rounds | %u |\n", all->rounds);
    fprintf(out, "| Abut | %s, %s, 4 substeps; its automatic back end is `%s` |\n", text, BUILD_DESCRIPTION,
            automatic_backend());
    for (const result *row = all->rows; row < all->rows + all->count; row++)
        if (row->who.peer && first_of_its_name(all, row)) {
            row->who.engine->describe(text, sizeof text);
            fprintf(out, "| `%s` | %s |\n", row->who.name, text);
        }
}

void write_limits(FILE *out, const results *all)
{
    for (const probe *limit = all->probes; limit < all->probes + all->probe_count; limit++) {
        if (limit == all->probes)
            fprintf(out, "| One core, `%s` | Rate |\n|---|--:|\n", judged_backend());
        fprintf(out, "| %s | %.1f %s |\n", limit->name, limit->rate, limit->unit);
    }
}

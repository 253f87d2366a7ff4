// Puts the tables on the terminal, or between the markers of a Markdown page.
#include "fail.h"
#include "report.h"
#include "world/array.h"

#include <errno.h>
#include <string.h>

enum {
    MARKER_BYTES = 64,
    PATH_BYTES = 4096
};

static const struct section {
    const char *name, *heading;
    report_writer write;
} sections[] = {
    {"setup", "Setup", write_setup},
    {"ratios", "Each contender's time over Abut's", write_ratios},
    {"details", "Times and quality", write_details},
    {"stages", "Stages, in ns a manifold (speed over scalar)", write_stages},
    {"studies", "Other ticks", write_studies},
    {"scale", "Scale", write_scale},
    {"limits", "The machine's limits", write_limits},
    {"targets", "Targets", write_targets},
};

typedef struct text {
    char *bytes;
    size_t length;
} text;

static FILE *start_text(text *made)
{
    FILE *out = open_memstream(&made->bytes, &made->length);
    if (!out)
        FAIL("out of memory for the report");
    return out;
}

static text render(report_writer write, const results *all)
{
    text made;
    FILE *out = start_text(&made);
    write(out, all);
    fclose(out);
    return made;
}

static text load(const char *path)
{
    text page = {0};
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    if (!file)
        FAIL_WITH(BAD_USAGE, "cannot read %s: %s", path, strerror(errno));
    if (getdelim(&page.bytes, &capacity, '\0', file) < 0)
        FAIL_WITH(BAD_USAGE, "%s is empty or is not a text file", path);
    fclose(file);
    page.length = strlen(page.bytes);
    return page;
}

// Takes `content` over.
static void save(const char *path, text content)
{
    char draft[PATH_BYTES];
    snprintf(draft, sizeof draft, "%s.part", path);
    FILE *file = fopen(draft, "w");
    if (!file || fwrite(content.bytes, 1, content.length, file) != content.length || fclose(file) ||
        rename(draft, path))
        FAIL("cannot write %s: %s", path, strerror(errno));
    free(content.bytes);
}

// Gives the place just after a begin marker, or that of an end marker.
static const char *find_marker(const char *path, const char *from, bool begin, const char *name)
{
    char marker[MARKER_BYTES];
    snprintf(marker, sizeof marker, "<!-- %s %s -->", begin ? "begin" : "end", name);
    const char *found = strstr(from, marker);
    if (!found)
        FAIL_WITH(BAD_USAGE, "%s lacks the line %s", path, marker);
    return begin ? found + strlen(marker) : found;
}

void write_tables(FILE *out, const results *all)
{
    for (const struct section *part = sections; part < sections + ARRAY_LENGTH(sections); part++) {
        text table = render(part->write, all);
        if (table.length)
            fprintf(out, "## %s\n\n%s\n", part->heading, table.bytes);
        free(table.bytes);
    }
}

void write_file(const char *path, report_writer write, const results *all) { save(path, render(write, all)); }

void check_page(const char *path)
{
    text page = load(path);
    for (const struct section *part = sections; part < sections + ARRAY_LENGTH(sections); part++)
        find_marker(path, find_marker(path, page.bytes, true, part->name), false, part->name);
    free(page.bytes);
}

void refresh_page(const char *path, const results *all)
{
    text page = load(path);
    for (const struct section *part = sections; part < sections + ARRAY_LENGTH(sections); part++) {
        const char *start = find_marker(path, page.bytes, true, part->name);
        const char *end = find_marker(path, start, false, part->name);
        text next;
        FILE *out = start_text(&next);
        fprintf(out, "%.*s\n\n", (int)(start - page.bytes), page.bytes);
        part->write(out, all);
        fprintf(out, "\n%s", end);
        fclose(out);
        free(page.bytes);
        page = next;
    }
    save(path, page);
}

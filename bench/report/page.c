// Puts every table on the terminal, and some of them between the markers of a Markdown page.
#include "fail.h"
#include "report.h"
#include "world/array.h"

#include <errno.h>
#include <string.h>

enum {
    MARKER_BYTES = 64,
    PATH_BYTES = 4096
};

static const char counts_note[] =
    "Means over the window. A peer's pairs are its contacts, touching or not, and one of Box3D's covers a\n"
    "whole mesh. Swept pairs are also counted as clipped.\n";

static const char details_note[] =
    "- Spread: the repetitions' standard deviation over their mean. In the rain it shows the pile growing.\n"
    "- Manifolds: the mean, by each engine's own count. Engines differ in how early they make a contact.\n"
    "- Sink: how far the highest body has dropped by the end; negative where a polygon's skin lifts it.\n"
    "- Speed: the root mean square over the dynamic bodies and the repetitions. At rest it should be 0.\n"
    "- Overlap: the deepest that the engine reports, as the median over the repetitions.\n"
    "- Bytes: the peak memory, with shapes, over the most manifolds counted. A peer's has its broadphase.\n";

static const char studies_note[] =
    "- two-threads: two workers from the sample thread pool. The gain depends on the cores that they get.\n"
    "- all-new: a steady tick's bodies and pairs, given after `abut_clear`, so the memory is already held.\n"
    "- first: the first tick of a new solver, which also allocates. There is one sample a round.\n"
    "- snapshot: `abut_save` and then `abut_restore`, with no tick.\n"
    "- asleep: sleep is on, and the field has had up to 600 ticks to fall asleep.\n";

static const char scale_note[] =
    "`widefield` is ten times the field, and `million` is a field of a million manifolds.\n";

static const char cooking_note[] =
    "Each time is the best of its trials, and includes allocating and freeing. Loading is\n"
    "`abut_create_cooked`. Box3D finds its neighbours, and welds only the mesh that needs it. Its default\n"
    "tree is built by surface area, as Abut's is, and its quick one by median splits.\n";

static const char limits_note[] =
    "Abut never fuses a multiply with an add, so the first probe runs independent chains of each. The\n"
    "others sum an array of the size given. Each rate is the best of its trials.\n";

static const struct section {
    const char *heading;
    report_writer write;
    const char *marker; // its name on the page; null if the page does not keep it
    const char *note;   // printed under the table; may be null
} sections[] = {
    {"Setup", write_setup, "setup", NULL},
    {"Each contender's time over Abut's", write_ratios, "ratios", NULL},
    {"Meshes, compounds and large hulls", write_geometry, "geometry", NULL},
    {"Joints", write_joints, "joints", NULL},
    {"Whole steps, beside Box2D 3 or Box3D", write_steps, "steps", NULL},
    {"A world that is mostly asleep", write_kept, "kept", NULL},
    {"The work of a tick", write_counts, NULL, counts_note},
    {"Times and quality", write_details, NULL, details_note},
    {"Stages, in ns a manifold", write_stages, "stages", NULL},
    {"Stages by back end, in ns a manifold (speed over scalar)", write_backend_stages, NULL, NULL},
    {"Other ticks", write_studies, NULL, studies_note},
    {"Scale", write_scale, NULL, scale_note},
    {"Cooking", write_cooking, NULL, cooking_note},
    {"The machine's limits", write_limits, NULL, limits_note},
    {"Targets", write_targets, NULL, NULL},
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
        if (table.length && part->note)
            fprintf(out, "%s\n", part->note);
        free(table.bytes);
    }
}

void write_file(const char *path, report_writer write, const results *all) { save(path, render(write, all)); }

void check_page(const char *path)
{
    text page = load(path);
    for (const struct section *part = sections; part < sections + ARRAY_LENGTH(sections); part++)
        if (part->marker)
            find_marker(path, find_marker(path, page.bytes, true, part->marker), false, part->marker);
    free(page.bytes);
}

void refresh_page(const char *path, const results *all)
{
    text page = load(path);
    for (const struct section *part = sections; part < sections + ARRAY_LENGTH(sections); part++) {
        if (!part->marker)
            continue;
        const char *start = find_marker(path, page.bytes, true, part->marker);
        const char *end = find_marker(path, start, false, part->marker);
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

// An SVG bar chart: a panel for each scene, with a bar for each contender that has timed its contact stage.
#include "report.h"

#include <math.h>
#include <string.h>

// Pixels.
enum {
    MARGIN = 20,
    TITLE_HEIGHT = 56,
    COLUMN_WIDTH = 440,
    LABEL_WIDTH = 70,
    LONGEST_BAR = 230,
    LINE_HEIGHT = 17,
    BAR_HEIGHT = 12,
    TEXT_GAP = 6,
    PANEL_GAP = 14
};

static bool has_bar(const result *row, family kind, uint32_t dimension)
{
    return row->track.family == kind && row->track.dimension == dimension && is_raced(row) &&
           !isnan(row->stage_ms);
}

static uint32_t count_bars(const results *all, family kind, uint32_t dimension)
{
    uint32_t count = 0;
    for (uint32_t index = 0; index < all->count; index++)
        count += has_bar(&all->rows[index], kind, dimension);
    return count;
}

static uint32_t panel_height(const results *all, family kind, uint32_t dimension)
{
    uint32_t bars = count_bars(all, kind, dimension);
    return bars ? (1 + bars) * LINE_HEIGHT + PANEL_GAP : 0;
}

static uint32_t tallest_column(const results *all)
{
    uint32_t flat = 0, solid = 0;
    for (family kind = 0; kind < FAMILY_COUNT; kind++) {
        flat += panel_height(all, kind, 2);
        solid += panel_height(all, kind, 3);
    }
    return flat > solid ? flat : solid;
}

static void write_bar(FILE *out, const results *all, const result *row, double longest_ms, uint32_t x,
                      uint32_t y)
{
    bool judged = !strcmp(row->who.name, judged_backend());
    const char *colour = row->who.peer ? "#d9822b" : judged ? "#1f5fa8" : "#9dbfe3";
    double width = LONGEST_BAR * row->stage_ms / longest_ms;
    double ratio = time_ratio(row, find_rival(all, row, judged_backend()));
    fprintf(out, "<text x='%u' y='%u' text-anchor='end'>%s</text>", x - TEXT_GAP, y, row->who.name);
    fprintf(out, "<rect x='%u' y='%u' width='%.1f' height='%d' fill='%s'/>", x, y + 2 - BAR_HEIGHT, width,
            BAR_HEIGHT, colour);
    fprintf(out, "<text x='%.1f' y='%u'>%.3g ms", x + width + TEXT_GAP, y, row->stage_ms);
    if (row->who.peer && !isnan(ratio))
        fprintf(out, "<tspan font-weight='bold'> (%.*f×)</tspan>", ratio < 1 ? 2 : 1, ratio);
    fputs("</text>\n", out);
}

static void write_panel(FILE *out, const results *all, family kind, uint32_t dimension, uint32_t y)
{
    double longest_ms = 0;
    for (uint32_t index = 0; index < all->count; index++)
        if (has_bar(&all->rows[index], kind, dimension))
            longest_ms = fmax(longest_ms, all->rows[index].stage_ms);
    if (longest_ms == 0)
        return;

    uint32_t x = MARGIN + (dimension - 2) * COLUMN_WIDTH;
    fprintf(out, "<text x='%u' y='%u' font-weight='bold'>%s%ud</text>\n", x, y, family_name(kind), dimension);
    for (uint32_t index = 0; index < all->count; index++)
        if (has_bar(&all->rows[index], kind, dimension))
            write_bar(out, all, &all->rows[index], longest_ms, x + LABEL_WIDTH, y += LINE_HEIGHT);
}

void write_chart(FILE *out, const results *all)
{
    uint32_t width = 2 * (MARGIN + COLUMN_WIDTH), height = MARGIN + TITLE_HEIGHT + tallest_column(all);

    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%u' height='%u' viewBox='0 0 %u %u' "
            "font-family='sans-serif' font-size='12' fill='#222'>\n",
            width, height, width, height);
    fputs("<rect width='100%' height='100%' fill='#fff'/>\n", out);
    fprintf(out,
            "<text x='%d' y='%d' font-size='16' font-weight='bold'>The contact stage of one tick, on one "
            "thread (shorter is faster)</text>\n",
            MARGIN, MARGIN + TEXT_GAP);
    fprintf(
        out,
        "<text x='%d' y='%d'>Abut's back ends are blue. Peers are orange, with their time over that of %s. "
        "Each scene has its own scale.</text>\n",
        MARGIN, MARGIN + TEXT_GAP + LINE_HEIGHT, judged_backend());

    for (uint32_t dimension = 2; dimension <= 3; dimension++) {
        uint32_t y = MARGIN + TITLE_HEIGHT;
        for (family kind = 0; kind < FAMILY_COUNT; kind++) {
            write_panel(out, all, kind, dimension, y);
            y += panel_height(all, kind, dimension);
        }
    }
    fputs("</svg>\n", out);
}

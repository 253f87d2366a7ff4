// The tables of times. One that has no row is left empty.
#include "harness.h"
#include "report.h"
#include "world/array.h"

#include <math.h>
#include <string.h>

void write_cell(FILE *out, double value, int decimals, const char *unit)
{
    if (isfinite(value))
        fprintf(out, " %.*f%s", decimals, value, unit);
    fputs(" |", out);
}

// At least three digits.
static void write_ms(FILE *out, double ms) { write_cell(out, ms, ms < 0.1 ? 4 : ms < 1 ? 3 : 2, ""); }

// Writes the table's header too, the first time.
static void start_row(FILE *out, const char **header, const result *row)
{
    fprintf(out, "%s| %s | %s |", *header, row->track.name, row->who.name);
    *header = "";
}

// The geometry scenes have a table of their own, since they have only one rival.
static bool has_ratios(const result *row)
{
    return is_raced(row) && family_in(row->track.family, RACED_FAMILIES);
}

static uint32_t list_rivals(const results *all, uint32_t dimension, const char *names[MOST_CONTENDERS])
{
    uint32_t count = 0;
    for (const result *row = all->rows; row < all->rows + all->count; row++) {
        bool known = !strcmp(row->who.name, judged_backend());
        for (uint32_t index = 0; index < count; index++)
            known |= !strcmp(names[index], row->who.name);
        if (!known && has_ratios(row) && row->track.dimension == dimension)
            names[count++] = row->who.name;
    }
    return count;
}

static void write_ratios_of(FILE *out, const results *all, uint32_t dimension, const char **gap)
{
    const char *rivals[MOST_CONTENDERS];
    uint32_t count = list_rivals(all, dimension, rivals);
    if (!count)
        return;
    fprintf(out, "%s| %uD | %s, ms |", *gap, dimension, judged_backend());
    *gap = "\n";
    for (uint32_t index = 0; index < count; index++)
        fprintf(out, " %s |", rivals[index]);
    fputs("\n|---|--:|", out);
    for (uint32_t index = 0; index < count; index++)
        fputs("--:|", out);
    fputc('\n', out);

    for (const result *row = all->rows; row < all->rows + all->count; row++) {
        if (!has_ratios(row) || row->track.dimension != dimension ||
            strcmp(row->who.name, judged_backend()) != 0)
            continue;
        fprintf(out, "| %s |", row->track.name);
        write_ms(out, row->stage_ms);
        for (uint32_t index = 0; index < count; index++) {
            const result *rival = find_rival(all, row, rivals[index]);
            write_cell(out, time_ratio(rival, row), 2, isnan(rival->stage_ms) ? "× (step)" : "×");
        }
        fputc('\n', out);
    }
}

void write_ratios(FILE *out, const results *all)
{
    const char *gap = "";
    write_ratios_of(out, all, 2, &gap);
    write_ratios_of(out, all, 3, &gap);
}

static void write_both(FILE *out, double ours, double theirs, int decimals)
{
    fprintf(out, " %.*f", decimals, ours);
    if (isfinite(theirs))
        fprintf(out, " (%.*f)", decimals, theirs);
    fputs(" |", out);
}

void write_geometry(FILE *out, const results *all)
{
    const char *header =
        "| Scene | Speed-up | Abut (peer), ms | Mean overlap, mm | Deepest, mm | Bodies lost | Peak MB |\n"
        "|---|--:|--:|--:|--:|--:|--:|\n";
    for (const result *row = all->rows; row < all->rows + all->count; row++) {
        if (row->who.peer || !family_in(row->track.family, GEOMETRY_FAMILIES))
            continue;
        const result *peer = find_rival(all, row, main_peer(row->track.dimension));
        fprintf(out, "%s| %s |", header, row->track.name);
        header = "";
        write_cell(out, time_ratio(peer, row), 2, "×");
        write_both(out, row->stage_ms, peer->stage_ms, 2);
        write_both(out, row->mean_overlap_mm, peer->mean_overlap_mm, 1);
        write_both(out, row->overlap_mm, peer->overlap_mm, 0);
        write_both(out, row->lost, peer->lost, 0);
        write_both(out, peak_megabytes(row), peak_megabytes(peer), 0);
        fputc('\n', out);
    }
    if (!*header)
        fprintf(out, "\nBack end: `%s`. Rounds: %u. Machine: %s, %s.\n", judged_backend(), all->rounds,
                cpu_model(), harness_machine());
}

void write_joints(FILE *out, const results *all)
{
    const char *header =
        "| Scene | Speed-up | Abut (peer), ms | Widest gap in a joint, mm |\n|---|--:|--:|--:|\n";
    for (const result *row = all->rows; row < all->rows + all->count; row++) {
        if (row->who.peer || !family_in(row->track.family, JOINTED_FAMILIES))
            continue;
        const result *peer = find_rival(all, row, main_peer(row->track.dimension));
        fprintf(out, "%s| %s |", header, row->track.name);
        header = "";
        write_cell(out, time_ratio(peer, row), 2, "×");
        write_both(out, row->stage_ms, peer->stage_ms, 2);
        write_both(out, row->joint_gap_mm, peer->joint_gap_mm, 1);
        fputc('\n', out);
    }
}

void write_steps(FILE *out, const results *all)
{
    const char *header =
        "| Scene | Step, ms | Of it, the search | Peer's step, ms | Speed-up | Speed-up of the stage |\n"
        "|---|--:|--:|--:|--:|--:|\n";
    for (const result *row = all->rows; row < all->rows + all->count; row++) {
        if (!is_raced(row) || strcmp(row->who.name, judged_backend()) != 0)
            continue;
        const result *peer = find_rival(all, row, main_peer(row->track.dimension));
        fprintf(out, "%s| %s |", header, row->track.name);
        header = "";
        write_ms(out, row->step_ms);
        write_cell(out, 100 * (1 - row->stage_ms / row->step_ms), 0, "%");
        write_ms(out, peer->step_ms);
        write_cell(out, peer->step_ms / row->step_ms, 2, "×");
        write_cell(out, time_ratio(peer, row), 2, "×");
        fputc('\n', out);
    }
}

void write_counts(FILE *out, const results *all)
{
    const char *header = "| Scene | Contender | Pairs | Recycled | Clipped | Swept | Manifolds | Points | "
                         "Collide, ms | Stage, ms |\n"
                         "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|\n";
    for (const result *row = all->rows; row < all->rows + all->count; row++) {
        if (!is_raced(row) ||
            (row->who.peer ? !row->who.engine->detailed : strcmp(row->who.name, judged_backend()) != 0))
            continue;
        start_row(out, &header, row);
        const double counts[] = {row->pairs,       row->recycled_pairs, row->clipped_pairs,
                                 row->swept_pairs, row->manifolds,      row->points};
        for (size_t index = 0; index < ARRAY_LENGTH(counts); index++)
            write_cell(out, counts[index], 0, "");
        write_ms(out, row->collide_ms);
        write_ms(out, row->stage_ms);
        fputc('\n', out);
    }
}

void write_details(FILE *out, const results *all)
{
    const char *header =
        "| Scene | Contender | Ticks | Stage, ms | Step, ms | Spread | Manifolds | ns a manifold "
        "| Sink, mm | Speed, mm/s | Overlap, mm | Bytes a manifold |\n"
        "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n";
    for (const result *row = all->rows; row < all->rows + all->count; row++) {
        if (!is_raced(row))
            continue;
        start_row(out, &header, row);
        fprintf(out, " %u-%u |", row->first_tick, row->last_tick);
        write_ms(out, row->stage_ms);
        write_ms(out, row->step_ms);
        write_cell(out, 100 * row->spread, 0, "%");
        write_cell(out, row->manifolds, 0, "");
        write_cell(out, ns_a_manifold(row), 0, isnan(row->stage_ms) ? " (step)" : "");
        write_cell(out, row->sink_mm, 1, "");
        write_cell(out, row->speed_mm_s, 1, "");
        write_cell(out, row->overlap_mm, 1, "");
        write_cell(out, bytes_a_manifold(row), 0, "");
        fputc('\n', out);
    }
}

#define STAGE_COLUMNS                                                                                 \
    "| input | table | collide | schedule | prepare | solve | store | integrate | All | Lane fill | " \
    "Recycled |\n"
#define STAGE_RULES "|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n"

static void write_stage(FILE *out, const result *row, double ms, double scalar_ms)
{
    fprintf(out, " %.1f", 1e6 * ms / row->manifolds);
    if (isfinite(scalar_ms / ms) && row->who.settings.backend != ABUT_BACKEND_SCALAR)
        fprintf(out, " (%.1f×)", scalar_ms / ms);
    fputs(" |", out);
}

// A blank `scalar` leaves out the speeds in brackets.
static void write_stage_cells(FILE *out, const result *row, const result *scalar)
{
    for (uint32_t stage = 0; stage < STAGE_COUNT; stage++)
        write_stage(out, row, row->stages_ms[stage], scalar->stages_ms[stage]);
    write_stage(out, row, row->stage_ms, scalar->stage_ms);
    write_cell(out, 100 * row->lane_fill, 0, "%");
    write_cell(out, 100 * row->recycled, 0, "%");
    fputc('\n', out);
}

static bool is_main_row(const result *row)
{
    return is_raced(row) && !strcmp(row->who.name, judged_backend());
}

void write_stages(FILE *out, const results *all)
{
    const char *header = "| Scene " STAGE_COLUMNS "|---" STAGE_RULES;
    const result blank = blank_result();
    for (const result *row = all->rows; row < all->rows + all->count; row++) {
        if (!is_main_row(row) || row->manifolds == 0)
            continue;
        fprintf(out, "%s| %s |", header, row->track.name);
        header = "";
        write_stage_cells(out, row, &blank);
    }
}

// Leaves out a row that would only repeat one of write_stages.
void write_backend_stages(FILE *out, const results *all)
{
    const char *header = "| Scene | Back end " STAGE_COLUMNS "|---|---" STAGE_RULES;
    for (const result *row = all->rows; row < all->rows + all->count; row++) {
        const result *scalar = find_rival(all, row, abut_backend_name(ABUT_BACKEND_SCALAR));
        if (row->who.peer || row->who.study || (is_main_row(row) && isnan(scalar->stage_ms)))
            continue;
        start_row(out, &header, row);
        write_stage_cells(out, row, scalar);
    }
}

static void write_study(FILE *out, double ms, const result *steady)
{
    write_ms(out, ms);
    write_ms(out, steady->stage_ms);
    write_cell(out, ms / steady->stage_ms, 3, "");
    fputc('\n', out);
}

void write_studies(FILE *out, const results *all)
{
    const char *header = "| Scene | Tick | ms | Steady tick, ms | Steady ticks |\n|---|---|--:|--:|--:|\n";
    for (const result *row = all->rows; row < all->rows + all->count; row++) {
        if (!row->who.study)
            continue;
        const result *steady = find_rival(all, row, judged_backend());
        start_row(out, &header, row);
        write_study(out, row->stage_ms, steady);
        if (row->who.engine == &abut_all_new) {
            fprintf(out, "| %s | first, in cold memory |", row->track.name);
            write_study(out, row->first_ms, steady);
        }
    }
}

void write_scale(FILE *out, const results *all)
{
    const char *header = "| Scene | Back end | Manifolds | ms | ns a manifold | Bytes a manifold |\n"
                         "|---|---|--:|--:|--:|--:|\n";
    for (const result *row = all->rows; row < all->rows + all->count; row++) {
        if (!family_in(row->track.family, 1 << FIELD | 1 << WIDE_FIELD | 1 << MILLION) ||
            strcmp(row->who.name, judged_backend()) != 0)
            continue;
        start_row(out, &header, row);
        write_cell(out, row->manifolds, 0, "");
        write_ms(out, row->stage_ms);
        write_cell(out, ns_a_manifold(row), 0, "");
        write_cell(out, bytes_a_manifold(row), 0, "");
        fputc('\n', out);
    }
}

void write_kept(FILE *out, const results *all)
{
    if (all->kept_count)
        fputs("| Case | Cost | Compared with | Ratio | Target, at most |\n|---|--:|--:|--:|--:|\n", out);
    for (const kept_case *row = all->kept; row < all->kept + all->kept_count; row++) {
        fprintf(out, "| %s | %.1f %s | %.1f %s |", row->name, row->cost, row->unit, row->base, row->unit);
        write_cell(out, row->cost / row->base, 2, "×");
        write_cell(out, row->target > 0 ? row->target : NAN, 1, "×");
        fputc('\n', out);
    }
}

void write_cooking(FILE *out, const results *all)
{
    if (all->cooking_count)
        fputs("| Mesh | Triangles | Cooking, ms | Loading, ms | Box3D, ms | Box3D quick, ms | Speed-up | "
              "Bytes a triangle | Box3D's |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|\n",
              out);
    for (const cooking *row = all->cookings; row < all->cookings + all->cooking_count; row++) {
        fprintf(out, "| %s | %u |", row->mesh, row->triangles);
        for (cooking_job job = 0; job < COOKING_JOBS; job++)
            write_ms(out, row->ms[job]);
        write_cell(out, row->ms[COOK_PEER] / row->ms[COOK_ABUT], 2, "×");
        write_cell(out, row->bytes_a_triangle[COOK_ABUT], 1, "");
        write_cell(out, row->bytes_a_triangle[COOK_PEER], 1, "");
        fputc('\n', out);
    }
}

#include "results.h"

#include <math.h>
#include <string.h>

const char *const stage_names[STAGE_COUNT] = {"input",   "table", "collide", "schedule",
                                              "prepare", "solve", "store",   "integrate"};

static const result blank = {
    .stage_ms = NAN,
    .step_ms = NAN,
    .spread = NAN,
    .first_ms = NAN,
    .manifolds = NAN,
    .sink_mm = NAN,
    .speed_mm_s = NAN,
    .overlap_mm = NAN,
    .lost = NAN,
    .joint_gap_mm = NAN,
    .pairs = NAN,
    .recycled_pairs = NAN,
    .points = NAN,
    .mean_overlap_mm = NAN,
    .collide_ms = NAN,
    .clipped_pairs = NAN,
    .swept_pairs = NAN,
    .peak_bytes = NAN,
    .peak_manifolds = NAN,
    .finder_bytes = NAN,
    .lane_fill = NAN,
    .recycled = NAN,
    .stages_ms = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN},
};

result blank_result(void) { return blank; }

bool is_raced(const result *row)
{
    return family_in(row->track.family, RACED_FAMILIES | DUELLED_FAMILIES) && !row->who.study;
}

const result *find_result(const results *all, family kind, uint32_t dimension, const char *name)
{
    for (const result *row = all->rows; row < all->rows + all->count; row++)
        if (row->track.family == kind && row->track.dimension == dimension && !strcmp(row->who.name, name))
            return row;
    return &blank;
}

const result *find_rival(const results *all, const result *row, const char *name)
{
    return find_result(all, row->track.family, row->track.dimension, name);
}

double ns_a_manifold(const result *row)
{
    return 1e6 * (isnan(row->stage_ms) ? row->step_ms : row->stage_ms) / row->manifolds;
}

double bytes_a_manifold(const result *row)
{
    return (row->peak_bytes - row->finder_bytes) / row->peak_manifolds;
}

double peak_megabytes(const result *row) { return 1e-6 * row->peak_bytes; }

double time_ratio(const result *slow, const result *fast)
{
    double stages = slow->stage_ms / fast->stage_ms;
    return isnan(stages) ? slow->step_ms / fast->step_ms : stages;
}

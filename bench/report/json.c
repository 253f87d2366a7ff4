// The results as JSON. A figure that was not measured is null.
#include "fail.h"
#include "harness.h"
#include "report.h"
#include "targets.h"

#include <jansson.h>
#include <math.h>

enum {
    DESCRIPTION_BYTES = 256,
    SIGNIFICANT_DIGITS = 7
};

static json_t *figure(double value) { return isfinite(value) ? json_real(value) : json_null(); }

static void set_figure(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, figure(value));
}

static json_t *pack_result(const results *all, const result *row)
{
    char engine_text[DESCRIPTION_BYTES];
    row->who.engine->describe(engine_text, sizeof engine_text);
    json_t *stages = json_object();
    for (uint32_t stage = 0; stage < STAGE_COUNT; stage++)
        set_figure(stages, stage_names[stage], row->stages_ms[stage]);

    json_t *object = json_pack("{s:s, s:s, s:s, s:[i, i], s:o}", "scene", row->track.name, "contender",
                               row->who.name, "engine", engine_text, "ticks", (int)row->first_tick,
                               (int)row->last_tick, "stages_ms", stages);
    set_figure(object, "stage_ms", row->stage_ms);
    set_figure(object, "step_ms", row->step_ms);
    set_figure(object, "ratio", time_ratio(row, find_rival(all, row, judged_backend())));
    set_figure(object, "spread", row->spread);
    set_figure(object, "first_ms", row->first_ms);
    set_figure(object, "manifolds", row->manifolds);
    set_figure(object, "ns_a_manifold", ns_a_manifold(row));
    set_figure(object, "bytes_a_manifold", bytes_a_manifold(row));
    set_figure(object, "sink_mm", row->sink_mm);
    set_figure(object, "speed_mm_s", row->speed_mm_s);
    set_figure(object, "overlap_mm", row->overlap_mm);
    set_figure(object, "mean_overlap_mm", row->mean_overlap_mm);
    set_figure(object, "lost", row->lost);
    set_figure(object, "joint_gap_mm", row->joint_gap_mm);
    set_figure(object, "peak_bytes", row->peak_bytes);
    set_figure(object, "pairs", row->pairs);
    set_figure(object, "recycled_pairs", row->recycled_pairs);
    set_figure(object, "clipped_pairs", row->clipped_pairs);
    set_figure(object, "swept_pairs", row->swept_pairs);
    set_figure(object, "points", row->points);
    set_figure(object, "collide_ms", row->collide_ms);
    set_figure(object, "lane_fill", row->lane_fill);
    set_figure(object, "recycled", row->recycled);
    return object;
}

static json_t *pack_targets(const results *all)
{
    outcome outcomes[MOST_OUTCOMES];
    uint32_t count = judge_targets(all, outcomes);
    json_t *list = json_array();
    for (const outcome *row = outcomes; row < outcomes + count; row++)
        for (int side = 0; side < 2; side++) {
            verdict found = row->verdicts[side];
            if (!isnan(found.limit))
                json_array_append_new(
                    list, json_pack("{s:s, s:s, s:i, s:o, s:f, s:o}", "target", row->target, "scene",
                                    row->scene, "dimension", 2 + side, "measured", figure(found.measured),
                                    row->ceiling ? "at_most" : "at_least", found.limit, "met",
                                    isnan(found.measured) ? json_null() : json_boolean(found.met)));
        }
    return list;
}

static json_t *pack_cookings(const results *all)
{
    static const char *const keys[COOKING_JOBS] = {"cook_ms", "load_ms", "peer_ms", "peer_median_ms"};
    json_t *list = json_array();
    for (const cooking *row = all->cookings; row < all->cookings + all->cooking_count; row++) {
        json_t *object = json_pack("{s:s, s:i}", "mesh", row->mesh, "triangles", (int)row->triangles);
        for (cooking_job job = 0; job < COOKING_JOBS; job++)
            set_figure(object, keys[job], row->ms[job]);
        set_figure(object, "bytes_a_triangle", row->bytes_a_triangle[COOK_ABUT]);
        set_figure(object, "peer_bytes_a_triangle", row->bytes_a_triangle[COOK_PEER]);
        json_array_append_new(list, object);
    }
    return list;
}

void write_json(FILE *out, const results *all)
{
    json_t *rows = json_array(), *probes = json_array();
    for (uint32_t index = 0; index < all->count; index++)
        json_array_append_new(rows, pack_result(all, &all->rows[index]));
    for (const probe *limit = all->probes; limit < all->probes + all->probe_count; limit++)
        json_array_append_new(probes, json_pack("{s:s, s:o, s:s}", "name", limit->name, "rate",
                                                figure(limit->rate), "unit", limit->unit));

    json_t *root = json_pack("{s:b, s:i, s:s, s:s, s:s, s:s, s:o, s:o, s:o}", "quick", all->quick, "rounds",
                             (int)all->rounds, "cpu", cpu_model(), "machine", harness_machine(), "build",
                             BUILD_DESCRIPTION, "judged_backend", judged_backend(), "results", rows, "probes",
                             probes, "targets", pack_targets(all));
    json_object_set_new(root, "cooking", pack_cookings(all));
    if (json_dumpf(root, out, JSON_INDENT(1) | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS)))
        FAIL("cannot write the JSON");
    fputc('\n', out);
    json_decref(root);
}

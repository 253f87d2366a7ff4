#include "targets.h"
#include "report.h"
#include "world/array.h"

#include <math.h>

// One course of a run.
typedef struct heat {
    const results *all;
    family family;
    uint32_t dimension;
} heat;

static const result *named(heat at, const char *name)
{
    return find_result(at.all, at.family, at.dimension, name);
}
static const result *ours(heat at) { return named(at, judged_backend()); }
static const result *theirs(heat at) { return named(at, main_peer(at.dimension)); }
static const result *field(heat at) { return ours((heat){at.all, FIELD, at.dimension}); }

static double over_peer(heat at) { return time_ratio(theirs(at), ours(at)); }
static double step_over_peer(heat at) { return theirs(at)->step_ms / ours(at)->step_ms; }
static double simd4_over_peer(heat at) { return time_ratio(theirs(at), named(at, "simd4")); }
static double over_scalar(heat at) { return time_ratio(named(at, "scalar"), ours(at)); }
static double two_threads(heat at) { return time_ratio(ours(at), named(at, TWO_THREADS)); }
static double all_new(heat at) { return time_ratio(named(at, abut_all_new.name), ours(at)); }
static double asleep(heat at) { return time_ratio(named(at, abut_asleep.name), ours(at)); }
static double snapshot(heat at) { return time_ratio(named(at, abut_snapshot.name), ours(at)); }
static double bytes(heat at) { return bytes_a_manifold(ours(at)); }
static double megabytes(heat at) { return peak_megabytes(ours(at)); }
static double time_growth(heat at) { return ns_a_manifold(ours(at)) / ns_a_manifold(field(at)); }
static double byte_growth(heat at) { return bytes(at) / bytes_a_manifold(field(at)); }
static double manifolds(heat at) { return ours(at)->manifolds; }

static double over_jolt(heat at)
{
    return fmin(time_ratio(named(at, "jolt"), ours(at)), time_ratio(named(at, "jolt-lean"), ours(at)));
}

// Quality is compared as the tables give it, to a tenth of a millimetre; below that lies rounding noise.
static double excess(double our_mm, double their_mm)
{
    return (round(10 * our_mm) - round(10 * their_mm)) / 10;
}
static double more_sink(heat at) { return excess(ours(at)->sink_mm, theirs(at)->sink_mm); }
static double more_speed(heat at) { return excess(ours(at)->speed_mm_s, theirs(at)->speed_mm_s); }
static double more_overlap(heat at) { return excess(ours(at)->overlap_mm, theirs(at)->overlap_mm); }
static double more_mean_overlap(heat at)
{
    return excess(ours(at)->mean_overlap_mm, theirs(at)->mean_overlap_mm);
}
static double wider_gap(heat at) { return excess(ours(at)->joint_gap_mm, theirs(at)->joint_gap_mm); }
static double more_lost(heat at) { return ours(at)->lost - theirs(at)->lost; }

static double automatic_lead(heat at)
{
    const result *chosen = named(at, automatic_backend());
    double lead = NAN;
    for (abut_backend backend = ABUT_BACKEND_SCALAR; abut_backend_name(backend); backend++)
        if (named(at, abut_backend_name(backend)) != chosen)
            lead = fmin(lead, time_ratio(named(at, abut_backend_name(backend)), chosen));
    return lead;
}

enum {
    TWICE_AS_FAST = LARGE_STACKS | CHURNING_FAMILIES | 1 << ROCKS
};

static const struct target {
    const char *text;
    double (*measure)(heat at);
    uint32_t families;
    enum {
        AT_LEAST,
        AT_MOST
    } sense;
    double limits[2];
    int decimals;
} targets[] = {
    {"Speed over Box2D 3 or Box3D", over_peer, LARGE_STACKS | 1 << TRAY, AT_LEAST, {2, 3}, 2},
    {"Speed over Box2D 3 or Box3D", over_peer, 1 << TUMBLER | 1 << SMALL, AT_LEAST, {1.5, 2}, 2},
    {"Speed over Box2D 3 or Box3D", over_peer, 1 << RAIN, AT_LEAST, {2, 3.5}, 2},
    {"Speed over Box2D 3 or Box3D", over_peer, GEOMETRY_FAMILIES & ~(1 << ROCKS), AT_LEAST, {1.5, 2}, 2},
    {"Speed over Box2D 3 or Box3D", over_peer, 1 << ROCKS, AT_LEAST, {NAN, 3}, 2},
    {"Speed over Box2D 3 or Box3D", over_peer, 1 << LEVEL, AT_LEAST, {NAN, 1}, 2},
    {"Speed over Box2D 3 or Box3D", over_peer, 1 << NET, AT_LEAST, {2.5, 3}, 2},
    {"Speed over Box2D 3 or Box3D", over_peer, 1 << RAGDOLLS, AT_LEAST, {2, 2}, 2},
    {"Widest gap in a joint beyond the peer's, mm", wider_gap, JOINTED_FAMILIES, AT_MOST, {0, 0}, 1},
    {"Speed over Box2D 3 or Box3D, on `simd4`", simd4_over_peer, 1 << PYRAMID, AT_LEAST, {1.2, 2}, 2},
    {"The goal beyond the floor",
     over_peer,
     LARGE_STACKS | 1 << RAIN | GEOMETRY_FAMILIES,
     AT_LEAST,
     {4, 8},
     2},
    {"Speed over Box2D 3 or Box3D, whole steps", step_over_peer, TWICE_AS_FAST, AT_LEAST, {2, 2}, 2},
    {"Speed over Box2D 3 or Box3D, whole steps",
     step_over_peer,
     (RACED_FAMILIES | DUELLED_FAMILIES) & ~TWICE_AS_FAST,
     AT_LEAST,
     {1, 1},
     2},
    {"Speed over the faster Jolt, whole steps", over_jolt, RACED_FAMILIES, AT_LEAST, {NAN, 1}, 2},
    {"Speed over `scalar`, least", over_scalar, 1 << PYRAMID, AT_LEAST, {2, 2.5}, 2},
    {"Speed over `scalar`", over_scalar, 1 << PYRAMID, AT_LEAST, {3, 3}, 2},
    {"Sink beyond the peer's, mm", more_sink, RESTING_FAMILIES, AT_MOST, {0, 0}, 1},
    {"Residual speed beyond the peer's, mm/s", more_speed, RESTING_FAMILIES, AT_MOST, {0, 0}, 1},
    {"Mean overlap beyond the peer's, mm",
     more_mean_overlap,
     1 << RAIN | GEOMETRY_FAMILIES,
     AT_MOST,
     {0, 0},
     1},
    {"Deepest overlap beyond the peer's, mm",
     more_overlap,
     1 << RAIN | GEOMETRY_FAMILIES,
     AT_MOST,
     {0, 0},
     1},
    {"Bodies lost beyond the peer's", more_lost, GEOMETRY_FAMILIES, AT_MOST, {0, 0}, 0},
    {"Peak megabytes", megabytes, 1 << FINE_LOGS, AT_MOST, {NAN, 100}, 0},
    {"Peak bytes a manifold", bytes, LARGE_STACKS, AT_MOST, {512, 1024}, 0},
    {"Speed of two threads over one", two_threads, LARGE_STACKS, AT_LEAST, {1.5, 1.5}, 2},
    {"Speed of two threads over one", two_threads, 1 << SMALL, AT_LEAST, {1, 1}, 2},
    {"Time a manifold, over the field's", time_growth, 1 << WIDE_FIELD, AT_MOST, {1.5, 1.5}, 2},
    {"Bytes a manifold, over the field's", byte_growth, 1 << WIDE_FIELD, AT_MOST, {1.5, 1.5}, 2},
    {"Manifolds run", manifolds, 1 << MILLION, AT_LEAST, {1e6, 1e6}, 0},
    {"Speed of the automatic back end over the best other",
     automatic_lead,
     RACED_FAMILIES,
     AT_LEAST,
     {1, 1},
     2},
    {"All contacts new, in steady ticks", all_new, LARGE_STACKS, AT_MOST, {3, 3}, 2},
    {"Asleep, in awake ticks", asleep, 1 << FIELD, AT_MOST, {0.1, 0.1}, 3},
    {"Save and restore, in ticks", snapshot, LARGE_STACKS, AT_MOST, {1, 1}, 2},
};

static outcome judge(const results *all, const struct target *goal, family kind)
{
    outcome made = {goal->text, family_name(kind), goal->sense == AT_MOST, .decimals = goal->decimals};
    for (uint32_t side = 0; side < 2; side++) {
        double measured = goal->measure((heat){all, kind, 2 + side});
        double limit = family_has_dimension(kind, 2 + side) ? goal->limits[side] : NAN;
        made.verdicts[side] =
            (verdict){measured, limit, made.ceiling ? measured <= limit : measured >= limit};
    }
    return made;
}

uint32_t judge_targets(const results *all, outcome outcomes[MOST_OUTCOMES])
{
    uint32_t count = 0;
    for (const struct target *goal = targets; goal < targets + ARRAY_LENGTH(targets); goal++)
        for (family kind = 0; kind < FAMILY_COUNT; kind++)
            if (family_in(kind, goal->families))
                outcomes[count++] = judge(all, goal, kind);
    return count;
}

static void write_verdict(FILE *out, const outcome *row, verdict side)
{
    write_cell(out, side.measured, row->decimals, "");
    if (isnan(side.limit))
        fputs(" | |", out);
    else
        fprintf(out, " %s %.7g | %s |", row->ceiling ? "≤" : "≥", side.limit,
                isnan(side.measured) ? "not run"
                : side.met           ? "met"
                                     : "**missed**");
}

void write_targets(FILE *out, const results *all)
{
    outcome outcomes[MOST_OUTCOMES];
    uint32_t count = judge_targets(all, outcomes), set = 0, measured = 0, met = 0;
    fputs("| Target | Scene | 2D | Limit | | 3D | Limit | |\n|---|---|--:|--:|---|--:|--:|---|\n", out);
    for (const outcome *row = outcomes; row < outcomes + count; row++) {
        for (const verdict *side = row->verdicts; side < row->verdicts + 2; side++) {
            set += isnan(side->limit) ? 0 : 1;
            measured += isnan(side->measured) ? 0 : 1;
            met += side->met;
        }
        if (isnan(row->verdicts[0].measured) && isnan(row->verdicts[1].measured))
            continue;
        fprintf(out, "| %s | %s |", row->target, row->scene);
        write_verdict(out, row, row->verdicts[0]);
        write_verdict(out, row, row->verdicts[1]);
        fputc('\n', out);
    }
    fprintf(out, "\nOn `%s`: %u met, %u missed, %u not run.\n", judged_backend(), met, measured - met,
            set - measured);
}

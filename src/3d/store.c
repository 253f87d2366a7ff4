// Writes a bundle's impulses back to its contacts.
#include "bundle.h"
#include "kernels.h"

typedef struct wide_impulses {
    wide normal[4];
    wide_vec2 friction;
    wide twist;
    wide_vec3 rolling;
} wide_impulses;

INLINE wide_impulses take(const wide normal[4], wide_vec2 friction, const wide *twist, size_t points)
{
    wide_impulses impulses = {.friction = friction, .twist = points > 1 ? *twist : wide_zero()};
    UNROLL
    for (size_t i = 0; i < points; i++)
        impulses.normal[i] = normal[i];
    return impulses;
}

INLINE wide_quad snap_quad(wide_mask lanes, wide_quad a)
{
    return (wide_quad){snap(wide_keep(lanes, a.x)), snap(wide_keep(lanes, a.y)), snap(wide_keep(lanes, a.z)),
                       snap(wide_keep(lanes, a.w))};
}

INLINE void store(const bundle_run *run, const step *step, size_t index, size_t points, bool rare)
{
    const rows3 rows = find_rows3(run, index, rare);
    const bundle3 *bundle = rows.bundle;
    const uint32_t *slot = run->slot + index * LANES;
    const wide_impulses last = take(bundle->impulse, bundle->friction, &bundle->twist, points);
    wide_impulses total = take(bundle->total, bundle->friction_total, &bundle->twist_total, points);
    // What stopped a body that then bounced is no guess at the next tick's load.
    wide_mask stays = mask_splat(true);
    if (rare) {
        stays = mask_not(floats_free(step, &rows.rare->bounce.ease, sum_of(last.normal, 4), bundle->mass[0]));
        for (size_t i = 0; i < 4; i++) {
            stays = mask_but(stays, bounces(&rows.rare->bounce, i, total.normal[i]));
            total.normal[i] = wide_add(total.normal[i], rows.rare->bounce.impulse[i]);
        }
        total.friction = wide_add2(total.friction, rows.rare->bounce_friction);
        total.twist = wide_add(total.twist, rows.rare->bounce_twist);
        total.rolling = rows.rare->rolling_total;
    }

    float sink[RECORD3_FLOATS];
    const contacts *contacts = &run->solver->contacts;
    const lane_records records =
        records_or_sink(contacts->record.items, slot, RECORD3_FLOATS, real_lanes(slot), sink);
    put(&records, AT3(impulse), snap_quad(stays, quad_of(last.normal)));
    put(&records, AT3(friction),
        snap_quad(stays, wide_join3(from_tangents3(bundle, last.friction), last.twist)));
    if (rare)
        put(&records, AT3(rolling), snap_quad(stays, wide_join3(rows.rare->rolling, wide_zero())));
    if (wants(run->solver, ABUT_REPORT_IMPULSES)) {
        const lane_records outcomes =
            records_or_sink(contacts->outcome.items, slot, OUTCOME3_FLOATS, real_lanes(slot), sink);
        put(&outcomes, OUTCOME_AT3(impulse), quad_of(total.normal));
        put(&outcomes, OUTCOME_AT3(friction),
            wide_join3(from_tangents3(bundle, total.friction), total.twist));
        put(&outcomes, OUTCOME_AT3(rolling), wide_join3(total.rolling, wide_zero()));
    }
    judge_touches(run, step, slot, sum_of(total.normal, points), least_of(bundle->start, points));
}

void KERNEL(abut3_store)(const bundle_run *run) { FOR_EACH_BUNDLE(run, 4, store); }

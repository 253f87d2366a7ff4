// Writes a bundle's impulses back to its contacts, and to the reports:
//     warm start = the last substep's impulse, or 0 after a bounce
//     total = the sum over the substeps + the bounce's impulse
#include "solve/store.h"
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

INLINE wide_quad flush_tiny_quad(wide_mask lanes, wide_quad a)
{
    return (wide_quad){flush_tiny(wide_keep(lanes, a.x)), flush_tiny(wide_keep(lanes, a.y)),
                       flush_tiny(wide_keep(lanes, a.z)), flush_tiny(wide_keep(lanes, a.w))};
}

INLINE void report(const bundle_run *run, size_t index, const bundle3 *bundle, const wide_impulses *total,
                   size_t points, bool rare)
{
    const wide_vec3 friction = from_tangents3(bundle, total->friction), rolling = total->rolling;
    put_totals(run, index, TOTAL_AT3(first_impulse),
               (const wide[]){total->normal[0], friction.x, friction.y, friction.z}, 4);
    if (points > 1)
        put_totals(run, index, TOTAL_AT3(other_impulses),
                   (const wide[]){total->normal[1], total->normal[2], total->normal[3], total->twist}, 4);
    if (rare && has_rolling_totals(run))
        put_totals(run, index, TOTAL_AT3(rolling), (const wide[]){rolling.x, rolling.y, rolling.z}, 3);
}

INLINE void store(const bundle_run *run, const tick_params *params, size_t index, size_t points, bool rare)
{
    const rows3 rows = find_rows3(run, index, points, rare);
    const bundle3 *bundle = &rows.bundle;
    const uint32_t *slot = run->slot + index * LANES;
    const wide_impulses last = take(bundle->impulse, bundle->back->friction, &bundle->torsion->twist, points);
    wide_impulses total =
        take(bundle->total, bundle->back->friction_total, &bundle->torsion->twist_total, points);
    // What stopped a body that then bounced is no guess at the next tick's load.
    wide_mask stays = mask_splat(true);
    if (rare) {
        stays = mask_not(is_unloaded(params, &rows.rare->bounce, sum_of(last.normal, 4), bundle->mass[0]));
        for (size_t i = 0; i < 4; i++) {
            stays = mask_but(stays, bounces(&rows.rare->bounce, i, total.normal[i]));
            total.normal[i] = wide_add(total.normal[i], rows.rare->bounce.point[i].impulse);
        }
        total.friction = wide_add2(total.friction, rows.rare->bounce_friction);
        total.twist = wide_add(total.twist, rows.rare->bounce_twist);
        total.rolling = rows.rare->rolling_total;
    }

    const lane_records records = records_at(run->contacts->record.items, slot, RECORD3_FLOATS);
    const uint32_t real = real_lanes(slot);
    const wide_quad normal = flush_tiny_quad(stays, quad_of(last.normal)),
                    friction =
                        flush_tiny_quad(stays, wide_join3(from_tangents3(bundle, last.friction), last.twist));
    if (real == ALL_LANES) {
        put_octet(&records, AT3(impulse), normal, friction);
    } else {
        put_some(&records, real, AT3(impulse), normal);
        put_some(&records, real, AT3(friction), friction);
    }
    if (rare)
        put_some(&records, real, AT3(rolling),
                 flush_tiny_quad(stays, wide_join3(rows.rare->rolling, wide_zero())));
    if (run->impulses)
        report(run, index, bundle, &total, points, rare);
    const wide margin =
        has_supports(run->stacks, first_lane_of(run, index)) ? margins_of3(run, index, bundle) : wide_zero();
    note_loads(run, params, slot, sum_of(total.normal, points),
               wide_add(least_of(bundle->start, points), margin));
}

void KERNEL(abut3_store)(const bundle_run *run) { FOR_EACH_BUNDLE(run, 4, store); }

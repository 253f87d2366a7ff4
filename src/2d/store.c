// Writes a bundle's impulses back to its contacts, and to the reports:
//     warm start = the last substep's impulse, or 0 after a bounce
//     total = the sum over the substeps + the bounce's impulse
#include "solve/store.h"
#include "bundle.h"
#include "kernels.h"

INLINE void store(const bundle_run *run, const tick_params *params, size_t index, size_t points,
                  bundle_kind kind)
{
    const bool rare = kind == KIND_RARE;
    const rows2 rows = find_rows2(run, index, points, kind);
    const bundle2 *bundle = &rows.bundle;
    const uint32_t *slot = run->slot + index * LANES;
    wide_quad last = {bundle->impulse[0], points == 2 ? bundle->impulse[1] : wide_zero(),
                      bundle->back->friction, wide_zero()};
    wide_quad total = {bundle->total[0], points == 2 ? bundle->total[1] : wide_zero(),
                       bundle->back->friction_total, wide_zero()};
    if (kind != KIND_PLAIN) {
        // What stopped a body that then bounced is no guess at the next tick's load.
        const wide_bounce *bounce = rows.bounce;
        wide_mask stays =
            mask_not(mask_or(bounces(bounce, 0, total.x),
                             is_unloaded(params, bounce, wide_add(last.x, last.y), bundle->mass[0])));
        if (points == 2) {
            stays = mask_but(stays, bounces(bounce, 1, total.y));
            total.y = wide_add(total.y, bounce->point[1].impulse);
        }
        last = (wide_quad){wide_keep(stays, last.x), wide_keep(stays, last.y), wide_keep(stays, last.z),
                           rare ? flush_tiny(wide_keep(stays, rows.rare->rolling)) : wide_zero()};
        total = (wide_quad){wide_add(total.x, bounce->point[0].impulse), total.y,
                            wide_add(total.z, *rows.bounce_friction),
                            rare ? rows.rare->rolling_total : wide_zero()};
    }

    const lane_records records = records_at(run->contacts->record.items, slot, RECORD2_FLOATS);
    put_some(&records, real_lanes(slot), AT2(impulse),
             (wide_quad){flush_tiny(last.x), flush_tiny(last.y), flush_tiny(last.z), last.w});
    if (run->impulses) {
        put_totals(run, index, TOTAL_AT2(first_impulse), (const wide[]){total.x, total.z, total.y},
                   1 + points);
        if (rare && has_rolling_totals(run))
            put_totals(run, index, TOTAL_AT2(rolling), &total.w, 1);
    }
    const wide margin =
        has_supports(run->stacks, first_lane_of(run, index)) ? margins_of2(run, index, bundle) : wide_zero();
    note_loads(run, params, slot, wide_add(total.x, total.y),
               wide_add(least_of(bundle->start, points), margin));
}

void KERNEL(abut2_store)(const bundle_run *run) { FOR_EACH_BUNDLE(run, 2, store); }

// Writing a bundle's impulses out: for the next warm start, and for the reports.
#ifndef ABUT_SOLVE_STORE_H
#define ABUT_SOLVE_STORE_H

#include "bundles.h"

// Tiny values and NaN become 0, before they can be stored.
INLINE wide flush_tiny(wide impulse)
{
    return wide_keep(
        mask_and(wide_greater(wide_abs(impulse), wide_splat(TINY_IMPULSE)), wide_within(impulse, FLT_MAX)),
        impulse);
}

// The lanes that are not padding.
INLINE uint32_t real_lanes(const uint32_t *slot)
{
    return ~mask_bits(word_equal(word_load(slot), word_splat(0))) & ALL_LANES;
}

// Writes `count` floats of a bundle's totals, from `offset` on.
INLINE void put_totals(const bundle_run *run, size_t index, size_t offset, const wide *values, size_t count)
{
    float *totals = lane_totals(run->impulses, run->first_lane + index * LANES);
    UNROLL
    for (size_t i = 0; i < count; i++)
        wide_store(totals + (offset + i) * MAX_LANES, values[i]);
}

INLINE bool has_rolling_totals(const bundle_run *run)
{
    return run->impulses->floats == run->contacts->env->dimension->total_floats[CLASS_RARE];
}

INLINE void put_loads(const bundle_run *run, uint32_t real, wide_word report, wide load)
{
    float *to = run->impulses->loads.items, loads[LANES];
    uint32_t reports[LANES];
    word_store(reports, report);
    wide_store(loads, load);
    if (real != ALL_LANES) {
        FOR_EACH_LANE (lane, real)
            to[reports[lane]] = loads[lane];
        return;
    }
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++)
        to[reports[lane]] = loads[lane];
}

// Reports the tick's loads, and decides from them which contacts touch.
INLINE void note_loads(const bundle_run *run, const tick_params *params, const uint32_t *slot, wide load,
                       wide least_separation)
{
    contacts *contacts = run->contacts;
    const wide_quad head = wide_gather((const float *)contacts->head.items, slot, 4);
    if (run->impulses)
        put_loads(run, real_lanes(slot), word_of_bits(head.w), load);
    const wide_mask was_apart = word_lacks(word_of_bits(head.z), CONTACT_TOUCHING);
    const wide reach = wide_select(was_apart, wide_splat(params->slop), wide_splat(2 * params->slop));
    const wide_mask touches = mask_or(wide_is_positive(load), wide_at_most(least_separation, reach));
    FOR_EACH_LANE (lane, ~(mask_bits(touches) ^ mask_bits(was_apart)) & real_lanes(slot)) {
        toggle_touching(contacts, slot[lane]);
        run->worker->toggled = true;
    }
}

#endif

// What a sweep changes in the solver's bodies and bundles.
#include "jacobian.h"
#include "steps.h"

// A point that the sweep has stopped short of its support is closed for the solver too, and the projection
// lands it.
INLINE void close_landings(const support_rows *rows, uint32_t lanes, size_t axes)
{
    const bundle_layout *layout = layout_of(rows->contacts.run);
    wide_mask lands[MAX_POINTS];
    uint32_t changed = 0;
    FOR_EACH (i, POINTS(axes)) {
        lands[i] = mask_and(mask_and(wide_is_positive(rows->next[i]), wide_is_positive(rows->gap[i])),
                            mask_of_bits(lanes));
        changed |= mask_bits(lands[i]);
    }
    if (!changed)
        return;
    wide separation[MAX_POINTS], start[MAX_POINTS];
    fetch_values(rows, &layout->separation, NO_POINT, separation);
    fetch_values(rows, &layout->start, NO_POINT, start);
    FOR_EACH (i, POINTS(axes)) {
        const wide closing = wide_keep(lands[i], wide_add(separation[i], *rows->margin));
        rows->closed[i] = wide_add(rows->closed[i], closing);
        separation[i] = wide_sub(separation[i], closing);
        start[i] = wide_sub(start[i], closing);
    }
    put_values(rows, &layout->separation, changed, separation);
    put_values(rows, &layout->start, changed, start);
}

INLINE void keep_sweep(const pack_run *run, size_t axes)
{
    for (size_t index = 0; index < run->pack->tier_count; index++) {
        const tier_bodies tier = find_tier(run, index, axes);
        const uint32_t lanes = lanes_with(run, &tier, STACK_ACCEPTED),
                       jolted = lanes & lanes_with(run, &tier, STACK_JOLTED);
        if (!lanes)
            continue;
        scatter_motion(run->velocity, tier.body, lanes, tier.velocity, axes);
        for (size_t i = 0; i < tier.tier->support_count; i++) {
            const support_rows rows = find_support(run, &tier, i, axes);
            put_impulses(&rows, lanes, rows.next, axes);
            for (size_t row = 0; jolted && row < ROWS(axes); row++)
                rows.added[row] = wide_select(mask_of_bits(jolted),
                                              wide_sub(rows.next[row], rows.impulse[row]), rows.added[row]);
            close_landings(&rows, lanes, axes);
        }
    }
}

void KERNEL(abut_keep_sweep)(const pack_run *run) { IN_DIMENSION(keep_sweep, run); }

// Takes what the sweep added out of a support's impulses, and gives the change.
INLINE void forget_support(const support_rows *rows, uint32_t lanes, wide *change, size_t axes)
{
    wide now[MAX_ROWS], kept[MAX_ROWS];
    fetch_impulses(rows, now, axes);
    FOR_EACH (i, ROWS(axes)) {
        const wide added = wide_keep(mask_of_bits(lanes), rows->added[i]);
        kept[i] = i < POINTS(axes) ? wide_positive_part(wide_sub(now[i], wide_positive_part(added)))
                                   : wide_sub(now[i], added);
    }
    const wide factor = factor_within(friction_size(rows, kept + POINTS(axes), axes),
                                      wide_mul(*rows->coefficient, sum_of(kept, POINTS(axes))));
    FOR_EACH (i, ROWS(axes)) {
        kept[i] = i < POINTS(axes) ? kept[i] : wide_mul(factor, kept[i]);
        change[i] = wide_sub(kept[i], now[i]);
    }
    put_impulses(rows, lanes, kept, axes);
}

// The impulse that stopped an impact would fire the body back if the warm start repeated it. A body's warm
// start is its velocity less the saved one, so that follows.
INLINE void forget_jolt(const pack_run *run, size_t axes)
{
    for (size_t index = run->pack->tier_count; index-- > 0;) {
        const tier_bodies tier = find_tier(run, index, axes);
        const uint32_t lanes = lanes_with(run, &tier, STACK_JOLTED);
        if (!lanes)
            continue;
        wide wrench[MAX_FREEDOMS], response[MAX_FREEDOMS], saved[MAX_FREEDOMS], change[MAX_ROWS];
        take_passed(run->passed, &tier, wrench, axes);
        for (size_t i = 0; i < tier.tier->support_count; i++) {
            const support_rows rows = find_support(run, &tier, i, axes);
            forget_support(&rows, lanes, change, axes);
            add_wrench(&rows, change, wrench, axes);
            hold_reaction(&rows, change, axes);
        }
        pass_down(run, &tier, lanes, run->passed, axes);
        apply_mass(tier.inverse_mass, wrench, response, axes);
        gather_motion(run->saved, tier.body, saved, axes);
        FOR_EACH (i, FREEDOMS(axes))
            saved[i] = wide_sub(saved[i], response[i]);
        scatter_motion(run->saved, tier.body, lanes, saved, axes);
    }
}

void KERNEL(abut_forget_jolt)(const pack_run *run)
{
    if (!(run->pack->flags & STACK_JOLTED))
        return;
    IN_DIMENSION(forget_jolt, run);
    run->pack->flags &= ~(uint32_t)STACK_JOLTED;
    for (size_t i = 0; i < run->pack->stack_count; i++)
        run->stacks->states.items[run->pack->first_stack + i].flags &= ~(uint32_t)STACK_JOLTED;
}

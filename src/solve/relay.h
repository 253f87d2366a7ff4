// Impacts that are passed on, as in Newton's cradle. The substeps move a cluster of touching bodies as one,
// and restitution for all its contacts at once would send them off together. So in a small elastic cluster:
//  1. the contacts that were not hit give back what they took in the substeps;
//  2. those that were hit bounce together, as restitution.h has it;
//  3. each contact that now closes at the speed v collides in turn, which can add no energy:
//         impulse = max(0, -m (1 + e) v)
#ifndef ABUT_SOLVE_RELAY_H
#define ABUT_SOLVE_RELAY_H

#include "restitution.h"

// The lanes with a body of such a cluster.
INLINE wide_mask find_relays(const bundle_run *run, const uint32_t *slot)
{
    const wide_quad head = wide_gather((const float *)run->contacts->head.items, slot, 4);
    const wide_word marks = word_or(words_of_rows(run->relays, word_of_bits(head.x)),
                                    words_of_rows(run->relays, word_of_bits(head.y)));
    return mask_but(word_has(marks, 1), word_equal(word_load(slot), word_splat(0)));
}

// Step 1. Takes the lanes that were not hit out of the restitution pass, and gives the fraction of their
// `total` that they give back. They keep the `load` that each substep began with.
INLINE wide withdraw(const bundle_run *run, const uint32_t *slot, wide_mask relays, wide_bounce *bounce,
                     const wide *total, size_t points, wide load)
{
    wide_mask hit = mask_splat(false);
    for (size_t i = 0; i < points; i++)
        hit = mask_or(hit, bounces(bounce, i, total[i]));
    const wide_mask waits =
        mask_but(relays, mask_and(hit, word_has(gather_states(run->contacts, slot), CONTACT_IMPACT)));
    bounce->coupled = wide_keep(mask_not(waits), bounce->coupled);
    for (size_t i = 0; i < points; i++)
        bounce->point[i].eligible = wide_keep(mask_not(waits), bounce->point[i].eligible);
    const wide taken = sum_of(total, points),
               excess = wide_sub(taken, wide_times((float)run->params->tick.substeps, load));
    return wide_keep(waits, wide_div_or_zero(wide_positive_part(excess), taken));
}

// Step 3. Gives each point's bias and scale, which is 0 for those that take no part.
INLINE void aim_relay(const bundle_run *run, const uint32_t *slot, wide_mask relays, const wide *speed,
                      const wide *separation, size_t points, wide *bias, wide *scale)
{
    const wide_quad material = gather_materials(run->contacts, slot);
    wide_mask fast = mask_splat(false);
    for (size_t i = 0; i < points; i++) {
        const wide_mask touches =
            mask_and(relays, wide_less(separation[i], wide_splat(RELAY_GAP_SLOPS * run->params->slop)));
        scale[i] = wide_keep(touches, wide_splat(1));
        fast = mask_or(fast, mask_and(touches, wide_less(speed[i], wide_neg(material.z))));
    }
    for (size_t i = 0; i < points; i++)
        bias[i] = wide_keep(fast, wide_mul(material.y, speed[i]));
}

#endif

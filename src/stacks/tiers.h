// What a pack holds in lanes while its group is solved: each tier's bodies, and then each of its supports.
#ifndef ABUT_STACKS_TIERS_H
#define ABUT_STACKS_TIERS_H

#include "bundle_lanes.h"
#include "freedoms.h"
#include "shapes/clip_lanes.h"

// A support's rows are the solver's: one along the normal at each point, and then those of friction. Those
// are one along each tangent, and in 3D the twist.
#define POINTS(axes) ((size_t)2 * (axes)-2)
#define FRICTIONS(axes) TURNS(axes)
#define ROWS(axes) (POINTS(axes) + FRICTIONS(axes))

enum {
    MAX_ROWS = ROWS(3)
};

typedef struct tier_bodies {
    const tier *tier;
    const uint32_t *body, *stack;
    wide *weight; // the mass as one number, and its inverse
    wide *mass, *inverse_mass;
    wide *ground;   // the velocity that the body would have if the stack were fixed to its ground
    wide *velocity; // that the sweep leaves
    wide *miss;     // what it is predicted to miss its goal by
    wide *traction; // the least coefficient of friction on its way down
    wide *pivoting; // how fast its centre must rise, or fall, as it turns on its supports
    wide *supports;
} tier_bodies;

#define TIER_FLOATS(axes) (4 + 2 * MASS_FLOATS(axes) + 3 * FREEDOMS(axes))

// Directions and arms are those of the impulses on the upper body.
typedef struct support_rows {
    bundle_lanes contacts;
    const uint32_t *lower;
    wide *direction;            // the normal, and then each tangent
    wide *arm;                  // by row, but for the twist: its anchor crossed with its direction
    wide *between;              // from the lower body's centre to the upper's
    wide *coefficient, *radius; // of friction; the twist is limited as a force at this radius
    wide *height;               // of the centre over the contact
    wide *margin;               // the gap that counts as closed
    wide *closed;               // by point: how much less its separation is in the solver than in truth
    wide *gap;                  // by point: the solver's separation, if that is positive
    wide *drift;                // by row: the speed that opens it if both bodies move with the ground
    wide *impulse, *next;       // by row: the solver's, and the sweep's
    wide *added;                // by row: what a sweep that stopped an impact has added
    wide *reaction;             // a motion record for each lane, in turn; see hold_for_lower
    wide *grip;                 // the stiffness of each point, and then of friction; 0 where it does not hold
} support_rows;

#define ARM_FLOATS(axes) ((POINTS(axes) + (axes)-1) * TURNS(axes))
#define SUPPORT_FLOATS(axes) \
    ((size_t)(axes) * (axes) + ARM_FLOATS(axes) + (axes) + 5 + 4 * ROWS(axes) + 5 * POINTS(axes))

// `index` is within the pack.
INLINE tier_bodies find_tier(const pack_run *run, size_t index, size_t axes)
{
    const stacks *stacks = run->stacks;
    const tier *first = stacks->tiers.items + run->pack->first_tier;
    const size_t lane = (run->pack->first_tier + index) * LANES;
    tier_bodies own;
    own.tier = first + index;
    own.body = stacks->body.items + lane;
    own.stack = stacks->stack_of.items + lane;
    own.weight = (wide *)(run->room + run->pack->first_float) + index * TIER_FLOATS(axes) +
                 (own.tier->first_support - first->first_support) * SUPPORT_FLOATS(axes);
    own.mass = own.weight + 2;
    own.inverse_mass = own.mass + MASS_FLOATS(axes);
    own.ground = own.inverse_mass + MASS_FLOATS(axes);
    own.velocity = own.ground + FREEDOMS(axes);
    own.miss = own.velocity + FREEDOMS(axes);
    own.traction = own.miss + FREEDOMS(axes);
    own.pivoting = own.traction + 1;
    own.supports = own.pivoting + 1;
    return own;
}

INLINE support_rows find_support(const pack_run *run, const tier_bodies *tier, size_t index, size_t axes)
{
    const size_t at = tier->tier->first_support + index;
    support_rows rows;
    rows.contacts = (bundle_lanes){run, run->stacks->supports.items[at], at * LANES};
    rows.lower = run->stacks->lower.items + at * LANES;
    rows.direction = tier->supports + index * SUPPORT_FLOATS(axes);
    rows.arm = rows.direction + axes * axes;
    rows.between = rows.arm + ARM_FLOATS(axes);
    rows.coefficient = rows.between + axes;
    rows.radius = rows.coefficient + 1;
    rows.height = rows.radius + 1;
    rows.margin = rows.height + 1;
    rows.closed = rows.margin + 1;
    rows.gap = rows.closed + POINTS(axes);
    rows.grip = rows.gap + POINTS(axes);
    rows.impulse = rows.grip + POINTS(axes) + 1;
    rows.next = rows.impulse + ROWS(axes);
    rows.added = rows.next + ROWS(axes);
    rows.reaction = rows.added + ROWS(axes);
    rows.drift = rows.reaction + 4 * (axes - 1);
    return rows;
}

INLINE wide_mask is_free(const tier_bodies *tier, size_t freedom, size_t axes)
{
    return wide_is_positive(tier->inverse_mass[diagonal_of_mass(freedom, axes)]);
}

// The lanes whose stack has any of these flags.
INLINE uint32_t lanes_with(const pack_run *run, const tier_bodies *tier, uint32_t flags)
{
    const stack_state *states = run->stacks->states.items;
    if (!(run->pack->flags & flags))
        return 0;
    if (run->pack->stack_count == 1)
        return tier->tier->lanes;
    uint32_t lanes = 0;
    FOR_EACH (lane, LANES)
        lanes |= (uint32_t)((states[tier->stack[lane]].flags & flags) != 0) << lane;
    return lanes & tier->tier->lanes;
}

INLINE void flag_stacks(const pack_run *run, const tier_bodies *tier, uint32_t lanes, uint32_t flag)
{
    FOR_EACH_LANE (lane, lanes & tier->tier->lanes) {
        run->stacks->states.items[tier->stack[lane]].flags |= flag;
        run->pack->flags |= flag;
    }
}

INLINE void fetch_values(const support_rows *rows, const bundle_span *span, float absent, wide *values)
{
    const bundle_lanes contacts = rows->contacts;
    KERNEL(abut_fetch_span)(&contacts, span, absent, values);
}

INLINE void put_values(const support_rows *rows, const bundle_span *span, uint32_t lanes, const wide *values)
{
    const bundle_lanes contacts = rows->contacts;
    KERNEL(abut_put_span)(&contacts, span, lanes, values);
}

INLINE const bundle_layout *layout_of(const pack_run *run) { return &run->stacks->kernels->layout; }

INLINE void fetch_impulses(const support_rows *rows, wide *impulse, size_t axes)
{
    const bundle_layout *layout = layout_of(rows->contacts.run);
    fetch_values(rows, &layout->impulse, 0, impulse);
    fetch_values(rows, &layout->friction, 0, impulse + POINTS(axes));
    if (axes == 3)
        fetch_values(rows, &layout->twist, 0, impulse + MAX_ROWS - 1);
}

INLINE void put_impulses(const support_rows *rows, uint32_t lanes, const wide *impulse, size_t axes)
{
    const bundle_layout *layout = layout_of(rows->contacts.run);
    put_values(rows, &layout->impulse, lanes, impulse);
    put_values(rows, &layout->friction, lanes, impulse + POINTS(axes));
    if (axes == 3)
        put_values(rows, &layout->twist, lanes, impulse + MAX_ROWS - 1);
}

// The motion that the lower body would give the upper's centre.
INLINE void gather_lower(const support_rows *rows, const float *records, wide *motion, size_t axes)
{
    gather_motion(records, rows->lower, motion, axes);
    move_motion(motion, rows->between, axes);
}

INLINE void clear_passed(float *passed, const tier_bodies *tier, size_t axes)
{
    FOR_EACH (lane, LANES)
        memset(passed + tier->body[lane], 0, 4 * (axes - 1) * sizeof(float));
}

// Takes what the bodies above have passed to these, and leaves 0 for the next time.
INLINE void take_passed(float *passed, const tier_bodies *tier, wide *values, size_t axes)
{
    gather_motion(passed, tier->body, values, axes);
    clear_passed(passed, tier, axes);
}

// Keeps values that pass_down will subtract from the lower body's.
INLINE void hold_for_lower(const support_rows *rows, const wide *values, size_t axes)
{
    const lane_records to = records_in_run((float *)rows->reaction, 4 * (axes - 1));
    put_motion(&to, ALL_LANES, values, axes);
}

// Passes what the supports hold to their lower bodies. Bodies are taken one at a time from the highest id, so
// that each sum has the same order at any width.
INLINE void pass_down(const pack_run *run, const tier_bodies *tier, uint32_t lanes, float *passed,
                      size_t axes)
{
    const size_t floats = 4 * (axes - 1), count = tier->tier->support_count;
    const support_rows first = find_support(run, tier, 0, axes);
    const support *supports = run->stacks->supports.items + tier->tier->first_support;
    for (size_t lane = LANES; lane-- > 0;) {
        for (size_t i = 0; i < count; i++) {
            if (!((lanes & supports[i].dynamic) >> lane & 1))
                continue;
            float sum[MAX_MOTION_FLOATS], part[MAX_MOTION_FLOATS],
                *to = passed + first.lower[i * LANES + lane];
            memcpy(sum, to, floats * sizeof *to);
            memcpy(part, (const float *)(first.reaction + i * SUPPORT_FLOATS(axes)) + lane * floats,
                   floats * sizeof *to);
            FOR_EACH (k, floats)
                sum[k] -= part[k];
            memcpy(to, sum, floats * sizeof *to);
        }
    }
}

#endif

// Solves one body against all its supports at once, as if they moved just as its goal does. With M its mass,
// J the rows, λ their impulses and K a stiffness far above M, it ends at its goal plus u:
//     M (goal + u - velocity) = Jᵀ (λ' - λ),    λ' = λ₀ - K (J u + bias), within the limits
// This is an active-set method. Each iteration takes the last λ' as λ₀, which makes the rows rigid in the
// limit (the method of multipliers), and of all the impulses that would serve it finds the nearest to the
// first λ₀.
#include "support_solver.h"
#include "gaps.h"

typedef struct solver_terms {
    wide stiffness;
    wide limit;    // an impulse
    wide residual; // likewise
    bool drifts;
} solver_terms;

INLINE solver_terms find_terms(const pack_run *run, const tier_bodies *tier, const support_problem *problem)
{
    const wide weight = *problem->weight;
    const float unit = run->stacks->env->length_unit;
    return (solver_terms){
        wide_times(SUPPORT_STIFFNESS, weight), wide_times(LIMIT_TOLERANCE * unit, tier->weight[0]),
        wide_times(SUPPORT_STIFFNESS * SUPPORT_TOLERANCE * unit, weight), run->pack->moving};
}

INLINE void find_speeds(const support_rows *rows, const solver_terms *terms, const wide *offset, wide *speed,
                        size_t axes)
{
    along_rows(rows, offset, speed, axes);
    if (!terms->drifts)
        return;
    FOR_EACH (i, ROWS(axes))
        speed[i] = wide_add(speed[i], rows->drift[i]);
}

// Leaves out the points that are far beyond the body's `least` gap. If it is in the air, gives the widest gap
// that is about to close.
INLINE wide find_landing(const pack_run *run, const support_rows *rows, const solver_terms *terms, wide least,
                         const wide *error, size_t axes)
{
    wide speed[MAX_ROWS], landing = wide_zero();
    find_speeds(rows, terms, error, speed, axes);
    const wide farthest = wide_add(least, wide_times(FARTHEST_GAP_HEIGHTS, *rows->height));
    FOR_EACH (i, POINTS(axes)) {
        rows->gap[i] = wide_select(wide_at_most(rows->gap[i], farthest), rows->gap[i], wide_splat(NO_POINT));
        landing = wide_max(landing, wide_keep(closes(run, rows->gap[i], speed[i]), rows->gap[i]));
    }
    return wide_keep(wide_is_positive(least), landing);
}

// Every point that touches starts out pushing and sticking. So does any that is as near as one that lands, or
// a body that lands flat would stop on one edge. λ₀ is λ, or in the `fresh` lanes 0.
INLINE void open_support(const support_rows *rows, const solver_terms *terms, wide_mask fresh, wide landing,
                         size_t axes)
{
    const wide reach = wide_keep(wide_is_positive(landing), wide_add(landing, *rows->margin));
    wide_mask holds = mask_splat(false);
    FOR_EACH (i, POINTS(axes)) {
        const wide_mask pushes = wide_at_most(rows->gap[i], wide_max(reach, wide_splat(FLT_MIN)));
        rows->gap[i] = wide_select(pushes, wide_min(rows->gap[i], wide_splat(FLT_MIN)), rows->gap[i]);
        rows->grip[i] = wide_keep(pushes, terms->stiffness);
        rows->next[i] = wide_keep(mask_but(pushes, fresh), rows->impulse[i]);
        holds = mask_or(holds, pushes);
    }
    FOR_EACH (i, FRICTIONS(axes))
        rows->next[POINTS(axes) + i] = wide_keep(mask_but(holds, fresh), rows->impulse[POINTS(axes) + i]);
    rows->grip[POINTS(axes)] =
        wide_keep(mask_and(holds, wide_is_positive(*rows->coefficient)), terms->stiffness);
}

INLINE void add_support(const support_rows *rows, bool drifts, wide *matrix, wide *wrench, size_t axes)
{
    ASSERT_AXES(axes);
    wide change[MAX_ROWS];
    FOR_EACH (i, ROWS(axes))
        change[i] = wide_sub(rows->next[i], rows->impulse[i]);
    if (drifts) {
        FOR_EACH (i, ROWS(axes))
            change[i] = wide_sub_mul(change[i], stiffness_of(rows, rows->grip, i, axes), rows->drift[i]);
    }
    add_wrench(rows, change, wrench, axes);
    add_stiffness(rows, rows->grip, matrix, axes);
}

// A support that slips keeps the direction of its friction, and sticks again once that no longer opposes the
// slip. Gives the lanes that need another iteration.
INLINE wide_mask update_friction(const support_rows *rows, const solver_terms *terms, const wide *slip,
                                 wide load, wide_mask holds, wide_mask open, size_t axes)
{
    ASSERT_AXES(axes);
    wide *next = rows->next + POINTS(axes), *grip = &rows->grip[POINTS(axes)], trial[3];
    FOR_EACH (i, FRICTIONS(axes))
        trial[i] = wide_sub_mul(next[i], stiffness_of(rows, rows->grip, POINTS(axes) + i, axes), slip[i]);
    const wide limit = wide_mul(*rows->coefficient, load), size = friction_size(rows, trial, axes),
               excess = wide_sub(size, limit),
               tolerance = wide_add(terms->limit, wide_times(LIMIT_ROUNDING, load));
    const wide_mask stuck = wide_is_positive(*grip),
                    opposes = wide_is_negative(dot_of(next, slip, FRICTIONS(axes)));
    const wide_mask sticks = mask_and(
        mask_and(holds, wide_is_positive(*rows->coefficient)),
        mask_or(mask_and(stuck, wide_at_most(excess, tolerance)), mask_not(mask_or(stuck, opposes))));
    const wide_mask slides = mask_but(opposes, stuck);
    const wide factor = wide_select(slides, wide_div_or_zero(limit, size), factor_within(size, limit));
    FOR_EACH (i, FRICTIONS(axes))
        next[i] = wide_select(open, wide_mul(factor, trial[i]), next[i]);
    const wide last = *grip;
    *grip = wide_keep(sticks, terms->stiffness);
    return mask_or(mask_not(wide_equal(last, *grip)),
                   mask_and(slides, wide_greater(wide_abs(excess), tolerance)));
}

// Leaves impulses that are within their limits. Gives the lanes that need another iteration.
INLINE wide_mask update_support(const support_rows *rows, const solver_terms *terms, const wide *offset,
                                wide_mask open, size_t axes)
{
    ASSERT_AXES(axes);
    wide speed[MAX_ROWS], push[MAX_POINTS];
    find_speeds(rows, terms, offset, speed, axes);
    const wide tolerance =
        wide_add(terms->limit, wide_times(LIMIT_ROUNDING, sum_of(rows->next, POINTS(axes))));
    wide_mask again = mask_splat(false), holds = mask_splat(false);
    FOR_EACH (i, POINTS(axes)) {
        const wide change = wide_mul(terms->stiffness, speed[i]), trial = wide_sub(rows->next[i], change);
        const wide_mask pushed = wide_is_positive(rows->grip[i]),
                        reached = mask_and(
                            closes(rows->contacts.run, rows->gap[i], speed[i]),
                            wide_less(rows->gap[i], wide_times(LATE_LANDING_MARGINS, *rows->margin))),
                        pushes = mask_and(mask_or(pushed, reached),
                                          wide_greater(trial, wide_negate_if(pushed, tolerance)));
        const wide grip = wide_keep(pushes, terms->stiffness);
        again = mask_or(mask_or(again, mask_not(wide_equal(grip, rows->grip[i]))),
                        mask_and(pushed, wide_greater(wide_abs(change), terms->residual)));
        holds = mask_or(holds, pushes);
        push[i] = wide_keep(pushed, wide_positive_part(trial));
        rows->next[i] = wide_select(open, push[i], rows->next[i]);
        rows->grip[i] = grip;
    }
    return mask_or(again, update_friction(rows, terms, speed + POINTS(axes), sum_of(push, POINTS(axes)),
                                          holds, open, axes));
}

INLINE void solve_supports(const pack_run *run, const tier_bodies *tier, const support_problem *problem,
                           wide *miss, size_t axes)
{
    const size_t count = tier->tier->support_count;
    const solver_terms terms = find_terms(run, tier, problem);
    wide least = wide_splat(NO_POINT), landing = wide_zero();
    for (size_t i = 0; i < count; i++) {
        const support_rows rows = find_support(run, tier, i, axes);
        least = wide_min(fetch_support(run, tier, &rows, axes), least);
    }
    for (size_t i = 0; i < count; i++) {
        const support_rows rows = find_support(run, tier, i, axes);
        landing = wide_max(landing, find_landing(run, &rows, &terms, least, problem->error, axes));
    }
    for (size_t i = 0; i < count; i++) {
        const support_rows rows = find_support(run, tier, i, axes);
        open_support(&rows, &terms, mask_of_bits(problem->fresh), landing, axes);
    }
    wide_mask open = mask_of_bits(problem->lanes);
    for (uint32_t iteration = 0; iteration < SUPPORT_ITERATIONS && mask_any(open); iteration++) {
        wide matrix[TRIANGLE(MAX_FREEDOMS)], offset[MAX_FREEDOMS];
        memcpy(matrix, problem->inertia, TRIANGLE(FREEDOMS(axes)) * sizeof *matrix);
        apply_mass(tier->mass, problem->error, offset, axes);
        for (size_t i = 0; i < count; i++) {
            const support_rows rows = find_support(run, tier, i, axes);
            add_support(&rows, terms.drifts, matrix, offset, axes);
        }
        factorise(matrix, FREEDOMS(axes));
        substitute(matrix, offset, FREEDOMS(axes));
        FOR_EACH (i, FREEDOMS(axes))
            miss[i] = iteration ? wide_select(open, offset[i], miss[i]) : offset[i];
        wide_mask again = mask_splat(false);
        for (size_t i = 0; i < count; i++) {
            const support_rows rows = find_support(run, tier, i, axes);
            again = mask_or(again, mask_and(mask_of_bits(rows.contacts.support.lanes),
                                            update_support(&rows, &terms, offset, open, axes)));
        }
        open = mask_and(open, again);
    }
}

void KERNEL(abut_solve_supports)(const pack_run *run, const tier_bodies *tier, const support_problem *problem,
                                 wide *miss)
{
    if (run->stacks->env->dimension->axes == 2)
        solve_supports(run, tier, problem, miss, 2);
    else
        solve_supports(run, tier, problem, miss, 3);
}

// A column of crates moves over from another solver in mid-game. Seeded with that solver's impulses, it does
// not flinch. The contact edits also read the approach speed, to give only a hard landing a bounce.
#include "check.h"

#include <abut/abut2.h>

enum {
    CRATES = 20,
    TICKS = 240
};

typedef struct column {
    abut_solver *solver;
    abut_shape crate;
    float position[CRATES + 1][2], velocity[CRATES + 1][2]; // the first is static
    float impulse[CRATES][ABUT2_MAX_POINTS];                // of the last tick
} column;

static void start_solver(column *stack)
{
    check(NULL, abut2_create(NULL, &stack->solver));
    check(stack->solver, abut2_create_box(stack->solver, (float[]){0.5f, 0.5f}, NULL, NULL, &stack->crate));
}

static void collide(column *stack)
{
    abut_solver *solver = stack->solver;
    uint32_t type[CRATES + 1] = {ABUT_STATIC}, rows[CRATES + 1] = {0};
    for (uint32_t i = 1; i <= CRATES; i++) {
        type[i] = ABUT_DYNAMIC;
        rows[i] = i;
    }
    const abut_bodies bodies = {.size = sizeof bodies,
                                .type.data = type,
                                .position.data = stack->position,
                                .velocity.data = stack->velocity};
    const abut_pairs pairs = {.size = sizeof pairs,
                              .body_a.data = rows,
                              .body_b.data = rows + 1,
                              .shape_a = {&stack->crate, 0, ABUT_SHARED},
                              .shape_b = {&stack->crate, 0, ABUT_SHARED}};
    abut_tick tick;
    check(solver, abut_default_tick(solver, &tick, sizeof tick));
    tick.reports = ABUT_REPORT_IMPULSES;
    check(solver, abut_begin(solver, &tick));
    check(solver, abut_add_bodies(solver, &bodies, CRATES + 1, NULL));
    check(solver, abut_add_pairs(solver, &pairs, CRATES));
    check(solver, abut_collide(solver));
}

// Gives the top crate's vertical velocity.
static float solve(column *stack)
{
    const abut_body_results results = {
        .size = sizeof results, .position.data = stack->position, .velocity.data = stack->velocity};
    const abut_reports reports = {.size = sizeof reports, .point_impulse.data = stack->impulse};
    check(stack->solver, abut_solve(stack->solver));
    check(stack->solver, abut_read_bodies(stack->solver, 0, &results, CRATES + 1));
    check(stack->solver, abut_read_reports(stack->solver, 0, &reports, CRATES));
    return stack->velocity[CRATES][1];
}

static float take_over(column stack, bool seeded)
{
    const abut_edits seeds = {.size = sizeof seeds, .point_impulse.data = stack.impulse};
    start_solver(&stack);
    collide(&stack);
    if (seeded)
        check(stack.solver, abut_edit_contacts(stack.solver, 0, &seeds, CRATES));
    const float velocity = solve(&stack);
    abut_destroy(stack.solver);
    return velocity;
}

// Throws the lowest crate at the ground, and gives how fast it comes back.
static float land(float speed)
{
    column stack = {0};
    for (uint32_t i = 1; i <= CRATES; i++)
        stack.position[i][1] = i == 1 ? 1.001f : 10.0f * (float)i;
    stack.velocity[1][1] = -speed;
    start_solver(&stack);
    collide(&stack);
    float opening[ABUT2_MAX_POINTS];
    const abut_reports speeds = {.size = sizeof speeds, .point_speed.data = opening};
    check(stack.solver, abut_read_reports(stack.solver, 0, &speeds, 1));
    const abut_edits edits = {.size = sizeof edits, .restitution.data = &(float){opening[0] < -5 ? 0.5f : 0}};
    check(stack.solver, abut_edit_contacts(stack.solver, 0, &edits, 1));
    (void)solve(&stack);
    abut_destroy(stack.solver);
    return stack.velocity[1][1];
}

int main(void)
{
    column stack = {0};
    for (uint32_t i = 1; i <= CRATES; i++)
        stack.position[i][1] = (float)i;
    start_solver(&stack);
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        collide(&stack);
        (void)solve(&stack);
    }
    abut_destroy(stack.solver);

    const float cold = take_over(stack, false), seeded = take_over(stack, true);
    printf("The top crate moves at %.2f mm/s from a cold start, and at %.2f mm/s when seeded.\n", 1000 * cold,
           1000 * seeded);
    expect_near(seeded, 0, 0.001, "the top crate's velocity");
    expect_near(land(8), 4, 0.2, "the bounce of a hard landing");
    expect_near(land(3), 0, 0.1, "the bounce of a soft landing");
}

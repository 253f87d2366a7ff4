// Each validator passes a sound state, and aborts on a damaged one with the condition that failed. The damage
// is done in a child process.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "abut/stages.h"
#include "api/solver.h"
#include "contacts/state.h"
#include "contacts/validate.h"
#include "rig.h"
#include "schedule/validate.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// The rows of the scene.
enum {
    FLOOR,
    BOTTOM,
    MIDDLE,
    TOP,
    ALONE
};

typedef void rig_fn(rig *r);

static void collide(rig *r)
{
    assert_int_equal(rig_begin(r), ABUT_OK);
    assert_int_equal(rig_add_pairs(r), ABUT_OK);
    assert_int_equal(abut_collide(r->solver), ABUT_OK);
}

static void conclude(rig *r)
{
    assert_int_equal(abut_solve(r->solver), ABUT_OK);
    assert_int_equal(rig_collect(r), ABUT_OK);
}

// Leaves a tick open, just after its schedule was made. Sleep is on, so it has islands.
static void prepare_scene(rig *r)
{
    rig_stack(r, 3);
    rig_crate(r, 5, 0.5);
    r->tick.sleep = 1;
    for (uint32_t tick = 0; tick < 10; tick++)
        assert_int_equal(rig_tick(r), ABUT_OK);
    collide(r);
    assert_int_equal(abut_prepare(r->solver), ABUT_OK);
    assert_true(r->solver->schedule.has_islands && r->solver->schedule.solved_count == 4);
}

static void validate_table(rig *r)
{
    abut_validate_table(&r->solver->contacts, &r->solver->pairs, &r->solver->bodies);
}

static void validate_schedule(rig *r)
{
    abut_solver *s = r->solver;
    abut_validate_schedule(&(schedule_view){.env = &s->env,
                                            .params = &s->params,
                                            .workers = 1,
                                            .pairs = &s->pairs,
                                            .bodies = &s->bodies,
                                            .contacts = &s->contacts,
                                            .schedule = &s->schedule});
}

static void assert_aborts(rig *r, rig_fn *damage, rig_fn *validate, const char *condition)
{
    int ends[2], status = 0;
    assert_int_equal(pipe(ends), 0);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        (void)dup2(ends[1], STDERR_FILENO);
        damage(r);
        validate(r);
        _exit(0);
    }
    char text[1024] = {0};
    assert_int_equal(close(ends[1]), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(read(ends[0], text, sizeof text - 1) >= 0);
    assert_int_equal(close(ends[0]), 0);
    if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGABRT || !strstr(text, "validate.c") ||
        !strstr(text, condition))
        fail_msg("expected \"%s\" to fail; the status was %d, with \"%s\"", condition, status, text);
}

// Of the contact that this body stands on.
static uint32_t slot_under(const rig *r, uint32_t row)
{
    uint32_t slot = 1;
    while (r->solver->contacts.head.items[slot].row[1] != row)
        slot++;
    return slot;
}

static uint32_t lane_under(const rig *r, uint32_t row)
{
    return lane_of(&r->solver->schedule, slot_under(r, row));
}

static void recolour(rig *r, uint32_t row, uint32_t colour)
{
    clear_colour(&r->solver->contacts, slot_under(r, row));
    give_colour(&r->solver->contacts, slot_under(r, row), colour);
}

static void a_sound_state_passes_in_every_tick_of_a_changing_scene(void **state)
{
    rig *r = *state;
    rig_churn(r, 3, 60);
    r->tick.sleep = 1;
    for (uint32_t tick = 0; tick < 100; tick++) {
        rig_stir(r, tick);
        collide(r);
        validate_table(r);
        assert_int_equal(abut_prepare(r->solver), ABUT_OK);
        validate_schedule(r);
        conclude(r);
    }
}

static void swap_sides(rig *r)
{
    uint32_t *row = writable_heads(&r->solver->contacts)[slot_under(r, TOP)].row;
    row[0] = TOP;
    row[1] = MIDDLE;
}

static void change_key(rig *r) { r->solver->contacts.info.items[slot_under(r, TOP)].part[0]++; }
static void miscount_contacts(rig *r) { r->solver->contacts.live++; }
static void lose_report(rig *r) { r->solver->pairs.slot.items[0] = 0; }
static void fill_slot_zero(rig *r) { writable_heads(&r->solver->contacts)[0].row[1] = TOP; }

static void the_validator_of_the_pair_table_fires(void **state)
{
    rig *r = *state;
    prepare_scene(r);
    validate_table(r);
    assert_aborts(r, swap_sides, validate_table, "id[head->row[0]] < id[head->row[1]]");
    assert_aborts(r, change_key, validate_table, "abut_search_table");
    assert_aborts(r, miscount_contacts, validate_table, "live == contacts->live");
    assert_aborts(r, lose_report, validate_table, "pairs->slot");
    assert_aborts(r, fill_slot_zero, validate_table, "head->row[1] == 0");
}

static void repeat_colour(rig *r)
{
    recolour(r, TOP, colour_of(state_of(&r->solver->contacts, slot_under(r, MIDDLE))));
}

static void give_floor_a_dynamic_colour(rig *r) { recolour(r, ALONE, 0); }
static void drop_colour(rig *r) { clear_colour(&r->solver->contacts, slot_under(r, TOP)); }
static void forget_colours_of_body(rig *r) { r->solver->schedule.colours.items[TOP] = 0; }
static void miscount_manifolds(rig *r) { r->solver->schedule.manifold_count++; }

static void the_validator_of_the_colours_fires(void **state)
{
    rig *r = *state;
    prepare_scene(r);
    validate_schedule(r);
    assert_aborts(r, repeat_colour, validate_schedule, ">> colour & 1");
    assert_aborts(r, give_floor_a_dynamic_colour, validate_schedule, "DYNAMIC_COLOURS");
    assert_aborts(r, drop_colour, validate_schedule, "colour <= ABUT_OVERFLOW_COLOUR");
    assert_aborts(r, forget_colours_of_body, validate_schedule, "schedule->colours");
    assert_aborts(r, miscount_manifolds, validate_schedule, "manifold_count");
}

static void misassign_lane(rig *r) { r->solver->schedule.assignment.items[slot_under(r, TOP)]++; }
static void empty_lane(rig *r) { r->solver->schedule.lane_slot.items[lane_under(r, TOP)] = 0; }
static void skip_phase(rig *r) { r->solver->schedule.groups.items->phase_count--; }

static void point_lane_at_another_body(rig *r)
{
    uint32_t *body_b = r->solver->schedule.lane_body[1].items;
    body_b[lane_under(r, TOP)] = body_b[lane_under(r, ALONE)];
}

// The floor's two contacts have one colour, so each must have a solver body of its own for it.
static void share_solver_body(rig *r)
{
    uint32_t *body_a = r->solver->schedule.lane_body[0].items;
    body_a[lane_under(r, BOTTOM)] = body_a[lane_under(r, ALONE)];
}

static void the_validator_of_the_lanes_fires(void **state)
{
    rig *r = *state;
    prepare_scene(r);
    validate_schedule(r);
    assert_aborts(r, misassign_lane, validate_schedule, "lane_of");
    assert_aborts(r, empty_lane, validate_schedule, "batch->used");
    assert_aborts(r, skip_phase, validate_schedule, "contacts == schedule->solved_count");
    assert_aborts(r, point_lane_at_another_body, validate_schedule, "body_row");
    assert_aborts(r, share_solver_body, validate_schedule, "seen[body]");
}

static void split_island(rig *r) { r->solver->bodies.island.items[TOP] = TOP; }
static void point_short_of_root(rig *r) { r->solver->bodies.island.items[TOP] = MIDDLE; }
static void leave_body_waking(rig *r) { writable_flags(&r->solver->bodies)[ALONE] |= BODY_WAKING; }

static void the_validator_of_the_islands_fires(void **state)
{
    rig *r = *state;
    prepare_scene(r);
    validate_schedule(r);
    assert_aborts(r, split_island, validate_schedule, "island.items[row[0]] ==");
    assert_aborts(r, point_short_of_root, validate_schedule, "island[island[row]]");
    assert_aborts(r, leave_body_waking, validate_schedule, "BODY_WAKING");
}

static void tick_in_stages(rig *r)
{
    r->staged = true;
    (void)rig_tick(r);
}

static void with_assertions_a_tick_runs_the_validators(void **state)
{
    rig *r = *state;
    prepare_scene(r);
    conclude(r);
    assert_aborts(r, fill_slot_zero, tick_in_stages, "head->row[1] == 0");
    assert_aborts(r, miscount_manifolds, tick_in_stages, "manifold_count");
}

static uint32_t axes;

static int set_up(void **state)
{
    *state = rig_create(axes, NULL, 64);
    return *state ? 0 : -1;
}

static int tear_down(void **state)
{
    rig_destroy(*state);
    return 0;
}

#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_sound_state_passes_in_every_tick_of_a_changing_scene),
        RIG_TEST(the_validator_of_the_pair_table_fires), RIG_TEST(the_validator_of_the_colours_fires),
        RIG_TEST(the_validator_of_the_lanes_fires), RIG_TEST(the_validator_of_the_islands_fires)};
    const struct CMUnitTest tick_tests[] = {RIG_TEST(with_assertions_a_tick_runs_the_validators)};
    int failures = 0;
    for (axes = 2; axes <= 3; axes++) {
        failures += cmocka_run_group_tests(tests, NULL, NULL);
        if (TICK_VALIDATES)
            failures += cmocka_run_group_tests(tick_tests, NULL, NULL);
    }
    return failures > 0;
}

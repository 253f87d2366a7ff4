// The main function of every test program, and the checks.
#include "check.h"

enum {
    MOST_TESTS = 64,
    MOST_RIGS = 2048,
    RIG_BODIES = 2600
};

typedef struct test_case {
    const char *name;
    void (*test)(rig *);
} test_case;

static test_case cases[MOST_TESTS];
static rig *rigs[MOST_RIGS];
static uint32_t case_count, rig_count, axes;

void register_test(const char *name, void (*test)(rig *))
{
    if (case_count == MOST_TESTS)
        abort();
    cases[case_count++] = (test_case){name, test};
}

uint64_t test_seed(uint64_t seed)
{
    const char *offset = getenv("ABUT_SEED");
    return seed + (offset ? strtoull(offset, NULL, 10) : 0);
}

rig *another(const rig *r, const abut_options *options)
{
    assert_true(rig_count < MOST_RIGS);
    rig *made = rig_create(r->axes, options, r->capacity);
    assert_non_null(made);
    return rigs[rig_count++] = made;
}

void check_near(double value, double expected, double tolerance, const char *what, const char *file, int line)
{
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%s is %.9g, not %.9g within %g\n", what, value, expected, tolerance);
    _fail(file, line);
}

void check_status(const rig *r, abut_status status, abut_status expected, const char *words, const char *file,
                  int line)
{
    if (status == expected && strstr(abut_error(r->solver), words))
        return;
    print_error("got %d, \"%s\"; expected %d, with \"%s\"\n", status, abut_error(r->solver), expected, words);
    _fail(file, line);
}

report read_report(const rig *r, uint32_t index)
{
    report read = {0};
    abut_reports columns = report_columns(r, &read, true);
    if (abut_read_reports(r->solver, index, &columns, 1) == ABUT_OK)
        return read;
    columns = report_columns(r, &read, false);
    assert_ok(r, abut_read_reports(r->solver, index, &columns, 1));
    return read;
}

abut_event read_event(const rig *r, uint32_t index)
{
    abut_event event;
    assert_ok(r, abut_read_events(r->solver, index, &event, sizeof event, 1));
    return event;
}

uint32_t count_events(const rig *r, abut_event_kind kind)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < rig_counters(r).events; i++)
        found += read_event(r, i).kind == kind;
    return found;
}

double warm_start(const report *contact)
{
    double sum = 0;
    for (uint32_t i = 0; i < contact->point_count; i++)
        sum += contact->points[i].last_impulse;
    return sum;
}

void collide(rig *r)
{
    assert_ok(r, rig_begin(r));
    assert_ok(r, rig_add_pairs(r));
    assert_ok(r, abut_collide(r->solver));
}

void conclude(rig *r)
{
    assert_ok(r, abut_solve(r->solver));
    assert_ok(r, rig_collect(r));
}

abut_pairs first_two(const rig *r)
{
    return (abut_pairs){.size = sizeof(abut_pairs),
                        .body_a = {&r->bodies[0].id, 0, ABUT_64_BIT | ABUT_SHARED},
                        .body_b = {&r->bodies[1].id, 0, ABUT_64_BIT | ABUT_SHARED},
                        .shape_a = {&r->bodies[0].shape, 0, ABUT_SHARED},
                        .shape_b = {&r->bodies[1].shape, 0, ABUT_SHARED}};
}

static void run_case(void **state)
{
    const test_case *chosen = *state;
    chosen->test(another(&(rig){.axes = axes, .capacity = RIG_BODIES}, NULL));
    while (rig_count > 0)
        rig_destroy(rigs[--rig_count]);
}

// After a failure, the rigs' allocators and pools are gone with the test's stack.
static int forget_rigs(void **state)
{
    (void)state;
    rig_count = 0;
    return 0;
}

// With --composites, the churning scene is made of composite shapes, and with --joints it has joints.
int main(int count, char **arguments)
{
    rig_churns_composites = count > 1 && strcmp(arguments[1], "--composites") == 0;
    rig_churns_joints = count > 1 && strcmp(arguments[1], "--joints") == 0;
    struct CMUnitTest tests[MOST_TESTS] = {0};
    int failures = 0;
    for (uint32_t i = 0; i < case_count; i++)
        tests[i] = (struct CMUnitTest){cases[i].name, run_case, NULL, forget_rigs, &cases[i]};
    for (axes = 2; axes <= 3; axes++)
        failures += _cmocka_run_group_tests(axes == 2 ? "2D" : "3D", tests, case_count, NULL, NULL);
    return failures > 0 || case_count == 0;
}

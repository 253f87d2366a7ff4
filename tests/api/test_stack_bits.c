// Stacks that land, tip and slide under heavy loads have the same bits however they are solved.
#include "check.h"

enum {
    SITES = 60, // enough for several groups, or for several slices and packs in one
    FEW_SITES = 10,
    MOST_BODIES = 40 * SITES,
    TICKS = 24
};

static body *add_box(rig *r, abut_shape shape, double x, double y, float mass)
{
    body *b = rig_add(r, ABUT_DYNAMIC, shape, x, y);
    b->mass = mass;
    b->inertia[0] = b->inertia[1] = b->inertia[2] = mass / 6;
    return b;
}

// Each site has its own ground and a heavy load, and every fifth is of the same kind.
static void add_site(rig *r, uint32_t site)
{
    const abut_shape crate = rig_box(r, 0.5f, 0.5f);
    const double x = 40.0 * site;
    const uint32_t kind = site % 5, levels = kind == 0 ? 10 : kind == 4 ? 1 : 5;
    body *ground = rig_add(r, kind == 3 ? ABUT_KINEMATIC : ABUT_STATIC, rig_box(r, 18, 1), x, -1);
    ground->velocity[0] = ground->velocity[1] = kind == 3 ? 0.1f : 0;
    for (uint32_t i = 0; i < levels && kind != 4; i++)
        for (uint32_t j = 0, row = kind < 2 ? levels - i : 1; j < row; j++)
            add_box(r, crate, x + 1.05 * (j - (row - 1) / 2.0) + (kind == 2 ? 0.14 * i : 0), 0.5 + 1.004 * i,
                    1 + 0.1f * (float)((i + j + site) % 7))
                ->surface.restitution = kind == 1 ? 0.2f : 0;
    // This tray has more contacts than there are colours.
    if (kind == 4)
        add_box(r, rig_box(r, 16, 0.5f), x, 0.5, 30)->locks = ABUT_LOCK_ROTATION;
    for (uint32_t i = 1; kind == 4 && i < 28; i++)
        add_box(r, crate, x + (i % 2 ? -0.55 : 0.55) * (i + i % 2), 1.5, 1);
    body *load = add_box(r, kind == 1 ? rig_row_of(r, crate, 2, 1, 0.2f) : crate,
                         x + (kind == 2 ? 0.7 : 0.01), 0.55 + 1.004 * levels, 500 + 10 * (float)site);
    load->velocity[1] = -1;
}

static void run_in_turn(void *user, abut_task_fn task, abut_work *work, uint32_t count)
{
    (void)user;
    for (uint32_t i = 0; i < count; i++)
        task(work);
}

static rig *make_sites(const rig *r, abut_options options, uint32_t sites, bool borrows)
{
    options.run_tasks = run_in_turn;
    rig *made = rig_create(r->axes, &options, MOST_BODIES);
    for (uint32_t site = 0; site < sites; site++)
        add_site(made, site);
    made->tick.borrow_inertia = borrows;
    return made;
}

static uint64_t finish_run(rig *made, uint32_t ticks)
{
    run(made, ticks);
    const uint64_t hash = rig_hash(made) ^ rig_hash_readings(made);
    rig_destroy(made);
    return hash;
}

TEST(the_sweep_is_what_holds_these_loads_up)
{
    for (uint32_t soft = 0; soft < 2; soft++) {
        rig *made = make_sites(r, (abut_options){0}, 5, false);
        made->tick.soft_stacks = soft;
        run(made, TICKS);
        assert_true(rig_counters(made).overflow_manifolds > 0);
        assert_int_equal(fabs(made->bodies[56].position[1] - 10.5) < 0.005, !soft);
        rig_destroy(made);
    }
}

TEST(back_ends_and_orders_of_submission_agree)
{
    for (uint32_t borrows = 0; borrows < 2; borrows++) {
        const uint64_t expected = finish_run(make_sites(r, (abut_options){0}, FEW_SITES, borrows), TICKS);
        for (abut_backend backend = ABUT_BACKEND_SCALAR; abut_backend_name(backend); backend++) {
            if (!abut_backend_lanes(backend))
                continue;
            rig *made = make_sites(r, (abut_options){.backend = backend}, FEW_SITES, borrows);
            made->shuffle = backend;
            assert_int_equal(finish_run(made, TICKS), expected);
        }
    }
}

TEST(groups_and_slices_agree)
{
    rig *plain = make_sites(r, (abut_options){0}, SITES, false);
    run(plain, 1);
    assert_true(r->axes == 2 || rig_counters(plain).groups > 1);
    const uint64_t expected = finish_run(plain, TICKS - 1);
    for (uint32_t staged = 0; staged < 2; staged++) {
        rig *made = make_sites(r, (abut_options){.workers = 3}, SITES, false);
        made->staged = staged;
        assert_int_equal(finish_run(made, TICKS), expected);
    }
}

TEST(a_restore_before_every_tick_changes_nothing)
{
    for (uint32_t borrows = 0; borrows < 2; borrows++) {
        rig *made = make_sites(r, (abut_options){0}, FEW_SITES, borrows);
        for (uint32_t tick = 0; tick < 4 * TICKS; tick++) {
            size_t bytes = 0;
            run(made, 1);
            assert_ok(made, abut_save(made->solver, NULL, 0, &bytes));
            uint8_t *saved = malloc(bytes);
            assert_ok(made, abut_save(made->solver, saved, bytes, &bytes));
            assert_ok(made, abut_restore(made->solver, saved, bytes));
            free(saved);
        }
        assert_int_equal(finish_run(made, 1),
                         finish_run(make_sites(r, (abut_options){0}, FEW_SITES, borrows), 4 * TICKS + 1));
    }
}

TEST(a_stack_does_not_depend_on_those_that_share_its_lanes)
{
    rig *all = make_sites(r, (abut_options){0}, FEW_SITES, false);
    run(all, 4 * TICKS);
    for (uint32_t site = 0, first = 0; site < FEW_SITES; site++) {
        rig *alone = rig_create(r->axes, NULL, 64);
        add_site(alone, site);
        for (uint32_t i = 0; i < alone->count; i++)
            alone->bodies[i].id = all->bodies[first + i].id;
        run(alone, 4 * TICKS);
        for (uint32_t i = 0; i < alone->count; i++)
            assert_memory_equal(alone->bodies[i].position, all->bodies[first + i].position,
                                sizeof(double[3]));
        first += alone->count;
        rig_destroy(alone);
    }
    rig_destroy(all);
}

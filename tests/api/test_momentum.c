// The reported impulses on each body are its change of momentum, less the external forces.
#include "check.h"

typedef struct balance {
    vector linear, angular;
    double traffic; // the sum of the impulses' sizes, which scales the rounding
} balance;

static void add_contact(const report *contact, uint32_t side, balance *sum)
{
    const double sign = side ? 1 : -1;
    const vector normal = times(sign, from_floats(contact->normal));
    const vector friction = times(sign, from_floats(contact->friction_impulse));
    sum->linear = plus(sum->linear, plus(times(contact->normal_impulse, normal), friction));
    sum->angular = plus(sum->angular, cross(from_floats(contact->friction_anchor[side]), friction));
    sum->angular = plus(sum->angular, times(contact->twist_impulse, normal));
    sum->angular = plus(sum->angular, times(sign, from_floats(contact->rolling_impulse)));
    for (const report_point *point = contact->points; point < contact->points + contact->point_count; point++)
        sum->angular =
            plus(sum->angular, cross(from_floats(point->anchor[side]), times(point->impulse, normal)));
    sum->traffic += contact->normal_impulse + length(friction);
}

static void check_tick(rig *r, balance *sums)
{
    run(r, 1);
    memset(sums, 0, r->count * sizeof *sums);
    for (uint32_t i = 0; i < rig_counters(r).reports; i++) {
        const report contact = read_report(r, i);
        add_contact(&contact, 0, &sums[contact.row[0]]);
        add_contact(&contact, 1, &sums[contact.row[1]]);
    }
    for (const body *b = r->bodies; b < r->bodies + r->count; b++) {
        if (b->absent || b->type != ABUT_DYNAMIC)
            continue;
        const body *before = &r->rows[b->row];
        const balance *sum = &sums[b->row];
        const vector outside = plus(xyz(0, -GRAVITY * b->gravity_scale * b->mass, 0), from_floats(b->force));
        const vector gained = times(b->mass, minus(from_floats(b->velocity), from_floats(before->velocity)));
        const vector spun = times(b->inertia[2], minus(from_floats(b->spin), from_floats(before->spin)));
        const double tolerance = 1e-4 * (sum->traffic + b->mass);
        assert_vector(sum->linear, minus(gained, times(DT, outside)), tolerance);
        assert_vector(sum->angular, minus(spun, times(DT, from_floats(b->torque))),
                      tolerance * sqrt(b->inertia[2] / b->mass) * 5);
    }
}

static void check_scene(rig *r, uint64_t seed, uint32_t substeps, door through)
{
    balance sums[80];
    rig_churn(r, seed, COUNT_OF(sums) - 10);
    r->tick.substeps = substeps;
    r->shuffle = seed;
    r->door = through;
    // With equal moments of inertia there is no gyroscopic torque.
    for (body *b = r->bodies; b < r->bodies + r->count; b++) {
        b->inertia[0] = b->inertia[1] = b->inertia[2];
        b->force[0] = b->id % 4 ? 0 : 0.5f;
        b->torque[2] = b->id % 5 ? 0 : 0.05f;
    }
    for (uint32_t tick = 0; tick < 90; tick++) {
        rig_stir(r, tick);
        check_tick(r, sums);
    }
}

TEST(impulses_balance_at_any_substep_count)
{
    const uint32_t substeps[] = {1, 4, 5, 9};
    for (uint32_t i = 0; i < COUNT_OF(substeps); i++)
        check_scene(another(r, NULL), i + 1, substeps[i], DOOR_SHAPES);
}

TEST(impulses_balance_at_every_door) { check_scene(r, 7, 4, DOOR_EACH_IN_TURN); }

TEST(impulses_balance_in_a_stack_that_a_heavy_load_lands_on)
{
    balance sums[8];
    body *load = rig_stack(r, 5);
    for (uint32_t i = 1; i < r->count; i++)
        r->bodies[i].position[0] = 0.05 * i;
    load->mass = 1000;
    load->inertia[0] = load->inertia[1] = load->inertia[2] = 1000.0f / 6;
    load->position[1] += 0.3;
    load->velocity[0] = 0.3f;
    rig_tilt(r, load, 0.05f);
    for (uint32_t tick = 0; tick < 90; tick++)
        check_tick(r, sums);
    assert_near(load->position[1], 4.5, 0.005);
}

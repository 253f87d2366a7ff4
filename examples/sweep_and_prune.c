// A broadphase of the caller's own. Bodies stay sorted by the left edge of their bounds, each is tried
// against those that start before it ends, and the pairs go to Abut a batch at a time.
#include "engine.h"

enum {
    WALLS = 3,
    COLUMNS = 40,
    ROWS = 10,
    MAX_CONTACTS = 2048
};

static engine world;
static const body *sorted[MAX_BODIES];

// Insertion sort: last tick's order is nearly right.
static void sort_bodies(void)
{
    for (uint32_t i = 1; i < world.body_count; i++) {
        const body *moved = sorted[i];
        uint32_t index = i;
        for (; index > 0 && sorted[index - 1]->lower[0] > moved->lower[0]; index--)
            sorted[index] = sorted[index - 1];
        sorted[index] = moved;
    }
}

static void sweep_and_prune(void)
{
    for (uint32_t i = 0; i < world.body_count; i++)
        for (uint32_t j = i + 1; j < world.body_count && sorted[j]->lower[0] <= sorted[i]->upper[0]; j++)
            offer_pair(&world, sorted[i], sorted[j]);
    flush_pairs(&world);
}

static uint32_t count_pairs_by_brute_force(void)
{
    uint32_t count = 0;
    for (uint32_t a = 0; a < world.body_count; a++)
        for (uint32_t b = 0; b < a; b++)
            count += may_meet(&world.bodies[a], &world.bodies[b]);
    return count;
}

// The upward force of the bin on what it holds.
static double support(void)
{
    static struct {
        uint32_t a, b;
        float normal[2], push, friction[2];
    } contacts[MAX_CONTACTS];
    const abut_reports reports = {.size = sizeof reports,
                                  .row_a = FIELD(contacts, a),
                                  .row_b = FIELD(contacts, b),
                                  .normal = FIELD(contacts, normal),
                                  .normal_impulse = FIELD(contacts, push),
                                  .friction_impulse = FIELD(contacts, friction)};
    const uint32_t count = counters_of(&world).reports;
    expect(count <= MAX_CONTACTS, "there is room for the reports");
    check(world.solver, abut_read_reports(world.solver, 0, &reports, count));
    double impulse = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double on_b = contacts[i].push * contacts[i].normal[1] + contacts[i].friction[1];
        impulse += contacts[i].a < WALLS ? on_b : contacts[i].b < WALLS ? -on_b : 0;
    }
    return impulse / world.tick.dt;
}

static double upward_momentum(void)
{
    double sum = 0;
    for (uint32_t i = WALLS; i < world.body_count; i++)
        sum += world.bodies[i].mass * world.bodies[i].velocity[1];
    return sum;
}

int main(void)
{
    open_engine(&world);
    world.tick.reports = ABUT_REPORT_IMPULSES;
    world.surfaces[0].rolling_resistance = 0.02f;
    add_box(&world, ABUT_STATIC, 0, -1, 30, 2);
    add_box(&world, ABUT_STATIC, -14, 10, 2, 20);
    add_box(&world, ABUT_STATIC, 14, 10, 2, 20);
    double weight = 0;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        const int row = i / COLUMNS, column = i % COLUMNS;
        const float x = 0.62f * (float)column + 0.2f * (float)(row % 3) - 12.3f, y = 0.5f + 0.7f * (float)row;
        const body *added = i % 3 ? add_box(&world, ABUT_DYNAMIC, x, y, 0.5f, 0.4f)
                                  : add_ball(&world, ABUT_DYNAMIC, x, y, 0.25f);
        weight -= added->mass * world.tick.gravity[1];
    }
    for (uint32_t i = 0; i < world.body_count; i++)
        sorted[i] = &world.bodies[i];

    double before = 0;
    for (int tick = 0; tick < 600; tick++) {
        before = upward_momentum();
        begin_tick(&world);
        sort_bodies();
        sweep_and_prune();
        end_tick(&world);
        if (tick % 20 == 0)
            expect(counters_of(&world).pairs == count_pairs_by_brute_force(), "the sweep finds every pair");
    }
    printf("%u pairs; the bin carries %.1f N of %.1f N.\n", (unsigned)counters_of(&world).pairs, support(),
           weight);
    // A ball or two may still be rolling, which takes a force of its own.
    const double accelerating = (upward_momentum() - before) / world.tick.dt;
    expect_near(support(), weight + accelerating, 1e-4 * weight, "the force of the bin");
    abut_destroy(world.solver);
    return 0;
}

// The caller's own joints, solved between Abut's stages. A chain of beads runs from a post over a pile of
// boxes, and a load hangs from its end.
#include "engine.h"

enum {
    BEADS = 31, // in the first rows; the first is the post, and the last is the load
    LYING_BEADS = 22,
    JOINTS = BEADS - 1,
    ITERATIONS = 8,
    CHAIN_SURFACE = 1
};

#define JOINT_LENGTH 0.15f // m
#define BEAD_RADIUS 0.1f   // m
#define LOAD 2.0f          // kg
#define CORRECTION 0.2f    // of a joint's error, in each substep

typedef struct bead {
    double centre[2]; // at the start of the tick
    float shift[2], velocity[2], inverse_mass[2];
} bead;

static engine world;
static uint32_t rows[BEADS];
static bead beads[BEADS];
static float impulses[JOINTS]; // of a substep, pulling beads i and i + 1 together; kept as the warm start

// Gives the joint's length, and its direction from bead i.
static float measure(int i, float axis[2])
{
    const bead *a = &beads[i], *b = &beads[i + 1];
    for (int k = 0; k < 2; k++)
        axis[k] = (float)(b->centre[k] - a->centre[k]) + b->shift[k] - a->shift[k];
    const float length = hypotf(axis[0], axis[1]);
    axis[0] /= length;
    axis[1] /= length;
    return length;
}

static void pull(int i, const float axis[2], float impulse)
{
    for (int k = 0; k < 2; k++) {
        beads[i].velocity[k] += beads[i].inverse_mass[k] * impulse * axis[k];
        beads[i + 1].velocity[k] -= beads[i + 1].inverse_mass[k] * impulse * axis[k];
    }
}

static void solve_joint(int i, float bias_rate)
{
    float axis[2], compliance = 0;
    float speed = bias_rate * (measure(i, axis) - JOINT_LENGTH);
    for (int k = 0; k < 2; k++) {
        speed += axis[k] * (beads[i + 1].velocity[k] - beads[i].velocity[k]);
        compliance += axis[k] * axis[k] * (beads[i].inverse_mass[k] + beads[i + 1].inverse_mass[k]);
    }
    if (compliance == 0) // both beads are asleep
        return;
    impulses[i] += speed / compliance;
    pull(i, axis, speed / compliance);
}

// The pass that corrects errors comes first in a substep, and starts from the last substep's impulses.
static void solve_joints(bool biased)
{
    const abut_motion_outputs get = {.size = sizeof get,
                                     .body = {rows, 0, ABUT_ROWS},
                                     .velocity = FIELD(beads, velocity),
                                     .shift = FIELD(beads, shift),
                                     .centre = {beads->centre, sizeof *beads, ABUT_DOUBLE},
                                     .inverse_mass = FIELD(beads, inverse_mass)};
    const abut_motion set = {.size = sizeof set, .body = get.body, .velocity = FIELD(beads, velocity)};
    const float substep = world.tick.dt / (float)world.tick.substeps;
    check(world.solver, abut_get_motion(world.solver, &get, BEADS));
    for (int i = 0; biased && i < JOINTS; i++) {
        float axis[2];
        measure(i, axis);
        pull(i, axis, impulses[i]);
    }
    for (int i = 0; i < ITERATIONS * JOINTS; i++)
        solve_joint(i % JOINTS, biased ? CORRECTION / substep : 0);
    check(world.solver, abut_set_motion(world.solver, &set, BEADS));
}

static void step(void)
{
    abut_solver *solver = world.solver;
    begin_tick(&world);
    offer_all_pairs(&world);
    check(solver, abut_add_links(solver, &(abut_column){rows, 0, ABUT_ROWS},
                                 &(abut_column){rows + 1, 0, ABUT_ROWS}, JOINTS));
    check(solver, abut_collide(solver));
    check(solver, abut_prepare(solver));
    for (uint32_t substep = 0; substep < world.tick.substeps; substep++) {
        check(solver, abut_integrate_velocities(solver));
        solve_joints(true);
        check(solver, abut_push(solver));
        check(solver, abut_integrate_positions(solver));
        solve_joints(false);
        check(solver, abut_relax(solver));
    }
    end_tick(&world);
}

// The pile is 3 m wide and 3 m high. The chain starts on top of it, bent down at its right edge.
static void build_scene(void)
{
    open_engine(&world);
    world.tick.sleep = 1;
    world.surfaces[CHAIN_SURFACE].group = -1; // beads overlap, and do not collide
    world.surfaces[CHAIN_SURFACE].friction = 0.05f;
    for (uint32_t i = 0; i < BEADS; i++) {
        const uint32_t along = i < LYING_BEADS ? i : LYING_BEADS;
        body *added = add_ball(&world, i ? ABUT_DYNAMIC : ABUT_STATIC, JOINT_LENGTH * (float)along - 1.6f,
                               3 + BEAD_RADIUS - JOINT_LENGTH * (float)(i - along), BEAD_RADIUS);
        added->surface = CHAIN_SURFACE;
        added->mass = i < JOINTS ? LOAD / 10 : LOAD;
        added->inertia = 0;
        rows[i] = i;
    }
    add_box(&world, ABUT_STATIC, 0, -1, 20, 2);
    for (int row = 0; row < 3; row++) {
        for (int column = -1; column <= 1; column++) {
            body *box = add_box(&world, ABUT_DYNAMIC, (float)column, 0.5f + (float)row, 1, 1);
            box->mass *= 10;
            box->inertia *= 10;
        }
    }
}

int main(void)
{
    build_scene();
    for (int tick = 0; tick < 1200; tick++)
        step();

    float axis[2];
    for (int i = 0; i < JOINTS; i++)
        expect_near(measure(i, axis), JOINT_LENGTH, 0.01 * JOINT_LENGTH, "a joint's length");
    const double tension = impulses[JOINTS - 1] * (double)world.tick.substeps / world.tick.dt;
    const double weight = -LOAD * world.tick.gravity[1];
    printf("The last joint pulls with %.2f N on a load of %.2f N.\n", tension, weight);
    expect_near(tension, weight, 0.02 * weight, "the tension over the load");
    expect_near(world.bodies[LYING_BEADS - 4].position[1], 3 + BEAD_RADIUS, 0.01,
                "the height of a bead on the pile");
    expect(counters_of(&world).awake_bodies == 0, "the chain and the pile fall asleep together");
    abut_destroy(world.solver);
    return 0;
}

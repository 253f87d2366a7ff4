// A ragdoll hangs from a hook, and holds a bucket that fills until its grip breaks. Once the doll has fallen
// asleep the hook is removed, and it falls to the floor.
#include "machine.h"

// The rows of the bodies, after the floor.
enum {
    PELVIS = 1,
    CHEST,
    HEAD,
    LEFT_ARM,
    LEFT_FOREARM,
    RIGHT_ARM,
    RIGHT_FOREARM,
    LEFT_THIGH,
    LEFT_SHIN,
    RIGHT_THIGH,
    RIGHT_SHIN,
    BUCKET
};

#define HEIGHT 1.0f   // m, of the feet
#define GRIP 150.0f   // N, at which it breaks
#define FILLING 1.0f  // kg/s
#define TWIST 0.4f    // rad, each way
#define FRICTION 0.3f // N m in a joint, for each kilogram of its bone

// An upright capsule, whose joint is at `from`. Metres, kilograms and radians.
typedef struct bone {
    float x, from, to, radius, mass;
    uint32_t parent;
    abut_joint_kind kind;
    float range; // a ball's cone, or how far a hinge bends about x
} bone;

static const bone BONES[BUCKET] = {
    [PELVIS] = {0, 0.92f, 1, 0.11f, 11, FLOOR, ABUT_BALL, 0},
    [CHEST] = {0, 1.1f, 1.42f, 0.12f, 26, PELVIS, ABUT_BALL, 0.5f},
    [HEAD] = {0, 1.56f, 1.72f, 0.09f, 5, CHEST, ABUT_BALL, 0.6f},
    [LEFT_ARM] = {0.24f, 1.42f, 1.14f, 0.05f, 2.2f, CHEST, ABUT_BALL, 1.5f},
    [LEFT_FOREARM] = {0.24f, 1.14f, 0.8f, 0.045f, 1.7f, LEFT_ARM, ABUT_HINGE, -2.2f},
    [RIGHT_ARM] = {-0.24f, 1.42f, 1.14f, 0.05f, 2.2f, CHEST, ABUT_BALL, 1.5f},
    [RIGHT_FOREARM] = {-0.24f, 1.14f, 0.8f, 0.045f, 1.7f, RIGHT_ARM, ABUT_HINGE, -2.2f},
    [LEFT_THIGH] = {0.09f, 0.86f, 0.48f, 0.07f, 8, PELVIS, ABUT_BALL, 1},
    [LEFT_SHIN] = {0.09f, 0.48f, 0.06f, 0.055f, 4.5f, LEFT_THIGH, ABUT_HINGE, 2},
    [RIGHT_THIGH] = {-0.09f, 0.86f, 0.48f, 0.07f, 8, PELVIS, ABUT_BALL, 1},
    [RIGHT_SHIN] = {-0.09f, 0.48f, 0.06f, 0.055f, 4.5f, RIGHT_THIGH, ABUT_HINGE, 2}};

static const float ALONG_X[3] = {1, 0, 0};
static machine world;
static float widest_gap, worst_excess; // of any joint so far: m between its anchors, and rad beyond a limit

static void add_bone(uint32_t row)
{
    const bone *own = &BONES[row];
    const float half = (own->to - own->from) / 2, along[3] = {0, half > 0 ? 1.0f : -1.0f, 0};
    abut_shape shape;
    check(world.solver, abut3_create_capsule(world.solver, (float[]){0, -half, 0}, (float[]){0, half, 0},
                                             own->radius, &shape));
    add_body(&world, shape, own->mass, (float[]){own->x, HEIGHT + own->from + half, 0});
    if (row == PELVIS)
        return;
    const bool ball = own->kind == ABUT_BALL;
    joint *added = add_joint(&world, own->kind, own->parent, row, (float[]){own->x, HEIGHT + own->from, 0},
                             ball ? along : ALONG_X, NULL);
    added->turn.lower = ball ? -TWIST : fminf(own->range, 0);
    added->turn.upper = ball ? TWIST : fmaxf(own->range, 0);
    added->swing.upper = ball ? own->range : INFINITY;
    added->turn.force = added->swing.force = FRICTION * own->mass; // a motor with no speed is friction
}

// One coordinate of a point of a body, in the world.
static float in_world(const body *own, const float point[3], int i)
{
    const float *q = own->rotation;
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    const float along = q[0] * point[0] + q[1] * point[1] + q[2] * point[2];
    return own->position[i] + (2 * q[3] * q[3] - 1) * point[i] + 2 * along * q[i] +
           2 * q[3] * (q[j] * point[k] - q[k] * point[j]);
}

static void step_and_measure(void)
{
    step(&world, world.joint_count);
    for (const joint *own = world.joints; own < world.joints + world.joint_count; own++) {
        float gap[3];
        for (int i = 0; i < 3; i++)
            gap[i] = in_world(&world.bodies[own->body_b], own->anchor_b, i) -
                     in_world(&world.bodies[own->body_a], own->anchor_a, i);
        widest_gap = fmaxf(widest_gap, length_of(gap));
        worst_excess = fmaxf(worst_excess, own->report.swing - own->swing.upper);
        worst_excess = fmaxf(worst_excess, own->report.turn - own->turn.upper);
        worst_excess = fmaxf(worst_excess, own->turn.lower - own->report.turn);
    }
}

static bool is_asleep(void) { return world.bodies[PELVIS].flags & ABUT_BODY_ASLEEP; }

static void settle(void)
{
    for (int tick = 0; tick < 3600 && !is_asleep(); tick++)
        step_and_measure();
    expect(is_asleep(), "the doll falls asleep");
}

static float force_in(const joint *own) { return length_of(own->report.impulse) / world.tick.dt; }

int main(void)
{
    open_machine(&world);
    world.tick.substeps = 8; // with the default of 4, joints open about twice as far in the landing
    const float gravity = -world.tick.gravity[1];
    float weight = 0;
    for (uint32_t row = PELVIS; row < BUCKET; row++) {
        add_bone(row);
        weight += BONES[row].mass * gravity;
    }
    joint *hook =
        add_joint(&world, ABUT_BALL, FLOOR, CHEST, (float[]){0, HEIGHT + 1.5f, -0.1f}, ALONG_X, NULL);
    hook->turn.force = hook->swing.force = 5;

    abut_shape shape;
    check(world.solver, abut3_create_box(world.solver, (float[]){0.06f, 0.1f, 0.1f}, NULL, NULL, &shape));
    body *bucket = add_body(&world, shape, 5, (float[]){0.24f, HEIGHT + 0.65f, 0});
    const joint *grip =
        add_joint(&world, ABUT_WELD, LEFT_FOREARM, BUCKET, (float[]){0.24f, HEIGHT + 0.8f, 0}, ALONG_X, NULL);
    settle();

    // A joint between bodies that are awake ends when it is left out.
    while (force_in(grip) < GRIP && bucket->mass < 100) {
        bucket->mass += FILLING * world.tick.dt;
        step_and_measure();
    }
    world.joint_count--;
    printf("A grip of %.0f N broke under %.2f kg.\n", GRIP, bucket->mass);
    expect_near(bucket->mass, GRIP / gravity, 0.02 * GRIP / gravity, "the mass that breaks the grip");
    settle();
    expect(bucket->position[1] < 0.2f, "the bucket falls");
    expect_near(force_in(hook), weight, 0.01 * weight, "the force in the hook");

    // Those of sleepers are kept, so it takes a call to end one.
    step(&world, 0);
    expect(is_asleep(), "the doll sleeps on without its joints being given");
    check(world.solver, abut_remove_joint(world.solver, hook->id));
    world.joint_count--;
    step_and_measure();
    expect_near(world.bodies[PELVIS].velocity[1], -gravity * world.tick.dt, 0.02, "its speed a tick later");

    settle();
    printf("No joint opened by more than %.1f mm, or passed a limit by more than %.3f rad.\n",
           1000 * widest_gap, worst_excess);
    expect(world.bodies[PELVIS].position[1] < 0.5f, "the doll is on the floor");
    expect(widest_gap < 0.02f, "the joints stay closed");
    expect(worst_excess < 0.1f, "the limits hold");
    abut_destroy(world.solver);
    return 0;
}

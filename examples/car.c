// A car on four wheel joints settles on its springs, speeds up, brakes, and drives in a circle. It faces
// along x, its rear wheels drive, and its front wheels steer. Its wheels are spheres, and in a last run
// cylinders.
#include "machine.h"

enum {
    CHASSIS = 1, // its row
    WHEELS = 4,  // their joints: the rear two come first, and in each pair the one at -z, on the left
    DRIVEN = 2
};

#define CHASSIS_MASS 1000.0f // kg
#define WHEEL_MASS 20.0f     // kg
#define RADIUS 0.3f          // m
#define WHEELBASE 2.6f       // m
#define TRACK 1.6f           // m
#define SPRING 25000.0f      // N/m
#define TORQUE 300.0f        // N m, at each driven wheel
#define TOP_SPEED 30.0f      // m/s
#define RACE_SPEED 40.0f     // m/s
#define CIRCLE 10.0f         // m, the radius at the middle of the rear axle
#define FULL_TURN 6.2831853f

static machine world;
static const body *const chassis = &world.bodies[CHASSIS];

static void add_wheel(abut_shape shape, float x, float z)
{
    const float hub[3] = {x, RADIUS, z};
    add_body(&world, shape, WHEEL_MASS, hub);
    // With the axle to the left, a positive speed is forwards.
    joint *added = add_joint(&world, ABUT_WHEEL, CHASSIS, world.body_count - 1, hub, (float[]){0, 1, 0},
                             (float[]){0, 0, -1});

    // A spring's frequency is that of its two bodies alone, so a stiffness k takes sqrt(k / m) / 2 pi, where
    // m is their effective mass along the axis.
    const float mass =
        1 / (1 / WHEEL_MASS + 1 / CHASSIS_MASS + z * z / chassis->inertia[0] + x * x / chassis->inertia[8]);
    added->slide =
        (drive){.lower = -0.2f, .upper = 0.2f, .hertz = sqrtf(SPRING / mass) / FULL_TURN, .damping_ratio = 2};
}

static void build_car(bool has_cylinders)
{
    abut_shape box, wheel;
    open_machine(&world);
    check(world.solver, abut3_create_box(world.solver, (float[]){2, 0.25f, 0.7f}, NULL, NULL, &box));
    const float left[3] = {0, 0, -0.1f}, right[3] = {0, 0, 0.1f};
    check(world.solver, has_cylinders ? abut3_create_cylinder(world.solver, left, right, RADIUS, &wheel)
                                      : abut3_create_sphere(world.solver, NULL, RADIUS, &wheel));
    add_body(&world, box, CHASSIS_MASS, (float[]){0, 0.6f, 0});
    for (int i = 0; i < WHEELS; i++)
        add_wheel(wheel, (i < DRIVEN ? -WHEELBASE : WHEELBASE) / 2, (i % 2 ? TRACK : -TRACK) / 2);
}

// Goes left on a circle of this curvature. Each wheel gets the speed and the angle of its own circle, as a
// differential and Ackermann steering would give it.
static void drive_for(float seconds, float speed, float curvature)
{
    for (int i = 0; i < WHEELS; i++) {
        joint *wheel = &world.joints[i];
        const float scale = 1 + curvature * (i % 2 ? TRACK : -TRACK) / 2;
        if (i < DRIVEN) {
            wheel->turn.speed = speed * scale / RADIUS;
            wheel->turn.force = TORQUE;
        } else {
            wheel->swing.target = atanf(WHEELBASE * curvature / scale);
        }
    }
    for (long tick = lroundf(seconds / world.tick.dt); tick > 0; tick--)
        step(&world, WHEELS);
}

// Its wheels turn by 2.2 rad in each tick.
static void race_on_cylinders(void)
{
    build_car(true);
    drive_for(30, RACE_SPEED, 0);
    printf("On cylinders it does %.2f m/s, and is %.2f m off its line.\n", chassis->velocity[0],
           chassis->position[2]);
    expect_near(chassis->velocity[0], RACE_SPEED, 0.01 * RACE_SPEED, "the speed on cylinders");
    expect_near(chassis->position[2] / chassis->position[0], 0, 0.005, "the drift for each metre");
    abut_destroy(world.solver);
}

int main(void)
{
    build_car(false);
    drive_for(5, 0, 0);
    const double sag = CHASSIS_MASS * -world.tick.gravity[1] / WHEELS / SPRING;
    for (int i = 0; i < WHEELS; i++)
        expect_near(world.joints[i].report.slide, sag, 0.02 * sag, "the sag of a spring");
    expect(chassis->flags & ABUT_BODY_ASLEEP, "the parked car falls asleep");

    // Starting the motors wakes it. They spin up the wheels as well, each of which is a solid ball.
    const double acceleration = DRIVEN * TORQUE / RADIUS / (CHASSIS_MASS + WHEELS * WHEEL_MASS * 1.4);
    drive_for(5, TOP_SPEED, 0);
    printf("After 5 s the car does %.2f m/s.\n", chassis->velocity[0]);
    expect_near(chassis->velocity[0], 5 * acceleration, 0.1 * acceleration, "the speed after 5 s");
    drive_for(15, TOP_SPEED, 0);
    printf("After 20 s it does %.2f m/s, and is %.3f m off its line.\n", chassis->velocity[0],
           chassis->position[2]);
    expect_near(chassis->velocity[0], TOP_SPEED, 0.01 * TOP_SPEED, "the top speed");
    expect_near(chassis->position[2], 0, 0.5, "the drift over 350 m");

    drive_for(16, 4, 0);
    drive_for(5, 4, 1 / CIRCLE);
    const double radius = length_of(chassis->velocity) / chassis->spin[1];
    printf("It turns on a radius of %.2f m.\n", radius);
    expect_near(radius, hypotf(CIRCLE, WHEELBASE / 2), 0.02 * CIRCLE, "the radius of the chassis's circle");
    abut_destroy(world.solver);
    race_on_cylinders();
    return 0;
}

// The car: a compound chassis on four wheel joints. Its rear wheels drive and brake, and its front ones
// steer.
#include "game.h"

#define WHEELBASE 2.6f // m
#define TRACK 1.7f     // m
#define TORQUE 450.0f  // N m, at each rear wheel

static bool is_rear(entity wheel) { return wheel - FIRST_WHEEL < 2; }
static float z_of(entity wheel) { return ((wheel - FIRST_WHEEL) % 2 ? TRACK : -TRACK) / 2; }

static void add_wheel(game *game, entity id, entity prefab, float x, float z)
{
    spawn(game, id, prefab, x + (is_rear(id) ? -WHEELBASE : WHEELBASE) / 2, WHEEL_RADIUS, z + z_of(id));
    const pose *chassis = world_get(game->world, CHASSIS, POSE), *hub = world_get(game->world, id, POSE);
    joint made = {.parent = CHASSIS,
                  .kind = ABUT_WHEEL,
                  .slide = {.lower = -0.2f, .upper = 0.2f, .hertz = 6, .damping_ratio = 2},
                  .turn = {.lower = -INFINITY, .upper = INFINITY, .force = is_rear(id) ? TORQUE : 0},
                  .swing = {.lower = -INFINITY, .upper = INFINITY}};
    const abut_poses poses = {
        .size = sizeof poses, .position_a.data = chassis->position, .position_b.data = hub->position};
    // With the axle to the left, a positive speed is forwards.
    const abut_joint_placements placement = {.size = sizeof placement,
                                             .anchor.data = hub->position,
                                             .axis.data = (const float[]){0, 1, 0},
                                             .axle.data = (const float[]){0, 0, -1},
                                             .anchor_a.data = made.anchor_a,
                                             .anchor_b.data = made.anchor_b,
                                             .frame_a.data = made.frame_a,
                                             .frame_b.data = made.frame_b};
    check(game->physics.solver, abut_place_joints(game->physics.solver, &poses, &placement, 1));
    world_set(game->world, id, JOINT, &made);
}

void build_car(game *game, float x, float z)
{
    abut_solver *solver = game->physics.solver;
    const block body_and_cabin[] = {{{2, 0.25f, 0.7f}, {0, 0, 0}}, {{0.8f, 0.2f, 0.6f}, {-0.4f, 0.45f, 0}}};
    spawn(game, CHASSIS, add_prefab(game, 0, ABUT_DYNAMIC, PLAYER, build_shape(game, body_and_cabin, 2), 250),
          x, 0.6f, z);
    abut_shape tyre;
    check(solver,
          abut3_create_cylinder(solver, (float[]){0, 0, -0.1f}, (float[]){0, 0, 0.1f}, WHEEL_RADIUS, &tyre));
    const entity prefab = add_prefab(game, 0, ABUT_DYNAMIC, PROP, tyre, 350);
    for (entity wheel = FIRST_WHEEL; wheel < FIRST_WHEEL + WHEELS; wheel++)
        add_wheel(game, wheel, prefab, x, z);
}

// Each wheel gets the speed or the angle of its own circle. A parked car is left alone, so Abut keeps it.
void drive_car(game *game, float speed, float curvature)
{
    for (entity wheel = FIRST_WHEEL; wheel < FIRST_WHEEL + WHEELS; wheel++) {
        const float scale = 1 + curvature * z_of(wheel),
                    spin = is_rear(wheel) ? speed * scale / WHEEL_RADIUS : 0,
                    angle = is_rear(wheel) ? 0 : atanf(WHEELBASE * curvature / scale);
        joint *own = world_get(game->world, wheel, JOINT);
        if (own->turn.speed == spin && own->swing.target == angle)
            continue;
        own->turn.speed = spin;
        own->swing.target = angle;
        physics_change(&game->physics, wheel);
    }
}

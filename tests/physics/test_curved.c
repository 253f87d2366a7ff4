// Cylinders and cones roll, stand and stack as the textbook has them, and rounded shapes rest on their skins.
#include "figures.h"

#include <stdlib.h>

#define TURN (360 * DEGREE)

// Cylinders and cones are solid, so these trials skip the even variants.
#define FOR_EACH_SOLID_TRIAL(name, count) \
    FOR_EACH_TRIAL (name, 2 * (count))    \
        if (is_solid(&(name)))

static scene_shape cylinder_along(double x, double y, double z, float radius)
{
    scene_shape made = {.kind = SCENE_CYLINDER, .radius = radius};
    set_vector(made.from, -x, -y, -z);
    set_vector(made.to, x, y, z);
    return made;
}

// Its centre of mass is at the origin, and its tip is up.
static scene_shape upright_cone(float radius, float height)
{
    return (scene_shape){
        .kind = SCENE_CONE, .radius = radius, .from = {0, -height / 4, 0}, .to = {0, 3 * height / 4, 0}};
}

static scene_shape rounded(scene_shape core, float rounding)
{
    core.rounding = rounding;
    return core;
}

// A barrel that lies across its heading, and rolls along it without slip.
static scene_body *add_barrel(trial *trial, float radius, float half, float rounding, double heading,
                              double speed)
{
    const float x = between(trial, 0, 1), z = between(trial, 0, 1);
    const scene_shape core = cylinder_along(-half * sin(heading), 0, half * cos(heading), radius - rounding);
    scene_body *body = scene_add_body(&trial->stage, ABUT_DYNAMIC, x, radius, z, rounded(core, rounding));
    set_vector(body->velocity, speed * cos(heading), 0, speed * sin(heading));
    set_vector(body->spin, speed / radius * sin(heading), 0, -speed / radius * cos(heading));
    return body;
}

// Flat, with its top at y = 0, from 3 m before the origin.
static void add_height_field(trial *trial, uint32_t columns, uint32_t rows)
{
    float *samples = array_make(3 * columns * rows, sizeof *samples);
    const scene_shape field = {.kind = SCENE_HEIGHTS,
                               .cell = 1,
                               .row_length = columns,
                               .point_count = columns * rows,
                               .points = samples};
    scene_add_body(&trial->stage, ABUT_STATIC, -3, 0, -3, field);
    free(samples);
}

// One body of flush boxes.
static void add_compound_floor(trial *trial, uint32_t columns, uint32_t rows)
{
    scene_add_bare_body(&trial->stage)->type = ABUT_STATIC;
    for (uint32_t i = 0; i < columns * rows; i++) {
        const uint32_t column = i / rows, row = i % rows;
        scene_add_shape(&trial->stage, scene_offset(scene_box(0.5f, 0.5f, 0.5f), (float)column - 2.5f, -0.5f,
                                                    (float)row - 2.5f));
    }
}

// From -3 m to `length` along x, and to `width` along z.
static void add_any_ground(trial *trial, uint32_t length, uint32_t width)
{
    const uint32_t kind = PICK_WHOLE(trial, SLAB, MESH, TILES, TILES + 1, TILES + 2);
    if (kind <= TILES)
        add_ground(trial, (ground)kind, kind == MESH ? 0.5f : 1, kind == MESH ? 2 * length : length,
                   kind == MESH ? 2 * width : width, 0.6f);
    else if (kind == TILES + 1)
        add_height_field(trial, length + 4, width + 4);
    else
        add_compound_floor(trial, length + 3, width + 3);
}

TEST(a_barrel_rolls_without_hopping_veering_or_slowing)
{
    gauge hop = {.what = "hop of a rolling barrel, m", .limit = 0.0005};
    gauge small_hop = {.what = "hop of a small or fast roller, m", .limit = 0.01};
    gauge veer = {.what = "veer of a rolling barrel over 10 m, m", .limit = 0.03};
    gauge small_veer = {.what = "veer of a small or fast roller over 10 m, m", .limit = 0.5};
    gauge loss = {.what = "speed lost by a rolling barrel over 10 m, relative", .limit = 0.005};
    FOR_EACH_SOLID_TRIAL (t, 100) {
        const float radius = PICK(&t, 0.1, 0.3), rounding = radius * PICK(&t, 0, 0, 0.2),
                    speed = PICK(&t, 2, 6, 6, 15);
        const double heading = PICK(&t, 0, 0.1, 10, 45) * DEGREE;
        const scene_body *body =
            add_barrel(&t, radius, radius * PICK(&t, 0.3, 1.5, 4), rounding, heading, speed);
        const double x = body->position[0], z = body->position[2];
        add_any_ground(&t, 14, 11);
        double worst = 0;
        for (int tick = 0; tick < 10 / speed * TICK_RATE; tick++) {
            advance(&t, 1);
            worst = fmax(worst, body_of(&t, 0).position[1] - radius);
        }
        const bool is_barrel = speed / radius < 25 && radius > 0.2;
        measure(is_barrel ? &hop : &small_hop, &t, worst);
        const world_body end = body_of(&t, 0);
        measure(is_barrel ? &veer : &small_veer, &t,
                (end.position[2] - z) * cos(heading) - (end.position[0] - x) * sin(heading));
        measure(&loss, &t, size_of(end.velocity) / speed - 1);
    }
    check_gauge(&hop);
    check_gauge(&small_hop);
    check_gauge(&veer);
    check_gauge(&small_veer);
    check_gauge(&loss);
}

// About one landing in two thousand on box tiles meets the next tile's edge while no face has a contact.
TEST(a_barrel_that_lands_rolling_keeps_its_way)
{
    uint32_t deflected = 0;
    FOR_EACH_SOLID_TRIAL (t, 100) {
        const float speed = between(&t, 2, 8), height = PICK(&t, 0.001, 0.1, 2);
        const double heading = PICK(&t, 0, 10, 45) * DEGREE;
        add_barrel(&t, 0.3f, PICK(&t, 0.45, 1.2), 0, heading, speed)->position[1] += height;
        add_any_ground(&t, 12, 9);
        advance(&t, 60);
        deflected += distance_to(body_of(&t, 0).velocity, speed * cos(heading), 0, speed * sin(heading)) >
                     0.02 * speed;
    }
    assert_in_range(deflected, 0, 1);
}

// It rolls at 2/3 g sin a while the friction is over tan a / 3, and otherwise slides.
TEST(a_cylinder_runs_down_a_slope_as_its_inertia_has_it)
{
    gauge miss = {.what = "speed of a cylinder on a slope, relative error", .limit = 0.005};
    FOR_EACH_SOLID_TRIAL (t, 40) {
        const double slope = between(&t, 5, 50) * DEGREE, mu = tan(slope) * PICK(&t, 0.2, 0.4, 1);
        slope_ground(&t, slope);
        add_barrel(&t, PICK(&t, 0.1, 0.3), 0.4f, 0, 0, 0);
        // Two wheels on a weightless axle are a compound, and roll as one does.
        if (PICK_WHOLE(&t, 0, 1))
            scene_add_shape(&t.stage, scene_offset(t.stage.shapes[0], 0, 0, 1));
        add_any_ground(&t, 6, 3);
        for (uint32_t id = 0; id < t.stage.body_count; id++)
            t.stage.bodies[id].friction = (float)mu;
        advance(&t, TICK_RATE);
        const double expected = GRAVITY * fmax(2 * sin(slope) / 3, sin(slope) - mu * cos(slope));
        measure(&miss, &t, body_of(&t, 0).velocity[0] / expected - 1);
    }
    check_gauge(&miss);
}

// With half angle a and spin w about the line that it lies on, that line goes round the tip at w tan a.
TEST(a_cone_rolls_in_a_circle_about_its_tip)
{
    gauge travel = {.what = "travel of a rolling cone's tip, m", .limit = 0.03};
    gauge miss = {.what = "angle that a cone rolls through, relative error", .limit = 0.05};
    FOR_EACH_SOLID_TRIAL (t, 30) {
        const double angle = between(&t, 10, 30) * DEGREE, spin = between(&t, 1, 3);
        const float x = between(&t, 0, 1), z = between(&t, 0, 1);
        scene_shape cone = {.kind = SCENE_CONE, .radius = (float)tan(angle)};
        set_vector(cone.from, cos(angle), sin(angle), 0);
        scene_body *body = scene_add_body(&t.stage, ABUT_DYNAMIC, x, 0, z, cone);
        set_vector(body->spin, spin, 0, 0);
        set_vector(body->velocity, 0, 0, 0.75 * spin * sin(angle));
        add_any_ground(&t, 3, 3);
        advance(&t, 100);
        const world_body end = body_of(&t, 0);
        measure(&travel, &t, hypot(end.position[0] - x, end.position[2] - z));
        // The velocity is that of the last tick's start.
        measure(&miss, &t,
                atan2(-end.velocity[0], end.velocity[2]) / (spin * tan(angle) * 99 / TICK_RATE) - 1);
    }
    check_gauge(&travel);
    check_gauge(&miss);
}

// On any side, it tips when the slope's tangent passes its radius over the height of its centre of mass. A
// square inside its rim would tip from 0.71 of that.
TEST(a_standing_cylinder_or_cone_tips_at_its_true_angle)
{
    FOR_EACH_SOLID_TRIAL (t, 60) {
        const float radius = PICK(&t, 0.1, 0.3), lift = radius * between(&t, 2, 4),
                    steepness = PICK(&t, 0.8, 1.05);
        const double facing = between(&t, 0, TURN);
        slope_ground(&t, atan(steepness * radius / lift));
        scene_body *body = scene_add_body(&t.stage, ABUT_DYNAMIC, 0.45, lift, 0.4,
                                          PICK_WHOLE(&t, 0, 1) ? cylinder_along(0, lift, 0, radius)
                                                               : upright_cone(radius, 4 * lift));
        set_vector(body->rotation, 0, sin(facing / 2), 0);
        body->rotation[3] = (float)cos(facing / 2);
        add_ground(&t, PICK_WHOLE(&t, SLAB, MESH), 1, 30, 3, 0.6f);
        advance(&t, 180);
        const world_body end = body_of(&t, 0);
        if ((end.position[1] < 0.9 * lift || end.position[0] > 0.45 + lift) != (steepness > 1))
            fail_msg("variant %u, at %g of its angle, is at x = %g", (unsigned)t.variant, steepness,
                     end.position[0]);
    }
}

TEST(a_barrel_that_wobbles_on_its_rim_settles)
{
    FOR_EACH_SOLID_TRIAL (t, 30) {
        const float radius = PICK(&t, 0.04, 0.3), half = radius * between(&t, 0.2, 3),
                    tilt = between(&t, 0.02, 0.2);
        t.stage.sleep = true;
        scene_body *body =
            scene_add_body(&t.stage, ABUT_DYNAMIC, 0.3, half * cosf(tilt) + radius * sinf(tilt), 0.4,
                           cylinder_along(0, half, 0, radius));
        scene_tilt_body(body, tilt);
        body->spin[1] = between(&t, 0, 0.5) / sqrtf(radius);
        body->spin[0] = 0.3f * body->spin[1];
        add_any_ground(&t, 3, 3);
        advance(&t, 900);
        if (!body_of(&t, 0).asleep || fabs(body_of(&t, 0).position[1] - half) > 0.001)
            fail_msg("variant %u has not settled on its end", (unsigned)t.variant);
    }
}

static double miss_of(const trial *trial, uint32_t id)
{
    const double *start = trial->stage.bodies[id].position, *end = body_of(trial, id).position;
    return hypot(hypot(end[0] - start[0], end[1] - start[1]), end[2] - start[2]);
}

TEST(a_stack_of_cylinders_stands_and_sleeps)
{
    gauge miss = {.what = "travel of the top of a stack of cylinders, over its height", .limit = 0.01};
    FOR_EACH_SOLID_TRIAL (t, 40) {
        const uint32_t count = PICK_WHOLE(&t, 1, 3, 6);
        const float half = PICK(&t, 0.05, 0.45), scatter = PICK(&t, 0, 0.03), rounding = PICK(&t, 0, 0, 0.02);
        t.stage.sleep = true;
        for (uint32_t i = 0; i < count; i++) {
            const float x = between(&t, -scatter, scatter), z = between(&t, -scatter, scatter),
                        facing = between(&t, 0, TURN);
            scene_body *body = scene_add_body(&t.stage, ABUT_DYNAMIC, x, half * (2.0 * i + 1), z,
                                              rounded(cylinder_along(0, half - rounding, 0, 0.3f), rounding));
            set_vector(body->rotation, 0, sin(facing / 2.0), 0);
            body->rotation[3] = (float)cos(facing / 2.0);
        }
        add_any_ground(&t, 2, 2);
        advance(&t, 300);
        if (!body_of(&t, count - 1).asleep)
            fail_msg("variant %u is awake", (unsigned)t.variant);
        measure(&miss, &t, miss_of(&t, count - 1) / (2.0 * half * count));
    }
    check_gauge(&miss);
}

// Each log lies on two others, and the lowest lie between stakes.
TEST(a_pile_of_logs_rests_and_sleeps)
{
    gauge miss = {.what = "travel of the top of a pile of logs, m", .limit = 0.01};
    FOR_EACH_SOLID_TRIAL (t, 20) {
        const uint32_t base = PICK_WHOLE(&t, 2, 4);
        const float radius = 0.2f, skew = PICK(&t, 0, 0.001);
        t.stage.sleep = true;
        for (uint32_t row = 0; row < base; row++)
            for (uint32_t i = 0; i < base - row; i++) {
                const float along = between(&t, -0.2, 0.2), turned = between(&t, -skew, skew);
                scene_add_body(&t.stage, ABUT_DYNAMIC, 1.01 * radius * (2 * i + row),
                               radius * (1 + row * sqrt(4 - 1.01 * 1.01)), along,
                               cylinder_along(turned, 0, 1, radius));
            }
        const uint32_t top = t.stage.body_count - 1;
        for (uint32_t side = 0; side < 2; side++)
            scene_add_body(&t.stage, ABUT_STATIC,
                           side ? 2.02 * radius * (base - 1) + radius + 0.1 : -radius - 0.1, 0.2, 0,
                           scene_box(0.1f, 0.2f, 2));
        add_any_ground(&t, 3, 3);
        advance(&t, 300);
        if (!body_of(&t, top).asleep)
            fail_msg("variant %u is awake", (unsigned)t.variant);
        measure(&miss, &t, miss_of(&t, top));
    }
    check_gauge(&miss);
}

TEST(a_crate_at_the_rim_of_a_round_platform_falls_only_once_its_centre_is_past_it)
{
    FOR_EACH_SOLID_TRIAL (t, 60) {
        const float radius = PICK(&t, 0.5, 2, 10, 50), past = PICK(&t, -0.3, -0.03, 0.03),
                    bearing = between(&t, 0, TURN);
        scene_add_body(&t.stage, ABUT_DYNAMIC, (radius + past) * cosf(bearing), 0.2,
                       (radius + past) * sinf(bearing),
                       PICK_WHOLE(&t, 0, 1) ? scene_box(0.2f, 0.2f, 0.2f) : cylinder_along(0, 0.2, 0, 0.2f));
        scene_add_body(&t.stage, ABUT_STATIC, 0, -0.5, 0, cylinder_along(0, 0.5, 0, radius));
        advance(&t, 120);
        if (past < 0 ? miss_of(&t, 0) > 0.01 : miss_of(&t, 0) < 0.5)
            fail_msg("variant %u, %g past a radius of %g, moved by %g", (unsigned)t.variant, past, radius,
                     miss_of(&t, 0));
    }
}

TEST(a_rounded_box_or_hull_comes_to_rest_on_its_skin)
{
    gauge miss = {.what = "height of a rounded shape at rest, error in m", .limit = 0.003};
    FOR_EACH_TRIAL (t, 80) {
        const float size = PICK(&t, 0.05, 0.4), rounding = size * PICK(&t, 0.05, 0.25, 1),
                    x = between(&t, 0, 1);
        t.stage.sleep = true;
        scene_body *body =
            add_figure(&t, PICK_WHOLE(&t, CUBE, PRISM, COMPOUND), size, x, 2 * size + rounding, 0.3);
        for (uint32_t i = 0; i < body->shape_count; i++)
            t.stage.shapes[i].rounding = rounding;
        scene_tilt_body(body, between(&t, -0.3, 0.3));
        add_ground(&t, PICK_WHOLE(&t, SLAB, MESH, TILES), 1, 4, 4, 0.6f);
        advance(&t, 600);
        assert_true(body_of(&t, 0).asleep);
        measure(&miss, &t, body_of(&t, 0).position[1] - size - rounding);
    }
    check_gauge(&miss);
}

TEST(a_curved_body_glides_over_seams)
{
    gauge change = {.what = "change of velocity over seams, over the speed or 4 m/s", .limit = 0.005};
    FOR_EACH_TRIAL (t, 160) {
        const float speed = PICK(&t, 0.5, 3, 10, 40), x = between(&t, 0, 1), z = between(&t, 0, 1);
        const double heading = is_solid(&t) ? PICK(&t, 0, 10, 45) * DEGREE : 0;
        const scene_shape shapes[] = {rounded(scene_box(0.2f, 0.2f, 0.2f), 0.05f),
                                      cylinder_along(0, 0.25, 0, 0.3f), cylinder_along(0.4, 0, 0, 0.25f),
                                      cylinder_along(0, 0, 0.4, 0.25f), upright_cone(0.4f, 1)};
        const uint32_t which = is_solid(&t) ? PICK_WHOLE(&t, 0, 1, 2, 3, 4) : 0;
        scene_add_body(&t.stage, ABUT_DYNAMIC, x, 0.25, z, shapes[which])->friction = 0;
        add_ground(&t, PICK_WHOLE(&t, MESH, TILES), 1, 9, 8, 0);
        scene_action launch = {.sets = SCENE_VELOCITY};
        set_vector(launch.velocity, speed * cos(heading), 0, speed * sin(heading));
        advance(&t, 30);
        assert_int_equal(world_act(t.run, &launch), ABUT_OK);
        double worst = 0;
        for (int tick = 0; tick < 180 && tick < 5 / speed * TICK_RATE; tick++) {
            advance(&t, 1);
            worst =
                fmax(worst, distance_to(body_of(&t, 0).velocity, launch.velocity[0], 0, launch.velocity[2]) /
                                fmax(speed, 4));
        }
        measure(&change, &t, worst);
    }
    check_gauge(&change);
}

static scene_shape any_curved_shape(trial *trial, float size)
{
    const scene_shape shapes[] = {cylinder_along(0, size, 0, size),
                                  cylinder_along(0, size, 0, size / 5),
                                  cylinder_along(0, size / 5, 0, size),
                                  upright_cone(size / 2, size),
                                  rounded(cylinder_along(0, size / 2, 0, size / 2), size / 4),
                                  rounded(scene_box(size / 2, size / 2, size / 2), size / 4)};
    return shapes[PICK_WHOLE(trial, 0, 1, 2, 3, 4, 5)];
}

// A glancing hit can spin a coin or a rod by many turns a tick, and it can then get through, as a
// thin box can.
TEST(a_thin_floor_stops_fast_curved_shapes)
{
    uint32_t through = 0;
    FOR_EACH_SOLID_TRIAL (t, 2000) {
        const float size = PICK(&t, 0.02, 0.05, 0.5), speed = PICK(&t, 30, 100, 200),
                    slant = between(&t, 0, 70 * DEGREE), lead = between(&t, 0.1, 2) * speed / 60,
                    x = between(&t, -1, 1);
        scene_body *body = scene_add_body(&t.stage, ABUT_DYNAMIC, x, 2 * size + lead * cos(slant), 0.3,
                                          any_curved_shape(&t, size));
        set_vector(body->velocity, speed * sin(slant), -speed * cos(slant), 0);
        body->spin[2] = PICK(&t, 0, 20);
        body->restitution = PICK(&t, 0, 0.5);
        turn_at_random(&t, body);
        const uint32_t floor = PICK_WHOLE(&t, 0, 1, 2);
        if (floor == 0)
            add_ground(&t, MESH, 4, 8, 3, 0.6f);
        else
            scene_add_body(&t.stage, ABUT_STATIC, 0, -0.005, 0,
                           floor == 1 ? scene_box(50, 0.005f, 50) : cylinder_along(0, 0.005, 0, 50));
        remove_gravity(&t);
        for (int tick = 0; tick < 20; tick++) {
            advance(&t, 1);
            const world_body now = body_of(&t, 0);
            if (now.position[0] < -9 || now.position[0] > 29 || fabs(now.position[2]) > 9)
                break;
            if (now.position[1] < -0.005) {

                through++;
                break;
            }
        }
        assert_true(t.swept > 0);
    }
    print_message("%u of 2000 went through\n", through);
    assert_in_range(through, 0, 40);
}

static double whole_energy(const trial *trial, uint32_t count)
{
    double sum = 0;
    for (uint32_t id = 0; id < count; id++)
        sum += energy_of(trial, id) + trial->stage.bodies[id].mass * GRAVITY * body_of(trial, id).position[1];
    return sum;
}

TEST(a_tumbling_curved_shape_gains_no_energy)
{
    gauge gain = {.what = "energy gained by a tumbling shape, as a height in m", .limit = 0.04};
    gauge depth = {.what = "overlap of a tumbling shape, m", .limit = 0.02};
    FOR_EACH_SOLID_TRIAL (t, 100) {
        scene_body *body = scene_add_body(&t.stage, ABUT_DYNAMIC, 3, 0.6, 3, any_curved_shape(&t, 0.3f));
        body->mass = 1;
        body->velocity[0] = between(&t, -1, 1);
        body->spin[1] = between(&t, -10, 10);
        turn_at_random(&t, body);
        add_any_ground(&t, 9, 9);
        double least = INFINITY, worst = 0, deep = 0;
        for (int tick = 0; tick < 180; tick++) {
            advance(&t, 1);
            least = fmin(least, whole_energy(&t, 1));
            worst = fmax(worst, (whole_energy(&t, 1) - least) / GRAVITY);
            deep = fmax(deep, deepest_overlap(&t));
        }
        measure(&gain, &t, worst);
        measure(&depth, &t, deep);
    }
    check_gauge(&gain);
    check_gauge(&depth);
}

TEST(a_heap_of_curved_shapes_comes_to_rest)
{
    gauge speed = {.what = "speed in a settled heap, m/s", .limit = 0.05};
    gauge depth = {.what = "overlap in a settled heap, m", .limit = 0.01};
    FOR_EACH_SOLID_TRIAL (t, 4) {
        t.stage.sleep = true;
        for (uint32_t i = 0; i < 64; i++) {
            const uint32_t column = i % 4, row = i / 4 % 4, layer = i / 16;
            scene_body *body = scene_add_body(&t.stage, ABUT_DYNAMIC, 0.6 * column - 0.9, 0.6 * layer - 0.9,
                                              0.6 * row - 0.9, any_curved_shape(&t, 0.2f));
            body->mass = 1;
            body->rolling_resistance = 0.005f;
            turn_at_random(&t, body);
        }
        add_room(&t, 1.2f, 0.6f);
        advance(&t, 600);
        measure(&speed, &t, fastest_speed(&t));
        measure(&depth, &t, deepest_overlap(&t));
    }
    check_gauge(&speed);
    check_gauge(&depth);
}

int main(void)
{

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_barrel_rolls_without_hopping_veering_or_slowing),
        cmocka_unit_test(a_barrel_that_lands_rolling_keeps_its_way),
        cmocka_unit_test(a_cylinder_runs_down_a_slope_as_its_inertia_has_it),
        cmocka_unit_test(a_cone_rolls_in_a_circle_about_its_tip),
        cmocka_unit_test(a_standing_cylinder_or_cone_tips_at_its_true_angle),
        cmocka_unit_test(a_barrel_that_wobbles_on_its_rim_settles),
        cmocka_unit_test(a_stack_of_cylinders_stands_and_sleeps),
        cmocka_unit_test(a_pile_of_logs_rests_and_sleeps),
        cmocka_unit_test(a_crate_at_the_rim_of_a_round_platform_falls_only_once_its_centre_is_past_it),
        cmocka_unit_test(a_rounded_box_or_hull_comes_to_rest_on_its_skin),
        cmocka_unit_test(a_curved_body_glides_over_seams),
        cmocka_unit_test(a_thin_floor_stops_fast_curved_shapes),
        cmocka_unit_test(a_tumbling_curved_shape_gains_no_energy),
        cmocka_unit_test(a_heap_of_curved_shapes_comes_to_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

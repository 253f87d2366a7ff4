// Calls whose arguments come straight from the tape.
#include "calls.h"

enum {
    MOST_POINTS = 7
};

// Half the time, no column.
static abut_column maybe(game *g, float *values, size_t count)
{
    if (draw_below(&g->input, 2) == 0)
        return (abut_column){0};
    draw_numbers(&g->input, values, count);
    return (abut_column){.data = values};
}

static abut_status add_drawn_manifold(game *g, const abut_pairs *pairs, door through)
{
    tape *input = &g->input;
    const uint32_t count = draw_below(input, MOST_POINTS + 1), kind = draw_below(input, 4);
    const uint32_t axis = draw_below(input, 8);
    float normal[3] = {0}, point[3], radii[2], points[3 * MOST_POINTS] = {0}, separations[MOST_POINTS] = {0};
    uint8_t features[MOST_POINTS] = {0};
    if (axis < 6)
        normal[axis / 2] = axis % 2 ? -1.0f : 1.0f;
    else
        draw_numbers(input, normal, 3);
    for (size_t i = 0; i < count && i < MOST_POINTS; i++) {
        draw_numbers(input, points + i * g->r->axes, g->r->axes);
        separations[i] = draw_number(input) / 16;
        features[i] = (uint8_t)draw_below(input, 4);
    }
    const abut_point_layout layout = {.count.data = &count, .max_points = MOST_POINTS - 1};
    const abut_column feature = {kind % 2 ? features : NULL, 0, ABUT_8_BIT};
    if (through == DOOR_WORLD) {
        const abut_manifolds world = {sizeof world,        layout,
                                      {normal, 0, 0},      {points, 0, kind / 2 * ABUT_FROM_A},
                                      {separations, 0, 0}, feature};
        return abut_add_manifolds(g->r->solver, pairs, &world, 1);
    }
    draw_numbers(input, point, 3);
    abut_local_manifolds local = {.size = sizeof local,
                                  .points = layout,
                                  .kind.data = &kind,
                                  .normal.data = normal,
                                  .point.data = point,
                                  .clip_point.data = points,
                                  .feature = feature};
    local.radius_a = maybe(g, &radii[0], 1);
    local.radius_b = maybe(g, &radii[1], 1);
    return abut_add_local_manifolds(g->r->solver, pairs, &local, 1);
}

abut_status add_drawn_contact(game *g)
{
    const uint32_t choice = draw_byte(&g->input), part = choice / 64;
    const uint32_t row = draw_below(&g->input, g->r->count + 1);
    const body *b = draw_body(g);
    float friction = 0, restitution = 0;
    abut_pairs pairs = {.size = sizeof pairs,
                        .body_a = {&row, 0, ABUT_ROWS},
                        .body_b = {&b->id, 0, ABUT_64_BIT},
                        .part_a.data = &part,
                        .shape_a.data = &g->shapes[choice / 4 % 4],
                        .shape_b.data = &b->shape};
    pairs.friction = maybe(g, &friction, 1);
    pairs.restitution = maybe(g, &restitution, 1);
    if (choice % 4 == DOOR_SHAPES)
        return abut_add_pairs(g->r->solver, &pairs, 1);
    if (choice % 4 == DOOR_EACH_IN_TURN)
        return abut_add_links(g->r->solver, &pairs.body_a, &pairs.body_b, 1);
    return add_drawn_manifold(g, &pairs, (door)(choice % 4));
}

abut_status edit_drawn_contact(game *g)
{
    const uint32_t index = draw_below(&g->input, 16), choice = draw_byte(&g->input), flags = choice % 5;
    float values[9];
    abut_edits edits = {
        .size = sizeof edits, .flags.data = &flags, .word.data = choice & 128 ? &choice : NULL};
    abut_column *const columns[] = {
        &edits.friction,           &edits.restitution,  &edits.restitution_threshold,
        &edits.rolling_resistance, &edits.mass_scale_a, &edits.mass_scale_b};
    for (size_t i = 0; i < 6; i++)
        *columns[i] = maybe(g, &values[i], 1);
    edits.surface_velocity = maybe(g, &values[6], 3);
    return abut_edit_contacts(g->r->solver, index, &edits, 1);
}

abut_status move_drawn_body(game *g)
{
    float values[4][3] = {{0}}, inertia[9] = {0};
    abut_motion motion = {.size = sizeof motion, .body = {&draw_body(g)->id, 0, ABUT_64_BIT}};
    const abut_motion_outputs out = {.size = sizeof out,
                                     .body = motion.body,
                                     .velocity.data = values[0],
                                     .turn.data = values[1],
                                     .centre.data = values[2],
                                     .inverse_inertia.data = inertia};
    (void)abut_get_motion(g->r->solver, &out, 1);
    abut_column *const columns[] = {&motion.velocity, &motion.spin, &motion.shift, &motion.turn};
    for (size_t i = 0; i < 4; i++)
        *columns[i] = maybe(g, values[i], 3);
    return abut_set_motion(g->r->solver, &motion, 1);
}

abut_status read_drawn_results(game *g)
{
    abut_solver *solver = g->r->solver;
    const uint32_t index = draw_below(&g->input, 8);
    report read;
    abut_fault fault;
    abut_body_contact ground;
    uint32_t found = 0;
    float shift[3], turn[4];
    const abut_reports reports = report_columns(g->r, &read, false);
    const abut_body_results results = {.size = sizeof results, .shift.data = shift, .turn.data = turn};
    (void)abut_read_faults(solver, index / 4, &fault, sizeof fault, 1);
    (void)abut_find_row(solver, draw_body(g)->id, &found);
    (void)abut_find_ground(solver, index, (const float[3]){0, 1, 0}, 0.5f, &ground, sizeof ground, &found);
    (void)abut_read_bodies(solver, index, &results, 1);
    const abut_joint_reports joints = {.size = sizeof joints, .impulse.data = shift, .turn.data = turn};
    (void)abut_read_joints(solver, index / 2, &joints, 1);
    (void)rig_hash_readings(g->r);
    return abut_read_reports(solver, index, &reports, 1);
}

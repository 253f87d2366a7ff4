// Contact reports, each body's contacts, the ground, and counters.
#include "check.h"

#define WEIGHT (GRAVITY * DT) // the impulse of a tick on 1 kg

TEST(a_sliding_crate_reports_every_field)
{
    body *crate = rig_stack(r, 1);
    crate->id = UINT64_MAX - 1;
    crate->surface.friction = r->bodies[0].surface.friction = 0.25f;
    run(r, 30);
    crate->velocity[0] = 4;
    run(r, 20);
    const report c = read_report(r, 0);
    const vector centre = from_doubles(r->rows[1].position);
    assert_true(c.id[0] == r->bodies[0].id && c.id[1] == crate->id && c.row[0] == 0 && c.row[1] == 1);
    assert_true(c.flags == ABUT_CONTACT_TOUCHING && c.colour < ABUT_OVERFLOW_COLOUR && c.word == 0);
    assert_vector(from_floats(c.normal), xyz(0, 1, 0), 1e-3);
    assert_near(c.separation, centre.y - 0.5, 2e-4);
    assert_near(c.normal_impulse, WEIGHT, 1e-3);
    assert_vector(from_floats(c.friction_impulse), xyz(-0.25 * WEIGHT, 0, 0), 1e-3);
    assert_vector(from_floats(c.last_friction_impulse), xyz(-0.25 * WEIGHT / 4, 0, 0), 1e-3);
    assert_vector(plus(centre, from_floats(c.friction_anchor[1])), from_doubles(c.friction_point), 1e-3);
    assert_near(c.friction_anchor[0][1], 1, 1e-3);
    assert_int_equal(c.point_count, 2 * r->axes - 2);
    for (const report_point *point = c.points; point < c.points + c.point_count; point++) {
        // Friction at the floor shifts a quarter more of the load to the front.
        const double share = (point->anchor[1][0] > 0 ? 1.25 : 0.75) / c.point_count;
        assert_near(fabs(point->anchor[1][0]), 0.5, 1e-3);
        assert_vector(plus(centre, from_floats(point->anchor[1])), from_doubles(point->position), 1e-5);
        assert_vector(plus(xyz(0, -1, 0), from_floats(point->anchor[0])), from_doubles(point->position),
                      1e-5);
        assert_near(point->position[1], point->separation / 2, 1e-5);
        assert_near(point->impulse, share * WEIGHT, 0.02 * WEIGHT);
        assert_near(point->last_impulse, share * WEIGHT / 4, 0.01 * WEIGHT);
        assert_true(point->matched && point->feature != ABUT_NO_FEATURE);
    }
}

TEST(a_bounce_reports_its_approach_and_its_whole_impulse)
{
    rig_floor(r);
    body *ball = rig_add(r, ABUT_DYNAMIC, rig_ball(r, 0.5f), 0, 0.52);
    ball->gravity_scale = 0;
    ball->velocity[1] = -4;
    ball->surface.restitution = 0.5f;
    run(r, 1);
    const report c = read_report(r, 0);
    assert_near(c.points[0].speed, -4, 1e-5);
    assert_near(c.points[0].separation, 0.02, 1e-5);
    assert_near(c.points[0].impulse, 6, 1e-3);
    assert_true(!c.points[0].matched && c.points[1].feature == ABUT_NO_FEATURE && c.points[1].impulse == 0);
}

TEST(twist_and_rolling_impulses_oppose_the_spin)
{
    rig_floor(r);
    body *ball = rig_add(r, ABUT_DYNAMIC, rig_ball(r, 0.5f), 0, 0.5), *crate = rig_crate(r, 9, 0.5);
    ball->surface.rolling_resistance = 0.02f;
    ball->velocity[0] = 2;
    ball->spin[2] = -4;
    run(r, 10);
    crate->spin[1] = r->axes == 3 ? 9 : 0;
    run(r, 1);
    assert_near(read_report(r, 1).twist_impulse, r->axes == 3 ? -0.6 * WEIGHT * sqrt(0.5) : 0, 1e-3);
    assert_vector(from_floats(read_report(r, 0).rolling_impulse), xyz(0, 0, 0.02 * WEIGHT), 1e-4);
}

static void assert_mirrors(const report *c, const report *m)
{
    assert_true(c->id[0] == m->id[1] && c->id[1] == m->id[0] && c->row[0] == m->row[1]);
    assert_true(c->normal_impulse == m->normal_impulse && c->twist_impulse == m->twist_impulse);
    assert_vector(from_floats(c->normal), times(-1, from_floats(m->normal)), 0);
    assert_vector(from_floats(c->friction_impulse), times(-1, from_floats(m->friction_impulse)), 0);
    assert_vector(from_floats(c->last_friction_impulse), times(-1, from_floats(m->last_friction_impulse)), 0);
    assert_vector(from_floats(c->rolling_impulse), times(-1, from_floats(m->rolling_impulse)), 0);
    assert_vector(from_floats(c->friction_anchor[0]), from_floats(m->friction_anchor[1]), 0);
    for (uint32_t i = 0; i < c->point_count; i++) {
        const report_point *own = &c->points[i], *other = &m->points[i];
        assert_vector(from_doubles(own->position), from_doubles(other->position), 0);
        assert_vector(from_floats(own->anchor[0]), from_floats(other->anchor[1]), 0);
        assert_true(own->speed == other->speed && own->impulse == other->impulse);
        for (uint32_t byte = 0; byte < 4; byte++)
            assert_int_equal(own->feature >> 8 * byte & 0xff, other->feature >> 8 * (byte ^ 1) & 0xff);
    }
}

TEST(reports_keep_the_order_submitted_and_can_be_picked_and_flipped)
{
    enum {
        PICKS = 300
    };
    static report picked[PICKS];
    uint16_t index[PICKS];
    uint8_t flip[PICKS];
    rig_churn(r, 1, 96);
    r->shuffle = 1;
    run(r, 40);
    for (uint32_t i = 0; i < PICKS; i++) {
        index[i] = (uint16_t)(i * 7 % r->pair_count);
        flip[i] = (uint8_t)(i % 3);
    }
    memset(picked, 0, sizeof picked);
    abut_reports columns = report_columns(r, picked, true);
    columns.index = (abut_column){index, 0, ABUT_16_BIT};
    columns.flip = (abut_column){flip, 0, ABUT_8_BIT};
    assert_ok(r, abut_read_reports(r->solver, 0, &columns, PICKS));
    for (uint32_t i = 0; i < PICKS; i++) {
        const report plain = read_report(r, index[i]);
        assert_int_equal(plain.id[0], r->bodies[r->pairs[index[i]].a].id);
        assert_int_equal(plain.id[1], r->bodies[r->pairs[index[i]].b].id);
        if (flip[i])
            assert_mirrors(&plain, &picked[i]);
        else
            assert_memory_equal(&plain, &picked[i], sizeof plain);
    }
}

TEST(a_body_sees_its_contacts_with_normals_towards_it)
{
    rig_stack(r, 3);
    r->bodies[1].id = 900;
    for (uint32_t flipped = 0; flipped < 2; flipped++) {
        abut_body_contact seen[3] = {{.other_id = 0}, {.other_id = 0}, {.other_id = 7}};
        uint32_t count = 0;
        r->flipped = flipped;
        run(r, 90);
        assert_ok(r, abut_read_body_contacts(r->solver, 2, NULL, 0, 0, &count));
        assert_int_equal(count, 2);
        assert_ok(r, abut_read_body_contacts(r->solver, 2, seen, sizeof *seen, 3, &count));
        assert_true(seen[0].other_row == 3 && seen[1].other_id == 900 && seen[2].other_id == 7);
        for (uint32_t below = 0; below < 2; below++) {
            const report contact = read_report(r, seen[below].report);
            assert_vector(from_floats(seen[below].normal), xyz(0, below ? 1 : -1, 0), 1e-3);
            assert_near(seen[below].normal_impulse, (1 + below) * WEIGHT, 2e-3);
            assert_int_equal(contact.row[!seen[below].flip], 2);
            assert_true(seen[below].separation == contact.separation);
        }
    }
}

static uint32_t stands(const rig *r, const body *b, double up_y, double slope, abut_body_contact *ground)
{
    uint32_t standing = 9;
    assert_ok(r, abut_find_ground(r->solver, b->row, (const float[3]){0, (float)up_y, 0}, (float)cos(slope),
                                  ground, sizeof *ground, &standing));
    return standing;
}

TEST(the_ground_is_the_most_level_solid_contact)
{
    body *ramp = rig_add(r, ABUT_STATIC, rig_box(r, 2, 0.5f), sin(0.6), 0.5 - cos(0.6));
    body *ball = rig_add(r, ABUT_DYNAMIC, rig_ball(r, 0.5f), 0, 0.5), *ground = rig_floor(r);
    abut_body_contact found;
    rig_tilt(r, ramp, 0.6f);
    run(r, 1);
    assert_true(stands(r, ball, 1, 1, &found) && found.other_id == ground->id);
    assert_false(stands(r, ball, -1, 1, NULL));
    ground->surface.sensor = 1;
    run(r, 1);
    assert_true(stands(r, ball, 1, 0.7, &found) && found.other_id == ramp->id);
    assert_false(stands(r, ball, 1, 0.5, &found));
}

TEST(the_ground_tells_how_its_surface_moves)
{
    const body *crate = rig_stack(r, 1);
    body *ground = r->bodies;
    abut_body_contact found;
    ground->type = ABUT_KINEMATIC;
    ground->velocity[0] = 1;
    ground->spin[2] = 0.01f;
    ground->surface.belt[0] = 2;
    for (uint32_t i = 0; i < 2; i++, ground->id = 900) {
        run(r, 1);
        assert_true(stands(r, crate, 1, 0.1, &found));
        assert_vector(from_floats(found.other_velocity), xyz(3 - 0.01, 0, 0), 2e-3);
    }
}

TEST(counters_add_up)
{
    rig_stack(r, 4);
    rig_crate(r, 9, 9)->gravity_scale = 0;
    run(r, 1);
    abut_counters c = rig_counters(r);
    const uint32_t points = 4 * (2 * r->axes - 2);
    assert_true(c.lanes == abut_backend_lanes(c.backend) && c.backend != ABUT_BACKEND_AUTO);
    assert_true(c.bodies == 6 && c.awake_bodies == 5 && c.pairs == 4 && c.reports == 4 && c.events == 4);
    assert_true(c.clipped == 4 && c.recycled == 0 && c.points == points && c.matched_points == 0);
    assert_true(c.manifolds == 4 && c.solved_manifolds == 4 && c.overflow_manifolds == 0 && c.faults == 0);
    assert_true(c.colours >= 2 && c.groups == 1 && c.solver_lanes >= 4 && c.solver_lanes % c.lanes == 0);
    assert_true(c.solve_ms == 0 && c.input_ms == 0);
    r->tick.reports = ABUT_REPORT_TIMES;
    run(r, 60);
    c = rig_counters(r);
    assert_true(c.clipped == 0 && c.recycled == 4 && c.points == points && c.matched_points == points);
    assert_true(c.input_ms > 0 && c.collide_ms > 0 && c.solve_ms > 0 && c.events == 0);
}

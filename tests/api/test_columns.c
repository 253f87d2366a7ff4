// Every way of storing a column gives the same bodies. Arrays are exactly as long as their elements need, so
// a sanitizer sees any access past the end.
#include "check.h"

enum {
    COUNT = 131, // more than any block that the library copies in
    MOST_COMPONENTS = 9,
    MOST_BLOCKS = 256,
    FILLER = 0xee
};

typedef struct form {
    uint32_t gap;             // bytes between elements; if not 0 the array is unaligned too
    uint32_t number, integer; // format flags
} form;

typedef struct store {
    form form;
    uint8_t *blocks[MOST_BLOCKS];
    uint32_t used;
} store;

static size_t width_of(uint32_t format)
{
    return format & (ABUT_DOUBLE | ABUT_64_BIT) ? 8 : format & ABUT_16_BIT ? 2 : format & ABUT_8_BIT ? 1 : 4;
}

static abut_output make_output(store *in, uint32_t components, uint32_t format)
{
    const uint32_t arrays = format & ABUT_SPLIT ? components : 1, gap = in->form.gap;
    const size_t element = width_of(format) * components / arrays,
                 bytes = (element + gap) * COUNT - gap + !!gap;
    uint8_t **starts = malloc(arrays * sizeof *starts);
    assert_true(starts && in->used + arrays < MOST_BLOCKS);
    in->blocks[in->used++] = (uint8_t *)starts;
    for (uint32_t i = 0; i < arrays; i++) {
        uint8_t *block = in->blocks[in->used++] = malloc(bytes);
        assert_non_null(block);
        starts[i] = (uint8_t *)memset(block, FILLER, bytes) + !!gap;
    }
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the store frees its blocks
    return (abut_output){format & ABUT_SPLIT ? (void *)starts : starts[0], gap ? (uint32_t)element + gap : 0,
                         format};
}

static uint8_t *address_in(abut_output column, uint32_t components, size_t element, size_t component)
{
    const size_t width = width_of(column.format);
    if (column.format & ABUT_SPLIT)
        return ((uint8_t **)column.data)[component] + element * (column.stride ? column.stride : width);
    return (uint8_t *)column.data + element * (column.stride ? column.stride : width * components) +
           component * width;
}

// Bodies hold one field at `field` in the first of them.
static abut_column numbers(store *in, const float *field, uint32_t components, uint32_t flags)
{
    const abut_output made = make_output(in, components, in->form.number | flags);
    for (size_t i = 0; i < (size_t)COUNT * components; i++) {
        const float narrow = field[i / components * (sizeof(body) / sizeof narrow) + i % components];
        const double broad = narrow;
        const size_t turned = (i + (flags & ABUT_WXYZ ? 1 : 0)) % components;
        uint8_t *at = address_in(made, components, i / components, turned);
        if (made.format & ABUT_DOUBLE)
            memcpy(at, &broad, sizeof broad);
        else
            memcpy(at, &narrow, sizeof narrow);
    }
    return (abut_column){made.data, made.stride, made.format};
}

static abut_column integers(store *in, const void *field)
{
    const abut_output made = make_output(in, 1, in->form.integer);
    for (size_t i = 0; i < COUNT; i++) {
        const uint64_t value = ((const uint8_t *)field)[i * sizeof(body)];
        memcpy(address_in(made, 1, i, 0), &value, width_of(made.format));
    }
    return (abut_column){made.data, made.stride, made.format};
}

static void assert_holds(abut_output column, const float *field, uint32_t components)
{
    for (size_t i = 0; i < (size_t)COUNT * components; i++) {
        const uint8_t *at =
            address_in(column, components, i / components, (i + !!(column.format & ABUT_WXYZ)) % components);
        float narrow = 0;
        double broad = 0;
        if (column.format & ABUT_DOUBLE)
            memcpy(&broad, at, sizeof broad);
        else
            memcpy(&narrow, at, sizeof narrow);
        assert_near(broad + narrow, field[i / components * (sizeof(body) / sizeof narrow) + i % components],
                    0);
    }
    if (column.stride)
        assert_int_equal(address_in(column, components, 1, 0)[-1], FILLER);
}

// The centre of mass doubles as the position, since it is floats.
static void vary_bodies(rig *r)
{
    for (uint32_t i = 0; i < COUNT; i++) {
        const float x = (float)i / 64;
        body *b = rig_add(r, i % 7 ? ABUT_DYNAMIC : ABUT_KINEMATIC, 0, 0, 0);
        rig_tilt(r, b, x);
        for (uint32_t axis = 0; axis < 3; axis++) {
            b->position[axis] = b->centre[axis] = axis < r->axes ? x + (float)axis : 0;
            b->velocity[axis] = b->force[axis] = axis < r->axes ? 1 - x * (float)axis : 0;
            b->spin[axis] = b->torque[axis] = axis == 2 || r->axes == 3 ? x - (float)axis : 0;
            b->inertia[axis] = 1 + x + (float)axis / 4;
        }
        b->mass = b->gravity_scale = b->linear_damping = b->angular_damping = 0.5f + x;
        b->locks = i % 5 ? 0 : ABUT_LOCK_X;
    }
}

static void check_form(rig *r, form form, uint32_t quaternion)
{
    store in = {.form = form};
    const body *b = r->rows;
    const uint32_t axes = r->axes, turns = 2 * axes - 3, parts = 2 * axes - 2;
    const abut_bodies given = {sizeof given,
                               integers(&in, &b->id),
                               integers(&in, &b->type),
                               numbers(&in, b->centre, axes, 0),
                               numbers(&in, b->rotation, parts, quaternion),
                               numbers(&in, b->velocity, axes, 0),
                               numbers(&in, AXIAL(r, b->spin), turns, 0),
                               numbers(&in, &b->mass, 1, 0),
                               numbers(&in, AXIAL(r, b->inertia), turns, axes == 3 ? ABUT_DIAGONAL : 0),
                               numbers(&in, b->centre, axes, 0),
                               numbers(&in, b->force, axes, 0),
                               numbers(&in, AXIAL(r, b->torque), turns, 0),
                               numbers(&in, &b->gravity_scale, 1, 0),
                               numbers(&in, &b->linear_damping, 1, 0),
                               numbers(&in, &b->angular_damping, 1, 0),
                               integers(&in, &b->locks),
                               .shape = {0}};
    const abut_body_results results = {.size = sizeof results,
                                       .rotation = make_output(&in, parts, form.number | quaternion),
                                       .velocity = make_output(&in, axes, form.number),
                                       .spin = make_output(&in, turns, form.number),
                                       .flags = make_output(&in, 1, form.integer)};
    uint32_t row = 0;
    assert_ok(r, abut_begin(r->solver, NULL));
    assert_ok(r, abut_add_bodies(r->solver, &given, COUNT, NULL));
    assert_ok(r, abut_solve(r->solver));
    assert_ok(r, abut_read_bodies(r->solver, 0, &results, COUNT));
    assert_ok(r, abut_find_row(r->solver, b[COUNT - 1].id, &row));
    assert_int_equal(row, COUNT - 1);
    assert_holds(results.rotation, r->bodies->rotation, parts);
    assert_holds(results.velocity, r->bodies->velocity, axes);
    assert_holds(results.spin, AXIAL(r, r->bodies->spin), turns);
    assert_memory_equal(address_in(results.flags, 1, COUNT - 1, 0), &(uint64_t){0}, width_of(form.integer));
    while (in.used > 0)
        free(in.blocks[--in.used]);
}

TEST(strides_splits_doubles_and_integer_widths_give_the_same_bits)
{
    const uint32_t widths[] = {0, ABUT_8_BIT, ABUT_16_BIT, ABUT_64_BIT};
    vary_bodies(r);
    run(r, 1);
    for (uint32_t i = 0; i < 32; i++) {
        const uint32_t split = i & 1 ? ABUT_SPLIT : 0;
        check_form(r, (form){i & 2 ? 3 : 0, split | (i & 4 ? ABUT_DOUBLE : 0), split | widths[i / 8]},
                   r->axes == 3 && i & 8 ? ABUT_WXYZ : 0);
    }
}

static void tick_with(rig *r, const abut_bodies *given, uint32_t count, const abut_body_results *results)
{
    assert_ok(r, abut_begin(r->solver, &r->tick));
    assert_ok(r, abut_add_bodies(r->solver, given, count, NULL));
    assert_ok(r, abut_solve(r->solver));
    assert_ok(r, abut_read_bodies(r->solver, 0, results, count));
}

TEST(a_shared_value_serves_all_and_inverses_are_inverted)
{
    const float force[3] = {6, 0, 0}, torque[3] = {0, 0, 6}, quarter = 0.25f;
    const float inverse_inertia[9] = {0.5f, 0, 0, 0, 0.5f, 0, 0, 0, 0.5f};
    float velocity[COUNT][3], spin[COUNT][3];
    const abut_bodies given = {
        .size = sizeof given,
        .mass = {&quarter, 99, ABUT_SHARED | ABUT_INVERSE},
        .inertia = {inverse_inertia, 0, ABUT_SHARED | ABUT_INVERSE},
        .force = {(const float *[]){force, force + 1, force + 2}, 0, ABUT_SHARED | ABUT_SPLIT},
        .torque = {AXIAL(r, torque), 0, ABUT_SHARED}};
    const abut_body_results results = {.size = sizeof results,
                                       .velocity = {velocity, sizeof *velocity, 0},
                                       .spin = {AXIAL(r, *spin), sizeof *spin, 0}};
    tick_with(r, &given, COUNT, &results);
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_near(velocity[i][0], 6.0 / 4 * DT, 1e-7);
        assert_near(spin[i][2], 6.0 / 2 * DT, 1e-7);
    }
}

TEST(an_angle_keeps_its_whole_turns_and_a_tensor_its_products)
{
    float spin[3] = {0, 0, 3};
    if (r->axes == 3) {
        // The inverse of this tensor takes (3, 0, 0) to (2, -1, 0).
        const abut_bodies given = {.size = sizeof given,
                                   .inertia.data = (const float[]){2, 1, 0, 1, 2, 0, 0, 0, 2},
                                   .torque.data = (const float[]){3, 0, 0}};
        tick_with(r, &given, 1, &(abut_body_results){.size = sizeof(abut_body_results), .spin.data = spin});
        assert_vector(from_floats(spin), xyz(2 * DT, -DT, 0), 1e-5);
        return;
    }
    for (uint32_t step = 0; step <= 216; step++) {
        const double start = -40 + 0.37 * step;
        const abut_bodies given = {
            .size = sizeof given, .rotation = {&start, 0, ABUT_ANGLE | ABUT_DOUBLE}, .spin.data = &spin[2]};
        float angle = 0, turn = 0, rotation[2];
        abut_body_results results = {
            .size = sizeof results, .rotation = {&angle, 0, ABUT_ANGLE}, .turn = {&turn, 0, ABUT_ANGLE}};
        tick_with(r, &given, 1, &results);
        results.rotation = (abut_output){.data = rotation};
        assert_ok(r, abut_read_bodies(r->solver, 0, &results, 1));
        assert_near(angle, start + 3 * DT, 1e-5);
        assert_near(turn, 3 * DT, 1e-6);
        assert_vector(xyz(rotation[0], rotation[1], 0), xyz(cos(start + 3 * DT), sin(start + 3 * DT), 0),
                      5e-6);
        results.rotation = (abut_output){&angle, 0, ABUT_ANGLE};
        tick_with(r, &(abut_bodies){.size = sizeof given, .rotation.data = rotation}, 1, &results);
        assert_near(angle, atan2((double)rotation[1], rotation[0]), 1e-6);
    }
}

TEST(a_chunk_without_a_column_gets_its_default)
{
    const abut_bodies plain = {.size = sizeof plain, .force.data = (const float[]){60, 0, 0}};
    abut_bodies heavy = plain;
    heavy.mass.data = &(float){2};
    heavy.gravity_scale.data = &(float){0};
    float velocity[3][3] = {{0}};
    const abut_body_results results = {.size = sizeof results, .velocity = {velocity, sizeof *velocity, 0}};
    assert_ok(r, abut_begin(r->solver, NULL));
    for (uint32_t i = 0, row = 0; i < 3; i++) {
        assert_ok(r, abut_add_bodies(r->solver, i == 1 ? &heavy : &plain, 1, &row));
        assert_int_equal(row, i);
    }
    assert_ok(r, abut_solve(r->solver));
    assert_ok(r, abut_read_bodies(r->solver, 0, &results, 3));
    for (uint32_t i = 0; i < 3; i++)
        assert_vector(from_floats(velocity[i]), i == 1 ? xyz(0.5, 0, 0) : xyz(1, -GRAVITY * DT, 0), 1e-6);
}

TEST(a_newer_header_works_until_it_sets_a_new_field)
{
    struct {
        abut_tick tick;
        uint32_t novelty;
    } newer = {.novelty = 7};
    struct {
        abut_event event;
        uint64_t novelty;
    } events[2] = {{.novelty = 7}, {.novelty = 7}};
    assert_ok(r, abut_default_tick(r->solver, &newer.tick, sizeof newer));
    assert_true(newer.tick.size == sizeof newer && newer.novelty == 0);
    assert_ok(r, abut_begin(r->solver, &newer.tick));
    newer.novelty = 1;
    assert_says(r, abut_begin(r->solver, &newer.tick), ABUT_UNSUPPORTED, "abut_tick");

    rig_stack(r, 2);
    run(r, 1);
    assert_ok(r, abut_read_events(r->solver, 0, &events->event, sizeof *events, 2));
    assert_true(events[1].event.id_b == r->bodies[2].id && events[0].novelty == 0 && events[1].novelty == 0);
}

TEST(so_do_newer_surfaces)
{
    struct {
        abut_surface surface;
        uint64_t novelty;
    } newer[2];
    rig_stack(r, 1);
    for (size_t i = 0; i < 2; i++)
        assert_ok(r, abut_default_surface(r->solver, &newer[i].surface, sizeof *newer));
    newer[1].surface.friction = 0.15f;
    abut_pairs pairs = first_two(r);
    pairs.surfaces = &newer->surface;
    pairs.surface_count = 2;
    pairs.surface_size = sizeof *newer;
    pairs.surface_b.data = &(uint32_t){1};
    assert_ok(r, rig_begin(r));
    assert_ok(r, abut_add_pairs(r->solver, &pairs, 1));
    newer[1].novelty = 1;
    assert_says(r, abut_add_pairs(r->solver, &pairs, 1), ABUT_UNSUPPORTED, "surface 1");
    newer[1].novelty = 0;
    newer[0].surface.reserved = 1;
    assert_says(r, abut_add_pairs(r->solver, &pairs, 1), ABUT_UNSUPPORTED, "surface 0");
    conclude(r);
    assert_near(read_report(r, 0).friction, 0.3, 1e-6);
    const abut_reports reports = {.size = sizeof reports, .reserved = 1};
    assert_says(r, abut_read_reports(r->solver, 0, &reports, 1), ABUT_UNSUPPORTED, "reserved");
}

// A body without an id has its row for one.
TEST(ids_may_come_and_go_between_ticks)
{
    const uint32_t orders[2][3] = {{0, 1, 2}, {2, 0, 1}};
    const uint32_t *const given[] = {NULL,      orders[0], orders[1], NULL,     NULL,
                                     orders[1], orders[1], NULL,      orders[0]};
    for (size_t tick = 0; tick < COUNT_OF(given); tick++) {
        const uint32_t *ids = given[tick] ? given[tick] : orders[0];
        const abut_bodies bodies = {.size = sizeof bodies, .id.data = given[tick]};
        uint32_t found = 0;
        assert_ok(r, abut_begin(r->solver, NULL));
        assert_ok(r, abut_add_bodies(r->solver, &bodies, 3, NULL));
        assert_ok(r, abut_solve(r->solver));
        for (uint32_t row = 0; row < 3; row++) {
            assert_ok(r, abut_find_row(r->solver, ids[row], &found));
            assert_int_equal(found, row);
        }
        assert_says(r, abut_find_row(r->solver, 3, &found), ABUT_BAD_ARGUMENT, "no body with id 3");
    }
}

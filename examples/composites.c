// A table is dropped on a floor that is half wood and half ice. The floor is a mesh, cooked as a build tool
// would cook it, and the table is a compound. Each is one handle, so the broadphase has one pair to give.
#include "check.h"

#include <abut/abut3.h>
#include <abut/composites.h>
#include <string.h>

enum {
    CELLS = 16, // of the floor, each way
    TRIANGLES = 2 * CELLS * CELLS,
    LEGS = 4,
    MOST_REPORTS = 256
};

enum {
    FLOOR,
    TABLE,
    BODIES
};

// Indices into the surfaces.
enum {
    WOOD,
    ICE,
    SURFACES
};

static const float CELL = 0.25f, TABLE_MASS = 20;

// The build tool's half, which needs no solver. The bytes could go to a file; the caller frees them.
static void *cook_floor(size_t *length)
{
    float vertices[CELLS + 1][CELLS + 1][3] = {{{0}}};
    uint32_t triangles[TRIANGLES][3], surface[TRIANGLES], count = 0;
    for (uint32_t j = 0; j <= CELLS; j++) {
        for (uint32_t i = 0; i <= CELLS; i++) {
            vertices[j][i][0] = CELL * ((float)i - CELLS / 2.0f);
            vertices[j][i][2] = CELL * ((float)j - CELLS / 2.0f);
            const uint32_t near = j * (CELLS + 1) + i, far = near + CELLS + 1;
            const uint32_t halves[2][3] = {{near, far, near + 1}, {near + 1, far, far + 1}};
            for (uint32_t half = 0; half < 2 && i < CELLS && j < CELLS; half++, count++) {
                memcpy(triangles[count], halves[half], sizeof halves[half]);
                surface[count] = i < CELLS / 2 ? WOOD : ICE;
            }
        }
    }
    const abut_mesh mesh = {.size = sizeof mesh,
                            .vertex_count = (CELLS + 1) * (CELLS + 1),
                            .triangle_count = TRIANGLES,
                            .vertices = {.data = vertices},
                            .triangles = {.data = triangles},
                            .surface = {.data = surface}};
    abut_cooker *cooker;
    abut_cooked cooked;
    check(NULL, abut_create_cooker(NULL, &cooker));
    if (abut3_cook_mesh(cooker, &mesh, &cooked) != ABUT_OK)
        expect(false, abut_cooker_error(cooker));
    void *bytes = malloc(cooked.length);
    expect(bytes != NULL, "there is memory for the cooked floor");
    memcpy(bytes, cooked.bytes, *length = cooked.length);
    abut_destroy_cooker(cooker);
    return bytes;
}

// The game's half. The solver checks the bytes and copies them.
static abut_shape load_floor(abut_solver *solver)
{
    size_t length;
    void *bytes = cook_floor(&length);
    abut_shape floor;
    expect(abut_create_cooked(solver, bytes, length - 1, &floor) == ABUT_BAD_ARGUMENT,
           "a file that was cut short is refused");
    check(solver, abut_create_cooked(solver, bytes, length, &floor));
    printf("The floor's %d triangles are cooked into %zu bytes.\n", TRIANGLES, length);
    free(bytes);
    return floor;
}

// Leaves 0 to 3 are the legs, which share one shape, and leaf 4 is the top. The origin is on the ground.
static const float child_positions[LEGS + 1][3] = {
    {-0.6f, 0.35f, -0.4f}, {-0.6f, 0.35f, 0.4f}, {0.6f, 0.35f, -0.4f}, {0.6f, 0.35f, 0.4f}, {0, 0.73f, 0}};

static abut_shape make_table(abut_solver *solver)
{
    abut_shape leg, top, table;
    check(solver, abut3_create_box(solver, (float[]){0.03f, 0.35f, 0.03f}, NULL, NULL, &leg));
    check(solver, abut3_create_box(solver, (float[]){0.7f, 0.03f, 0.5f}, NULL, NULL, &top));
    const abut_shape shapes[LEGS + 1] = {leg, leg, leg, leg, top};
    const abut_children children = {
        .size = sizeof children, .shape = {.data = shapes}, .position = {.data = child_positions}};
    check(solver, abut_create_compound(solver, &children, LEGS + 1, &table));
    // The compound keeps what it needs of them.
    check(solver, abut_destroy_shape(solver, leg));
    check(solver, abut_destroy_shape(solver, top));
    return table;
}

typedef struct body {
    uint32_t type;
    float position[3], rotation[4], velocity[3], spin[3];
    abut_mass mass;
} body;

static abut_mass weigh_table(const abut_solver *solver, abut_shape table)
{
    abut_mass mass = {.size = sizeof mass};
    check(solver, abut_compute_mass(solver, &table, 1, 1, &mass));
    check(solver, abut_compute_mass(solver, &table, 1, TABLE_MASS / mass.mass, &mass));
    return mass;
}

static void run_tick(abut_solver *solver, body *bodies, const abut_pairs *pair)
{
    abut_tick tick;
    check(solver, abut_default_tick(solver, &tick, sizeof tick));
    // Without BODY_PAIRS, each leg would have a begin and a hit for each triangle under it.
    tick.reports = ABUT_REPORT_EVENTS | ABUT_REPORT_HITS | ABUT_REPORT_BODY_PAIRS;
    const abut_body_results out = {.size = sizeof out,
                                   .position = FIELD(bodies, position),
                                   .rotation = FIELD(bodies, rotation),
                                   .velocity = FIELD(bodies, velocity),
                                   .spin = FIELD(bodies, spin)};
    const abut_bodies in = {.size = sizeof in,
                            .type = FIELD(bodies, type),
                            .position = as_input(out.position),
                            .rotation = as_input(out.rotation),
                            .velocity = as_input(out.velocity),
                            .spin = as_input(out.spin),
                            .mass = FIELD(bodies, mass.mass),
                            .inertia = FIELD(bodies, mass.inertia),
                            .centre = FIELD(bodies, mass.centre)};
    check(solver, abut_begin(solver, &tick));
    check(solver, abut_add_bodies(solver, &in, BODIES, NULL));
    check(solver, abut_add_pairs(solver, pair, 1));
    check(solver, abut_solve(solver));
    check(solver, abut_read_bodies(solver, 0, &out, BODIES));
}

// Adds the tick's events to the count of each kind.
static void count_events(const abut_solver *solver, uint32_t counts[ABUT_HIT + 1])
{
    abut_counters counters = {.size = sizeof counters};
    check(solver, abut_read_counters(solver, &counters));
    for (uint32_t i = 0; i < counters.events; i++) {
        abut_event event;
        check(solver, abut_read_events(solver, i, &event, sizeof event, 1));
        counts[event.kind]++;
        if (event.kind == ABUT_HIT)
            printf("The table lands at %.1f m/s.\n", (double)event.speed);
    }
}

typedef struct leaf_report {
    uint32_t triangle, child, flags;
    float friction, impulse;
} leaf_report;

// The pair's own report says where those of its leaves are. In each, a side's part is the leaf's number.
static void inspect_legs(const abut_solver *solver)
{
    uint32_t first, count;
    const abut_reports of_pair = {
        .size = sizeof of_pair, .first_leaf_report = {.data = &first}, .leaf_report_count = {.data = &count}};
    check(solver, abut_read_reports(solver, 0, &of_pair, 1));
    expect(count <= MOST_REPORTS, "only the triangles near a leg have reports");
    leaf_report leaves[MOST_REPORTS];
    const abut_reports of_leaves = {.size = sizeof of_leaves,
                                    .part_a = FIELD(leaves, triangle),
                                    .part_b = FIELD(leaves, child),
                                    .flags = FIELD(leaves, flags),
                                    .friction = FIELD(leaves, friction),
                                    .normal_impulse = FIELD(leaves, impulse)};
    check(solver, abut_read_reports(solver, first, &of_leaves, count));

    float load = 0;
    uint32_t standing = 0; // a bit for each child
    for (const leaf_report *leaf = leaves; leaf < leaves + count; leaf++) {
        if (!(leaf->flags & ABUT_CONTACT_TOUCHING))
            continue;
        printf("Leg %u stands on triangle %3u, with friction %.1f.\n", (unsigned)leaf->child,
               (unsigned)leaf->triangle, (double)leaf->friction);
        expect(leaf->child < LEGS, "the top touches nothing");
        expect_near(leaf->friction, child_positions[leaf->child][0] < 0 ? 0.5 : 0.1, 1e-6,
                    "a leg's friction");
        standing |= 1u << leaf->child;
        load += leaf->impulse;
    }
    expect(standing == (1u << LEGS) - 1, "every leg touches the floor");
    expect_near(load, TABLE_MASS * 10 / 60, 0.01, "the impulse on the legs");
}

int main(void)
{
    abut_solver *solver;
    check(NULL, abut3_create(NULL, &solver));
    const abut_shape floor = load_floor(solver), table = make_table(solver);
    body bodies[BODIES] = {
        [FLOOR] = {.type = ABUT_STATIC, .rotation = {0, 0, 0, 1}},
        [TABLE] = {.position = {0, 0.5f, 0}, .rotation = {0, 0, 0, 1}, .mass = weigh_table(solver, table)}};

    // Both sides have surface 0, to which each triangle adds its own index.
    abut_surface surfaces[SURFACES];
    for (uint32_t i = 0; i < SURFACES; i++) {
        check(solver, abut_default_surface(solver, &surfaces[i], sizeof *surfaces));
        surfaces[i].friction = i == ICE ? 0.02f : 0.5f;
    }
    const uint32_t ids[BODIES] = {FLOOR, TABLE};
    const abut_pairs pair = {.size = sizeof pair,
                             .body_a = {.data = &ids[FLOOR]},
                             .body_b = {.data = &ids[TABLE]},
                             .shape_a = {.data = &floor},
                             .shape_b = {.data = &table},
                             .surfaces = surfaces,
                             .surface_count = SURFACES,
                             .surface_size = sizeof *surfaces};

    uint32_t events[ABUT_HIT + 1] = {0};
    for (int tick = 0; tick < 120; tick++) {
        run_tick(solver, bodies, &pair);
        count_events(solver, events);
    }
    expect(events[ABUT_BEGIN] == 1 && events[ABUT_HIT] == 1 && events[ABUT_END] == 0,
           "the landing is one begin and one hit");
    expect_near(bodies[TABLE].position[1], 0, 0.002, "the height of the table's feet");
    inspect_legs(solver);
    abut_destroy(solver);
    return 0;
}

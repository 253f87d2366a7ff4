#include "feeding.h"
#include "clock.h"
#include "fail.h"
#include "fed_field.h"
#include "world/array.h"
#include "world/builtin.h"
#include "world/world.h"

#include <math.h>

enum {
    QUICK_DIVISOR = 20,
    SETTLING_TICKS = 12,
    TICKS_A_TURN = 4, // even, since spawning adds and removes in turn
    TURNS = 8,
    WIDE_TURNS = 3,
    WIDE_FACTOR = 10,
    WORKERS = 8,
    CHURNING_TICKS = 30
};

// A way of feeding. The first of a list is what the others are compared with.
typedef struct feeding_case {
    const char *name;
    feed how;
    double target; // the most that its ratio should be, or 0
} feeding_case;

// The fields take turns, so that all meet the same machine. Gives the least mean tick of each.
static void time_cases(const feeding_case *cases, size_t count, feed size, uint32_t turns, double *ms)
{
    fed_field **fields = array_make(count, sizeof(fed_field *));
    for (size_t i = 0; i < count; i++) {
        feed how = cases[i].how;
        how.axes = size.axes;
        how.pyramids = size.pyramids;
        fields[i] = fed_field_create(how, NULL);
        ms[i] = INFINITY;
        for (uint32_t tick = 0; tick < SETTLING_TICKS; tick++)
            (void)fed_field_tick(fields[i], 0);
    }
    for (uint32_t turn = 0; turn < turns; turn++)
        for (size_t i = 0; i < count; i++) {
            double sum = 0;
            (void)fed_field_tick(fields[i], 0); // brings it back into the cache
            for (uint32_t tick = 0; tick < TICKS_A_TURN; tick++)
                sum += fed_field_tick(fields[i], 0);
            ms[i] = fmin(ms[i], sum / TICKS_A_TURN);
        }
    for (size_t i = 0; i < count; i++)
        fed_field_destroy(fields[i]);
    free(fields);
}

static void print_cases(FILE *to, const feeding_case *cases, size_t count, uint32_t factor, bool quick)
{
    double *ms = array_make(2 * count, sizeof *ms);
    for (uint32_t axes = 2; axes <= 3; axes++) {
        const uint32_t pyramids = builtin_find(axes == 2 ? "field2d" : "field3d")->size * factor;
        time_cases(cases, count, (feed){.axes = axes, .pyramids = pyramids / (quick ? QUICK_DIVISOR : 1)},
                   quick        ? 1
                   : factor > 1 ? WIDE_TURNS
                                : TURNS,
                   ms + (axes - 2) * count);
    }
    fprintf(to, "| %s | %.2f ms | %.2f ms | |\n", cases->name, ms[0], ms[count]);
    for (size_t i = 1; i < count; i++) {
        fprintf(to, "| - %s | %.2f× | %.2f× |", cases[i].name, ms[i] / ms[0], ms[count + i] / ms[count]);
        if (cases[i].target > 0)
            fprintf(to, " %.1f×", cases[i].target);
        fputs(" |\n", to);
    }
    free(ms);
}

static void print_ratios(FILE *to, bool quick)
{
    static const feeding_case of_ids[] = {
        {"Shape pairs, 64-bit ids and arrays of structs", {.ids = true}, 0},
        {"local manifolds", {.ids = true, .door = FEED_LOCAL}, 1.6},
        {"world manifolds", {.ids = true, .door = FEED_WORLD}, 1.6},
        {"pairs and sides shuffled", {.ids = true, .shuffles = true}, 1.6},
        {"one body added or removed in each tick", {.ids = true, .spawns = true}, 1.2}};
    static const feeding_case of_rows[] = {{"Shape pairs, rows and packed columns", {0}, 0},
                                           {"64-bit ids and arrays of structs", {.ids = true}, 0},
                                           {"local manifolds", {.door = FEED_LOCAL}, 1.6},
                                           {"world manifolds", {.door = FEED_WORLD}, 1.6},
                                           {"pairs and sides shuffled", {.shuffles = true}, 1.6}};
    static const feeding_case of_wide[] = {
        {"Ten times the size, 64-bit ids and arrays of structs", {.ids = true}, 0},
        {"pairs and sides shuffled", {.ids = true, .shuffles = true}, 2}};
    fputs("| The field at rest, fed with | 2D | 3D | Target |\n|---|--:|--:|--:|\n", to);
    print_cases(to, of_ids, ARRAY_LENGTH(of_ids), 1, quick);
    print_cases(to, of_rows, ARRAY_LENGTH(of_rows), 1, quick);
    print_cases(to, of_wide, ARRAY_LENGTH(of_wide), WIDE_FACTOR, quick);
}

// The first task then does all the work, so the shares are those of one thread's time, on a machine of any
// size.
static void run_in_turn(void *user, abut_task_fn task, abut_work *work, uint32_t count)
{
    (void)user;
    for (uint32_t i = 0; i < count; i++)
        task(work);
}

// Boxes and balls that a paddle stirs in a bin. No body has several shapes.
static scene make_stirred(uint32_t axes, uint32_t bodies)
{
    scene stage = scene_make(axes);
    const uint32_t side = (uint32_t)ceil(pow(2.0 * bodies, 1.0 / axes)), deep = axes == 3 ? side : 1;
    const float half = 0.25f * (float)side + 0.25f;
    scene_add_body(&stage, ABUT_STATIC, 0, -half, 0, scene_box(3 * half, half, 3 * half));
    for (uint32_t wall = 0; wall < 2 * axes - 2; wall++) {
        const double aside = wall % 2 ? 2 * half : -2 * half;
        scene_add_body(&stage, ABUT_STATIC, wall < 2 ? aside : 0, 4 * half, wall < 2 ? 0 : aside,
                       scene_box(half, 4 * half, half));
    }
    scene_add_body(&stage, ABUT_KINEMATIC, 0, 0.7 * half, 0, scene_box(0.1f, 0.65f * half, half))->spin[2] =
        4 / half;
    for (uint32_t i = 0; i < bodies; i++) {
        const uint32_t column = i % side, row = i / side % deep, layer = i / (side * deep);
        const double x = 0.5 * column - half + 0.45 + 0.1 * (layer % 2),
                     z = axes == 3 ? 0.5 * row - half + 0.5 : 0;
        if (fabs(x) > 0.35)
            scene_add_body(&stage, ABUT_DYNAMIC, x, 0.25 + 0.46 * layer, z,
                           i % 3 ? scene_box(0.2f, 0.2f, 0.2f) : scene_ball(0.22f));
    }
    return stage;
}

// Of the time from abut_begin until the bodies are read back, less the search for pairs. The stage is freed.
static double serial_share(scene stage, uint32_t settling_ticks, uint32_t ticks)
{
    scene_error error;
    const abut_options options = {.size = sizeof options, .workers = WORKERS, .run_tasks = run_in_turn};
    world *run = world_create(&stage, &options, &error);
    if (!run)
        FAIL("cannot make a churning world");
    double all_ms = 0, shared_ms = 0;
    for (uint32_t tick = 0; tick < settling_ticks + ticks; tick++) {

        const double start = wall_ms();
        if (world_tick(run, ABUT_REPORT_TIMES) != ABUT_OK)
            FAIL("a churning tick failed: %s", abut_error(world_solver(run)));
        all_ms += tick < settling_ticks ? 0 : wall_ms() - start - world_search_counters(run).search_ms;
        shared_ms += tick < settling_ticks ? 0 : world_counters(run).shared_ms;
    }
    world_destroy(run);
    scene_free(&stage);
    return 1 - shared_ms / all_ms;
}

static void print_serial_shares(FILE *to, bool quick)
{
    static const struct churn {
        const char *name;
        scene (*make)(uint32_t axes, uint32_t bodies);
        uint32_t bodies[2], settling_ticks;
    } churns[] = {{"Stirred bin, of convex shapes alone", make_stirred, {10000, 10000}, 150},
                  {"Tumbler, in a compound", builtin_tumbler, {2025, 4000}, 120},
                  {"Rain, on a chain or mesh", builtin_rain, {10000, 10000}, 90}};
    const uint32_t divisor = quick ? QUICK_DIVISOR : 1;
    fprintf(to, "| Serial share of a churning tick with %d workers | 2D | 3D | Target |\n|---|--:|--:|--:|\n",
            WORKERS);
    for (const struct churn *own = churns; own < churns + ARRAY_LENGTH(churns); own++) {
        fprintf(to, "| %s |", own->name);
        for (uint32_t axes = 2; axes <= 3; axes++)
            fprintf(to, " %.1f%% |",
                    100 * serial_share(own->make(axes, own->bodies[axes - 2] / divisor),
                                       own->settling_ticks / divisor, CHURNING_TICKS / divisor));
        fputs(" 10% |\n", to);
    }
}

void race_feeding(FILE *to, bool quick)
{
    print_ratios(to, quick);
    fputc('\n', to);
    print_serial_shares(to, quick);
    fputc('\n', to);
    fflush(to);
}

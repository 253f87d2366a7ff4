// Cooked bytes that are damaged and given a correct digest, or cooked from any triangles at all. They are
// either refused with a message, or make a shape whose leaves can be read and that bodies can be dropped on.
#include "base/digest.h"
#include "fuzz.h"
#include "readings.h"
#include "samples.h"
#include "shapes/cooked_format.h"

enum {
    MOST_VERTICES = 24,
    MOST_TRIANGLES = 40,
    BODIES = 4
};

// What each check of the bytes says.
static const char *const CAUSES[] = {"their length is",
                                     "unknown format",
                                     "do not agree",
                                     "with length unit",
                                     "is not finite, or out of range",
                                     "names a vertex",
                                     "has a neighbour",
                                     "does not agree with its edges",
                                     "has no length",
                                     "has a box",
                                     "has a run",
                                     "holds a leaf",
                                     "links to a node",
                                     "has no parent"};
static bool caused[sizeof CAUSES / sizeof *CAUSES];
static uint32_t damaged_and_taken, drawn_and_taken, touched;

void check_reach(void)
{
    for (size_t i = 0; i < sizeof caused; i++)
        if (!caused[i]) {
            (void)fprintf(stderr, "nothing was refused with \"%s\"\n", CAUSES[i]);
            abort();
        }
    REQUIRE(damaged_and_taken > 0 && drawn_and_taken > 0 && touched > 0);
}

// A coarse grid makes vertices repeat and lie in lines, and a nudge then makes them nearly do so.
static abut_status cook_drawn(tape *input, sample_kind kind, abut_cooker *cooker, abut_cooked *cooked)
{
    static const float scales[4] = {1, 1, 1e-4f, 2e5f}, nudges[4] = {0, 0, 1e-7f, 1e-5f};
    const float scale = scales[draw_below(input, 4)], nudge = nudges[draw_below(input, 4)];
    const uint32_t vertex_count = 1 + draw_below(input, MOST_VERTICES),
                   count = 1 + draw_below(input, MOST_TRIANGLES);
    float vertices[3 * MOST_VERTICES] = {0};
    uint8_t indices[3 * MOST_TRIANGLES] = {0}, holes[3 * MOST_VERTICES] = {0};
    for (uint32_t i = 0; i < 3 * vertex_count; i++) {
        const uint32_t byte = draw_byte(input);
        vertices[i] =
            scale * (byte < 240 ? (float)(byte % 4) + nudge * (float)byte / 16 : draw_number(input));
        holes[i] = byte % 13 == 12;
    }
    for (uint32_t i = 0; i < 3 * count; i++)
        indices[i] = (uint8_t)draw_below(input, vertex_count);
    const abut_column points = {.data = vertices};
    if (sample_axes(kind) == 2)
        return abut2_cook_chain(
            cooker, &(abut_chain){sizeof(abut_chain), vertex_count, kind == SAMPLE_LOOP, 0, points, {0}},
            cooked);
    if (kind == SAMPLE_HEIGHTS)
        return abut3_cook_heights(cooker,
                                  &(abut_heights){sizeof(abut_heights),
                                                  vertex_count,
                                                  3,
                                                  scale,
                                                  draw_number(input),
                                                  0,
                                                  points,
                                                  {holes, 0, ABUT_8_BIT},
                                                  {0}},
                                  cooked);
    return abut3_cook_mesh(cooker,
                           &(abut_mesh){sizeof(abut_mesh),
                                        vertex_count,
                                        count,
                                        kind == SAMPLE_TWO_SIDED,
                                        points,
                                        {indices, 0, ABUT_8_BIT},
                                        {0}},
                           cooked);
}

// Empties one child of a node, or gives it another link.
static void damage_tree(tape *input, uint8_t *bytes, const cooked_layout *at)
{
    tree_node node;
    const item_box empty = empty_box();
    uint8_t *stored =
        bytes + at->nodes + draw_byte(input) % ((at->order - at->nodes) / sizeof node) * sizeof node;
    const uint32_t child = draw_below(input, TREE_WIDTH), link = draw_byte(input);
    memcpy(&node, stored, sizeof node);
    if (link < 128)
        node.link[child] = link;
    else
        set_child(&node, child, &empty, 0);
    memcpy(stored, &node, sizeof node);
}

// Changes one word of the header or of an array. Records are changed at any even offset.
static void damage_word(tape *input, uint8_t *bytes, const cooked_layout *at)
{
    const uint64_t starts[] = {
        offsetof(cooked_header, format), at->nodes, at->order, at->points, at->records, at->digest};
    const uint32_t region = draw_below(input, 5), position = draw_bytes(input, 2), unit = region == 4 ? 2 : 4;
    if (starts[region + 1] == starts[region])
        return;
    const uint64_t offset = starts[region] + position % (starts[region + 1] - starts[region]) / unit * unit;
    uint32_t word = 0;
    memcpy(&word, bytes + offset, sizeof word);
    const uint32_t how = draw_below(input, 6), value = draw_byte(input);
    if (how == 0)
        memcpy(&word, &(float){draw_number(input)}, sizeof word);
    else if (how == 1)
        word ^= 1U << value % 32;
    else if (how == 2)
        word += value % 33 - 16;
    else if (how == 3)
        word = value % 2 ? 0 : word | UINT16_MAX;
    memcpy(bytes + offset, &word, sizeof word);
    // The rest copy a word or a point from near by.
    const size_t run = 4 * (size_t)(1 + value % 3);
    if (how > 3 && offset + 2 * run <= at->digest)
        memcpy(bytes + offset, bytes + offset + run, run);
}

static void read_leaves(const rig *r, abut_shape shape)
{
    uint32_t count = 0;
    REQUIRE(abut_count_leaves(r->solver, shape, &count) == ABUT_OK && count > 0);
    for (uint32_t leaf = 0; leaf < count; leaf++) {
        float corners[3 * ABUT3_MAX_VERTICES], radius = 0;
        uint32_t triangles[6 * ABUT3_MAX_VERTICES], corner_count = 0, triangle_count = 0;
        abut_shape made = 0;
        REQUIRE(abut_create_leaf(r->solver, shape, leaf, &made, NULL) == ABUT_OK);
        REQUIRE((r->axes == 2 ? abut2_read_shape(r->solver, made, corners, &corner_count, &radius)
                              : abut3_read_shape(r->solver, made, corners, &corner_count, triangles,
                                                 &triangle_count, &radius)) == ABUT_OK);
        for (uint32_t i = 0; i < corner_count * r->axes; i++)
            REQUIRE(isfinite(corners[i]));
    }
}

static void drop_bodies(rig *r, abut_shape shape)
{
    rig_tilt(r, rig_add(r, ABUT_STATIC, shape, 0, 0), 0.05f);
    const abut_shape shapes[BODIES] = {0, rig_ball(r, 0.6f), rig_box(r, 2, 0.3f),
                                       rig_row_of(r, rig_box(r, 0.2f, 0.2f), 3, 1, 1)};
    uint32_t ids[BODIES];
    for (uint32_t i = 1; i < BODIES; i++) {
        body *b = rig_add(r, ABUT_DYNAMIC, shapes[i], i, 0.5);
        b->position[2] = r->axes - 2;
        b->velocity[1] = -8 * (float)i;
        ids[i] = (uint32_t)b->id;
    }
    abut_pairs pairs = {.size = sizeof pairs,
                        .body_a = {&r->bodies->id, 0, ABUT_64_BIT | ABUT_SHARED},
                        .body_b.data = ids + 1,
                        .shape_a = {&shape, 0, ABUT_SHARED},
                        .shape_b.data = shapes + 1};
    for (uint32_t tick = 0; tick < 2; tick++) {
        REQUIRE(rig_begin(r) == ABUT_OK && abut_add_pairs(r->solver, &pairs, BODIES - 1) == ABUT_OK);
        REQUIRE(rig_solve(r) == ABUT_OK && rig_collect(r) == ABUT_OK);
        touched += rig_counters(r).manifolds > 0;
    }
    for (const body *b = r->bodies + 1; b < r->bodies + BODIES; b++)
        for (uint32_t axis = 0; axis < r->axes; axis++)
            REQUIRE(isfinite(b->position[axis] + b->velocity[axis] + b->spin[2]));
}

// Gives whether the solver took them.
static bool try_bytes(uint32_t axes, const uint8_t *bytes, size_t length)
{
    rig *r = rig_create(axes, NULL, BODIES);
    abut_shape shape = 0;
    const abut_status status = abut_create_cooked(r->solver, bytes, length, &shape);
    if (status == ABUT_OK) {
        read_leaves(r, shape);
        drop_bodies(r, shape);
    } else {
        REQUIRE((status == ABUT_BAD_ARGUMENT || status == ABUT_UNSUPPORTED) && shape == 0);
        REQUIRE(strstr(abut_error(r->solver), "cooked bytes"));
        for (size_t i = 0; i < sizeof caused; i++)
            caused[i] |= strstr(abut_error(r->solver), CAUSES[i]) != NULL;
    }
    rig_destroy(r);
    return status == ABUT_OK;
}

static void try_damaged(tape *input, uint32_t axes, abut_cooked cooked)
{
    cooked_header header;
    memcpy(&header, cooked.bytes, sizeof header);
    const cooked_layout at = abut_lay_out_cooked(&header);
    uint8_t *bytes = malloc(cooked.length);
    REQUIRE(bytes);
    memcpy(bytes, cooked.bytes, cooked.length);
    for (uint32_t changes = 1 + draw_below(input, 3); changes > 0; changes--)
        (draw_below(input, 6) ? damage_word : damage_tree)(input, bytes, &at);
    const uint64_t digest = abut_digest(0, bytes, (size_t)at.digest);
    memcpy(bytes + at.digest, &digest, sizeof digest);
    damaged_and_taken +=
        try_bytes(axes, bytes, cooked.length) && memcmp(bytes, cooked.bytes, cooked.length) != 0;
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tape input = {data, data + size};
    const sample_kind kind = (sample_kind)draw_below(&input, SAMPLE_KINDS);
    const uint32_t choice = draw_below(&input, 8);
    abut_cooker *cooker = NULL;
    abut_cooked cooked = {0};
    REQUIRE(abut_create_cooker(NULL, &cooker) == ABUT_OK);
    if (choice < 6) {
        const sample given = make_sample(kind, 2 + choice);
        REQUIRE(cook_sample(cooker, &given, &cooked) == ABUT_OK);
        free_sample(&given);
        try_damaged(&input, given.axes, cooked);
    } else if (cook_drawn(&input, kind, cooker, &cooked) == ABUT_OK) {
        // A solver takes whatever a cooker makes.
        REQUIRE(try_bytes(sample_axes(kind), cooked.bytes, cooked.length));
        drawn_and_taken++;
    } else {
        REQUIRE(*abut_cooker_error(cooker) && !cooked.bytes);
    }
    abut_destroy_cooker(cooker);
    return 0;
}

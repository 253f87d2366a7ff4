// A real snapshot of either format, damaged and mostly given a digest to match: either it is refused and the
// solver is as it was, or ticks can follow it.
#include "forge.h"
#include "fuzz.h"
#include "readings.h"

enum {
    BODIES = 16, // of the scene that is saved in format 2
    MOST_BODIES = 32,
    WARM_TICKS = 12,
    FORMATS = 2,
    // Format 1 starts with its header, the bodies' flags and islands, and the contacts' rows and flags.
    FORMAT_1_HEADER_WORDS = 14,
    FORMAT_1_INDEX_WORDS = 160
};

static const char *const FIXTURES[] = {"", "_awake", "_belts", "_hub", "_sleepers"};

enum {
    FIXTURE_COUNT = sizeof FIXTURES / sizeof *FIXTURES
};

typedef struct sample {
    forgery snapshot;
    saved_prefix prefix;
    uint32_t body_count;
    body bodies[MOST_BODIES];
} sample;

// Every rig has the same shapes under the same handles, so a sample's bodies can be copied into it.
static rig *make_scene(const saved_prefix *prefix)
{
    rig *r = rig_create(prefix->axes, &(abut_options){.length_unit = prefix->length_unit}, MOST_BODIES);
    rig_churn(r, 1, BODIES - 6);
    rig_crate(r, 20, 0.5);
    rig_crate(r, 20, 1.5);
    rig_crate(r, 22, 0.5);
    r->tick.sleep = 1;
    r->tick.sleep_time = 0.05f;
    return r;
}

static void save(const rig *r, forgery *to)
{
    REQUIRE(abut_save(r->solver, to->data, sizeof to->data, &to->bytes) == ABUT_OK);
}

static void keep_bodies(rig *r, sample *made)
{
    made->body_count = r->count;
    memcpy(made->bodies, r->bodies, r->count * sizeof *r->bodies);
    rig_destroy(r);
}

// It has sleepers, rolling resistance, words and a waiting request, so every section is there.
static void make_format2(uint32_t axes, sample *made)
{
    made->prefix = (saved_prefix){.format = 2, .axes = axes, .length_unit = 1};
    rig *r = make_scene(&made->prefix);
    for (uint32_t tick = 0; tick < WARM_TICKS; tick++) {
        const abut_edits edits = {.size = sizeof edits, .word.data = &tick};
        REQUIRE(rig_begin(r) == ABUT_OK && rig_add_pairs(r) == ABUT_OK && abut_collide(r->solver) == ABUT_OK);
        REQUIRE(abut_edit_contacts(r->solver, 0, &edits, 1) == ABUT_OK);
        REQUIRE(abut_solve(r->solver) == ABUT_OK && rig_collect(r) == ABUT_OK);
    }
    REQUIRE(r->bodies[BODIES - 1].flags & ABUT_BODY_ASLEEP);
    REQUIRE(abut_wake(r->solver, r->bodies[BODIES - 1].id) == ABUT_OK);
    save(r, &made->snapshot);
    keep_bodies(r, made);
}

// The snapshot is the end of the file, from its magic on.
static void read_fixture(uint32_t axes, const char *name, forgery *to)
{
    char path[1024];
    REQUIRE(snprintf(path, sizeof path, "%s/format1%s_%ud.bin", FIXTURE_FOLDER, name, axes) <
            (int)sizeof path);
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    const size_t length = fread(to->data, 1, sizeof to->data, file);
    REQUIRE(fclose(file) == 0);
    size_t start = 0;
    while (memcmp(to->data + start, SNAPSHOT_MAGIC, 4) != 0)
        REQUIRE(++start + sizeof(saved_prefix) < length);
    to->bytes = length - start;
    memmove(to->data, to->data + start, to->bytes);
}

// The bodies have the fixture's ids, types and poses. The first is a floor, and crates stand in for the rest.
static void make_format1(uint32_t axes, const char *name, sample *made)
{
    static forgery converted;
    read_fixture(axes, name, &made->snapshot);
    memcpy(&made->prefix, made->snapshot.data, sizeof made->prefix);
    rig *r = make_scene(&made->prefix);
    REQUIRE(made->prefix.format == 1);
    REQUIRE(abut_restore(r->solver, made->snapshot.data, made->snapshot.bytes) == ABUT_OK);
    save(r, &converted);
    const body crate = r->bodies[BODIES - 1];
    r->count = find_section(&converted, SECTION_BODIES).header.count;
    REQUIRE(r->count <= MOST_BODIES);
    for (uint32_t i = 0; i < r->count; i++) {
        body *b = &r->bodies[i];
        saved_body saved;
        memcpy(&saved, converted.data + element_offset(&converted, SECTION_BODIES, i), sizeof saved);
        *b = i ? crate : *b;
        b->id = saved.id;
        b->type = saved.type;
        memcpy(b->position, converted.data + element_offset(&converted, SECTION_POSITION, i),
               axes * sizeof *b->position);
        memcpy(b->rotation, converted.data + element_offset(&converted, SECTION_ROTATION, i),
               (axes == 2 ? 2 : 4) * sizeof *b->rotation);
    }
    keep_bodies(r, made);
}

// Half of the choices are of each format.
static const sample *draw_sample(tape *input)
{
    static sample samples[2][FIXTURE_COUNT + 1];
    const uint32_t axes = 2 + draw_below(input, 2), choice = draw_below(input, 2 * FIXTURE_COUNT);
    sample *made = &samples[axes - 2][choice < FIXTURE_COUNT ? choice : FIXTURE_COUNT];
    if (made->body_count)
        return made;
    if (choice < FIXTURE_COUNT)
        make_format1(axes, FIXTURES[choice], made);
    else
        make_format2(axes, made);
    return made;
}

typedef struct word_range {
    size_t first, count;
} word_range;

// Counts, indices and flags are a small part of a snapshot, and take most of the damage.
static word_range draw_target(tape *input, const forgery *intact, uint32_t format)
{
    const uint32_t choice = draw_below(input, 8);
    if (choice == 0)
        return (word_range){0, intact->bytes / 4};
    if (format == 1)
        return (word_range){0, choice == 1 ? FORMAT_1_HEADER_WORDS : FORMAT_1_INDEX_WORDS};
    const section_tag tag = choice <= 3   ? (section_tag)draw_below(input, SECTION_COUNT)
                            : choice == 4 ? SECTION_WORLD
                            : choice == 5 ? SECTION_BODIES
                                          : SECTION_CONTACTS;
    const section_extent section = find_section(intact, tag);
    if (choice == 1 || section.header.count == 0)
        return (word_range){section.start / 4, 2};
    if (choice == 6)
        return (word_range){element_offset(intact, tag, draw_below(input, section.header.count)) / 4,
                            offsetof(saved_contact, shape_digest) / 4};
    return (word_range){section.start / 4, (section.end - section.start) / 4};
}

static void damage(tape *input, word_range target, uint8_t *snapshot)
{
    const uint32_t choice = draw_below(input, 4);
    uint8_t *word = snapshot + 4 * (target.first + draw_bytes(input, 2) % target.count);
    const float number = choice == 0 ? draw_number(input) : 0;
    const uint32_t value = choice ? draw_bytes(input, 2) : 0, small = value % 32;
    if (choice == 0)
        memcpy(word, &number, sizeof number);
    else if (choice == 1)
        word[value / 8 % 4] ^= (uint8_t)(1 << value % 8);
    else if (choice == 2)
        memcpy(word, &small, sizeof small);
    else
        memmove(word, snapshot + 4 * (target.first + value % target.count), 4);
}

static void forge(tape *input, const sample *whole, forgery *forged)
{
    static forgery intact;
    const uint32_t choice = draw_below(input, 16), format = whole->prefix.format;
    uint32_t changes = 1 + draw_below(input, 3);
    intact = whole->snapshot;
    if (format == 2 && choice >= 13) {
        const section_tag tag = (section_tag)draw_below(input, SECTION_COUNT);
        resize_section(&intact, tag, draw_below(input, find_section(&intact, tag).header.count + 2));
        changes--;
    }
    *forged = intact;
    for (; changes > 0; changes--)
        damage(input, draw_target(input, &intact, format), forged->data);
    if (choice == 1)
        forged->bytes = 4 + draw_bytes(input, 2) % (forged->bytes - 4);
    if (choice != 2)
        reseal(forged);
}

static void carry_on(rig *r, uint32_t ways)
{
    r->omits_sleepers = ways & 1;
    r->staged = ways & 2;
    r->shuffle = ways & 4;
    r->bodies[r->count - 2].absent = ways & 8;
    r->bodies[r->count - 3].velocity[0] = ways & 16 ? 30 : 0;
    abut_tick keeping = r->tick;
    keeping.keep_bodies = 1;
    for (uint32_t tick = 0; ways & 32 && tick < 3; tick++)
        REQUIRE(abut_begin(r->solver, &keeping) == ABUT_OK && abut_solve(r->solver) >= ABUT_OK);
    size_t bytes = 0;
    free(rig_save(r, &bytes));
    for (uint32_t tick = 0; tick < 2; tick++) {
        REQUIRE(rig_tick(r) >= ABUT_OK);
        (void)rig_hash_readings(r);
    }
}

// Words of each answer that the damage must reach, and whether in format 1 as well as in format 2.
static const struct {
    const char *words;
    bool in_format1;
} ANSWERS[] = {{"accepted", true},
               {"truncated", true},
               {"digest does not match", true},
               {"has no section", false},
               {"out of order", false},
               {"do not fill it", false},
               {"lengths do not agree", false},
               {"substep is out of range", true},
               {"island or flags are impossible", true},
               {"bodies or colour are impossible", true},
               {"flags do not agree", true}};

enum {
    ANSWER_COUNT = sizeof ANSWERS / sizeof *ANSWERS
};

static uint32_t reached[FORMATS][ANSWER_COUNT];

static void note_answer(uint32_t format, const char *answer)
{
    for (size_t i = 0; i < ANSWER_COUNT; i++)
        reached[format - 1][i] += strstr(answer, ANSWERS[i].words) != NULL;
}

void check_reach(void)
{
    for (uint32_t format = 1; format <= FORMATS; format++)
        for (size_t i = 0; i < ANSWER_COUNT; i++)
            if (format > 1 || ANSWERS[i].in_format1) {
                printf("format %u, %s: %u\n", format, ANSWERS[i].words, reached[format - 1][i]);
                REQUIRE(fflush(stdout) == 0 && reached[format - 1][i] > 0);
            }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static forgery forged, before, after;
    tape input = {data, data + size};
    const sample *whole = draw_sample(&input);
    const uint32_t ways = draw_byte(&input);
    forge(&input, whole, &forged);

    rig *r = make_scene(&whole->prefix);
    r->count = whole->body_count;
    memcpy(r->bodies, whole->bodies, r->count * sizeof *r->bodies);
    REQUIRE(abut_restore(r->solver, whole->snapshot.data, whole->snapshot.bytes) == ABUT_OK);
    save(r, &before);

    // The copy is exactly as long as the snapshot, so a sanitizer sees any read past it.
    uint8_t *exact = malloc(forged.bytes);
    REQUIRE(exact);
    const abut_status status =
        abut_restore(r->solver, memcpy(exact, forged.data, forged.bytes), forged.bytes);
    free(exact);
    note_answer(whole->prefix.format, status == ABUT_OK ? "accepted" : abut_error(r->solver));
    if (status == ABUT_OK) {
        carry_on(r, ways);
    } else {
        REQUIRE(*abut_error(r->solver));
        save(r, &after);
        REQUIRE(after.bytes == before.bytes && memcmp(before.data, after.data, after.bytes) == 0);
    }
    rig_destroy(r);
    return 0;
}

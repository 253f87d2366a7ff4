// Stored recordings that are damaged and given correct digests. Each tick is either refused with a message,
// or leaves a world that can be read. The snapshots and cooked shapes within them have targets of their own.
#include "abut/recording.h"
#include "base/digest.h"
#include "fuzz.h"
#include "ledger.h"
#include "record/format.h"

#include <stdbool.h>

enum {
    MOST_BYTES = 1 << 15,
    MOST_CHUNKS = 64,
    MOST_LISTED = 64,
    MOST_HELD = 1 << 23 // bytes, so that a large count ends in an error and not in a long tick
};

// What the commoner checks of the records say.
static const char *const CAUSES[] = {"runs past the end of its chunk",
                                     "repeats an array",
                                     "a column of a format that cannot be",
                                     "has a shape that cannot be",
                                     "a handle that is not free",
                                     "has too many elements",
                                     "results that are not of the tick",
                                     "is of a kind that",
                                     "has a column that",
                                     "was refused"};
static bool caused[sizeof CAUSES / sizeof *CAUSES];
static uint32_t played_to_the_end, differed;

void check_reach(void)
{
    for (size_t i = 0; i < sizeof caused; i++)
        if (!caused[i]) {
            (void)fprintf(stderr, "nothing was refused with \"%s\"\n", CAUSES[i]);
            abort();
        }
    REQUIRE(played_to_the_end > 0 && differed > 0);
}

typedef struct stored {
    uint8_t bytes[MOST_BYTES];
    size_t length, chunk_at[MOST_CHUNKS + 1];
    uint32_t chunks;
} stored;

static const stored *stored_recording(uint32_t axes)
{
    static stored both[2];
    stored *one = &both[axes - 2];
    if (one->length > 0)
        return one;
    FILE *file =
        fopen(axes == 2 ? FIXTURE_FOLDER "/recording1_2d.abut" : FIXTURE_FOLDER "/recording1_3d.abut", "rb");
    REQUIRE(file);
    one->length = fread(one->bytes, 1, sizeof one->bytes, file);
    REQUIRE(fclose(file) == 0 && one->length < sizeof one->bytes);
    for (size_t at = one->chunk_at[0] = sizeof(recording_header); at < one->length;) {
        chunk_header chunk;
        memcpy(&chunk, one->bytes + at, sizeof chunk);
        at += sizeof chunk + (size_t)chunk.bytes;
        REQUIRE(one->chunks < MOST_CHUNKS);
        one->chunk_at[++one->chunks] = at;
    }
    return one;
}

static void damage_word(tape *input, uint8_t *bytes, size_t length)
{
    const size_t words = (length - sizeof(recording_header)) / sizeof(uint32_t);
    uint8_t *at = bytes + sizeof(recording_header) + draw_bytes(input, 2) % words * sizeof(uint32_t);
    const uint32_t how = draw_below(input, 6), value = draw_byte(input);
    uint32_t word = 0;
    memcpy(&word, at, sizeof word);
    if (how == 0)
        memcpy(&word, &(float){draw_number(input)}, sizeof word);
    else if (how == 1)
        word ^= 1U << value % 32;
    else if (how == 2)
        word += value % 9 - 4;
    else if (how == 3)
        word = value % 2 ? 0 : UINT32_MAX;
    else if (how == 4)
        word = value % (RECORD_KINDS + 1);
    else
        memcpy(&word, at - sizeof word * (1 + value % 8), sizeof word);
    memcpy(at, &word, sizeof word);
}

// Each chunk keeps its length.
static void seal(const stored *original, uint8_t *bytes)
{
    for (uint32_t i = 0; i < original->chunks; i++) {
        const size_t at = original->chunk_at[i];
        chunk_header chunk;
        memcpy(&chunk, bytes + at, sizeof chunk);
        chunk.bytes = original->chunk_at[i + 1] - at - sizeof chunk;
        chunk.digest = abut_digest(0, bytes + at + sizeof chunk, (size_t)chunk.bytes);
        chunk.header_digest = abut_digest(at, &chunk, offsetof(chunk_header, header_digest));
        memcpy(bytes + at, &chunk, sizeof chunk);
    }
}

static void *allocate_within_limit(void *user, size_t bytes, size_t alignment)
{
    const ledger *book = user;
    return bytes > MOST_HELD - book->bytes ? NULL : ledger_allocate(user, bytes, alignment);
}

static void read_world(const abut_player *player)
{
    abut_played_body bodies[MOST_LISTED];
    abut_played_shape shapes[MOST_LISTED];
    abut_played_joint joints[MOST_LISTED];
    uint32_t count = 0;
    if (abut_read_played_bodies(player, bodies, sizeof *bodies, MOST_LISTED, &count) != ABUT_OK) {
        REQUIRE(*abut_player_error(player));
        return;
    }
    for (uint32_t i = 0; i < count && i < MOST_LISTED; i++)
        REQUIRE(isfinite(bodies[i].position[0] + bodies[i].position[1] + bodies[i].velocity[1]));
    REQUIRE(abut_read_played_shapes(player, shapes, sizeof *shapes, MOST_LISTED, &count) == ABUT_OK);
    REQUIRE(abut_read_played_joints(player, joints, sizeof *joints, MOST_LISTED, &count) == ABUT_OK);
}

static abut_status play(abut_player *player, const uint8_t *bytes, size_t length, uint32_t reports)
{
    abut_recording recording = {.size = sizeof recording};
    abut_status status = abut_open_recording(player, bytes, length, &recording);
    for (uint32_t tick = 0; status == ABUT_OK && tick < recording.ticks; tick++) {
        abut_played_tick played = {.size = sizeof played};
        status = abut_play_tick(player, reports, &played);
        if (status == ABUT_OK)
            read_world(player);
        differed += (played.flags & ABUT_PLAYED_DIFFERS) != 0;
    }
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tape input = {data, data + size};
    const uint32_t choice = draw_byte(&input);
    const stored *original = stored_recording(2 + choice % 2);
    uint8_t *bytes = malloc(original->length);
    REQUIRE(bytes);
    memcpy(bytes, original->bytes, original->length);
    for (uint32_t changes = 1 + draw_below(&input, 4); changes > 0; changes--)
        damage_word(&input, bytes, original->length);
    seal(original, bytes);

    ledger book = {0};
    abut_options options = ledger_options(&book);
    options.size = sizeof options;
    options.allocate = allocate_within_limit;
    abut_player *player = NULL;
    REQUIRE(abut_create_player(&options, &player) == ABUT_OK);
    if (play(player, bytes, original->length, choice & 2 ? ABUT_REPORT_SLEEP | ABUT_REPORT_IMPULSES : 0U) ==
        ABUT_OK) {
        played_to_the_end++;
    } else {
        REQUIRE(*abut_player_error(player));
        for (size_t i = 0; i < sizeof caused; i++)
            caused[i] |= strstr(abut_player_error(player), CAUSES[i]) != NULL;
    }
    abut_destroy_player(player);
    REQUIRE(book.blocks == 0);
    free(bytes);
    return 0;
}

// A real snapshot, damaged and mostly given a digest to match: either it is refused and the solver is as it
// was, or ticks can follow it.
#include "fuzz.h"
#include "readings.h"
#include "reseal.h"

#include <string.h>

enum {
    BODIES = 16,
    WARM_TICKS = 12
};

typedef struct sample {
    uint8_t *snapshot;
    size_t bytes;
    body bodies[BODIES];
} sample;

static rig *make_scene(uint32_t axes)
{
    rig *r = rig_create(axes, NULL, BODIES);
    rig_churn(r, 1, BODIES - 6);
    rig_crate(r, 20, 0.5);
    rig_crate(r, 20, 1.5);
    rig_crate(r, 22, 0.5);
    r->tick.sleep = 1;
    r->tick.sleep_time = 0.05f;
    return r;
}

// It has sleepers, rolling resistance, words and a waiting request, so every section is there.
static const sample *sample_of(uint32_t axes)
{
    static sample samples[2];
    sample *made = &samples[axes - 2];
    if (made->snapshot)
        return made;
    rig *r = make_scene(axes);
    for (uint32_t tick = 0; tick < WARM_TICKS; tick++) {
        const abut_edits edits = {.size = sizeof edits, .word.data = &tick};
        REQUIRE(rig_begin(r) == ABUT_OK && rig_add_pairs(r) == ABUT_OK && abut_collide(r->solver) == ABUT_OK);
        REQUIRE(abut_edit_contacts(r->solver, 0, &edits, 1) == ABUT_OK);
        REQUIRE(abut_solve(r->solver) == ABUT_OK && rig_collect(r) == ABUT_OK);
    }
    REQUIRE(r->bodies[BODIES - 1].flags & ABUT_BODY_ASLEEP);
    REQUIRE(abut_wake(r->solver, r->bodies[BODIES - 1].id) == ABUT_OK);
    made->snapshot = rig_save(r, &made->bytes);
    memcpy(made->bodies, r->bodies, sizeof made->bodies);
    rig_destroy(r);
    return made;
}

static void damage(tape *input, uint8_t *snapshot, size_t bytes)
{
    // Indices and flags come first, and deserve most of the blows.
    const uint32_t choice = draw_byte(input), words = (uint32_t)(bytes / 4), reach = choice & 8 ? words : 160;
    uint8_t *word = snapshot + 4 * (size_t)(draw_bytes(input, 2) % reach);
    const float number = choice % 4 == 0 ? draw_number(input) : 0;
    const uint32_t value = choice % 4 ? draw_bytes(input, 2) : 0, small = value % 32;
    if (choice % 4 == 0)
        memcpy(word, &number, sizeof number);
    else if (choice % 4 == 1)
        word[value / 8 % 4] ^= (uint8_t)(1 << value % 8);
    else if (choice % 4 == 2)
        memcpy(word, &small, sizeof small);
    else
        memmove(word, snapshot + 4 * (size_t)(value % reach), 4);
}

static void carry_on(rig *r, uint32_t ways)
{
    r->omits_sleepers = ways & 1;
    r->staged = ways & 2;
    r->shuffle = ways & 4;
    r->bodies[BODIES - 2].absent = ways & 8;
    r->bodies[BODIES - 3].velocity[0] = ways & 16 ? 30 : 0;
    for (uint32_t tick = 0; tick < 2; tick++) {
        REQUIRE(rig_tick(r) >= ABUT_OK);
        (void)rig_hash_readings(r);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tape input = {data, data + size};
    const uint32_t choice = draw_byte(&input), ways = draw_byte(&input);
    const sample *whole = sample_of(2 + choice % 2);
    const size_t bytes = choice / 2 % 16 == 1 ? 4 + draw_bytes(&input, 2) % (whole->bytes - 4) : whole->bytes;
    uint8_t *work = malloc(whole->bytes), *damaged = malloc(bytes);
    REQUIRE(work && damaged);
    memcpy(work, whole->snapshot, whole->bytes);
    for (uint32_t blows = 1 + choice / 32; blows > 0; blows--)
        damage(&input, work, whole->bytes);
    memcpy(damaged, work, bytes);

    rig *r = make_scene(2 + choice % 2);
    memcpy(r->bodies, whole->bodies, sizeof whole->bodies);
    if (choice / 2 % 16 != 2)
        reseal(damaged, bytes);
    REQUIRE(abut_restore(r->solver, whole->snapshot, whole->bytes) == ABUT_OK);
    size_t before_bytes = 0, after_bytes = 0;
    uint8_t *before = rig_save(r, &before_bytes);
    if (abut_restore(r->solver, damaged, bytes) == ABUT_OK) {
        carry_on(r, ways);
    } else {
        REQUIRE(*abut_error(r->solver));
        REQUIRE(abut_save(r->solver, work, whole->bytes, &after_bytes) == ABUT_OK);
        REQUIRE(after_bytes == before_bytes && memcmp(before, work, after_bytes) == 0);
    }
    rig_destroy(r);
    free(before);
    free(damaged);
    free(work);
    return 0;
}

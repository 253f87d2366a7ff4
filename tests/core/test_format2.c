// Snapshots of format 2 whose digest is right and whose contents are not. Each is refused for its own cause,
// and leaves the solver as it was.
#include "check.h"
#include "forge.h"

// The rows of the scene, which are also its bodies' indices in the snapshot.
enum {
    FLOOR,
    BOTTOM,
    MIDDLE,
    TOP,
    ROLLER,
    BODIES,
    CONTACTS = 4
};

static forgery sound, forged;

static void save(const rig *r, forgery *to)
{
    assert_ok(r, abut_save(r->solver, to->data, sizeof to->data, &to->bytes));
}

// A stack and a crate with rolling resistance, all asleep, with a word and a waiting wake.
static void save_scene(rig *r)
{
    const abut_edits edits = {.size = sizeof edits, .word.data = &(uint32_t){42}};
    rig_stack(r, 3);
    rig_crate(r, 5, 0.5)->surface.rolling_resistance = 0.01f;
    r->tick.sleep = 1;
    collide(r);
    assert_ok(r, abut_edit_contacts(r->solver, 0, &edits, 1));
    conclude(r);
    run(r, 120);
    assert_true(is_asleep(&r->bodies[TOP]));
    assert_ok(r, abut_wake(r->solver, r->bodies[BOTTOM].id));
    save(r, &sound);
    assert_int_equal(find_section(&sound, SECTION_CONTACTS).header.count, CONTACTS);
    forged = sound;
}

static abut_status restore_forged(const rig *r)
{
    reseal(&forged);
    uint8_t *exact = malloc(forged.bytes);
    assert_non_null(exact);
    const abut_status status =
        abut_restore(r->solver, memcpy(exact, forged.data, forged.bytes), forged.bytes);
    free(exact);
    return status;
}

// Each of these leaves `forged` sound again.
static void check_refused(const rig *r, abut_status status, const char *words, int line)
{
    check_status(r, restore_forged(r), status, words, __FILE__, line);
    save(r, &forged);
    assert_int_equal(forged.bytes, sound.bytes);
    assert_memory_equal(forged.data, sound.data, sound.bytes);
}

static void check_accepted(const rig *r, int line)
{
    check_status(r, restore_forged(another(r, NULL)), ABUT_OK, "", __FILE__, line);
    forged = sound;
}

#define assert_corrupt(r, words) check_refused(r, ABUT_BAD_SNAPSHOT, words, __LINE__)
#define assert_accepted(r) check_accepted(r, __LINE__)

// Sets a field of the struct at this offset in `forged`.
#define SET(offset, type, field, value)        \
    do {                                       \
        uint8_t *at_ = forged.data + (offset); \
        type record_;                          \
        memcpy(&record_, at_, sizeof record_); \
        record_.field = (value);               \
        memcpy(at_, &record_, sizeof record_); \
    } while (0)
#define SET_HEADER(of, field, value) SET(find_section(&forged, of).start, saved_section, field, value)
#define SET_BODY(row, field, value) \
    SET(element_offset(&forged, SECTION_BODIES, row), saved_body, field, value)
#define SET_CONTACT(b, field, value) SET(offset_of_contact(b), saved_contact, field, value)

static saved_contact contact_at(size_t offset)
{
    saved_contact contact;
    memcpy(&contact, sound.data + offset, sizeof contact);
    return contact;
}

// Of the contact that this body stands on.
static size_t offset_of_contact(uint32_t b)
{
    size_t index = 0;
    while (contact_at(element_offset(&sound, SECTION_CONTACTS, index)).body[1] != b)
        index++;
    return element_offset(&sound, SECTION_CONTACTS, index);
}

static saved_contact contact_under(uint32_t b) { return contact_at(offset_of_contact(b)); }

TEST(an_unknown_section_is_from_a_newer_abut)
{
    const uint32_t tags[] = {SECTION_COUNT, UINT32_MAX};
    save_scene(r);
    assert_accepted(r);
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        const saved_section added = {tags[i], 4, 1};
        const size_t end = forged.bytes - sizeof(uint64_t);
        splice(&forged, end, end, sizeof added + 4);
        memcpy(forged.data + end, &added, sizeof added);
        check_refused(r, ABUT_UNSUPPORTED, "from a newer Abut", __LINE__);
    }
}

TEST(sections_out_of_order_or_repeated_are_refused)
{
    save_scene(r);
    // These two have elements of one size, so nothing but the order is wrong.
    const size_t first = find_section(&sound, SECTION_CENTRE_OFFSET).start,
                 second = find_section(&sound, SECTION_REST_VELOCITY).start;
    SET(first, saved_section, tag, SECTION_REST_VELOCITY);
    SET(second, saved_section, tag, SECTION_CENTRE_OFFSET);
    assert_corrupt(r, "out of order");
    SET(second, saved_section, tag, SECTION_CENTRE_OFFSET);
    assert_corrupt(r, "out of order");
}

TEST(elements_of_the_wrong_size_are_refused_though_they_fill_their_section)
{
    save_scene(r);
    SET_HEADER(SECTION_WORLD, count, 2);
    SET_HEADER(SECTION_WORLD, element_bytes, sizeof(saved_world) / 2);
    assert_corrupt(r, "wrong size");
}

TEST(a_length_that_disagrees_with_the_header_is_refused)
{
    save_scene(r);
    SET(0, saved_header, bytes, sound.bytes + 4);
    assert_corrupt(r, "truncated");
    SET(0, saved_header, bytes, sound.bytes + (UINT64_C(1) << 32));
    assert_corrupt(r, "truncated");
    SET(0, saved_header, bytes, sound.bytes - 4);
    assert_corrupt(r, "corrupt: it has");
    // No digest is defined for a length that is not whole words.
    splice(&forged, sizeof(saved_header), sizeof(saved_header), 1);
    assert_corrupt(r, "digest");
}

TEST(sections_that_end_short_of_the_digest_or_beyond_it_are_refused)
{
    save_scene(r);
    const size_t end = sound.bytes - sizeof(uint64_t);
    for (size_t bytes = 4; bytes < sizeof(saved_section); bytes += 4) {
        splice(&forged, end, end, bytes);
        assert_corrupt(r, "do not fill it");
    }
    splice(&forged, end - 4, end, 0);
    assert_corrupt(r, "do not fill it");
    // With 16 bytes an element, the second count is 1 again in arithmetic of 32 bits.
    const uint32_t counts[] = {UINT32_MAX, (1U << 28) + 1};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        SET_HEADER(SECTION_REQUESTS, count, counts[i]);
        assert_corrupt(r, "do not fill it");
    }
}

TEST(sections_whose_lengths_disagree_are_refused)
{
    save_scene(r);
    for (section_tag tag = 0; tag <= SECTION_WORDS; tag++) {
        const uint32_t count = find_section(&sound, tag).header.count;
        assert_true(count > 0);
        for (uint32_t other = count - 1; tag != SECTION_REQUESTS && other <= count + 1; other += 2) {
            resize_section(&forged, tag, other);
            assert_corrupt(r, tag == SECTION_MANIFOLDS || tag == SECTION_EXTRAS ? "flags do not agree"
                                                                                : "lengths do not agree");
        }
    }
    splice(&forged, sizeof(saved_header), sound.bytes - sizeof(uint64_t), 0);
    assert_corrupt(r, "lengths do not agree");
}

TEST(only_the_optional_sections_may_be_left_out)
{
    save_scene(r);
    for (section_tag tag = 0; tag <= SECTION_WORDS; tag++) {
        resize_section(&forged, tag, 0);
        if (tag == SECTION_REQUESTS || tag == SECTION_WORDS ||
            (tag >= SECTION_MASS && tag <= SECTION_GRAVITY_SCALE))
            assert_accepted(r);
        else
            assert_corrupt(r, "not agree");
    }
    // The three sections of the sleep timers come together or not at all.
    for (section_tag tag = SECTION_REST_VELOCITY; tag <= SECTION_REST_SECONDS; tag++)
        resize_section(&forged, tag, 0);
    assert_accepted(r);
}

TEST(a_substep_that_no_tick_can_have_is_refused)
{
    const float substeps[] = {-1e-3f, 10.5f, INFINITY, NAN};
    save_scene(r);
    for (size_t i = 0; i < COUNT_OF(substeps); i++) {
        SET(element_offset(&forged, SECTION_WORLD, 0), saved_world, substep, substeps[i]);
        assert_corrupt(r, "substep");
    }
}

TEST(an_impossible_body_is_refused)
{
    static const char words[] = "a body's island or flags";
    save_scene(r);
    SET_BODY(TOP, island, BODIES);
    assert_corrupt(r, words);
    SET_BODY(FLOOR, type, ABUT_KINEMATIC + 1);
    assert_corrupt(r, words);
    SET_BODY(TOP, locks, 64);
    assert_corrupt(r, words);
    SET_BODY(TOP, flags, SAVED_WAKING);
    assert_corrupt(r, words);
    SET_BODY(FLOOR, flags, SAVED_ASLEEP);
    assert_corrupt(r, words);

    // A tick can leave these: a body set aside for its type, and a sleeper that has just become static.
    SET_BODY(FLOOR, type, ABUT_KINEMATIC + 1);
    SET_BODY(FLOOR, flags, SAVED_SET_ASIDE);
    assert_accepted(r);
    SET_BODY(FLOOR, flags, SAVED_ASLEEP | SAVED_WAKING);
    assert_accepted(r);
}

TEST(a_contact_whose_bodies_are_missing_or_out_of_order_is_refused)
{
    static const char words[] = "a contact's bodies";
    save_scene(r);
    for (uint32_t side = 0; side < 2; side++) {
        SET_CONTACT(TOP, body[side], BODIES);
        assert_corrupt(r, words);
    }
    SET_CONTACT(TOP, body[0], TOP);
    assert_corrupt(r, words);
    SET_CONTACT(TOP, body[0], TOP);
    SET_CONTACT(TOP, body[1], MIDDLE);
    assert_corrupt(r, words);
    SET_BODY(TOP, id, r->bodies[MIDDLE].id);
    assert_corrupt(r, words);
}

TEST(a_colour_that_no_schedule_can_give_is_refused)
{
    static const char words[] = "colour";
    save_scene(r);
    SET_CONTACT(TOP, colour, ABUT_NO_COLOUR + 1);
    assert_corrupt(r, words);
    SET_CONTACT(TOP, colour, contact_under(MIDDLE).colour);
    assert_corrupt(r, words);
    // The first colours are for two dynamic bodies, and the last for one.
    SET_CONTACT(ROLLER, colour, 0);
    assert_corrupt(r, words);
    SET_CONTACT(TOP, colour, ABUT_OVERFLOW_COLOUR - 1);
    assert_corrupt(r, words);

    // A static body may have a colour twice, and any body may overflow twice.
    SET_CONTACT(ROLLER, colour, contact_under(BOTTOM).colour);
    SET_CONTACT(MIDDLE, colour, ABUT_OVERFLOW_COLOUR);
    SET_CONTACT(TOP, colour, ABUT_OVERFLOW_COLOUR);
    assert_accepted(r);
}

TEST(flags_that_disagree_with_the_sections_are_refused)
{
    const uint32_t flags[] = {SAVED_POINTS, SAVED_HAS_EXTRAS};
    save_scene(r);
    for (uint32_t b = TOP; b <= ROLLER; b++)
        for (size_t i = 0; i < COUNT_OF(flags); i++) {
            SET_CONTACT(b, flags, contact_under(b).flags ^ flags[i]);
            assert_corrupt(r, "flags do not agree");
        }
}

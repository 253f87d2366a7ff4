// Snapshots. Format 1 is a header, the sections that list_sections names, and a digest of all that.
// The records in them are those of this version's headers: a change to any needs a new format and a
// migration.
#include "abut/snapshot.h"
#include "state.h"

enum {
    FORMAT = 1,
    MOST_SECTIONS = FIELD_COUNT + 13,
    CHUNK_BYTES = 16 << 10, // digested while it is still in cache
    HAS_REST = 1 << 0,
    HAS_EXTRAS = 1 << 1,
    HAS_WORDS = 1 << 2
};

typedef struct header {
    char magic[4];
    uint32_t format;
    uint32_t axes;
    float length_unit;
    uint32_t bodies, fields, requests, slots, options;
    float substep, gravity[3];
    uint32_t zero;
} header;

static const char MAGIC[4] = {'A', 'B', 'U', 'T'};

typedef struct section {
    void *data;
    uint64_t bytes;
} section;

// These, and the contacts' heads after them, hold the indices and flags that restore checks.
enum {
    FLAGS_SECTION,
    ISLANDS_SECTION
};

typedef struct sections {
    section list[MOST_SECTIONS];
    uint32_t count;
    uint64_t bytes; // of the whole snapshot
} sections;

static void add(sections *sections, void *data, uint64_t count, size_t item_bytes)
{
    sections->list[sections->count++] = (section){data, count * item_bytes};
    sections->bytes += count * item_bytes;
}

static sections list_sections(const abut_solver *solver, const header *header)
{
    const dimension *dimension = solver->dimension;
    const bodies *bodies = &solver->bodies;
    const contacts *contacts = &solver->contacts;
    const size_t motion_bytes = dimension->motion_floats * sizeof(float);
    sections all = {.bytes = sizeof *header + sizeof(uint64_t)};
    add(&all, bodies->flags.items, header->bodies, sizeof(uint32_t));
    add(&all, bodies->island.items, header->bodies, sizeof(uint32_t));
    add(&all, contacts->head.items, header->slots, sizeof(contact_head));
    add(&all, contacts->link.items, header->slots, sizeof(contact_link));
    add(&all, contacts->record.items, header->slots, dimension->record_floats * sizeof(float));
    add(&all, contacts->extras.items, header->options & HAS_EXTRAS ? header->slots : 0,
        sizeof(contact_extras));
    add(&all, contacts->word.items, header->options & HAS_WORDS ? header->slots : 0, sizeof(uint64_t));
    add(&all, bodies->requests.items, header->requests, sizeof(body_request));
    add(&all, bodies->frame.items, header->bodies, motion_bytes);
    add(&all, bodies->rest.items, header->options & HAS_REST ? header->bodies : 0, motion_bytes);
    add(&all, bodies->last->id.items, header->bodies, sizeof(uint64_t));
    add(&all, bodies->last->position.items, header->bodies, dimension->axes * sizeof(double));
    for (uint32_t field = 0; field < FIELD_COUNT; field++)
        add(&all, bodies->last->field[field].items, header->fields >> field & 1 ? header->bodies : 0,
            bodies->components[field] * sizeof(float));
    return all;
}

static header make_header(const abut_solver *solver)
{
    const bodies *bodies = &solver->bodies;
    const contacts *contacts = &solver->contacts;
    // Of the last tick's input, only what the next one is compared with.
    const uint32_t compared = 1U << FIELD_MASS | 1U << FIELD_CENTRE |
                              (bodies->has_sleepers ? 1U << FIELD_INERTIA | 1U << FIELD_FORCE |
                                                          1U << FIELD_TORQUE | 1U << FIELD_GRAVITY_SCALE
                                                    : 0);
    header header = {.format = FORMAT,
                     .axes = solver->dimension->axes,
                     .length_unit = solver->options.length_unit,
                     .bodies = bodies->last->count,
                     .fields = bodies->last->present & compared,
                     .requests = bodies->request_count,
                     .slots = contacts->count,
                     .options = (bodies->rest_valid ? HAS_REST : 0U) |
                                (contacts->extras.items ? HAS_EXTRAS : 0U) |
                                (contacts->word.items ? HAS_WORDS : 0U),
                     .substep = contacts->substep};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    memcpy(header.gravity, solver->last_gravity, sizeof header.gravity);
    return header;
}

// Digests the snapshot at `bytes`. With `to`, which is the same memory, it writes each chunk first.
static uint64_t digest_sections(const sections *sections, const uint8_t *bytes, uint8_t *to)
{
    uint64_t digest = abut_digest(0, bytes, sizeof(header));
    size_t at = sizeof(header);
    for (const section *section = sections->list; section < sections->list + sections->count; section++)
        for (size_t done = 0; done < section->bytes; done += CHUNK_BYTES) {
            const size_t chunk =
                section->bytes - done < CHUNK_BYTES ? (size_t)(section->bytes - done) : CHUNK_BYTES;
            if (to)
                memcpy(to + at, (const uint8_t *)section->data + done, chunk);
            digest = abut_digest(digest, to ? (const uint8_t *)section->data + done : bytes + at, chunk);
            at += chunk;
        }
    return digest;
}

abut_status abut_save(const abut_solver *solver, uint8_t *buffer, size_t capacity, size_t *bytes)
{
    if (!solver || !bytes)
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "abut_save: bytes is null");
    if (solver->stage != STAGE_IDLE)
        TRY(abut_check_stage(solver, "abut_save", STAGE_DONE, STAGE_DONE));
    const header header = make_header(solver);
    const sections sections = list_sections(solver, &header);
    *bytes = (size_t)sections.bytes;
    if (!buffer)
        return ABUT_OK;
    if (capacity < sections.bytes)
        return abut_fail(solver, ABUT_OVER_LIMIT,
                         "abut_save: the snapshot has %llu bytes, and the buffer %llu",
                         (unsigned long long)sections.bytes, (unsigned long long)capacity);
    memcpy(buffer, &header, sizeof header);
    const uint64_t digest = digest_sections(&sections, buffer, buffer);
    memcpy(buffer + sections.bytes - sizeof digest, &digest, sizeof digest);
    return ABUT_OK;
}

static abut_status corrupt(const abut_solver *solver, const char *what)
{
    return abut_fail(solver, ABUT_BAD_SNAPSHOT, "the snapshot is corrupt: %s", what);
}

static abut_status check_header(const abut_solver *solver, const uint8_t *buffer, size_t bytes,
                                header *header)
{
    if (bytes < sizeof *header)
        return abut_fail(solver, ABUT_BAD_SNAPSHOT,
                         "the snapshot is truncated: %u bytes do not hold its header", (uint32_t)bytes);
    memcpy(header, buffer, sizeof *header);
    if (!same_bytes(header->magic, MAGIC, sizeof MAGIC) || header->format == 0)
        return abut_fail(solver, ABUT_BAD_SNAPSHOT, "these bytes are not an Abut snapshot");
    if (header->format > FORMAT)
        return abut_fail(solver, ABUT_UNSUPPORTED,
                         "the snapshot is of a newer format, %u: this Abut reads up to %d", header->format,
                         FORMAT);
    if (header->axes != solver->dimension->axes || header->length_unit != solver->options.length_unit)
        return abut_fail(solver, ABUT_BAD_SNAPSHOT,
                         "the snapshot has dimension %u and length unit %g, and the solver %u and %g",
                         header->axes, header->length_unit, solver->dimension->axes,
                         solver->options.length_unit);
    if (header->bodies > ABUT_MAX_BODIES || header->slots > MAX_SLOTS || header->requests > ABUT_MAX_PAIRS ||
        header->fields >> FIELD_COUNT || !in_range(header->substep, 0, 10))
        return corrupt(solver, "its header is out of range");
    return ABUT_OK;
}

static abut_status check_bodies(const abut_solver *solver, const header *header, const uint8_t *flags,
                                const uint8_t *islands)
{
    uint32_t bad = 0;
    for (size_t row = 0; row < header->bodies; row++) {
        uint32_t own = 0, island = 0;
        memcpy(&own, flags + row * sizeof own, sizeof own);
        memcpy(&island, islands + row * sizeof island, sizeof island);
        // An abandoned tick can leave a sleeper that changed its type, and has yet to wake.
        bad |= (island >= header->bodies) |
               ((own & (BODY_ASLEEP | BODY_WAKES)) == BODY_ASLEEP && !is_dynamic(own));
    }
    return bad ? corrupt(solver, "a body's island or flags are impossible") : ABUT_OK;
}

// Scenery has no place among the dynamic colours. A body that was set aside loses its colours anyway.
static bool colour_fits(const contact_head *head, const uint8_t *flags)
{
    uint32_t side[2];
    memcpy(&side[0], flags + head->row[0] * sizeof *side, sizeof *side);
    memcpy(&side[1], flags + head->row[1] * sizeof *side, sizeof *side);
    const uint32_t either = side[0] | side[1];
    return (head->state >> CONTACT_COLOUR_SHIFT) - 1 >= DYNAMIC_COLOURS || !(either & BODY_TYPE) ||
           either & BODY_FAULT;
}

// Gives the flags that any contact has.
static abut_status check_contacts(const abut_solver *solver, const header *header, const uint8_t *flags,
                                  const uint8_t *heads, uint32_t *any)
{
    uint32_t bad = 0, states = 0;
    for (size_t slot = 0; slot < header->slots; slot++) {
        contact_head head;
        memcpy(&head, heads + slot * sizeof head, sizeof head);
        const bool sound = (head.row[0] < header->bodies) & (head.row[1] < header->bodies) &
                           (head.row[0] != head.row[1]) & (slot > 0) &
                           (head.state >> CONTACT_COLOUR_SHIFT <= COLOUR_COUNT + 1);
        bad |= head.state & CONTACT_LIVE ? !(sound && colour_fits(&head, flags))
                                         : head.state | head.row[0] | head.row[1];
        states |= head.state;
    }
    *any = states;
    return bad || (states & CONTACT_SPECIAL && !(header->options & HAS_EXTRAS))
               ? corrupt(solver, "a contact's bodies or flags are impossible")
               : ABUT_OK;
}

static abut_status check(const abut_solver *solver, const uint8_t *buffer, size_t bytes, header *header,
                         uint32_t *contact_flags)
{
    TRY(check_header(solver, buffer, bytes, header));
    const sections sections = list_sections(solver, header);
    if (bytes != sections.bytes)
        return abut_fail(solver, ABUT_BAD_SNAPSHOT,
                         "the snapshot is %s: it has %llu bytes, and its header calls for %llu",
                         bytes < sections.bytes ? "truncated" : "corrupt", (unsigned long long)bytes,
                         (unsigned long long)sections.bytes);
    const uint64_t digest = digest_sections(&sections, buffer, NULL);
    if (!same_bytes(&digest, buffer + bytes - sizeof digest, sizeof digest))
        return corrupt(solver, "its digest does not match");
    const uint8_t *flags = buffer + sizeof *header, *islands = flags + sections.list[FLAGS_SECTION].bytes;
    TRY(check_bodies(solver, header, flags, islands));
    return check_contacts(solver, header, flags, islands + sections.list[ISLANDS_SECTION].bytes,
                          contact_flags);
}

static void load(abut_solver *solver, const header *header, const uint8_t *buffer)
{
    bodies *bodies = &solver->bodies;
    contacts *contacts = &solver->contacts;
    const sections sections = list_sections(solver, header);
    abut_drop_world(solver);
    buffer += sizeof *header;
    for (const section *section = sections.list; section < sections.list + sections.count;
         buffer += section++->bytes)
        if (section->bytes)
            memcpy(section->data, buffer, (size_t)section->bytes);
    if (contacts->word.items && !(header->options & HAS_WORDS))
        memset(contacts->word.items, 0, header->slots * sizeof(uint64_t));
    contacts->count = header->slots ? header->slots : 1;
    contacts->substep = header->substep;
    contacts->touches_due = true;
    abut_rebuild_table(contacts);

    bodies->last->count = header->bodies;
    bodies->last->plain_ids = 0;
    bodies->last->present = header->fields;
    bodies->request_count = header->requests;
    bodies->rest_valid = header->options & HAS_REST;
    for (uint32_t row = 0; row < header->bodies; row++)
        bodies->has_sleepers |= (bodies->flags.items[row] & BODY_ASLEEP) != 0;
    memcpy(solver->last_gravity, header->gravity, sizeof header->gravity);
}

static abut_status restore(abut_solver *solver, const uint8_t *buffer, size_t bytes)
{
    header header = {0};
    uint32_t contact_flags = 0;
    if (!buffer)
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "abut_restore: buffer is null");
    TRY(check(solver, buffer, bytes, &header, &contact_flags));
    TRY(abut_reserve_set(solver, solver->bodies.last, header.bodies, header.fields));
    TRY(abut_reserve_rows(solver, header.bodies, header.options & HAS_REST));
    TRY(RESERVE(solver, solver->bodies.requests, header.requests));
    TRY(abut_reserve_contacts(solver, header.slots ? header.slots : 1,
                              (header.options & HAS_EXTRAS ? WITH_EXTRAS : 0U) |
                                  (header.options & HAS_WORDS ? WITH_WORDS : 0U)));
    load(solver, &header, buffer);
    solver->contacts.has_sensors = contact_flags & CONTACT_SENSOR;
    return ABUT_OK;
}

abut_status abut_restore(abut_solver *solver, const uint8_t *buffer, size_t bytes)
{
    RETURN_IN_PLAIN_MODE(solver, restore(solver, buffer, bytes));
}

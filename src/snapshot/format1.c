// Format 1 is frozen: a header, the arrays that `old_array` names, and a digest of all that. Its structs and
// numbers are its own, and the solver's records do not depend on them.
#include "format1.h"
#include "abut/reports.h"
#include "base/digest.h"
#include "base/vector.h"
#include "sections.h"

typedef struct old_header {
    saved_prefix prefix;
    uint32_t bodies, fields, requests, slots, options;
    float substep, gravity[3];
    uint32_t zero;
} old_header;

// The fields of old_header.fields and old_header.options.
enum {
    OLD_FIELD_MASS = 3, // then inertia, centre, force, torque and gravity scale, as in format 2
    OLD_INPUT_FIELDS = 6,
    OLD_HAS_REST = 1 << 0,
    OLD_HAS_EXTRAS = 1 << 1,
    OLD_HAS_WORDS = 1 << 2,
    OLD_DIGEST_CHUNK = 16 << 10 // each array is digested in pieces of this many bytes
};

// Those of contacts have an element for every slot, used or not.
typedef enum old_array {
    OLD_BODY_FLAGS,
    OLD_ISLANDS,
    OLD_HEADS,
    OLD_LINKS,
    OLD_RECORDS,
    OLD_EXTRAS,
    OLD_WORDS,
    OLD_REQUESTS,
    OLD_FRAMES, // a rotation, and in the second half the centre's offset; 4 floats in 2D, and 8 in 3D
    OLD_RESTS,  // as many: a velocity, in the second half a spin, and last the seconds
    OLD_IDS,
    OLD_POSITIONS,
    OLD_INPUT,
    OLD_ARRAY_COUNT = OLD_INPUT + OLD_INPUT_FIELDS
} old_array;

typedef struct old_head {
    uint32_t row[2], state, pair;
} old_head;

typedef struct old_link {
    uint32_t part[2], hash, next, shape_digest, sleep_digest;
    float friction, restitution, restitution_threshold, rolling_resistance;
} old_link;

typedef struct old_record2 {
    float normal[2], separation[2], base_a[2], base_b[2], span[2];
    uint32_t feature[2];
    float impulse[2], friction, rolling;
    float drift[2], turn_a, turn_b, slack, closing, extent_a, extent_b;
} old_record2;

typedef struct old_record3 {
    float normal[3];
    uint32_t first_feature;
    float separation[4], base_a[3], extent_a, base_b[3], extent_b;
    struct {
        float offset[3];
        uint32_t feature;
    } others[3];
    float drift[3], slack, turn_a[3], closing, turn_b[3], unused;
    float impulse[4], friction[3], twist, rolling[3], zero;
} old_record3;

typedef struct old_extras {
    float belt_a[3], mass_scale_a, belt_b[3], mass_scale_b, surface_velocity[3], unused;
} old_extras;

typedef struct old_request {
    uint64_t id, flags;
} old_request;

_Static_assert(sizeof(old_header) == 56 && sizeof(old_link) == 40 && sizeof(old_record2) == 96 &&
                   sizeof(old_record3) == 208,
               "format 1 is frozen");

// The bits of a body's flags, a request's, and a contact's state.
enum {
    OLD_LOCK_SHIFT = 2, // 6 bits, above the 2 of the type
    OLD_FORM_SHIFT = 8, // inverse mass, inverse inertia, angle and asleep, as in format 2
    OLD_FORGETS = 1 << 15,
    OLD_WAKING = 1 << 18,
    OLD_FAULT = 31 << 24,

    OLD_LIVE = 1 << 0,
    OLD_HAS_EXTRAS_BIT = 1 << 9,
    OLD_POINTS = 1 << 11,
    OLD_COLOUR_SHIFT = 24 // the colour + 1, or 0
};

// What each of the lower bits of a contact's state means. Bit 13 stood for both an impact and a deep overlap.
static const uint32_t OLD_STATE_BITS[OLD_COLOUR_SHIFT] = {0,
                                                          SAVED_FLIPPED,
                                                          SAVED_KEPT,
                                                          SAVED_GIVEN,
                                                          SAVED_STALE,
                                                          SAVED_FILTERED,
                                                          SAVED_OFF,
                                                          SAVED_SENSOR,
                                                          SAVED_BOUNCY,
                                                          SAVED_HAS_EXTRAS,
                                                          SAVED_UPDATED,
                                                          SAVED_POINTS,
                                                          SAVED_MULTI,
                                                          SAVED_IMPACT | SAVED_DEEP,
                                                          SAVED_HARD_HIT,
                                                          SAVED_RECYCLED,
                                                          SAVED_MATCHED,
                                                          2 * SAVED_MATCHED,
                                                          4 * SAVED_MATCHED,
                                                          8 * SAVED_MATCHED,
                                                          0,
                                                          SAVED_TOUCHING,
                                                          SAVED_TOGGLED,
                                                          SAVED_ON_TILE};

typedef struct old_snapshot {
    const uint8_t *bytes;
    old_header header;
    uint32_t element_bytes[OLD_ARRAY_COUNT];
    uint64_t offset[OLD_ARRAY_COUNT + 1]; // the last is that of the digest
} old_snapshot;

// The header is there, with 2 or 3 axes.
static old_snapshot lay_out(const uint8_t *bytes)
{
    old_snapshot old = {.bytes = bytes, .offset = {sizeof(old_header)}};
    memcpy(&old.header, bytes, sizeof old.header);
    const old_header *header = &old.header;
    const uint32_t axes = header->prefix.axes, motion_bytes = axes == 2 ? 16 : 32;
    uint32_t arrays[OLD_ARRAY_COUNT][2] = {
        [OLD_BODY_FLAGS] = {header->bodies, sizeof(uint32_t)},
        [OLD_ISLANDS] = {header->bodies, sizeof(uint32_t)},
        [OLD_HEADS] = {header->slots, sizeof(old_head)},
        [OLD_LINKS] = {header->slots, sizeof(old_link)},
        [OLD_RECORDS] = {header->slots, axes == 2 ? sizeof(old_record2) : sizeof(old_record3)},
        [OLD_EXTRAS] = {header->options & OLD_HAS_EXTRAS ? header->slots : 0, sizeof(old_extras)},
        [OLD_WORDS] = {header->options & OLD_HAS_WORDS ? header->slots : 0, sizeof(uint64_t)},
        [OLD_REQUESTS] = {header->requests, sizeof(old_request)},
        [OLD_FRAMES] = {header->bodies, motion_bytes},
        [OLD_RESTS] = {header->options & OLD_HAS_REST ? header->bodies : 0, motion_bytes},
        [OLD_IDS] = {header->bodies, sizeof(uint64_t)},
        [OLD_POSITIONS] = {header->bodies, abut_element_bytes(axes, SECTION_POSITION)}};
    for (uint32_t i = 0; i < OLD_INPUT_FIELDS; i++) {
        arrays[OLD_INPUT + i][0] = header->fields >> (OLD_FIELD_MASS + i) & 1 ? header->bodies : 0;
        arrays[OLD_INPUT + i][1] = abut_element_bytes(axes, SECTION_MASS + i);
    }
    for (uint32_t i = 0; i < OLD_ARRAY_COUNT; i++) {
        old.element_bytes[i] = arrays[i][1];
        old.offset[i + 1] = old.offset[i] + (uint64_t)arrays[i][0] * arrays[i][1];
    }
    return old;
}

static uint32_t count_of(const old_snapshot *old, old_array array)
{
    return (uint32_t)((old->offset[array + 1] - old->offset[array]) / old->element_bytes[array]);
}

static void read_element(const old_snapshot *old, old_array array, size_t index, void *to)
{
    memcpy(to, old->bytes + old->offset[array] + index * old->element_bytes[array],
           old->element_bytes[array]);
}

bool abut_digest_format1(const uint8_t *bytes, size_t length, uint64_t *digest)
{
    const old_snapshot old = lay_out(bytes);
    if (old.offset[OLD_ARRAY_COUNT] + sizeof *digest != length)
        return false;
    *digest = abut_digest(0, bytes, sizeof(old_header));
    for (uint32_t i = 0; i < OLD_ARRAY_COUNT; i++)
        for (uint64_t at = old.offset[i], end = old.offset[i + 1]; at < end; at += OLD_DIGEST_CHUNK)
            *digest = abut_digest(*digest, bytes + at,
                                  end - at < OLD_DIGEST_CHUNK ? (size_t)(end - at) : OLD_DIGEST_CHUNK);
    return true;
}

// A snapshot of format 2, as it is being filled.
typedef struct writer {
    uint32_t axes;
    uint8_t *at[SECTION_COUNT];
} writer;

static void write_element(writer *out, section_tag tag, const void *element)
{
    const size_t bytes = abut_element_bytes(out->axes, tag);
    memcpy(out->at[tag], element, bytes);
    out->at[tag] += bytes;
}

static void convert_body(const old_snapshot *old, size_t row, writer *out)
{
    const size_t half = out->axes == 2 ? 2 : 4;
    saved_body body;
    uint32_t flags = 0;
    double position[3];
    float values[8];
    read_element(old, OLD_IDS, row, &body.id);
    read_element(old, OLD_ISLANDS, row, &body.island);
    read_element(old, OLD_BODY_FLAGS, row, &flags);
    body.type = flags & 3;
    body.locks = flags >> OLD_LOCK_SHIFT & 63;
    body.flags = (uint16_t)((flags >> OLD_FORM_SHIFT & 15) | (flags & OLD_WAKING ? SAVED_WAKING : 0) |
                            (flags & OLD_FAULT ? SAVED_SET_ASIDE : 0));
    write_element(out, SECTION_BODIES, &body);
    read_element(old, OLD_POSITIONS, row, position);
    write_element(out, SECTION_POSITION, position);
    read_element(old, OLD_FRAMES, row, values);
    write_element(out, SECTION_ROTATION, values);
    write_element(out, SECTION_CENTRE_OFFSET, values + half);
    if (count_of(old, OLD_RESTS)) {
        read_element(old, OLD_RESTS, row, values);
        write_element(out, SECTION_REST_VELOCITY, values);
        write_element(out, SECTION_REST_SPIN, values + half);
        write_element(out, SECTION_REST_SECONDS, values + 2 * half - 1);
    }
    for (uint32_t i = 0; i < OLD_INPUT_FIELDS; i++)
        if (count_of(old, OLD_INPUT + i)) {
            read_element(old, OLD_INPUT + i, row, values);
            write_element(out, SECTION_MASS + i, values);
        }
}

static void convert_record2(const old_snapshot *from, size_t slot, saved_contact *contact, writer *out)
{
    old_record2 old;
    saved_manifold2 saved;
    read_element(from, OLD_RECORDS, slot, &old);
    contact->slack = old.slack;
    contact->extent[0] = old.extent_a;
    contact->extent[1] = old.extent_b;
    COPY_FIELD(saved.normal, old.normal);
    COPY_FIELD(saved.separation, old.separation);
    COPY_FIELD(saved.impulse, old.impulse);
    COPY_FIELD(saved.friction, old.friction);
    COPY_FIELD(saved.rolling, old.rolling);
    COPY_FIELD(saved.drift, old.drift);
    COPY_FIELD(saved.turn_a, old.turn_a);
    COPY_FIELD(saved.turn_b, old.turn_b);
    COPY_FIELD(saved.closing, old.closing);
    COPY_FIELD(saved.anchor_a, old.base_a);
    COPY_FIELD(saved.anchor_b, old.base_b);
    COPY_FIELD(saved.offset, old.span);
    COPY_FIELD(saved.feature, old.feature);
    if (contact->flags & SAVED_POINTS)
        write_element(out, SECTION_MANIFOLDS, &saved);
}

static void convert_record3(const old_snapshot *from, size_t slot, saved_contact *contact, writer *out)
{
    old_record3 old;
    saved_manifold3 saved;
    read_element(from, OLD_RECORDS, slot, &old);
    contact->slack = old.slack;
    contact->extent[0] = old.extent_a;
    contact->extent[1] = old.extent_b;
    COPY_FIELD(saved.normal, old.normal);
    COPY_FIELD(saved.separation, old.separation);
    COPY_FIELD(saved.impulse, old.impulse);
    COPY_FIELD(saved.friction, old.friction);
    COPY_FIELD(saved.rolling, old.rolling);
    COPY_FIELD(saved.drift, old.drift);
    COPY_FIELD(saved.turn_a, old.turn_a);
    COPY_FIELD(saved.turn_b, old.turn_b);
    COPY_FIELD(saved.closing, old.closing);
    COPY_FIELD(saved.anchor_a, old.base_a);
    COPY_FIELD(saved.anchor_b, old.base_b);
    COPY_FIELD(saved.twist, old.twist);
    COPY_FIELD(saved.feature[0], old.first_feature);
    for (size_t i = 0; i < 3; i++) {
        COPY_FIELD(saved.offset[i], old.others[i].offset);
        COPY_FIELD(saved.feature[i + 1], old.others[i].feature);
    }
    if (contact->flags & SAVED_POINTS)
        write_element(out, SECTION_MANIFOLDS, &saved);
}

static void convert_contact(const old_snapshot *old, size_t slot, const old_head *head, writer *out)
{
    old_link links;
    read_element(old, OLD_LINKS, slot, &links);
    const uint32_t colour = head->state >> OLD_COLOUR_SHIFT;
    saved_contact contact = {.body = {head->row[0], head->row[1]},
                             .part = {links.part[0], links.part[1]},
                             .colour = colour ? colour - 1 : ABUT_NO_COLOUR,
                             .shape_digest = links.shape_digest,
                             .sleep_digest = links.sleep_digest,
                             .friction = links.friction,
                             .restitution = links.restitution,
                             .restitution_threshold = links.restitution_threshold,
                             .rolling_resistance = links.rolling_resistance};
    for (uint32_t bit = 0; bit < OLD_COLOUR_SHIFT; bit++)
        contact.flags |= head->state >> bit & 1 ? OLD_STATE_BITS[bit] : 0;
    (out->axes == 2 ? convert_record2 : convert_record3)(old, slot, &contact, out);
    write_element(out, SECTION_CONTACTS, &contact);
    if (contact.flags & SAVED_HAS_EXTRAS) {
        old_extras extras;
        read_element(old, OLD_EXTRAS, slot, &extras);
        saved_extras saved = {.mass_scale = {extras.mass_scale_a, extras.mass_scale_b}};
        COPY_FIELD(saved.belt[0], extras.belt_a);
        COPY_FIELD(saved.belt[1], extras.belt_b);
        COPY_FIELD(saved.surface_velocity, extras.surface_velocity);
        write_element(out, SECTION_EXTRAS, &saved);
    }
    if (count_of(old, OLD_WORDS)) {
        uint64_t word = 0;
        read_element(old, OLD_WORDS, slot, &word);
        write_element(out, SECTION_WORDS, &word);
    }
}

static sections plan_sections(const old_snapshot *old)
{
    sections plan = {.count = {[SECTION_WORLD] = 1, [SECTION_REQUESTS] = old->header.requests}};
    for (section_tag tag = SECTION_BODIES; tag <= SECTION_GRAVITY_SCALE; tag++)
        plan.count[tag] = count_of(old, tag >= SECTION_MASS            ? OLD_INPUT + (tag - SECTION_MASS)
                                        : tag >= SECTION_REST_VELOCITY ? OLD_RESTS
                                                                       : OLD_IDS);
    for (size_t slot = 0; slot < old->header.slots; slot++) {
        old_head head;
        read_element(old, OLD_HEADS, slot, &head);
        if (!(head.state & OLD_LIVE))
            continue;
        plan.count[SECTION_CONTACTS]++;
        plan.count[SECTION_MANIFOLDS] += (head.state & OLD_POINTS) != 0;
        plan.count[SECTION_EXTRAS] += (head.state & OLD_HAS_EXTRAS_BIT) != 0;
    }
    plan.count[SECTION_WORDS] = count_of(old, OLD_WORDS) ? plan.count[SECTION_CONTACTS] : 0;
    abut_lay_out_sections(old->header.prefix.axes, &plan);
    return plan;
}

static void convert(const old_snapshot *old, writer *out)
{
    saved_world world = {.substep = old->header.substep};
    COPY_FIELD(world.gravity, old->header.gravity);
    write_element(out, SECTION_WORLD, &world);
    for (size_t i = 0; i < old->header.requests; i++) {
        old_request request;
        read_element(old, OLD_REQUESTS, i, &request);
        write_element(out, SECTION_REQUESTS,
                      &(saved_request){request.id, (request.flags & OLD_FORGETS) != 0});
    }
    for (size_t row = 0; row < old->header.bodies; row++)
        convert_body(old, row, out);
    for (size_t slot = 0; slot < old->header.slots; slot++) {
        old_head head;
        read_element(old, OLD_HEADS, slot, &head);
        if (head.state & OLD_LIVE)
            convert_contact(old, slot, &head, out);
    }
}

abut_status abut_convert_format1(const environment *env, const uint8_t **bytes, size_t *length,
                                 scope *scratch)
{
    TRY(abut_check_header_fits(env, *length, sizeof(old_header)));
    const old_snapshot old = lay_out(*bytes);
    uint64_t digest = 0;
    TRY(abut_check_length(env, *length, old.offset[OLD_ARRAY_COUNT] + sizeof digest));
    if (!abut_digest_format1(*bytes, *length, &digest) ||
        !same_bytes(&digest, *bytes + *length - sizeof digest, sizeof digest))
        return abut_refuse_corrupt(env, "its digest does not match");
    const sections plan = plan_sections(&old);
    if (plan.count[SECTION_EXTRAS] && !count_of(&old, OLD_EXTRAS))
        return abut_refuse_corrupt(env, "its contacts' flags do not agree with its header");

    uint8_t *converted = NULL;
    TRY(TAKE(scratch, converted, plan.bytes));
    writer out = {.axes = env->dimension->axes};
    for (section_tag tag = 0; tag < SECTION_COUNT; tag++)
        out.at[tag] = converted + plan.offset[tag];
    convert(&old, &out);
    abut_seal_snapshot(env, &plan, converted);
    *bytes = converted;
    *length = (size_t)plan.bytes;
    return ABUT_OK;
}

// Checks a snapshot before anything is changed: every count, index and flag that a tick would follow.
#include "format1.h"
#include "joints.h"
#include "tuning/physics.h"

static abut_status check_prefix(const environment *env, const uint8_t *bytes, size_t length, uint32_t *format)
{
    saved_prefix prefix;
    TRY(abut_check_header_fits(env, length, sizeof prefix));
    memcpy(&prefix, bytes, sizeof prefix);
    if (!same_bytes(prefix.magic, SNAPSHOT_MAGIC, sizeof prefix.magic) || prefix.format == 0)
        return abut_fail(env, ABUT_BAD_SNAPSHOT, "these bytes are not an Abut snapshot");
    if (prefix.format > SNAPSHOT_FORMAT)
        return abut_fail(env, ABUT_UNSUPPORTED,
                         "the snapshot is of a newer format, %u: this Abut reads up to %d", prefix.format,
                         SNAPSHOT_FORMAT);
    if (prefix.axes != env->dimension->axes || prefix.length_unit != env->length_unit)
        return abut_fail(env, ABUT_BAD_SNAPSHOT,
                         "the snapshot has dimension %u and length unit %g, and the solver %u and %g",
                         prefix.axes, prefix.length_unit, env->dimension->axes, env->length_unit);
    *format = prefix.format;
    return ABUT_OK;
}

static abut_status check_counts(const environment *env, const opened_snapshot *snapshot)
{
    const uint32_t *count = snapshot->sections.count, body_count = count[SECTION_BODIES];
    bool sound = count[SECTION_WORLD] == 1 && body_count <= ABUT_MAX_BODIES &&
                 count[SECTION_CONTACTS] < MAX_SLOTS && count[SECTION_REQUESTS] <= ABUT_MAX_PAIRS &&
                 count[SECTION_EXPANSIONS] <= ABUT_MAX_PAIRS &&
                 (count[SECTION_WORDS] == 0 || count[SECTION_WORDS] == count[SECTION_CONTACTS]) &&
                 count[SECTION_REST_VELOCITY] == count[SECTION_REST_SECONDS] &&
                 count[SECTION_REST_SPIN] == count[SECTION_REST_SECONDS];
    for (section_tag tag = SECTION_POSITION; tag <= SECTION_GRAVITY_SCALE; tag++)
        sound &= count[tag] == body_count || (count[tag] == 0 && tag > SECTION_CENTRE_OFFSET);
    for (section_tag tag = SECTION_LINEAR_DAMPING; tag <= SECTION_COLLIDERS; tag++)
        sound &= count[tag] == body_count || count[tag] == 0;
    sound &= (count[SECTION_SLEEP] == 0 || count[SECTION_SLEEP] == count[SECTION_CONTACTS]) &&
             count[SECTION_LOST_SHAPES] <= ABUT_MAX_PAIRS && count[SECTION_JOINTS] <= ABUT_MAX_PAIRS &&
             count[SECTION_REMOVED_JOINTS] <= ABUT_MAX_JOINTS;
    if (!sound)
        return abut_refuse_corrupt(env, "its sections' lengths do not agree, or are out of range");
    saved_world world;
    memcpy(&world, elements_of(snapshot, SECTION_WORLD), sizeof world);
    return in_range(world.substep, 0, 10) ? ABUT_OK : abut_refuse_corrupt(env, "its substep is out of range");
}

// What the check of the contacts needs to know of a body.
typedef struct body_facts {
    uint64_t id;
    uint32_t colours; // a bit for each that its contacts have, so far
    bool dynamic;
    bool set_aside; // then its contacts lose their colours anyway
} body_facts;

static abut_status check_bodies(const environment *env, const opened_snapshot *snapshot, body_facts *facts)
{
    const uint32_t count = snapshot->sections.count[SECTION_BODIES];
    bool sound = true;
    for (size_t i = 0; i < count; i++) {
        saved_body body;
        memcpy(&body, elements_of(snapshot, SECTION_BODIES) + i * sizeof body, sizeof body);
        const bool set_aside = body.flags & SAVED_SET_ASIDE,
                   dynamic = body.type == ABUT_DYNAMIC && !set_aside, asleep = body.flags & SAVED_ASLEEP,
                   waking = body.flags & SAVED_WAKING;
        facts[i] = (body_facts){body.id, 0, dynamic, set_aside};
        // An abandoned tick can leave a sleeper that changed its type, and has yet to wake.
        sound &= body.island < count && body.type <= (set_aside ? BODY_TYPE : ABUT_KINEMATIC) &&
                 body.locks <= BODY_LOCKS >> BODY_LOCK_SHIFT && (waking ? asleep : dynamic || !asleep) &&
                 (!(body.flags & SAVED_MOVING) || body.type == ABUT_KINEMATIC);
    }
    return sound ? ABUT_OK : abut_refuse_corrupt(env, "a body's island or flags are impossible");
}

// No dynamic body has a colour twice, and the first colours are for pairs of dynamic bodies alone.
static bool take_colour(body_facts *a, body_facts *b, uint32_t colour)
{
    if (colour >= ABUT_OVERFLOW_COLOUR || a->set_aside || b->set_aside)
        return colour <= ABUT_NO_COLOUR;
    const uint32_t bit = 1U << colour, taken = (a->dynamic ? a->colours : 0) | (b->dynamic ? b->colours : 0);
    a->colours |= bit;
    b->colours |= bit;
    return !(taken & bit) && (colour < DYNAMIC_COLOURS) == (a->dynamic && b->dynamic);
}

static abut_status check_contacts(const environment *env, const opened_snapshot *snapshot, body_facts *facts)
{
    const uint32_t *count = snapshot->sections.count;
    uint32_t manifolds = 0, extras = 0;
    for (size_t i = 0; i < count[SECTION_CONTACTS]; i++) {
        saved_contact contact;
        memcpy(&contact, elements_of(snapshot, SECTION_CONTACTS) + i * sizeof contact, sizeof contact);
        if (contact.body[0] >= count[SECTION_BODIES] || contact.body[1] >= count[SECTION_BODIES] ||
            facts[contact.body[0]].id >= facts[contact.body[1]].id ||
            !(contact.colour == MERGED_COLOUR
                  ? contact.flags & SAVED_LEAF
                  : take_colour(&facts[contact.body[0]], &facts[contact.body[1]], contact.colour)))
            return abut_refuse_corrupt(env, "a contact's bodies or colour are impossible");
        manifolds += (contact.flags & SAVED_POINTS) != 0;
        extras += (contact.flags & SAVED_HAS_EXTRAS) != 0;
    }
    if (manifolds != count[SECTION_MANIFOLDS] || extras != count[SECTION_EXTRAS] ||
        (count[SECTION_GAPS] && count[SECTION_GAPS] != count[SECTION_CONTACTS] - manifolds))
        return abut_refuse_corrupt(env, "its contacts' flags do not agree with its sections");
    return ABUT_OK;
}

abut_status abut_open_snapshot(const environment *env, const uint8_t *bytes, size_t length, scope *scratch,
                               opened_snapshot *opened)
{
    uint32_t format = 0;
    TRY(check_prefix(env, bytes, length, &format));
    if (format == 1)
        TRY(abut_convert_format1(env, &bytes, &length, scratch));
    opened->bytes = bytes;
    TRY(abut_find_sections(env, bytes, length, &opened->sections));
    TRY(check_counts(env, opened));
    if (!abut_are_sound_expansions(env, elements_of(opened, SECTION_EXPANSIONS),
                                   opened->sections.count[SECTION_EXPANSIONS]))
        return abut_refuse_corrupt(env, "the region of a composite pair is impossible");
    if (!abut_are_sound_joints(env, opened))
        return abut_refuse_corrupt(env, "a joint has a value that is out of range");
    scope inner = *scratch;
    body_facts *facts = NULL;
    TRY(TAKE(&inner, facts, opened->sections.count[SECTION_BODIES]));
    TRY(check_bodies(env, opened, facts));
    return check_contacts(env, opened, facts);
}

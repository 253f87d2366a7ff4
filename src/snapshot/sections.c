#include "sections.h"
#include "base/digest.h"

uint32_t abut_element_bytes(uint32_t axes, section_tag tag)
{
    enum {
        FLOAT = sizeof(float)
    };
    // In 2D, and in 3D.
    static const uint16_t bytes[SECTION_COUNT][2] = {
        [SECTION_WORLD] = {sizeof(saved_world), sizeof(saved_world)},
        [SECTION_REQUESTS] = {sizeof(saved_request), sizeof(saved_request)},
        [SECTION_BODIES] = {sizeof(saved_body), sizeof(saved_body)},
        [SECTION_POSITION] = {2 * sizeof(double), 3 * sizeof(double)},
        [SECTION_ROTATION] = {2 * FLOAT, 4 * FLOAT},
        [SECTION_CENTRE_OFFSET] = {2 * FLOAT, 3 * FLOAT},
        [SECTION_REST_VELOCITY] = {2 * FLOAT, 3 * FLOAT},
        [SECTION_REST_SPIN] = {FLOAT, 3 * FLOAT},
        [SECTION_REST_SECONDS] = {FLOAT, FLOAT},
        [SECTION_MASS] = {FLOAT, FLOAT},
        [SECTION_INERTIA] = {FLOAT, 6 * FLOAT},
        [SECTION_CENTRE] = {2 * FLOAT, 3 * FLOAT},
        [SECTION_FORCE] = {2 * FLOAT, 3 * FLOAT},
        [SECTION_TORQUE] = {FLOAT, 3 * FLOAT},
        [SECTION_GRAVITY_SCALE] = {FLOAT, FLOAT},
        [SECTION_CONTACTS] = {sizeof(saved_contact), sizeof(saved_contact)},
        [SECTION_MANIFOLDS] = {sizeof(saved_manifold2), sizeof(saved_manifold3)},
        [SECTION_EXTRAS] = {sizeof(saved_extras), sizeof(saved_extras)},
        [SECTION_WORDS] = {sizeof(uint64_t), sizeof(uint64_t)},
        [SECTION_EXPANSIONS] = {sizeof(saved_expansion), sizeof(saved_expansion)},
        [SECTION_GAPS] = {sizeof(saved_gap), sizeof(saved_gap)},
        [SECTION_LINEAR_DAMPING] = {FLOAT, FLOAT},
        [SECTION_ANGULAR_DAMPING] = {FLOAT, FLOAT},
        [SECTION_ANGLE] = {FLOAT, FLOAT},
        [SECTION_GIVEN_ROTATION] = {2 * FLOAT, 4 * FLOAT},
        [SECTION_COLLIDERS] = {2 * sizeof(uint32_t), 2 * sizeof(uint32_t)},
        [SECTION_SLEEP] = {sizeof(saved_sleep), sizeof(saved_sleep)},
        [SECTION_LOST_SHAPES] = {sizeof(saved_shape), sizeof(saved_shape)},
        [SECTION_JOINTS] = {sizeof(saved_joint), sizeof(saved_joint)},
        [SECTION_REMOVED_JOINTS] = {sizeof(uint64_t), sizeof(uint64_t)}};
    return bytes[tag][axes - 2];
}

void abut_lay_out_sections(uint32_t axes, sections *sections)
{
    uint64_t at = sizeof(saved_header);
    for (section_tag tag = 0; tag < SECTION_COUNT; tag++) {
        at += sections->count[tag] ? sizeof(saved_section) : 0;
        sections->offset[tag] = at;
        at += (uint64_t)sections->count[tag] * abut_element_bytes(axes, tag);
    }
    sections->bytes = at + sizeof(uint64_t);
}

void abut_seal_snapshot(const environment *env, const sections *sections, uint8_t *snapshot)
{
    const uint32_t axes = env->dimension->axes;
    const saved_header header = {{SNAPSHOT_MAGIC, SNAPSHOT_FORMAT, axes, env->length_unit}, sections->bytes};
    memcpy(snapshot, &header, sizeof header);
    for (section_tag tag = 0; tag < SECTION_COUNT; tag++) {
        const saved_section section = {tag, abut_element_bytes(axes, tag), sections->count[tag]};
        if (section.count)
            memcpy(snapshot + sections->offset[tag] - sizeof section, &section, sizeof section);
    }
    const size_t digested = (size_t)sections->bytes - sizeof(uint64_t);
    const uint64_t digest = abut_digest(0, snapshot, digested);
    memcpy(snapshot + digested, &digest, sizeof digest);
}

abut_status abut_refuse_corrupt(const environment *env, const char *what)
{
    return abut_fail(env, ABUT_BAD_SNAPSHOT, "the snapshot is corrupt: %s", what);
}

abut_status abut_check_header_fits(const environment *env, size_t bytes, size_t header_bytes)
{
    if (bytes < header_bytes)
        return abut_fail(env, ABUT_BAD_SNAPSHOT, "the snapshot is truncated: %u bytes do not hold its header",
                         (uint32_t)bytes);
    return ABUT_OK;
}

abut_status abut_check_length(const environment *env, size_t bytes, uint64_t expected)
{
    if (bytes != expected)
        return abut_fail(env, ABUT_BAD_SNAPSHOT,
                         "the snapshot is %s: it has %llu bytes, and its header calls for %llu",
                         bytes < expected ? "truncated" : "corrupt", (unsigned long long)bytes,
                         (unsigned long long)expected);
    return ABUT_OK;
}

abut_status abut_find_sections(const environment *env, const uint8_t *snapshot, size_t bytes,
                               sections *sections)
{
    saved_header header;
    uint64_t digest = 0;
    TRY(abut_check_header_fits(env, bytes, sizeof header + sizeof digest));
    memcpy(&header, snapshot, sizeof header);
    TRY(abut_check_length(env, bytes, header.bytes));
    const size_t end = bytes - sizeof digest;
    memcpy(&digest, snapshot + end, sizeof digest);
    if (end % sizeof(uint32_t) != 0 || digest != abut_digest(0, snapshot, end))
        return abut_refuse_corrupt(env, "its digest does not match");

    *sections = (struct sections){.bytes = bytes};
    uint64_t at = sizeof header;
    for (uint32_t least_tag = 0; at + sizeof(saved_section) <= end;) {
        saved_section section;
        memcpy(&section, snapshot + at, sizeof section);
        if (section.tag >= SECTION_COUNT)
            return abut_fail(env, ABUT_UNSUPPORTED,
                             "the snapshot is from a newer Abut: this one has no section %u", section.tag);
        if (section.tag < least_tag ||
            section.element_bytes != abut_element_bytes(env->dimension->axes, section.tag))
            return abut_refuse_corrupt(env, "a section is out of order, or its elements have the wrong size");
        sections->count[section.tag] = section.count;
        sections->offset[section.tag] = at + sizeof section;
        at += sizeof section + (uint64_t)section.count * section.element_bytes;
        least_tag = section.tag + 1;
    }
    return at == end ? ABUT_OK : abut_refuse_corrupt(env, "its sections do not fill it");
}

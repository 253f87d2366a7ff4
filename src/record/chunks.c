#include "chunks.h"
#include "base/digest.h"

#include <inttypes.h>
#include <string.h>

static abut_status check_header(const environment *env, const uint8_t *bytes, size_t length,
                                recording_header *header)
{
    if (length == 0)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "the recording is empty");
    if (memcmp(bytes, RECORDING_MAGIC, length < sizeof header->magic ? length : sizeof header->magic) != 0)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "this is not a recording: it does not start with \"%s\"",
                         RECORDING_MAGIC);
    if (length < sizeof *header)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "the recording is cut off within its header");
    memcpy(header, bytes, sizeof *header);
    if (header->digest != abut_digest(0, header, offsetof(recording_header, digest)))
        return abut_fail(env, ABUT_BAD_ARGUMENT,
                         "the recording is damaged: its header's digest does not match");
    if (header->format > RECORDING_FORMAT)
        return abut_fail(env, ABUT_UNSUPPORTED,
                         "the recording has format %" PRIu32 ", from Abut %" PRIu32 ".%" PRIu32 ".%" PRIu32
                         ", and Abut %s reads up to format %d",
                         header->format, header->version[0], header->version[1], header->version[2],
                         VERSION_TEXT, RECORDING_FORMAT);
    if (header->format == 0 || (header->axes != 2 && header->axes != 3) ||
        !is_length_unit(header->length_unit))
        return abut_fail(env, ABUT_BAD_ARGUMENT,
                         "the recording is damaged: its format, dimension or length unit cannot be");
    return ABUT_OK;
}

// Null for a chunk that is sound, or is not all there.
static const char *find_damage(const uint8_t *bytes, size_t length, size_t at, chunk_header *chunk,
                               bool *is_cut)
{
    *is_cut = length - at < sizeof *chunk;
    if (*is_cut)
        return NULL;
    memcpy(chunk, bytes + at, sizeof *chunk);
    if (chunk->header_digest != abut_digest(at, chunk, offsetof(chunk_header, header_digest)))
        return "the digest of a chunk's header does not match";
    if (chunk->bytes != padded(chunk->bytes) || chunk->end > ENDS_RECORDING ||
        chunk->shape_entries > ABUT_MAX_SHAPES)
        return "a chunk's header has a value that cannot be";
    *is_cut = chunk->bytes > length - at - sizeof *chunk;
    if (!*is_cut && chunk->digest != abut_digest(0, bytes + at + sizeof *chunk, (size_t)chunk->bytes))
        return "the digest of a chunk does not match";
    return NULL;
}

abut_status abut_check_chunks(const environment *env, const uint8_t *bytes, size_t length,
                              checked_recording *checked)
{
    *checked = (checked_recording){.length = sizeof checked->header};
    TRY(check_header(env, bytes, length, &checked->header));
    const char *damage = NULL;
    uint32_t last_end = ENDS_NOTHING;
    bool is_cut = false;
    while (last_end != ENDS_RECORDING && checked->ticks < UINT32_MAX - 1) {
        chunk_header chunk = {0};
        damage = find_damage(bytes, length, checked->length, &chunk, &is_cut);
        if (damage || is_cut)
            break;
        last_end = chunk.end;
        checked->length += sizeof chunk + (size_t)chunk.bytes;
        checked->ticks += chunk.end == ENDS_TICK;
        if (chunk.shape_entries > checked->shape_entries)
            checked->shape_entries = chunk.shape_entries;
    }
    checked->ticks += last_end == ENDS_INPUT;
    if (!damage && !is_cut && checked->length < length)
        damage = "more bytes follow its end";
    checked->end = damage ? ABUT_RECORDING_DAMAGED : is_cut ? ABUT_RECORDING_CUT_OFF : ABUT_RECORDING_WHOLE;
    if (damage)
        (void)abut_fail(env, ABUT_OK,
                        "the recording is damaged after tick %" PRIu32 ", from byte %" PRIu64 ": %s",
                        checked->ticks, (uint64_t)checked->length, damage);
    else if (is_cut)
        (void)abut_fail(env, ABUT_OK, "the recording is cut off %s tick %" PRIu32 ", at byte %" PRIu64,
                        last_end == ENDS_INPUT ? "within" : "after", checked->ticks, (uint64_t)length);
    return ABUT_OK;
}

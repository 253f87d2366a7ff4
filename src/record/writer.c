#include "writer.h"
#include "base/vector.h"
#include "tuning/recording.h"

#include <inttypes.h>

typedef struct remembered {
    uint64_t bytes, offset; // of an array, and of its elements in the recording
} remembered;

enum {
    REMEMBERED_WORDS = sizeof(remembered) / sizeof(uint64_t)
};

static void release_memory(array_memory *memory, const environment *env)
{
    RELEASE(env, memory->words);
    abut_release_ids(&memory->by_digest, env);
    memory->used = 0;
}

void abut_release_writer(writer *writer)
{
    RELEASE(&writer->env, writer->chunk);
    release_memory(&writer->now, &writer->env);
    release_memory(&writer->last, &writer->env);
}

// The memory goes back at once, since the simulation may need it.
bool abut_note_status(writer *writer, abut_status status)
{
    if (writer->status == ABUT_OK && status != ABUT_OK) {
        writer->status = status;
        abut_release_writer(writer);
    }
    return writer->status == ABUT_OK;
}

static void hand_over(writer *writer, const void *bytes, size_t length)
{
    const size_t taken = writer->write(writer->user, bytes, length);
    if (taken != length)
        (void)abut_note_status(writer, abut_fail(&writer->env, ABUT_WRITE_FAILED,
                                                 "its callback took %" PRIu64 " of %" PRIu64 " bytes",
                                                 (uint64_t)taken, (uint64_t)length));
    writer->written += length;
}

void abut_open_writer(writer *writer, const environment *env, abut_write_fn write, void *user)
{
    memset(writer, 0, sizeof *writer);
    writer->env = *env;
    writer->env.message = &writer->message;
    writer->write = write;
    writer->user = user;
    writer->length = sizeof(chunk_header);
    recording_header header = {.format = RECORDING_FORMAT,
                               .version = {ABUT_VERSION_MAJOR, ABUT_VERSION_MINOR, ABUT_VERSION_PATCH},
                               .axes = env->dimension->axes,
                               .length_unit = env->length_unit};
    memcpy(header.magic, RECORDING_MAGIC, sizeof header.magic);
    header.digest = abut_digest(0, &header, offsetof(recording_header, digest));
    if (abut_note_status(writer, RESERVE(&writer->env, writer->chunk, writer->length)))
        hand_over(writer, &header, sizeof header);
}

uint8_t *abut_put_room(writer *writer, uint64_t bytes)
{
    const uint64_t end = writer->length + padded(bytes);
    if (writer->status != ABUT_OK || !abut_note_status(writer, RESERVE(&writer->env, writer->chunk, end)))
        return NULL;
    uint8_t *room = writer->chunk.items + writer->length;
    memset(room + bytes, 0, (size_t)(padded(bytes) - bytes));
    writer->length = (size_t)end;
    return room;
}

void abut_put_bytes(writer *writer, const void *from, size_t bytes)
{
    uint8_t *room = abut_put_room(writer, bytes);
    if (room && bytes)
        memcpy(room, from, bytes);
}

static uint64_t words_of_array(uint64_t bytes) { return REMEMBERED_WORDS + (bytes + 7) / 8; }

void *abut_array_room(writer *writer, uint64_t bytes)
{
    array_memory *now = &writer->now;
    if (writer->status != ABUT_OK ||
        !abut_note_status(writer, RESERVE(&writer->env, now->words, now->used + words_of_array(bytes))) ||
        !abut_note_status(writer, abut_reserve_ids(&now->by_digest, &writer->env, 1)))
        return NULL;
    return now->words.items + now->used + REMEMBERED_WORDS;
}

// The offset of an array with just these bytes, or 0.
static uint64_t recall(const array_memory *memory, uint64_t digest, const uint8_t *elements, size_t bytes)
{
    const uint32_t at = find_id(&memory->by_digest, digest);
    if (at == NONE)
        return 0;
    remembered old;
    memcpy(&old, memory->words.items + at, sizeof old);
    return old.bytes == bytes && same_bytes(memory->words.items + at + REMEMBERED_WORDS, elements, bytes)
               ? old.offset
               : 0;
}

// Gives the offset of an equal array of this tick or the last, or 0 if the new one is to be written next.
static uint64_t remember(writer *writer, const uint8_t *elements, size_t bytes)
{
    array_memory *now = &writer->now;
    const uint64_t digest = abut_digest(0, elements, bytes & ~(size_t)3);
    uint64_t earlier = recall(now, digest, elements, bytes);
    if (earlier || now->used >= NONE)
        return earlier;
    earlier = recall(&writer->last, digest, elements, bytes);
    const remembered own = {bytes, earlier ? earlier : writer->written + writer->length + sizeof(uint32_t)};
    memcpy(now->words.items + now->used, &own, sizeof own);
    put_id(&now->by_digest, digest, (uint32_t)now->used);
    now->used += (size_t)words_of_array(bytes);
    return earlier;
}

void abut_put_array(writer *writer, uint32_t format, size_t bytes)
{
    if (writer->status != ABUT_OK)
        return;
    const uint8_t *elements =
        (const uint8_t *)(writer->now.words.items + writer->now.used + REMEMBERED_WORDS);
    const uint64_t earlier = bytes < LEAST_REPEATED_BYTES ? 0 : remember(writer, elements, bytes);
    put_word(writer, format | (earlier ? ARRAY_REPEATS : 0));
    if (earlier)
        put_wide(writer, earlier);
    else
        abut_put_bytes(writer, elements, bytes);
}

void abut_age_arrays(writer *writer)
{
    const array_memory oldest = writer->last;
    writer->last = writer->now;
    writer->now = oldest;
    writer->now.used = 0;
    clear_ids(&writer->now.by_digest);
}

void abut_end_chunk(writer *writer, chunk_end end)
{
    if (writer->status != ABUT_OK)
        return;
    const size_t length = writer->length, bytes = length - sizeof(chunk_header);
    chunk_header header = {bytes, abut_digest(0, writer->chunk.items + sizeof header, bytes), end,
                           writer->shape_entries, 0};
    header.header_digest = abut_digest(writer->written, &header, offsetof(chunk_header, header_digest));
    memcpy(writer->chunk.items, &header, sizeof header);
    writer->length = sizeof header;
    hand_over(writer, writer->chunk.items, length);
}

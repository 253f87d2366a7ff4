// A stable radix sort by contact key, over only the bytes in which the keys differ.
#include "sort.h"
#include "tuning/speed.h"

#include <string.h>

enum {
    KEY_WORDS = 6,

    DIGITS = 256
};

static bool precedes(const contact_key *a, const contact_key *b)
{
    if (a->id[0] != b->id[0])
        return a->id[0] < b->id[0];
    if (a->id[1] != b->id[1])
        return a->id[1] < b->id[1];
    return a->part[0] != b->part[0] ? a->part[0] < b->part[0] : a->part[1] < b->part[1];
}

bool abut_precedes(const void *context, key_fn find_key, uint32_t item, uint32_t other)
{
    const contact_key own = find_key(context, item), key = find_key(context, other);
    return precedes(&own, &key);
}

// From the least significant word up.
static uint32_t key_word(const contact_key *key, uint32_t word)
{
    return word < 2 ? key->part[1 - word] : (uint32_t)(key->id[word < 4] >> (word % 2 * 32));
}

static void insertion_sort(const void *context, key_fn find_key, uint32_t *items, uint32_t count)
{
    contact_key keys[SHORT_LIST];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t item = items[i];
        const contact_key key = find_key(context, item);
        uint32_t at = i;
        for (; at > 0 && precedes(&key, &keys[at - 1]); at--) {
            keys[at] = keys[at - 1];
            items[at] = items[at - 1];
        }
        keys[at] = key;
        items[at] = item;
    }
}

// Items, and a word of each one's key.
typedef struct keyed {
    uint32_t *word, *item;
} keyed;

static void sort_by_digit(keyed from, keyed to, uint32_t count, uint32_t shift)
{
    uint32_t start[DIGITS] = {0};
    for (uint32_t i = 0; i < count; i++)
        start[from.word[i] >> shift & (DIGITS - 1)]++;
    for (uint32_t digit = 0, sum = 0; digit < DIGITS; digit++) {
        const uint32_t size = start[digit];
        start[digit] = sum;
        sum += size;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t word = from.word[i], target = start[word >> shift & (DIGITS - 1)]++;
        to.word[target] = word;
        to.item[target] = from.item[i];
    }
}

// The words are at the start of `room`. Gives where they are once sorted.
static const uint32_t *sort_by_word(uint32_t *items, uint32_t count, uint32_t *room, uint32_t varying)
{
    uint32_t *spare_words = room + count;
    keyed from = {room, items}, to = {spare_words, spare_words + count};
    for (uint32_t shift = 0; shift < 32; shift += 8)
        if (varying >> shift & (DIGITS - 1)) {
            const keyed spare = from;
            sort_by_digit(from, to, count, shift);
            from = to;
            to = spare;
        }
    memmove(items, from.item, count * sizeof *items);
    return from.word;
}

static contact_key varying_bits(const void *context, key_fn find_key, const uint32_t *items, uint32_t count)
{
    const contact_key first = find_key(context, items[0]);
    contact_key varying = {0};
    for (uint32_t i = 1; i < count; i++) {
        const contact_key key = find_key(context, items[i]);
        for (uint32_t side = 0; side < 2; side++) {
            varying.id[side] |= key.id[side] ^ first.id[side];
            varying.part[side] |= key.part[side] ^ first.part[side];
        }
    }
    return varying;
}

static void sort_by_whole_key(const void *context, key_fn find_key, uint32_t *items, uint32_t count,
                              uint32_t *room)
{
    if (count <= SHORT_LIST) {
        insertion_sort(context, find_key, items, count);
        return;
    }
    const contact_key varying = varying_bits(context, find_key, items, count);
    for (uint32_t word = 0; word < KEY_WORDS; word++) {
        if (!key_word(&varying, word))
            continue;
        for (uint32_t i = 0; i < count; i++) {
            const contact_key key = find_key(context, items[i]);
            room[i] = key_word(&key, word);
        }
        (void)sort_by_word(items, count, room, key_word(&varying, word));
    }
}

// The first id settles most of the order. Only items that tie on it have their whole keys fetched.
void abut_sort(const void *context, key_fn find_key, uint32_t *items, uint32_t count, uint32_t *room,
               uint64_t varying)
{
    if (count <= SHORT_LIST || varying > UINT32_MAX) {
        sort_by_whole_key(context, find_key, items, count, room);
        return;
    }
    // Sorting a tie takes 3 words an item, so it never reaches these.
    uint32_t *ids = room + (SORT_ROOM - 1) * (size_t)count;
    memcpy(ids, sort_by_word(items, count, room, (uint32_t)varying), count * sizeof *ids);
    for (uint32_t begin = 0, end = 1; end <= count; end++)
        if (end == count || ids[end] != ids[begin]) {
            if (end - begin > 1)
                sort_by_whole_key(context, find_key, items + begin, end - begin, room);
            begin = end;
        }
}

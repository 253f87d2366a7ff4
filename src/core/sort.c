// A stable radix sort by contact key, over only the bytes in which the keys differ.
#include "state.h"

enum {
    KEY_WORDS = 6,
    SHORT_LIST = 24,
    DIGITS = 256
};

typedef struct keyed {
    uint32_t word, item;
} keyed;

// From the least significant word up.
static uint32_t key_word(const contact_key *key, uint32_t word)
{
    return word < 2 ? key->part[1 - word] : (uint32_t)(key->id[word < 4] >> (word % 2 * 32));
}

static void insertion_sort(const abut_solver *solver, key_fn find_key, uint32_t *items, uint32_t count)
{
    contact_key keys[SHORT_LIST];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t item = items[i];
        const contact_key key = find_key(solver, item);
        uint32_t at = i;
        for (; at > 0 && precedes(&key, &keys[at - 1]); at--) {
            keys[at] = keys[at - 1];
            items[at] = items[at - 1];
        }
        keys[at] = key;
        items[at] = item;
    }
}

static void sort_by_digit(const keyed *from, keyed *to, uint32_t count, uint32_t shift)
{
    uint32_t start[DIGITS] = {0};
    for (uint32_t i = 0; i < count; i++)
        start[from[i].word >> shift & (DIGITS - 1)]++;
    for (uint32_t digit = 0, sum = 0; digit < DIGITS; digit++) {
        const uint32_t size = start[digit];
        start[digit] = sum;
        sum += size;
    }
    for (uint32_t i = 0; i < count; i++)
        to[start[from[i].word >> shift & (DIGITS - 1)]++] = from[i];
}

static contact_key varying_bits(const abut_solver *solver, key_fn find_key, const uint32_t *items,
                                uint32_t count)
{
    const contact_key first = find_key(solver, items[0]);
    contact_key varying = {0};
    for (uint32_t i = 1; i < count; i++) {
        const contact_key key = find_key(solver, items[i]);
        for (uint32_t side = 0; side < 2; side++) {
            varying.id[side] |= key.id[side] ^ first.id[side];
            varying.part[side] |= key.part[side] ^ first.part[side];
        }
    }
    return varying;
}

void abut_sort(const abut_solver *solver, key_fn find_key, uint32_t *items, uint32_t count, uint32_t *scratch)
{
    if (count <= SHORT_LIST) {
        insertion_sort(solver, find_key, items, count);
        return;
    }
    const contact_key varying = varying_bits(solver, find_key, items, count);
    for (uint32_t word = 0; word < KEY_WORDS; word++) {
        const uint32_t bits = key_word(&varying, word);
        keyed *from = (keyed *)scratch, *to = from + count;
        for (uint32_t i = 0; bits && i < count; i++) {
            const contact_key key = find_key(solver, items[i]);
            from[i] = (keyed){key_word(&key, word), items[i]};
        }
        for (uint32_t shift = 0; shift < 32; shift += 8)
            if (bits >> shift & (DIGITS - 1)) {
                keyed *spare = from;
                sort_by_digit(from, to, count, shift);
                from = to;
                to = spare;
            }
        for (uint32_t i = 0; bits && i < count; i++)
            items[i] = from[i].item;
    }
}

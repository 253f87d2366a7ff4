// A culled pair is one whose shapes cannot meet in this tick, on the paths that they have as it begins. It
// has a report, but no contact unless something calls for one: a hard hit, an edit, or what its contact
// holds.
#ifndef ABUT_CONTACTS_CULLED_H
#define ABUT_CONTACTS_CULLED_H

#include "contacts.h"

enum {
    WORD_BITS = 32
};

static inline uint32_t words_for(uint32_t bits) { return (bits + WORD_BITS - 1) / WORD_BITS; }

static inline bool has_bit(const uint32_t *bits, uint32_t index)
{
    return bits[index / WORD_BITS] >> index % WORD_BITS & 1;
}

// The bits of the pairs from `first` on, which is a multiple of WORD_BITS.
static inline uint32_t culled_bits(const pairs *pairs, uint32_t first)
{
    return first < pairs->tested ? pairs->culled.items[first / WORD_BITS] : 0;
}

static inline bool is_culled(const pairs *pairs, uint32_t pair)
{
    return culled_bits(pairs, pair - pair % WORD_BITS) >> pair % WORD_BITS & 1;
}

static inline void unmark_culled(pairs *pairs, uint32_t pair)
{
    if (!is_culled(pairs, pair))
        return;
    pairs->culled.items[pair / WORD_BITS] &= ~(1U << pair % WORD_BITS);
    pairs->culled_count--;
}

// Takes a bit for each of the first `tested` pairs, and zeros up to a whole word. `tested` may be 0.
abut_status abut_mark_culled(pairs *pairs, const uint32_t *bits, uint32_t tested);

// A contact that is touching has an end event to come, with its report's index, and one with a word must keep
// that.
static inline bool must_last(const contacts *contacts, uint32_t slot)
{
    return (state_of(contacts, slot) & (CONTACT_TOUCHING | CONTACT_TOGGLED)) != 0 ||
           (contacts->word.items && contacts->word.items[slot]);
}

// Lists in pairs.spared the culled pairs of such contacts among `absent`, and perhaps a few more.
abut_status abut_find_spared(pairs *pairs, const contacts *contacts, slot_list absent);

// Takes the manifolds and colours from the spared contacts, so that being spared changes no motion.
void abut_empty_spared(const pairs *pairs, contacts *contacts);

#endif

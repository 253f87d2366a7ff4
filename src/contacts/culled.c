#include "culled.h"
#include "state.h"
#include "tuning/speed.h"

abut_status abut_mark_culled(pairs *pairs, const uint32_t *bits, uint32_t tested)
{
    const uint32_t words = words_for(tested);
    uint32_t count = 0;
    for (uint32_t i = 0; i < words; i++)
        count += count_bits(bits[i]);
    if (count > 0)
        TRY(RESERVE(pairs->env, pairs->culled, words));
    pairs->changed = pairs->changed || count != pairs->culled_count ||
                     (count > 0 && (tested != pairs->tested ||
                                    !same_bytes(bits, pairs->culled.items, words * sizeof *bits)));
    if (count > 0)
        memcpy(pairs->culled.items, bits, words * sizeof *bits);
    pairs->tested = count > 0 ? tested : 0;
    pairs->culled_count = count;
    return ABUT_OK;
}

// Of two rows in either order. The filter is of bytes, and a key is one bit of one of them.
static uint32_t hash_rows(uint32_t a, uint32_t b) { return ((a + 1) * (b + 1) + (a ^ b)) * 0x9e3779b1U; }
static uint32_t byte_of(uint32_t hash) { return hash >> (32 - SPARED_FILTER_BITS); }
static uint32_t bit_of(uint32_t hash) { return hash >> (29 - SPARED_FILTER_BITS) & 7; }

abut_status abut_find_spared(pairs *pairs, const contacts *contacts, slot_list absent)
{
    uint8_t filter[1 << SPARED_FILTER_BITS] = {0}, any = 0;
    for (uint32_t i = 0; i < absent.count; i++) {
        const uint32_t *row = contacts->head.items[absent.slot[i]].row;
        const uint8_t lasts = must_last(contacts, absent.slot[i]);
        const uint32_t hash = hash_rows(row[0], row[1]);
        filter[byte_of(hash)] |= (uint8_t)(lasts << bit_of(hash));
        any |= lasts;
    }
    TRY(RESERVE(pairs->env, pairs->spared, pairs->tested + 1));
    const uint32_t *a = pairs->row[0].items, *b = pairs->row[1].items;
    uint32_t *spared = pairs->spared.items, count = 0;
    for (uint32_t first = 0; any && first < pairs->tested; first += WORD_BITS)
        for (uint32_t bits = culled_bits(pairs, first); bits; bits &= bits - 1) {
            const uint32_t pair = first + lowest_bit(bits);
            const uint32_t hash = hash_rows(a[pair], b[pair]);
            if (filter[byte_of(hash)] >> bit_of(hash) & 1)
                spared[count++] = pair;
        }
    pairs->spared_count = count;
    return ABUT_OK;
}

void abut_empty_spared(const pairs *pairs, contacts *contacts)
{
    for (uint32_t i = 0; i < pairs->spared_count; i++) {
        const uint32_t slot = pairs->slot.items[pairs->spared.items[i]];
        if (!slot)
            continue;
        abut_clear_manifold(contacts, slot);
        set_state(contacts, slot, (state_of(contacts, slot) & ~(uint32_t)CONTACT_COLOUR) | CONTACT_STALE);
    }
}

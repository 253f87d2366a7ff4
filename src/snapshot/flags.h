// Between the solver's flags, which are free to change, and the stored ones, which are not.
#ifndef ABUT_SNAPSHOT_FLAGS_H
#define ABUT_SNAPSHOT_FLAGS_H

#include "bodies/lasting.h"
#include "contacts/contacts.h"
#include "format2.h"

// The two lists of flags that mean the same, in the same order.
typedef struct flag_map {
    uint32_t own[24], saved[24];
} flag_map;

static const flag_map BODY_FLAG_MAP = {
    {BODY_INVERSE_MASS, BODY_INVERSE_INERTIA, BODY_HAS_ANGLE, BODY_ASLEEP, BODY_WAKING, BODY_FAULT,
     BODY_STATIONARY, BODY_MOVING, BODY_DISTURBED},
    {SAVED_INVERSE_MASS, SAVED_INVERSE_INERTIA, SAVED_HAS_ANGLE, SAVED_ASLEEP, SAVED_WAKING, SAVED_SET_ASIDE,
     SAVED_STATIONARY, SAVED_MOVING, SAVED_DISTURBED}};

// CONTACT_COUPLED is not among them, since every new schedule gives it afresh.
static const flag_map CONTACT_FLAG_MAP = {
    {CONTACT_FLIPPED,
     CONTACT_KEPT,
     CONTACT_GIVEN,
     CONTACT_STALE,
     CONTACT_FILTERED,
     CONTACT_OFF,
     CONTACT_SENSOR,
     CONTACT_BOUNCY,
     CONTACT_HAS_EXTRAS,
     CONTACT_UPDATED,
     CONTACT_POINTS,
     CONTACT_MULTI,
     CONTACT_IMPACT,
     CONTACT_DEEP,
     CONTACT_HARD_HIT,
     CONTACT_RECYCLED,
     CONTACT_ON_TILE,
     CONTACT_TOUCHING,
     CONTACT_TOGGLED,
     1 << CONTACT_MATCHED_SHIFT,
     2 << CONTACT_MATCHED_SHIFT,
     4 << CONTACT_MATCHED_SHIFT,
     8 << CONTACT_MATCHED_SHIFT,
     CONTACT_LEAF},
    {SAVED_FLIPPED,     SAVED_KEPT,        SAVED_GIVEN,       SAVED_STALE,      SAVED_FILTERED,
     SAVED_OFF,         SAVED_SENSOR,      SAVED_BOUNCY,      SAVED_HAS_EXTRAS, SAVED_UPDATED,
     SAVED_POINTS,      SAVED_MULTI,       SAVED_IMPACT,      SAVED_DEEP,       SAVED_HARD_HIT,
     SAVED_RECYCLED,    SAVED_ON_TILE,     SAVED_TOUCHING,    SAVED_TOGGLED,    1 * SAVED_MATCHED,
     2 * SAVED_MATCHED, 4 * SAVED_MATCHED, 8 * SAVED_MATCHED, SAVED_LEAF}};

_Static_assert(MERGED_COLOUR == 34, "it is stored");

// One direction of a flag_map, a byte of the flags at a time.
typedef struct flag_table {
    uint32_t of_byte[4][256];
} flag_table;

static inline void make_flag_table(const uint32_t from[24], const uint32_t to[24], flag_table *table)
{
    uint32_t of_bit[32] = {0};
    for (size_t i = 0; i < 24; i++)
        for (uint32_t bits = from[i]; bits; bits &= bits - 1)
            of_bit[lowest_bit(bits)] |= to[i];
    for (size_t byte = 0; byte < 4; byte++) {
        // cppcheck-suppress uninitvar ; it is the result
        uint32_t *mapped = table->of_byte[byte];
        mapped[0] = 0;
        UNROLL
        for (size_t bit = 0; bit < 8; bit++)
            for (size_t below = 0; below < (size_t)1 << bit; below++)
                mapped[((size_t)1 << bit) + below] = mapped[below] | of_bit[8 * byte + bit];
    }
}

INLINE uint32_t map_flags(const flag_table *table, uint32_t flags)
{
    return table->of_byte[0][flags & 255] | table->of_byte[1][flags >> 8 & 255] |
           table->of_byte[2][flags >> 16 & 255] | table->of_byte[3][flags >> 24];
}

static inline section_tag section_of(lasting_field field)
{
    _Static_assert(SECTION_GRAVITY_SCALE - SECTION_ROTATION == LASTING_GRAVITY_SCALE &&
                       SECTION_GIVEN_ROTATION - SECTION_LINEAR_DAMPING ==
                           LASTING_COUNT - 1 - LASTING_LINEAR_DAMPING,
                   "the lists have the same order");
    if (field >= LASTING_LINEAR_DAMPING)
        return (section_tag)((uint32_t)SECTION_LINEAR_DAMPING + field - LASTING_LINEAR_DAMPING);
    return (section_tag)((uint32_t)SECTION_ROTATION + (uint32_t)field);
}

#endif

// Finds the bodies whose flags need more than a copy.
#include "check_lanes.h"
#include "flag_lanes.h"

uint64_t KERNEL(abut_find_unusual)(const uint32_t *flags, const uint32_t *checked, uint32_t count)
{
    uint64_t rows = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        const wide_word old = word_load(flags + i), now = word_load(checked + i),
                        input_flags = word_splat(BODY_INPUT_FLAGS);
        const wide_mask usual = mask_and(wide_is_awake(word_or(old, now)),
                                         word_equal(word_and(old, input_flags), word_and(now, input_flags)));
        rows |= (uint64_t)(~mask_bits(usual) & first_lanes(count - i)) << i;
    }
    return rows;
}

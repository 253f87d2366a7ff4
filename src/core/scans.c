#include "gather.h"

typedef struct wide_heads {
    wide_word row[2], state;
} wide_heads;

// The slots past the last are empty, up to a whole bundle.
INLINE wide_heads load_heads(const contact_head *heads, uint32_t first)
{
    const wide_quad quad = wide_gather_run((const float *)(heads + first), 4);
    return (wide_heads){{word_of_bits(quad.x), word_of_bits(quad.y)}, word_of_bits(quad.z)};
}

INLINE wide_word words_of_rows(const uint32_t *words, wide_word rows)
{
    uint32_t index[LANES];
    word_store(index, rows);
    return gather_words(words, index);
}

INLINE wide_mask wide_is_solid(wide_word state)
{
    return word_matches(state, CONTACT_POINTS | CONTACT_OFF | CONTACT_SENSOR, CONTACT_POINTS);
}

INLINE uint32_t append_lanes(uint32_t *slots, uint32_t count, uint32_t first, wide_mask lanes)
{
    if (!mask_any(lanes))
        return count;
    return count + list_lanes(slots + count, first, lanes);
}

static void pad(padded_list *list, uint32_t count)
{
    list->count = count;
    uint32_t *end = list->slot + count;
    word_store(end, word_splat(end == list->slot ? 0 : end[-1]));
}

static void sort_out(const contacts *contacts, uint32_t first, uint32_t count, triage *lists)
{
    const contact_head *heads = contacts->head.items;
    uint32_t to_recycle = 0, to_wait = 0, due = 0;
    for (uint32_t slot = first; slot < first + count; slot += LANES) {
        const wide_word state = load_heads(heads, slot).state;
        const wide_mask listed =
            word_matches(state, CONTACT_LIVE | CONTACT_FILTERED | CONTACT_KEPT, CONTACT_LIVE);
        const wide_mask plain = word_lacks(state, CONTACT_STALE | CONTACT_GIVEN);
        // The caller's manifolds are always due, but the resting ones must be known as such.
        const wide_mask worn = mask_and(mask_but(listed, word_lacks(state, CONTACT_POINTS)),
                                        mask_or(plain, word_has(state, CONTACT_GIVEN)));
        const wide_mask rest = mask_but(listed, worn);
        to_recycle += list_lanes(lists->to_recycle.slot + to_recycle, slot, worn);
        if (!mask_any(rest))
            continue;
        to_wait += list_lanes(lists->to_wait.slot + to_wait, slot, mask_and(rest, plain));
        due += list_lanes(lists->due.slot + due, slot, mask_but(rest, plain));
    }
    pad(&lists->to_recycle, to_recycle);
    pad(&lists->to_wait, to_wait);
    lists->due.count = due;
}

static uint32_t list_by_state(const contacts *contacts, uint32_t mask, uint32_t value, uint32_t *slots)
{
    const contact_head *heads = contacts->head.items;
    uint32_t count = 0;
    for (uint32_t slot = 0, end = contacts->count; slot < end; slot += LANES)
        count = append_lanes(slots, count, slot, word_matches(load_heads(heads, slot).state, mask, value));
    return count;
}

static uint32_t list_by_rows(const contacts *contacts, const uint32_t *words, uint32_t bits, uint32_t *slots)
{
    const contact_head *heads = contacts->head.items;
    uint32_t count = 0;
    for (uint32_t slot = 0, end = contacts->count; slot < end; slot += LANES) {
        const wide_heads head = load_heads(heads, slot);
        const wide_word either =
            word_or(words_of_rows(words, head.row[0]), words_of_rows(words, head.row[1]));
        count = append_lanes(slots, count, slot,
                             mask_but(word_has(either, bits), word_lacks(head.state, CONTACT_LIVE)));
    }
    return count;
}

// For a contact that was not solved. True if it has toggled.
static bool judge_touch(abut_solver *solver, uint32_t slot)
{
    uint32_t *state = &solver->contacts.head.items[slot].state;
    const bool senses = (*state & (CONTACT_SENSOR | CONTACT_OFF)) == CONTACT_SENSOR &&
                        abut_least_separation(solver, slot) < 0;
    if (senses != ((*state & CONTACT_TOUCHING) != 0))
        *state ^= CONTACT_TOUCHING | CONTACT_TOGGLED;
    return *state & CONTACT_TOGGLED;
}

static uint32_t list_toggled(abut_solver *solver, uint32_t *slots)
{
    const contact_head *heads = solver->contacts.head.items;
    uint32_t count = 0;
    for (uint32_t slot = 0, end = solver->contacts.count; slot < end; slot += LANES) {
        const wide_word state = load_heads(heads, slot).state;
        const wide_mask unjudged =
            mask_but(word_has(state, CONTACT_TOUCHING | CONTACT_SENSOR), wide_is_solid(state));
        count = append_lanes(slots, count, slot, mask_but(word_has(state, CONTACT_TOGGLED), unjudged));
        FOR_EACH_LANE (lane, mask_bits(unjudged))
            if (judge_touch(solver, slot + lane))
                slots[count++] = slot + lane;
    }
    return count;
}

INLINE wide_mask wide_is_awake(wide_word flags)
{
    return word_matches(flags, BODY_TYPE | BODY_FAULT | BODY_ASLEEP, ABUT_DYNAMIC);
}

// `body_flags` are those of both sides together.
INLINE wide_word find_buckets(wide_word state, wide_word body_flags, wide_mask fresh)
{
    _Static_assert(CLASS_COUNT == 3, "a colour is multiplied by adding");
    const wide_mask plain = mask_and(word_lacks(state, CONTACT_IMPACT | CONTACT_SPECIAL),
                                     word_lacks(body_flags, BODY_LINEAR_LOCKS | BODY_TURNING));
    const wide_word contact_class =
        word_select(plain, word_flag(word_has(state, CONTACT_MULTI), CLASS_PATCH), word_splat(CLASS_RARE));
    const wide_word colour = word_select(
        fresh, word_splat(ABUT_NO_COLOUR),
        word_add(word_shift_down(word_and(state, word_splat(CONTACT_COLOUR)), CONTACT_COLOUR_SHIFT),
                 word_splat(NONE)));
    return word_add(word_add(colour, colour), word_add(colour, contact_class));
}

INLINE wide_word wide_seat_kind(wide_word state)
{
    const wide_word plain =
        word_select(word_has(state, CONTACT_MULTI), word_splat((CLASS_PATCH + 1) * SEAT_KIND),
                    word_splat((CLASS_POINT + 1) * SEAT_KIND));
    const wide_word kind = word_select(word_has(state, CONTACT_IMPACT | CONTACT_SPECIAL),
                                       word_splat((CLASS_RARE + 1) * SEAT_KIND), plain);
    return word_select(wide_is_solid(state), kind, word_splat(0));
}

INLINE wide_mask may_bounce(wide_word state)
{
    return mask_but(word_has(state, CONTACT_BOUNCY), word_lacks(state, CONTACT_IMPACT | CONTACT_SPECIAL));
}

static void classify(abut_solver *solver, worklist *work, census *found)
{
    const contact_head *heads = solver->contacts.head.items;
    const uint32_t *flags = solver->bodies.flags.items;
    uint32_t *colours = solver->schedule.colours.items, *seats = solver->contacts.seat.items;
    uint32_t *fresh_list = work->room, count = 0;
    entry *entries = work->entries;
    census census = {0};
    for (uint32_t slot = 0, end = solver->contacts.count; slot < end; slot += LANES) {
        const wide_heads head = load_heads(heads, slot);
        const wide_mask solid = wide_is_solid(head.state), fresh = word_lacks(head.state, CONTACT_COLOUR);
        FOR_EACH_LANE (
            lane, mask_bits(mask_or(word_has(head.state, CONTACT_BRACED), mask_not(mask_or(solid, fresh)))))
            abut_strip_contact(solver, slot + lane);
        word_store(seats + slot, wide_seat_kind(head.state));
        if (!mask_any(solid))
            continue;
        const wide_word a = words_of_rows(flags, head.row[0]), b = words_of_rows(flags, head.row[1]);
        const wide_mask solved = mask_and(solid, mask_or(wide_is_awake(a), wide_is_awake(b)));
        const wide_mask overflows =
            word_matches(head.state, CONTACT_COLOUR, (COLOUR_COUNT + 1) << CONTACT_COLOUR_SHIFT);
        census.manifolds += count_bits(mask_bits(solid));
        census.overflow += count_bits(mask_bits(mask_and(solved, overflows)));
        census.bounces |= mask_any(mask_and(solved, may_bounce(head.state)));
        uint32_t bucket[LANES];
        word_store(bucket, find_buckets(head.state, word_or(a, b), fresh));
        FOR_EACH_LANE (lane, mask_bits(solved)) {
            const contact_head *own = &heads[slot + lane];
            // No colour, and the one for overflow, both fall outside the word.
            const uint32_t colour = (own->state & CONTACT_COLOUR) >> CONTACT_COLOUR_SHIFT,
                           bit = (uint32_t)((uint64_t)1 << colour >> 1);
            colours[own->row[0]] |= bit;
            colours[own->row[1]] |= bit;
            fresh_list[census.fresh] = count;
            census.fresh += colour == 0;
            entries[count++] = (entry){slot + lane, bucket[lane]};
        }
    }
    work->entry_count = count;
    *found = census;
}

static bool list_changes(const abut_solver *solver, uint32_t most, worklist *work)
{
    const contact_head *heads = solver->contacts.head.items;
    const uint32_t *flags = solver->bodies.flags.items, *seats = solver->contacts.seat.items;
    uint32_t count = 0;
    for (uint32_t slot = 0, end = solver->contacts.count; slot < end; slot += LANES) {
        const wide_heads head = load_heads(heads, slot);
        const wide_mask solid = wide_is_solid(head.state), fresh = word_lacks(head.state, CONTACT_COLOUR);
        const wide_mask same = mask_and(
            word_equal(word_and(word_load(seats + slot), word_splat(~SEAT_LANE)), wide_seat_kind(head.state)),
            mask_or(mask_but(solid, fresh), mask_but(fresh, solid)));
        const wide_mask changed = mask_not(same), bounces = mask_and(solid, may_bounce(head.state));
        if (!mask_any(mask_or(changed, bounces)))
            continue;
        const wide_word a = words_of_rows(flags, head.row[0]), b = words_of_rows(flags, head.row[1]);
        const wide_mask awake = mask_or(wide_is_awake(a), wide_is_awake(b));
        if (count + count_bits(mask_bits(changed)) > most || mask_any(mask_and(awake, bounces)) ||
            mask_any(mask_but(mask_and(changed, solid), awake)))
            return false;
        uint32_t bucket[LANES];
        word_store(bucket, find_buckets(head.state, word_or(a, b), fresh));
        FOR_EACH_LANE (lane, mask_bits(changed))
            work->entries[count++] = (entry){slot + lane, bucket[lane]};
    }
    work->entry_count = count;
    return true;
}

static uint64_t unusual_rows(const uint32_t *flags, const uint32_t *verdicts, uint32_t count)
{
    uint64_t rows = 0;
    for (uint32_t i = 0; i < count; i += LANES) {
        const wide_word old = word_load(flags + i), verdict = word_load(verdicts + i),
                        traits = word_splat(BODY_TRAITS);
        const wide_mask usual = mask_and(wide_is_awake(word_or(old, verdict)),
                                         word_equal(word_and(old, traits), word_and(verdict, traits)));
        rows |= (uint64_t)(~mask_bits(usual) & first_lanes(count - i)) << i;
    }
    return rows;
}

const scans KERNEL(abut_scans) = {sort_out, list_by_state, list_by_rows, list_toggled,
                                  classify, list_changes,  unusual_rows};

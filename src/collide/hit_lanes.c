// The parts of following hard hits that run across lanes. 2D is the plane z = 0.
#include "contacts/culled.h"
#include "pair_lanes.h"
#include "tuning/physics.h"
#include "vec3.h"

// The earlier, or else the stronger.
static bool goes_first(const hit_offer *a, const hit_offer *b)
{
    if (a->time != b->time)
        return a->time < b->time;
    const float square_a = dot(a->velocity, a->velocity), square_b = dot(b->velocity, b->velocity);
    return square_a != square_b ? square_a > square_b : compare_bytes(a, b, sizeof *a) > 0;
}

static void make_offers(hit_paths *paths, uint32_t bit, const uint32_t row[LANES], uint32_t lanes,
                        wide_quad offer)
{
    hit_offer offers[LANES];
    wide_scatter_run((float *)offers, 4, offer);
    FOR_EACH_LANE (lane, lanes) {
        const uint32_t own = row[lane];
        if (!(paths->round[own] & bit))
            paths->rows[paths->row_count++] = own;
        else if (!goes_first(&offers[lane], &paths->next[own]))
            continue;
        paths->next[own] = offers[lane];
        paths->round[own] |= bit;
    }
}

// Offers a contact's bodies the changes of an inelastic hit, on the paths that the earlier rounds found:
//     change = closing speed * own inverse mass / both inverse masses,  at time = distance / closing speed
INLINE void pass_on_bundle(const collide_view *view, hit_paths *paths, uint32_t bit, const uint32_t *slot,
                           uint32_t lanes, bool flat)
{
    const dimension *dimension = view->env->dimension;
    const wide dt = wide_splat(view->params->tick.dt), zero = wide_zero();
    const wide_quad head = wide_gather((const float *)view->contacts->head.items, slot, 4);
    uint32_t row[2][LANES], offset[LANES];
    word_store(row[0], word_of_bits(head.x));
    word_store(row[1], word_of_bits(head.y));
    const lane_records records = records_of_slots(view->contacts, slot, dimension->record_floats, offset);
    const wide_quad front = get(&records, 0), sizes = get(&records, dimension->slack_at);
    const wide_vec3 normal = {front.x, front.y, flat ? zero : front.z};
    const wide own_closing = flat ? sizes.y : get(&records, dimension->closing_at).x;
    ASSERT(!flat || (dimension->closing_at == dimension->slack_at + 1 && dimension->separation_at == 2));

    wide_octet earlier[2];
    wide inverse_mass[2];
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const lane_records sums = records_at(paths->sum->velocity, row[side], PATH_CHANGE_FLOATS);
        const wide_vec3 mass =
            wide_first3(wide_gather(view->bodies->mass.items, row[side], dimension->mass_floats));
        earlier[side] = get_octet(&sums, 0);
        inverse_mass[side] = wide_dot3(wide_mul3(mass, normal), normal);
    }
    const wide closing =
        wide_sub(wide_add(wide_keep(word_lacks(word_of_bits(head.z), CONTACT_RECYCLED), own_closing),
                          wide_dot3(wide_first3(earlier[0].first), normal)),
                 wide_dot3(wide_first3(earlier[1].first), normal));
    const wide_quad rest =
        flat ? (wide_quad){front.z, front.w, front.z, front.w} : get(&records, dimension->separation_at);
    const wide least = wide_min(wide_min(rest.x, rest.y), wide_min(rest.z, rest.w));
    const wide distance =
        wide_sub(wide_add(wide_positive_part(least), wide_dot3(wide_first3(earlier[0].second), normal)),
                 wide_dot3(wide_first3(earlier[1].second), normal));
    const wide time = wide_positive_part(
        wide_max(wide_max(earlier[0].first.w, earlier[1].first.w), wide_div_or_zero(distance, closing)));
    const wide_mask hits = mask_and(wide_is_solid(word_of_bits(head.z)),
                                    mask_and(wide_is_positive(closing), wide_less(time, dt)));
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        const wide speed = wide_mul(
            closing, wide_div_or_zero(inverse_mass[side], wide_add(inverse_mass[0], inverse_mass[1])));
        // A wall may turn a body again. A dynamic body may not, or two would hit each other back and forth.
        const wide_mask may = mask_or(wide_equal(inverse_mass[1 - side], zero),
                                      word_equal(word_of_bits(earlier[side].second.w), word_splat(0)));
        const wide_mask hard = wide_greater(wide_mul(speed, dt), wide_times(HARD_HIT_SLACKS, sizes.x));
        const uint32_t offered = lanes & mask_bits(mask_and(hits, mask_and(may, hard)));
        if (offered)
            make_offers(
                paths, bit, row[side], offered,
                wide_join3(wide_add_scaled3(wide_zero3(), side ? speed : wide_neg(speed), normal), time));
    }
}

static void pass_on(const collide_view *view, hit_paths *paths, uint32_t bit, slot_list contacts)
{
    const dimension *dimension = view->env->dimension;
    word_store(contacts.slot + contacts.count, word_splat(0));
    for (uint32_t i = 0; i < contacts.count; i += LANES) {
        for (uint32_t ahead = i + HITS_AHEAD; ahead < at_most(i + HITS_AHEAD + LANES, contacts.count);
             ahead++) {
            PREFETCH(record_of(view->contacts, contacts.slot[ahead]));
            PREFETCH(record_of(view->contacts, contacts.slot[ahead]) + dimension->slack_at);
        }
        if (dimension->axes == 2)
            pass_on_bundle(view, paths, bit, contacts.slot + i, first_lanes(contacts.count - i), true);
        else
            pass_on_bundle(view, paths, bit, contacts.slot + i, first_lanes(contacts.count - i), false);
    }
}

INLINE wide_mask either_changed(const hit_paths *paths, uint32_t bit, wide_word a, wide_word b)
{
    return word_has(word_or(words_of_rows(paths->round, a), words_of_rows(paths->round, b)), bit);
}

static void list_contacts(const collide_view *view, const hit_paths *paths, uint32_t bit, slot_list *solid,
                          slot_list *separated)
{
    const contact_head *heads = view->contacts->head.items;
    uint32_t solid_count = 0, separated_count = 0;
    for (uint32_t slot = 0, end = view->contacts->count; slot < end; slot += LANES) {
        const wide_heads head = load_heads(heads, slot);
        const wide_mask changed = either_changed(paths, bit, head.row[0], head.row[1]);
        if (!mask_any(changed))
            continue;
        solid_count +=
            list_lanes(solid->slot + solid_count, slot, mask_and(changed, wide_is_solid(head.state)));
        separated_count += list_lanes(
            separated->slot + separated_count, slot,
            mask_and(changed, word_matches(head.state, NOT_SWEPT_AFTER_HITS | CONTACT_LIVE, CONTACT_LIVE)));
    }
    solid->count = solid_count;
    separated->count = separated_count;
}

static uint32_t list_pairs(const collide_view *view, const hit_paths *paths, uint32_t bit,
                           const uint32_t *among, uint32_t *list)
{
    const uint32_t *a = view->pairs->row[0].items, *b = view->pairs->row[1].items, *round = paths->round;
    uint32_t count = 0;
    for (uint32_t first = 0, end = view->pairs->submitted; first < end; first += WORD_BITS) {
        uint32_t bits = among[first / WORD_BITS], changed = 0;
        if (!bits)
            continue;
        // The rows past the last pair may be anything.
        if (end - first < WORD_BITS) {
            FOR_EACH_LANE (i, bits)
                changed |= (uint32_t)(((round[a[first + i]] | round[b[first + i]]) & bit) != 0) << i;
        } else {
            UNROLL
            for (uint32_t i = 0; i < WORD_BITS; i += LANES)
                changed |=
                    mask_bits(word_has(
                        word_or(gather_words(round, a + first + i), gather_words(round, b + first + i)), bit))
                    << i;
        }
        for (bits &= changed; bits; bits &= bits - 1)
            list[count++] = first + lowest_bit(bits);
    }
    return count;
}

const hit_kernels KERNEL(abut_hit_kernels) = {pass_on, list_contacts, list_pairs};

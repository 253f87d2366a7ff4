#include "classify.h"
#include "base/tasks.h"
#include "bodies/flag_lanes.h"
#include "contacts/state_lanes.h"
#include "tuning/feeding.h"

// The class that a contact's own state calls for.
INLINE wide_word own_class(const dimension *dimension, wide_word state)
{
    const wide_word plain = word_flag(word_has(state, CONTACT_MULTI), CLASS_PATCH),
                    impact =
                        word_add(plain, word_flag(word_has(state, CONTACT_UNSETTLED), CLASS_POINT_IMPACT));
    const uint32_t rare = CONTACT_HAS_EXTRAS | (dimension->has_block_solver ? CONTACT_UNSETTLED : 0U);
    return word_select(word_has(state, rare), word_splat(CLASS_RARE), impact);
}

// `body_flags` are those of both sides together.
INLINE wide_word find_keys(wide_word own, wide_word state, wide_word body_flags, wide_mask uncoloured)
{
    _Static_assert(CLASS_COUNT == 5, "a colour is multiplied by shifting and adding");
    const wide_word contact_class =
        word_select(word_lacks(body_flags, BODY_LINEAR_LOCKS | BODY_TURNING), own, word_splat(CLASS_RARE));
    const wide_word colour = word_select(
        uncoloured, word_splat(ABUT_NO_COLOUR),
        word_add(word_shift_down(word_and(state, word_splat(CONTACT_COLOUR)), CONTACT_COLOUR_SHIFT),
                 word_splat(NONE)));
    return word_add(word_shift_up(colour, 2), word_add(colour, contact_class));
}

// The schedule passes over a merged contact, as it does over one with neither points nor a colour.
INLINE wide_heads load_unmerged(const contact_head *heads, uint32_t first)
{
    wide_heads head = load_heads(heads, first);
    const wide_mask merged = mask_and(wide_is_merged(head.state), wide_is_solid(head.state));
    head.state = word_select(merged, word_and(head.state, word_splat(CONTACT_COUPLED)), head.state);
    return head;
}

INLINE wide_word wide_assigned_class(wide_word own, wide_word state)
{
    return word_select(wide_is_solid(state),
                       word_shift_up(word_add(own, word_splat(1)), lowest_bit(ASSIGNED_CLASS)),
                       word_splat(0));
}

INLINE wide_mask may_bounce(wide_word state)
{
    return mask_but(word_has(state, CONTACT_BOUNCY), word_lacks(state, CONTACT_IMPACT | CONTACT_HAS_EXTRAS));
}

// A run of slots. Its entries, and the indices of its fresh ones, start at its first slot.
typedef struct slot_piece {
    uint32_t first, end;
    uint32_t entry_count;
    contact_counts counts;
} slot_piece;

// Bodies that are not dynamic need no colours, and all the workers would contend for the ground's.
INLINE void add_colour(uint32_t *colours, const uint32_t *flags, uint32_t row, uint32_t bit, bool shared)
{
    _Static_assert(sizeof(atomic_uint) == sizeof *colours, "a word can be used as an atomic one");
    if (!shared)
        colours[row] |= bit;
    else if (is_dynamic(flags[row]))
        atomic_fetch_or_explicit((atomic_uint *)&colours[row], bit, memory_order_relaxed);
}

INLINE void classify_piece(const schedule_view *view, entry *entries, uint32_t *fresh, slot_piece *piece,
                           bool shared)
{
    const contact_head *heads = view->contacts->head.items;
    const uint32_t *flags = view->bodies->flags.items;
    uint32_t *colours = view->schedule->colours.items, *assignments = view->schedule->assignment.items;
    uint32_t count = 0;
    contact_counts found = {0};
    for (uint32_t slot = piece->first, end = piece->end; slot < end; slot += LANES) {
        const wide_heads head = load_unmerged(heads, slot);
        const wide_word called_for = own_class(view->env->dimension, head.state);
        const wide_mask solid = wide_is_solid(head.state),
                        uncoloured = word_lacks(head.state, CONTACT_COLOUR);
        const wide_mask coupled = word_has(head.state, CONTACT_COUPLED);
        if (mask_any(coupled))
            uncouple_run(view->contacts, slot);
        FOR_EACH_LANE (lane, mask_bits(mask_but(mask_or(coupled, mask_not(uncoloured)), solid)))
            abut_unschedule_contact(view->contacts, slot + lane);
        word_store(assignments + slot, wide_assigned_class(called_for, head.state));
        if (!mask_any(solid))
            continue;
        const wide_word a = words_of_rows(flags, head.row[0]), b = words_of_rows(flags, head.row[1]);
        const wide_mask solved = mask_and(solid, mask_or(wide_is_awake(a), wide_is_awake(b)));
        const wide_mask overflows =
            word_matches(head.state, CONTACT_COLOUR, (COLOUR_COUNT + 1) << CONTACT_COLOUR_SHIFT);
        found.manifolds += count_bits(mask_bits(solid));
        found.overflow += count_bits(mask_bits(mask_and(solved, overflows)));
        found.bounces |= mask_any(mask_and(solved, may_bounce(head.state)));
        uint32_t key[LANES];
        word_store(key, find_keys(called_for, head.state, word_or(a, b), uncoloured));
        FOR_EACH_LANE (lane, mask_bits(solved)) {
            const contact_head *own = &heads[slot + lane];
            // No colour, and the one for overflow, both fall outside the word.
            const uint32_t colour = (own->state & CONTACT_COLOUR) >> CONTACT_COLOUR_SHIFT,
                           bit = (uint32_t)((uint64_t)1 << colour >> 1);
            add_colour(colours, flags, own->row[0], bit, shared);
            add_colour(colours, flags, own->row[1], bit, shared);
            fresh[found.fresh] = count;
            found.fresh += colour == 0;
            entries[count++] = (entry){slot + lane, key[lane]};
        }
    }
    piece->entry_count = count;
    piece->counts = found;
}

typedef struct classify_job {
    const schedule_view *view;
    entry *entries;
    uint32_t *fresh;
    slot_piece *pieces;
} classify_job;

static void classify_pieces(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const classify_job *job = context;
    for (slot_piece *piece = job->pieces + begin; piece < job->pieces + end; piece++)
        classify_piece(job->view, job->entries + piece->first, job->fresh + piece->first, piece, true);
}

// Moves a piece's lists to the ends of the whole ones.
static void append_piece(const slot_piece *piece, worklist *work, uint32_t *fresh, contact_counts *counts)
{
    memmove(work->entries + work->entry_count, work->entries + piece->first,
            piece->entry_count * sizeof(entry));
    for (uint32_t i = 0; i < piece->counts.fresh; i++)
        fresh[counts->fresh++] = work->entry_count + fresh[piece->first + i];
    work->entry_count += piece->entry_count;
    counts->manifolds += piece->counts.manifolds;
    counts->overflow += piece->counts.overflow;
    counts->bounces |= piece->counts.bounces;
}

void KERNEL(abut_classify)(const schedule_view *view, worklist *work, uint32_t *fresh, contact_counts *counts)
{
    const tasks *tasks = tasks_of(view->env);
    const uint32_t slots = view->contacts->count, blocks = blocks_of(slots),
                   count = has_helpers(tasks) ? at_most(slots / ENTRIES_A_TASK, ABUT_MAX_WORKERS) : 0;
    slot_piece pieces[ABUT_MAX_WORKERS];
    if (count < 2) {
        pieces[0] = (slot_piece){.end = slots};
        classify_piece(view, work->entries, fresh, pieces, false);
        work->entry_count = pieces->entry_count;
        *counts = pieces->counts;
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        pieces[i] = (slot_piece){.first = blocks * i / count * MAX_LANES,
                                 .end = at_most(blocks * (i + 1) / count * MAX_LANES, slots)};
    abut_share(tasks, classify_pieces, &(classify_job){view, work->entries, fresh, pieces}, count, 1);
    work->entry_count = 0;
    *counts = (contact_counts){0};
    for (uint32_t i = 0; i < count; i++)
        append_piece(&pieces[i], work, fresh, counts);
}

typedef struct change_scan {
    const schedule_view *view;
    uint32_t most;
} change_scan;

static uint32_t list_some_changes(const void *context, uint32_t begin, uint32_t end, uint32_t *out)
{
    const schedule_view *view = ((const change_scan *)context)->view;
    const uint32_t most = ((const change_scan *)context)->most;
    const contact_head *heads = view->contacts->head.items;
    const uint32_t *flags = view->bodies->flags.items, *assignments = view->schedule->assignment.items;
    uint32_t count = 0;
    for (uint32_t slot = begin; slot < end; slot += LANES) {
        const wide_heads head = load_unmerged(heads, slot);
        const wide_word called_for = own_class(view->env->dimension, head.state);
        const wide_mask solid = wide_is_solid(head.state),
                        uncoloured = word_lacks(head.state, CONTACT_COLOUR);
        const wide_mask same =
            mask_and(word_equal(word_and(word_load(assignments + slot), word_splat(~ASSIGNED_LANE)),
                                wide_assigned_class(called_for, head.state)),
                     mask_or(mask_but(solid, uncoloured), mask_but(uncoloured, solid)));
        const wide_mask changed = mask_not(same), bounces = mask_and(solid, may_bounce(head.state));
        if (!mask_any(mask_or(changed, bounces)))
            continue;
        const wide_word a = words_of_rows(flags, head.row[0]), b = words_of_rows(flags, head.row[1]);
        const wide_mask awake = mask_or(wide_is_awake(a), wide_is_awake(b));
        if (count + count_bits(mask_bits(changed)) > most || mask_any(mask_and(awake, bounces)) ||
            mask_any(mask_but(mask_and(changed, solid), awake)))
            return NONE;
        uint32_t key[LANES];
        word_store(key, find_keys(called_for, head.state, word_or(a, b), uncoloured));
        FOR_EACH_LANE (lane, mask_bits(changed))
            ((entry *)out)[count++] = (entry){slot + lane, key[lane]};
    }
    return count;
}

bool KERNEL(abut_list_changes)(const schedule_view *view, uint32_t most, worklist *work)
{
    work->entry_count = abut_share_listing(tasks_of(view->env), list_some_changes, &(change_scan){view, most},
                                           view->contacts->count, sizeof(entry) / sizeof(uint32_t),
                                           (uint32_t *)work->entries);
    return work->entry_count <= most;
}

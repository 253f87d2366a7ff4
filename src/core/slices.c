// Cuts a large group into slices of equal work that share few bodies, since a body that two workers touch
// passes from cache to cache in every phase. No result depends on the cuts.
#include "state.h"

enum {
    LEAST_SLICE = 768, // contacts: with fewer, the workers would spend longer meeting than solving
    BINS = 64,
    STRAY_SHARE = 8,     // a contact strays if it spans this share of the rows, and as few of them may
    BODIES_A_CONTACT = 4 // in work
};

static void number_rows(const abut_solver *solver, const worklist *work)
{
    for (uint32_t i = 0; i < work->row_count; i++)
        solver->schedule.place.items[work->rows[i]] = i;
}

// The blocks of a contact's dynamic bodies; both the same, if it has only one.
static void find_blocks(const abut_solver *solver, const entry *entry, uint32_t block[2])
{
    const uint32_t *row = solver->contacts.head.items[entry->slot].row, *place = solver->schedule.place.items;
    const bool both = has_dynamic_colour(entry->bucket);
    block[0] = place[both ? row[0] : dynamic_row(solver, entry->slot)] / MAX_LANES;
    block[1] = both ? place[row[1]] / MAX_LANES : block[0];
}

// Cuts the rows as they are ordered, and leaves each block's slice in `slice_of`.
static void cut_blocks(const abut_solver *solver, const worklist *work, cuts *cuts, uint32_t *slice_of)
{
    const uint32_t blocks = blocks_of(work->row_count);
    uint64_t total = (uint64_t)blocks * (MAX_LANES / BODIES_A_CONTACT), sum = 0;
    memset(slice_of, 0, blocks * sizeof *slice_of);
    for (const entry *entry = work->entries; entry < work->entries + work->entry_count; entry++) {
        uint32_t block[2];
        find_blocks(solver, entry, block);
        slice_of[block[0]] += !is_overflow(entry->bucket);
        total += !is_overflow(entry->bucket);
    }
    for (uint32_t slice = 0, block = 0; slice < cuts->count; slice++) {
        for (; block < blocks && sum * cuts->count < total * (slice + 1); block++) {
            sum += slice_of[block] + MAX_LANES / BODIES_A_CONTACT;
            slice_of[block] = slice;
        }
        cuts->block_end[slice] = block;
    }
}

// Whether bodies that touch are near each other in the list, judged on a sample.
static bool rows_are_local(const abut_solver *solver, const worklist *work)
{
    const uint32_t stride = work->entry_count / BINS + 1, width = blocks_of(work->row_count) / STRAY_SHARE;
    uint32_t strays = 0;
    for (uint32_t i = 0; i < work->entry_count; i += stride) {
        uint32_t block[2];
        find_blocks(solver, &work->entries[i], block);
        strays += block[0] > block[1] + width || block[1] > block[0] + width;
    }
    return strays < BINS / STRAY_SHARE;
}

// Orders the rows along the axis that they are most spread on. Those of one bin keep their order.
static void sort_rows(const abut_solver *solver, worklist *work)
{
    const size_t axes = solver->dimension->axes;
    const double *position = solver->bodies.now->position.items;
    double lower = 0, width = 0;
    size_t along = 0;
    for (size_t axis = 0; axis < axes; axis++) {
        double least = position[work->rows[0] * axes + axis], most = least;
        for (uint32_t i = 1; i < work->row_count; i++) {
            const double value = position[work->rows[i] * axes + axis];
            least = value < least ? value : least;
            most = value > most ? value : most;
        }
        if (most - least > width) {
            lower = least;
            width = most - least;
            along = axis;
        }
    }
    const double scale = width > solver->step.slop ? ((double)BINS - 0.5) / width : 0;
    uint32_t start[BINS + 1] = {0}, *sorted = work->room, *bin = solver->schedule.place.items;
    for (uint32_t i = 0; i < work->row_count; i++) {
        const uint32_t row = work->rows[i];
        bin[row] = (uint32_t)((position[row * axes + along] - lower) * scale);
        start[bin[row] + 1]++;
    }
    for (uint32_t i = 1; i < BINS; i++)
        start[i] += start[i - 1];
    for (uint32_t i = 0; i < work->row_count; i++)
        sorted[start[bin[work->rows[i]]]++] = work->rows[i];
    memcpy(work->rows, sorted, work->row_count * sizeof *sorted);
}

static void sort_entries(const abut_solver *solver, worklist *work, cuts *cuts, const uint32_t *slice_of,
                         uint32_t *room)
{
    entry *sorted = (entry *)room;
    uint8_t *slices = (uint8_t *)(sorted + work->entry_count);
    uint32_t start[ABUT_MAX_WORKERS + 1] = {0};
    for (uint32_t i = 0; i < work->entry_count; i++) {
        uint32_t block[2];
        find_blocks(solver, &work->entries[i], block);
        slices[i] = (uint8_t)(is_overflow(work->entries[i].bucket) ? 0 : slice_of[block[0]]);
        start[slices[i] + 1]++;
    }
    for (uint32_t i = 0; i < cuts->count; i++)
        cuts->entry_end[i] = start[i + 1] += start[i];
    for (uint32_t i = 0; i < work->entry_count; i++)
        sorted[start[slices[i]]++] = work->entries[i];
    work->entries = sorted;
}

void abut_cut_slices(abut_solver *solver, worklist *work, cuts *cuts)
{
    // Overflow is solved by one worker.
    const uint32_t coloured = work->entry_count - at_most(solver->schedule.overflow_count, work->entry_count);
    if (coloured < 2 * LEAST_SLICE)
        return;
    cuts->count = at_most(coloured / LEAST_SLICE, solver->options.workers);
    number_rows(solver, work);
    if (!rows_are_local(solver, work)) {
        sort_rows(solver, work);
        number_rows(solver, work);
    }
    cut_blocks(solver, work, cuts, work->room);
    sort_entries(solver, work, cuts, work->room, work->room + blocks_of(work->row_count));
}

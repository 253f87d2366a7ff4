#include "slices.h"
#include "base/tasks.h"
#include "bins.h"
#include "tuning/feeding.h"

// `rank` is by row: where it is in the list.
static void number_rows(const worklist *work, uint32_t *rank)
{
    for (uint32_t i = 0; i < work->row_count; i++)
        rank[work->rows[i]] = i;
}

// The blocks of a contact's dynamic bodies; both the same, if it has only one.
static void find_blocks(const schedule_view *view, const uint32_t *rank, const entry *entry,
                        uint32_t block[2])
{
    const uint32_t *row = view->contacts->head.items[entry->slot].row;
    const bool both = has_dynamic_colour(entry->key);
    block[0] = rank[both ? row[0] : dynamic_row(view->contacts, view->bodies, entry->slot)] / MAX_LANES;
    block[1] = both ? rank[row[1]] / MAX_LANES : block[0];
}

// The work of each block of rows, in half contacts.
typedef struct weighing {
    const schedule_view *view;
    const worklist *work;
    uint32_t *weight;
} weighing;

static void weigh_blocks(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const weighing *job = context;
    for (uint32_t block = begin; block < end; block++) {
        uint32_t weight = 2 * MAX_LANES / BODIES_A_CONTACT;
        for (uint32_t i = block * MAX_LANES; i < at_most((block + 1) * MAX_LANES, job->work->row_count); i++)
            weight += half_contacts_of(job->view, job->work->rows[i]);
        job->weight[block] = weight;
    }
}

// Cuts the rows as they are ordered, and gives each its slice in `slice_of`. `weight` is room for a word a
// block.
static void cut_blocks(const schedule_view *view, const worklist *work, uint32_t *weight, cuts *cuts,
                       uint32_t *slice_of)
{
    const uint32_t blocks = blocks_of(work->row_count);
    uint64_t total = 0, sum = 0;
    abut_share(tasks_of(view->env), weigh_blocks, &(weighing){view, work, weight}, blocks,
               ENTRIES_A_TASK / (2 * MAX_LANES));
    for (uint32_t block = 0; block < blocks; block++)
        total += weight[block];
    for (uint32_t slice = 0, block = 0, i = 0; slice < cuts->count; slice++) {
        for (; block < blocks && sum * cuts->count < total * (slice + 1); block++)
            sum += weight[block];
        cuts->block_end[slice] = block;
        for (const uint32_t end = at_most(block * MAX_LANES, work->row_count); i < end; i++)
            slice_of[work->rows[i]] = slice;
    }
}

// Whether bodies that touch are near each other in the list, judged on a sample.
static bool rows_are_local(const schedule_view *view, const worklist *work, const uint32_t *rank)
{
    const uint32_t stride = work->entry_count / SLICE_BINS + 1,
                   width = blocks_of(work->row_count) / FAR_CONTACT_SHARE;
    uint32_t far_apart = 0;
    for (uint32_t i = 0; i < work->entry_count; i += stride) {
        uint32_t block[2];
        find_blocks(view, rank, &work->entries[i], block);
        far_apart += block[0] > block[1] + width || block[1] > block[0] + width;
    }
    return far_apart < SLICE_BINS / FAR_CONTACT_SHARE;
}

// Orders the rows along the axis that they are most spread on. Those of one bin keep their order.
static abut_status sort_rows(const schedule_view *view, worklist *work, scope scratch)
{
    const size_t axes = view->env->dimension->axes;
    const double *position = view->bodies->now->position.items;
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
    const double scale = width > view->params->slop ? ((double)SLICE_BINS - 0.5) / width : 0;
    uint32_t start[SLICE_BINS + 1] = {0}, *sorted = NULL, *bin = NULL;
    TRY(TAKE(&scratch, sorted, work->row_count));
    TRY(TAKE(&scratch, bin, work->row_count));
    for (uint32_t i = 0; i < work->row_count; i++) {
        const uint32_t row = work->rows[i];
        bin[i] = (uint32_t)((position[row * axes + along] - lower) * scale);
        start[bin[i] + 1]++;
    }
    for (uint32_t i = 1; i < SLICE_BINS; i++)
        start[i] += start[i - 1];
    for (uint32_t i = 0; i < work->row_count; i++)
        sorted[start[bin[i]]++] = work->rows[i];
    memcpy(work->rows, sorted, work->row_count * sizeof *sorted);
    return ABUT_OK;
}

abut_status abut_cut_slices(const schedule_view *view, worklist *work, cuts *cuts, scope *scratch)
{
    // Overflow is solved by one worker. Each joint is a link, but those of sleepers are no work.
    const uint32_t coloured = work->entry_count - at_most(view->schedule->overflow_count, work->entry_count) +
                              at_most(view->pairs->link_count, 2 * work->row_count);
    if (coloured < 2 * LEAST_SLICE)
        return ABUT_OK;
    uint32_t *by_row = NULL, *weight = NULL;
    entry *sorted = NULL;
    TRY(TAKE(scratch, by_row, view->bodies->now->count));
    TRY(TAKE(scratch, weight, blocks_of(work->row_count)));
    TRY(TAKE(scratch, sorted, work->entry_count));
    cuts->count = at_most(coloured / LEAST_SLICE, view->workers);
    number_rows(work, by_row);
    if (!rows_are_local(view, work, by_row))
        TRY(sort_rows(view, work, *scratch));
    cut_blocks(view, work, weight, cuts, by_row);
    TRY(abut_bin_entries(view, work, (entry_bins){by_row, cuts->count, true, cuts->entry_end}, sorted,
                         *scratch));
    work->entries = sorted;
    return ABUT_OK;
}

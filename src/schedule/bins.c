// A counting sort. The list is cut into pieces, each of which is counted and then dealt out by one worker.
#include "bins.h"
#include "base/tasks.h"
#include "tuning/feeding.h"

typedef struct binning {
    const schedule_view *view;
    const worklist *work;
    entry_bins bins;
    uint32_t pieces;
    size_t pitch;    // from one piece's places to the next's, which are on other cache lines
    uint32_t *place; // for each piece and bin: its number of entries, and then where the next one goes
    uint32_t *bin;   // by entry
    entry *sorted;
} binning;

static size_t start_of(const binning *job, uint32_t piece)
{
    return (size_t)((uint64_t)job->work->entry_count * piece / job->pieces);
}

static void count_pieces(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const binning *job = context;
    const contact_head *heads = job->view->contacts->head.items;
    const uint32_t *flags = job->view->bodies->flags.items, *of_row = job->bins.of_row;
    const entry *entries = job->work->entries;
    const bool overflow_first = job->bins.overflow_first;
    for (uint32_t piece = begin; piece < end; piece++) {
        const size_t first = start_of(job, piece), last = start_of(job, piece + 1);
        uint32_t *bin = job->bin, *size = job->place + piece * job->pitch;
        for (size_t i = first; i < last; i++) {
            const uint32_t *row = heads[entries[i].slot].row;
            const uint32_t own =
                of_row[has_dynamic_colour(entries[i].key) ? row[0] : row[!is_dynamic(flags[row[0]])]];
            bin[i] = overflow_first && is_overflow(entries[i].key) ? 0 : own;
        }
        for (size_t i = first; i < last; i++)
            size[bin[i]]++;
    }
}

static void deal_pieces(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const binning *job = context;
    for (uint32_t piece = begin; piece < end; piece++) {
        uint32_t *place = job->place + piece * job->pitch;
        for (size_t i = start_of(job, piece), last = start_of(job, piece + 1); i < last; i++)
            job->sorted[place[job->bin[i]]++] = job->work->entries[i];
    }
}

abut_status abut_bin_entries(const schedule_view *view, const worklist *work, entry_bins bins, entry *sorted,
                             scope scratch)
{
    const tasks *tasks = tasks_of(view->env);
    binning job = {view,
                   work,
                   bins,
                   at_most(1 + work->entry_count / ENTRIES_A_TASK, workers_of(tasks)),
                   whole_bundles(bins.count),
                   .sorted = sorted};
    TRY(TAKE_ZEROED(&scratch, job.place, job.pieces * job.pitch));
    TRY(TAKE(&scratch, job.bin, work->entry_count));
    abut_share(tasks, count_pieces, &job, job.pieces, 1);
    for (uint32_t bin = 0, sum = 0; bin < bins.count; bins.end[bin++] = sum)
        for (uint32_t *place = job.place + bin, piece = 0; piece < job.pieces; piece++) {
            const uint32_t size = place[piece * job.pitch];
            place[piece * job.pitch] = sum;
            sum += size;
        }
    abut_share(tasks, deal_pieces, &job, job.pieces, 1);
    return ABUT_OK;
}

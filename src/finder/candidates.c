#include "candidates.h"
#include "contacts/filter.h"
#include "tuning/finder.h"

#include <inttypes.h>

typedef struct search_job {
    const finder_view *view;
    tree_walk *walks; // by worker
    uint32_t room;    // in the list; pairs beyond it are only counted
    uint32_t most;    // the search ends once it has counted more
    atomic_uint *count;
    atomic_uint *witness; // a proxy of a pair that was too many
} search_job;

// Of two proxies that both search, the one with the lower index keeps the pair.
static uint32_t keep_wanted(const finder *finder, pair_span found)
{
    const proxy_tag *tags = finder->tags.items;
    uint32_t kept = 0;
    for (size_t i = 0; i < found.count; i++) {
        const uint32_t a = found.side[0][i], b = found.side[1][i], other = tags[b].state;
        found.side[0][kept] = a;
        found.side[1][kept] = b;
        kept += (uint32_t)(((tags[a].state | other) & (PROXY_DYNAMIC | PROXY_SENSOR)) != 0) &
                ((uint32_t)(a < b) | (uint32_t)((other & PROXY_MOVED) == 0));
    }
    return kept;
}

uint32_t abut_keep_unfiltered(const finder *finder, pair_span found)
{
    const filters *filters = &finder->filters;
    if (!filters->selective && !filters->excluded_count)
        return found.count;
    const abut_surface *surfaces = filters->surfaces.items;
    uint32_t kept = 0;
    for (size_t i = 0; i < found.count; i++) {
        const uint32_t a = found.side[0][i], b = found.side[1][i];
        const proxy_tag *first = &finder->tags.items[a], *second = &finder->tags.items[b];
        found.side[0][kept] = a;
        found.side[1][kept] = b;
        kept +=
            ((first->state | second->state) & (PROXY_MANY_SURFACES | PROXY_RESTATED) ||
             surfaces_collide(&surfaces[first->surface], &surfaces[second->surface])) &&
            !(filters->excluded_count &&
              *probe_excluded(filters, id_pair_of(finder->proxies.items[a].id, finder->proxies.items[b].id)));
    }
    return kept;
}

uint32_t abut_keep_meeting(const finder_view *view, pair_span found, uint32_t flag)
{
    const proxy_tag *tags = view->finder->tags.items;
    uint32_t bits[WALK_FOUND / PAIRS_A_WORD], kept = 0;
    view->kernels->test_pairs(view, found, TEST_MEETING, bits, NULL);
    for (size_t i = 0; i < found.count; i++) {
        const uint32_t a = found.side[0][i], b = found.side[1][i];
        found.side[0][kept] = a;
        found.side[1][kept] = b;
        kept += (bits[i / PAIRS_A_WORD] >> i % PAIRS_A_WORD & 1) |
                (uint32_t)(((tags[a].state | tags[b].state) & flag) == 0);
    }
    return kept;
}

static void search_tree(const search_job *job, tree_walk *walk, const proxy_tree *tree,
                        const uint32_t *seekers, uint32_t count)
{
    const finder_view *view = job->view;
    const finder *finder = view->finder;
    start_walk(walk, tree, finder->loose.items, seekers, count);
    pair_span found = {{walk->found[0], walk->found[1]}, 0};
    while (atomic_load_explicit(job->count, memory_order_relaxed) <= job->most &&
           (found.count = view->kernels->walk(walk, view->env->dimension->axes)) > 0) {
        found.count = keep_wanted(finder, found);
        found.count = abut_keep_unfiltered(finder, found);
        if (finder->crowded || finder->has_fast)
            found.count = abut_keep_meeting(view, found, finder->crowded ? PROXY_USED : PROXY_FAST);
        const uint32_t at = atomic_fetch_add_explicit(job->count, found.count, memory_order_relaxed);
        for (uint32_t side = 0; side < 2 && found.count && at + found.count <= job->room; side++)
            memcpy(finder->candidates[side].items + at, found.side[side], found.count * sizeof(uint32_t));
        if (found.count && at + found.count > job->most)
            atomic_store_explicit(job->witness, found.side[0][0], memory_order_relaxed);
    }
}

// A pair needs a live side, so only those search the resting tree.
static void search_blocks(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    enum {
        BLOCK = 256
    };
    const search_job *job = context;
    const finder *finder = job->view->finder;
    for (uint32_t first = begin; first < end; first += BLOCK) {
        uint32_t all[BLOCK], live[BLOCK], count = 0, live_count = 0;
        for (uint32_t i = first; i < at_most(first + BLOCK, end); i++) {
            const uint32_t index = finder->due.index.items[i], state = finder->tags.items[index].state;
            all[count] = live[live_count] = index;
            count += (state & PROXY_IN_TREE) != 0;
            live_count += (state & PROXY_IN_LIVE_TREE) != 0;
        }
        search_tree(job, &job->walks[worker], &finder->trees[LIVE_TREE], all, count);
        search_tree(job, &job->walks[worker], &finder->trees[RESTING_TREE], live, live_count);
    }
}

// Gives the candidates that there would be, or any number above `most`, in which case none is added. No task
// allocates, so a list that is too short is made longer, and the search is repeated.
static abut_status search(const finder_view *view, tree_walk *walks, uint32_t most, uint32_t *total,
                          uint32_t *witness)
{
    finder *finder = view->finder;
    for (;;) {
        const size_t bytes = finder->candidates[0].bytes < finder->candidates[1].bytes
                                 ? finder->candidates[0].bytes
                                 : finder->candidates[1].bytes;
        atomic_uint count = finder->candidate_count, among = 0;
        const search_job job = {view, walks, (uint32_t)(bytes / sizeof(uint32_t)), most, &count, &among};
        abut_share(view->tasks, search_blocks, &job, finder->due.count, SEARCHES_A_TASK);
        *total = atomic_load(&count);
        *witness = atomic_load(&among);
        if (*total > most)
            return ABUT_OK;
        if (*total <= job.room) {
            finder->candidate_count = *total;
            return ABUT_OK;
        }
        for (uint32_t side = 0; side < 2; side++)
            TRY(RESERVE(view->env, finder->candidates[side], *total + *total / 4));
    }
}

uint32_t abut_drop_flagged(const finder *finder, pair_span pairs, uint32_t flag)
{
    const proxy_tag *tags = finder->tags.items;
    uint32_t kept = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        const uint32_t a = pairs.side[0][i], b = pairs.side[1][i];
        pairs.side[0][kept] = a;
        pairs.side[1][kept] = b;
        kept += !((tags[a].state | tags[b].state) & flag);
    }
    return kept;
}

abut_status abut_refuse_crowd(const finder_view *view, uint32_t witness)
{
    return abut_fail(view->env, ABUT_OVER_LIMIT,
                     "abut_find_pairs: a tick has at most %d pairs, and more than that overlap; "
                     "body %" PRIu64 " is in one of them. Are many bodies in one place?",
                     ABUT_MAX_PAIRS, view->finder->proxies.items[witness].id);
}

abut_status abut_renew_candidates(const finder_view *view, uint32_t most, scope scratch)
{
    finder *finder = view->finder;
    if (finder->due.count == 0)
        return ABUT_OK;
    tree_walk *walks = NULL;
    TRY(TAKE(&scratch, walks, view->tasks->workers));
    finder->candidate_count = abut_drop_flagged(finder, candidates_of(finder), PROXY_MOVED);
    uint32_t sorted = finder->candidate_count;

    // In a crowd the loose boxes could list many times the pairs that there are.
    const uint64_t usual = (uint64_t)CANDIDATES_A_PROXY * finder->live.count + LEAST_CROWD;
    uint32_t total = 0, witness = 0;
    if (!finder->crowded) {
        TRY(search(view, walks, usual < most ? (uint32_t)usual : most, &total, &witness));
        finder->crowded = total > usual || total > most;
        for (uint32_t i = 0; finder->crowded && i < finder->live.count; i++)
            make_due(finder, finder->live.index.items[i], PROXY_MOVED);
        if (finder->crowded)
            finder->candidate_count = sorted = 0;
    }
    if (finder->crowded)
        TRY(search(view, walks, most, &total, &witness));
    if (total > most)
        return abut_refuse_crowd(view, witness);
    for (uint32_t i = 0; i < finder->due.count; i++)
        finder->tags.items[finder->due.index.items[i]].state &= ~(uint32_t)(PROXY_DUE | PROXY_MOVED);
    finder->work.searches += finder->due.count;
    finder->due.count = 0;
    return abut_sort_pairs(finder, candidates_of(finder), sorted, scratch);
}

typedef struct test_job {
    const finder_view *view;
    pair_span pairs;
    pair_test test;
    uint32_t *bits, *overlaps;
} test_job;

static void test_words(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    const test_job *job = context;
    const uint32_t first = begin * PAIRS_A_WORD;
    const pair_span own = {{job->pairs.side[0] + first, job->pairs.side[1] + first},
                           at_most(end * PAIRS_A_WORD, job->pairs.count) - first};
    (void)worker;
    job->view->kernels->test_pairs(job->view, own, job->test, job->bits + begin,
                                   job->overlaps ? job->overlaps + begin : NULL);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the job writes through them
void abut_test_pairs(const finder_view *view, pair_span pairs, pair_test test, uint32_t *bits,
                     uint32_t *overlaps)
{
    if (pairs.count)
        abut_share(view->tasks, test_words, &(test_job){view, pairs, test, bits, overlaps},
                   words_for(pairs.count), PAIR_WORDS_A_TASK);
}

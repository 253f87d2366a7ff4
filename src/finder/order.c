// Pairs are kept in order of their ids. So the order of a tick's pairs depends only on the bodies,
// and a pair that lasts keeps its place among the others, which the look-up relies on for its speed.
#include "base/sort.h"
#include "candidates.h"

static contact_key key_of_proxy(const void *context, uint32_t index)
{
    return (contact_key){.id = {((const proxy *)context)[index].id}};
}

// Lists the proxies of these pairs in order of their ids, and marks each with its rank in that list.
static uint32_t rank_proxies(finder *finder, pair_span pairs, uint32_t *ranked, uint32_t *room)
{
    uint32_t *marks = finder->marks.items, count = 0;
    if (pairs.count >= finder->proxy_count) {
        for (size_t i = 0; i < pairs.count; i++)
            marks[pairs.side[0][i]] = marks[pairs.side[1][i]] = 1;
        for (uint32_t index = 0, end = finder->proxy_count; index < end; index++) {
            ranked[count] = index;
            count += marks[index];
        }
    } else {
        for (size_t i = 0; i < 2 * pairs.count; i++) {
            const uint32_t index = ranked[count] = pairs.side[i % 2][i / 2];
            count += !marks[index];
            marks[index] = 1;
        }
    }
    sort_by_key(finder->proxies.items, key_of_proxy, ranked, count, room);
    for (uint32_t rank = 0; rank < count; rank++)
        marks[ranked[rank]] = rank;
    return count;
}

typedef struct rank_pair {
    uint32_t low, high;
} rank_pair;

static void sum_before(uint32_t *counts, uint32_t ranks)
{
    for (uint32_t rank = 0, sum = 0; rank < ranks; rank++) {
        const uint32_t size = counts[rank];
        counts[rank] = sum;
        sum += size;
    }
}

// Two stable counting sorts, by the higher rank and then by the lower. `room` has two words for each rank.
static void sort_by_rank(const uint32_t *marks, uint32_t ranks, pair_span pairs, rank_pair *sorted,
                         rank_pair *spare, uint32_t *room)
{
    uint32_t *lows = memset(room, 0, 2 * ranks * sizeof *room), *highs = lows + ranks;
    for (size_t i = 0; i < pairs.count; i++) {
        const uint32_t a = marks[pairs.side[0][i]], b = marks[pairs.side[1][i]], low = at_most(a, b);
        sorted[i] = (rank_pair){low, a + b - low};
        lows[low]++;
        highs[a + b - low]++;
    }
    sum_before(lows, ranks);
    sum_before(highs, ranks);
    for (size_t i = 0; i < pairs.count; i++)
        spare[highs[sorted[i].high]++] = sorted[i];
    for (size_t i = 0; i < pairs.count; i++)
        sorted[lows[spare[i].low]++] = spare[i];
}

// From the back, so that the `old` ones need no copy. Most old pairs are passed on their first side alone.
static void merge(const proxy *proxies, pair_span all, size_t old, const rank_pair *added,
                  const uint32_t *ranked)
{
    uint32_t *first = all.side[0], *second = all.side[1];
    for (size_t left = all.count - old; left > 0;) {
        const uint32_t low = added[left - 1].low, a = ranked[low];
        const uint64_t id = proxies[a].id;
        for (; old > 0 && proxies[first[old - 1]].id > id; old--) {
            first[old + left - 1] = first[old - 1];
            second[old + left - 1] = second[old - 1];
        }
        for (; left > 0 && added[left - 1].low == low; left--) {
            const uint32_t b = ranked[added[left - 1].high];
            for (; old > 0 && first[old - 1] == a && proxies[second[old - 1]].id > proxies[b].id; old--) {
                first[old + left - 1] = a;
                second[old + left - 1] = second[old - 1];
            }
            first[old + left - 1] = a;
            second[old + left - 1] = b;
        }
    }
}

abut_status abut_sort_pairs(finder *finder, pair_span all, uint32_t sorted, scope scratch)
{
    if (sorted == all.count)
        return ABUT_OK;
    const pair_span fresh = {{all.side[0] + sorted, all.side[1] + sorted}, all.count - sorted};
    const uint32_t most_ranks = at_most(2 * fresh.count, finder->by_id.count);
    rank_pair *added = NULL, *spare = NULL;
    uint32_t *ranked = NULL, *room = NULL;
    TRY(TAKE(&scratch, added, fresh.count));
    TRY(TAKE(&scratch, spare, fresh.count));
    TRY(TAKE(&scratch, ranked, most_ranks));
    TRY(TAKE(&scratch, room, (uint64_t)SORT_ROOM * most_ranks));

    const uint32_t ranks = rank_proxies(finder, fresh, ranked, room);
    sort_by_rank(finder->marks.items, ranks, fresh, added, spare, room);
    for (uint32_t rank = 0; rank < ranks; rank++)
        finder->marks.items[ranked[rank]] = 0;
    merge(finder->proxies.items, all, sorted, added, ranked);
    return ABUT_OK;
}

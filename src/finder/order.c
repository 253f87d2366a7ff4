// Pairs are kept in order of their ids. So the order of a tick's pairs depends only on the bodies,
// and a pair that lasts keeps its place among the others, which the look-up relies on for its speed.
#include "base/sort.h"
#include "candidates.h"

static contact_key key_of_proxy(const void *context, uint32_t index)
{
    return (contact_key){.id = {((const proxy *)context)[index].id}};
}

// Lists the proxies of these pairs in order of their ids, and replaces each in the pairs by its rank in that
// list, with the lower on side 0. `room` is that of a sort.
static uint32_t rank_proxies(finder *finder, pair_span pairs, uint32_t *ranked, uint32_t *room)
{
    uint32_t *marks = finder->marks.items, count = 0;
    for (uint32_t side = 0; side < 2; side++)
        for (size_t i = 0; i < pairs.count; i++) {
            const uint32_t index = pairs.side[side][i];
            ranked[count] = index;
            count += !marks[index];
            marks[index] = 1;
        }
    sort_by_key(finder->proxies.items, key_of_proxy, ranked, count, room);
    for (uint32_t rank = 0; rank < count; rank++)
        marks[ranked[rank]] = rank;
    for (size_t i = 0; i < pairs.count; i++) {
        const uint32_t a = marks[pairs.side[0][i]], b = marks[pairs.side[1][i]], lower = at_most(a, b);
        pairs.side[0][i] = lower;
        pairs.side[1][i] = a + b - lower;
    }
    for (uint32_t rank = 0; rank < count; rank++)
        marks[ranked[rank]] = 0;
    return count;
}

// A stable counting sort by one side.
static void sort_by_rank(pair_span from, pair_span to, uint32_t side, uint32_t *start, uint32_t ranks)
{
    memset(start, 0, ranks * sizeof *start);
    for (size_t i = 0; i < from.count; i++)
        start[from.side[side][i]]++;
    for (uint32_t rank = 0, sum = 0; rank < ranks; rank++) {
        const uint32_t size = start[rank];
        start[rank] = sum;
        sum += size;
    }
    for (size_t i = 0; i < from.count; i++) {
        const uint32_t target = start[from.side[side][i]]++;
        to.side[0][target] = from.side[0][i];
        to.side[1][target] = from.side[1][i];
    }
}

// From the back, so that the old ones need no copy.
static void merge(const proxy *proxies, pair_span all, pair_span added)
{
    uint32_t *first = all.side[0], *second = all.side[1];
    size_t old = all.count - added.count, end = all.count;
    for (size_t i = added.count; i-- > 0;) {
        const uint32_t a = added.side[0][i], b = added.side[1][i];
        const uint64_t id[2] = {proxies[a].id, proxies[b].id};
        for (; old > 0 && (first[old - 1] == a ? proxies[second[old - 1]].id > id[1]
                                               : proxies[first[old - 1]].id > id[0]);
             old--) {
            first[--end] = first[old - 1];
            second[end] = second[old - 1];
        }
        first[--end] = a;
        second[end] = b;
    }
}

abut_status abut_sort_pairs(finder *finder, pair_span all, uint32_t sorted, scope scratch)
{
    if (sorted == all.count)
        return ABUT_OK;
    const pair_span fresh = {{all.side[0] + sorted, all.side[1] + sorted}, all.count - sorted};
    const uint32_t most_ranks = at_most(2 * fresh.count, finder->by_id.count);
    pair_span spare = {.count = fresh.count};
    uint32_t *ranked = NULL, *room = NULL;
    TRY(TAKE(&scratch, spare.side[0], fresh.count));
    TRY(TAKE(&scratch, spare.side[1], fresh.count));
    TRY(TAKE(&scratch, ranked, most_ranks));
    TRY(TAKE(&scratch, room, (uint64_t)SORT_ROOM * most_ranks));

    const uint32_t ranks = rank_proxies(finder, fresh, ranked, room);
    sort_by_rank(fresh, spare, 1, room, ranks);
    sort_by_rank(spare, fresh, 0, room, ranks);
    for (uint32_t side = 0; side < 2; side++)
        for (size_t i = 0; i < fresh.count; i++)
            spare.side[side][i] = ranked[fresh.side[side][i]];
    merge(finder->proxies.items, all, spare);
    return ABUT_OK;
}

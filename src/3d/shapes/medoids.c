// This is the k-medoids problem, with the shortfall along a direction as the distance. It is solved by eager
// swaps (Schubert and Rousseeuw, "Fast and Eager k-Medoids Clustering", 2021). The cost is a high power of
// the shortfall: its sum is ruled by the greatest, and still rewards a swap that helps elsewhere.
#include "medoids.h"

// A swap must lower the cost by this part of it, so that rounding causes none.
#define LEAST_GAIN 1e-6
// Shortfalls below this part of the cloud's size are rounding.
#define LEAST_SCALE 1e-9

void abut3_add_probe(medoids *medoids, vector3 direction)
{
    if (medoids->probe_count == MAX_PROBES || dot3(direction, direction) == 0)
        return;
    direction = unit3(direction);
    const vector3 point = abut3_cloud_support(medoids->cloud, direction);
    uint32_t candidate = 0;
    while (candidate < medoids->candidate_count && !is_same3(medoids->candidates[candidate], point))
        candidate++;
    medoids->candidate_count += candidate == medoids->candidate_count;
    medoids->candidates[candidate] = point;
    medoids->probes[medoids->probe_count++] =
        (probe){.direction = direction, .extent = dot3(direction, point), .candidate = candidate};
}

// (gap / scale)^8
static double cost_of(const medoids *medoids, double gap)
{
    const double ratio = gap * medoids->inverse_scale, square = ratio * ratio;
    return (square * square) * (square * square);
}

static double gap_of(const probe *probe, vector3 point)
{
    return probe->extent - dot3(probe->direction, point);
}

static void rank_point(const medoids *medoids, probe *probe, uint32_t index)
{
    const double gap = gap_of(probe, medoids->chosen[index]);
    if (gap >= probe->gap[1])
        return;
    const uint32_t rank = gap >= probe->gap[0];
    probe->gap[1] = probe->gap[0];
    probe->nearest[1] = probe->nearest[0];
    probe->gap[rank] = gap;
    probe->nearest[rank] = index;
}

static void rank_points(const medoids *medoids, probe *probe)
{
    probe->gap[0] = probe->gap[1] = INFINITY;
    for (uint32_t i = 0; i < medoids->count; i++)
        rank_point(medoids, probe, i);
}

static const probe *worst_probe(const medoids *medoids)
{
    const probe *worst = medoids->probes;
    for (uint32_t i = 1; i < medoids->probe_count; i++)
        worst = medoids->probes[i].gap[0] > worst->gap[0] ? &medoids->probes[i] : worst;
    return worst;
}

// Puts a point in a place of the choice, which may be a new one. Gives the total cost.
static double place_point(medoids *medoids, uint32_t place, vector3 point)
{
    medoids->chosen[place] = point;
    medoids->count += place == medoids->count;
    double total = 0;
    for (probe *probe = medoids->probes; probe < medoids->probes + medoids->probe_count; probe++) {
        if (probe->nearest[0] == place || probe->nearest[1] == place)
            rank_points(medoids, probe);
        else
            rank_point(medoids, probe, place);
        probe->cost[0] = cost_of(medoids, probe->gap[0]);
        probe->cost[1] = cost_of(medoids, probe->gap[1]);
        total += probe->cost[0];
    }
    return total;
}

// The chosen point that is best replaced by `point`, and the change of cost.
static double price_swap(const medoids *medoids, vector3 point, uint32_t *place)
{
    double gain = 0, loss[ABUT3_MAX_VERTICES] = {0};
    for (const probe *probe = medoids->probes; probe < medoids->probes + medoids->probe_count; probe++) {
        const double gap = gap_of(probe, point);
        if (gap >= probe->gap[1])
            loss[probe->nearest[0]] += probe->cost[1] - probe->cost[0];
        else if (gap >= probe->gap[0])
            loss[probe->nearest[0]] += cost_of(medoids, gap) - probe->cost[0];
        else
            gain += probe->cost[0] - cost_of(medoids, gap);
    }
    *place = medoids->pinned;
    for (uint32_t i = medoids->pinned; i < medoids->count; i++)
        *place = loss[i] < loss[*place] ? i : *place;
    return loss[*place] - gain;
}

double abut3_improve_medoids(medoids *medoids, uint32_t most)
{
    const cloud_node *whole = medoids->cloud->nodes;
    const double least_scale = LEAST_SCALE * largest3(sub3(whole->upper, whole->lower));
    medoids->inverse_scale = 0;
    for (uint32_t i = 0; i < medoids->probe_count; i++)
        rank_points(medoids, &medoids->probes[i]);
    const probe *worst = worst_probe(medoids);
    for (; medoids->count < most && worst->gap[0] > least_scale; worst = worst_probe(medoids))
        place_point(medoids, medoids->count, medoids->candidates[worst->candidate]);
    if (worst->gap[0] <= least_scale || medoids->pinned == medoids->count)
        return worst->gap[0];

    medoids->inverse_scale = 1 / worst->gap[0];
    double total = place_point(medoids, 0, medoids->chosen[0]);
    for (uint32_t i = 0; i < medoids->candidate_count; i++) {
        uint32_t place = 0;
        if (price_swap(medoids, medoids->candidates[i], &place) < -LEAST_GAIN * total)
            total = place_point(medoids, place, medoids->candidates[i]);
    }
    return worst_probe(medoids)->gap[0];
}

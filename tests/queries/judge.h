// Holds answers against every pair of leaves, in double precision.
#ifndef ABUT_TESTS_QUERIES_JUDGE_H
#define ABUT_TESTS_QUERIES_JUDGE_H

#include "ask.h"

// m. What queries.h allows shapes of a few metres that are up to 10 m apart is 0.04 mm, and a cast may start
// twice that deep.
#define ALLOWED 1e-4

// The leaves that a query may find have their surface's bit set, counting from the body's own.
#define ALL_SURFACES UINT64_MAX

// The hit is where the inquiry says, on its target.
void judge_hit(const bench *b, const inquiry *asked);
// Nothing of this figure is met before it. `flags` are those of the cast.
void judge_way(const bench *b, const inquiry *asked, const figure *other, uint64_t surfaces, uint32_t flags);
void judge_gap(const inquiry *asked, double range);

// The least distance between the surfaces, with the probe's leaves and the target's shrunk by a little or
// not.
double least_distance(const figure *target, const figure *probe, uint64_t surfaces, bool shrunk);

#endif

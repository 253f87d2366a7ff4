// The constants of ray casts, shape casts, distances and overlaps. Lengths are in metres, and scale with the
// length unit.
#ifndef ABUT_TUNING_QUERIES_H
#define ABUT_TUNING_QUERIES_H

// m, and a fraction of the lengths involved, which is four roundings of a float. Their sum is the tolerance.
// The first is wider than a sliver that a cooker leaves out, and narrower than half the thinnest solid.
#define QUERY_TOLERANCE 2e-5f
#define QUERY_ROUNDING 4.8e-7f
// m, and a fraction of the pair's size. A search for a distance ends when it can gain less than their sum.
#define QUERY_PRECISION 5e-7f
#define QUERY_PRECISION_ROUNDING 2.4e-7f
// Tolerances. Every box is grown by this much, so that a walk passes no leaf that could give a better result.
#define BOX_TOLERANCES 4.0f
// Tolerances. A cast that starts deeper is an initial overlap. It is more than a cast can graze by.
#define OVERLAP_TOLERANCES 2.0f
// A sine. A path that leans less towards a plane runs along it: the lean is the rounding of the normal.
#define SLIDING_SINE 2e-6f
// Precisions. The direction between cores that are closer is rounding, so a cast keeps its last normal.
#define BLIND_PRECISIONS 4.0f
// Tolerances, and a fraction of the cores' size. Cores that touch are moved apart to find their normal, by
// the first but by no more than the second.
#define PARTING_TOLERANCES 8.0f
#define MOST_PARTING 0.1f
// A fraction of its length. A triangle of support points that is narrower is a line, and a point that is
// nearer to it is on it.
#define THINNEST_SIMPLEX 2e-7f
// A fraction. A cast steps on once the gap that it has proved is this much of the gap that there may be.
#define PROVEN_GAP 0.5f

enum {
    // Steps of a cast. A graze of a curved surface is the slowest: each step quarters the gap.
    MOST_CAST_STEPS = 48,
    // Support points in one search for a distance. On a curved surface each gains about two bits.
    MOST_GAP_STEPS = 48,

    // The rest change no result.

    // Queries that are read from the columns at a time.
    QUERY_BLOCK = 64,
    // Pairs of leaves that wait to be sorted by kind into bundles, and those of them that may be cooked.
    MOST_PENDING = 64,
    MOST_PENDING_COOKED = 32,
    // Pairs of one query that wait before they are tested, and their results shorten its walk.
    MOST_UNANSWERED = 8,
    // Runs of a cooked shape. A ray that meets no more than this waits, among this many rays, so that their
    // triangles come from memory at the same time.
    MOST_WAITING_RUNS = 2,
    MOST_WAITING_RAYS = 16
};

#endif

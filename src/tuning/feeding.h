// The constants of taking bodies, pairs and manifolds in, and of sharing that work. None changes a
// result. They were measured on x86-64 with AVX2.
#ifndef ABUT_TUNING_FEEDING_H
#define ABUT_TUNING_FEEDING_H

enum {
    // Bodies or pairs of one call. Fewer are copied in less time than a round of tasks takes.
    LEAST_SHARED_INPUT = 2048,
    // Bodies that are copied column by column: few enough that their structs stay in the first-level cache.
    INPUT_BODY_BLOCK = 128,
    // Manifolds, for the same reason.
    GIVEN_BLOCK = 64,
    // Blocks of pairs in one round of tasks. Each takes a byte of stack.
    PAIR_BLOCKS_A_ROUND = 4096,
    // Blocks of pairs, and of bodies, that are worth handing to another worker.
    PAIR_BLOCKS_A_TASK = 2,
    INPUT_BLOCKS_A_TASK = 2,
    // Solved contacts that are worth handing to another worker while the schedule is made.
    ENTRIES_A_TASK = 512,
    // Items that are worth another worker's while in a scan that only picks some out.
    ITEMS_A_LISTING = 2048,
    // A group has room for this many new bodies, and for one more for so many that it has.
    FEW_NEW_BODIES = 2,
    BODIES_A_NEW_BODY = 256,
    // Bodies that may leave a schedule in one update. Each costs a pass over its group's lanes.
    MOST_LEAVING_BODIES = 16
};

// N s, or N m s. A seeded impulse may be as large as the heaviest body needs, and sums of them stay finite.
#define MAX_SEEDED_IMPULSE 1e30f

enum {
    // The fewest composite pairs, and the fewest words of the pairs' bits, that are worth a worker's while.
    COMPOSITE_GRAIN = 32,
    ROUTE_GRAIN = 8
};

#endif

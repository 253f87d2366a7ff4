// The constants that trade time against memory, or one path against another. None of them changes a result.
// They were measured on x86-64 with AVX2.
#ifndef ABUT_TUNING_SPEED_H
#define ABUT_TUNING_SPEED_H

enum {
    // Memory

    // An array that is full grows by one part in this many. Doubling would raise the peak of memory.
    GROWTH_SHARE = 4,
    // An array that jumps to a size gets one spare part in this many, since most scenes keep their size.
    SPARE_SHARE = 128,
    // Contacts. New ones are made before absent ones end, so a list of constant length needs spare slots.
    CONTACTS_A_SPARE_SLOT = 8,

    // Threads

    // Pairs and bodies. Below this, waking a thread costs more than it gains.
    LEAST_SHARED_WORK = 1536,
    // Blocks of a shared loop. More would balance better, but each costs an atomic operation.
    BLOCKS_A_WORKER = 8,
    // Blocks of 64 bodies, and of 256 contacts, that are worth handing to another worker.
    BODY_BLOCKS_A_TASK = 8,
    CONTACT_BLOCKS_A_TASK = 2,
    // Turns of waiting for a slice's own worker, in whose cache it is, before another takes it over.
    SLICE_PATIENCE = 128,
    // Contacts. With fewer in a slice, the workers would spend longer meeting than solving.
    LEAST_SLICE = 768,
    // Bodies that cost as much to solve as one contact.
    BODIES_A_CONTACT = 4,
    // Bins that bodies are sorted into along an axis, and contacts sampled to see whether they need to be.
    SLICE_BINS = 64,
    // Rows are in a good order for slices if under one contact in this many spans that share of them.
    FAR_CONTACT_SHARE = 8,

    // The pair table

    // Pairs of the last list that are skipped to find the next match, before hashing is cheaper.
    MOST_SKIPPED = 3,
    // Unmatched pairs in a row, after which they are hashed to find their position in the last list again.
    FIRST_PATIENCE = 4,
    // Pairs that are hashed at once, so that their cache misses overlap.
    HASH_BATCH = 64,
    // Bits of the hash that picks out the culled pairs whose contacts may have to last.
    SPARED_FILTER_BITS = 14,
    // Breaks in the order of slots, summed over ticks, for each contact: about what one reordering costs.
    JUMPS_A_CONTACT = 8,
    // Contacts. So few stay in cache in any order, and are never reordered.
    FEW_CONTACTS = 512,
    // Items. Up to here an insertion sort beats the radix sort.
    SHORT_LIST = 24,
    // Pairs of one kind that are clipped in a row, so that their bundles take the same branches.
    QUEUE_LENGTH = 64,
    // Kinds of pair that can wait for a sweep at once, with their manifolds. One more sends a bundle off
    // unfilled.
    SWEEP_QUEUES = 14,
    // Large composites whose pairs can wait at once for a full bundle, to be tested for clearance.
    CLEAR_QUEUES = 4,
    // Pairs of leaves that a search first has room for. One that finds more is run again.
    FIRST_LEAF_ROOM = 4096,

    // The schedule

    // Floats of bundles in a group: 160 KiB, which leaves room for its bodies in a second-level cache.
    GROUP_FLOATS = 40 << 10,
    // Groups' worth of contacts. An island of more is shared between the workers instead.
    LARGE_GROUPS = 6,
    // Groups' worth of contacts. A world of fewer is in cache already, and is not split.
    FEWEST_GROUPS = 4,
    // Schedules that skip the search for islands, after one island turned out to be most of the world.
    SCHEDULES_BETWEEN_TRIES = 32,
    // Lanes. Overflow whose rounds are emptier than one contact in this many goes to the scalar kernels.
    LANES_A_CONTACT = 4,
    // Contacts. With more changes than one in this many, and the few below, a new schedule costs no more
    // than an update.
    CONTACTS_A_CHANGE = 32,
    FEW_CHANGES = 4,
    // The room that a schedule leaves for updates: contacts for each spare lane and solver body, the most
    // spare solver bodies of a group, and spare phases and batches.
    CONTACTS_A_SPARE_LANE = 128,
    CONTACTS_A_SPARE_BODY = 64,
    MOST_SPARE_BODIES = 64,
    SPARE_PHASES = 16,

    // Composite shapes.

    // A turned compound's bounds come from its leaves if it has no more than the first number of them, from
    // its children's own boxes if it has no more than the second, and otherwise from the top of its tree.
    MOST_BOUNDED_LEAVES = 4,
    MOST_BOXED_CHILDREN = 64,
    // The least bytes of blocks, and buckets, for held leaves: a small scene then allocates them only once.
    LEAST_LEAF_SLAB = 1 << 14,
    LEAST_LEAF_BUCKETS = 256,
    // Touching leaves that merging has room for from the start, for the same reason.
    LEAST_MERGED_LEAVES = 32,

    // Prefetching. Each distance covers one miss to memory at the pace of its loop.

    PAIRS_AHEAD = 24,  // pairs, in the walk along the last list
    SLOTS_AHEAD = 16,  // slots, while new contacts are made
    HITS_AHEAD = 16,   // contacts, while hard hits are passed on
    BUNDLES_AHEAD = 3, // bundles, in a solver pass
    PREPARE_AHEAD = 4, // bundles of at least 8 lanes, in prepare
    // Floats of bundles. A group of more has left the cache by the next pass, and is prefetched.
    CACHED_FLOATS = 1 << 18,
    MOST_FLOATS_AHEAD = 1 << 16, // that PREPARE_AHEAD and BUNDLES_AHEAD of the largest bundles can come to
    // Bytes of a bundle. A CPU follows a stream of smaller ones by itself.
    LEAST_FETCHED = 1024,
    // 3D bundles that are prepared a part at a time: few enough to stay in the first-level cache.
    BUNDLES_TOGETHER = 4
};

// The pair table is packed once it has this many slots for each contact, unless it has no more than
// FEW_SLOTS. Packing leaves two for each, so a world that swings by less than a factor of two does not repeat
// it.
enum {
    SPARSE_SLOTS = 4,
    FEW_SLOTS = 256
};

#endif

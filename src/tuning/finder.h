// The constants of the pair finder. None of them changes which pairs it finds.
#ifndef ABUT_TUNING_FINDER_H
#define ABUT_TUNING_FINDER_H

// A loose box's margin, over its box's least width. More means fewer searches, and more candidates to test.
#define LOOSE_MARGIN 0.125f
// Ticks of motion that a loose box has room for, but no more than this many of its box's least width.
#define LOOSE_TICKS 4.0f
#define LOOSE_WIDTHS 0.5f
// A body that moves this many of its thicknesses in a tick would seldom stay in a loose box, and gets none.
#define FAST_THICKNESSES 0.75f
// A loose box is made again once its sides add up to this many times those of a new one.
#define TOO_LOOSE 1.5f
// A tree is built again once refitting has made its nodes this many times as likely to be visited.
#define WORN_TREE 1.3f
// m. The trees' origin moves to the live bodies when all are this far from it, where a float resolves 8 mm.
#define FAR_FROM_ORIGIN 1e5f

enum {
    // Changes to a tree for each of its proxies, after which it is built again whatever its state.
    MOVES_A_BUILD = 32,
    // An insertion, a removal or a refit along one path counts as this many moves, as nothing measures them.
    MOVES_AN_EDIT = 32,
    // The whole tree is refitted if one proxy in this many has moved, and built if as many are new to it.
    PROXIES_A_BULK_CHANGE = 8,
    // Candidates for each live proxy, and in all, above which only pairs that truly overlap are listed.
    CANDIDATES_A_PROXY = 256,
    LEAST_CROWD = 1 << 16,
    // Live proxies that are worth moving the origin for.
    LEAST_FAR_CROWD = 32,
    // What is worth handing to another worker: proxies to place, proxies that search, and words of 32 pairs.
    PLACINGS_A_TASK = 512,
    RESULTS_A_TASK = 256,
    SEARCHES_A_TASK = 128,
    PAIR_WORDS_A_TASK = 64
};

#endif

// The passes over every contact, or every body, that pick some out. Each back end has its own.
#ifndef ABUT_CORE_SCANS_H
#define ABUT_CORE_SCANS_H

#include "schedule.h"

enum {
    TRIAGE_SLOTS = 256
};

// Its last slot is repeated to fill a bundle.
typedef struct padded_list {
    uint32_t count;
    uint32_t slot[TRIAGE_SLOTS + MAX_LANES];
} padded_list;

// The contacts of this tick's pairs, by what they need first.
typedef struct triage {
    padded_list to_recycle, to_wait, due;
} triage;

// Those that list slots give how many. They need room for that many, and may write a bundle beyond.
typedef struct scans {
    void (*triage)(const contacts *contacts, uint32_t first, uint32_t count, triage *lists);
    // Lists the contacts whose state has `value`, which is not 0, under `mask`.
    uint32_t (*list_by_state)(const contacts *contacts, uint32_t mask, uint32_t value, uint32_t *slots);
    // Lists the contacts of the rows whose word has any of `bits`.
    uint32_t (*list_by_rows)(const contacts *contacts, const uint32_t *words, uint32_t bits, uint32_t *slots);
    // The store pass has judged the contacts that it solved. This judges the rest, and lists all that
    // toggled.
    uint32_t (*list_toggled)(abut_solver *solver, uint32_t *slots);
    // Makes an entry of each solid contact that is awake, and notes which colours each body has. Strips the
    // contacts that need it, and leaves each one's seat without a lane.
    void (*classify)(abut_solver *solver, worklist *work, census *census);
    // Makes an entry of each contact that is not as its seat says, or has just gained or lost the need for a
    // colour. False if there are more than `most`, or one is solid and not awake, or any contact may bounce.
    bool (*list_changes)(const abut_solver *solver, uint32_t most, worklist *work);
    // A bit for each of up to 64 rows, unless it was and is a sound, awake, dynamic body with the same
    // traits.
    uint64_t (*unusual_rows)(const uint32_t *flags, const uint32_t *verdicts, uint32_t count);
} scans;

#endif

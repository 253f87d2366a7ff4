// What keeps two bodies from being paired: their surfaces' filters, and the caller's excluded pairs.
#ifndef ABUT_FINDER_FILTERS_H
#define ABUT_FINDER_FILTERS_H

#include "abut/finder.h"
#include "base/arena.h"
#include "base/digest.h"

// Marks on a surface.
enum {
    SURFACE_EDITED = 1 << 0, // since the last tick that was finished
    SURFACE_EVER_EDITED = 1 << 1
};

typedef struct id_pair {
    uint64_t id[2]; // the lower first
} id_pair;

typedef struct filters {
    ARRAY(abut_surface) surfaces;
    ARRAY(uint8_t) marks;
    uint32_t surface_count;
    uint32_t known_count; // the most that there have been
    bool has_table;       // from the caller; otherwise leaves have no surfaces of their own
    bool has_edits;       // some surface is marked as edited, or the table has shrunk
    bool selective;       // some pair of surfaces may not collide

    ARRAY(id_pair) excluded; // as given
    ARRAY(uint32_t) by_ids;  // an open hash table of their indices + 1
    uint32_t excluded_count, excluded_mask;
} filters;

// Each copies a part of a search that has been checked, and changes nothing if it fails.
abut_status abut_take_surface_table(const environment *env, filters *filters, const abut_search *search,
                                    scope scratch);
abut_status abut_take_excluded(const environment *env, filters *filters, const abut_search *search,
                               scope scratch, bool *changed);

// Takes the table and the marks of another finder, of which `other` has the counts and flags. The arrays need
// no alignment.
abut_status abut_copy_surface_table(const environment *env, filters *own, const filters *other,
                                    const uint8_t *surfaces, const uint8_t *marks);

// After a restore, the contacts may have been made from any earlier version of a surface.
void abut_doubt_surfaces(filters *filters);
// Once a tick has given the contacts the present surfaces.
void abut_trust_surfaces(filters *filters);

void abut_release_filters(const environment *env, filters *filters);

static inline id_pair id_pair_of(uint64_t a, uint64_t b) { return (id_pair){{a < b ? a : b, a < b ? b : a}}; }

// Where a pair is in the table, or the empty entry where it would go.
static inline uint32_t *probe_excluded(const filters *filters, id_pair pair)
{
    for (uint32_t at = (uint32_t)(mix_bits(mix_bits(pair.id[0]) + pair.id[1]) >> 32);; at++) {
        uint32_t *entry = &filters->by_ids.items[at & filters->excluded_mask];
        if (!*entry || (filters->excluded.items[*entry - 1].id[0] == pair.id[0] &&
                        filters->excluded.items[*entry - 1].id[1] == pair.id[1]))
            return entry;
    }
}

#endif

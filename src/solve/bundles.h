// Walking the bundles of a batch, and fetching what they are made from.
#ifndef ABUT_SOLVE_BUNDLES_H
#define ABUT_SOLVE_BUNDLES_H

#include "contacts/prefetch.h"
#include "contacts/state_lanes.h"
#include "kernels.h"
#include "shapes/clip_lanes.h"
#include "stacks/rigid.h"

// What a bundle has besides its plain rows. Each kind has all that the one before has.
typedef enum bundle_kind {
    KIND_PLAIN,
    KIND_IMPACT, // restitution, and the undoing of a deep push
    KIND_RARE
} bundle_kind;

// Expands loop(points, kind, ...) with constants for a class, so that the compiler makes one loop a class.
// 3D, whose patches have more than 2 points, has no impact classes.
#define SWITCH_CLASS(contact_class, most_points, loop, ...)                   \
    if ((contact_class) == CLASS_PATCH) {                                     \
        loop(most_points, KIND_PLAIN, __VA_ARGS__)                            \
    } else if ((contact_class) == CLASS_POINT) {                              \
        loop(1, KIND_PLAIN, __VA_ARGS__)                                      \
    } else if ((most_points) == 2 && (contact_class) == CLASS_POINT_IMPACT) { \
        loop(1, KIND_IMPACT, __VA_ARGS__)                                     \
    } else if ((most_points) == 2 && (contact_class) == CLASS_PATCH_IMPACT) { \
        loop(most_points, KIND_IMPACT, __VA_ARGS__)                           \
    } else {                                                                  \
        loop(most_points, KIND_RARE, __VA_ARGS__)                             \
    }

#define EACH_BUNDLE_(points, kind, body)       \
    for (size_t i_ = 0; i_ < own_.count; i_++) \
        body(&own_, &params_, i_, points, kind);

// Calls body(run, params, index, points, kind) on each bundle. 3D takes the kind as whether it is rare.
#define FOR_EACH_BUNDLE(run, most_points, body)                           \
    do {                                                                  \
        const bundle_run own_ = *(run);                                   \
        const tick_params params_ = *own_.params;                         \
        SWITCH_CLASS(own_.contact_class, most_points, EACH_BUNDLE_, body) \
    } while (0)

INLINE size_t first_lane_of(const bundle_run *run, size_t index) { return run->first_lane + index * LANES; }

INLINE wide *find_piece(const bundle_run *run, piece piece, size_t index, size_t floats)
{
    return (wide *)run->piece[piece] + index * floats;
}

_Static_assert((int)AHEAD <= (int)LANES_AHEAD, "the schedule's lanes have room to look that far");

INLINE void fetch_bundle(const bundle_run *run, size_t lane, size_t front_floats, size_t back_floats,
                         size_t quarter)
{
    fetch_span(run->piece[PIECE_FRONT] + lane * front_floats, front_floats * sizeof(wide), quarter);
    fetch_span(run->piece[PIECE_BACK] + lane * back_floats, back_floats * sizeof(wide), quarter);
}

// For prepare: what it will read of the contacts some lanes on, and the bundle that it will write.
INLINE void prefetch_for_prepare(const bundle_run *run, size_t index, record_part part, size_t front_floats,
                                 size_t back_floats, size_t quarter)
{
    const contacts *contacts = run->contacts;
    const size_t lane = index * LANES + AHEAD;
    fetch_records(contacts, run->slot + lane, part, quarter);
    // Slots mostly follow each other, so these few cover the bundle.
    if (quarter == 0)
        PREFETCH(contacts->friction.items + run->slot[lane]);
    if (quarter * QUARTERS < LANES)
        PREFETCH(contacts->head.items + run->slot[lane + quarter * QUARTERS]);
    if (lane < (size_t)run->fetched * LANES)
        fetch_bundle(run, lane, front_floats, back_floats, quarter);
}

// For prepare, where it needs the materials and states too.
INLINE void prefetch_materials(const bundle_run *run, size_t index, size_t quarter)
{
    const uint32_t *slot = run->slot + index * LANES + AHEAD;
    UNROLL
    for (size_t lane = quarter_of(LANES, quarter); lane < quarter_of(LANES, quarter + 1); lane++) {
        PREFETCH(&run->contacts->info.items[slot[lane]].material.restitution);
        PREFETCH(&run->contacts->head.items[slot[lane]]);
    }
}

// A rare contact's extras, and the rotations that its belts need.
typedef struct wide_extras {
    wide_word state;
    wide_quad material;
    wide_quad belt[2]; // with the mass scale last
    wide_quad surface_velocity;
    wide_quad rotation[2];
} wide_extras;

INLINE wide_quad gather_materials(const contacts *contacts, const uint32_t *slot)
{
    return wide_gather(&contacts->info.items->material.friction, slot, sizeof(contact_info) / sizeof(float));
}

INLINE wide_extras gather_extras(const bundle_run *run, const uint32_t *slot)
{
    static const contact_extras plain = {.mass_scale_a = 1, .mass_scale_b = 1};
    const contacts *contacts = run->contacts;
    const float *from[LANES], *frame[2][LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        const contact_head *head = &contacts->head.items[slot[lane]];
        from[lane] =
            head->state & CONTACT_HAS_EXTRAS ? contacts->extras.items[slot[lane]].belt_a : plain.belt_a;
        for (size_t side = 0; side < 2; side++)
            frame[side][lane] = frame_of(run->bodies, head->row[side]);
    }
    return (wide_extras){gather_states(contacts, slot),
                         gather_materials(contacts, slot),
                         {wide_gather_each(from, FLOAT_AT(contact_extras, belt_a)),
                          wide_gather_each(from, FLOAT_AT(contact_extras, belt_b))},
                         wide_gather_each(from, FLOAT_AT(contact_extras, surface_velocity)),
                         {wide_gather_each(frame[0], 0), wide_gather_each(frame[1], 0)}};
}

#endif

// Matches a new manifold's points with the old one's by position, and carries their impulses over.
#include "match.h"
#include "collide/match.h"
#include "collide/paddles.h"

typedef struct wide_impulses3 {
    wide normal[4];
    wide_quad friction, rolling;
} wide_impulses3;

INLINE wide_vec3 anchor_of(const world_manifold3 *world, size_t side, size_t point)
{
    return wide_add3(side ? world->base_b : world->base_a, world->offset[point]);
}
INLINE wide square_distance(wide_vec3 a, wide_vec3 b) { return wide_dot3(wide_sub3(a, b), wide_sub3(a, b)); }
INLINE wide_quad keep_quad(wide_mask mask, wide_quad a)
{
    return wide_join3(wide_keep3(mask, wide_first3(a)), wide_keep(mask, a.w));
}

// How each of the contact's sides has turned since the last tick.
static void load_turns(const collide_view *view, const pair_lanes *lanes, wide_quad turn[2])
{
    const wide_mask swapped = mask_of_bits(lanes->swapped);
    const wide_quad first = wide_gather(view->bodies->moved.items + 4, lanes->row[0], MOTION3_FLOATS),
                    second = wide_gather(view->bodies->moved.items + 4, lanes->row[1], MOTION3_FLOATS);
    for (size_t side = 0; side < 2; side++) {
        turn[side] =
            turn_of_move(side ? quat_select(swapped, first, second) : quat_select(swapped, second, first));
    }
}

// A point matches in either body's frame: a box that rides a platform keeps its place on both, and a box
// that slides keeps it on itself.
INLINE wide_word match_positions(const world_manifold3 *world, const world_manifold3 *old, size_t points,
                                 const wide_quad turn[2], wide_mask agrees, const wide old_impulse[4],
                                 wide impulse[4])
{
    wide cost[4][MAX_POINTS];
    wide_vec3 on_a[4], on_b[4];
    const wide_mat3 turn_a = quat_matrix(turn[0]), turn_b = quat_matrix(turn[1]);
    for (size_t from = 0; from < points; from++) {
        on_a[from] = wide_sub3(wide_rotate3(turn_a, anchor_of(old, 0, from)), world->base_a);
        on_b[from] = wide_sub3(wide_rotate3(turn_b, anchor_of(old, 1, from)), world->base_b);
    }
    for (size_t point = 0; point < points; point++) {
        const wide_mask present = mask_and(agrees, wide_is_point(world->separation[point]));
        UNROLL
        for (size_t from = 0; from < points; from++) {
            const wide distance = wide_min(square_distance(world->offset[point], on_a[from]),
                                           square_distance(world->offset[point], on_b[from]));
            cost[point][from] = match_cost(distance, world->feature[point], old->feature[from],
                                           mask_and(present, wide_is_point(old->separation[from])));
        }
    }
    return match_points(cost, points, points, old_impulse, impulse);
}

static void inherit(const collide_view *view, const pair_lanes *lanes, const lane_records *records,
                    const world_manifold3 *world, const world_manifold3 *old, wide_mask both,
                    manifold_update *update, wide_impulses3 *impulses)
{
    wide_quad turn[2];
    load_turns(view, lanes, turn);
    wide agreement = wide_dot3(old->normal, world->normal);
    if (mask_any(mask_but(both, wide_greater(agreement, wide_splat(AGREEING_NORMALS)))))
        for (size_t side = 0; side < 2; side++)
            agreement = wide_max(agreement, wide_dot3(quat_rotate(turn[side], old->normal), world->normal));
    const wide_mask agrees = mask_and(both, wide_greater(agreement, wide_splat(AGREEING_NORMALS)));
    wide either[4];
    UNROLL
    for (size_t i = 0; i < 4; i++)
        either[i] = wide_min(world->separation[i], old->separation[i]);
    const size_t points = most_points(either, 4, agrees);

    wide old_impulse[4];
    const wide_octet last = get_octet(records, AT3(impulse));
    spread_quad(last.first, old_impulse);
    if (points > 2) {
        update->matched = match_positions(world, old, 4, turn, agrees, old_impulse, impulses->normal);
    } else if (points == 2) {
        update->matched = match_positions(world, old, 2, turn, agrees, old_impulse, impulses->normal);
    } else {
        update->matched = word_flag(agrees, 1U << CONTACT_MATCHED_SHIFT);
        impulses->normal[0] = wide_keep(agrees, old_impulse[0]);
    }
    // Friction stays a world vector, which prepare projects on the new tangents.
    impulses->friction = keep_quad(agrees, last.second);
    impulses->rolling = keep_quad(agrees, get(records, AT3(rolling)));
}

// A caller's manifold that is all but the resting one is replaced by it, and lends only its separations.
static wide_mask keep_resting(world_manifold3 *world, const world_manifold3 *old,
                              const manifold_update *update)
{
    const wide limit = wide_mul(update->slack, update->slack);
    wide_mask held = mask_and(word_has(update->state, CONTACT_RECYCLED),
                              wide_greater(wide_dot3(old->normal, world->normal), wide_splat(HELD_NORMALS)));
    for (size_t i = 0; i < 4; i++) {
        const wide_mask present = wide_is_point(world->separation[i]),
                        was = wide_is_point(old->separation[i]);
        const wide distance = wide_max(square_distance(anchor_of(world, 0, i), anchor_of(old, 0, i)),
                                       square_distance(anchor_of(world, 1, i), anchor_of(old, 1, i)));
        held = mask_and(held, mask_or(mask_and(mask_and(present, was), wide_less(distance, limit)),
                                      mask_not(mask_or(present, was))));
    }
    world->normal = wide_select3(held, old->normal, world->normal);
    world->base_a = wide_select3(held, old->base_a, world->base_a);
    world->base_b = wide_select3(held, old->base_b, world->base_b);
    for (size_t i = 1; i < 4; i++)
        world->offset[i] = wide_select3(held, old->offset[i], world->offset[i]);
    return held;
}

// What a manifold lacks is stored as zero, so that a record never depends on the rest of its bundle.
static void clear_absent(world_manifold3 *world)
{
    const wide_mask has_points = wide_is_point(world->separation[0]);
    world->normal = wide_keep3(has_points, world->normal);
    for (size_t i = 0; i < 4; i++) {
        world->offset[i] = wide_keep3(has_points, world->offset[i]);
        world->feature[i] = kept_feature(world->feature[i], world->separation[i]);
    }
}

INLINE wide_vec3 held_drift(const lane_records *records, size_t offset, wide_mask held)
{
    return mask_any(held) ? wide_keep3(held, wide_first3(get(records, offset))) : wide_zero3();
}

INLINE void lead_paddles(const collide_view *view, const pair_lanes *lanes, const manifold_update *update,
                         world_manifold3 *world)
{
    if (!may_have_paddles(view->params, update))
        return;
    wide_touch touch = {world->normal, {world->base_a, world->base_b}, least_of(world->separation, 4)};
    KERNEL(abut_lead_paddles)(view, lanes, update, &touch);
    world->base_a = touch.anchor[0];
    world->base_b = touch.anchor[1];
}

// In a lane without points, the manifold's normal and bases are the normal and arms of a gap.
void KERNEL(abut3_match)(const collide_view *view, collide_counts *counts, const pair_lanes *lanes,
                         world_manifold3 *world, manifold_update *update)
{
    const wide_mask swapped = mask_of_bits(lanes->swapped), stored = mask_of_bits(update->lanes);
    const wide_mask had_points = mask_but(stored, word_lacks(update->state, CONTACT_POINTS)),
                    has_points = mask_and(stored, wide_is_point(world->separation[0]));
    float sink[RECORD3_FLOATS] = {0};
    const float *each[LANES];
    const lane_records records =
        records_or_sink(view->contacts->record.items, lanes->slot, RECORD3_FLOATS, update->lanes, sink, each);
    lead_paddles(view, lanes, update, world);
    unswap3(world, swapped);
    unswap_extents(update, swapped);

    wide_impulses3 impulses = {0};
    if (mask_any(mask_and(had_points, has_points))) {
        world_manifold3 old;
        wide extent[2];
        get_manifold3(&records, mask_any(mask_but(stored, word_lacks(update->state, CONTACT_MULTI))) ? 4 : 1,
                      &old, extent);
        if (lanes->given[0])
            update->held = mask_and(has_points, keep_resting(world, &old, update));
        inherit(view, lanes, &records, world, &old, mask_and(had_points, has_points), update, &impulses);
    }
    const wide_vec3 drift =
        wide_select3(has_points, held_drift(&records, AT3(drift), update->held), world->normal);
    put(&records, AT3(drift), wide_join3(drift, update->slack));
    if (mask_any(mask_or(had_points, has_points))) {
        clear_absent(world);
        put_manifold3(&records, world, update->extent[0], update->extent[1]);
        put_octet(&records, AT3(turn_a),
                  wide_join3(held_drift(&records, AT3(turn_a), update->held),
                             wide_keep(has_points, update->closing)),
                  wide_join3(held_drift(&records, AT3(turn_b), update->held), wide_zero()));
        put_octet(&records, AT3(impulse), quad_of(impulses.normal), impulses.friction);
        put(&records, AT3(rolling), impulses.rolling);
    } else {
        put_octet(&records, AT3(base_a), wide_join3(world->base_a, update->extent[0]),
                  wide_join3(world->base_b, update->extent[1]));
    }
    store_update(view, counts, lanes, update, world->separation, 4);
}

// In the frame of side 0, a point at r from the centre of side 1's box moves at v + w × r. So within the
// horizon T it keeps to the straight path (v + w × r) T, give or take
//     bend = T² / 2 * (its acceleration, as the bodies turn)
// A pair that turns too fast for that is taken to move by v T as a whole, give or take
//     stray = T * greatest |w × r| + bend,  or else the most that any turn could move it
// A region holds the motion while
//     the farthest that a corner has moved + |v T| + stray + the speculative margin
// is within its margin. 2D is the plane z = 0.
#include "reach.h"
#include "collide/pair_lanes.h"
#include "kernels.h"
#include "tuning/limits.h"
#include "tuning/physics.h"
#include "vec3.h"

enum {
    EXPANSION_FLOATS = sizeof(expansion) / sizeof(float),
    REACH_FLOATS = sizeof(pair_reach) / sizeof(float)
};

typedef struct wide_body {
    wide_quad rotation;
    wide_vec3 centre, velocity, spin; // `centre` is that of its mass, from its origin
} wide_body;

INLINE wide_body gather_body(const bodies *bodies, const uint32_t row[LANES], bool flat)
{
    const size_t floats = flat ? 4 : 8;
    const wide_quad frame = wide_gather(bodies->frame.items, row, floats),
                    motion = wide_gather(bodies->velocity.items, row, floats);
    const wide zero = wide_zero();
    if (flat)
        return (wide_body){{frame.x, frame.y, zero, zero},
                           {frame.z, frame.w, zero},
                           {motion.x, motion.y, zero},
                           {zero, zero, motion.z}};
    return (wide_body){frame, wide_first3(wide_gather(bodies->frame.items + 4, row, floats)),
                       wide_first3(motion),
                       wide_first3(wide_gather(bodies->velocity.items + 4, row, floats))};
}

INLINE wide_mat3 axes_of(wide_quad rotation, bool flat)
{
    const wide zero = wide_zero();
    if (flat)
        return (wide_mat3){{rotation.x, rotation.y, zero},
                           {wide_neg(rotation.y), rotation.x, zero},
                           {zero, zero, wide_splat(1)}};
    return quat_matrix(rotation);
}

INLINE wide_quad relative_rotation(wide_quad a, wide_quad b, bool flat)
{
    if (flat)
        return (wide_quad){wide_add_mul(wide_mul(a.x, b.x), a.y, b.y),
                           wide_sub_mul(wide_mul(a.x, b.y), a.y, b.x), wide_zero(), wide_zero()};
    return quat_unit(quat_mul(quat_conjugate(a), b));
}

// The greatest length of ±x ± y ± z.
INLINE wide farthest_corner(wide_vec3 x, wide_vec3 y, wide_vec3 z)
{
    const wide xy = wide_dot3(x, y), xz = wide_dot3(x, z), yz = wide_dot3(y, z);
    const wide crossed =
        wide_max(wide_add(xy, wide_abs(wide_add(xz, yz))), wide_sub(wide_abs(wide_sub(xz, yz)), xy));
    return wide_sqrt(wide_positive_part(wide_add(
        wide_add(wide_add(wide_dot3(x, x), wide_dot3(y, y)), wide_dot3(z, z)), wide_times(2, crossed))));
}

typedef struct wide_box {
    wide_vec3 centre;
    wide_mat3 half; // from the centre to three faces
} wide_box;

INLINE wide_box place_box(wide_vec3 centre, wide_vec3 half, wide_vec3 position, wide_mat3 axes)
{
    return (wide_box){
        wide_add3(position, wide_rotate3(axes, centre)),
        {wide_scale3(half.x, axes.x), wide_scale3(half.y, axes.y), wide_scale3(half.z, axes.z)}};
}

INLINE wide farthest_move(const wide_box *from, const wide_box *to)
{
    return wide_add(wide_length3(wide_sub3(to->centre, from->centre)),
                    farthest_corner(wide_sub3(to->half.x, from->half.x), wide_sub3(to->half.y, from->half.y),
                                    wide_sub3(to->half.z, from->half.z)));
}

typedef struct wide_path {
    wide_vec3 velocity, spin; // the first is that of the box's centre
    wide bend, stray;
} wide_path;

// `body` and `position` are along the axes of side 0, whose origin is theirs.
INLINE wide_path find_path(float horizon, const wide_body body[2], wide_vec3 position, const wide_box *box)
{
    const wide_vec3 arm[2] = {wide_sub3(box->centre, body[0].centre),
                              wide_sub3(box->centre, wide_add3(position, body[1].centre))};
    const wide_vec3 swing = wide_cross3(body[1].spin, arm[1]), spin = wide_sub3(body[1].spin, body[0].spin),
                    own = wide_add3(wide_sub3(body[1].velocity, body[0].velocity), swing),
                    carried = wide_cross3(body[0].spin, arm[0]);
    const wide rate[2] = {wide_length3(body[0].spin), wide_length3(body[1].spin)},
               swing_speed = wide_length3(swing), own_speed = wide_length3(own);
    const wide turning = farthest_corner(wide_cross3(spin, box->half.x), wide_cross3(spin, box->half.y),
                                         wide_cross3(spin, box->half.z)),
               size = farthest_corner(box->half.x, box->half.y, box->half.z);
    // Centripetal and Coriolis terms, and the turning of the axis that the two turn about against each other.
    const wide acceleration = wide_add_mul(
        wide_mul(rate[1], swing_speed), rate[0],
        wide_add_mul(wide_add_mul(wide_length3(carried), wide_splat(2), own_speed), rate[1], size));
    const wide centre_bend = wide_times(horizon * horizon / 2, acceleration);

    // A turn of any size moves a point by no more than twice its distance from the centre of mass.
    const wide turned = wide_add(wide_times(2, wide_add(wide_length3(arm[1]), size)),
                                 wide_times(horizon, swing_speed)),
               distance = wide_add(wide_add(wide_length3(arm[0]), size),
                                   wide_add(turned, wide_times(horizon, own_speed))),
               most = wide_add_mul(turned, wide_times(2 * horizon, rate[0]), distance);
    return (wide_path){
        wide_sub3(own, carried), spin,
        wide_add_mul(centre_bend, wide_times(horizon * horizon / 2, wide_length3(spin)), turning),
        wide_min(wide_add(wide_times(horizon, turning), centre_bend), most)};
}

// Adds the hard hits' changes to the velocities. Gives when the later one comes, and how far side 1 lags.
INLINE wide change_paths(const path_change *changes, uint32_t row[2][LANES], wide_body body[2],
                         wide_vec3 *lag)
{
    wide start = wide_zero();
    for (size_t side = 0; side < 2; side++) {
        const wide_quad change = wide_gather(changes->velocity, row[side], PATH_CHANGE_FLOATS);
        const wide_vec3 own = wide_first3(wide_gather(changes->lag, row[side], PATH_CHANGE_FLOATS));
        body[side].velocity = wide_add3(body[side].velocity, wide_first3(change));
        *lag = side ? wide_sub3(own, *lag) : own;
        start = wide_max(start, change.w);
    }
    return start;
}

static void reach_bundle(const collide_view *view, const float *expansions, float *reaches,
                         const uint32_t index[LANES], uint32_t count)
{
#define OF_EXPANSION(field) wide_gather(expansions + FLOAT_AT(expansion, field), index, EXPANSION_FLOATS)
#define OF_REACH(field) wide_gather(reaches + FLOAT_AT(pair_reach, field), index, REACH_FLOATS)
    const tick_params *params = view->params;
    const bool flat = view->env->dimension->axes == 2;
    const wide_quad rows = OF_REACH(row), centre = OF_EXPANSION(box.centre);
    const wide_vec3 half = wide_first3(OF_EXPANSION(box.half));
    uint32_t row[2][LANES];
    word_store(row[0], word_of_bits(rows.x));
    word_store(row[1], word_of_bits(rows.y));
    wide_body body[2] = {gather_body(view->bodies, row[0], flat), gather_body(view->bodies, row[1], flat)};
    wide_vec3 lag = wide_zero3();
    const wide start = view->path_changes ? change_paths(view->path_changes, row, body, &lag) : wide_zero();

    const wide_mat3 frame = axes_of(body[0].rotation, flat);
    for (size_t side = 0; side < 2; side++) {
        body[side].centre = wide_unrotate3(frame, body[side].centre);
        body[side].velocity = wide_unrotate3(frame, body[side].velocity);
        body[side].spin = wide_unrotate3(frame, body[side].spin);
    }
    const wide_quad rotation = relative_rotation(body[0].rotation, body[1].rotation, flat);
    const wide_vec3 position = wide_unrotate3(frame, wide_first3(OF_REACH(offset)));
    const wide_box box = place_box(wide_first3(centre), half, position, axes_of(rotation, flat));
    const wide_path path = find_path(params->horizon, body, position, &box);
    const wide near = wide_splat(params->margin + params->fall),
               travel = wide_add(wide_times(params->horizon, wide_length3(path.velocity)), path.stray);

    wide_word flags = word_splat(0);
    UNROLL
    for (size_t i = 0; i < 2; i++) {
        const wide_quad was = i ? OF_EXPANSION(path.start.position) : OF_EXPANSION(region.position);
        if (!mask_any(wide_is_positive(was.w)))
            continue;
        const wide_box then =
            place_box(wide_first3(centre), half, wide_first3(was),
                      axes_of(i ? OF_EXPANSION(path.start.rotation) : OF_EXPANSION(region.rotation), flat));
        flags = word_or(
            flags, word_flag(wide_less(wide_add(wide_add(farthest_move(&then, &box), travel), near), was.w),
                             i ? REACH_IN_PATH : REACH_IN_REGION));
    }

    const wide_vec3 turn = wide_scale3(wide_splat(params->horizon), path.spin);
    const wide_mask turns =
        mask_but(wide_less(wide_dot3(turn, turn), wide_splat(MOST_LEAF_TURN * MOST_LEAF_TURN)),
                 mask_splat(view->path_changes));
    const wide_vec3 from = wide_sub3(wide_add_scaled3(position, start, path.velocity),
                                     wide_unrotate3(frame, lag)),
                    sweep = wide_add3(
                        wide_scale3(wide_positive_part(wide_sub(wide_splat(params->horizon), start)),
                                    path.velocity),
                        wide_keep3(turns, wide_cross3(turn, wide_sub3(position, box.centre))));
    const wide margin = wide_min(wide_add(near, wide_select(turns, path.bend, path.stray)),
                                 wide_splat(MAX_LENGTH * view->env->length_unit)),
               spare = wide_clamp(wide_times(LEAF_SPARE_THICKNESS, centre.w), wide_splat(params->slop),
                                  wide_splat(MOST_LEAF_SPARE * view->env->length_unit));

    const lane_records records = records_at(reaches, index, REACH_FLOATS);
    const uint32_t lanes = first_lanes(count);
    put_some(&records, lanes, FLOAT_AT(pair_reach, path.start.position), wide_join3(from, margin));
    put_some(&records, lanes, FLOAT_AT(pair_reach, path.start.rotation), rotation);
    put_some(&records, lanes, FLOAT_AT(pair_reach, path.sweep), wide_join3(sweep, travel));
    put_some(&records, lanes, FLOAT_AT(pair_reach, path.turn), wide_join3(wide_keep3(turns, turn), near));
    put_some(&records, lanes, FLOAT_AT(pair_reach, row), (wide_quad){rows.x, rows.y, spare, rows.w});
    put_some(&records, lanes, FLOAT_AT(pair_reach, offset),
             wide_join3(wide_first3(OF_REACH(offset)), wide_of_bits(flags)));
#undef OF_EXPANSION
#undef OF_REACH
}

void KERNEL(abut_find_reaches)(const collide_view *view, const expansion *expansions, pair_reach *reaches,
                               uint32_t count)
{
    for (uint32_t first = 0; first < count; first += LANES) {
        uint32_t index[LANES];
        for (uint32_t lane = 0; lane < LANES; lane++)
            index[lane] = at_most(lane, count - first - 1);
        reach_bundle(view, (const float *)(expansions + first), (float *)(reaches + first), index,
                     count - first);
    }
}

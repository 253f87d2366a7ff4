// The boxes of proxies. A turn moves no point of a shape's core farther than its arc, nor out of the ball
// that it swings in, so with c the centre of mass and e the core's extent from it:
//     box = ((turned box ± e |spin| t) ∩ (c ± e)) ± radius, swept by velocity t
#include "lanes.h"
#include "tuning/finder.h"
#include "tuning/limits.h"
#include "vec2.h"
#include "vec3.h"

typedef struct wide_box {
    wide_row lower, upper;
} wide_box;

// A bundle of proxies as they stand. The box is that of the core, from the body's origin.
typedef struct standing {
    lane_records bodies, shapes;
    wide_row anchor, rest; // the position is their sum
    wide_mat3 turn;
    wide_row centre; // of the shape in the body's frame, and its reach
    wide radius, outer_radius, thickness;
    wide_box core;
    wide_mask sound;
} standing;

INLINE wide_row turn_row(const wide_mat3 *turn, const wide_row *own, size_t axes)
{
    if (axes == 3)
        return row_of(wide_join3(wide_rotate3(*turn, wide_first3(quad_of(own))), own->w));
    const wide_vec2 turned = wide_rotate2((wide_vec2){turn->x.x, turn->x.y}, wide_first2(quad_of(own)));
    return (wide_row){{turned.x, turned.y, wide_zero()}, own->w};
}

INLINE wide_mask row_within(const wide_row *row, float limit, size_t axes)
{
    const wide_mask in_plane = mask_and(wide_within(row->at[0], limit), wide_within(row->at[1], limit));
    return axes == 2 ? in_plane : mask_and(in_plane, wide_within(row->at[2], limit));
}

INLINE void load_pose(const finder_view *view, standing *own, size_t axes)
{
    const wide_octet position = get_octet(&own->bodies, FLOAT_AT(staged_body, anchor));
    own->anchor = row_of(position.first);
    own->rest = row_of(position.second);
    const wide_quad rotation = get(&own->bodies, FLOAT_AT(staged_body, rotation));
    const wide square =
        axes == 2 ? wide_dot2(wide_first2(rotation), wide_first2(rotation)) : quat_dot(rotation, rotation);
    const wide_quad unit = quat_scale(wide_div(wide_splat(1), wide_sqrt(square)), rotation);
    own->turn = axes == 2 ? (wide_mat3){.x = {unit.x, unit.y, wide_zero()}} : quat_matrix(unit);
    own->sound = mask_and(row_within(&own->anchor, (float)(MAX_POSITION * view->env->length_unit), axes),
                          wide_within(wide_sub(square, wide_splat(1)), UNIT_SQUARE_ERROR));
}

// `entry` is room for the shapes' indices.
INLINE void stand(const finder_view *view, const proxy_block *block, size_t first, uint32_t entry[LANES],
                  standing *own, size_t axes)
{
    const finder *finder = view->finder;
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++)
        entry[lane] = finder->tags.items[block->index[first + lane]].shape & SHAPE_INDEX;
    own->bodies = records_in_run((const float *)&block->body[first], FLOATS_OF(staged_body));
    own->shapes = records_at(FLOATS_IN(finder->shapes), entry, FLOATS_OF(shape_record));
    load_pose(view, own, axes);

    const wide_octet front = get_octet(&own->shapes, 0),
                     second = get_octet(&own->shapes, FLOAT_AT(shape_record, axis0));
    const wide_row given[4] = {row_of(front.first), row_of(second.first), row_of(second.second),
                               axes == 3 ? row_of(get(&own->shapes, FLOAT_AT(shape_record, axis2)))
                                         : zero_row()};
    own->centre = row_of(front.second);
    own->radius = given[0].w;
    own->outer_radius = given[1].w;
    own->thickness = given[2].w;
    const wide_row middle = turn_row(&own->turn, &given[0], axes),
                   centre = turn_row(&own->turn, &own->centre, axes);
    wide_row half = zero_row();
    FOR_EACH_AXIS (edge, axes) {
        const wide_row turned = turn_row(&own->turn, &given[1 + edge], axes);
        FOR_EACH_AXIS (axis, axes)
            half.at[axis] = wide_add(half.at[axis], wide_abs(turned.at[axis]));
    }
    own->core = (wide_box){zero_row(), zero_row()};
    FOR_EACH_AXIS (axis, axes) {
        own->core.lower.at[axis] =
            wide_max(wide_sub(middle.at[axis], half.at[axis]), wide_sub(centre.at[axis], centre.w));
        own->core.upper.at[axis] =
            wide_min(wide_add(middle.at[axis], half.at[axis]), wide_add(centre.at[axis], centre.w));
    }
}

// From a box of the core to one of the whole shape, from the anchor. `size` bounds the terms of its sums.
INLINE wide_box anchor_box(const standing *own, const wide_box *core, wide size, size_t axes)
{
    wide_box box = {zero_row(), zero_row()};
    FOR_EACH_AXIS (axis, axes) {
        const wide rest = own->rest.at[axis],
                   skin = wide_add(own->radius, wide_times(BOX_ROUNDING, wide_add(size, wide_abs(rest))));
        box.lower.at[axis] = wide_add(rest, wide_sub(core->lower.at[axis], skin));
        box.upper.at[axis] = wide_add(rest, wide_add(core->upper.at[axis], skin));
    }
    return box;
}

// Moves a box from its anchor to the trees' origin, grows it by `margin`, and rounds it outwards.
INLINE wide_box tree_box(const finder *finder, const wide_row *anchor, const wide_box *box, wide margin,
                         size_t axes)
{
    wide_box moved = {zero_row(), zero_row()};
    FOR_EACH_AXIS (axis, axes) {
        const wide shift = wide_sub(anchor->at[axis], wide_splat((float)finder->origin[axis])),
                   size = wide_max(wide_abs(box->lower.at[axis]), wide_abs(box->upper.at[axis])),
                   skin = wide_add(
                       margin, wide_times(BOX_ROUNDING, wide_add(wide_add(wide_abs(shift), size), margin)));
        moved.lower.at[axis] = wide_add(shift, wide_sub(box->lower.at[axis], skin));
        moved.upper.at[axis] = wide_add(shift, wide_add(box->upper.at[axis], skin));
    }
    return moved;
}

INLINE wide_mask contains(const wide_box *outer, const wide_box *inner, size_t axes)
{
    wide_mask inside = mask_splat(true);
    FOR_EACH_AXIS (axis, axes)
        inside = mask_and(inside, mask_and(wide_at_most(outer->lower.at[axis], inner->lower.at[axis]),
                                           wide_at_least(outer->upper.at[axis], inner->upper.at[axis])));
    return inside;
}

INLINE wide_box load_loose(const lane_records *records)
{
    const wide_octet both = get_octet(records, 0);
    return (wide_box){row_of(both.first), row_of(both.second)};
}

// A live proxy's loose box has the whole margin of a pair, so that a resting one's need not follow the tick.
INLINE void loosen(const finder_view *view, const uint32_t index[LANES], const wide_row *anchor,
                   const wide_box *own, const wide_row *motion, wide_mask fast, size_t axes)
{
    finder *finder = view->finder;
    const lane_records records = records_at(FLOATS_IN(finder->loose), index, FLOATS_OF(loose_box));
    const wide_word state = word_of_bits(wide_gather(FLOATS_IN(finder->tags), index, FLOATS_OF(proxy_tag)).x);
    const wide_mask live = word_has(state, PROXY_LIVE);
    const wide_box old = load_loose(&records),
                   tight = tree_box(finder, anchor, own,
                                    wide_keep(live, wide_splat(box_margin(view->params))), axes);

    wide width = wide_splat(FLT_MAX), old_sides = wide_zero(), sides = wide_zero();
    FOR_EACH_AXIS (axis, axes)
        width = wide_min(
            wide_sub(wide_sub(own->upper.at[axis], own->lower.at[axis]), wide_abs(motion->at[axis])), width);
    width = wide_keep(mask_but(live, fast), wide_positive_part(width));
    const wide margin = wide_times(LOOSE_MARGIN, width), most = wide_times(LOOSE_WIDTHS, width);
    wide_box loose = tight;
    FOR_EACH_AXIS (axis, axes) {
        const wide ahead = wide_clamp(wide_times(LOOSE_TICKS, motion->at[axis]), wide_neg(most), most);
        loose.lower.at[axis] = wide_add(wide_sub(tight.lower.at[axis], margin), wide_min(ahead, wide_zero()));
        loose.upper.at[axis] = wide_add(wide_add(tight.upper.at[axis], margin), wide_positive_part(ahead));
        sides = wide_add(sides, wide_sub(loose.upper.at[axis], loose.lower.at[axis]));
        old_sides = wide_add(old_sides, wide_sub(old.upper.at[axis], old.lower.at[axis]));
    }
    const wide_mask fits =
        mask_and(contains(&old, &tight, axes), wide_at_most(old_sides, wide_times(TOO_LOOSE, sides)));
    const uint32_t moved =
        ~mask_bits(mask_and(mask_but(fits, fast), word_lacks(state, PROXY_MOVED | PROXY_FAST))) & ALL_LANES;
    if (!moved)
        return;
    select_lanes(~moved, &old, &loose, sizeof loose);
    put_octet(&records, 0, quad_of(&loose.lower), quad_of(&loose.upper));
    uint32_t states[LANES];
    word_store(states,
               word_or(word_and(state, word_splat(~(uint32_t)PROXY_FAST)),
                       word_or(word_flag(mask_of_bits(moved), PROXY_MOVED), word_flag(fast, PROXY_FAST))));
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++)
        finder->tags.items[index[lane]].state = states[lane];
}

INLINE wide bound_bundle(const finder_view *view, const proxy_block *block, size_t first, size_t axes)
{
    const uint32_t *index = block->index + first;
    finder *finder = view->finder;
    const float unit = view->env->length_unit, horizon = view->params->horizon;
    uint32_t entry[LANES];
    standing own;
    stand(view, block, first, entry, &own, axes);
    const wide_octet motion = get_octet(&own.bodies, FLOAT_AT(staged_body, velocity));
    const wide_row velocity = row_of(motion.first), spin = row_of(motion.second),
                   centre = row_of(get(&own.bodies, FLOAT_AT(staged_body, centre))),
                   pivot = turn_row(&own.turn, &centre, axes);
    const wide_mask sound =
        mask_and(mask_and(own.sound, row_within(&velocity, MAX_SPEED * unit, axes)),
                 mask_and(row_within(&spin, MAX_SPIN, 3), row_within(&centre, MAX_LENGTH * unit, axes)));
    FOR_EACH_LANE (lane, ~mask_bits(sound) & ALL_LANES)
        finder->tags.items[index[lane]].state |= PROXY_UNSOUND | PROXY_MOVED;

    wide_row arm = zero_row(), travel = zero_row();
    FOR_EACH_AXIS (axis, axes) {
        arm.at[axis] = wide_sub(own.centre.at[axis], centre.at[axis]);
        travel.at[axis] = wide_times(horizon, velocity.at[axis]);
    }
    const wide rate = axes == 2 ? wide_abs(spin.at[2]) : row_length(&spin, 3),
               extent = wide_add(row_length(&arm, axes), own.centre.w),
               arc = wide_mul(extent, wide_times(horizon, rate)), offset = row_length(&centre, axes),
               distance = row_length(&travel, axes), angle = wide_times(horizon, rate);
    wide_box swept = own.core;
    FOR_EACH_AXIS (axis, axes) {
        const wide ahead = travel.at[axis];
        swept.lower.at[axis] =
            wide_add(wide_max(wide_sub(swept.lower.at[axis], arc), wide_sub(pivot.at[axis], extent)),
                     wide_min(ahead, wide_zero()));
        swept.upper.at[axis] =
            wide_add(wide_min(wide_add(swept.upper.at[axis], arc), wide_add(pivot.at[axis], extent)),
                     wide_positive_part(ahead));
    }
    wide_box box = anchor_box(&own, &swept, wide_add(wide_add(own.outer_radius, offset), distance), axes);

    const lane_records boxes = records_at(FLOATS_IN(finder->boxes), index, FLOATS_OF(swept_box));
    const wide turning = wide_mul(angle, wide_add(offset, wide_sub(own.outer_radius, own.radius)));
    own.anchor.w = wide_add(wide_add_mul(own.outer_radius, offset, wide_min(angle, wide_splat(2))),
                            row_length(&own.rest, axes));
    box.lower.w = own.thickness;
    box.upper.w = turning;
    travel.w = get(&boxes, FLOAT_AT(swept_box, motion)).w;
    put_octet(&boxes, 0, quad_of(&own.anchor), quad_of(&box.lower));
    put_octet(&boxes, FLOAT_AT(swept_box, upper), quad_of(&box.upper), quad_of(&travel));
    const wide farthest = wide_keep(sound, wide_add(distance, turning));
    loosen(view, index, &own.anchor, &box, &travel,
           wide_greater(farthest, wide_times(FAST_THICKNESSES, own.thickness)), axes);
    return farthest;
}

float KERNEL(abut_bound_proxies)(const finder_view *view, const proxy_block *block)
{
    wide most = wide_zero();
    for (size_t first = 0; first < block->count; first += LANES)
        most = wide_max(most, is_flat(view) ? bound_bundle(view, block, first, 2)
                                            : bound_bundle(view, block, first, 3));
    float lanes[LANES], farthest = 0;
    wide_store(lanes, most);
    for (size_t lane = 0; lane < LANES; lane++)
        farthest = greater(farthest, lanes[lane]);
    return farthest;
}

INLINE uint32_t find_strays_in(const finder_view *view, const proxy_block *block, uint32_t *list,
                               loose_box *boxes, size_t axes)
{
    const uint32_t count = block->count;
    uint32_t strays = 0, entry[LANES];
    for (uint32_t first = 0; first < count; first += LANES) {
        const uint32_t *index = block->index + first;
        standing own;
        stand(view, block, first, entry, &own, axes);
        const lane_records records = records_at(FLOATS_IN(view->finder->loose), index, FLOATS_OF(loose_box));
        const wide_box loose = load_loose(&records),
                       whole = anchor_box(&own, &own.core, own.outer_radius, axes),
                       box = tree_box(view->finder, &own.anchor, &whole, wide_zero(), axes);
        const uint32_t outside =
            mask_bits(mask_but(own.sound, contains(&loose, &box, axes))) & first_lanes(count - first);
        if (!outside)
            continue;
        loose_box each[LANES];
        const lane_records run = records_in_run((float *)each, FLOATS_OF(loose_box));
        put_octet(&run, 0, quad_of(&box.lower), quad_of(&box.upper));
        FOR_EACH_LANE (lane, outside) {
            boxes[strays] = each[lane];
            list[strays++] = index[lane];
        }
    }
    return strays;
}

uint32_t KERNEL(abut_find_strays)(const finder_view *view, const proxy_block *block, uint32_t *strays,
                                  loose_box *boxes)
{
    return is_flat(view) ? find_strays_in(view, block, strays, boxes, 2)
                         : find_strays_in(view, block, strays, boxes, 3);
}

// Two boxes. Their axes and faces come in closed form from one quad each, with no loop over corners.
#include "patch.h"

typedef struct wide_box {
    wide_vec2 centre, rotation, half;
} wide_box;

// `offset` leads to the other box's centre, and `reach` is that box's half width along each axis of this one.
INLINE wide_axis box_axis(const wide_box *box, wide_vec2 offset, wide_vec2 reach)
{
    const wide_vec2 local = wide_unrotate2(box->rotation, offset);
    const wide_vec2 separation =
        wide_sub2((wide_vec2){wide_abs(local.x), wide_abs(local.y)}, wide_add2(box->half, reach));
    const wide_mask along_x = wide_greater(separation.x, separation.y);
    const wide_vec2 axis = wide_select2(along_x, box->rotation, wide_left2(box->rotation));
    const wide_mask backwards = wide_is_negative(wide_select(along_x, local.x, local.y));
    return (wide_axis){wide_select2(backwards, wide_neg2(axis), axis), wide_max(separation.x, separation.y)};
}

// The half widths of a box along axes that are turned from its own by an angle with this |cos| and |sin|.
INLINE wide_vec2 turned_reach(wide_vec2 half, wide_vec2 turn)
{
    return (wide_vec2){wide_dot2(half, turn), wide_dot2(half, (wide_vec2){turn.y, turn.x})};
}

// Faces 0 to 3 look along -y, +x, +y and -x.
INLINE wide_face box_face_towards(const wide_box *box, wide_vec2 direction)
{
    const wide_vec2 local = wide_unrotate2(box->rotation, direction);
    const wide_mask along_x = wide_greater(wide_abs(local.x), wide_abs(local.y));
    const wide_mask opposite = wide_is_negative(wide_select(along_x, local.x, wide_neg(local.y)));
    const wide_vec2 axis = wide_select2(along_x, box->rotation, wide_neg2(wide_left2(box->rotation)));
    const wide_vec2 normal = wide_select2(opposite, wide_neg2(axis), axis);
    const wide_vec2 middle =
        wide_add_scaled2(box->centre, wide_select(along_x, box->half.x, box->half.y), normal);
    const wide_vec2 run = wide_scale2(wide_select(along_x, box->half.y, box->half.x), wide_left2(normal));
    const wide_word index = word_or(word_flag(along_x, 1), word_flag(opposite, 2));
    return (wide_face){wide_sub2(middle, run), wide_add2(middle, run), normal, index,
                       word_and(word_add(index, word_splat(1)), word_splat(3))};
}

// Along each of the four axes u, with c between the centres and h the half extents,
//     separation = |u · c| - Σ h_A,i |u · axis_A,i| - Σ h_B,i |u · axis_B,i|
// and the greatest gives the reference face.
void KERNEL(abut2_clip_boxes)(const wide_pair2 *pair, wide_manifold2 *manifold)
{
    const wide_quad of_a = gather_quad(pair->a, offsetof(shape2, box));
    const wide_quad of_b = gather_quad(pair->b, offsetof(shape2, box));
    const wide_box a = {wide_zero2(), wide_last2(of_a), wide_first2(of_a)};
    const wide_box b = {pair->b_in_a.position, wide_rotate2(pair->b_in_a.rotation, wide_last2(of_b)),
                        wide_first2(of_b)};
    const wide_vec2 relative = wide_unrotate2(a.rotation, b.rotation);
    const wide_vec2 turn = {wide_abs(relative.x), wide_abs(relative.y)};
    const wide thickness = wide_min(wide_min(a.half.x, a.half.y), wide_min(b.half.x, b.half.y));

    wide_patch patch;
    const wide_vec2 axis = choose_axis(&patch, box_axis(&a, b.centre, turned_reach(b.half, turn)),
                                       box_axis(&b, wide_neg2(b.centre), turned_reach(a.half, turn)),
                                       tie_tolerance(pair->slop, thickness));
    const wide_face face_a = box_face_towards(&a, axis), face_b = box_face_towards(&b, wide_neg2(axis));
    cut_faces(&patch, face_a, face_b);
    settle_corners(&patch, wide_is_positive(patch.distance));
    finish_patch(&patch, wide_zero(), wide_zero(), pair->margin, manifold);
}

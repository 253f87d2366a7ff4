// The face that each kind of shape turns towards the other.
#include "frustum.h"
#include "patch.h"
#include "segment.h"

INLINE wide_word select_bit(wide_mask is_x, wide_mask is_y, uint32_t of_x, uint32_t of_y, uint32_t of_z)
{
    return word_select(is_x, word_splat(of_x), word_select(is_y, word_splat(of_y), word_splat(of_z)));
}

INLINE wide_vec3 pick_by_axis(wide_mask is_x, wide_mask is_y, wide_vec3 of_x, wide_vec3 of_y, wide_vec3 of_z)
{
    return wide_select3(is_x, of_x, wide_select3(is_y, of_y, of_z));
}

// `direction` is in the box's frame. Bits 0 to 2 of a corner's index say on which side of each axis it is.
INLINE void box_face(wide_vec3 half, const wide_pose3 *pose, wide_vec3 direction, wide_face3 *face)
{
    const wide_vec3 size = wide_abs3(direction);
    const wide_mask is_x = wide_at_least(size.x, wide_max(size.y, size.z));
    const wide_mask is_y = wide_at_least(size.y, size.z);
    const wide_mask back =
        wide_is_negative(wide_select(is_x, direction.x, wide_select(is_y, direction.y, direction.z)));
    const wide sign = wide_negate_if(back, wide_splat(1));
    const wide_mat3 *axes = &pose->rotation;
    // Along the normal, and then along the two sides.
    const wide_vec3 extent = pick_by_axis(is_x, is_y, half, (wide_vec3){half.y, half.z, half.x},
                                          (wide_vec3){half.z, half.x, half.y});
    const wide_vec3 normal = wide_scale3(sign, pick_by_axis(is_x, is_y, axes->x, axes->y, axes->z));
    const wide_vec3 first =
        wide_scale3(wide_mul(sign, extent.y), pick_by_axis(is_x, is_y, axes->y, axes->z, axes->x));
    const wide_vec3 second = wide_scale3(extent.z, pick_by_axis(is_x, is_y, axes->z, axes->x, axes->y));
    const wide_vec3 middle = wide_add_scaled3(pose->position, extent.x, normal);
    const wide_vec3 ahead = wide_add3(middle, first), behind = wide_sub3(middle, first);

    const wide_word own_bit = select_bit(is_x, is_y, 1, 2, 4), first_bit = select_bit(is_x, is_y, 2, 4, 1);
    const wide_word second_bit = select_bit(is_x, is_y, 4, 1, 2);
    const wide_word ahead_bits = word_select(back, word_splat(0), word_or(own_bit, first_bit));
    const wide_word behind_bits = word_select(back, first_bit, own_bit);

    face->normal = normal;
    face->offset = wide_add(wide_dot3(normal, pose->position), extent.x);
    face->index = word_or(select_bit(is_x, is_y, 0, 2, 4), word_flag(mask_not(back), 1));
    face->count = 4;
    face->corner[0] = (wide_corner3){wide_add3(ahead, second), word_or(ahead_bits, second_bit)};
    face->corner[1] = (wide_corner3){wide_add3(behind, second), word_or(behind_bits, second_bit)};
    face->corner[2] = (wide_corner3){wide_sub3(behind, second), behind_bits};
    face->corner[3] = (wide_corner3){wide_sub3(ahead, second), ahead_bits};
}

static void start_face(wide_face3 *face, wide_vec3 normal, uint32_t count)
{
    face->normal = normal;
    face->offset = wide_zero();
    face->index = word_splat(0);
    face->count = count;
}

static void find_face_of_a(const wide_clip_input3 *input, const wide_query3 *query, wide_face3 *face)
{
    const shape *const *shapes = input->pair->a;
    const wide zero = wide_zero(), one = wide_splat(1);
    const wide_pose3 own = {wide_zero3(), {{one, zero, zero}, {zero, one, zero}, {zero, zero, one}}};
    if (input->kind_a == BOX3) {
        box_face(gather_half_extents(shapes), &own, query->axis.normal, face);
    } else if (input->kind_a == FRUSTUM3) {
        KERNEL(abut3_find_frustum_face)
        (input, shapes, &own, &query->axis.normal, mask_bits(query->near), face);
    } else if (input->kind_a == HULL3) {
        KERNEL(abut3_find_hull_face)(input, query, 0, &query->axis.normal, face);
    } else {
        start_face(face, unit_z(), 3);
        for (uint32_t i = 0; i < 3; i++) {
            const wide_quad corner = gather_shapes(shapes, FLOAT_AT(triangle3, corner) + 4 * i);
            face->corner[i] = (wide_corner3){{corner.x, corner.y, zero}, word_splat(i)};
        }
    }
}

static void find_face_of_b(const wide_clip_input3 *input, const wide_query3 *query, wide_face3 *face)
{
    const wide_pose3 *pose = &input->pair->b_in_a;
    const wide_vec3 direction = wide_neg3(wide_unrotate3(pose->rotation, query->axis.normal));
    if (input->kind_b == BOX3) {
        box_face(input->half_b, pose, direction, face);
    } else if (input->kind_b == FRUSTUM3) {
        KERNEL(abut3_find_frustum_face)
        (input, input->pair->b, pose, &direction, mask_bits(query->near), face);
    } else if (input->kind_b == HULL3) {
        KERNEL(abut3_find_hull_face)(input, query, 1, &direction, face);
        face->normal = wide_rotate3(pose->rotation, face->normal);
        face->offset = wide_add(face->offset, wide_dot3(face->normal, pose->position));
        for (uint32_t i = 0; i < face->count; i++)
            face->corner[i].at = wide_apply_pose3(*pose, face->corner[i].at);
    } else {
        const wide_segment3 core = capsule_core(pose, input->reach_b);
        start_face(face, wide_zero3(), 2);
        face->corner[0] = (wide_corner3){core.tail, word_splat(0)};
        face->corner[1] = (wide_corner3){wide_add3(core.tail, core.span), word_splat(1)};
    }
}

void KERNEL(abut3_find_faces)(const wide_clip_input3 *input, const wide_query3 *query, wide_face3 *a,
                              wide_face3 *b)
{
    find_face_of_a(input, query, a);
    find_face_of_b(input, query, b);
    a->corner[a->count] = a->corner[0];
    b->corner[b->count] = b->corner[0];
}

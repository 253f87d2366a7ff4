// How the load sweep finds a 3D contact's rows in its bundle.
#include "bundle.h"
#include "stacks/steps.h"
#include "stacks/tiers.h"

// A field of the struct that only a patch has, after its piece's `arrays` by point.
#define PATCH_SPAN(piece, head, arrays, type, field)                            \
    {                                                                           \
        piece, {0, WIDES(sizeof(head) + offsetof(type, field)) + 4 * (arrays)}, \
        {                                                                       \
            0, WIDES(sizeof(((type *)0)->field))                                \
        }                                                                       \
    }

INLINE void put_vector(wide *to, size_t index, wide_vec3 vector)
{
    to[3 * index] = vector.x;
    to[3 * index + 1] = vector.y;
    to[3 * index + 2] = vector.z;
}

static void read_rows(const bundle_lanes *lanes, const support_rows *rows)
{
    static const bundle_span normal_at = FIELD_SPAN(PIECE_FRONT, front3, normal),
                             anchor_at = FIELD_SPAN(PIECE_FRONT, front3, anchor),
                             lever_at = PATCH_SPAN(PIECE_FRONT, front3, 3, patch3, lever),
                             coefficient_at = FIELD_SPAN(PIECE_BACK, back3, friction_coefficient),
                             radius_at = PATCH_SPAN(PIECE_BACK, back3, 2, torsion3, twist_radius);
    wide normal[3], anchors[6], lever[8];
    KERNEL(abut_fetch_span)(lanes, &normal_at, 0, normal);
    KERNEL(abut_fetch_span)(lanes, &anchor_at, 0, anchors);
    KERNEL(abut_fetch_span)(lanes, &lever_at, 0, lever);
    KERNEL(abut_fetch_span)(lanes, &coefficient_at, 0, rows->coefficient);
    KERNEL(abut_fetch_span)(lanes, &radius_at, 0, rows->radius);

    const wide_mask upper_b = mask_of_bits(lanes->support.upper_b);
    const wide sign = wide_select(upper_b, wide_splat(1), wide_splat(-1));
    const wide_vec3 anchor = wide_select3(upper_b, read3(anchors + 3), read3(anchors));
    wide_vec3 direction[3] = {read3(normal)};
    wide_tangents3(direction[0], &direction[1], &direction[2]);
    FOR_EACH (i, 3) {
        direction[i] = wide_scale3(sign, direction[i]);
        put_vector(rows->direction, i, direction[i]);
    }
    const wide_vec3 arm = wide_cross3(anchor, direction[0]);
    FOR_EACH (i, 4)
        put_vector(rows->arm, i,
                   wide_add_scaled3(wide_add_scaled3(arm, lever[2 * i], direction[1]), lever[2 * i + 1],
                                    direction[2]));
    FOR_EACH (i, 2)
        put_vector(rows->arm, 4 + i, wide_cross3(anchor, direction[1 + i]));
    put_vector(rows->between, 0, wide_scale3(sign, wide_sub3(read3(anchors), read3(anchors + 3))));
    *rows->height = wide_dot3(anchor, direction[0]);
}

const stack_kernels KERNEL(abut3_stack_kernels) = {
    .tier_floats = TIER_FLOATS(3),
    .support_floats = SUPPORT_FLOATS(3),
    .mark = KERNEL(abut_mark_stances),
    .step = PACK_STEPS,
    .read_rows = read_rows,
    .layout = {.start = POINTS_SPAN(PIECE_BACK, back3, 0, 4),
               .separation = POINTS_SPAN(PIECE_FRONT, front3, 1, 4),
               .impulse = POINTS_SPAN(PIECE_FRONT, front3, 2, 4),
               .friction = FIELD_SPAN(PIECE_BACK, back3, friction),
               .twist = PATCH_SPAN(PIECE_BACK, back3, 2, torsion3, twist)},
};

// How the load sweep finds a 2D contact's rows in its bundle.
#include "bundle.h"
#include "stacks/steps.h"
#include "stacks/tiers.h"

static void read_rows(const bundle_lanes *lanes, const support_rows *rows)
{
    static const bundle_span normal_at = FIELD_SPAN(PIECE_FRONT, front2, normal),
                             arm_at[2] = {POINTS_SPAN(PIECE_FRONT, front2, 0, 2),
                                          POINTS_SPAN(PIECE_FRONT, front2, 1, 2)},
                             friction_arm_at = FIELD_SPAN(PIECE_BACK, back2, friction_arm),
                             coefficient_at = FIELD_SPAN(PIECE_BACK, back2, friction_coefficient);
    wide normal[2], arm[2][2], friction_arm[2];
    KERNEL(abut_fetch_span)(lanes, &normal_at, 0, normal);
    KERNEL(abut_fetch_span)(lanes, &arm_at[0], 0, arm[0]);
    KERNEL(abut_fetch_span)(lanes, &arm_at[1], 0, arm[1]);
    KERNEL(abut_fetch_span)(lanes, &friction_arm_at, 0, friction_arm);
    KERNEL(abut_fetch_span)(lanes, &coefficient_at, 0, rows->coefficient);

    const wide_mask upper_b = mask_of_bits(lanes->support.upper_b), upper_a = mask_not(upper_b);
    const wide_vec2 up = {wide_negate_if(upper_a, normal[0]), wide_negate_if(upper_a, normal[1])},
                    left = wide_left2(up);
    // The arms give each anchor along the tangent and the normal.
    const wide_vec2 between = wide_add_scaled2(wide_scale2(wide_sub(friction_arm[0], friction_arm[1]), up),
                                               wide_sub(arm[1][0], arm[0][0]), left);
    memcpy(rows->direction, (const wide[]){up.x, up.y, left.x, left.y}, sizeof(wide[4]));
    memcpy(rows->between, &between, sizeof between);
    for (size_t i = 0; i < 2; i++)
        rows->arm[i] = wide_select(upper_b, arm[1][i], wide_neg(arm[0][i]));
    *rows->height = rows->arm[2] = wide_select(upper_b, friction_arm[1], wide_neg(friction_arm[0]));
}

const stack_kernels KERNEL(abut2_stack_kernels) = {
    .tier_floats = TIER_FLOATS(2),
    .support_floats = SUPPORT_FLOATS(2),
    .mark = KERNEL(abut_mark_stances),
    .step = PACK_STEPS,
    .read_rows = read_rows,
    .layout = {.start = POINTS_SPAN(PIECE_BACK, back2, 0, 2),
               .separation = POINTS_SPAN(PIECE_FRONT, front2, 3, 2),
               .impulse = POINTS_SPAN(PIECE_FRONT, front2, 4, 2),
               .friction = FIELD_SPAN(PIECE_BACK, back2, friction)},
};

// The steps of clipping a bundle: find the axis, then the faces across it, then where they overlap.
#include "patch.h"

// The tolerance is the smaller of these fractions of the slop and of the thinner shape.
#define SLOP_FRACTION 0.05f
#define THICKNESS_FRACTION 0.01f
// Round shapes roll from one feature to the next, so their bias is only this fraction of the tolerance.
#define ROUND_BIAS 0.002f

static void measure_pairs(const wide_pair3 *pair, wide_meeting3 *meeting)
{
    // x is the radius, y the reach and z the thickness.
    const wide_quad a = gather_shapes(pair->a, FLOAT_AT(shape, radius));
    const wide_quad b = gather_shapes(pair->b, FLOAT_AT(shape, radius));
    meeting->pair = pair;
    meeting->kind_a = (shape_kind3)pair->a[0]->kind;
    meeting->kind_b = (shape_kind3)pair->b[0]->kind;
    meeting->radius_a = a.x;
    meeting->radius_b = b.x;
    meeting->reach_a = a.y;
    meeting->reach_b = b.y;
    meeting->half_b =
        meeting->kind_b == BOX3 ? gather_half_extents(pair->b) : (wide_vec3){wide_zero(), wide_zero(), b.y};
    const wide thickness = meeting->kind_a == TRIANGLE3 ? b.z : wide_min(a.z, b.z);
    meeting->tolerance =
        wide_min(wide_splat(SLOP_FRACTION * pair->slop), wide_times(THICKNESS_FRACTION, thickness));
    meeting->bias = wide_times(meeting->kind_b <= CAPSULE3 ? ROUND_BIAS : 1, meeting->tolerance);
}

static void clear_manifold(wide_manifold3 *manifold)
{
    manifold->normal = unit_z();
    manifold->gap = wide_splat(NO_POINT);
    for (uint32_t i = 0; i < 4; i++) {
        manifold->point[i] = wide_zero3();
        manifold->separation[i] = wide_splat(NO_POINT);
        manifold->feature[i] = word_splat(0);
    }
}

static void judge_solids(const wide_meeting3 *meeting, wide_verdict3 *verdict)
{
    verdict->axis =
        meeting->kind_a == BOX3 ? KERNEL(abut3_box_axis)(meeting) : KERNEL(abut3_hull_axis)(meeting);
    verdict->axis.separation = wide_sub(verdict->axis.separation, meeting->radius_b);
    verdict->gap = verdict->axis;
    verdict->overhang = wide_zero();
    verdict->limit = meeting->pair->margin;
    verdict->near = verdict->promised = wide_at_most(verdict->gap.separation, meeting->pair->margin);
}

static void touch_sphere(const wide_meeting3 *meeting, const wide_verdict3 *verdict, wide_manifold3 *manifold)
{
    const wide_axis3 *axis = &verdict->axis;
    const wide inward = wide_add_mul(meeting->radius_b, wide_splat(0.5f), axis->separation);
    manifold->point[0] =
        wide_keep3(verdict->promised, wide_sub_scaled3(meeting->pair->b_in_a.position, inward, axis->normal));
    manifold->separation[0] = wide_select(verdict->promised, axis->separation, wide_splat(NO_POINT));
    manifold->feature[0] = pack_feature(word_splat(0), word_splat(0), ABUT_FACE, ABUT_VERTEX);
}

void KERNEL(abut3_clip)(const wide_pair3 *pair, wide_manifold3 *manifold)
{
    wide_meeting3 meeting;
    measure_pairs(pair, &meeting);
    clear_manifold(manifold);
    if (meeting.kind_b == TRIANGLE3)
        return;
    if (meeting.kind_a <= CAPSULE3) {
        KERNEL(abut3_clip_round)(&meeting, manifold);
        return;
    }

    wide_verdict3 verdict;
    if (meeting.kind_a == TRIANGLE3)
        KERNEL(abut3_judge_triangle)(&meeting, &verdict);
    else
        judge_solids(&meeting, &verdict);
    manifold->gap = wide_positive_part(verdict.gap.separation);
    manifold->normal = verdict.gap.normal;
    if (!mask_any(verdict.near))
        return;

    if (meeting.kind_b == SPHERE3) {
        touch_sphere(&meeting, &verdict, manifold);
    } else {
        wide_face3 a, b;
        KERNEL(abut3_find_faces)(&meeting, &verdict, &a, &b);
        KERNEL(abut3_clip_faces)(&meeting, &verdict, &a, &b, manifold);
    }
    manifold->normal =
        wide_select3(wide_is_point(manifold->separation[0]), verdict.axis.normal, manifold->normal);
}

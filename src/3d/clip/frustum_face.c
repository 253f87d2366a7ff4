// The face that a cylinder or a cone turns towards the other shape. Every corner of it is on a rim, and one
// of them is the farthest point along the axis, so the deepest point of a manifold is that of the true
// surface.
//
// A rim that rolls has a velocity towards the ground at every point ahead of the lowest, and a speculative
// contact there would act as a bump. So a cap is a polygon only while it is nearly level. Otherwise the face
// is a line in the plane of the axis and the lowest point, along the side or across the cap.
#include "frustum.h"
#include "vec2.h"

enum {
    CAP_CORNERS = 12,
    // Indices, for feature ids. Each rim's corners are numbered from these.
    BOTTOM_RIM = CURVED_INDEX,
    TOP_RIM = CURVED_INDEX + 16,
    LINE_ENDS = CURVED_INDEX + 32
};

#define COS_30 0.8660254f
// cos 22.5°. With one corner moved, the polygon still holds the circle that is this fraction of the rim.
#define INNER_CIRCLE 0.9238f

// The cap that faces a direction, in its frustum's frame.
typedef struct cap {
    wide_mask is_top, level;
    wide radius, z;
    wide_mask leans;
    wide_vec2 lean;               // towards the farthest point of its rim
    wide_vec2 spoke[CAP_CORNERS]; // towards each corner
} cap;

// Gives the lanes in which the cap lies more squarely across the direction than the side does.
static wide_mask find_cap(const wide_clip_input3 *input, const wide_frustum *frustum,
                          const wide_vec3 *direction, cap *found)
{
    found->is_top = wide_is_positive(direction->z);
    found->radius = wide_select(found->is_top, frustum->top_radius, frustum->bottom_radius);
    found->z = wide_select(found->is_top, frustum->top, frustum->bottom);
    const wide across = radial_length(*direction);
    const wide_vec3 side = side_normal(frustum),
                    radial = radial_direction(*direction, wide_splat(LEAST_LEAN));
    const wide side_cosine = wide_add_mul(wide_mul(side.x, across), side.z, direction->z);
    const wide_mask squarer =
        mask_and(wide_is_positive(found->radius), wide_greater(wide_abs(direction->z), side_cosine));
    found->level = mask_and(squarer, wide_less(across, wide_splat(LEVEL_CAP_SINE)));
    found->leans = wide_greater(wide_mul(across, found->radius), wide_times(RIM_TIE, input->tolerance));
    found->lean = (wide_vec2){radial.x, radial.y};
    return squarer;
}

// The corners are fixed in the body, so that their feature ids last.
static void spread_evenly(cap *disc)
{
    static const float cosine[CAP_CORNERS] = {1,  COS_30,  0.5f,  0, -0.5f, -COS_30,
                                              -1, -COS_30, -0.5f, 0, 0.5f,  COS_30};
    for (uint32_t i = 0; i < CAP_CORNERS; i++) {
        const float sine = cosine[(i + 3 * CAP_CORNERS / 4) % CAP_CORNERS];
        disc->spoke[i] = (wide_vec2){wide_splat(cosine[i]),
                                     wide_select(disc->is_top, wide_splat(sine), wide_splat(-sine))};
    }
}

// Puts the first corner opposite to `middle`, and the others on the arc of angle a to either side of it. With
// t from -tan(a/2) to tan(a/2), they are `middle` turned by (cos, sin) = (1 - t², 2 t) / (1 + t²).
static void spread_over_arc(cap *disc, const wide_vec2 *middle, const wide *half_tangent, wide_mask lanes)
{
    const wide one = wide_splat(1), step = wide_times(2.0f / (CAP_CORNERS - 2),
                                                      wide_negate_if(mask_not(disc->is_top), *half_tangent));
    const wide_vec2 left = {wide_neg(middle->y), middle->x};
    disc->spoke[0] = wide_select2(lanes, wide_scale2(wide_splat(-1), *middle), disc->spoke[0]);
    for (uint32_t i = 1; i < CAP_CORNERS; i++) {
        const wide t = wide_times((float)i - 0.5f * (float)CAP_CORNERS, step), squared = wide_mul(t, t);
        const wide_vec2 turned =
            wide_add_scaled2(wide_scale2(wide_sub(one, squared), *middle), wide_add(t, t), left);
        disc->spoke[i] =
            wide_select2(lanes, wide_scale2(wide_div(one, wide_add(one, squared)), turned), disc->spoke[i]);
    }
}

static void move_nearest_corner(cap *disc, const wide_vec2 *to, wide_mask lanes)
{
    if (!mask_any(lanes))
        return;
    wide chord[CAP_CORNERS], least = wide_splat(FLT_MAX);
    for (uint32_t i = 0; i < CAP_CORNERS; i++) {
        const wide_vec2 offset = wide_sub2(disc->spoke[i], *to);
        chord[i] = wide_dot2(offset, offset);
        least = wide_min(chord[i], least);
    }
    for (uint32_t i = 0; i < CAP_CORNERS; i++) {
        const wide_mask nearest = mask_and(lanes, wide_equal(chord[i], least));
        disc->spoke[i] = wide_select2(nearest, *to, disc->spoke[i]);
        lanes = mask_but(lanes, nearest);
    }
}

static void place_corners(const cap *disc, const wide_pose3 *pose, wide_mask lanes, wide_face3 *face)
{
    const wide_word rim = word_select(disc->is_top, word_splat(TOP_RIM), word_splat(BOTTOM_RIM));
    const wide_vec3 centre = wide_add_scaled3(pose->position, disc->z, pose->rotation.z);
    const wide_vec3 x = wide_scale3(disc->radius, pose->rotation.x),
                    y = wide_scale3(disc->radius, pose->rotation.y);
    for (uint32_t i = 0; i < CAP_CORNERS; i++) {
        wide_corner3 *corner = &face->corner[i];
        const wide_vec3 at =
            wide_add_scaled3(wide_add_scaled3(centre, disc->spoke[i].x, x), disc->spoke[i].y, y);
        *corner = (wide_corner3){wide_select3(lanes, at, corner->at),
                                 word_select(lanes, word_or(rim, word_splat(i)), corner->index)};
    }
    face->corner[CAP_CORNERS] = face->corner[0];
}

void KERNEL(abut3_find_frustum_face)(const wide_clip_input3 *input, const shape *const frustums[LANES],
                                     const wide_pose3 *pose, const wide_vec3 *direction, uint32_t lanes,
                                     wide_face3 *face)
{
    const wide_frustum frustum = gather_frustums(frustums);
    cap disc;
    const wide_mask on_cap = find_cap(input, &frustum, direction, &disc);
    disc.level = mask_and(disc.level, mask_of_bits(lanes));
    const wide_vec3 radial = {disc.lean.x, disc.lean.y, wide_zero()};
    const wide_vec3 tail = wide_select3(on_cap, rim_point(radial, disc.radius, disc.z),
                                        rim_point(radial, frustum.bottom_radius, frustum.bottom));
    const wide_vec3 head = wide_select3(on_cap, rim_point(radial, wide_neg(disc.radius), disc.z),
                                        rim_point(radial, frustum.top_radius, frustum.top));
    face->corner[0] =
        (wide_corner3){wide_apply_pose3(*pose, tail),
                       word_or(word_splat(LINE_ENDS), word_flag(mask_and(on_cap, disc.is_top), 1))};
    face->corner[1] = (wide_corner3){wide_apply_pose3(*pose, head),
                                     word_or(word_splat(LINE_ENDS + 1), word_flag(on_cap, 2))};
    // A line has a third corner even where the bundle has no cap, so that it is clipped the same way.
    face->count = mask_any(disc.level) ? CAP_CORNERS : 3;
    for (uint32_t i = 2; i < face->count; i++)
        face->corner[i] = face->corner[0];
    face->normal =
        wide_keep3(disc.level, wide_select3(disc.is_top, pose->rotation.z, wide_neg3(pose->rotation.z)));
    face->offset = wide_keep(disc.level, wide_add(wide_dot3(face->normal, pose->position), wide_abs(disc.z)));
    face->index = word_or(word_splat(CURVED_INDEX), word_flag(disc.is_top, 1));
    if (!mask_any(disc.level))
        return;
    spread_evenly(&disc);
    move_nearest_corner(&disc, &disc.lean, mask_and(disc.level, disc.leans));
    place_corners(&disc, pose, disc.level, face);
}

// The other shape's face, as a cap sees it.
typedef struct footprint {
    wide_vec2 middle, deepest;
    wide radius;
    wide height; // of the deepest corner, over the cap
} footprint;

static footprint find_footprint(const cap *disc, const wide_pose3 *pose, const wide_face3 *other)
{
    const wide most = wide_splat(FLT_MAX);
    wide_vec2 lower = {most, most}, upper = {wide_neg(most), wide_neg(most)};
    footprint found = {.height = most};
    for (uint32_t i = 0; i < other->count; i++) {
        const wide_vec3 at = wide_unrotate3(pose->rotation, wide_sub3(other->corner[i].at, pose->position));
        const wide height = wide_negate_if(disc->is_top, wide_sub(disc->z, at.z));
        found.deepest = wide_select2(wide_less(height, found.height), (wide_vec2){at.x, at.y}, found.deepest);
        found.height = wide_min(height, found.height);
        lower = (wide_vec2){wide_min(at.x, lower.x), wide_min(at.y, lower.y)};
        upper = (wide_vec2){wide_max(at.x, upper.x), wide_max(at.y, upper.y)};
    }
    found.middle = wide_scale2(wide_splat(0.5f), wide_add2(lower, upper));
    found.radius = wide_length2(wide_sub2(upper, found.middle));
    return found;
}

// A circle of radius r, at distance d from the centre, spans the angle with tan(a/2) = r / (d + sqrt(d² -
// r²)) to either side.
void KERNEL(abut3_fit_cap)(const wide_clip_input3 *input, const shape *const frustums[LANES],
                           const wide_pose3 *pose, const wide_axis3 *outward, const wide_face3 *other,
                           wide_face3 *face)
{
    if (face->count != CAP_CORNERS)
        return;
    const wide_frustum frustum = gather_frustums(frustums);
    const wide_vec3 direction = wide_unrotate3(pose->rotation, outward->normal);
    cap disc;
    find_cap(input, &frustum, &direction, &disc);
    const footprint print = find_footprint(&disc, pose, other);
    const wide inner = wide_times(INNER_CIRCLE, disc.radius), one = wide_splat(1);
    const wide radius = wide_add(print.radius, wide_times(LEAST_ARC, disc.radius));
    const wide distance = wide_length2(print.middle), to_deepest = wide_length2(print.deepest);
    const wide_mask small =
        mask_and(wide_less(radius, distance), wide_greater(wide_add(distance, print.radius), inner));
    const wide_mask on_corner =
        mask_and(mask_and(wide_greater(to_deepest, inner),
                          wide_less(to_deepest, wide_add(disc.radius, input->tolerance))),
                 wide_less(print.height, wide_add(outward->separation, input->tolerance)));
    const wide_mask fitted = mask_but(mask_or(small, on_corner), is_line(face));
    if (!mask_any(fitted))
        return;

    const wide_vec2 middle = wide_scale2(wide_div(one, distance), print.middle),
                    deepest = wide_scale2(wide_div(one, to_deepest), print.deepest);
    const wide side =
        wide_sqrt(wide_positive_part(wide_sub_mul(wide_mul(distance, distance), radius, radius)));
    const wide half_tangent = wide_div(radius, wide_add(distance, side));
    spread_evenly(&disc);
    spread_over_arc(&disc, &middle, &half_tangent, small);
    move_nearest_corner(&disc, &disc.lean, mask_and(fitted, disc.leans));
    move_nearest_corner(&disc, &deepest, mask_and(fitted, on_corner));
    place_corners(&disc, pose, fitted, face);
}

// The solver holds a point for a whole tick, while the lowest point of a rim that is tilted by t runs on by
// an angle p. With the point at the fraction f of that way, the rim ends the tick at the height
//     r sin t p² (f - 1/2).
// A rim that sank would be pushed out for free, and a barrel would wobble ever more. A side that lies
// flat needs no lead, since its tilt does not change.
void KERNEL(abut3_lead_rim)(const wide_clip_input3 *input, const wide_pose3 *pose, const wide_vec3 *turn,
                            const wide_vec3 *outward, const wide_face3 *own, const wide_face3 *other,
                            wide_manifold3 *manifold)
{
    const wide_vec3 axis = pose->rotation.z, normal = *outward;
    const wide_vec3 across = wide_cross3(axis, normal), swing = wide_cross3(*turn, axis);
    const wide_mask on_face = wide_less(wide_dot3(other->normal, normal), wide_splat(-PARALLEL_FACES));
    const wide_mask rolls = mask_and(wide_greater(wide_length3(across), wide_splat(LEAST_LEADING_LEAN)),
                                     wide_less(wide_length3(swing), wide_splat(MOST_LEADING_SWING)));
    const wide slope = wide_dot3(wide_unit3(wide_sub3(own->corner[1].at, own->corner[0].at)), normal);
    const wide_mask lies = mask_and(is_line(own), wide_within(slope, LYING_SINE));
    const wide_mask lanes =
        mask_and(mask_but(mask_and(on_face, rolls), lies), wide_is_point(manifold->separation[0]));
    if (!mask_any(lanes))
        return;
    const wide_vec3 forward = wide_unit3(across), lean = wide_cross3(forward, axis);
    const wide fraction = wide_select(is_line(own), wide_splat(RIM_LEAD), wide_splat(LEVEL_RIM_LEAD));
    const wide_vec3 later = wide_add_scaled3(axis, fraction, swing);
    const wide_vec3 later_lean = wide_unit3(wide_cross3(wide_cross3(later, normal), later));
    const wide tangent =
        wide_clamp(wide_dot3(later_lean, forward), wide_splat(-MOST_LEAD), wide_splat(MOST_LEAD));
    const wide_vec3 step = wide_sub3(wide_unit3(wide_add_scaled3(lean, tangent, forward)), lean);
    const wide_vec3 by_radius = wide_sub_scaled3(step, wide_dot3(step, normal), normal);
    for (uint32_t i = 0; i < 4; i++) {
        wide_vec3 *point = &manifold->point[i];
        const wide_vec3 arm = wide_sub3(
            wide_sub_scaled3(*point, wide_times(0.5f, manifold->separation[i]), normal), pose->position);
        const wide radius = wide_dot3(arm, lean);
        const wide_mask lowest = wide_at_most(wide_abs(wide_dot3(arm, forward)),
                                              wide_add(wide_times(MOST_LEAD, radius), input->tolerance));
        const wide_vec3 way = wide_scale3(radius, by_radius);
        *point = wide_select3(mask_and(mask_and(lanes, lowest), wide_is_point(manifold->separation[i])),
                              wide_add3(*point, way), *point);
    }
}

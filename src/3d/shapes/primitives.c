// Making spheres, capsules, boxes, cylinders and cones, and rounding a shape.
#include "abut/abut3.h"
#include "base/error.h"
#include "check.h"
#include "kinds.h"
#include "makers.h"
#include "shapes/leaves.h"

#include "tuning/geometry.h"
#include <inttypes.h>
#include <string.h>

static abut_status store_round(shape_table *table, vector3 from, vector3 to, float radius, abut_shape *handle)
{
    shape3 made = {.base = {.radius = radius, .thickness = radius, .kind = SPHERE3},
                   .rotation = {0, 0, 0, 1}};
    store3(made.base.centre, scale3(0.5, add3(from, to)));
    const vector3 core = sub3(to, from);
    if (length3(core) > LEAST_CAPSULE_ASPECT * radius) {
        made.base.kind = CAPSULE3;
        made.base.reach = (float)(length3(core) / 2);
        aim_z(made.rotation, unit3(core));
    }
    return abut_store_shape(table, &made.base, sizeof made, handle);
}

abut_status abut3_make_sphere(shape_table *table, const float *centre, float radius, abut_shape *handle)
{
    TRY(abut3_check_maker(table, "sphere", handle));
    TRY(abut3_check_point(table, "sphere: centre", centre));
    TRY(abut3_check_half_width(table, "sphere: radius", radius));
    return store_round(table, load3(centre), load3(centre), radius, handle);
}

abut_status abut3_make_capsule(shape_table *table, const float *from, const float *to, float radius,
                               abut_shape *handle)
{
    TRY(abut3_check_maker(table, "capsule", handle));
    TRY(abut3_check_point(table, "capsule: from", from));
    TRY(abut3_check_point(table, "capsule: to", to));
    TRY(abut3_check_half_width(table, "capsule: radius", radius));
    return store_round(table, load3(from), load3(to), radius, handle);
}

static abut_status take_rotation(const shape_table *table, const float given[4], float rotation[4])
{
    const double w = given[3], length = sqrt(dot3(load3(given), load3(given)) + w * w);
    if (!(fabs(length - 1) <= ROTATION_TOLERANCE))
        return abut_fail(table->env, ABUT_BAD_ARGUMENT,
                         "box: rotation has length %g: it must be 1 within 1%%", length);
    for (int i = 0; i < 4; i++)
        rotation[i] = (float)(given[i] / length);
    return ABUT_OK;
}

abut_status abut3_make_box(shape_table *table, const float *half_extents, const float *centre,
                           const float *rotation, abut_shape *handle)
{
    TRY(abut3_check_maker(table, "box", handle));
    TRY(abut3_check_point(table, "box: half_extents", half_extents));
    for (int i = 0; i < 3; i++)
        TRY(abut3_check_half_width(table, "box: one of half_extents", half_extents[i]));
    TRY(abut3_check_point(table, "box: centre", centre));

    const vector3 half = load3(half_extents);
    box3 made = {.frame.base = {.reach = (float)length3(half),
                                .thickness = (float)smaller(half.x, smaller(half.y, half.z)),
                                .kind = BOX3}};
    TRY(take_rotation(table, rotation, made.frame.rotation));
    store3(made.frame.base.centre, load3(centre));
    store3(made.half, half);
    return abut_store_shape(table, &made.frame.base, sizeof made, handle);
}

// Fills in the frame, with its origin at the centroid: this fraction of the way from `from` to `to`.
static frustum3 start_frustum(vector3 from, vector3 to, double centroid, float radius)
{
    const vector3 axis = sub3(to, from);
    frustum3 made = {.frame.base.kind = FRUSTUM3,
                     .bottom = (float)(-centroid * length3(axis)),
                     .top = (float)((1 - centroid) * length3(axis)),
                     .bottom_radius = radius};
    made.frame.base.reach = (float)larger(length3((vector3){radius, 0, made.bottom}), made.top);
    store3(made.frame.base.centre, add3(from, scale3(centroid, axis)));
    aim_z(made.frame.rotation, unit3(axis));
    return made;
}

abut_status abut3_make_cylinder(shape_table *table, const float *from, const float *to, float radius,
                                abut_shape *handle)
{
    TRY(abut3_check_maker(table, "cylinder", handle));
    TRY(abut3_check_point(table, "cylinder: from", from));
    TRY(abut3_check_point(table, "cylinder: to", to));
    TRY(abut3_check_half_width(table, "cylinder: radius", radius));
    frustum3 made = start_frustum(load3(from), load3(to), 0.5, radius);
    TRY(abut3_check_half_width(table, "cylinder: half its length", made.top));
    made.top_radius = radius;
    made.frame.base.thickness = (float)smaller(radius, made.top);
    return abut_store_shape(table, &made.frame.base, sizeof made, handle);
}

abut_status abut3_make_cone(shape_table *table, const float *base, const float *tip, float radius,
                            abut_shape *handle)
{
    TRY(abut3_check_maker(table, "cone", handle));
    TRY(abut3_check_point(table, "cone: base", base));
    TRY(abut3_check_point(table, "cone: tip", tip));
    TRY(abut3_check_half_width(table, "cone: radius", radius));
    const double height = length3(sub3(load3(tip), load3(base)));
    TRY(abut3_check_half_width(table, "cone: half its height", (float)(height / 2)));
    frustum3 made = start_frustum(load3(base), load3(tip), 0.25, radius);
    // A cone is narrowest across its base or across a line of its side.
    made.frame.base.thickness =
        (float)smaller(height / 2, radius * height / length3((vector3){radius, 0, height}));
    return abut_store_shape(table, &made.frame.base, sizeof made, handle);
}

abut_status abut3_make_rounded(shape_table *table, abut_shape core, float rounding, abut_shape *handle)
{
    TRY(abut3_check_maker(table, "rounded shape", handle));
    const shape *found = find_shape(table, core);
    if (!found)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT, "rounded shape: shape %" PRIu32 " does not exist",
                         core);
    if (found->kind == TRIANGLE3 || found->kind == COMPOSITE_KIND)
        return abut_fail(table->env, ABUT_BAD_ARGUMENT,
                         "rounded shape: shape %" PRIu32 " is not a convex solid", core);
    TRY(abut3_check_length(table, "rounded shape: rounding", rounding));
    TRY(abut3_check_length(table, "rounded shape: its whole radius", found->radius + rounding));

    const size_t bytes = found->quads * sizeof(float[4]);
    shape *made = abut_allocate(table->env, bytes);
    if (!made)
        return ABUT_OUT_OF_MEMORY;
    memcpy(made, found, bytes);
    made->radius += rounding;
    made->thickness += rounding;
    if (rounding > 0)
        made->kind = made->kind == BOX3 ? ROUNDED_BOX3 : made->kind == HULL3 ? ROUNDED_HULL3 : made->kind;
    const abut_status status = abut_store_shape(table, made, bytes, handle);
    abut_release(table->env, made, bytes);
    return status;
}

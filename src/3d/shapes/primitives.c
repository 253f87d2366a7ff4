// Making spheres, capsules and boxes.
#include "abut/abut3.h"
#include "base/error.h"
#include "check.h"
#include "kinds.h"
#include "makers.h"
#include "tuning/geometry.h"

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

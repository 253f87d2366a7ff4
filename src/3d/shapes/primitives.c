// Making spheres, capsules and boxes.
#include "abut/abut3.h"
#include "check.h"
#include "core/error.h"
#include "kinds.h"

// A capsule whose core is shorter than this fraction of its radius has no axis to speak of.
#define LEAST_CAPSULE_ASPECT 1e-6
// How far a rotation's length may be from 1.
#define ROTATION_TOLERANCE 0.01

static const float origin[3] = {0, 0, 0};
static const float no_rotation[4] = {0, 0, 0, 1};

static abut_status store_round(abut_solver *solver, vector3 from, vector3 to, float radius,
                               abut_shape *handle)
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
    return abut_store_shape(solver, &made.base, sizeof made, handle);
}

static abut_status make_sphere(abut_solver *solver, const float *centre, float radius, abut_shape *handle)
{
    TRY(abut3_check_maker(solver, "sphere", handle));
    TRY(abut3_check_point(solver, "sphere: centre", centre));
    TRY(abut3_check_half_width(solver, "sphere: radius", radius));
    return store_round(solver, load3(centre), load3(centre), radius, handle);
}

static abut_status make_capsule(abut_solver *solver, const float *from, const float *to, float radius,
                                abut_shape *handle)
{
    TRY(abut3_check_maker(solver, "capsule", handle));
    TRY(abut3_check_point(solver, "capsule: from", from));
    TRY(abut3_check_point(solver, "capsule: to", to));
    TRY(abut3_check_half_width(solver, "capsule: radius", radius));
    return store_round(solver, load3(from), load3(to), radius, handle);
}

static abut_status take_rotation(const abut_solver *solver, const float given[4], float rotation[4])
{
    const double w = given[3], length = sqrt(dot3(load3(given), load3(given)) + w * w);
    if (!(fabs(length - 1) <= ROTATION_TOLERANCE))
        return abut_fail(solver, ABUT_BAD_ARGUMENT, "box: rotation has length %g: it must be 1 within 1%%",
                         length);
    for (int i = 0; i < 4; i++)
        rotation[i] = (float)(given[i] / length);
    return ABUT_OK;
}

static abut_status make_box(abut_solver *solver, const float *half_extents, const float *centre,
                            const float *rotation, abut_shape *handle)
{
    TRY(abut3_check_maker(solver, "box", handle));
    TRY(abut3_check_point(solver, "box: half_extents", half_extents));
    for (int i = 0; i < 3; i++)
        TRY(abut3_check_half_width(solver, "box: one of half_extents", half_extents[i]));
    TRY(abut3_check_point(solver, "box: centre", centre));

    const vector3 half = load3(half_extents);
    box3 made = {.frame.base = {.reach = (float)length3(half),
                                .thickness = (float)smaller(half.x, smaller(half.y, half.z)),
                                .kind = BOX3}};
    TRY(take_rotation(solver, rotation, made.frame.rotation));
    store3(made.frame.base.centre, load3(centre));
    store3(made.half, half);
    return abut_store_shape(solver, &made.frame.base, sizeof made, handle);
}

abut_status abut3_create_sphere(abut_solver *solver, const float centre[3], float radius, abut_shape *shape)
{
    RETURN_IN_PLAIN_MODE(solver, make_sphere(solver, centre ? centre : origin, radius, shape));
}

abut_status abut3_create_capsule(abut_solver *solver, const float from[3], const float to[3], float radius,
                                 abut_shape *shape)
{
    RETURN_IN_PLAIN_MODE(solver, make_capsule(solver, from, to, radius, shape));
}

abut_status abut3_create_box(abut_solver *solver, const float half_extents[3], const float centre[3],
                             const float rotation[4], abut_shape *shape)
{
    RETURN_IN_PLAIN_MODE(solver, make_box(solver, half_extents, centre ? centre : origin,
                                          rotation ? rotation : no_rotation, shape));
}

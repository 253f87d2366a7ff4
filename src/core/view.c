// A contact as its reports see it.
#include "state.h"

bool abut_contact_is_asleep(const abut_solver *solver, uint32_t slot)
{
    const contact_head *head = &solver->contacts.head.items[slot];
    const uint32_t *flags = solver->bodies.flags.items;
    return solver->bodies.has_sleepers && (flags[head->row[0]] | flags[head->row[1]]) & BODY_ASLEEP;
}

static bool has_totals(const abut_solver *solver, uint32_t slot)
{
    return solver->stage >= STAGE_ADVANCED && wants(solver, ABUT_REPORT_IMPULSES) &&
           is_solid(solver->contacts.head.items[slot].state);
}

static void scale(float *values, uint32_t count, float factor)
{
    for (uint32_t i = 0; i < count; i++)
        values[i] *= factor;
}

void abut_view_contact(const abut_solver *solver, uint32_t slot, manifold_view *view)
{
    *view = (manifold_view){0};
    if (!slot || !(solver->contacts.head.items[slot].state & CONTACT_POINTS))
        return;
    const bool totals = has_totals(solver, slot), asleep = abut_contact_is_asleep(solver, slot);
    float outcome[MAX_OUTCOME_FLOATS] = {0};
    if (totals && !asleep)
        abut_read_outcome(solver, slot, outcome);
    solver->dimension->unpack(record_of(solver, slot), totals && !asleep ? outcome : NULL, view);
    if (totals && asleep) {
        const float substeps = (float)solver->tick.substeps;
        view->total = view->last;
        scale(view->total.normal, MAX_POINTS, substeps);
        scale(view->total.friction, 3, substeps);
        scale(view->total.rolling, 3, substeps);
        view->total.twist *= substeps;
    }
}

// Subtracting from zero leaves no negative zeros.
static void negate(float vector[3])
{
    for (uint32_t i = 0; i < 3; i++)
        vector[i] = 0 - vector[i];
}

void abut_flip_view(manifold_view *view)
{
    negate(view->normal);
    negate(view->last.friction);
    negate(view->total.friction);
    negate(view->total.rolling);
    for (uint32_t i = 0; i < 3; i++) {
        const float first = view->base[0][i];
        view->base[0][i] = view->base[1][i];
        view->base[1][i] = first;
    }
    for (uint32_t i = 0; i < view->count; i++)
        view->feature[i] = flipped_feature(view->feature[i]);
}

void abut_point_velocity(const dimension *dimension, const float *motion, const float anchor[3],
                         float velocity[3])
{
    float spin[3] = {0};
    memcpy(spin + 3 - dimension->turn_axes, motion + dimension->motion_floats / 2,
           dimension->turn_axes * sizeof *spin);
    cross(spin, anchor, velocity);
    for (uint32_t axis = 0; axis < at_most(dimension->axes, 3); axis++)
        velocity[axis] += motion[axis];
}

float abut_point_speed(const abut_solver *solver, const uint32_t row[2], const manifold_view *view,
                       uint32_t point)
{
    float along[2];
    for (uint32_t side = 0; side < 2; side++) {
        float anchor[3], velocity[3];
        for (uint32_t axis = 0; axis < 3; axis++)
            anchor[axis] = view->base[side][axis] + view->offset[point][axis];
        abut_point_velocity(solver->dimension,
                            solver->bodies.speed.items + (size_t)row[side] * solver->dimension->motion_floats,
                            anchor, velocity);
        along[side] = dot(velocity, view->normal);
    }
    return along[1] - along[0];
}

void abut_point_position(const manifold_view *view, const double centre_a[3], const double centre_b[3],
                         const float offset[3], double position[3])
{
    // The shorter anchor is the more exact. Ties go by the centres, so that a flip changes nothing.
    const float square_a = dot(view->base[0], view->base[0]), square_b = dot(view->base[1], view->base[1]);
    const bool from_b =
        square_b < square_a || (square_b == square_a && memcmp(centre_b, centre_a, sizeof(double[3])) < 0);
    for (uint32_t axis = 0; axis < 3; axis++)
        position[axis] = (from_b ? centre_b : centre_a)[axis] + view->base[from_b][axis] + offset[axis];
}

void abut_centre_of(const abut_solver *solver, uint32_t row, double centre[3])
{
    const uint32_t axes = solver->dimension->axes, floats = solver->dimension->motion_floats;
    const float *arm = solver->bodies.frame.items + (size_t)row * floats + floats / 2;
    for (uint32_t axis = 0; axis < 3; axis++)
        centre[axis] =
            axis < axes ? solver->bodies.now->position.items[(size_t)row * axes + axis] + arm[axis] : 0;
}

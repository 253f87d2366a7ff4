// A sensor touches what overlaps it as the tick begins. A fast shape could cross it before the next tick, so
// such a pair is swept, and has the manifold of its time of impact. A wall may still stop the shape short of
// the sensor, so it touches only if the motion that the tick really gave it has closed one of those points:
//     separation + normal · (B's motion at the point - A's) < 0
#include "sensors.h"
#include "base/vector.h"

// The tick's motion, as a motion record. Its turn is at the mean of the spins before and after.
static void find_motion(const report_view *view, size_t row, float motion[MAX_MOTION_FLOATS])
{
    const dimension *dimension = view->env->dimension;
    const bodies *bodies = view->bodies;
    const body_set *now = bodies->now, *next = bodies->next;
    const size_t axes = dimension->axes, half = dimension->motion_floats / 2;
    float own[3] = {0}, centre[3];
    if (field_of(now, FIELD_CENTRE))
        memcpy(own, field_of(now, FIELD_CENTRE) + row * axes, axes * sizeof(float));
    abut_rotate(dimension, next->field[FIELD_ROTATION].items + row * dimension->rotation_floats, own, centre);
    for (size_t i = 0; i < axes; i++)
        motion[i] = (float)(next->position.items[row * axes + i] - now->position.items[row * axes + i]) +
                    (centre[i] - frame_of(bodies, row)[half + i]);
    for (size_t i = 0; i < dimension->turn_axes; i++)
        motion[half + i] = view->params->tick.dt / 2 *
                           (bodies->velocity.items[row * 2 * half + half + i] +
                            next->field[FIELD_SPIN].items[row * dimension->turn_axes + i]);
}

// A pair with points that closes by more than its slack within the horizon is one that the sweep saw hit.
static bool was_swept(const report_view *view, uint32_t slot)
{
    const dimension *dimension = view->env->dimension;
    const float *record = record_of(view->contacts, slot);
    const uint32_t tested = CONTACT_POINTS | CONTACT_RECYCLED | CONTACT_GIVEN | CONTACT_KEPT;
    return (state_of(view->contacts, slot) & tested) == CONTACT_POINTS &&
           view->params->horizon * record[dimension->closing_at] > record[dimension->slack_at];
}

bool abut_senses(const report_view *view, uint32_t slot)
{
    if (least_separation_of(view->contacts, slot) < 0)
        return true;
    if (!was_swept(view, slot))
        return false;
    manifold_view manifold;
    float motion[2][MAX_MOTION_FLOATS] = {{0}};
    abut_view_contact(view, slot, &manifold);
    for (size_t side = 0; side < 2; side++)
        find_motion(view, view->contacts->head.items[slot].row[side], motion[side]);
    bool crossed = false;
    for (uint32_t point = 0; point < manifold.count; point++)
        crossed |=
            manifold.separation[point] + abut_point_opening(view, motion[0], motion[1], &manifold, point) < 0;
    return crossed;
}

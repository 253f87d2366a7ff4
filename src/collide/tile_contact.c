#include "tile_contact.h"
#include "contacts/manifold_view.h"
#include "contacts/state.h"

// How far a body's shape reaches from its origin along a unit vector: its bound, once that is turned onto x.
static float reach_along(const collide_view *view, const shape *shape, const float *rotation,
                         const float direction[3])
{
    const dimension *dimension = view->env->dimension;
    const bool flat = dimension->axes == 2;
    float inverse[4] = {flat ? rotation[0] : -rotation[0], -rotation[1]}, local[3] = {0}, lower[3], upper[3];
    if (!flat) {
        inverse[2] = -rotation[2];
        inverse[3] = rotation[3];
    }
    abut_rotate(dimension, inverse, direction, local);
    const float sign = local[0] < 0 ? -1.0f : 1.0f, scale = 1 / sqrtf(2 + 2 * sign * local[0]);
    const float in_plane[2] = {sign * local[0], -sign * local[1]};
    const float in_space[4] = {0, sign * scale * local[2], -sign * scale * local[1], 0.5f / scale};
    view->shapes->geometry->bounds(shape, flat ? in_plane : in_space, lower, upper);
    return sign > 0 ? upper[0] : -lower[0];
}

float abut_top_of_tile(const collide_view *view, const tile_contact *contact, const float direction[3])
{
    const dimension *dimension = view->env->dimension;
    const contact_head *head = head_of(view, contact);
    const uint32_t body = head->row[contact->side], tile = head->row[1 - contact->side];
    const double *position = view->bodies->now->position.items;
    const float *centre = frame_of(view->bodies, body) + dimension->rotation_floats;
    double top =
        reach_along(view, shape_on(view, head, 1 - contact->side), frame_of(view->bodies, tile), direction);
    for (size_t axis = 0, axes = dimension->axes; axis < axes; axis++)
        top += direction[axis] * (position[tile * axes + axis] - position[body * axes + axis] - centre[axis]);
    return (float)top;
}

// A cylinder meets the next tile's edge ahead of its lowest line. As it rolls, a point there falls faster
// than the cylinder does, and would act as a bump. So each point moves round to that line.
static void roll_points(const collide_view *view, const tile_contact *tile, const float to[3],
                        manifold_view *points)
{
    const shape *own = shape_on(view, head_of(view, tile), tile->side);
    const float *frame = frame_of(view->bodies, head_of(view, tile)->row[tile->side]);
    const float *centre = frame + view->env->dimension->rotation_floats, down[3] = {-to[0], -to[1], -to[2]};
    float way[MAX_POINTS][3] = {{0}};
    for (uint32_t i = 0; i < points->count; i++) {
        float core[3];
        for (uint32_t axis = 0; axis < 3; axis++)
            core[axis] = centre[axis] + points->base[tile->side][axis] + points->offset[i][axis] +
                         (points->separation[i] / 2 + own->radius) * tile->normal[axis];
        view->shapes->geometry->roll(own, frame, down, core, way[i]);
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        points->base[0][axis] += way[0][axis];
        points->base[1][axis] += way[0][axis];
        for (uint32_t i = 1; i < points->count; i++)
            points->offset[i][axis] += way[i][axis] - way[0][axis];
    }
}

float abut_height_over_tile(const collide_view *view, const tile_contact *contact, const float normal[3])
{
    const dimension *dimension = view->env->dimension;
    const contact_head *head = head_of(view, contact);
    const float *frame = frame_of(view->bodies, head->row[contact->side]),
                down[3] = {-normal[0], -normal[1], -normal[2]};
    float bottom = -reach_along(view, shape_on(view, head, contact->side), frame, down);
    for (uint32_t axis = 0; axis < dimension->axes; axis++)
        bottom -= normal[axis] * frame[dimension->rotation_floats + axis];
    return bottom - abut_top_of_tile(view, contact, normal);
}

bool abut_turn_tile_contact(const collide_view *view, const tile_contact *plane, const tile_contact *tile,
                            float height)
{
    const dimension *dimension = view->env->dimension;
    const float radius = shape_on(view, head_of(view, tile), tile->side)->radius;
    const float *from = tile->normal, *to = plane->normal, top = abut_top_of_tile(view, tile, to);
    float *record = record_to_fill(view->contacts, tile->slot), separation[MAX_POINTS] = {0};
    manifold_view points = {0};
    view->contacts->unpack(record, NULL, &points);
    if (view->shapes->geometry->roll)
        roll_points(view, tile, to, &points);
    for (uint32_t i = 0; i < points.count; i++) {
        const float core = dot(points.base[tile->side], to) + dot(points.offset[i], to) +
                           (points.separation[i] / 2 + radius) * dot(from, to);
        if (core - radius - top <
            lesser(plane->separation, 0) - view->params->slop - pitch_allowance(view, plane))
            return false;
        separation[i] = greater(core - radius - top, greater(plane->separation, lesser(tile->separation, 0)));
    }
    float least = separation[0];
    for (uint32_t i = 1; i < points.count; i++)
        least = lesser(separation[i], least);
    for (uint32_t i = 0; i < points.count; i++)
        separation[i] -= greater(least - greater(height, lesser(plane->separation, 0)), 0);
    for (uint32_t axis = 0; axis < dimension->axes; axis++) {
        float shift[MAX_POINTS] = {0};
        for (uint32_t i = 0; i < points.count; i++)
            shift[i] =
                (points.separation[i] / 2 + radius) * from[axis] - (separation[i] / 2 + radius) * to[axis];
        record[axis] = tile->side ? to[axis] : 0 - to[axis];
        record[dimension->base_at[0] + axis] = points.base[0][axis] + shift[0];
        record[dimension->base_at[1] + axis] = points.base[1][axis] + shift[0];
        for (uint32_t i = 1; i < points.count; i++)
            record[dimension->offset_at[i] + axis] = points.offset[i][axis] + (shift[i] - shift[0]);
    }
    memcpy(record + dimension->separation_at, separation, points.count * sizeof *separation);
    record[dimension->closing_at] = 0;
    return true;
}

bool abut_is_nearer_tile(const collide_view *view, const tile_contact *a, const tile_contact *b)
{
    if (a->separation != b->separation)
        return a->separation < b->separation;
    const uint64_t *id = view->bodies->now->id.items;
    const uint64_t id_a = id[head_of(view, a)->row[1 - a->side]],
                   id_b = id[head_of(view, b)->row[1 - b->side]];
    const contact_info *infos = view->contacts->info.items;
    return id_a != id_b ? id_a < id_b : infos[a->slot].part[1 - a->side] < infos[b->slot].part[1 - b->side];
}

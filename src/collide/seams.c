// Flush tiles are one surface, but each is clipped alone, so a body can meet the side or the corner of the
// next one. A tile that lies wholly behind the plane of another's contact can only be reached across that
// plane. Where it is flush with the plane, its contact takes the plane's normal.
#include "collide.h"
#include "contacts/list_slots.h"
#include "contacts/manifold_view.h"
#include "contacts/state.h"
#include "tuning/physics.h"

#define NOT_HIDDEN 1e30f

// A contact between a body and a solid non-dynamic shape.
typedef struct tile_contact {
    uint32_t slot, side; // the body's side
    uint32_t next;       // 1 + the index of the body's next one, or 0
    uint32_t hidden;     // by the plane of another
    float normal[3];     // towards the body
    float separation;
} tile_contact;

static const contact_head *head_of(const collide_view *view, const tile_contact *contact)
{
    return &view->contacts->head.items[contact->slot];
}

static const shape *shape_on(const collide_view *view, const contact_head *head, uint32_t side)
{
    const uint32_t submitted = side ^ ((head->state & CONTACT_FLIPPED) != 0);
    return entry_of(view->shapes, view->pairs->shape[submitted].items[head->pair])->shape;
}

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

// The top of a contact's tile along a direction, from the body's centre of mass.
static float top_of(const collide_view *view, const tile_contact *contact, const float direction[3])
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

// A body that has sunk also pitches, and the plane of its contact may pitch with it.
static float pitch_allowance(const collide_view *view, const tile_contact *plane)
{
    return PITCH_DEPTHS * lesser(greater(-plane->separation, 0), view->params->margin);
}

// How far `tile` is from flush with `plane`, or NOT_HIDDEN. Both must touch the same shape of the body.
static float unevenness(const collide_view *view, const tile_contact *plane, const tile_contact *tile)
{
    const dimension *dimension = view->env->dimension;
    const contact_info *infos = view->contacts->info.items;
    const float turn[3] = {plane->normal[0] - tile->normal[0], plane->normal[1] - tile->normal[1],
                           plane->normal[2] - tile->normal[2]};
    if (dot(turn, turn) < SAME_NORMALS ||
        infos[plane->slot].part[plane->side] != infos[tile->slot].part[tile->side])
        return NOT_HIDDEN;
    // A body deep in a tile that does not carry it may be passing through a one-way platform.
    if (plane->separation < -view->params->margin && !(head_of(view, plane)->state & CONTACT_RECYCLED) &&
        head_of(view, plane)->state & CONTACT_MATCHED &&
        all_within(record_of(view->contacts, plane->slot) + dimension->impulses_at, dimension->max_points, 0))
        return NOT_HIDDEN;
    const float height = fabsf(top_of(view, tile, plane->normal) - top_of(view, plane, plane->normal));
    const float flush = FLUSH_SLACKS * record_of(view->contacts, tile->slot)[dimension->slack_at];
    return height <= flush + pitch_allowance(view, plane) ? height : NOT_HIDDEN;
}

// Of two that are each behind the other, the truer plane stays.
static bool hides(const collide_view *view, const tile_contact *plane, const tile_contact *tile)
{
    const float height = unevenness(view, plane, tile);
    return height < NOT_HIDDEN && height < unevenness(view, tile, plane);
}

// Gives a tile's contact the plane's normal, with the same points of the body's core.
static void turn_to(const collide_view *view, const tile_contact *plane, const tile_contact *tile)
{
    const dimension *dimension = view->env->dimension;
    const float radius = shape_on(view, head_of(view, tile), tile->side)->radius;
    const float *from = tile->normal, *to = plane->normal, top = top_of(view, tile, to);
    float *record = record_to_fill(view->contacts, tile->slot), separation[MAX_POINTS] = {0};
    manifold_view points = {0};
    view->contacts->unpack(record, NULL, &points);
    for (uint32_t i = 0; i < points.count; i++) {
        const float core = dot(points.base[tile->side], to) + dot(points.offset[i], to) +
                           (points.separation[i] / 2 + radius) * dot(from, to);
        if (core - radius - top <
            lesser(plane->separation, 0) - view->params->slop - pitch_allowance(view, plane))
            return;
        separation[i] = greater(core - radius - top, greater(plane->separation, lesser(tile->separation, 0)));
    }
    for (uint32_t axis = 0; axis < dimension->axes; axis++) {
        const float shift =
            (points.separation[0] / 2 + radius) * from[axis] - (separation[0] / 2 + radius) * to[axis];
        record[axis] = tile->side ? to[axis] : 0 - to[axis];
        record[dimension->base_at[0] + axis] += shift;
        record[dimension->base_at[1] + axis] += shift;
    }
    memcpy(record + dimension->separation_at, separation, points.count * sizeof *separation);
    record[dimension->closing_at] = 0;
}

// An order that depends on no slot.
static bool is_nearer(const tile_contact *a, const tile_contact *b)
{
    return a->separation != b->separation ? a->separation < b->separation
                                          : compare_bytes(a->normal, b->normal, sizeof a->normal) < 0;
}

// `all` is indexed from 1.
static void smooth_body(const collide_view *view, tile_contact *all, uint32_t first)
{
    for (uint32_t tile = first; tile; tile = all[tile].next) {
        if (head_of(view, &all[tile])->state & CONTACT_RECYCLED)
            continue;
        for (uint32_t plane = first; plane && !all[tile].hidden; plane = all[plane].next)
            all[tile].hidden = hides(view, &all[plane], &all[tile]);
    }
    for (uint32_t tile = first; tile; tile = all[tile].next) {
        const tile_contact *nearest = NULL;
        for (uint32_t plane = first; plane && all[tile].hidden; plane = all[plane].next)
            if (!all[plane].hidden && (!nearest || is_nearer(&all[plane], nearest)) &&
                hides(view, &all[plane], &all[tile]))
                nearest = &all[plane];
        if (nearest)
            turn_to(view, nearest, &all[tile]);
    }
}

static void read_planes(const collide_view *view, tile_contact *all, uint32_t first)
{
    for (tile_contact *own = &all[first]; own != all; own = &all[own->next]) {
        const float *normal = record_of(view->contacts, own->slot);
        own->separation = least_separation_of(view->contacts, own->slot);
        for (uint32_t axis = 0; axis < view->env->dimension->axes; axis++)
            own->normal[axis] = own->side ? normal[axis] + 0 : 0 - normal[axis];
    }
}

abut_status abut_smooth_seams(const collide_view *view, scope scratch)
{
    const uint32_t tested = CONTACT_ON_TILE | CONTACT_KEPT | CONTACT_GIVEN | CONTACT_OFF | CONTACT_SENSOR;
    uint32_t *slots = NULL, *first = NULL; // `first` is by row
    tile_contact *all = NULL;
    TRY(TAKE(&scratch, slots, view->contacts->count));
    const uint32_t count =
        1 + view->contacts->scans->list_by_state(view->contacts, tested, CONTACT_ON_TILE, slots);
    TRY(TAKE_ZEROED(&scratch, first, view->bodies->now->count));
    TRY(TAKE(&scratch, all, count));
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t *row = view->contacts->head.items[slots[i - 1]].row;
        all[i] = (tile_contact){.slot = slots[i - 1], .side = is_dynamic(view->bodies->flags.items[row[1]])};
        uint32_t *latest = &first[row[all[i].side]];
        all[i].next = *latest;
        *latest = i;
    }
    for (uint32_t i = 1; i < count; i++)
        if (all[i].next && first[head_of(view, &all[i])->row[all[i].side]] == i) {
            read_planes(view, all, i);
            smooth_body(view, all, i);
        }
    return ABUT_OK;
}

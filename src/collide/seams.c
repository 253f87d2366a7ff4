// Flush tiles are one surface, but each is clipped alone, so a body can meet the side or the corner of the
// next one. A tile that lies wholly behind the plane of another's contact can only be reached across that
// plane. Where it is flush with the plane, its contact takes the plane's normal.
//
// A shape may touch thousands of tiles, but they lie in few planes. So each contact is compared only with a
// bounded list of planes, and the work is linear in the number of contacts.
#include "collide.h"
#include "contacts/list_slots.h"
#include "contacts/manifold_view.h"
#include "contacts/state.h"
#include "tuning/physics.h"

#define NOT_HIDDEN 1e30f

// A contact between a body and a solid non-dynamic shape.
typedef struct tile_contact {
    uint32_t slot, side; // the body's side
    uint32_t next;       // the index of the next one in its list, or 0
    bool recycled;       // so it keeps its normal
    bool candidate;      // for the list of planes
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

// A body deep in a tile that does not carry it may be passing through a one-way platform.
static bool can_hide(const collide_view *view, const tile_contact *plane)
{
    const dimension *dimension = view->env->dimension;
    return plane->separation >= -view->params->margin || plane->recycled ||
           !(head_of(view, plane)->state & CONTACT_MATCHED) ||
           !all_within(record_of(view->contacts, plane->slot) + dimension->impulses_at, dimension->max_points,
                       0);
}

static float squared_turn(const tile_contact *a, const tile_contact *b)
{
    const float turn[3] = {a->normal[0] - b->normal[0], a->normal[1] - b->normal[1],
                           a->normal[2] - b->normal[2]};
    return dot(turn, turn);
}

typedef struct seam_plane {
    const tile_contact *contact;
    float top; // of its own tile, along its normal
} seam_plane;

static seam_plane plane_of(const collide_view *view, const tile_contact *contact)
{
    return (seam_plane){contact, top_of(view, contact, contact->normal)};
}

// How far `tile` is from flush with `plane`, or NOT_HIDDEN.
static float unevenness(const collide_view *view, seam_plane plane, const tile_contact *tile)
{
    const float height = fabsf(top_of(view, tile, plane.contact->normal) - plane.top);
    const float flush = FLUSH_SLACKS * record_of(view->contacts, tile->slot)[view->env->dimension->slack_at];
    return height <= flush + pitch_allowance(view, plane.contact) ? height : NOT_HIDDEN;
}

// Of two that are each behind the other, the truer plane stays.
static bool hides(const collide_view *view, seam_plane plane, const tile_contact *tile)
{
    if (tile->recycled || squared_turn(plane.contact, tile) < SAME_NORMALS)
        return false;
    const float height = unevenness(view, plane, tile);
    return height < NOT_HIDDEN &&
           (!can_hide(view, tile) || height < unevenness(view, plane_of(view, tile), plane.contact));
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

// Gives a tile's contact the plane's normal, with the same points of the body's core.
static void turn_to(const collide_view *view, const tile_contact *plane, const tile_contact *tile)
{
    const dimension *dimension = view->env->dimension;
    const float radius = shape_on(view, head_of(view, tile), tile->side)->radius;
    const float *from = tile->normal, *to = plane->normal, top = top_of(view, tile, to);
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
            return;
        separation[i] = greater(core - radius - top, greater(plane->separation, lesser(tile->separation, 0)));
    }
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
}

// An order that depends on no slot.
static bool is_nearer(const collide_view *view, const tile_contact *a, const tile_contact *b)
{
    if (a->separation != b->separation)
        return a->separation < b->separation;
    const uint64_t *id = view->bodies->now->id.items;
    const uint64_t id_a = id[head_of(view, a)->row[1 - a->side]],
                   id_b = id[head_of(view, b)->row[1 - b->side]];
    const contact_info *infos = view->contacts->info.items;
    return id_a != id_b ? id_a < id_b : infos[a->slot].part[1 - a->side] < infos[b->slot].part[1 - b->side];
}

// Here and below, `all` is indexed from 1, and `first` starts a list in it.
static const tile_contact *nearest_candidate(const collide_view *view, const tile_contact *all,
                                             uint32_t first)
{
    const tile_contact *nearest = NULL;
    for (const tile_contact *own = &all[first]; own != all; own = &all[own->next])
        if (own->candidate && (!nearest || is_nearer(view, own, nearest)))
            nearest = own;
    return nearest;
}

// Lists planes from the nearest on, leaving out each that repeats a listed one or is hidden by one. Uneven
// tiles have many parallel planes, which must not crowd out a wall beside them.
static uint32_t list_planes(const collide_view *view, tile_contact *all, uint32_t first, seam_plane *planes)
{
    uint32_t count = 0;
    for (; count < MOST_SEAM_PLANES; count++) {
        const tile_contact *nearest = nearest_candidate(view, all, first);
        if (!nearest)
            break;
        uint32_t parallel = 1;
        for (uint32_t i = 0; i < count; i++)
            parallel += squared_turn(planes[i].contact, nearest) < SAME_NORMALS;
        planes[count] = plane_of(view, nearest);
        for (tile_contact *own = &all[first]; own != all; own = &all[own->next]) {
            if (!own->candidate || own == nearest)
                own->candidate = false;
            else if (squared_turn(nearest, own) < SAME_NORMALS)
                own->candidate = parallel < MOST_PARALLEL_SEAM_PLANES &&
                                 unevenness(view, planes[count], own) == NOT_HIDDEN;
            else
                own->candidate = !hides(view, planes[count], own);
        }
    }
    return count;
}

// The first of the planes that hides a tile, or null.
static const tile_contact *find_hider(const collide_view *view, const seam_plane *planes, uint32_t count,
                                      const tile_contact *tile)
{
    for (uint32_t i = 0; i < count; i++)
        if (hides(view, planes[i], tile))
            return planes[i].contact;
    return NULL;
}

// For the contacts of one convex shape.
static void smooth_part(const collide_view *view, tile_contact *all, uint32_t first)
{
    seam_plane planes[MOST_SEAM_PLANES], exposed[MOST_SEAM_PLANES];
    const uint32_t count = list_planes(view, all, first, planes);
    uint32_t exposed_count = 0;
    // A listed plane may itself be hidden, by one that is farther away.
    for (uint32_t i = 0; i < count; i++)
        if (!find_hider(view, planes + i + 1, count - i - 1, planes[i].contact))
            exposed[exposed_count++] = planes[i];
    for (const tile_contact *own = &all[first]; own != all; own = &all[own->next]) {
        const tile_contact *hider = find_hider(view, exposed, exposed_count, own);
        if (hider)
            turn_to(view, hider, own);
    }
}

// Splits a body's `count` contacts into a list for each of its parts, in a hash table of twice that size.
static void smooth_body(const collide_view *view, tile_contact *all, uint32_t first, uint32_t count,
                        uint32_t *lists)
{
    const contact_info *infos = view->contacts->info.items;
    const uint32_t size = 2 * count;
    memset(lists, 0, size * sizeof *lists);
    for (uint32_t own = first, next = 0; own; own = next) {
        const uint32_t part = infos[all[own].slot].part[all[own].side];
        uint32_t at = (uint32_t)((uint64_t)(part * 0x9e3779b1U) * size >> 32);
        while (lists[at] && infos[all[lists[at]].slot].part[all[lists[at]].side] != part)
            at = at + 1 < size ? at + 1 : 0;
        next = all[own].next;
        all[own].next = lists[at];
        lists[at] = own;
    }
    for (uint32_t i = 0; i < size; i++)
        if (lists[i] && all[lists[i]].next)
            smooth_part(view, all, lists[i]);
}

// Gives the number of contacts, or 0 if none can turn: all are recycled, or all normals are alike.
static uint32_t read_planes(const collide_view *view, tile_contact *all, uint32_t first)
{
    uint32_t count = 0;
    bool recycled = true, alike = true;
    for (tile_contact *own = &all[first]; own != all; own = &all[own->next], count++) {
        const float *normal = record_of(view->contacts, own->slot);
        own->separation = least_separation_of(view->contacts, own->slot);
        own->recycled = head_of(view, own)->state & CONTACT_RECYCLED;
        own->candidate = can_hide(view, own);
        for (uint32_t axis = 0; axis < view->env->dimension->axes; axis++)
            own->normal[axis] = own->side ? normal[axis] + 0 : 0 - normal[axis];
        recycled &= own->recycled;
        // Within less than half the distance from one, they are within it from each other.
        alike &= squared_turn(own, &all[first]) < SAME_NORMALS / 5;
    }
    return recycled || alike ? 0 : count;
}

abut_status abut_smooth_seams(const collide_view *view, scope scratch)
{
    const uint32_t tested = CONTACT_ON_TILE | CONTACT_KEPT | CONTACT_GIVEN | CONTACT_OFF | CONTACT_SENSOR;
    uint32_t *slots = NULL, *lists = NULL, *first = NULL; // `first` is by row
    tile_contact *all = NULL;
    TRY(TAKE(&scratch, slots, view->contacts->count));
    const uint32_t count =
        1 + view->contacts->scans->list_by_state(view->contacts, tested, CONTACT_ON_TILE, slots);
    TRY(TAKE_ZEROED(&scratch, first, view->bodies->now->count));
    TRY(TAKE(&scratch, all, count));
    TRY(TAKE(&scratch, lists, 2 * (uint64_t)count));
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t *row = view->contacts->head.items[slots[i - 1]].row;
        all[i] = (tile_contact){.slot = slots[i - 1], .side = is_dynamic(view->bodies->flags.items[row[1]])};
        uint32_t *latest = &first[row[all[i].side]];
        all[i].next = *latest;
        *latest = i;
    }
    for (uint32_t i = 1; i < count; i++)
        if (all[i].next && first[head_of(view, &all[i])->row[all[i].side]] == i) {
            const uint32_t own_count = read_planes(view, all, i);
            if (own_count)
                smooth_body(view, all, i, own_count, lists);
        }
    return ABUT_OK;
}

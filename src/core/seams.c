// Flush tiles are one surface, but each is clipped alone, so a body can meet the side or the corner of the
// next one. A tile that lies wholly behind the plane of another's contact can only be reached across that
// plane. Where it is flush with the plane, its contact takes the plane's normal.
#include "state.h"

#define FLUSH_SLACKS 0.05f // tiles whose heights differ by less are flush: 1 mm, or less for a small body
#define NOT_HIDDEN 1e30f
#define PITCH_DEPTHS 3.0f  // how far a tile may seem from flush, in depths of the plane's contact
#define SAME_NORMALS 4e-6f // the squared difference of two normals that need no turning

// A contact between a body and solid scenery.
typedef struct footing {
    uint32_t slot, side; // the body's side
    uint32_t next;       // 1 + the index of the body's next footing, or 0
    uint32_t hidden;     // by the plane of another
    float normal[3];     // towards the body
    float separation;
} footing;

static const contact_head *head_of(const abut_solver *solver, const footing *footing)
{
    return &solver->contacts.head.items[footing->slot];
}

static const shape *shape_on(const abut_solver *solver, const contact_head *head, uint32_t side)
{
    return shape_of(solver, head, side ^ ((head->state & CONTACT_FLIPPED) != 0));
}

static const float *frame_of(const abut_solver *solver, uint32_t row)
{
    return solver->bodies.frame.items + (size_t)row * solver->dimension->motion_floats;
}

// How far a body's shape reaches from its origin along a unit vector: its bound, once that is turned onto x.
static float reach_along(const dimension *dimension, const shape *shape, const float *rotation,
                         const float direction[3])
{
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
    dimension->shape_bounds(shape, flat ? in_plane : in_space, lower, upper);
    return sign > 0 ? upper[0] : -lower[0];
}

// The top of a footing's tile along a direction, from the body's centre of mass.
static float top_of(const abut_solver *solver, const footing *footing, const float direction[3])
{
    const dimension *dimension = solver->dimension;
    const contact_head *head = head_of(solver, footing);
    const uint32_t body = head->row[footing->side], tile = head->row[1 - footing->side];
    const double *position = solver->bodies.now->position.items;
    const float *centre = frame_of(solver, body) + dimension->rotation_floats;
    double top =
        reach_along(dimension, shape_on(solver, head, 1 - footing->side), frame_of(solver, tile), direction);
    for (size_t axis = 0, axes = dimension->axes; axis < axes; axis++)
        top += direction[axis] * (position[tile * axes + axis] - position[body * axes + axis] - centre[axis]);
    return (float)top;
}

// A body that has sunk also pitches, and the plane of its contact may pitch with it.
static float pitch_allowance(const abut_solver *solver, const footing *plane)
{
    return PITCH_DEPTHS * lesser(greater(-plane->separation, 0), solver->step.margin);
}

// How far `tile` is from flush with `plane`, or NOT_HIDDEN. Both must touch the same shape of the body.
static float unevenness(const abut_solver *solver, const footing *plane, const footing *tile)
{
    const dimension *dimension = solver->dimension;
    const contact_link *links = solver->contacts.link.items;
    const float turn[3] = {plane->normal[0] - tile->normal[0], plane->normal[1] - tile->normal[1],
                           plane->normal[2] - tile->normal[2]};
    if (dot(turn, turn) < SAME_NORMALS ||
        links[plane->slot].part[plane->side] != links[tile->slot].part[tile->side])
        return NOT_HIDDEN;
    // A body deep in scenery that does not carry it may be passing through a one-way platform.
    if (plane->separation < -solver->step.margin && !(head_of(solver, plane)->state & CONTACT_RECYCLED) &&
        head_of(solver, plane)->state & CONTACT_MATCHED &&
        all_within(record_of(solver, plane->slot) + dimension->impulses_at, dimension->max_points, 0))
        return NOT_HIDDEN;
    const float step = fabsf(top_of(solver, tile, plane->normal) - top_of(solver, plane, plane->normal));
    const float flush = FLUSH_SLACKS * record_of(solver, tile->slot)[dimension->slack_at];
    return step <= flush + pitch_allowance(solver, plane) ? step : NOT_HIDDEN;
}

// Of two that are each behind the other, the truer plane stays.
static bool hides(const abut_solver *solver, const footing *plane, const footing *tile)
{
    const float step = unevenness(solver, plane, tile);
    return step < NOT_HIDDEN && step < unevenness(solver, tile, plane);
}

// Gives a tile's contact the plane's normal, with the same points of the body's core.
static void turn_to(abut_solver *solver, const footing *plane, const footing *tile)
{
    const dimension *dimension = solver->dimension;
    const float radius = shape_on(solver, head_of(solver, tile), tile->side)->radius;
    const float *from = tile->normal, *to = plane->normal, top = top_of(solver, tile, to);
    float *record = record_of(solver, tile->slot), separation[MAX_POINTS] = {0};
    manifold_view view = {0};
    dimension->unpack(record, NULL, &view);
    for (uint32_t i = 0; i < view.count; i++) {
        const float core = dot(view.base[tile->side], to) + dot(view.offset[i], to) +
                           (view.separation[i] / 2 + radius) * dot(from, to);
        if (core - radius - top <
            lesser(plane->separation, 0) - solver->step.slop - pitch_allowance(solver, plane))
            return;
        separation[i] = greater(core - radius - top, greater(plane->separation, lesser(tile->separation, 0)));
    }
    for (uint32_t axis = 0; axis < dimension->axes; axis++) {
        const float shift =
            (view.separation[0] / 2 + radius) * from[axis] - (separation[0] / 2 + radius) * to[axis];
        record[axis] = tile->side ? to[axis] : 0 - to[axis];
        record[dimension->base_at[0] + axis] += shift;
        record[dimension->base_at[1] + axis] += shift;
    }
    memcpy(record + dimension->separation_at, separation, view.count * sizeof *separation);
    record[dimension->closing_at] = 0;
}

// An order that depends on no slot.
static bool is_nearer(const footing *a, const footing *b)
{
    return a->separation != b->separation ? a->separation < b->separation
                                          : compare_bytes(a->normal, b->normal, sizeof a->normal) < 0;
}

// `all` is indexed from 1.
static void smooth_body(abut_solver *solver, footing *all, uint32_t first)
{
    for (uint32_t tile = first; tile; tile = all[tile].next) {
        if (head_of(solver, &all[tile])->state & CONTACT_RECYCLED)
            continue;
        for (uint32_t plane = first; plane && !all[tile].hidden; plane = all[plane].next)
            all[tile].hidden = hides(solver, &all[plane], &all[tile]);
    }
    for (uint32_t tile = first; tile; tile = all[tile].next) {
        const footing *nearest = NULL;
        for (uint32_t plane = first; plane && all[tile].hidden; plane = all[plane].next)
            if (!all[plane].hidden && (!nearest || is_nearer(&all[plane], nearest)) &&
                hides(solver, &all[plane], &all[tile]))
                nearest = &all[plane];
        if (nearest)
            turn_to(solver, nearest, &all[tile]);
    }
}

static void read_planes(const abut_solver *solver, footing *all, uint32_t first)
{
    for (footing *own = &all[first]; own != all; own = &all[own->next]) {
        const float *normal = record_of(solver, own->slot);
        own->separation = abut_least_separation(solver, own->slot);
        for (uint32_t axis = 0; axis < solver->dimension->axes; axis++)
            own->normal[axis] = own->side ? normal[axis] + 0 : 0 - normal[axis];
    }
}

abut_status abut_smooth_seams(abut_solver *solver)
{
    if (!(abut_sum_tallies(solver).contact_flags & CONTACT_ON_TILE))
        return ABUT_OK;
    const uint32_t rows = solver->bodies.now->count, words = sizeof(footing) / sizeof(uint32_t);
    const uint32_t tested = CONTACT_ON_TILE | CONTACT_KEPT | CONTACT_GIVEN | CONTACT_OFF | CONTACT_SENSOR;
    TRY(RESERVE_BLANK(solver, solver->scratch, (uint64_t)rows + solver->contacts.count));
    const uint32_t count = 1 + solver->kernels->scans->list_by_state(&solver->contacts, tested,
                                                                     CONTACT_ON_TILE, solver->scratch.items);
    TRY(RESERVE(solver, solver->scratch, (uint64_t)count * (1 + words) + rows));
    uint32_t *slots = solver->scratch.items, *first = slots + count;
    footing *all = (footing *)(first + rows);
    memset(first, 0, rows * sizeof *first);
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t *row = solver->contacts.head.items[slots[i - 1]].row;
        all[i] = (footing){.slot = slots[i - 1], .side = is_dynamic(solver->bodies.flags.items[row[1]])};
        uint32_t *latest = &first[row[all[i].side]];
        all[i].next = *latest;
        *latest = i;
    }
    for (uint32_t i = 1; i < count; i++)
        if (all[i].next && first[head_of(solver, &all[i])->row[all[i].side]] == i) {
            read_planes(solver, all, i);
            smooth_body(solver, all, i);
        }
    return ABUT_OK;
}

// The rig's broadphase, and its narrow phase for the manifold doors.
#include "rig.h"
#include "space.h"
#include "world/random.h"

#include <stdlib.h>

// A body that the solver will set aside keeps its old bounds, and so its pairs.
static void find_bounds(const rig *r, body *b)
{
    const abut_sweeps sweeps = {.size = sizeof sweeps,
                                .shape.data = &b->shape,
                                .position = {b->position, 0, ABUT_DOUBLE},
                                .rotation.data = b->rotation,
                                .velocity.data = b->velocity,
                                .spin.data = AXIAL(r, b->spin),
                                .centre.data = b->centre,
                                .lower = {b->lower, 0, ABUT_DOUBLE},
                                .upper = {b->upper, 0, ABUT_DOUBLE}};
    (void)abut_compute_bounds(r->solver, &r->tick, &sweeps, 1);
}

bool rig_omits(const rig *r, const body *b)
{
    return r->omits_still ? rig_lies_still(b)
                          : r->omits_sleepers && (b->type == ABUT_STATIC || b->flags & ABUT_BODY_ASLEEP);
}

static bool may_meet(const rig *r, const body *a, const body *b)
{
    for (uint32_t axis = 0; axis < r->axes; axis++)
        if (a->lower[axis] > b->upper[axis] || b->lower[axis] > a->upper[axis])
            return false;
    return !(rig_omits(r, a) && rig_omits(r, b));
}

static void list_pair(rig *r, uint32_t i, uint32_t j)
{
    if (r->pair_count == r->pair_capacity) {
        r->pair_capacity = 2 * r->pair_capacity + 16;
        pair *grown = realloc(r->pairs, r->pair_capacity * sizeof *grown);
        if (!grown)
            abort();
        r->pairs = grown;
    }
    const bool flip = r->shuffle ? random_below(&r->shuffle, 2) : r->flipped;
    r->pairs[r->pair_count] = (i < j) != flip ? (pair){i, j} : (pair){j, i};
    const uint32_t index = r->shuffle ? random_below(&r->shuffle, r->pair_count + 1) : r->pair_count;
    const pair listed = r->pairs[r->pair_count];
    r->pairs[r->pair_count++] = r->pairs[index];
    r->pairs[index] = listed;
}

// Sweep and prune along x. Scenes are built from left to right, so an insertion sort has little to do.
static void find_pairs(rig *r)
{
    uint32_t *order = malloc((r->count + 1) * sizeof *order), count = 0;
    if (!order)
        abort();
    for (uint32_t i = 0; i < r->count; i++) {
        if (r->bodies[i].absent || !r->bodies[i].shape)
            continue;
        find_bounds(r, &r->bodies[i]);
        uint32_t at = count++;
        for (; at > 0 && r->bodies[order[at - 1]].lower[0] > r->bodies[i].lower[0]; at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
    r->pair_count = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = i + 1; j < count && r->bodies[order[j]].lower[0] <= r->bodies[order[i]].upper[0];
             j++)
            if (may_meet(r, &r->bodies[order[i]], &r->bodies[order[j]]))
                list_pair(r, order[i], order[j]);
    free(order);
}

typedef struct manifold_point {
    double position[3], separation;
    uint32_t feature;
} manifold_point;

typedef struct manifold {
    uint32_t count;
    float normal[3];
    manifold_point points[ABUT3_MAX_POINTS];
} manifold;

// A pair that cannot be clipped has no points.
static manifold clip(const rig *r, const body *a, const body *b)
{
    manifold m = {0};
    const abut_poses poses = {sizeof poses,
                              {a->position, 0, ABUT_DOUBLE},
                              {a->rotation, 0, 0},
                              {b->position, 0, ABUT_DOUBLE},
                              {b->rotation, 0, 0}};
    const abut_manifold_outputs out = {.size = sizeof out,
                                       .point_stride = sizeof *m.points,
                                       .point_count.data = &m.count,
                                       .normal.data = m.normal,
                                       .position = {m.points->position, 0, ABUT_DOUBLE},
                                       .separation = {&m.points->separation, 0, ABUT_DOUBLE},
                                       .feature.data = &m.points->feature};
    (void)abut_clip(r->solver, &poses, &(abut_column){.data = &a->shape}, &(abut_column){.data = &b->shape},
                    r->margin, &out, 1);
    return m;
}

// Where a point of the manifold lies on one side's surface, in that side's frame.
static vector on_surface(const rig *r, const body *side, const manifold *m, uint32_t point, double sign)
{
    const vector offset = minus(from_doubles(m->points[point].position), from_doubles(side->position));
    return into_frame(r, side,
                      plus(offset, times(sign * m->points[point].separation / 2, from_floats(m->normal))));
}

static abut_status add_manifold(rig *r, const abut_pairs *pairs, pair sides, door through)
{
    const body *a = &r->bodies[sides.a], *b = &r->bodies[sides.b];
    manifold m = clip(r, a, b);
    const abut_point_layout layout = {.count.data = &m.count, .point_stride = sizeof *m.points};
    const abut_column positions = {m.points->position, 0, ABUT_DOUBLE};
    const abut_column features = {.data = r->featureless ? NULL : &m.points->feature};
    if (through == DOOR_WORLD) {
        const abut_manifolds world = {
            sizeof world, layout, {m.normal, 0, 0}, positions, {&m.points->separation, 0, ABUT_DOUBLE},
            features};
        return abut_add_manifolds(r->solver, pairs, &world, 1);
    }
    const vector normal = into_frame(r, a, from_floats(m.normal)), face = on_surface(r, a, &m, 0, -1);
    for (uint32_t i = 0; i < m.count; i++) {
        const vector point = on_surface(r, b, &m, i, 1);
        memcpy(m.points[i].position, &point, sizeof point);
    }
    const abut_local_manifolds local = {.size = sizeof local,
                                        .points = layout,
                                        .kind.data = &(uint32_t){ABUT_FACE_A},
                                        .normal = {&normal, 0, ABUT_DOUBLE},
                                        .point = {&face, 0, ABUT_DOUBLE},
                                        .clip_point = positions,
                                        .feature = features};
    return abut_add_local_manifolds(r->solver, pairs, &local, 1);
}

typedef struct side {
    uint64_t id;
    uint32_t row, shape;
} side;

// `sides` has two elements a pair, and `surfaces` one a body.
static abut_status submit(rig *r, const side *sides, const abut_surface *surfaces)
{
    for (uint32_t first = 0, chunk = 1; first < r->pair_count; first += chunk) {
        const side *a = sides + 2 * (size_t)first, *b = a + 1;
        const pair *listed = &r->pairs[first];
        const uint32_t stride = 2 * sizeof *a;
        const bool by_row = r->shuffle && !r->tick.keep_bodies && random_below(&r->shuffle, 2);
        const abut_pairs pairs = {.size = sizeof pairs,
                                  .body_a = by_row ? (abut_column){&a->row, stride, ABUT_ROWS}
                                                   : (abut_column){&a->id, stride, ABUT_64_BIT},
                                  .body_b = {&b->id, stride, ABUT_64_BIT},
                                  .shape_a = {&a->shape, stride, 0},
                                  .shape_b = {&b->shape, stride, 0},
                                  .surface_a = {&listed->a, sizeof *listed, 0},
                                  .surface_b = {&listed->b, sizeof *listed, 0},
                                  .surfaces = surfaces,
                                  .surface_count = r->count,
                                  .surface_size = sizeof *surfaces};
        const door through =
            r->door == DOOR_EACH_IN_TURN ? (door)((listed->a + listed->b) % r->door) : r->door;
        chunk = r->door == DOOR_SHAPES ? rig_chunk(r, r->pair_count - first) : 1;
        RIG_CALL(r, through == DOOR_SHAPES ? abut_add_pairs(r->solver, &pairs, chunk)
                                           : add_manifold(r, &pairs, *listed, through));
    }
    for (const pair *link = r->links; link < r->links + r->link_count; link++) {
        const body *b = &r->bodies[link->b];
        const abut_column second = b->row == ABUT_NO_INDEX ? (abut_column){&b->id, 0, ABUT_64_BIT}
                                                           : (abut_column){&b->row, 0, ABUT_ROWS};
        RIG_CALL(
            r, abut_add_links(r->solver, &(abut_column){&r->bodies[link->a].id, 0, ABUT_64_BIT}, &second, 1));
    }
    return ABUT_OK;
}

abut_status rig_add_pairs(rig *r)
{
    const abut_status joined = rig_add_joints(r);
    if (joined < ABUT_OK)
        return joined;
    find_pairs(r);
    side *sides = malloc((2 * (size_t)r->pair_count + 1) * sizeof *sides);
    abut_surface *surfaces = malloc((r->count + 1) * sizeof *surfaces);
    if (!sides || !surfaces)
        abort();
    for (uint32_t i = 0; i < 2 * r->pair_count; i++) {
        const body *b = &r->bodies[i % 2 ? r->pairs[i / 2].b : r->pairs[i / 2].a];
        sides[i] = (side){b->id, b->row, b->shape};
    }
    for (uint32_t i = 0; i < r->count; i++)
        surfaces[i] = r->bodies[i].surface;
    const abut_status status = submit(r, sides, surfaces);
    free(sides);
    free(surfaces);
    return status;
}

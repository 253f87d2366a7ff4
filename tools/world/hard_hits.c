// abut_compute_bounds covers what a body can reach if nothing hits it. But a ball that is hit hard can cross
// a wall in the same tick, unless the library is given that pair too. So the boxes of bodies in fast impacts
// grow by how far the hit can deflect them, and so do the boxes of the bodies that those can then hit.
#include "array.h"
#include "state.h"

enum {
    HIT_ROUNDS = 3
};

// Adds `share` of a deflection to a body, if that can carry it further than `thickness`.
static void add_deflection(world *run, uint32_t id, const bounds *deflection, float share, float thickness)
{
    bounds scaled;
    bool far = false;
    for (int axis = 0; axis < 3; axis++) {
        scaled.lower[axis] = share * deflection->lower[axis];
        scaled.upper[axis] = share * deflection->upper[axis];
        far |= scaled.upper[axis] > thickness || -scaled.lower[axis] > thickness;
    }
    if (!far)
        return;
    if (run->hit_index[id] == 0) {
        ARRAY_RESERVE(run->hit_bodies, run->hit_capacity, run->hit_count + 1);
        run->hit_bodies[run->hit_count] = (hit_body){.id = id};
        run->hit_index[id] = ++run->hit_count;
    }
    bounds_include(&run->hit_bodies[run->hit_index[id] - 1].pending, &scaled);
}

// Whatever the normal, an impact adds no energy, so the change of motion that it gives lies in the ball
// which has the other body's relative motion as a diameter.
static bounds deflection_from(const float motion[3], float sign, float turning, uint32_t dimension)
{
    bounds deflection = {{0}, {0}};
    float radius = length3(motion) / 2 + turning;
    for (uint32_t axis = 0; axis < dimension; axis++) {
        deflection.lower[axis] = sign * motion[axis] / 2 - radius;
        deflection.upper[axis] = sign * motion[axis] / 2 + radius;
    }
    return deflection;
}

// How much of the closing speed a body takes, in an impact with no bounce.
static float mass_share(const body_record *body, const body_record *other)
{
    return body->inverse_mass / (body->inverse_mass + other->inverse_mass);
}

// The motion of one part relative to another in this tick.
typedef struct approach {
    float motion[3];
    float turning; // what turning can add, in any direction
} approach;

// The box around a long, tilted wall holds much that is far from the wall, and the wall's far end moves
// faster than the rest. So this looks only at where the small part is. False if they cannot meet.
static bool approach_of(const world *run, uint32_t small, uint32_t large, uint32_t large_id, approach *found)
{
    const part *piece = &run->parts[small], *wall = &run->parts[large];
    const bounds *box = &run->boxes[small];
    world_body body = world_read_body(run, large_id);
    float offset[3], half[3], local[3], arm[3], carried[3];
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = (float)((box->lower[axis] + box->upper[axis]) / 2 - body.position[axis]);
        half[axis] = (float)(box->upper[axis] - box->lower[axis]) / 2;
    }
    rotate3(body.rotation, run->stage->dimension, TO_BODY, offset, local);
    rotate3(body.rotation, run->stage->dimension, TO_WORLD, run->masses[large_id].centre, arm);
    for (int axis = 0; axis < 3; axis++)
        arm[axis] = offset[axis] - arm[axis];
    cross3(body.spin, arm, carried);
    for (int axis = 0; axis < 3; axis++)
        found->motion[axis] = piece->motion[axis] - wall->motion[axis] - carried[axis] * run->settings.dt;
    found->turning =
        piece->turning + smaller(wall->turning, length3(body.spin) * run->settings.dt * length3(half));
    return world_is_near(wall, local, length3(half) + length3(wall->motion) + wall->turning);
}

static float extent(const part *piece)
{
    return piece->upper[0] - piece->lower[0] + piece->upper[1] - piece->lower[1] + piece->upper[2] -
           piece->lower[2];
}

static void find_impact(world *run, proxy_pair pair)
{
    const part *on_a = &run->parts[pair.a], *on_b = &run->parts[pair.b];
    float bounce = 1 + larger(run->bodies[pair.body_a].restitution, run->bodies[pair.body_b].restitution);
    float thickness = smaller(on_a->thickness, on_b->thickness);
    approach closing = {.turning = on_a->turning + on_b->turning};
    for (int axis = 0; axis < 3; axis++)
        closing.motion[axis] = on_a->motion[axis] - on_b->motion[axis];
    if (bounce * (length3(closing.motion) + closing.turning) <= thickness ||
        run->bodies[pair.body_a].sensor || run->bodies[pair.body_b].sensor)
        return;
    if (extent(on_a) > extent(on_b))
        pair = (proxy_pair){pair.body_b, pair.body_a, pair.b, pair.a};
    if (!approach_of(run, pair.a, pair.b, pair.body_b, &closing))
        return;
    // The share is doubled, since the other body may have something behind it.
    const body_record *a = &run->bodies[pair.body_a], *b = &run->bodies[pair.body_b];
    bounds deflection = deflection_from(closing.motion, 1, closing.turning, run->stage->dimension);
    add_deflection(run, pair.body_b, &deflection, bounce * smaller(1, 2 * mass_share(b, a)), thickness);
    deflection = deflection_from(closing.motion, -1, closing.turning, run->stage->dimension);
    add_deflection(run, pair.body_a, &deflection, bounce * smaller(1, 2 * mass_share(a, b)), thickness);
}

static void pass_on(world *run, uint32_t from, uint32_t to, uint32_t proxy)
{
    if (run->hit_index[from] == 0)
        return;
    const body_record *hitter = &run->bodies[from], *body = &run->bodies[to];
    float bounce = 1 + larger(hitter->restitution, body->restitution);
    add_deflection(run, to, &run->hit_bodies[run->hit_index[from] - 1].deflection,
                   smaller(1, bounce * mass_share(body, hitter)), run->parts[proxy].thickness);
}

// Gives whether any box grew.
static bool grow_boxes(world *run)
{
    bool grew = false;
    for (uint32_t i = 0; i < run->hit_count; i++) {
        hit_body *hit = &run->hit_bodies[i];
        if (bounds_contain(&hit->deflection, &hit->pending))
            continue;
        body_record *record = &run->bodies[hit->id];
        hit->deflection = hit->pending;
        grew = record->active = true;
        record->placed = false;
        bounds box = run->boxes[hit->id];
        for (int axis = 0; axis < 3; axis++) {
            box.lower[axis] += hit->deflection.lower[axis];
            box.upper[axis] += hit->deflection.upper[axis];
        }
        broadphase_place(run->finder, hit->id, &box, run->parts[hit->id].motion);
    }
    return grew;
}

const proxy_pair *world_find_overlaps(world *run, uint32_t *count)
{
    const proxy_pair *pairs = broadphase_find(run->finder, count);
    for (uint32_t i = 0; i < *count; i++)
        find_impact(run, pairs[i]);
    for (uint32_t round = 1; grow_boxes(run); round++) {
        pairs = broadphase_find(run->finder, count);
        for (uint32_t i = 0; i < *count && round < HIT_ROUNDS; i++) {
            pass_on(run, pairs[i].body_a, pairs[i].body_b, pairs[i].b);
            pass_on(run, pairs[i].body_b, pairs[i].body_a, pairs[i].a);
        }
    }
    for (; run->hit_count > 0; run->hit_count--)
        run->hit_index[run->hit_bodies[run->hit_count - 1].id] = 0;
    return pairs;
}

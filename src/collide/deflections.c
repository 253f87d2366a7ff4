// The deflections of a caller's bodies, from the pairs of its own broadphase. hit_estimate.h has the method.
#include "deflections.h"
#include "columns/descriptor.h"
#include "columns/rotation.h"
#include "hit_estimate.h"
#include "tuning/limits.h"
#include "tuning/physics.h"

#include <float.h>

enum {
    BLOCK = 64
};

// What is read of every body. Its motion and its turn are those of one tick.
typedef struct pace {
    float motion[3], turn[3], centre[3];
    float angle, arm; // the lengths of the turn and of the centre
    uint32_t type;
    uint32_t mover; // 1 + its index, or 0 if it has none yet
    uint32_t grew;  // 1 if the last round added to its deflection
} pace;

// The rest is read only of bodies that may be in a hard hit.
typedef struct mover {
    double position[3];
    pace *pace;
    float rotation[4];
    float inverse_mass; // 0 unless it is dynamic
    bool sound;
    deflection pending, earlier; // with this round's, and without
    float farthest;              // that `earlier` reaches
} mover;

typedef struct encounter {
    uint32_t body[2], handle[2];
    float restitution;
} encounter;

typedef struct estimate {
    const standalone_view *view;
    const tick_params *params;
    const abut_deflections *from;
    pace *paces;
    mover *movers;
    uint32_t mover_count;
} estimate;

static void read_paces(const estimate *estimate)
{
    const dimension *dimension = estimate->view->env->dimension;
    const abut_deflections *from = estimate->from;
    const uint32_t axes = dimension->axes, stride = sizeof(pace) / sizeof(float);
    for (uint32_t first = 0; first < from->body_count; first += BLOCK) {
        const uint32_t count = at_most(from->body_count - first, BLOCK);
        pace *block = memset(estimate->paces + first, 0, count * sizeof *block);
        abut_read_floats(&from->velocity, (span){first, count, axes, stride}, 0, block->motion);
        abut_read_floats(&from->spin, (span){first, count, dimension->turn_axes, stride}, 0,
                         block->turn + 3 - dimension->turn_axes);
        abut_read_floats(&from->centre, (span){first, count, axes, stride}, 0, block->centre);
        (void)abut_read_integers(&from->type, (span){first, count, 1, stride}, ABUT_DYNAMIC, &block->type);
        for (pace *own = block; own < block + count; own++) {
            for (uint32_t axis = 0; axis < 3; axis++) {
                own->motion[axis] =
                    own->type == ABUT_STATIC ? 0 : own->motion[axis] * estimate->params->tick.dt;
                own->turn[axis] = own->type == ABUT_STATIC ? 0 : own->turn[axis] * estimate->params->tick.dt;
            }
            own->angle = length_of(own->turn);
            own->arm = length_of(own->centre);
        }
    }
}

static void read_mover(const estimate *estimate, uint32_t body, mover *own)
{
    const dimension *dimension = estimate->view->env->dimension;
    const abut_deflections *from = estimate->from;
    const float unit = estimate->view->env->length_unit, dt = estimate->params->tick.dt;
    pace *pace = &estimate->paces[body];
    const bool dynamic = pace->type == ABUT_DYNAMIC, inverse = from->mass.format & ABUT_INVERSE;
    float mass = 1;
    *own = (mover){.pace = pace};
    abut_read_doubles(&from->position, packed(body, 1, dimension->axes), own->position);
    abut_read_rotations(dimension, &from->rotation, packed(body, 1, 4), own->rotation);
    abut_read_floats(&from->mass, packed(body, 1, 1), 1, &mass);
    own->sound = (dynamic || pace->type == ABUT_KINEMATIC || pace->type == ABUT_STATIC) &&
                 position_within(own->position, 3, MAX_POSITION * unit) &&
                 abut_normalise(own->rotation, dimension->rotation_floats) &&
                 all_within(pace->motion, 3, MAX_SPEED * unit * dt) &&
                 all_within(pace->turn, 3, MAX_SPIN * dt) && all_within(pace->centre, 3, MAX_LENGTH * unit) &&
                 (!dynamic || (inverse ? in_range(mass, 1 / MAX_MASS, 1 / MIN_MASS)
                                       : in_range(mass, MIN_MASS, MAX_MASS)));
    if (own->sound && dynamic)
        own->inverse_mass = inverse ? mass : 1 / mass;
}

INLINE mover *mover_of(estimate *estimate, uint32_t body)
{
    pace *own = &estimate->paces[body];
    if (!own->mover) {
        read_mover(estimate, body, &estimate->movers[estimate->mover_count]);
        own->mover = ++estimate->mover_count;
    }
    return &estimate->movers[own->mover - 1];
}

static abut_status read_encounters(const estimate *estimate, uint32_t first, uint32_t count, encounter *block)
{
    const abut_deflections *from = estimate->from;
    const span each = {first, count, 1, sizeof(encounter) / sizeof(uint32_t)};
    (void)abut_read_integers(&from->body_a, each, 0, &block->body[0]);
    (void)abut_read_integers(&from->body_b, each, 0, &block->body[1]);
    (void)abut_read_integers(&from->shape_a, each, 0, &block->handle[0]);
    (void)abut_read_integers(&from->shape_b, each, 0, &block->handle[1]);
    abut_read_floats(&from->restitution, each, 0, &block->restitution);
    for (uint32_t i = 0; i < 2 * count; i++) {
        const uint32_t body = block[i / 2].body[i % 2], handle = block[i / 2].handle[i % 2];
        if (body >= from->body_count)
            return abut_fail(
                estimate->view->env, ABUT_BAD_ARGUMENT,
                "abut_deflections, pair %u, side %c: body %u is out of range, since body_count is %u",
                first + i / 2, "AB"[i % 2], body, from -> body_count);
        if (!is_shape(estimate->view->shapes, handle))
            return abut_fail(estimate->view->env, ABUT_BAD_ARGUMENT,
                             "abut_deflections, pair %u, side %c: 0x%x is not a shape of this solver",
                             first + i / 2, "AB"[i % 2], handle);
    }
    return ABUT_OK;
}

// How much of the closing speed a body takes, in an impact with no bounce.
static float mass_share(const mover *own, const mover *other)
{
    return own->inverse_mass / (own->inverse_mass + other->inverse_mass);
}

// Two shapes, of which the second is the smaller.
typedef struct meeting {
    mover *mover[2];
    const shape *shape[2];
    float offset[3]; // between their bodies' origins
} meeting;

// False if the pair is passed over. Its sides are in an order that does not depend on which is A.
INLINE bool open_meeting(estimate *estimate, const encounter *given, meeting *pair)
{
    const shape *a = entry_of(estimate->view->shapes, given->handle[0])->shape,
                *b = entry_of(estimate->view->shapes, given->handle[1])->shape;
    const float size_a = a->reach + a->radius, size_b = b->reach + b->radius;
    const bool swapped = size_a != size_b ? size_a < size_b : given->body[0] > given->body[1];
    pair->mover[swapped] = mover_of(estimate, given->body[0]);
    pair->mover[!swapped] = mover_of(estimate, given->body[1]);
    pair->shape[swapped] = a;
    pair->shape[!swapped] = b;
    if (!pair->mover[0]->sound || !pair->mover[1]->sound || !in_range(given->restitution, 0, MAX_RESTITUTION))
        return false;
    for (uint32_t axis = 0; axis < 3; axis++)
        pair->offset[axis] = (float)(pair->mover[1]->position[axis] - pair->mover[0]->position[axis]);
    return pair->mover[0]->inverse_mass + pair->mover[1]->inverse_mass > 0;
}

// The least that the spheres around the shapes can be apart within the tick, less the margin.
INLINE float least_gap(const estimate *estimate, const encounter *given, const meeting *pair)
{
    float motion[3], nearest[3], reach = estimate->params->margin + estimate->params->fall;
    for (uint32_t axis = 0; axis < 3; axis++)
        motion[axis] = pair->mover[1]->pace->motion[axis] - pair->mover[0]->pace->motion[axis];
    const float towards = -dot(pair->offset, motion), square = dot(motion, motion),
                part = towards <= 0       ? 0
                       : towards < square ? towards / square
                                          : 1;
    for (uint32_t axis = 0; axis < 3; axis++)
        nearest[axis] = pair->offset[axis] + part * motion[axis];
    for (uint32_t side = 0; side < 2; side++) {
        const pace *own = &estimate->paces[given->body[side]];
        reach += entry_of(estimate->view->shapes, given->handle[side])->outer_radius +
                 own->arm * lesser(own->angle, 2);
    }
    return length_of(nearest) - reach;
}

// Most pairs end here.
INLINE bool may_hit_hard(const estimate *estimate, const encounter *given)
{
    float motion[3], turning = 0, thickness = FLT_MAX;
    for (uint32_t side = 0; side < 2; side++) {
        const pace *own = &estimate->paces[given->body[side]];
        const shape_entry *entry = entry_of(estimate->view->shapes, given->handle[side]);
        turning += own->angle * (own->arm + entry->outer_radius - entry->shape->radius);
        thickness = lesser(thickness, thickness_of(entry->shape));
    }
    for (uint32_t axis = 0; axis < 3; axis++)
        motion[axis] =
            estimate->paces[given->body[1]].motion[axis] - estimate->paces[given->body[0]].motion[axis];
    return (1 + given->restitution) * (length_of(motion) + turning) > thickness;
}

static void find_hit(estimate *estimate, const encounter *given)
{
    meeting pair;
    if (!may_hit_hard(estimate, given) || !open_meeting(estimate, given, &pair) ||
        least_gap(estimate, given, &pair) > 0)
        return;
    const hit_view view = {estimate->view->env, estimate->params, estimate->view->kernels->find_leaves};
    hit_side sides[2];
    for (uint32_t i = 0; i < 2; i++) {
        const mover *own = pair.mover[i];
        sides[i] = (hit_side){.shape = pair.shape[i], .inverse_mass = own->inverse_mass};
        memcpy(sides[i].rotation, own->rotation, sizeof own->rotation);
        memcpy(sides[i].motion, own->pace->motion, sizeof own->pace->motion);
        memcpy(sides[i].turn, own->pace->turn, sizeof own->pace->turn);
        abut_finish_side(view.env->dimension, own->pace->centre, &sides[i]);
    }
    abut_estimate_hit(&view, (const hit_side *const[2]){&sides[0], &sides[1]}, pair.offset,
                      1 + given->restitution,
                      (deflection *const[2]){&pair.mover[0]->pending, &pair.mover[1]->pending});
}

static void pass_on(estimate *estimate, const encounter *given)
{
    meeting pair;
    if (!(estimate->paces[given->body[0]].grew | estimate->paces[given->body[1]].grew) ||
        !open_meeting(estimate, given, &pair))
        return;
    for (uint32_t side = 0; side < 2; side++) {
        const mover *hitter = pair.mover[!side];
        mover *own = pair.mover[side];
        const float share = lesser((1 + given->restitution) * mass_share(own, hitter), 1),
                    thickness = thickness_of(pair.shape[side]);
        if (share * hitter->farthest > thickness &&
            least_gap(estimate, given, &pair) < hitter->farthest + own->farthest)
            add_share(&own->pending, &hitter->earlier, share, thickness);
    }
}

INLINE abut_status visit_pairs(estimate *estimate, void (*visit)(struct estimate *, const encounter *))
{
    for (uint32_t first = 0; first < estimate->from->pair_count; first += BLOCK) {
        const uint32_t count = at_most(estimate->from->pair_count - first, BLOCK);
        encounter block[BLOCK];
        TRY(read_encounters(estimate, first, count, block));
        for (uint32_t i = 0; i < count; i++)
            visit(estimate, &block[i]);
    }
    return ABUT_OK;
}

// Gives how many bodies are deflected. Sets `grew` if any is by more than before.
static uint32_t close_round(const estimate *estimate, bool *grew)
{
    uint32_t count = 0;
    *grew = false;
    for (mover *own = estimate->movers; own < estimate->movers + estimate->mover_count; own++) {
        float farthest[4];
        own->pace->grew = exceeds(&own->pending, &own->earlier);
        *grew |= own->pace->grew != 0;
        own->earlier = own->pending;
        reach_of(&own->earlier, farthest);
        own->farthest = length_of(farthest);
        count += own->farthest > 0;
    }
    return count;
}

static void write_deflections(const estimate *estimate)
{
    const abut_deflections *from = estimate->from;
    for (uint32_t first = 0; first < from->body_count; first += BLOCK) {
        const span vectors = {first, at_most(from->body_count - first, BLOCK),
                              estimate->view->env->dimension->axes, sizeof(deflection) / sizeof(float)};
        float block[BLOCK][2][4] = {0};
        for (uint32_t i = 0; i < vectors.count; i++)
            if (estimate->paces[first + i].mover)
                memcpy(block[i], &estimate->movers[estimate->paces[first + i].mover - 1].earlier,
                       sizeof *block);
        abut_write_floats(&from->lower, vectors, block[0][0]);
        abut_write_floats(&from->upper, vectors, block[0][1]);
    }
}

static abut_status take_deflections(const environment *env, const abut_deflections *given,
                                    abut_deflections *from)
{
#define IN(field, kind) RULE(abut_deflections, field, kind, OPTIONAL_INPUT)
    static const column_rule rules[] = {IN(type, COLUMN_INTEGER),
                                        IN(position, COLUMN_VECTOR),
                                        IN(rotation, COLUMN_ROTATION),
                                        IN(velocity, COLUMN_VECTOR),
                                        IN(spin, COLUMN_AXIAL),
                                        IN(centre, COLUMN_VECTOR),
                                        IN(mass, COLUMN_MASS),
                                        IN(restitution, COLUMN_NUMBER),
                                        RULE(abut_deflections, lower, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_deflections, upper, COLUMN_VECTOR, OUTPUT),
                                        {0}};
#undef IN
    static const descriptor_type type = {"abut_deflections", sizeof(abut_deflections), rules, 0};
    TRY(abut_take_descriptor(env, &type, given, from, 1));
    if (from->reserved)
        return abut_fail(env, ABUT_UNSUPPORTED, "abut_deflections.reserved must be 0");
    if (from->body_count > ABUT_MAX_BODIES || from->pair_count > ABUT_MAX_PAIRS)
        return abut_fail(env, ABUT_OVER_LIMIT,
                         "abut_deflections has at most %d bodies and %d pairs, not %u and %u",
                         ABUT_MAX_BODIES, ABUT_MAX_PAIRS, from->body_count, from->pair_count);
    if (from->pair_count == 0)
        return ABUT_OK;
    TRY(abut_check_column(env, "abut_deflections.body_a", &from->body_a, COLUMN_INTEGER));
    TRY(abut_check_column(env, "abut_deflections.body_b", &from->body_b, COLUMN_INTEGER));
    TRY(abut_check_column(env, "abut_deflections.shape_a", &from->shape_a, COLUMN_INTEGER));
    return abut_check_column(env, "abut_deflections.shape_b", &from->shape_b, COLUMN_INTEGER);
}

abut_status abut_find_deflections(const standalone_view *view, const tick_params *params,
                                  const abut_deflections *given, scope scratch, uint32_t *deflected)
{
    abut_deflections from;
    estimate estimate = {view, params, &from, .paces = NULL};
    TRY(take_deflections(view->env, given, &from));
    TRY(TAKE(&scratch, estimate.movers, at_most(from.body_count, 2 * from.pair_count)));
    TRY(TAKE(&scratch, estimate.paces, from.body_count));
    read_paces(&estimate);
    TRY(visit_pairs(&estimate, find_hit));
    bool grew = false;
    uint32_t count = close_round(&estimate, &grew);
    for (uint32_t round = 1; grew && round < HARD_HIT_ROUNDS; round++) {
        TRY(visit_pairs(&estimate, pass_on));
        count = close_round(&estimate, &grew);
    }
    write_deflections(&estimate);
    *deflected = count;
    return ABUT_OK;
}

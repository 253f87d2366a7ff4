#include "fed_field.h"
#include "clock.h"
#include "fail.h"
#include "world/array.h"
#include "world/random.h"

#include <abut/abut2.h>
#include <abut/abut3.h>
#include <math.h>
#include <string.h>

enum {
    BASE = 10,
    PYRAMID_BODIES = 1 + BASE * (BASE + 1) / 2, // the ground comes first, and the top crate last
    PYRAMID_PAIRS = BASE + 3 * BASE * (BASE - 1) / 2,
    MOST_COLUMNS = 16
};

typedef struct entity {
    uint64_t id;
    double position[3];
    float rotation[4], velocity[3], spin[3], mass, inertia[3];
    uint32_t type, index; // among the field's bodies
} entity;

typedef struct entity_pair {
    uint64_t id[2];
    uint32_t row[2];
    abut_shape shape[2];
} entity_pair;

// A packed copy of one field of an array of structs.
typedef struct packed_copy {
    uint8_t *data, *source;
    size_t bytes, stride, count;
} packed_copy;

struct fed_field {
    feed how;
    abut_solver *solver;
    abut_shape ground, crate;
    uint64_t seed, next_id;
    entity *table, removed;
    uint32_t *row_of; // by index; UINT32_MAX for the crate that is removed
    uint32_t (*neighbours)[2];
    entity_pair *pairs;
    uint32_t body_count, pair_count;
    // Each manifold is an array of floats: see manifold_layout.
    float *manifolds;
    packed_copy copies[MOST_COLUMNS];
    uint32_t copy_count;
};

// Where a manifold has its fields, in floats. It is as tight as an engine's own for the dimension would be.
typedef struct manifold_layout {
    uint32_t count, kind, normal, face, points, floats;
    uint32_t separation, feature, point_floats; // in a point, after its position
} manifold_layout;

static manifold_layout layout_of(uint32_t axes)
{
    const uint32_t point_floats = axes + 2, points = 2 + 2 * axes;
    return (manifold_layout){
        0, 1, 2, 2 + axes, points, points + (2 * axes - 2) * point_floats, axes, axes + 1, point_floats};
}

static void check(const fed_field *field, abut_status status)
{
    if (status != ABUT_OK)
        FAIL("feeding: %s", abut_error(field->solver));
}

static uint32_t add_entity(fed_field *field, abut_body_type type, double x, double y)
{
    const uint32_t index = field->body_count++;
    entity *added = &field->table[index];
    *added = (entity){.id = field->next_id++,
                      .position = {x, y, 0},
                      .mass = 1,
                      .inertia = {1 / 6.0f, 1 / 6.0f, 1 / 6.0f},
                      .type = type,
                      .index = index};
    added->rotation[field->how.axes == 2 ? 0 : 3] = 1;
    return index;
}

static void add_neighbours(fed_field *field, uint32_t a, uint32_t b)
{
    field->neighbours[field->pair_count][0] = a;
    field->neighbours[field->pair_count++][1] = b;
}

static void add_pyramid(fed_field *field, double x, double y)
{
    const uint32_t ground = add_entity(field, ABUT_STATIC, x - 0.5, y - 1);
    for (uint32_t i = 0; i < BASE; i++)
        add_neighbours(field, ground, ground + 1 + i);
    for (uint32_t course = 0, width = BASE; course < BASE; course++, width--)
        for (uint32_t i = 0; i < width; i++) {
            const uint32_t own = add_entity(field, ABUT_DYNAMIC, x + i - width / 2.0, y + course + 0.5);
            if (i + 1 < width)
                add_neighbours(field, own, own + 1);
            if (i > 0)
                add_neighbours(field, own, own + width - 1);
            if (i + 1 < width)
                add_neighbours(field, own, own + width);
        }
}

fed_field *fed_field_create(feed how, const abut_options *options)
{
    fed_field *field = array_make(1, sizeof *field);
    const size_t bodies = (size_t)how.pyramids * PYRAMID_BODIES, pairs = (size_t)how.pyramids * PYRAMID_PAIRS;
    *field = (fed_field){.how = how,
                         .seed = 1,
                         .next_id = UINT64_C(7) << 32,
                         .table = array_make(bodies, sizeof(entity)),
                         .row_of = array_make(bodies, sizeof(uint32_t)),
                         .neighbours = array_make(pairs, sizeof(uint32_t[2])),
                         .pairs = array_make(pairs, sizeof(entity_pair)),
                         .manifolds =
                             array_make(how.door ? pairs : 0, layout_of(how.axes).floats * sizeof(float))};
    if ((how.axes == 2 ? abut2_create : abut3_create)(options, &field->solver))
        FAIL("cannot make a solver");
    for (uint32_t i = 0; i < 2; i++)
        check(field, (how.axes == 2 ? abut2_create_box : abut3_create_box)(
                         field->solver, i ? (float[]){0.5f, 0.5f, 0.5f} : (float[]){6, 1, 1.5f}, NULL, NULL,
                         i ? &field->crate : &field->ground));
    const uint32_t columns = (uint32_t)ceil(sqrt(how.pyramids));
    for (uint32_t i = 0; i < how.pyramids; i++) {
        const uint32_t column = i % columns, row = i / columns;
        add_pyramid(field, 14.0 * column, 14.0 * row);
    }
    return field;
}

void fed_field_destroy(fed_field *field)
{
    abut_destroy(field->solver);
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        free(field->copies[i].data);
    free(field->table);
    free(field->row_of);
    free(field->neighbours);
    free(field->pairs);
    free(field->manifolds);
    free(field);
}

// Takes the top off a pyramid, or puts it back as a new entity.
static void spawn(fed_field *field)
{
    if (field->body_count < field->how.pyramids * PYRAMID_BODIES) {
        field->removed.id = field->next_id++;
        field->table[field->body_count++] = field->removed;
        return;
    }
    const uint32_t index = PYRAMID_BODIES * (1 + random_below(&field->seed, field->how.pyramids)) - 1;
    uint32_t row = 0;
    while (field->table[row].index != index)
        row++;
    field->removed = field->table[row];
    field->row_of[index] = UINT32_MAX;
    memmove(field->table + row, field->table + row + 1, (--field->body_count - row) * sizeof(entity));
}

static void list_pairs(fed_field *field)
{
    for (uint32_t row = 0; row < field->body_count; row++)
        field->row_of[field->table[row].index] = row;
    field->pair_count = 0;
    for (uint32_t i = 0; i < field->how.pyramids * PYRAMID_PAIRS; i++) {
        const uint32_t *index = field->neighbours[i];
        if (field->row_of[index[0]] == UINT32_MAX || field->row_of[index[1]] == UINT32_MAX)
            continue;
        const uint32_t last = field->pair_count++,
                       at = field->how.shuffles ? random_below(&field->seed, last + 1) : last;
        const uint32_t first = field->how.shuffles ? random_below(&field->seed, 2) : 0;
        field->pairs[last] = field->pairs[at];
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t row = field->row_of[index[side ^ first]];
            field->pairs[at].id[side] = field->table[row].id;
            field->pairs[at].row[side] = row;
            field->pairs[at].shape[side] =
                field->table[row].type == ABUT_STATIC ? field->ground : field->crate;
        }
    }
}

// Turns a vector along the world's axes into a body's frame.
static void unrotate(uint32_t axes, const float rotation[4], float *v)
{
    if (axes == 2) {
        const float x = rotation[0] * v[0] + rotation[1] * v[1];
        v[1] = rotation[0] * v[1] - rotation[1] * v[0];
        v[0] = x;
        return;
    }
    float once[3];
    for (size_t i = 0; i < 3; i++)
        once[i] = 2 * (v[(i + 1) % 3] * rotation[(i + 2) % 3] - v[(i + 2) % 3] * rotation[(i + 1) % 3]);
    for (size_t i = 0; i < 3; i++)
        v[i] += rotation[3] * once[i] + once[(i + 1) % 3] * rotation[(i + 2) % 3] -
                once[(i + 2) % 3] * rotation[(i + 1) % 3];
}

// The poses of a pair, from A's origin.
typedef struct pair_pose {
    float rotation[2][4], between[3];
} pair_pose;

// From a world manifold that is given from A's origin, to a face of A and points of B.
static void make_local(uint32_t axes, const pair_pose *pose, float *manifold)
{
    const manifold_layout at = layout_of(axes);
    memcpy(manifold + at.kind, &(uint32_t){ABUT_FACE_A}, sizeof(uint32_t));
    for (float *point = manifold + at.points; point < manifold + at.floats; point += at.point_floats) {
        for (uint32_t axis = 0; axis < axes; axis++) {
            const float half = point[at.separation] / 2 * manifold[at.normal + axis];
            if (point == manifold + at.points)
                manifold[at.face + axis] = point[axis] - half;
            point[axis] += half - pose->between[axis];
        }
        unrotate(axes, pose->rotation[1], point);
    }
    unrotate(axes, pose->rotation[0], manifold + at.normal);
    unrotate(axes, pose->rotation[0], manifold + at.face);
}

// Plays the engine's narrow phase.
static void make_manifolds(fed_field *field)
{
    const manifold_layout at = layout_of(field->how.axes);
    const uint32_t stride = at.floats * sizeof(float);
    pair_pose *poses = array_make(field->pair_count, sizeof *poses);
    for (uint32_t i = 0; i < field->pair_count; i++) {
        const entity *a = &field->table[field->pairs[i].row[0]], *b = &field->table[field->pairs[i].row[1]];
        memcpy(poses[i].rotation[0], a->rotation, sizeof a->rotation);
        memcpy(poses[i].rotation[1], b->rotation, sizeof b->rotation);
        for (uint32_t axis = 0; axis < 3; axis++)
            poses[i].between[axis] = (float)(b->position[axis] - a->position[axis]);
    }
    float *first = field->manifolds, *point = first + at.points;
    const abut_poses from = {.size = sizeof from,
                             .rotation_a = {poses->rotation[0], sizeof *poses, 0},
                             .position_b = {poses->between, sizeof *poses, 0},
                             .rotation_b = {poses->rotation[1], sizeof *poses, 0}};
    const abut_manifold_outputs to = {sizeof to,
                                      at.point_floats * sizeof(float),
                                      {first + at.count, stride, 0},
                                      {first + at.normal, stride, 0},
                                      {point, stride, 0},
                                      {point + at.separation, stride, 0},
                                      {point + at.feature, stride, 0}};
    check(field, abut_clip(field->solver, &from, &(abut_column){field->pairs->shape, sizeof(entity_pair), 0},
                           &(abut_column){field->pairs->shape + 1, sizeof(entity_pair), 0}, 0.02f, &to,
                           field->pair_count));
    for (size_t i = 0; field->how.door == FEED_LOCAL && i < field->pair_count; i++)
        make_local(field->how.axes, &poses[i], first + i * at.floats);
    free(poses);
}

// One field of an array of structs: in place, or as a packed copy.
static abut_output column_of(fed_field *field, packed_copy of, uint32_t format)
{
    if (field->how.ids)
        return (abut_output){of.source, (uint32_t)of.stride, format};
    packed_copy *copy = &field->copies[field->copy_count++];
    of.data = copy->data ? copy->data : array_make(of.count, of.bytes);
    *copy = of;
    for (size_t i = 0; i < of.count; i++)
        memcpy(of.data + i * of.bytes, of.source + i * of.stride, of.bytes);
    return (abut_output){of.data, 0, format};
}

static abut_output body_column(fed_field *field, void *first, size_t bytes, uint32_t format)
{
    return column_of(field, (packed_copy){NULL, first, bytes, sizeof(entity), field->body_count}, format);
}

static abut_column as_input(abut_output output)
{
    return (abut_column){output.data, output.stride, output.format};
}

static abut_column pair_column(fed_field *field, const uint32_t *first, uint32_t format)
{
    const packed_copy of = {NULL, (uint8_t *)first, sizeof *first, sizeof(entity_pair), field->pair_count};
    return as_input(column_of(field, of, format));
}

static abut_status add_contacts(const fed_field *field, const abut_pairs *pairs)
{
    if (field->how.door == FEED_SHAPES)
        return abut_add_pairs(field->solver, pairs, field->pair_count);
    const manifold_layout at = layout_of(field->how.axes);
    const uint32_t stride = at.floats * sizeof(float);
    const float *first = field->manifolds, *point = first + at.points;
    const abut_point_layout points = {.count = {first + at.count, stride, 0},
                                      .point_stride = at.point_floats * sizeof(float)};
    const abut_local_manifolds local = {.size = sizeof local,
                                        .points = points,
                                        .kind = {first + at.kind, stride, 0},
                                        .normal = {first + at.normal, stride, 0},
                                        .point = {first + at.face, stride, 0},
                                        .clip_point = {point, stride, 0},
                                        .feature = {point + at.feature, stride, 0}};
    const abut_manifolds world = {.size = sizeof world,
                                  .points = points,
                                  .normal = local.normal,
                                  .position = {point, stride, ABUT_FROM_A},
                                  .separation = {point + at.separation, stride, 0},
                                  .feature = local.feature};
    return field->how.door == FEED_LOCAL
               ? abut_add_local_manifolds(field->solver, pairs, &local, field->pair_count)
               : abut_add_manifolds(field->solver, pairs, &world, field->pair_count);
}

// What a joint needs from Abut, with none of its own arithmetic.
static void pass_velocities(const fed_field *field)
{
    entity *first = field->table + PYRAMID_BODIES - 1;
    const uint32_t stride = PYRAMID_BODIES * sizeof *first;
    const abut_motion_outputs out = {.size = sizeof out,
                                     .body = {&first->id, stride, ABUT_64_BIT},
                                     .velocity = {first->velocity, stride, 0}};
    const abut_motion in = {.size = sizeof in, .body = out.body, .velocity = as_input(out.velocity)};
    check(field, abut_get_motion(field->solver, &out, field->how.jointed));
    check(field, abut_set_motion(field->solver, &in, field->how.jointed));
}

static void run_stages(const fed_field *field, uint32_t substeps)
{
    check(field, abut_collide(field->solver));
    check(field, abut_prepare(field->solver));
    for (uint32_t substep = 0; substep < substeps; substep++) {
        check(field, abut_integrate_velocities(field->solver));
        pass_velocities(field);
        check(field, abut_push(field->solver));
        check(field, abut_integrate_positions(field->solver));
        pass_velocities(field);
        check(field, abut_relax(field->solver));
    }
    check(field, abut_bounce(field->solver));
    check(field, abut_finish(field->solver));
}

static double time_tick(fed_field *field, const abut_bodies *in, const abut_pairs *pairs,
                        const abut_body_results *out, uint32_t reports)
{
    abut_tick tick;
    check(field, abut_default_tick(field->solver, &tick, sizeof tick));
    tick.reports = reports;
    const double start = wall_ms();
    check(field, abut_begin(field->solver, &tick));
    check(field, abut_add_bodies(field->solver, in, field->body_count, NULL));
    check(field, add_contacts(field, pairs));
    if (field->how.stages)
        run_stages(field, tick.substeps);
    else
        check(field, abut_solve(field->solver));
    check(field, abut_read_bodies(field->solver, 0, out, field->body_count));
    return wall_ms() - start;
}

double fed_field_tick(fed_field *field, uint32_t reports)
{
    if (field->how.spawns)
        spawn(field);
    list_pairs(field);
    if (field->how.door != FEED_SHAPES)
        make_manifolds(field);

    entity *first = field->table;
    const size_t axes = field->how.axes, axial = (2 * axes - 3) * sizeof(float);
    abut_body_results out = {.size = sizeof out};
    field->copy_count = 0;
    out.position = body_column(field, first->position, axes * sizeof(double), ABUT_DOUBLE);
    out.rotation = body_column(field, first->rotation, (2 * axes - 2) * sizeof(float), 0);
    out.velocity = body_column(field, first->velocity, axes * sizeof(float), 0);
    out.spin = body_column(field, first->spin, axial, 0);
    const uint32_t results = field->copy_count;
    abut_bodies in = {.size = sizeof in,
                      .id = {field->how.ids ? &first->id : NULL, sizeof *first, ABUT_64_BIT},
                      .position = as_input(out.position),
                      .rotation = as_input(out.rotation),
                      .velocity = as_input(out.velocity),
                      .spin = as_input(out.spin)};
    in.type = as_input(body_column(field, &first->type, sizeof first->type, 0));
    in.mass = as_input(body_column(field, &first->mass, sizeof first->mass, 0));
    in.inertia = as_input(body_column(field, first->inertia, axial, axes == 3 ? ABUT_DIAGONAL : 0));
    abut_pairs pairs = {.size = sizeof pairs};
    for (size_t side = 0; side < 2; side++) {
        *(side ? &pairs.body_b : &pairs.body_a) =
            field->how.ids ? (abut_column){&field->pairs->id[side], sizeof(entity_pair), ABUT_64_BIT}
                           : pair_column(field, &field->pairs->row[side], ABUT_ROWS);
        *(side ? &pairs.shape_b : &pairs.shape_a) = pair_column(field, &field->pairs->shape[side], 0);
    }
    const double ms = time_tick(field, &in, &pairs, &out, reports);
    for (const packed_copy *copy = field->copies; copy < field->copies + results; copy++)
        for (size_t i = 0; i < copy->count; i++)
            memcpy(copy->source + i * copy->stride, copy->data + i * copy->bytes, copy->bytes);
    return ms;
}

abut_counters fed_field_counters(const fed_field *field)
{
    abut_counters counters = {.size = sizeof counters};
    check(field, abut_read_counters(field->solver, &counters));
    return counters;
}

// Chipmunk2D, with its default iterations. It has no profile.
#include "engine.h"
#include "outline.h"
#include "world/array.h"

#include <chipmunk/chipmunk.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Its default of 0.1 is meant for pixels.
static const double slop_metres = 0.005;

typedef struct chipmunk_run {
    simulation base;
    cpSpace *space;
    cpBody **bodies;
    cpShape **shapes;
    uint32_t shape_count, shape_capacity;
} chipmunk_run;

static void describe(char *text, size_t capacity)
{
    snprintf(text, capacity, "Chipmunk %s, 10 iterations, slop %g m", cpVersionString, slop_metres);
}

// A pair's friction is the product of its sides', so each side gets the root.
static void attach(chipmunk_run *run, const scene_body *source, cpShape *shape)
{
    cpShapeSetFriction(shape, sqrt(source->friction));
    cpShapeSetElasticity(shape, sqrt(source->restitution));
    ARRAY_RESERVE(run->shapes, run->shape_capacity, run->shape_count + 1);
    run->shapes[run->shape_count++] = cpSpaceAddShape(run->space, shape);
}

static void add_shape(chipmunk_run *run, const scene_body *source, cpBody *body, const scene_shape *shape)
{
    uint32_t count = outline_count(shape);
    cpVect *points = array_make(count, sizeof *points);
    for (uint32_t index = 0; index < count; index++)
        points[index] = cpv(outline_at(shape, index).x, outline_at(shape, index).y);

    if (shape->kind == SCENE_BALL) {
        attach(run, source, cpCircleShapeNew(body, shape->radius, points[0]));
    } else if (shape->kind == SCENE_CAPSULE) {
        attach(run, source, cpSegmentShapeNew(body, points[0], points[1], shape->radius));
    } else if (shape->kind == SCENE_CHAIN) {
        for (uint32_t first = 1; first + 2 < count; first++) {
            cpShape *segment = cpSegmentShapeNew(body, points[first], points[first + 1], 0);
            cpSegmentShapeSetNeighbors(segment, points[first - 1], points[first + 2]);
            attach(run, source, segment);
        }
    } else {
        attach(run, source, cpPolyShapeNew(body, (int)count, points, cpTransformIdentity, 0));
    }
    free(points);
}

static void spread_mass(cpShape *const *shapes, uint32_t count, float mass)
{
    double area = 0;
    for (uint32_t index = 0; index < count; index++)
        area += cpShapeGetArea(shapes[index]);
    for (uint32_t index = 0; index < count; index++)
        cpShapeSetDensity(shapes[index], mass / area);
}

static cpBody *add_body(chipmunk_run *run, const scene_body *source)
{
    cpBody *body = source->type == ABUT_DYNAMIC  ? cpBodyNew(0, 0)
                   : source->type == ABUT_STATIC ? cpBodyNewStatic()
                                                 : cpBodyNewKinematic();
    cpBodySetAngle(body, source->angle);
    cpBodySetPosition(body, cpv(source->position[0], source->position[1]));
    cpBodySetVelocity(body, cpv(source->velocity[0], source->velocity[1]));
    cpBodySetAngularVelocity(body, source->spin[2]);
    cpSpaceAddBody(run->space, body);

    uint32_t first = run->shape_count;
    for (uint32_t index = 0; index < source->shape_count; index++)
        add_shape(run, source, body, &run->base.stage->shapes[source->first_shape + index]);
    if (source->type == ABUT_DYNAMIC)
        spread_mass(run->shapes + first, run->shape_count - first, source->mass);
    return body;
}

// A build with assertions, as Debian's is, says so on stdout, where the tables go.
static cpSpace *make_space(void)
{
    int tables = dup(STDOUT_FILENO);
    fflush(stdout);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    cpSpace *space = cpSpaceNew();
    fflush(stdout);
    dup2(tables, STDOUT_FILENO);
    close(tables);
    return space;
}

static simulation *create(const scene *stage, engine_settings settings)
{
    (void)settings;
    chipmunk_run *run = array_make(1, sizeof *run);
    run->base.stage = stage;
    run->space = make_space();
    cpSpaceSetGravity(run->space, cpv(stage->gravity[0], stage->gravity[1]));
    cpSpaceSetCollisionSlop(run->space, slop_metres);
    run->bodies = array_make(stage->body_count, sizeof *run->bodies);
    for (uint32_t index = 0; index < stage->body_count; index++)
        run->bodies[index] = add_body(run, &stage->bodies[index]);
    return &run->base;
}

static void destroy(simulation *base)
{
    chipmunk_run *run = (chipmunk_run *)base;
    cpSpaceFree(run->space);
    for (uint32_t index = 0; index < run->shape_count; index++)
        cpShapeFree(run->shapes[index]);
    for (uint32_t index = 0; index < base->stage->body_count; index++)
        cpBodyFree(run->bodies[index]);
    free(run->shapes);
    free(run->bodies);
    free(run);
}

static double step(simulation *base)
{
    cpSpaceStep(((chipmunk_run *)base)->space, base->stage->dt);
    return 0;
}

static void count_arbiter(cpBody *body, cpArbiter *arbiter, void *user)
{
    (void)body;
    contact_counts *found = user;
    found->manifolds++;
    for (int point = 0; point < cpArbiterGetCount(arbiter); point++)
        found->overlap = fmaxf(found->overlap, (float)-cpArbiterGetDepth(arbiter, point));
}

static contact_counts counted_step(simulation *base)
{
    contact_counts found = {0};
    step(base);
    for (uint32_t index = 0; index < base->stage->body_count; index++)
        cpBodyEachArbiter(((chipmunk_run *)base)->bodies[index], count_arbiter, &found);
    found.manifolds /= 2; // both bodies list each
    return found;
}

static world_body read_body(simulation *base, uint32_t index)
{
    const cpBody *body = ((chipmunk_run *)base)->bodies[index];
    cpVect position = cpBodyGetPosition(body), velocity = cpBodyGetVelocity(body);
    return (world_body){.position = {position.x, position.y},
                        .velocity = {(float)velocity.x, (float)velocity.y}};
}

const engine chipmunk_peer = {.name = "chipmunk",
                              .dimension = 2,
                              .slow = true,
                              .describe = describe,
                              .create = create,
                              .destroy = destroy,
                              .step = step,
                              .counted_step = counted_step,
                              .read_body = read_body};

// Box2D 3, with its default settings.
#include "engine.h"
#include "outline.h"
#include "world/array.h"

#include <box2d/box2d.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct box2d_run {
    simulation base;
    b2WorldId world;
    b2BodyId *bodies;
    b2ContactData *contacts;
    uint32_t contact_capacity;
} box2d_run;

static void describe(char *text, size_t capacity)
{
    b2Version version = b2GetVersion();
    snprintf(text, capacity, "Box2D %d.%d.%d, 4 substeps", version.major, version.minor, version.revision);
}

static void add_chain(b2BodyId body, const b2Vec2 *points, int count, const b2SurfaceMaterial *material)
{
    b2ChainDef chain = b2DefaultChainDef();
    chain.points = points;
    chain.count = count;
    chain.materials = material;
    chain.materialCount = 1;
    b2CreateChain(body, &chain);
}

static void add_shape(b2BodyId body, const b2ShapeDef *definition, const scene_shape *shape)
{
    uint32_t count = outline_count(shape);
    b2Vec2 *points = array_make(count, sizeof *points);
    for (uint32_t index = 0; index < count; index++)
        points[index] = (b2Vec2){outline_at(shape, index).x, outline_at(shape, index).y};

    if (shape->kind == SCENE_BALL) {
        b2Circle circle = {points[0], shape->radius};
        b2CreateCircleShape(body, definition, &circle);
    } else if (shape->kind == SCENE_CAPSULE) {
        b2Capsule capsule = {points[0], points[1], shape->radius};
        b2CreateCapsuleShape(body, definition, &capsule);
    } else if (shape->kind == SCENE_CHAIN) {
        add_chain(body, points, (int)count, &definition->material);
    } else {
        b2Hull hull = b2ComputeHull(points, (int)count);
        b2Polygon polygon = b2MakePolygon(&hull, 0);
        b2CreatePolygonShape(body, definition, &polygon);
    }
    free(points);
}

static b2BodyId add_body(b2WorldId owner, const scene *stage, const scene_body *source)
{
    static const b2BodyType types[] = {
        [ABUT_STATIC] = b2_staticBody, [ABUT_KINEMATIC] = b2_kinematicBody, [ABUT_DYNAMIC] = b2_dynamicBody};
    b2BodyDef definition = b2DefaultBodyDef();
    definition.type = types[source->type];
    definition.position.x = (float)source->position[0];
    definition.position.y = (float)source->position[1];
    definition.rotation = (b2Rot){(float)cos(source->angle), (float)sin(source->angle)};
    b2BodyId body = b2CreateBody(owner, &definition);

    b2ShapeDef shape = b2DefaultShapeDef();
    shape.filter.maskBits = source->mask;
    shape.material.friction = source->friction;
    shape.material.restitution = source->restitution;
    for (uint32_t index = 0; index < source->shape_count; index++)
        add_shape(body, &shape, &stage->shapes[source->first_shape + index]);

    if (source->type == ABUT_DYNAMIC) {
        b2MassData mass = b2Body_GetMassData(body);
        mass.rotationalInertia *= source->mass / mass.mass;
        mass.mass = source->mass;
        b2Body_SetMassData(body, mass);
    }
    b2Body_SetLinearVelocity(body, (b2Vec2){source->velocity[0], source->velocity[1]});
    b2Body_SetAngularVelocity(body, source->spin[2]);
    return body;
}

static b2Transform frame_of(const scene_joint *source, size_t side)
{
    return (b2Transform){{source->anchor[side][0], source->anchor[side][1]},
                         {source->frame[side][0], source->frame[side][1]}};
}

// The scenes have only hinges, with limits and friction.
static void add_joint(const box2d_run *run, const scene_joint *source)
{
    b2RevoluteJointDef hinge = b2DefaultRevoluteJointDef();
    hinge.base.bodyIdA = run->bodies[source->body[0]];
    hinge.base.bodyIdB = run->bodies[source->body[1]];
    hinge.base.localFrameA = frame_of(source, 0);
    hinge.base.localFrameB = frame_of(source, 1);
    hinge.enableLimit = isfinite(source->turn.upper);
    hinge.lowerAngle = hinge.enableLimit ? source->turn.lower : 0;
    hinge.upperAngle = hinge.enableLimit ? source->turn.upper : 0;
    hinge.enableMotor = source->turn.force > 0;
    hinge.maxMotorTorque = source->turn.force;
    b2CreateRevoluteJoint(run->world, &hinge);
}

// Box2D would print among the tables. It repeats one message for each pair that outgrows a buffer.
static void log_first(const char *message)
{
    static bool logged;
    if (!logged)
        fprintf(stderr, "Box2D: %s\n", message);
    logged = true;
}

static simulation *create(const scene *stage, engine_settings settings)
{
    (void)settings;
    b2SetLogFcn(log_first);
    b2WorldDef definition = b2DefaultWorldDef();
    definition.gravity = (b2Vec2){stage->gravity[0], stage->gravity[1]};
    definition.enableSleep = false;
    definition.contactHertz = stage->contact_hertz;

    box2d_run *run = array_make(1, sizeof *run);
    run->base.stage = stage;
    run->world = b2CreateWorld(&definition);
    run->bodies = array_make(stage->body_count, sizeof *run->bodies);
    for (uint32_t index = 0; index < stage->body_count; index++)
        run->bodies[index] = add_body(run->world, stage, &stage->bodies[index]);
    for (uint32_t index = 0; index < stage->joint_count; index++)
        add_joint(run, &stage->joints[index]);
    return &run->base;
}

static void destroy(simulation *base)
{
    box2d_run *run = (box2d_run *)base;
    b2DestroyWorld(run->world);
    free(run->bodies);
    free(run->contacts);
    free(run);
}

// The profile's `transforms` mixes the final poses with bounds and continuous collision. It is left out
// whole, in the peer's favour.
static double step(simulation *base)
{
    const box2d_run *run = (box2d_run *)base;
    b2World_Step(run->world, base->stage->dt, (int)base->stage->substeps);
    b2Profile profile = b2World_GetProfile(run->world);
    return profile.collide + profile.solverSetup + profile.constraints;
}

// Both bodies list a contact, so it counts for its first one.
static void count_contacts(box2d_run *run, b2BodyId body, contact_counts *found)
{
    int capacity = b2Body_GetContactCapacity(body);
    ARRAY_RESERVE(run->contacts, run->contact_capacity, (size_t)capacity);
    int count = b2Body_GetContactData(body, run->contacts, capacity);
    for (int index = 0; index < count; index++) {
        const b2ContactData *contact = &run->contacts[index];
        if (b2Shape_GetBody(contact->shapeIdA).index1 != body.index1)
            continue;
        found->manifolds++;
        found->points += (uint32_t)contact->manifold.pointCount;
        float separation = 0;
        for (int point = 0; point < contact->manifold.pointCount; point++)
            separation = fminf(separation, contact->manifold.points[point].separation);
        count_overlap(found, separation);
    }
}

static contact_counts counted_step(simulation *base)
{
    box2d_run *run = (box2d_run *)base;
    step(base);
    b2Counters counters = b2World_GetCounters(run->world);
    contact_counts found = {.pairs = (uint32_t)counters.awakeContactCount,
                            .recycled_pairs = (uint32_t)counters.recycledContactCount,
                            .collide_ms = b2World_GetProfile(run->world).collide,
                            .bytes = (uint64_t)counters.byteCount};
    for (uint32_t index = 0; index < base->stage->body_count; index++)
        count_contacts(run, run->bodies[index], &found);
    return found;
}

static world_body read_body(simulation *base, uint32_t index)
{
    b2BodyId body = ((box2d_run *)base)->bodies[index];
    b2Vec2 velocity = b2Body_GetLinearVelocity(body);
    return (world_body){.position = {b2Body_GetPosition(body).x, b2Body_GetPosition(body).y},
                        .rotation = {b2Body_GetRotation(body).c, b2Body_GetRotation(body).s},
                        .velocity = {velocity.x, velocity.y}};
}

const engine box2d3_peer = {.name = "box2d3",
                            .dimension = 2,
                            .profiled = true,
                            .detailed = true,
                            .describe = describe,
                            .create = create,
                            .destroy = destroy,
                            .step = step,
                            .counted_step = counted_step,
                            .read_body = read_body};

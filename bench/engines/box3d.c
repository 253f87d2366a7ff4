// Box3D, with its default settings.
#include "engine.h"
#include "fail.h"
#include "outline.h"
#include "world/array.h"

#include <box3d/box3d.h>

typedef struct box3d_run {
    simulation base;
    b3WorldId world;
    b3BodyId *bodies;
    b3MeshData **meshes; // by shape: the world points to them and does not own them
    b3ContactData *contacts;
    uint32_t contact_capacity;
    const scene_action **actions; // by tick
    uint32_t ticks, next_action;
} box3d_run;

static b3Vec3 vector(const float *numbers) { return (b3Vec3){numbers[0], numbers[1], numbers[2]}; }

static void describe(char *text, size_t capacity)
{
    b3Version version = b3GetVersion();
    snprintf(text, capacity, "Box3D %d.%d.%d, 4 substeps", version.major, version.minor, version.revision);
}

static b3MeshData *make_mesh(const scene_shape *shape, b3Vec3 *points)
{
    b3MeshDef definition = {
        .vertices = points,
        .indices = array_copy(shape->triangles, 3 * (size_t)shape->triangle_count, sizeof(int32_t)),
        .vertexCount = (int)shape->point_count,
        .triangleCount = (int)shape->triangle_count,
        .identifyEdges = true,
    };
    b3MeshData *mesh = b3CreateMesh(&definition, NULL, 0);
    free(definition.indices);
    return mesh;
}

static void add_hull(b3BodyId body, const b3ShapeDef *definition, const b3Vec3 *points, int count)
{
    b3HullData *hull = b3CreateHull(points, count, count);
    if (!hull)
        FAIL("Box3D refused a hull of %d points", count);
    b3CreateHullShape(body, definition, hull);
    b3DestroyHull(hull);
}

static void add_shape(b3BodyId body, const b3ShapeDef *definition, const scene_shape *shape,
                      b3MeshData **mesh)
{
    uint32_t count = outline_count(shape);
    b3Vec3 *points = array_make(count, sizeof *points);
    for (uint32_t index = 0; index < count; index++) {
        outline_point point = outline_at(shape, index);
        points[index] = (b3Vec3){point.x, point.y, point.z};
    }

    if (shape->kind == SCENE_BALL) {
        b3Sphere sphere = {points[0], shape->radius};
        b3CreateSphereShape(body, definition, &sphere);
    } else if (shape->kind == SCENE_CAPSULE) {
        b3Capsule capsule = {points[0], points[1], shape->radius};
        b3CreateCapsuleShape(body, definition, &capsule);
    } else if (shape->kind == SCENE_BOX) {
        b3BoxHull box =
            b3MakeOffsetBoxHull(shape->half[0], shape->half[1], shape->half[2], vector(shape->offset));
        b3CreateHullShape(body, definition, &box.base);
    } else if (shape->kind == SCENE_MESH) {
        *mesh = make_mesh(shape, points);
        b3CreateMeshShape(body, definition, *mesh, (b3Vec3){1, 1, 1});
    } else {
        add_hull(body, definition, points, (int)count);
    }
    free(points);
}

static b3BodyId add_body(box3d_run *run, const scene_body *source)
{
    static const b3BodyType types[] = {
        [ABUT_STATIC] = b3_staticBody, [ABUT_KINEMATIC] = b3_kinematicBody, [ABUT_DYNAMIC] = b3_dynamicBody};
    const double *position = source->position;
    b3BodyDef definition = b3DefaultBodyDef();
    definition.type = types[source->type];
    definition.position = (b3Pos){(float)position[0], (float)position[1], (float)position[2]};
    definition.rotation = (b3Quat){vector(source->rotation), source->rotation[3]};
    b3BodyId body = b3CreateBody(run->world, &definition);

    b3ShapeDef shape = b3DefaultShapeDef();
    shape.density = 1;
    shape.filter.maskBits = source->mask;
    shape.baseMaterial.friction = source->friction;
    shape.baseMaterial.restitution = source->restitution;
    for (uint32_t index = source->first_shape; index < source->first_shape + source->shape_count; index++)
        add_shape(body, &shape, &run->base.stage->shapes[index], &run->meshes[index]);

    if (source->type == ABUT_DYNAMIC) {
        b3MassData mass = b3Body_GetMassData(body);
        mass.inertia = b3MulSM(source->mass / mass.mass, mass.inertia);
        mass.mass = source->mass;
        b3Body_SetMassData(body, mass);
    }
    b3Body_SetLinearVelocity(body, vector(source->velocity));
    b3Body_SetAngularVelocity(body, vector(source->spin));
    return body;
}

// The axis of Box3D's joints is z.
static b3Transform frame_of(const scene_joint *source, size_t side)
{
    const b3Quat z_to_x = {{0, 0.70710678f, 0}, 0.70710678f},
                 own = {vector(source->frame[side]), source->frame[side][3]};
    return (b3Transform){vector(source->anchor[side]), b3MulQuat(own, z_to_x)};
}

static void tie(const box3d_run *run, const scene_joint *source, b3JointDef *base)
{
    base->bodyIdA = run->bodies[source->body[0]];
    base->bodyIdB = run->bodies[source->body[1]];
    base->localFrameA = frame_of(source, 0);
    base->localFrameB = frame_of(source, 1);
}

// The scenes have only hinges and balls, with limits and friction.
static void add_joint(const box3d_run *run, const scene_joint *source)
{
    const scene_drive *turn = &source->turn;
    const bool limited = isfinite(turn->upper);
    if (source->kind == ABUT_HINGE) {
        b3RevoluteJointDef hinge = b3DefaultRevoluteJointDef();
        tie(run, source, &hinge.base);
        hinge.enableLimit = limited;
        hinge.lowerAngle = limited ? turn->lower : 0;
        hinge.upperAngle = limited ? turn->upper : 0;
        hinge.enableMotor = turn->force > 0;
        hinge.maxMotorTorque = turn->force;
        b3CreateRevoluteJoint(run->world, &hinge);
        return;
    }
    b3SphericalJointDef ball = b3DefaultSphericalJointDef();
    tie(run, source, &ball.base);
    ball.enableConeLimit = isfinite(source->swing.upper);
    ball.coneAngle = ball.enableConeLimit ? source->swing.upper : 0;
    ball.enableTwistLimit = limited;
    ball.lowerTwistAngle = limited ? turn->lower : 0;
    ball.upperTwistAngle = limited ? turn->upper : 0;
    ball.enableMotor = turn->force > 0;
    ball.maxMotorTorque = turn->force;
    b3CreateSphericalJoint(run->world, &ball);
}

// Box3D would print among the tables.
static void log_message(const char *message) { fprintf(stderr, "Box3D: %s\n", message); }

static simulation *create(const scene *stage, engine_settings settings)
{
    (void)settings;
    b3SetLogFcn(log_message);
    b3WorldDef definition = b3DefaultWorldDef();
    definition.gravity = vector(stage->gravity);
    definition.enableSleep = stage->sleep;
    definition.contactHertz = stage->contact_hertz;

    box3d_run *run = array_make(1, sizeof *run);
    run->base.stage = stage;
    run->world = b3CreateWorld(&definition);
    run->meshes = array_make(stage->shape_count, sizeof *run->meshes);
    run->bodies = array_make(stage->body_count, sizeof *run->bodies);
    for (uint32_t index = 0; index < stage->body_count; index++)
        if (!stage->bodies[index].late)
            run->bodies[index] = add_body(run, &stage->bodies[index]);
    for (uint32_t index = 0; index < stage->joint_count; index++)
        add_joint(run, &stage->joints[index]);
    run->actions = scene_sort_actions(stage);
    return &run->base;
}

static void destroy(simulation *base)
{
    box3d_run *run = (box3d_run *)base;
    b3DestroyWorld(run->world);
    for (uint32_t index = 0; index < base->stage->shape_count; index++)
        if (run->meshes[index])
            b3DestroyMesh(run->meshes[index]);
    free(run->meshes);
    free(run->bodies);
    free(run->contacts);
    free(run->actions);
    free(run);
}

static void spawn_and_remove(box3d_run *run)
{
    const scene *stage = run->base.stage;
    for (; run->next_action < stage->action_count && run->actions[run->next_action]->tick <= run->ticks;
         run->next_action++) {
        const scene_action *action = run->actions[run->next_action];
        if (action->sets == SCENE_SPAWN) {
            run->bodies[action->body] = add_body(run, &stage->bodies[action->body]);
        } else if (action->sets == SCENE_REMOVE) {
            b3DestroyBody(run->bodies[action->body]);
            run->bodies[action->body] = b3_nullBodyId;
        } else {
            FAIL("Box3D is given no action but a spawn or a removal");
        }
    }
    run->ticks++;
}

// The same parts of the profile as for Box2D 3, for the same reason.
static double step(simulation *base)
{
    box3d_run *run = (box3d_run *)base;
    spawn_and_remove(run);
    b3World_Step(run->world, base->stage->dt, (int)base->stage->substeps);
    b3Profile profile = b3World_GetProfile(run->world);
    return profile.collide + profile.solverSetup + profile.constraints;
}

static void count_manifolds(const b3ContactData *contact, contact_counts *found)
{
    for (int index = 0; index < contact->manifoldCount; index++) {
        const b3Manifold *manifold = &contact->manifolds[index];
        found->manifolds++;
        found->points += (uint32_t)manifold->pointCount;
        float separation = 0;
        for (int point = 0; point < manifold->pointCount; point++)
            separation = fminf(separation, manifold->points[point].separation);
        count_overlap(found, separation);
    }
}

static contact_counts counted_step(simulation *base)
{
    box3d_run *run = (box3d_run *)base;
    step(base);
    b3Counters counters = b3World_GetCounters(run->world);
    contact_counts found = {.pairs = (uint32_t)counters.awakeContactCount,
                            .recycled_pairs = (uint32_t)counters.recycledContactCount,
                            .collide_ms = b3World_GetProfile(run->world).collide,
                            .bytes = (uint64_t)counters.byteCount};
    for (uint32_t index = 0; index < base->stage->body_count; index++) {
        b3BodyId body = run->bodies[index];
        if (B3_IS_NULL(body))
            continue;
        int capacity = b3Body_GetContactCapacity(body);
        ARRAY_RESERVE(run->contacts, run->contact_capacity, (size_t)capacity);
        int count = b3Body_GetContactData(body, run->contacts, capacity);
        for (int contact = 0; contact < count; contact++)
            if (b3Shape_GetBody(run->contacts[contact].shapeIdA).index1 == body.index1 &&
                (b3Body_IsAwake(body) || b3Body_IsAwake(b3Shape_GetBody(run->contacts[contact].shapeIdB))))
                count_manifolds(&run->contacts[contact], &found);
    }
    return found;
}

static world_body read_body(simulation *base, uint32_t index)
{
    b3BodyId body = ((box3d_run *)base)->bodies[index];
    if (B3_IS_NULL(body))
        return (world_body){.removed = true};
    b3Pos position = b3Body_GetPosition(body);
    b3Vec3 velocity = b3Body_GetLinearVelocity(body);
    b3Quat rotation = b3Body_GetRotation(body);
    return (world_body){.position = {position.x, position.y, position.z},
                        .rotation = {rotation.v.x, rotation.v.y, rotation.v.z, rotation.s},
                        .velocity = {velocity.x, velocity.y, velocity.z}};
}

static size_t cook(const raw_mesh *mesh, bool median)
{
    b3MeshDef definition = {.vertices = (b3Vec3 *)mesh->vertices,
                            .indices = *mesh->triangles,
                            .vertexCount = (int)mesh->vertex_count,
                            .triangleCount = (int)mesh->triangle_count,
                            .weldVertices = mesh->unwelded,
                            .weldTolerance = 1e-4f,
                            .useMedianSplit = median,
                            .identifyEdges = true};
    b3MeshData *made = b3CreateMesh(&definition, NULL, 0);
    if (!made)
        FAIL("Box3D refused a mesh of %u triangles", mesh->triangle_count);
    const size_t bytes = (size_t)made->byteCount;
    b3DestroyMesh(made);
    return bytes;
}

#include "box3d_rays.h"

const engine box3d_peer = {.name = "box3d",
                           .dimension = 3,
                           .profiled = true,
                           .detailed = true,
                           .describe = describe,
                           .create = create,
                           .destroy = destroy,
                           .step = step,
                           .counted_step = counted_step,
                           .read_body = read_body,
                           .cook = cook,
                           .tidy = tidy,
                           .cast_rays = cast_rays};

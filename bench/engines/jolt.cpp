// Jolt Physics. Its pair search and narrow phase run inside one job, so only its whole step can be timed.
#include "adapter.hpp"
#include "fail.h"

// Jolt.h has to come before its other headers.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

using namespace JPH;

namespace
{

constexpr uint pairs_a_body = 16, spare_pairs = 1024, scratch_bytes_a_pair = 1024;
constexpr ObjectLayer still_layer = 0, moving_layer = 1;

Vec3 vector(const float *numbers) { return {numbers[0], numbers[1], numbers[2]}; }

// One tree for the static bodies and one for the rest, as Jolt's manual advises.
struct two_trees final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override { return 2; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override
    {
        return BroadPhaseLayer(static_cast<uint8>(layer));
    }
};

struct contact_counter final : ContactListener {
    contact_counts found{};

    void OnContactAdded(const Body &, const Body &, const ContactManifold &manifold,
                        ContactSettings &) override
    {
        found.manifolds++;
        found.overlap = max(found.overlap, manifold.mPenetrationDepth);
    }

    void OnContactPersisted(const Body &a, const Body &b, const ContactManifold &manifold,
                            ContactSettings &settings) override
    {
        OnContactAdded(a, b, manifold, settings);
    }
};

// A base class, so that the library is ready before any member of a run is made.
struct library_user {
    library_user()
    {
        if (Factory::sInstance)
            return;
        if (!VerifyJoltVersionID())
            FAIL("Jolt's library and headers disagree; install its Distribution build");
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
};

ShapeRefC finish(const ShapeSettings &settings)
{
    ShapeSettings::ShapeResult result = settings.Create();
    if (result.HasError())
        FAIL("Jolt refused a shape: %s", result.GetError().c_str());
    return result.Get();
}

ShapeRefC make_mesh(const scene_shape &shape)
{
    TriangleList triangles;
    auto corner = [&](uint32_t index) { return vector(shape.points + 3 * shape.triangles[index]); };
    for (uint32_t first = 0; first < 3 * shape.triangle_count; first += 3)
        triangles.push_back(Triangle(corner(first), corner(first + 1), corner(first + 2)));
    return finish(MeshShapeSettings(triangles));
}

void add_shape(StaticCompoundShapeSettings &compound, const scene_shape &shape)
{
    Vec3 centre = vector(shape.offset);
    Quat turn = Quat::sIdentity();
    ShapeRefC made;
    if (shape.kind == SCENE_BALL) {
        made = finish(SphereShapeSettings(shape.radius));
    } else if (shape.kind == SCENE_BOX) {
        made = finish(BoxShapeSettings(vector(shape.half), cDefaultConvexRadius));
    } else if (shape.kind == SCENE_MESH) {
        made = make_mesh(shape);
    } else if (shape.kind == SCENE_CAPSULE) {
        Vec3 axis = vector(shape.to) - vector(shape.from);
        centre += vector(shape.from) + axis / 2;
        turn = Quat::sFromTo(Vec3::sAxisY(), axis);
        made = finish(CapsuleShapeSettings(axis.Length() / 2, shape.radius));
    } else {
        Array<Vec3> points;
        for (uint32_t index = 0; index < shape.point_count; index++)
            points.push_back(vector(shape.points + 3 * index));
        made = finish(ConvexHullShapeSettings(points, cDefaultConvexRadius));
    }
    compound.AddShape(centre, turn, made);
}

BodyCreationSettings body_settings(const scene &stage, const scene_body &source)
{
    // A compound of one shape collapses to that shape.
    StaticCompoundShapeSettings compound;
    for (uint32_t index = 0; index < source.shape_count; index++)
        add_shape(compound, stage.shapes[source.first_shape + index]);

    BodyCreationSettings body;
    body.SetShape(finish(compound));
    for (uint axis = 0; axis < 3; axis++)
        body.mPosition.SetComponent(axis, static_cast<Real>(source.position[axis]));
    body.mRotation = Quat(Vec4(vector(source.rotation), source.rotation[3])).Normalized();
    body.mLinearVelocity = vector(source.velocity);
    body.mAngularVelocity = vector(source.spin);
    body.mObjectLayer = source.type == ABUT_STATIC ? still_layer : moving_layer;
    if (source.type != ABUT_DYNAMIC)
        body.mMotionType = source.type == ABUT_STATIC ? EMotionType::Static : EMotionType::Kinematic;
    body.mFriction = source.friction;
    body.mRestitution = source.restitution;
    body.mLinearDamping = body.mAngularDamping = 0;
    if (source.type == ABUT_DYNAMIC) {
        body.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        body.mMassPropertiesOverride.mMass = source.mass;
    }
    return body;
}

template <uint velocity_steps, uint position_steps> class jolt_run : public simulation, library_user
{
  public:
    static constexpr bool profiled = false, slow = false;

    static void describe(char *text, size_t capacity)
    {
        snprintf(text, capacity, "Jolt %d.%d.%d, 1 collision step, %u velocity and %u position steps",
                 JPH_VERSION_MAJOR, JPH_VERSION_MINOR, JPH_VERSION_PATCH, velocity_steps, position_steps);
    }

    explicit jolt_run(const scene &source)
        : most_pairs(pairs_a_body * source.body_count + spare_pairs),
          scratch(most_pairs * scratch_bytes_a_pair)
    {
        stage = &source;
        system.Init(source.body_count, 0, most_pairs, most_pairs, trees, any_tree, any_pair);
        system.SetGravity(vector(source.gravity));
        PhysicsSettings settings;
        settings.mAllowSleeping = false;
        settings.mNumVelocitySteps = velocity_steps;
        settings.mNumPositionSteps = position_steps;
        system.SetPhysicsSettings(settings);

        BodyInterface &owner = system.GetBodyInterfaceNoLock();
        Array<BodyID> ids;
        for (uint32_t index = 0; index < source.body_count; index++) {
            bodies.push_back(owner.CreateBody(body_settings(source, source.bodies[index])));
            ids.push_back(bodies.back()->GetID());
        }
        auto count = static_cast<int>(ids.size());
        owner.AddBodiesFinalize(ids.data(), count, owner.AddBodiesPrepare(ids.data(), count),
                                EActivation::Activate);
        system.OptimizeBroadPhase();
    }

    double step()
    {
        if (system.Update(stage->dt, 1, &scratch, &jobs) != EPhysicsUpdateError::None)
            FAIL("Jolt dropped contacts: it has room for %u", most_pairs);
        return 0;
    }

    contact_counts counted_step()
    {
        contact_counter counter;
        system.SetContactListener(&counter);
        step();
        system.SetContactListener(nullptr);
        return counter.found;
    }

    world_body read_body(uint32_t index) const
    {
        RVec3 position = bodies[index]->GetPosition();
        Vec3 velocity = bodies[index]->GetLinearVelocity();
        return body_state({position[0], position[1], position[2]}, {velocity[0], velocity[1], velocity[2]});
    }

  private:
    uint most_pairs;
    TempAllocatorImplWithMallocFallback scratch;
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    two_trees trees;
    ObjectVsBroadPhaseLayerFilter any_tree;
    ObjectLayerPairFilter any_pair;
    PhysicsSystem system;
    Array<const Body *> bodies;
};

} // namespace

// Its defaults sink less than Abut's soft contacts in low stacks. So it also runs with the fewest steps at
// which its friction works, where it sinks further in every scene.
const engine jolt_peer = adapt<jolt_run<10U, 2U>>("jolt", 3);
const engine jolt_lean_peer = adapt<jolt_run<2U, 1U>>("jolt-lean", 3);

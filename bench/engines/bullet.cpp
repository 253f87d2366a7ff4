// Bullet's discrete dynamics world, with its default solver. Debian builds it without its profiler.
#include "adapter.hpp"

#include <algorithm>
#include <btBulletDynamicsCommon.h>
#include <cstdio>
#include <memory>
#include <vector>

namespace
{

// A hull's margin lies outside it, and the default of 4 cm would make it a different shape.
constexpr float hull_margin_metres = 0.005f;

btVector3 vector(const float *numbers) { return {numbers[0], numbers[1], numbers[2]}; }

struct placed_shape {
    btCollisionShape *shape;
    btTransform pose;
};

class bullet_run : public simulation
{
  public:
    static constexpr bool profiled = false, slow = true;

    static void describe(char *text, size_t capacity)
    {
        snprintf(text, capacity, "Bullet %d.%d, %d iterations", btGetVersion() / 100, btGetVersion() % 100,
                 btContactSolverInfo().m_numIterations);
    }

    explicit bullet_run(const scene &source) : configuration(pools_for(source))
    {
        stage = &source;
        space.setGravity(vector(source.gravity));
        for (uint32_t index = 0; index < source.body_count; index++)
            add_body(source.bodies[index]);
    }

    double step()
    {
        // Bullet takes a kinematic body's velocity from how far its caller moved it.
        for (btRigidBody *body : kinematic_bodies) {
            const scene_body &source = stage->bodies[body->getUserIndex()];
            btTransform next;
            btTransformUtil::integrateTransform(body->getWorldTransform(), vector(source.velocity),
                                                vector(source.spin), stage->dt, next);
            body->setWorldTransform(next);
        }
        space.stepSimulation(stage->dt, 0);
        return 0;
    }

    contact_counts counted_step()
    {
        contact_counts found{};
        step();
        for (int index = 0; index < dispatcher.getNumManifolds(); index++) {
            const btPersistentManifold *manifold = dispatcher.getManifoldByIndexInternal(index);
            found.manifolds += manifold->getNumContacts() > 0;
            for (int point = 0; point < manifold->getNumContacts(); point++)
                found.overlap = std::max(found.overlap, -manifold->getContactPoint(point).getDistance());
        }
        return found;
    }

    world_body read_body(uint32_t index) const
    {
        btVector3 position = bodies[index]->getCenterOfMassPosition();
        btVector3 velocity = bodies[index]->getLinearVelocity();
        return body_state({position.x(), position.y(), position.z()},
                          {velocity.x(), velocity.y(), velocity.z()});
    }

  private:
    // The world comes last, so that it is destroyed while all that it points to still exists.
    std::vector<std::unique_ptr<btTriangleMesh>> meshes;
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::vector<std::unique_ptr<btRigidBody>> bodies;
    std::vector<btRigidBody *> kinematic_bodies;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld space{&dispatcher, &broadphase, &solver, &configuration};

    // Past the end of its pools, Bullet falls back on the heap.
    static btDefaultCollisionConstructionInfo pools_for(const scene &source)
    {
        constexpr int pairs_a_body = 8;
        btDefaultCollisionConstructionInfo pools;
        pools.m_defaultMaxPersistentManifoldPoolSize += pairs_a_body * static_cast<int>(source.body_count);
        pools.m_defaultMaxCollisionAlgorithmPoolSize = pools.m_defaultMaxPersistentManifoldPoolSize;
        return pools;
    }

    template <typename Shape, typename... Arguments> Shape *own(Arguments... arguments)
    {
        return static_cast<Shape *>(shapes.emplace_back(new Shape(arguments...)).get());
    }

    btCollisionShape *make_mesh(const scene_shape &shape)
    {
        btTriangleMesh *mesh = meshes.emplace_back(new btTriangleMesh).get();
        auto corner = [&](uint32_t index) { return vector(shape.points + 3 * shape.triangles[index]); };
        for (uint32_t first = 0; first < 3 * shape.triangle_count; first += 3)
            mesh->addTriangle(corner(first), corner(first + 1), corner(first + 2));
        return own<btBvhTriangleMeshShape>(mesh, true);
    }

    placed_shape make_shape(const scene_shape &shape)
    {
        btTransform pose(btQuaternion::getIdentity(), vector(shape.offset));
        if (shape.kind == SCENE_BALL)
            return {own<btSphereShape>(shape.radius), pose};
        if (shape.kind == SCENE_BOX)
            return {own<btBoxShape>(vector(shape.half)), pose};
        if (shape.kind == SCENE_MESH)
            return {make_mesh(shape), pose};
        if (shape.kind == SCENE_CAPSULE) {
            btVector3 axis = vector(shape.to) - vector(shape.from);
            pose *= btTransform(shortestArcQuat({1, 0, 0}, axis.normalized()), vector(shape.from) + axis / 2);
            return {own<btCapsuleShapeX>(shape.radius, axis.length()), pose};
        }
        auto *hull =
            own<btConvexHullShape>(shape.points, static_cast<int>(shape.point_count), int{3 * sizeof(float)});
        hull->setMargin(hull_margin_metres);
        hull->recalcLocalAabb();
        return {hull, pose};
    }

    btCollisionShape *make_body_shape(const scene_body &source)
    {
        placed_shape first = make_shape(stage->shapes[source.first_shape]);
        if (source.shape_count == 1 && first.pose == btTransform::getIdentity())
            return first.shape;
        auto *compound = own<btCompoundShape>();
        compound->addChildShape(first.pose, first.shape);
        for (uint32_t index = 1; index < source.shape_count; index++) {
            placed_shape child = make_shape(stage->shapes[source.first_shape + index]);
            compound->addChildShape(child.pose, child.shape);
        }
        return compound;
    }

    void add_body(const scene_body &source)
    {
        btCollisionShape *shape = make_body_shape(source);
        float mass = source.type == ABUT_DYNAMIC ? source.mass : 0;
        btVector3 inertia(0, 0, 0);
        if (mass > 0)
            shape->calculateLocalInertia(mass, inertia);

        btRigidBody::btRigidBodyConstructionInfo definition(mass, nullptr, shape, inertia);
        const float *rotation = source.rotation;
        definition.m_startWorldTransform.setRotation({rotation[0], rotation[1], rotation[2], rotation[3]});
        for (int axis = 0; axis < 3; axis++)
            definition.m_startWorldTransform.getOrigin()[axis] = static_cast<float>(source.position[axis]);
        // A pair's friction is the product of its sides', so each side gets the root.
        definition.m_friction = btSqrt(source.friction);
        definition.m_restitution = btSqrt(source.restitution);

        btRigidBody *body = bodies.emplace_back(new btRigidBody(definition)).get();
        body->setUserIndex(static_cast<int>(bodies.size() - 1));
        body->setLinearVelocity(vector(source.velocity));
        body->setAngularVelocity(vector(source.spin));
        if (source.type != ABUT_STATIC)
            body->setActivationState(DISABLE_DEACTIVATION);
        if (source.type == ABUT_KINEMATIC) {
            body->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
            kinematic_bodies.push_back(body);
        }
        space.addRigidBody(body);
    }
};

} // namespace

const engine bullet_peer = adapt<bullet_run>("bullet", 3);

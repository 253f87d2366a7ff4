// Box2D 2.4. It has no substeps, so it gets the iterations that its manual suggests.
#include "adapter.hpp"
#include "outline.h"

#include <algorithm>
#include <box2d/box2d.h>
#include <cstdio>
#include <vector>

namespace
{

constexpr int velocity_iterations = 8, position_iterations = 3;

// It has no capsule either: the nearest is a polygon with 4 of its 8 vertices on each cap.
std::vector<b2Vec2> capsule_polygon(b2Vec2 from, b2Vec2 to, float radius)
{
    b2Vec2 axis = to - from;
    axis.Normalize();
    std::vector<b2Vec2> corners;
    for (float angle : {-b2_pi / 2, -b2_pi / 6, b2_pi / 6, b2_pi / 2}) {
        b2Vec2 outwards = radius * b2Mul(b2Rot(angle), axis);
        corners.push_back(to + outwards);
        corners.push_back(from - outwards);
    }
    return corners;
}

void add_shape(b2Body &body, b2FixtureDef fixture, const scene_shape &shape)
{
    std::vector<b2Vec2> points;
    for (uint32_t index = 0; index < outline_count(&shape); index++)
        points.emplace_back(outline_at(&shape, index).x, outline_at(&shape, index).y);
    if (shape.kind == SCENE_CAPSULE)
        points = capsule_polygon(points[0], points[1], shape.radius);
    auto count = static_cast<int32>(points.size());

    b2CircleShape circle;
    b2ChainShape chain;
    b2PolygonShape polygon;
    if (shape.kind == SCENE_BALL) {
        circle.m_p = points[0];
        circle.m_radius = shape.radius;
        fixture.shape = &circle;
    } else if (shape.kind == SCENE_CHAIN) {
        chain.CreateChain(&points[1], count - 2, points.front(), points.back());
        fixture.shape = &chain;
    } else {
        polygon.Set(points.data(), count);
        fixture.shape = &polygon;
    }
    body.CreateFixture(&fixture);
}

class box2d_run : public simulation
{
  public:
    static constexpr bool profiled = true, slow = true;

    static void describe(char *text, size_t capacity)
    {
        snprintf(text, capacity,
                 "Box2D %d.%d.%d, %d velocity and %d position iterations, no continuous collision",
                 b2_version.major, b2_version.minor, b2_version.revision, velocity_iterations,
                 position_iterations);
    }

    explicit box2d_run(const scene &source)
        : simulation{&source}, space({source.gravity[0], source.gravity[1]})
    {
        space.SetAllowSleeping(false);
        // Its continuous collision is no part of the contact stage, and takes seconds in a large field.
        space.SetContinuousPhysics(false);
        for (uint32_t index = 0; index < source.body_count; index++)
            add_body(source.bodies[index]);
    }

    // The profile's `solve` holds the broadphase.
    double step()
    {
        space.Step(stage->dt, velocity_iterations, position_iterations);
        const b2Profile &profile = space.GetProfile();
        return profile.collide + profile.solve - profile.broadphase;
    }

    contact_counts counted_step()
    {
        contact_counts found{};
        step();
        for (const b2Contact *contact = space.GetContactList(); contact; contact = contact->GetNext()) {
            b2WorldManifold manifold;
            contact->GetWorldManifold(&manifold);
            found.manifolds += contact->IsTouching();
            for (int point = 0; point < contact->GetManifold()->pointCount; point++)
                found.overlap = std::max(found.overlap, -manifold.separations[point]);
        }
        return found;
    }

    world_body read_body(uint32_t index) const
    {
        b2Vec2 position = bodies[index]->GetPosition(), velocity = bodies[index]->GetLinearVelocity();
        return body_state({position.x, position.y, 0}, {velocity.x, velocity.y, 0});
    }

  private:
    b2World space;
    std::vector<b2Body *> bodies;

    void add_body(const scene_body &source)
    {
        b2BodyDef definition;
        if (source.type != ABUT_STATIC)
            definition.type = source.type == ABUT_DYNAMIC ? b2_dynamicBody : b2_kinematicBody;
        definition.position.Set(static_cast<float>(source.position[0]),
                                static_cast<float>(source.position[1]));
        definition.angle = static_cast<float>(source.angle);
        b2Body *body = bodies.emplace_back(space.CreateBody(&definition));

        b2FixtureDef fixture;
        fixture.density = 1;
        fixture.friction = source.friction;
        fixture.restitution = source.restitution;
        for (uint32_t index = 0; index < source.shape_count; index++)
            add_shape(*body, fixture, stage->shapes[source.first_shape + index]);

        if (source.type == ABUT_DYNAMIC) {
            b2MassData mass{source.mass, body->GetLocalCenter(),
                            body->GetInertia() * source.mass / body->GetMass()};
            body->SetMassData(&mass);
        }
        body->SetLinearVelocity({source.velocity[0], source.velocity[1]});
        body->SetAngularVelocity(source.spin[2]);
    }
};

} // namespace

const engine box2d24_peer = adapt<box2d_run>("box2d24", 2);

// Box2D 2.4 finds the contacts, and Abut solves them. With `local`, its b2Manifolds go through the local door
// as they are. With `world`, their world form goes through the world door, with no feature ids.
#include "check.h"

#include <abut/abut2.h>
#include <box2d/box2d.h>
#include <string_view>
#include <vector>

constexpr int base = 20;

struct Box {
    b2Body *proxy; // holds the shape in Box2D's broadphase
    uint32_t type;
    b2Vec2 start, position, velocity;
    float angle, spin;
};

struct Touch {
    uint32_t a, b;
    b2Manifold local;
    b2WorldManifold world;
};

// Box2D grows every polygon by a skin, so the core is made that much smaller.
static void add_box(b2World &finder, std::vector<Box> &bodies, abut_body_type type, b2Vec2 position,
                    b2Vec2 half)
{
    b2BodyDef definition;
    definition.type = type == ABUT_DYNAMIC ? b2_dynamicBody : b2_staticBody;
    definition.position = position;
    definition.userData.pointer = bodies.size();
    b2PolygonShape box;
    box.SetAsBox(half.x - b2_polygonRadius, half.y - b2_polygonRadius);
    bodies.push_back({finder.CreateBody(&definition), type, position, position, {0, 0}, 0, 0});
    bodies.back().proxy->CreateFixture(&box, 1);
}

static uint32_t row_of(b2Fixture *fixture)
{
    return static_cast<uint32_t>(fixture->GetBody()->GetUserData().pointer);
}

// A step of no time runs Box2D's broadphase and narrow phase, and not its solver.
static std::vector<Touch> find_contacts(b2World &finder, const std::vector<Box> &bodies)
{
    for (const Box &body : bodies)
        body.proxy->SetTransform(body.position, body.angle);
    finder.Step(0, 0, 0);
    std::vector<Touch> contacts;
    for (b2Contact *found = finder.GetContactList(); found; found = found->GetNext()) {
        if (!found->IsTouching())
            continue;
        contacts.push_back(
            {row_of(found->GetFixtureA()), row_of(found->GetFixtureB()), *found->GetManifold(), {}});
        found->GetWorldManifold(&contacts.back().world);
    }
    return contacts;
}

static void add_contacts(abut_solver *solver, const std::vector<Touch> &contacts, bool local)
{
    static const float skin = b2_polygonRadius;
    const auto count = static_cast<uint32_t>(contacts.size());
    abut_pairs pairs{};
    pairs.size = sizeof pairs;
    pairs.body_a = FIELD(contacts, a);
    pairs.body_b = FIELD(contacts, b);
    if (local) {
        abut_local_manifolds manifolds{};
        manifolds.size = sizeof manifolds;
        manifolds.points.count = FIELD(contacts, local.pointCount);
        manifolds.points.point_stride = sizeof(b2ManifoldPoint);
        manifolds.kind = FIELD(contacts, local.type);
        manifolds.normal = FIELD(contacts, local.localNormal);
        manifolds.point = FIELD(contacts, local.localPoint);
        manifolds.radius_a = manifolds.radius_b = {&skin, 0, ABUT_SHARED};
        manifolds.clip_point = FIELD(contacts, local.points[0].localPoint);
        manifolds.feature = FIELD(contacts, local.points[0].id.key);
        check(solver, abut_add_local_manifolds(solver, &pairs, &manifolds, count));
    } else {
        abut_manifolds manifolds{};
        manifolds.size = sizeof manifolds;
        manifolds.points.count = FIELD(contacts, local.pointCount);
        manifolds.normal = FIELD(contacts, world.normal);
        manifolds.position = FIELD(contacts, world.points);
        manifolds.separation = FIELD(contacts, world.separations);
        check(solver, abut_add_manifolds(solver, &pairs, &manifolds, count));
    }
}

static void step(abut_solver *solver, std::vector<Box> &bodies, const std::vector<Touch> &contacts,
                 bool local)
{
    static const float inertia = 1 / 6.0f; // of a unit box of mass 1
    const auto count = static_cast<uint32_t>(bodies.size());
    abut_bodies in{};
    abut_body_results out{};
    in.size = sizeof in;
    out.size = sizeof out;
    in.type = FIELD(bodies, type);
    in.inertia = {&inertia, 0, ABUT_SHARED};
    in.position = as_input(out.position = FIELD(bodies, position));
    in.rotation = as_input(out.rotation = {&bodies[0].angle, sizeof(Box), ABUT_ANGLE});
    in.velocity = as_input(out.velocity = FIELD(bodies, velocity));
    in.spin = as_input(out.spin = FIELD(bodies, spin));

    check(solver, abut_begin(solver, nullptr));
    check(solver, abut_add_bodies(solver, &in, count, nullptr));
    if (!contacts.empty())
        add_contacts(solver, contacts, local);
    check(solver, abut_solve(solver));
    check(solver, abut_read_bodies(solver, 0, &out, count));
}

int main(int count, char **arguments)
{
    const std::string_view door = count == 2 ? arguments[1] : "";
    expect(door == "local" || door == "world", "the one argument is local or world");
    abut_solver *solver = nullptr;
    check(nullptr, abut2_create(nullptr, &solver));
    b2World finder({0, 0});
    std::vector<Box> bodies;
    add_box(finder, bodies, ABUT_STATIC, {0, -1}, {50, 1});
    for (int row = 0; row < base; row++)
        for (int column = 0; column < base - row; column++)
            add_box(finder, bodies, ABUT_DYNAMIC, {float(2 * column + row - base) / 2, float(row) + 0.5f},
                    {0.5f, 0.5f});

    for (int tick = 0; tick < 600; tick++)
        step(solver, bodies, find_contacts(finder, bodies), door == "local");

    printf("The top of the pyramid sank %.1f mm.\n",
           1000 * (bodies.back().start.y - bodies.back().position.y));
    for (const Box &body : bodies) {
        expect_near(b2Distance(body.position, body.start), 0, 0.05, "how far a box moved");
        expect_near(body.velocity.Length(), 0, 0.01, "the speed of a box");
    }
    abut_destroy(solver);
}

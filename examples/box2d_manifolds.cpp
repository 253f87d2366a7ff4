// Box2D 2.4 finds the contacts, and Abut solves them. With `local`, its b2Manifolds go through the local door
// as they are. With `world`, their world form goes through the world door, with no feature ids.
#include "check.h"

#include <abut/abut2.h>
#include <box2d/box2d.h>
#include <string_view>
#include <vector>

constexpr int base = 20;

struct Body {
    b2Body *proxy; // holds the shapes in Box2D's broadphase
    uint32_t type, parts;
    b2Vec2 start, position, velocity, centre;
    float angle, spin, mass, inertia;
};

struct Touch {
    uint32_t a, b, part_a, part_b;
    float radius_a, radius_b;
    b2Manifold local;
    b2WorldManifold world;
};

static Body &add_body(b2World &finder, std::vector<Body> &bodies, abut_body_type type, b2Vec2 position)
{
    b2BodyDef definition;
    definition.type = type == ABUT_DYNAMIC ? b2_dynamicBody : b2_staticBody;
    definition.position = position;
    definition.userData.pointer = bodies.size();
    return bodies.emplace_back(
        Body{finder.CreateBody(&definition), type, 0, position, position, {0, 0}, {0, 0}, 0, 0, 0, 0});
}

// Abut keeps one manifold for each pair of parts. So each fixture takes a part number, and a chain takes one
// for each of its segments.
static void add_shape(Body &body, const b2Shape &shape)
{
    b2FixtureDef definition;
    definition.shape = &shape;
    definition.density = 1;
    definition.userData.pointer = body.parts;
    body.proxy->CreateFixture(&definition);
    body.parts += static_cast<uint32_t>(shape.GetChildCount());
    body.mass = body.proxy->GetMass();
    body.centre = body.proxy->GetLocalCenter();
    body.inertia = body.proxy->GetInertia() - body.mass * body.centre.LengthSquared();
}

// Box2D grows every polygon by a skin, so the core is made that much smaller.
static void add_box(Body &body, b2Vec2 half, b2Vec2 offset = {0, 0})
{
    b2PolygonShape box;
    box.SetAsBox(half.x - b2_polygonRadius, half.y - b2_polygonRadius, offset, 0);
    add_shape(body, box);
}

static uint32_t part_of(b2Fixture *fixture, int child)
{
    return static_cast<uint32_t>(fixture->GetUserData().pointer) + static_cast<uint32_t>(child);
}

static uint32_t row_of(b2Fixture *fixture)
{
    return static_cast<uint32_t>(fixture->GetBody()->GetUserData().pointer);
}

// A step of no time runs Box2D's broadphase and narrow phase, and not its solver.
static std::vector<Touch> find_contacts(b2World &finder, const std::vector<Body> &bodies)
{
    for (const Body &body : bodies)
        body.proxy->SetTransform(body.position, body.angle);
    finder.Step(0, 0, 0);
    std::vector<Touch> contacts;
    for (b2Contact *found = finder.GetContactList(); found; found = found->GetNext()) {
        if (!found->IsTouching())
            continue;
        // A circle is all skin, and a polygon has a thin one.
        b2Fixture *a = found->GetFixtureA(), *b = found->GetFixtureB();
        contacts.push_back({row_of(a),
                            row_of(b),
                            part_of(a, found->GetChildIndexA()),
                            part_of(b, found->GetChildIndexB()),
                            a->GetShape()->m_radius,
                            b->GetShape()->m_radius,
                            *found->GetManifold(),
                            {}});
        found->GetWorldManifold(&contacts.back().world);
    }
    return contacts;
}

static void add_contacts(abut_solver *solver, const std::vector<Touch> &contacts, bool local)
{
    const auto count = static_cast<uint32_t>(contacts.size());
    abut_pairs pairs{};
    pairs.size = sizeof pairs;
    pairs.body_a = FIELD(contacts, a);
    pairs.body_b = FIELD(contacts, b);
    pairs.part_a = FIELD(contacts, part_a);
    pairs.part_b = FIELD(contacts, part_b);
    if (local) {
        abut_local_manifolds manifolds{};
        manifolds.size = sizeof manifolds;
        manifolds.points.count = FIELD(contacts, local.pointCount);
        manifolds.points.point_stride = sizeof(b2ManifoldPoint);
        manifolds.kind = FIELD(contacts, local.type);
        manifolds.normal = FIELD(contacts, local.localNormal);
        manifolds.point = FIELD(contacts, local.localPoint);
        manifolds.radius_a = FIELD(contacts, radius_a);
        manifolds.radius_b = FIELD(contacts, radius_b);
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

static void step(abut_solver *solver, std::vector<Body> &bodies, const std::vector<Touch> &contacts,
                 bool local)
{
    const auto count = static_cast<uint32_t>(bodies.size());
    abut_bodies in{};
    abut_body_results out{};
    in.size = sizeof in;
    out.size = sizeof out;
    in.type = FIELD(bodies, type);
    in.mass = FIELD(bodies, mass);
    in.inertia = FIELD(bodies, inertia);
    in.centre = FIELD(bodies, centre);
    in.position = as_input(out.position = FIELD(bodies, position));
    in.rotation = as_input(out.rotation = {&bodies[0].angle, sizeof(Body), ABUT_ANGLE});
    in.velocity = as_input(out.velocity = FIELD(bodies, velocity));
    in.spin = as_input(out.spin = FIELD(bodies, spin));

    check(solver, abut_begin(solver, nullptr));
    check(solver, abut_add_bodies(solver, &in, count, nullptr));
    if (!contacts.empty())
        add_contacts(solver, contacts, local);
    check(solver, abut_solve(solver));
    check(solver, abut_read_bodies(solver, 0, &out, count));

    abut_counters counters{};
    counters.size = sizeof counters;
    check(solver, abut_read_counters(solver, &counters));
    expect(counters.conflicting_pairs == 0, abut_error(solver));
}

// A table of three boxes, with a ball on it.
static void add_table(b2World &finder, std::vector<Body> &bodies, float x)
{
    Body &table = add_body(finder, bodies, ABUT_DYNAMIC, {x, 0});
    add_box(table, {1, 0.1f}, {0, 0.9f});
    for (const float side : {-0.9f, 0.9f})
        add_box(table, {0.1f, 0.4f}, {side, 0.4f});
    b2CircleShape ball;
    ball.m_radius = 0.25f;
    add_shape(add_body(finder, bodies, ABUT_DYNAMIC, {x, 1.25f}), ball);
}

int main(int count, char **arguments)
{
    const std::string_view door = count == 2 ? arguments[1] : "";
    expect(door == "local" || door == "world", "the one argument is local or world");
    abut_solver *solver = nullptr;
    check(nullptr, abut2_create(nullptr, &solver));
    b2World finder({0, 0});
    std::vector<Body> bodies;
    add_box(add_body(finder, bodies, ABUT_STATIC, {0, -1}), {50, 1});
    add_table(finder, bodies, base);
    for (int row = 0; row < base; row++)
        for (int column = 0; column < base - row; column++)
            add_box(add_body(finder, bodies, ABUT_DYNAMIC,
                             {float(2 * column + row - base) / 2, float(row) + 0.5f}),
                    {0.5f, 0.5f});

    for (int tick = 0; tick < 600; tick++)
        step(solver, bodies, find_contacts(finder, bodies), door == "local");

    printf("The top of the pyramid sank %.1f mm.\n",
           1000 * (bodies.back().start.y - bodies.back().position.y));
    for (const Body &body : bodies) {
        expect_near(b2Distance(body.position, body.start), 0, 0.05, "how far a body moved");
        expect_near(body.velocity.Length(), 0, 0.01, "the speed of a body");
    }
    expect_near(b2Distance(bodies[1].position, bodies[1].start), 0, 0.002, "how far the table moved");
    expect_near(bodies[2].position.y, bodies[2].start.y, 0.002, "the height of the ball");
    abut_destroy(solver);
}

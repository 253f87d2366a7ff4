// Bullet's broadphase and narrow phase find the contacts, and Abut solves them. They go through the world
// door, and have no feature ids. With `wall`, a wall of boxes stands; with `pile`, mixed shapes come to rest;
// with `parts`, a compound table stands, and a ball rests in a groove of triangles.
#include "check.h"

#include <abut/abut3.h>
#include <btBulletCollisionCommon.h>
#include <deque>
#include <iterator>
#include <string_view>
#include <vector>

constexpr float same_normals = 0.9999f; // the cosine of under a degree

struct Body {
    uint32_t type;
    btVector3 start, position;
    btQuaternion rotation;
    btVector3 velocity, spin, inertia;
};

struct Point {
    btVector3 position;
    btScalar separation;
};

struct Contact {
    uint32_t a, b, part_a, part_b, count;
    btVector3 normal;
    Point points[MANIFOLD_CACHE_SIZE];
};

static_assert(sizeof(btScalar) == sizeof(float),
              "with a double-precision Bullet, add ABUT_DOUBLE to each column");

struct World {
    std::vector<Body> bodies;
    std::deque<btCollisionObject> proxies; // one a body, in Bullet's broadphase
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btCollisionWorld finder{&dispatcher, &broadphase, &configuration};
};

// Every body has mass 1, which is Abut's default.
static void add_body(World &world, abut_body_type type, btCollisionShape &shape, const btVector3 &position)
{
    const btVector3 zero(0, 0, 0);
    btCollisionObject &proxy = world.proxies.emplace_back();
    proxy.setCollisionShape(&shape);
    proxy.setUserIndex(static_cast<int>(world.bodies.size()));
    proxy.getWorldTransform().setOrigin(position);
    const int group = type == ABUT_DYNAMIC ? 1 : 2, mask = type == ABUT_DYNAMIC ? 3 : 1;
    world.finder.addCollisionObject(&proxy, group, mask);
    world.bodies.push_back({type, position, position, btQuaternion::getIdentity(), zero, zero, zero});
    if (type == ABUT_DYNAMIC)
        shape.calculateLocalInertia(1, world.bodies.back().inertia);
}

// A point knows its child of a compound, or its triangle of a mesh. Other shapes leave that index at -1.
static uint32_t part_of(int index) { return MANIFOLD_CACHE_SIZE * static_cast<uint32_t>(index + 1); }

// Bullet's normals point from its second body to its first, and each point has its own. A manifold of Abut's
// has one normal and one pair of parts, so the points are grouped by both, and each group takes a part
// number.
static void convert(const btPersistentManifold &manifold, std::vector<Contact> &contacts)
{
    const size_t first = contacts.size();
    for (int i = 0; i < manifold.getNumContacts(); i++) {
        const btManifoldPoint &point = manifold.getContactPoint(i);
        uint32_t part_a = part_of(point.m_index1);
        const uint32_t part_b = part_of(point.m_index0);
        size_t group = first;
        for (; group < contacts.size(); group++) {
            if (contacts[group].part_a != part_a || contacts[group].part_b != part_b)
                continue;
            if (contacts[group].normal.dot(point.m_normalWorldOnB) > same_normals)
                break;
            part_a++;
        }
        if (group == contacts.size())
            contacts.push_back({static_cast<uint32_t>(manifold.getBody1()->getUserIndex()),
                                static_cast<uint32_t>(manifold.getBody0()->getUserIndex()),
                                part_a,
                                part_b,
                                0,
                                point.m_normalWorldOnB,
                                {}});
        Contact &contact = contacts[group];
        contact.points[contact.count++] = {(point.m_positionWorldOnA + point.m_positionWorldOnB) / 2,
                                           point.getDistance()};
    }
}

static void add_contacts(abut_solver *solver, World &world, float rolling_resistance)
{
    for (size_t i = 0; i < world.bodies.size(); i++)
        world.proxies[i].setWorldTransform(btTransform(world.bodies[i].rotation, world.bodies[i].position));
    world.finder.performDiscreteCollisionDetection();
    std::vector<Contact> contacts;
    for (int i = 0; i < world.dispatcher.getNumManifolds(); i++)
        convert(*world.dispatcher.getManifoldByIndexInternal(i), contacts);
    if (contacts.empty())
        return;

    abut_pairs pairs{};
    pairs.size = sizeof pairs;
    pairs.body_a = FIELD(contacts, a);
    pairs.body_b = FIELD(contacts, b);
    pairs.part_a = FIELD(contacts, part_a);
    pairs.part_b = FIELD(contacts, part_b);
    pairs.rolling_resistance = {&rolling_resistance, 0, ABUT_SHARED};
    abut_manifolds manifolds{};
    manifolds.size = sizeof manifolds;
    manifolds.points.count = FIELD(contacts, count);
    manifolds.points.point_stride = sizeof(Point);
    manifolds.normal = FIELD(contacts, normal);
    manifolds.position = FIELD(contacts, points[0].position);
    manifolds.separation = FIELD(contacts, points[0].separation);
    check(solver, abut_add_manifolds(solver, &pairs, &manifolds, static_cast<uint32_t>(contacts.size())));
}

static void run(World &world, int ticks, float rolling_resistance)
{
    const auto count = static_cast<uint32_t>(world.bodies.size());
    abut_bodies in{};
    abut_body_results out{};
    in.size = sizeof in;
    out.size = sizeof out;
    in.type = FIELD(world.bodies, type);
    in.inertia = {&world.bodies[0].inertia, sizeof(Body), ABUT_DIAGONAL};
    in.position = as_input(out.position = FIELD(world.bodies, position));
    in.rotation = as_input(out.rotation = FIELD(world.bodies, rotation));
    in.velocity = as_input(out.velocity = FIELD(world.bodies, velocity));
    in.spin = as_input(out.spin = FIELD(world.bodies, spin));

    abut_solver *solver = nullptr;
    check(nullptr, abut3_create(nullptr, &solver));
    for (int tick = 0; tick < ticks; tick++) {
        check(solver, abut_begin(solver, nullptr));
        check(solver, abut_add_bodies(solver, &in, count, nullptr));
        add_contacts(solver, world, rolling_resistance);
        check(solver, abut_solve(solver));
        check(solver, abut_read_bodies(solver, 0, &out, count));

        abut_counters counters{};
        counters.size = sizeof counters;
        check(solver, abut_read_counters(solver, &counters));
        expect(counters.conflicting_pairs == 0, abut_error(solver));
    }
    abut_destroy(solver);
}

static void stand_a_wall()
{
    constexpr int base = 20;
    btBoxShape floor({50, 1, 50}), box({0.5f, 0.5f, 0.5f});
    World world;
    add_body(world, ABUT_STATIC, floor, {0, -1, 0});
    for (int row = 0; row < base; row++)
        for (int column = 0; column < base - row; column++)
            add_body(world, ABUT_DYNAMIC, box, {float(2 * column + row - base) / 2, float(row) + 0.5f, 0});
    run(world, 600, 0);

    printf("The top of the wall sank %.1f mm.\n",
           1000 * (world.bodies.back().start - world.bodies.back().position).y());
    for (const Body &body : world.bodies) {
        expect_near(body.position.distance(body.start), 0, 0.05, "how far a box moved");
        expect_near(body.velocity.length(), 0, 0.01, "the speed of a box");
    }
}

static void settle_a_pile()
{
    constexpr int side = 10;
    btBoxShape bin({5, 5, 5}), box({0.3f, 0.2f, 0.25f});
    btSphereShape ball(0.3f);
    btCapsuleShape capsule(0.2f, 0.3f);
    btCollisionShape *const shapes[] = {&box, &ball, &capsule};
    World world;
    for (const btVector3 &position : {btVector3(0, -5, 0), {-9, 4, 0}, {9, 4, 0}, {0, 4, -9}, {0, 4, 9}})
        add_body(world, ABUT_STATIC, bin, position);
    for (int i = 0; i < 500; i++) {
        const int x = i % side, z = i / side % side, layer = i / (side * side);
        const btVector3 stagger = float(layer % 2) * btVector3(0.3f, 0, 0.2f);
        add_body(world, ABUT_DYNAMIC, *shapes[size_t(i) % std::size(shapes)],
                 0.75f * btVector3(float(x), float(layer), float(z)) + btVector3(-3.5f, 0.4f, -3.5f) +
                     stagger);
    }
    run(world, 600, 0.02f);

    float fastest = 0;
    for (const Body &body : world.bodies) {
        fastest = btMax(fastest, body.velocity.length());
        expect(body.type == ABUT_STATIC || body.position.y() > 0.19f, "no shape sinks into the floor");
    }
    printf("The fastest of 500 shapes moves at %.1f mm/s.\n", 1000 * fastest);
    expect_near(fastest, 0, 0.05, "the greatest speed");
}

static void rest_on_parts()
{
    btBoxShape floor({50, 1, 50}), top({1, 0.1f, 0.6f}), leg({0.1f, 0.4f, 0.1f});
    btCompoundShape table;
    table.addChildShape(btTransform(btQuaternion::getIdentity(), {0, 0.2f, 0}), &top);
    for (const float x : {-0.9f, 0.9f})
        for (const float z : {-0.5f, 0.5f})
            table.addChildShape(btTransform(btQuaternion::getIdentity(), {x, -0.3f, z}), &leg);
    // Two slopes of 45 degrees, whose contacts with the ball Bullet keeps in one manifold.
    btTriangleMesh slopes;
    slopes.addTriangle({0, 0, -2}, {-2, 2, 0}, {0, 0, 2});
    slopes.addTriangle({0, 0, -2}, {0, 0, 2}, {2, 2, 0});
    btBvhTriangleMeshShape groove(&slopes, true);
    btSphereShape ball(0.5f);
    World world;
    add_body(world, ABUT_STATIC, floor, {0, -1, 0});
    add_body(world, ABUT_STATIC, groove, {5, 1, 0});
    add_body(world, ABUT_DYNAMIC, table, {0, 0.7f, 0});
    add_body(world, ABUT_DYNAMIC, ball, {5, 1 + 0.5f * btSqrt(2), 0});
    run(world, 600, 0);

    const Body &standing = world.bodies[2], &wedged = world.bodies[3];
    printf("The table moved %.2f mm, and the ball %.2f mm.\n",
           1000 * standing.position.distance(standing.start), 1000 * wedged.position.distance(wedged.start));
    expect_near(standing.position.distance(standing.start), 0, 0.002, "how far the table moved");
    expect_near(wedged.position.distance(wedged.start), 0, 0.002, "how far the ball moved");
    expect_near(standing.velocity.length() + wedged.velocity.length(), 0, 0.001, "their speed");
}

int main(int count, char **arguments)
{
    const std::string_view scene = count == 2 ? arguments[1] : "";
    expect(scene == "wall" || scene == "pile" || scene == "parts", "the one argument is wall, pile or parts");
    scene == "wall" ? stand_a_wall() : scene == "pile" ? settle_a_pile() : rest_on_parts();
}

// Bullet's broadphase and narrow phase find the contacts, and Abut solves them. They go through the world
// door, and have no feature ids. With `wall`, a wall of boxes stands; with `pile`, mixed shapes come to rest.
#include "check.h"

#include <abut/abut3.h>
#include <btBulletCollisionCommon.h>
#include <deque>
#include <iterator>
#include <string_view>
#include <vector>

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
    uint32_t a, b, count;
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
    shape.calculateLocalInertia(1, world.bodies.back().inertia);
}

// Bullet's normals point from its second body to its first, and each point has its own: take the deepest's.
static Contact convert(const btPersistentManifold &manifold)
{
    Contact contact{static_cast<uint32_t>(manifold.getBody1()->getUserIndex()),
                    static_cast<uint32_t>(manifold.getBody0()->getUserIndex()),
                    0,
                    {0, 0, 0},
                    {}};
    btScalar deepest = BT_LARGE_FLOAT;
    for (int i = 0; i < manifold.getNumContacts(); i++) {
        const btManifoldPoint &point = manifold.getContactPoint(i);
        contact.points[contact.count++] = {(point.m_positionWorldOnA + point.m_positionWorldOnB) / 2,
                                           point.getDistance()};
        if (point.getDistance() < deepest) {
            deepest = point.getDistance();
            contact.normal = point.m_normalWorldOnB;
        }
    }
    return contact;
}

static void add_contacts(abut_solver *solver, World &world, float rolling_resistance)
{
    for (size_t i = 0; i < world.bodies.size(); i++)
        world.proxies[i].setWorldTransform(btTransform(world.bodies[i].rotation, world.bodies[i].position));
    world.finder.performDiscreteCollisionDetection();
    std::vector<Contact> contacts;
    for (int i = 0; i < world.dispatcher.getNumManifolds(); i++)
        if (const btPersistentManifold &manifold = *world.dispatcher.getManifoldByIndexInternal(i);
            manifold.getNumContacts())
            contacts.push_back(convert(manifold));
    if (contacts.empty())
        return;

    abut_pairs pairs{};
    pairs.size = sizeof pairs;
    pairs.body_a = FIELD(contacts, a);
    pairs.body_b = FIELD(contacts, b);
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

int main(int count, char **arguments)
{
    const std::string_view scene = count == 2 ? arguments[1] : "";
    expect(scene == "wall" || scene == "pile", "the one argument is wall or pile");
    scene == "wall" ? stand_a_wall() : settle_a_pile();
}

#include "box2d_shim.h"

#include <box2d/box2d.h>

static_assert(int{b2Manifold::e_circles} == ABUT_CIRCLES && int{b2Manifold::e_faceA} == ABUT_FACE_A &&
              int{b2Manifold::e_faceB} == ABUT_FACE_B);

static b2Vec2 vector_of(const float from[2]) { return {from[0], from[1]}; }

static void store(float to[2], b2Vec2 from)
{
    to[0] = from.x;
    to[1] = from.y;
}

static b2Transform transform_of(const placed &body)
{
    b2Transform transform;
    transform.p = vector_of(body.position);
    transform.q.c = body.rotation[0];
    transform.q.s = body.rotation[1];
    return transform;
}

static b2CircleShape circle_of(const figure &from)
{
    b2CircleShape circle;
    circle.m_p = vector_of(from.vertices[0]);
    circle.m_radius = from.radius;
    return circle;
}

static b2PolygonShape polygon_of(const figure &from, float radius)
{
    b2Vec2 vertices[ABUT2_MAX_VERTICES];
    for (uint32_t i = 0; i < from.count; i++)
        vertices[i] = vector_of(from.vertices[i]);
    b2PolygonShape polygon;
    polygon.Set(vertices, static_cast<int32>(from.count));
    polygon.m_radius = radius;
    return polygon;
}

// Box2D's one-sided edges collide on their right, so a chain is given backwards.
static b2EdgeShape edge_of(const figure &from, float radius)
{
    b2EdgeShape edge;
    if (from.kind == CHAIN)
        edge.SetOneSided(vector_of(from.after), vector_of(from.vertices[1]), vector_of(from.vertices[0]),
                         vector_of(from.before));
    else
        edge.SetTwoSided(vector_of(from.vertices[0]), vector_of(from.vertices[1]));
    edge.m_radius = radius;
    return edge;
}

static b2Manifold collide(const sample &pair, float radius_a, float radius_b)
{
    const figure &a = pair.a.figure, &b = pair.b.figure;
    const b2Transform pose_a = transform_of(pair.a), pose_b = transform_of(pair.b);
    b2Manifold local{};
    const auto run = [&](auto function, const auto &shape_a, const auto &shape_b) {
        function(&local, &shape_a, pose_a, &shape_b, pose_b);
    };
    if (a.count == 1)
        run(b2CollideCircles, circle_of(a), circle_of(b));
    else if (a.count == 2 && b.count == 1)
        run(b2CollideEdgeAndCircle, edge_of(a, radius_a), circle_of(b));
    else if (a.count == 2)
        run(b2CollideEdgeAndPolygon, edge_of(a, radius_a), polygon_of(b, radius_b));
    else if (b.count == 1)
        run(b2CollidePolygonAndCircle, polygon_of(a, radius_a), circle_of(b));
    else
        run(b2CollidePolygons, polygon_of(a, radius_a), polygon_of(b, radius_b));
    return local;
}

box2d_answer box2d_collide(const sample *pair, float skin)
{
    box2d_answer answer{};
    answer.radius_a = pair->a.figure.radius + (pair->a.figure.kind == CIRCLE ? 0 : skin);
    answer.radius_b = pair->b.figure.radius + (pair->b.figure.kind == CIRCLE ? 0 : skin);
    const b2Manifold local = collide(*pair, answer.radius_a, answer.radius_b);
    if (local.pointCount == 0)
        return answer;

    b2WorldManifold world;
    world.Initialize(&local, transform_of(pair->a), answer.radius_a, transform_of(pair->b), answer.radius_b);
    answer.kind = local.type;
    store(answer.normal, local.localNormal);
    store(answer.point, local.localPoint);
    store(answer.world.normal, world.normal);
    answer.world.count = static_cast<uint32_t>(local.pointCount);
    for (uint32_t i = 0; i < answer.world.count; i++) {
        store(answer.clip_points[i].position, local.points[i].localPoint);
        store(answer.world.points[i].position, world.points[i]);
        answer.world.points[i].separation = world.separations[i];
        answer.clip_points[i].feature = answer.world.points[i].feature = local.points[i].id.key;
    }
    return answer;
}

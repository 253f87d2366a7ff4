// Local manifolds to world manifolds, against the definition in double precision.
#include "figures.h"

#include "world/random.h"

#include <string.h>

enum {
    MANIFOLDS = 3001
};

typedef struct local_manifold {
    uint32_t kind, count, feature[4];
    point normal, on_reference, clip_point[4];
    double radius_a, radius_b;
} local_manifold;

static local_manifold locals[MANIFOLDS];
static meeting pairs[MANIFOLDS];
static manifold found[MANIFOLDS];

static void draw_manifold(uint64_t *seed, local_manifold *local, meeting *pair)
{
    local->kind = random_below(seed, 3);
    local->count = local->kind == ABUT_CIRCLES ? 1 : random_below(seed, 5);
    local->normal = direction(draw_point(seed, 1));
    local->on_reference = draw_point(seed, 1);
    local->radius_a = draw(seed, 0, 0.5);
    local->radius_b = draw(seed, 0, 0.5);
    for (uint32_t i = 0; i < 4; i++) {
        local->clip_point[i] = draw_point(seed, 1);
        local->feature[i] = random_below(seed, 1 << 16);
    }
    pair->pose_a.position = draw_point(seed, 5);
    pair->pose_b.position = plus(pair->pose_a.position, draw_point(seed, 2));
    pair->pose_a.rotation = draw_turn(seed);
    pair->pose_b.rotation = draw_turn(seed);
}

static void transform_all(abut_backend backend, manifold *to)
{
    const uint32_t stride = sizeof *locals;
    const abut_local_manifolds given = {.size = sizeof given,
                                        .points.count = {&locals->count, stride, 0},
                                        .kind = {&locals->kind, stride, 0},
                                        .normal = {&locals->normal, stride, ABUT_DOUBLE},
                                        .point = {&locals->on_reference, stride, ABUT_DOUBLE},
                                        .radius_a = {&locals->radius_a, stride, ABUT_DOUBLE},
                                        .radius_b = {&locals->radius_b, stride, ABUT_DOUBLE},
                                        .clip_point = {locals->clip_point, stride, ABUT_DOUBLE},
                                        .feature = {locals->feature, stride, 0}};
    const abut_poses poses = poses_of(pairs);
    const abut_manifold_outputs out = outputs_to(to);
    abut_solver *solver = make_solver(backend, 1);
    assert_ok(abut_transform(solver, &poses, &given, &out, MANIFOLDS));
    abut_destroy(solver);
}

static void assert_follows_definition(const local_manifold *local, const meeting *pair, const manifold *world)
{
    const bool on_b = local->kind == ABUT_FACE_B;
    const pose reference = on_b ? pair->pose_b : pair->pose_a, other = on_b ? pair->pose_a : pair->pose_b;
    const point origin = placed(reference, local->on_reference);
    assert_int_equal(world->count, local->count);
    for (uint32_t i = 0; i < local->count; i++) {
        const point clipped = placed(other, local->clip_point[i]);
        const point out = local->kind == ABUT_CIRCLES ? direction(minus(clipped, origin))
                                                      : turned(reference.rotation, local->normal);
        const point first_skin = mix(
            clipped, (on_b ? local->radius_b : local->radius_a) - inner(out, minus(clipped, origin)), out);
        const point second_skin = mix(clipped, on_b ? -local->radius_a : -local->radius_b, out);
        assert_near(norm(mix(point_at(world->normal), on_b ? 1 : -1, out)), 0, 1e-5);
        assert_near(norm(mix(point_at(world->position[i]), -0.5, plus(first_skin, second_skin))), 0, 1e-5);
        assert_near(world->separation[i], inner(out, minus(second_skin, first_skin)), 1e-5);
        assert_int_equal(world->feature[i], local->feature[i]);
    }
}

static void local_manifolds_follow_their_definition_on_every_back_end(void **state)
{
    (void)state;
    static manifold expected[MANIFOLDS];
    uint64_t seed = 1;
    for (uint32_t i = 0; i < MANIFOLDS; i++)
        draw_manifold(&seed, &locals[i], &pairs[i]);
    transform_all(ABUT_BACKEND_SCALAR, expected);
    for (uint32_t i = 0; i < MANIFOLDS; i++)
        assert_follows_definition(&locals[i], &pairs[i], &expected[i]);
    for (abut_backend backend = ABUT_BACKEND_SIMD4; abut_backend_name(backend); backend++)
        if (abut_backend_lanes(backend) > 0) {
            memset(found, 0, sizeof found);
            transform_all(backend, found);
            assert_memory_equal(found, expected, sizeof found);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(local_manifolds_follow_their_definition_on_every_back_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

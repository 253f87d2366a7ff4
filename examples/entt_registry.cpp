// Abut as a system of an EnTT registry. Components are read and written where they lie, a page at a time,
// while entities are destroyed, created and recycled in every tick.
#define ENTT_PACKED_PAGE 64 // small pages, so that this small world has several

#include "check.h"

#include <abut/abut2.h>
#include <algorithm>
#include <deque>
#include <entt/entity/registry.hpp>
#include <vector>

struct Pose {
    float position[2], angle;
};

struct Motion {
    float velocity[2], spin;
};

struct Solid {
    uint32_t type;
    float mass, inertia;
    abut_shape shape;
    float lower[2], upper[2];
};

struct Pair {
    entt::entity a, b;
    abut_shape shape_a, shape_b;
};

// An owning group keeps its entities first in each storage, and in one order, so their pages line up.
static auto bodies_of(entt::registry &registry) { return registry.group<Pose, Motion, Solid>(); }

// The game's broadphase. Any will do.
static std::vector<Pair> find_pairs(entt::registry &registry)
{
    std::vector<Pair> pairs;
    const auto solids = registry.storage<Solid>().each();
    for (const auto [a, one] : solids)
        for (const auto [b, other] : solids)
            if (a < b && one.lower[0] <= other.upper[0] && other.lower[0] <= one.upper[0] &&
                one.lower[1] <= other.upper[1] && other.lower[1] <= one.upper[1])
                pairs.push_back({a, b, one.shape, other.shape});
    return pairs;
}

// The glue starts here.
static abut_body_results results_in(entt::registry &registry, uint32_t page)
{
    Pose *poses = registry.storage<Pose>().raw()[page];
    Motion *motions = registry.storage<Motion>().raw()[page];
    abut_body_results out{};
    out.size = sizeof out;
    out.position = FIELD(poses, position);
    out.rotation = {&poses->angle, sizeof(Pose), ABUT_ANGLE};
    out.velocity = FIELD(motions, velocity);
    out.spin = FIELD(motions, spin);
    return out;
}

static void add_page(abut_solver *solver, entt::registry &registry, uint32_t first, uint32_t count)
{
    const abut_body_results state = results_in(registry, first / ENTT_PACKED_PAGE);
    Solid *solids = registry.storage<Solid>().raw()[first / ENTT_PACKED_PAGE];
    abut_bodies in{};
    abut_sweeps sweeps{};
    in.size = sizeof in;
    sweeps.size = sizeof sweeps;
    in.id = {registry.storage<Solid>().data() + first, 0, 0}; // an entity holds its generation
    in.type = FIELD(solids, type);
    in.mass = FIELD(solids, mass);
    in.inertia = FIELD(solids, inertia);
    sweeps.position = in.position = as_input(state.position);
    sweeps.rotation = in.rotation = as_input(state.rotation);
    sweeps.velocity = in.velocity = as_input(state.velocity);
    sweeps.spin = in.spin = as_input(state.spin);
    sweeps.shape = FIELD(solids, shape);
    sweeps.lower = FIELD(solids, lower);
    sweeps.upper = FIELD(solids, upper);
    check(solver, abut_add_bodies(solver, &in, count, nullptr));
    check(solver, abut_compute_bounds(solver, nullptr, &sweeps, count));
}

static void step(abut_solver *solver, entt::registry &registry)
{
    const uint32_t count = static_cast<uint32_t>(bodies_of(registry).size()), page = ENTT_PACKED_PAGE;
    check(solver, abut_begin(solver, nullptr));
    for (uint32_t first = 0; first < count; first += page)
        add_page(solver, registry, first, std::min(page, count - first));
    if (const std::vector<Pair> found = find_pairs(registry); !found.empty()) {
        abut_pairs pairs{};
        pairs.size = sizeof pairs;
        pairs.body_a = FIELD(found, a);
        pairs.body_b = FIELD(found, b);
        pairs.shape_a = FIELD(found, shape_a);
        pairs.shape_b = FIELD(found, shape_b);
        check(solver, abut_add_pairs(solver, &pairs, static_cast<uint32_t>(found.size())));
    }
    check(solver, abut_solve(solver));
    for (uint32_t first = 0; first < count; first += page) {
        const abut_body_results out = results_in(registry, first / page);
        check(solver, abut_read_bodies(solver, first, &out, std::min(page, count - first)));
    }
}
// The glue ends here.

static entt::entity spawn(entt::registry &registry, abut_body_type type, abut_shape shape, float x, float y)
{
    const entt::entity entity = registry.create();
    registry.emplace<Pose>(entity, Pose{{x, y}, 0});
    registry.emplace<Motion>(entity);
    registry.emplace<Solid>(entity, Solid{type, 1, 1 / 6.0f, shape, {}, {}});
    return entity;
}

// Every tick one stack loses its bottom box and gains a new top one, which takes over the old entity's index.
int main()
{
    constexpr int stack_count = 80, height = 3, churn_ticks = 400;
    const float floor_half[] = {200, 1}, box_half[] = {0.5f, 0.5f};
    abut_solver *solver = nullptr;
    abut_shape floor = 0, box = 0;
    check(nullptr, abut2_create(nullptr, &solver));
    check(solver, abut2_create_box(solver, floor_half, nullptr, nullptr, &floor));
    check(solver, abut2_create_box(solver, box_half, nullptr, nullptr, &box));
    entt::registry registry;
    spawn(registry, ABUT_STATIC, floor, 0, -1);
    std::deque<entt::entity> stacks[stack_count];
    for (int i = 0; i < stack_count; i++)
        for (int level = 0; level < height; level++)
            stacks[i].push_back(spawn(registry, ABUT_DYNAMIC, box, float(2 * i), float(level) + 0.5f));

    for (int tick = 0; tick < churn_ticks + 120; tick++) {
        if (const int i = tick % stack_count; tick < churn_ticks) {
            const entt::entity old = stacks[i].front();
            registry.destroy(old);
            stacks[i].pop_front();
            stacks[i].push_back(spawn(registry, ABUT_DYNAMIC, box, float(2 * i), height + 0.5f));
            expect(entt::to_entity(stacks[i].back()) == entt::to_entity(old), "the entity is recycled");
        }
        step(solver, registry);
    }

    for (int i = 0; i < stack_count; i++) {
        for (size_t level = 0; level < height; level++) {
            const auto [pose, motion] = registry.get<Pose, Motion>(stacks[i][level]);
            expect_near(pose.position[0], 2 * i, 0.1, "where a box stands");
            expect_near(pose.position[1], double(level) + 0.5, 0.005, "the height of a box");
            expect_near(hypot(motion.velocity[0], motion.velocity[1]), 0, 0.01, "the speed of a box");
        }
    }
    printf("%d stacks stand after %d entities were recycled.\n", stack_count, churn_ticks);
    abut_destroy(solver);
}

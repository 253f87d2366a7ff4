// Makes an `engine` of a C++ class that derives from `simulation`.
#ifndef ABUT_BENCH_ADAPTER_HPP
#define ABUT_BENCH_ADAPTER_HPP

#include "engine.h"

template <typename Run> constexpr engine adapt(const char *name, uint32_t dimension)
{
    engine made{};
    made.name = name;
    made.dimension = dimension;
    made.profiled = Run::profiled;
    made.slow = Run::slow;
    made.describe = Run::describe;
    made.create = [](const scene *stage, engine_settings) -> simulation * { return new Run(*stage); };
    made.destroy = [](simulation *run) { delete static_cast<Run *>(run); };
    made.step = [](simulation *run) { return static_cast<Run *>(run)->step(); };
    made.counted_step = [](simulation *run) { return static_cast<Run *>(run)->counted_step(); };
    made.read_body = [](simulation *run, uint32_t index) {
        return static_cast<Run *>(run)->read_body(index);
    };
    return made;
}

inline world_body body_state(const double (&position)[3], const float (&velocity)[3])
{
    world_body body{};
    for (int axis = 0; axis < 3; axis++) {
        body.position[axis] = position[axis];
        body.velocity[axis] = velocity[axis];
    }
    return body;
}

#endif

// The calls on shapes of either dimension.
#include "collide/deflections.h"
#include "columns/descriptor.h"
#include "contacts/asleep.h"
#include "recorded.h"
#include "shapes/measure.h"

abut_status abut_check_dimension(const abut_solver *solver, uint32_t axes)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    if (solver->env.dimension->axes != axes)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "an abut%u_ call was given a %uD solver", axes,
                         solver->env.dimension->axes);
    return ABUT_OK;
}

abut_status abut_destroy_shape(abut_solver *solver, abut_shape shape)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    if (!find_shape(&solver->shapes, shape))
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_destroy_shape: 0x%x is not a shape", shape);
    if (solver->stage >= STAGE_PAIRS && solver->stage < STAGE_COLLIDED && solver->pairs.count > 0)
        return abut_fail(
            &solver->env, ABUT_BAD_ORDER,
            "abut_destroy_shape: the tick's pairs may need the shape until abut_collide has run");
    // Within a tick, bodies may yet fall asleep on it.
    if (solver->bodies.has_sleepers || solver->keeper.store.sleeper_count ||
        (solver->params.tick.sleep && solver->stage >= STAGE_COLLIDED && solver->stage < STAGE_DONE)) {
        TRY(abut_reserve_lost_shapes(&solver->contacts, solver->contacts.lost_count + 1));
        add_lost_shape(&solver->contacts, (shape_name){shape, entry_of(&solver->shapes, shape)->digest});
    }
    abut_drop_shape(&solver->shapes, shape);
    abut_note_changes(solver, CHANGED_SHAPES);
    IF_RECORDING(solver, abut_record_id(solver->recorder, RECORD_DESTROY_SHAPE, shape));
    return ABUT_OK;
}

abut_status abut_compute_mass(const abut_solver *solver, const abut_shape *shapes, uint32_t count,
                              float density, abut_mass *mass)
{
    RETURN_IN_PLAIN_MODE(solver, abut_measure_mass(&solver->shapes, shapes, count, density, mass));
}

static abut_status compute_bounds(const abut_solver *solver, const abut_tick *given_tick,
                                  const abut_sweeps *given, uint32_t count)
{
    static const column_rule rules[] = {RULE(abut_sweeps, shape, COLUMN_INTEGER, REQUIRED_INPUT),
                                        RULE(abut_sweeps, position, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_sweeps, rotation, COLUMN_ROTATION, OPTIONAL_INPUT),
                                        RULE(abut_sweeps, velocity, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_sweeps, spin, COLUMN_AXIAL, OPTIONAL_INPUT),
                                        RULE(abut_sweeps, centre, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_sweeps, lower, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_sweeps, upper, COLUMN_VECTOR, OUTPUT),
                                        {0}};
    static const descriptor_type type = {"abut_sweeps", sizeof(abut_sweeps), rules, 0};
    abut_sweeps sweeps;
    tick_params params;
    TRY(abut_take_descriptor(&solver->env, &type, given, &sweeps, count));
    TRY(abut_take_tick(solver, given_tick, &params));
    return abut_measure_bounds(&solver->shapes, &params, &sweeps, count);
}

abut_status abut_compute_bounds(const abut_solver *solver, const abut_tick *tick, const abut_sweeps *sweeps,
                                uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, compute_bounds(solver, tick, sweeps, count));
}

static standalone_view standalone_view_of(const abut_solver *solver)
{
    return (standalone_view){&solver->env, &solver->kernels->collide, &solver->shapes,
                             solver->tables->unpack};
}

static abut_status compute_deflections(abut_solver *solver, const abut_tick *tick,
                                       const abut_deflections *given, uint32_t *deflected)
{
    const standalone_view view = standalone_view_of(solver);
    tick_params params;
    if (!deflected)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "abut_compute_deflections: deflected is null");
    TRY(abut_take_tick(solver, tick, &params));
    return abut_find_deflections(&view, &params, given, solver->scratch, deflected);
}

abut_status abut_compute_deflections(abut_solver *solver, const abut_tick *tick,
                                     const abut_deflections *deflections, uint32_t *deflected)
{
    RETURN_IN_PLAIN_MODE(solver, compute_deflections(solver, tick, deflections, deflected));
}

abut_status abut_clip(const abut_solver *solver, const abut_poses *poses, const abut_column *shape_a,
                      const abut_column *shape_b, float margin, const abut_manifold_outputs *out,
                      uint32_t count)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    const standalone_view view = standalone_view_of(solver);
    RETURN_IN_PLAIN_MODE(solver, abut_clip_batch(&view, poses, shape_a, shape_b, margin, out, count));
}

abut_status abut_transform(const abut_solver *solver, const abut_poses *poses,
                           const abut_local_manifolds *manifolds, const abut_manifold_outputs *out,
                           uint32_t count)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    const standalone_view view = standalone_view_of(solver);
    RETURN_IN_PLAIN_MODE(solver, abut_transform_batch(&view, poses, manifolds, out, count));
}

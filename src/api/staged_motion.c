// The calls that get and set the bodies' motion between stages, for the caller's joints.
#include "solve/staged_motion.h"
#include "abut/stages.h"
#include "bodies/ids.h"
#include "columns/descriptor.h"
#include "composites/share.h"
#include "recorded.h"
#include "tuning/limits.h"

enum {
    BLOCK = 64
};

static abut_status check_bodies(const abut_solver *solver, const char *name, const abut_column *column,
                                uint32_t count)
{
    uint32_t rows[BLOCK];
    for (uint32_t first = 0; first < count; first += at_most(count - first, BLOCK))
        TRY(abut_read_rows(&solver->bodies, name, column, first, at_most(count - first, BLOCK), NULL, rows));
    return ABUT_OK;
}

static void open_groups(const abut_solver *solver, const uint32_t *rows, uint32_t count)
{
    for (uint32_t i = 0; is_between_stages(solver) && i < count; i++) {
        staged_group *group = abut_ask_for_row(&solver->staging, &solver->schedule, &solver->bodies, rows[i]);
        if (!group || is_open(group))
            continue;
        abut_solver *own = abut_enter_gate(solver);
        if (!is_open(group)) {
            const merge_view merged = merge_view_of(own);
            const solve_view view = solve_view_of(own);
            abut_lend_patches(&merged);
            abut_open_group(&view, &own->staging, group);
        }
        abut_leave_gate(own);
    }
}

static void write_motions(const abut_solver *solver, const abut_output *linear, const abut_output *angular,
                          span span, const uint32_t *rows, bool deltas)
{
    if (!linear->data && !angular->data)
        return;
    const dimension *dimension = solver->env.dimension;
    float block[BLOCK][MAX_MOTION_FLOATS] = {{0}};
    for (uint32_t i = 0; !is_paused(&solver->params) && i < span.count; i++) {
        const float *record = (deltas ? abut_staged_delta : abut_staged_velocity)(
            &solver->staging, &solver->schedule, &solver->bodies, rows[i]);
        if (record)
            memcpy(block[i], record, dimension->motion_floats * sizeof *record);
    }
    abut_write_floats(linear, (struct span){span.first, span.count, dimension->axes, MAX_MOTION_FLOATS},
                      block[0]);
    abut_write_floats(angular, (struct span){span.first, span.count, dimension->turn_axes, MAX_MOTION_FLOATS},
                      block[0] + dimension->motion_floats / 2);
}

static void write_masses(const abut_solver *solver, const abut_motion_outputs *out, span span,
                         const uint32_t *rows)
{
    if (!out->centre.data && !out->inverse_mass.data && !out->inverse_inertia.data)
        return;
    const dimension *dimension = solver->env.dimension;
    const uint32_t axes = dimension->axes;
    double centre[BLOCK][3] = {{0}};
    float mass[BLOCK][3] = {{0}}, inertia[BLOCK][9] = {{0}};
    for (uint32_t i = 0; i < span.count; i++) {
        if (is_paused(&solver->params))
            memcpy(centre[i], solver->bodies.now->position.items + (size_t)rows[i] * axes,
                   axes * sizeof(double));
        else
            abut_centre_of(&solver->bodies, rows[i], centre[i]);
        if (is_paused(&solver->params) || !is_integrated(solver->bodies.flags.items[rows[i]]))
            continue;
        const float *record = mass_record_of(&solver->bodies, rows[i]);
        memcpy(mass[i], record, axes * sizeof *record);
        for (uint32_t j = 0; j < dimension->turn_axes * dimension->turn_axes; j++)
            inertia[i][j] = record[dimension->inverse_inertia_at[j]];
    }
    abut_write_doubles(&out->centre, (struct span){span.first, span.count, axes, 3}, centre[0]);
    abut_write_floats(&out->inverse_mass, (struct span){span.first, span.count, axes, 3}, mass[0]);
    abut_write_floats(&out->inverse_inertia,
                      (struct span){span.first, span.count, dimension->turn_axes * dimension->turn_axes, 9},
                      inertia[0]);
}

static abut_status get_motion(const abut_solver *solver, const abut_motion_outputs *given, uint32_t count)
{
    static const column_rule rules[] = {RULE(abut_motion_outputs, body, COLUMN_BODY, REQUIRED_INPUT),
                                        RULE(abut_motion_outputs, velocity, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_motion_outputs, spin, COLUMN_AXIAL, OUTPUT),
                                        RULE(abut_motion_outputs, shift, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_motion_outputs, turn, COLUMN_AXIAL, OUTPUT),
                                        RULE(abut_motion_outputs, centre, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_motion_outputs, inverse_mass, COLUMN_VECTOR, OUTPUT),
                                        RULE(abut_motion_outputs, inverse_inertia, COLUMN_MATRIX, OUTPUT),
                                        {0}};
    static const descriptor_type type = {"abut_motion_outputs", sizeof(abut_motion_outputs), rules, 0};
    abut_motion_outputs out;
    TRY(abut_check_stage(solver, "abut_get_motion", STAGE_VELOCITIES, STAGE_FINISH));
    TRY(abut_take_descriptor(&solver->env, &type, given, &out, count));
    TRY(check_bodies(solver, "abut_motion_outputs.body", &out.body, count));
    for (uint32_t first = 0; first < count; first += at_most(count - first, BLOCK)) {
        const span span = packed(first, at_most(count - first, BLOCK), 1);
        uint32_t rows[BLOCK];
        TRY(abut_read_rows(&solver->bodies, type.name, &out.body, first, span.count, NULL, rows));
        open_groups(solver, rows, span.count);
        write_motions(solver, &out.velocity, &out.spin, span, rows, false);
        write_motions(solver, &out.shift, &out.turn, span, rows, true);
        write_masses(solver, &out, span, rows);
    }
    return ABUT_OK;
}

abut_status abut_get_motion(const abut_solver *solver, const abut_motion_outputs *motion, uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, get_motion(solver, motion, count));
}

// One of the four columns of abut_motion.
typedef struct setter {
    const char *name;
    const abut_column *column;
    motion_part part;
    float limit;
} setter;

// Checks a column, or else applies it.
static abut_status take_column(abut_solver *solver, const setter *setter, const abut_column *body,
                               uint32_t count, bool apply)
{
    const uint32_t components =
        setter->part.angular ? solver->env.dimension->turn_axes : solver->env.dimension->axes;
    for (uint32_t first = 0; setter->column->data && first < count; first += at_most(count - first, BLOCK)) {
        const span span = {first, at_most(count - first, BLOCK), components, 3};
        float values[BLOCK][3];
        uint32_t rows[BLOCK];
        abut_read_floats(setter->column, span, 0, values[0]);
        if (apply) {
            TRY(abut_read_rows(&solver->bodies, setter->name, body, first, span.count, NULL, rows));
            open_groups(solver, rows, span.count);
        }
        for (uint32_t i = 0; i < span.count; i++) {
            if (apply && !is_paused(&solver->params))
                abut_set_staged_motion(&solver->staging, &solver->schedule, &solver->bodies, rows[i],
                                       setter->part, values[i]);
            else if (!all_within(values[i], components, setter->limit))
                return abut_fail(&solver->env, ABUT_BAD_ARGUMENT,
                                 "abut_motion.%s, element %u, is not finite, or beyond %g", setter->name,
                                 first + i, setter->limit);
        }
    }
    return ABUT_OK;
}

static abut_status set_motion(abut_solver *solver, const abut_motion *given, uint32_t count)
{
    static const column_rule rules[] = {RULE(abut_motion, body, COLUMN_BODY, REQUIRED_INPUT),
                                        RULE(abut_motion, velocity, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_motion, spin, COLUMN_AXIAL, OPTIONAL_INPUT),
                                        RULE(abut_motion, shift, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_motion, turn, COLUMN_AXIAL, OPTIONAL_INPUT),
                                        {0}};
    static const descriptor_type type = {"abut_motion", sizeof(abut_motion), rules, 0};
    abut_motion motion;
    TRY(abut_check_stage(solver, "abut_set_motion", STAGE_VELOCITIES, STAGE_FINISH));
    TRY(abut_take_descriptor(&solver->env, &type, given, &motion, count));
    TRY(check_bodies(solver, "abut_motion.body", &motion.body, count));
    const float unit = solver->env.length_unit;
    const setter setters[] = {{"velocity", &motion.velocity, {false, false}, MAX_SPEED * unit},
                              {"spin", &motion.spin, {true, false}, MAX_SPIN},
                              {"shift", &motion.shift, {false, true}, MAX_LENGTH * unit},
                              {"turn", &motion.turn, {true, true}, MAX_SPIN}};
    for (uint32_t apply = 0; apply < 2; apply++)
        for (size_t i = 0; i < sizeof setters / sizeof *setters; i++)
            TRY(take_column(solver, &setters[i], &motion.body, count, apply));
    return ABUT_OK;
}

abut_status abut_set_motion(abut_solver *solver, const abut_motion *motion, uint32_t count)
{
    RETURN_RECORDED(solver, set_motion(solver, motion, count),
                    abut_record_motion(solver->recorder, motion, count));
}

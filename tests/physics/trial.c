#include "trial.h"

#include "world/random.h"

#include <stdlib.h>

trial begin_trial(uint32_t variant)
{
    const char *offset = getenv("ABUT_SEED");
    const uint64_t seed = variant + (offset ? strtoull(offset, NULL, 10) : 0);
    return (trial){.variant = variant, .seed = seed, .stage = scene_make(2 + variant % 2)};
}

void next_trial(trial *trial)
{
    finish(trial->run, &trial->stage);
    *trial = begin_trial(trial->variant + 1);
}

void advance(trial *trial, double ticks)
{
    if (!trial->run)
        trial->run = start(&trial->stage, ABUT_BACKEND_AUTO);
    for (uint32_t i = 0; i < ticks; i++) {
        assert_int_equal(world_tick(trial->run, ABUT_REPORT_IMPULSES | ABUT_REPORT_EVENTS), ABUT_OK);
        const abut_counters counters = world_counters(trial->run);
        trial->swept += counters.swept;
        trial->recycled += counters.recycled;
        trial->overflowed += counters.overflow_manifolds;
    }
}

world_body body_of(const trial *trial, uint32_t id) { return world_read_body(trial->run, id); }

static const world_contact *contacts_of(const trial *trial, uint32_t *count)
{
    const world_contact *contacts;
    assert_int_equal(world_read_contacts(trial->run, &contacts, count), ABUT_OK);
    return contacts;
}

double impulse_on(const trial *trial, uint32_t id)
{
    uint32_t count;
    const world_contact *contacts = contacts_of(trial, &count);
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += contacts[i].a == id || contacts[i].b == id ? contacts[i].normal_impulse : 0;
    return sum;
}

double deepest_overlap(const trial *trial)
{
    uint32_t count;
    const world_contact *contacts = contacts_of(trial, &count);
    double deepest = 0;
    for (uint32_t i = 0; i < count; i++)
        deepest = fmax(deepest, -contacts[i].separation);
    return deepest;
}

double fastest_speed(const trial *trial)
{
    double fastest = 0;
    for (uint32_t id = 0; id < trial->stage.body_count; id++) {
        const world_body body = body_of(trial, id);
        fastest = fmax(fastest, size_of(body.velocity));
    }
    return fastest;
}

// By a quaternion, or with `sign` -1 by its inverse.
static void turn(const float rotation[4], double sign, double vector[3])
{
    double once[3];
    for (int i = 0; i < 3; i++)
        once[i] = rotation[(i + 1) % 3] * vector[(i + 2) % 3] - rotation[(i + 2) % 3] * vector[(i + 1) % 3];
    for (int i = 0; i < 3; i++)
        vector[i] += 2 * (sign * rotation[3] * once[i] + rotation[(i + 1) % 3] * once[(i + 2) % 3] -
                          rotation[(i + 2) % 3] * once[(i + 1) % 3]);
}

void angular_momentum_of(const trial *trial, uint32_t id, double momentum[3])
{
    const world_body body = body_of(trial, id);
    const abut_mass mass = world_read_mass(trial->run, id);
    double spin[3] = {body.spin[0], body.spin[1], body.spin[2]};
    if (!is_solid(trial)) {
        momentum[0] = momentum[1] = 0;
        momentum[2] = mass.inertia[0] * spin[2];
        return;
    }
    turn(body.rotation, -1, spin);
    for (size_t i = 0; i < 3; i++)
        momentum[i] = mass.inertia[3 * i] * spin[0] + mass.inertia[3 * i + 1] * spin[1] +
                      mass.inertia[3 * i + 2] * spin[2];
    turn(body.rotation, 1, momentum);
}

double energy_of(const trial *trial, uint32_t id)
{
    const world_body body = body_of(trial, id);
    double momentum[3], twice = world_read_mass(trial->run, id).mass * pow(size_of(body.velocity), 2);
    angular_momentum_of(trial, id, momentum);
    for (int axis = 0; axis < 3; axis++)
        twice += momentum[axis] * body.spin[axis];
    return twice / 2;
}

float between(trial *trial, double low, double high)
{
    return random_between(&trial->seed, (float)low, (float)high);
}

float pick(trial *trial, const double *values, uint32_t count)
{
    return (float)values[random_below(&trial->seed, count)];
}

void measure(gauge *gauge, const trial *trial, double error)
{
    const double size = isnan(error) ? INFINITY : fabs(error);
    if (size > fmax(gauge->worst[0], gauge->worst[1]))
        gauge->worst_variant = trial->variant;
    gauge->worst[is_solid(trial)] = fmax(gauge->worst[is_solid(trial)], size);
    if (size > gauge->limit && gauge->last_failed != trial->variant + 1) {
        gauge->failed[is_solid(trial)]++;
        gauge->last_failed = trial->variant + 1;
    }
    gauge->count++;
}

void check_gauge(const gauge *gauge)
{
    assert_true(gauge->count > 0);
    print_message("worst %s: %.2g in 2D, %.2g in 3D\n", gauge->what, gauge->worst[0], gauge->worst[1]);
    if (gauge->excused)
        print_message("variants beyond the limit: %u in 2D, %u in 3D\n", (unsigned)gauge->failed[0],
                      (unsigned)gauge->failed[1]);
    if (gauge->failed[0] + gauge->failed[1] > gauge->excused || isinf(gauge->worst[0] + gauge->worst[1]))
        fail_msg("variant %u is beyond the limit of %g", (unsigned)gauge->worst_variant, gauge->limit);
}

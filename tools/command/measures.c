#include "measures.h"

#include <math.h>

static void cross(const double a[3], const double b[3], double out[3])
{
    for (int axis = 0; axis < 3; axis++)
        out[axis] = a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
}

// A `direction` of 1 turns from the body's frame to the world's, and -1 back.
static void rotate(const float rotation[4], uint32_t dimension, double direction, const float in[3],
                   double out[3])
{
    if (dimension == 2) {
        out[0] = rotation[0] * in[0] - direction * rotation[1] * in[1];
        out[1] = direction * rotation[1] * in[0] + rotation[0] * in[1];
        out[2] = in[2];
        return;
    }
    const double axis[3] = {direction * rotation[0], direction * rotation[1], direction * rotation[2]};
    double once[3], twice[3];
    cross(axis, (const double[3]){in[0], in[1], in[2]}, once);
    cross(axis, once, twice);
    for (int i = 0; i < 3; i++)
        out[i] = in[i] + 2 * (rotation[3] * once[i] + twice[i]);
}

static void add_body(energy *sum, const scene *stage, const scene_body *start, const world_body *body,
                     const abut_mass *mass)
{
    double spin[3], centre[3];
    rotate(body->rotation, stage->dimension, -1, body->spin, spin);
    rotate(body->rotation, stage->dimension, 1, mass->centre, centre);
    if (stage->dimension == 2)
        sum->kinetic += mass->inertia[0] * spin[2] * spin[2] / 2;
    for (int i = 0; i < 3; i++) {
        sum->kinetic += (double)mass->mass * body->velocity[i] * body->velocity[i] / 2;
        sum->potential -=
            (double)mass->mass * stage->gravity[i] * (body->position[i] - start->position[i] + centre[i]);
        for (int j = 0; j < 3 && stage->dimension == 3; j++)
            sum->kinetic += spin[i] * mass->inertia[3 * i + j] * spin[j] / 2;
    }
}

energy measure_energy(const scene *stage, const world *run)
{
    energy sum = {0};
    for (uint32_t id = 0; id < stage->body_count; id++) {
        world_body body = world_read_body(run, id);
        abut_mass mass = world_read_mass(run, id);
        if (!body.removed)
            add_body(&sum, stage, &stage->bodies[id], &body, &mass);
    }
    return sum;
}

abut_status measure_deepest_overlap(world *run, float *depth)
{
    const world_contact *contacts;
    uint32_t count;
    abut_status status = world_read_contacts(run, &contacts, &count);
    *depth = 0;
    for (uint32_t i = 0; i < count; i++)
        *depth = fmaxf(*depth, -contacts[i].separation);
    return status;
}

#include "measures.h"

#include "world/vectors.h"

static void add_body(energy *sum, const scene *stage, const scene_body *start, const world_body *body,
                     const abut_mass *mass)
{
    float spin[3], centre[3];
    rotate3(body->rotation, stage->dimension, TO_BODY, body->spin, spin);
    rotate3(body->rotation, stage->dimension, TO_WORLD, mass->centre, centre);
    if (stage->dimension == 2)
        sum->kinetic += (double)mass->inertia[0] * spin[2] * spin[2] / 2;
    for (int i = 0; i < 3; i++) {
        sum->kinetic += (double)mass->mass * body->velocity[i] * body->velocity[i] / 2;
        sum->potential -=
            (double)mass->mass * stage->gravity[i] * (body->position[i] - start->position[i] + centre[i]);
        for (int j = 0; j < 3 && stage->dimension == 3; j++)
            sum->kinetic += (double)spin[i] * mass->inertia[3 * i + j] * spin[j] / 2;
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

abut_status measure_deepest_overlap(world *run, overlap *deepest)
{
    const world_contact *contacts;
    uint32_t count;
    abut_status status = world_read_contacts(run, &contacts, &count);
    *deepest = (overlap){0};
    for (uint32_t i = 0; i < count; i++) {
        if (!(contacts[i].flags & ABUT_CONTACT_SENSOR) && -contacts[i].separation > deepest->depth)
            *deepest = (overlap){-contacts[i].separation, contacts[i].a, contacts[i].b};
    }
    return status;
}

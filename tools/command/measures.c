#include "measures.h"

#include "world/vectors.h"

static void add_body(energy *sum, const shown *source, const shown_body *own)
{
    const world_body *body = &own->state;
    const abut_mass *mass = &own->mass;
    float spin[3], centre[3];
    rotate3(body->rotation, source->dimension, TO_BODY, body->spin, spin);
    rotate3(body->rotation, source->dimension, TO_WORLD, mass->centre, centre);
    if (source->dimension == 2)
        sum->kinetic += (double)mass->inertia[0] * spin[2] * spin[2] / 2;
    for (int i = 0; i < 3; i++) {
        sum->kinetic += (double)mass->mass * body->velocity[i] * body->velocity[i] / 2;
        sum->potential -=
            (double)mass->mass * source->gravity[i] * (body->position[i] - own->start[i] + centre[i]);
        for (int j = 0; j < 3 && source->dimension == 3; j++)
            sum->kinetic += (double)spin[i] * mass->inertia[3 * i + j] * spin[j] / 2;
    }
}

energy measure_energy(const shown *source)
{
    energy sum = {0};
    for (uint32_t id = 0; id < source->body_count; id++) {
        const shown_body body = source->body(source, id);
        if (!body.state.removed)
            add_body(&sum, source, &body);
    }
    return sum;
}

abut_status measure_deepest_overlap(shown *source, overlap *deepest)
{
    const world_contact *contacts;
    uint32_t count;
    abut_status status = source->contacts(source, &contacts, &count);
    *deepest = (overlap){0};
    for (uint32_t i = 0; i < count; i++) {
        if (!(contacts[i].flags & ABUT_CONTACT_SENSOR) && -contacts[i].separation > deepest->depth)
            *deepest = (overlap){-contacts[i].separation, contacts[i].a, contacts[i].b};
    }
    return status;
}

// The collide stage, shared between the workers.
#include "state.h"

static void collide_blocks(const void *context, worker *worker, uint32_t begin, uint32_t end)
{
    abut_solver *solver = *(abut_solver *const *)context;
    solver->kernels->collide_slots(solver, worker, begin * TRIAGE_SLOTS,
                                   at_most(end * TRIAGE_SLOTS, solver->contacts.count));
}

// Stored impulses are those of one substep, so they follow its length.
static void rescale_impulses(abut_solver *solver)
{
    contacts *contacts = &solver->contacts;
    if (contacts->substep > 0 && contacts->substep != solver->step.h) {
        const float ratio = solver->step.h / contacts->substep;
        for (uint32_t slot = 1; slot < contacts->count; slot++)
            for (uint32_t i = 0; i < solver->dimension->impulse_floats; i++)
                record_of(solver, slot)[solver->dimension->impulses_at + i] *= ratio;
    }
    contacts->substep = solver->step.h;
}

void abut_collide_contacts(abut_solver *solver)
{
    rescale_impulses(solver);
    if (solver->bodies.stirred)
        abut_share(solver, collide_blocks, &solver,
                   (solver->contacts.count + TRIAGE_SLOTS - 1) / TRIAGE_SLOTS, 2);
}

// The changes that a scene makes to its world between ticks.
#include "state.h"

#include <string.h>

static void change_surface(world *run, body_solid *solid, const scene_action *action)
{
    abut_surface surface;
    memcpy(&surface, run->surfaces.keys + solid->surface * sizeof surface, sizeof surface);
    if (action->sets & SCENE_MASK)
        surface.mask = action->mask;
    if (action->sets & SCENE_FRICTION)
        surface.friction = action->friction;
    if (action->sets & SCENE_BELT)
        memcpy(surface.belt, action->belt, sizeof surface.belt);
    solid->surface = intern(&run->surfaces, &surface, sizeof surface);
}

static abut_status change_body(world *run, const scene_action *action)
{
    body_record *record = &run->bodies[action->body];
    size_t dimension = run->stage->dimension;
    if (record->removed && action->sets & SCENE_SPAWN && run->stage->bodies[action->body].late) {
        record->removed = false;
        run->body_count++;
    }
    if (record->removed)
        return ABUT_OK;
    if (action->sets & SCENE_REMOVE) {
        record->removed = run->rows.has_gaps = true;
        run->body_count--;
        return abut_remove(run->solver, action->body);
    }
    record->changed = run->has_changes = true;
    world_give_row(run, action->body);
    change_surface(run, &run->rows.solid[record->row], action);
    if (action->sets & SCENE_VELOCITY)
        world_set_velocity(run, record->row, action->velocity);
    if (action->sets & SCENE_SPIN)
        world_set_spin(run, record->row, action->spin);
    if (!(action->sets & SCENE_POSITION))
        return ABUT_OK;
    memcpy(run->rows.pose[record->row].position, action->position, dimension * sizeof(double));
    return abut_forget(run->solver, action->body);
}

abut_status world_act(world *run, const scene_action *action)
{
    if (action->sets & SCENE_DT)
        run->settings.dt = action->dt;
    if (action->sets & SCENE_SUBSTEPS)
        run->settings.substeps = action->substeps;
    return action->sets & SCENE_BODY_CHANGES ? change_body(run, action) : ABUT_OK;
}

abut_status world_apply_due_actions(world *run)
{
    abut_status status = ABUT_OK;
    while (status == ABUT_OK && run->next_action < run->stage->action_count &&
           run->actions[run->next_action]->tick <= run->ticks)
        status = world_act(run, run->actions[run->next_action++]);
    return status;
}

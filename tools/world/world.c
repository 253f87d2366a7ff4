// Making and freeing a world, and reading what it holds.
#include "array.h"
#include "state.h"

#include <abut/abut2.h>
#include <abut/abut3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static abut_status create_solver(world *run, const abut_options *given)
{
    const scene *stage = run->stage;
    abut_options options = given ? *given : (abut_options){0};
    options.size = sizeof options;
    options.length_unit = stage->length_unit;
    abut_status status = (stage->dimension == 2 ? abut2_create : abut3_create)(&options, &run->solver);
    if (status == ABUT_OK)
        status = abut_default_tick(run->solver, &run->settings, sizeof run->settings);
    run->settings.dt = stage->dt;
    run->settings.substeps = stage->substeps;
    run->settings.contact_hertz = stage->contact_hertz;
    run->settings.sleep = run->settings.keep_bodies = stage->sleep;
    run->settings.soft_stacks = stage->soft_stacks;
    run->settings.borrow_inertia = stage->borrow_inertia;
    memcpy(run->settings.gravity, stage->gravity, sizeof stage->gravity);
    return status;
}

static void make_surfaces(world *run)
{
    abut_surface surface = {0};
    abut_default_surface(run->solver, &surface, sizeof surface);
    const float usual_threshold = surface.restitution_threshold;
    for (uint32_t id = 0; id < run->stage->body_count; id++) {
        const scene_body *body = &run->stage->bodies[id];
        surface.category = body->category;
        surface.mask = body->mask;
        surface.group = body->group;
        surface.sensor = body->sensor;
        surface.restitution_threshold =
            body->restitution_threshold < 0 ? usual_threshold : body->restitution_threshold;
        surface.friction = body->friction;
        surface.restitution = body->restitution;
        surface.rolling_resistance = body->rolling_resistance;
        memcpy(surface.belt, body->belt, sizeof surface.belt);
        run->rows.solid[id].surface = intern(&run->surfaces, &surface, sizeof surface);
    }
}

world *world_create(const scene *stage, const abut_options *options, scene_error *error)
{
    world *run = array_make(1, sizeof *run);
    run->stage = stage;
    run->bodies = array_make(stage->body_count, sizeof *run->bodies);
    run->masses = array_make(stage->body_count, sizeof *run->masses);
    abut_status status = create_solver(run, options);
    if (status != ABUT_OK)
        snprintf(error->text, sizeof error->text, "cannot make a solver: %s", abut_status_text(status));
    if (status != ABUT_OK || !world_make_shapes(run, error)) {
        world_destroy(run);
        return NULL;
    }
    world_make_rows(run);
    make_surfaces(run);
    world_make_joints(run);
    run->actions = scene_sort_actions(stage);
    return run;
}

void world_destroy(world *run)
{
    if (!run)
        return;
    void *arrays[] = {run->bodies,   run->masses,        run->shapes,        run->actions,
                      run->contacts, run->joints.chosen, run->joints.reports};
    for (size_t i = 0; i < ARRAY_LENGTH(arrays); i++)
        free(arrays[i]);
    world_free_rows(&run->rows);
    intern_free(&run->surfaces);
    abut_destroy(run->solver);
    free(run);
}

abut_solver *world_solver(const world *run) { return run->solver; }

abut_tick *world_settings(world *run) { return &run->settings; }

uint32_t world_ticks(const world *run) { return run->ticks; }

uint32_t world_body_count(const world *run) { return run->body_count; }

abut_counters world_counters(const world *run)
{
    abut_counters counters = {.size = sizeof counters};
    abut_read_counters(run->solver, &counters);
    return counters;
}

abut_search_counters world_search_counters(const world *run) { return run->search; }

abut_mass world_read_mass(const world *run, uint32_t id) { return run->masses[id]; }

abut_shape world_read_shape(const world *run, uint32_t index) { return run->shapes[index]; }

world_simplified world_read_simplified(const world *run) { return run->simplified; }

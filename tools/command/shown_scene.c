#include "shown_scene.h"

#include "outline.h"
#include "world/array.h"
#include "world/intern.h"

#include <stdlib.h>
#include <string.h>

static shown_body body_of(const shown *source, uint32_t id)
{
    const shown_scene *own = (const shown_scene *)source;
    const scene_body *start = &own->stage->bodies[id];
    return (shown_body){world_read_body(own->run, id), id, start->type == ABUT_DYNAMIC,
                        world_read_mass(own->run, id), start->position};
}

static uint32_t number_of(const shown *source, uint64_t id)
{
    (void)source;
    return (uint32_t)id;
}

static abut_status contacts_of(shown *source, const world_contact **contacts, uint32_t *count)
{
    return world_read_contacts(((shown_scene *)source)->run, contacts, count);
}

static void write_outline(const shown *source, FILE *out)
{
    const scene *stage = ((const shown_scene *)source)->stage;
    const world *run = ((const shown_scene *)source)->run;
    intern_table handles = {0};
    uint32_t *sources = array_make(stage->shape_count, sizeof *sources); // a scene's shape for each handle
    fputs("\"bodies\":[", out);
    for (uint32_t id = 0; id < stage->body_count; id++) {
        const scene_body *body = &stage->bodies[id];
        char digits[SCENE_INDEX_DIGITS];
        open_body(out, id, scene_body_name(stage, id, digits), world_read_mass(run, id).mass, body->type,
                  body->sensor);
        for (uint32_t i = 0; i < body->shape_count; i++) {
            abut_shape shape = world_read_shape(run, body->first_shape + i);
            uint32_t number = intern(&handles, &shape, sizeof shape);
            sources[number] = body->first_shape + i;
            fprintf(out, "%s%u", i ? "," : "", (unsigned)number);
        }
        fputs("]}", out);
    }
    fputs("],\"shapes\":[", out);
    for (uint32_t i = 0; i < handles.count; i++) {
        const scene_shape *shape = &stage->shapes[sources[i]];
        if (scene_shape_is_convex(shape->kind)) {
            convex_outline own =
                read_convex(world_solver(run), stage->dimension, world_read_shape(run, sources[i]));
            write_convex(out, i, scene_shape_name(shape->kind), &own);
        } else {
            write_surface(out, i, stage->dimension, shape);
        }
    }
    fputs("],\"joints\":[", out);
    for (uint32_t i = 0; i < stage->joint_count; i++)
        write_joint(out, i, &stage->joints[i]);
    putc(']', out);
    intern_free(&handles);
    free(sources);
}

void follow_scene(shown_scene *source)
{
    source->shown.tick = world_ticks(source->run);
    source->shown.dt = world_settings(source->run)->dt;
    source->shown.sleep = source->stage->sleep && source->shown.tick > 0;
}

shown_scene show_scene(const scene *stage, world *run)
{
    shown_scene source = {{.dimension = stage->dimension,
                           .body_count = stage->body_count,
                           .ticks = stage->ticks,
                           .length_unit = stage->length_unit,
                           .solver = world_solver(run),
                           .body = body_of,
                           .body_number = number_of,
                           .joint_number = number_of,
                           .contacts = contacts_of,
                           .write_outline = write_outline},
                          stage,
                          run};
    memcpy(source.shown.gravity, stage->gravity, sizeof stage->gravity);
    follow_scene(&source);
    return source;
}

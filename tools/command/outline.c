#include "outline.h"

#include "blocks.h"
#include "json.h"
#include "world/array.h"
#include "world/intern.h"

#include <abut/abut2.h>
#include <abut/abut3.h>
#include <stdlib.h>

// As the library holds it, so the page shows what collides.
static void write_convex(FILE *out, const abut_solver *solver, uint32_t dimension, abut_shape shape)
{
    float vertices[3 * ABUT3_MAX_VERTICES], radius = 0;
    uint32_t triangles[6 * ABUT3_MAX_VERTICES], vertex_count = 0, triangle_count = 0;
    if (dimension == 2)
        abut2_read_shape(solver, shape, vertices, &vertex_count, &radius);
    else
        abut3_read_shape(solver, shape, vertices, &vertex_count, triangles, &triangle_count, &radius);
    write_float(out, ",\"radius\":", radius);
    write_floats(out, ",\"vertices\":", vertices, (size_t)vertex_count * dimension);
    fputs(",\"triangles\":[", out);
    for (uint32_t i = 0; i < 3 * triangle_count; i++)
        fprintf(out, "%s%u", i ? "," : "", (unsigned)triangles[i]);
    putc(']', out);
}

// In binary, since it may have millions of triangles.
static void write_surface(FILE *out, const scene *stage, const scene_shape *shape)
{
    block data = {.stage = stage};
    block_of_surface(&data, shape);
    fprintf(out, ",\"rowLength\":%u,\"surface\":\"", (unsigned)shape->row_length);
    block_write_base64(&data, out);
    putc('"', out);
    free(data.bytes);
}

void write_outline(FILE *out, const scene *stage, const world *run)
{
    intern_table handles = {0};
    uint32_t *sources = array_make(stage->shape_count, sizeof *sources); // a scene's shape for each handle
    fputs("\"bodies\":[", out);
    for (uint32_t id = 0; id < stage->body_count; id++) {
        const scene_body *body = &stage->bodies[id];
        write_name(out, id ? ",{\"name\":" : "{\"name\":", stage, id);
        write_float(out, ",\"mass\":", world_read_mass(run, id).mass);
        fprintf(out, "%s,\"type\":%d,\"shapes\":[", body->sensor ? ",\"sensor\":true" : "", (int)body->type);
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
        write_text(out, i ? ",{\"kind\":" : "{\"kind\":", scene_shape_name(shape->kind));
        if (scene_shape_is_convex(shape->kind))
            write_convex(out, world_solver(run), stage->dimension, world_read_shape(run, sources[i]));
        else
            write_surface(out, stage, shape);
        putc('}', out);
    }
    fputs("],\"joints\":[", out);
    for (uint32_t i = 0; i < stage->joint_count; i++) {
        const scene_joint *joint = &stage->joints[i];
        fprintf(out, "%s{\"bodies\":[%u,%u]", i ? "," : "", (unsigned)joint->body[0],
                (unsigned)joint->body[1]);
        write_floats(out, ",\"anchors\":[", joint->anchor[0], 3);
        write_floats(out, ",", joint->anchor[1], 3);
        fputs("]}", out);
    }
    putc(']', out);
    intern_free(&handles);
    free(sources);
}

#include "outline.h"

#include "json.h"
#include "world/intern.h"

#include <abut/abut2.h>
#include <abut/abut3.h>
#include <abut/composites.h>
#include <string.h>

// As the library holds it, so the page shows what collides.
static void write_shape(FILE *out, const abut_solver *solver, uint32_t dimension, abut_shape shape)
{
    float vertices[3 * ABUT3_MAX_VERTICES], radius = 0;
    uint32_t triangles[6 * ABUT3_MAX_VERTICES], vertex_count = 0, triangle_count = 0;
    if (dimension == 2)
        abut2_read_shape(solver, shape, vertices, &vertex_count, &radius);
    else
        abut3_read_shape(solver, shape, vertices, &vertex_count, triangles, &triangle_count, &radius);
    write_float(out, "{\"radius\":", radius);
    write_floats(out, ",\"vertices\":", vertices, (size_t)vertex_count * dimension);
    fputs(",\"triangles\":[", out);
    for (uint32_t i = 0; i < 3 * triangle_count; i++)
        fprintf(out, "%s%u", i ? "," : "", (unsigned)triangles[i]);
    fputs("]}", out);
}

void write_outline(FILE *out, const scene *stage, const world *run)
{
    intern_table used = {0};
    fputs("\"bodies\":[", out);
    for (uint32_t id = 0; id < stage->body_count; id++) {
        const scene_body *body = &stage->bodies[id];
        write_name(out, id ? ",{\"name\":" : "{\"name\":", stage, id);
        write_float(out, ",\"mass\":", world_read_mass(run, id).mass);
        fprintf(out, ",\"type\":%d,\"shapes\":[", (int)stage->bodies[id].type);
        for (uint32_t i = 0; i < body->shape_count; i++) {
            abut_shape whole = world_read_shape(run, body->first_shape + i), shape = whole;
            uint32_t count = 0;
            abut_count_leaves(world_solver(run), whole, &count);
            for (uint32_t leaf = 0; leaf < count; leaf++) {
                if (!scene_shape_is_convex(stage->shapes[body->first_shape + i].kind))
                    abut_create_leaf(world_solver(run), whole, leaf, &shape, NULL);
                fprintf(out, "%s%u", i || leaf ? "," : "", (unsigned)intern(&used, &shape, sizeof shape));
            }
        }
        fputs("]}", out);
    }
    fputs("],\"shapes\":[", out);
    for (uint32_t i = 0; i < used.count; i++) {
        abut_shape shape;
        memcpy(&shape, used.keys + i * sizeof shape, sizeof shape);
        fputs(i ? "," : "", out);
        write_shape(out, world_solver(run), stage->dimension, shape);
    }
    putc(']', out);
    intern_free(&used);
}

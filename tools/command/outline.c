#include "outline.h"

#include "blocks.h"
#include "json.h"

#include <abut/abut2.h>
#include <stdlib.h>

convex_outline read_convex(const abut_solver *solver, uint32_t dimension, abut_shape shape)
{
    convex_outline own = {.dimension = dimension};
    if (dimension == 2)
        abut2_read_shape(solver, shape, own.vertices, &own.vertex_count, &own.radius);
    else
        abut3_read_shape(solver, shape, own.vertices, &own.vertex_count, own.triangles, &own.triangle_count,
                         &own.radius);
    return own;
}

void open_body(FILE *out, uint32_t index, const char *name, float mass, abut_body_type type, bool sensor)
{
    write_text(out, index ? ",{\"name\":" : "{\"name\":", name);
    write_float(out, ",\"mass\":", mass);
    fprintf(out, "%s,\"type\":%d,\"shapes\":[", sensor ? ",\"sensor\":true" : "", (int)type);
}

void write_convex(FILE *out, uint32_t index, const char *kind, const convex_outline *own)
{
    write_text(out, index ? ",{\"kind\":" : "{\"kind\":", kind);
    write_float(out, ",\"radius\":", own->radius);
    write_floats(out, ",\"vertices\":", own->vertices, (size_t)own->vertex_count * own->dimension);
    fputs(",\"triangles\":[", out);
    for (uint32_t i = 0; i < 3 * own->triangle_count; i++)
        fprintf(out, "%s%u", i ? "," : "", (unsigned)own->triangles[i]);
    fputs("]}", out);
}

// In binary, since it may have millions of triangles.
void write_surface(FILE *out, uint32_t index, uint32_t dimension, const scene_shape *shape)
{
    block data = {.dimension = dimension};
    block_of_surface(&data, shape);
    write_text(out, index ? ",{\"kind\":" : "{\"kind\":", scene_shape_name(shape->kind));
    fprintf(out, ",\"rowLength\":%u,\"surface\":\"", (unsigned)shape->row_length);
    block_write_base64(&data, out);
    fputs("\"}", out);
    free(data.bytes);
}

void write_joint(FILE *out, uint32_t index, const scene_joint *joint)
{
    fprintf(out, "%s{\"bodies\":[%u,%u]", index ? "," : "", (unsigned)joint->body[0],
            (unsigned)joint->body[1]);
    write_floats(out, ",\"anchors\":[", joint->anchor[0], 3);
    write_floats(out, ",", joint->anchor[1], 3);
    fputs("]}", out);
}

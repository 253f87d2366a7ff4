#include "place.h"
#include "cooked_leaf.h"

void abut3_box_shape(const shape *base, boxed_shape *boxed) { box_shape3(base, boxed); }

static void scale_floats(float *values, uint32_t count, float scale)
{
    for (uint32_t i = 0; i < count; i++)
        values[i] *= scale;
}

static void scale_block(vector_block *block, float scale)
{
    scale_floats(block->x, HULL_BLOCK, scale);
    scale_floats(block->y, HULL_BLOCK, scale);
    scale_floats(block->z, HULL_BLOCK, scale);
}

static void *array_of(hull3 *hull, hull_array array) { return (uint8_t *)hull + hull->start[array]; }

static void scale_hull(hull3 *hull, float scale)
{
    vector_block *vertices = (void *)(hull + 1);
    face_block *faces = array_of(hull, HULL_FACES);
    edge_block *edges = array_of(hull, HULL_EDGES);
    hull_corner *corners = array_of(hull, HULL_CORNERS);
    hull_plane *planes = array_of(hull, HULL_PLANES);
    for (int i = 0; i < HULL_BLOCKS(hull->vertex_count); i++)
        scale_block(&vertices[i], scale);
    for (int i = 0; i < HULL_BLOCKS(hull->face_count); i++)
        scale_floats(faces[i].offset, HULL_BLOCK, scale);
    for (int i = 0; i < HULL_BLOCKS(hull->edge_count); i++) {
        scale_block(&edges[i].tail, scale);
        scale_block(&edges[i].span, scale);
    }
    for (int i = 0; i < hull->vertex_count; i++)
        scale_floats(corners[i].at, 3, scale);
    for (int i = 0; i < hull->face_count; i++)
        planes[i].offset *= scale;
}

static void scale_shape(shape *copy, float scale)
{
    copy->radius *= scale;
    copy->reach *= scale;
    copy->thickness *= scale;
    switch ((shape_kind3)copy->kind) {
    case SPHERE3:
    case CAPSULE3:
        break;
    case BOX3:
    case ROUNDED_BOX3:
        scale_floats(((box3 *)copy)->half, 3, scale);
        break;
    case HULL3:
    case ROUNDED_HULL3:
        scale_hull((hull3 *)copy, scale);
        break;
    case FRUSTUM3: {
        frustum3 *frustum = (frustum3 *)copy;
        frustum->bottom *= scale;
        frustum->top *= scale;
        frustum->bottom_radius *= scale;
        frustum->top_radius *= scale;
        break;
    }
    case TRIANGLE3:
        for (uint32_t i = 0; i < 3; i++) {
            ((triangle3 *)copy)->corner[i].x *= scale;
            ((triangle3 *)copy)->corner[i].y *= scale;
        }
        break;
    }
}

void abut3_place_shape(shape *copy, const placement *where)
{
    shape3 *frame = (shape3 *)copy;
    placement own = {.scale = 1};
    memcpy(own.position, copy->centre, sizeof own.position);
    memcpy(own.rotation, frame->rotation, sizeof own.rotation);
    own = abut_chain_placements(3, where, &own);
    memcpy(copy->centre, own.position, sizeof own.position);
    memcpy(frame->rotation, own.rotation, sizeof own.rotation);
    if (where->scale != 1)
        scale_shape(copy, where->scale);
}

void abut3_place_cooked_leaf(const cooked_shape *cooked, uint32_t leaf, const placement *where, shape *made)
{
    abut3_cooked_leaf(cooked, leaf, where, (triangle3 *)made);
}

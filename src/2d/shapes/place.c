#include "place.h"
#include "cooked_leaf.h"
#include "point.h"

void abut2_box_shape(const shape *base, boxed_shape *boxed) { box_shape2(base, boxed); }

static void turn_and_scale(float vector[2], point2 turn, double scale)
{
    point_store(vector, point_scale(scale, point_rotate(turn, point_of(vector))));
}

void abut2_place_shape(shape *copy, const placement *where)
{
    shape2 *whole = (shape2 *)copy;
    const float scale = where->scale;
    const point2 turn = point_scale(1 / point_length(point_of(where->rotation)), point_of(where->rotation));
    point_store(copy->centre, point_add(point_of(where->position),
                                        point_scale(scale, point_rotate(turn, point_of(copy->centre)))));
    copy->reach *= scale;
    whole->summary.radius = copy->radius *= scale;
    whole->summary.thickness = copy->thickness *= scale;
    turn_and_scale(whole->box.half_extents, (point2){1, 0}, scale);
    turn_and_scale(whole->box.rotation, turn, 1);
    for (uint32_t i = 0; i < (copy->kind == SHAPE2_POLYGON ? ABUT2_MAX_VERTICES : whole->summary.count);
         i++) {
        turn_and_scale(whole->corners[i].vertex, turn, scale);
        turn_and_scale(whole->corners[i].normal, turn, 1);
    }
    for (uint32_t end = 0; copy->kind == SHAPE2_CHAIN && end < 2; end++) {
        turn_and_scale(whole->chain.seams[end].limit, turn, 1);
        whole->chain.seams[end].overhang *= scale;
    }
}

void abut2_place_cooked_leaf(const cooked_shape *cooked, uint32_t leaf, const placement *where, shape *made)
{
    shape2 segment;
    abut2_cooked_leaf(cooked, leaf, where, &segment);
    memcpy(made, &segment, CHAIN2_BYTES);
}

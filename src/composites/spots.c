#include "spots.h"
#include "shapes/tree.h"
#include "tuning/physics.h"

// It is grown so that points which make a narrow base are one spot.
static item_box box_of_points(const dimension *dimension, const float *record, uint32_t side, float margin)
{
    float base[3], offset[3];
    item_box box = {{0}, {0}};
    for (uint32_t i = 1; i < dimension->max_points && record[dimension->separation_at + i] < NO_POINT; i++) {
        read_vector(dimension, record + dimension->offset_at[i], offset);
        grow_box(&box, offset, offset);
    }
    read_vector(dimension, record + dimension->base_at[side], base);
    const float grown = margin + NARROW_PATCH / 2 * sqrtf(dot(base, base));
    for (size_t axis = 0; axis < 3; axis++) {
        box.lower[axis] += base[axis] - grown;
        box.upper[axis] += base[axis] + grown;
    }
    return box;
}

static bool boxes_meet(const item_box *a, const item_box *b)
{
    bool meet = true;
    for (size_t axis = 0; axis < 3; axis++)
        meet &= (a->lower[axis] <= b->upper[axis]) & (b->lower[axis] <= a->upper[axis]);
    return meet;
}

void abut_find_spots(const merge_view *view, const pair_motion *motion, const uint32_t *slots, uint32_t count,
                     uint8_t *spot)
{
    const float resting = PATCH_REST_SLOPS * view->params->slop;
    memset(spot, 0, count);
    if (dot(motion->velocity, motion->velocity) > resting * resting)
        return;
    // A spot that has joined an earlier one is left with an empty box.
    item_box boxes[MOST_SPOTS];
    uint8_t joined[MOST_SPOTS], spot_count = 0;
    for (size_t i = 0; i < count; i++) {
        const item_box own = box_of_points(view->env->dimension, record_of(view->contacts, slots[i]),
                                           motion->side, view->params->margin);
        uint8_t first = 0;
        while (first < spot_count && !boxes_meet(&boxes[first], &own))
            first++;
        if (first == MOST_SPOTS) {
            memset(spot, 0, count);
            return;
        }
        if (first == spot_count) {
            boxes[spot_count++] = own;
            joined[first] = first;
        }
        spot[i] = first;
        grow_box(&boxes[first], own.lower, own.upper);
        for (size_t other = first + 1U; other < spot_count; other++)
            if (boxes_meet(&boxes[other], &own)) {
                grow_box(&boxes[first], boxes[other].lower, boxes[other].upper);
                boxes[other] = empty_box();
                joined[other] = first;
            }
    }
    for (size_t i = 0; i < spot_count; i++)
        joined[i] = joined[joined[i]];
    for (size_t i = 0; i < count; i++)
        spot[i] = joined[spot[i]];
}

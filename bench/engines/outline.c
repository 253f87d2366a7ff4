#include "outline.h"

static outline_point moved(const scene_shape *shape, const float point[3])
{
    const float *offset = shape->offset;
    return (outline_point){point[0] + offset[0], point[1] + offset[1], point[2] + offset[2]};
}

static outline_point listed(const scene_shape *shape, uint32_t index)
{
    return moved(shape, shape->points + 3 * (size_t)index);
}

static outline_point beyond(outline_point end, outline_point inner)
{
    return (outline_point){2 * end.x - inner.x, 2 * end.y - inner.y, 0};
}

static outline_point chain_point(const scene_shape *shape, uint32_t index)
{
    uint32_t count = shape->point_count;
    outline_point first = listed(shape, 0), last = listed(shape, count - 1);
    bool loop = count > 3 && first.x == last.x && first.y == last.y;
    if (index == 0)
        return loop ? listed(shape, 1) : beyond(last, listed(shape, count - 2));
    if (index > count)
        return loop ? listed(shape, count - 2) : beyond(first, listed(shape, 1));
    return listed(shape, count - index);
}

uint32_t outline_count(const scene_shape *shape)
{
    switch (shape->kind) {
    case SCENE_BALL:
        return 1;
    case SCENE_CAPSULE:
        return 2;
    case SCENE_BOX:
        return 4;
    case SCENE_CHAIN:
        return shape->point_count + 2;
    default:
        return shape->point_count;
    }
}

outline_point outline_at(const scene_shape *shape, uint32_t index)
{
    const float *half = shape->half;
    switch (shape->kind) {
    case SCENE_BALL:
        return moved(shape, (const float[3]){0});
    case SCENE_CAPSULE:
        return moved(shape, index ? shape->to : shape->from);
    case SCENE_BOX:
        return moved(shape, (const float[3]){index & 1 ? half[0] : -half[0], index & 2 ? half[1] : -half[1]});
    case SCENE_CHAIN:
        return chain_point(shape, index);
    default:
        return listed(shape, index);
    }
}

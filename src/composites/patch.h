// Makes one manifold from those of several leaves.
#ifndef ABUT_COMPOSITES_PATCH_H
#define ABUT_COMPOSITES_PATCH_H

#include "merge.h"

// Of a body pair, in the world's axes. 2D is the plane z = 0.
typedef struct pair_motion {
    float velocity[3]; // of B's centre of mass against A's
    float spin[2][3];
    // A manifold that was swept or recycled has its anchors from another time, so those of several do not
    // agree on where the centres of mass are. A patch's points keep their anchors on this side.
    uint32_t side;
} pair_motion;

// From any of the pair's contacts. The side is the dynamic body, or of two the one with the shorter anchors.
static inline pair_motion motion_of(const bodies *bodies, const uint32_t row[2], const float *record)
{
    const dimension *dimension = bodies->env->dimension;
    const float *a = bodies->velocity.items + (size_t)row[0] * dimension->motion_floats,
                *b = bodies->velocity.items + (size_t)row[1] * dimension->motion_floats;
    const bool dynamic[2] = {is_dynamic(bodies->flags.items[row[0]]),
                             is_dynamic(bodies->flags.items[row[1]])};
    const uint32_t side = dynamic[0] != dynamic[1]
                              ? dynamic[1]
                              : squared_length(record + dimension->base_at[1], dimension->axes) <
                                    squared_length(record + dimension->base_at[0], dimension->axes);
    if (dimension->axes == 2)
        return (pair_motion){{b[0] - a[0], b[1] - a[1], 0}, {{0, 0, a[2]}, {0, 0, b[2]}}, side};
    return (pair_motion){
        {b[0] - a[0], b[1] - a[1], b[2] - a[2]}, {{a[4], a[5], a[6]}, {b[4], b[5], b[6]}}, side};
}

static inline void read_vector(const dimension *dimension, const float *from, float vector[3])
{
    vector[0] = from[0];
    vector[1] = from[1];
    vector[2] = dimension->axes == 3 ? from[2] : 0;
}

// Of B against A, at the first point of a contact's record.
static inline void relative_velocity(const dimension *dimension, const pair_motion *motion,
                                     const float *record, float velocity[3])
{
    float base[3], swing[2][3];
    for (uint32_t side = 0; side < 2; side++) {
        read_vector(dimension, record + dimension->base_at[side], base);
        cross(motion->spin[side], base, swing[side]);
    }
    for (uint32_t axis = 0; axis < 3; axis++)
        velocity[axis] = motion->velocity[axis] + (swing[1][axis] - swing[0][axis]);
}

// A point of one of the members.
typedef struct patch_point {
    float position[3]; // from the first member's first point
    float separation;
    float across[2]; // the position in the patch's plane
    float least;     // its least separation within the tick, if the bodies keep their velocities
    float worth;     // 1 if it touches by then, and less the wider its gap
    float impulse;
    uint32_t member, index;
} patch_point;

// Fills the patch's record and the members' `point`. Gives the flags that the record calls for in the
// leader's state, whose colour this is. `points` is room for all the members'.
uint32_t abut_make_patch(const merge_view *view, const pair_motion *motion, member *members, uint32_t count,
                         uint32_t colour, patch_point *points, float *record);

#endif

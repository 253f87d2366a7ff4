// From the tick's bodies to proxies.
#ifndef ABUT_FINDER_INTAKE_H
#define ABUT_FINDER_INTAKE_H

#include "kernels.h"

typedef struct row_list {
    uint32_t *row, count;
} row_list;

// given.c: refuses a body whose shape or surface does not exist.
abut_status abut_check_colliders(const finder_view *view, const abut_search *search);
// Follows the bodies that the caller gave. `reshaped` has room for all, and takes those that were at rest and
// have another shape than they had.
abut_status abut_take_rows(const finder_view *view, row_list *reshaped, uint32_t *with_proxies);
// Copies the state of up to PROXY_BLOCK proxies from their rows, and puts those that are used into a block.
void abut_stage_proxies(const finder_view *view, const uint32_t *list, uint32_t count, proxy_block *block);

// Leaves both as they are for a body that is static or has no row. 2D's spin is about z.
INLINE void copy_motion(const body_set *now, proxy_tag tag, float velocity[3], float spin[3], size_t axes)
{
    const size_t turn_axes = 2 * axes - 3;
    if (tag.row == NONE || !(tag.state & (PROXY_DYNAMIC | PROXY_KINEMATIC)))
        return;
    memcpy(velocity, now->field[FIELD_VELOCITY].items + tag.row * axes, axes * sizeof(float));
    memcpy(spin + 3 - turn_axes, now->field[FIELD_SPIN].items + tag.row * turn_axes,
           turn_axes * sizeof(float));
}

// intake.c: makes and ends proxies, decides which are live, and lists as due all that are or that have
// changed.
abut_status abut_take_bodies(const finder_view *view, row_list *reshaped, scope scratch);

#endif

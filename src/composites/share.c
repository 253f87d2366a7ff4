#include "share.h"
#include "contacts/asleep.h"
#include "contacts/state.h"

static void swap_floats(float *a, float *b, size_t count)
{
    float held[MAX_RECORD_FLOATS];
    memcpy(held, a, count * sizeof *a);
    memcpy(a, b, count * sizeof *a);
    memcpy(b, held, count * sizeof *a);
}

void abut_lend_patches(const merge_view *view)
{
    const dimension *dimension = view->env->dimension;
    merges *merges = view->merges;
    for (size_t i = 0; !merges->lent && i < merges->patch_count; i++)
        swap_floats(record_to_fill(view->contacts, merges->patches.items[i].leader),
                    patch_record(merges, dimension, i), dimension->record_floats);
    merges->lent = merges->unshared = true;
}

void abut_return_manifolds(const merge_view *view)
{
    const dimension *dimension = view->env->dimension;
    merges *merges = view->merges;
    for (size_t i = 0; merges->lent && i < merges->patch_count; i++) {
        float *record = record_to_fill(view->contacts, merges->patches.items[i].leader),
              *own = patch_record(merges, dimension, i);
        memcpy(own + dimension->impulses_at, record + dimension->impulses_at,
               dimension->impulse_floats * sizeof *own);
        swap_floats(record, own, dimension->record_floats);
    }
    merges->lent = false;
}

void abut_cancel_patches(const merge_view *view)
{
    abut_return_manifolds(view);
    view->merges->unshared = false;
}

// Writes the impulses of a member's own points. Gives its part of all of them, or of none all to the leader.
static float take_share(const member *member, bool leads, uint32_t points, const float *impulse, float *own)
{
    float load = 0, all = 0;
    for (uint32_t i = 0; i < points; i++) {
        own[i] = member->point[i] == NO_PATCH_POINT ? 0 : impulse[member->point[i]];
        load += own[i];
        all += impulse[i];
    }
    return all > 0 ? load / all : (float)leads;
}

void abut_share_impulses(const merge_view *view)
{
    const dimension *dimension = view->env->dimension;
    merges *merges = view->merges;
    abut_return_manifolds(view);
    for (uint32_t index = 0; merges->unshared && index < merges->patch_count; index++) {
        const patch *patch = &merges->patches.items[index];
        float impulses[MAX_RECORD_FLOATS];
        memcpy(impulses, record_of(view->contacts, patch->leader) + dimension->impulses_at,
               dimension->impulse_floats * sizeof *impulses);
        for (const member *member = merges->members.items + patch->first;
             member < merges->members.items + patch->first + patch->count; member++) {
            float *own = record_to_fill(view->contacts, member->slot) + dimension->impulses_at;
            const float share =
                take_share(member, member->slot == patch->leader, dimension->max_points, impulses, own);
            for (uint32_t i = dimension->max_points; i < dimension->impulse_floats; i++)
                own[i] = share * impulses[i] + 0;
        }
    }
    merges->unshared = false;
}

bool abut_share_loads(const merge_view *view, const patch *patch, const float impulse[MAX_POINTS],
                      float *loads)
{
    const member *members = view->merges->members.items + patch->first;
    bool toggled = false;
    for (const member *member = members; member < members + patch->count; member++) {
        const contact_head *head = &view->contacts->head.items[member->slot];
        float own[MAX_POINTS] = {0};
        (void)take_share(member, false, view->env->dimension->max_points, impulse, own);
        loads[head->pair] = (own[0] + own[1]) + (own[2] + own[3]);
        const bool touches =
            loads[head->pair] > 0 || least_separation_of(view->contacts, member->slot) <=
                                         (member->touched ? 2.0f : 1.0f) * view->params->slop;
        if (touches != ((head->state & CONTACT_TOUCHING) != 0))
            toggle_touching(view->contacts, member->slot);
        toggled |= touches != member->touched;
    }
    return toggled;
}

void abut_note_sleeping_members(const merge_view *view)
{
    for (size_t i = 0; i < view->merges->member_count; i++)
        if (is_contact_asleep(view->contacts, view->bodies, view->merges->members.items[i].slot))
            abut_note_sleeping_contact(view->contacts, view->merges->members.items[i].slot);
}

void abut_view_share(const dimension *dimension, const member *member, bool leads, const manifold_view *patch,
                     manifold_view *own)
{
    const float share =
        take_share(member, leads, dimension->max_points, patch->total.normal, own->total.normal);
    uint32_t point = 0;
    while (point < dimension->max_points && member->point[point] == NO_PATCH_POINT)
        point++;
    for (uint32_t axis = 0; axis < 3; axis++) {
        // Its points that were solved have the patch's anchors.
        for (uint32_t side = 0; side < 2 && point < dimension->max_points; side++)
            own->base[side][axis] = patch->base[side][axis] +
                                    (patch->offset[member->point[point]][axis] - own->offset[point][axis]);
        own->normal[axis] = patch->normal[axis];
        own->total.friction[axis] = share * patch->total.friction[axis] + 0;
        own->total.rolling[axis] = share * patch->total.rolling[axis] + 0;
    }
    const uint32_t side = dot(own->base[1], own->base[1]) < dot(own->base[0], own->base[0]);
    for (uint32_t axis = 0; axis < 3; axis++)
        own->friction_offset[axis] =
            patch->base[side][axis] - own->base[side][axis] + patch->friction_offset[axis];
    own->total.twist = share * patch->total.twist + 0;
    own->friction_gap = patch->friction_gap;
}

// Flush tiles are one surface, but each is clipped alone, so a body can meet the side or the corner of the
// next one. A tile that lies wholly behind the plane of another's contact can only be reached across that
// plane. Where it is flush with the plane, its contact takes the plane's normal.
//
// A shape may touch thousands of tiles, but they lie in few planes. So each contact is compared only with a
// bounded list of planes, and the work is linear in the number of contacts.
#include "collide.h"
#include "contacts/list_slots.h"
#include "tile_contact.h"
#include "tuning/turning.h"

#define NOT_HIDDEN 1e30f

// A body deep in a tile that does not carry it may be passing through a one-way platform.
static bool can_hide(const collide_view *view, const tile_contact *plane)
{
    const dimension *dimension = view->env->dimension;
    return plane->separation >= -view->params->margin || plane->recycled ||
           !(head_of(view, plane)->state & CONTACT_MATCHED) ||
           !all_within(record_of(view->contacts, plane->slot) + dimension->impulses_at, dimension->max_points,
                       0);
}

typedef struct seam_plane {
    const tile_contact *contact;
    float top; // of its own tile, along its normal
} seam_plane;

static seam_plane plane_of(const collide_view *view, const tile_contact *contact)
{
    return (seam_plane){contact, abut_top_of_tile(view, contact, contact->normal)};
}

// How far `tile` is from flush with `plane`, or NOT_HIDDEN.
static float unevenness(const collide_view *view, seam_plane plane, const tile_contact *tile)
{
    const float height = fabsf(abut_top_of_tile(view, tile, plane.contact->normal) - plane.top);
    const float flush = FLUSH_SLACKS * record_of(view->contacts, tile->slot)[view->env->dimension->slack_at];
    return height <= flush + pitch_allowance(view, plane.contact) ? height : NOT_HIDDEN;
}

// Of two that are each behind the other, the truer plane stays.
static bool hides(const collide_view *view, seam_plane plane, const tile_contact *tile)
{
    if (tile->recycled || squared_turn(plane.contact, tile) < SAME_NORMALS)
        return false;
    // A face at a shallow angle to the plane is part of the surface itself.
    if (tile->on_face && dot(plane.contact->normal, tile->normal) > VALLEY_NORMALS)
        return false;
    const float height = unevenness(view, plane, tile);
    return height < NOT_HIDDEN &&
           (!can_hide(view, tile) || height < unevenness(view, plane_of(view, tile), plane.contact));
}

static const tile_contact *nearest_candidate(const collide_view *view, const tile_contact *all,
                                             uint32_t first)
{
    const tile_contact *nearest = NULL;
    for (const tile_contact *own = &all[first]; own != all; own = &all[own->next])
        if (own->candidate && (!nearest || abut_is_nearer_tile(view, own, nearest)))
            nearest = own;
    return nearest;
}

// Lists planes from the nearest on, leaving out each that repeats a listed one or is hidden by one. Uneven
// tiles have many parallel planes, which must not crowd out a wall beside them.
static uint32_t list_planes(const collide_view *view, tile_contact *all, uint32_t first, seam_plane *planes)
{
    uint32_t count = 0;
    for (; count < MOST_SEAM_PLANES; count++) {
        const tile_contact *nearest = nearest_candidate(view, all, first);
        if (!nearest)
            break;
        uint32_t parallel = 1;
        for (uint32_t i = 0; i < count; i++)
            parallel += squared_turn(planes[i].contact, nearest) < SAME_NORMALS;
        planes[count] = plane_of(view, nearest);
        for (tile_contact *own = &all[first]; own != all; own = &all[own->next]) {
            if (!own->candidate || own == nearest)
                own->candidate = false;
            else if (squared_turn(nearest, own) < SAME_NORMALS)
                own->candidate = parallel < MOST_PARALLEL_SEAM_PLANES &&
                                 unevenness(view, planes[count], own) == NOT_HIDDEN;
            else
                own->candidate = !hides(view, planes[count], own);
        }
    }
    return count;
}

// The first of the planes that hides a tile, or null.
static const tile_contact *find_hider(const collide_view *view, const seam_plane *planes, uint32_t count,
                                      const tile_contact *tile)
{
    for (uint32_t i = 0; i < count; i++)
        if (hides(view, planes[i], tile))
            return planes[i].contact;
    return NULL;
}

// For the contacts of one convex shape.
static void smooth_part(const collide_view *view, tile_contact *all, uint32_t first)
{
    seam_plane planes[MOST_SEAM_PLANES], exposed[MOST_SEAM_PLANES];
    abut_smooth_valleys(view, all, first);
    const uint32_t count = list_planes(view, all, first, planes);
    uint32_t exposed_count = 0;
    // A listed plane may itself be hidden, by one that is farther away.
    for (uint32_t i = 0; i < count; i++)
        if (!find_hider(view, planes + i + 1, count - i - 1, planes[i].contact))
            exposed[exposed_count++] = planes[i];
    for (const tile_contact *own = &all[first]; own != all; own = &all[own->next]) {
        const tile_contact *hider = find_hider(view, exposed, exposed_count, own);
        if (hider)
            abut_turn_tile_contact(view, hider, own, NO_POINT);
    }
}

// Splits a body's `count` contacts into a list for each of its parts, in a hash table of twice that size.
static void smooth_body(const collide_view *view, tile_contact *all, uint32_t first, uint32_t count,
                        uint32_t *lists)
{
    const contact_info *infos = view->contacts->info.items;
    const uint32_t size = 2 * count;
    memset(lists, 0, size * sizeof *lists);
    for (uint32_t own = first, next = 0; own; own = next) {
        const uint32_t part = infos[all[own].slot].part[all[own].side];
        uint32_t at = (uint32_t)((uint64_t)(part * 0x9e3779b1U) * size >> 32);
        while (lists[at] && infos[all[lists[at]].slot].part[all[lists[at]].side] != part)
            at = at + 1 < size ? at + 1 : 0;
        next = all[own].next;
        all[own].next = lists[at];
        lists[at] = own;
    }
    for (uint32_t i = 0; i < size; i++)
        if (lists[i] && all[lists[i]].next)
            smooth_part(view, all, lists[i]);
}

// Gives the number of contacts, or 0 if none can turn: all are recycled, or all normals are alike.
static uint32_t read_planes(const collide_view *view, tile_contact *all, uint32_t first)
{
    uint32_t count = 0;
    bool recycled = true, alike = true;
    for (tile_contact *own = &all[first]; own != all; own = &all[own->next], count++) {
        const float *normal = record_of(view->contacts, own->slot);
        own->separation = least_separation_of(view->contacts, own->slot);
        own->recycled = head_of(view, own)->state & CONTACT_RECYCLED;
        own->candidate = can_hide(view, own);
        for (uint32_t axis = 0; axis < view->env->dimension->axes; axis++)
            own->normal[axis] = own->side ? normal[axis] + 0 : 0 - normal[axis];
        recycled &= own->recycled;
        // Within less than half the distance from one, they are within it from each other.
        alike &= squared_turn(own, &all[first]) < SAME_NORMALS / 5;
    }
    return recycled || alike ? 0 : count;
}

abut_status abut_smooth_seams(const collide_view *view, scope scratch)
{
    const uint32_t tested = CONTACT_ON_TILE | CONTACT_KEPT | CONTACT_GIVEN | CONTACT_OFF | CONTACT_SENSOR;
    uint32_t *slots = NULL, *lists = NULL, *first = NULL; // `first` is by row
    tile_contact *all = NULL;
    TRY(TAKE(&scratch, slots, view->contacts->count));
    const uint32_t count =
        1 + view->contacts->scans->list_by_state(view->contacts, tested, CONTACT_ON_TILE, slots);
    TRY(TAKE_ZEROED(&scratch, first, view->bodies->now->count));
    TRY(TAKE(&scratch, all, count));
    TRY(TAKE(&scratch, lists, 2 * (uint64_t)count));
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t *row = view->contacts->head.items[slots[i - 1]].row;
        all[i] = (tile_contact){.slot = slots[i - 1], .side = is_dynamic(view->bodies->flags.items[row[1]])};
        uint32_t *latest = &first[row[all[i].side]];
        all[i].next = *latest;
        *latest = i;
    }
    for (uint32_t i = 1; i < count; i++)
        if (all[i].next && first[head_of(view, &all[i])->row[all[i].side]] == i) {
            const uint32_t own_count = read_planes(view, all, i);
            if (own_count)
                smooth_body(view, all, i, own_count, lists);
        }
    return ABUT_OK;
}

// Tiles that meet at a concave angle, as in a loop or at the foot of a ramp. A body's true path bends with
// them, but a sweep's is straight, and runs through one tile into the edge or the side of the next. That edge
// lies behind the face of the tile before it, so it cannot be reached. The contact takes the normal of its
// own tile's face instead, and that face may in turn hide the edge of a third tile.
#include "contacts/manifold_view.h"
#include "tile_contact.h"
#include "tuning/turning.h"

// A copy of a contact, with the normal of its tile's face that looks most along a direction.
static bool find_face(const collide_view *view, const tile_contact *tile, const float direction[3],
                      tile_contact *face)
{
    const contact_head *head = head_of(view, tile);
    *face = *tile;
    return view->shapes->geometry->face(shape_on(view, head, 1 - tile->side),
                                        frame_of(view->bodies, head->row[1 - tile->side]), direction,
                                        face->normal);
}

// From the body's centre of mass to the tile's.
static void find_tile_centre(const collide_view *view, const tile_contact *tile, float centre[3])
{
    const uint32_t *row = head_of(view, tile)->row;
    const size_t axes = view->env->dimension->axes, at = view->env->dimension->rotation_floats;
    const size_t body = row[tile->side], own = row[1 - tile->side];
    const double *position = view->bodies->now->position.items;
    for (size_t axis = 0; axis < axes; axis++)
        centre[axis] =
            (float)(position[own * axes + axis] - position[body * axes + axis] +
                    frame_of(view->bodies, own)[at + axis] - frame_of(view->bodies, body)[at + axis]);
}

// Whether the face begins behind the plane of `before`, above some point of its tile's contact.
static bool begins_behind(const collide_view *view, const tile_contact *before, float top,
                          const tile_contact *tile, const tile_contact *face)
{
    const float face_top = abut_top_of_tile(view, tile, face->normal),
                cosine = dot(face->normal, before->normal);
    const float lip =
        lesser(view->params->slop, VALLEY_LIP * shape_on(view, head_of(view, tile), tile->side)->thickness);
    float centre[3] = {0};
    manifold_view points = {0};
    find_tile_centre(view, tile, centre);
    view->contacts->unpack(record_of(view->contacts, tile->slot), NULL, &points);
    for (uint32_t i = 0; i < points.count; i++) {
        float at[3];
        for (uint32_t axis = 0; axis < 3; axis++)
            at[axis] = centre[axis] + points.base[1 - tile->side][axis] + points.offset[i][axis] -
                       tile->separation / 2 * tile->normal[axis];
        const float height = dot(at, before->normal) + cosine * (face_top - dot(at, face->normal));
        if (height <= top + lip)
            return true;
    }
    return false;
}

// A turned manifold is only an estimate, so it must be one that is too fast to be recycled.
static bool may_turn(const collide_view *view, const tile_contact *tile)
{
    return !tile->settled && head_of(view, tile)->state & CONTACT_STALE;
}

// Turns the contacts with the tiles that rise from the face of `before`.
static void turn_rising(const collide_view *view, tile_contact *all, uint32_t first,
                        const tile_contact *before)
{
    const float top = abut_top_of_tile(view, before, before->normal);
    for (tile_contact *own = &all[first]; own != all; own = &all[own->next]) {
        tile_contact face;
        if (own->on_face && dot(own->normal, before->normal) >= VALLEY_NORMALS) {
            own->settled |= squared_turn(own, before) < SAME_NORMALS;
            continue;
        }
        if (!may_turn(view, own) || !find_face(view, own, before->normal, &face) ||
            squared_turn(&face, own) < SAME_NORMALS || squared_turn(&face, before) < SAME_NORMALS ||
            dot(face.normal, before->normal) < VALLEY_NORMALS ||
            !begins_behind(view, before, top, own, &face))
            continue;
        face.separation = lesser(before->separation, 0);
        // A swept contact's points have turned with the body, and may seem higher than they are.
        if (!abut_turn_tile_contact(view, &face, own, abut_height_over_tile(view, own, face.normal)))
            continue;
        memcpy(own->normal, face.normal, sizeof own->normal);
        own->separation = least_separation_of(view->contacts, own->slot);
        own->on_face = true;
    }
}

void abut_smooth_valleys(const collide_view *view, tile_contact *all, uint32_t first)
{
    bool any = false;
    for (tile_contact *own = &all[first]; own != all; own = &all[own->next])
        any |= may_turn(view, own);
    if (!any)
        return;
    for (tile_contact *own = &all[first]; own != all; own = &all[own->next]) {
        tile_contact face;
        own->on_face = own->candidate && find_face(view, own, own->normal, &face) &&
                       squared_turn(&face, own) < SAME_NORMALS;
    }
    for (uint32_t round = 0; round < MOST_VALLEY_FACES; round++) {
        tile_contact *nearest = NULL;
        for (tile_contact *own = &all[first]; own != all; own = &all[own->next])
            if (own->on_face && !own->settled && (!nearest || abut_is_nearer_tile(view, own, nearest)))
                nearest = own;
        if (!nearest)
            return;
        nearest->settled = true;
        turn_rising(view, all, first, nearest);
    }
}

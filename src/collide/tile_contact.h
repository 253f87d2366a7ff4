// The contacts of a convex shape with the tiles under it, as the smoothing of seams sees them.
#ifndef ABUT_COLLIDE_TILE_CONTACT_H
#define ABUT_COLLIDE_TILE_CONTACT_H

#include "base/vector.h"
#include "kernels.h"
#include "tuning/physics.h"

// A contact between a body and a solid non-dynamic shape.
typedef struct tile_contact {
    uint32_t slot, side;   // the body's side
    uint32_t next;         // the index of the next one in its list, or 0
    bool recycled;         // so it keeps its normal
    bool candidate;        // for the list of planes
    bool on_face, settled; // it has a face's normal; it has been tried as the near side of a valley
    float normal[3];       // towards the body
    float separation;
} tile_contact;

static inline const contact_head *head_of(const collide_view *view, const tile_contact *contact)
{
    return &view->contacts->head.items[contact->slot];
}

static inline const shape *shape_on(const collide_view *view, const contact_head *head, uint32_t side)
{
    const uint32_t submitted = side ^ ((head->state & CONTACT_FLIPPED) != 0);
    return entry_of(view->shapes, view->pairs->shape[submitted].items[head->pair])->shape;
}

// A body that has sunk also pitches, and the plane of its contact may pitch with it.
static inline float pitch_allowance(const collide_view *view, const tile_contact *plane)
{
    return PITCH_DEPTHS * lesser(greater(-plane->separation, 0), view->params->margin);
}

static inline float squared_turn(const tile_contact *a, const tile_contact *b)
{
    const float turn[3] = {a->normal[0] - b->normal[0], a->normal[1] - b->normal[1],
                           a->normal[2] - b->normal[2]};
    return dot(turn, turn);
}

// The top of a contact's tile along a direction, from the body's centre of mass.
float abut_top_of_tile(const collide_view *view, const tile_contact *contact, const float direction[3]);

// How far the body's shape is above that top.
float abut_height_over_tile(const collide_view *view, const tile_contact *contact, const float normal[3]);

// Gives a tile's contact the plane's normal, with the same points of the body's core. It is left as it is if
// they are too far behind that plane. Their least separation becomes at most `height`.
bool abut_turn_tile_contact(const collide_view *view, const tile_contact *plane, const tile_contact *tile,
                            float height);

// An order that depends on no slot.
bool abut_is_nearer_tile(const collide_view *view, const tile_contact *a, const tile_contact *b);

// valleys.c. Here, and wherever they are passed on, `all` is indexed from 1 and `first` starts a list in it.
void abut_smooth_valleys(const collide_view *view, tile_contact *all, uint32_t first);

#endif

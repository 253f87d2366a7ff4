#include "save.h"
#include "record.h"
#include "snapshot/format2.h"

void abut2_save_manifold(const float *floats, uint8_t *to)
{
    const record2 *record = (const record2 *)floats;
    PUT_FIELD(to, saved_manifold2, normal, record->normal);
    PUT_FIELD(to, saved_manifold2, separation, record->separation);
    PUT_FIELD(to, saved_manifold2, impulse, record->impulse);
    PUT_FIELD(to, saved_manifold2, friction, record->friction);
    PUT_FIELD(to, saved_manifold2, rolling, record->rolling);
    PUT_FIELD(to, saved_manifold2, drift, record->drift);
    PUT_FIELD(to, saved_manifold2, turn_a, record->turn_a);
    PUT_FIELD(to, saved_manifold2, turn_b, record->turn_b);
    PUT_FIELD(to, saved_manifold2, closing, record->closing);
    PUT_FIELD(to, saved_manifold2, anchor_a, record->base_a);
    PUT_FIELD(to, saved_manifold2, anchor_b, record->base_b);
    PUT_FIELD(to, saved_manifold2, offset, record->span);
    PUT_FIELD(to, saved_manifold2, feature, record->feature);
}

void abut2_load_manifold(const uint8_t *from, float *floats)
{
    record2 *record = (record2 *)floats;
    GET_FIELD(from, saved_manifold2, normal, record->normal);
    GET_FIELD(from, saved_manifold2, separation, record->separation);
    GET_FIELD(from, saved_manifold2, impulse, record->impulse);
    GET_FIELD(from, saved_manifold2, friction, record->friction);
    GET_FIELD(from, saved_manifold2, rolling, record->rolling);
    GET_FIELD(from, saved_manifold2, drift, record->drift);
    GET_FIELD(from, saved_manifold2, turn_a, record->turn_a);
    GET_FIELD(from, saved_manifold2, turn_b, record->turn_b);
    GET_FIELD(from, saved_manifold2, closing, record->closing);
    GET_FIELD(from, saved_manifold2, anchor_a, record->base_a);
    GET_FIELD(from, saved_manifold2, anchor_b, record->base_b);
    GET_FIELD(from, saved_manifold2, offset, record->span);
    GET_FIELD(from, saved_manifold2, feature, record->feature);
}

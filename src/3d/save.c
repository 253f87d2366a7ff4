#include "save.h"
#include "record.h"
#include "snapshot/format2.h"

void abut3_save_manifold(const float *floats, uint8_t *to)
{
    const record3 *record = (const record3 *)floats;
    PUT_FIELD(to, saved_manifold3, normal, record->normal);
    PUT_FIELD(to, saved_manifold3, separation, record->separation);
    PUT_FIELD(to, saved_manifold3, impulse, record->impulse);
    PUT_FIELD(to, saved_manifold3, friction, record->friction);
    PUT_FIELD(to, saved_manifold3, rolling, record->rolling);
    PUT_FIELD(to, saved_manifold3, drift, record->drift);
    PUT_FIELD(to, saved_manifold3, turn_a, record->turn_a);
    PUT_FIELD(to, saved_manifold3, turn_b, record->turn_b);
    PUT_FIELD(to, saved_manifold3, closing, record->closing);
    PUT_FIELD(to, saved_manifold3, anchor_a, record->base_a);
    PUT_FIELD(to, saved_manifold3, anchor_b, record->base_b);
    PUT_FIELD(to, saved_manifold3, twist, record->twist);
    PUT_FIELD(to, saved_manifold3, feature[0], record->first_feature);
    PUT_FIELD(to, saved_manifold3, offset[0], record->others[0].offset);
    PUT_FIELD(to, saved_manifold3, feature[1], record->others[0].feature);
    PUT_FIELD(to, saved_manifold3, offset[1], record->others[1].offset);
    PUT_FIELD(to, saved_manifold3, feature[2], record->others[1].feature);
    PUT_FIELD(to, saved_manifold3, offset[2], record->others[2].offset);
    PUT_FIELD(to, saved_manifold3, feature[3], record->others[2].feature);
}

void abut3_load_manifold(const uint8_t *from, float *floats)
{
    record3 *record = (record3 *)floats;
    GET_FIELD(from, saved_manifold3, normal, record->normal);
    GET_FIELD(from, saved_manifold3, separation, record->separation);
    GET_FIELD(from, saved_manifold3, impulse, record->impulse);
    GET_FIELD(from, saved_manifold3, friction, record->friction);
    GET_FIELD(from, saved_manifold3, rolling, record->rolling);
    GET_FIELD(from, saved_manifold3, drift, record->drift);
    GET_FIELD(from, saved_manifold3, turn_a, record->turn_a);
    GET_FIELD(from, saved_manifold3, turn_b, record->turn_b);
    GET_FIELD(from, saved_manifold3, closing, record->closing);
    GET_FIELD(from, saved_manifold3, anchor_a, record->base_a);
    GET_FIELD(from, saved_manifold3, anchor_b, record->base_b);
    GET_FIELD(from, saved_manifold3, twist, record->twist);
    GET_FIELD(from, saved_manifold3, feature[0], record->first_feature);
    GET_FIELD(from, saved_manifold3, offset[0], record->others[0].offset);
    GET_FIELD(from, saved_manifold3, feature[1], record->others[0].feature);
    GET_FIELD(from, saved_manifold3, offset[1], record->others[1].offset);
    GET_FIELD(from, saved_manifold3, feature[2], record->others[1].feature);
    GET_FIELD(from, saved_manifold3, offset[2], record->others[2].offset);
    GET_FIELD(from, saved_manifold3, feature[3], record->others[2].feature);
}

void abut3_save_gap(const float *floats, uint8_t *to)
{
    const record3 *record = (const record3 *)floats;
    PUT_FIELD(to, saved_gap, normal, record->drift);
    PUT_FIELD(to, saved_gap, arm[0], record->base_a);
    PUT_FIELD(to, saved_gap, arm[1], record->base_b);
}

void abut3_load_gap(const uint8_t *from, float *floats)
{
    record3 *record = (record3 *)floats;
    GET_FIELD(from, saved_gap, normal, record->drift);
    GET_FIELD(from, saved_gap, arm[0], record->base_a);
    GET_FIELD(from, saved_gap, arm[1], record->base_b);
}

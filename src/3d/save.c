#include "save.h"
#include "record.h"
#include "snapshot/format2.h"

void abut3_save_manifold(const float *floats, uint8_t *to)
{
    record3 record;
    saved_manifold3 saved;
    memcpy(&record, floats, sizeof record);
    COPY_FIELD(saved.normal, record.normal);
    COPY_FIELD(saved.separation, record.separation);
    COPY_FIELD(saved.impulse, record.impulse);
    COPY_FIELD(saved.friction, record.friction);
    COPY_FIELD(saved.rolling, record.rolling);
    COPY_FIELD(saved.drift, record.drift);
    COPY_FIELD(saved.turn_a, record.turn_a);
    COPY_FIELD(saved.turn_b, record.turn_b);
    COPY_FIELD(saved.closing, record.closing);
    COPY_FIELD(saved.anchor_a, record.base_a);
    COPY_FIELD(saved.anchor_b, record.base_b);
    COPY_FIELD(saved.twist, record.twist);
    COPY_FIELD(saved.feature[0], record.first_feature);
    for (size_t i = 0; i < 3; i++) {
        COPY_FIELD(saved.offset[i], record.others[i].offset);
        COPY_FIELD(saved.feature[i + 1], record.others[i].feature);
    }
    memcpy(to, &saved, sizeof saved);
}

void abut3_load_manifold(const uint8_t *from, float *floats)
{
    record3 record;
    saved_manifold3 saved;
    memcpy(&record, floats, sizeof record);
    memcpy(&saved, from, sizeof saved);
    COPY_FIELD(record.normal, saved.normal);
    COPY_FIELD(record.separation, saved.separation);
    COPY_FIELD(record.impulse, saved.impulse);
    COPY_FIELD(record.friction, saved.friction);
    COPY_FIELD(record.rolling, saved.rolling);
    COPY_FIELD(record.drift, saved.drift);
    COPY_FIELD(record.turn_a, saved.turn_a);
    COPY_FIELD(record.turn_b, saved.turn_b);
    COPY_FIELD(record.closing, saved.closing);
    COPY_FIELD(record.base_a, saved.anchor_a);
    COPY_FIELD(record.base_b, saved.anchor_b);
    COPY_FIELD(record.twist, saved.twist);
    COPY_FIELD(record.first_feature, saved.feature[0]);
    for (size_t i = 0; i < 3; i++) {
        COPY_FIELD(record.others[i].offset, saved.offset[i]);
        COPY_FIELD(record.others[i].feature, saved.feature[i + 1]);
    }
    memcpy(floats, &record, sizeof record);
}

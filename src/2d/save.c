#include "save.h"
#include "record.h"
#include "snapshot/format2.h"

void abut2_save_manifold(const float *floats, uint8_t *to)
{
    record2 record;
    saved_manifold2 saved;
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
    COPY_FIELD(saved.offset, record.span);
    COPY_FIELD(saved.feature, record.feature);
    memcpy(to, &saved, sizeof saved);
}

void abut2_load_manifold(const uint8_t *from, float *floats)
{
    record2 record;
    saved_manifold2 saved;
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
    COPY_FIELD(record.span, saved.offset);
    COPY_FIELD(record.feature, saved.feature);
    memcpy(floats, &record, sizeof record);
}

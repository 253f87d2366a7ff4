#include "readings.h"

#include <stdlib.h>

abut_reports report_columns(const rig *r, report *reports, bool with_impulses)
{
#define OUT(member, format) (abut_output){member, sizeof *reports, format}
    report_point *points = reports->points;
    abut_reports all = {.size = sizeof all,
                        .id_a = OUT(&reports->id[0], ABUT_64_BIT),
                        .id_b = OUT(&reports->id[1], ABUT_64_BIT),
                        .row_a = OUT(&reports->row[0], 0),
                        .row_b = OUT(&reports->row[1], 0),
                        .part_a = OUT(&reports->part[0], 0),
                        .part_b = OUT(&reports->part[1], 0),
                        .flags = OUT(&reports->flags, 0),
                        .colour = OUT(&reports->colour, 0),
                        .word = OUT(&reports->word, ABUT_64_BIT),
                        .friction = OUT(&reports->friction, 0),
                        .restitution = OUT(&reports->restitution, 0),
                        .restitution_threshold = OUT(&reports->restitution_threshold, 0),
                        .rolling_resistance = OUT(&reports->rolling_resistance, 0),
                        .point_count = OUT(&reports->point_count, 0),
                        .normal = OUT(reports->normal, 0),
                        .separation = OUT(&reports->separation, 0),
                        .last_friction_impulse = OUT(reports->last_friction_impulse, 0),
                        .point_position = OUT(points->position, ABUT_DOUBLE),
                        .point_anchor_a = OUT(points->anchor[0], 0),
                        .point_anchor_b = OUT(points->anchor[1], 0),
                        .point_separation = OUT(&points->separation, 0),
                        .point_last_impulse = OUT(&points->last_impulse, 0),
                        .point_feature = OUT(&points->feature, 0),
                        .point_matched = OUT(&points->matched, 0),
                        .point_stride = sizeof *points};
    if (with_impulses) {
        all.normal_impulse = OUT(&reports->normal_impulse, 0);
        all.friction_impulse = OUT(reports->friction_impulse, 0);
        all.twist_impulse = OUT(&reports->twist_impulse, 0);
        all.rolling_impulse = OUT(AXIAL(r, reports->rolling_impulse), 0);
        all.friction_point = OUT(reports->friction_point, ABUT_DOUBLE);
        all.friction_anchor_a = OUT(reports->friction_anchor[0], 0);
        all.friction_anchor_b = OUT(reports->friction_anchor[1], 0);
        all.point_speed = OUT(&points->speed, 0);
        all.point_impulse = OUT(&points->impulse, 0);
    }
    return all;
#undef OUT
}

abut_counters rig_counters(const rig *r)
{
    abut_counters counters = {.size = sizeof counters};
    (void)abut_read_counters(r->solver, &counters);
    return counters;
}

static uint64_t hash_reports(const rig *r)
{
    uint64_t sum = 0;
    for (uint32_t i = 0, count = rig_counters(r).reports; i < count; i++) {
        report read = {0};
        abut_reports columns = report_columns(r, &read, r->tick.reports & ABUT_REPORT_HITS);
        (void)abut_read_reports(r->solver, i, &columns, 1);
        columns.flip = (abut_column){.data = &(uint32_t){read.id[0] > read.id[1]}};
        (void)abut_read_reports(r->solver, i, &columns, 1);
        sum += hash_bytes(1, &read, offsetof(report, row));
    }
    return sum;
}

uint64_t rig_hash_events(const rig *r, uint64_t hash)
{
    abut_event event;
    for (uint32_t i = 0, count = rig_counters(r).events; i < count; i++)
        if (abut_read_events(r->solver, i, &event, sizeof event, 1) == ABUT_OK) {
            const uint64_t facts[] = {event.id_a + event.id_b, event.kind, event.sensor};
            hash = hash_bytes(hash_bytes(hash, facts, sizeof facts), &event.speed, sizeof event.speed);
        }
    return hash;
}

uint64_t rig_hash_readings(const rig *r)
{
    uint64_t hash = rig_hash_events(r, hash_reports(r));
    for (const body *b = r->bodies; b < r->bodies + r->count; b++) {
        abut_body_contact contacts[4];
        uint32_t count = 0;
        if (!b->absent && b->row != ABUT_NO_INDEX)
            (void)abut_read_body_contacts(r->solver, b->row, contacts, sizeof *contacts, 4, &count);
        for (uint32_t i = 0; i < count && i < 4; i++) {
            contacts[i].other_row = contacts[i].report = contacts[i].flip = 0;
            hash = hash_bytes(hash, &contacts[i], sizeof *contacts);
        }
    }
    return hash;
}

uint8_t *rig_save(const rig *r, size_t *bytes)
{
    if (abut_save(r->solver, NULL, 0, bytes) != ABUT_OK)
        return NULL;
    uint8_t *snapshot = malloc(*bytes);
    if (!snapshot || abut_save(r->solver, snapshot, *bytes, bytes) != ABUT_OK)
        abort();
    return snapshot;
}

// Contact reports. Each column costs nothing unless it is asked for.
#include "reports.h"

abut_status abut_check_selection(const abut_solver *solver, const abut_column *index, uint32_t first,
                                 uint32_t count)
{
    if (!index->data)
        return abut_check_range(solver, "reports", first, count, report_count(solver));
    for (uint32_t done = 0; done < count; done += at_most(count - done, REPORT_BLOCK)) {
        const span block = packed(done, at_most(count - done, REPORT_BLOCK), 1);
        uint32_t chosen[REPORT_BLOCK];
        (void)abut_read_integers(index, block, 0, chosen);
        for (uint32_t i = 0; i < block.count; i++)
            TRY(abut_check_range(solver, "reports", chosen[i], 1, report_count(solver)));
    }
    return ABUT_OK;
}

void abut_select_reports(const abut_solver *solver, const abut_column *index, uint32_t first, span span,
                         report_block *block)
{
    block->first = span.first;
    block->count = span.count;
    memset(block->flip, 0, span.count * sizeof *block->flip);
    const uint32_t *slots = solver->pairs.slot.items;
    if (index->data)
        (void)abut_read_integers(index, span, 0, block->index);
    else
        for (size_t i = 0; i < span.count; i++)
            block->index[i] = first + span.first + (uint32_t)i;
    if (is_paused(solver))
        memset(block->slot, 0, span.count * sizeof *block->slot);
    else if (!index->data)
        memcpy(block->slot, slots + first + span.first, span.count * sizeof *block->slot);
    else
        for (size_t i = 0; i < span.count; i++)
            block->slot[i] = slots[block->index[i]];
}

static void write_side(const abut_solver *solver, const report_block *block, uint32_t side,
                       const abut_output *const out[3])
{
    if (!out[0]->data && !out[1]->data && !out[2]->data)
        return;
    uint64_t id[REPORT_BLOCK];
    uint32_t row[REPORT_BLOCK], part[REPORT_BLOCK];
    for (uint32_t i = 0; i < block->count; i++) {
        const uint32_t slot = block->slot[i], own = side ^ first_side(solver, block, i);
        row[i] =
            slot ? solver->contacts.head.items[slot].row[own] : solver->pairs.row[own].items[block->index[i]];
        part[i] = slot ? solver->contacts.link.items[slot].part[own]
                       : part_of(&solver->pairs, own, block->index[i]);
        id[i] = solver->bodies.now->id.items[row[i]];
    }
    const span span = packed(block->first, block->count, 1);
    abut_write_wide_integers(out[0], span, id);
    abut_write_integers(out[1], span, row);
    abut_write_integers(out[2], span, part);
}

static uint32_t flags_of(const abut_solver *solver, uint32_t slot)
{
    const uint32_t state = solver->contacts.head.items[slot].state;
    return (state & CONTACT_TOUCHING ? ABUT_CONTACT_TOUCHING : 0U) |
           (state & CONTACT_SENSOR ? ABUT_CONTACT_SENSOR : 0U) |
           (state & CONTACT_OFF ? ABUT_CONTACT_OFF : 0U) |
           (state & CONTACT_RECYCLED ? ABUT_CONTACT_RECYCLED : 0U) |
           (abut_contact_is_asleep(solver, slot) ? ABUT_CONTACT_ASLEEP : 0U);
}

static uint32_t colour_of(const abut_solver *solver, uint32_t slot)
{
    const uint32_t colour =
        (solver->contacts.head.items[slot].state & CONTACT_COLOUR) >> CONTACT_COLOUR_SHIFT;
    return colour ? colour - 1 : ABUT_NO_COLOUR;
}

static uint32_t point_count_of(const abut_solver *solver, uint32_t slot)
{
    const float *separation = record_of(solver, slot) + solver->dimension->separation_at;
    uint32_t count = 0;
    for (uint32_t i = 0; i < solver->dimension->max_points; i++)
        count += separation[i] < NO_POINT;
    return count;
}

// `ignored` is the value for a pair that has no contact.
INLINE void write_integers(const abut_solver *solver, const report_block *block, const abut_output *output,
                           uint32_t (*value_of)(const abut_solver *, uint32_t), uint32_t ignored)
{
    uint32_t values[REPORT_BLOCK];
    if (!output->data)
        return;
    for (uint32_t i = 0; i < block->count; i++)
        values[i] = block->slot[i] ? value_of(solver, block->slot[i]) : ignored;
    abut_write_integers(output, packed(block->first, block->count, 1), values);
}

static void write_materials(const abut_solver *solver, const abut_reports *reports, const report_block *block)
{
    if (!(reports->friction.data || reports->restitution.data || reports->restitution_threshold.data ||
          reports->rolling_resistance.data || reports->word.data))
        return;
    material materials[REPORT_BLOCK];
    uint64_t words[REPORT_BLOCK];
    for (uint32_t i = 0; i < block->count; i++) {
        const uint32_t slot = block->slot[i];
        // cppcheck-suppress unreadVariable ; read through pointers to its fields
        materials[i] = slot ? solver->contacts.link.items[slot].material : (material){0};
        words[i] = slot && solver->contacts.word.items ? solver->contacts.word.items[slot] : 0;
    }
    const span one_value = {block->first, block->count, 1, 4};
    abut_write_floats(&reports->friction, one_value, &materials->friction);
    abut_write_floats(&reports->restitution, one_value, &materials->restitution);
    abut_write_floats(&reports->restitution_threshold, one_value, &materials->restitution_threshold);
    abut_write_floats(&reports->rolling_resistance, one_value, &materials->rolling_resistance);
    abut_write_wide_integers(&reports->word, packed(block->first, block->count, 1), words);
}

static void write_geometry(const abut_solver *solver, const abut_reports *reports, const report_block *block)
{
    if (!reports->normal.data && !reports->separation.data)
        return;
    const uint32_t axes = solver->dimension->axes;
    float normal[REPORT_BLOCK][3], least[REPORT_BLOCK];
    for (uint32_t i = 0; i < block->count; i++) {
        const uint32_t slot = block->slot[i];
        const bool points = slot && solver->contacts.head.items[slot].state & CONTACT_POINTS;
        const float sign = first_side(solver, block, i) ? -1.0f : 1.0f;
        least[i] = points ? abut_least_separation(solver, slot) : 0;
        for (uint32_t axis = 0; axis < axes; axis++)
            normal[i][axis] = points ? sign * record_of(solver, slot)[axis] + 0.0f : 0;
    }
    abut_write_floats(&reports->normal, (span){block->first, block->count, axes, 3}, normal[0]);
    abut_write_floats(&reports->separation, packed(block->first, block->count, 1), least);
}

static void write_block(const abut_solver *solver, const abut_reports *reports, const report_block *block)
{
    write_side(solver, block, 0,
               (const abut_output *const[]){&reports->id_a, &reports->row_a, &reports->part_a});
    write_side(solver, block, 1,
               (const abut_output *const[]){&reports->id_b, &reports->row_b, &reports->part_b});
    write_integers(solver, block, &reports->flags, flags_of, ABUT_CONTACT_IGNORED);
    write_integers(solver, block, &reports->colour, colour_of, ABUT_NO_COLOUR);
    write_integers(solver, block, &reports->point_count, point_count_of, 0);
    write_materials(solver, reports, block);
    write_geometry(solver, reports, block);
    if (reports->normal_impulse.data) {
        float loads[REPORT_BLOCK];
        abut_read_loads(solver, block->index, block->count, loads);
        abut_write_floats(&reports->normal_impulse, packed(block->first, block->count, 1), loads);
    }
    if (abut_wants_details(reports))
        abut_write_details(solver, reports, block);
}

static abut_status check_impulses(const abut_solver *solver, const abut_reports *reports)
{
    const bool asked =
        reports->normal_impulse.data || reports->friction_impulse.data || reports->twist_impulse.data ||
        reports->rolling_impulse.data || reports->friction_point.data || reports->friction_anchor_a.data ||
        reports->friction_anchor_b.data || reports->point_speed.data || reports->point_impulse.data;
    if (asked && !(solver->stage == STAGE_DONE && wants(solver, ABUT_REPORT_IMPULSES)))
        return abut_fail(
            solver, ABUT_BAD_ORDER,
            "the impulses in abut_reports need a finished tick that asked for ABUT_REPORT_IMPULSES");
    return ABUT_OK;
}

static abut_status read_reports(const abut_solver *solver, uint32_t first, const abut_reports *given,
                                uint32_t count)
{
#define OUT(field, kind) RULE(abut_reports, field, kind, OUTPUT)
    static const column_rule rules[] = {RULE(abut_reports, index, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        RULE(abut_reports, flip, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        OUT(id_a, COLUMN_INTEGER),
                                        OUT(id_b, COLUMN_INTEGER),
                                        OUT(row_a, COLUMN_INTEGER),
                                        OUT(row_b, COLUMN_INTEGER),
                                        OUT(part_a, COLUMN_INTEGER),
                                        OUT(part_b, COLUMN_INTEGER),
                                        OUT(flags, COLUMN_INTEGER),
                                        OUT(colour, COLUMN_INTEGER),
                                        OUT(word, COLUMN_INTEGER),
                                        OUT(friction, COLUMN_NUMBER),
                                        OUT(restitution, COLUMN_NUMBER),
                                        OUT(restitution_threshold, COLUMN_NUMBER),
                                        OUT(rolling_resistance, COLUMN_NUMBER),
                                        OUT(point_count, COLUMN_INTEGER),
                                        OUT(normal, COLUMN_VECTOR),
                                        OUT(separation, COLUMN_NUMBER),
                                        OUT(normal_impulse, COLUMN_NUMBER),
                                        OUT(friction_impulse, COLUMN_VECTOR),
                                        OUT(twist_impulse, COLUMN_NUMBER),
                                        OUT(rolling_impulse, COLUMN_AXIAL),
                                        OUT(last_friction_impulse, COLUMN_VECTOR),
                                        OUT(friction_point, COLUMN_VECTOR),
                                        OUT(friction_anchor_a, COLUMN_VECTOR),
                                        OUT(friction_anchor_b, COLUMN_VECTOR),
                                        OUT(point_position, COLUMN_VECTOR),
                                        OUT(point_anchor_a, COLUMN_VECTOR),
                                        OUT(point_anchor_b, COLUMN_VECTOR),
                                        OUT(point_separation, COLUMN_NUMBER),
                                        OUT(point_speed, COLUMN_NUMBER),
                                        OUT(point_impulse, COLUMN_NUMBER),
                                        OUT(point_last_impulse, COLUMN_NUMBER),
                                        OUT(point_feature, COLUMN_INTEGER),
                                        OUT(point_matched, COLUMN_INTEGER),
                                        {0}};
#undef OUT
    static const descriptor_type type = {"abut_reports", sizeof(abut_reports), rules};
    abut_reports reports;
    TRY(abut_check_stage(solver, "abut_read_reports", STAGE_COLLIDED, STAGE_DONE));
    TRY(abut_take_descriptor(solver, &type, given, &reports, count));
    if (reports.reserved)
        return abut_fail(solver, ABUT_UNSUPPORTED, "abut_reports.reserved must be 0");
    TRY(check_impulses(solver, &reports));
    TRY(abut_check_selection(solver, &reports.index, first, count));
    if (!reports.index.data && !is_paused(solver) && !solver->bodies.has_sleepers &&
        reports.normal_impulse.data) {
        abut_write_floats(&reports.normal_impulse, packed(0, count, 1), solver->outcomes.loads.items + first);
        reports.normal_impulse.data = NULL;
    }
    if (!abut_has_outputs(&type, &reports))
        return ABUT_OK;
    for (uint32_t done = 0; done < count; done += at_most(count - done, REPORT_BLOCK)) {
        const span span = packed(done, at_most(count - done, REPORT_BLOCK), 1);
        report_block block;
        abut_select_reports(solver, &reports.index, first, span, &block);
        if (reports.flip.data)
            (void)abut_read_integers(&reports.flip, span, 0, block.flip);
        write_block(solver, &reports, &block);
    }
    return ABUT_OK;
}

abut_status abut_read_reports(const abut_solver *solver, uint32_t first, const abut_reports *reports,
                              uint32_t count)
{
    RETURN_IN_PLAIN_MODE(solver, read_reports(solver, first, reports, count));
}

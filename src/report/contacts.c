#include "contacts.h"
#include "columns/descriptor.h"
#include "contacts/culled.h"
#include "contacts/leaf_pairs.h"
#include "details.h"

static void write_side(const report_view *view, const report_block *block, uint32_t side,
                       const abut_output *const out[3])
{
    if (!out[0]->data && !out[1]->data && !out[2]->data)
        return;
    uint64_t id[REPORT_BLOCK];
    uint32_t row[REPORT_BLOCK], part[REPORT_BLOCK];
    for (uint32_t i = 0; i < block->count; i++) {
        const uint32_t slot = block->slot[i], own = side ^ first_side(view, block, i);
        row[i] =
            slot ? view->contacts->head.items[slot].row[own] : view->pairs->row[own].items[block->index[i]];
        part[i] =
            slot ? view->contacts->info.items[slot].part[own] : part_of(view->pairs, own, block->index[i]);
        id[i] = view->bodies->now->id.items[row[i]];
    }
    const span span = packed(block->first, block->count, 1);
    abut_write_wide_integers(out[0], span, id);
    abut_write_integers(out[1], span, row);
    abut_write_integers(out[2], span, part);
}

static uint32_t flags_of(const report_view *view, uint32_t slot)
{
    const uint32_t state = view->contacts->head.items[slot].state;
    return (state & CONTACT_TOUCHING ? ABUT_CONTACT_TOUCHING : 0U) |
           (state & CONTACT_SENSOR ? ABUT_CONTACT_SENSOR : 0U) |
           (state & CONTACT_OFF ? ABUT_CONTACT_OFF : 0U) |
           (member_of(view->merges, view->contacts, slot) ? ABUT_CONTACT_MERGED : 0U) |
           (state & CONTACT_RECYCLED ? ABUT_CONTACT_RECYCLED : 0U) |
           (is_contact_asleep(view->contacts, view->bodies, slot) ? ABUT_CONTACT_ASLEEP : 0U);
}

// The mixed surface of a pair that has no contact only because it is culled; otherwise null.
static const mixed_surface *culled_surface(const report_view *view, uint32_t pair)
{
    const bool culled =
        !is_paused(view->params) && is_culled(view->pairs, pair) && !pair_fault(view->pairs, pair);
    return culled ? surface_of(view->pairs, pair) : NULL;
}

static uint32_t culled_flags_of(const report_view *view, uint32_t pair, uint32_t state)
{
    const uint32_t *body = view->bodies->flags.items;
    const bool pushes = is_dynamic(body[view->pairs->row[0].items[pair]]) ||
                        is_dynamic(body[view->pairs->row[1].items[pair]]);
    return (state & CONTACT_SENSOR ? ABUT_CONTACT_SENSOR : 0U) |
           (state & CONTACT_OFF || !(pushes || state & CONTACT_SENSOR) ? ABUT_CONTACT_OFF : 0U);
}

// For a pair that has no contact.
static uint32_t bare_flags_of(const report_view *view, uint32_t pair)
{
    const pairs *pairs = view->pairs;
    const leaf_range range = abut_leaves_of(pairs, pair);
    const mixed_surface *culled = culled_surface(view, pair);
    if (range.pair != pair)
        return culled ? culled_flags_of(view, pair, culled->state) : ABUT_CONTACT_IGNORED;
    const uint32_t *body = view->bodies->flags.items, state = surface_of(pairs, pair)->state,
                   either = body[pairs->row[0].items[pair]] | body[pairs->row[1].items[pair]];
    if (either & BODY_FAULT || pair_fault(pairs, pair))
        return ABUT_CONTACT_COMPOSITE | ABUT_CONTACT_IGNORED;
    uint32_t leaves = 0;
    for (uint32_t i = 0; i < range.count; i++)
        leaves |= state_of(view->contacts, pairs->slot.items[range.first + i]);
    return ABUT_CONTACT_COMPOSITE | (leaves & CONTACT_TOUCHING ? ABUT_CONTACT_TOUCHING : 0U) |
           (state & CONTACT_SENSOR ? ABUT_CONTACT_SENSOR : 0U) |
           (state & CONTACT_OFF ? ABUT_CONTACT_OFF : 0U) | (either & BODY_ASLEEP ? ABUT_CONTACT_ASLEEP : 0U);
}

static void write_flags(const report_view *view, const abut_reports *reports, const report_block *block)
{
    uint32_t flags[REPORT_BLOCK];
    if (!reports->flags.data)
        return;
    for (uint32_t i = 0; i < block->count; i++)
        flags[i] = block->slot[i] ? flags_of(view, block->slot[i]) : bare_flags_of(view, block->index[i]);
    abut_write_integers(&reports->flags, packed(block->first, block->count, 1), flags);
}

static void write_leaves(const report_view *view, const abut_reports *reports, const report_block *block)
{
    if (!reports->pair.data && !reports->first_leaf_report.data && !reports->leaf_report_count.data)
        return;
    uint32_t pair[REPORT_BLOCK], first[REPORT_BLOCK], count[REPORT_BLOCK];
    for (uint32_t i = 0; i < block->count; i++) {
        const uint32_t index = block->index[i];
        const leaf_range leaves = abut_leaves_of(view->pairs, index);
        pair[i] = leaves.pair != NONE ? leaves.pair : index < view->pairs->count ? index : ABUT_NO_INDEX;
        first[i] = leaves.pair == index ? leaves.first : 0;
        count[i] = leaves.pair == index ? leaves.count : 0;
    }
    const span span = packed(block->first, block->count, 1);
    abut_write_integers(&reports->pair, span, pair);
    abut_write_integers(&reports->first_leaf_report, span, first);
    abut_write_integers(&reports->leaf_report_count, span, count);
}

static uint32_t report_colour(const report_view *view, uint32_t slot)
{
    const member *member = member_of(view->merges, view->contacts, slot);
    return at_most(colour_of(state_of(view->contacts,
                                      member ? view->merges->patches.items[member->patch].leader : slot)),
                   ABUT_NO_COLOUR);
}

static uint32_t point_count_of(const report_view *view, uint32_t slot)
{
    const float *separation = record_of(view->contacts, slot) + view->env->dimension->separation_at;
    uint32_t count = 0;
    for (uint32_t i = 0; i < view->env->dimension->max_points; i++)
        count += separation[i] < NO_POINT;
    return count;
}

// `ignored` is the value for a pair that has no contact.
INLINE void write_integers(const report_view *view, const report_block *block, const abut_output *output,
                           uint32_t (*value_of)(const report_view *, uint32_t), uint32_t ignored)
{
    uint32_t values[REPORT_BLOCK];
    if (!output->data)
        return;
    for (uint32_t i = 0; i < block->count; i++)
        values[i] = block->slot[i] ? value_of(view, block->slot[i]) : ignored;
    abut_write_integers(output, packed(block->first, block->count, 1), values);
}

static void write_materials(const report_view *view, const abut_reports *reports, const report_block *block)
{
    if (!(reports->friction.data || reports->restitution.data || reports->restitution_threshold.data ||
          reports->rolling_resistance.data || reports->word.data))
        return;
    material materials[REPORT_BLOCK];
    uint64_t words[REPORT_BLOCK];
    for (uint32_t i = 0; i < block->count; i++) {
        const uint32_t slot = block->slot[i];
        const mixed_surface *culled = slot ? NULL : culled_surface(view, block->index[i]);
        // cppcheck-suppress unreadVariable ; read through pointers to its fields
        materials[i] = slot     ? view->contacts->info.items[slot].material
                       : culled ? culled->material
                                : (material){0};
        words[i] = slot && view->contacts->word.items ? view->contacts->word.items[slot] : 0;
    }
    const span one_value = {block->first, block->count, 1, 4};
    abut_write_floats(&reports->friction, one_value, &materials->friction);
    abut_write_floats(&reports->restitution, one_value, &materials->restitution);
    abut_write_floats(&reports->restitution_threshold, one_value, &materials->restitution_threshold);
    abut_write_floats(&reports->rolling_resistance, one_value, &materials->rolling_resistance);
    abut_write_wide_integers(&reports->word, packed(block->first, block->count, 1), words);
}

static void write_geometry(const report_view *view, const abut_reports *reports, const report_block *block)
{
    if (!reports->normal.data && !reports->separation.data)
        return;
    const uint32_t axes = view->env->dimension->axes;
    float normal[REPORT_BLOCK][3], least[REPORT_BLOCK];
    for (uint32_t i = 0; i < block->count; i++) {
        const uint32_t slot = block->slot[i];
        const bool points = slot && view->contacts->head.items[slot].state & CONTACT_POINTS;
        const float sign = first_side(view, block, i) ? -1.0f : 1.0f;
        const member *member = points && !is_contact_asleep(view->contacts, view->bodies, slot)
                                   ? member_of(view->merges, view->contacts, slot)
                                   : NULL;
        const float *record = member   ? patch_record(view->merges, view->env->dimension, member->patch)
                              : points ? record_of(view->contacts, slot)
                                       : NULL;
        least[i] = points ? least_separation_of(view->contacts, slot) : 0;
        for (uint32_t axis = 0; axis < axes; axis++)
            normal[i][axis] = points ? sign * record[axis] + 0.0f : 0;
    }
    abut_write_floats(&reports->normal, (span){block->first, block->count, axes, 3}, normal[0]);
    abut_write_floats(&reports->separation, packed(block->first, block->count, 1), least);
}

static void write_block(const report_view *view, const abut_reports *reports, const report_block *block)
{
    write_side(view, block, 0,
               (const abut_output *const[]){&reports->id_a, &reports->row_a, &reports->part_a});
    write_side(view, block, 1,
               (const abut_output *const[]){&reports->id_b, &reports->row_b, &reports->part_b});
    write_flags(view, reports, block);
    write_leaves(view, reports, block);
    write_integers(view, block, &reports->colour, report_colour, ABUT_NO_COLOUR);
    write_integers(view, block, &reports->point_count, point_count_of, 0);
    write_materials(view, reports, block);
    write_geometry(view, reports, block);
    if (reports->normal_impulse.data) {
        float loads[REPORT_BLOCK];
        abut_read_loads(view, block->index, block->count, loads);
        abut_write_floats(&reports->normal_impulse, packed(block->first, block->count, 1), loads);
    }
    if (abut_wants_details(reports))
        abut_write_details(view, reports, block);
}

static abut_status check_impulses(const report_view *view, bool finished, const abut_reports *reports)
{
    const bool asked = reports->normal_impulse.data || reports->friction_impulse.data ||
                       reports->twist_impulse.data || reports->rolling_impulse.data ||
                       reports->friction_point.data || reports->friction_anchor_a.data ||
                       reports->friction_anchor_b.data || reports->point_impulse.data;
    if (asked && !(finished && wants(view->params, ABUT_REPORT_IMPULSES)))
        return abut_fail(
            view->env, ABUT_BAD_ORDER,
            "the impulses in abut_reports need a finished tick that asked for ABUT_REPORT_IMPULSES");
    return ABUT_OK;
}

abut_status abut_write_reports(const report_view *view, bool finished, uint32_t first,
                               const abut_reports *given, uint32_t count)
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
                                        OUT(pair, COLUMN_INTEGER),
                                        OUT(first_leaf_report, COLUMN_INTEGER),
                                        OUT(leaf_report_count, COLUMN_INTEGER),
                                        {0}};
#undef OUT
    static const descriptor_type type = {"abut_reports", sizeof(abut_reports), rules,
                                         offsetof(abut_reports, pair)};
    abut_reports reports;
    TRY(abut_take_descriptor(view->env, &type, given, &reports, count));
    if (reports.reserved)
        return abut_fail(view->env, ABUT_UNSUPPORTED, "abut_reports.reserved must be 0");
    TRY(check_impulses(view, finished, &reports));
    TRY(abut_check_selection(view, &reports.index, first, count));

    for (uint32_t done = 0; done < count; done += at_most(count - done, REPORT_BLOCK)) {
        const span span = packed(done, at_most(count - done, REPORT_BLOCK), 1);
        report_block block;
        abut_select_reports(view, &reports.index, first, span, &block);
        if (reports.flip.data)
            (void)abut_read_integers(&reports.flip, span, 0, block.flip);
        write_block(view, &reports, &block);
    }
    return ABUT_OK;
}

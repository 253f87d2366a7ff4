// The caller's changes to contacts, between collide and prepare.
#include "columns/descriptor.h"
#include "contacts/culled.h"
#include "contacts/leaf_pairs.h"
#include "contacts/match_pairs.h"
#include "contacts/seed.h"
#include "contacts/state.h"
#include "contacts/surfaces.h"
#include "contacts/table.h"
#include "recorded.h"
#include "report/selection.h"
#include "tuning/feeding.h"
#include "tuning/limits.h"

// One contact's new values, where their columns are given.
typedef struct edit {
    material material;
    float surface_velocity[3], mass_scale[2];
    uint32_t flags;
} edit;

typedef struct edit_block {
    edit edits[REPORT_BLOCK];
    uint64_t words[REPORT_BLOCK];
    contact_impulses seeds[REPORT_BLOCK];
} edit_block;

static seeded_parts seeded_parts_of(const abut_edits *given)
{
    return (seeded_parts){given->point_impulse.data, given->friction_impulse.data, given->twist_impulse.data,
                          given->rolling_impulse.data};
}

static bool has_seeds(const abut_edits *given)
{
    const seeded_parts parts = seeded_parts_of(given);
    return parts.normal || parts.friction || parts.twist || parts.rolling;
}

static abut_status read_seeds(const environment *env, const abut_edits *from, span span,
                              contact_impulses *seeds)
{
    const dimension *dimension = env->dimension;
    memset(seeds, 0, span.count * sizeof *seeds);
    span.stride = sizeof *seeds / sizeof(float);
    for (uint32_t point = 0; point < dimension->max_points; point++) {
        const uint8_t *arrays[3];
        const abut_column own = abut_point_column(
            &from->point_impulse, (point_slot){point, dimension->max_points, from->point_stride}, 1,
            abut_number_bytes(from->point_impulse.format), arrays);
        abut_read_floats(&own, span, 0, &seeds->normal[point]);
    }
    abut_read_floats(&from->twist_impulse, span, 0, &seeds->twist);
    span.components = dimension->axes;
    abut_read_floats(&from->friction_impulse, span, 0, seeds->friction);
    span.components = dimension->turn_axes;
    abut_read_floats(&from->rolling_impulse, span, 0, seeds->rolling + 3 - dimension->turn_axes);
    for (uint32_t i = 0; i < span.count; i++) {
        bool sound = all_within(seeds[i].friction, 3, MAX_SEEDED_IMPULSE) &&
                     all_within(&seeds[i].twist, 1, MAX_SEEDED_IMPULSE) &&
                     all_within(seeds[i].rolling, 3, MAX_SEEDED_IMPULSE);
        for (uint32_t point = 0; point < MAX_POINTS; point++)
            sound &= in_range(seeds[i].normal[point], 0, MAX_SEEDED_IMPULSE);
        if (!sound)
            return abut_fail(env, ABUT_BAD_ARGUMENT,
                             "abut_edits, element %u: an impulse is not finite, or out of range",
                             span.first + i);
    }
    return ABUT_OK;
}

static abut_status read_edits(const abut_solver *solver, const abut_edits *from, span span, edit_block *block)
{
    edit *edits = block->edits;
    if (has_seeds(from))
        TRY(read_seeds(&solver->env, from, span, block->seeds));
    memset(edits, 0, span.count * sizeof *edits);
    abut_read_wide_integers(&from->word, span, block->words);
    span.stride = sizeof(edit) / sizeof(float);
    abut_read_floats(&from->friction, span, 0, &edits->material.friction);
    abut_read_floats(&from->restitution, span, 0, &edits->material.restitution);
    abut_read_floats(&from->restitution_threshold, span, 0, &edits->material.restitution_threshold);
    abut_read_floats(&from->rolling_resistance, span, 0, &edits->material.rolling_resistance);
    abut_read_floats(&from->mass_scale_a, span, 1, &edits->mass_scale[0]);
    abut_read_floats(&from->mass_scale_b, span, 1, &edits->mass_scale[1]);
    (void)abut_read_integers(&from->flags, span, 0, &edits->flags);
    span.components = solver->env.dimension->axes;
    abut_read_floats(&from->surface_velocity, span, 0, edits->surface_velocity);
    for (uint32_t i = 0; i < span.count; i++) {
        const char *wrong = NULL;
        if (!abut_material_in_range(&solver->env, &edits[i].material))
            wrong = "friction, restitution, threshold or rolling resistance";
        else if (!all_within(edits[i].surface_velocity, 3, MAX_SPEED * solver->env.length_unit))
            wrong = "surface velocity";
        else if (!in_range(edits[i].mass_scale[0], 0, MAX_SCALE) ||
                 !in_range(edits[i].mass_scale[1], 0, MAX_SCALE))
            wrong = "mass scale";
        else if (edits[i].flags > (ABUT_EDIT_OFF | ABUT_EDIT_SENSOR))
            wrong = "flags";
        if (wrong)
            return abut_fail(&solver->env, ABUT_BAD_ARGUMENT,
                             "abut_edits, element %u: its %s is not finite, or out of range", span.first + i,
                             wrong);
    }
    return ABUT_OK;
}

static void edit_material(const abut_edits *given, const material *from, material *to)
{
    if (given->friction.data)
        to->friction = from->friction;
    if (given->restitution.data)
        to->restitution = from->restitution;
    if (given->restitution_threshold.data)
        to->restitution_threshold = from->restitution_threshold;
    if (given->rolling_resistance.data)
        to->rolling_resistance = from->rolling_resistance;
}

static void edit_extras(const abut_edits *given, const edit *edit, bool flipped, contact_extras *extras)
{
    for (uint32_t axis = 0; given->surface_velocity.data && axis < 3; axis++)
        extras->surface_velocity[axis] =
            (flipped ? -edit->surface_velocity[axis] : edit->surface_velocity[axis]) + 0.0f;
    if (given->mass_scale_a.data)
        *(flipped ? &extras->mass_scale_b : &extras->mass_scale_a) = edit->mass_scale[0];
    if (given->mass_scale_b.data)
        *(flipped ? &extras->mass_scale_a : &extras->mass_scale_b) = edit->mass_scale[1];
}

static void apply(abut_solver *solver, const abut_edits *given, const edit *edit, uint32_t slot)
{
    contacts *contacts = &solver->contacts;
    contact_edit edited = {contacts->info.items[slot].material, extras_of(contacts, slot),
                           (edit->flags & ABUT_EDIT_OFF ? CONTACT_OFF : 0U) |
                               (edit->flags & ABUT_EDIT_SENSOR ? CONTACT_SENSOR : 0U)};
    edit_material(given, &edit->material, &edited.material);
    edit_extras(given, edit, state_of(contacts, slot) & CONTACT_FLIPPED, &edited.extras);
    abut_apply_edit(contacts, &solver->params, slot, &edited);
}

// A report's own, or those of a composite pair's leaves. A pair that is ignored has the slot 0.
static slot_list contacts_of_report(const pairs *pairs, uint32_t report)
{
    const leaf_range leaves = abut_leaves_of(pairs, report);
    return leaves.pair == report ? (slot_list){pairs->slot.items + leaves.first, leaves.count}
                                 : (slot_list){pairs->slot.items + report, 1};
}

// A culled pair needs a contact to hold its edit.
static abut_status revive_culled(const lookup_view *table, const report_block *block)
{
    uint32_t list[REPORT_BLOCK], count = 0;
    for (uint32_t i = 0; i < block->count; i++) {
        const uint32_t pair = list[count] = block->index[i];
        count += !block->slot[i] && is_culled(table->pairs, pair) && !pair_fault(table->pairs, pair);
    }
    return abut_revive_pairs(table, list, count);
}

static abut_status edit_contacts(abut_solver *solver, uint32_t first, const abut_edits *given, uint32_t count)
{
    static const column_rule rules[] = {
        RULE(abut_edits, index, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_edits, friction, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_edits, restitution, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_edits, restitution_threshold, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_edits, rolling_resistance, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_edits, surface_velocity, COLUMN_VECTOR, OPTIONAL_INPUT),
        RULE(abut_edits, mass_scale_a, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_edits, mass_scale_b, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_edits, flags, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_edits, word, COLUMN_INTEGER, OPTIONAL_INPUT),
        RULE(abut_edits, point_impulse, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_edits, friction_impulse, COLUMN_VECTOR, OPTIONAL_INPUT),
        RULE(abut_edits, twist_impulse, COLUMN_NUMBER, OPTIONAL_INPUT),
        RULE(abut_edits, rolling_impulse, COLUMN_AXIAL, OPTIONAL_INPUT),
        {0}};
    static const descriptor_type type = {"abut_edits", sizeof(abut_edits), rules,
                                         offsetof(abut_edits, point_impulse)};
    abut_edits edits;
    edit_block values;
    TRY(abut_check_stage(solver, "abut_edit_contacts", STAGE_COLLIDED, STAGE_COLLIDED));
    TRY(abut_take_descriptor(&solver->env, &type, given, &edits, count));
    if (edits.reserved)
        return abut_fail(&solver->env, ABUT_UNSUPPORTED, "abut_edits.reserved must be 0");
    const report_view view = report_view_of(solver);
    TRY(abut_check_selection(&view, &edits.index, first, count));
    for (uint32_t done = 0; done < count; done += at_most(count - done, REPORT_BLOCK))
        TRY(read_edits(solver, &edits, packed(done, at_most(count - done, REPORT_BLOCK), 1), &values));
    if (count == 0 || is_paused(&solver->params))
        return ABUT_OK;
    const bool may_need_extras = edits.restitution.data || edits.restitution_threshold.data ||
                                 edits.rolling_resistance.data || edits.surface_velocity.data ||
                                 edits.mass_scale_a.data || edits.mass_scale_b.data;
    TRY(abut_reserve_contacts(&solver->contacts, 1,
                              (may_need_extras ? WITH_EXTRAS : 0U) | (edits.word.data ? WITH_WORDS : 0U),
                              NULL));
    const lookup_view table = lookup_view_of(solver);
    TRY(abut_reserve_revivals(&table));

    for (uint32_t done = 0; done < count; done += at_most(count - done, REPORT_BLOCK)) {
        const span span = packed(done, at_most(count - done, REPORT_BLOCK), 1);
        report_block block;
        abut_select_reports(&view, &edits.index, first, span, &block);
        TRY(read_edits(solver, &edits, span, &values));
        TRY(revive_culled(&table, &block));
        for (uint32_t i = 0; i < span.count; i++) {
            const slot_list slots = contacts_of_report(&solver->pairs, block.index[i]);
            for (const uint32_t *slot = slots.slot; slot < slots.slot + slots.count; slot++) {
                if (*slot)
                    apply(solver, &edits, &values.edits[i], *slot);
                if (*slot && edits.word.data)
                    set_word(&solver->contacts, *slot, values.words[i]);
            }
            if (has_seeds(&edits) && block.slot[i])
                abut_seed_impulses(&solver->contacts, block.slot[i], &values.seeds[i],
                                   seeded_parts_of(&edits), solver->params.tick.substeps);
        }
    }
    abut_note_changes(solver, CHANGED_EDITS);
    return ABUT_OK;
}

abut_status abut_edit_contacts(abut_solver *solver, uint32_t first, const abut_edits *edits, uint32_t count)
{
    RETURN_RECORDED(solver, edit_contacts(solver, first, edits, count),
                    abut_record_edits(solver->recorder, first, edits, count));
}

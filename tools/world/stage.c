// A tick: bodies in, pairs found, and bodies and reports out.
#include "array.h"
#include "state.h"

#include <string.h>

#define FIELD(array, field, format)              \
    {                                            \
        &(array)->field, sizeof *(array), format \
    }

static abut_column column_if(bool needed, abut_column column) { return needed ? column : (abut_column){0}; }

static abut_status add_bodies(const world *run)
{
    const body_rows *rows = &run->rows;
    const bool flat = run->stage->dimension == 2;
    abut_bodies bodies = {
        .size = sizeof bodies,
        .id = {rows->id, 0, ABUT_64_BIT},
        .type = FIELD(rows->solid, type, 0),
        .position = FIELD(rows->pose, position, ABUT_DOUBLE),
        .rotation = FIELD(rows->pose, rotation, 0),
        .velocity = FIELD(rows->motion, velocity, 0),
        .spin = FIELD(rows->motion, spin[flat ? 2 : 0], 0),
        .mass = FIELD(rows->solid, mass, 0),
        .inertia = FIELD(rows->solid, inertia, flat || rows->has_products ? 0 : ABUT_DIAGONAL),
        .centre = column_if(rows->has_centres, (abut_column)FIELD(rows->solid, centre, 0)),
        .locks = column_if(rows->has_locks, (abut_column)FIELD(rows->solid, locks, 0)),
        .shape = FIELD(rows->solid, shape, 0),
        .surface = column_if(run->surfaces.count > 1, (abut_column)FIELD(rows->solid, surface, 0)),
    };
    return abut_add_bodies(run->solver, &bodies, rows->given, NULL);
}

static abut_status find_pairs(world *run)
{
    abut_search search = {
        .size = sizeof search,
        .flags = ABUT_FIND_TIMED,
        .surfaces = (const void *)run->surfaces.keys,
        .surface_count = run->surfaces.count,
        .surface_size = sizeof(abut_surface),
    };
    run->search.size = sizeof run->search;
    return abut_find_pairs(run->solver, &search, &run->search);
}

abut_status world_submit(world *run, uint32_t reports)
{
    world_sort_rows(run);
    run->settings.reports = reports;
    abut_status status = abut_begin(run->solver, &run->settings);
    if (status == ABUT_OK)
        status = add_bodies(run);
    if (status == ABUT_OK)
        status = world_add_joints(run);
    return status == ABUT_OK ? find_pairs(run) : status;
}

static abut_body_results results_from(const world *run, uint32_t row, bool with_flags)
{
    const body_rows *rows = &run->rows;
    return (abut_body_results){
        .size = sizeof(abut_body_results),
        .position = FIELD(rows->pose + row, position, ABUT_DOUBLE),
        .rotation = FIELD(rows->pose + row, rotation, 0),
        .velocity = FIELD(rows->motion + row, velocity, 0),
        .spin = FIELD(rows->motion + row, spin[run->stage->dimension == 2 ? 2 : 0], 0),
        .flags = {with_flags ? &rows->motion[row].flags : NULL, sizeof *rows->motion, 0},
    };
}

// The kept bodies that woke have rows after those that were given, so they are the last that moved.
static abut_status collect_woken(world *run)
{
    const uint32_t given = run->rows.given;
    abut_status status = ABUT_OK;
    for (uint32_t index = world_counters(run).moved_bodies; status == ABUT_OK && index-- > 0;) {
        uint32_t id = 0, row = 0;
        abut_body_results results = {.size = sizeof results, .id = {.data = &id}, .row = {.data = &row}};
        status = abut_read_moved_bodies(run->solver, index, &results, 1);
        if (status != ABUT_OK || row < given)
            break;
        results = results_from(run, world_give_row(run, id), true);
        status = abut_read_moved_bodies(run->solver, index, &results, 1);
    }
    return status;
}

abut_status world_collect(world *run)
{
    body_rows *rows = &run->rows;
    const bool keeps = run->settings.keep_bodies, paused = run->settings.dt == 0;
    const abut_body_results results =
        results_from(run, 0, keeps || run->settings.sleep || rows->has_sleepers);
    rows->has_sleepers = run->settings.sleep || (rows->has_sleepers && paused);
    for (uint32_t row = 0; run->has_changes && !paused && row < rows->given; row++)
        run->bodies[rows->id[row]].changed = false;
    run->has_changes &= paused;
    run->ticks++;
    const abut_status status = abut_read_bodies(run->solver, 0, &results, rows->given);
    return status == ABUT_OK && keeps ? collect_woken(run) : status;
}

abut_status world_run_stage(world *run, uint32_t reports)
{
    abut_status status = world_submit(run, reports);
    if (status == ABUT_OK)
        status = abut_solve(run->solver);
    if (status < ABUT_OK)
        return status;
    abut_status read = world_collect(run);
    return read == ABUT_OK ? status : read;
}

abut_status world_tick(world *run, uint32_t reports)
{
    abut_status status = world_apply_due_actions(run);
    return status == ABUT_OK ? world_run_stage(run, reports) : status;
}

abut_status world_list_contacts(const abut_solver *solver, bool with_impulses, world_contact *all,
                                uint32_t report_count, uint32_t *count)
{
    memset(all, 0, report_count * sizeof *all);
    abut_reports reports = {
        .size = sizeof reports,
        .id_a = {&all->a, sizeof *all, 0},
        .id_b = {&all->b, sizeof *all, 0},
        .part_a = {&all->part_a, sizeof *all, 0},
        .part_b = {&all->part_b, sizeof *all, 0},
        .flags = {&all->flags, sizeof *all, 0},
        .colour = {&all->colour, sizeof *all, 0},
        .point_count = {&all->point_count, sizeof *all, 0},
        .normal = {all->normal, sizeof *all, 0},
        .separation = {&all->separation, sizeof *all, 0},
    };
    if (with_impulses) {
        reports.normal_impulse = (abut_output){&all->normal_impulse, sizeof *all, 0};
        reports.friction_impulse = (abut_output){all->friction_impulse, sizeof *all, 0};
    }
    abut_status status = abut_read_reports(solver, 0, &reports, report_count);
    *count = 0;
    for (uint32_t i = 0; i < report_count && status == ABUT_OK; i++) {
        all[i].report = i;
        if (all[i].point_count > 0 && !(all[i].flags & (ABUT_CONTACT_OFF | ABUT_CONTACT_IGNORED)))
            all[(*count)++] = all[i];
    }
    return status;
}

abut_status world_read_contacts(world *run, const world_contact **contacts, uint32_t *count)
{
    const uint32_t with_impulses = ABUT_REPORT_IMPULSES | ABUT_REPORT_HITS | ABUT_REPORT_BODY_CONTACTS;
    uint32_t report_count = world_counters(run).reports;
    *contacts = ARRAY_RESERVE(run->contacts, run->contact_capacity, report_count);
    return world_list_contacts(run->solver, run->settings.reports & with_impulses, run->contacts,
                               report_count, count);
}

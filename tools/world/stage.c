// The library's half of a tick: bodies and pairs in, bodies and reports out.
#include "array.h"
#include "state.h"

#include <string.h>

static abut_column packed_if(bool needed, const void *data)
{
    return (abut_column){.data = needed ? data : NULL};
}

static abut_status add_bodies(const world *run)
{
    const body_rows *rows = &run->rows;
    abut_bodies bodies = {
        .size = sizeof bodies,
        .id = packed_if(rows->count < run->stage->body_count, rows->id),
        .type = {.data = rows->type},
        .position = {.data = rows->position, .format = ABUT_DOUBLE},
        .rotation = {.data = rows->rotation},
        .velocity = {.data = rows->velocity},
        .spin = {.data = rows->spin},
        .mass = {.data = rows->mass},
        .inertia = {.data = rows->inertia, .format = rows->inertia_width == 3 ? ABUT_DIAGONAL : 0},
        .centre = packed_if(rows->has_centres, rows->centre),
        .locks = packed_if(rows->has_locks, rows->locks),
    };
    return abut_add_bodies(run->solver, &bodies, rows->count, NULL);
}

static abut_status add_pairs(const world *run)
{
    const pair_side *a = &run->sides[0], *b = &run->sides[1];
    abut_pairs pairs = {
        .size = sizeof pairs,
        .body_a = {.data = a->row, .format = ABUT_ROWS},
        .body_b = {.data = b->row, .format = ABUT_ROWS},
        .shape_a = {.data = a->shape},
        .shape_b = {.data = b->shape},
        .surface_a = packed_if(run->surfaces.count > 1, a->surface),
        .surface_b = packed_if(run->surfaces.count > 1, b->surface),
        .surfaces = (const void *)run->surfaces.keys,
        .surface_count = run->surfaces.count,
        .surface_size = sizeof(abut_surface),
    };
    return abut_add_pairs(run->solver, &pairs, run->pair_count);
}

abut_status world_submit(world *run, uint32_t reports)
{
    run->settings.reports = reports;
    abut_status status = abut_begin(run->solver, &run->settings);
    if (status == ABUT_OK)
        status = add_bodies(run);
    return status == ABUT_OK && run->pair_count > 0 ? add_pairs(run) : status;
}

abut_status world_collect(world *run)
{
    body_rows *rows = &run->rows;
    abut_body_results results = {
        .size = sizeof results,
        .position = {.data = rows->position, .format = ABUT_DOUBLE},
        .rotation = {.data = rows->rotation},
        .velocity = {.data = rows->velocity},
        .spin = {.data = rows->spin},
        .flags = {.data = run->settings.sleep || rows->has_sleepers ? rows->flags : NULL},
    };
    rows->has_sleepers = run->settings.sleep || (rows->has_sleepers && run->settings.dt == 0);
    run->ticks++;
    return abut_read_bodies(run->solver, 0, &results, rows->count);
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
    abut_status status = world_find_pairs(run);
    return status == ABUT_OK ? world_run_stage(run, reports) : status;
}

abut_status world_read_contacts(world *run, const world_contact **contacts, uint32_t *count)
{
    const uint32_t with_impulses = ABUT_REPORT_IMPULSES | ABUT_REPORT_HITS | ABUT_REPORT_BODY_CONTACTS;
    uint32_t report_count = world_counters(run).reports;
    world_contact *all = ARRAY_RESERVE(run->contacts, run->contact_capacity, report_count);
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
    if (run->settings.reports & with_impulses) {
        reports.normal_impulse = (abut_output){&all->normal_impulse, sizeof *all, 0};
        reports.friction_impulse = (abut_output){all->friction_impulse, sizeof *all, 0};
    }
    abut_status status = abut_read_reports(run->solver, 0, &reports, report_count);
    *contacts = all;
    *count = 0;
    for (uint32_t i = 0; i < report_count && status == ABUT_OK; i++) {
        all[i].report = i;
        if (all[i].point_count > 0 && !(all[i].flags & (ABUT_CONTACT_OFF | ABUT_CONTACT_IGNORED)))
            all[(*count)++] = all[i];
    }
    return status;
}

#include "lanes.h"
#include "base/tasks.h"
#include "tuning/feeding.h"

typedef struct slice_job {
    const schedule_view *view;
    slice_entries *slices;
} slice_job;

static void count_slices(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const slice_job *job = context;
    for (slice_entries *own = job->slices + begin; own < job->slices + end; own++) {
        const entry *entries = own->entries;
        memset(own->by_key, 0, sizeof own->by_key);
        for (size_t i = 0, count = own->count; i < count; i++)
            own->by_key[entries[i].key]++;
    }
}

void abut_count_keys(const schedule_view *view, slice_entries *slices, uint32_t count)
{
    abut_share(tasks_of(view->env), count_slices, &(slice_job){view, slices}, count, 1);
}

static void fill_slice(const schedule_view *view, slice_entries *own)
{
    const schedule *schedule = view->schedule;
    const contact_head *heads = view->contacts->head.items;
    const entry *entries = own->entries;
    const uint32_t floats = view->env->dimension->motion_floats, *index = schedule->solver_index.items,
                   first = own->first_body;
    uint32_t *slots = schedule->lane_slot.items, other = own->first_other;
    uint32_t *const body[2] = {schedule->lane_body[0].items, schedule->lane_body[1].items};
    for (size_t i = 0, count = own->count; i < count; i++) {
        const entry entry = entries[i];
        const uint32_t row[2] = {heads[entry.slot].row[0], heads[entry.slot].row[1]};
        if (is_overflow(entry.key))
            continue;
        const uint32_t lane = own->by_key[entry.key]++;
        slots[lane] = entry.slot;
        body[0][lane] = floats * (index[row[0]] - first);
        body[1][lane] = floats * (index[row[1]] - first);
        if (has_dynamic_colour(entry.key))
            continue;
        const bool side = is_dynamic(view->bodies->flags.items[row[0]]);
        schedule->body_row.items[first + other] = row[side];
        body[side][lane] = floats * other++;
    }
}

static void fill_slices(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const slice_job *job = context;
    for (uint32_t i = begin; i < end; i++)
        fill_slice(job->view, &job->slices[i]);
}

void abut_fill_lanes(const schedule_view *view, slice_entries *slices, uint32_t count)
{
    abut_share(tasks_of(view->env), fill_slices, &(slice_job){view, slices}, count, 1);
}

typedef struct lane_job {
    const schedule *schedule;
    atomic_uint *jumps;
} lane_job;

static void assign_run(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const lane_job *job = context;
    const uint32_t *slots = job->schedule->lane_slot.items;
    uint32_t *assignments = job->schedule->assignment.items, jumps = 0, padding = 0;
    for (size_t lane = begin ? begin : 1; lane < end; lane++)
        jumps += (slots[lane] != slots[lane - 1] + 1) & (slots[lane] != 0) & (slots[lane - 1] != 0);
    for (uint32_t lane = begin; lane < end; lane++)
        *(slots[lane] ? &assignments[slots[lane]] : &padding) |= lane + 1;
    atomic_fetch_add_explicit(job->jumps, jumps, memory_order_relaxed);
}

void abut_assign_lanes(const schedule_view *view)
{
    atomic_uint jumps = 0;
    abut_share(tasks_of(view->env), assign_run, &(lane_job){view->schedule, &jumps},
               view->schedule->lane_count, ENTRIES_A_TASK);
    view->schedule->jumps = atomic_load(&jumps);
}

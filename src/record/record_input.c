// The records of the calls that take columns.
#include "put_columns.h"
#include "recorder.h"

// The caller's struct may be older or newer than this library's. Each starts with its size.
#define COPY_OF(given, copy) give_struct(&(copy), sizeof(copy), given, (given)->size)

static bool open_batch(recorder *recorder, record_kind kind, uint32_t count)
{
    writer *writer = &recorder->writer;
    if (!abut_open_record(recorder, kind))
        return false;
    if (count > MOST_RECORDED_ELEMENTS)
        return abut_note_status(writer, abut_fail(&writer->env, ABUT_OVER_LIMIT, "%s has over %d elements",
                                                  abut_record_name(kind), MOST_RECORDED_ELEMENTS));
    put_word(writer, count);
    return true;
}

static void put_batch(recorder *recorder, batch columns)
{
    abut_put_columns(&recorder->writer, recorder->view.world.bodies, &columns);
}

static void record_batch(recorder *recorder, record_kind kind, const column_layout *layout,
                         const void *descriptor, uint32_t count)
{
    if (open_batch(recorder, kind, count))
        put_batch(recorder, (batch){.layout = layout, .descriptor = descriptor, .count = count});
}

void abut_record_bodies(recorder *recorder, const abut_bodies *given, uint32_t count)
{
    abut_bodies copy;
    COPY_OF(given, copy);
    record_batch(recorder, RECORD_BODIES, &abut_bodies_layout, &copy, count);
}

void abut_record_joints(recorder *recorder, const abut_joints *given, uint32_t count)
{
    abut_joints copy;
    COPY_OF(given, copy);
    record_batch(recorder, RECORD_JOINTS, &abut_joints_layout, &copy, count);
}

void abut_record_links(recorder *recorder, const abut_column *a, const abut_column *b, uint32_t count)
{
    const link_columns links = count ? (link_columns){*a, *b} : (link_columns){{0}, {0}};
    record_batch(recorder, RECORD_LINKS, &abut_links_layout, &links, count);
}

void abut_record_motion(recorder *recorder, const abut_motion *given, uint32_t count)
{
    abut_motion copy;
    COPY_OF(given, copy);
    record_batch(recorder, RECORD_MOTION, &abut_motion_layout, &copy, count);
}

// No table is stored as a count of NONE.
static void put_table(writer *writer, const abut_surface *surfaces, uint32_t count, uint32_t stride)
{
    put_word(writer, surfaces ? count : NONE);
    if (surfaces)
        abut_put_surfaces(writer, surfaces, count, stride);
}

void abut_record_pairs(recorder *recorder, const abut_pairs *given, const abut_local_manifolds *local,
                       const abut_manifolds *world, uint32_t count)
{
    const record_kind if_given = local ? RECORD_LOCAL_MANIFOLDS : RECORD_MANIFOLDS;
    abut_pairs copy;
    COPY_OF(given, copy);
    if (!open_batch(recorder, local || world ? if_given : RECORD_PAIRS, count))
        return;
    // These doors do not read the shapes, which need not be there.
    if (local || world)
        copy.shape_a.data = copy.shape_b.data = NULL;
    put_table(&recorder->writer, copy.surfaces, count ? copy.surface_count : 0, copy.surface_size);
    put_batch(recorder, (batch){.layout = &abut_pairs_layout, .descriptor = &copy, .count = count});
    if (local) {
        put_word(&recorder->writer, local->points.max_points);
        put_batch(recorder, (batch){&abut_local_layout, local, count, {&local->points, &local->kind}});
    } else if (world) {
        put_word(&recorder->writer, world->points.max_points);
        put_batch(recorder, (batch){&abut_world_layout, world, count, {&world->points, NULL}});
    }
}

// The excluded pairs are those that the finder holds, which an earlier call may have given.
void abut_record_search(recorder *recorder, const abut_search *given)
{
    writer *writer = &recorder->writer;
    const filters *filters = recorder->view.filters;
    const size_t bytes = filters->excluded_count * sizeof(id_pair);
    abut_search copy = {0};
    if (given)
        COPY_OF(given, copy);
    if (!open_batch(recorder, RECORD_SEARCH, filters->excluded_count))
        return;
    put_table(writer, copy.surfaces, copy.surface_count, copy.surface_size);
    id_pair *room = abut_array_room(writer, bytes);
    if (room && bytes)
        memcpy(room, filters->excluded.items, bytes);
    abut_put_array(writer, 0, bytes);
}

// The order of the reports of kept contacts depends on the solver's history, so an edit of one names its key.
static void put_kept_keys(recorder *recorder, uint32_t first, const abut_column *index, uint32_t count)
{
    writer *writer = &recorder->writer;
    const pairs *pairs = recorder->view.pairs;
    const uint32_t most = is_paused(recorder->view.params) || pairs->kept_count == 0 ? 0 : count;
    uint32_t kept = 0;
    saved_key *keys = abut_array_room(writer, (uint64_t)most * sizeof *keys);
    for (uint32_t i = 0; keys && i < most; i++) {
        uint32_t report = 0;
        (void)abut_read_integers(index, packed(i, 1, 1), first + i, &report);
        if (report >= pairs->count)
            keys[kept++] = key_of_report(&recorder->view.world, pairs, report);
    }
    put_word(writer, pairs->count);
    put_word(writer, kept);
    abut_put_array(writer, 0, kept * sizeof *keys);
}

void abut_record_edits(recorder *recorder, uint32_t first, const abut_edits *given, uint32_t count)
{
    abut_edits copy;
    COPY_OF(given, copy);
    const abut_point_layout points = {.max_points = recorder->writer.env.dimension->max_points,
                                      .point_stride = copy.point_stride};
    if (!open_batch(recorder, RECORD_EDITS, count))
        return;
    put_word(&recorder->writer, first);
    put_batch(recorder, (batch){&abut_edits_layout, &copy, count, {&points, NULL}});
    put_kept_keys(recorder, first, &copy.index, count);
}

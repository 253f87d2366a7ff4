#include "shown_recording.h"

#include "drawings.h"
#include "outline.h"
#include "world/array.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct page_body {
    abut_played_body latest;
    double start[3];
    uint32_t seen; // the latest of the ticks that were followed in which it was there
    bool dynamic;
} page_body;

// Keys of intern tables, with no padding.
typedef uint64_t body_key[2]; // an id and a shape

typedef struct worn_drawing {
    uint32_t body, drawing;
} worn_drawing;

struct shown_recording {
    shown shown;
    abut_player *player;
    uint32_t followed; // ticks with a dt, through both playings
    bool with_impulses;

    intern_table keys, ids;
    page_body *bodies;
    uint32_t *number_by_id; // by the number of an id: the body that last had it
    drawings drawings;
    intern_table worn; // its keys are an array of worn_drawing
    intern_table joint_ids;
    scene_joint *joints;
    uint32_t body_capacity, id_capacity, joint_capacity;

    // Room for what the latest tick lists.
    abut_played_body *listed;
    world_contact *contacts;
    uint32_t listed_capacity, contact_capacity;
};

shown *as_shown(shown_recording *source) { return &source->shown; }

static shown_body body_of(const shown *source, uint32_t number)
{
    const shown_recording *own = (const shown_recording *)source;
    const page_body *body = &own->bodies[number];
    const abut_played_body *latest = &body->latest;
    shown_body read = {
        .state.removed = true, .id = latest->id, .dynamic = body->dynamic, .start = body->start};
    if (body->seen != own->followed)
        return read;
    read.state = (world_body){.asleep = latest->flags & ABUT_BODY_ASLEEP};
    read.mass.mass = latest->mass;
    memcpy(read.state.position, latest->position, sizeof latest->position);
    memcpy(read.state.rotation, latest->rotation, sizeof latest->rotation);
    memcpy(read.state.velocity, latest->velocity, sizeof latest->velocity);
    memcpy(read.state.spin, latest->spin, sizeof latest->spin);
    memcpy(read.mass.centre, latest->centre, sizeof latest->centre);
    memcpy(read.mass.inertia, latest->inertia, sizeof latest->inertia);
    return read;
}

// 0 for one that the page does not have.
static uint32_t body_number(const shown *source, uint64_t id)
{
    const shown_recording *own = (const shown_recording *)source;
    const uint32_t found = intern_find(&own->ids, &id, sizeof id);
    return found < own->ids.count ? own->number_by_id[found] : 0;
}

static uint32_t joint_number(const shown *source, uint64_t id)
{
    const intern_table *ids = &((const shown_recording *)source)->joint_ids;
    const uint32_t found = intern_find(ids, &id, sizeof id);
    return found < ids->count ? found : 0;
}

static abut_status contacts_of(shown *source, const world_contact **contacts, uint32_t *count)
{
    shown_recording *own = (shown_recording *)source;
    abut_counters counters = {.size = sizeof counters};
    abut_read_counters(source->solver, &counters);
    *contacts = ARRAY_RESERVE(own->contacts, own->contact_capacity, (size_t)counters.reports + 1);
    abut_status status =
        world_list_contacts(source->solver, own->with_impulses, own->contacts, counters.reports, count);
    for (uint32_t i = 0; i < *count && status == ABUT_OK; i++) {
        uint64_t id[2] = {0};
        const abut_reports ids = {
            .size = sizeof ids, .id_a = {&id[0], 0, ABUT_64_BIT}, .id_b = {&id[1], 0, ABUT_64_BIT}};
        status = abut_read_reports(source->solver, own->contacts[i].report, &ids, 1);
        own->contacts[i].a = body_number(source, id[0]);
        own->contacts[i].b = body_number(source, id[1]);
    }
    return status;
}

static int compare_worn(const void *left, const void *right)
{
    const worn_drawing *a = left, *b = right;
    return a->body != b->body ? (a->body > b->body) - (a->body < b->body)
                              : (a->drawing > b->drawing) - (a->drawing < b->drawing);
}

static void write_outline(const shown *source, FILE *out)
{
    const shown_recording *own = (const shown_recording *)source;
    worn_drawing *worn = array_copy(own->worn.keys, own->worn.count, sizeof *worn);
    qsort(worn, own->worn.count, sizeof *worn, compare_worn);
    fputs("\"bodies\":[", out);
    for (uint32_t number = 0, at = 0; number < source->body_count; number++) {
        const page_body *body = &own->bodies[number];
        char name[24];
        bool first = true;
        snprintf(name, sizeof name, "%" PRIu64, body->latest.id);
        open_body(out, number, name, body->latest.mass,
                  body->dynamic ? ABUT_DYNAMIC : (abut_body_type)body->latest.type, body->latest.sensor);
        for (; at < own->worn.count && worn[at].body == number; at++)
            write_drawing(&own->drawings, worn[at].drawing, &first, out);
        fputs("]}", out);
    }
    fputs("],\"shapes\":[", out);
    write_drawn_shapes(&own->drawings, out);
    fputs("],\"joints\":[", out);
    for (uint32_t i = 0; i < own->joint_ids.count; i++)
        write_joint(out, i, &own->joints[i]);
    putc(']', out);
    free(worn);
}

shown_recording *show_recording(abut_player *player, const abut_recording *recording)
{
    shown_recording *source = array_make(1, sizeof *source);
    source->shown = (shown){.dimension = recording->dimension,
                            .ticks = recording->ticks,
                            .length_unit = recording->length_unit,
                            .body = body_of,
                            .body_number = body_number,
                            .joint_number = joint_number,
                            .contacts = contacts_of,
                            .write_outline = write_outline};
    source->player = player;
    source->drawings = drawings_make(recording->dimension, recording->length_unit);
    return source;
}

void free_shown_recording(shown_recording *source)
{
    intern_table *const tables[] = {&source->keys, &source->ids, &source->worn, &source->joint_ids};
    void *const arrays[] = {source->bodies, source->number_by_id, source->joints, source->listed,
                            source->contacts};
    for (size_t i = 0; i < ARRAY_LENGTH(tables); i++)
        intern_free(tables[i]);
    for (size_t i = 0; i < ARRAY_LENGTH(arrays); i++)
        free(arrays[i]);
    drawings_free(&source->drawings);
    free(source);
}

static void note_body(shown_recording *source, const abut_played_body *listed)
{
    const body_key key = {listed->id, listed->shape};
    const uint32_t number = intern(&source->keys, &key, sizeof key),
                   id = intern(&source->ids, &listed->id, sizeof listed->id);
    ARRAY_RESERVE(source->bodies, source->body_capacity, source->keys.count);
    ARRAY_RESERVE(source->number_by_id, source->id_capacity, source->ids.count);
    page_body *body = &source->bodies[number];
    if (number == source->shown.body_count) {
        *body = (page_body){0};
        memcpy(body->start, listed->position, sizeof body->start);
        source->shown.body_count++;
    }
    source->number_by_id[id] = number;
    body->latest = *listed;
    body->seen = source->followed;
    body->dynamic |= listed->type == ABUT_DYNAMIC;
}

// Gives how many bodies the tick has listed. One with no dt leaves them as they were.
static uint32_t follow_tick(shown_recording *source, uint32_t tick, const abut_played_tick *played)
{
    uint32_t count = 0;
    source->shown.solver = abut_player_solver(source->player);
    source->shown.tick = tick;
    source->shown.dt = played->dt;
    source->shown.sleep = played->sleep;
    memcpy(source->shown.gravity, played->gravity, sizeof played->gravity);
    if (played->dt == 0)
        return 0;
    do {
        ARRAY_RESERVE(source->listed, source->listed_capacity, count);
        abut_read_played_bodies(source->player, source->listed, sizeof *source->listed,
                                source->listed_capacity, &count);
    } while (count > source->listed_capacity);
    source->followed++;
    for (uint32_t i = 0; i < count; i++)
        note_body(source, &source->listed[i]);
    return count;
}

void follow_recording(shown_recording *source, uint32_t tick, const abut_played_tick *played,
                      uint32_t reports)
{
    source->with_impulses = reports & ABUT_REPORT_IMPULSES;
    follow_tick(source, tick, played);
}

static void note_shape(shown_recording *source, uint64_t id, abut_shape handle)
{
    if (!handle || intern_find(&source->ids, &id, sizeof id) == source->ids.count)
        return;
    const worn_drawing worn = {body_number(&source->shown, id),
                               drawing_of(&source->drawings, abut_player_solver(source->player), handle)};
    intern(&source->worn, &worn, sizeof worn);
}

static void survey_shapes(shown_recording *source)
{
    uint32_t count = 0;
    abut_read_played_shapes(source->player, NULL, 0, 0, &count);
    abut_played_shape *shapes = array_make(count, sizeof *shapes);
    abut_read_played_shapes(source->player, shapes, sizeof *shapes, count, &count);
    for (uint32_t i = 0; i < count; i++)
        note_shape(source, shapes[i].body, shapes[i].shape);
    free(shapes);
}

static void survey_joints(shown_recording *source)
{
    uint32_t count = 0;
    abut_read_played_joints(source->player, NULL, 0, 0, &count);
    abut_played_joint *listed = array_make(count, sizeof *listed);
    abut_read_played_joints(source->player, listed, sizeof *listed, count, &count);
    for (const abut_played_joint *own = listed; own < listed + count; own++) {
        const uint32_t known = source->joint_ids.count;
        if (intern(&source->joint_ids, &own->id, sizeof own->id) < known)
            continue;
        ARRAY_RESERVE(source->joints, source->joint_capacity, (size_t)known + 1);
        scene_joint *joint = &source->joints[known];
        *joint = (scene_joint){
            .body = {body_number(&source->shown, own->body_a), body_number(&source->shown, own->body_b)}};
        memcpy(joint->anchor[0], own->anchor_a, sizeof own->anchor_a);
        memcpy(joint->anchor[1], own->anchor_b, sizeof own->anchor_b);
    }
    free(listed);
}

void survey_recording(shown_recording *source, uint32_t tick, const abut_played_tick *played)
{
    const uint32_t count = follow_tick(source, tick, played);
    if (played->dt == 0)
        return;
    survey_joints(source);
    survey_shapes(source);
    for (uint32_t i = 0; i < count; i++)
        note_shape(source, source->listed[i].id, source->listed[i].shape);
}

void end_survey(shown_recording *source) { source->followed++; }

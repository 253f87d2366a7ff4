#include "frames.h"

#include "json.h"
#include "world/angle.h"
#include "world/array.h"

#include <stdlib.h>
#include <string.h>

// A 2D body's rotation is a (cos, sin), which forgets whole turns. They are counted here.
typedef struct winding {
    double angle;
    float rotation[2]; // that `angle` belongs to
} winding;

typedef struct body_turn {
    uint32_t id;
    float angle;
} body_turn;

struct frames {
    const scene *stage;
    const world *run;
    winding *windings; // by id
    body_turn *turns;  // by row, in the latest tick
    abut_event *events;
    uint32_t event_count, event_capacity;
};

frames *frames_create(const scene *stage, const world *run)
{
    frames *printer = array_make(1, sizeof *printer);
    *printer = (frames){.stage = stage,
                        .run = run,
                        .windings = array_make(stage->body_count, sizeof(winding)),
                        .turns = array_make(stage->body_count, sizeof(body_turn))};
    for (uint32_t id = 0; id < stage->body_count; id++) {
        world_body body = world_read_body(run, id);
        printer->windings[id] = (winding){stage->bodies[id].angle, {body.rotation[0], body.rotation[1]}};
    }
    return printer;
}

void frames_destroy(frames *printer)
{
    if (!printer)
        return;
    free(printer->windings);
    free(printer->turns);
    free(printer->events);
    free(printer);
}

// The tick's turn only picks the number of whole turns, so no error adds up.
static abut_status follow_angles(frames *printer, uint32_t rows)
{
    abut_body_results results = {.size = sizeof results,
                                 .id = {&printer->turns->id, sizeof(body_turn), 0},
                                 .turn = {&printer->turns->angle, sizeof(body_turn), ABUT_ANGLE}};
    abut_status status = abut_read_bodies(world_solver(printer->run), 0, &results, rows);
    for (const body_turn *turn = printer->turns; status == ABUT_OK && turn < printer->turns + rows; turn++) {
        world_body body = world_read_body(printer->run, turn->id);
        winding *wound = &printer->windings[turn->id];
        if (body.rotation[0] == wound->rotation[0] && body.rotation[1] == wound->rotation[1] &&
            fabsf(turn->angle) < 1)
            continue;
        double wrapped = atan2(body.rotation[1], body.rotation[0]);
        wound->angle = wrapped + FULL_TURN * round((wound->angle + turn->angle - wrapped) / FULL_TURN);
        memcpy(wound->rotation, body.rotation, sizeof wound->rotation);
    }
    return status;
}

abut_status frames_follow(frames *printer)
{
    abut_counters counters = world_counters(printer->run);
    ARRAY_RESERVE(printer->events, printer->event_capacity, (size_t)printer->event_count + counters.events);
    abut_status status =
        abut_read_events(world_solver(printer->run), 0, printer->events + printer->event_count,
                         sizeof(abut_event), counters.events);
    printer->event_count += counters.events;
    return status == ABUT_OK && printer->stage->dimension == 2 ? follow_angles(printer, counters.bodies)
                                                               : status;
}

static void print_body(const frames *printer, uint32_t id, const world_body *body)
{
    uint32_t dimension = printer->stage->dimension;
    write_name(stdout, "{\"name\": ", printer->stage, id);
    write_doubles(stdout, ", \"position\": ", body->position, dimension);
    if (dimension == 2)
        write_double(stdout, ", \"angle\": ", printer->windings[id].angle);
    else
        write_floats(stdout, ", \"rotation\": ", body->rotation, 4);
    write_floats(stdout, ", \"velocity\": ", body->velocity, dimension);
    if (dimension == 2)
        write_float(stdout, ", \"spin\": ", body->spin[2]);
    else
        write_floats(stdout, ", \"spin\": ", body->spin, 3);
    fputs(body->asleep ? ", \"asleep\": true}" : ", \"asleep\": false}", stdout);
}

static void print_contact(const scene *stage, const world_contact *contact)
{
    write_name(stdout, "{\"a\": ", stage, contact->a);
    write_name(stdout, ", \"b\": ", stage, contact->b);
    write_floats(stdout, ", \"normal\": ", contact->normal, stage->dimension);
    write_float(stdout, ", \"separation\": ", contact->separation);
    write_float(stdout, ", \"normal_impulse\": ", contact->normal_impulse);
    write_floats(stdout, ", \"friction_impulse\": ", contact->friction_impulse, stage->dimension);
    fputs(contact->flags & ABUT_CONTACT_SENSOR ? ", \"sensor\": true}" : "}", stdout);
}

static void print_event(const scene *stage, const abut_event *event)
{
    write_text(stdout, "{\"kind\": ", event->kind == ABUT_BEGIN ? "begin" : "end");
    write_name(stdout, ", \"a\": ", stage, event->id_a);
    write_name(stdout, ", \"b\": ", stage, event->id_b);
    fputs(event->sensor ? ", \"sensor\": true}" : "}", stdout);
}

static void print_joint(uint32_t dimension, const world_joint *joint)
{
    write_floats(stdout, "{\"impulse\": ", joint->impulse, dimension);
    if (dimension == 2)
        write_float(stdout, ", \"angular_impulse\": ", joint->angular_impulse[2]);
    else
        write_floats(stdout, ", \"angular_impulse\": ", joint->angular_impulse, 3);
    write_float(stdout, ", \"slide\": ", joint->slide);
    write_float(stdout, ", \"turn\": ", joint->turn);
    if (dimension == 3)
        write_float(stdout, ", \"swing\": ", joint->swing);
    fputs("}", stdout);
}

void frames_print(frames *printer, const world_contact *contacts, uint32_t contact_count,
                  const world_joint *joints)
{
    printf("{\"tick\": %u, \"bodies\": [", (unsigned)world_ticks(printer->run));
    for (uint32_t id = 0, printed = 0; id < printer->stage->body_count; id++) {
        world_body body = world_read_body(printer->run, id);
        if (body.removed)
            continue;
        fputs(printed++ ? ", " : "", stdout);
        print_body(printer, id, &body);
    }
    fputs("], \"contacts\": [", stdout);
    for (uint32_t i = 0; i < contact_count; i++) {
        fputs(i ? ", " : "", stdout);
        print_contact(printer->stage, &contacts[i]);
    }
    for (uint32_t i = 0; i < printer->stage->joint_count; i++) {
        fputs(i ? ", " : "], \"joints\": [", stdout);
        print_joint(printer->stage->dimension, &joints[i]);
    }
    fputs("], \"events\": [", stdout);
    for (uint32_t i = 0; i < printer->event_count; i++) {
        fputs(i ? ", " : "", stdout);
        print_event(printer->stage, &printer->events[i]);
    }
    puts("]}");
    printer->event_count = 0;
}

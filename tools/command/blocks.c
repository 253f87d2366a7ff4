#include "blocks.h"

#include "world/array.h"

#include <math.h>
#include <string.h>

enum {
    MAX_POINTS = 4,
    POSE_ASLEEP = 1,
    POSE_REMOVED = 2
};

typedef struct contact_point {
    double position[3];
    float separation, impulse;
    uint32_t matched;
} contact_point;

static void put_integer(block *out, uint32_t value, uint32_t bytes)
{
    ARRAY_RESERVE(out->bytes, out->capacity, (size_t)out->length + bytes);
    for (uint32_t i = 0; i < bytes; i++)
        out->bytes[out->length++] = (uint8_t)(value >> 8 * i);
}

static void put_float(block *out, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_integer(out, bits, sizeof bits);
}

static void put_floats(block *out, const float *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        put_float(out, values[i]);
}

// The parts of a unit vector, in 16 bits each.
static void put_fractions(block *out, const float *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        put_integer(out, (uint32_t)lroundf(fmaxf(-1, fminf(1, values[i])) * INT16_MAX), 2);
}

static void put_position(block *out, const double position[3])
{
    for (uint32_t axis = 0; axis < out->dimension; axis++)
        put_float(out, (float)(position[axis] - out->origin[axis]));
}

void block_of_poses(block *out, const shown *source)
{
    out->length = 0;
    for (uint32_t id = 0; id < source->body_count; id++) {
        const shown_body own = source->body(source, id);
        const world_body body = own.state;
        put_integer(out, body.removed ? POSE_REMOVED : body.asleep ? POSE_ASLEEP : 0, 1);
        put_position(out, body.position);
        if (out->dimension == 2)
            put_float(out, atan2f(body.rotation[1], body.rotation[0]));
        else if (own.dynamic)
            put_fractions(out, body.rotation, 4);
        else
            put_floats(out, body.rotation, 4); // a non-dynamic body can be large enough to show rounding
    }
}

static abut_status put_contact(block *out, const abut_solver *solver, const world_contact *contact)
{
    contact_point points[MAX_POINTS] = {0};
    abut_reports reports = {
        .size = sizeof reports,
        .point_position = {points->position, sizeof points, ABUT_DOUBLE},
        .point_separation = {&points->separation, sizeof points, 0},
        .point_impulse = {&points->impulse, sizeof points, 0},
        .point_matched = {&points->matched, sizeof points, 0},
        .point_stride = sizeof *points,
    };
    abut_status status = abut_read_reports(solver, contact->report, &reports, 1);
    const float *friction = contact->friction_impulse;
    put_integer(out, contact->a, 3);
    put_integer(out, contact->b, 3);
    put_integer(out, contact->colour, 1);
    put_fractions(out, contact->normal, out->dimension);
    put_float(out, hypotf(hypotf(friction[0], friction[1]), friction[2]));

    // The number of points, under a bit for each that was matched.
    uint32_t shape = contact->point_count;
    for (uint32_t i = 0; i < contact->point_count; i++)
        shape |= points[i].matched << (4 + i);
    put_integer(out, shape, 1);
    for (uint32_t i = 0; i < contact->point_count; i++) {
        put_position(out, points[i].position);
        put_float(out, points[i].separation);
        put_float(out, points[i].impulse);
    }
    return status;
}

abut_status block_of_details(block *out, shown *source)
{
    uint32_t dimension = out->dimension, spin_width = dimension == 2 ? 1 : 3, count = 0;
    const world_contact *contacts = NULL;
    out->length = 0;
    for (uint32_t id = 0; id < source->body_count; id++) {
        world_body body = source->body(source, id).state;
        put_floats(out, body.velocity, dimension);
        put_floats(out, body.spin + 3 - spin_width, spin_width);
    }
    abut_status status = source->tick > 0 ? source->contacts(source, &contacts, &count) : ABUT_OK;
    for (uint32_t i = 0; i < count && status == ABUT_OK; i++)
        status = put_contact(out, source->solver, &contacts[i]);
    return status;
}

void block_of_wakefulness(block *out, const shown *source)
{
    out->length = 0;
    for (uint32_t id = 0; id < source->body_count; id++) {
        abut_wakefulness why = {.size = sizeof why};
        const shown_body body = source->body(source, id);
        if (body.state.removed || abut_why_awake(source->solver, body.id, &why) != ABUT_OK ||
            why.reason == ABUT_NOT_AWAKE)
            continue;
        put_integer(out, id, 3);
        put_integer(out, why.reason, 1);
        put_integer(out, source->body_number(source, why.restless), 3);
        put_integer(
            out,
            (why.reason == ABUT_AWAKE_MOTOR ? source->joint_number : source->body_number)(source, why.driver),
            3);
        put_float(out, why.reason == ABUT_AWAKE_SETTLING ? why.seconds : why.speed);
        put_integer(out, why.cause, 1);
        put_integer(out, source->body_number(source, why.disturbed), 3);
        put_integer(out,
                    (why.cause == ABUT_WOKE_JOINT ? source->joint_number
                                                  : source->body_number)(source, why.disturber),
                    3);
        put_integer(out, why.ticks, 4);
        put_integer(out, 0, 1);
    }
}

// The points in the body's frame, and then a mesh's triangles.
void block_of_surface(block *out, const scene_shape *shape)
{
    out->length = 0;
    put_integer(out, shape->point_count, 4);
    for (size_t i = 0; i < shape->point_count; i++) {
        for (uint32_t axis = 0; axis < out->dimension; axis++)
            put_float(out, shape->points[3 * i + axis] + shape->offset[axis]);
    }
    for (size_t i = 0; i < 3 * (size_t)shape->triangle_count; i++)
        put_integer(out, shape->triangles[i], 3);
}

void block_write_base64(const block *data, FILE *out)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (uint32_t at = 0; at < data->length; at += 3) {
        uint32_t left = data->length - at, bits = 0;
        char text[4] = {'=', '=', '=', '='};
        for (uint32_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < left ? data->bytes[at + i] : 0u);
        for (uint32_t i = 0; i < 4 && i <= left; i++)
            text[i] = digits[bits >> (18 - 6 * i) & 63];
        fwrite(text, 1, sizeof text, out);
    }
}

// Joints in.
#include "bodies/ids.h"
#include "columns/descriptor.h"
#include "columns/rotation.h"
#include "joints.h"

#include <inttypes.h>

enum {
    BLOCK = 64,
    INPUT_FLOATS = sizeof(joint_input) / sizeof(float),
    DRIVE_COLUMNS = sizeof(abut_drives) / sizeof(abut_column)
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a member's name
#define DRIVE_RULES(drive)                                                     \
    RULE(abut_joints, drive.lower, COLUMN_NUMBER, OPTIONAL_INPUT),             \
        RULE(abut_joints, drive.upper, COLUMN_NUMBER, OPTIONAL_INPUT),         \
        RULE(abut_joints, drive.hertz, COLUMN_NUMBER, OPTIONAL_INPUT),         \
        RULE(abut_joints, drive.damping_ratio, COLUMN_NUMBER, OPTIONAL_INPUT), \
        RULE(abut_joints, drive.target, COLUMN_NUMBER, OPTIONAL_INPUT),        \
        RULE(abut_joints, drive.speed, COLUMN_NUMBER, OPTIONAL_INPUT),         \
        RULE(abut_joints, drive.force, COLUMN_NUMBER, OPTIONAL_INPUT)
// NOLINTEND(bugprone-macro-parentheses)

static abut_status take_descriptor(const environment *env, const abut_joints *given, uint32_t count,
                                   abut_joints *from)
{
    static const column_rule rules[] = {RULE(abut_joints, id, COLUMN_INTEGER, REQUIRED_INPUT),
                                        RULE(abut_joints, kind, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        RULE(abut_joints, flags, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        RULE(abut_joints, body_a, COLUMN_BODY, REQUIRED_INPUT),
                                        RULE(abut_joints, body_b, COLUMN_BODY, REQUIRED_INPUT),
                                        RULE(abut_joints, anchor_a, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_joints, anchor_b, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_joints, frame_a, COLUMN_ROTATION, OPTIONAL_INPUT),
                                        RULE(abut_joints, frame_b, COLUMN_ROTATION, OPTIONAL_INPUT),
                                        DRIVE_RULES(slide),
                                        DRIVE_RULES(turn),
                                        DRIVE_RULES(swing),
                                        RULE(abut_joints, aim, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        {0}};
    static const descriptor_type type = {"abut_joints", sizeof(abut_joints), rules, 0};
    return abut_take_descriptor(env, &type, given, from, count);
}

static joint_input default_input(const dimension *dimension)
{
    joint_input input = {.aim = {1}};
    for (size_t side = 0; side < 2; side++)
        input.frame[side][dimension->axes == 2 ? 0 : 3] = 1;
    for (size_t i = 0; i < DRIVE_COUNT; i++)
        input.drive[i] = (joint_drive){.lower = -INFINITY, .upper = INFINITY};
    return input;
}

static void read_numbers(const abut_column *column, span block, uint32_t components, float *to)
{
    if (column->data)
        abut_read_floats(column, (span){block.first, block.count, components, INPUT_FLOATS}, 0, to);
}

static void read_drives(const abut_drives *from, span block, joint_drive *to)
{
    const abut_column *const columns[DRIVE_COLUMNS] = {&from->lower,         &from->upper,  &from->hertz,
                                                       &from->damping_ratio, &from->target, &from->speed,
                                                       &from->force};
    float *const fields[DRIVE_COLUMNS] = {&to->lower,  &to->upper, &to->hertz, &to->damping_ratio,
                                          &to->target, &to->speed, &to->force};
    for (size_t i = 0; i < DRIVE_COLUMNS; i++)
        read_numbers(columns[i], block, 1, fields[i]);
}

// The inputs come with the defaults of the columns that are absent.
static void read_values(const dimension *dimension, const abut_joints *from, span block, joint_input *inputs)
{
    for (size_t side = 0; side < 2; side++) {
        const abut_column *frame = side ? &from->frame_b : &from->frame_a;
        read_numbers(side ? &from->anchor_b : &from->anchor_a, block, dimension->axes, inputs->anchor[side]);
        if (frame->data)
            abut_read_rotations(dimension, frame, (span){block.first, block.count, 0, INPUT_FLOATS},
                                inputs->frame[side]);
    }
    read_drives(&from->slide, block, &inputs->drive[DRIVE_SLIDE]);
    read_drives(&from->turn, block, &inputs->drive[DRIVE_TURN]);
    read_drives(&from->swing, block, &inputs->drive[DRIVE_SWING]);
    read_numbers(&from->aim, block, dimension->axes, inputs->aim);
}

static void overwrite(joints *joints, void *stored, const void *block, size_t bytes)
{
    joints->changed = joints->changed || !same_bytes(stored, block, bytes);
    if (joints->changed)
        memcpy(stored, block, bytes);
}

static abut_status take_block(joints *joints, const bodies *bodies, const abut_joints *from, span block,
                              joint_input *inputs)
{
    const uint32_t at = joints->given_count;
    uint32_t row[2][BLOCK], kind[BLOCK], flags[BLOCK];
    uint64_t id[BLOCK];
    for (size_t side = 0; side < 2; side++) {
        uint32_t *stored = joints->given_row[side].items + at;
        TRY(abut_read_rows(bodies, side ? "abut_joints.body_b" : "abut_joints.body_a",
                           side ? &from->body_b : &from->body_a, block.first, block.count, stored,
                           row[side]));
        overwrite(joints, stored, row[side], block.count * sizeof *stored);
    }
    abut_read_wide_integers(&from->id, block, id);
    (void)abut_read_integers(&from->kind, block, ABUT_BALL, kind);
    (void)abut_read_integers(&from->flags, block, 0, flags);
    const body_set *set = bodies->now;
    for (uint32_t i = 0; i < block.count; i++) {
        if (row[0][i] == row[1][i] && !(set->input_flags.items[row[0][i]] & BODY_DUPLICATE_ID))
            return abut_fail(joints->env, ABUT_BAD_ARGUMENT,
                             "joint %" PRIu64 " has body %" PRIu64 " on both sides", id[i],
                             set->id.items[row[0][i]]);
        // The comparison, and the next block's reading, would otherwise wait for memory.
        for (size_t line = 0; line < sizeof *inputs; line += CACHE_LINE)
            PREFETCH((const char *)(joints->given.items + at + i) + line);
        inputs[i].id = id[i];
        inputs[i].body[0] = set->id.items[row[0][i]];
        inputs[i].body[1] = set->id.items[row[1][i]];
        inputs[i].kind = kind[i];
        inputs[i].flags = flags[i];
    }
    read_values(joints->env->dimension, from, block, inputs);
    overwrite(joints, joints->given.items + at, inputs, block.count * sizeof *inputs);
    joints->given_count += block.count;
    return ABUT_OK;
}

abut_status abut_append_joints(joints *joints, const bodies *bodies, const abut_joints *given, uint32_t count)
{
    const uint32_t had = joints->given_count;
    abut_joints from;
    TRY(take_descriptor(joints->env, given, count, &from));
    if (count > ABUT_MAX_JOINTS - had)
        return abut_fail(joints->env, ABUT_OVER_LIMIT, "a tick has at most %d joints: %u cannot join %u",
                         ABUT_MAX_JOINTS, count, had);
    TRY(RESERVE(joints->env, joints->given, had + count));
    TRY(RESERVE(joints->env, joints->given_row[0], had + count));
    TRY(RESERVE(joints->env, joints->given_row[1], had + count));

    joint_input inputs[BLOCK];
    for (uint32_t i = 0; i < at_most(count, BLOCK); i++)
        inputs[i] = default_input(joints->env->dimension);
    abut_status status = ABUT_OK;
    for (uint32_t first = 0; status == ABUT_OK && first < count; first += BLOCK)
        status = take_block(joints, bodies, &from, packed(first, at_most(count - first, BLOCK), 1), inputs);
    if (status != ABUT_OK)
        joints->given_count = had;
    return status;
}

abut_status abut_reserve_removed_joints(joints *joints, uint32_t count)
{
    if (count > ABUT_MAX_JOINTS)
        return abut_fail(joints->env, ABUT_OVER_LIMIT, "at most %d removals of joints can wait for a tick",
                         ABUT_MAX_JOINTS);
    return RESERVE(joints->env, joints->removed, count);
}

static bool add_partner(partner_rows *partners, uint32_t row)
{
    if (partners->row[1] != NONE)
        return false;
    partners->row[partners->row[0] != NONE] = row;
    return true;
}

abut_status abut_index_apart(joints *joints)
{
    if (joints->has_apart && !joints->changed && joints->given_count == joints->matched)
        return ABUT_OK;
    joints->has_apart = false;
    clear_ids(&joints->apart);
    const uint32_t *a = joints->given_row[0].items, *b = joints->given_row[1].items;
    uint32_t rows = 0;
    for (uint32_t i = 0; i < joints->given_count; i++) {
        const uint32_t last = a[i] > b[i] ? a[i] : b[i];
        rows = last < rows ? rows : last + 1;
    }
    joints->partnered_rows = 0;
    TRY(RESERVE(joints->env, joints->partners, rows));
    for (uint32_t row = 0; row < rows; row++)
        joints->partners.items[row] = (partner_rows){{NONE, NONE}};
    for (uint32_t i = 0; i < joints->given_count; i++) {
        if (joints->given.items[i].flags & ABUT_JOINT_COLLIDES ||
            add_partner(&joints->partners.items[b[i]], a[i]) ||
            add_partner(&joints->partners.items[a[i]], b[i]))
            continue;
        TRY(abut_reserve_ids(&joints->apart, joints->env, 1));
        put_id(&joints->apart, key_of_rows(a[i], b[i]), i);
    }
    joints->partnered_rows = rows;
    joints->has_apart = !joints->changed && joints->given_count == joints->matched;
    return ABUT_OK;
}

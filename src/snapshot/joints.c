#include "joints.h"

static saved_drive save_drive(const joint_drive *own)
{
    return (saved_drive){own->lower,  own->upper, own->hertz, own->damping_ratio,
                         own->target, own->speed, own->force};
}

static joint_drive load_drive(const saved_drive *own)
{
    return (joint_drive){own->lower,  own->upper, own->hertz, own->damping_ratio,
                         own->target, own->speed, own->force, 0};
}

static uint8_t *save_joint(const dimension *dimension, const joint *own, uint8_t *to)
{
    const joint_input *input = &own->input;
    saved_joint saved = {.id = input->id, .kind = input->kind, .flags = input->flags};
    COPY_FIELD(saved.body, input->body);
    COPY_FIELD(saved.frame, input->frame);
    for (size_t side = 0; side < 2; side++)
        memcpy(saved.anchor[side], input->anchor[side], sizeof saved.anchor[side]);
    memcpy(saved.aim, input->aim, sizeof saved.aim);
    for (size_t i = 0; i < DRIVE_COUNT; i++)
        saved.drive[i] = save_drive(&input->drive[i]);
    memcpy(saved.force, own->force, sizeof saved.force);
    memcpy(saved.impulse, own->impulse, dimension->axes * sizeof(float));
    memcpy(saved.angular_impulse, own->impulse + dimension->motion_floats / 2,
           dimension->turn_axes * sizeof(float));
    memcpy(to, &saved, sizeof saved);
    return to + sizeof saved;
}

static joint load_joint(const dimension *dimension, const opened_snapshot *snapshot, size_t index)
{
    saved_joint saved;
    memcpy(&saved, elements_of(snapshot, SECTION_JOINTS) + index * sizeof saved, sizeof saved);
    joint own = {.input = {.id = saved.id, .kind = saved.kind, .flags = saved.flags}};
    joint_input *input = &own.input;
    COPY_FIELD(input->body, saved.body);
    COPY_FIELD(input->frame, saved.frame);
    for (size_t side = 0; side < 2; side++)
        memcpy(input->anchor[side], saved.anchor[side], sizeof saved.anchor[side]);
    memcpy(input->aim, saved.aim, sizeof saved.aim);
    for (size_t i = 0; i < DRIVE_COUNT; i++)
        input->drive[i] = load_drive(&saved.drive[i]);
    memcpy(own.force, saved.force, sizeof saved.force);
    memcpy(own.impulse, saved.impulse, dimension->axes * sizeof(float));
    memcpy(own.impulse + dimension->motion_floats / 2, saved.angular_impulse,
           dimension->turn_axes * sizeof(float));
    own.joint_class = abut_class_of_joint(dimension->axes, input);
    return own;
}

void abut_plan_saved_joints(const save_view *view, sections *plan)
{
    const joint_list *table = &view->joints->table;
    plan->count[SECTION_REMOVED_JOINTS] = view->joints->removed_count;
    plan->count[SECTION_JOINTS] = view->store->joint_pool.live;
    for (uint32_t index = 0; index < table->count; index++)
        plan->count[SECTION_JOINTS] += !table->all.items[index].fault;
}

void abut_save_joints(const save_view *view, const sections *sections, uint8_t *snapshot)
{
    const joints *joints = view->joints;
    uint8_t *at = snapshot + sections->offset[SECTION_JOINTS];
    for (uint32_t index = 0; index < joints->table.count; index++)
        if (!joints->table.all.items[index].fault)
            at = save_joint(joints->env->dimension, &joints->table.all.items[index], at);
    for (uint32_t index = 0; view->store->joint_pool.live && index < view->store->contact_pool.used; index++)
        if (stored_joint_at(view->store, index))
            at = save_joint(joints->env->dimension, stored_joint_at(view->store, index), at);
    if (joints->removed_count)
        memcpy(snapshot + sections->offset[SECTION_REMOVED_JOINTS], joints->removed.items,
               joints->removed_count * sizeof(uint64_t));
}

bool abut_are_sound_joints(const environment *env, const opened_snapshot *snapshot)
{
    bool sound = true;
    for (size_t i = 0; sound && i < snapshot->sections.count[SECTION_JOINTS]; i++) {
        const joint own = load_joint(env->dimension, snapshot, i);
        sound = own.input.body[0] != own.input.body[1] && !abut_check_joint(env, &own.input);
    }
    return sound;
}

abut_status abut_reserve_saved_joints(const opened_snapshot *snapshot, joints *joints)
{
    const uint32_t count = snapshot->sections.count[SECTION_JOINTS];
    TRY(abut_reserve_kept_joints(joints, count - at_most(joints->table.count, count)));
    return abut_reserve_removed_joints(joints, snapshot->sections.count[SECTION_REMOVED_JOINTS]);
}

void abut_load_joints(const opened_snapshot *snapshot, joints *joints)
{
    for (size_t i = 0; i < snapshot->sections.count[SECTION_JOINTS]; i++) {
        const joint own = load_joint(joints->env->dimension, snapshot, i);
        abut_add_kept_joint(joints, &own);
    }
    for (size_t i = 0; i < snapshot->sections.count[SECTION_REMOVED_JOINTS]; i++) {
        uint64_t id = 0;
        memcpy(&id, elements_of(snapshot, SECTION_REMOVED_JOINTS) + i * sizeof id, sizeof id);
        add_removed_joint(joints, id);
    }
}

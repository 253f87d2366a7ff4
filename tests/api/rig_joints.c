// The rig's joints.
#include "rig.h"
#include "space.h"
#include "world/random.h"

#include <stdlib.h>

bool rig_churns_joints;

tie *rig_join(rig *r, abut_joint_kind kind, const body *a, const body *b, const double *anchor)
{
    tie *made = &r->ties[r->tie_count];
    *made = (tie){.id = 7000 + r->tie_count++,
                  .kind = kind,
                  .bodies = {(uint32_t)(a - r->bodies), (uint32_t)(b - r->bodies)},
                  .aim = {1, 0, 0}};
    for (size_t side = 0; side < 2; side++) {
        const body *own = side ? b : a;
        const vector arm = into_frame(r, own, minus(from_doubles(anchor), from_doubles(own->position)));
        made->anchor[side][0] = (float)arm.x;
        made->anchor[side][1] = (float)arm.y;
        made->anchor[side][2] = (float)arm.z;
        made->frame[side][r->axes == 2 ? 0 : 3] = 1;
    }
    made->slide = made->turn = made->swing = (tie_drive){.lower = -INFINITY, .upper = INFINITY};
    return made;
}

void rig_join_at_random(rig *r, uint64_t *seed, const body *a, const body *b)
{
    const vector apart = minus(from_doubles(b->position), from_doubles(a->position));
    const double middle[3] = {a->position[0] + apart.x / 2, a->position[1] + apart.y / 2, a->position[2]};
    tie *made = rig_join(r, (abut_joint_kind)random_below(seed, ABUT_WHEEL + 1), a, b, middle);
    tie_drive *const drives[] = {&made->slide, &made->turn, &made->swing};
    for (size_t i = 0; i < 3; i++) {
        const uint32_t uses = random_below(seed, 8);
        if (uses & 1)
            drives[i]->lower = made->kind == ABUT_DISTANCE ? 0 : -0.4f, drives[i]->upper = 0.5f;
        drives[i]->hertz = uses & 2 ? 3 : 0;
        drives[i]->damping_ratio = 1;
        drives[i]->target = made->kind == ABUT_DISTANCE ? 0.1f : 0;
        drives[i]->force = uses & 4 ? 0.5f : 0;
    }
}

static abut_drives drive_columns(const tie_drive *drive)
{
    return (abut_drives){.lower.data = &drive->lower,
                         .upper.data = &drive->upper,
                         .hertz.data = &drive->hertz,
                         .damping_ratio.data = &drive->damping_ratio,
                         .target.data = &drive->target,
                         .speed.data = &drive->speed,
                         .force.data = &drive->force};
}

static abut_status add_joint(rig *r, tie *own)
{
    const body *a = &r->bodies[own->bodies.a], *b = &r->bodies[own->bodies.b];
    const uint64_t hash = hash_bytes(a->id + 3 * b->id, own, offsetof(tie, known_hash));
    const bool unchanged = own->known_hash == hash, ends = own->absent || a->absent || b->absent;
    if (r->tick.dt > 0)
        own->known_hash = ends ? 0 : hash;
    if (ends || (unchanged && rig_omits(r, a) && rig_omits(r, b)))
        return ABUT_OK;
    const abut_joints columns = {.size = sizeof columns,
                                 .id = {&own->id, 0, ABUT_64_BIT},
                                 .kind.data = &own->kind,
                                 .body_a = {&a->id, 0, ABUT_64_BIT},
                                 .body_b = {&b->id, 0, ABUT_64_BIT},
                                 .anchor_a.data = own->anchor[0],
                                 .anchor_b.data = own->anchor[1],
                                 .frame_a.data = own->frame[0],
                                 .frame_b.data = own->frame[1],
                                 .slide = drive_columns(&own->slide),
                                 .turn = drive_columns(&own->turn),
                                 .swing = drive_columns(&own->swing),
                                 .aim.data = own->aim};
    RIG_CALL(r, abut_add_joints(r->solver, &columns, 1));
    return ABUT_OK;
}

abut_status rig_add_joints(rig *r)
{
    for (const tie *own = r->ties; own < r->ties + r->tie_count; own++)
        if (own->absent)
            RIG_CALL(r, abut_remove_joint(r->solver, own->id));
    const uint32_t first = r->shuffle && r->tie_count ? random_below(&r->shuffle, r->tie_count) : 0;
    for (uint32_t i = 0; i < r->tie_count; i++) {
        const abut_status status =
            add_joint(r, &r->ties[(r->shuffle ? first + r->tie_count - i : i) % r->tie_count]);
        if (status < ABUT_OK)
            return status;
    }
    return ABUT_OK;
}

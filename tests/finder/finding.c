#include "finding.h"

#include <string.h>

abut_status give_bodies(rig *r)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < r->count; i++) {
        const body *b = &r->bodies[i];
        r->bodies[i].row = ABUT_NO_INDEX;
        if (r->tick.keep_bodies && b->known_id && (b->absent || b->id != b->known_id))
            RIG_CALL(r, abut_remove(r->solver, b->known_id));
        // A shuffling rig gives a few of the kept bodies all the same.
        if (b->absent ||
            (r->tick.keep_bodies && rig_lies_still(b) && !(r->shuffle && random_below(&r->shuffle, 16) == 0)))
            continue;
        const uint32_t row = r->shuffle ? random_below(&r->shuffle, count + 1) : count;
        memmove(&r->rows[count++], &r->rows[row], sizeof(body));
        r->rows[row] = r->bodies[i];
        r->rows[row].row = i;
    }
    for (uint32_t row = 0; row < count; row++)
        r->bodies[r->rows[row].row].row = row;
    const body *b = r->rows;
    const uint32_t stride = sizeof *b;
    const abut_bodies columns = {.size = sizeof columns,
                                 .id = {&b->id, stride, ABUT_64_BIT},
                                 .type = {&b->type, stride, 0},
                                 .position = {b->position, stride, ABUT_DOUBLE},
                                 .rotation = {b->rotation, stride, 0},
                                 .velocity = {b->velocity, stride, 0},
                                 .spin = {AXIAL(r, b->spin), stride, 0},
                                 .mass = {&b->mass, stride, 0},
                                 .inertia = {AXIAL(r, b->inertia), stride, r->axes == 3 ? ABUT_DIAGONAL : 0},
                                 .centre = {b->centre, stride, 0},
                                 .gravity_scale = {&b->gravity_scale, stride, 0},
                                 .shape = {&b->shape, stride, 0},
                                 .surface = {&b->row, stride, 0}};
    RIG_CALL(r, abut_begin(r->solver, &r->tick));
    RIG_CALL(r, abut_add_bodies(r->solver, &columns, count, NULL));
    return ABUT_OK;
}

static abut_status search_with(finding *f, const abut_surface *surfaces)
{
    const abut_search search = {
        .size = sizeof search,
        .flags = f->flags,
        .surfaces = surfaces,
        .surface_count = f->rig->count,
        .surface_size = sizeof *surfaces,
        .excluded_a = {f->excluded ? &f->excluded->a : NULL, sizeof *f->excluded, ABUT_64_BIT},
        .excluded_b = {f->excluded ? &f->excluded->b : NULL, sizeof *f->excluded, ABUT_64_BIT},
        .excluded_count = f->excluded_count};
    f->counters.size = sizeof f->counters;
    RIG_CALL(f->rig, abut_find_pairs(f->rig->solver, &search, &f->counters));
    return ABUT_OK;
}

abut_status find_pairs(finding *f)
{
    abut_surface *surfaces = calloc(f->rig->count + 1, sizeof *surfaces);
    if (!surfaces)
        abort();
    for (uint32_t i = 0; i < f->rig->count; i++)
        surfaces[i] = f->rig->bodies[i].surface;
    const abut_status status = search_with(f, surfaces);
    free(surfaces);
    return status;
}

abut_status end_tick(rig *r)
{
    const abut_status status = rig_solve(r);
    if (status >= ABUT_OK)
        RIG_CALL(r, rig_collect(r));
    return status;
}

void run_found(finding *f, uint32_t ticks)
{
    for (uint32_t tick = 0; tick < ticks; tick++) {
        assert_ok(f->rig, give_bodies(f->rig));
        assert_ok(f->rig, find_pairs(f));
        assert_ok(f->rig, end_tick(f->rig));
    }
}

named_pair *read_pairs(const rig *r)
{
    const uint32_t count = rig_counters(r).pairs;
    named_pair *pairs = calloc(count + 1, sizeof *pairs);
    if (!pairs)
        abort();
    const abut_reports reports = {.size = sizeof reports,
                                  .id_a = {&pairs->a, sizeof *pairs, ABUT_64_BIT},
                                  .id_b = {&pairs->b, sizeof *pairs, ABUT_64_BIT}};
    assert_ok(r, abut_read_reports(r->solver, 0, &reports, count));
    return pairs;
}

uint64_t hash_pairs(const rig *r)
{
    named_pair *pairs = read_pairs(r);
    const uint64_t hash = hash_bytes(1, pairs, rig_counters(r).pairs * sizeof *pairs);
    free(pairs);
    return hash;
}

bool has_pair(const rig *r, const body *a, const body *b)
{
    named_pair *pairs = read_pairs(r);
    bool found = false;
    for (uint32_t i = 0, count = rig_counters(r).pairs; i < count; i++)
        found |= (pairs[i].a == a->id && pairs[i].b == b->id) || (pairs[i].a == b->id && pairs[i].b == a->id);
    free(pairs);
    return found;
}

// About the body's origin, since the call makes room for rounding a far position to a float.
void compute_bounds(const rig *r, body *b)
{
    const bool moves = b->type != ABUT_STATIC;
    const abut_sweeps sweeps = {.size = sizeof sweeps,
                                .shape = {.data = &b->shape},
                                .rotation = {.data = b->rotation},
                                .velocity = {.data = moves ? b->velocity : NULL},
                                .spin = {.data = moves ? AXIAL(r, b->spin) : NULL},
                                .centre = {.data = b->centre},
                                .lower = {b->lower, 0, ABUT_DOUBLE},
                                .upper = {b->upper, 0, ABUT_DOUBLE}};
    assert_ok(r, abut_compute_bounds(r->solver, &r->tick, &sweeps, 1));
    for (uint32_t axis = 0; axis < r->axes; axis++) {
        b->lower[axis] += b->position[axis];
        b->upper[axis] += b->position[axis];
    }
}

uint64_t seed_from(uint64_t seed)
{
    const char *offset = getenv("ABUT_SEED");
    return seed + (offset ? 1000 * strtoull(offset, NULL, 10) : 0);
}

void turn_at_random(const rig *r, body *b, uint64_t *seed)
{
    float square = 0;
    for (uint32_t i = 0; i < 2 * r->axes - 2; i++) {
        b->rotation[i] = random_between(seed, -1, 1);
        square += b->rotation[i] * b->rotation[i];
    }
    for (uint32_t i = 0; i < 2 * r->axes - 2; i++)
        b->rotation[i] /= sqrtf(square);
}

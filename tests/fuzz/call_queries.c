// Queries whose arguments come straight from the tape. Where the world is known, what it answers must be what
// its bodies answer one by one.
#include "calls.h"

#include <string.h>

enum {
    MOST_QUERIES = 3
};

typedef struct question {
    abut_shape shape;
    float position[3], rotation[4], translation[3], margin;
    uint32_t mask;
    int32_t group;
    uint64_t ignored;
} question;

// It has no padding.
typedef struct hit {
    uint64_t id;
    double point[3];
    uint32_t result, part, surface, cast_part;
    float fraction, normal[3];
} hit;

typedef struct gap {
    double point[2][3];
    float distance, normal[3];
    uint32_t part[2];
} gap;

#define COLUMN(array, field, format)             \
    {                                            \
        &(array)->field, sizeof *(array), format \
    }

uint32_t confirmed_hits, confirmed_overlaps;

static question draw_question(game *g, bool is_ray)
{
    const uint32_t choice = draw_byte(&g->input);
    question made = {.shape = is_ray || choice % 5 == 4 ? 0 : g->shapes[choice % 5],
                     .mask = choice & 64 ? 2 : UINT32_MAX,
                     .group = choice & 128 ? -1 : 0,
                     .ignored = choice & 32 ? draw_body(g)->id : 0};
    body turned;
    rig_tilt(g->r, &turned, (float)(choice % 7));
    memcpy(made.rotation, turned.rotation, (2 * g->r->axes - 2) * sizeof(float));
    draw_numbers(&g->input, made.position, g->r->axes);
    draw_numbers(&g->input, made.translation, g->r->axes);
    made.margin = !is_ray && choice & 16 ? fabsf(draw_number(&g->input)) / 4 : 0;
    return made;
}

static abut_hits outputs_to(hit *hits)
{
    return (abut_hits){.size = sizeof(abut_hits),
                       .result = COLUMN(hits, result, 0),
                       .fraction = COLUMN(hits, fraction, 0),
                       .point = COLUMN(hits, point, ABUT_DOUBLE),
                       .normal = COLUMN(hits, normal, 0),
                       .id = COLUMN(hits, id, ABUT_64_BIT),
                       .part = COLUMN(hits, part, 0),
                       .surface = COLUMN(hits, surface, 0),
                       .cast_part = COLUMN(hits, cast_part, 0)};
}

static abut_posed_shapes posed_body(const body *b)
{
    return (abut_posed_shapes){sizeof(abut_posed_shapes),
                               {&b->shape, 0, ABUT_SHARED},
                               {b->position, 0, ABUT_DOUBLE | ABUT_SHARED},
                               {b->rotation, 0, ABUT_SHARED}};
}

static abut_filter filter_of(const question *asked, bool filters)
{
    if (!filters)
        return (abut_filter){.size = sizeof(abut_filter), .sensors = 1};
    return (abut_filter){.size = sizeof(abut_filter),
                         .mask = COLUMN(asked, mask, 0),
                         .group = COLUMN(asked, group, 0),
                         .ignored = COLUMN(asked, ignored, ABUT_64_BIT)};
}

static bool is_unit(const float v[3]) { return fabsf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] - 1) < 1e-3f; }

static void require_sound(const hit *met)
{
    REQUIRE(met->fraction >= 0 && met->fraction <= 1 &&
            isfinite(met->point[0] + met->point[1] + met->point[2]));
    REQUIRE(met->result == ABUT_MISSED   ? met->fraction == 1
            : met->result == ABUT_STRUCK ? is_unit(met->normal)
                                         : met->result == ABUT_INITIAL_OVERLAP && met->fraction == 0);
}

// Against one body, or the world if that is null.
static abut_status cast(game *g, const question *asked, uint32_t count, uint32_t choice, const body *target,
                        hit *hits)
{
    const abut_solver *solver = g->r->solver;
    const uint32_t flags = choice & 2 ? ABUT_SKIP_INITIAL_OVERLAP : 0;
    const abut_casts casts = {sizeof casts,
                              flags,
                              COLUMN(asked, shape, 0),
                              COLUMN(asked, position, 0),
                              COLUMN(asked, rotation, 0),
                              COLUMN(asked, translation, 0),
                              COLUMN(asked, margin, 0)};
    const abut_rays rays = {sizeof rays, flags, casts.position, casts.translation};
    const abut_filter filter = filter_of(asked, choice & 4);
    const abut_posed_shapes posed = target ? posed_body(target) : (abut_posed_shapes){0};
    const abut_hits out = outputs_to(memset(hits, 0, count * sizeof *hits));
    abut_status status;
    if (target)
        status = choice & 1 ? abut_cast_rays(solver, &rays, &posed, &out, count)
                            : abut_cast_shapes(solver, &casts, &posed, &out, count);
    else
        status = choice & 1 ? abut_cast_rays_in_world(solver, &rays, &filter, &out, count)
                            : abut_cast_shapes_in_world(solver, &casts, &filter, &out, count);
    for (uint32_t i = 0; status == ABUT_OK && i < count; i++)
        require_sound(&hits[i]);
    return status;
}

static abut_status measure(game *g, const question *asked, uint32_t count, const body *target, float range,
                           gap *gaps)
{
    const abut_posed_shapes a = posed_body(target),
                            b = {sizeof b, COLUMN(asked, shape, 0), COLUMN(asked, position, 0),
                                 COLUMN(asked, rotation, 0)};
    const abut_distances out = {sizeof out,
                                COLUMN(gaps, distance, 0),
                                COLUMN(gaps, point[0], ABUT_DOUBLE),
                                COLUMN(gaps, point[1], ABUT_DOUBLE),
                                COLUMN(gaps, normal, 0),
                                COLUMN(gaps, part[0], 0),
                                COLUMN(gaps, part[1], 0)};
    memset(gaps, 0, count * sizeof *gaps);
    const abut_status status = abut_compute_distances(g->r->solver, &a, &b, range, &out, count);
    for (const gap *own = gaps; status == ABUT_OK && own < gaps + count; own++)
        REQUIRE(own->distance == 0 || own->distance == INFINITY ||
                (own->distance > 0 && own->distance <= range && is_unit(own->normal)));
    return status;
}

static abut_status find_overlaps(game *g, const question *asked, uint32_t count, uint32_t choice,
                                 abut_overlap *list, uint32_t capacity, uint32_t *found)
{
    const abut_regions regions = {sizeof regions, COLUMN(asked, shape, 0), COLUMN(asked, position, 0),
                                  COLUMN(asked, rotation, 0), COLUMN(asked, margin, 0)};
    const abut_filter filter = filter_of(asked, choice & 4);
    const abut_status status =
        abut_find_overlaps(g->r->solver, &regions, &filter, count, list, sizeof *list, capacity, found);
    for (uint32_t i = 1; status == ABUT_OK && i < *found && i < capacity; i++)
        REQUIRE(list[i - 1].region < list[i].region ||
                (list[i - 1].region == list[i].region && list[i - 1].id < list[i].id));
    return status;
}

// Whether the finder has the body where the rig does, and no filter can hide a leaf of it.
static bool is_in_view(const game *g, const body *b)
{
    const uint32_t index = (uint32_t)(b - g->r->bodies);
    for (uint32_t i = index; i <= index + ABUT_MAX_NESTING; i++)
        if (!g->surfaces[i].category || !g->surfaces[i].mask)
            return false;
    return (b->row != ABUT_NO_INDEX || !(g->astray || b->absent)) && b->shape &&
           !(b->flags & ABUT_BODY_SET_ASIDE);
}

// No body in view is hit before the world's answer, and the body that it names gives the same hit.
static void confirm_hit(game *g, const question *asked, uint32_t choice, const hit *met)
{
    for (const body *b = g->r->bodies; b < g->r->bodies + g->r->count; b++) {
        hit own;
        if (!is_in_view(g, b) || cast(g, asked, 1, choice, b, &own) != ABUT_OK)
            continue;
        REQUIRE(own.result == ABUT_MISSED || (met->result != ABUT_MISSED && met->fraction <= own.fraction));
        if (met->result == ABUT_MISSED || b->id != met->id)
            continue;
        REQUIRE(own.result == met->result && own.fraction == met->fraction && own.part == met->part);
        confirmed_hits += own.result == ABUT_STRUCK;
    }
}

// The list has the bodies whose distance is within the margin.
static void confirm_overlaps(game *g, const question *asked, const abut_overlap *list, uint32_t found)
{
    for (const body *b = g->r->bodies; b < g->r->bodies + g->r->count; b++) {
        gap own;
        if (!is_in_view(g, b) || measure(g, asked, 1, b, asked->margin, &own) != ABUT_OK)
            continue;
        bool listed = false;
        for (uint32_t i = 0; i < found; i++)
            listed |= list[i].id == b->id;
        REQUIRE(listed == (own.distance != INFINITY));
        confirmed_overlaps += listed;
    }
}

void confirm_world(game *g)
{
    const uint32_t choice = draw_below(&g->input, 4);
    const question asked = draw_question(g, choice & 1);
    hit met;
    abut_overlap list[MOST_BODIES];
    uint32_t found = 0;
    if (cast(g, &asked, 1, choice, NULL, &met) != ABUT_OK)
        return;
    REQUIRE(find_overlaps(g, &asked, 1, choice, list, MOST_BODIES, &found) == ABUT_OK &&
            found <= MOST_BODIES);
    confirm_hit(g, &asked, choice, &met);
    confirm_overlaps(g, &asked, list, found);
    g->hash = hash_bytes(hash_bytes(g->hash, &met, sizeof met), list, found * sizeof *list);
}

// At any time. What the world then holds depends on the restores, so only named shapes count in the hash.
abut_status ask_drawn_queries(game *g)
{
    const uint32_t choice = draw_byte(&g->input), count = 1 + choice / 8 % MOST_QUERIES;
    const body *target = draw_body(g);
    question asked[MOST_QUERIES];
    hit hits[MOST_QUERIES];
    gap gaps[MOST_QUERIES];
    abut_overlap list[MOST_QUERIES];
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        asked[i] = draw_question(g, choice & 1);
    const uint64_t allocations = g->book.calls;
    (void)cast(g, asked, count, choice, NULL, hits);
    (void)find_overlaps(g, asked, count, choice, list, choice / 64, &found);
    (void)measure(g, asked, count, target, choice & 32 ? INFINITY : draw_number(&g->input), gaps);
    const abut_status status = cast(g, asked, count, choice, target, hits);
    REQUIRE(g->book.calls == allocations);
    g->hash = hash_bytes(hash_bytes(g->hash, hits, count * sizeof *hits), gaps, count * sizeof *gaps);
    return status;
}

#include "ask.h"

#define NUMBERS(field)                        \
    {                                         \
        &all->field, sizeof *all, ABUT_DOUBLE \
    }
#define PLAIN(field)                \
    {                               \
        &all->field, sizeof *all, 0 \
    }

static abut_posed_shapes side_of(const bench *b, inquiry *all, uint32_t count, uint32_t side)
{
    for (inquiry *each = all; each < all + count; each++) {
        const figure *own = side ? &each->probe : &each->target;
        each->shape[side] = own->model ? own->model->shape : 0;
        rotation_floats(b, own->at.rotation, each->rotation[side]);
    }
    const figure *first = side ? &all->probe : &all->target;
    return (abut_posed_shapes){sizeof(abut_posed_shapes),
                               PLAIN(shape[side]),
                               {&first->at.position, sizeof *all, ABUT_DOUBLE},
                               PLAIN(rotation[side])};
}

abut_posed_shapes targets_of(const bench *b, inquiry *all, uint32_t count)
{
    return side_of(b, all, count, 0);
}

abut_casts casts_of(const bench *b, inquiry *all, uint32_t count, uint32_t flags)
{
    const abut_posed_shapes probes = side_of(b, all, count, 1);
    return (abut_casts){sizeof(abut_casts), flags,         probes.shape,   probes.position,
                        probes.rotation,    NUMBERS(path), NUMBERS(margin)};
}

abut_rays rays_of(const inquiry *all, uint32_t flags)
{
    return (abut_rays){sizeof(abut_rays), flags, NUMBERS(probe.at.position), NUMBERS(path)};
}

abut_hits hits_of(inquiry *all)
{
    return (abut_hits){.size = sizeof(abut_hits),
                       .result = PLAIN(hit.result),
                       .fraction = NUMBERS(hit.fraction),
                       .point = NUMBERS(hit.at),
                       .normal = NUMBERS(hit.normal),
                       .id = {&all->hit.id, sizeof *all, ABUT_64_BIT},
                       .part = PLAIN(hit.part),
                       .surface = PLAIN(hit.surface),
                       .cast_part = PLAIN(hit.cast_part)};
}

void ask_rays(const bench *b, inquiry *all, uint32_t count, uint32_t flags)
{
    const abut_posed_shapes targets = targets_of(b, all, count);
    const abut_rays rays = rays_of(all, flags);
    const abut_hits hits = hits_of(all);
    assert_ok(abut_cast_rays(b->solver, &rays, &targets, &hits, count));
}

void ask_casts(const bench *b, inquiry *all, uint32_t count, uint32_t flags)
{
    const abut_posed_shapes targets = targets_of(b, all, count);
    const abut_casts casts = casts_of(b, all, count, flags);
    const abut_hits hits = hits_of(all);
    assert_ok(abut_cast_shapes(b->solver, &casts, &targets, &hits, count));
}

void ask_distances(const bench *b, inquiry *all, uint32_t count, float range)
{
    const abut_posed_shapes targets = side_of(b, all, count, 0), probes = side_of(b, all, count, 1);
    const abut_distances out = {.size = sizeof out,
                                .distance = NUMBERS(gap.distance),
                                .point_a = NUMBERS(gap.on[0]),
                                .point_b = NUMBERS(gap.on[1]),
                                .normal = NUMBERS(gap.normal),
                                .part_a = PLAIN(gap.part[0]),
                                .part_b = PLAIN(gap.part[1])};
    assert_ok(abut_compute_distances(b->solver, &targets, &probes, range, &out, count));
}

static const model *draw_rounded(bench *b, convex_kind core)
{
    model *made = (model *)draw_convex(b, b->axes == 2 ? ROUNDED : core, 1, (point){0, 0, 0});
    if (b->axes == 3) {
        made->pieces->radius = 0.03125 * (1 + draw_below(b, 8));
        assert_ok(abut3_create_rounded(b->solver, made->shape, (float)made->pieces->radius, &made->shape));
    }
    return made;
}

// NOLINTBEGIN(misc-no-recursion): fewer than one child in eight is a compound, and `depth` bounds them
static const model *draw_nested(bench *b, uint32_t kind, uint32_t depth)
{
    static const convex_kind cores[] = {BOX, CYLINDER, CONE};
    const point origin = {0, 0, 0};
    if (kind < CONVEX_KINDS) {
        const model *made = draw_convex(b, (convex_kind)kind, 1, origin);
        made->pieces->two_sided = b->axes == 2 && kind == FLAT;
        return made;
    }
    if (kind < SOLE_KINDS)
        return draw_rounded(b, cores[kind - ROUNDED_BOX]);
    if (kind == HEIGHTS && b->axes == 3)
        return draw_heights(b, depth ? 2 : 6, 0.4);
    if (kind != COMPOUND)
        return draw_ground(b, (depth ? 2U : 5U) * (b->axes == 2 ? 4U : 1U), b->axes == 2 ? 0.25 : 0.7, origin,
                           kind == SHEET);
    child children[12];
    const uint32_t count = 1 + draw_below(b, depth ? 3 : COUNT(children));
    for (child *made = children; made < children + count; made++) {
        made->model = draw_nested(b, draw_below(b, depth < 2 ? ANY_KINDS : COMPOUND), depth + 1);
        made->at = draw_pose(b, 1.5);
        made->scale = draw_below(b, 3) ? exp(draw(b, -1, 0.5)) : 1;
        made->surface = draw_below(b, 3);
    }
    return make_compound(b, children, count);
}
// NOLINTEND(misc-no-recursion)

const model *draw_kind(bench *b, uint32_t kind) { return draw_nested(b, kind, 0); }

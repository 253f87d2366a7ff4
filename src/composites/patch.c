// A patch keeps the points that the bodies would meet first if they tilted. A point that lies d outside those
// already picked, with a gap s, is met after a tilt of s / d. So each pick is the point with the greatest
//     d * worth,   worth = tolerance / (tolerance + s)
// which gives the corners of a flat patch, and the true supports of an uneven one. The load of every other
// point goes to the nearest that was picked, as its warm start. A patch at rest keeps the points that carry
// it unless the new picks are clearly better, since it would rock for ever between two that are about as
// good.
#include "patch.h"
#include "tuning/physics.h"

// What the members add up to.
typedef struct patch_sums {
    uint32_t point_count;
    float closing;                   // the fastest approach
    float square_speed;              // of the fastest member
    float loaded[3], unloaded[3];    // the normals, weighted by their loads, and by their points' worth
    float others[MAX_RECORD_FLOATS]; // friction, twist and rolling impulses
} patch_sums;

INLINE void add_member(const merge_view *view, const dimension *dimension, const pair_motion *motion,
                       const float *record, const float origin[3], uint32_t side, uint32_t member,
                       patch_point *points, patch_sums *sums)
{
    const float tolerance = PATCH_GAP_SLOPS * view->params->slop;
    float normal[3], base[3], velocity[3], tilt[3], load = 0, worth = 0;
    read_vector(dimension, record, normal);
    read_vector(dimension, record + dimension->base_at[side], base);
    relative_velocity(dimension, motion, record, velocity);
    const float spin[3] = {motion->spin[1][0] - motion->spin[0][0], motion->spin[1][1] - motion->spin[0][1],
                           motion->spin[1][2] - motion->spin[0][2]};
    cross(normal, spin, tilt);
    // A shape that rolls is not at rest, though its lowest point is.
    sums->square_speed =
        greater(sums->square_speed,
                greater(dot(velocity, velocity), dot(tilt, tilt) * dot(base, normal) * dot(base, normal)));
    for (uint32_t i = 0; i < dimension->max_points && record[dimension->separation_at + i] < NO_POINT; i++) {
        float offset[3] = {0};
        if (i > 0)
            read_vector(dimension, record + dimension->offset_at[i], offset);
        const float closing = -(dot(normal, velocity) + dot(tilt, offset)),
                    separation = record[dimension->separation_at + i],
                    least = separation - view->params->horizon * greater(closing, 0);
        patch_point *point = &points[sums->point_count++];
        *point = (patch_point){.position = {base[0] - origin[0] + offset[0], base[1] - origin[1] + offset[1],
                                            base[2] - origin[2] + offset[2]},
                               .separation = separation,
                               .least = least,
                               .worth = tolerance / (tolerance + greater(least, 0)),
                               .impulse = record[dimension->impulses_at + i],
                               .member = member,
                               .index = i};
        sums->closing = greater(sums->closing, closing);
        load += point->impulse;
        worth = greater(worth, point->worth);
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        sums->loaded[axis] += load * normal[axis];
        sums->unloaded[axis] += worth * normal[axis];
    }
    for (uint32_t i = dimension->max_points; i < dimension->impulse_floats; i++)
        sums->others[i] += record[dimension->impulses_at + i];
}

// The mean of the members' normals, or `fallback` if rounding leaves none.
static void find_normal(const patch_sums *sums, const float fallback[3], float normal[3])
{
    const float *sum = in_range(dot(sums->loaded, sums->loaded), TINY_IMPULSE, 1 / TINY_IMPULSE)
                           ? sums->loaded
                       : dot(sums->unloaded, sums->unloaded) > TINY_IMPULSE ? sums->unloaded
                                                                            : fallback;
    const float length = sqrtf(dot(sum, sum));
    for (uint32_t axis = 0; axis < 3; axis++)
        normal[axis] = length > 0 ? sum[axis] / length : 0;
}

// The axes of the plane need only be at right angles and of one length, since only ratios are compared.
static void lay_flat(const float normal[3], patch_point *points, uint32_t count)
{
    const bool upright = fabsf(normal[2]) < 0.7f;
    const float first[3] = {upright ? -normal[1] : 0, upright ? normal[0] : -normal[2],
                            upright ? 0 : normal[1]};
    float second[3];
    cross(normal, first, second);
    for (uint32_t i = 0; i < count; i++) {
        points[i].across[0] = dot(points[i].position, first);
        points[i].across[1] = dot(points[i].position, second);
    }
}

static float square_distance(const patch_point *a, const patch_point *b)
{
    const float x = a->across[0] - b->across[0], y = a->across[1] - b->across[1];
    return x * x + y * y;
}

// Twice the signed area.
static float area(const patch_point *a, const patch_point *b, const patch_point *c)
{
    return (b->across[0] - a->across[0]) * (c->across[1] - a->across[1]) -
           (b->across[1] - a->across[1]) * (c->across[0] - a->across[0]);
}

// How far a point lies outside those that were picked, in any measure that grows in proportion.
INLINE float outside(const patch_point *point, const patch_point *const picked[MAX_POINTS], uint32_t have)
{
    if (have == 1)
        return sqrtf(square_distance(point, picked[0]));
    if (have == 2)
        return fabsf(area(picked[0], picked[1], point));
    const float outward = area(picked[0], picked[1], picked[2]) > 0 ? -1.0f : 1.0f;
    return greater(
        greater(outward * area(picked[0], picked[1], point), outward * area(picked[1], picked[2], point)),
        outward * area(picked[2], picked[0], point));
}

// Null if no point lies outside.
INLINE const patch_point *pick_next(const patch_point *points, uint32_t count,
                                    const patch_point *const picked[MAX_POINTS], uint32_t have)
{
    const patch_point *best = NULL;
    float most = 0;
    for (const patch_point *point = points; point < points + count; point++) {
        const float score = point->worth * outside(point, picked, have);
        best = score > most ? point : best;
        most = greater(score, most);
    }
    return best;
}

// Adds to the `have` points that are picked, and gives how many there are then.
static uint32_t pick_more(const patch_point *points, uint32_t count, uint32_t most,
                          const patch_point *picked[MAX_POINTS], uint32_t have)
{
    if (have == 1)
        have += (picked[1] = pick_next(points, count, picked, 1)) != NULL;
    if (have == 2 && most > 2)
        have += (picked[2] = pick_next(points, count, picked, 2)) != NULL;
    if (have == 3)
        have += (picked[3] = pick_next(points, count, picked, 3)) != NULL;
    return have;
}

// Gives 0 if they are too many, or if none is as deep as `least`.
static uint32_t pick_loaded(const patch_point *points, uint32_t count, uint32_t most, float least,
                            const patch_point *picked[MAX_POINTS])
{
    uint32_t have = 0;
    bool deep = false;
    for (const patch_point *point = points; point < points + count; point++) {
        if (!(point->impulse > 0))
            continue;
        if (have == most)
            return 0;
        picked[have++] = point;
        deep |= point->least <= least;
    }
    return deep ? have : 0;
}

// In proportion to the stiffness with which these points resist a tilt.
static float spread_of(const patch_point *const *picked, uint32_t have)
{
    float spread = 0;
    for (uint32_t i = 1; i < have; i++)
        for (uint32_t j = 0; j < i; j++)
            spread += picked[i]->worth * picked[j]->worth * square_distance(picked[i], picked[j]);
    return spread;
}

static uint32_t pick_points(const merge_view *view, const patch_point *points, const patch_sums *sums,
                            const patch_point *picked[MAX_POINTS])
{
    const uint32_t most = view->env->dimension->max_points, count = sums->point_count;
    const float slop = view->params->slop;
    if (count <= most) {
        for (uint32_t i = 0; i < count; i++)
            picked[i] = &points[i];
        return count;
    }
    const patch_point *deepest = points;
    for (const patch_point *point = points; point < points + count; point++)
        deepest = point->least < deepest->least ? point : deepest;
    // On a flat patch rounding picks the deepest, maybe in the middle: a far corner is as deep, and holds
    // more.
    picked[0] = deepest;
    const patch_point *corner = pick_next(points, count, picked, 1);
    if (corner && corner->least <= deepest->least + PATCH_GAP_SLOPS * slop)
        picked[0] = corner;
    const uint32_t have = pick_more(points, count, most, picked, 1);
    if (!(sums->square_speed < PATCH_REST_SLOPS * slop * (PATCH_REST_SLOPS * slop)))
        return have;

    const patch_point *kept[MAX_POINTS];
    const uint32_t loaded = pick_loaded(points, count, most, deepest->least + PATCH_SUNK_SLOPS * slop, kept),
                   kept_count = pick_more(points, count, most, kept, loaded);
    if (loaded == 0 || spread_of(picked, have) > PATCH_BETTER_SPREAD * spread_of(kept, kept_count))
        return have;
    for (uint32_t i = 0; i < kept_count; i++)
        picked[i] = kept[i];
    return kept_count;
}

static void swap_picks(const patch_point **picked, uint32_t a, uint32_t b)
{
    const patch_point *held = picked[a];
    picked[a] = picked[b];
    picked[b] = held;
}

// The solver takes the points in turn, which tilts the bodies a little. A stack sways if that order changes
// from tick to tick, or is the same in every layer. So it follows from the points alone, however they were
// picked, and starts at the opposite corner in every other colour. Two opposite corners come first.
static void order_picks(const patch_point **picked, uint32_t have, uint32_t colour)
{
    for (uint32_t i = 1; i < have; i++)
        if (picked[i] < picked[0])
            swap_picks(picked, 0, i);
    for (uint32_t i = 1; i < have; i++)
        for (uint32_t k = i + 1; k < have; k++)
            if (area(picked[0], picked[i], picked[k]) < 0)
                swap_picks(picked, i, k);
    if (have < 4)
        return;
    swap_picks(picked, 1, 2);
    for (uint32_t i = 0; i < 4 && colour % 2; i += 2)
        swap_picks(picked, i, i + 1);
}

static void gather_loads(const patch_point *points, uint32_t count, const patch_point *const *picked,
                         uint32_t have, float *impulse)
{
    for (const patch_point *point = points; point < points + count; point++) {
        if (point->impulse == 0)
            continue;
        uint32_t nearest = 0;
        for (uint32_t i = 1; i < have && picked[nearest] != point; i++)
            if (picked[i] == point ||
                square_distance(point, picked[i]) < square_distance(point, picked[nearest]))
                nearest = i;
        impulse[nearest] += point->impulse;
    }
}

static void write_points(const dimension *dimension, const float *owner, const patch_point *const *picked,
                         uint32_t have, float *record)
{
    for (uint32_t axis = 0; axis < dimension->axes; axis++) {
        const float offset = picked[0]->index ? owner[dimension->offset_at[picked[0]->index] + axis] : 0;
        for (uint32_t side = 0; side < 2; side++)
            record[dimension->base_at[side] + axis] = owner[dimension->base_at[side] + axis] + offset;
        for (uint32_t i = 1; i < have; i++)
            record[dimension->offset_at[i] + axis] = picked[i]->position[axis] - picked[0]->position[axis];
    }
    for (uint32_t i = 0; i < dimension->max_points; i++)
        record[dimension->separation_at + i] = i < have ? picked[i]->separation : NO_POINT;
}

uint32_t abut_make_patch(const merge_view *view, const pair_motion *motion, member *members, uint32_t count,
                         uint32_t colour, patch_point *points, float *record)
{
    const dimension *dimension = view->env->dimension;
    const float *first = record_of(view->contacts, members[0].slot);
    const uint32_t side = motion->side;
    float origin[3], normal[3];
    patch_sums sums = {0};
    read_vector(dimension, first + dimension->base_at[side], origin);
    for (uint32_t i = 0; i < count; i++) {
        add_member(view, dimension, motion, record_of(view->contacts, members[i].slot), origin, side, i,
                   points, &sums);
        memset(members[i].point, NO_PATCH_POINT, sizeof members[i].point);
    }
    read_vector(dimension, first, normal);
    find_normal(&sums, normal, normal);
    lay_flat(normal, points, sums.point_count);

    const patch_point *picked[MAX_POINTS];
    const uint32_t have = pick_points(view, points, &sums, picked);
    memset(record, 0, dimension->record_floats * sizeof *record);
    if (have == 0)
        return 0;
    order_picks(picked, have, colour);
    memcpy(record, normal, dimension->axes * sizeof *normal);
    write_points(dimension, record_of(view->contacts, members[picked[0]->member].slot), picked, have, record);
    gather_loads(points, sums.point_count, picked, have, sums.others);
    memcpy(record + dimension->impulses_at, sums.others, dimension->impulse_floats * sizeof *record);
    bool lands = false;
    for (uint32_t i = 0; i < have; i++) {
        members[picked[i]->member].point[picked[i]->index] = (uint8_t)i;
        lands |= picked[i]->least < 0;
    }
    // As for any manifold that lands on several points.
    const bool impact =
        have > 1 && lands && dimension->has_block_solver && sums.closing > view->params->impact_speed;
    return (have > 1 ? CONTACT_MULTI : 0U) | (impact ? CONTACT_IMPACT : 0U);
}

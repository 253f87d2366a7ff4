// A broadphase sweeps each box by its body's own velocity, so bodies that fly together all pair up. This
// culls such pairs on their relative motion. With p and v the offset and velocity of one origin against the
// other, and r the radii of the spheres about them that hold the shapes, a pair cannot meet if
//     |p + t v| > r_A + r_B + leeway,    at t = clamp(-p · v / v · v, start, end)
// 2D is the plane z = 0.
#include "base/tasks.h"
#include "bodies/flag_lanes.h"
#include "contacts/culled.h"
#include "kernels.h"
#include "tuning/physics.h"
#include "vec3.h"

#include <float.h>

#define NEVER_CULLED 1e18f // a leeway whose square still fits a float

enum {
    NARROWED_ROWS = 256, // at a time
    WORDS_A_TASK = 16    // of pairs that are worth handing to another worker
};

INLINE wide_mask is_fast(const collide_view *view, wide_vec3 velocity)
{
    const float speed = CULLED_TRAVEL * view->env->length_unit / view->params->horizon;
    return wide_greater(wide_dot3(velocity, velocity), wide_splat(speed * speed));
}

INLINE wide_vec3 load_velocities(const bodies *bodies, size_t row, size_t floats)
{
    const wide_quad motion = wide_gather_run(bodies->velocity.items + row * floats, floats);
    return (wide_vec3){motion.x, motion.y, floats == 4 ? wide_zero() : motion.z};
}

static bool has_fast_body(const collide_view *view)
{
    const size_t floats = view->env->dimension->motion_floats;
    for (uint32_t row = 0, count = view->bodies->now->count; row < count; row += LANES)
        if (mask_bits(is_fast(view, load_velocities(view->bodies, row, floats))) & first_lanes(count - row))
            return true;
    return false;
}

// The length of the second half of each motion or frame record, or of the first `used` floats of that in 2D.
INLINE wide second_length(const float *records, size_t row, size_t axes, size_t used)
{
    if (axes == 3)
        return wide_length3(wide_first3(wide_gather_run(records + 8 * row + 4, 8)));
    const wide_quad quad = wide_gather_run(records + 4 * row, 4);
    return used == 1 ? wide_abs(quad.z) : wide_sqrt(wide_add_mul(wide_mul(quad.z, quad.z), quad.w, quad.w));
}

INLINE void find_paths_in(const collide_view *view, straight_path *paths, uint32_t begin, uint32_t end,
                          size_t axes)
{
    const bodies *bodies = view->bodies;
    const tick_params *params = view->params;
    const float longest = HIT_HORIZONS * params->horizon;
    float block[3 * NARROWED_ROWS + 1] = {0};
    for (uint32_t row = begin; row < end; row += LANES) {
        const float *narrow = block + row % NARROWED_ROWS * axes;
        if (row % NARROWED_ROWS == 0)
            abut_narrow(bodies->now->position.items + row * axes, block,
                        axes * at_most(bodies->now->count - row, NARROWED_ROWS));
        const wide_word flags = word_load(bodies->flags.items + row);
        const wide_mask exempt =
            mask_or(word_has(flags, BODY_ASLEEP | BODY_FAULT),
                    word_matches(flags, BODY_STATIONARY | BODY_MOVING, BODY_STATIONARY | BODY_MOVING));
        wide_vec3 position = wide_first3(wide_gather_run(narrow, axes));
        position.z = axes == 3 ? position.z : wide_zero();
        position = wide_keep3(mask_not(exempt), position);
        const wide_vec3 velocity = wide_keep3(mask_not(exempt), load_velocities(bodies, row, 4 * (axes - 1)));
        const wide turn = wide_times(longest, second_length(bodies->velocity.items, row, axes, 1));
        const wide swing =
            wide_mul(wide_min(turn, wide_splat(2)), second_length(bodies->frame.items, row, axes, 2));
        const wide_vec3 size =
            wide_add_scaled3(wide_abs3(position), wide_splat(longest), wide_abs3(velocity));
        const wide rounding =
            wide_times(CULL_ROUNDINGS * FLT_EPSILON, wide_add(wide_add(size.x, size.y), size.z));
        const wide leeway =
            wide_add(wide_add(swing, rounding), wide_splat((params->margin + params->fall) / 2));
        const lane_records records = records_in_run(paths[row].position, STRAIGHT_PATH_FLOATS);
        put_octet(&records, 0, wide_join3(position, wide_select(exempt, wide_splat(NEVER_CULLED), leeway)),
                  wide_join3(velocity, wide_zero()));
    }
}

typedef struct cull_job {
    const collide_view *view;
    straight_path *paths;
    uint32_t *bits;
} cull_job;

static void find_blocks_of_paths(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const cull_job *job = context;
    const uint32_t last = at_most(end * NARROWED_ROWS, job->view->bodies->now->count);
    if (job->view->env->dimension->axes == 2)
        find_paths_in(job->view, job->paths, begin * NARROWED_ROWS, last, 2);
    else
        find_paths_in(job->view, job->paths, begin * NARROWED_ROWS, last, 3);
}

static void find_paths(const collide_view *view, straight_path *paths)
{
    abut_share(tasks_of(view->env), find_blocks_of_paths, &(cull_job){view, paths, NULL},
               (view->bodies->now->count + NARROWED_ROWS - 1) / NARROWED_ROWS, 2);
}

// A bundle of pairs, by side.
typedef struct pair_sides {
    const uint32_t *row[2], *shape[2];
} pair_sides;

// Tests the paths until `end`. With `fast_only`, a pair of two slow bodies is never said to be apart.
INLINE wide_mask stays_apart(const collide_view *view, const straight_path *paths, pair_sides sides,
                             float end, bool fast_only)
{
    const shape_entry *entries = view->shapes->entries.items;
    wide_octet path[2];
    wide reach[2];
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        uint32_t index[LANES];
        word_store(index, word_and(word_load(sides.shape[side]), word_splat(SHAPE_INDEX)));
        const lane_records records = records_at(paths->position, sides.row[side], STRAIGHT_PATH_FLOATS);
        path[side] = get_octet(&records, 0);
        reach[side] = wide_add(path[side].first.w,
                               wide_gather(&entries->outer_radius, index, sizeof *entries / sizeof(float)).x);
    }
    const wide_vec3 offset = wide_sub3(wide_first3(path[1].first), wide_first3(path[0].first)),
                    velocity = wide_sub3(wide_first3(path[1].second), wide_first3(path[0].second));
    const wide nearest =
        wide_div_or_zero(wide_neg(wide_dot3(offset, velocity)), wide_dot3(velocity, velocity));
    const wide_vec3 then = wide_add_scaled3(
        offset, wide_clamp(nearest, wide_max(path[0].second.w, path[1].second.w), wide_splat(end)), velocity);
    const wide both = wide_add(reach[0], reach[1]);
    const wide_mask apart = mask_but(wide_greater(wide_dot3(then, then), wide_mul(both, both)),
                                     word_equal(word_load(sides.shape[0]), word_splat(0)));
    return fast_only ? mask_and(apart, mask_or(is_fast(view, wide_first3(path[0].second)),
                                               is_fast(view, wide_first3(path[1].second))))
                     : apart;
}

// `room` takes the four columns of the listed pairs.
INLINE pair_sides gather_sides(const pairs *pairs, const uint32_t *list, uint32_t room[4][LANES])
{
    UNROLL
    for (size_t side = 0; side < 2; side++) {
        word_store(room[side], gather_words(pairs->row[side].items, list));
        word_store(room[2 + side], gather_words(pairs->shape[side].items, list));
    }
    return (pair_sides){{room[0], room[1]}, {room[2], room[3]}};
}

static void cull_words(const void *context, uint32_t worker, uint32_t begin, uint32_t end)
{
    (void)worker;
    const cull_job *job = context;
    const collide_view view = *job->view;
    const straight_path *paths = job->paths;
    uint32_t *restrict bits = job->bits;
    const pairs *pairs = view.pairs;
    // cppcheck-suppress variableScope ; `sides` points into it
    uint32_t room[4][LANES];
    for (uint32_t first = begin * WORD_BITS, count = at_most(end * WORD_BITS, pairs->submitted);
         first < count; first += LANES) {
        pair_sides sides = {{pairs->row[0].items + first, pairs->row[1].items + first},
                            {pairs->shape[0].items + first, pairs->shape[1].items + first}};
        if (count - first < LANES) {
            uint32_t list[LANES];
            for (uint32_t lane = 0; lane < LANES; lane++)
                list[lane] = at_most(first + lane, count - 1);
            sides = gather_sides(pairs, list, room);
        }
        const uint32_t apart = mask_bits(stays_apart(&view, paths, sides, view.params->horizon, true));
        bits[first / WORD_BITS] |= (apart & first_lanes(count - first)) << first % WORD_BITS;
    }
}

static void cull(const collide_view *view, const straight_path *paths, uint32_t *bits)
{
    abut_share(tasks_of(view->env), cull_words, &(cull_job){view, (straight_path *)paths, bits},
               words_for(view->pairs->submitted), WORDS_A_TASK);
}

static uint32_t keep_meeting(const collide_view *view, const straight_path *paths, uint32_t *list,
                             uint32_t count)
{
    uint32_t kept = 0;
    word_store(list + count, word_splat(0));
    for (uint32_t first = 0; first < count; first += LANES) {
        uint32_t room[4][LANES];
        const wide_mask apart = stays_apart(view, paths, gather_sides(view->pairs, list + first, room),
                                            HIT_HORIZONS * view->params->horizon, false);
        kept += copy_lanes(list + kept, list + first, ~mask_bits(apart) & first_lanes(count - first));
    }
    return kept;
}

const cull_kernels KERNEL(abut_cull_kernels) = {has_fast_body, find_paths, cull, keep_meeting};

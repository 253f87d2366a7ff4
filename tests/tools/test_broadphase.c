// The sample broadphase, against a search of every pair.
#include "check.h"
#include "world/broadphase.h"
#include "world/random.h"

#include <stdlib.h>

enum {
    BODIES = 200,
    PARTS = 3,
    PROXIES = BODIES * PARTS
};

typedef struct crowd {
    broadphase *finder;
    bounds boxes[PROXIES];
    bool removed[PROXIES];
    uint32_t dimension;
    uint64_t seed;
} crowd;

static abut_body_type type_of(uint32_t body)
{
    return body % 5 == 0 ? ABUT_STATIC : body % 7 == 0 ? ABUT_KINEMATIC : ABUT_DYNAMIC;
}

// From a centimetre to wider than the crowd, 10 km from the origin.
static void scatter(crowd *all, uint32_t proxy)
{
    float scale = random_between(&all->seed, 0.3f, 1);
    scale = random_below(&all->seed, 50) == 0 ? 100 : 4 * scale * scale * scale * scale;
    for (uint32_t axis = 0; axis < all->dimension; axis++) {
        all->boxes[proxy].lower[axis] = 1e4 + random_between(&all->seed, 0, 20);
        all->boxes[proxy].upper[axis] =
            all->boxes[proxy].lower[axis] + scale * random_between(&all->seed, 0.3f, 1);
    }
    broadphase_place(all->finder, proxy, &all->boxes[proxy], (float[3]){0});
}

static void nudge(crowd *all, uint32_t proxy)
{
    float motion[3] = {0};
    for (uint32_t axis = 0; axis < all->dimension; axis++) {
        motion[axis] = random_between(&all->seed, -0.1f, 0.1f);
        all->boxes[proxy].lower[axis] += motion[axis];
        all->boxes[proxy].upper[axis] += motion[axis];
    }
    broadphase_place(all->finder, proxy, &all->boxes[proxy], motion);
}

static bool should_meet(const crowd *all, uint32_t a, uint32_t b)
{
    for (int axis = 0; axis < 3; axis++) {
        if (all->boxes[a].upper[axis] < all->boxes[b].lower[axis] ||
            all->boxes[b].upper[axis] < all->boxes[a].lower[axis])
            return false;
    }
    return !all->removed[a] && !all->removed[b] &&
           (type_of(a / PARTS) == ABUT_DYNAMIC || type_of(b / PARTS) == ABUT_DYNAMIC);
}

static void check_pairs(const crowd *all)
{
    uint32_t count, expected = 0;
    const proxy_pair *pairs = broadphase_find(all->finder, &count);
    for (uint32_t body_a = 0; body_a < BODIES; body_a++) {
        for (uint32_t body_b = body_a + 1; body_b < BODIES; body_b++) {
            for (uint32_t i = 0; i < PARTS * PARTS; i++) {
                proxy_pair pair = {body_a, body_b, body_a * PARTS + i / PARTS, body_b * PARTS + i % PARTS};
                if (!should_meet(all, pair.a, pair.b))
                    continue;
                assert_true(expected < count);
                assert_memory_equal(&pairs[expected++], &pair, sizeof pair);
            }
        }
    }
    assert_int_equal(count, expected);
    assert_true(count > 100);
}

TEST(pairs_and_their_order_match_brute_force_as_boxes_move_jump_and_go)
{
    for (uint32_t dimension = 2; dimension <= 3; dimension++) {
        crowd all = {.finder = broadphase_create(PROXIES), .dimension = dimension, .seed = dimension};
        for (uint32_t proxy = 0; proxy < PROXIES; proxy++) {
            broadphase_add(all.finder, proxy, proxy / PARTS, type_of(proxy / PARTS));
            scatter(&all, proxy);
        }
        for (uint32_t tick = 0; tick < 60; tick++) {
            check_pairs(&all);
            // Ticks range from still to all in motion.
            for (uint32_t changes = tick % 4 * (tick % 4) * 70; changes > 0; changes--) {
                uint32_t proxy = random_below(&all.seed, PROXIES), fate = random_below(&all.seed, 200);
                all.removed[proxy] |= fate == 0;
                if (all.removed[proxy])
                    broadphase_remove(all.finder, proxy);
                else
                    (fate < 10 ? scatter : nudge)(&all, proxy);
            }
        }
        broadphase_destroy(all.finder);
    }
}

TEST(a_grid_of_100000_boxes_on_50000_tiles_has_the_pairs_that_counting_gives)
{
    enum {
        COLUMNS = 500,
        ROWS = 200,
        BOXES = COLUMNS * ROWS,
        TILES_A_BOX = 100,
        TILES = COLUMNS * TILES_A_BOX
    };
    broadphase *finder = broadphase_create(BOXES + TILES);
    for (uint32_t i = 0; i < BOXES; i++) {
        uint32_t x = i % COLUMNS, y = i / COLUMNS;
        broadphase_add(finder, i, i, ABUT_DYNAMIC);
        broadphase_place(finder, i, &(bounds){{x, y, 0}, {x + 1, y + 1, 0}}, (float[3]){0});
    }
    for (uint32_t i = 0; i < TILES; i++) {
        double x = (i + 0.25) / TILES_A_BOX;
        broadphase_add(finder, BOXES + i, BOXES, ABUT_STATIC);
        broadphase_place(finder, BOXES + i, &(bounds){{x, -1, 0}, {x + 0.5 / TILES_A_BOX, 0, 0}},
                         (float[3]){0});
    }
    uint32_t count;
    broadphase_find(finder, &count);
    // Side by side, one above the other, corner to corner, and on the tiles.
    assert_int_equal(count,
                     (COLUMNS - 1) * ROWS + COLUMNS * (ROWS - 1) + 2 * (COLUMNS - 1) * (ROWS - 1) + TILES);
    broadphase_destroy(finder);
}

TEST(boxes_in_one_place_all_meet)
{
    broadphase *finder = broadphase_create(BODIES);
    for (uint32_t i = 0; i < BODIES; i++) {
        broadphase_add(finder, i, i, ABUT_DYNAMIC);
        broadphase_place(finder, i, &(bounds){{0, 0, 0}, {1, 1, 1}}, (float[3]){0});
    }
    uint32_t count;
    broadphase_find(finder, &count);
    assert_int_equal(count, BODIES * (BODIES - 1) / 2);
    broadphase_destroy(finder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_and_their_order_match_brute_force_as_boxes_move_jump_and_go),
        cmocka_unit_test(a_grid_of_100000_boxes_on_50000_tiles_has_the_pairs_that_counting_gives),
        cmocka_unit_test(boxes_in_one_place_all_meet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The arena of temporary memory: nested scopes, spills, and no allocation once it is steady.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALL = 100,
    LARGE = 100000
};

typedef struct fixture {
    uint32_t allocations, releases;
    bool refuses;
    allocator allocator;
    message message;
    environment env;
    arena arena;
} fixture;

static void *allocate(void *user, size_t bytes, size_t alignment)
{
    fixture *f = user;
    if (f->refuses)
        return NULL;
    f->allocations++;
    void *memory = aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
    return memory ? memset(memory, 0xab, bytes) : NULL;
}

// What is released is spoilt, so that memory which is given back too early shows in any build.
static void release(void *user, void *memory, size_t bytes)
{
    ((fixture *)user)->releases++;
    for (size_t i = 0; i < bytes; i++)
        ((volatile uint8_t *)memory)[i] = 0xcd;
    free(memory);
}

static int set_up(void **state)
{
    static fixture f;
    f = (fixture){.allocator = {allocate, release, &f, 0, 0},
                  .env = {.allocator = &f.allocator, .message = &f.message},
                  .arena.env = &f.env};
    *state = &f;
    return 0;
}

// Every test ends with nothing leaked.
static int tear_down(void **state)
{
    fixture *f = *state;
    abut_release_arena(&f->arena);
    return f->allocations == f->releases && f->allocator.bytes == 0 ? 0 : -1;
}

// Fills the spare cache line as well, as a kernel may.
static uint8_t *take_filled(scope *from, size_t count, uint8_t value)
{
    uint8_t *bytes = NULL;
    assert_int_equal(TAKE(from, bytes, count), ABUT_OK);
    assert_int_equal((uintptr_t)bytes % CACHE_LINE, 0);
    for (size_t i = 0; i < count + CACHE_LINE; i++)
        bytes[i] = value;
    return bytes;
}

static void assert_filled(const uint8_t *bytes, size_t count, uint8_t value)
{
    for (size_t i = 0; i < count; i++)
        assert_int_equal(bytes[i], value);
}

// Takes memory at each of `depth` levels, twice over, and checks that the deeper ones leave it alone.
static void nest(scope own, size_t count, uint8_t depth)
{
    const uint8_t *first = take_filled(&own, count, depth);
    for (uint32_t i = 0; depth > 0 && i < 2; i++)
        nest(own, 3 * count + i, depth - 1);
    const uint8_t *second = take_filled(&own, count / 2, 100 + depth);
    assert_filled(first, count + CACHE_LINE, depth);
    assert_filled(second, count / 2 + CACHE_LINE, 100 + depth);
}

static void inner_scopes_leave_the_outer_ones_alone(void **state)
{
    fixture *f = *state;
    // The first time through spills, and the second does not.
    for (uint32_t i = 0; i < 2; i++)
        nest(open_scope(&f->arena), SMALL, 5);
}

static void what_a_copy_of_a_scope_takes_is_given_back(void **state)
{
    fixture *f = *state;
    scope first = open_scope(&f->arena);
    (void)take_filled(&first, LARGE, 0);

    scope outer = open_scope(&f->arena);
    const uint8_t *kept = take_filled(&outer, SMALL, 1);
    scope inner = outer;
    const uint8_t *given_back = take_filled(&inner, SMALL, 2);
    assert_ptr_equal(take_filled(&outer, SMALL, 3), given_back);
    assert_filled(kept, SMALL, 1);
    assert_int_equal(f->allocations, 1);
}

static void a_spill_lasts_as_long_as_its_scope(void **state)
{
    fixture *f = *state;
    scope outer = open_scope(&f->arena);
    const uint8_t *in_block = take_filled(&outer, SMALL, 1), *outer_spill = take_filled(&outer, LARGE, 2);
    scope inner = outer;
    (void)take_filled(&inner, LARGE, 3);
    assert_true(f->allocations == 3 && f->releases == 0);

    (void)take_filled(&outer, SMALL, 4);
    assert_int_equal(f->releases, 1);
    assert_filled(in_block, SMALL, 1);
    assert_filled(outer_spill, LARGE, 2);
}

static void steady_use_allocates_nothing_and_holds_one_block(void **state)
{
    fixture *f = *state;
    nest(open_scope(&f->arena), SMALL, 4);
    const uint32_t with_spills = f->allocations;
    assert_true(with_spills > 1);
    for (size_t i = 0; i < 10; i++) {
        nest(open_scope(&f->arena), SMALL - i % 3, 4);
        assert_int_equal(f->allocations, with_spills + 1);
        assert_int_equal(f->releases, with_spills);
    }
}

static void zeroed_memory_is_zero_in_the_block_and_in_a_spill(void **state)
{
    fixture *f = *state;
    scope first = open_scope(&f->arena);
    (void)take_filled(&first, SMALL * sizeof(uint32_t), 1);
    scope second = open_scope(&f->arena);
    for (size_t count = SMALL; count <= LARGE; count += LARGE - SMALL) {
        uint32_t *words = NULL;
        assert_int_equal(TAKE_ZEROED(&second, words, count), ABUT_OK);
        assert_filled((const uint8_t *)words, count * sizeof *words, 0);
    }
    assert_int_equal(f->allocations, 2);
}

static void a_refused_allocation_takes_nothing_and_can_be_repeated(void **state)
{
    fixture *f = *state;
    scope own = open_scope(&f->arena);
    const uint8_t *taken[2];
    // First the block is refused, and then a spill.
    for (uint8_t i = 0; i < 2; i++) {
        const uint64_t used = own.used;
        uint8_t *refused = NULL;
        f->refuses = true;
        assert_int_equal(TAKE(&own, refused, LARGE), ABUT_OUT_OF_MEMORY);
        assert_true(!refused && own.used == used && strstr(f->message.text, "out of memory"));
        f->refuses = false;
        taken[i] = take_filled(&own, LARGE, i);
    }
    assert_filled(taken[0], LARGE, 0);
    assert_filled(taken[1], LARGE, 1);
}

#define ARENA_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(inner_scopes_leave_the_outer_ones_alone),
                                       ARENA_TEST(what_a_copy_of_a_scope_takes_is_given_back),
                                       ARENA_TEST(a_spill_lasts_as_long_as_its_scope),
                                       ARENA_TEST(steady_use_allocates_nothing_and_holds_one_block),
                                       ARENA_TEST(zeroed_memory_is_zero_in_the_block_and_in_a_spill),
                                       ARENA_TEST(a_refused_allocation_takes_nothing_and_can_be_repeated)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Making and destroying a solver, and choosing its back end.
#include "columns/descriptor.h"
#include "contacts/input.h"
#include "contacts/table.h"
#include "finder/proxies.h"
#include "probe.h"
#include "recorded.h"

#include <stdlib.h>

// Every build that knows of the back ends defines this, even if it asks for no other.
#ifndef ABUT_HAS_SCALAR
#pragma message("Abut is being built without SIMD, and will be about 3.5 times slower: see docs/install.md")
#endif

const char *abut_version(void) { return VERSION_TEXT; }

const char *abut_backend_name(abut_backend backend)
{
    static const char *const names[BACKEND_COUNT] = {"auto", "scalar", "simd4", "avx2", "avx512"};
    return (uint32_t)backend < BACKEND_COUNT ? names[backend] : NULL;
}

static uint32_t lanes_of(uint32_t backend)
{
#ifdef ABUT_HAS_AVX512
    if (backend == ABUT_BACKEND_AVX512 && abut_cpu_has_avx512())
        return 16;
#endif
#ifdef ABUT_HAS_AVX2
    if (backend == ABUT_BACKEND_AVX2 && abut_cpu_has_avx2())
        return 8;
#endif
#ifdef ABUT_HAS_SIMD4
    if (backend == ABUT_BACKEND_SIMD4)
        return 4;
#endif
    return backend == ABUT_BACKEND_SCALAR;
}

static uint32_t resolve_backend(uint32_t backend)
{
    if (backend != ABUT_BACKEND_AUTO)
        return backend;
    for (backend = BACKEND_COUNT - 1; !lanes_of(backend);)
        backend--;
    return backend;
}

uint32_t abut_backend_lanes(abut_backend backend) { return lanes_of(resolve_backend((uint32_t)backend)); }

// False if the compiler was given flags that change results. The CPU must have the back end.
static bool is_exact(uint32_t backend)
{
    static arithmetic_probe *const probes[BACKEND_COUNT] = BUILT_KERNELS(abut_is_exact);
    const float_mode mode = abut_enter_float_mode();
    const bool exact = probes[backend]();
    abut_leave_float_mode(mode);
    return exact;
}

// aligned_alloc is not everywhere, so the distance back to malloc's pointer is kept in the byte before.
static void *default_allocate(void *user, size_t bytes, size_t alignment)
{
    (void)user;
    uint8_t *raw = malloc(bytes + alignment);
    if (!raw)
        return NULL;
    const size_t skip = alignment - (uintptr_t)raw % alignment;
    raw[skip - 1] = (uint8_t)skip;
    return raw + skip;
}

static void default_release(void *user, void *memory, size_t bytes)
{
    (void)user;
    (void)bytes;
    uint8_t *aligned = memory;
    free(aligned - aligned[-1]);
}

static bool take_length_unit(abut_options *options)
{
    if (options->length_unit == 0)
        options->length_unit = 1;
    return is_length_unit(options->length_unit);
}

abut_status abut_take_options(const abut_options *given, abut_options *options)
{
    static const descriptor_type type = {"abut_options", sizeof(abut_options), NULL, 0};
    *options = (abut_options){0};
    if (!is_exact(ABUT_BACKEND_SCALAR))
        return ABUT_UNSUPPORTED;
    if (given)
        TRY(abut_take_descriptor(NULL, &type, given, options, 0));
    const float_mode mode = abut_enter_float_mode();
    const bool has_unit = take_length_unit(options);
    abut_leave_float_mode(mode);
    if (!has_unit || !options->allocate != !options->release)
        return ABUT_BAD_ARGUMENT;
    if (!options->allocate) {
        options->allocate = default_allocate;
        options->release = default_release;
    }
    return ABUT_OK;
}

abut_status abut_take_solver_options(const abut_options *given, abut_options *options)
{
    TRY(abut_take_options(given, options));
    if (options->workers == 0)
        options->workers = 1;
    if (options->backend >= BACKEND_COUNT || (options->workers > 1 && !options->run_tasks))
        return ABUT_BAD_ARGUMENT;
    if (options->workers > ABUT_MAX_WORKERS)
        return ABUT_OVER_LIMIT;
    options->backend = resolve_backend(options->backend);
    return lanes_of(options->backend) && is_exact(options->backend) ? ABUT_OK : ABUT_UNSUPPORTED;
}

void abut_init_world(abut_solver *solver)
{
    const environment *env = &solver->env;
    abut_init_bodies(&solver->bodies, env, &solver->kernels->bodies);
    abut_init_keeper(&solver->keeper, &solver->bodies);
    solver->pairs.env = solver->joints.env = env;
    abut_init_contacts(&solver->contacts, env, solver->kernels->contacts, solver->tables->unpack);
    solver->schedule.env = env;
    solver->schedule.kernels = &solver->kernels->schedule;
    solver->stacks.env = env;
    solver->stacks.kernels = solver->kernels->stacks;
}

void abut_release_world(abut_solver *solver)
{
    abut_release_routes(&solver->routes, &solver->shapes);
    abut_release_expansions(&solver->expansions, &solver->shapes);
    abut_release_bodies(&solver->bodies);
    abut_release_indices(&solver->keeper);
    abut_release_pairs(&solver->pairs);
    abut_release_contacts(&solver->contacts);
    abut_release_joints(&solver->joints);
    abut_release_joint_plan(&solver->joint_plan, &solver->env);
    abut_release_merges(&solver->merges, &solver->env);
    abut_release_schedule(&solver->schedule);
    abut_release_stacks(&solver->stacks);
    release_impulses(&solver->solve.impulses, &solver->env);
    RELEASE(&solver->env, solver->staging.groups);
    abut_release_events(&solver->events, &solver->env);
    abut_release_body_contacts(&solver->body_contacts, &solver->env);
    RELEASE(&solver->env, solver->moved.rows);
    abut_release_arena(&solver->arena);
    solver->arena = (arena){.env = &solver->env};
    solver->bodies = (bodies){0};
    solver->pairs = (pairs){0};
    solver->contacts = (contacts){0};
    solver->schedule = (schedule){0};
    solver->stacks = (stacks){0};
}

void *abut_allocate_object(const abut_options *options, size_t bytes, allocator *source)
{
    *source = (allocator){options->allocate, options->release, options->allocator_user, 0, 0};
    void *object = source->allocate(source->user, bytes, CACHE_LINE);
    return object ? memset(object, 0, bytes) : NULL;
}

// The solver is allocated behind its workers, whose alignment is the stricter.
static size_t solver_bytes(uint32_t workers) { return workers * sizeof(solve_worker) + sizeof(abut_solver); }

abut_status abut_create(const dimension_tables *tables, const abut_options *given, abut_solver **made)
{
    if (!made)
        return ABUT_BAD_ARGUMENT;
    *made = NULL;
    abut_options options;
    TRY(abut_take_solver_options(given, &options));
    const size_t bytes = solver_bytes(options.workers);
    allocator source;
    solve_worker *workers = abut_allocate_object(&options, bytes, &source);
    if (!workers)
        return ABUT_OUT_OF_MEMORY;
    source.bytes = source.peak_bytes = bytes;

    abut_solver *solver = (abut_solver *)(workers + options.workers);
    const environment *env = &solver->env;
    solver->env = (environment){&tables->sizes, options.length_unit, &solver->allocator, &solver->message,
                                &solver->tasks};
    solver->allocator = source;
    solver->tables = tables;
    solver->kernels = tables->kernels[options.backend];
    solver->backend = (abut_backend)options.backend;
    solver->tasks = (tasks){.run = options.run_tasks, .user = options.task_user, .workers = options.workers};
    solver->arena = (arena){.env = env};
    solver->scratch = open_scope(&solver->arena);
    solver->shapes = (shape_table){.env = env, .geometry = &tables->shapes};
    abut_init_world(solver);
    solver->solve = (solve_state){.workers = workers};
    *made = solver;
    return ABUT_OK;
}

void abut_destroy(abut_solver *solver)
{
    if (!solver)
        return;
    abut_release_recorder(solver);
    abut_release_world(solver);
    abut_release_shapes(&solver->shapes);
    abut_clear_checkpoints(&solver->checkpoints, &solver->keeper.store);
    abut_trim_checkpoints(&solver->checkpoints, &solver->env);
    abut_release_keeper(&solver->keeper);
    abut_clear_sleep_log(&solver->sleep_log);
    abut_trim_sleep_log(&solver->sleep_log, &solver->env);
    abut_release_finder(&solver->env, &solver->finder);
    const allocator allocator = solver->allocator;
    ASSERT(allocator.bytes == solver_bytes(solver->tasks.workers));
    allocator.release(allocator.user, solver->solve.workers, solver_bytes(solver->tasks.workers));
}

const char *abut_error(const abut_solver *solver)
{
    return solver ? solver->message.text : "the solver is null";
}

const char *abut_status_text(abut_status status)
{
    switch (status) {
    case ABUT_OK:
        return "done";
    case ABUT_SET_ASIDE:
        return "done, but some bodies or pairs were set aside";
    case ABUT_BAD_ARGUMENT:
        return "bad argument";
    case ABUT_BAD_ORDER:
        return "call out of order";
    case ABUT_OUT_OF_MEMORY:
        return "out of memory";
    case ABUT_OVER_LIMIT:
        return "over a limit";
    case ABUT_UNSUPPORTED:
        return "not supported by this CPU or this build";
    case ABUT_BAD_SNAPSHOT:
        return "bad snapshot";
    case ABUT_WRITE_FAILED:
        return "the recording could not be written";
    }
    return "unknown status";
}

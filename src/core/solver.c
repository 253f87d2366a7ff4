// Making and destroying a solver, and choosing its back end.
#include "state.h"

#include <stdlib.h>

#define SPELL(number) #number
#define SPELL_VERSION(major, minor, patch) SPELL(major) "." SPELL(minor) "." SPELL(patch)

const char *abut_version(void)
{
    return SPELL_VERSION(ABUT_VERSION_MAJOR, ABUT_VERSION_MINOR, ABUT_VERSION_PATCH);
}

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

static abut_status take_options(const abut_options *given, abut_options *options)
{
    static const descriptor_type type = {"abut_options", sizeof(abut_options), NULL};
    *options = (abut_options){0};
    if (given)
        TRY(abut_take_descriptor(NULL, &type, given, options, 0));
    if (options->length_unit == 0)
        options->length_unit = 1;
    if (options->workers == 0)
        options->workers = 1;
    if (!in_range(options->length_unit, 1e-4f, 1e4f) || options->backend >= BACKEND_COUNT ||
        !options->allocate != !options->release || (options->workers > 1 && !options->run_tasks))
        return ABUT_BAD_ARGUMENT;
    if (options->workers > ABUT_MAX_WORKERS)
        return ABUT_OVER_LIMIT;
    if (!options->allocate) {
        options->allocate = default_allocate;
        options->release = default_release;
    }
    options->backend = resolve_backend(options->backend);
    return lanes_of(options->backend) ? ABUT_OK : ABUT_UNSUPPORTED;
}

static size_t solver_bytes(const abut_options *options)
{
    return options->workers * sizeof(worker) + sizeof(abut_solver);
}

abut_status abut_create(const dimension *dimension, const abut_options *given, abut_solver **made)
{
    if (!made)
        return ABUT_BAD_ARGUMENT;
    *made = NULL;
    abut_options options;
    TRY(take_options(given, &options));
    const size_t bytes = solver_bytes(&options);
    worker *workers = options.allocate(options.allocator_user, bytes, CACHE_LINE);
    if (!workers)
        return ABUT_OUT_OF_MEMORY;
    memset(workers, 0, bytes);

    abut_solver *solver = (abut_solver *)(workers + options.workers);
    solver->dimension = dimension;
    solver->kernels = dimension->kernels[options.backend];
    solver->options = options;
    solver->bytes = solver->peak_bytes = bytes;
    solver->message = &solver->message_storage;
    solver->workers = workers;

    bodies *bodies = &solver->bodies;
    bodies->now = bodies->last = bodies->sets;
    for (uint32_t field = 0; field < FIELD_COUNT; field++)
        bodies->components[field] = 1;
    bodies->components[FIELD_ROTATION] = dimension->rotation_floats;
    bodies->components[FIELD_INERTIA] = dimension->inertia_floats;
    bodies->components[FIELD_VELOCITY] = bodies->components[FIELD_CENTRE] = bodies->components[FIELD_FORCE] =
        dimension->axes;
    bodies->components[FIELD_SPIN] = bodies->components[FIELD_TORQUE] = dimension->turn_axes;
    *made = solver;
    return ABUT_OK;
}

static void release_bodies(abut_solver *solver, bodies *bodies)
{
    for (body_set *set = bodies->sets; set < bodies->sets + 2; set++) {
        RELEASE(solver, set->id);
        RELEASE(solver, set->traits);
        RELEASE(solver, set->position);
        for (uint32_t field = 0; field < FIELD_COUNT; field++)
            RELEASE(solver, set->field[field]);
    }
    RELEASE(solver, bodies->by_id);
    RELEASE(solver, bodies->last_row);
    RELEASE(solver, bodies->requests);
    RELEASE(solver, bodies->flags);
    RELEASE(solver, bodies->frame);
    RELEASE(solver, bodies->island);
    RELEASE(solver, bodies->rest);
    RELEASE(solver, bodies->moved);
    RELEASE(solver, bodies->speed);
    RELEASE(solver, bodies->acceleration);
    RELEASE(solver, bodies->mass);
    RELEASE(solver, bodies->turned);
}

static void release_contacts(abut_solver *solver, pairs *pairs, contacts *contacts)
{
    for (uint32_t side = 0; side < 2; side++) {
        RELEASE(solver, pairs->row[side]);
        RELEASE(solver, pairs->part[side]);
        RELEASE(solver, pairs->shape[side]);
    }
    RELEASE(solver, pairs->mixture);
    RELEASE(solver, pairs->mixtures);
    RELEASE(solver, pairs->given);
    RELEASE(solver, pairs->slot);
    RELEASE(solver, pairs->last_slot);
    RELEASE(solver, pairs->links);
    RELEASE(solver, contacts->head);
    RELEASE(solver, contacts->link);
    RELEASE(solver, contacts->record);
    RELEASE(solver, contacts->extras);
    RELEASE(solver, contacts->word);
    RELEASE(solver, contacts->friction);
    RELEASE(solver, contacts->seat);
    RELEASE(solver, contacts->buckets);
}

static void release_schedule(abut_solver *solver, schedule *schedule)
{
    RELEASE(solver, solver->outcomes.blocks);
    RELEASE(solver, solver->outcomes.loads);
    RELEASE(solver, schedule->colours);
    RELEASE(solver, schedule->slices);
    RELEASE(solver, schedule->place);
    RELEASE(solver, schedule->groups);
    RELEASE(solver, schedule->phases);
    RELEASE(solver, schedule->batches);
    RELEASE(solver, schedule->hubs);
    RELEASE(solver, schedule->place_row);
    RELEASE(solver, schedule->lane_slot);
    RELEASE(solver, schedule->lane_place[0]);
    RELEASE(solver, schedule->lane_place[1]);
    for (uint32_t i = 0; i < solver->options.workers; i++)
        RELEASE(solver, solver->workers[i].memory);
}

void abut_destroy(abut_solver *solver)
{
    if (!solver)
        return;
    abut_release_shapes(solver);
    release_bodies(solver, &solver->bodies);
    release_contacts(solver, &solver->pairs, &solver->contacts);
    release_schedule(solver, &solver->schedule);
    RELEASE(solver, solver->kicks.kick);
    RELEASE(solver, solver->kicks.round);
    RELEASE(solver, solver->events.removed);
    RELEASE(solver, solver->events.order);
    RELEASE(solver, solver->events.first_of_row);
    RELEASE(solver, solver->events.of_rows);
    RELEASE(solver, solver->scratch);
    const abut_options options = solver->options;
    options.release(options.allocator_user, solver->workers, solver_bytes(&options));
}

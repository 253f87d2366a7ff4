// The cooker, which turns meshes, height fields and chains into bytes without a solver.
#include "2d/dimension.h"
#include "2d/shapes/cook.h"
#include "3d/dimension.h"
#include "3d/shapes/cook.h"
#include "solver.h"

struct abut_cooker {
    environment env; // its dimension is that of the latest call
    allocator allocator;
    message message;
    arena arena;
    cooked_bytes out;
};

abut_status abut_create_cooker(const abut_options *given, abut_cooker **made)
{
    if (!made)
        return ABUT_BAD_ARGUMENT;
    *made = NULL;
    abut_options options;
    TRY(abut_take_options(given, &options));
    allocator source;
    abut_cooker *cooker = abut_allocate_object(&options, sizeof *cooker, &source);
    if (!cooker)
        return ABUT_OUT_OF_MEMORY;
    cooker->env = (environment){NULL, options.length_unit, &cooker->allocator, &cooker->message, NULL};
    cooker->allocator = source;
    cooker->arena = (arena){.env = &cooker->env};
    *made = cooker;
    return ABUT_OK;
}

void abut_destroy_cooker(abut_cooker *cooker)
{
    if (!cooker)
        return;
    RELEASE(&cooker->env, cooker->out.bytes);
    abut_release_arena(&cooker->arena);
    const allocator allocator = cooker->allocator;
    ASSERT(allocator.bytes == 0);
    allocator.release(allocator.user, cooker, sizeof *cooker);
}

const char *abut_cooker_error(const abut_cooker *cooker)
{
    return cooker ? cooker->message.text : "the cooker is null";
}

static abut_status start_cooking(abut_cooker *cooker, const dimension_tables *tables,
                                 const abut_cooked *cooked)
{
    if (!cooker)
        return ABUT_BAD_ARGUMENT;
    if (!cooked)
        return abut_fail(&cooker->env, ABUT_BAD_ARGUMENT, "the pointer for the cooked bytes is null");
    cooker->env.dimension = &tables->sizes;
    return ABUT_OK;
}

static abut_status finish_cooking(const abut_cooker *cooker, abut_status status, abut_cooked *cooked)
{
    if (status == ABUT_OK)
        *cooked = (abut_cooked){cooker->out.bytes.items, cooker->out.length};
    return status;
}

abut_status abut3_cook_mesh(abut_cooker *cooker, const abut_mesh *mesh, abut_cooked *cooked)
{
    TRY(start_cooking(cooker, &abut3_tables, cooked));
    RETURN_IN_PLAIN_MODE(
        cooker,
        finish_cooking(cooker, abut3_write_mesh(mesh, open_scope(&cooker->arena), &cooker->out), cooked));
}

abut_status abut3_cook_heights(abut_cooker *cooker, const abut_heights *heights, abut_cooked *cooked)
{
    TRY(start_cooking(cooker, &abut3_tables, cooked));
    RETURN_IN_PLAIN_MODE(
        cooker, finish_cooking(cooker, abut3_write_heights(heights, open_scope(&cooker->arena), &cooker->out),
                               cooked));
}

abut_status abut2_cook_chain(abut_cooker *cooker, const abut_chain *chain, abut_cooked *cooked)
{
    TRY(start_cooking(cooker, &abut2_tables, cooked));
    RETURN_IN_PLAIN_MODE(
        cooker,
        finish_cooking(cooker, abut2_write_chain(chain, open_scope(&cooker->arena), &cooker->out), cooked));
}

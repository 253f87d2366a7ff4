// The calls that make composite shapes, and take them apart.
#include "columns/descriptor.h"
#include "recorded.h"
#include "shapes/composite.h"
#include "shapes/compound.h"
#include "shapes/leaves.h"

static abut_status check_given(const abut_solver *solver, bool given, const char *call, const char *name)
{
    return given ? ABUT_OK : abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "%s: %s is null", call, name);
}

static abut_status check_shape(const abut_solver *solver, const char *call, abut_shape handle)
{
    if (!is_shape(&solver->shapes, handle))
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT, "%s: 0x%x is not a shape", call, handle);
    return ABUT_OK;
}

static abut_status create_cooked(abut_solver *solver, const uint8_t *bytes, size_t length, abut_shape *handle)
{
    TRY(check_given(solver, bytes, "abut_create_cooked", "bytes"));
    TRY(check_given(solver, handle, "abut_create_cooked", "the place for the shape"));
    return abut_make_cooked(&solver->shapes, bytes, length, handle);
}

abut_status abut_create_cooked(abut_solver *solver, const void *bytes, size_t length, abut_shape *shape)
{
    RETURN_MADE(solver, create_cooked(solver, bytes, length, shape), shape, 1);
}

static abut_status create_compound(abut_solver *solver, const abut_children *given, uint32_t count,
                                   abut_shape *handle)
{
    static const column_rule rules[] = {RULE(abut_children, shape, COLUMN_INTEGER, REQUIRED_INPUT),
                                        RULE(abut_children, position, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_children, rotation, COLUMN_ROTATION, OPTIONAL_INPUT),
                                        RULE(abut_children, scale, COLUMN_NUMBER, OPTIONAL_INPUT),
                                        RULE(abut_children, surface, COLUMN_INTEGER, OPTIONAL_INPUT),
                                        {0}};
    static const descriptor_type type = {"abut_children", sizeof(abut_children), rules, 0};
    abut_children children;
    TRY(abut_take_descriptor(&solver->env, &type, given, &children, count));
    TRY(check_given(solver, handle, "abut_create_compound", "the place for the shape"));
    if (count == 0 || count > ABUT_MAX_CHILDREN)
        return abut_fail(&solver->env, count ? ABUT_OVER_LIMIT : ABUT_BAD_ARGUMENT,
                         "abut_create_compound: a compound has from 1 to %d children, not %u",
                         ABUT_MAX_CHILDREN, count);
    // The solver's own arena may be in use by a tick, and would keep a large compound's room for good.
    arena work = {.env = &solver->env};
    const abut_status status =
        abut_make_compound(&solver->shapes, &children, count, false, open_scope(&work), handle);
    abut_release_arena(&work);
    return status;
}

abut_status abut_create_compound(abut_solver *solver, const abut_children *children, uint32_t count,
                                 abut_shape *shape)
{
    RETURN_MADE(solver, create_compound(solver, children, count, shape), shape, 1);
}

abut_status abut_count_leaves(const abut_solver *solver, abut_shape shape, uint32_t *count)
{
    if (!solver)
        return ABUT_BAD_ARGUMENT;
    TRY(check_shape(solver, "abut_count_leaves", shape));
    TRY(check_given(solver, count, "abut_count_leaves", "count"));
    *count = leaf_count_of(find_shape(&solver->shapes, shape));
    return ABUT_OK;
}

static abut_status create_leaf(abut_solver *solver, abut_shape whole, uint32_t leaf, abut_shape *made,
                               uint32_t *surface)
{
    TRY(check_shape(solver, "abut_create_leaf", whole));
    TRY(check_given(solver, made, "abut_create_leaf", "the place for the shape"));
    const uint32_t count = leaf_count_of(find_shape(&solver->shapes, whole));
    if (leaf >= count)
        return abut_fail(&solver->env, ABUT_BAD_ARGUMENT,
                         "abut_create_leaf: there is no leaf %u, of %u leaves", leaf, count);
    return abut_store_leaf(&solver->shapes, whole & SHAPE_INDEX, leaf, made, surface);
}

abut_status abut_create_leaf(abut_solver *solver, abut_shape shape, uint32_t leaf, abut_shape *made,
                             uint32_t *surface)
{
    RETURN_MADE(solver, create_leaf(solver, shape, leaf, made, surface), made, 1);
}

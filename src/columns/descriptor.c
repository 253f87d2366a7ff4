#include "descriptor.h"

enum {
    MAX_STRUCT_BYTES = 1 << 16
};

static uint32_t allowed_formats(const environment *env, column_kind kind)
{
    const bool flat = env->dimension->axes == 2;
    const uint32_t integer = ABUT_8_BIT | ABUT_16_BIT | ABUT_64_BIT;
    switch (kind) {
    case COLUMN_INTEGER:
        return integer;
    case COLUMN_BODY:
        return integer | ABUT_ROWS;
    case COLUMN_ROTATION:
        return ABUT_DOUBLE | (flat ? ABUT_ANGLE : ABUT_WXYZ);
    case COLUMN_MASS:
        return ABUT_DOUBLE | ABUT_INVERSE;
    case COLUMN_INERTIA:
        return ABUT_DOUBLE | ABUT_INVERSE | (flat ? 0 : ABUT_DIAGONAL);
    case COLUMN_WORLD_POINT:
        return ABUT_DOUBLE | ABUT_FROM_A;
    default:
        return ABUT_DOUBLE;
    }
}

uint32_t abut_components_of(const environment *env, column_kind kind, uint32_t format)
{
    const dimension *dimension = env->dimension;
    switch (kind) {
    case COLUMN_VECTOR:
    case COLUMN_WORLD_POINT:
        return dimension->axes;
    case COLUMN_AXIAL:
        return dimension->turn_axes;
    case COLUMN_ROTATION:
        return format & ABUT_ANGLE ? 1 : dimension->rotation_floats;
    case COLUMN_MATRIX:
    case COLUMN_INERTIA:
        return dimension->turn_axes * (format & ABUT_DIAGONAL ? 1 : dimension->turn_axes);
    default:
        return 1;
    }
}

static abut_status check(const environment *env, const char *owner, const column_rule *rule,
                         const abut_column *column, bool needed)
{
    const char *joiner = *owner ? "." : "";
    if (!column->data)
        return needed ? abut_fail(env, ABUT_BAD_ARGUMENT, "%s%s%s is null, and has no default", owner, joiner,
                                  rule->name)
                      : ABUT_OK;

    const uint32_t allowed =
        allowed_formats(env, rule->kind) | ABUT_SPLIT | (rule->use == OUTPUT ? 0 : ABUT_SHARED);
    if (column->format & ~allowed ||
        count_bits(column->format & (ABUT_8_BIT | ABUT_16_BIT | ABUT_64_BIT)) > 1)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "%s%s%s cannot have the format 0x%x in %uD", owner, joiner,
                         rule->name, column->format, env->dimension->axes);

    if (column->format & ABUT_SPLIT)
        for (uint32_t i = 0; i < abut_components_of(env, rule->kind, column->format); i++)
            if (!split_array(column->data, i))
                return abut_fail(env, ABUT_BAD_ARGUMENT, "%s%s%s is split, and its array %u is null", owner,
                                 joiner, rule->name, i);
    return ABUT_OK;
}

abut_status abut_check_column(const environment *env, const char *name, const abut_column *column,
                              column_kind kind)
{
    if (!column)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "%s is null", name);
    const column_rule rule = {name, 0, (uint8_t)kind, REQUIRED_INPUT};
    return check(env, "", &rule, column, true);
}

abut_status abut_check_size(const environment *env, const char *name, uint32_t size, size_t least)
{
    if (size < least || size > MAX_STRUCT_BYTES)
        return abut_fail(env, ABUT_BAD_ARGUMENT,
                         "the size of %s is given as %u: use its sizeof, %u in this version", name, size,
                         (uint32_t)least);
    return ABUT_OK;
}

abut_status abut_take_descriptor(const environment *env, const descriptor_type *type, const void *given,
                                 void *copy, uint32_t count)
{
    if (!given)
        return abut_fail(env, ABUT_BAD_ARGUMENT, "%s is null", type->name);
    uint32_t size = 0;
    memcpy(&size, given, sizeof size);
    TRY(abut_check_size(env, type->name, size, type->first_size ? type->first_size : type->size));
    for (uint32_t i = type->size; i < size; i++)
        if (((const uint8_t *)given)[i])
            return abut_fail(env, ABUT_UNSUPPORTED, "%s sets a field that Abut %s does not have", type->name,
                             VERSION_TEXT);
    give_struct(copy, type->size, given, size);

    for (const column_rule *rule = type->rules; rule && rule->name; rule++) {
        abut_column column;
        memcpy(&column, (const uint8_t *)copy + rule->offset, sizeof column);
        if (column.data || rule->use == REQUIRED_INPUT)
            TRY(check(env, type->name, rule, &column, count > 0));
    }
    return ABUT_OK;
}

abut_status abut_take_poses(const environment *env, const abut_poses *given, uint32_t count,
                            abut_poses *poses)
{
    static const column_rule rules[] = {RULE(abut_poses, position_a, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_poses, rotation_a, COLUMN_ROTATION, OPTIONAL_INPUT),
                                        RULE(abut_poses, position_b, COLUMN_VECTOR, OPTIONAL_INPUT),
                                        RULE(abut_poses, rotation_b, COLUMN_ROTATION, OPTIONAL_INPUT),
                                        {0}};
    static const descriptor_type type = {"abut_poses", sizeof(abut_poses), rules, 0};
    return abut_take_descriptor(env, &type, given, poses, count);
}

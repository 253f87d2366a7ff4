#include "compound.h"
#include "base/digest.h"
#include "base/vector.h"
#include "columns/rotation.h"
#include "composite.h"
#include "measure.h"
#include "tuning/limits.h"

#define CALL "abut_create_compound: "

// How far a product of scales may stray past a limit by rounding.
#define SCALE_ROUNDING 1.00001f

static abut_status read_child(const shape_table *table, const abut_children *given, uint32_t i, bool as_given,
                              compound_child *child)
{
    const environment *env = table->env;
    const dimension *dimension = env->dimension;
    placement *where = &child->where;
    abut_shape handle = 0;
    memset(child, 0, sizeof *child);
    (void)abut_read_integers(&given->shape, packed(i, 1, 1), 0, &handle);
    (void)abut_read_integers(&given->surface, packed(i, 1, 1), 0, &child->surface);
    abut_read_floats(&given->position, packed(i, 1, dimension->axes), 0, where->position);
    abut_read_floats(&given->scale, packed(i, 1, 1), 1, &where->scale);
    abut_read_rotations(dimension, &given->rotation, packed(i, 1, 4), where->rotation);
    if (!is_shape(table, handle))
        return abut_fail(env, ABUT_BAD_ARGUMENT, CALL "child %u (0x%x) is not a shape", i, handle);
    if (!all_within(where->position, 3, MAX_LENGTH * env->length_unit))
        return abut_fail(env, ABUT_BAD_ARGUMENT, CALL "the position of child %u must be finite and within %g",
                         i, MAX_LENGTH * env->length_unit);
    placement checked = *where;
    if (!abut_normalise(as_given ? checked.rotation : where->rotation, dimension->rotation_floats))
        return abut_fail(env, ABUT_BAD_ARGUMENT, CALL "child %u: %s", i,
                         abut_fault_text(ABUT_FAULT_ROTATION));
    if (!in_range(where->scale, MIN_CHILD_SCALE, MAX_CHILD_SCALE))
        return abut_fail(env, ABUT_BAD_ARGUMENT,
                         CALL "the scale of child %u is %g, and must be from %g to %g", i, where->scale,
                         MIN_CHILD_SCALE, MAX_CHILD_SCALE);
    // Adding 0 turns -0 into 0, so that equal compounds have equal digests.
    for (uint32_t k = 0; k < 3; k++)
        where->position[k] += 0.0f;
    for (uint32_t k = 0; k < 4; k++)
        where->rotation[k] = k < dimension->rotation_floats ? where->rotation[k] + 0.0f : 0;
    child->entry = handle & SHAPE_INDEX;
    child->boxed.shape = entry_of(table, handle)->shape;
    return ABUT_OK;
}

// Adds what a child holds to the compound's counts and ranges, and refuses what would pass a limit.
static abut_status count_child(const environment *env, uint32_t i, compound_child *child, composite *whole)
{
    static const composite convex = {.leaf_count = 1, .least_scale = 1, .most_scale = 1};
    const shape *base = child->boxed.shape;
    const composite *part = is_composite(base) ? as_composite(base) : &convex;
    const float scale = child->where.scale, thickness = scale * base->thickness;
    if (part->nesting == ABUT_MAX_NESTING)
        return abut_fail(env, ABUT_OVER_LIMIT, CALL "child %u would nest compounds more than %d deep", i,
                         ABUT_MAX_NESTING);
    if (part->leaf_count > ABUT_MAX_LEAVES - whole->leaf_count)
        return abut_fail(env, ABUT_OVER_LIMIT, CALL "with child %u there are more than %d leaves", i,
                         ABUT_MAX_LEAVES);
    if (child->surface > ABUT_MAX_LEAF_SURFACE - part->most_surface)
        return abut_fail(env, ABUT_BAD_ARGUMENT, CALL "child %u would give a leaf a surface index above %d",
                         i, ABUT_MAX_LEAF_SURFACE);
    if (scale * part->least_scale < MIN_CHILD_SCALE / SCALE_ROUNDING ||
        scale * part->most_scale > MAX_CHILD_SCALE * SCALE_ROUNDING)
        return abut_fail(env, ABUT_BAD_ARGUMENT,
                         CALL "the scale of child %u, times those within it, must be from %g to %g", i,
                         MIN_CHILD_SCALE, MAX_CHILD_SCALE);
    if (scale < 1 && thickness > 0 && 2 * thickness < MIN_LEAF_WIDTH * env->length_unit)
        return abut_fail(env, ABUT_BAD_ARGUMENT,
                         CALL "at its scale child %u is %g thin, and must be at least %.3g", i, 2 * thickness,
                         MIN_LEAF_WIDTH * env->length_unit);

    child->first_leaf = whole->leaf_count;
    whole->leaf_count += part->leaf_count;
    if (part->nesting >= whole->nesting)
        whole->nesting = part->nesting + 1;
    if (child->surface + part->most_surface > whole->most_surface)
        whole->most_surface = child->surface + part->most_surface;
    whole->least_scale = lesser(whole->least_scale, scale * part->least_scale);
    whole->most_scale = greater(whole->most_scale, scale * part->most_scale);
    if (thickness > 0 && (whole->base.thickness == 0 || thickness < whole->base.thickness))
        whole->base.thickness = thickness;
    return ABUT_OK;
}

static abut_status box_child(const shape_table *table, uint32_t i, compound_child *child, item_box *box)
{
    const uint32_t axes = table->env->dimension->axes;
    const shape *base = child->boxed.shape;
    const placement *where = &child->where;
    if (is_composite(base))
        box_composite(as_composite(base), &child->boxed);
    else
        table->geometry->box(base, &child->boxed);
    const transform outer = transform_of(axes, where->position, where->rotation, where->scale),
                    inner = child->boxed.own;
    chain_transforms(3, &outer, &inner, &child->boxed.own);

    *box = (item_box){{0}, {0}};
    abut_shape_bounds(table->geometry, axes, base, where->rotation, box->lower, box->upper);
    for (uint32_t k = 0; k < axes; k++) {
        box->lower[k] = where->position[k] + where->scale * box->lower[k];
        box->upper[k] = where->position[k] + where->scale * box->upper[k];
    }
    // A convex shape may have both its centre and its half extent at the limit.
    const float limit = 2 * MAX_LENGTH * table->env->length_unit;
    if (!all_within(box->lower, 3, limit) || !all_within(box->upper, 3, limit))
        return abut_fail(table->env, ABUT_BAD_ARGUMENT, CALL "child %u reaches beyond %g from the origin", i,
                         limit);
    return ABUT_OK;
}

static double distance_between(const float a[3], const float b[3])
{
    double square = 0;
    for (uint32_t i = 0; i < 3; i++)
        square += ((double)a[i] - b[i]) * ((double)a[i] - b[i]);
    return sqrt(square);
}

static void set_bounds(composite *whole, const item_box *bounds)
{
    whole->base.kind = COMPOSITE_KIND;
    whole->bounds = *bounds;
    for (uint32_t i = 0; i < 3; i++)
        whole->base.centre[i] = (bounds->lower[i] + bounds->upper[i]) / 2;
    whole->base.reach = (float)(distance_between(bounds->lower, bounds->upper) / 2);
}

static void measure_compound(const shape_table *table, const item_box *boxes, composite *whole)
{
    const uint32_t axes = table->env->dimension->axes;
    item_box bounds = boxes[0];
    for (uint32_t i = 1; i < whole->child_count; i++)
        for (uint32_t k = 0; k < 3; k++) {
            bounds.lower[k] = lesser(bounds.lower[k], boxes[i].lower[k]);
            bounds.upper[k] = greater(bounds.upper[k], boxes[i].upper[k]);
        }
    set_bounds(whole, &bounds);

    float reach = 0;
    uint64_t digest = 0;
    for (const compound_child *child = whole->children; child < whole->children + whole->child_count;
         child++) {
        const shape *base = child->boxed.shape;
        const placement *where = &child->where;
        placement centre = no_placement(axes);
        memcpy(centre.position, base->centre, sizeof centre.position);
        centre = abut_chain_placements(axes, where, &centre);
        reach = greater(reach, (float)distance_between(centre.position, whole->base.centre) +
                                   where->scale * (base->reach + base->radius));
        whole->rounding = greater(whole->rounding, where->scale * rounding_of(base));
        digest =
            abut_digest(digest ^ ((uint64_t)entry_digest(base) << 32 | child->surface), where, sizeof *where);
    }
    whole->base.reach = lesser(whole->base.reach, reach);
    whole->base.digest = (uint32_t)(digest >> 32);
    whole->rounding += rounding_at(size_of_shape(&whole->base));
    whole->mass = abut_compound_mass(table, whole->children, whole->child_count);
}

static abut_status adopt_or_release(shape_table *table, composite *made, abut_status status,
                                    abut_shape *handle)
{
    if (status == ABUT_OK)
        status = abut_adopt_shape(table, &made->base, handle);
    if (status < ABUT_OK)
        abut_release(table->env, made, made->bytes);
    return status;
}

// Its links name the children themselves, so it needs no order.
static void copy_tree(const tree *built, tree_node *nodes)
{
    memcpy(nodes, built->nodes, built->node_count * sizeof *nodes);
    for (uint32_t i = 0; built->order && i < built->node_count; i++)
        for (uint32_t *link = nodes[i].link; link < nodes[i].link + TREE_WIDTH; link++)
            if (link_count(*link))
                *link = (built->order[*link >> TREE_RUN_BITS] << TREE_RUN_BITS) + 1;
}

abut_status abut_make_compound(shape_table *table, const abut_children *given, uint32_t count, bool as_given,
                               scope scratch, abut_shape *handle)
{
    compound_child *children = NULL;
    item_box *boxes = NULL;
    TRY(TAKE(&scratch, children, count));
    TRY(TAKE(&scratch, boxes, count));
    composite whole = {.children = children, .child_count = count, .least_scale = FLT_MAX};
    for (uint32_t i = 0; i < count; i++) {
        TRY(read_child(table, given, i, as_given, &children[i]));
        TRY(count_child(table->env, i, &children[i], &whole));
        TRY(box_child(table, i, &children[i], &boxes[i]));
    }
    measure_compound(table, boxes, &whole);
    tree built;
    TRY(abut_build_tree(boxes, count, 1, &scratch, &built));

    const uint64_t children_at = COMPOSITE_HEADER_BYTES + (uint64_t)built.node_count * sizeof(tree_node),
                   bytes = children_at + (uint64_t)count * sizeof *children;
    composite *made = abut_allocate_items(table->env, bytes, 1);
    if (!made)
        return ABUT_OUT_OF_MEMORY;
    tree_node *nodes = (void *)((uint8_t *)made + COMPOSITE_HEADER_BYTES);
    copy_tree(&built, nodes);
    whole.tree = (tree){nodes, NULL, built.node_count, 0};
    whole.children = memcpy((uint8_t *)made + children_at, children, count * sizeof *children);
    whole.bytes = (size_t)bytes;
    *made = whole;
    TRY(adopt_or_release(table, made, ABUT_OK, handle));
    for (uint32_t i = 0; i < count; i++)
        table->entries.items[children[i].entry].references++;
    return ABUT_OK;
}

abut_status abut_make_cooked(shape_table *table, const uint8_t *bytes, size_t length, abut_shape *handle)
{
    // A spare cache line lets a kernel load a whole bundle at the end of any array.
    const uint64_t room = COMPOSITE_HEADER_BYTES + (uint64_t)length + CACHE_LINE;
    composite *made = abut_allocate_items(table->env, room > length ? room : UINT64_MAX, 1);
    if (!made)
        return ABUT_OUT_OF_MEMORY;
    *made = (composite){.least_scale = 1, .most_scale = 1, .bytes = (size_t)room};
    uint8_t *copy = memcpy((uint8_t *)made + COMPOSITE_HEADER_BYTES, bytes, length);
    memset(copy + length, 0, CACHE_LINE);
    const cooked_shape *cooked = &made->cooked;
    const abut_status status = abut_open_cooked(table->env, copy, length, &made->cooked);
    if (status == ABUT_OK) {
        set_bounds(made, &cooked->bounds);
        made->base.digest = cooked->digest;
        made->tree = cooked->tree;
        made->leaf_count = cooked->two_sided ? 2 * cooked->item_count : cooked->item_count;
        made->most_surface = cooked->most_surface;
        made->rounding = rounding_at(size_of_shape(&made->base));
    }
    return adopt_or_release(table, made, status, handle);
}

abut_cooked abut_cooked_bytes_of(const shape *cooked)
{
    return (abut_cooked){(const uint8_t *)cooked + COMPOSITE_HEADER_BYTES,
                         as_composite(cooked)->bytes - COMPOSITE_HEADER_BYTES - CACHE_LINE};
}

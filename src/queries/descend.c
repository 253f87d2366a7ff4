// Takes a query against one body down to pairs of convex leaves. A composite probe is walked first, by the
// box of the whole target. Each of its leaves then walks the target.
#include "boxes.h"
#include "filter.h"
#include "mesh_rays.h"
#include "walk.h"

typedef enum query_side {
    TARGET,
    PROBE
} query_side;

// The walk of one side's trees.
typedef struct descent {
    search *search;
    const errand *errand;
    query_side side;
    const piece *other;
    uint32_t cooked_sides; // a bit for the other side, if that is a leaf of a cooked shape
    piece_box box;         // of the other
} descent;

static void aim_at(const descent *down, const piece *whole, walker *made)
{
    const transform frame = frame_of(down->search, whole);
    const float shrink = 1 / frame.scale, skin = BOX_TOLERANCES * rounding_of_piece(whole);
    float offset[3], centre[3], half[3], path[3];
    for (uint32_t i = 0; i < 3; i++)
        offset[i] = down->box.own.origin[i] - frame.origin[i];
    for (uint32_t i = 0; i < 3; i++) {
        centre[i] = shrink * dot(frame.axis[i], offset);
        half[i] = shrink * (extent_along(&down->box, frame.axis[i]) + skin);
        path[i] = (down->side == PROBE ? -shrink : shrink) * dot(frame.axis[i], down->errand->query->path);
    }
    aim_walker(centre, half, down->search->job->kind == QUERY_CAST ? path : NULL, frame.scale, made);
}

// NOLINTBEGIN(misc-no-recursion): each side enters at most ABUT_MAX_NESTING compounds
static void meet_target(search *search, const errand *errand, const piece *target, const piece *probe,
                        uint32_t cooked_sides);

static void meet_leaf(const descent *down, const piece *leaf, uint32_t cooked_sides)
{
    if (down->side == PROBE)
        meet_target(down->search, down->errand, down->other, leaf, cooked_sides);
    else
        meet_target(down->search, down->errand, leaf, down->other, cooked_sides);
}

// The boxes of a run's items are tested as those of a node are, and only those that pass become shapes.
static void meet_run(const descent *down, const piece *whole, const walker *walker, uint32_t link)
{
    _Static_assert(TREE_RUN <= TREE_WIDTH, "a run fits a node");
    const cooked_shape *cooked = &as_composite(whole->shape)->cooked;
    tree_node run = {.link = {0}};
    uint32_t solid = 0;
    for (uint32_t i = 0; i < link_count(link); i++) {
        const uint32_t item = item_in_order(&cooked->tree, (link >> TREE_RUN_BITS) + i);
        float corners[3][3];
        item_box box = empty_box();
        solid |= (uint32_t)abut_cooked_corners(cooked, item, corners) << i;
        for (uint32_t k = 0; k < 3; k++)
            grow_box(&box, corners[k], corners[k]);
        set_child(&run, i, &box, item);
    }
    float keys[KEY_ROOM];
    const answer *best = down->errand->answer;
    FOR_EACH_LANE (i, solid & key_boxes(&run, walker, best->value, keys)) {
        // Only a lower part can improve on an overlap.
        const bool loses_tie = down->side == TARGET && best->result == ABUT_INITIAL_OVERLAP &&
                               best->id == down->errand->id && best->part[0] < whole->part + run.link[i];
        if (keys[i] > best->value || loses_tie)
            continue;
        const placement unmoved = no_placement(down->search->axes);
        cooked_leaf_room room;
        down->search->job->shapes->geometry->cooked_leaf(cooked, run.link[i], &unmoved, &room.shape);
        const piece leaf = {whole->where, &room.shape, whole->part + run.link[i],
                            whole->surface + abut_cooked_surface(cooked, run.link[i]),
                            cooked->two_sided ? cooked->item_count : 0};
        meet_leaf(down, &leaf, down->cooked_sides | 1U << down->side);
    }
}

static void descend(const descent *down, const piece *at)
{
    if (!is_composite(at->shape)) {
        meet_leaf(down, at, down->cooked_sides);
        return;
    }
    if (is_cooked(at->shape) && is_ray(down->search, down->errand->query)) {
        KERNEL(abut_cast_at_cooked)(down->search, down->errand, at);
        return;
    }
    const composite *whole = as_composite(at->shape);
    walker walker;
    aim_at(down, at, &walker);
    walk_entry stack[WALK_STACK(TREE_DEPTH)];
    walk walk = start_walk(&whole->tree, stack);
    for (uint32_t link; (link = next_run(&walk, &walker, down->errand->answer->value, prefetch_in_tree,
                                         &whole->tree)) != 0;) {
        if (whole->child_count == 0) {
            meet_run(down, at, &walker, link);
            continue;
        }
        const compound_child *child = &whole->children[link >> TREE_RUN_BITS];
        const piece inner = {abut_chain_placements(down->search->axes, &at->where, &child->where),
                             child->boxed.shape, at->part + child->first_leaf, at->surface + child->surface,
                             0};
        descend(down, &inner);
    }
}

// The probe is convex.
static void meet_target(search *search, const errand *errand, const piece *target, const piece *probe,
                        uint32_t cooked_sides)
{
    if (is_composite(target->shape)) {
        descent down = {
            .search = search, .errand = errand, .side = TARGET, .other = probe, .cooked_sides = cooked_sides};
        box_piece(search, errand->query, probe, &down.box);
        descend(&down, target);
    } else if (passes_filter(search->job, errand->query, target->surface)) {
        KERNEL(abut_add_pair)(search, errand, target, probe, cooked_sides);
    }
}
// NOLINTEND(misc-no-recursion)

void KERNEL(abut_query_body)(search *search, const errand *errand, const posed_shape *body, uint32_t surface)
{
    const query *query = errand->query;
    const piece probe = probe_of(search, query);
    piece target = {.where.scale = 1, .shape = body->shape, .surface = surface};
    for (uint32_t i = 0; i < 3; i++)
        target.where.position[i] = (float)(body->position[i] - query->probe.position[i]);
    memcpy(target.where.rotation, body->rotation, sizeof target.where.rotation);
    if (!is_composite(probe.shape)) {
        meet_target(search, errand, &target, &probe, 0);
        return;
    }
    descent down = {.search = search, .errand = errand, .side = PROBE, .other = &target};
    box_piece(search, query, &target, &down.box);
    descend(&down, &probe);
}

void KERNEL(abut_answer_named)(const query_job *job, const query_block *block, answer *answers)
{
    search search;
    open_search(job, &search);
    for (uint32_t i = 0; i < block->count; i++) {
        answers[i] = no_answer(job);
        search.unanswered = 0;
        const errand own = {&block->queries[i], &answers[i], 0};
        KERNEL(abut_query_body)(&search, &own, &block->targets[i], 0);
    }
    KERNEL(abut_test_pending)(&search);
}

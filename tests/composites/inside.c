#include "inside.h"
#include "abut/abut2.h"
#include "api/solver.h"
#include "shapes/leaves.h"

#include <string.h>

_Static_assert(sizeof(near_pair) == sizeof(leaf_pair), "the search writes the test's pairs");

bool has_backend(abut_backend backend)
{
    abut_solver *solver = NULL;
    const abut_status status =
        abut2_create(&(abut_options){.size = sizeof(abut_options), .backend = backend}, &solver);
    abut_destroy(solver);
    return status == ABUT_OK;
}

static placement placement_of(const float_pose *pose)
{
    placement made = {.scale = 1};
    memcpy(made.position, pose->position, sizeof made.position);
    memcpy(made.rotation, pose->rotation, sizeof made.rotation);
    return made;
}

uint32_t search_leaves(const abut_solver *solver, abut_backend backend, const search_request *request,
                       near_pair *found, uint32_t capacity)
{
    leaf_query query = {.a = find_shape(&solver->shapes, request->a),
                        .b = find_shape(&solver->shapes, request->b),
                        .b_in_a = placement_of(&request->at),
                        .margin = request->margin,
                        .candidates = (const leaf_pair *)request->candidates,
                        .candidate_count = request->candidate_count,
                        .then = placement_of(&request->then)};
    memcpy(query.sweep, request->sweep, sizeof request->sweep);
    memcpy(query.turn, request->turn, sizeof request->turn);
    const kernel_tables *kernels = backend ? solver->tables->kernels[backend] : solver->kernels;
    return kernels->collide.find_leaves(&query, (leaf_pair *)found, capacity);
}

abut_status hold_leaf(abut_solver *solver, abut_shape whole, uint32_t leaf, uint32_t *entry,
                      uint32_t *surface)
{
    return abut_hold_leaf(&solver->shapes, whole & SHAPE_INDEX, leaf, entry, surface);
}

void let_go(abut_solver *solver, uint32_t entry) { abut_let_go(&solver->shapes, entry); }
uint32_t entry_of_handle(abut_shape handle) { return handle & SHAPE_INDEX; }
uint32_t digest_of_entry(const abut_solver *solver, uint32_t entry)
{
    return entry_of(&solver->shapes, entry)->digest;
}
uint32_t count_composites(const abut_solver *solver) { return solver->shapes.composite_count; }

bool same_geometry(const abut_solver *solver, uint32_t first, uint32_t second)
{
    const shape *a = entry_of(&solver->shapes, first)->shape, *b = entry_of(&solver->shapes, second)->shape;
    return a->kind == b->kind && a->quads == b->quads && !memcmp(a, b, offsetof(shape, digest)) &&
           !memcmp(a + 1, b + 1, (size_t)a->quads * QUAD_BYTES - sizeof *a);
}

// Pairs and links in.
#ifndef ABUT_CONTACTS_INPUT_H
#define ABUT_CONTACTS_INPUT_H

#include "base/params.h"
#include "bodies/bodies.h"
#include "given_block.h"
#include "shapes/table.h"

// One call's pairs, with descriptors that have been taken. They are shape pairs unless they have manifolds.
typedef struct pair_input {
    const tick_params *params;
    const bodies *bodies;
    const shape_table *shapes;
    const abut_pairs *from;
    const abut_local_manifolds *local;
    const abut_manifolds *world;
    finish_given_kernel *finish_given;
} pair_input;

// A call that fails adds nothing.
abut_status abut_append_pairs(pairs *pairs, const pair_input *input, uint32_t count);
abut_status abut_append_links(pairs *pairs, const bodies *bodies, const abut_column *a, const abut_column *b,
                              uint32_t count);
// The same for two sound rows each.
abut_status abut_append_rows_as_links(pairs *pairs, const uint32_t *rows, uint32_t count);

// CHANGED_LINKS, if the links differ from those at the last call.
uint32_t abut_take_link_changes(pairs *pairs);

void abut_release_pairs(pairs *pairs);

#endif

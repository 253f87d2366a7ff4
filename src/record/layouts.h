// The input columns of each descriptor, in the order in which a recording has them.
#ifndef ABUT_RECORD_LAYOUTS_H
#define ABUT_RECORD_LAYOUTS_H

#include "abut/contacts.h"
#include "columns/descriptor.h"

typedef struct stored_column {
    uint16_t offset;
    uint8_t kind;   // a column_kind
    bool per_point; // it has an element for each point, and those of all manifolds are stored as one list
} stored_column;

typedef struct column_layout {
    const stored_column *columns;
    uint32_t count;
} column_layout;

typedef struct link_columns {
    abut_column a, b;
} link_columns;

extern const column_layout abut_bodies_layout, abut_joints_layout, abut_links_layout, abut_pairs_layout,
    abut_local_layout, abut_world_layout, abut_edits_layout, abut_motion_layout;

// The bytes of one element of a column of this format, and of one of its components.
uint32_t abut_packed_bytes(const environment *env, column_kind kind, uint32_t format);
uint32_t abut_component_bytes(column_kind kind, uint32_t format);

// Where a batch has its points. `layout` has its `max_points`, and `kind` is null unless they are local.
typedef struct batch_points {
    const abut_point_layout *layout;
    const abut_column *kind;
} batch_points;

// How many of an element's points the solver reads.
uint32_t abut_points_read(batch_points points, uint32_t element);

#endif

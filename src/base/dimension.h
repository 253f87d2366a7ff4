// What the core knows of 2D and 3D: the sizes of their records, and where their shared fields are.
#ifndef ABUT_BASE_DIMENSION_H
#define ABUT_BASE_DIMENSION_H

#include "exact.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NONE UINT32_MAX

enum {
    MAX_LANES = 16,
    MAX_POINTS = 4,
    MAX_MOTION_FLOATS = 8,
    LEAST_RECORD_FLOATS = 24, // 2D's
    MAX_RECORD_FLOATS = 52,   // 3D's
    MAX_TOTAL_FLOATS = 15
};

// Arrays that kernels read have room for whole bundles of the widest back end.
static inline size_t whole_bundles(size_t count)
{
    return (count + MAX_LANES - 1) & ~(size_t)(MAX_LANES - 1);
}

// Which solver kernel a contact takes.
typedef enum contact_class {
    CLASS_POINT,
    CLASS_PATCH,
    CLASS_POINT_IMPACT, // these two may bounce, or overlap deeply; with a block solver they are rare instead
    CLASS_PATCH_IMPACT,
    CLASS_RARE, // all that, and rolling resistance, belts, mass scales and linear locks
    CLASS_COUNT
} contact_class;

// A motion record is a vector in its first half and an axial value in its second, padded with zeros.
// A frame record is the same size: a unit rotation, then the centre of mass from the origin.
// A mass record starts with the inverse mass along each axis, and has its share at MASS_SHARE.
// A contact's record starts with its normal.
enum {
    // The part of a body that a solver body stands for: 1, less for a hub's copy, 0 if it is not dynamic.
    MASS_SHARE = 3
};

typedef struct dimension {
    uint32_t axes, turn_axes, max_points;
    uint32_t rotation_floats, inertia_floats, motion_floats, mass_floats;
    uint8_t inverse_inertia_at[9]; // in a mass record: each element of the matrix, or in 2D the one number
    uint32_t record_floats;
    uint32_t base_at[2], separation_at, closing_at, slack_at, extent_at[2]; // in a contact's record
    uint32_t offset_at[MAX_POINTS];       // likewise: of each point but the first, from the first
    uint32_t impulses_at, impulse_floats; // likewise
    uint32_t total_floats[CLASS_COUNT];   // of a tick's impulses that a class with no impact fills; rolling
                                          // comes last
    bool has_block_solver;                // whether solving a patch's points together takes the rare kernel
} dimension;

// The class that a contact takes if it may bounce or overlaps deeply.
static inline contact_class with_impact(const dimension *dimension, contact_class own)
{
    if (own > CLASS_PATCH)
        return own;
    return dimension->has_block_solver ? CLASS_RARE : own + CLASS_POINT_IMPACT;
}

#endif

// All that a dimension gives the core: its sizes, its shapes, and a table of kernels for each back end.
#ifndef ABUT_BACKEND_TABLES_H
#define ABUT_BACKEND_TABLES_H

#include "bodies/kernels.h"
#include "collide/kernels.h"
#include "composites/reach.h"
#include "composites/route.h"
#include "contacts/list_slots.h"
#include "schedule/work.h"
#include "snapshot/codec.h"
#include "solve/kernels.h"

enum {
    BACKEND_COUNT = ABUT_BACKEND_AVX512 + 1
};

// One dimension on one back end.
typedef struct kernel_tables {
    body_kernels bodies;
    const contact_scans *contacts;
    collide_kernels collide;
    reach_kernel *find_reaches;
    const struct query_kernels *queries;
    const route_kernels *routes;
    const struct joint_kernels *joints;
    schedule_kernels schedule;
    const struct stack_kernels *stacks;
    solver_kernels solve;
} kernel_tables;

typedef struct dimension_tables {
    dimension sizes;
    shape_geometry shapes;
    unpack_fn *unpack;
    manifold_codec codec;
    const kernel_tables *kernels[BACKEND_COUNT]; // null for a back end that was not compiled
} dimension_tables;

#ifdef ABUT_HAS_SIMD4
#define SIMD4_KERNELS(name) &name##_simd4
#else
#define SIMD4_KERNELS(name) NULL
#endif
#ifdef ABUT_HAS_AVX2
#define AVX2_KERNELS(name) &name##_avx2
#else
#define AVX2_KERNELS(name) NULL
#endif
#ifdef ABUT_HAS_AVX512
#define AVX512_KERNELS(name) &name##_avx512
#else
#define AVX512_KERNELS(name) NULL
#endif
#define BUILT_KERNELS(name)                                                                 \
    {                                                                                       \
        NULL, &name##_scalar, SIMD4_KERNELS(name), AVX2_KERNELS(name), AVX512_KERNELS(name) \
    }

#endif

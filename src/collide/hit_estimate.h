// Whatever its normal, an impact adds no energy. So the change of motion that it gives a body lies in the
// ball which has the other body's relative motion m as a diameter, grown by what their turning adds:
//     deflection ∈ (1 + restitution) * share * ball(m / 2, |m| / 2 + turning)
// A deflected body passes its share of that on to those that it can then reach.
#ifndef ABUT_COLLIDE_HIT_ESTIMATE_H
#define ABUT_COLLIDE_HIT_ESTIMATE_H

#include "base/params.h"
#include "float4.h"
#include "shapes/leaves.h"

#include <float.h>

// A box around 0. Its fourth lanes are 0.
typedef struct deflection {
    float4 lower, upper;
} deflection;

// A shape of a body that may be in a hard hit. Its motion and its turn are those of one tick.
typedef struct hit_side {
    const shape *shape;
    float rotation[4];
    float motion[3], turn[3];
    float centre[3];    // of mass, from its origin along the world's axes
    float angle;        // the length of the turn
    float extent;       // of the shape's core, from that centre
    float inverse_mass; // 0 unless it is dynamic
} hit_side;

typedef struct hit_view {
    const environment *env;
    const tick_params *params;
    leaf_search_kernel *find_leaves;
} hit_view;

// Fills in a side that has its shape, unit rotation and turn. `centre` is in the body's frame.
void abut_finish_side(const dimension *dimension, const float centre[3], hit_side *side);

// Adds what a hit of two shapes can do to their deflections. The second is the smaller, and `offset` leads to
// its body's origin from the first's. `bounce` is 1 + restitution.
void abut_estimate_hit(const hit_view *view, const hit_side *const side[2], const float offset[3],
                       float bounce, deflection *const sum[2]);

// A segment or a triangle has no inside for another shape to be driven into.
static inline float thickness_of(const shape *any) { return any->thickness > 0 ? any->thickness : FLT_MAX; }

// How far it reaches along each axis.
static inline void reach_of(const deflection *own, float reach[4])
{
    const float4 both = float4_max(own->upper, float4_sub(float4_splat(0), own->lower));
    memcpy(reach, &both, sizeof both);
}

// Adds `share` of a deflection to a body's, if that can carry it further than `thickness`.
static inline void add_share(deflection *sum, const deflection *whole, float share, float thickness)
{
    const float4 lower = float4_mul(float4_splat(share), whole->lower),
                 upper = float4_mul(float4_splat(share), whole->upper);
    if (float4_greater(upper, float4_splat(thickness)) | float4_greater(float4_splat(-thickness), lower))
        *sum = (deflection){float4_min(lower, sum->lower), float4_max(upper, sum->upper)};
}

static inline bool exceeds(const deflection *own, const deflection *other)
{
    return float4_greater(own->upper, other->upper) | float4_greater(other->lower, own->lower);
}

#endif

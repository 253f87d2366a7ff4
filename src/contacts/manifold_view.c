#include "manifold_view.h"
#include "base/vector.h"
#include "shapes/features.h"

// Subtracting from zero leaves no negative zeros.
static void negate(float vector[3])
{
    for (uint32_t i = 0; i < 3; i++)
        vector[i] = 0 - vector[i];
}

void abut_flip_view(manifold_view *view)
{
    negate(view->normal);
    negate(view->last.friction);
    negate(view->total.friction);
    negate(view->total.rolling);
    for (uint32_t i = 0; i < 3; i++) {
        const float first = view->base[0][i];
        view->base[0][i] = view->base[1][i];
        view->base[1][i] = first;
    }
    for (uint32_t i = 0; i < view->count; i++)
        view->feature[i] = flipped_feature(view->feature[i]);
}

void abut_point_position(const manifold_view *view, const double centre_a[3], const double centre_b[3],
                         const float offset[3], double position[3])
{
    // The shorter anchor is the more exact. Ties go by the centres, so that a flip changes nothing.
    const float square_a = dot(view->base[0], view->base[0]), square_b = dot(view->base[1], view->base[1]);
    const bool from_b =
        square_b < square_a || (square_b == square_a && memcmp(centre_b, centre_a, sizeof(double[3])) < 0);
    for (uint32_t axis = 0; axis < 3; axis++)
        position[axis] = (from_b ? centre_b : centre_a)[axis] + view->base[from_b][axis] + offset[axis];
}

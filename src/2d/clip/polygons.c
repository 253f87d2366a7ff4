// Any two shapes with faces, by the separating axis test on their cores.
#include "patch.h"

//     separation = max over faces f of either core (min over vertices v of the other (n_f · (v - p_f)))
//                  - radius_A - radius_B
// where p_f is a point of the face and n_f its normal.
void KERNEL(abut2_clip_polygons)(const wide_pair2 *pair, wide_manifold2 *manifold)
{
    wide_outline a, b;
    gather_outline(&a, pair->a, NULL);
    gather_outline(&b, pair->b, &pair->b_in_a);
    const wide thickness = pair->a[0]->kind == SHAPE2_SEGMENT
                               ? b.summary.thickness
                               : wide_min(a.summary.thickness, b.summary.thickness);

    wide_patch patch;
    const wide_vec2 axis =
        choose_axis(&patch, best_axis(&a, &b), best_axis(&b, &a), tie_tolerance(pair->slop, thickness));
    cut_faces(&patch, face_towards(&a, axis), face_towards(&b, wide_neg2(axis)));
    // No face's normal separates two line cores that lie end to end.
    const bool lines = a.count == 2 && b.count == 2;
    settle_corners(&patch, mask_or(wide_is_positive(patch.distance), mask_splat(lines)));
    finish_patch(&patch, a.summary.radius, b.summary.radius, pair->margin, manifold);
}

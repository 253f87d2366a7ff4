#include "layouts.h"
#include "abut/bodies.h"
#include "abut/composites.h"
#include "abut/finder.h"
#include "abut/joints.h"
#include "abut/stages.h"
#include "format.h"

// A field that is added to one of these must be recorded: a column goes at the end of its list below.
#define ENDS_WITH(type, field) (offsetof(type, field) + sizeof((type *)NULL)->field == sizeof(type))
_Static_assert(ENDS_WITH(abut_bodies, surface) && ENDS_WITH(abut_joints, aim) &&
                   ENDS_WITH(abut_pairs, rolling_resistance) && ENDS_WITH(abut_local_manifolds, feature) &&
                   ENDS_WITH(abut_manifolds, feature) && ENDS_WITH(abut_edits, reserved) &&
                   ENDS_WITH(abut_motion, turn) && ENDS_WITH(abut_search, reserved) &&
                   ENDS_WITH(abut_children, surface) && sizeof(abut_surface) == 56,
               "a struct of input has grown, and recordings would lack its new field");

// clang-format off
#define COLUMN(type, field, kind) {offsetof(type, field), kind, false}
#define POINTS(type, field, kind) {offsetof(type, field), kind, true}
#define LAYOUT(columns) {columns, sizeof(columns) / sizeof *(columns)}
// clang-format on

static const stored_column bodies[] = {COLUMN(abut_bodies, id, COLUMN_INTEGER),
                                       COLUMN(abut_bodies, type, COLUMN_INTEGER),
                                       COLUMN(abut_bodies, position, COLUMN_VECTOR),
                                       COLUMN(abut_bodies, rotation, COLUMN_ROTATION),
                                       COLUMN(abut_bodies, velocity, COLUMN_VECTOR),
                                       COLUMN(abut_bodies, spin, COLUMN_AXIAL),
                                       COLUMN(abut_bodies, mass, COLUMN_MASS),
                                       COLUMN(abut_bodies, inertia, COLUMN_INERTIA),
                                       COLUMN(abut_bodies, centre, COLUMN_VECTOR),
                                       COLUMN(abut_bodies, force, COLUMN_VECTOR),
                                       COLUMN(abut_bodies, torque, COLUMN_AXIAL),
                                       COLUMN(abut_bodies, gravity_scale, COLUMN_NUMBER),
                                       COLUMN(abut_bodies, linear_damping, COLUMN_NUMBER),
                                       COLUMN(abut_bodies, angular_damping, COLUMN_NUMBER),
                                       COLUMN(abut_bodies, locks, COLUMN_INTEGER),
                                       COLUMN(abut_bodies, shape, COLUMN_INTEGER),
                                       COLUMN(abut_bodies, surface, COLUMN_INTEGER)};
const column_layout abut_bodies_layout = LAYOUT(bodies);

static const stored_column joints[] = {COLUMN(abut_joints, id, COLUMN_INTEGER),
                                       COLUMN(abut_joints, kind, COLUMN_INTEGER),
                                       COLUMN(abut_joints, flags, COLUMN_INTEGER),
                                       COLUMN(abut_joints, body_a, COLUMN_BODY),
                                       COLUMN(abut_joints, body_b, COLUMN_BODY),
                                       COLUMN(abut_joints, anchor_a, COLUMN_VECTOR),
                                       COLUMN(abut_joints, anchor_b, COLUMN_VECTOR),
                                       COLUMN(abut_joints, frame_a, COLUMN_ROTATION),
                                       COLUMN(abut_joints, frame_b, COLUMN_ROTATION),
                                       COLUMN(abut_joints, slide.lower, COLUMN_NUMBER),
                                       COLUMN(abut_joints, slide.upper, COLUMN_NUMBER),
                                       COLUMN(abut_joints, slide.hertz, COLUMN_NUMBER),
                                       COLUMN(abut_joints, slide.damping_ratio, COLUMN_NUMBER),
                                       COLUMN(abut_joints, slide.target, COLUMN_NUMBER),
                                       COLUMN(abut_joints, slide.speed, COLUMN_NUMBER),
                                       COLUMN(abut_joints, slide.force, COLUMN_NUMBER),
                                       COLUMN(abut_joints, turn.lower, COLUMN_NUMBER),
                                       COLUMN(abut_joints, turn.upper, COLUMN_NUMBER),
                                       COLUMN(abut_joints, turn.hertz, COLUMN_NUMBER),
                                       COLUMN(abut_joints, turn.damping_ratio, COLUMN_NUMBER),
                                       COLUMN(abut_joints, turn.target, COLUMN_NUMBER),
                                       COLUMN(abut_joints, turn.speed, COLUMN_NUMBER),
                                       COLUMN(abut_joints, turn.force, COLUMN_NUMBER),
                                       COLUMN(abut_joints, swing.lower, COLUMN_NUMBER),
                                       COLUMN(abut_joints, swing.upper, COLUMN_NUMBER),
                                       COLUMN(abut_joints, swing.hertz, COLUMN_NUMBER),
                                       COLUMN(abut_joints, swing.damping_ratio, COLUMN_NUMBER),
                                       COLUMN(abut_joints, swing.target, COLUMN_NUMBER),
                                       COLUMN(abut_joints, swing.speed, COLUMN_NUMBER),
                                       COLUMN(abut_joints, swing.force, COLUMN_NUMBER),
                                       COLUMN(abut_joints, aim, COLUMN_VECTOR)};
const column_layout abut_joints_layout = LAYOUT(joints);

static const stored_column links[] = {COLUMN(link_columns, a, COLUMN_BODY),
                                      COLUMN(link_columns, b, COLUMN_BODY)};
const column_layout abut_links_layout = LAYOUT(links);

static const stored_column pairs[] = {COLUMN(abut_pairs, body_a, COLUMN_BODY),
                                      COLUMN(abut_pairs, body_b, COLUMN_BODY),
                                      COLUMN(abut_pairs, part_a, COLUMN_INTEGER),
                                      COLUMN(abut_pairs, part_b, COLUMN_INTEGER),
                                      COLUMN(abut_pairs, shape_a, COLUMN_INTEGER),
                                      COLUMN(abut_pairs, shape_b, COLUMN_INTEGER),
                                      COLUMN(abut_pairs, surface_a, COLUMN_INTEGER),
                                      COLUMN(abut_pairs, surface_b, COLUMN_INTEGER),
                                      COLUMN(abut_pairs, friction, COLUMN_NUMBER),
                                      COLUMN(abut_pairs, restitution, COLUMN_NUMBER),
                                      COLUMN(abut_pairs, restitution_threshold, COLUMN_NUMBER),
                                      COLUMN(abut_pairs, rolling_resistance, COLUMN_NUMBER)};
const column_layout abut_pairs_layout = LAYOUT(pairs);

// The counts and kinds come before the points that they measure. A reader works `first_point` out.
static const stored_column local[] = {COLUMN(abut_local_manifolds, points.count, COLUMN_INTEGER),
                                      COLUMN(abut_local_manifolds, kind, COLUMN_INTEGER),
                                      COLUMN(abut_local_manifolds, normal, COLUMN_VECTOR),
                                      COLUMN(abut_local_manifolds, point, COLUMN_VECTOR),
                                      COLUMN(abut_local_manifolds, radius_a, COLUMN_NUMBER),
                                      COLUMN(abut_local_manifolds, radius_b, COLUMN_NUMBER),
                                      POINTS(abut_local_manifolds, clip_point, COLUMN_VECTOR),
                                      POINTS(abut_local_manifolds, feature, COLUMN_INTEGER)};
const column_layout abut_local_layout = LAYOUT(local);

static const stored_column world[] = {
    COLUMN(abut_manifolds, points.count, COLUMN_INTEGER), COLUMN(abut_manifolds, normal, COLUMN_VECTOR),
    POINTS(abut_manifolds, position, COLUMN_WORLD_POINT), POINTS(abut_manifolds, separation, COLUMN_NUMBER),
    POINTS(abut_manifolds, feature, COLUMN_INTEGER)};
const column_layout abut_world_layout = LAYOUT(world);

static const stored_column edits[] = {COLUMN(abut_edits, index, COLUMN_INTEGER),
                                      COLUMN(abut_edits, friction, COLUMN_NUMBER),
                                      COLUMN(abut_edits, restitution, COLUMN_NUMBER),
                                      COLUMN(abut_edits, restitution_threshold, COLUMN_NUMBER),
                                      COLUMN(abut_edits, rolling_resistance, COLUMN_NUMBER),
                                      COLUMN(abut_edits, surface_velocity, COLUMN_VECTOR),
                                      COLUMN(abut_edits, mass_scale_a, COLUMN_NUMBER),
                                      COLUMN(abut_edits, mass_scale_b, COLUMN_NUMBER),
                                      COLUMN(abut_edits, flags, COLUMN_INTEGER),
                                      COLUMN(abut_edits, word, COLUMN_INTEGER),
                                      POINTS(abut_edits, point_impulse, COLUMN_NUMBER),
                                      COLUMN(abut_edits, friction_impulse, COLUMN_VECTOR),
                                      COLUMN(abut_edits, twist_impulse, COLUMN_NUMBER),
                                      COLUMN(abut_edits, rolling_impulse, COLUMN_AXIAL)};
const column_layout abut_edits_layout = LAYOUT(edits);

static const stored_column motion[] = {
    COLUMN(abut_motion, body, COLUMN_BODY), COLUMN(abut_motion, velocity, COLUMN_VECTOR),
    COLUMN(abut_motion, spin, COLUMN_AXIAL), COLUMN(abut_motion, shift, COLUMN_VECTOR),
    COLUMN(abut_motion, turn, COLUMN_AXIAL)};
const column_layout abut_motion_layout = LAYOUT(motion);

uint32_t abut_component_bytes(column_kind kind, uint32_t format)
{
    return kind == COLUMN_INTEGER || kind == COLUMN_BODY ? abut_integer_bytes(format)
                                                         : abut_number_bytes(format);
}

uint32_t abut_packed_bytes(const environment *env, column_kind kind, uint32_t format)
{
    return abut_components_of(env, kind, format) * abut_component_bytes(kind, format);
}

uint32_t abut_points_read(batch_points points, uint32_t element)
{
    uint32_t count = 0, kind = ABUT_FACE_A;
    (void)abut_read_integers(&points.layout->count, packed(element, 1, 1), points.layout->max_points, &count);
    if (points.kind)
        (void)abut_read_integers(points.kind, packed(element, 1, 1), 0, &kind);
    return kind == ABUT_CIRCLES ? count != 0 : count;
}

const char *abut_record_name(record_kind kind)
{
    static const char *const names[RECORD_KINDS] = {
        [RECORD_CONVEX] = "a convex shape",
        [RECORD_COOKED] = "a cooked shape",
        [RECORD_COMPOUND] = "a compound",
        [RECORD_DESTROY_SHAPE] = "abut_destroy_shape",
        [RECORD_FILTERS] = "the pair finder's surfaces",
        [RECORD_GAP] = "a gap",
        [RECORD_RESULTS] = "the results of a tick",
        [RECORD_RESTORE] = "abut_restore",
        [RECORD_CLEAR] = "abut_clear",
        [RECORD_TRIM] = "abut_trim",
        [RECORD_SAVE_CHECKPOINT] = "abut_save_checkpoint",
        [RECORD_RESTORE_CHECKPOINT] = "abut_restore_checkpoint",
        [RECORD_DROP_CHECKPOINTS] = "abut_drop_checkpoints",
        [RECORD_WAKE] = "abut_wake",
        [RECORD_FORGET] = "abut_forget",
        [RECORD_REMOVE] = "abut_remove",
        [RECORD_REMOVE_JOINT] = "abut_remove_joint",
        [RECORD_BEGIN] = "abut_begin",
        [RECORD_BODIES] = "abut_add_bodies",
        [RECORD_JOINTS] = "abut_add_joints",
        [RECORD_LINKS] = "abut_add_links",
        [RECORD_PAIRS] = "abut_add_pairs",
        [RECORD_LOCAL_MANIFOLDS] = "abut_add_local_manifolds",
        [RECORD_MANIFOLDS] = "abut_add_manifolds",
        [RECORD_SEARCH] = "abut_find_pairs",
        [RECORD_EDITS] = "abut_edit_contacts",
        [RECORD_MOTION] = "abut_set_motion",
        [RECORD_COLLIDE] = "abut_collide",
        [RECORD_PREPARE] = "abut_prepare",
        [RECORD_VELOCITIES] = "abut_integrate_velocities",
        [RECORD_PUSH] = "abut_push",
        [RECORD_POSITIONS] = "abut_integrate_positions",
        [RECORD_RELAX] = "abut_relax",
        [RECORD_BOUNCE] = "abut_bounce",
        [RECORD_FINISH] = "abut_finish",
        [RECORD_SOLVE] = "abut_solve",
    };
    return names[kind];
}

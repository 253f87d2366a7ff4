// The built-in scenes with joints: a hanging net, and a heap of ragdolls.
#include "angle.h"
#include "array.h"
#include "builtin.h"
#include "random.h"
#include "terrain.h"

static const float ALONG_X[3] = {1, 0, 0};

scene builtin_net(uint32_t dimension, uint32_t side)
{
    scene stage = scene_make(dimension);
    for (uint32_t i = 0; i < side * side; i++) {
        const uint32_t row = i / side, column = i % side;
        const double x = column, y = side - row;
        scene_body *ball =
            scene_add_body(&stage, row ? ABUT_DYNAMIC : ABUT_STATIC, x, y, 0, scene_ball(0.4f));
        ball->mask = 0;
        ball->mass = 1;
        // A breeze has set it swinging.
        ball->velocity[dimension == 2 ? 0 : 2] = (float)(row * column) / (float)(side * side);
        const scene_placement above = scene_place(x, y + 0.5, 0, ALONG_X),
                              beside = scene_place(x - 0.5, y, 0, ALONG_X);
        if (row > 0)
            scene_add_joint(&stage, ABUT_BALL, i - side, i, &above);
        if (row > 0 && column > 0)
            scene_add_joint(&stage, ABUT_BALL, i - 1, i, &beside);
    }
    return stage;
}

// A capsule of a figure that stands with its arms out, and the joint at its start. Metres, kilograms and
// radians.
typedef struct bone {
    float from[2], to[2], radius, mass;
    uint32_t parent;
    bool hinged;        // about z, in 3D too
    float lower, upper; // of the turn about z; a ball's cone is the larger
} bone;

static const bone BONES[] = {
    {{0, 0.92f}, {0, 1.02f}, 0.11f, 11, 0, false, 0, 0},                 // pelvis
    {{0, 1.08f}, {0, 1.42f}, 0.12f, 26, 0, false, -0.5f, 0.5f},          // chest
    {{0, 1.56f}, {0, 1.72f}, 0.09f, 5, 1, false, -0.6f, 0.6f},           // head
    {{0.2f, 1.42f}, {0.48f, 1.42f}, 0.05f, 2.2f, 1, false, -1.3f, 1.3f}, // an upper arm
    {{0.48f, 1.42f}, {0.82f, 1.42f}, 0.045f, 1.7f, 3, true, 0, 2.2f},    // its forearm
    {{-0.2f, 1.42f}, {-0.48f, 1.42f}, 0.05f, 2.2f, 1, false, -1.3f, 1.3f},
    {{-0.48f, 1.42f}, {-0.82f, 1.42f}, 0.045f, 1.7f, 5, true, -2.2f, 0},
    {{0.1f, 0.86f}, {0.1f, 0.48f}, 0.07f, 8, 0, false, -1, 1},    // a thigh
    {{0.1f, 0.48f}, {0.1f, 0.06f}, 0.055f, 4.5f, 7, true, -2, 0}, // its shin
    {{-0.1f, 0.86f}, {-0.1f, 0.48f}, 0.07f, 8, 0, false, -1, 1},
    {{-0.1f, 0.48f}, {-0.1f, 0.06f}, 0.055f, 4.5f, 9, true, -2, 0}};

static const float MOST_TWIST = 0.4f;      // rad
static const float FRICTION_TORQUE = 0.3f; // N m, for each kilogram of the bone

// Where a figure stands, and how it leans about z.
typedef struct stance {
    double position[3], cosine, sine;
} stance;

static void turn_point(const stance *figure, const float point[2], float turned[3])
{
    turned[0] = (float)(figure->cosine * point[0] - figure->sine * (point[1] - 1));
    turned[1] = (float)(figure->sine * point[0] + figure->cosine * (point[1] - 1));
    turned[2] = 0;
}

static void add_bone(scene *stage, const stance *figure, const bone *own, uint32_t first)
{
    float from[3], to[3], axis[3] = {0, 0, 1};
    turn_point(figure, own->from, from);
    turn_point(figure, own->to, to);
    scene_shape capsule = scene_capsule(0, own->radius);
    for (size_t i = 0; i < 2; i++) {
        capsule.to[i] = (to[i] - from[i]) / 2;
        capsule.from[i] = -capsule.to[i];
    }
    const double *at = figure->position;
    scene_add_body(stage, ABUT_DYNAMIC, at[0] + (from[0] + to[0]) / 2, at[1] + (from[1] + to[1]) / 2, at[2],
                   capsule)
        ->mass = own->mass;
    if (own == BONES)
        return;

    const bool ball = stage->dimension == 3 && !own->hinged;
    const float half = sqrtf(capsule.to[0] * capsule.to[0] + capsule.to[1] * capsule.to[1]);
    for (size_t i = 0; (ball || stage->dimension == 2) && i < 3; i++)
        axis[i] = capsule.to[i] / half;
    const scene_placement where = scene_place(at[0] + from[0], at[1] + from[1], at[2], axis);
    scene_joint *joint = scene_add_joint(stage, ball ? ABUT_BALL : ABUT_HINGE, first + own->parent,
                                         stage->body_count - 1, &where);
    joint->turn.lower = ball ? -MOST_TWIST : own->lower;
    joint->turn.upper = ball ? MOST_TWIST : own->upper;
    joint->turn.force = FRICTION_TORQUE * own->mass;
    if (ball) {
        joint->swing.upper = own->upper;
        joint->swing.force = joint->turn.force;
    }
}

// A trough that collides on its inside.
static void add_trough(scene *stage, float half_width)
{
    enum {
        SEGMENTS = 120
    };
    float points[SEGMENTS + 1][3] = {{0}};
    for (uint32_t i = 0; i <= SEGMENTS; i++) {
        const float x = 2 * (float)i / (float)SEGMENTS - 1, square = x * x;
        points[i][0] = half_width * x;
        points[i][1] = half_width / 4 * square * square * square * square;
    }
    scene_add_body(stage, ABUT_STATIC, 0, 0, 0, scene_chain(points[0], SEGMENTS + 1));
}

scene builtin_ragdolls(uint32_t dimension, uint32_t figures)
{
    const uint32_t columns = dimension == 2 ? 50 : 7, rows = dimension == 2 ? 1 : 10;
    const double pitch = 2.1, row_pitch = 0.9;
    scene stage = scene_make(dimension);
    stage.sleep = true;
    stage.ticks = 1200;
    if (dimension == 2)
        add_trough(&stage, 90);
    else
        terrain_add(&stage, &(terrain){40, 40, 1, 0.2f, 9, 7});
    uint64_t seed = 1;
    for (uint32_t i = 0; i < figures; i++) {
        const uint32_t layer = i / (columns * rows), first = stage.body_count;
        stance figure = {.position = {pitch * (i % columns - (columns - 1) / 2.0), 2 + pitch * layer,
                                      row_pitch * (i / columns % rows - (rows - 1) / 2.0)}};
        if (dimension == 3)
            figure.position[2] += random_between(&seed, -0.3f, 0.3f);
        angle_cos_sin(random_between(&seed, -3, 3), &figure.cosine, &figure.sine);
        for (size_t k = 0; k < ARRAY_LENGTH(BONES); k++)
            add_bone(&stage, &figure, &BONES[k], first);
    }
    return stage;
}

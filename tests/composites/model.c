#include "model.h"

static int open_bench(void **state, uint32_t axes)
{
    const char *seed = getenv("ABUT_SEED");
    bench *b = calloc(1, sizeof *b);
    assert_non_null(b);
    *b = (bench){.axes = axes, .seed = seed ? strtoull(seed, NULL, 10) << 32 : 0};
    abut_options options = ledger_options(&b->book);
    options.size = sizeof options;
    assert_ok((axes == 2 ? abut2_create : abut3_create)(&options, &b->solver));
    assert_ok(abut_create_cooker(NULL, &b->cooker));
    *state = b;
    return 0;
}

int open_plane(void **state) { return open_bench(state, 2); }
int open_space(void **state) { return open_bench(state, 3); }

int close_bench(void **state)
{
    bench *b = *state;
    abut_destroy(b->solver);
    abut_destroy_cooker(b->cooker);
    const bool leaked = b->book.blocks != 0 || b->book.bytes != 0;
    for (uint32_t i = 0; i < b->model_count; i++) {
        free(b->models[i]->pieces);
        free(b->models[i]);
    }
    free((void *)b->models);
    free(b);
    return leaked;
}

void check_near(double value, double expected, double tolerance, const char *name, const char *file, int line)
{
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%s is %.9g, not %.9g within %g\n", name, value, expected, tolerance);
    _fail(file, line);
}

// Steele, Lea and Flood's SplitMix64.
double draw(bench *b, double low, double high)
{
    uint64_t bits = b->seed += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return low + (high - low) * (double)((bits ^ bits >> 31) >> 11) / 0x1p53;
}

uint32_t draw_below(bench *b, uint32_t count) { return (uint32_t)draw(b, 0, count); }

static double as_float(double value)
{
    const volatile float narrow = (float)value;
    return narrow;
}

static point as_floats(point a) { return (point){as_float(a.x), as_float(a.y), as_float(a.z)}; }

point draw_point(bench *b, double limit)
{
    const double x = draw(b, -limit, limit), y = draw(b, -limit, limit), z = draw(b, -limit, limit);
    return as_floats((point){x, y, b->axes == 2 ? 0 : z});
}

pose draw_pose(bench *b, double limit)
{
    const point position = draw_point(b, limit);
    const uint32_t style = draw_below(b, 6);
    const point axis = b->axes == 2 || style == 1 ? (point){0, 0, 1} : draw_point(b, 1);
    return (pose){position, turn_about(axis, style == 0   ? 0
                                             : style == 1 ? PI / 2 * draw_below(b, 4)
                                                          : draw(b, -PI, PI))};
}

void rotation_floats(const bench *b, turn rotation, float floats[4])
{
    const point x = turned(rotation, (point){1, 0, 0});
    floats[0] = (float)(b->axes == 2 ? x.x : rotation.axis.x);
    floats[1] = (float)(b->axes == 2 ? x.y : rotation.axis.y);
    floats[2] = b->axes == 2 ? 0 : (float)rotation.axis.z;
    floats[3] = b->axes == 2 ? 0 : (float)rotation.w;
}

#define FLOATS(a) ((const float[3]){(float)(a).x, (float)(a).y, (float)(a).z})

static abut_column column_of(const point *points)
{
    return (abut_column){points, sizeof *points, ABUT_DOUBLE};
}

static model *add_model(bench *b, uint32_t count)
{
    model *made = calloc(1, sizeof *made);
    model **grown = (model **)realloc((void *)b->models, (b->model_count + 1) * sizeof *grown);
    piece *pieces = calloc(count + 1, sizeof *pieces);
    if (!made || !grown || !pieces)
        abort();
    *made = (model){0, count, pieces};
    b->models = grown;
    return grown[b->model_count++] = made;
}

static model *add_convex(bench *b, const point *points, uint32_t count, double radius)
{
    model *made = add_model(b, 1);
    for (uint32_t i = 0; i < count; i++)
        made->pieces->points[i] = points[i];
    made->pieces->count = count;
    made->pieces->radius = as_float(radius);
    return made;
}

const model *make_ball(bench *b, point centre, double radius)
{
    centre = as_floats(centre);
    model *made = add_convex(b, &centre, 1, radius);
    assert_ok((b->axes == 2 ? abut2_create_circle : abut3_create_sphere)(b->solver, FLOATS(centre),
                                                                         (float)radius, &made->shape));
    return made;
}

const model *make_box(bench *b, point half, pose at)
{
    point corners[8];
    float rotation[4];
    at.position = as_floats(at.position);
    for (uint32_t i = 0; i < 1U << b->axes; i++)
        corners[i] = placed(at, (point){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                                        b->axes == 2 ? 0
                                        : i & 4      ? half.z
                                                     : -half.z});
    model *made = add_convex(b, corners, 1U << b->axes, 0);
    rotation_floats(b, at.rotation, rotation);
    assert_ok((b->axes == 2 ? abut2_create_box : abut3_create_box)(
        b->solver, FLOATS(half), FLOATS(at.position), rotation, &made->shape));
    return made;
}

static const model *make_rounded_hull(bench *b, const point *points, uint32_t count, double radius)
{
    model *made = add_convex(b, points, count, radius);
    const abut_column column = column_of(points);
    if (b->axes == 2)
        assert_ok(abut2_create_hull(b->solver, &column, count, (float)radius, &made->shape));
    else
        assert_ok(abut3_create_hull(b->solver, &column, count, &made->shape));
    if (b->axes == 3 && radius > 0)
        assert_ok(abut3_create_rounded(b->solver, made->shape, (float)radius, &made->shape));
    return made;
}

const model *make_hull(bench *b, const point *points, uint32_t count)
{
    return make_rounded_hull(b, points, count, 0);
}

// Points of an ellipsoid, well apart, so that the library keeps each as a corner.
static const model *draw_hull(bench *b, double size, pose at, double radius)
{
    point points[MOST_POINTS];
    const uint32_t count = b->axes == 2 ? 3 + draw_below(b, 6) : 5 + draw_below(b, MOST_POINTS - 4);
    const double length = size * draw(b, 0.3, 1), width = size * draw(b, 0.2, 0.5);
    for (uint32_t i = 0; i < count; i++) {
        const double z = b->axes == 2 ? 0 : 1 - (2 * i + 1.0) / count, across = sqrt(1 - z * z);
        const double angle = (b->axes == 2 ? 2 * PI / count : 2.4) * (i + draw(b, 0, 0.2));
        points[i] = placed(at, (point){length * across * cos(angle), width * across * sin(angle), width * z});
    }
    return make_rounded_hull(b, points, count, radius);
}

static const model *draw_flat(bench *b, bool chained, const point ends[2], point third)
{
    const point points[3] = {ends[0], ends[1], third};
    const abut_column column = column_of(points), triangle = {(const uint32_t[]){0, 1, 2}, 0, 0};
    model *made = add_convex(b, points, b->axes, 0);
    made->pieces->flat = true;
    if (b->axes == 3)
        assert_ok(abut3_create_mesh(b->solver, &column, 3, &triangle, 1, &made->shape));
    else if (chained)
        assert_ok(abut2_create_chain(b->solver, &column, 2, 0, &made->shape));
    else
        assert_ok(abut2_create_segment(b->solver, FLOATS(ends[0]), FLOATS(ends[1]), &made->shape));
    return made;
}

const model *draw_convex(bench *b, convex_kind kind, double size, point centre)
{
    pose at = draw_pose(b, size / 2);
    at.position = plus(at.position, centre);
    const double radius = as_float(size * draw(b, 0.1, 0.5)), length = size * draw(b, 0.1, 0.8);
    const point ends[2] = {as_floats(placed(at, (point){-length, 0, 0})),
                           as_floats(placed(at, (point){length, 0, 0}))};
    if (kind == BALL)
        return make_ball(b, at.position, radius);
    if (kind == BOX || (kind == CYLINDER && b->axes == 2))
        return make_box(b, as_floats((point){length, radius, size * draw(b, 0.1, 0.5)}), at);
    if (kind == HULL || kind == ROUNDED)
        return draw_hull(b, size, at, kind == ROUNDED ? radius / 2 : 0);
    if (kind == FLAT || (kind == CONE && b->axes == 2))
        return draw_flat(b, kind == CONE, ends, as_floats(placed(at, (point){radius, 2 * radius, 0})));

    model *made = add_convex(b, ends, 2, kind == CAPSULE ? radius : 0);
    if (kind != CAPSULE) {
        made->pieces->axis = direction(minus(ends[1], ends[0]));
        made->pieces->discs[0] = radius;
        made->pieces->discs[1] = kind == CONE ? 0 : radius;
    }
    assert_ok((kind == CYLINDER ? abut3_create_cylinder
               : kind == CONE   ? abut3_create_cone
               : b->axes == 2   ? abut2_create_capsule
                                : abut3_create_capsule)(b->solver, FLOATS(ends[0]), FLOATS(ends[1]),
                                                      (float)radius, &made->shape));
    return made;
}

static const model *draw_chain(bench *b, uint32_t cells, double cell, point centre)
{
    point *points = test_calloc(cells + 1, sizeof *points);
    model *made = add_model(b, cells);
    for (uint32_t i = 0; i <= cells; i++)
        points[i] =
            as_floats(plus(plus(centre, draw_point(b, cell / 3)), (point){cell * (i - cells / 2.0), 0, 0}));
    for (uint32_t i = 0; i < cells; i++)
        made->pieces[i] =
            (piece){.points = {points[i], points[i + 1]}, .count = 2, .surface = i % 3, .flat = true};
    const abut_chain chain = {.size = sizeof chain,
                              .point_count = cells + 1,
                              .points = column_of(points),
                              .surface = {&made->pieces->surface, sizeof(piece), 0}};
    abut_cooked cooked;
    assert_ok(abut2_cook_chain(b->cooker, &chain, &cooked));
    assert_ok(abut_create_cooked(b->solver, cooked.bytes, cooked.length, &made->shape));
    test_free(points);
    return made;
}

// The corners of one half of a cell, counter-clockwise from above.
static void cell_corners(uint32_t cells, uint32_t leaf, uint32_t corners[3])
{
    const uint32_t first = leaf / 2 / cells * (cells + 1) + leaf / 2 % cells, last = first + cells + 2;
    corners[0] = first;
    corners[1] = leaf % 2 ? last : last - 1;
    corners[2] = leaf % 2 ? first + 1 : last;
}

const model *draw_ground(bench *b, uint32_t cells, double cell, point centre, bool two_sided)
{
    if (b->axes == 2)
        return draw_chain(b, cells, cell, centre);
    const uint32_t side = cells + 1, count = 2 * cells * cells;
    point *points = test_calloc((size_t)side * side, sizeof *points);
    uint32_t(*corners)[3] = test_calloc(count, sizeof *corners);
    model *made = add_model(b, two_sided ? 2 * count : count);
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t i = 0; i < side; i++)
            points[row * side + i] =
                as_floats(plus(plus(centre, draw_point(b, cell / 5)),
                               (point){cell * (i - cells / 2.0), 0, cell * (row - cells / 2.0)}));
    for (uint32_t i = 0; i < made->count; i++) {
        piece *triangle = &made->pieces[i];
        *triangle = (piece){
            .count = 3, .surface = i % count % 3, .flat = true, .back = i >= count, .two_sided = two_sided};
        cell_corners(cells, i % count, corners[i % count]);
        for (uint32_t k = 0; k < 3; k++)
            triangle->points[triangle->back ? 2 - k : k] = points[corners[i % count][k]];
    }
    const abut_mesh mesh = {.size = sizeof mesh,
                            .vertex_count = side * side,
                            .triangle_count = count,
                            .two_sided = two_sided,
                            .vertices = column_of(points),
                            .triangles = {corners, 0, 0},
                            .surface = {&made->pieces->surface, sizeof(piece), 0}};
    abut_cooked cooked;
    assert_ok(abut3_cook_mesh(b->cooker, &mesh, &cooked));
    assert_ok(abut_create_cooked(b->solver, cooked.bytes, cooked.length, &made->shape));
    test_free(points);
    test_free(corners);
    return made;
}

const model *draw_heights(bench *b, uint32_t cells, double cell)
{
    const uint32_t side = cells + 1;
    float *heights = test_calloc((size_t)side * side, sizeof *heights);
    uint32_t *holes = test_calloc((size_t)side * side, sizeof *holes);
    model *made = add_model(b, 2 * cells * cells);
    cell = as_float(cell);
    for (uint32_t i = 0; i < side * side; i++) {
        heights[i] = (float)draw(b, -cell / 3, cell / 3);
        holes[i] = i > side + 1 && draw_below(b, 20) == 0;
    }
    for (uint32_t i = 0; i < made->count; i++) {
        uint32_t corners[3];
        cell_corners(cells, i, corners);
        made->pieces[i] = (piece){.count = 3, .flat = true};
        for (uint32_t k = 0; k < 3; k++) {
            // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a side is one more than its cells
            const uint32_t row = corners[k] / side;
            made->pieces[i].points[k] = (point){cell * (corners[k] % side), heights[corners[k]], cell * row};
            made->pieces[i].hole |= holes[corners[k]];
        }
    }
    const abut_heights field = {.size = sizeof field,
                                .count_x = side,
                                .count_z = side,
                                .cell_x = (float)cell,
                                .cell_z = (float)cell,
                                .height = {heights, 0, 0},
                                .hole = {holes, 0, 0}};
    abut_cooked cooked;
    assert_ok(abut3_cook_heights(b->cooker, &field, &cooked));
    assert_ok(abut_create_cooked(b->solver, cooked.bytes, cooked.length, &made->shape));
    test_free(heights);
    test_free(holes);
    return made;
}

abut_status try_compound(bench *b, const child *children, uint32_t count, abut_shape *shape)
{
    struct {
        float rotation[4];
        abut_shape shape;
    } *rows = test_calloc(count, sizeof *rows);
    for (uint32_t i = 0; i < count; i++) {
        rotation_floats(b, children[i].at.rotation, rows[i].rotation);
        rows[i].shape = children[i].model->shape;
    }
    const abut_children given = {.size = sizeof given,
                                 .shape = {&rows->shape, sizeof *rows, 0},
                                 .position = {&children->at.position, sizeof *children, ABUT_DOUBLE},
                                 .rotation = {rows->rotation, sizeof *rows, 0},
                                 .scale = {&children->scale, sizeof *children, ABUT_DOUBLE},
                                 .surface = {&children->surface, sizeof *children, 0}};
    const abut_status status = abut_create_compound(b->solver, &given, count, shape);
    test_free(rows);
    return status;
}

const model *make_compound(bench *b, const child *children, uint32_t count)
{
    uint32_t leaves = 0;
    for (uint32_t i = 0; i < count; i++)
        leaves += children[i].model->count;
    model *made = add_model(b, leaves);
    assert_ok(try_compound(b, children, count, &made->shape));
    piece *next = made->pieces;
    for (const child *each = children; each < children + count; each++)
        for (uint32_t i = 0; i < each->model->count; i++, next++) {
            *next =
                place_piece(&each->model->pieces[i], (pose){as_floats(each->at.position), each->at.rotation},
                            as_float(each->scale));
            next->surface += each->surface;
        }
    return made;
}

// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it
const model *draw_compound(bench *b, uint32_t count, uint32_t depth, double spread)
{
    child *children = test_calloc(count, sizeof *children);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t choice = draw_below(b, depth > 1 ? 10 : 5);
        child *made = &children[i];
        if (choice == 0 && i > 0)
            made->model = children[i - 1].model;
        else if (choice < 6)
            made->model =
                draw_convex(b, (convex_kind)draw_below(b, CONVEX_KINDS), 1, draw_point(b, spread / 2));
        else if (choice == 6)
            made->model = draw_ground(b, 3, 0.7, (point){0, 0, 0}, draw_below(b, 2));
        else
            made->model = draw_compound(b, 1 + draw_below(b, 4), depth - 1, spread / 2);
        const bool posed = draw_below(b, 4) > 0;
        made->at = posed ? draw_pose(b, spread) : shifted(0, 0, 0);
        made->scale = posed && draw_below(b, 2) ? exp(draw(b, -1, 1)) : 1;
        made->surface = draw_below(b, 4);
    }
    const model *whole = make_compound(b, children, count);
    test_free(children);
    return whole;
}

#include "details.h"

enum {
    BLOCK = 32,
    VIEW_FLOATS = sizeof(manifold_view) / sizeof(float)
};

// Contacts as the caller sees them.
typedef struct view_block {
    uint32_t first, count;
    manifold_view manifold[BLOCK];
    uint32_t row[BLOCK][2], state[BLOCK];
} view_block;

// The columns of a position on a manifold: a point, or where its friction acts.
typedef struct position_outputs {
    const abut_output *position, *anchor[2];
} position_outputs;

static bool wants_points(const abut_reports *reports)
{
    return reports->point_position.data || reports->point_anchor_a.data || reports->point_anchor_b.data ||
           reports->point_separation.data || reports->point_speed.data || reports->point_impulse.data ||
           reports->point_last_impulse.data || reports->point_feature.data || reports->point_matched.data;
}

bool abut_wants_details(const abut_reports *reports)
{
    return reports->friction_impulse.data || reports->twist_impulse.data || reports->rolling_impulse.data ||
           reports->last_friction_impulse.data || reports->friction_point.data ||
           reports->friction_anchor_a.data || reports->friction_anchor_b.data || wants_points(reports);
}

// `point` is NONE for friction.
static void write_position(const report_view *view, const view_block *block, position_outputs out,
                           uint32_t point, point_slot which)
{
    if (!out.position->data && !out.anchor[0]->data && !out.anchor[1]->data)
        return;
    double position[BLOCK][3] = {{0}};
    float anchor[2][BLOCK][3] = {{{0}}};
    for (uint32_t i = 0; i < block->count; i++) {
        const manifold_view *manifold = &block->manifold[i];
        if (manifold->count <= (point == NONE ? 0 : point))
            continue;
        const float *offset = point == NONE ? manifold->friction_offset : manifold->offset[point];
        const float gap = point == NONE ? manifold->friction_gap : 0;
        double centre[2][3];
        for (uint32_t side = 0; side < 2; side++) {
            abut_centre_of(view->bodies, block->row[i][side], centre[side]);
            for (uint32_t axis = 0; axis < 3; axis++)
                anchor[side][i][axis] =
                    manifold->base[side][axis] + offset[axis] + (side ? gap : -gap) * manifold->normal[axis];
        }
        abut_point_position(manifold, centre[0], centre[1], offset, position[i]);
    }
    const span vectors = {block->first, block->count, view->env->dimension->axes, 3};
    abut_write_point_doubles(out.position, which, vectors, position[0]);
    abut_write_point_floats(out.anchor[0], which, vectors, anchor[0][0]);
    abut_write_point_floats(out.anchor[1], which, vectors, anchor[1][0]);
}

static void write_point(const report_view *view, const abut_reports *reports, const view_block *block,
                        uint32_t point)
{
    const point_slot which = {point, view->env->dimension->max_points, reports->point_stride};
    const span viewed = {block->first, block->count, 1, VIEW_FLOATS},
               own = packed(block->first, block->count, 1);
    float speed[BLOCK];
    uint32_t feature[BLOCK], matched[BLOCK];
    for (uint32_t i = 0; i < block->count; i++) {
        const bool present = point < block->manifold[i].count;
        speed[i] = present && reports->point_speed.data
                       ? abut_point_speed(view, block->row[i], &block->manifold[i], point)
                       : 0;
        feature[i] = present ? block->manifold[i].feature[point] : ABUT_NO_FEATURE;
        matched[i] = present && block->state[i] & (CONTACT_RECYCLED | 1U << (CONTACT_MATCHED_SHIFT + point));
    }
    write_position(
        view, block,
        (position_outputs){&reports->point_position, {&reports->point_anchor_a, &reports->point_anchor_b}},
        point, which);
    abut_write_point_floats(&reports->point_separation, which, viewed, &block->manifold->separation[point]);
    abut_write_point_floats(&reports->point_impulse, which, viewed, &block->manifold->total.normal[point]);
    abut_write_point_floats(&reports->point_last_impulse, which, viewed,
                            &block->manifold->last.normal[point]);
    abut_write_point_floats(&reports->point_speed, which, own, speed);
    abut_write_point_integers(&reports->point_feature, which, own, feature);
    abut_write_point_integers(&reports->point_matched, which, own, matched);
}

static void write_views(const report_view *view, const abut_reports *reports, const view_block *block)
{
    const dimension *dimension = view->env->dimension;
    const span vectors = {block->first, block->count, dimension->axes, VIEW_FLOATS};
    abut_write_floats(&reports->friction_impulse, vectors, block->manifold->total.friction);
    abut_write_floats(&reports->last_friction_impulse, vectors, block->manifold->last.friction);
    abut_write_floats(&reports->twist_impulse, (span){block->first, block->count, 1, VIEW_FLOATS},
                      &block->manifold->total.twist);
    abut_write_floats(&reports->rolling_impulse,
                      (span){block->first, block->count, dimension->turn_axes, VIEW_FLOATS},
                      block->manifold->total.rolling + 3 - dimension->turn_axes);
    write_position(view, block,
                   (position_outputs){&reports->friction_point,
                                      {&reports->friction_anchor_a, &reports->friction_anchor_b}},
                   NONE, (point_slot){0, 1, 0});
    for (uint32_t point = 0; wants_points(reports) && point < dimension->max_points; point++)
        write_point(view, reports, block, point);
}

void abut_write_details(const report_view *view, const abut_reports *reports, const report_block *selected)
{
    for (uint32_t done = 0; done < selected->count; done += BLOCK) {
        view_block block;
        block.first = selected->first + done;
        block.count = at_most(selected->count - done, BLOCK);
        for (uint32_t i = 0; i < block.count; i++) {
            const uint32_t slot = selected->slot[done + i], a = first_side(view, selected, done + i);
            const contact_head head = slot ? view->contacts->head.items[slot] : (contact_head){0};
            abut_view_contact(view, slot, &block.manifold[i]);
            if (a)
                abut_flip_view(&block.manifold[i]);
            block.row[i][0] = head.row[a];
            block.row[i][1] = head.row[1 - a];
            block.state[i] = head.state;
        }
        write_views(view, reports, &block);
    }
}

// Ticks whose pairs come from the finder. A body's surface is the one at its own index.
#include "calls.h"

#include <string.h>

abut_status give_colliders(game *g)
{
    rig *r = g->r;
    RIG_CALL(r, abut_begin(r->solver, &r->tick));
    for (const body *b = r->bodies; r->tick.keep_bodies && b < r->bodies + r->count; b++)
        if (b->known_id && (b->absent || b->id != b->known_id))
            RIG_CALL(r, abut_remove(r->solver, b->known_id));
    for (uint32_t i = 0; i < r->count; i++)
        r->bodies[i].row = ABUT_NO_INDEX;
    for (uint32_t i = 0; i < r->count; i++) {
        const uint32_t index = r->shuffle ? r->count - 1 - i : i;
        body *b = &r->bodies[index];
        const abut_bodies columns = {.size = sizeof columns,
                                     .id = {&b->id, 0, ABUT_64_BIT},
                                     .type.data = &b->type,
                                     .position = {b->position, 0, ABUT_DOUBLE},
                                     .rotation.data = b->rotation,
                                     .velocity.data = b->velocity,
                                     .spin.data = AXIAL(r, b->spin),
                                     .mass.data = &b->mass,
                                     .inertia = {AXIAL(r, b->inertia), 0, r->axes == 3 ? ABUT_DIAGONAL : 0},
                                     .centre.data = b->centre,
                                     .force.data = b->force,
                                     .torque.data = AXIAL(r, b->torque),
                                     .gravity_scale.data = &b->gravity_scale,
                                     .linear_damping.data = &b->linear_damping,
                                     .angular_damping.data = &b->angular_damping,
                                     .locks.data = &b->locks,
                                     .shape.data = &b->shape,
                                     .surface.data = &index};
        if (!b->absent && !(r->tick.keep_bodies && rig_lies_still(b)))
            RIG_CALL(r, abut_add_bodies(r->solver, &columns, 1, &b->row));
    }
    return ABUT_OK;
}

static abut_search search_of(game *g)
{
    abut_surface plain;
    REQUIRE(abut_default_surface(g->r->solver, &plain, sizeof plain) == ABUT_OK);
    for (uint32_t i = 0; i < SURFACES; i++) {
        g->surfaces[i] = i < g->r->count ? g->r->bodies[i].surface : plain;
        g->edited |= memcmp(&g->surfaces[i], &plain, sizeof plain) != 0;
    }
    return (abut_search){.size = sizeof(abut_search),
                         .surfaces = g->surfaces,
                         .surface_count = SURFACES,
                         .surface_size = sizeof(abut_surface),
                         .excluded_a = {&g->excluded[0][0], sizeof *g->excluded, ABUT_64_BIT},
                         .excluded_b = {&g->excluded[0][1], sizeof *g->excluded, ABUT_64_BIT},
                         .excluded_count = g->excluded_count};
}

abut_status find_pairs(game *g)
{
    RIG_CALL(g->r, rig_add_joints(g->r));
    const abut_search search = search_of(g);
    abut_search_counters counters = {.size = sizeof counters};
    RIG_CALL(g->r, abut_find_pairs(g->r->solver, &search, &counters));
    REQUIRE(counters.bytes <= g->book.bytes);
    return ABUT_OK;
}

// At any point of a tick, and with a table that may be too short or missing.
abut_status find_drawn_pairs(game *g)
{
    const uint32_t choice = draw_byte(&g->input), value = draw_byte(&g->input);
    abut_search search = search_of(g);
    search.flags = choice % 5;
    if (choice / 5 % 4 == 1)
        search.surface_count = value % SURFACES;
    if (choice / 5 % 4 == 2)
        search.surfaces = NULL;
    g->edited |= !search.surfaces || choice >= 240;
    return abut_find_pairs(g->r->solver, choice < 240 ? &search : NULL, NULL);
}

abut_status change_search(game *g)
{
    const uint32_t choice = draw_below(&g->input, 8);
    if (choice == 0) {
        g->finds = !g->finds;
        g->astray = true;
    } else if (choice == 1) {
        draw_body(g)->shape = 0;
    } else if (choice == 2) {
        abut_surface *own = &draw_body(g)->surface;
        own->category = draw_below(&g->input, 4);
        own->group = (int32_t)draw_below(&g->input, 3) - 1;
    } else if (choice == 3 || g->excluded_count == MOST_EXCLUDED) {
        g->excluded_count /= 2;
    } else {
        for (size_t side = 0; side < 2; side++)
            g->excluded[g->excluded_count][side] = draw_body(g)->id;
        g->excluded_count++;
    }
    return ABUT_OK;
}

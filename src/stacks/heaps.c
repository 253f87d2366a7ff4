// A pile is a set of bodies that stand on each other, and a body is wedged if it has an oblique contact. The
// loads are the last tick's. They are only compared, so their order does not matter.
#include "heaps.h"
#include "bodies/islands.h"
#include "kernels.h"
#include "tuning/stacks.h"

// Of one body, and then at its root of a whole pile.
typedef struct pile {
    float oblique, level; // the greatest load on a contact of each kind
    uint32_t bodies, wedged;
} pile;

static bool is_heap(const pile *own)
{
    return BODIES_A_WEDGED_ONE * own->wedged > own->bodies && own->oblique > WEDGING_LOAD * own->level;
}

static void wedge(pile *body, float load)
{
    body->oblique = greater(body->oblique, load);
    body->wedged = 1;
}

static void weigh_bodies(const stacks_view *view, const levels *levels, pile *piles, uint32_t *root)
{
    for (const stance *own = levels->stances; own < levels->stances + levels->stance_count; own++) {
        const float load = load_of_record(
            view->env->dimension, record_of(view->contacts, view->schedule->lane_slot.items[own->lane]));
        if (own->mark == MARK_OBLIQUE) {
            if (own->upper < levels->group->body_count)
                wedge(&piles[own->upper], load);
            if (!own->on_ground)
                wedge(&piles[own->lower], load);
            continue;
        }
        piles[own->upper].level = greater(piles[own->upper].level, load);
        if (!own->on_ground)
            join_roots(root, own->upper, own->lower);
    }
}

abut_status abut_drop_heaps(const stacks_view *view, levels *levels, scope scratch)
{
    const uint32_t count = levels->group->body_count;
    uint32_t *root = NULL, kept = 0;
    pile *piles = NULL;
    TRY(TAKE(&scratch, root, count));
    TRY(TAKE_ZEROED(&scratch, piles, count));
    for (uint32_t body = 0; body < count; body++)
        root[body] = body;
    weigh_bodies(view, levels, piles, root);
    // A root is the first body of its pile.
    for (uint32_t body = 0; body < count; body++) {
        const pile own = piles[body];
        pile *whole = &piles[root[body] = root[root[body]]];
        *whole = (pile){greater(whole->oblique, own.oblique), greater(whole->level, own.level),
                        whole->bodies + 1, whole->wedged + (root[body] == body ? 0 : own.wedged)};
    }
    for (const stance *own = levels->stances; own < levels->stances + levels->stance_count; own++)
        if (own->mark != MARK_OBLIQUE && !is_heap(&piles[root[own->upper]]))
            levels->stances[kept++] = *own;
    levels->stance_count = kept;
    return ABUT_OK;
}

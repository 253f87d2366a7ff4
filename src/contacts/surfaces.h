// Mixes the surfaces of each pair: its material, its belts and its filter.
#ifndef ABUT_CONTACTS_SURFACES_H
#define ABUT_CONTACTS_SURFACES_H

#include "base/params.h"
#include "columns/column.h"
#include "pairs.h"

enum {
    MIXER_SLOTS = 64
};

// Remembers the surfaces that were mixed lately, for the length of one call.
typedef struct mixer {
    const tick_params *params;
    const abut_pairs *from;
    uint64_t key[MIXER_SLOTS];   // both sides' indices into the caller's surfaces
    uint32_t found[MIXER_SLOTS]; // the index in pairs.surfaces + 1, or 0
    // The same for the latest pair that came ready mixed.
    uint64_t ready_key;
    ready_material ready;
    uint32_t ready_found;
} mixer;

abut_surface abut_plain_surface(const environment *env);
abut_status abut_check_surfaces(const environment *env, const abut_pairs *from);
// Gives the index of each pair's mixed surface, or only the first if the block is not `varied`. With `pairs`
// null it changes nothing, and fails with no message unless the mixer remembers them all.
abut_status abut_mix_block(pairs *pairs, mixer *mixer, span block, uint32_t *indices, bool *varied);
// The same for one pair of leaves, whose own indices are added to those of their pair in the palette.
abut_status abut_mix_leaves(pairs *pairs, mixer *mixer, const composite_pair *composite,
                            const uint32_t leaf_surface[2], uint32_t *found);
// Copies one of the caller's surfaces, which must be there.
abut_status abut_take_surface(const environment *env, const abut_pairs *from, uint32_t index,
                              abut_surface *surface);
void abut_read_ready(const abut_pairs *from, span block, ready_material *ready);
bool abut_material_in_range(const environment *env, const material *material);
// The flags CONTACT_BOUNCY and CONTACT_HAS_EXTRAS, where a material calls for them.
uint32_t abut_material_state(const tick_params *params, const material *material);

#endif

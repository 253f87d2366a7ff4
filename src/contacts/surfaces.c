#include "surfaces.h"
#include "columns/descriptor.h"
#include "contacts.h"
#include "filter.h"
#include "tuning/limits.h"

abut_surface abut_plain_surface(const environment *env)
{
    return (abut_surface){
        .category = 1, .mask = UINT64_MAX, .friction = 0.6f, .restitution_threshold = env->length_unit};
}

abut_status abut_check_surfaces(const environment *env, const abut_pairs *from)
{
    if (from->surfaces)
        return abut_check_size(env, "abut_surface (abut_pairs.surface_size)", from->surface_size,
                               sizeof(abut_surface));
    if (from->surface_a.data || from->surface_b.data)
        return abut_fail(env, ABUT_BAD_ARGUMENT,
                         "abut_pairs names surfaces by index, but its surfaces is null");
    return ABUT_OK;
}

bool abut_material_in_range(const environment *env, const material *material)
{
    const float unit = env->length_unit;
    return in_range(material->friction, 0, MAX_SCALE) &&
           in_range(material->restitution, 0, MAX_RESTITUTION) &&
           in_range(material->restitution_threshold, 0, MAX_SPEED * unit) &&
           in_range(material->rolling_resistance, 0, MAX_LENGTH * unit);
}

uint32_t abut_material_state(const tick_params *params, const material *material)
{
    const bool bouncy = material->restitution > 0;
    // Only impacts are looked at for bounces, unless slower contacts can bounce too.
    const bool special = material->rolling_resistance > 0 ||
                         (bouncy && material->restitution_threshold < params->impact_speed);
    return (bouncy ? CONTACT_BOUNCY : 0U) | (special ? CONTACT_HAS_EXTRAS : 0U);
}

static mixed_surface mix(const environment *env, const tick_params *params, const abut_surface side[2],
                         const ready_material *ready)
{
    const uint32_t axes = env->dimension->axes;
    mixed_surface mixed = {0};
    bool sound = true, belted = false;
    for (uint32_t i = 0; i < 2; i++) {
        const material own = {side[i].friction, side[i].restitution, side[i].restitution_threshold,
                              side[i].rolling_resistance};
        sound &=
            abut_material_in_range(env, &own) && all_within(side[i].belt, axes, MAX_SPEED * env->length_unit);
        belted |= !all_within(side[i].belt, axes, 0);
        memcpy(mixed.belt[i], side[i].belt, axes * sizeof(float));
    }
    // Adding 0 makes every zero positive, so that the order of the sides cannot show.
    const material *own = &ready->material;
    mixed.material = (material){
        0.0f + (ready->given & 1 ? own->friction : sqrtf(side[0].friction * side[1].friction)),
        0.0f + (ready->given & 2 ? own->restitution : greater(side[0].restitution, side[1].restitution)),
        0.0f + (ready->given & 4 ? own->restitution_threshold
                                 : lesser(side[0].restitution_threshold, side[1].restitution_threshold)),
        0.0f + (ready->given & 8 ? own->rolling_resistance
                                 : greater(side[0].rolling_resistance, side[1].rolling_resistance))};
    if (!sound || !abut_material_in_range(env, &mixed.material))
        return (mixed_surface){.bad = 1};
    mixed.state = abut_material_state(params, &mixed.material) | (belted ? CONTACT_HAS_EXTRAS : 0U) |
                  (side[0].sensor || side[1].sensor ? CONTACT_SENSOR : 0U) |
                  (surfaces_collide(&side[0], &side[1]) ? 0U : CONTACT_FILTERED | CONTACT_OFF);
    return mixed;
}

static abut_status list_surface(pairs *pairs, const mixed_surface *mixed, uint32_t *index)
{
    if (pairs->surface_count == 0 ||
        !same_bytes(mixed, &pairs->surfaces.items[pairs->surface_count - 1], sizeof *mixed)) {
        TRY(RESERVE(pairs->env, pairs->surfaces, pairs->surface_count + 1));
        mixed_surface *stored = &pairs->surfaces.items[pairs->surface_count++];
        pairs->changed |= !same_bytes(mixed, stored, sizeof *mixed);
        *stored = *mixed;
    }
    *index = pairs->surface_count - 1;
    return ABUT_OK;
}

abut_status abut_take_surface(const environment *env, const abut_pairs *from, uint32_t index,
                              abut_surface *surface)
{
    const uint8_t *given = (const uint8_t *)from->surfaces + (size_t)index * from->surface_size;
    uint8_t newer = 0; // `reserved`, or a field that a newer header has appended
    for (size_t i = offsetof(abut_surface, reserved); i < from->surface_size; i++)
        newer |= given[i];
    if (newer)
        return abut_fail(env, ABUT_UNSUPPORTED, "surface %u sets a field that Abut %s does not have", index,
                         VERSION_TEXT);
    memcpy(surface, given, sizeof *surface);
    return ABUT_OK;
}

static size_t mixer_slot(const uint32_t index[2])
{
    return (index[0] * 8 + index[1] + (index[0] >> 3)) % MIXER_SLOTS;
}

static uint64_t mixer_key(const uint32_t index[2]) { return (uint64_t)index[0] << 32 | index[1]; }

INLINE bool recall(const mixer *mixer, const uint32_t index[2], const ready_material *ready, uint32_t *found)
{
    if (ready->given) {
        *found = mixer->ready_found - 1;
        return mixer->ready_key == mixer_key(index) && same_bytes(ready, &mixer->ready, sizeof *ready);
    }
    const size_t at = mixer_slot(index);
    *found = mixer->found[at] - 1;
    return mixer->found[at] && mixer->key[at] == mixer_key(index);
}

static abut_status mix_and_remember(pairs *pairs, mixer *mixer, const uint32_t index[2],
                                    const abut_surface side[2], const ready_material *ready, uint32_t *found)
{
    const mixed_surface mixed = mix(pairs->env, mixer->params, side, ready);
    TRY(list_surface(pairs, &mixed, found));
    *(ready->given ? &mixer->ready_key : &mixer->key[mixer_slot(index)]) = mixer_key(index);
    *(ready->given ? &mixer->ready_found : &mixer->found[mixer_slot(index)]) = *found + 1;
    if (ready->given)
        mixer->ready = *ready;
    return ABUT_OK;
}

static abut_status mix_pair(pairs *pairs, mixer *mixer, uint32_t pair, const uint32_t index[2],
                            const ready_material *ready, uint32_t *found)
{
    const abut_pairs *from = mixer->from;
    if (!pairs)
        return ABUT_BAD_ORDER;
    if (from->surfaces && (index[0] >= from->surface_count || index[1] >= from->surface_count))
        return abut_fail(pairs->env, ABUT_BAD_ARGUMENT,
                         "pair %u names surfaces %u and %u, but surface_count is %u", pair, index[0],
                         index[1], from->surface_count);
    abut_surface side[2] = {abut_plain_surface(pairs->env), abut_plain_surface(pairs->env)};
    for (uint32_t i = 0; from->surfaces && i < 2; i++)
        TRY(abut_take_surface(pairs->env, from, index[i], &side[i]));
    return mix_and_remember(pairs, mixer, index, side, ready, found);
}

abut_status abut_mix_leaves(pairs *pairs, mixer *mixer, const composite_pair *composite,
                            const uint32_t leaf_surface[2], uint32_t *found)
{
    const uint32_t index[2] = {composite->surface[0] + leaf_surface[0],
                               composite->surface[1] + leaf_surface[1]};
    ASSERT(index[0] < pairs->palette_count && index[1] < pairs->palette_count);
    if (recall(mixer, index, &composite->ready, found))
        return ABUT_OK;
    const abut_surface side[2] = {pairs->palette.items[index[0]], pairs->palette.items[index[1]]};
    return mix_and_remember(pairs, mixer, index, side, &composite->ready, found);
}

void abut_read_ready(const abut_pairs *from, span block, ready_material *ready)
{
    const span one_value = {block.first, block.count, 1, sizeof *ready / sizeof(float)};
    abut_read_floats(&from->friction, one_value, 0, &ready->material.friction);
    abut_read_floats(&from->restitution, one_value, 0, &ready->material.restitution);
    abut_read_floats(&from->restitution_threshold, one_value, 0, &ready->material.restitution_threshold);
    abut_read_floats(&from->rolling_resistance, one_value, 0, &ready->material.rolling_resistance);
    for (size_t i = 0; i < block.count; i++)
        ready[i].given = (from->friction.data ? 1U : 0) | (from->restitution.data ? 2U : 0) |
                         (from->restitution_threshold.data ? 4U : 0) |
                         (from->rolling_resistance.data ? 8U : 0);
}

abut_status abut_mix_block(pairs *pairs, mixer *mixer, span block, uint32_t *indices, bool *varied)
{
    const uint32_t first = block.first, count = block.count;
    const abut_pairs *from = mixer->from;
    const bool ready_mixed = from->friction.data || from->restitution.data ||
                             from->restitution_threshold.data || from->rolling_resistance.data;
    uint32_t a[PAIR_BLOCK], b[PAIR_BLOCK], differences = ready_mixed;
    ready_material ready[PAIR_BLOCK];
    const uint32_t read = ready_mixed || from->surface_a.data || from->surface_b.data ? count : 1;
    (void)abut_read_integers(&from->surface_a, packed(first, read, 1), 0, a);
    (void)abut_read_integers(&from->surface_b, packed(first, read, 1), 0, b);
    if (ready_mixed)
        abut_read_ready(from, block, ready);
    for (size_t i = 1; i < read; i++)
        differences |= (a[i] ^ a[0]) | (b[i] ^ b[0]);
    *varied = differences != 0;
    for (uint32_t i = 0; i < (differences ? count : 1); i++) {
        static const ready_material unmixed = {0};
        const uint32_t index[2] = {a[i], b[i]};
        const ready_material *own = ready_mixed ? &ready[i] : &unmixed;
        if (!recall(mixer, index, own, &indices[i]))
            TRY(mix_pair(pairs, mixer, first + i, index, own, &indices[i]));
    }
    return ABUT_OK;
}

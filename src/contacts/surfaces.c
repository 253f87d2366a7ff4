#include "surfaces.h"
#include "columns/descriptor.h"
#include "contacts.h"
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

static bool collide(const abut_surface *a, const abut_surface *b)
{
    if (a->group != 0 && a->group == b->group)
        return a->group > 0;
    return a->category & b->mask && b->category & a->mask;
}

// `ready` holds the values that replace the mixed ones, where its column is given.
static mixed_surface mix(const environment *env, const tick_params *params, const abut_pairs *from,
                         const uint32_t index[2], const material *ready)
{
    const uint32_t axes = env->dimension->axes;
    abut_surface side[2];
    mixed_surface mixed = {0};
    bool sound = true, belted = false;
    for (uint32_t i = 0; i < 2; i++) {
        side[i] = abut_plain_surface(env);
        if (from->surfaces)
            memcpy(&side[i], (const uint8_t *)from->surfaces + (size_t)index[i] * from->surface_size,
                   sizeof side[i]);
        const material own = {side[i].friction, side[i].restitution, side[i].restitution_threshold,
                              side[i].rolling_resistance};
        sound &=
            abut_material_in_range(env, &own) && all_within(side[i].belt, axes, MAX_SPEED * env->length_unit);
        belted |= !all_within(side[i].belt, axes, 0);
        memcpy(mixed.belt[i], side[i].belt, axes * sizeof(float));
    }
    // Adding 0 makes every zero positive, so that the order of the sides cannot show.
    mixed.material = (material){
        0.0f + (from->friction.data ? ready->friction : sqrtf(side[0].friction * side[1].friction)),
        0.0f +
            (from->restitution.data ? ready->restitution : greater(side[0].restitution, side[1].restitution)),
        0.0f + (from->restitution_threshold.data
                    ? ready->restitution_threshold
                    : lesser(side[0].restitution_threshold, side[1].restitution_threshold)),
        0.0f + (from->rolling_resistance.data
                    ? ready->rolling_resistance
                    : greater(side[0].rolling_resistance, side[1].rolling_resistance))};
    if (!sound || !abut_material_in_range(env, &mixed.material))
        return (mixed_surface){.bad = 1};
    mixed.state = abut_material_state(params, &mixed.material) | (belted ? CONTACT_HAS_EXTRAS : 0U) |
                  (side[0].sensor || side[1].sensor ? CONTACT_SENSOR : 0U) |
                  (collide(&side[0], &side[1]) ? 0U : CONTACT_FILTERED | CONTACT_OFF);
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

// Whether it sets `reserved`, or a field that a newer header has appended.
static bool is_newer(const abut_pairs *from, uint32_t index)
{
    const uint8_t *surface = (const uint8_t *)from->surfaces + (size_t)index * from->surface_size;
    uint8_t any = 0;
    for (size_t i = offsetof(abut_surface, reserved); i < from->surface_size; i++)
        any |= surface[i];
    return any;
}

static abut_status mix_pair(pairs *pairs, mixer *mixer, uint32_t pair, const uint32_t index[2],
                            const material *ready, uint32_t *found)
{
    const abut_pairs *from = mixer->from;
    const uint64_t key = (uint64_t)index[0] << 32 | index[1];
    const size_t at = (index[0] * 8 + index[1] + (index[0] >> 3)) % MIXER_SLOTS;
    if (!ready && mixer->found[at] && mixer->key[at] == key) {
        *found = mixer->found[at] - 1;
        return ABUT_OK;
    }
    if (from->surfaces && (index[0] >= from->surface_count || index[1] >= from->surface_count))
        return abut_fail(pairs->env, ABUT_BAD_ARGUMENT,
                         "pair %u names surfaces %u and %u, but surface_count is %u", pair, index[0],
                         index[1], from->surface_count);
    for (uint32_t side = 0; from->surfaces && side < 2; side++)
        if (is_newer(from, index[side]))
            return abut_fail(pairs->env, ABUT_UNSUPPORTED,
                             "surface %u sets a field that Abut %s does not have", index[side], VERSION_TEXT);
    const mixed_surface mixed = mix(pairs->env, mixer->params, from, index, ready ? ready : &(material){0});
    TRY(list_surface(pairs, &mixed, found));
    mixer->key[at] = key;
    mixer->found[at] = *found + 1;
    return ABUT_OK;
}

abut_status abut_mix_block(pairs *pairs, mixer *mixer, span block, uint32_t *indices, bool *varied)
{
    const uint32_t first = block.first, count = block.count;
    const abut_pairs *from = mixer->from;
    const bool ready_mixed = from->friction.data || from->restitution.data ||
                             from->restitution_threshold.data || from->rolling_resistance.data;
    uint32_t a[PAIR_BLOCK], b[PAIR_BLOCK], differences = ready_mixed;
    material ready[PAIR_BLOCK];
    const uint32_t read = ready_mixed || from->surface_a.data || from->surface_b.data ? count : 1;
    (void)abut_read_integers(&from->surface_a, packed(first, read, 1), 0, a);
    (void)abut_read_integers(&from->surface_b, packed(first, read, 1), 0, b);
    if (ready_mixed) {
        const span one_value = {first, count, 1, 4};
        abut_read_floats(&from->friction, one_value, 0, &ready->friction);
        abut_read_floats(&from->restitution, one_value, 0, &ready->restitution);
        abut_read_floats(&from->restitution_threshold, one_value, 0, &ready->restitution_threshold);
        abut_read_floats(&from->rolling_resistance, one_value, 0, &ready->rolling_resistance);
    }
    for (size_t i = 1; i < read; i++)
        differences |= (a[i] ^ a[0]) | (b[i] ^ b[0]);
    *varied = differences != 0;
    for (uint32_t i = 0; i < (differences ? count : 1); i++) {
        if (ready_mixed && i > 0 && a[i] == a[i - 1] && b[i] == b[i - 1] &&
            same_bytes(&ready[i], &ready[i - 1], sizeof *ready))
            indices[i] = indices[i - 1];
        else
            TRY(mix_pair(pairs, mixer, first + i, (const uint32_t[2]){a[i], b[i]},
                         ready_mixed ? &ready[i] : NULL, &indices[i]));
    }
    return ABUT_OK;
}

#include "expansions.h"
#include "base/vector.h"
#include "format2.h"
#include "tuning/limits.h"

#include <float.h>

static saved_region save_region(const search_region *region)
{
    saved_region saved = {.margin = region->margin};
    COPY_FIELD(saved.position, region->position);
    COPY_FIELD(saved.rotation, region->rotation);
    return saved;
}

void abut_save_expansions(const expansions *expansions, uint8_t *to)
{
    for (size_t i = 0; i < expansions->now.count; i++) {
        const expansion *own = &expansions->now.list.items[i];
        saved_expansion saved = {.region = save_region(&own->region),
                                 .start = save_region(&own->path.start),
                                 .speculative = own->path.speculative,
                                 .still = (own->flags & EXPANSION_STILL) != 0,
                                 .rested = (own->flags & EXPANSION_RESTED) != 0};
        COPY_FIELD(saved.id, own->key.id);
        COPY_FIELD(saved.part, own->key.part);
        COPY_FIELD(saved.shape_digest, own->key.digest);
        COPY_FIELD(saved.sweep, own->path.sweep);
        COPY_FIELD(saved.turn, own->path.turn);
        memcpy(to + i * sizeof saved, &saved, sizeof saved);
    }
}

static bool is_sound_region(const environment *env, saved_region *region)
{
    return all_within(region->position, 3, FLT_MAX) && all_within(region->rotation, 4, 2) &&
           in_range(region->margin, 0, MAX_LENGTH * env->length_unit) &&
           (region->margin == 0 || abut_normalise(region->rotation, 4));
}

bool abut_are_sound_expansions(const environment *env, const uint8_t *from, uint32_t count)
{
    bool sound = true;
    for (size_t i = 0; i < count; i++) {
        saved_expansion saved;
        memcpy(&saved, from + i * sizeof saved, sizeof saved);
        sound &= is_sound_region(env, &saved.region) && is_sound_region(env, &saved.start) &&
                 (saved.region.margin == 0 || saved.start.margin > 0) &&
                 all_within(saved.sweep, 3, FLT_MAX) && all_within(saved.turn, 3, 1) &&
                 in_range(saved.speculative, 0, FLT_MAX) && saved.still <= 1 && saved.rested <= 1;
    }
    return sound;
}

static search_region load_region(const saved_region *saved)
{
    search_region region = {.margin = saved->margin};
    COPY_FIELD(region.position, saved->position);
    COPY_FIELD(region.rotation, saved->rotation);
    return region;
}

void abut_load_expansions(const uint8_t *from, uint32_t count, expansions *expansions)
{
    for (size_t i = 0; i < count; i++) {
        saved_expansion saved;
        memcpy(&saved, from + i * sizeof saved, sizeof saved);
        expansion own = {.region = load_region(&saved.region),
                         .path = {.start = load_region(&saved.start), .speculative = saved.speculative},
                         .flags =
                             (saved.still ? EXPANSION_STILL : 0U) | (saved.rested ? EXPANSION_RESTED : 0U)};
        COPY_FIELD(own.key.id, saved.id);
        COPY_FIELD(own.key.part, saved.part);
        COPY_FIELD(own.key.digest, saved.shape_digest);
        COPY_FIELD(own.path.sweep, saved.sweep);
        COPY_FIELD(own.path.turn, saved.turn);
        abut_restore_expansion(expansions, &own);
    }
}

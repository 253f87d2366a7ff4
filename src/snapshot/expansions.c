#include "expansions.h"
#include "base/vector.h"
#include "format2.h"
#include "tuning/limits.h"

#include <float.h>

void abut_save_expansions(const expansions *expansions, uint8_t *to)
{
    for (size_t i = 0; i < expansions->now.count; i++) {
        const expansion *own = &expansions->now.list.items[i];
        saved_expansion saved = {.margin = own->region.margin,
                                 .lasting = (own->flags & EXPANSION_LASTING) != 0};
        COPY_FIELD(saved.id, own->key.id);
        COPY_FIELD(saved.part, own->key.part);
        COPY_FIELD(saved.shape_digest, own->key.digest);
        COPY_FIELD(saved.position, own->region.pose.position);
        COPY_FIELD(saved.rotation, own->region.pose.rotation);
        COPY_FIELD(saved.sweep, own->region.sweep);
        memcpy(to + i * sizeof saved, &saved, sizeof saved);
    }
}

bool abut_are_sound_expansions(const environment *env, const uint8_t *from, uint32_t count)
{
    bool sound = true;
    for (size_t i = 0; i < count; i++) {
        saved_expansion saved;
        memcpy(&saved, from + i * sizeof saved, sizeof saved);
        // One with no margin was not searched, and its pose is not used.
        sound &= all_within(saved.position, 3, FLT_MAX) && all_within(saved.sweep, 3, FLT_MAX) &&
                 in_range(saved.margin, 0, MAX_LENGTH * env->length_unit) && saved.lasting <= 1 &&
                 (saved.margin == 0 || abut_normalise(saved.rotation, 4));
    }
    return sound;
}

void abut_load_expansions(const uint8_t *from, uint32_t count, expansions *expansions)
{
    for (size_t i = 0; i < count; i++) {
        saved_expansion saved;
        memcpy(&saved, from + i * sizeof saved, sizeof saved);
        expansion_key key;
        search_region region = {.pose.scale = 1, .margin = saved.margin};
        COPY_FIELD(key.id, saved.id);
        COPY_FIELD(key.part, saved.part);
        COPY_FIELD(key.digest, saved.shape_digest);
        COPY_FIELD(region.pose.position, saved.position);
        COPY_FIELD(region.pose.rotation, saved.rotation);
        COPY_FIELD(region.sweep, saved.sweep);
        abut_restore_expansion(expansions, &key, &region, saved.lasting);
    }
}

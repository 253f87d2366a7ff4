#include "filters.h"
#include "base/vector.h"
#include "contacts/surfaces.h"

static bool is_selective(const abut_surface *surfaces, uint32_t count)
{
    uint64_t categories = UINT64_MAX, masks = UINT64_MAX;
    bool apart = false;
    for (uint32_t i = 0; i < count; i++) {
        categories &= surfaces[i].category;
        masks &= surfaces[i].mask;
        apart |= surfaces[i].group < 0;
    }
    return apart || !(categories & masks);
}

abut_status abut_take_surface_table(const environment *env, filters *filters, const abut_search *search,
                                    scope scratch)
{
    const bool has_table = search->surfaces != NULL;
    const uint32_t count = has_table ? search->surface_count : 1;
    const abut_surface plain = abut_plain_surface(env);
    if (count == filters->surface_count && has_table == filters->has_table &&
        (!has_table || count == 0 ||
         (search->surface_size == sizeof plain &&
          same_bytes(search->surfaces, filters->surfaces.items, count * sizeof plain))))
        return ABUT_OK;

    const abut_pairs from = {.surfaces = search->surfaces, .surface_size = search->surface_size};
    abut_surface *table = NULL;
    TRY(TAKE(&scratch, table, count));
    TRY(RESERVE(env, filters->surfaces, count));
    TRY(RESERVE(env, filters->marks, count));
    for (uint32_t i = 0; i < count; i++) {
        table[i] = plain;
        TRY(has_table ? abut_take_surface(env, &from, i, &table[i]) : ABUT_OK);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (i < filters->known_count && (has_table != filters->has_table ||
                                         !same_bytes(&table[i], &filters->surfaces.items[i], sizeof plain))) {
            filters->marks.items[i] = SURFACE_EDITED | SURFACE_EVER_EDITED;
            filters->has_edits = true;
        }
        filters->surfaces.items[i] = table[i];
    }
    filters->has_edits |= count < filters->surface_count;
    filters->surface_count = count;
    filters->known_count = count > filters->known_count ? count : filters->known_count;
    filters->has_table = has_table;
    filters->selective = is_selective(table, count);
    return ABUT_OK;
}

abut_status abut_copy_surface_table(const environment *env, filters *own, const filters *other,
                                    const uint8_t *surfaces, const uint8_t *marks)
{
    const uint32_t known = other->known_count;
    ASSERT(known > 0 && other->surface_count <= known);
    TRY(RESERVE(env, own->surfaces, known));
    TRY(RESERVE(env, own->marks, known));
    memcpy(own->surfaces.items, surfaces, known * sizeof(abut_surface));
    memcpy(own->marks.items, marks, known);
    own->has_edits =
        other->has_edits || other->surface_count < own->surface_count || other->has_table != own->has_table;
    own->surface_count = other->surface_count;
    own->known_count = known > own->known_count ? known : own->known_count;
    own->has_table = other->has_table;
    own->selective = is_selective(own->surfaces.items, own->surface_count);
    return ABUT_OK;
}

abut_status abut_take_excluded(const environment *env, filters *filters, const abut_search *search,
                               scope scratch, bool *changed)
{
    const uint32_t count = search->excluded_count;
    *changed = false;
    if (search->flags & ABUT_FIND_SAME_EXCLUDED || (count == 0 && filters->excluded_count == 0))
        return ABUT_OK;
    id_pair *given = NULL;
    TRY(TAKE(&scratch, given, count));
    abut_read_wide_integers(&search->excluded_a, (span){0, count, 1, 2}, &given->id[0]);
    abut_read_wide_integers(&search->excluded_b, (span){0, count, 1, 2}, &given->id[1]);
    for (uint32_t i = 0; i < count; i++)
        given[i] = id_pair_of(given[i].id[0], given[i].id[1]);
    if (count == filters->excluded_count && same_bytes(given, filters->excluded.items, count * sizeof *given))
        return ABUT_OK;

    uint32_t size = 16;
    while (size < 4 * count)
        size *= 2;
    TRY(RESERVE(env, filters->excluded, count));
    TRY(RESERVE(env, filters->by_ids, size));
    memset(filters->by_ids.items, 0, size * sizeof(uint32_t));
    filters->excluded_count = count;
    filters->excluded_mask = size - 1;
    for (uint32_t i = 0; i < count; i++) {
        filters->excluded.items[i] = given[i];
        *probe_excluded(filters, given[i]) = i + 1;
    }
    *changed = true;
    return ABUT_OK;
}

void abut_doubt_surfaces(filters *filters)
{
    for (uint32_t i = 0; i < filters->known_count; i++)
        if (filters->marks.items[i]) {
            filters->marks.items[i] |= SURFACE_EDITED;
            filters->has_edits = true;
        }
}

void abut_trust_surfaces(filters *filters)
{
    for (uint32_t i = 0; filters->has_edits && i < filters->known_count; i++)
        filters->marks.items[i] &= SURFACE_EVER_EDITED;
    filters->has_edits = false;
}

void abut_release_filters(const environment *env, filters *filters)
{
    RELEASE(env, filters->surfaces);
    RELEASE(env, filters->marks);
    RELEASE(env, filters->excluded);
    RELEASE(env, filters->by_ids);
}

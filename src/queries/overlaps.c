// The latest region's items are a heap with the highest id on top. So a full array keeps the lowest ids.
#include "overlaps.h"

#include "columns/descriptor.h"

static abut_overlap item_at(const overlap_list *list, size_t at)
{
    abut_overlap item;
    memcpy(&item, list->items + (list->first + at) * list->size, sizeof item);
    return item;
}

static void put_item(const overlap_list *list, size_t at, abut_overlap item)
{
    give_struct(list->items + (list->first + at) * list->size, list->size, &item, sizeof item);
}

// Puts an item in place of the top of a heap of `count`.
static void replace_top(const overlap_list *list, size_t count, abut_overlap item)
{
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && item_at(list, child + 1).id > item_at(list, child).id;
        if (item_at(list, child).id <= item.id)
            break;
        put_item(list, at, item_at(list, child));
    }
    put_item(list, at, item);
}

void abut_close_region(overlap_list *list)
{
    for (size_t count = list->count - list->first; count > 1; count--) {
        const abut_overlap last = item_at(list, count - 1);
        put_item(list, count - 1, item_at(list, 0));
        replace_top(list, count - 1, last);
    }
    list->first = list->count;
}

void abut_list_overlap(overlap_list *list, abut_overlap added)
{
    if (added.region != list->region)
        abut_close_region(list);
    list->region = added.region;
    list->found += list->found < UINT32_MAX;
    size_t at = list->count - list->first;
    if (list->count == list->capacity) {
        if (at > 0 && added.id < item_at(list, 0).id)
            replace_top(list, at, added);
        return;
    }
    for (; at > 0 && item_at(list, (at - 1) / 2).id < added.id; at = (at - 1) / 2)
        put_item(list, at, item_at(list, (at - 1) / 2));
    put_item(list, at, added);
    list->count++;
}

#include "chosen_handles.h"

static abut_shape ended_handle(uint32_t uses, uint32_t index)
{
    return uses << SHAPE_INDEX_BITS | (index ^ 1);
}

abut_status abut_set_entries_aside(shape_table *table, uint32_t count)
{
    ASSERT(table->count == 0 && count <= ABUT_MAX_SHAPES);
    TRY(RESERVE(table->env, table->entries, count));
    for (; table->count < count; table->count++)
        table->entries.items[table->count].handle = ended_handle(1, table->count);
    return ABUT_OK;
}

bool abut_choose_handle(shape_table *table, abut_shape handle, uint32_t set_aside)
{
    const uint32_t index = handle & SHAPE_INDEX, uses = handle >> SHAPE_INDEX_BITS;
    if (uses == 0 || index >= set_aside || table->entries.items[index].shape)
        return false;
    table->entries.items[index].handle = ended_handle(uses == 1 ? UINT8_MAX : uses - 1, index);
    table->entries.items[index].next_free = 0;
    table->first_free = index + 1;
    return true;
}

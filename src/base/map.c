#include "base/map.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* The key's slot, or the free one that it would take. The table is never full. */
static SpMapSlot *find_slot(const SpMap *map, SpHash key)
{
    uint64_t mixed =
        (key.low ^ (key.high * UINT64_C(0xC2B2AE3D27D4EB4F))) * UINT64_C(0x9E3779B97F4A7C15);
    size_t mask = map->capacity - 1;
    size_t at = (size_t)(mixed >> (64 - __builtin_ctzll(map->capacity)));
    while (map->slots[at].value && !sp_hash_equal(map->slots[at].key, key))
        at = (at + 1) & mask;
    return &map->slots[at];
}

static void grow(SpMap *map)
{
    SpMap old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->slots = sp_calloc(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].value)
            *find_slot(map, old.slots[i].key) = old.slots[i];
    }
    free(old.slots);
}

uint64_t sp_map_get(const SpMap *map, SpHash key)
{
    return map->count ? find_slot(map, key)->value : 0;
}

void sp_map_put(SpMap *map, SpHash key, uint64_t value)
{
    if (2 * map->count >= map->capacity)
        grow(map);
    SpMapSlot *slot = find_slot(map, key);
    map->count += !slot->value;
    *slot = (SpMapSlot){key, value};
}

bool sp_map_add(SpMap *map, SpHash key)
{
    size_t count = map->count;
    sp_map_put(map, key, 1);
    return map->count > count;
}

void sp_map_clear(SpMap *map)
{
    if (map->count)
        memset(map->slots, 0, map->capacity * sizeof *map->slots);
    map->count = 0;
}

void sp_map_free(SpMap *map)
{
    free(map->slots);
    *map = (SpMap){0};
}

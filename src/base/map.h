/* A hash table from 128-bit keys to non-zero integers, on the heap. A zeroed one is empty. */
#ifndef SHADERPERM_BASE_MAP_H
#define SHADERPERM_BASE_MAP_H

#include "base/hash.h"

typedef struct {
    SpHash key;
    uint64_t value; /* 0 marks a free slot */
} SpMapSlot;

typedef struct {
    SpMapSlot *slots;
    size_t count, capacity;
} SpMap;

/* A key of two integers; for text, use sp_hash. */
static inline SpHash sp_key(uint64_t a, uint64_t b)
{
    SpHash key = {a, b};
    return key;
}

/* 0 when the key is absent. */
uint64_t sp_map_get(const SpMap *map, SpHash key);
/* For a table whose values are addresses. */
static inline void *sp_map_pointer(const SpMap *map, SpHash key)
{
    return (void *)(uintptr_t)sp_map_get(map, key); // NOLINT(performance-no-int-to-ptr)
}
/* Adds or replaces. `value` is not 0. */
void sp_map_put(SpMap *map, SpHash key, uint64_t value);
/* For a table that is a set. False if it had the key already. */
bool sp_map_add(SpMap *map, SpHash key);
/* Empties the table, and keeps its allocation. */
void sp_map_clear(SpMap *map);
void sp_map_free(SpMap *map);

#endif

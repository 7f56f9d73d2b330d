/* Growable arrays on the heap. A zeroed one is empty; growing moves the items. */
#ifndef SHADERPERM_BASE_VEC_H
#define SHADERPERM_BASE_VEC_H

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(bugprone-macro-parentheses): types and declared names take no parentheses
#define SP_VEC(Type)                                                                               \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Loops with `item` pointing at each element. `vec` is evaluated at each step, and must not grow
 * meanwhile. */
#define SP_EACH(item, vec)                                                                         \
    for (__typeof__(*(vec).items) *item = (vec).items; item && item < (vec).items + (vec).count;   \
         item++)
// NOLINTEND(bugprone-macro-parentheses)

/* Makes room for `extra` more items. */
#define SP_RESERVE(vec, extra)                                                                     \
    ((vec).items = (__typeof__((vec).items))sp_vec_reserve((vec).items, (vec).count + (extra),     \
                                                           &(vec).capacity, sizeof *(vec).items))

/* The value is computed first, so it may read the vector. */
#define SP_PUSH(vec, ...)                                                                          \
    do {                                                                                           \
        __typeof__(*(vec).items) sp_pushed = (__VA_ARGS__);                                        \
        SP_RESERVE(vec, 1);                                                                        \
        (vec).items[(vec).count++] = sp_pushed;                                                    \
    } while (0)

/* For a vector that lives in an arena, and is never freed. The value may not read the vector. */
#define SP_ARENA_PUSH(arena, vec, ...)                                                             \
    do {                                                                                           \
        if ((vec).count == (vec).capacity)                                                         \
            (vec).items = (__typeof__((vec).items))sp_arena_grow(                                  \
                arena, (const void *)(vec).items, &(vec).capacity, sizeof *(vec).items);           \
        (vec).items[(vec).count++] = (__VA_ARGS__);                                                \
    } while (0)

#define SP_LAST(vec) ((vec).items[(vec).count - 1])
#define SP_SORT(vec, compare)                                                                      \
    ((vec).count > 1 ? qsort((vec).items, (vec).count, sizeof *(vec).items, compare) : (void)0)
#define SP_VEC_FREE(vec)                                                                           \
    (free((void *)(vec).items), (vec).items = NULL, (vec).count = (vec).capacity = 0)

SP_NEVER_NULL static inline void *sp_vec_reserve(void *items, size_t needed, size_t *capacity,
                                                 size_t size)
{
    if (items && needed <= *capacity)
        return items;
    *capacity = needed > 2 * *capacity + 4 ? needed : 2 * *capacity + 4;
    return sp_realloc(items, *capacity, size);
}

SP_NEVER_NULL static inline void *sp_arena_grow(SpArena *arena, const void *items, size_t *capacity,
                                                size_t size)
{
    size_t old = *capacity;
    void *grown = sp_arena_alloc(arena, *capacity = old ? 2 * old : 4, size);
    return items ? memcpy(grown, items, old * size) : grown;
}

typedef SP_VEC(const char *) SpStrings;

/* Orders `const char *` items bytewise, for SP_SORT and bsearch. */
int sp_compare_strings(const void *a, const void *b);

#endif

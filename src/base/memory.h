/* Heap allocation that does not return failure, and arenas for what shares one lifetime. */
#ifndef SHADERPERM_BASE_MEMORY_H
#define SHADERPERM_BASE_MEMORY_H

#include "os/compiler.h"

#include <stdarg.h>
#include <stddef.h>

#define SP_PRINTF(format_at, first_at) __attribute__((format(SP_OS_PRINTF, format_at, first_at)))
#define SP_NEVER_NULL __attribute__((returns_nonnull))
#define SP_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed heap memory; the caller frees it. Without memory the process ends with status 2. */
SP_NEVER_NULL void *sp_calloc(size_t count, size_t size);
/* As reallocarray; added bytes are not zeroed. */
SP_NEVER_NULL void *sp_realloc(void *memory, size_t count, size_t size);

typedef struct SpArena SpArena;

SP_NEVER_NULL SpArena *sp_arena_new(void);
/* Frees everything that came from the arena. NULL is allowed. */
void sp_arena_free(SpArena *arena);

/* All of these live as long as the arena. Memory is zeroed, and aligned for any type. */
SP_NEVER_NULL void *sp_arena_alloc(SpArena *arena, size_t count, size_t size);
/* A NUL follows the copy, so this also copies a part of a string. */
SP_NEVER_NULL void *sp_arena_copy(SpArena *arena, const void *bytes, size_t size);
SP_NEVER_NULL char *sp_arena_strdup(SpArena *arena, const char *text);
SP_NEVER_NULL char *sp_arena_printf(SpArena *arena, const char *format, ...) SP_PRINTF(2, 3);
SP_NEVER_NULL char *sp_arena_vprintf(SpArena *arena, const char *format, va_list arguments)
    SP_PRINTF(2, 0);

#define SP_NEW(arena, Type, count) ((Type *)sp_arena_alloc(arena, count, sizeof(Type)))

#endif

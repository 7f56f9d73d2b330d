#include "base/memory.h"

#include "os/os.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK_SIZE = 4 << 10, LARGEST_BLOCK_SIZE = 1 << 20 };

typedef struct Block {
    struct Block *previous;
    alignas(max_align_t) char bytes[];
} Block;

struct SpArena {
    Block *block;
    size_t used, size; /* of the newest block, in bytes */
};

static _Noreturn void out_of_memory(void)
{
    fputs("shaderperm: error: out of memory\n", stderr);
    sp_os_exit(SP_OS_OUT_OF_MEMORY);
}

void *sp_calloc(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory)
        out_of_memory();
    return memory;
}

void *sp_realloc(void *memory, size_t count, size_t size)
{
    memory = reallocarray(memory, count ? count : 1, size ? size : 1);
    if (!memory)
        out_of_memory();
    return memory;
}

SpArena *sp_arena_new(void)
{
    return sp_calloc(1, sizeof(SpArena));
}

void sp_arena_free(SpArena *arena)
{
    if (!arena)
        return;
    while (arena->block) {
        Block *previous = arena->block->previous;
        free(arena->block);
        arena->block = previous;
    }
    free(arena);
}

void *sp_arena_alloc(SpArena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > (size_t)-1 / 2)
        out_of_memory();
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->block || bytes > arena->size - arena->used) {
        size_t next = arena->size < LARGEST_BLOCK_SIZE ? 2 * arena->size : LARGEST_BLOCK_SIZE;
        next = next > FIRST_BLOCK_SIZE ? next : FIRST_BLOCK_SIZE;
        arena->size = next > bytes ? next : bytes;
        arena->used = 0;
        Block *block = sp_calloc(1, sizeof(Block) + arena->size);
        block->previous = arena->block;
        arena->block = block;
    }
    arena->used += bytes;
    return arena->block->bytes + arena->used - bytes;
}

void *sp_arena_copy(SpArena *arena, const void *bytes, size_t size)
{
    void *copy = sp_arena_alloc(arena, size + 1, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *sp_arena_strdup(SpArena *arena, const char *text)
{
    return sp_arena_copy(arena, text, strlen(text));
}

char *sp_arena_vprintf(SpArena *arena, const char *format, va_list arguments)
{
    char *text;
    int length = vasprintf(&text, format, arguments);
    if (length < 0)
        out_of_memory();
    char *copy = sp_arena_copy(arena, text, (size_t)length);
    free(text);
    return copy;
}

char *sp_arena_printf(SpArena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = sp_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

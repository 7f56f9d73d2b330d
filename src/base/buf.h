/* A growable run of bytes on the heap. A zeroed one is empty. */
#ifndef SHADERPERM_BASE_BUF_H
#define SHADERPERM_BASE_BUF_H

#include "base/memory.h"

#include <stdint.h>

typedef struct {
    char *data; /* NULL until something is added; then a NUL follows the last byte */
    size_t size, capacity;
} SpBuf;

/* Borrowed. */
typedef struct {
    const char *data;
    size_t size;
} SpBytes;

void sp_buf_add(SpBuf *buf, const void *bytes, size_t size);
void sp_buf_puts(SpBuf *buf, const char *text);
void sp_buf_putc(SpBuf *buf, char byte);
void sp_buf_printf(SpBuf *buf, const char *format, ...) SP_PRINTF(2, 3);
void sp_buf_vprintf(SpBuf *buf, const char *format, va_list arguments) SP_PRINTF(2, 0);
/* Appends a count with thousands separators: 4,800. */
void sp_buf_count(SpBuf *buf, unsigned long long count);
/* The word whose bytes in memory are those of the number, the lowest first. */
uint32_t sp_little_endian(uint32_t number);
/* Appends `text` as one word of a POSIX shell command, quoted only if it must be. */
void sp_buf_shell_word(SpBuf *buf, const char *text);

/* The content as a string, valid until the buffer changes. */
SP_NEVER_NULL const char *sp_buf_text(const SpBuf *buf);
/* Keeps the first `size` bytes, and the allocation. */
void sp_buf_truncate(SpBuf *buf, size_t size);
/* Moves the content into the arena, and leaves the buffer freed. */
SP_NEVER_NULL char *sp_buf_finish(SpBuf *buf, SpArena *arena);
/* Leaves the buffer empty and usable. */
void sp_buf_free(SpBuf *buf);

#endif

#include "base/buf.h"

#include "base/vec.h"

#include <stdio.h>
#include <string.h>

static void reserve(SpBuf *buf, size_t extra)
{
    buf->data = sp_vec_reserve(buf->data, buf->size + extra + 1, &buf->capacity, 1);
}

void sp_buf_add(SpBuf *buf, const void *bytes, size_t size)
{
    reserve(buf, size);
    if (size)
        memcpy(buf->data + buf->size, bytes, size);
    buf->size += size;
    buf->data[buf->size] = '\0';
}

void sp_buf_puts(SpBuf *buf, const char *text)
{
    sp_buf_add(buf, text, strlen(text));
}

void sp_buf_putc(SpBuf *buf, char byte)
{
    reserve(buf, 1);
    buf->data[buf->size++] = byte;
    buf->data[buf->size] = '\0';
}

void sp_buf_vprintf(SpBuf *buf, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0)
        return;
    reserve(buf, (size_t)length);
    buf->size += (size_t)vsnprintf(buf->data + buf->size, (size_t)length + 1, format, arguments);
}

void sp_buf_printf(SpBuf *buf, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sp_buf_vprintf(buf, format, arguments);
    va_end(arguments);
}

void sp_buf_count(SpBuf *buf, unsigned long long count)
{
    if (count < 1000) {
        sp_buf_printf(buf, "%llu", count);
        return;
    }
    sp_buf_count(buf, count / 1000);
    sp_buf_printf(buf, ",%03llu", count % 1000);
}

void sp_buf_shell_word(SpBuf *buf, const char *text)
{
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=.,/:@%";
    if (*text && !text[strspn(text, plain)]) {
        sp_buf_puts(buf, text);
        return;
    }
    sp_buf_putc(buf, '\'');
    for (; *text; text++) {
        if (*text == '\'')
            sp_buf_puts(buf, "'\\''");
        else
            sp_buf_putc(buf, *text);
    }
    sp_buf_putc(buf, '\'');
}

const char *sp_buf_text(const SpBuf *buf)
{
    return buf->data ? buf->data : "";
}

void sp_buf_truncate(SpBuf *buf, size_t size)
{
    if (size < buf->size) {
        buf->size = size;
        buf->data[size] = '\0';
    }
}

char *sp_buf_finish(SpBuf *buf, SpArena *arena)
{
    char *text = sp_arena_copy(arena, buf->data, buf->size);
    sp_buf_free(buf);
    return text;
}

void sp_buf_free(SpBuf *buf)
{
    free(buf->data);
    *buf = (SpBuf){0};
}

uint32_t sp_little_endian(uint32_t number)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? number : __builtin_bswap32(number);
}

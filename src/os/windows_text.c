#include "os/windows.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

wchar_t *sp_windows_widen(const char *text)
{
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = calloc((size_t)count + 1, sizeof *wide);
    if (!wide)
        abort();
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *sp_windows_narrow(const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = calloc((size_t)size + 1, 1);
    if (!narrow)
        abort();
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

bool sp_os_is_utf8(const char *bytes, size_t size)
{
    return !size || (size <= INT_MAX &&
                     MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, (int)size, NULL, 0));
}

size_t sp_os_decode_utf16(const char *bytes, size_t size, char *out)
{
    size_t count = size / 2 - 1, high = *bytes == '\xFF';
    wchar_t *units = size % 2 || size > INT_MAX / 2 ? NULL : calloc(count + 1, sizeof *units);
    if (!units)
        return SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        units[i] = (wchar_t)((unsigned char)bytes[2 * i + 2 + high] << 8 |
                             (unsigned char)bytes[2 * i + 3 - high]);
    int written = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, (int)count, out,
                                      (int)(2 * size), NULL, NULL);
    free(units);
    return written || !count ? (size_t)written : SIZE_MAX;
}

/* The system has no widths, but its classes of characters come near. A surrogate is half of a wide
 * one. */
size_t sp_os_text_columns(const char *text)
{
    enum { WIDE = C3_FULLWIDTH | C3_IDEOGRAPH | C3_HIRAGANA | C3_KATAKANA };
    wchar_t *wide = sp_windows_widen(text);
    size_t columns = 0;
    for (const wchar_t *at = wide; *at; at++) {
        WORD kind = 0;
        if (*at > 0x7F)
            GetStringTypeW(CT_CTYPE3, at, 1, &kind);
        bool is_hangul = *at >= 0xAC00 && *at <= 0xD7A3;
        if ((kind & WIDE && !(kind & C3_HALFWIDTH)) || is_hangul)
            columns += 2;
        else
            columns += !(kind & C3_NONSPACING) || kind & C3_ALPHA;
    }
    free(wide);
    return columns;
}

static unsigned char take_literal(const char **pattern)
{
    *pattern += **pattern == '\\' && (*pattern)[1];
    return (unsigned char)*(*pattern)++;
}

/* Takes one item that is not a star. A '[' that is never closed stands for itself. */
static bool take_item(const char **pattern, unsigned char byte)
{
    if (**pattern == '?')
        return *(*pattern)++;
    if (**pattern != '[')
        return take_literal(pattern) == byte;
    const char *at = *pattern + 1;
    bool is_negated = *at == '!' || *at == '^', is_in = false;
    at += is_negated;
    for (const char *first = at; *at && (*at != ']' || at == first);) {
        unsigned char low = take_literal(&at), high = low;
        if (*at == '-' && at[1] && at[1] != ']') {
            at++;
            high = take_literal(&at);
        }
        is_in |= low <= byte && byte <= high;
    }
    *pattern = *at ? at + 1 : *pattern + 1;
    return *at ? is_in != is_negated : byte == '[';
}

bool sp_os_matches(const char *pattern, const char *text)
{
    const char *after_star = NULL, *taken_by_star = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            taken_by_star = text;
        } else if (*pattern && take_item(&pattern, (unsigned char)*text)) {
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++taken_by_star;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

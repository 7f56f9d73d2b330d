#include "os/os.h"

#include <fnmatch.h>
#include <iconv.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* The C library knows the widths only in a UTF-8 locale. */
size_t sp_os_text_columns(const char *text)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t earlier = uselocale(utf8);
    size_t columns = 0;
    for (size_t left = strlen(text), size; left; text += size, left -= size) {
        wchar_t character = L'?';
        size = mbrtowc(&character, text, left, &(mbstate_t){0});
        size = size > left ? 1 : size;
        int width = wcwidth(character);
        columns += width < 0 ? 1 : (size_t)width;
    }
    uselocale(earlier);
    if (utf8)
        freelocale(utf8);
    return columns;
}

bool sp_os_matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, 0) == 0;
}

static size_t convert(const char *from, const char *to, const char *bytes, size_t size, char *out,
                      size_t room)
{
    char *in = (char *)bytes, *end = out;
    iconv_t converter = iconv_open(to, from);
    bool is_converted = iconv(converter, &in, &size, &end, &room) != (size_t)-1;
    iconv_close(converter);
    return is_converted ? (size_t)(end - out) : SIZE_MAX;
}

bool sp_os_is_utf8(const char *bytes, size_t size)
{
    char *decoded = malloc(4 * size + 1);
    bool is_valid =
        decoded && convert("UTF-8", "WCHAR_T", bytes, size, decoded, 4 * size) != SIZE_MAX;
    free(decoded);
    return is_valid;
}

size_t sp_os_decode_utf16(const char *bytes, size_t size, char *out)
{
    return convert("UTF-16", "UTF-8", bytes, size, out, 2 * size);
}

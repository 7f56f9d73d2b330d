/* The widths of characters, which the C library knows only in a UTF-8 locale. */
#include "os/os.h"

#include <fnmatch.h>
#include <locale.h>
#include <string.h>
#include <wchar.h>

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

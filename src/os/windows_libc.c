#include "os/windows_libc.h"

char *strsep(char **rest, const char *separators)
{
    char *start = *rest, *end = start ? strpbrk(start, separators) : NULL;
    *rest = end ? end + 1 : NULL;
    if (end)
        *end = '\0';
    return start;
}

char *strchrnul(const char *text, int wanted)
{
    return strchr(text, wanted) ?: strchr(text, '\0');
}

char *strcasestr(const char *text, const char *part)
{
    for (size_t length = strlen(part); _strnicmp(text, part, length) != 0;)
        if (!*text++)
            return NULL;
    return (char *)text;
}

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

/* Numbers compare by value, but one that starts with 0 is a fraction: 00, 01, 0, 1, 9, 10. */
int strverscmp(const char *a, const char *b)
{
    size_t same = 0, start = 0;
    for (; a[same] && a[same] == b[same]; same++)
        start = count_digits(a + same) ? start : same + 1;
    size_t lengths[] = {count_digits(a + start), count_digits(b + start)};
    if (lengths[0] && lengths[1] && a[start] != '0' && b[start] != '0' && lengths[0] != lengths[1])
        return lengths[0] < lengths[1] ? -1 : 1;
    if (start < same && strspn(a + start, "0") >= same - start &&
        !count_digits(a + same) != !count_digits(b + same))
        return count_digits(a + same) ? -1 : 1;
    return (unsigned char)a[same] - (unsigned char)b[same];
}

void *memmem(const void *bytes, size_t size, const void *part, size_t part_size)
{
    for (const char *at = bytes; size >= part_size; at++, size--)
        if (!part_size || (*at == *(const char *)part && !memcmp(at, part, part_size)))
            return (void *)at;
    return NULL;
}

void *reallocarray(void *items, size_t count, size_t size)
{
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? NULL : realloc(items, total);
}

void *memrchr(const void *bytes, int wanted, size_t size)
{
    while (size--)
        if (((const char *)bytes)[size] == (char)wanted)
            return (char *)bytes + size;
    return NULL;
}

static void merge_sort(char *items, size_t count, size_t size,
                       int (*compare)(const void *, const void *), char *spare)
{
    if (count < 2)
        return;
    char *middle = items + count / 2 * size, *end = items + count * size, *out = spare;
    merge_sort(items, count / 2, size, compare, spare);
    merge_sort(middle, count - count / 2, size, compare, spare);
    for (char *left = items, *right = middle; left < middle; out += size) {
        char **next = right < end && compare(left, right) > 0 ? &right : &left;
        memcpy(out, *next, size);
        *next += size;
    }
    memcpy(items, spare, (size_t)(out - spare));
}

void sp_windows_sort(void *items, size_t count, size_t size,
                     int (*compare)(const void *, const void *))
{
    char *spare = malloc(count * size + 1);
    if (!spare)
        abort();
    merge_sort(items, count, size, compare, spare);
    free(spare);
}

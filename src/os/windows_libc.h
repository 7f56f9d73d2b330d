/* What the sources take from the GNU C library and Windows lacks, or does otherwise. The Windows
 * build includes this before each C file. */
#ifndef SHADERPERM_OS_WINDOWS_LIBC_H
#define SHADERPERM_OS_WINDOWS_LIBC_H

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

char *strsep(char **rest, const char *separators);
char *strchrnul(const char *text, int wanted);
char *strcasestr(const char *text, const char *part);
int strverscmp(const char *a, const char *b);
void *memmem(const void *bytes, size_t size, const void *part, size_t part_size);
void *reallocarray(void *items, size_t count, size_t size);
void *memrchr(const void *bytes, int wanted, size_t size);

/* GNU's keeps equal items in their order, and the bytes that we write must not tell the systems
 * apart. */
void sp_windows_sort(void *items, size_t count, size_t size,
                     int (*compare)(const void *, const void *));
#define qsort sp_windows_sort

/* With a frame, longjmp unwinds as an exception does. The checker jumps far too often for that, and
 * leaves nothing to clean up. */
#undef setjmp
#define setjmp(buffer) _setjmp(buffer, NULL)

#endif

/* For LD_PRELOAD: raises $SIGNAL just before the process's rename number $AT_RENAME. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static long read_number(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's are reserved
int rename(const char *from, const char *to)
{
    static long count;
    if (++count == read_number("AT_RENAME"))
        raise((int)read_number("SIGNAL"));
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

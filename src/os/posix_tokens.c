/* make keeps its tokens as bytes in a pipe, which is named or inherited. */
#include "os/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_TOKENS = 256 };

struct SpOsTokens {
    int descriptor;
    pid_t owner;
    char held[MAX_TOKENS]; /* make wants the same bytes back */
    size_t count;
    struct sigaction earlier[SP_POSIX_INTERRUPT_COUNT];
};

/* A signal handler has no other way to it. */
static SpOsTokens open_tokens;

/* make closes the pipe for a recipe without '+', but still names it. The numbers may by now stand
 * for something else. */
static bool is_inherited_pipe(int reader, int writer)
{
    struct stat status;
    return reader != writer && fcntl(reader, F_GETFD) == 0 && fstat(reader, &status) == 0 &&
           S_ISFIFO(status.st_mode) &&
           sp_os_is_same(sp_os_file_status(reader), sp_os_file_status(writer));
}

/* An inherited pipe is opened anew, as O_NONBLOCK on the descriptor would reach its other users. */
static int open_server(const char *address)
{
    const int flags = O_RDWR | O_NONBLOCK | O_CLOEXEC;
    if (strncmp(address, "fifo:", strlen("fifo:")) == 0) {
        const char *path = address + strlen("fifo:");
        struct stat status;
        return stat(path, &status) == 0 && S_ISFIFO(status.st_mode) ? open(path, flags) : -1;
    }
    char *end;
    int reader = (int)strtol(address, &end, 10);
    return *end == ',' && is_inherited_pipe(reader, (int)strtol(end + 1, NULL, 10))
               ? sp_posix_reopen(reader, flags)
               : -1;
}

static void return_tokens(SpOsTokens *tokens, size_t kept)
{
    while (tokens->count > kept && write(tokens->descriptor, &tokens->held[--tokens->count], 1) > 0)
        continue;
}

/* Children inherit this handler, but not the duty. */
static void on_interrupt(int number)
{
    if (open_tokens.owner == getpid())
        return_tokens(&open_tokens, 0);
    signal(number, SIG_DFL);
    raise(number);
}

SpOsTokens *sp_os_tokens_open(const char *address)
{
    SpOsTokens *tokens = &open_tokens;
    *tokens = (SpOsTokens){.descriptor = open_server(address), .owner = getpid()};
    if (tokens->descriptor < 0)
        return NULL;
    struct sigaction action = {.sa_handler = on_interrupt, .sa_mask = sp_posix_interrupt_set()};
    for (size_t i = 0; i < SP_POSIX_INTERRUPT_COUNT; i++) {
        sigaction(sp_posix_interrupts[i], NULL, &tokens->earlier[i]);
        if (tokens->earlier[i].sa_handler != SIG_IGN)
            sigaction(sp_posix_interrupts[i], &action, NULL);
    }
    return tokens;
}

bool sp_os_tokens_hold(SpOsTokens *tokens, size_t count)
{
    if (tokens->count == count)
        return true;
    int error = errno;
    sp_os_defer_interrupts(true);
    return_tokens(tokens, count);
    while (tokens->count < count && tokens->count < MAX_TOKENS &&
           read(tokens->descriptor, &tokens->held[tokens->count], 1) == 1)
        tokens->count++;
    sp_os_defer_interrupts(false);
    errno = error;
    return tokens->count == count;
}

SpOsFile sp_os_tokens_file(const SpOsTokens *tokens)
{
    return tokens->descriptor;
}

void sp_os_tokens_close(SpOsTokens *tokens)
{
    sp_os_tokens_hold(tokens, 0);
    for (size_t i = 0; i < SP_POSIX_INTERRUPT_COUNT; i++)
        sigaction(sp_posix_interrupts[i], &tokens->earlier[i], NULL);
    close(tokens->descriptor);
}

#include "jobs/job_server.h"

#include "base/buf.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_TOKENS = 256 };
static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

struct SpJobServer {
    int descriptor;
    pid_t owner;
    char held[MAX_TOKENS]; /* make wants the same bytes back */
    size_t count;
    struct sigaction earlier[SP_COUNT_OF(ending_signals)];
};

/* A signal handler has no other way to it. */
static SpJobServer *volatile open_tokens;

/* Replaces `value` with the rest of the last flag that starts like this. */
static bool find_flag(const char *prefix, SpBuf *value)
{
    const char *at = getenv("MAKEFLAGS");
    bool is_found = false;
    SpBuf word = {0};
    while (at && *(at += strspn(at, " "))) {
        sp_buf_truncate(&word, 0);
        for (; *at && *at != ' '; at++)
            sp_buf_putc(&word, *at == '\\' && at[1] ? *++at : *at);
        if (strcmp(sp_buf_text(&word), "--") == 0) /* variables follow */
            break;
        if (sp_starts_with(sp_buf_text(&word), prefix)) {
            sp_buf_truncate(value, 0);
            sp_buf_puts(value, sp_buf_text(&word) + strlen(prefix));
            is_found = true;
        }
    }
    sp_buf_free(&word);
    return is_found;
}

size_t sp_make_job_limit(void)
{
    SpBuf value = {0};
    size_t limit = find_flag("-j", &value) ? strtoul(sp_buf_text(&value), NULL, 10) : 0;
    sp_buf_free(&value);
    return limit ? limit : SIZE_MAX;
}

/* make closes the pipe for a recipe without '+', but still names it. The numbers may by now stand
 * for something else. */
static bool is_inherited_pipe(int reader, int writer)
{
    struct stat in, out;
    return fcntl(reader, F_GETFD) == 0 && fstat(reader, &in) == 0 && fstat(writer, &out) == 0 &&
           reader != writer && in.st_dev == out.st_dev && in.st_ino == out.st_ino;
}

/* An inherited pipe is opened anew, as O_NONBLOCK on the descriptor would reach its other users. */
static int open_server(const char *address)
{
    SpBuf path = {0};
    char *end;
    int reader = (int)strtol(address, &end, 10);
    if (sp_starts_with(address, "fifo:"))
        sp_buf_puts(&path, address + strlen("fifo:"));
    else if (*end == ',' && is_inherited_pipe(reader, (int)strtol(end + 1, NULL, 10)))
        sp_buf_printf(&path, "/proc/self/fd/%d", reader);
    struct stat status;
    int descriptor = path.size && stat(path.data, &status) == 0 && S_ISFIFO(status.st_mode)
                         ? open(path.data, O_RDWR | O_NONBLOCK | O_CLOEXEC)
                         : -1;
    sp_buf_free(&path);
    return descriptor;
}

static void return_tokens(SpJobServer *tokens, size_t kept)
{
    while (tokens->count > kept && write(tokens->descriptor, &tokens->held[--tokens->count], 1) > 0)
        continue;
}

/* Workers inherit this handler, but not the duty. */
static void on_ending_signal(int number)
{
    if (open_tokens && open_tokens->owner == getpid())
        return_tokens(open_tokens, 0);
    signal(number, SIG_DFL);
    raise(number);
}

static sigset_t list_ending_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < SP_COUNT_OF(ending_signals); i++)
        sigaddset(&set, ending_signals[i]);
    return set;
}

SpJobServer *sp_job_server_open(void)
{
    SpBuf address = {0};
    int descriptor =
        find_flag("--jobserver-auth=", &address) || find_flag("--jobserver-fds=", &address)
            ? open_server(sp_buf_text(&address))
            : -1;
    sp_buf_free(&address);
    if (descriptor < 0)
        return NULL;
    SpJobServer *tokens = sp_calloc(1, sizeof *tokens);
    tokens->descriptor = descriptor;
    tokens->owner = getpid();
    open_tokens = tokens;
    struct sigaction action = {.sa_handler = on_ending_signal, .sa_mask = list_ending_signals()};
    for (size_t i = 0; i < SP_COUNT_OF(ending_signals); i++) {
        sigaction(ending_signals[i], NULL, &tokens->earlier[i]);
        if (tokens->earlier[i].sa_handler != SIG_IGN)
            sigaction(ending_signals[i], &action, NULL);
    }
    return tokens;
}

bool sp_job_server_hold(SpJobServer *tokens, size_t count)
{
    if (!tokens || tokens->count == count)
        return true;
    int error = errno;
    sigset_t ending = list_ending_signals(), earlier;
    sigprocmask(SIG_BLOCK, &ending, &earlier);
    return_tokens(tokens, count);
    while (tokens->count < count && tokens->count < MAX_TOKENS &&
           read(tokens->descriptor, &tokens->held[tokens->count], 1) == 1)
        tokens->count++;
    sigprocmask(SIG_SETMASK, &earlier, NULL);
    errno = error;
    return tokens->count == count;
}

int sp_job_server_descriptor(const SpJobServer *tokens)
{
    return tokens ? tokens->descriptor : -1;
}

void sp_job_server_close(SpJobServer *tokens)
{
    if (!tokens)
        return;
    sp_job_server_hold(tokens, 0);
    for (size_t i = 0; i < SP_COUNT_OF(ending_signals); i++)
        sigaction(ending_signals[i], &tokens->earlier[i], NULL);
    open_tokens = NULL;
    close(tokens->descriptor);
    free(tokens);
}

/* make keeps its tokens in a named semaphore. */
#include "os/windows.h"

struct SpOsTokens {
    HANDLE semaphore;
    size_t count;
};

/* The handler of Ctrl-C has no other way to it. */
static SpOsTokens open_tokens;

SpOsTokens *sp_os_tokens_open(const char *address)
{
    open_tokens =
        (SpOsTokens){OpenSemaphoreA(SEMAPHORE_MODIFY_STATE | SYNCHRONIZE, FALSE, address), 0};
    return open_tokens.semaphore ? &open_tokens : NULL;
}

static void return_tokens(SpOsTokens *tokens, size_t kept)
{
    if (tokens->count <= kept)
        return;
    ReleaseSemaphore(tokens->semaphore, (LONG)(tokens->count - kept), NULL);
    tokens->count = kept;
}

void sp_windows_return_tokens(void)
{
    return_tokens(&open_tokens, 0);
}

bool sp_os_tokens_hold(SpOsTokens *tokens, size_t count)
{
    sp_os_defer_interrupts(true);
    return_tokens(tokens, count);
    while (tokens->count < count && WaitForSingleObject(tokens->semaphore, 0) == WAIT_OBJECT_0)
        tokens->count++;
    sp_os_defer_interrupts(false);
    return tokens->count == count;
}

/* Waiting for a semaphore would take from it. The pool asks again after each compile. */
SpOsFile sp_os_tokens_file(const SpOsTokens *tokens)
{
    (void)tokens;
    return SP_OS_NO_FILE;
}

void sp_os_tokens_close(SpOsTokens *tokens)
{
    sp_os_tokens_hold(tokens, 0);
    CloseHandle(tokens->semaphore);
}

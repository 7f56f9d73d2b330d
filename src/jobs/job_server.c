#include "jobs/job_server.h"

#include "base/buf.h"
#include "base/text.h"
#include "os/os.h"

#include <stdlib.h>
#include <string.h>

/* Replaces `value` with the rest of the last flag that starts like this. */
static bool find_flag(const char *prefix, SpBuf *value)
{
    const char *at = sp_os_variable("MAKEFLAGS");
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

SpOsTokens *sp_job_server_open(void)
{
    SpBuf address = {0};
    bool is_named =
        find_flag("--jobserver-auth=", &address) || find_flag("--jobserver-fds=", &address);
    SpOsTokens *tokens = is_named ? sp_os_tokens_open(sp_buf_text(&address)) : NULL;
    sp_buf_free(&address);
    return tokens;
}

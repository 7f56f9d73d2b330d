#include "store/depfile.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>

/* make reads a backslash as itself, except in a run before a character that needs one. Those of the
 * second list mean nothing to ninja, which then builds every time: slow, but never stale. */
static void add_path(SpBuf *out, const char *path, bool is_target)
{
    const char *for_make_alone = is_target ? "%*?[" : "|*?[";
    size_t backslashes = 0;
    for (const char *at = path; *at; at++) {
        if (strchr(" #:", *at) || strchr(for_make_alone, *at))
            for (size_t i = 0; i <= backslashes; i++)
                sp_buf_putc(out, '\\');
        if (*at == '$')
            sp_buf_putc(out, '$');
        backslashes = *at == '\\' ? backslashes + 1 : 0;
        if (*at == '=')
            sp_buf_puts(out, "$(firstword =)");
        else
            sp_buf_putc(out, *at);
    }
}

static bool check_path(const char *path, SpDiags *diags)
{
    if (!strpbrk(path, "\r\n\t;") && path[strlen(path) - 1] != '\\')
        return true;
    sp_diag(diags, SP_SETUP_ERROR, (SpPlace){.file = path},
            "a dependency file cannot name a path with a line break, a tab or ';' in it, or '\\' "
            "at its end");
    return false;
}

bool sp_depfile_write(const char *path, const char *target, const SpStrings *inputs, SpDiags *diags)
{
    bool is_written = check_path(target, diags);
    SpBuf text = {0};
    add_path(&text, target, true);
    sp_buf_putc(&text, ':');
    SP_EACH (input, *inputs) {
        is_written = is_written && check_path(*input, diags);
        sp_buf_puts(&text, " \\\n  ");
        add_path(&text, *input, false);
    }
    sp_buf_putc(&text, '\n');
    SP_EACH (input, *inputs) {
        /* ninja would take such a rule for one of an output that it does not know, and stop. */
        if (strpbrk(*input, "%=|*?[\"&'<>^`"))
            continue;
        add_path(&text, *input, true);
        sp_buf_puts(&text, ":\n");
    }
    if (is_written && !(is_written = sp_write_file(path, text.data, text.size)))
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot write '%s': %s", path,
                sp_file_error(errno));
    sp_buf_free(&text);
    return is_written;
}

void sp_depfile_mark_fresh(const char *target, const SpStrings *inputs, SpOsTime start)
{
    SpOsTime now = sp_os_now(), built = sp_os_status(target).written;
    /* make may have run us for a prerequisite that only it knows. */
    bool looks_stale = getenv("MAKELEVEL") || built < sp_os_status(sp_os_own_program()).written;
    SP_EACH (input, *inputs) {
        SpOsTime saved = sp_os_status(*input).written;
        if (start < saved && saved <= now) {
            sp_os_set_time(target, start);
            return;
        }
        looks_stale |= built < saved;
    }
    if (looks_stale)
        sp_os_set_time(target, 0);
}

void sp_depfile_mark_stale(const char *target)
{
    sp_os_set_time(target, SP_OS_SECOND);
}

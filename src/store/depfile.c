#include "store/depfile.h"

#include "base/file.h"
#include "store/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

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

static struct timespec find_time(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtim : (struct timespec){0};
}

static void set_time(const char *path, struct timespec time)
{
    utimensat(AT_FDCWD, path, (struct timespec[]){time, time}, 0);
}

void sp_depfile_mark_fresh(const char *target, const SpStrings *inputs, struct timespec start)
{
    struct timespec now, built = find_time(target);
    clock_gettime(CLOCK_REALTIME, &now);
    /* make may have run us for a prerequisite that only it knows. */
    bool looks_stale = getenv("MAKELEVEL") || sp_is_before(built, find_time("/proc/self/exe"));
    SP_EACH (input, *inputs) {
        struct timespec saved = find_time(*input);
        if (sp_is_before(start, saved) && !sp_is_before(now, saved)) {
            set_time(target, start);
            return;
        }
        looks_stale |= sp_is_before(built, saved);
    }
    if (looks_stale)
        set_time(target, (struct timespec){.tv_nsec = UTIME_NOW});
}

void sp_depfile_mark_stale(const char *target)
{
    set_time(target, (struct timespec){.tv_sec = 1});
}

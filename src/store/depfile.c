#include "store/depfile.h"

#include "base/file.h"
#include "base/inputs.h"

#include <errno.h>
#include <string.h>

/* No file has this name, so a rule that needs it always runs. */
#define NEVER_THERE "shaderperm-input-was-saved-during-the-build"
/* CMake's makefiles never forget a prerequisite. So theirs is always listed, and is removed. */
#define SETTLED_SUFFIX ".settled"

/* make reads a backslash as itself, except in a run before a character that needs one. Those of the
 * second list mean nothing to ninja, which then builds every time: slow, but never stale. */
static void add_path(SpBuf *out, const char *path, bool is_target)
{
    const char *for_make_alone = is_target ? "%*?[" : "|*?[";
    size_t backslashes = 0;
    for (const char *at = path; *at; at++) {
        /* make and ninja know the colon of a drive. */
        bool is_drive = *at == ':' && at < path + sp_os_root_length(path);
        if (is_drive || strchr(sp_os_separators, *at)) {
            sp_buf_putc(out, is_drive ? ':' : '/');
            backslashes = 0;
            continue;
        }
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

static void add_make_rules(SpBuf *text, const char *target, const SpStrings *inputs)
{
    add_path(text, target, true);
    sp_buf_putc(text, ':');
    SP_EACH (input, *inputs) {
        sp_buf_puts(text, " \\\n  ");
        add_path(text, *input, false);
    }
    sp_buf_putc(text, '\n');
    /* With an empty rule, deleting an input starts a build instead of stopping make. */
    SP_EACH (input, *inputs) {
        /* ninja would take such a rule for one of an output that it does not know, and stop. */
        if (strpbrk(*input, "%=|*?[\"&'<>^`"))
            continue;
        add_path(text, *input, true);
        sp_buf_puts(text, ":\n");
    }
}

/* These three are all the escapes that CMake's lexer has in every version. */
static void add_cmake_path(SpBuf *out, const char *path)
{
    for (const char *at = path; *at; at++) {
        if (strchr(" #$", *at))
            sp_buf_putc(out, *at == '$' ? '$' : '\\');
        sp_buf_putc(out, strchr(sp_os_separators, *at) ? '/' : *at);
    }
}

/* CMake writes the paths out again for make or ninja and escapes too little, so no spelling gets
 * these characters through. Both tools follow a link, though. If none can be made, the input is
 * missing and the step runs every time: slow, but never stale. */
static const char *name_for_cmake(const char *depfile, const char *input, SpArena *arena)
{
    const char *rest = input + sp_os_root_length(input);
    if (!strpbrk(rest, ":=#$%|*?[]\"&'<>^`;\t\r\n") &&
        (!strchr(rest, '\\') || strchr(sp_os_separators, '\\')))
        return input;
    char *here = sp_os_real_path(".");
    const char *target =
        rest != input || !here ? input : sp_arena_printf(arena, "%s/%s", here, input);
    free(here);
    const char *folder = sp_arena_printf(arena, "%s.links", depfile);
    const char *link =
        sp_arena_printf(arena, "%s/%s", folder, sp_hash_hex(sp_hash_text(target)).text);
    if (sp_make_folders(folder))
        sp_os_make_link(link, target);
    return link;
}

static void add_cmake_rule(SpBuf *text, const SpDepfile *depfile, const SpStrings *inputs)
{
    SpArena *arena = sp_arena_new();
    add_cmake_path(text, depfile->target);
    sp_buf_putc(text, ':');
    SP_EACH (input, *inputs) {
        sp_buf_puts(text, " \\\n  ");
        add_cmake_path(text, name_for_cmake(depfile->path, *input, arena));
    }
    const char *settled = sp_arena_printf(arena, "%s" SETTLED_SUFFIX, depfile->path);
    sp_write_file(settled, "", 0); /* without it, too, the step runs every time */
    sp_buf_puts(text, " \\\n  ");
    add_cmake_path(text, settled);
    sp_buf_putc(text, '\n');
    sp_arena_free(arena);
}

static bool fail_to_write(const char *path, SpDiags *diags)
{
    sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot write '%s': %s", path, sp_file_error(errno));
    return false;
}

bool sp_depfile_write(const SpDepfile *depfile, const SpStrings *inputs, SpDiags *diags)
{
    bool is_sound = check_path(depfile->target, diags);
    SpBuf text = {0};
    if (depfile->format == SP_DEPFILE_CMAKE) {
        add_cmake_rule(&text, depfile, inputs);
    } else {
        SP_EACH (input, *inputs)
            is_sound = is_sound && check_path(*input, diags);
        add_make_rules(&text, depfile->target, inputs);
    }
    bool is_written = is_sound && (sp_write_output(depfile->path, text.data, text.size) ||
                                   fail_to_write(depfile->path, diags));
    sp_buf_free(&text);
    return is_written;
}

static bool looks_stale(const char *index, const SpStrings *inputs)
{
    SpOsTime built = sp_os_status(index).written;
    /* make may have run us for a prerequisite that only it knows. */
    bool is_stale =
        sp_os_variable("MAKELEVEL") || built < sp_os_status(sp_os_own_program()).written;
    SP_EACH (input, *inputs)
        is_stale = is_stale || built < sp_os_status(*input).written;
    return is_stale;
}

static bool touch(const char *stamp, SpDiags *diags)
{
    if (!sp_os_status(stamp).kind && !sp_write_output(stamp, "", 0))
        return fail_to_write(stamp, diags);
    sp_os_set_time(stamp, 0);
    return true;
}

static const char *find_changed_input(const SpStrings *inputs)
{
    SP_EACH (input, *inputs)
        if (sp_input_has_changed(*input))
            return *input;
    return NULL;
}

/* Not to one fixed date: ninja takes an output whose time stays for up to date. */
static void date_back(const char *target, const char *input)
{
    SpOsTime saved = sp_os_status(input).written, now = sp_os_now();
    SpOsTime time = saved < now ? saved : now;
    /* FAT counts in steps of two seconds. */
    sp_os_set_time(target, time > 3 * SP_OS_SECOND ? time - 2 * SP_OS_SECOND : SP_OS_SECOND);
}

static void demand_another_run(const SpDepfile *depfile, const SpStrings *inputs, SpDiags *diags)
{
    if (depfile->format == SP_DEPFILE_CMAKE) {
        SpBuf settled = {0};
        sp_buf_printf(&settled, "%s" SETTLED_SUFFIX, depfile->path);
        sp_os_remove(settled.data);
        sp_buf_free(&settled);
        return;
    }
    SpStrings more = {0};
    SP_EACH (input, *inputs)
        SP_PUSH(more, *input);
    SP_PUSH(more, NEVER_THERE);
    sp_depfile_write(depfile, &more, diags);
    SP_VEC_FREE(more);
}

/* The target is touched before the inputs are looked at, so a save is either seen here or newer. */
void sp_depfile_settle(const SpDepfile *depfile, const SpStrings *inputs, SpDiags *diags)
{
    bool needs_touch =
        depfile->target_kind == SP_TARGET_IS_STAMP ||
        (depfile->target_kind == SP_TARGET_IS_INDEX && looks_stale(depfile->target, inputs));
    if (needs_touch && !touch(depfile->target, diags))
        return;
    const char *changed = find_changed_input(inputs);
    if (!changed)
        return;
    /* Times alone will not do: a recipe may touch the target, and for a step with several outputs
     * ninja goes by the newest. */
    demand_another_run(depfile, inputs, diags);
    if (depfile->target_kind != SP_TARGET_IS_FOREIGN)
        date_back(depfile->target, changed);
}

void sp_depfile_mark_stale(const char *target)
{
    sp_os_set_time(target, SP_OS_SECOND);
}

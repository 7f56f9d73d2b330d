#include "base/file.h"
#include "base/text.h"
#include "cli/document.h"
#include "cli/print.h"
#include "front/external/external.h"
#include "jobs/worker.h"
#include "render/draw.h"
#include "version.h"

#include <string.h>

#define SP_COMMAND(name) extern const SpCommand sp_command_##name;
#include "commands.inc"
#undef SP_COMMAND

const SpCommand *const sp_commands[] = {
#define SP_COMMAND(name) &sp_command_##name,
#include "commands.inc" // NOLINT(readability-duplicate-include): a list, read a second way
#undef SP_COMMAND
    NULL,
};

static const SpOsTask *const tasks[] = {&sp_worker_task, &sp_external_keeper_task, &sp_draw_task,
                                        NULL};

static const SpCommand *find_command(SpCall *call, const char *name)
{
    SpSuggestion near = {.wanted = name};
    for (const SpCommand *const *command = sp_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        sp_suggest(&near, (*command)->name);
    }
    sp_suggest(&near, "help");
    sp_suggest(&near, "--help");
    sp_suggest(&near, "--version");
    sp_call_error(call, "unknown command '%s'%s", name,
                  near.best ? sp_suggestion_text(call->arena, &near) : "; see 'shaderperm --help'");
    return NULL;
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static void run_command(SpCall *call, char *const *words, size_t count, SpBuf *page)
{
    sp_parse_arguments(call, words, count);
    sp_call_name_inputs(call);
    if (call->wants_help) {
        sp_diags_free(&call->diags);
        call->wants_json = false;
        sp_command_help(call->command, page);
    } else if (!sp_call_failed(call)) {
        call->command->run(call);
    }
}

static void dispatch(SpCall *call, char *const *words, size_t count)
{
    SpBuf page = {0};
    if (!count) {
        sp_program_help(sp_commands, &page);
        sp_os_write(SP_OS_STDERR, page.data, page.size);
        sp_buf_truncate(&page, 0);
        call->status = SP_SETUP_ERROR;
    } else if (strcmp(words[0], "--version") == 0) {
        sp_buf_printf(&page, "shaderperm %s\n%s\n", SP_VERSION, sp_job_library_versions());
    } else if (asks_for_help(words[0])) {
        if (count == 1 || asks_for_help(words[1]))
            sp_program_help(sp_commands, &page);
        else if ((call->command = find_command(call, words[1])))
            sp_command_help(call->command, &page);
    } else if ((call->command = find_command(call, words[0]))) {
        run_command(call, words + 1, count - 1, &page);
    } else {
        for (size_t i = 0; i < count; i++)
            call->wants_json |= strcmp(words[i], "--json") == 0;
    }
    sp_print(call, &page);
    sp_buf_free(&page);
}

int main(int argc, char **argv)
{
    sp_os_begin(&argc, &argv, tasks);
    SpCall call = {.arena = sp_arena_new(), .json = cJSON_CreateObject()};
    dispatch(&call, argv + 1, argc > 1 ? (size_t)argc - 1 : 0);
    sp_call_write_verdicts(&call);
    if (call.wants_json)
        sp_document_print(&call);
    sp_print_diags(&call);
    int status = sp_call_status(&call);
    sp_call_free(&call);
    return status;
}

/* The files that flags name are overwritten without asking, as a compiler's are. But never an
 * input: one slip of the shell's completion would cost a source. */
#include "base/file.h"
#include "base/inputs.h"
#include "base/text.h"
#include "cli/call.h"

#include <errno.h>
#include <string.h>

typedef struct {
    const char *flag;
    const char *start, *mark; /* how an earlier run's file begins, and what soon follows */
    bool outlasts_failure;    /* it is written also when the call fails */
} Output;

static const Output outputs[] = {
    {"--output", .start = "<!DOCTYPE html>", .mark = ""},
    {"--junit", .start = "<?xml", .mark = "", .outlasts_failure = true},
    {"--sarif", .start = "{", .mark = "/sarif-schema-", .outlasts_failure = true},
    {"--depfile", .start = "", .mark = ": \\\n  "},
    {.flag = "--stamp"},
};

static bool is_output_flag(const SpFlag *flag)
{
    for (size_t i = 0; i < SP_COUNT_OF(outputs); i++)
        if (strcmp(outputs[i].flag, flag->name) == 0)
            return true;
    return false;
}

static bool refuse_if_input(SpCall *call, const char *path)
{
    SpOsStatus status = sp_os_status(path);
    const char *input = status.kind == SP_OS_FILE ? sp_inputs_find(status) : NULL;
    if (!input)
        return false;
    sp_call_error(call, "writing '%s' would destroy the input '%s'; name another file", path,
                  input);
    return call->refuses_outputs = true;
}

/* Whether the file holds something, and does not look like this output of an earlier run. */
static bool is_unfamiliar(const Output *output, const char *path)
{
    SpOsStatus status = sp_os_status(path);
    if (status.kind != SP_OS_FILE || !status.size ||
        sp_os_is_same(status, sp_os_file_status(SP_OS_STDOUT)) ||
        sp_os_is_same(status, sp_os_file_status(SP_OS_STDERR)))
        return false;
    char head[1024] = {0};
    SpOsFile file = sp_os_open(path, SP_OS_READ);
    sp_os_read(file, head, sizeof head - 1);
    sp_os_close(file);
    const char *mark = output->mark ? strstr(head, output->mark) : NULL;
    /* A macro of several lines can hold a dependency file's mark, but has a directive before it. */
    return !mark || !sp_starts_with(head, output->start) ||
           memchr(head, '#', (size_t)(mark - head));
}

/* Only preprocessing tells which headers there are. Faults are left for the command to report. */
static void read_all_sources(const SpManifest *manifest)
{
    SpSources *sources = sp_sources_new(manifest);
    for (size_t i = 0; i < manifest->shader_count; i++) {
        const SpShader *shader = &manifest->shaders[i];
        if (*shader->options.front_end)
            sp_inputs_add(shader->options.front_end);
        SpDiags ignored = {0};
        SpFamily *family = sp_family_open(sources, shader, NULL, &ignored);
        if (family)
            sp_family_free(family);
        sp_diags_free(&ignored);
    }
    sp_sources_free(sources);
}

static void guard(SpCall *call, const Output *output, const char *path)
{
    if (call->manifest && is_unfamiliar(output, path))
        read_all_sources(call->manifest);
    bool are_inputs_unknown = !call->manifest && sp_call_failed(call);
    if (!refuse_if_input(call, path) && are_inputs_unknown && output->outlasts_failure &&
        is_unfamiliar(output, path)) {
        sp_call_error(call, "'%s' is no earlier file of %s and may be an input, so it stays", path,
                      output->flag);
        call->refuses_outputs = true;
    }
}

void sp_call_guard_outputs(SpCall *call)
{
    for (size_t i = 0; i < SP_COUNT_OF(outputs) && !call->refuses_outputs; i++)
        if (sp_flag(call, outputs[i].flag))
            guard(call, &outputs[i], sp_flag(call, outputs[i].flag));
}

void sp_call_name_inputs(SpCall *call)
{
    SP_EACH (operand, call->operands)
        sp_inputs_add(*operand);
    SP_EACH (given, call->flags)
        if (given->flag->value && strcmp(given->flag->value, "FILE") == 0 &&
            !is_output_flag(given->flag))
            sp_inputs_add(given->value);
    sp_call_guard_outputs(call);
}

bool sp_call_save(SpCall *call, const char *path, const SpBuf *content)
{
    if (call->refuses_outputs || refuse_if_input(call, path))
        return false;
    if (sp_write_output(path, content->data, content->size))
        return true;
    sp_call_error(call, "cannot write '%s': %s", path, sp_file_error(errno));
    return false;
}

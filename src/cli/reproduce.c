#include "cli/reproduce.h"

#include <string.h>

static void add_word(SpBuf *out, const char *word)
{
    sp_buf_putc(out, ' ');
    sp_buf_shell_word(out, word);
}

static const SpDefine *find_example_value(const SpDiag *diag, const SpAxis *axis)
{
    for (size_t value = 0; value < (axis->one_of ? axis->value_count : 1); value++) {
        const char *macro = axis->one_of ? axis->values[value].macro : axis->name;
        for (size_t i = 0; macro && i < diag->example_count; i++)
            if (strcmp(diag->example[i].macro, macro) == 0)
                return &diag->example[i];
    }
    return NULL;
}

static void add_picks(SpCall *call, SpBuf *out, const SpShader *shader, const SpDiag *diag)
{
    size_t start = out->size;
    for (size_t i = 0; i < shader->axis_count; i++) {
        const SpAxis *axis = &shader->axes[i];
        const SpDefine *value = find_example_value(diag, axis);
        if (value) {
            add_word(out, sp_arena_printf(call->arena, "-D%s=%s", value->macro, value->text));
            continue;
        }
        /* A null that comes first goes without saying, but no pick at all means every permutation.
         */
        if (!axis->values[0].macro && (diag->example_count || out->size > start))
            continue;
        if (!axis->one_of)
            sp_buf_printf(out, " -U%s", axis->name);
        for (size_t member = 0; axis->one_of && member < axis->value_count; member++)
            if (axis->values[member].macro)
                sp_buf_printf(out, " -U%s", axis->values[member].macro);
    }
}

const char *sp_reproducing_command(SpCall *call, const SpDiag *diag)
{
    if (diag->severity != SP_SHADER_ERROR || !diag->condition || !diag->shader || !call->manifest)
        return NULL;
    if (diag->rule && call->omits_reproduction)
        return NULL;
    SpDiags ignored = {0};
    const SpShader *shader = sp_manifest_shader(call->manifest, diag->shader, &ignored);
    sp_diags_free(&ignored);
    if (!shader)
        return NULL;

    SpBuf out = {0};
    sp_buf_printf(&out, "shaderperm %s", diag->rule ? call->command->name : "build");
    const char *path = call->manifest->path;
    add_word(&out, sp_arena_printf(call->arena, "%s%s", path[0] == '-' ? "./" : "", path));
    add_word(&out, "--shader");
    add_word(&out, shader->name);
    add_picks(call, &out, shader, diag);
    SP_EACH (given, call->flags) {
        if (given->flag->reproduces)
            add_word(&out, given->flag->name);
        if (given->flag->reproduces && given->flag->value)
            add_word(&out, given->value);
    }
    if (!diag->rule)
        add_word(&out, "--no-output");
    return sp_buf_finish(&out, call->arena);
}

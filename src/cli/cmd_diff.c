#include "base/text.h"
#include "cli/differences.h"

static void check_shader_name(SpCall *call, const SpSnapshot *before, const SpSnapshot *after,
                              const char *name)
{
    if (sp_snapshot_find(before, name) || sp_snapshot_find(after, name))
        return;
    SpSuggestion near = {.wanted = name};
    SP_EACH (shader, after->shaders)
        sp_suggest(&near, shader->name);
    sp_call_error(call, "neither build has a shader '%s'%s", name,
                  sp_suggestion_text(call->arena, &near));
}

/* False after a setup error. */
static bool narrow(SpCall *call, SpSnapshot *before, SpSnapshot *after)
{
    SpSelection selection = sp_call_selection(call);
    for (size_t i = 0; i < selection.shader_count; i++)
        check_shader_name(call, before, after, selection.shaders[i]);
    sp_snapshot_keep_named(before, &selection);
    sp_snapshot_keep_named(after, &selection);
    return !sp_call_failed(call) &&
           (!selection.only || sp_snapshots_narrow(before, after, selection.only, &call->diags));
}

static void run(SpCall *call)
{
    SpCompareOptions options = sp_call_compare_options(call);
    options.common_targets_alone = true;
    SpSnapshot *before = sp_snapshot_of_build(call->operands.items[0], &call->diags);
    SpSnapshot *after = sp_snapshot_of_build(call->operands.items[1], &call->diags);
    SpComparison comparison = {0};
    if (before && after && narrow(call, before, after))
        sp_compare(before, after, &options, &comparison, &call->diags);
    if (!sp_call_failed(call)) {
        sp_differences_document(call, &comparison);
        if (sp_differences_print(call, &comparison))
            call->status = SP_SHADER_ERROR;
    }
    sp_comparison_free(&comparison);
    sp_snapshot_free(before);
    sp_snapshot_free(after);
}

const SpCommand sp_command_diff = {
    .name = "diff",
    .summary = "compare two builds",
    .usage = "DIR_A DIR_B [FLAGS]",
    .description = "Shows which permutations differ between two folders that 'build' wrote, and "
                   "how. Each distinct change is shown once, with its condition. It needs neither "
                   "manifest nor sources, so --only sees the axis macros alone. The status is 1 if "
                   "the builds differ.",
    .operands = {"DIR_A", "DIR_B"},
    .flags = {sp_comparing_flags, sp_selection_flags, sp_json_flags},
    .examples = {{"See what a change did", "out-before out-after"},
                 {"See it in Metal, for one shader", "old new --shader BasePass --target msl"}},
    .run = run,
};

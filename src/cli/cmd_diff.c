#include "base/text.h"
#include "cli/differences.h"
#include "cli/option_flags.h"
#include "os/os.h"

static void check_shader_name(SpCall *call, const SpSnapshot *before, const SpSnapshot *after,
                              const char *name)
{
    SP_EACH (shader, before->shaders)
        if (sp_os_matches(name, shader->name))
            return;
    SpSuggestion near = {.wanted = name};
    SP_EACH (shader, after->shaders) {
        if (sp_os_matches(name, shader->name))
            return;
        sp_suggest(&near, shader->name);
    }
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

static void compare_sources(SpCall *call)
{
    SpSelection selection = sp_call_selection(call);
    SpManifest *before = sp_load_with_option_flags(call, call->operands.items[0]);
    SpManifest *after = sp_load_with_option_flags(call, call->operands.items[1]);
    SpSourceComparison comparison = {0};
    if (before && after)
        sp_compare_sources(before, after, &selection, &comparison, &call->diags);
    if (!sp_call_failed(call) && sp_source_differences_show(call, &comparison))
        call->status = SP_SHADER_ERROR;
    sp_source_comparison_free(&comparison);
    sp_manifest_free(before);
    sp_manifest_free(after);
}

static void run(SpCall *call)
{
    if (sp_os_status(call->operands.items[0]).kind == SP_OS_FILE &&
        sp_os_status(call->operands.items[1]).kind == SP_OS_FILE) {
        compare_sources(call);
        return;
    }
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
    .summary = "compare two builds, or two versions of the sources",
    .usage = "DIR_A DIR_B [FLAGS]",
    .description = "Shows which permutations differ between two folders that 'build' wrote, and "
                   "how. Each distinct change is shown once, with its condition. It needs neither "
                   "manifest nor sources, so --only sees the axis macros alone. Given two "
                   "manifests, it builds nothing, and shows which permutations' live code and "
                   "which channels changed. The status is 1 if anything differs.",
    .operands = {"DIR_A", "DIR_B"},
    .flags = {sp_comparing_flags, sp_selection_flags, sp_json_flags},
    .examples = {{"See what a change did", "out-before out-after"},
                 {"See it in Metal, for one shader", "old new --shader BasePass --target msl"},
                 {"Compare sources that are too large to build",
                  "../base/shaders.json shaders.json"}},
    .run = run,
};

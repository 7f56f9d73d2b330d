#include "base/json.h"
#include "cli/differences.h"
#include "cli/print.h"
#include "golden/golden.h"

#include <string.h>

/* NULL after a setup error, and for a damaged index that `may_replace` allows. */
static SpSnapshot *read_stored(SpCall *call, const char *folder, bool may_replace)
{
    SpDiags faults = {0};
    bool is_damaged;
    SpSnapshot *stored = sp_golden_read(folder, &is_damaged, &faults);
    SP_EACH (fault, faults) {
        if (is_damaged && may_replace)
            sp_diag(&call->diags, SP_WARNING, fault->place,
                    "this index is damaged, so stale golden files are not known, and stay");
        else
            sp_diag_copy(&call->diags, fault);
    }
    sp_diags_free(&faults);
    return stored;
}

static void check_libraries(SpCall *call, const char *folder, const SpSnapshot *stored)
{
    const char *current = sp_job_library_versions();
    if (!stored->libraries || strcmp(stored->libraries, current) == 0)
        return;
    SpDiag *diag = sp_diag(&call->diags, SP_WARNING, (SpPlace){.file = folder},
                           "other library versions made these golden files, which may explain "
                           "differences");
    sp_diag_note(&call->diags, diag, diag->place, "made by %s", stored->libraries);
    sp_diag_note(&call->diags, diag, SP_NOWHERE, "this is %s", current);
}

static void add_faults(SpCall *call, const SpReaches *reaches, const char *message)
{
    SP_EACH (reach, *reaches) {
        SpPlace place = {.file = call->manifest->path};
        for (size_t i = 0; i < call->manifest->shader_count; i++)
            if (strcmp(call->manifest->shaders[i].name, reach->shader) == 0)
                place = call->manifest->shaders[i].place;
        SpBuf when = {0};
        sp_add_condition(&when, reach->condition, reach->count, reach->total);
        SpDiag *diag = sp_diag(&call->diags, SP_SHADER_ERROR, place, "'%s' %s: %s", reach->shader,
                               message, when.data);
        diag->rule = "golden";
        diag->shader = sp_arena_strdup(call->arena, reach->shader);
        sp_buf_free(&when);
    }
}

/* Gives --junit and --sarif what standard output already says at length. */
static void add_verdicts(SpCall *call, const SpSnapshot *fresh, const SpComparison *comparison)
{
    bool was_all_printed = call->printed_diag_count == call->diags.count && !call->wants_json;
    add_faults(call, &comparison->changes, "differs from its golden files");
    add_faults(call, &comparison->additions, "lacks golden files");
    add_faults(call, &comparison->removals, "has stale golden files");
    if (was_all_printed && !call->wants_msvc)
        call->printed_diag_count = call->diags.count;
    SP_EACH (shader, fresh->shaders) {
        SpBuf details = {0};
        if (sp_flag(call, "--junit"))
            sp_differences_text(call, comparison, shader->name, false, &details);
        bool has_files = shader->variants.count || shader->failed != SP_NONE;
        sp_call_add_test(call,
                         (SpTestCase){.shader = shader->name,
                                      .rule = "golden",
                                      .description = "Generated shaders equal their golden files",
                                      .details = details.data,
                                      .skipped = has_files ? NULL : "it has no golden files"});
        sp_buf_free(&details);
    }
}

static void compare(SpCall *call, const char *folder, SpSnapshot *stored, SpSnapshot *fresh,
                    const SpCompareOptions *options)
{
    SpComparison comparison = {0};
    sp_compare(stored, fresh, options, &comparison, &call->diags);
    if (!sp_call_failed(call)) {
        sp_differences_document(call, &comparison);
        if (sp_differences_print(call, &comparison) && !call->wants_json)
            sp_print_remark(call,
                            stored->libraries ? "--update accepts these differences in %s"
                                              : "%s has no golden files; --update writes them",
                            folder);
        add_verdicts(call, fresh, &comparison);
    }
    sp_comparison_free(&comparison);
}

static void update(SpCall *call, const char *folder, SpSnapshot *stored, SpSnapshot *fresh,
                   const SpCompareOptions *options)
{
    SpSnapshot nothing = {0};
    SpComparison comparison = {0};
    sp_compare(stored ? stored : &nothing, fresh, options, &comparison, &call->diags);
    sp_differences_document(call, &comparison);
    SpGoldenSummary summary = {0};
    if (!sp_diags_status(&call->diags))
        sp_golden_update(folder, stored, fresh, &summary, &call->diags);
    else
        sp_print_remark(call, "%s is not updated, because of the errors", folder);
    sp_json_add_count(call->json, "files_written", summary.written);
    sp_json_add_count(call->json, "files_removed", summary.removed);
    if (!sp_diags_status(&call->diags))
        sp_print_remark(call, "%s: %zu written, %zu removed; it holds %zu files of %zu kB", folder,
                        summary.written, summary.removed, summary.files,
                        (summary.bytes + 999) / 1000);
    sp_comparison_free(&comparison);
}

static void narrow_stored(SpSnapshot *stored, const SpSelection *selection)
{
    sp_snapshot_keep_named(stored, selection);
    /* Only the sources can say where --only holds, so the fresh side's scope decides. */
    for (size_t i = 0; selection->only && i < stored->shaders.count; i++)
        stored->shaders.items[i].scope = SP_NONE;
}

static void run(SpCall *call)
{
    const char *folder = sp_flag_required(call, "--dir", "--dir DIR");
    bool updates = sp_flag(call, "--update");
    if (updates && sp_flag(call, "--target"))
        sp_call_error(call, "--update writes every target; to keep fewer, set the shader's "
                            "\"targets\" in the manifest");
    SpCompareOptions options = sp_call_compare_options(call);
    SpSelection selection = sp_call_selection(call);
    SpSliceOptions slicing = sp_call_slice_options(call);
    SpCompilerOptions compiling = sp_call_compiler_options(call);
    const SpManifest *manifest = sp_call_manifest(call);
    if (!manifest)
        return;
    SpSnapshot *stored =
        read_stored(call, folder, updates && !selection.only && !selection.shader_count);
    if (stored) {
        narrow_stored(stored, &selection);
        check_libraries(call, folder, stored);
    }
    SpSnapshot *fresh = sp_call_failed(call) ? NULL
                                             : sp_snapshot_compile(manifest, &selection, &slicing,
                                                                   &compiling, &call->diags);
    if (fresh && updates)
        update(call, folder, stored, fresh, &options);
    else if (fresh && stored)
        compare(call, folder, stored, fresh, &options);
    sp_snapshot_free(fresh);
    sp_snapshot_free(stored);
}

static const SpFlag flags[] = {
    {"--dir", .value = "DIR", .help = "the folder of golden files"},
    {"--update", .help = "write the golden files, and remove the stale ones"},
    {0},
};

const SpCommand sp_command_golden = {
    .name = "golden",
    .summary = "compare generated shaders with stored ones",
    .usage = "MANIFEST --dir DIR [--update] [FLAGS]",
    .description = "Compiles the permutations that have golden files, and shows each distinct "
                   "difference from the files in DIR once, with its condition. The status is 1 if "
                   "there is one. Nothing is written there without --update.",
    .operands = {"MANIFEST"},
    .flags = {flags, sp_comparing_flags, sp_selection_flags, sp_compiling_flags, sp_ci_flags,
              sp_json_flags},
    .examples = {{"Compare with the golden files", "shaders.json --dir golden"},
                 {"Accept the differences", "shaders.json --dir golden --update"},
                 {"Accept those of one shader", "shaders.json --dir golden --update --shader Sky"}},
    .run = run,
};

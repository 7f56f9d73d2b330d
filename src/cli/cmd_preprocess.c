#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/document.h"
#include "cli/print.h"
#include "cond/point.h"

#include <string.h>

static void deliver(SpCall *call, const SpBuf *text)
{
    const char *path = sp_flag(call, "--output");
    if (path && !sp_call_save(call, path, text))
        return;
    if (call->wants_json)
        sp_json_add_string(call->json, "text", sp_buf_text(text));
    else if (!path)
        sp_print(call, text);
}

static void print_first_selected(SpCall *call, SpFamily *family, const char *only)
{
    SpChoice point[SP_MAX_AXES];
    if (!sp_set_first(family->space, family->selected, point)) {
        bool is_valid = family->valid != SP_NONE;
        SpDiag *diag = sp_diag(&call->diags, SP_SHADER_ERROR, family->shader->place,
                               "no such permutation of '%s': %s", family->shader->name,
                               is_valid ? "--only rules it out" : "it is not valid");
        if (is_valid)
            sp_diag_note(&call->diags, diag, SP_NOWHERE, "it must meet %s", only);
        else
            sp_note_requirements(family->shader, &call->diags, diag);
        return;
    }
    family->selected = sp_set_point(family->space, point);
    sp_family_report(family, &family->faults, &call->diags);
    if (sp_diags_status(&call->diags))
        return;
    SpBuf text = {0};
    sp_family_print(family, point, !sp_flag(call, "-P"), &text);
    deliver(call, &text);
    sp_buf_free(&text);
}

static void preprocess(SpCall *call, const SpManifest *manifest, const SpShader *shader,
                       const SpFamilyOptions *options)
{
    SpSources *sources = sp_sources_new(manifest);
    SpFamily *family = sp_family_open(sources, shader, options, &call->diags);
    if (family) {
        print_first_selected(call, family, options->only);
        sp_family_free(family);
    }
    sp_sources_free(sources);
}

static void refuse_flags(SpCall *call, const char *first, const char *second, const char *reason)
{
    if (sp_flag(call, first) || sp_flag(call, second))
        sp_call_error(call, "%s %s", sp_flag(call, first) ? first : second, reason);
}

static void preprocess_manifest(SpCall *call, const SpSelection *selection)
{
    refuse_flags(call, "-I", "--paste", "is for a plain file; a manifest has its own setting");
    const SpManifest *manifest = sp_call_manifest(call);
    if (!manifest)
        return;
    if (selection->shader_count > 1 || (!selection->shader_count && manifest->shader_count != 1)) {
        sp_call_error(call, "name one shader with --shader, such as '%s'", manifest->shaders->name);
        return;
    }
    const SpShader *shader = selection->shader_count
                                 ? sp_manifest_shader(manifest, selection->shaders[0], &call->diags)
                                 : manifest->shaders;
    SpChoice point[SP_MAX_AXES];
    if (!shader || !sp_point_from_defines(shader->axes, shader->axis_count, selection->defines,
                                          selection->define_count, SP_OMITTED_IS_FIRST, point,
                                          SP_NOWHERE, &call->diags))
        return;
    bool only_picks = selection->only && !selection->define_count;
    preprocess(call, manifest, shader,
               &(SpFamilyOptions){.only = selection->only, .point = only_picks ? NULL : point});
}

/* A plain file is the smallest family: one shader, without axes. */
static void preprocess_file(SpCall *call, const SpSelection *selection)
{
    static const char *const paste_names[] = {[SP_PASTE_ISO] = "iso", [SP_PASTE_FXC] = "fxc"};
    refuse_flags(call, "--shader", "--only", "needs a .json manifest");
    const char *path = call->operands.items[0], *paste = sp_flag(call, "--paste");
    SpDefine *defines = SP_NEW(call->arena, SpDefine, selection->define_count);
    SpShader shader = {
        .name = sp_path_name(path),
        .source = path,
        .entry = "main",
        .paste = (SpPaste)sp_flag_choice(call, "--paste", paste ? paste : "iso", paste_names,
                                         SP_COUNT_OF(paste_names)),
        .options = sp_default_options(),
        .defines = defines,
    };
    for (size_t i = 0; i < selection->define_count; i++)
        if (selection->defines[i].text)
            defines[shader.define_count++] = selection->defines[i];
    SpStrings folders = {0};
    sp_flag_values(call, "-I", &folders);
    SpManifest manifest = {
        .arena = call->arena,
        .path = path,
        .folder = ".",
        .include_dirs = folders.items,
        .include_dir_count = folders.count,
        .shaders = &shader,
        .shader_count = 1,
    };
    if (!sp_call_failed(call))
        preprocess(call, &manifest, &shader, &(SpFamilyOptions){0});
    SP_VEC_FREE(folders);
}

static void run(SpCall *call)
{
    call->hides_conditions = true;
    SpSelection selection = sp_call_selection(call);
    if (sp_ends_with(call->operands.items[0], ".json"))
        preprocess_manifest(call, &selection);
    else
        preprocess_file(call, &selection);
}

static const SpFlag flags[] = {
    {"-I", .value = "DIR", .help = "look for includes in DIR (plain file)", .repeats = true},
    {"--paste", .value = "iso|fxc", .help = "the rule for ## (plain file; default: iso)"},
    {"-P", .help = "leave out line markers"},
    {"--output", "-o", .value = "FILE", .help = "write to FILE, not to standard output"},
    {0},
};

const SpCommand sp_command_preprocess = {
    .name = "preprocess",
    .summary = "print a file, or one permutation, preprocessed",
    .usage = "FILE [-DNAME=VALUE]... [FLAGS]",
    .description = "Preprocesses FILE as a C preprocessor would, and strips nothing. For a plain "
                   "file, -D defines any macro. If FILE is a .json manifest, --shader and -D pick "
                   "one permutation; --only without -D picks the first that meets it.",
    .operands = {"FILE"},
    .flags = {flags, sp_picking_flags, sp_selection_flags, sp_json_flags},
    .examples = {{"Read the text of one permutation", "shaders.json --shader BasePass -DFOG=1"},
                 {"Preprocess a plain file", "Water.usf -I Common -DQUALITY=2 -P"}},
    .run = run,
};

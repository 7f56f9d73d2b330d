/* A Unity .shader becomes a shader for each stage of each pass, and a .compute one for each kernel.
 * Pragmas may stand under #if and in included files, so each pass is preprocessed, with no keyword
 * on, to find them. */
#include "base/file.h"
#include "base/text.h"
#include "import/unity_packages.h"
#include "import/unity_platform.h"
#include "pp/events.h"
#include "pp/shaderlab.h"

#include <string.h>

static const char *const stage_macros[SP_STAGE_COUNT] = {
    "SHADER_STAGE_VERTEX",   "SHADER_STAGE_FRAGMENT", "SHADER_STAGE_COMPUTE",
    "SHADER_STAGE_GEOMETRY", "SHADER_STAGE_HULL",     "SHADER_STAGE_DOMAIN",
};

typedef struct {
    SpDraft draft;
    SpManifest manifest; /* what the preprocessor needs of the one being written */
    SpSources *sources;
    SpDraftDefines defines; /* of every shader */
    SpMap warned;
} Importer;

typedef struct {
    uint32_t line;
    const char *selector; /* the manifest's "pass"; NULL in a .compute */
    bool is_numbered;
    const SpKernel *kernel; /* the one being added */
    const char *name;
    SpUnityProgram program;
} Pass;

/* `stage` is SP_STAGE_COUNT for the whole pass. */
static SpShader shader_of(const Importer *importer, const Pass *pass, SpStage stage,
                          const SpDraftDefines *defines)
{
    SpPlace place = {importer->manifest.path, pass->line, 1};
    SpShader shader = {.name = pass->name,
                       .stage = stage,
                       .options = sp_default_options(),
                       .place = place,
                       .source = sp_path_name(place.file),
                       .source_place = place,
                       .pass = pass->selector,
                       .paste = SP_PASTE_FXC,
                       .defines = defines->items,
                       .define_count = defines->count};
    shader.options.front_end_kind = SP_FRONT_NATIVE;
    shader.options.hlsl_version = 2021;
    sp_predefine_macros(&shader, importer->draft.arena);
    return shader;
}

/* Unity heeds a file's pragmas only if every include that leads to it asks for them. */
static bool is_heeded(const SpFamily *family, const SpEvent *events, const SpEvent *event)
{
    while (event->branch) {
        event = &events[event->branch - 1];
        if (event->kind == SP_EVENT_INCLUDE &&
            strcmp(sp_atom_text(family->atoms, event->directive), "include") == 0)
            return false;
    }
    return true;
}

/* Only the first fault: the rest tend to follow from it. */
static void warn_of_fault(Importer *importer, const SpFamily *family)
{
    SP_EACH (fault, family->faults.diags) {
        SpHash key = sp_hash_text(fault->message);
        if (fault->severity == SP_WARNING)
            continue;
        if (!sp_map_get(&importer->warned, key)) {
            SpDiag *warning = sp_diag_copy(importer->draft.diags, fault);
            warning->severity = SP_WARNING;
            sp_diag_note(
                importer->draft.diags, warning, fault->place,
                "keywords may be missing; mend this (--mount PREFIX=DIR, -I, -D) and import again");
        }
        sp_map_put(&importer->warned, key, 1);
        return;
    }
}

static SpDraftDefines defines_of(const Importer *importer, const SpUnityProgram *program)
{
    SpDraftDefines defines = {0};
    SP_EACH (define, importer->defines)
        SP_PUSH(defines, *define);
    sp_unity_program_defines(program, &defines);
    return defines;
}

/* Preprocesses with the macros that `known` gives, and reads the pragmas into `program`. */
static void read_once(Importer *importer, const Pass *pass, const SpUnityProgram *known,
                      SpUnityProgram *program)
{
    SpDraftDefines defines = defines_of(importer, known);
    SpShader shader = shader_of(importer, pass, SP_STAGE_COUNT, &defines);
    SpFamily *family =
        sp_family_open(importer->sources, &shader, &(SpFamilyOptions){.record_events = true},
                       program->draft->diags);
    size_t count = 0;
    const SpEvent *events = family ? sp_family_events(family, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == SP_EVENT_PRAGMA && is_heeded(family, events, &events[i])) {
            SpPlace place = sp_token_place(family->atoms, &events[i].token);
            place.file = sp_arena_strdup(importer->draft.arena, place.file);
            sp_unity_read_pragma(program, sp_atom_text(family->atoms, events[i].token.text), place);
        }
    }
    if (family && program == &pass->program)
        warn_of_fault(importer, family);
    sp_family_free(family);
    SP_VEC_FREE(defines);
}

/* Sources test SHADER_TARGET, which a pragma sets, so a first reading is only for finding it.
 * False if the pass is not for the platform. */
static bool read_pragmas(Importer *importer, Pass *pass)
{
    SpDiags unheard = {0};
    SpDraft quiet = importer->draft;
    quiet.diags = &unheard;
    SpUnityProgram first = {.draft = &quiet};
    pass->program.draft = &importer->draft;
    read_once(importer, pass, &pass->program, &first);

    const char *renderer = sp_unity_renderer(&importer->draft);
    bool is_for_platform =
        !sp_strings_hold(&first.excluded_renderers, renderer) &&
        (!first.only_renderers.count || sp_strings_hold(&first.only_renderers, renderer));
    if (is_for_platform)
        read_once(importer, pass, &first, &pass->program);
    else
        sp_diag(importer->draft.diags, SP_WARNING,
                (SpPlace){importer->manifest.path, pass->line, 1},
                "%s is left out: its pragmas exclude the renderer %s; -DSHADER_API_D3D11 or the "
                "like picks another",
                pass->name, renderer);
    sp_unity_program_free(&first);
    sp_diags_free(&unheard);
    return is_for_platform;
}

static void SP_PRINTF(3, 4) add_line(SpArena *arena, cJSON *lines, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sp_json_add_string(lines, NULL, sp_arena_vprintf(arena, format, arguments));
    va_end(arguments);
}

static void raise_target_for_keywords(SpDraft *draft, const SpUnityProgram *program, cJSON *lines)
{
    SP_EACH (raise, program->keyword_targets) {
        if (raise->target <= program->target || sp_draft_given(draft->options, "SHADER_TARGET"))
            continue;
        add_line(draft->arena, lines, "#if defined(%s) && SHADER_TARGET < %d", raise->keyword,
                 raise->target);
        add_line(draft->arena, lines, "#undef SHADER_TARGET");
        add_line(draft->arena, lines, "#define SHADER_TARGET %d", raise->target);
        add_line(draft->arena, lines, "#endif");
    }
}

/* Code may say `if (KEYWORD)`, so a keyword that reaches the compiler as a name is declared. */
static void add_prelude(Importer *importer, const Pass *pass, const SpShader *shader,
                        const SpStrings *keywords, cJSON *json)
{
    SpArena *arena = importer->draft.arena;
    SpFamily *family = sp_family_open(importer->sources, shader, NULL, importer->draft.diags);
    if (!family)
        return;
    SpMap named = {0};
    SP_EACH (token, family->tokens)
        sp_map_put(&named, sp_key(token->text, 0), 1);
    cJSON *lines = cJSON_CreateArray();
    raise_target_for_keywords(&importer->draft, &pass->program, lines);
    SP_EACH (keyword, *keywords) {
        if (!sp_map_get(&named, sp_key(sp_atom(family->atoms, *keyword), 0)))
            continue;
        bool is_dynamic = sp_strings_hold(&pass->program.dynamic, *keyword);
        add_line(arena, lines, "#ifndef %s", *keyword);
        add_line(arena, lines, is_dynamic ? "uniform int %s;" : "static const bool %s = false;",
                 *keyword);
        add_line(arena, lines, "#endif");
    }
    if (lines->child)
        sp_json_add(json, "prelude", lines);
    else
        cJSON_Delete(lines);
    sp_map_free(&named);
    sp_family_free(family);
}

static void add_kernel_defines(SpDraft *draft, const SpKernel *kernel, SpDraftDefines *defines)
{
    char *rest = sp_arena_strdup(draft->arena, kernel->macros);
    for (char *value; (value = strsep(&rest, " "));) {
        const char *macro = strsep(&value, "=");
        if (sp_is_identifier(macro))
            SP_PUSH(*defines, (SpDefine){macro, value ? value : "1"});
        else if (*macro || value)
            sp_diag(draft->diags, SP_SETUP_ERROR, kernel->place,
                    "a kernel's macros are written NAME or NAME=VALUE, without spaces");
    }
}

static void describe_stage(Importer *importer, const Pass *pass, SpStage stage, const SpAxes *axes,
                           cJSON *json)
{
    SpArena *arena = importer->draft.arena;
    SpStrings keywords = {0};
    sp_unity_keywords(&pass->program, &keywords);
    SpDraftDefines defines = defines_of(importer, &pass->program);
    SP_PUSH(defines, (SpDefine){stage_macros[stage], "1"});
    if (pass->kernel)
        add_kernel_defines(&importer->draft, pass->kernel, &defines);
    SP_EACH (keyword, keywords)
        SP_PUSH(defines, (SpDefine){sp_arena_printf(arena, "%s_KEYWORD_DECLARED", *keyword), "1"});

    sp_draft_axes(json, axes->items, axes->count);
    sp_draft_defines(json, defines.items + importer->defines.count,
                     defines.count - importer->defines.count);
    SpShader shader = shader_of(importer, pass, stage, &defines);
    shader.axes = axes->items;
    shader.axis_count = axes->count;
    add_prelude(importer, pass, &shader, &keywords, json);
    SP_VEC_FREE(defines);
    SP_VEC_FREE(keywords);
}

/* Returns the shader, or NULL if it is left out. */
static cJSON *add_stage(Importer *importer, const Pass *pass, SpStage stage)
{
    SpDraft *draft = &importer->draft;
    SpAxes axes = {0};
    cJSON *json = NULL;
    const char *requirement;
    const char *obstacle = sp_unity_axes(&pass->program, stage, &axes, &requirement);
    if (!obstacle) {
        const char *entry = pass->kernel ? pass->kernel->name : pass->program.entries[stage];
        const char *name = sp_arena_printf(draft->arena, "%s.%s", pass->name,
                                           pass->kernel ? entry : sp_stage_names[stage]);
        json = sp_draft_shader(draft, name, draft->options->file, entry, stage);
        if (pass->is_numbered)
            sp_json_add_integer(json, "pass", strtol(pass->selector, NULL, 10));
        else if (pass->selector)
            sp_json_add_string(json, "pass", pass->selector);
        if (requirement)
            sp_json_add_string(json, "require", requirement);
        SpBuf lacks = {0};
        SP_EACH (shortcut, pass->program.unknown_shortcuts)
            sp_buf_printf(&lacks, "%s%s", lacks.size ? ", " : "The axes lack the keywords of ",
                          *shortcut);
        if (lacks.size)
            sp_json_add_string(json, "comment", lacks.data);
        sp_buf_free(&lacks);
        if (!sp_diags_status(draft->diags))
            describe_stage(importer, pass, stage, &axes, json);
    } else {
        sp_diag(draft->diags, SP_WARNING, (SpPlace){draft->options->file, pass->line, 1},
                "the %s stage of %s is left out: %s", sp_stage_names[stage], pass->name, obstacle);
    }
    SP_VEC_FREE(axes);
    return json;
}

static void add_pass(Importer *importer, Pass *pass)
{
    static const SpStage pipeline[] = {SP_STAGE_VERTEX, SP_STAGE_HULL, SP_STAGE_DOMAIN,
                                       SP_STAGE_GEOMETRY, SP_STAGE_PIXEL};
    SpDraft *draft = &importer->draft;
    if (!read_pragmas(importer, pass))
        return;
    const cJSON *previous = NULL;
    for (size_t i = 0; i < SP_COUNT_OF(pipeline) && !sp_diags_status(draft->diags); i++) {
        cJSON *json =
            pass->program.entries[pipeline[i]] ? add_stage(importer, pass, pipeline[i]) : NULL;
        if (json && previous && pipeline[i] == SP_STAGE_PIXEL)
            sp_json_add_string(json, "vertex", sp_json_get(previous, "name")->valuestring);
        previous = json ? json : previous;
    }
    if (!previous && !sp_diags_status(draft->diags))
        sp_diag(draft->diags, SP_WARNING, (SpPlace){draft->options->file, pass->line, 1},
                "%s is left out: %s", pass->name,
                pass->program.is_surface_shader ? "Unity generates the code of a surface shader"
                                                : "it has no stage to compile");
    sp_unity_program_free(&pass->program);
}

static const char *file_stem(const SpDraft *draft)
{
    const char *name = sp_path_name(draft->options->file);
    return sp_arena_copy(draft->arena, name, strcspn(name, "."));
}

static void add_kernels(Importer *importer)
{
    SpDraft *draft = &importer->draft;
    const SpStrings *wanted = &draft->options->passes;
    Pass pass = {.line = 1, .name = file_stem(draft)};
    if (!read_pragmas(importer, &pass))
        return;
    SpStrings names = {0};
    SP_EACH (kernel, pass.program.kernels) {
        SP_PUSH(names, kernel->name);
        pass.kernel = kernel;
        if ((!wanted->count || sp_strings_hold(wanted, kernel->name)) &&
            !sp_diags_status(draft->diags))
            add_stage(importer, &pass, SP_STAGE_COMPUTE);
    }
    SP_EACH (name, *wanted) {
        if (!sp_strings_hold(&names, *name))
            sp_diag(draft->diags, SP_SETUP_ERROR, (SpPlace){draft->options->file, 0, 0},
                    "it has no kernel '%s'", *name);
    }
    SP_VEC_FREE(names);
    sp_unity_program_free(&pass.program);
}

static bool is_wanted(const SpStrings *wanted, const SpShaderLabBlocks *blocks,
                      const SpShaderLabBlock *block)
{
    SP_EACH (pass, *wanted) {
        if (sp_shaderlab_find(blocks, *pass) == block)
            return true;
    }
    return !wanted->count;
}

static void add_passes(Importer *importer, const SpShaderLabBlocks *blocks)
{
    SpDraft *draft = &importer->draft;
    SP_EACH (wanted, draft->options->passes) {
        if (!sp_shaderlab_find(blocks, *wanted))
            sp_diag(draft->diags, SP_SETUP_ERROR, (SpPlace){draft->options->file, 0, 0},
                    "it has no pass '%s' with a program", *wanted);
    }
    size_t number = 0;
    SP_EACH (block, *blocks) {
        number += block->is_program;
        if (!block->is_program || !is_wanted(&draft->options->passes, blocks, block) ||
            sp_diags_status(draft->diags))
            continue;
        Pass pass = {block->line, block->name,
                     .is_numbered =
                         !block->name || sp_shaderlab_find(blocks, block->name) != block};
        if (pass.is_numbered)
            pass.selector = sp_arena_printf(draft->arena, "%zu", number);
        pass.name = sp_arena_printf(draft->arena, "%s.%s", file_stem(draft),
                                    block->name ? block->name : pass.selector);
        add_pass(importer, &pass);
    }
}

static void describe_project(Importer *importer, const SpMounts *mounts)
{
    SpDraft *draft = &importer->draft;
    const SpImportOptions *options = draft->options;
    sp_json_add_string(draft->root, "paste", "fxc");
    sp_draft_include_dirs(draft, &options->include_dirs);
    cJSON *table = mounts->count ? sp_json_add_object(draft->root, "mounts") : NULL;
    SP_EACH (mount, *mounts)
        sp_json_add_string(table, mount->prefix, sp_draft_path(draft, mount->folder));
    sp_unity_platform_defines(options, &importer->defines);
    sp_draft_defines(draft->root, importer->defines.items, importer->defines.count);

    importer->manifest = (SpManifest){.path = options->file,
                                      .folder = sp_path_folder(draft->arena, options->file),
                                      .include_dirs = options->include_dirs.items,
                                      .include_dir_count = options->include_dirs.count,
                                      .mounts = mounts->items,
                                      .mount_count = mounts->count};
}

cJSON *sp_import_unity(const SpImportOptions *options, SpDiags *diags)
{
    Importer importer = {.draft = sp_draft_new(options, diags)};
    SpShaderLabBlocks blocks = {0};
    SpMounts mounts = {0};
    const char *text = sp_draft_read(&importer.draft);
    bool is_compute = sp_ends_with(options->file, ".compute");
    if (text && (is_compute ||
                 sp_shaderlab_scan(options->file, text, importer.draft.arena, &blocks, diags))) {
        sp_unity_find_mounts(&importer.draft, &mounts);
        describe_project(&importer, &mounts);
        importer.sources = sp_sources_new(&importer.manifest);
        if (is_compute)
            add_kernels(&importer);
        else
            add_passes(&importer, &blocks);
    }
    sp_sources_free(importer.sources);
    sp_map_free(&importer.warned);
    SP_VEC_FREE(importer.defines);
    SP_VEC_FREE(mounts);
    SP_VEC_FREE(blocks);
    return sp_draft_finish(&importer.draft);
}

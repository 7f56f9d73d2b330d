#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/print.h"
#include "cli/source_flags.h"
#include "cond/formula.h"
#include "driver/build.h"
#include "import/survey.h"
#include "slice/slice.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A first build should end while its user waits. */
enum { MAX_DISTINCT_SOURCES = 4096, MAX_STEM_LENGTH = 60, TRIAL_SIZE = 16 };

typedef struct {
    SpCall *call;
    const char *path;
    SpManifest manifest;
    SpShader shader; /* what the entry points share */
    SpSources *sources;
    SpEntryPoints entries;
    SpBuf pinned; /* the axes that were cut to one value */
} Draft;

static const char *relative_path(Draft *draft, const char *path)
{
    SpArena *arena = draft->call->arena;
    return sp_path_relative(arena, sp_path_folder(arena, draft->path), path);
}

static void read_flags(Draft *draft)
{
    SpCall *call = draft->call;
    SpManifest *manifest = &draft->manifest;
    SpStrings folders = {0};
    sp_flag_values(call, "-I", &folders);
    manifest->include_dirs =
        sp_arena_copy(call->arena, folders.items, folders.count * sizeof *folders.items);
    manifest->include_dir_count = folders.count;
    manifest->mounts = sp_call_mounts(call, &manifest->mount_count);
    draft->shader.defines = sp_call_defines(call, &draft->shader.define_count);
    SP_VEC_FREE(folders);
}

/* Leaves the later axes their first value alone, so that `most` permutations remain. */
static void pin_axes(Draft *draft, uint64_t most)
{
    SpAxis *axes = (SpAxis *)draft->shader.axes;
    for (size_t i = 0; i < draft->shader.axis_count; i++) {
        if (axes[i].value_count > most) {
            axes[i].value_count = 1;
            sp_buf_printf(&draft->pinned, "%s%s", draft->pinned.size ? ", " : "", axes[i].name);
        }
        most /= axes[i].value_count;
    }
}

/* Selects the permutations that preprocess. NULL after an error, such as that none does. */
static SpFamily *open_sound(Draft *draft)
{
    SpDiags *diags = &draft->call->diags;
    SpFamily *family = sp_family_open(draft->sources, &draft->shader, NULL, diags);
    if (!family)
        return NULL;
    SpSet sound = sp_minus(family->space, SP_ALL, sp_faults_failed(&family->faults, family->space));
    if (sound != SP_NONE) {
        family->selected = sound;
        return family;
    }
    sp_family_report(family, &family->faults, diags);
    sp_print_remark(draft->call, "no permutation preprocesses, so nothing was written; -I, --mount "
                                 "and -D can give the source what it lacks");
    sp_family_free(family);
    return NULL;
}

static void drop_refused_values(Draft *draft, SpFamily *family)
{
    SpAxis *axes = SP_NEW(draft->call->arena, SpAxis, draft->shader.axis_count);
    for (size_t i = 0; i < draft->shader.axis_count; i++) {
        const SpAxis *all = &draft->shader.axes[i];
        SpDefine *values = SP_NEW(draft->call->arena, SpDefine, all->value_count);
        axes[i] = (SpAxis){.name = all->name, .values = values};
        for (size_t value = 0; value < all->value_count; value++)
            if (sp_set_meets(family->space, family->selected,
                             sp_set_value(family->space, i, value)))
                values[axes[i].value_count++] = all->values[value];
    }
    draft->shader.axes = axes;
}

/* An #error says what the author rules out. Any other fault is left out too, but not silently. */
static void warn_of_faults(Draft *draft, const SpFamily *family)
{
    SP_EACH (fault, family->faults.diags)
        if (fault->severity != SP_WARNING && !sp_starts_with(fault->message, "#error"))
            sp_diag(&draft->call->diags, SP_WARNING, fault->place,
                    "the manifest leaves out the permutations with this fault: %s", fault->message);
}

static void choose_entries(Draft *draft, SpFamily *family)
{
    SpCall *call = draft->call;
    const char *name = sp_flag(call, "--entry"), *stage = sp_flag(call, "--stage");
    SpStage given =
        stage ? (SpStage)sp_flag_choice(call, "--stage", stage, sp_stage_names, SP_STAGE_COUNT)
              : SP_STAGE_COUNT;
    SpEntryPoints found = {0};
    sp_survey_entry_points(family, &found);
    SP_EACH (entry, found) {
        if (name && strcmp(entry->name, name) == 0)
            SP_PUSH(draft->entries, (SpEntryPoint){name, stage ? given : entry->stage});
        else if (!name && entry->stage != SP_STAGE_COUNT && (!stage || entry->stage == given))
            SP_PUSH(draft->entries, *entry);
    }
    SP_VEC_FREE(found);
    if (!draft->entries.count)
        SP_PUSH(draft->entries, (SpEntryPoint){name ? name : "main", given});
    if (draft->entries.items->stage == SP_STAGE_COUNT)
        sp_call_error(call, "cannot tell the entry point and stage of '%s'; give %s--stage STAGE",
                      draft->shader.source, name ? "" : "--entry NAME and ");
}

static bool settle_axes(Draft *draft)
{
    pin_axes(draft, SP_MAX_PERMUTATIONS);
    SpFamily *family = open_sound(draft);
    if (!family)
        return false;
    warn_of_faults(draft, family);
    choose_entries(draft, family);
    drop_refused_values(draft, family);
    sp_family_free(family);
    return !sp_call_failed(draft->call);
}

static const char *name_shader(Draft *draft, const char *entry)
{
    const char *file = sp_path_name(draft->shader.source), *dot = strrchr(file, '.');
    size_t length = dot && dot != file ? (size_t)(dot - file) : strlen(file);
    char *stem = sp_arena_copy(draft->call->arena, file,
                               length < MAX_STEM_LENGTH ? length : MAX_STEM_LENGTH);
    for (char *letter = stem; *letter; letter++)
        if (!isalnum((unsigned char)*letter))
            *letter = '_';
    return draft->entries.count == 1 ? stem
                                     : sp_arena_printf(draft->call->arena, "%s_%s", stem, entry);
}

static void add_string(SpBuf *out, const char *before, const char *text)
{
    cJSON *string = cJSON_CreateString(text);
    char *quoted = cJSON_PrintUnformatted(string);
    sp_buf_printf(out, "%s%s", before, quoted);
    cJSON_free(quoted);
    cJSON_Delete(string);
}

/* People edit this file, so it has an axis on each line, which cJSON's printer would not give. */
static void add_shader(Draft *draft, const SpEntryPoint *entry, const char *requirement, SpBuf *out)
{
    const SpShader *shader = &draft->shader;
    add_string(out, "    {\n      \"name\": ", name_shader(draft, entry->name));
    add_string(out, ",\n      \"source\": ", relative_path(draft, shader->source));
    add_string(out, ",\n      \"entry\": ", entry->name);
    add_string(out, ",\n      \"stage\": ", sp_stage_names[entry->stage]);
    sp_buf_puts(out, ",\n      \"axes\": {");
    for (size_t i = 0; i < shader->axis_count; i++) {
        const SpAxis *axis = &shader->axes[i];
        add_string(out, i ? ",\n        " : "\n        ", axis->name);
        for (size_t value = 0; value < axis->value_count; value++)
            sp_buf_printf(out, "%s%s", value ? ", " : ": [",
                          axis->values[value].text ? axis->values[value].text : "null");
        sp_buf_putc(out, ']');
    }
    sp_buf_puts(out, shader->axis_count ? "\n      }" : "}");
    if (strcmp(requirement, "1") != 0)
        add_string(out, ",\n      \"require\": ", requirement);
    sp_buf_puts(out, "\n    }");
}

static void add_settings(Draft *draft, SpBuf *out)
{
    const SpManifest *manifest = &draft->manifest;
    for (size_t i = 0; i < manifest->include_dir_count; i++)
        add_string(out, i ? ", " : "  \"include_dirs\": [",
                   relative_path(draft, manifest->include_dirs[i]));
    sp_buf_puts(out, manifest->include_dir_count ? "],\n" : "");
    for (size_t i = 0; i < manifest->mount_count; i++) {
        add_string(out, i ? ", " : "  \"mounts\": { ", manifest->mounts[i].prefix);
        add_string(out, ": ", relative_path(draft, manifest->mounts[i].folder));
    }
    sp_buf_puts(out, manifest->mount_count ? " },\n" : "");
    for (size_t i = 0; i < draft->shader.define_count; i++) {
        add_string(out, i ? ", " : "  \"defines\": { ", draft->shader.defines[i].macro);
        add_string(out, ": ", draft->shader.defines[i].text);
    }
    sp_buf_puts(out, draft->shader.define_count ? " },\n" : "");
}

/* The condition under which the source preprocesses and has the entry point. NULL after an error,
 * or if that is too many distinct shaders. */
static const char *find_requirement(Draft *draft, const char *entry)
{
    draft->shader.entry = entry;
    SpFamily *family = open_sound(draft);
    if (!family)
        return NULL;
    SpDiags ignored = {0};
    SpSlice *slice =
        sp_slice_new(family, &(SpSliceOptions){.max_classes = MAX_DISTINCT_SOURCES}, &ignored);
    const char *requirement = NULL;
    if (slice && !slice->classes.count) {
        sp_call_error(draft->call, "'%s' has no function '%s'; name the entry point with --entry",
                      draft->shader.source, entry);
    } else if (slice) {
        SpSet failed = sp_faults_failed(&family->faults, family->space);
        requirement = sp_set_formula(family->space, sp_minus(family->space, SP_ALL, failed), SP_ALL,
                                     draft->call->arena);
    }
    if (slice)
        sp_slice_free(slice);
    sp_diags_free(&ignored);
    sp_family_free(family);
    return requirement;
}

static bool compose(Draft *draft, SpBuf *out)
{
    sp_buf_truncate(out, 0);
    sp_buf_puts(out, "{\n  \"version\": 1,\n");
    add_settings(draft, out);
    sp_buf_puts(out, "  \"shaders\": [\n");
    SP_EACH (entry, draft->entries) {
        const char *requirement = find_requirement(draft, entry->name);
        if (!requirement)
            return false;
        add_shader(draft, entry, requirement, out);
        sp_buf_puts(out, entry == &SP_LAST(draft->entries) ? "\n" : ",\n");
    }
    sp_buf_puts(out, "  ]\n}\n");
    return true;
}

/* Some needs, such as an engine's uniform buffers, show only to the compiler. */
static void try_manifest(Draft *draft)
{
    SpDiags faults = {0};
    SpBuildSummary summary = {0};
    SpBuildOptions options = {.targets = 1U << SP_TARGET_SPIRV,
                              .selection.sample = TRIAL_SIZE,
                              .slicing = sp_call_slice_options(draft->call),
                              .compiling = sp_call_compiler_options(draft->call)};
    SpManifest *manifest = sp_manifest_load(draft->path, &faults);
    if (manifest)
        sp_build(manifest, &options, &summary, &faults);
    SP_EACH (fault, faults)
        if (fault->severity != SP_WARNING)
            sp_diag(&draft->call->diags, SP_WARNING, fault->place,
                    "the manifest needs more work before it builds: %s", fault->message);
    sp_build_summary_free(&summary);
    sp_manifest_free(manifest);
    sp_diags_free(&faults);
}

/* O_EXCL, since a file may have appeared while the source was read. */
static void create_manifest(Draft *draft, const SpBuf *text)
{
    int file = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool is_written = file >= 0 && sp_write_all(file, text->data, text->size);
    if (file >= 0 && close(file) != 0)
        is_written = false;
    if (!is_written) {
        sp_call_error(draft->call, "cannot write '%s': %s", draft->path, sp_file_error(errno));
        if (file >= 0)
            unlink(draft->path);
        return;
    }
    try_manifest(draft);
    if (draft->pinned.size)
        sp_diag(&draft->call->diags, SP_WARNING, (SpPlace){.file = draft->path},
                "to keep the first build small, these axes have one value: %s", draft->pinned.data);
    SpBuf command = {0};
    sp_buf_shell_word(&command, draft->path);
    sp_json_add_string(draft->call->json, "manifest", draft->path);
    sp_print_remark(draft->call, "wrote %s; review it, then run: shaderperm build %s -o out",
                    draft->path, command.data);
    sp_buf_free(&command);
}

static void write_manifest(Draft *draft)
{
    SpDiags *diags = &draft->call->diags;
    if (!sp_survey_axes(draft->sources, &draft->shader, draft->call->arena, diags) ||
        !settle_axes(draft))
        return;
    SpBuf text = {0};
    bool fits = compose(draft, &text);
    if (!fits && !sp_diags_status(diags)) {
        pin_axes(draft, MAX_DISTINCT_SOURCES);
        fits = compose(draft, &text);
    }
    if (!fits && !sp_diags_status(diags))
        sp_call_error(draft->call, "'%s' is too large to survey", draft->shader.source);
    if (fits && !sp_is_utf8(text.data, text.size))
        sp_call_error(draft->call, "a path or a value is not UTF-8, so no manifest can hold it");
    if (!sp_diags_status(diags))
        create_manifest(draft, &text);
    sp_buf_free(&text);
}

static void run(SpCall *call)
{
    const char *source = call->operands.items[0], *path = sp_flag(call, "--output");
    Draft draft = {
        .call = call,
        .path = path ? path : "shaders.json",
        .manifest = {.arena = call->arena, .path = source, .folder = ".", .shader_count = 1},
        .shader = {.name = sp_path_name(source), .source = source, .entry = "main"},
    };
    draft.manifest.shaders = &draft.shader;
    call->hides_conditions = true;
    if (lstat(draft.path, &(struct stat){0}) == 0)
        sp_call_error(call, "'%s' exists already; name another manifest with -o", draft.path);
    read_flags(&draft);
    if (sp_call_failed(call))
        return;
    draft.sources = sp_sources_new(&draft.manifest);
    write_manifest(&draft);
    sp_sources_free(draft.sources);
    SP_VEC_FREE(draft.entries);
    sp_buf_free(&draft.pinned);
}

static const SpFlag flags[] = {
    {"--output", "-o", .value = "FILE", .help = "the manifest to create (default: shaders.json)"},
    {"-I", .value = "DIR", .help = "look for includes in DIR", .repeats = true},
    {"--mount", .value = "PREFIX=DIR", .help = "find a virtual path in DIR", .repeats = true},
    {"-D", .value = "NAME[=VALUE]", .help = "fix a macro, so that it is no axis", .repeats = true},
    {"--entry", .value = "NAME", .help = "the entry point (default: each that is found)"},
    {"--stage", .value = "STAGE", .help = "vertex, pixel, compute, geometry, hull or domain"},
    {0},
};

const SpCommand sp_command_init = {
    .name = "init",
    .summary = "write a first manifest from the macros that a source tests",
    .usage = "FILE [-o FILE] [FLAGS]",
    .description = "Reads FILE and its includes. Each macro that they test but do not derive "
                   "becomes an axis, with the values that the tests tell apart. Each entry point "
                   "becomes a shader, and each #error a \"require\". No file is ever replaced.",
    .operands = {"FILE"},
    .flags = {flags, sp_json_flags},
    .examples = {{"Start from a source", "Water.usf"},
                 {"Start from one with virtual includes",
                  "Water.usf --mount /Engine=Shaders -o water.json"}},
    .run = run,
};

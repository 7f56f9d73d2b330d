#include "import/init.h"

#include "base/file.h"
#include "base/text.h"
#include "cond/formula.h"
#include "driver/build.h"
#include "import/init_text.h"

#include <string.h>

/* A first build should end while its user waits. */
enum { MAX_DISTINCT_SOURCES = 4096, TRIAL_SIZE = 16 };

typedef struct {
    const SpInitOptions *options;
    SpInitResult *result;
    SpDiags *diags;
    SpArena *arena;
    SpShader shader; /* what the entry points share */
    SpSources *sources;
    SpEntryPoints entries;
} Draft;

/* Leaves the later axes their first value alone, so that `most` permutations remain. */
static void pin_axes(Draft *draft, uint64_t most)
{
    SpAxis *axes = (SpAxis *)draft->shader.axes;
    for (size_t i = 0; i < draft->shader.axis_count; i++) {
        if (axes[i].value_count > most) {
            axes[i].value_count = 1;
            sp_buf_printf(&draft->result->pinned, "%s%s", draft->result->pinned.size ? ", " : "",
                          axes[i].name);
        }
        most /= axes[i].value_count;
    }
}

/* Selects the permutations that preprocess. NULL after an error, such as that none does. */
static SpFamily *open_sound(Draft *draft)
{
    SpDiags *diags = draft->diags;
    SpFamily *family = sp_family_open(draft->sources, &draft->shader, NULL, diags);
    if (!family)
        return NULL;
    SpSet sound = sp_minus(family->space, SP_ALL, sp_faults_failed(&family->faults, family->space));
    if (sound != SP_NONE) {
        family->selected = sound;
        return family;
    }
    sp_family_report(family, &family->faults, diags);
    draft->result->never_preprocesses = true;
    sp_family_free(family);
    return NULL;
}

static void drop_refused_values(Draft *draft, SpFamily *family)
{
    SpAxis *axes = SP_NEW(draft->arena, SpAxis, draft->shader.axis_count);
    for (size_t i = 0; i < draft->shader.axis_count; i++) {
        const SpAxis *all = &draft->shader.axes[i];
        SpDefine *values = SP_NEW(draft->arena, SpDefine, all->value_count);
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
            sp_diag(draft->diags, SP_WARNING, fault->place,
                    "the manifest leaves out the permutations with this fault: %s", fault->message);
}

static void choose_entries(Draft *draft, SpFamily *family)
{
    SpStage given = draft->options->stage;
    const char *name = given == SP_STAGE_LIBRARY ? "" : draft->options->entry;
    bool has_stage = given != SP_STAGE_COUNT;
    SpEntryPoints found = {0};
    sp_survey_entry_points(family, draft->arena, &found);
    SP_EACH (entry, found) {
        if (name && strcmp(entry->name, name) == 0)
            SP_PUSH(draft->entries, (SpEntryPoint){name, has_stage ? given : entry->stage});
        else if (!name && entry->stage != SP_STAGE_COUNT && (!has_stage || entry->stage == given))
            SP_PUSH(draft->entries, *entry);
    }
    SP_VEC_FREE(found);
    if (!draft->entries.count)
        SP_PUSH(draft->entries, (SpEntryPoint){name ? name : "main", given});
    if (draft->entries.items->stage == SP_STAGE_COUNT)
        sp_diag(draft->diags, SP_SETUP_ERROR, SP_NOWHERE,
                "cannot tell the entry point and stage of '%s'; give %s--stage STAGE",
                draft->shader.source, name ? "" : "--entry NAME and ");
}

static bool survey_axes(Draft *draft)
{
    draft->shader.axis_count = 0;
    sp_buf_truncate(&draft->result->pinned, 0);
    sp_predefine_macros(&draft->shader, draft->arena);
    if (!sp_survey_axes(draft->sources, &draft->shader, draft->arena, draft->diags))
        return false;
    pin_axes(draft, SP_MAX_PERMUTATIONS);
    return true;
}

/* Sources test the language's macros, so another language can have other axes. */
static bool settle_language(Draft *draft)
{
    const SpCompileOptions *options = &draft->shader.options;
    draft->shader.options.front_end_kind = SP_FRONT_NATIVE;
    draft->shader.options.hlsl_version = HLSL_2021;
    if (!survey_axes(draft))
        return false;
    sp_survey_language(draft->sources, &draft->shader, (SpFixedLanguage){0}, draft->arena);
    return (options->hlsl_version == HLSL_2021 && !options->has_16_bit_types) || survey_axes(draft);
}

static bool settle_axes(Draft *draft)
{
    SpFamily *family = open_sound(draft);
    if (!family)
        return false;
    warn_of_faults(draft, family);
    choose_entries(draft, family);
    drop_refused_values(draft, family);
    sp_family_free(family);
    return sp_diags_status(draft->diags) != SP_SETUP_ERROR;
}

/* The condition under which the source preprocesses and has the entry point. NULL after an error,
 * or if that is too many distinct shaders. */
static const char *find_requirement(Draft *draft, SpEntryPoint entry)
{
    draft->shader.entry = entry.name;
    draft->shader.stage = entry.stage;
    sp_predefine_macros(&draft->shader, draft->arena);
    SpFamily *family = open_sound(draft);
    if (!family)
        return NULL;
    SpDiags ignored = {0};
    SpSlice *slice =
        sp_slice_new(family, &(SpSliceOptions){.max_classes = MAX_DISTINCT_SOURCES}, &ignored);
    const char *requirement = NULL;
    if (slice && !slice->classes.count && entry.stage == SP_STAGE_LIBRARY) {
        sp_diag(draft->diags, SP_SETUP_ERROR, SP_NOWHERE,
                "'%s' is no library: no function has an attribute such as [shader(\"miss\")]",
                draft->shader.source);
    } else if (slice && !slice->classes.count) {
        sp_diag(draft->diags, SP_SETUP_ERROR, SP_NOWHERE,
                "'%s' has no function '%s'; name the entry point with --entry",
                draft->shader.source, entry.name);
    } else if (slice) {
        SpSet failed = sp_faults_failed(&family->faults, family->space);
        requirement = sp_set_formula(family->space, sp_minus(family->space, SP_ALL, failed), SP_ALL,
                                     draft->arena);
    }
    if (slice)
        sp_slice_free(slice);
    sp_diags_free(&ignored);
    sp_family_free(family);
    return requirement;
}

static bool compose(Draft *draft)
{
    const char **requirements = SP_NEW(draft->arena, const char *, draft->entries.count);
    for (size_t i = 0; i < draft->entries.count; i++) {
        requirements[i] = find_requirement(draft, draft->entries.items[i]);
        if (!requirements[i])
            return false;
    }
    sp_init_text(draft->options, &draft->shader, &draft->entries, requirements,
                 &draft->result->text);
    return true;
}

static void compose_within_limit(Draft *draft)
{
    SpDiags *diags = draft->diags;
    bool fits = compose(draft);
    if (!fits && !sp_diags_status(diags)) {
        pin_axes(draft, MAX_DISTINCT_SOURCES);
        fits = compose(draft);
    }
    if (!fits && !sp_diags_status(diags))
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE, "'%s' is too large to survey",
                draft->shader.source);
    if (fits && !sp_is_utf8(draft->result->text.data, draft->result->text.size))
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE,
                "a path or a value is not UTF-8, so no manifest can hold it");
}

bool sp_init(const SpInitOptions *options, SpInitResult *result, SpDiags *diags)
{
    Draft draft = {options, result, diags, sp_arena_new(),
                   .shader = {.name = sp_path_name(options->source),
                              .source = options->source,
                              .entry = "main",
                              .stage = options->stage,
                              .options = sp_default_options(),
                              .defines = options->defines,
                              .define_count = options->define_count}};
    SpManifest manifest = {
        .arena = draft.arena,
        .path = options->source,
        .folder = ".",
        .include_dirs = options->include_dirs.items,
        .include_dir_count = options->include_dirs.count,
        .mounts = options->mounts,
        .mount_count = options->mount_count,
        .shaders = &draft.shader,
        .shader_count = 1,
    };
    draft.sources = sp_sources_new(&manifest);
    if (settle_language(&draft) && settle_axes(&draft))
        compose_within_limit(&draft);
    sp_sources_free(draft.sources);
    SP_VEC_FREE(draft.entries);
    sp_arena_free(draft.arena);
    return !sp_diags_status(diags);
}

void sp_init_try(const char *path, const SpSliceOptions *slicing,
                 const SpCompilerOptions *compiling, SpDiags *diags)
{
    SpDiags faults = {0};
    SpBuildSummary summary = {0};
    SpBuildOptions options = {.targets = 1U << SP_TARGET_SPIRV,
                              .selection.sample = TRIAL_SIZE,
                              .slicing = *slicing,
                              .compiling = *compiling};
    SpManifest *manifest = sp_manifest_load(path, &faults);
    if (manifest)
        sp_build(manifest, &options, &summary, &faults);
    SP_EACH (fault, faults)
        if (fault->severity != SP_WARNING)
            sp_diag(diags, SP_WARNING, fault->place,
                    "the manifest needs more work before it builds: %s", fault->message);
    sp_build_summary_free(&summary);
    sp_manifest_free(manifest);
    sp_diags_free(&faults);
}

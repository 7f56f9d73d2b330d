/* Opens a family: preprocesses its source, then works out which permutations are valid. */
#include "pp/conditions.h"

#include "base/file.h"
#include "cond/formula.h"
#include "cond/point.h"

#include <string.h>

enum { LONGEST_READABLE_FORMULA = 300 };

static const SpFile *find_source(SpSources *sources, const SpShader *shader, SpDiags *diags)
{
    bool wrong_case;
    const SpFile *file =
        sp_sources_find(sources, sources->manifest->folder, shader->source, &wrong_case);
    if (file && !file->error) {
        const SpFile *part = shader->pass ? sp_sources_pass(sources, file, shader->pass) : file;
        if (!part)
            sp_diag(diags, SP_SETUP_ERROR, shader->source_place,
                    "%s has no pass '%s' with a program", file->path, shader->pass);
        return part;
    }
    if (file) {
        sp_diag(diags, SP_SETUP_ERROR, shader->source_place, "cannot read %s: %s", file->path,
                file->error);
    } else {
        const char *tried = sp_sources_explain_miss(sources, sources->manifest->folder,
                                                    shader->source, sp_diags_arena(diags));
        sp_diag(diags, SP_SETUP_ERROR, shader->source_place, "cannot find source file '%s'; %s",
                shader->source, tried);
    }
    return NULL;
}

bool sp_family_is_within_limits(const SpFamily *family, SpDiags *diags)
{
    const char *problem = NULL;
    if (sp_space_overflowed(family->space))
        problem = "its conditions are past the limit of the decision diagram; it helps to list "
                  "axes that are tested together next to each other";
    else if (family->state->gave_up)
        problem =
            "preprocessing it is past the limit of 256 million tokens handled, or 32 million kept";
    if (problem)
        sp_diag(diags, SP_SETUP_ERROR, family->shader->place, "%s is too large: %s",
                family->shader->source, problem);
    return !problem;
}

SpFamily *sp_family_preprocess(SpSources *sources, const SpShader *shader,
                               const SpFamilyOptions *options, SpDiags *diags)
{
    const SpFile *source = find_source(sources, shader, diags);
    if (!source)
        return NULL;
    SpArena *arena = sp_arena_new();
    SpFamily *family = SP_NEW(arena, SpFamily, 1);
    SpPreprocessor *pp = SP_NEW(arena, SpPreprocessor, 1);
    SpSpace *space = sp_space_new(shader->axes, shader->axis_count);
    SpSet all = options->point ? sp_set_point(space, options->point) : SP_ALL;
    *family = (SpFamily){sources->manifest, shader,     &sources->atoms, space, arena,
                         .valid = all,      .state = pp};
    *pp = (SpPreprocessor){family,
                           sources,
                           &sources->atoms,
                           space,
                           &family->faults,
                           .text = {.pp = pp, .out = &family->tokens},
                           .records_events = options->record_events};

    sp_macros_seed(pp, all);
    sp_uniforms_declare(pp, all);
    sp_pp_use_file(pp, source, all);
    if (shader->prelude_count)
        sp_pp_read_file(pp, sp_sources_prelude(sources, shader), (SpToken){.when = all});
    sp_pp_read_file(pp, source, (SpToken){.when = all});
    sp_expander_finish(&pp->text);
    sp_uniforms_join(pp);
    if (sp_family_is_within_limits(family, diags))
        return family;
    sp_family_free(family);
    return NULL;
}

/* Each constraint is read where those before it hold, as with &&. */
static bool apply_requirements(SpFamily *family, bool may_leave_nothing, SpDiags *diags)
{
    const SpShader *shader = family->shader;
    for (size_t i = 0; i < shader->requirement_count; i++) {
        SpCondition requirement = shader->requirements[i];
        SpSet before = family->valid;
        if (!sp_condition_read(family, requirement, before, &family->valid, diags))
            return false;
        if (family->valid || may_leave_nothing)
            continue;
        /* A missing header is the likelier cause, and gets reported if its permutations stay. */
        if (!sp_minus(family->space, before, family->state->broken)) {
            family->valid = before;
            continue;
        }
        sp_diag(diags, SP_SETUP_ERROR, requirement.place,
                "shader '%s' has no valid permutation: require \"%s\" leaves nothing%s",
                shader->name, requirement.text,
                i ? ", together with the constraints before it" : "");
        return false;
    }
    if (sp_set_count(family->space, family->valid) <= SP_MAX_PERMUTATIONS)
        return true;
    sp_diag(diags, SP_SETUP_ERROR, shader->place,
            "shader '%s' has more than the limit of 2^53 valid permutations", shader->name);
    return false;
}

SpFamily *sp_family_open(SpSources *sources, const SpShader *shader, const SpFamilyOptions *options,
                         SpDiags *diags)
{
    const SpFamilyOptions given = options ? *options : (SpFamilyOptions){0};
    SpFamily *family = sp_family_preprocess(sources, shader, &given, diags);
    if (family && apply_requirements(family, given.point != NULL, diags) &&
        sp_family_condition(family, (SpCondition){given.only, SP_NOWHERE}, &family->selected,
                            diags)) {
        family->state->asked = family->selected;
        return family;
    }
    sp_family_free(family);
    return NULL;
}

void sp_family_free(SpFamily *family)
{
    if (!family)
        return;
    SpPreprocessor *pp = family->state;
    sp_macros_free(pp);
    sp_map_free(&pp->once);
    sp_map_free(&pp->file_uses);
    SP_VEC_FREE(pp->counter);
    SP_VEC_FREE(pp->hints);
    SP_VEC_FREE(pp->events);
    SP_VEC_FREE(family->tokens);
    SP_VEC_FREE(family->files);
    sp_faults_free(&family->faults);
    sp_space_free(family->space);
    sp_arena_free(family->arena);
}

/* A sample is scattered points, which no short formula covers. Then the condition only tells the
 * permutations of the sample apart. */
static const char *describe_set(SpFamily *family, SpSet when, SpArena *arena)
{
    SpSet left_out = sp_minus(family->space, family->state->asked, family->selected);
    const char *formula = sp_set_formula(family->space, when, family->valid, arena);
    if (!left_out || strlen(formula) <= LONGEST_READABLE_FORMULA)
        return formula;
    return sp_set_formula(family->space, when, sp_minus(family->space, family->valid, left_out),
                          arena);
}

void sp_family_describe(SpFamily *family, SpSet when, SpDiags *diags, SpDiag *diag)
{
    const SpShader *shader = family->shader;
    SpArena *arena = sp_diags_arena(diags);
    when = sp_and(family->space, when, family->selected);
    diag->shader = shader->name ? sp_arena_strdup(arena, shader->name) : NULL;
    diag->condition = describe_set(family, when, arena);
    diag->count = sp_set_count(family->space, when);
    diag->total = sp_set_count(family->space, family->selected);

    SpChoice *point = SP_NEW(arena, SpChoice, shader->axis_count);
    SpDefine *example = SP_NEW(arena, SpDefine, shader->axis_count);
    sp_set_first(family->space, when, point);
    diag->example = example;
    diag->example_count = sp_point_defines(shader->axes, shader->axis_count, point, example);
    for (size_t i = 0; i < diag->example_count; i++)
        example[i] = (SpDefine){sp_arena_strdup(arena, example[i].macro),
                                sp_arena_strdup(arena, example[i].text)};
}

void sp_family_report(SpFamily *family, const SpFaults *faults, SpDiags *diags)
{
    for (size_t i = 0; i < faults->when.count; i++) {
        SpSet when = sp_and(family->space, faults->when.items[i], family->selected);
        if (when)
            sp_family_describe(
                family, when, diags,
                sp_pp_copy_with_hint(family->state, &faults->diags.items[i], when, diags));
    }
}

const SpEvent *sp_family_events(const SpFamily *family, size_t *count)
{
    *count = family->state->events.count;
    return family->state->events.items;
}

const SpMeaning *sp_family_meanings(const SpFamily *family, SpAtom name, size_t *count)
{
    const SpMacro *macro = sp_macro_find(family->state, name);
    *count = macro ? macro->meanings.count : 0;
    return macro ? macro->meanings.items : NULL;
}

/* Opens a family: preprocesses its source, then works out which permutations are valid. */
#include "pp/conditions.h"

#include "base/file.h"
#include "cond/formula.h"
#include "cond/point.h"
#include "cond/sample.h"
#include "pp/axis_order.h"

#include <string.h>

enum { LONGEST_READABLE_FORMULA = 300, MOST_AXES_BLAMED = 8, FEW_NODES = 1 << 14 };

static const SpFile *find_source(SpSources *sources, const SpShader *shader, SpDiags *diags)
{
    const SpFile *file = sp_sources_find(sources, sources->manifest->folder, shader->source).file;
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

static void warn_of_rival_source(SpFamily *family, SpSources *sources)
{
    const SpShader *shader = family->shader;
    SpFound found = sp_sources_find(sources, sources->manifest->folder, shader->source);
    if (found.rival)
        sp_fault(&family->faults, family->space, family->valid, SP_WARNING, shader->source_place,
                 SP_RIVAL_WARNING, shader->source, found.file->path, found.rival);
}

static void note_busiest_axes(const SpFamily *family, SpDiags *diags, SpDiag *error)
{
    const SpShader *shader = family->shader;
    size_t sizes[SP_MAX_AXES];
    SpBuf names = {0};
    sp_space_size_by_axis(family->space, sizes);
    for (size_t named = 0; named < MOST_AXES_BLAMED && named < shader->axis_count; named++) {
        size_t busiest = 0;
        for (size_t axis = 1; axis < shader->axis_count; axis++)
            busiest = sizes[axis] > sizes[busiest] ? axis : busiest;
        if (sizes[busiest])
            sp_buf_printf(&names, "%s%s", named ? ", " : "", shader->axes[busiest].name);
        sizes[busiest] = 0;
    }
    sp_diag_note(diags, error, shader->place, "it is widest at the axes %s", sp_buf_text(&names));
    sp_diag_note(diags, error, shader->place,
                 "%smove some of those axes into \"defines\", with a shader for each value",
                 family->selected ? "take a part with --only, --sample or --used, or " : "");
    sp_buf_free(&names);
}

bool sp_family_is_within_limits(const SpFamily *family, SpDiags *diags)
{
    bool overflowed = sp_space_overflowed(family->space);
    if (!overflowed && !family->state->gave_up)
        return true;
    SpDiag *error = sp_diag(diags, SP_SETUP_ERROR, family->shader->place, "%s is too large: %s",
                            family->shader->source,
                            overflowed ? "its conditions are past the limit of the decision diagram"
                                       : "preprocessing it is past the limit of 256 million tokens "
                                         "handled, or 32 million kept");
    if (overflowed)
        note_busiest_axes(family, diags, error);
    return false;
}

static void divide_by_options(SpFamily *family, SpSet all)
{
    SpSpace *space = family->space;
    SP_ARENA_PUSH(family->arena, family->option_parts, all);
    SP_EACH (rule, family->shader->option_rules) {
        SpSet holds = SP_NONE;
        for (size_t i = 0; i < family->shader->axes[rule->axis].value_count; i++)
            if (rule->holds[i])
                holds = sp_or(space, holds, sp_set_value(space, rule->axis, i));
        for (size_t i = family->option_parts.count; i--;) {
            SpSet part = family->option_parts.items[i], inside = sp_and(space, part, holds);
            if (!inside || inside == part)
                continue;
            family->option_parts.items[i] = sp_minus(space, part, holds);
            SP_ARENA_PUSH(family->arena, family->option_parts, inside);
        }
    }
}

SpCompileOptions sp_family_options(const SpFamily *family, SpSet set)
{
    SpChoice point[SP_MAX_AXES];
    return family->shader->option_rules.count && sp_set_first(family->space, set, point)
               ? sp_options_at(family->shader, point)
               : family->shader->options;
}

/* Takes the space. The family may be past a limit. */
static SpFamily *read_source(SpSources *sources, const SpShader *shader, const SpFile *source,
                             const SpFamilyOptions *options, SpSpace *space)
{
    SpArena *arena = sp_arena_new();
    SpFamily *family = SP_NEW(arena, SpFamily, 1);
    SpPreprocessor *pp = SP_NEW(arena, SpPreprocessor, 1);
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

    warn_of_rival_source(family, sources);
    divide_by_options(family, all);
    sp_macros_seed(pp, all);
    sp_uniforms_declare(pp, all);
    sp_pp_use_file(pp, source, all);
    if (shader->prelude_count)
        sp_pp_read_file(pp, sp_sources_prelude(sources, shader), (SpToken){.when = all});
    sp_pp_read_file(pp, source, (SpToken){.when = all});
    sp_expander_finish(&pp->text);
    sp_uniforms_join(pp);
    pp->unreadable = sp_faults_failed(&family->faults, space);
    return family;
}

/* The order is a guess, so it stays only if preprocessing has not suffered from it. */
static SpFamily *try_better_order(SpFamily *listed, const SpFile *source,
                                  const SpFamilyOptions *options)
{
    const SpShader *shader = listed->shader;
    uint32_t order[SP_MAX_AXES];
    if (!sp_choose_axis_order(listed, order))
        return listed;
    SpFamily *ordered = read_source(listed->state->sources, shader, source, options,
                                    sp_space_new_in_order(shader->axes, shader->axis_count, order));
    bool is_better =
        !sp_space_overflowed(ordered->space) &&
        (sp_space_overflowed(listed->space) ||
         sp_space_size(ordered->space) <= 2 * sp_space_size(listed->space) + FEW_NODES);
    sp_family_free(is_better ? listed : ordered);
    return is_better ? ordered : listed;
}

SpFamily *sp_family_preprocess(SpSources *sources, const SpShader *shader,
                               const SpFamilyOptions *options, SpDiags *diags)
{
    const SpFile *source = find_source(sources, shader, diags);
    if (!source)
        return NULL;
    SpFamily *family = read_source(sources, shader, source, options,
                                   sp_space_new(shader->axes, shader->axis_count));
    if (!options->point && !sp_os_variable("SHADERPERM_KEEP_AXIS_ORDER"))
        family = try_better_order(family, source, options);
    if (sp_family_is_within_limits(family, diags))
        return family;
    sp_family_free(family);
    return NULL;
}

static SpSet find_listed(const SpFamily *family)
{
    const SpShader *shader = family->shader;
    SpSet listed = shader->listed.count ? SP_NONE : SP_ALL;
    SP_EACH (point, shader->listed) {
        SpSet one = SP_ALL;
        for (size_t axis = shader->axis_count; axis--;)
            if ((*point)[axis] != SP_ANY_CHOICE)
                one = sp_and(family->space, one, sp_set_value(family->space, axis, (*point)[axis]));
        listed = sp_or(family->space, listed, one);
    }
    return listed;
}

/* Each constraint is read where those before it hold, as with &&. */
static bool apply_requirements(SpFamily *family, bool may_leave_nothing, SpDiags *diags)
{
    const SpShader *shader = family->shader;
    family->valid = sp_and(family->space, family->valid, find_listed(family));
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

SpSources *sp_family_sources(const SpFamily *family)
{
    return family->state->sources;
}

SpSet sp_family_unreadable(const SpFamily *family)
{
    return family->state->unreadable;
}

bool sp_family_is_whole(const SpFamily *family)
{
    SpSet read = SP_NONE;
    SP_EACH (part, family->option_parts)
        read = sp_or(family->space, read, *part);
    return read == SP_ALL;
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

/* A sample or a list is scattered points, which no short formula covers. Then the condition only
 * tells those apart. */
static const char *describe_set(SpFamily *family, SpSet when, SpArena *arena)
{
    if (family->is_sample) {
        SpSet care = family->selected;
        sp_sample_widen(family->space, &when, &care);
        return sp_set_formula(family->space, when, care, arena);
    }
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
    diag->is_sample = family->is_sample;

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

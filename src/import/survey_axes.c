/* A test inside a branch shows only once some permutation takes the branch. So the source is read
 * again and again, with the macros found so far as axes. What is known only grows, and is bounded
 * by the text, so this ends. */
#include "import/survey.h"

#include "base/text.h"
#include "cond/point.h"
#include "pp/events.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_ROUNDS = 64, MAX_VALUES = 64 };

typedef struct {
    SpAtom name;
    bool presence_is_tested, value_is_tested, is_compared, is_switch;
    bool is_derived; /* the source defines it, other than as a default */
    bool has_default, default_is_number;
    int64_t default_value;
    bool has_else; /* a chain of == tests ends in #else */
    SP_VEC(int64_t) values;
} Macro;

typedef struct {
    SP_VEC(Macro) macros;
    SpMap by_name; /* 1 + an index in `macros` */
    SpFamily *family;
    const SpEvent *events;
} Survey;

/* Valid until the next call. */
static Macro *macro_named(Survey *survey, SpAtom name)
{
    if (!sp_map_get(&survey->by_name, sp_key(name, 0))) {
        SP_PUSH(survey->macros, (Macro){.name = name});
        sp_map_put(&survey->by_name, sp_key(name, 0), survey->macros.count);
    }
    return &survey->macros.items[sp_map_get(&survey->by_name, sp_key(name, 0)) - 1];
}

static const char *text_of(const Survey *survey, const SpToken *token)
{
    return sp_atom_text(survey->family->atoms, token->text);
}

static bool has_value(const Macro *macro, int64_t value)
{
    SP_EACH (known, macro->values)
        if (*known == value)
            return true;
    return false;
}

static void add_value(Macro *macro, int64_t value)
{
    if (macro->values.count < MAX_VALUES && !has_value(macro, value))
        SP_PUSH(macro->values, value);
}

/* True for a literal, or a macro of the source's with one value everywhere, that fits 32 bits. */
static bool read_constant(Survey *survey, const SpToken *token, int64_t *value)
{
    size_t count = 0;
    const SpMeaning *meaning = token->kind == SP_TOKEN_NAME
                                   ? sp_family_meanings(survey->family, token->text, &count)
                                   : NULL;
    if (count == 1 && meaning->definition->origin != SP_FROM_AXIS) {
        const SpDefinition *definition = meaning->definition;
        bool is_bracketed =
            definition->body_count == 3 && definition->body->text == SP_ATOM_OPEN_PAREN;
        if (definition->body_count == 1 || is_bracketed)
            token = &definition->body[is_bracketed];
    }
    return sp_value_as_integer(text_of(survey, token), value) && *value >= INT32_MIN &&
           *value <= UINT32_MAX;
}

/* Adds the values on both sides of `macro OPERATION bound`. */
static void learn_comparison(Macro *macro, SpAtom operation, int64_t bound, bool is_mirrored)
{
    bool splits_above = operation == SP_ATOM_GREATER || operation == SP_ATOM_LESS_EQUAL;
    bool splits_below = operation == SP_ATOM_LESS || operation == SP_ATOM_GREATER_EQUAL;
    macro->is_compared = true;
    add_value(macro, bound);
    if (splits_above || splits_below)
        add_value(macro, splits_above != is_mirrored ? bound + 1 : bound - 1);
}

/* Returns the last macro that was tested with ==, or 0. */
static SpAtom learn_comparisons(Survey *survey, const SpToken *tokens, size_t count)
{
    SpAtom equated = 0;
    for (size_t i = 1; i + 1 < count; i++) {
        SpAtom operation = tokens[i].text;
        if (operation < SP_ATOM_LESS || operation > SP_ATOM_BIT_AND)
            continue;
        bool is_negative = tokens[i + 1].text == SP_ATOM_MINUS && i + 2 < count;
        const SpToken *left = &tokens[i - 1], *right = &tokens[i + 1 + is_negative];
        int64_t bound;
        bool is_mirrored = !read_constant(survey, right, &bound);
        const SpToken *name = is_mirrored ? right : left;
        if (name->kind != SP_TOKEN_NAME || (is_mirrored && !read_constant(survey, left, &bound)))
            continue;
        learn_comparison(macro_named(survey, name->text), operation, is_negative ? -bound : bound,
                         is_mirrored);
        if (operation == SP_ATOM_EQUAL)
            equated = name->text;
    }
    return equated;
}

static bool takes_truth(SpAtom text)
{
    return text == SP_ATOM_AND || text == SP_ATOM_OR || text == SP_ATOM_NOT;
}

/* A name that is a whole operand of a condition is a switch, however else it is compared. */
static void learn_switches(Survey *survey, const SpToken *tokens, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (tokens[i].kind == SP_TOKEN_NAME && (!i || takes_truth(tokens[i - 1].text)) &&
            (i + 1 == count || takes_truth(tokens[i + 1].text)))
            macro_named(survey, tokens[i].text)->is_switch = true;
}

/* Whether the branch is `#ifndef NAME`, or `#if !defined(NAME)` with or without brackets. */
static bool tests_absence(const Survey *survey, const SpEvent *branch, SpAtom name)
{
    if (branch->kind != SP_EVENT_BRANCH || !branch->operand_count)
        return false;
    const SpToken *operands = branch->operands;
    if (strcmp(text_of(survey, &branch->token), "ifndef") == 0)
        return operands->text == name;
    return (branch->operand_count == 3 || branch->operand_count == 5) &&
           operands[0].text == SP_ATOM_NOT && operands[1].text == SP_ATOM_DEFINED &&
           operands[branch->operand_count == 3 ? 2 : 3].text == name;
}

static void learn_definition(Survey *survey, const SpEvent *event)
{
    const SpDefinition *definition = event->definition;
    SpAtom name = event->token.text;
    uint32_t branch = event->branch;
    while (branch && !tests_absence(survey, &survey->events[branch - 1], name))
        branch = survey->events[branch - 1].branch;
    int64_t value = 0;
    bool is_number = branch == event->branch && definition->body_count == 1 &&
                     read_constant(survey, definition->body, &value);
    /* "#undef FOG" and "#define FOG 0" in a branch overrule an input; they do not make it one. */
    bool overrules = event->branch && event > survey->events && event[-1].kind == SP_EVENT_UNDEF &&
                     event[-1].token.text == name;
    Macro *macro = macro_named(survey, name);
    if (branch && definition->body_count && !definition->function_like) {
        macro->has_default = true;
        macro->default_is_number = is_number;
        macro->default_value = value;
    } else if (!overrules) {
        macro->is_derived = true;
    }
}

static void learn_from_events(Survey *survey)
{
    size_t count;
    SpMap equated_by_end = {0}; /* a branch's file and last line, to the macro that it tests */
    survey->events = sp_family_events(survey->family, &count);
    for (size_t i = 0; i < count; i++) {
        const SpEvent *event = &survey->events[i];
        const SpToken *token = &event->token;
        if (event->kind == SP_EVENT_DEFINED) {
            macro_named(survey, token->text)->presence_is_tested = true;
        } else if (event->kind == SP_EVENT_VALUE) {
            macro_named(survey, token->text)->value_is_tested = true;
        } else if (event->kind == SP_EVENT_DEFINE && event->definition->origin == SP_FROM_SOURCE) {
            learn_definition(survey, event);
            learn_comparisons(survey, event->definition->body, event->definition->body_count);
        } else if (event->kind == SP_EVENT_DEFINE && event->definition->origin != SP_FROM_AXIS) {
            macro_named(survey, token->text)->is_derived = true;
        } else if (event->kind == SP_EVENT_BRANCH) {
            SpAtom equated = learn_comparisons(survey, event->operands, event->operand_count);
            SpAtom before = (SpAtom)sp_map_get(&equated_by_end, sp_key(token->file, token->line));
            if (sp_ends_with(text_of(survey, token), "if"))
                learn_switches(survey, event->operands, event->operand_count);
            if (equated)
                sp_map_put(&equated_by_end, sp_key(token->file, event->end_line), equated);
            if (before && strcmp(text_of(survey, token), "else") == 0)
                macro_named(survey, before)->has_else = true;
        }
    }
    sp_map_free(&equated_by_end);
}

/* A macro with a default is always defined, so only its value can matter. Names with two leading
 * underscores are a compiler's. */
static bool is_axis(const Survey *survey, const Macro *macro)
{
    const char *name = sp_atom_text(survey->family->atoms, macro->name);
    return !macro->is_derived && !sp_starts_with(name, "__") && strcmp(name, "defined") != 0 &&
           strcmp(name, "true") != 0 && strcmp(name, "false") != 0 &&
           (macro->value_is_tested || (macro->presence_is_tested && !macro->has_default));
}

static int compare_values(const void *a, const void *b)
{
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

/* The integers that the axis takes, in order; the caller frees their `values`. */
static Macro complete_values(const Macro *macro)
{
    Macro all = {0};
    SP_EACH (value, macro->values)
        add_value(&all, *value);
    int64_t other = 0;
    while (has_value(&all, other))
        other++;
    if (macro->has_else || all.values.count == 1)
        add_value(&all, other);
    bool is_switch = macro->is_switch || !macro->is_compared;
    if (is_switch)
        add_value(&all, 1);
    if (macro->value_is_tested && (is_switch || !macro->has_default))
        add_value(&all, 0);
    if (macro->default_is_number)
        add_value(&all, macro->default_value);
    SP_SORT(all.values, compare_values);
    return all;
}

static SpDefine define_as(const char *name, int64_t value, SpArena *arena)
{
    return (SpDefine){name, sp_arena_printf(arena, "%" PRId64, value)};
}

/* The first value is what the source takes when it is told nothing. A probe always has null, so
 * that it meets the source's defaults. */
static SpAxis make_axis(const Survey *survey, const Macro *macro, bool is_probe, SpArena *arena)
{
    const char *name = sp_arena_strdup(arena, sp_atom_text(survey->family->atoms, macro->name));
    Macro all = complete_values(macro);
    SpDefine *values = SP_NEW(arena, SpDefine, all.values.count + 2);
    bool starts_null = is_probe || (macro->presence_is_tested && !macro->default_is_number);
    int64_t first = macro->default_is_number ? macro->default_value : 0;
    if (!starts_null)
        values[0] = define_as(name, first, arena);
    uint32_t count = 1;
    SP_EACH (value, all.values)
        if (starts_null || *value != first)
            values[count++] = define_as(name, *value, arena);
    SP_VEC_FREE(all.values);
    return (SpAxis){name, false, values, count};
}

/* Returns a hash of the axes. Past the limit on permutations, those of a probe keep one value:
 * the last, which opens more branches. */
static SpHash make_axes(const Survey *survey, bool is_probe, SpShader *shader, SpArena *arena)
{
    SpAxis *axes = SP_NEW(arena, SpAxis, survey->macros.count);
    SpHash key = {0};
    uint64_t permutations = 1;
    shader->axes = axes;
    shader->axis_count = 0;
    SP_EACH (macro, survey->macros) {
        if (!is_axis(survey, macro) || shader->axis_count == SP_MAX_AXES)
            continue;
        SpAxis axis = make_axis(survey, macro, is_probe, arena);
        key = sp_hash_field(key, axis.name, &axis.value_count, sizeof axis.value_count);
        if (is_probe && permutations > SP_MAX_PERMUTATIONS / axis.value_count) {
            axis.values += axis.value_count - 1;
            axis.value_count = 1;
        }
        permutations *= is_probe ? axis.value_count : 1;
        axes[shader->axis_count++] = axis;
    }
    return key;
}

bool sp_survey_axes(SpSources *sources, SpShader *shader, SpArena *arena, SpDiags *diags)
{
    Survey survey = {0};
    SpShader probe = *shader;
    SpHash known = {0};
    bool is_done = false;
    for (int round = 1; !is_done; round++) {
        SpShader read = probe;
        survey.family =
            sp_family_open(sources, &read, &(SpFamilyOptions){.record_events = true}, diags);
        if (!survey.family)
            break;
        learn_from_events(&survey);
        SpHash before = known;
        known = make_axes(&survey, true, &probe, arena);
        is_done = sp_hash_equal(known, before) || round == MAX_ROUNDS;
        if (is_done)
            make_axes(&survey, false, shader, arena);
        sp_family_free(survey.family);
    }
    SP_EACH (macro, survey.macros)
        SP_VEC_FREE(macro->values);
    SP_VEC_FREE(survey.macros);
    sp_map_free(&survey.by_name);
    return is_done;
}

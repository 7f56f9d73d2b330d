/* The rules that follow from the order of definitions, tests and includes. */
#include "lint/linter.h"

#include "cond/point.h"

static bool is_question(const SpEvent *event)
{
    return event->kind == SP_EVENT_DEFINED || event->kind == SP_EVENT_VALUE;
}

static bool is_zero(const SpLintJob *job, const SpDefinition *definition)
{
    int64_t value;
    return definition->body_count == 1 &&
           sp_value_as_integer(sp_lint_text(job, definition->body->text), &value) && !value;
}

/* Whether the event lies in some branch of the group that `test` belongs to. */
static bool is_decided_by(const SpHistory *history, const SpEvent *event, const SpEvent *test)
{
    while ((event = sp_enclosing(history, event)))
        for (const SpEvent *branch = event; branch; branch = sp_ties(history, branch)->previous)
            if (branch == test)
                return true;
    return false;
}

static bool is_early_on_purpose(const SpLintJob *job, const SpEvent *use, const SpEvent *change)
{
    const SpHistory *history = &job->history;
    const SpEvent *around = sp_enclosing(history, change), *test = sp_ties(history, use)->test;
    bool is_guarded = around && around->kind == SP_EVENT_BRANCH;
    if (use->kind == SP_EVENT_VALUE)
        return is_zero(job, change->definition);
    /* Until its default is given, a macro is defined just where the caller chose a value. */
    bool is_default =
        is_guarded && sp_find_token(around->operands, around->operand_count, use->token.text);
    return (is_default && (use->subset || is_zero(job, change->definition))) ||
           (is_guarded && sp_is_include_guard(history, around)) ||
           sp_branch_is_assertion(history, test);
}

static void report_early_use(SpLintJob *job, const SpEvent *use, const SpEvent *change, SpSet when)
{
    const char *name = sp_lint_text(job, use->token.text);
    SpFinding finding = {SP_LINT_USED_BEFORE_DEFINED, sp_lint_place(job, &use->token),
                         use->token.text, when,
                         .looks_deliberate = is_early_on_purpose(job, use, change)};
    SpDiag *diag =
        sp_lint_report(job, finding, "'%s' is tested before it is defined, so it counts as %s",
                       name, use->kind == SP_EVENT_VALUE ? "0" : "undefined");
    if (diag)
        sp_diag_note(&job->findings.diags, diag, sp_lint_place(job, &change->token),
                     "it is defined here");
}

/* A name that has had an #undef is a parameter of some header, which is set anew for each use. */
static void check_order(SpLintJob *job, const SpEvent *use)
{
    const SpHistory *history = &job->history;
    const SpEvent *test = sp_ties(history, use)->test;
    SpSet open = sp_minus(job->space, use->token.when, use->subset);
    SP_EACH_CHANGE(change, history, use->token.text)
    {
        if (!open)
            break;
        SpSet when = sp_and(job->space, open, change->token.when);
        if (when && change > use && change->kind == SP_EVENT_DEFINE &&
            !is_decided_by(history, change, test))
            report_early_use(job, use, change, when);
        open = sp_minus(job->space, open, when);
    }
}

void sp_lint_early_uses(SpLintJob *job)
{
    const SpHistory *history = &job->history;
    for (const SpEvent *event = history->events; event < history->end; event++)
        if (is_question(event) && event->subset != event->token.when &&
            sp_ties(history, event)->test &&
            (event->kind == SP_EVENT_VALUE || !sp_test_also_has(history, event, SP_EVENT_VALUE)))
            check_order(job, event);
}

typedef struct {
    SpSet zero, other;
} Truth;

/* Values are known after the last line, so this leaves out where the macro changes again. */
static Truth find_truth(SpLintJob *job, const SpEvent *question)
{
    SpSet steady = sp_and(job->space, question->token.when, job->judged);
    SP_EACH_CHANGE(change, &job->history, question->token.text)
    if (change > question)
        steady = sp_minus(job->space, steady, change->token.when);
    SpIfValues values = {0};
    SpSet zero = SP_NONE;
    if (steady)
        sp_integer_values(&job->history, question->token.text, steady, &values);
    SP_EACH (value, values)
        if (!value->bits)
            zero = sp_or(job->space, zero, value->when);
    SP_VEC_FREE(values);
    return (Truth){zero, sp_minus(job->space, steady, zero)};
}

static SpHash question_key(const SpEvent *event)
{
    return sp_key((uint64_t)event->token.file << 32 | event->token.line, event->token.text);
}

/* `numbers` holds the names whose text goes into the shader, such as a register's number. */
static void check_ifdef(SpLintJob *job, const SpEvent *event, const SpMap *numbers)
{
    const SpHistory *history = &job->history;
    const SpEvent *test = sp_ties(history, event)->test;
    SpAtom name = event->token.text;
    if (!test || sp_test_also_has(history, event, SP_EVENT_VALUE) ||
        sp_group_minds(history, test, name))
        return;
    Truth truth = find_truth(job, event);
    SpFinding finding = {SP_LINT_IFDEF_ALWAYS_DEFINED, sp_lint_place(job, &event->token), name,
                         truth.zero,
                         .looks_deliberate = !truth.other && sp_map_get(numbers, sp_key(name, 0))};
    sp_lint_report(job, finding,
                   "'%s' is always defined here, also where it is 0; test its value with #if",
                   sp_lint_text(job, name));
}

void sp_lint_constant_ifdefs(SpLintJob *job)
{
    const SpHistory *history = &job->history;
    SpMap varying = {0}, numbers = {0};
    for (const SpEvent *event = history->events; event < history->end; event++) {
        if (event->kind == SP_EVENT_DEFINED &&
            sp_set_meets(job->space, sp_minus(job->space, event->token.when, event->subset),
                         job->judged))
            sp_map_put(&varying, question_key(event), 1);
        if (event->kind == SP_EVENT_EXPAND && !sp_ties(history, event)->test)
            sp_map_put(&numbers, sp_key(event->token.text, 0), 1);
    }
    for (const SpEvent *event = history->events; event < history->end; event++)
        if (event->kind == SP_EVENT_DEFINED && !sp_map_get(&varying, question_key(event)))
            check_ifdef(job, event, &numbers);
    sp_map_free(&varying);
    sp_map_free(&numbers);
}

/* Where the macro that is being replaced got its text. */
static SpPlace place_definition(SpLintJob *job, const SpDefinition *definition)
{
    const SpAxis *axis = sp_name_facts(&job->history, definition->name.text).axis;
    if (definition->origin == SP_FROM_AXIS && axis)
        return sp_manifest_key_place(job->family, &job->linter->manifest, "axes", axis->name);
    if (definition->origin == SP_FROM_MANIFEST)
        return sp_manifest_key_place(job->family, &job->linter->manifest, "defines",
                                     sp_lint_text(job, definition->name.text));
    return sp_lint_place(job, &definition->name);
}

/* -DX gives 1 where `#define X` gives nothing, and both only mean that X is defined. */
static bool is_flag(const SpDefinition *definition)
{
    return !definition->function_like &&
           (!definition->body_count ||
            (definition->body_count == 1 && definition->body->text == SP_ATOM_ONE));
}

void sp_lint_redefinitions(SpLintJob *job)
{
    for (const SpEvent *event = job->history.events; event < job->history.end; event++) {
        if (event->kind != SP_EVENT_REDEFINE)
            continue;
        const SpEvent *change = event;
        while (change->kind != SP_EVENT_DEFINE)
            change++;
        const SpDefinition *old = event->definition;
        SpFinding finding = {SP_LINT_CONFLICTING_REDEFINITION, sp_lint_place(job, &event->token),
                             event->token.text, event->token.when,
                             .looks_deliberate = is_flag(old) && is_flag(change->definition)};
        SpDiag *diag = sp_lint_report(
            job, finding, "'%s' is redefined with other text; %s", sp_lint_text(job, finding.macro),
            old->origin == SP_FROM_SOURCE
                ? "#undef it first if that is meant"
                : "put it under #ifndef to let the manifest's value stand");
        if (diag)
            sp_diag_note(&job->findings.diags, diag, place_definition(job, old),
                         "the earlier definition is here");
    }
}

/* Where the manifest defines one of the axis's macros. Those events come first. */
static SpSet find_valued(const SpLintJob *job, const SpAxis *axis)
{
    SpSet valued = SP_NONE;
    for (const SpEvent *event = job->history.events; event < job->history.end; event++) {
        if (event->kind != SP_EVENT_DEFINE)
            continue;
        if (event->definition->origin == SP_FROM_SOURCE)
            break;
        if (event->definition->origin == SP_FROM_AXIS &&
            sp_name_facts(&job->history, event->token.text).axis == axis)
            valued = sp_or(job->space, valued, event->token.when);
    }
    return valued;
}

static void report_override(SpLintJob *job, const SpAxis *axis, const SpEvent *change, SpSet when)
{
    const char *name = sp_lint_text(job, change->token.text);
    SpFinding finding = {SP_LINT_OVERRIDDEN_AXIS, sp_lint_place(job, &change->token),
                         change->token.text, .when = when};
    SpDiag *diag = sp_lint_report(
        job, finding,
        change->kind == SP_EVENT_UNDEF
            ? "#undef of '%s' overrides the value that the manifest gives the axis '%s'"
            : "'%s' is turned on, though the manifest picks another member of the axis '%s'",
        name, axis->name);
    if (diag)
        sp_diag_note(&job->findings.diags, diag,
                     sp_manifest_key_place(job->family, &job->linter->manifest, "axes", axis->name),
                     "the axis is here");
}

/* A #define straight over the axis's own is a conflicting redefinition, and is told as that. */
static void check_overrides(SpLintJob *job, const SpNameFacts *facts)
{
    SpSet given = SP_NONE, passed_over = find_valued(job, facts->axis);
    SP_EACH_CHANGE(change, &job->history, facts->name)
    {
        SpSet when = change->token.when;
        if (change->kind == SP_EVENT_UNDEF) {
            report_override(job, facts->axis, change, sp_and(job->space, given, when));
            given = sp_minus(job->space, given, when);
        } else if (change->definition->origin == SP_FROM_AXIS) {
            given = sp_or(job->space, given, when);
            passed_over = sp_minus(job->space, passed_over, when);
        } else if (!is_zero(job, change->definition)) {
            report_override(job, facts->axis, change, sp_and(job->space, passed_over, when));
            passed_over = sp_minus(job->space, passed_over, when);
        }
    }
}

void sp_lint_overridden_axes(SpLintJob *job)
{
    SP_EACH (facts, job->history.names)
        if (facts->axis && facts->is_written)
            check_overrides(job, facts);
}

void sp_lint_include_case(SpLintJob *job)
{
    for (const SpEvent *event = job->history.events; event < job->history.end; event++) {
        if (event->kind != SP_EVENT_WRONG_CASE)
            continue;
        SpFinding finding = {SP_LINT_INCLUDE_CASE, sp_lint_place(job, &event->token),
                             .when = event->token.when, .is_shared = true};
        sp_lint_report(job, finding, "'%s' differs in letter case from the file %s",
                       sp_lint_text(job, event->token.text), event->path);
    }
}

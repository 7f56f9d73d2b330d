/* dead-branch. Most branches that no permutation takes are for another platform or setting, and are
 * no fault. One is a fault if the axes alone rule it out. So each macro and test is traced to what
 * it rests on. */
#include "lint/linter.h"

enum {
    ON_AXIS = 1,
    ON_SETTING = 2, /* something that is fixed here, and that another project could set otherwise */
};

typedef struct {
    SpLintJob *job;
    uint8_t *of_name;    /* by atom */
    uint8_t *of_test;    /* by BRANCH event: its test, and the earlier ones of its group */
    uint8_t *of_context; /* by BRANCH or INCLUDE event: the tests on the way in that rest on axes */
} Grounds;

static uint8_t context_of(const Grounds *grounds, const SpEvent *event)
{
    return event->branch ? grounds->of_context[event->branch - 1] : 0;
}

/* A name whose #define is in a branch never taken has another value under other settings. */
static void mark_unread_definitions(Grounds *grounds)
{
    const SpHistory *history = &grounds->job->history;
    SpMap read = {0};
    for (const SpEvent *event = history->events; event < history->end; event++)
        if (event->kind == SP_EVENT_DEFINE)
            sp_map_put(&read, sp_line_key(&event->token), 1);
    SP_EACH (line, history->lines)
        if (line->operand_count && strcmp(line->directive, "define") == 0 &&
            !sp_map_get(&read, sp_line_key(line->operands)))
            grounds->of_name[line->operands->text] |= ON_SETTING;
    sp_map_free(&read);
}

static uint8_t grounds_of_name(const Grounds *grounds, SpAtom name)
{
    SpNameFacts facts = sp_name_facts(&grounds->job->history, name);
    if (facts.axis)
        return ON_AXIS;
    return facts.first_change ? grounds->of_name[name] : ON_SETTING;
}

static void trace_change(Grounds *grounds, const SpEvent *change)
{
    const SpEvent *around = sp_enclosing(&grounds->job->history, change);
    SpAtom name = change->token.text;
    bool is_default = around && sp_find_token(around->operands, around->operand_count, name);
    SpMacroOrigin origin = change->definition ? change->definition->origin : SP_FROM_SOURCE;
    if (is_default || origin == SP_FROM_MANIFEST || origin == SP_FROM_FRONT_END)
        grounds->of_name[name] |= ON_SETTING;
    grounds->of_name[name] |= context_of(grounds, change);
}

static void check_branch(SpLintJob *job, const SpEvent *branch, unsigned rests_on)
{
    const SpHistory *history = &job->history;
    if (sp_map_get(&job->linter->evidence.taken, sp_line_key(&branch->token)) ||
        sp_branch_is_assertion(history, branch) || sp_branch_is_default(history, branch))
        return;
    SpSet tested = sp_and(job->space, branch->token.when, job->judged);
    for (const SpEvent *before = branch; (before = sp_ties(history, before)->previous);)
        tested = sp_minus(job->space, tested, before->subset);
    SpFinding finding = {SP_LINT_DEAD_BRANCH, sp_lint_place(job, &branch->token),
                         .when = branch->token.when, .looks_deliberate = rests_on != ON_AXIS,
                         .is_shared = true};
    sp_lint_report(job, finding, "no valid permutation takes this #%s: %s",
                   sp_lint_text(job, branch->token.text),
                   tested ? "its condition never holds here" : "an earlier branch is always taken");
}

static SpAtom operand_at(const SpEvent *branch, size_t index)
{
    return index < branch->operand_count ? branch->operands[index].text : 0;
}

static bool is_logical(SpAtom text)
{
    return !text || text == SP_ATOM_AND || text == SP_ATOM_OR || text == SP_ATOM_NOT;
}

/* Whether the operand counts as true or false, and is not compared or computed with. */
static bool is_truth_value(const SpEvent *branch, size_t index)
{
    size_t before = index - 1, after = index + 1;
    while (operand_at(branch, before) == SP_ATOM_OPEN_PAREN &&
           operand_at(branch, after) == SP_ATOM_CLOSE_PAREN)
        before--, after++;
    SpAtom left = operand_at(branch, before), right = operand_at(branch, after);
    return (is_logical(left) || left == SP_ATOM_OPEN_PAREN) &&
           (is_logical(right) || right == SP_ATOM_CLOSE_PAREN);
}

/* The one number that a name is defined as, or 0. */
static SpAtom constant_of(const Grounds *grounds, SpAtom name)
{
    SpNameFacts facts = sp_name_facts(&grounds->job->history, name);
    const SpDefinition *definition = facts.last_change ? facts.last_change->definition : NULL;
    return definition && !(grounds_of_name(grounds, name) & ON_AXIS) &&
                   definition->body_count == 1 && definition->body->kind == SP_TOKEN_NUMBER
               ? definition->body->text
               : 0;
}

/* A constant in the source is a setting if it serves as a switch, but not if it names a value. */
static uint8_t grounds_of_question(const Grounds *grounds, const SpEvent *branch, SpAtom name)
{
    SpAtom constant = constant_of(grounds, name);
    const SpToken *operand = sp_find_token(branch->operands, branch->operand_count, name);
    bool is_switch = (constant == SP_ATOM_ZERO || constant == SP_ATOM_ONE) &&
                     (!operand || is_truth_value(branch, (size_t)(operand - branch->operands)));
    return grounds_of_name(grounds, name) | (is_switch ? ON_SETTING : 0);
}

/* As SETTING in `SETTING && REST`, if it is 1: no other value would make the test hold. */
static bool cannot_fail_test(const Grounds *grounds, const SpEvent *branch, SpAtom name)
{
    size_t last = branch->operand_count - 1;
    return constant_of(grounds, name) == SP_ATOM_ONE &&
           ((operand_at(branch, 0) == name && operand_at(branch, 1) == SP_ATOM_AND) ||
            (operand_at(branch, last) == name && operand_at(branch, last - 1) == SP_ATOM_AND));
}

static void trace_branch(Grounds *grounds, const SpEvent *branch)
{
    const SpHistory *history = &grounds->job->history;
    const SpEventTies *ties = sp_ties(history, branch);
    uint8_t all = ties->previous ? grounds->of_test[ties->previous - history->events] : 0;
    for (size_t i = 0; i < branch->operand_count; i++)
        if (branch->operands[i].kind == SP_TOKEN_NUMBER && is_truth_value(branch, i))
            all |= ON_SETTING;
    uint8_t to_blame = all, context = context_of(grounds, branch);
    for (const SpEvent *event = ties->first_asked; event < branch; event++) {
        if (event->kind != SP_EVENT_DEFINED && event->kind != SP_EVENT_VALUE)
            continue;
        uint8_t own = grounds_of_question(grounds, branch, event->token.text);
        all |= own;
        to_blame |= cannot_fail_test(grounds, branch, event->token.text) ? 0 : own;
    }
    grounds->of_test[branch - history->events] = all;
    grounds->of_context[branch - history->events] = context | (all & ON_AXIS ? all : 0);
    check_branch(grounds->job, branch, to_blame | (context & ON_SETTING));
}

void sp_lint_dead_branches(SpLintJob *job)
{
    const SpHistory *history = &job->history;
    size_t count = (size_t)(history->end - history->events);
    Grounds grounds = {job, sp_calloc(job->family->atoms->entries.count, 1), sp_calloc(count, 1),
                       sp_calloc(count, 1)};
    mark_unread_definitions(&grounds);
    for (const SpEvent *event = history->events; event < history->end; event++) {
        if (event->kind == SP_EVENT_DEFINE || event->kind == SP_EVENT_UNDEF)
            trace_change(&grounds, event);
        else if (event->kind == SP_EVENT_INCLUDE)
            grounds.of_context[event - history->events] = context_of(&grounds, event);
        else if (event->kind == SP_EVENT_BRANCH)
            trace_branch(&grounds, event);
    }
    free(grounds.of_name);
    free(grounds.of_test);
    free(grounds.of_context);
}

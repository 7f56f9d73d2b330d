#include "base/text.h"
#include "cli/question.h"

#include <string.h>

/* Shaders that share their headers and axes often have the same answer. */
static void add_answer(SpExplainRequest *question)
{
    const SpFamily *family = question->family;
    const SpShader *shaders = family->manifest->shaders;
    SpHash key = sp_hash(question->text.data, question->text.size);
    uint64_t earlier = sp_map_get(&question->said, key);
    if (family->manifest->shader_count > 1) {
        sp_buf_puts(&question->out, question->answered ? "\n== " : "== ");
        sp_add_printable(&question->out, family->shader->name);
        sp_buf_puts(&question->out, earlier ? ": as for " : "");
        sp_add_printable(&question->out, earlier ? shaders[earlier - 1].name : "");
        sp_buf_putc(&question->out, '\n');
    }
    if (!earlier) {
        sp_map_put(&question->said, key, (uint64_t)(family->shader - shaders) + 1);
        sp_buf_add(&question->out, question->text.data, question->text.size);
    }
    question->answered++;
}

/* An #error or a missing file does not stop the answer, but may be the reason for it. */
static void warn_of_errors(SpCall *call, SpFamily *family)
{
    size_t first = call->diags.count;
    sp_family_report(family, &family->faults, &call->diags);
    for (size_t i = first; i < call->diags.count; i++)
        call->diags.items[i].severity = SP_WARNING;
}

static void explain_family(SpCall *call, SpFamily *family, void *context)
{
    SpExplainRequest *question = context;
    question->family = family;
    sp_buf_truncate(&question->text, 0);
    if (question->subject) {
        question->explainer = sp_explainer_new(family);
        (question->line ? sp_answer_line : sp_answer_macro)(question);
        sp_explainer_free(question->explainer);
    } else {
        sp_answer_axes(question);
    }
    if (!sp_call_failed(call) && sp_family_is_within_limits(family, &call->diags) &&
        question->text.size) {
        add_answer(question);
        warn_of_errors(call, family);
    }
}

static void read_subject(SpExplainRequest *question)
{
    SpCall *call = question->call;
    const char *word = call->operands.count > 1 ? call->operands.items[1] : NULL;
    question->subject = word;
    if (!word == !sp_flag(call, "--axes"))
        sp_call_error(call, "explain needs one of MACRO, FILE:LINE and --axes");
    if (!word || sp_is_identifier(word))
        return;
    const char *colon = strrchr(word, ':');
    char *end = NULL;
    unsigned long line = colon ? strtoul(colon + 1, &end, 10) : 0;
    if (!line || line > UINT32_MAX || *end || colon == word) {
        sp_call_error(call, "'%s' is neither a macro's name nor FILE:LINE", word);
        return;
    }
    question->subject = sp_arena_copy(call->arena, word, (size_t)(colon - word));
    question->line = (uint32_t)line;
}

static void run(SpCall *call)
{
    SpSelection selection = sp_call_selection(call);
    SpExplainRequest question = {call, .is_one_permutation = selection.define_count > 0};
    read_subject(&question);
    selection.record_events = question.subject;
    bool is_macro = question.subject && !question.line;
    cJSON_AddArrayToObject(call->json, is_macro ? "chain" : question.line ? "lines" : "shaders");
    if (!question.line)
        cJSON_AddArrayToObject(call->json, is_macro ? "values" : "axes");
    if (is_macro && question.is_one_permutation)
        cJSON_AddArrayToObject(call->json, "steps");

    sp_call_each_family(call, &selection, explain_family, &question);
    if (!question.answered && !sp_call_status(call))
        sp_call_error(call, "no selected shader %s '%s'%s",
                      question.line ? "reads a file named" : "defines or tests a macro named",
                      question.subject,
                      sp_suggestion_text(call->arena, &(SpSuggestion){.best = question.nearest}));
    if (!call->wants_json)
        sp_print(call, &question.out);
    sp_buf_free(&question.out);
    sp_buf_free(&question.text);
    sp_map_free(&question.said);
}

static const SpFlag flags[] = {
    {"--axes", .help = "show how much each axis multiplies the distinct sources"},
    {"--max-variants", .value = "N",
     .help = "with --axes, count up to N distinct sources and estimate more (default: 65536)"},
    {0},
};

const SpCommand sp_command_explain = {
    .name = "explain",
    .summary = "say why a macro has its value, when a line is compiled, or what each axis costs",
    .usage = "MANIFEST MACRO|FILE:LINE|--axes [FLAGS]",
    .description = "For a macro, prints the tree of definitions behind it and the condition of "
                   "each of its values; with -D, one permutation's evaluation step by step. For a "
                   "line, prints when it is preprocessed and when it is left after stripping.",
    .operands = {"MANIFEST", "[SUBJECT]"},
    .flags = {flags, sp_selection_flags, sp_picking_flags, sp_json_flags},
    .examples = {{"See where a macro's value comes from", "shaders.json WRITES_VELOCITY"},
                 {"Follow it in one permutation", "shaders.json WRITES_VELOCITY -DQUALITY=2"},
                 {"See when a line is compiled", "shaders.json BasePass.usf:120"},
                 {"Find the axes that cost most", "shaders.json --axes"}},
    .run = run,
};

/* JUnit XML: one suite for the command, and a test case for each thing that it checked. */
#include "base/map.h"
#include "base/text.h"
#include "export/verdicts.h"

#include <mxml.h>
#include <string.h>

typedef struct {
    SpTestCase test;
    const SpDiag *worst;
    SpBuf text;
} Outcome;

typedef struct {
    SP_VEC(Outcome) outcomes;
    SpMap by_shader_and_rule;
    SpArena *arena;
} Suite;

/* XML has no spelling at all for most control characters, nor for U+FFFE and U+FFFF. */
static const char *as_xml_text(SpArena *arena, const char *text)
{
    char *copy = sp_arena_strdup(arena, sp_as_utf8(arena, text));
    for (char *at = copy; *at; at++) {
        if ((unsigned char)*at < ' ' && *at != '\n' && *at != '\t')
            *at = '?';
        else if (sp_starts_with(at, "\xEF\xBF\xBE") || sp_starts_with(at, "\xEF\xBF\xBF"))
            at[2] = '\xBD';
    }
    return copy;
}

static SpHash case_key(const char *shader, const char *rule)
{
    SpHash key = sp_key(0, 0);
    if (shader)
        key = sp_hash_field(key, "shader", shader, strlen(shader));
    return rule ? sp_hash_field(key, "rule", rule, strlen(rule)) : key;
}

static Outcome *add_case(Suite *suite, SpTestCase test)
{
    SP_PUSH(suite->outcomes, (Outcome){.test = test});
    sp_map_put(&suite->by_shader_and_rule, case_key(test.shader, test.rule), suite->outcomes.count);
    return &SP_LAST(suite->outcomes);
}

static Outcome *find_case(Suite *suite, const SpDiag *diag)
{
    const SpHash keys[] = {case_key(diag->shader, diag->rule), case_key(NULL, diag->rule),
                           case_key(diag->shader, NULL)};
    for (size_t i = 0; i < SP_COUNT_OF(keys); i++) {
        size_t found = sp_map_get(&suite->by_shader_and_rule, keys[i]);
        bool takes_anything = sp_hash_equal(keys[i], case_key(NULL, NULL));
        if (found && !(takes_anything && (diag->shader || diag->rule)))
            return &suite->outcomes.items[found - 1];
    }
    return add_case(suite, (SpTestCase){.shader = diag->shader, .rule = diag->rule});
}

static void add_line(Suite *suite, SpBuf *out, SpPlace place, const char *label, const char *text)
{
    if (place.file && place.line)
        sp_buf_printf(out, "%s:%u: ", as_xml_text(suite->arena, place.file), place.line);
    else if (place.file)
        sp_buf_printf(out, "%s: ", as_xml_text(suite->arena, place.file));
    sp_buf_printf(out, "%s: %s\n", label, as_xml_text(suite->arena, text));
}

static void add_diag(Suite *suite, const SpDiag *diag)
{
    Outcome *outcome = find_case(suite, diag);
    if (!outcome->worst || diag->severity > outcome->worst->severity)
        outcome->worst = diag;
    SpBuf *out = &outcome->text;
    add_line(suite, out, diag->place, diag->severity == SP_WARNING ? "warning" : "error",
             diag->message);
    for (const SpNote *note = diag->notes; note; note = note->next)
        add_line(suite, out, note->place, "note", note->text);
    if (diag->condition)
        sp_buf_printf(out, "  %swhen %s  (%llu of %llu permutations)\n",
                      diag->is_sample ? "seen " : "", as_xml_text(suite->arena, diag->condition),
                      (unsigned long long)diag->count, (unsigned long long)diag->total);
}

static void set_text(Suite *suite, mxml_node_t *element, const char *name, const char *text)
{
    mxmlElementSetAttr(element, name, as_xml_text(suite->arena, text));
}

typedef struct {
    size_t tests, failures, errors, skipped;
} Tally;

static void write_case(Suite *suite, mxml_node_t *parent, const char *command, Outcome *outcome,
                       Tally *tally)
{
    const SpTestCase *test = &outcome->test;
    const SpDiag *worst = outcome->worst;
    mxml_node_t *element = mxmlNewElement(parent, "testcase");
    set_text(suite, element, "classname", test->shader ? test->shader : "shaderperm");
    set_text(suite, element, "name", test->name ? test->name : test->rule ? test->rule : command);
    if (worst && worst->place.file)
        set_text(suite, element, "file", worst->place.file);
    if (test->details)
        sp_buf_puts(&outcome->text, as_xml_text(suite->arena, test->details));

    tally->tests++;
    if (worst && worst->severity != SP_WARNING) {
        bool is_setup = worst->severity == SP_SETUP_ERROR;
        ++*(is_setup ? &tally->errors : &tally->failures);
        mxml_node_t *failure = mxmlNewElement(element, is_setup ? "error" : "failure");
        set_text(suite, failure, "message", worst->message);
        set_text(suite, failure, "type", worst->rule ? worst->rule : command);
        mxmlNewOpaque(failure, sp_buf_text(&outcome->text));
        return;
    }
    if (test->skipped) {
        tally->skipped++;
        set_text(suite, mxmlNewElement(element, "skipped"), "message", test->skipped);
    }
    if (outcome->text.size)
        mxmlNewOpaque(mxmlNewElement(element, "system-out"), outcome->text.data);
}

static void set_count(mxml_node_t *element, const char *name, size_t count)
{
    SpBuf text = {0};
    sp_buf_printf(&text, "%zu", count);
    mxmlElementSetAttr(element, name, text.data);
    sp_buf_free(&text);
}

static void set_tally(mxml_node_t *element, const Tally *tally)
{
    set_count(element, "tests", tally->tests);
    set_count(element, "failures", tally->failures);
    set_count(element, "errors", tally->errors);
}

static const char *break_lines(mxml_node_t *element, int where)
{
    bool holds_elements = mxmlGetType(mxmlGetFirstChild(element)) == MXML_ELEMENT;
    bool is_open_text =
        where == MXML_WS_AFTER_OPEN && mxmlGetFirstChild(element) && !holds_elements;
    return (where == MXML_WS_AFTER_OPEN && !is_open_text) || where == MXML_WS_AFTER_CLOSE ? "\n"
                                                                                          : NULL;
}

void sp_junit_write(const SpVerdicts *verdicts, SpBuf *out)
{
    Suite suite = {.arena = sp_arena_new()};
    for (size_t i = 0; i < verdicts->case_count; i++)
        add_case(&suite, verdicts->cases[i]);
    SP_EACH (diag, *verdicts->diags)
        add_diag(&suite, diag);
    /* Some services take a report without tests for a broken one. */
    if (!suite.outcomes.count)
        add_case(&suite, (SpTestCase){0});

    mxml_node_t *document = mxmlNewXML("1.0");
    mxml_node_t *suites = mxmlNewElement(document, "testsuites");
    mxml_node_t *element = mxmlNewElement(suites, "testsuite");
    mxmlElementSetAttrf(element, "name", "shaderperm %s", verdicts->command);
    Tally tally = {0};
    SP_EACH (outcome, suite.outcomes) {
        write_case(&suite, element, verdicts->command, outcome, &tally);
        sp_buf_free(&outcome->text);
    }
    set_tally(suites, &tally);
    set_tally(element, &tally);
    set_count(element, "skipped", tally.skipped);

    mxmlSetWrapMargin(0);
    char *text = mxmlSaveAllocString(document, break_lines);
    sp_buf_puts(out, text);
    free(text);
    mxmlDelete(document);
    SP_VEC_FREE(suite.outcomes);
    sp_map_free(&suite.by_shader_and_rule);
    sp_arena_free(suite.arena);
}

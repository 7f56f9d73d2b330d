#include "cli/print.h"

#include "base/file.h"
#include "base/text.h"
#include "cli/excerpt.h"
#include "cli/progress.h"
#include "cli/reproduce.h"

#include <errno.h>
#include <string.h>

/* The condition of a scattered set, as --sample and --used make, can fill many screens. */
enum { MAX_CONDITION_SHOWN = 1000 };

bool sp_is_terminal(SpOsFile stream)
{
    const char *terminal = sp_os_variable("TERM");
    return sp_os_is_terminal(stream) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool sp_wants_colour(SpOsFile stream)
{
    const char *refusal = sp_os_variable("NO_COLOR");
    return !(refusal && *refusal) && sp_is_terminal(stream);
}

bool sp_print(SpCall *call, const SpBuf *text)
{
    if (call->output_is_lost)
        return false;
    sp_progress_clear();
    if (sp_os_write(SP_OS_STDOUT, text->data, text->size))
        return true;
    /* A reader that has seen enough, such as `head`, is no fault. */
    if (errno != EPIPE)
        sp_call_error(call, "cannot write to standard output: %s", strerror(errno));
    call->output_is_lost = true;
    return false;
}

void sp_add_printable(SpBuf *out, const char *text)
{
    bool is_utf8 = sp_is_utf8(text, strlen(text));
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (is_utf8 && byte[0] == 0xC2 && byte[1] < 0xA0) /* U+0080 to U+009F */
            sp_buf_printf(out, "\\xc2\\x%02x", *++byte);
        else if ((*byte < ' ' && *byte != '\t') || *byte == 0x7F || (*byte > 0x7F && !is_utf8))
            sp_buf_printf(out, "\\x%02x", *byte);
        else
            sp_buf_putc(out, (char)*byte);
    }
}

void sp_add_quantity(SpBuf *out, uint64_t count, const char *noun)
{
    sp_buf_count(out, count);
    sp_buf_printf(out, " %s%s", noun, count == 1 ? "" : "s");
}

void sp_add_condition(SpBuf *out, const char *condition, uint64_t count, uint64_t total)
{
    sp_add_finding_condition(out,
                             &(SpDiag){.condition = condition, .count = count, .total = total});
}

void sp_add_finding_condition(SpBuf *out, const SpDiag *diag)
{
    const char *condition = diag->condition;
    sp_buf_puts(out, diag->is_sample ? "seen " : "");
    if (strcmp(condition, "1") == 0) {
        sp_buf_puts(out, "always");
    } else {
        sp_buf_puts(out, "when ");
        size_t end = out->size + MAX_CONDITION_SHOWN;
        sp_add_printable(out, condition);
        const char *gap = out->size > end ? strchr(out->data + end, ' ') : NULL;
        if (gap) {
            sp_buf_truncate(out, (size_t)(gap - out->data));
            sp_buf_puts(out, " ... (--json has all of it)");
        }
    }
    sp_buf_puts(out, "  (");
    sp_buf_count(out, diag->count);
    sp_buf_puts(out, " of ");
    sp_add_quantity(out, diag->total, diag->is_sample ? "sampled permutation" : "permutation");
    sp_buf_putc(out, ')');
}

typedef struct {
    const char *name;
    const char *colour; /* an SGR parameter */
} Label;

static void add_message(const SpCall *call, SpBuf *out, SpPlace place, Label label,
                        const char *text)
{
    bool coloured = !call->wants_msvc && sp_wants_colour(SP_OS_STDERR);
    sp_buf_puts(out, coloured ? "\033[1m" : "");
    sp_add_printable(out, place.file ? place.file : "shaderperm");
    if (place.file && place.line) {
        sp_buf_printf(out, "%c%u", call->wants_msvc ? '(' : ':', place.line);
        if (place.column)
            sp_buf_printf(out, "%c%u", call->wants_msvc ? ',' : ':', place.column);
        sp_buf_puts(out, call->wants_msvc ? ")" : "");
    }
    if (coloured)
        sp_buf_printf(out, ": \033[%sm%s:\033[0m ", label.colour, label.name);
    else
        sp_buf_printf(out, ": %s: ", label.name);
    sp_add_printable(out, text);
    sp_buf_putc(out, '\n');
}

/* `next_alike` leads from a diagnostic's number to the next that reads the same, or to 0. */
static void add_diag(SpCall *call, SpBuf *out, size_t number, const size_t *next_alike,
                     SpExcerpts *excerpts)
{
    const SpDiag *diag = &call->diags.items[number];
    Label label = diag->severity == SP_WARNING ? (Label){"warning", "35"} : (Label){"error", "31"};
    const char *message = diag->message;
    if (diag->rule)
        message = sp_arena_printf(call->arena, "%s [%s]", message, diag->rule);
    add_message(call, out, diag->place, label, message);
    if (!call->wants_msvc)
        sp_add_excerpt(excerpts, diag, out);
    for (const SpNote *note = diag->notes; note; note = note->next)
        add_message(call, out, note->place, (Label){"note", "36"}, note->text);
    if (!diag->condition || call->hides_conditions)
        return;
    size_t at = number;
    do {
        const SpDiag *alike = &call->diags.items[at];
        sp_buf_puts(out, "  ");
        if (next_alike[number]) {
            sp_add_printable(out, alike->shader);
            sp_buf_puts(out, ": ");
        }
        sp_add_finding_condition(out, alike);
        sp_buf_putc(out, '\n');
    } while ((at = next_alike[at]));
    const char *command = sp_reproducing_command(call, diag);
    if (command) {
        sp_buf_puts(out, "  reproduce: ");
        sp_add_printable(out, command);
        sp_buf_putc(out, '\n');
    }
}

static SpHash hash_wording(const SpDiag *diag)
{
    SpHash key = sp_key((uint64_t)diag->place.line << 32 | diag->place.column, diag->severity);
    const char *texts[] = {diag->place.file, diag->message, diag->rule};
    for (size_t i = 0; i < SP_COUNT_OF(texts); i++)
        key = sp_hash_field(key, "text", texts[i] ? texts[i] : "", texts[i] ? strlen(texts[i]) : 0);
    /* A contract's notes are about its own shader, while a shared fault's only lead to it. */
    for (const SpNote *note = diag->notes; note && diag->rule; note = note->next)
        key = sp_hash_field(key, "note", note->text, strlen(note->text));
    return key;
}

static void print_on_standard_error(SpBuf *text)
{
    sp_progress_clear();
    sp_os_write(SP_OS_STDERR, text->data, text->size);
    sp_buf_free(text);
}

void sp_print_diags(SpCall *call)
{
    size_t first = call->printed_diag_count, count = call->diags.count;
    if (first >= count) {
        sp_progress_clear();
        return;
    }
    size_t *next_alike = sp_calloc(count, sizeof *next_alike);
    bool *is_repeat = sp_calloc(count, sizeof *is_repeat);
    SpMap last_alike = {0};
    for (size_t i = first; i < count; i++) {
        const SpDiag *diag = &call->diags.items[i];
        if (!diag->shader || !diag->condition)
            continue;
        SpHash key = hash_wording(diag);
        size_t last = sp_map_get(&last_alike, key);
        if (last)
            next_alike[last - 1] = i;
        is_repeat[i] = last;
        sp_map_put(&last_alike, key, i + 1);
    }
    SpBuf text = {0};
    SpExcerpts excerpts = {0};
    for (size_t i = first; i < count; i++)
        if (!is_repeat[i])
            add_diag(call, &text, i, next_alike, &excerpts);
    sp_excerpts_free(&excerpts);
    call->printed_diag_count = count;
    sp_map_free(&last_alike);
    free(is_repeat);
    free(next_alike);
    print_on_standard_error(&text);
}

void sp_print_remark(SpCall *call, const char *format, ...)
{
    sp_print_diags(call);
    va_list arguments;
    va_start(arguments, format);
    SpBuf line = {0};
    sp_add_printable(&line, sp_arena_vprintf(call->arena, format, arguments));
    va_end(arguments);
    sp_buf_putc(&line, '\n');
    print_on_standard_error(&line);
}

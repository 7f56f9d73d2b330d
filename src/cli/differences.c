#include "cli/differences.h"

#include "base/json.h"
#include "cli/document.h"
#include "cli/print.h"

#include <inttypes.h>
#include <string.h>

/* Without --full. An upgrade of the libraries can change every line of every file. */
enum { MAX_EDITS_SHOWN = 20, MAX_LINES_SHOWN = 80 };

const SpFlag sp_comparing_flags[] = {
    {"--target", .value = "LIST", .repeats = true,
     .help = "compare some of spirv,glsl,msl (default: all three)"},
    {"--full", .help = "show every changed file in every language, and fold nothing"},
    {0},
};

SpCompareOptions sp_call_compare_options(SpCall *call)
{
    return (SpCompareOptions){.targets = sp_call_targets(call), .is_full = sp_flag(call, "--full")};
}

static cJSON *document_reach(cJSON *list, const SpReach *reach)
{
    cJSON *object = sp_json_add_object(list, NULL);
    sp_json_add_string(object, "shader", reach->shader);
    sp_json_add_string(object, "condition", reach->condition);
    sp_json_add_count(object, "count", reach->count);
    sp_json_add(object, "example", sp_document_defines(reach->example, reach->example_count));
    return object;
}

static void document_reaches(cJSON *parent, const char *key, const SpReaches *reaches)
{
    cJSON *list = cJSON_AddArrayToObject(parent, key);
    SP_EACH (reach, *reaches)
        document_reach(list, reach);
}

static void document_edits(cJSON *parent, const char *key, const SpEdits *edits)
{
    cJSON *list = cJSON_AddArrayToObject(parent, key);
    SP_EACH (edit, *edits) {
        cJSON *object = sp_json_add_object(list, NULL);
        document_reaches(object, "reaches", &edit->reaches);
        sp_json_add_count(object, "distinct_shaders", edit->variant_count);
        sp_json_add_string(object, "diff", edit->text);
        if (!edit->old_path)
            continue;
        sp_json_add_string(object, "target", sp_target_names[edit->target]);
        sp_json_add_string(object, "old_file", edit->old_path);
        sp_json_add_string(object, "new_file", edit->new_path);
    }
}

static void document_range(cJSON *object, const char *key, int64_t least, int64_t most)
{
    cJSON *range = cJSON_AddArrayToObject(object, key);
    sp_json_add_integer(range, NULL, least);
    sp_json_add_integer(range, NULL, most);
}

void sp_differences_document(SpCall *call, const SpComparison *comparison)
{
    sp_json_add_count(call->json, "changed", comparison->changed);
    sp_json_add_count(call->json, "added", comparison->added);
    sp_json_add_count(call->json, "removed", comparison->removed);
    sp_json_add_count(call->json, "unchanged", comparison->compared - comparison->changed);
    document_reaches(call->json, "changes", &comparison->changes);
    document_reaches(call->json, "additions", &comparison->additions);
    document_reaches(call->json, "removals", &comparison->removals);
    cJSON *list = cJSON_AddArrayToObject(call->json, "instructions");
    SP_EACH (counts, comparison->instructions) {
        cJSON *object = sp_json_add_object(list, NULL);
        sp_json_add_string(object, "shader", counts->shader);
        document_range(object, "old", counts->old_least, counts->old_most);
        document_range(object, "new", counts->new_least, counts->new_most);
        document_range(object, "growth", counts->least_growth, counts->most_growth);
    }
    document_edits(call->json, "interface", &comparison->interface_edits);
    document_edits(call->json, "edits", &comparison->code_edits);
}

typedef struct {
    SpCall *call;
    const char *shader; /* or NULL for all */
    bool coloured, is_full;
    SpBuf *out;
} Page;

static bool is_wanted(const Page *page, const char *shader)
{
    return !page->shader || strcmp(page->shader, shader) == 0;
}

static bool wants_any(const Page *page, const SpReaches *reaches)
{
    SP_EACH (reach, *reaches)
        if (is_wanted(page, reach->shader))
            return true;
    return false;
}

/* `colour` is an SGR parameter, or NULL. */
SP_PRINTF(3, 4) static void add_line(const Page *page, const char *colour, const char *format, ...)
{
    SpBuf line = {0};
    va_list arguments;
    va_start(arguments, format);
    sp_buf_vprintf(&line, format, arguments);
    va_end(arguments);
    if (colour && page->coloured)
        sp_buf_printf(page->out, "\033[%sm", colour);
    sp_add_printable(page->out, sp_buf_text(&line));
    sp_buf_puts(page->out, colour && page->coloured ? "\033[0m\n" : "\n");
    sp_buf_free(&line);
}

static void add_reaches(const Page *page, const char *label, const SpReaches *reaches)
{
    SP_EACH (reach, *reaches) {
        if (!is_wanted(page, reach->shader))
            continue;
        sp_buf_puts(page->out, label);
        sp_add_printable(page->out, reach->shader);
        sp_buf_puts(page->out, ": ");
        sp_add_condition(page->out, reach->condition, reach->count, reach->total);
        sp_buf_putc(page->out, '\n');
    }
}

static const char *spell_range(const Page *page, int64_t least, int64_t most, bool is_signed)
{
    SpBuf text = {0};
    sp_buf_printf(&text, is_signed ? "%+" PRId64 : "%" PRId64, least);
    if (most != least)
        sp_buf_printf(&text, is_signed ? "..%+" PRId64 : "..%" PRId64, most);
    return sp_buf_finish(&text, page->call->arena);
}

static void add_instructions(const Page *page, const SpInstructionCounts *counts)
{
    add_line(page, NULL, "instructions  %s: %s -> %s  (%s)", counts->shader,
             spell_range(page, counts->old_least, counts->old_most, false),
             spell_range(page, counts->new_least, counts->new_most, false),
             spell_range(page, counts->least_growth, counts->most_growth, true));
}

static void add_marked_lines(const Page *page, const char *text)
{
    for (size_t count = 0; *text; count++) {
        if (count == MAX_LINES_SHOWN && !page->is_full) {
            add_line(page, NULL, "... (--full shows the rest)");
            return;
        }
        size_t length = strcspn(text, "\n");
        const char *colour = *text == '-' ? "31" : *text == '+' ? "32" : *text != ' ' ? "36" : NULL;
        add_line(page, colour, "%.*s", (int)length, text);
        text += length + (text[length] == '\n');
    }
}

static void add_code_edit(const Page *page, const SpEdit *edit)
{
    SpBuf title = {0};
    sp_add_quantity(&title, edit->variant_count, "distinct shader");
    const char *separator = ", in ";
    for (SpTarget target = 0; target < SP_MODULE_TARGET_COUNT; target++) {
        if (edit->changed_targets >> target & 1) {
            sp_buf_printf(&title, "%s%s", separator, sp_target_names[target]);
            separator = ", ";
        }
    }
    sp_buf_putc(page->out, '\n');
    add_line(page, "1", "Change to %s", title.data);
    sp_buf_free(&title);
    add_reaches(page, "  ", &edit->reaches);
    add_line(page, "1", "--- %s", edit->old_path);
    add_line(page, "1", "+++ %s", edit->new_path);
    if (!*edit->text)
        add_line(page, NULL, "One side's %s file is missing.", sp_target_names[edit->target]);
    add_marked_lines(page, edit->text);
    if (edit->omitted_count)
        add_line(page, NULL, "... and the same words in %zu more of its places",
                 edit->omitted_count);
}

static void add_interface_edit(const Page *page, const SpEdit *edit)
{
    sp_buf_putc(page->out, '\n');
    add_line(page, "1", "Interface change");
    add_reaches(page, "  ", &edit->reaches);
    add_marked_lines(page, edit->text);
}

static void add_edits(const Page *page, const SpEdits *edits,
                      void (*add)(const Page *page, const SpEdit *edit))
{
    size_t count = 0;
    SP_EACH (edit, *edits)
        if (wants_any(page, &edit->reaches) && (count++ < MAX_EDITS_SHOWN || page->is_full))
            add(page, edit);
    if (count > MAX_EDITS_SHOWN && !page->is_full)
        sp_buf_printf(page->out,
                      "\n... and %zu more; narrow with --shader or --only, or see --full\n",
                      count - MAX_EDITS_SHOWN);
}

void sp_differences_text(SpCall *call, const SpComparison *comparison, const char *shader,
                         bool coloured, SpBuf *out)
{
    Page page = {call, shader, coloured, sp_flag(call, "--full"), out};
    add_reaches(&page, "changed       ", &comparison->changes);
    add_reaches(&page, "added         ", &comparison->additions);
    add_reaches(&page, "removed       ", &comparison->removals);
    SP_EACH (counts, comparison->instructions)
        if (is_wanted(&page, counts->shader))
            add_instructions(&page, counts);
    add_edits(&page, &comparison->interface_edits, add_interface_edit);
    add_edits(&page, &comparison->code_edits, add_code_edit);
}

bool sp_differences_print(SpCall *call, const SpComparison *comparison)
{
    bool differs = comparison->changed || comparison->added || comparison->removed;
    if (call->wants_json)
        return differs;
    sp_print_diags(call);
    SpBuf text = {0};
    if (differs) {
        sp_add_quantity(&text, comparison->changed, "permutation");
        sp_buf_puts(&text, " changed, ");
        sp_buf_count(&text, comparison->added);
        sp_buf_puts(&text, " added, ");
        sp_buf_count(&text, comparison->removed);
        sp_buf_puts(&text, " removed\n");
        sp_differences_text(call, comparison, NULL, sp_wants_colour(SP_OS_STDOUT), &text);
    } else {
        sp_add_quantity(&text, comparison->compared, "permutation");
        sp_buf_puts(&text, " compared, no differences\n");
    }
    sp_print(call, &text);
    sp_buf_free(&text);
    return differs;
}

static void document_sources(SpCall *call, const SpSourceComparison *comparison)
{
    sp_differences_document(call, &comparison->summary);
    cJSON *list = cJSON_AddArrayToObject(call->json, "code");
    SP_EACH (change, comparison->code) {
        cJSON *object = document_reach(list, &change->reach);
        sp_json_add_string(object, "file", change->new_place.file);
        sp_json_add_count(object, "line", change->new_place.line);
        sp_json_add_string(object, "old_file", change->old_place.file);
        sp_json_add_count(object, "old_line", change->old_place.line);
    }
    list = cJSON_AddArrayToObject(call->json, "channels");
    SP_EACH (change, comparison->channels) {
        cJSON *object = document_reach(list, &change->reach);
        sp_json_add_string(object, "target", change->target);
        sp_json_add_string(object, "channels", change->channels);
    }
    document_reaches(call->json, "unfollowed", &comparison->unfollowed);
}

static void add_one_reach(const Page *page, const SpReach *reach)
{
    add_reaches(page, "  ", &(SpReaches){(SpReach *)reach, 1, 0});
}

bool sp_source_differences_show(SpCall *call, const SpSourceComparison *comparison)
{
    document_sources(call, comparison);
    bool differ = sp_differences_print(call, &comparison->summary);
    SpBuf out = {0};
    Page page = {call, .is_full = sp_flag(call, "--full"), .out = &out};
    SP_EACH (change, comparison->channels) {
        add_line(&page, NULL, "%s%s%s changed", change->target, *change->channels ? "." : "",
                 change->channels);
        add_one_reach(&page, &change->reach);
    }
    add_reaches(&page, "channels not compared in ", &comparison->unfollowed);
    for (size_t i = 0; i < comparison->code.count; i++) {
        if (i == MAX_EDITS_SHOWN && !page.is_full) {
            add_line(&page, NULL, "... and %zu more; see --full", comparison->code.count - i);
            break;
        }
        const SpCodeChange *change = &comparison->code.items[i];
        add_line(&page, NULL, "the code first differs at %s:%u", change->new_place.file,
                 change->new_place.line);
        add_one_reach(&page, &change->reach);
    }
    if (!call->wants_json)
        sp_print(call, &out);
    sp_buf_free(&out);
    return differ;
}

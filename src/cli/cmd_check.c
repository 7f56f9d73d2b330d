#include "base/json.h"
#include "check/suggest.h"
#include "cli/document.h"
#include "cli/print.h"

#include <string.h>

/* A longer cell of a table pushes the rest of its own row to the right, and no other. */
enum { WIDEST_COLUMN = 48 };

typedef struct {
    const char *cells[3];
} Row;

typedef SP_VEC(Row) Table;

static void add_table(SpBuf *out, const Table *table)
{
    size_t widths[2] = {0};
    SP_EACH (row, *table) {
        for (size_t i = 0; i < SP_COUNT_OF(widths); i++) {
            size_t width = strlen(row->cells[i]);
            widths[i] = width > widths[i] && width <= WIDEST_COLUMN ? width : widths[i];
        }
    }
    SP_EACH (row, *table) {
        for (size_t i = 0; i < SP_COUNT_OF(row->cells); i++) {
            size_t end = out->size + 2 + (i < SP_COUNT_OF(widths) ? widths[i] : 0);
            sp_buf_puts(out, "  ");
            sp_add_printable(out, row->cells[i]);
            while (out->size < end)
                sp_buf_putc(out, ' ');
        }
        sp_buf_putc(out, '\n');
    }
}

static const char *shader_name(const SpShaderCheck *shader)
{
    return shader->slice->family->shader->name;
}

static bool is_skipped(const SpCheckResult *result)
{
    return result->verdict == SP_PROVED && !result->checked_count;
}

static void add_note_row(SpCall *call, const char *name, const char *key, const SpStrings *macros,
                         Table *table)
{
    SpBuf text = {0};
    sp_buf_printf(&text, "%s rests on ", key);
    SP_EACH (macro, *macros)
        sp_buf_printf(&text, "%s, ", *macro);
    sp_buf_puts(&text, "which the source defines");
    if (macros->count)
        SP_PUSH(*table, (Row){{"note", name, sp_buf_finish(&text, call->arena)}});
    sp_buf_free(&text);
}

static void add_result_rows(SpCall *call, const SpShaderCheck *shader, Table *table)
{
    bool is_sample = shader->slice->family->is_sample;
    SP_EACH (result, shader->results) {
        SpBuf text = {0};
        sp_buf_printf(&text, "%s  (", result->claim);
        if (result->failing_count) {
            sp_buf_count(&text, result->failing_count);
            sp_buf_puts(&text, " of ");
        }
        sp_add_quantity(&text, result->checked_count,
                        is_sample ? "sampled permutation" : "permutation");
        if (result->unreached_count) {
            sp_buf_puts(&text, "; no pixel meets 'given' in ");
            sp_buf_count(&text, result->unreached_count);
        }
        sp_buf_putc(&text, ')');
        SP_PUSH(*table, (Row){{is_skipped(result) ? "skipped" : sp_verdict_names[result->verdict],
                               result->name, sp_buf_finish(&text, call->arena)}});
        add_note_row(call, result->name, "its condition", &result->derived, table);
    }
    if (shader->results.count)
        add_note_row(call, "require", "which permutations are valid", &shader->derived, table);
}

/* Channels that hold components of one value under one condition share a row. */
static void add_content_rows(SpCall *call, const SpShaderCheck *shader, Table *table)
{
    SpFamily *family = shader->slice->family;
    const SpChannelContent *contents = shader->contents.items;
    bool *is_shown = SP_NEW(call->arena, bool, shader->contents.count + 1);
    for (size_t i = 0; i < shader->contents.count; i++) {
        if (is_shown[i])
            continue;
        const SpChannelContent *first = &contents[i];
        const char *texts[4], *joined = NULL;
        char letters[5] = "";
        for (size_t j = i, count = 0;
             j < shader->contents.count && contents[j].target == first->target && count < 4; j++) {
            if (is_shown[j] || contents[j].when != first->when)
                continue;
            texts[count] = contents[j].text;
            const char *longer = sp_join_components(call->arena, texts, count + 1);
            if (longer) {
                joined = longer;
                letters[count++] = "rgba"[contents[j].channel];
                is_shown[j] = true;
            }
        }
        SpBuf condition = {0};
        sp_add_finding_condition(&condition,
                                 &(SpDiag){.condition = first->condition,
                                           .count = first->count,
                                           .total = sp_set_count(family->space, family->selected),
                                           .is_sample = family->is_sample});
        SP_PUSH(*table, (Row){{sp_arena_printf(call->arena, "%s.%s", first->target->name, letters),
                               joined, sp_buf_finish(&condition, call->arena)}});
    }
}

static void print_shader(SpCall *call, const SpShaderCheck *shader)
{
    Table results = {0}, contents = {0};
    add_result_rows(call, shader, &results);
    add_content_rows(call, shader, &contents);
    SpBuf out = {0};
    sp_add_printable(&out, shader_name(shader));
    sp_buf_putc(&out, '\n');
    add_table(&out, &results);
    sp_buf_puts(&out, results.count && contents.count ? "\n" : "");
    add_table(&out, &contents);
    if (results.count || contents.count)
        sp_print(call, &out);
    sp_buf_free(&out);
    SP_VEC_FREE(results);
    SP_VEC_FREE(contents);
}

static void document_result(SpCall *call, cJSON *list, const SpShaderCheck *shader,
                            const SpCheckResult *result)
{
    const SpDiag *failure = result->failure;
    cJSON *object = sp_json_add_object(list, NULL);
    sp_json_add_string(object, "shader", shader_name(shader));
    sp_json_add_string(object, "contract", result->name);
    sp_json_add_string(object, "kind",
                       result->contract ? "contract"
                       : result->read   ? "read"
                                        : "rule");
    sp_json_add_string(object, "claim", result->claim);
    sp_json_add_string(object, "verdict", sp_verdict_names[result->verdict]);
    sp_json_add_string(object, "method", sp_method_names[result->method]);
    cJSON_AddBoolToObject(object, "complete", result->is_complete);
    cJSON *derived = cJSON_AddArrayToObject(object, "derived_macros");
    SP_EACH (macro, result->derived)
        sp_json_add_string(derived, NULL, *macro);
    sp_json_add_count(object, "unreached", result->unreached_count);
    sp_json_add_count(object, "checked", result->checked_count);
    sp_json_add_count(object, "failing", result->failing_count);
    sp_json_add_count(object, "unknown", result->unknown_count);
    sp_json_add_string(object, "condition", failure ? failure->condition : NULL);
    sp_json_add(object, "example",
                failure && failure->condition
                    ? sp_document_defines(failure->example, failure->example_count)
                    : cJSON_CreateNull());
    const char *message = is_skipped(result) ? "no permutation of it is selected" : result->claim;
    if (failure)
        message = sp_arena_printf(call->arena, "%s:%u: %s", failure->place.file,
                                  failure->place.line, failure->message);
    sp_json_add_string(object, "message", message);
}

static void document_content(cJSON *list, const SpShaderCheck *shader,
                             const SpChannelContent *content)
{
    cJSON *object = sp_json_add_object(list, NULL);
    sp_json_add_string(object, "shader", shader_name(shader));
    sp_json_add_string(object, "target", content->target->name);
    sp_json_add_string(object, "channel", (char[]){"rgba"[content->channel], '\0'});
    sp_json_add_string(object, "kind", sp_holding_names[content->kind]);
    sp_json_add_string(object, "holds", content->text);
    sp_json_add_string(object, "condition", content->condition);
    sp_json_add_count(object, "count", content->count);
}

static void document(SpCall *call, const SpCheck *check)
{
    cJSON *results = cJSON_AddArrayToObject(call->json, "results");
    cJSON *channels =
        sp_flag(call, "--show") ? cJSON_AddArrayToObject(call->json, "channels") : NULL;
    SP_EACH (shader, check->shaders) {
        SP_EACH (result, (*shader)->results)
            document_result(call, results, *shader, result);
        SP_EACH (content, (*shader)->contents)
            document_content(channels, *shader, content);
    }
    sp_json_add_count(call->json, "compiled", check->jobs.compiled);
    sp_json_add_count(call->json, "cached", check->jobs.cached);
}

static void add_tests(SpCall *call, const SpShaderCheck *shader)
{
    sp_call_add_test(call, (SpTestCase){.shader = shader_name(shader), .name = "compiles"});
    SP_EACH (result, shader->results) {
        const char *skipped = is_skipped(result) ? "no permutation of it is selected" : NULL;
        sp_call_add_test(
            call,
            (SpTestCase){.shader = shader_name(shader),
                         .rule = result->name,
                         .description = result->claim,
                         .skipped = result->lacks_module ? result->failure->message : skipped});
    }
}

static void summarise(SpCall *call, const SpCheck *check)
{
    size_t verdicts[3] = {0}, skipped = 0;
    uint64_t permutations = 0;
    bool is_sample = false;
    SP_EACH (shader, check->shaders) {
        SpFamily *family = (*shader)->slice->family;
        is_sample |= family->is_sample;
        permutations += sp_set_count(family->space, family->selected);
        SP_EACH (result, (*shader)->results)
            ++*(is_skipped(result) ? &skipped : &verdicts[result->verdict]);
    }
    SpBuf line = {0};
    sp_buf_printf(&line, "%zu proved, %zu violated, %zu unknown", verdicts[SP_PROVED],
                  verdicts[SP_VIOLATED], verdicts[SP_UNKNOWN]);
    if (skipped)
        sp_buf_printf(&line, ", %zu skipped", skipped);
    if (!verdicts[SP_PROVED] && !skipped && !sp_call_status(call)) {
        sp_buf_truncate(&line, 0);
        sp_buf_puts(&line, "no contracts; the outputs fit the layout");
    }
    sp_buf_puts(&line, is_sample ? ", in a sample of " : ", in ");
    sp_add_quantity(&line, permutations, "permutation");
    sp_buf_puts(&line, " of ");
    sp_add_quantity(&line, check->shaders.count, "shader");
    sp_print_remark(call, "%s", line.data);
    sp_buf_free(&line);
}

static SpMethod chosen_method(SpCall *call)
{
    const char *name = sp_flag(call, "--method");
    return name ? sp_flag_choice(call, "--method", name, sp_method_names, SP_METHOD_EITHER)
                : SP_METHOD_EITHER;
}

/* A contract on each line, as manifests have them. */
static void print_suggestions(SpCall *call, const cJSON *shaders)
{
    SpBuf out = {0};
    sp_buf_puts(&out, "{\"shaders\": [");
    for (const cJSON *shader = shaders->child; shader; shader = shader->next) {
        char *name = cJSON_PrintUnformatted(sp_json_get(shader, "name"));
        sp_buf_printf(&out, "\n  {\"name\": %s, \"contracts\": [", name);
        cJSON_free(name);
        for (const cJSON *item = sp_json_get(shader, "contracts")->child; item; item = item->next) {
            char *line = cJSON_PrintUnformatted(item);
            sp_buf_printf(&out, "\n    %s%s", line, item->next ? "," : "");
            cJSON_free(line);
        }
        sp_buf_puts(&out, shader->next ? "\n  ]}," : "\n  ]}");
    }
    sp_buf_puts(&out, "\n]}\n");
    sp_print(call, &out);
    sp_buf_free(&out);
}

static void suggest(SpCall *call, const SpManifest *manifest, const SpCheckOptions *options)
{
    cJSON *shaders = cJSON_AddArrayToObject(call->json, "shaders");
    sp_suggest_contracts(manifest, options, shaders, &call->diags);
    if (!call->wants_json && !sp_diags_have_setup_error(&call->diags))
        print_suggestions(call, shaders);
}

static void run(SpCall *call)
{
    SpCheckOptions options = {.method = chosen_method(call),
                              .selection = sp_call_selection(call),
                              .slicing = sp_call_slice_options(call),
                              .compiling = sp_call_compiler_options(call),
                              .lists_contents = sp_flag(call, "--show")};
    const SpManifest *manifest = sp_call_manifest(call);
    if (manifest && sp_flag(call, "--suggest"))
        suggest(call, manifest, &options);
    if (!manifest || sp_flag(call, "--suggest"))
        return;
    SpCheck *check = sp_check(manifest, &options, &call->diags);
    document(call, check);
    SP_EACH (shader, check->shaders) {
        add_tests(call, *shader);
        if (!call->wants_json)
            print_shader(call, *shader);
    }
    if (check->shaders.count && !call->wants_json)
        summarise(call, check);
    else if (!check->shaders.count && !sp_call_status(call))
        sp_print_remark(
            call, "nothing to check: no %sshader of %s has a \"layout\" or \"reads\"",
            options.selection.shader_count || options.selection.define_count ? "selected " : "",
            manifest->path);
    sp_check_free(check);
}

static const SpFlag flags[] = {
    {"--show", .help = "also print what each channel holds, and under which condition"},
    {"--suggest",
     .help = "print the contracts that hold now, as JSON to paste, and check nothing else"},
    {"--method", .value = "modules|family",
     .help = "compile every distinct source, or follow the whole family at once; by default the "
             "former up to --max-variants"},
    {0},
};

const SpCommand sp_command_check = {
    .name = "check",
    .summary = "prove what each render target receives",
    .usage = "MANIFEST [--show] [FLAGS]",
    .description = "Proves each contract and each read of the manifest for every permutation, by "
                   "following each channel through the compiled SPIR-V, and checks the outputs "
                   "against their layout. The status is 1 unless all of it is proved.",
    .operands = {"MANIFEST"},
    .flags = {flags, sp_selection_flags, sp_picking_flags, sp_part_flags, sp_compiling_flags,
              sp_ci_flags, sp_json_flags},
    .examples = {{"Prove the contracts", "shaders.json"},
                 {"See what each channel holds", "shaders.json --shader BasePass --show"},
                 {"Lock the G-buffer as it is", "shaders.json --suggest"},
                 {"Report to a CI service", "shaders.json --junit check.xml --sarif check.sarif"}},
    .run = run,
};

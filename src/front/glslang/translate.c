/* Rewrites and marks the text, compiles it, and mends the module. All that happens in the lines of
 * the rewritten text, which are turned back into the job's positions at the end. */
#include "front/glslang/translate.h"

#include "front/glslang/mend.h"
#include "front/glslang/rewrite/dialect.h"

#include <string.h>
#include <strings.h>

/* What the legal module still needs. */
typedef struct {
    SpSource source;
    bool has_nonuniform_index;
} Marks;

static void free_marks(void *state)
{
    Marks *marks = state;
    sp_source_free(&marks->source);
    free(marks);
}

/* Marks outlive an optimiser that replaces variables, which a list of ids would not. */
static void finish_module(SpTranslation *translation, SpModule *legal)
{
    const Marks *marks = translation->state;
    if (sp_is_from_glslang(legal)) {
        sp_merge_depth_twins(legal);
        if (marks->has_nonuniform_index)
            sp_mark_nonuniform_indices(legal);
    }
    translation->bindings.count = 0;
    sp_list_marked_bindings(legal, &marks->source, &translation->bindings);
}

static bool compile_text(SpTextCompiler *compiler, SpHlsl hlsl, const SpRewritten *rewritten,
                         SpTranslation *translation, SpDiags *messages)
{
    Marks *marks = translation->state;
    if (!sp_source_read(&marks->source, rewritten->text.data ?: hlsl.text, messages))
        return false;
    hlsl.text = sp_buf_text(&marks->source.marked);
    return compiler(&hlsl, &translation->module, messages);
}

static void restore_lines(SpModule *module, const SpRewritten *rewritten)
{
    SP_EACH_INST(inst, module)
    {
        if (inst->op == SpvOpLine)
            inst->words[2] = sp_original_position(rewritten, inst->words[2]);
    }
}

/* glslang gives these a meaning of its own, such as zeros for what is missing. */
static bool refuse_miscounts(const SpRewritten *rewritten, SpDiags *messages)
{
    const HlslProgram *program = rewritten->tree ? rewritten->tree->program : NULL;
    for (size_t i = 0; program && i < program->faults.count; i++)
        if (program->faults.items[i].is_miscount)
            sp_diag_copy(messages, &program->messages.items[i]);
    return !sp_diags_status(messages);
}

/* `messages` are in lines of the rewritten text, and `placed` at the job's positions. */
static bool settle_module(const SpHlsl *hlsl, SpRewritten *rewritten, SpTranslation *translation,
                          SpDiags *messages, SpDiags *placed)
{
    const SpCompileOptions *options = hlsl->options;
    const Marks *marks = translation->state;
    SpModule *module = sp_module_read(&translation->module);
    if (!module) {
        sp_diag(messages, SP_SHADER_ERROR, SP_NOWHERE, "the front end gave malformed SPIR-V");
        return false;
    }
    if (*options->front_end)
        sp_clear_made_up_bindings(module, &marks->source);
    if (sp_is_from_glslang(module) && !options->as_written) {
        /* Behind a script, glslang shows only now. */
        if (!rewritten->tree)
            rewritten->tree = sp_tree_new(hlsl->text, hlsl->entry, hlsl_options_from(options));
        sp_mend_glslang_module(module, &marks->source, rewritten->tree, messages);
        sp_mend_layouts(module, rewritten->tree, placed);
    }
    bool settled = sp_assign_marked_locations(module, &marks->source, hlsl, messages);
    if (rewritten->has_second_source)
        sp_move_second_source(module, SP_SECOND_SOURCE_LOCATION);
    if (sp_is_from_glslang(module) && sp_discard_demotes(options))
        sp_demote_kills(module);
    sp_mark_counters(module);
    restore_lines(module, rewritten);
    if (options->debug && !hlsl->is_for_prover && !*options->front_end)
        sp_describe_for_debugger(module);
    sp_module_write(module, &translation->module);
    sp_module_free(module);
    return settled;
}

static void restore_messages(const SpRewritten *rewritten, SpDiags *found, SpDiags *messages)
{
    SP_EACH (message, *found) {
        message->place.line = sp_original_position(rewritten, message->place.line);
        for (SpNote *note = message->notes; note; note = note->next)
            note->place.line = sp_original_position(rewritten, note->place.line);
        sp_diag_copy(messages, message);
    }
}

/* The registers stay those of the rewritten text, whose marks the module carries. */
static void restore_source(const char *text, const SpRewritten *rewritten, SpSource *source)
{
    SpSource original = {0};
    SpDiags repeated = {0};
    sp_source_read(&original, text, &repeated);
    sp_diags_free(&repeated);
    original.registers.count = 0;
    SP_EACH (found, source->registers) {
        found->position = sp_original_position(rewritten, found->position);
        SP_PUSH(original.registers, *found);
    }
    sp_source_free(source);
    *source = original;
}

static void find_target_positions(const SpSource *source, const char *entry, uint32_t *positions)
{
    static const char *const semantics[] = {"SV_Target", "COLOR"};
    SpEntryFields fields = {0};
    sp_source_list_fields(source, entry, &fields);
    SP_EACH (field, fields) {
        for (size_t i = 0; field->is_output && i < SP_COUNT_OF(semantics); i++) {
            size_t length = strlen(semantics[i]);
            unsigned long slot = strncasecmp(field->semantic, semantics[i], length)
                                     ? SP_MAX_RENDER_TARGETS
                                     : strtoul(field->semantic + length, NULL, 10);
            if (slot < SP_MAX_RENDER_TARGETS)
                positions[slot] = field->position;
        }
    }
    SP_VEC_FREE(fields);
}

bool sp_translate_with(SpTextCompiler *compiler, bool is_glslang, const SpHlsl *hlsl,
                       SpTranslation *translation, SpDiags *messages)
{
    const SpCompileOptions *options = hlsl->options;
    Marks *marks = sp_calloc(1, sizeof *marks);
    *translation =
        (SpTranslation){.finish = finish_module, .free_state = free_marks, .state = marks};
    SpDialectOptions dialect = {.entry = hlsl->entry,
                                .is_for_glslang = is_glslang && !options->as_written,
                                .row_major = options->row_major,
                                .has_16_bit_types = options->has_16_bit_types};
    SpRewritten rewritten = {0};
    SpDiags found = {0};
    bool compiled = sp_rewrite(hlsl->text, dialect, &rewritten, messages) &&
                    compile_text(compiler, *hlsl, &rewritten, translation, &found) &&
                    refuse_miscounts(&rewritten, messages) &&
                    settle_module(hlsl, &rewritten, translation, &found, messages);
    restore_messages(&rewritten, &found, messages);
    if (compiled && rewritten.text.data)
        restore_source(hlsl->text, &rewritten, &marks->source);
    if (compiled && hlsl->with_lines)
        find_target_positions(&marks->source, hlsl->entry, translation->target_positions);
    marks->has_nonuniform_index = rewritten.has_nonuniform_index;
    sp_diags_free(&found);
    sp_rewritten_free(&rewritten);
    return compiled;
}

bool sp_glslang_front_end(const SpHlsl *hlsl, SpTranslation *translation, SpDiags *messages)
{
    return sp_translate_with(sp_glslang_compile_text, true, hlsl, translation, messages);
}

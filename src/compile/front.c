/* The front half of a job: from text to a module that need not be legal yet. It works in the lines
 * of the rewritten text, and turns them back into the job's positions before it returns. */
#include "compile/run.h"

#include "front/external/program.h"
#include "front/glslang/mend.h"
#include "front/glslang/rewrite/dialect.h"
#include "spirv/passes.h"

static SpDialectOptions dialect_options(const SpJob *job)
{
    const SpCompileOptions *options = &job->options;
    bool is_glslang = !*options->front_end || sp_external_is_glslang(options);
    return (SpDialectOptions){.entry = job->entry,
                              .is_for_glslang = is_glslang && !options->as_written,
                              .row_major = options->row_major,
                              .has_16_bit_types = options->has_16_bit_types};
}

static bool compile_text(Run *run, const SpRewritten *rewritten, SpDiags *messages)
{
    const SpJob *job = run->job;
    if (!sp_source_read(&run->source, rewritten->text.data ?: job->text, messages))
        return false;
    run->source.options = &job->options;
    SpHlsl hlsl = {
        .text = sp_buf_text(&run->source.marked),
        .entry = job->entry,
        .stage = job->stage,
        .options = &job->options,
        .with_lines = job->options.debug || (job->artifacts >> SP_ARTIFACT_FACTS & 1),
    };
    SpFrontEnd *front_end = *job->options.front_end ? sp_external_front_end : sp_glslang_front_end;
    return front_end(&hlsl, &run->raw, messages);
}

static void restore_lines(SpModule *module, const SpRewritten *rewritten)
{
    SP_EACH_INST(inst, module)
    {
        if (inst->op == SpvOpLine)
            inst->words[2] = sp_original_position(rewritten, inst->words[2]);
    }
}

static bool settle_module(Run *run, const SpRewritten *rewritten, SpDiags *messages)
{
    SpModule *module = sp_module_read(&run->raw);
    if (!module)
        return sp_run_fail(run, "the front end gave malformed SPIR-V");
    if (*run->job->options.front_end)
        sp_clear_made_up_bindings(module, &run->source);
    if (sp_is_from_glslang(module) && !run->job->options.as_written)
        sp_mend_glslang_module(module, &run->source, messages);
    bool settled = sp_assign_locations(module, &run->source, messages);
    if (rewritten->has_second_source)
        sp_move_second_source(module, SP_SECOND_SOURCE_LOCATION);
    sp_mark_counters(module);
    restore_lines(module, rewritten);
    sp_module_write(module, &run->raw);
    sp_module_free(module);
    return settled;
}

static void restore_messages(Run *run, const SpRewritten *rewritten, SpDiags *messages)
{
    SP_EACH (message, *messages) {
        message->place.line = sp_original_position(rewritten, message->place.line);
        for (SpNote *note = message->notes; note; note = note->next)
            note->place.line = sp_original_position(rewritten, note->place.line);
        sp_diag_copy(&run->result->messages, message);
    }
}

/* The registers stay those of the rewritten text, whose marks the module carries. */
static void restore_source(Run *run, const SpRewritten *rewritten)
{
    SpSource original = {.options = run->source.options};
    SpDiags repeated = {0};
    sp_source_read(&original, run->job->text, &repeated);
    sp_diags_free(&repeated);
    original.registers.count = 0;
    SP_EACH (found, run->source.registers) {
        found->position = sp_original_position(rewritten, found->position);
        SP_PUSH(original.registers, *found);
    }
    sp_source_free(&run->source);
    run->source = original;
}

bool sp_run_front(Run *run)
{
    const SpJob *job = run->job;
    SpDialectOptions options = dialect_options(job);
    SpRewritten rewritten = {0};
    SpDiags messages = {0};
    bool compiled = sp_rewrite(job->text, options, &rewritten, &run->result->messages) &&
                    compile_text(run, &rewritten, &messages) &&
                    settle_module(run, &rewritten, &messages);
    restore_messages(run, &rewritten, &messages);
    if (compiled && rewritten.text.data)
        restore_source(run, &rewritten);
    run->has_nonuniform_index = rewritten.has_nonuniform_index;
    sp_diags_free(&messages);
    sp_rewritten_free(&rewritten);
    return compiled;
}

void sp_run_mend(const Run *run, SpModule *module)
{
    if (!sp_is_from_glslang(module))
        return;
    sp_merge_depth_twins(module);
    if (run->has_nonuniform_index)
        sp_mark_nonuniform_indices(module);
}

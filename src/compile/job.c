/* The passes from one source text to its artifacts. Each returns false after an error. */
#include "compile/run.h"

#include "front/glslang/library.h"
#include "specialise/generate.h"
#include "spirv/debug_set.h"
#include "spirv/passes.h"
#include "spirv/source_map.h"
#include "spirv/tools.h"
#include "targets/targets.h"

#include <string.h>

bool sp_run_fail(Run *run, const char *what)
{
    /* The validator goes on to list instructions, whose ids differ between equal faults. */
    const char *reason = sp_buf_text(&run->reason);
    sp_diag(&run->result->messages, SP_SHADER_ERROR, SP_NOWHERE, "%s%s%.*s", what,
            *reason ? ": " : "", (int)strcspn(reason, "\n"), reason);
    return false;
}

static bool translate_merged(Run *run, const SpHlsl *hlsl)
{
    size_t token_count = 0;
    for (const char *at = hlsl->text; (at = strchr(at, '\n')); at++)
        token_count++;
    return sp_conditions_read(run->job->conditions, token_count, &run->conditions)
               ? sp_specialised_front_end(hlsl, &run->conditions, &run->translation,
                                          &run->result->messages)
               : sp_run_fail(run, "the job's conditions are damaged, or too tangled");
}

static bool translate(Run *run)
{
    const SpJob *job = run->job;
    SpHlsl hlsl = {
        .text = job->text,
        .entry = job->entry,
        .stage = job->stage,
        .options = &job->options,
        .plan = &run->plan,
        .with_lines = job->options.debug || (job->artifacts >> SP_ARTIFACT_FACTS & 1),
        .is_for_prover = job->artifacts >> SP_ARTIFACT_FACTS & 1,
    };
    if (job->conditions.size)
        return translate_merged(run, &hlsl);
    SpFrontEnd *front_end = job->options.front_end_kind == SP_FRONT_NATIVE ? sp_native_front_end
                            : job->options.front_end_kind == SP_FRONT_DXC  ? sp_dxc_front_end
                            : *job->options.front_end                      ? sp_external_front_end
                                                                           : sp_glslang_front_end;
    return front_end(&hlsl, &run->translation, &run->result->messages);
}

static bool check_resources_are_fixed(const SpModule *module, SpDiags *messages)
{
    const SpInst *holder = sp_find_held_resource(module);
    if (!holder)
        return true;
    const char *name = sp_name_of(module, holder->result, SP_WHOLE);
    sp_diag(messages, SP_SHADER_ERROR, SP_NOWHERE,
            "a texture or sampler%s%s%s is chosen at run time, which Vulkan does not allow; sample "
            "in each branch, index a global array, or [unroll] the loop",
            *name ? " in '" : "", name, *name ? "'" : "");
    return false;
}

/* Frees the module. NULL on failure. */
static SpModule *drop_dead_code(Run *run, SpModule *module)
{
    sp_module_write(module, &run->binary);
    sp_module_free(module);
    return sp_optimise(&run->binary, SP_DROP_DEAD_CODE, &run->binary, &run->reason)
               ? sp_module_read(&run->binary)
               : NULL;
}

/* spirv-opt keeps each value that a debugger could show, and with it dead code and its resources.
 * But `debug` must not change what an engine binds. Frees the module. */
static SpModule *drop_watched_code(Run *run, SpModule *module)
{
    SpModule *alive = sp_module_read(&run->binary);
    sp_strip_debug_info(alive);
    if ((alive = drop_dead_code(run, alive)))
        sp_forget_dead_values(module, alive);
    sp_module_free(alive);
    return drop_dead_code(run, module);
}

/* The legal module, or NULL. On failure, look in `messages` and the reason. */
static SpModule *optimise(Run *run, SpPasses passes, SpDiags *messages)
{
    SpModule *module = NULL;
    if (passes == SP_NO_PASSES && (module = sp_module_read(&run->translation.module)))
        sp_drop_unused_variables(module);
    else if (passes == SP_LEGALISE_QUICK
                 ? sp_run_quick_passes(run, &run->translation.module, &run->binary, &run->reason)
                 : sp_optimise(&run->translation.module, passes, &run->binary, &run->reason))
        module = sp_module_read(&run->binary);
    if (module && passes != SP_NO_PASSES && sp_debug_info_set(module))
        module = drop_watched_code(run, module);
    if (module && check_resources_are_fixed(module, messages)) {
        if (run->translation.finish)
            run->translation.finish(&run->translation, module);
        return module;
    }
    sp_module_free(module);
    return NULL;
}

/* After the bindings, so that the level of optimisation moves none. */
static bool optimise_further(Run *run, SpModule **module)
{
    uint32_t goal = run->job->options.optimize;
    if (goal == SP_OPTIMIZE_NONE || run->job->options.front_end_kind == SP_FRONT_DXC ||
        (*module)->is_newer)
        return true;
    sp_module_write(*module, &run->binary);
    sp_module_free(*module);
    *module = NULL;
    if (sp_optimise(&run->binary, goal == SP_OPTIMIZE_SPEED ? SP_FOR_SPEED : SP_FOR_SIZE,
                    &run->binary, &run->reason))
        *module = sp_module_read(&run->binary);
    return *module != NULL;
}

/* DXC has validated its own, with a newer validator than ours, and only numbers have changed since.
 * Another program's flags for the layout are not known. */
static bool validate(Run *run, bool is_changed)
{
    const SpCompileOptions *options = &run->job->options;
    SpLayoutCheck layouts =
        options->buffer_layout == SP_LAYOUT_DX || options->buffer_layout == SP_LAYOUT_SCALAR
            ? SP_CHECK_SCALAR
            : SP_CHECK_RELAXED;
    if (sp_is_from_dxc(run->module) && !is_changed)
        return true;
    return sp_validate(&run->binary, sp_is_from_dxc(run->module) ? SP_CHECK_NO_LAYOUT : layouts,
                       &run->reason);
}

static bool fits_vulkan_version(Run *run)
{
    uint32_t version = run->job->options.vulkan_version, minor = run->module->version >> 8 & 0xff;
    if (version == 10 && sp_uses_subgroups(run->module))
        sp_buf_puts(&run->reason, "wave intrinsics need a \"vulkan_version\" of 1.1");
    else if (minor > 3 && run->module->version > sp_spirv_version(version))
        sp_buf_printf(&run->reason,
                      "the front end wrote SPIR-V 1.%u; set \"vulkan_version\" to 1.%u", minor,
                      minor < 6 ? 2 : 3);
    else
        return true;
    return false;
}

static void attach_sources(const Run *run, SpModule *module)
{
    SpSourceMap map = sp_source_map_read(run->job->source_map);
    sp_complete_debug_lines(module);
    sp_attach_sources(module, &map);
    sp_source_map_free(&map);
}

/* The hash covers all that the texts and the reflection are made from. */
static bool finish_module(Run *run, SpModule *module, bool is_changed)
{
    const SpCompileOptions *options = &run->job->options;
    if (run->plan.count && !module->is_newer)
        is_changed |= sp_widen_inputs(module, &run->plan);
    if (options->debug && !module->is_newer)
        attach_sources(run, module);
    if (options->invariant_position)
        sp_make_position_invariant(module);
    sp_module_free(run->module);
    run->module = sp_canonical_with_semantics(module);
    sp_module_write(run->module, &run->binary);
    uint32_t versions[] = {options->vulkan_version, options->glsl_version, options->msl_version,
                           options->for_ios};
    SpHash hash = sp_hash(run->binary.data, run->binary.size);
    hash = sp_hash_field(hash, "versions", versions, sizeof versions);
    run->uses = run->conditions.space ? sp_describe_uses(run->module, &run->conditions) : NULL;
    for (size_t id = 0; run->uses && id < run->module->ids.count; id++)
        if (run->uses[id])
            hash = sp_hash_field(hash, "use", run->uses[id], strlen(run->uses[id]));
    if (run->plan.count)
        hash = sp_hash_field(hash, "plan", run->job->plan.data, run->job->plan.size);
    run->result->module_hash =
        sp_hash_field(hash, "shifts", options->binding_shift, sizeof options->binding_shift);
    if (!fits_vulkan_version(run))
        return false;
    sp_write_for_vulkan(run->module, options->vulkan_version, &run->binary);
    return validate(run, is_changed && !module->is_newer);
}

/* Only a legal module tells which resources are live. */
static bool try_passes(Run *run, SpPasses passes, SpDiags *messages)
{
    sp_buf_truncate(&run->reason, 0);
    bool is_changed =
        (!run->translation.legal && passes != SP_NO_PASSES) ||
        (run->job->options.optimize && run->job->options.front_end_kind != SP_FRONT_DXC);
    SpModule *module = run->translation.legal ?: optimise(run, passes, messages);
    run->translation.legal = NULL;
    bool finished = module &&
                    sp_assign_bindings(module, &run->translation.bindings, &run->job->options,
                                       &run->plan, messages) &&
                    optimise_further(run, &module) && finish_module(run, module, is_changed);
    sp_module_free(module);
    return finished;
}

/* The full list also gets the last word on a clash, since it may find one of the two dead. */
static bool legalise(Run *run)
{
    SpDiags messages = {0};
    bool needs_passes = !run->translation.legal;
    bool legal = try_passes(run, SP_LEGALISE_QUICK, &messages);
    if (!legal && needs_passes) {
        sp_diags_free(&messages);
        legal = try_passes(run, SP_LEGALISE_FULL, &messages);
    }
    if (!legal && needs_passes && run->translation.may_ship_unchanged) {
        sp_diags_free(&messages);
        legal = try_passes(run, SP_NO_PASSES, &messages);
    }
    SP_EACH (message, messages) {
        sp_diag_copy(&run->result->messages, message);
    }
    if (!legal && !sp_diags_status(&messages)) {
        uint32_t version = run->job->options.vulkan_version;
        sp_run_fail(run,
                    sp_arena_printf(sp_diags_arena(&messages),
                                    "the shader does not compile to valid SPIR-V for Vulkan %u.%u",
                                    version / 10, version % 10));
    }
    sp_diags_free(&messages);
    return legal;
}

static bool is_wanted(const Run *run, SpArtifact artifact)
{
    return run->job->artifacts >> artifact & 1;
}

static bool write_target(Run *run, SpCross *cross, SpArtifact artifact)
{
    SpBuf *text = &run->result->artifacts[artifact];
    if (!is_wanted(run, artifact) ||
        (artifact == SP_ARTIFACT_GLSL ? sp_cross_to_glsl(cross, text, &run->reason)
                                      : sp_cross_to_msl(cross, text, &run->reason)))
        return true;
    const char *reason = sp_buf_text(&run->reason);
    int length = (int)strcspn(reason, "\n");
    sp_diag(&run->result->messages, SP_SHADER_ERROR, SP_NOWHERE,
            "target '%s' cannot express this %s shader (%.*s); leave it out with --target, or with "
            "the shader's \"targets\" key in the manifest",
            sp_target_names[artifact], sp_stage_names[run->job->stage],
            length - (length && reason[length - 1] == '.'), reason);
    return false;
}

static bool write_artifacts(Run *run)
{
    if (is_wanted(run, SP_ARTIFACT_SPIRV))
        sp_buf_add(&run->result->artifacts[SP_ARTIFACT_SPIRV], run->binary.data, run->binary.size);
    if (run->job->options.debug && !run->module->is_newer && sp_strip_debug_info(run->module)) {
        SpModule *plain = sp_canonical_with_semantics(run->module);
        sp_module_free(run->module);
        run->module = plain;
        run->uses = run->uses ? sp_describe_uses(plain, &run->conditions) : NULL;
    }
    if (is_wanted(run, SP_ARTIFACT_FACTS) && !sp_run_facts(run))
        return false;
    if (!is_wanted(run, SP_ARTIFACT_GLSL) && !is_wanted(run, SP_ARTIFACT_MSL) &&
        !is_wanted(run, SP_ARTIFACT_REFLECTION))
        return true;
    SpCross *cross = sp_cross_new(run->module, run->job->stage, &run->job->options, &run->plan);
    bool written =
        write_target(run, cross, SP_ARTIFACT_GLSL) && write_target(run, cross, SP_ARTIFACT_MSL);
    SpLiftedFacts lifted = {run->uses, .constant_ids = run->conditions.constant_ids};
    if (run->uses)
        lifted.axes = sp_space_axes(run->conditions.space, &lifted.axis_count);
    if (written && is_wanted(run, SP_ARTIFACT_REFLECTION))
        sp_cross_reflect(cross, &lifted, &run->result->artifacts[SP_ARTIFACT_REFLECTION]);
    sp_cross_free(cross);
    return written;
}

static bool judge_warnings(Run *run)
{
    SP_EACH (message, run->result->messages) {
        if (run->job->options.warnings_as_errors && message->severity == SP_WARNING)
            message->severity = SP_SHADER_ERROR;
    }
    return !sp_diags_status(&run->result->messages);
}

static bool compile_module(Run *run)
{
    if (translate(run) && legalise(run))
        return judge_warnings(run) && write_artifacts(run);
    sp_run_advise_native(run);
    return false;
}

void sp_job_run(const SpJob *job, SpResult *result)
{
    Run run = {.job = job, .result = result, .plan = sp_plan_from_bytes(job->plan)};
    bool compiled = true;
    if (is_wanted(&run, SP_ARTIFACT_DXIL))
        compiled = sp_run_dxil(&run) && judge_warnings(&run);
    else if (job->artifacts == 1U << SP_ARTIFACT_HLSL)
        result->module_hash = sp_hash(job->text, job->text_size);
    else
        compiled = compile_module(&run);
    if (compiled && is_wanted(&run, SP_ARTIFACT_HLSL))
        sp_run_listing(&run);
    for (size_t i = 0; i < SP_ARTIFACT_COUNT && !compiled; i++)
        sp_buf_free(&result->artifacts[i]);
    sp_translation_free(&run.translation);
    sp_module_free(run.module);
    sp_buf_free(&run.binary);
    sp_buf_free(&run.reason);
    SP_VEC_FREE(run.plan);
    sp_conditions_free(&run.conditions);
}

/* glslang builds the symbol tables of all stages on its first compile. */
void sp_job_warm_up(void)
{
    static const char text[] = "void\nmain\n(\n)\n{\n}\n";
    SpJob job = {
        .text = text,
        .text_size = sizeof text - 1,
        .entry = "main",
        .stage = SP_STAGE_PIXEL,
        .options = sp_default_options(),
        .artifacts = SP_MODULE_TARGETS,
    };
    SpResult result = {0};
    sp_job_run(&job, &result);
    sp_result_free(&result);
}

void sp_result_free(SpResult *result)
{
    for (size_t i = 0; i < SP_ARTIFACT_COUNT; i++)
        sp_buf_free(&result->artifacts[i]);
    sp_diags_free(&result->messages);
}

const char *sp_job_library_versions(void)
{
    static SpBuf text;
    if (!text.size) {
        sp_buf_puts(&text, "glslang ");
        sp_glslang_version(&text);
        sp_buf_printf(&text, ", SPIRV-Tools %s, SPIRV-Cross C API ", sp_spirv_tools_version());
        sp_cross_version(&text);
    }
    return sp_buf_text(&text);
}

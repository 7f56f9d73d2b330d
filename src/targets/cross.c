#include "targets/cross.h"

SpCross *sp_cross_new(const SpModule *module, SpStage stage, const SpCompileOptions *options,
                      const SpPlan *plan)
{
    SpCross *cross = sp_calloc(1, sizeof *cross);
    *cross = (SpCross){.module = module, .stage = stage, .options = options, .plan = plan};
    sp_module_write(module, &cross->binary);
    sp_list_resources(module, &cross->resources);
    spvc_context_create(&cross->context);
    return cross;
}

void sp_cross_free(SpCross *cross)
{
    spvc_context_destroy(cross->context);
    sp_buf_free(&cross->binary);
    SP_VEC_FREE(cross->resources);
    SP_VEC_FREE(cross->glsl_slots);
    SP_VEC_FREE(cross->msl_slots);
    free(cross);
}

void sp_cross_name_cbuffers(const SpModule *module, spvc_compiler compiler)
{
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op != SpvOpVariable || *sp_name_of(module, inst->result, SP_WHOLE))
            continue;
        const char *block = sp_name_of(module, sp_pointee(module, inst)->result, SP_WHOLE);
        if (*block)
            spvc_compiler_set_name(compiler, inst->result,
                                   sp_arena_printf(module->arena, "cb_%s", block));
    }
}

spvc_compiler sp_cross_compiler(SpCross *cross, spvc_backend backend, const SpBuf *patched)
{
    const SpBuf *binary = patched ? patched : &cross->binary;
    spvc_parsed_ir own = NULL, *parsed = patched ? &own : &cross->parsed;
    spvc_compiler compiler = NULL;
    if (!*parsed && spvc_context_parse_spirv(cross->context, (const SpvId *)binary->data,
                                             binary->size / sizeof(SpvId), parsed) != SPVC_SUCCESS)
        return NULL;
    if (spvc_context_create_compiler(cross->context, backend, *parsed, SPVC_CAPTURE_MODE_COPY,
                                     &compiler) != SPVC_SUCCESS)
        return NULL;
    return compiler;
}

bool sp_cross_fail(const SpCross *cross, SpBuf *reason)
{
    sp_buf_puts(reason, spvc_context_get_last_error_string(cross->context));
    return false;
}

void sp_cross_version(SpBuf *text)
{
    unsigned major, minor, patch;
    spvc_get_version(&major, &minor, &patch);
    sp_buf_printf(text, "%u.%u.%u", major, minor, patch);
}

/* Calls and values that SPIRV-Cross writes in a form which GLSL does not have. */
#include "targets/cross.h"

#include <spirv/unified1/GLSL.std.450.h>

static bool takes_unsigned_sample(const SpModule *module, const SpInst *inst)
{
    if (inst->op != SpvOpExtInst || inst->words[4] != GLSLstd450InterpolateAtSample ||
        strcmp(sp_inst_string(sp_definition(module, inst->words[3]), 2), "GLSL.std.450") != 0)
        return false;
    return !sp_definition(module, sp_definition(module, inst->words[6])->type)->words[3];
}

bool sp_has_unsigned_sample(const SpModule *module)
{
    for (const SpInst *inst = module->functions; inst; inst = inst->next)
        if (takes_unsigned_sample(module, inst))
            return true;
    return false;
}

bool sp_sign_samples(SpModule *module)
{
    SpId type = 0;
    SP_EACH_GLOBAL(inst, module)
    {
        type = inst->op == SpvOpTypeInt && inst->words[2] == 32 && inst->words[3] ? inst->result
                                                                                  : type;
    }
    type = type
               ?: sp_insert_after(module, module->entry_point, SpvOpTypeInt, "rll",
                                  (uint32_t[]){sp_new_id(module), 32, 1})
                      ->result;
    for (SpInst *before = module->functions, *inst; (inst = before->next); before = inst)
        if (takes_unsigned_sample(module, inst))
            inst->words[6] = sp_insert_after(module, before, SpvOpBitcast, "tri",
                                             (uint32_t[]){type, sp_new_id(module), inst->words[6]})
                                 ->result;
    return true;
}

static bool is_compared_cube_array(const SpModule *module, const SpSlot *slot)
{
    const SpInst *image = slot->resource->type;
    image = image->op == SpvOpTypeSampledImage ? sp_definition(module, image->words[2]) : image;
    return slot->resource->is_compared && image->op == SpvOpTypeImage &&
           image->words[3] == SpvDimCube && image->words[5];
}

/* It asks for level 0 by gradients of 0, which such a sampler takes in no version. */
void sp_mend_cube_array_levels(const SpCross *cross, spvc_compiler compiler, SpBuf *text)
{
    static const char level_zero[] = "#extension GL_EXT_texture_shadow_lod : require\n"
                                     "#define textureLevelZero(sampler, at, depth, dx, dy) "
                                     "textureLod(sampler, at, depth, 0.0)\n";
    bool is_needed = false;
    SP_EACH (slot, cross->glsl_slots) {
        if (!is_compared_cube_array(cross->module, slot))
            continue;
        const char *call = sp_arena_printf(cross->module->arena, "textureGrad(%s%c",
                                           spvc_compiler_get_name(compiler, slot->id),
                                           slot->resource->count == 1 ? ',' : '[');
        SpBuf mended = {0};
        const char *rest = text->data;
        for (const char *found; (found = strstr(rest, call));
             rest = found + strlen("textureGrad")) {
            sp_buf_printf(&mended, "%.*stextureLevelZero", (int)(found - rest), rest);
            is_needed = true;
        }
        sp_buf_puts(&mended, rest);
        sp_buf_free(text);
        *text = mended;
    }
    if (!is_needed)
        return;
    char *whole = sp_buf_finish(text, cross->module->arena);
    int first_line = (int)strcspn(whole, "\n") + 1;
    sp_buf_printf(text, "%.*s%s%s", first_line, whole, level_zero, whole + first_line);
}

static bool has_unsigned_invocation(const SpModule *module)
{
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpDecorate && inst->words[2] == SpvDecorationBuiltIn &&
            inst->words[3] == SpvBuiltInInvocationId)
            return !sp_pointee(module, sp_definition(module, inst->words[1]))->words[3];
    }
    return false;
}

/* It takes gl_InvocationID for a uint, and GLSL ES converts nothing by itself. A hull shader's
 * outputs must be indexed by the bare name. */
void sp_cast_invocation(const SpCross *cross, SpBuf *text)
{
    static const char name[] = "gl_InvocationID";
    if (cross->options->glsl_version < SP_GLSL_ES || !has_unsigned_invocation(cross->module))
        return;
    const char *rest = sp_buf_finish(text, cross->module->arena);
    for (const char *found; (found = strstr(rest, name)); rest = found + strlen(name)) {
        bool is_index = found[-1] == '[' && found[strlen(name)] == ']';
        sp_buf_printf(text, is_index ? "%.*s%s" : "%.*suint(%s)", (int)(found - rest), rest, name);
    }
    sp_buf_puts(text, rest);
}

/* Stage variables that glslang leaves as the user's own, or decorates too little. */
#include "front/glslang/mend_parts.h"
#include "front/glslang/rewrite/dialect.h"

#include <string.h>

static void remove_decorations(SpModule *module, SpId id)
{
    for (SpInst *inst = module->ids.items[id].annotations; inst; inst = inst->next_annotation)
        if (inst->op != SpvOpName)
            sp_remove(inst);
}

static void make_built_in(SpModule *module, SpId variable, SpvBuiltIn built_in)
{
    remove_decorations(module, variable);
    sp_set_decoration(module, variable, SP_WHOLE, SpvDecorationBuiltIn, built_in);
}

/* SPIR-V's mask is an array. The old variable becomes a pointer to its one element. */
static void make_sample_mask(SpModule *module, SpInst *variable)
{
    SpId element = sp_pointee(module, variable)->result, storage = variable->words[3];
    SpId zero = sp_new_id(module), one = sp_new_id(module), array = sp_new_id(module);
    SpId pointer = sp_new_id(module), mask = sp_new_id(module);
    SpInst *place = variable;
    place = sp_insert_after(module, place, SpvOpConstant, "trl", (uint32_t[]){element, zero, 0});
    place = sp_insert_after(module, place, SpvOpConstant, "trl", (uint32_t[]){element, one, 1});
    place =
        sp_insert_after(module, place, SpvOpTypeArray, "rii", (uint32_t[]){array, element, one});
    place = sp_insert_after(module, place, SpvOpTypePointer, "rli",
                            (uint32_t[]){pointer, storage, array});
    sp_insert_after(module, place, SpvOpVariable, "trl", (uint32_t[]){pointer, mask, storage});
    make_built_in(module, mask, SpvBuiltInSampleMask);
    if (storage == SpvStorageClassInput)
        sp_add_flag(module, mask, SpvDecorationFlat);
    for (uint32_t i = 1; i < module->entry_point->count; i++)
        if (module->entry_point->is_id[i] && module->entry_point->words[i] == variable->result)
            module->entry_point->words[i] = mask;
    remove_decorations(module, variable->result);
    sp_remove(variable);
    sp_insert_after(module, sp_entry_prologue(module), SpvOpAccessChain, "trii",
                    (uint32_t[]){variable->type, variable->result, mask, zero});
}

static void make_stencil_reference(SpModule *module, SpId variable)
{
    make_built_in(module, variable, SpvBuiltInFragStencilRefEXT);
    sp_require_capability(module, SpvCapabilityStencilExportEXT, "SPV_EXT_shader_stencil_export");
    sp_insert_after(
        module, module->entry_point, SpvOpExecutionMode, "il",
        (uint32_t[]){module->entry_point->words[2], SpvExecutionModeStencilRefReplacingEXT});
}

static void mend_pixel_variable(SpModule *module, SpInst *variable, const char *semantic)
{
    SpId id = variable->result;
    uint32_t built_in = sp_decoration_or(module, id, SP_WHOLE, SpvDecorationBuiltIn, 0);
    bool is_integer = sp_pointee(module, variable)->op == SpvOpTypeInt;
    /* Vulkan wants Flat on every integer that a pixel shader reads. */
    if (built_in == SpvBuiltInSubgroupLocalInvocationId || built_in == SpvBuiltInSubgroupSize)
        sp_add_flag(module, id, SpvDecorationFlat);
    else if (is_integer && !strcmp(semantic, SP_COVERAGE_SEMANTIC))
        make_sample_mask(module, variable);
    else if (is_integer && !strcmp(semantic, SP_STENCIL_SEMANTIC) &&
             variable->words[3] == SpvStorageClassOutput)
        make_stencil_reference(module, id);
}

void sp_mend_built_ins(SpModule *module)
{
    SpvExecutionModel model = sp_execution_model(module);
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op != SpvOpVariable ||
            (inst->words[3] != SpvStorageClassInput && inst->words[3] != SpvStorageClassOutput))
            continue;
        const char *semantic =
            (const char *)sp_decoration(module, inst->result, SP_WHOLE, SpvDecorationUserSemantic);
        if (model == SpvExecutionModelFragment)
            mend_pixel_variable(module, inst, semantic ?: "");
        /* glslang forgets the built-in of a parameter that is inout. */
        else if (model == SpvExecutionModelVertex && inst->words[3] == SpvStorageClassOutput &&
                 semantic && !strcmp(semantic, "SV_POSITION"))
            make_built_in(module, inst->result, SpvBuiltInPosition);
    }
}

/* The entry point copies every input to a parameter, but glslang leaves out a copy between types
 * that differ, as those of the tessellation factors do. */
void sp_refuse_unread_inputs(const SpModule *module, const SpSource *source, SpDiags *messages)
{
    if (sp_execution_model(module) != SpvExecutionModelTessellationEvaluation)
        return;
    SpMap is_read = {0};
    for (const SpInst *inst = module->functions; inst; inst = inst->next)
        if (inst->op == SpvOpLoad || inst->op == SpvOpAccessChain)
            sp_map_put(&is_read, sp_key(inst->words[3], 0), 1);
    SpEntryFields fields = {0};
    sp_source_list_fields(source, sp_inst_string(module->entry_point, 3), &fields);
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op != SpvOpVariable || inst->words[3] != SpvStorageClassInput ||
            !sp_decoration(module, inst->result, SP_WHOLE, SpvDecorationBuiltIn) ||
            sp_map_get(&is_read, sp_key(inst->result, 0)))
            continue;
        SP_EACH (field, fields) {
            if (!field->is_output && !sp_diags_status(messages) &&
                !strcmp(field->name, sp_name_of(module, inst->result, SP_WHOLE)))
                sp_diag(messages, SP_SHADER_ERROR, sp_position_place(field->position),
                        "glslang does not pass '%s' to a parameter; make it a member of a struct",
                        field->semantic);
        }
    }
    SP_VEC_FREE(fields);
    sp_map_free(&is_read);
}

void sp_move_second_source(SpModule *module, uint32_t location)
{
    if (sp_execution_model(module) != SpvExecutionModelFragment)
        return;
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpVariable && inst->words[3] == SpvStorageClassOutput &&
            sp_decoration_or(module, inst->result, SP_WHOLE, SpvDecorationLocation, 0) ==
                location) {
            sp_set_decoration(module, inst->result, SP_WHOLE, SpvDecorationLocation, 0);
            sp_set_decoration(module, inst->result, SP_WHOLE, SpvDecorationIndex, 1);
        }
    }
}

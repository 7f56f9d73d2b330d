/* glslang passes a buffer's counter as a hidden argument. Buffers of one element type share the
 * note of whether they have one, so a call and its function may disagree. */
#include "base/text.h"
#include "front/glslang/mend_parts.h"

#include <string.h>

static bool is_counter(const SpModule *module, SpId id)
{
    return sp_ends_with(sp_name_of(module, id, SP_WHOLE), "@count");
}

static bool is_used(const SpInst *parameter)
{
    for (const SpInst *inst = parameter->next; inst && inst->op != SpvOpFunctionEnd;
         inst = inst->next)
        for (uint32_t i = 1; i < inst->count; i++)
            if (inst->is_id[i] && inst->words[i] == parameter->result)
                return true;
    return false;
}

/* Any value does for a counter that nothing uses. 0 if this one is used. */
static SpId stand_in_for(SpModule *module, const SpInst *parameter)
{
    if (is_used(parameter))
        return 0;
    return sp_insert_after(module, sp_definition(module, parameter->type), SpvOpUndef, "tr",
                           (uint32_t[]){parameter->type, sp_new_id(module)})
        ->result;
}

/* False if the function needs a counter that the call lacks. */
static bool match_arguments(SpModule *module, SpInst *call)
{
    SP_VEC(uint32_t) words = {0};
    uint32_t given = 1;
    while (given < 4)
        SP_PUSH(words, call->words[given++]);
    bool is_complete = true;
    for (const SpInst *inst = sp_definition(module, call->words[3])->next;
         inst && inst->op != SpvOpLabel; inst = inst->next) {
        if (inst->op != SpvOpFunctionParameter)
            continue;
        bool wants_counter = is_counter(module, inst->result);
        given += !wants_counter && given < call->count && is_counter(module, call->words[given]);
        bool fits = given < call->count && is_counter(module, call->words[given]) == wants_counter;
        SpId argument = fits ? call->words[given++] : stand_in_for(module, inst);
        SP_PUSH(words, argument);
        is_complete &= argument != 0;
    }
    size_t size = words.count * sizeof *words.items;
    if (is_complete &&
        (words.count + 1 != call->count || memcmp(words.items, call->words + 1, size) != 0)) {
        char *shape = memset(SP_NEW(module->arena, char, words.count + 1), 'i', words.count);
        shape[0] = 't';
        shape[1] = 'r';
        sp_remove(call);
        sp_insert_after(module, call, SpvOpFunctionCall, shape, words.items);
    }
    SP_VEC_FREE(words);
    return is_complete;
}

void sp_mend_counter_arguments(SpModule *module, SpDiags *messages)
{
    bool has_counters = false;
    SP_EACH_GLOBAL(inst, module)
    {
        has_counters |= inst->op == SpvOpName && is_counter(module, inst->words[1]);
    }
    for (SpInst *inst = module->functions, *next; has_counters && inst; inst = next) {
        next = inst->next;
        if (inst->op != SpvOpFunctionCall || match_arguments(module, inst))
            continue;
        const char *name = sp_name_of(module, inst->words[3], SP_WHOLE);
        sp_diag(messages, SP_SHADER_ERROR, SP_NOWHERE,
                "glslang loses the counter of a buffer that is passed to '%.*s'; use the buffer "
                "there by its own name",
                (int)strcspn(name, "("), name);
        return;
    }
}

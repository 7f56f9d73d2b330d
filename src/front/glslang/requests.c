/* Reads back what the source asked of each resource's binding. */
#include "base/text.h"
#include "front/glslang/source.h"

#include <string.h>

void sp_mark_counters(SpModule *module)
{
    static const SpvDecoration marks[] = {SpvDecorationBinding, SpvDecorationDescriptorSet};
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op != SpvOpDecorateId || inst->words[2] != SpvDecorationCounterBuffer)
            continue;
        for (size_t i = 0; i < SP_COUNT_OF(marks); i++)
            sp_set_decoration(module, inst->words[3], SP_WHOLE, marks[i],
                              sp_decoration_or(module, inst->words[1], SP_WHOLE, marks[i], 0));
    }
}

/* "space::lights.shadow@count" is declared as "lights". */
static uint32_t find_declaration(const SpSource *source, const char *name)
{
    if (strrchr(name, ':'))
        name = strrchr(name, ':') + 1;
    return sp_source_find_global(source, name, strcspn(name, ".[@"));
}

static SpBindingRequest read_marks(const SpModule *module, const SpSource *source,
                                   const SpInst *variable)
{
    SpId id = variable->result;
    const char *name = sp_resource_name(module, variable);
    uint32_t mark = sp_decoration_or(module, id, SP_WHOLE, SpvDecorationBinding, 0);
    bool is_counter = sp_ends_with(name, "@count");
    SpBindingRequest request = {
        .id = id,
        .position = find_declaration(source, name),
        .set = sp_decoration_or(module, id, SP_WHOLE, SpvDecorationDescriptorSet, 0),
    };
    SpRegister asked;
    if (mark >= SP_BINDING_MARK) {
        request.has_binding = request.may_alias = !is_counter;
        request.number = mark - SP_BINDING_MARK;
    } else if (sp_source_find_register(source, mark, &asked)) {
        request.has_register_number = asked.numbered && !is_counter;
        request.class_ = asked.class_;
        request.number = asked.number;
        request.set = asked.space;
    }
    return request;
}

void sp_list_marked_bindings(const SpModule *module, const SpSource *source,
                             SpBindingRequests *requests)
{
    SP_EACH_GLOBAL(inst, module)
    {
        if (sp_is_bound_resource(inst))
            SP_PUSH(*requests, read_marks(module, source, inst));
    }
}

/* The variables outside functions. */
#include "front/native/generator.h"

static const GenValue *zero_of(Gen *g, const HlslType *type)
{
    return type->holds_object ? gen_fresh(g, type)
                              : gen_filled(g, type, gen_value(g, TYPE_UINT, gen_uint(g, 0)));
}

static bool is_constant(const HlslVariable *variable)
{
    return variable->qualifiers & QUALIFIER_CONST && variable->initial;
}

/* A function that one initial value calls may use a static that is declared later. A member that is
 * defined outside its struct is listed again there. */
void gen_initialise_globals(Gen *g)
{
    const HlslVariables *globals = &g->program->globals;
    size_t *last_listed = SP_NEW(g->arena, size_t, g->program->variable_count);
    g->position = 0;
    for (size_t i = 0; i < globals->count; i++) {
        const HlslVariable *variable = globals->items[i];
        bool is_first = !last_listed[variable->number];
        last_listed[variable->number] = i + 1;
        if (variable->storage != STORAGE_STATIC || !is_first)
            continue;
        g->variables[variable->number] = NULL;
        if (!is_constant(variable))
            gen_declare(g, variable, zero_of(g, variable->type));
    }
    for (size_t i = 0; i < globals->count; i++) {
        const HlslVariable *variable = globals->items[i];
        if (variable->storage != STORAGE_STATIC || !variable->initial ||
            last_listed[variable->number] != i + 1)
            continue;
        const GenValue *value = gen_expression(g, variable->initial);
        if (is_constant(variable))
            gen_declare(g, variable, value);
        else
            gen_store(g, g->variables[variable->number], value);
    }
}

static const GenValue *declare_specialisation(Gen *g, const HlslVariable *variable)
{
    const SpInst *usual =
        &gen_inst(g, gen_constant(g, variable->type->scalar, *variable->value))->inst;
    uint32_t number = (uint32_t)hlsl_attribute(variable->attributes, "vk::constant_id")->numbers[0];
    SpId id = gen_unique(g, usual->op - SpvOpConstantTrue + SpvOpSpecConstantTrue, usual->type, 3,
                         usual->count - 3, usual->words + 3);
    gen_decorate(g, id, SP_WHOLE, WORDS(SpvDecorationSpecId, number));
    gen_name(g, id, SP_WHOLE, variable->name);
    return gen_value(g, variable->type, id);
}

const GenPlace *gen_global_place(Gen *g, const HlslVariable *variable)
{
    const GenPlace **place = &g->variables[variable->number];
    SpvStorageClass shared = SpvStorageClassWorkgroup;
    switch (variable->storage) {
    case STORAGE_RESOURCE:
        return *place = gen_fixed(g, gen_declare_resource(g, variable));
    case STORAGE_SPECIALISATION:
        return *place = gen_fixed(g, declare_specialisation(g, variable));
    case STORAGE_GROUPSHARED:
        return *place = gen_pointer_to(
                   g, gen_variable(g, gen_type(g, variable->type), shared, variable->name),
                   variable->type, shared);
    case STORAGE_STATIC:
        return gen_fixed(g, zero_of(g, variable->type));
    default:
        return gen_fixed(g, gen_filled(g, variable->type, NULL));
    }
}

#include "front/declared.h"

#include "hlsl/ports.h"

enum { MAX_DECLARED = 1 << 16 };

const SpModeWord *const sp_tessellation_words[3] = {
    (const SpModeWord[]){{"tri", SpvExecutionModeTriangles},
                         {"quad", SpvExecutionModeQuads},
                         {"isoline", SpvExecutionModeIsolines},
                         {0}},
    (const SpModeWord[]){{"integer", SpvExecutionModeSpacingEqual},
                         {"fractional_even", SpvExecutionModeSpacingFractionalEven},
                         {"fractional_odd", SpvExecutionModeSpacingFractionalOdd},
                         {0}},
    (const SpModeWord[]){{"triangle_cw", SpvExecutionModeVertexOrderCw},
                         {"triangle_ccw", SpvExecutionModeVertexOrderCcw},
                         {"point", SpvExecutionModePointMode},
                         {"line", 0},
                         {0}}};

static SpRegisterClass class_of(char letter)
{
    static const char letters[] = "btsu";
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? (SpRegisterClass)(found - letters) : SP_REGISTER_COUNT;
}

/* NULL for any other variable. */
static const HlslVariables *list_loose_uniforms(const HlslVariable *variable)
{
    return variable->is_block && *variable->name == '$' ? &variable->type->element->record->fields
                                                        : NULL;
}

SpBindingRequest sp_declared_request(const HlslVariable *variable)
{
    const HlslVariables *loose = list_loose_uniforms(variable);
    const HlslAttribute *binding = hlsl_attribute(variable->attributes, "vk::binding");
    SpRegisterClass class_ = class_of(variable->register_.letter);
    return (SpBindingRequest){
        .position = loose && loose->count ? loose->items[0]->position : variable->position,
        .is_first = loose != NULL,
        .has_binding = binding != NULL,
        .has_register_number = class_ != SP_REGISTER_COUNT,
        .class_ = class_ == SP_REGISTER_COUNT ? SP_REGISTER_B : class_,
        .number = binding ? (uint32_t)binding->numbers[0] : variable->register_.number,
        .set = binding ? (uint32_t)binding->numbers[1] : variable->register_.space,
        .may_alias = true};
}

SpBindingRequest sp_counter_request(const HlslVariable *variable, const SpBindingRequest *buffer)
{
    const HlslAttribute *binding =
        variable ? hlsl_attribute(variable->attributes, "vk::counter_binding") : NULL;
    return (SpBindingRequest){.position = buffer->position,
                              .order = buffer->order + 1,
                              .has_binding = binding != NULL,
                              .number = binding ? (uint32_t)binding->numbers[0] : 0,
                              .set = buffer->set,
                              .is_last = buffer->is_last,
                              .heap = buffer->is_last ? SP_COUNTER_HEAP : 0};
}

uint32_t sp_count_descriptors(const HlslType *type)
{
    return type->kind == TYPE_ARRAY ? type->length * sp_count_descriptors(type->element) : 1;
}

static SpResourceKind kind_of(const HlslVariable *variable, const HlslObject *object)
{
    if (hlsl_attribute(variable->attributes, "vk::push_constant") ||
        hlsl_attribute(variable->attributes, "vk::shader_record_ext") ||
        hlsl_attribute(variable->attributes, "vk::shader_record_nv"))
        return SP_PUSH_CONSTANT;
    switch (object->kind) {
    case OBJECT_TEXTURE:
        if (object->shape == SHAPE_SUBPASS)
            return SP_INPUT_ATTACHMENT;
        if (object->shape == SHAPE_BUFFER)
            return object->is_writable ? SP_STORAGE_TEXEL_BUFFER : SP_UNIFORM_TEXEL_BUFFER;
        if (object->is_combined || hlsl_attribute(variable->attributes, "vk::combinedimagesampler"))
            return SP_COMBINED_IMAGE_SAMPLER;
        return object->is_writable ? SP_STORAGE_IMAGE : SP_SAMPLED_IMAGE;
    case OBJECT_CONSTANT_BUFFER:
        return SP_UNIFORM_BUFFER;
    case OBJECT_SAMPLER:
    case OBJECT_COMPARISON_SAMPLER:
        return SP_SAMPLER;
    case OBJECT_ACCELERATION_STRUCTURE:
        return SP_ACCELERATION_STRUCTURE;
    default:
        return SP_STORAGE_BUFFER;
    }
}

/* The resources in a struct take the numbers from its own on. */
static void add_part(SpArena *arena, const HlslVariable *variable, const HlslType *type,
                     const char *name, SpBindingRequest *next, SpDeclareds *list)
{
    const HlslObject *object = hlsl_innermost(type)->object;
    if (!type->holds_object || list->count >= MAX_DECLARED)
        return;
    if (hlsl_innermost(type)->kind == TYPE_OBJECT) {
        if (object->kind <= OBJECT_ACCELERATION_STRUCTURE)
            SP_ARENA_PUSH(arena, *list,
                          (SpDeclared){name, variable, type, kind_of(variable, object),
                                       class_of(hlsl_register_letter(object)),
                                       sp_count_descriptors(type), *next});
        next->order += 2;
        next->number += sp_count_descriptors(type);
    } else if (type->kind == TYPE_STRUCT) {
        SP_EACH (field, type->record->slots)
            add_part(arena, variable, (*field)->type,
                     sp_arena_printf(arena, "%s.%s", name, (*field)->name), next, list);
    } else {
        for (uint32_t i = 0; i < type->length && i < MAX_DECLARED; i++)
            add_part(arena, variable, type->element, sp_arena_printf(arena, "%s[%u]", name, i),
                     next, list);
    }
}

static void add_variable(SpArena *arena, const HlslVariable *variable, SpDeclareds *list)
{
    SpBindingRequest request = sp_declared_request(variable);
    if (!request.is_first || list_loose_uniforms(variable)->count)
        add_part(arena, variable, variable->type, variable->name, &request, list);
}

SpDeclareds sp_list_declared(const HlslProgram *program, const char *entry)
{
    SpDeclareds list = {0};
    SP_EACH (global, program->globals)
        if ((*global)->storage == STORAGE_RESOURCE)
            add_variable(program->arena, *global, &list);
    HlslFunctions entries = hlsl_entry_points(program, entry);
    SP_EACH (function, entries)
        SP_EACH (parameter, (*function)->parameters)
            add_variable(program->arena, *parameter, &list);
    return list;
}

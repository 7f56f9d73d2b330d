/* Textures, samplers and buffers. Each becomes a variable when it is first used. */
#include "front/native/generator.h"

#include "front/declared.h"

static const HlslObject *object_of(const GenResource *resource)
{
    return hlsl_innermost(resource->type)->object;
}

static const HlslAttribute *attribute_of(const GenResource *resource, const char *name)
{
    return resource->declaration ? hlsl_attribute(resource->declaration->attributes, name) : NULL;
}

static GenResource *new_resource(Gen *g, const char *name, const HlslVariable *declaration,
                                 const HlslType *type)
{
    GenResource *resource = SP_NEW(g->arena, GenResource, 1);
    *resource = (GenResource){.name = name, .declaration = declaration, .type = type};
    resource->is_combined = object_of(resource)->is_combined ||
                            attribute_of(resource, "vk::combinedimagesampler") ||
                            gen_is_planned(&g->plan->combined, declaration);
    return resource;
}

static const GenValue *handle_of(Gen *g, GenResource *resource, const HlslType *type, SpId index)
{
    return gen_new_value(
        g, (GenValue){.kind = VALUE_HANDLE, .type = type, .id = index, .resource = resource});
}

/* The resources in a struct take the numbers from its own on. */
static const GenValue *declare_part(Gen *g, const HlslVariable *variable, const HlslType *type,
                                    const char *name, SpBindingRequest *next)
{
    if (hlsl_innermost(type)->kind == TYPE_OBJECT) {
        GenResource *resource = new_resource(g, name, variable, type);
        resource->request = *next;
        next->order += 2;
        next->number += sp_count_descriptors(type);
        if (object_of(resource)->kind > OBJECT_ACCELERATION_STRUCTURE)
            gen_error(g, variable->position, "a '%s' cannot be a global, unless it is static",
                      object_of(resource)->name);
        return handle_of(g, resource, type, gen_uint(g, 0));
    }
    if (!type->holds_object || !gen_part_count(type)) {
        gen_error(g, variable->position, "'%s' %s; declare its members one by one", variable->name,
                  type->holds_object ? "is an unbounded array of structs"
                                     : "holds both resources and numbers, which no buffer can");
        return gen_filled(g, type, NULL);
    }
    gen_spend(g, gen_part_count(type));
    const GenValue **parts = SP_NEW(g->arena, const GenValue *, gen_part_count(type));
    for (uint32_t i = 0; i < gen_part_count(type); i++)
        parts[i] = declare_part(
            g, variable, gen_part_type(type, i),
            type->kind == TYPE_ARRAY
                ? sp_arena_printf(g->arena, "%s[%u]", name, i)
                : sp_arena_printf(g->arena, "%s.%s", name, type->record->slots.items[i]->name),
            next);
    return gen_from_parts(g, type, parts);
}

const GenValue *gen_declare_resource(Gen *g, const HlslVariable *variable)
{
    SpBindingRequest request = sp_declared_request(variable);
    return declare_part(g, variable, variable->type, variable->name, &request);
}

/* A heap is an array for each type that is taken from it, all on one binding. */
const GenValue *gen_heap_entry(Gen *g, const HlslType *type, SpId index)
{
    SpHash key = sp_key((uintptr_t)type, 0);
    GenResource *heap = sp_map_pointer(&g->resources, key);
    if (!heap) {
        bool is_sampler = hlsl_register_letter(type->object) == 's';
        heap = new_resource(g, is_sampler ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap",
                            NULL, gen_array_of(g, type, 0));
        heap->request = (SpBindingRequest){.position = g->position,
                                           .is_last = true,
                                           .heap = is_sampler ? SP_SAMPLER_HEAP : SP_RESOURCE_HEAP};
        sp_map_put(&g->resources, key, (uintptr_t)heap);
    }
    return handle_of(g, heap, type, index);
}

const GenValue *gen_index_handle(Gen *g, const GenValue *array, SpId index)
{
    const HlslType *type = array->type;
    bool is_outermost =
        array->resource && array->resource->type && array->resource->type->depth == type->depth;
    if (!is_outermost) {
        SpId start =
            gen_operator(g, HLSL_MULTIPLY, TYPE_UINT, gen_id(g, array), gen_uint(g, type->length));
        index = GEN_OP(SpvOpIAdd, TYPE_UINT, start, index);
    } else if (gen_inst(g, index)->inst.type != gen_type(g, TYPE_UINT)) {
        index = gen_convert(g, index, TYPE_INT, HLSL_UINT);
    }
    return handle_of(g, array->resource, type->element, index);
}

const GenValue *gen_fresh(Gen *g, const HlslType *type)
{
    if (hlsl_is_object(type, OBJECT_RAY_QUERY)) {
        GenResource *query = new_resource(g, "query", NULL, type);
        query->variable = gen_variable(g, gen_opaque_type(g, query), SpvStorageClassFunction, NULL);
        return handle_of(g, query, type, gen_uint(g, 0));
    }
    if (!type->holds_object || !hlsl_is_aggregate(type))
        return gen_filled(g, type, NULL);
    gen_spend(g, gen_part_count(type));
    const GenValue **parts = SP_NEW(g->arena, const GenValue *, gen_part_count(type) + 1);
    for (uint32_t i = 0; i < gen_part_count(type); i++)
        parts[i] = gen_fresh(g, gen_part_type(type, i));
    return gen_from_parts(g, type, parts);
}

static SpvStorageClass storage_of(const GenResource *resource)
{
    HlslObjectKind kind = object_of(resource)->kind;
    if (attribute_of(resource, "vk::push_constant"))
        return SpvStorageClassPushConstant;
    if (attribute_of(resource, "vk::shader_record_ext") ||
        attribute_of(resource, "vk::shader_record_nv"))
        return SpvStorageClassShaderRecordBufferKHR;
    return kind >= OBJECT_STRUCTURED_BUFFER && kind <= OBJECT_TEXTURE_BUFFER
               ? SpvStorageClassUniform
               : SpvStorageClassUniformConstant;
}

static bool is_uniform_buffer(const GenResource *resource)
{
    return object_of(resource)->kind == OBJECT_CONSTANT_BUFFER &&
           storage_of(resource) == SpvStorageClassUniform;
}

HlslRule gen_rule(const Gen *g, const GenResource *resource)
{
    static const HlslRule rules[][2] = {[SP_LAYOUT_VULKAN] = {RULE_RELAXED_430, RULE_RELAXED_140},
                                        [SP_LAYOUT_DX] = {RULE_PACKED, RULE_CBUFFER},
                                        [SP_LAYOUT_SCALAR] = {RULE_PACKED, RULE_PACKED},
                                        [SP_LAYOUT_GL] = {RULE_STD430, RULE_STD140}};
    uint32_t layout = g->options->buffer_layout;
    bool has_registers =
        layout == SP_LAYOUT_DX && object_of(resource)->kind == OBJECT_TEXTURE_BUFFER;
    return rules[layout][is_uniform_buffer(resource) || has_registers];
}

/* A buffer of elements is a struct whose one member is their array. */
static SpId wrap_elements(Gen *g, GenResource *resource, const HlslType *type)
{
    HlslRule rule = gen_rule(g, resource);
    resource->content = gen_array_of(g, type->element ?: TYPE_UINT, 0);
    SpId block = gen_unique(g, SpvOpTypeStruct, 0, 0,
                            WORDS(gen_stored_type(g, resource->content, rule, type->is_row_major)));
    gen_name(g, block, SP_WHOLE, resource->name);
    gen_name(g, block, 0, "@data");
    gen_decorate(g, block, 0, WORDS(SpvDecorationOffset, 0));
    gen_decorate_matrix(g, block, 0, resource->content, rule, type->is_row_major);
    return block;
}

static SpId block_type(Gen *g, GenResource *resource)
{
    const HlslType *type = hlsl_innermost(resource->type);
    HlslObjectKind kind = type->object->kind;
    bool is_struct = kind == OBJECT_CONSTANT_BUFFER || kind == OBJECT_TEXTURE_BUFFER;
    resource->content = type->element;
    SpId block = is_struct ? gen_struct_type(g, type->element, gen_rule(g, resource))
                           : wrap_elements(g, resource, type);
    gen_decorate(
        g, block, SP_WHOLE,
        WORDS(kind == OBJECT_CONSTANT_BUFFER ? SpvDecorationBlock : SpvDecorationBufferBlock));
    for (uint32_t i = 2; i < gen_inst(g, block)->inst.count; i++)
        if (kind != OBJECT_CONSTANT_BUFFER && !type->object->is_writable)
            gen_decorate(g, block, i - 2, WORDS(SpvDecorationNonWritable));
    if (gen_has_16_bits(resource->content))
        gen_need(g, block,
                 storage_of(resource) == SpvStorageClassPushConstant
                     ? SpvCapabilityStoragePushConstant16
                 : is_uniform_buffer(resource) ? SpvCapabilityUniformAndStorageBuffer16BitAccess
                                               : SpvCapabilityStorageBuffer16BitAccess);
    return block;
}

/* The set and the binding that a single resource asks for. False if it leaves them open. */
static bool asks_for(const Gen *g, const GenResource *resource, uint64_t *slot)
{
    const SpBindingRequest *request = &resource->request;
    uint32_t shift =
        request->has_binding ? 0 : sp_binding_shift(g->options, request->class_, request->set);
    *slot = (uint64_t)request->set << 32 | (request->number + shift);
    return (request->has_binding || request->has_register_number) &&
           resource->declaration->type->kind == TYPE_OBJECT;
}

/* Giving a texture and its sampler one binding is how HLSL for Vulkan asked for a combined
 * descriptor before there was an attribute for it. */
bool gen_share_descriptor(Gen *g, const GenResource *texture, const GenResource *sampler)
{
    uint64_t first, second;
    if (sampler->is_combined)
        return texture->is_combined;
    if (!asks_for(g, texture, &first) || !asks_for(g, sampler, &second) || first != second)
        return false;
    sp_map_put(&g->plan->combined, sp_key((uintptr_t)texture->declaration, 0), 1);
    g->has_new_plan |= !texture->is_combined;
    return texture->is_combined;
}

SpId gen_opaque_type(Gen *g, const GenResource *resource)
{
    switch (object_of(resource)->kind) {
    case OBJECT_TEXTURE:
        return resource->is_combined
                   ? gen_global(g, SpvOpTypeSampledImage, 0, 0, WORDS(gen_image_type(g, resource)))
                   : gen_image_type(g, resource);
    case OBJECT_ACCELERATION_STRUCTURE:
        return gen_need(g, gen_global(g, SpvOpTypeAccelerationStructureKHR, 0, 0, 0, NULL),
                        g->is_library ? SpvCapabilityRayTracingKHR : SpvCapabilityRayQueryKHR);
    case OBJECT_RAY_QUERY:
        return gen_need(g, gen_global(g, SpvOpTypeRayQueryKHR, 0, 0, 0, NULL),
                        SpvCapabilityRayQueryKHR);
    default:
        return gen_global(g, SpvOpTypeSampler, 0, 0, 0, NULL);
    }
}

static SpId declare_variable(Gen *g, const GenResource *resource, SpId type, const char *name)
{
    bool is_array = resource->type->kind == TYPE_ARRAY;
    uint32_t count = sp_count_descriptors(resource->type);
    SpId variable = gen_variable(g, is_array ? gen_array_type(g, type, count, 0) : type,
                                 storage_of(resource), name);
    return gen_need(g, variable, count ? 0 : SpvCapabilityRuntimeDescriptorArray);
}

static void note_ordered_view(Gen *g, const GenResource *resource)
{
    if (!gen_check_stage(g, object_of(resource)->name, SpvExecutionModelFragment, "pixel"))
        return;
    g->has_new_plan |= !g->plan->has_ordered_view;
    g->plan->has_ordered_view = true;
}

static void declare(Gen *g, GenResource *resource)
{
    const HlslObject *object = object_of(resource);
    const HlslVariable *declaration = resource->declaration;
    bool is_buffer = storage_of(resource) != SpvStorageClassUniformConstant;
    resource->block = is_buffer ? block_type(g, resource) : gen_opaque_type(g, resource);
    resource->variable = declare_variable(
        g, resource, resource->block, declaration && declaration->is_block ? "" : resource->name);
    if (object->is_ordered || (declaration && declaration->qualifiers & QUALIFIER_COHERENT))
        gen_decorate(g, resource->variable, SP_WHOLE, WORDS(SpvDecorationCoherent));
    if (object->is_ordered)
        note_ordered_view(g, resource);
    if (object->kind == OBJECT_TEXTURE && object->shape == SHAPE_SUBPASS) {
        const HlslAttribute *index = attribute_of(resource, "vk::input_attachment_index");
        if (index)
            gen_decorate(g, resource->variable, SP_WHOLE,
                         WORDS(SpvDecorationInputAttachmentIndex, (uint32_t)index->numbers[0]));
        else
            gen_inst(g, resource->variable)->fault = sp_arena_printf(
                g->arena, "'%s' needs [[vk::input_attachment_index(n)]]", resource->name);
    }
    resource->request.id = resource->variable;
    GEN_PUSH(g, g->requests, resource->request);
}

GenResource *gen_resource(Gen *g, const GenValue *handle)
{
    GenResource *resource = handle->resource;
    const char *fault = NULL;
    if (!resource || !resource->type) {
        if (g->block)
            gen_want_constant(g);
        fault = sp_arena_printf(
            g->arena,
            resource == &gen_conflict
                ? "this '%s' is chosen at run time, which Vulkan does not allow; use "
                  "each in its own branch, or index a global array"
                : "this '%s' has not been given a resource",
            hlsl_type_name(g->arena, handle->type));
        resource = new_resource(g, "", NULL, handle->type);
    }
    if (!resource->variable && object_of(resource)->kind != OBJECT_STREAM)
        declare(g, resource);
    if (fault && resource->variable)
        gen_inst(g, resource->variable)->fault = fault;
    resource->used_at = g->steps;
    return resource;
}

static SpvCapability nonuniform_capability(const GenResource *resource)
{
    const HlslObject *object = object_of(resource);
    if (storage_of(resource) == SpvStorageClassUniform)
        return is_uniform_buffer(resource) ? SpvCapabilityUniformBufferArrayNonUniformIndexing
                                           : SpvCapabilityStorageBufferArrayNonUniformIndexing;
    if (object->kind != OBJECT_TEXTURE)
        return object->kind == OBJECT_ACCELERATION_STRUCTURE
                   ? SpvCapabilityShaderNonUniform
                   : SpvCapabilitySampledImageArrayNonUniformIndexing;
    if (object->shape == SHAPE_BUFFER)
        return object->is_writable ? SpvCapabilityStorageTexelBufferArrayNonUniformIndexing
                                   : SpvCapabilityUniformTexelBufferArrayNonUniformIndexing;
    if (object->shape == SHAPE_SUBPASS)
        return SpvCapabilityInputAttachmentArrayNonUniformIndexing;
    return object->is_writable ? SpvCapabilityStorageImageArrayNonUniformIndexing
                               : SpvCapabilitySampledImageArrayNonUniformIndexing;
}

SpId gen_mark_nonuniform(Gen *g, SpId id, SpvCapability capability)
{
    if (capability && gen_inst(g, id)->needs[0] != SpvCapabilityShaderNonUniform) {
        gen_decorate(g, id, SP_WHOLE, WORDS(SpvDecorationNonUniform));
        gen_need(g, gen_need(g, id, SpvCapabilityShaderNonUniform), capability);
    }
    return id;
}

static GenPlace *element_of(Gen *g, const GenResource *resource, SpId variable,
                            const GenValue *handle)
{
    GenPlace *place =
        gen_new_place(g, *gen_pointer_to(g, variable, handle->type, storage_of(resource)));
    if (resource->type->kind != TYPE_ARRAY)
        return place;
    GenPlace *element = gen_new_place(g, *place);
    element->parent = place;
    element->index = gen_id(g, handle);
    element->nonuniform =
        gen_inst(g, element->index)->is_nonuniform ? nonuniform_capability(resource) : 0;
    return element;
}

const GenPlace *gen_descriptor(Gen *g, const GenValue *handle)
{
    const GenResource *resource = gen_resource(g, handle);
    return element_of(g, resource, resource->variable, handle);
}

SpId gen_load_opaque(Gen *g, const GenValue *handle)
{
    SpId type = gen_resource(g, handle)->block;
    const GenPlace *place = gen_descriptor(g, handle);
    return gen_mark_nonuniform(
        g, gen_pure(g, SpvOpLoad, type, 0, WORDS(gen_access(g, place, type))), place->nonuniform);
}

static GenPlace *first_member(Gen *g, const GenPlace *block, const HlslType *type)
{
    GenPlace *member = gen_new_place(g, *block);
    member->parent = block;
    member->index = gen_uint(g, 0);
    member->type = type;
    return member;
}

const GenPlace *gen_content(Gen *g, const GenValue *handle)
{
    const GenResource *resource = gen_resource(g, handle);
    GenPlace *place = element_of(g, resource, resource->variable, handle);
    if (resource->content->kind == TYPE_ARRAY)
        place = first_member(g, place, resource->content);
    place->type = resource->content;
    place->rule = gen_rule(g, resource);
    place->is_row_major = handle->type->is_row_major;
    place->is_read_only = !handle->type->object->is_writable;
    return place;
}

static void declare_counter(Gen *g, GenResource *resource)
{
    const char *name = sp_arena_printf(g->arena, "%s@count", resource->name);
    SpId block = gen_unique(g, SpvOpTypeStruct, 0, 0, WORDS(gen_type(g, TYPE_UINT)));
    gen_name(g, block, SP_WHOLE, name);
    gen_name(g, block, 0, "@count");
    gen_decorate(g, block, SP_WHOLE, WORDS(SpvDecorationBufferBlock));
    gen_decorate(g, block, 0, WORDS(SpvDecorationOffset, 0));
    resource->counter = declare_variable(g, resource, block, name);
    SpBindingRequest request = sp_counter_request(resource->declaration, &resource->request);
    request.id = resource->counter;
    GEN_PUSH(g, g->requests, request);
}

const GenPlace *gen_counter(Gen *g, const GenValue *handle)
{
    GenResource *resource = gen_resource(g, handle);
    if (!resource->counter)
        declare_counter(g, resource);
    return first_member(g, element_of(g, resource, resource->counter, handle), TYPE_UINT);
}

/* Direct3D has four classes of register and Vulkan one row of bindings, so each class is shifted.
 */
#include "base/text.h"
#include "spirv/passes.h"

#include <string.h>

/* Registers past this many of one array are not kept free: in Vulkan it is a single binding. */
enum { MAX_RESERVED = 1 << 16 };

typedef struct {
    SpId id;
    const char *name;
    uint32_t position;
    SpRegisterClass class_;
    uint32_t count; /* of registers */
    uint32_t set, binding;
    bool is_bound;
    const char *asked; /* how the source chose the binding, for messages */
} Resource;

typedef struct {
    SpModule *module;
    const SpSource *source;
    const SpCompileOptions *options;
    SP_VEC(Resource) resources;
    SpMap bindings;  /* (set, binding) to a resource's index + 1 */
    SpMap registers; /* the same for every register that an array spans, by class */
    SpDiags *messages;
} Binder;

static bool is_resource(const SpInst *inst)
{
    return inst->op == SpvOpVariable && (inst->words[3] == SpvStorageClassUniform ||
                                         inst->words[3] == SpvStorageClassUniformConstant ||
                                         inst->words[3] == SpvStorageClassStorageBuffer);
}

static bool is_storage_buffer(const SpModule *module, const SpInst *variable, const SpInst *block)
{
    return variable->words[3] == SpvStorageClassStorageBuffer ||
           sp_decoration(module, block->result, SP_WHOLE, SpvDecorationBufferBlock);
}

SpRegisterClass sp_register_class(const SpModule *module, const SpInst *variable)
{
    uint32_t count;
    const SpInst *type = sp_element_type(module, sp_pointee(module, variable), &count);
    if (type->op == SpvOpTypeSampler)
        return SP_REGISTER_S;
    if (type->op == SpvOpTypeImage && type->words[7] == 2 && type->words[3] != SpvDimSubpassData)
        return SP_REGISTER_U;
    if (type->op != SpvOpTypeStruct)
        return SP_REGISTER_T;
    if (!is_storage_buffer(module, variable, type))
        return SP_REGISTER_B;
    return sp_decoration(module, type->result, 0, SpvDecorationNonWritable) ? SP_REGISTER_T
                                                                            : SP_REGISTER_U;
}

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

static void read_marks(const Binder *binder, Resource *resource)
{
    const SpModule *module = binder->module;
    uint32_t mark = sp_decoration_or(module, resource->id, SP_WHOLE, SpvDecorationBinding, 0);
    bool is_counter = sp_ends_with(resource->name, "@count");
    SpRegister asked;
    resource->set = sp_decoration_or(module, resource->id, SP_WHOLE, SpvDecorationDescriptorSet, 0);
    if (mark >= SP_BINDING_MARK && !is_counter) {
        resource->is_bound = true;
        resource->binding = mark - SP_BINDING_MARK;
        resource->count = 1;
        resource->asked = sp_arena_printf(module->arena, "vk::binding(%u)", resource->binding);
    } else if (mark < SP_BINDING_MARK && sp_source_find_register(binder->source, mark, &asked)) {
        resource->set = asked.space;
        if (!asked.numbered || is_counter)
            return;
        resource->is_bound = true;
        resource->class_ = asked.class_;
        resource->binding = asked.number + binder->options->binding_shift[asked.class_];
        resource->asked =
            sp_arena_printf(module->arena, "register %c%u", "btsu"[asked.class_], asked.number);
    }
}

static Resource describe(const Binder *binder, const SpInst *variable)
{
    const SpModule *module = binder->module;
    Resource resource = {.id = variable->result,
                         .name = sp_name_of(module, variable->result, SP_WHOLE),
                         .class_ = sp_register_class(module, variable)};
    const SpInst *type = sp_element_type(module, sp_pointee(module, variable), &resource.count);
    if (!resource.count)
        resource.count = 1;
    if (resource.count > MAX_RESERVED)
        resource.count = MAX_RESERVED;
    if (!*resource.name)
        resource.name = sp_name_of(module, type->result, SP_WHOLE);
    resource.position = find_declaration(binder->source, resource.name);
    read_marks(binder, &resource);
    return resource;
}

static int compare_declared(const void *left, const void *right)
{
    const Resource *a = left, *b = right;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return strverscmp(a->name, b->name);
}

static SpHash register_key(const Resource *resource, uint32_t binding)
{
    return sp_key((uint64_t)resource->set * SP_REGISTER_COUNT + resource->class_, binding);
}

static const Resource *look_up(const Binder *binder, const SpMap *map, SpHash key)
{
    uint64_t number = sp_map_get(map, key);
    return number ? &binder->resources.items[number - 1] : NULL;
}

static const Resource *find_on_binding(const Binder *binder, const Resource *resource)
{
    return look_up(binder, &binder->bindings, sp_key(resource->set, resource->binding));
}

static const Resource *find_on_registers(const Binder *binder, const Resource *resource)
{
    const Resource *other = NULL;
    for (uint32_t i = 0; i < resource->count && !other; i++)
        other = look_up(binder, &binder->registers, register_key(resource, resource->binding + i));
    return other;
}

static void bind(Binder *binder, const Resource *resource)
{
    uint64_t number = (uint64_t)(resource - binder->resources.items) + 1;
    sp_map_put(&binder->bindings, sp_key(resource->set, resource->binding), number);
    for (uint32_t i = 0; i < resource->count; i++)
        sp_map_put(&binder->registers, register_key(resource, resource->binding + i), number);
    sp_set_decoration(binder->module, resource->id, SP_WHOLE, SpvDecorationDescriptorSet,
                      resource->set);
    sp_set_decoration(binder->module, resource->id, SP_WHOLE, SpvDecorationBinding,
                      resource->binding);
}

static void bind_as_asked(Binder *binder, const Resource *resource)
{
    SpPlace place = sp_position_place(resource->position);
    const Resource *other = find_on_binding(binder, resource);
    SpDiag *diag = NULL;
    if (other)
        diag = sp_diag(binder->messages, SP_SHADER_ERROR, place,
                       "'%s' (%s) and '%s' (%s) are both used, and both on binding %u of set %u%s",
                       other->name, other->asked, resource->name, resource->asked,
                       resource->binding, resource->set,
                       other->class_ == resource->class_
                           ? ""
                           : "; the manifest's \"bindings\" key shifts each class of register");
    else if ((other = find_on_registers(binder, resource)) &&
             sp_starts_with(other->asked, "register") &&
             sp_starts_with(resource->asked, "register"))
        diag = sp_diag(binder->messages, SP_WARNING, place,
                       "the registers of '%s' and '%s' overlap, which Direct3D would refuse",
                       other->name, resource->name);
    if (diag)
        sp_diag_note(binder->messages, diag, sp_position_place(other->position),
                     "'%s' is declared here", other->name);
    bind(binder, resource);
}

static void bind_lowest(Binder *binder, Resource *resource)
{
    resource->binding = binder->options->binding_shift[resource->class_];
    for (;;) {
        const Resource *other = find_on_registers(binder, resource);
        if (!other && !find_on_binding(binder, resource))
            break;
        resource->binding = other ? other->binding + other->count : resource->binding + 1;
    }
    bind(binder, resource);
}

/* glslang names the type of equal buffers after the first one declared, even if that is dead. */
static void name_buffer_types(const Binder *binder)
{
    SpModule *module = binder->module;
    for (size_t i = binder->resources.count; i--;) {
        const Resource *resource = &binder->resources.items[i];
        const SpInst *variable = sp_definition(module, resource->id);
        uint32_t count;
        const SpInst *type = sp_element_type(module, sp_pointee(module, variable), &count);
        if (type->op == SpvOpTypeStruct && is_storage_buffer(module, variable, type))
            sp_set_name(module, type->result, SP_WHOLE, resource->name);
    }
}

bool sp_assign_bindings(SpModule *module, const SpSource *source, const SpCompileOptions *options,
                        SpDiags *messages)
{
    Binder binder = {.module = module, .source = source, .options = options, .messages = messages};
    SP_EACH_GLOBAL(inst, module)
    {
        if (is_resource(inst))
            SP_PUSH(binder.resources, describe(&binder, inst));
    }
    SP_SORT(binder.resources, compare_declared);
    SP_EACH (resource, binder.resources) {
        if (resource->is_bound)
            bind_as_asked(&binder, resource);
    }
    SP_EACH (resource, binder.resources) {
        if (!resource->is_bound)
            bind_lowest(&binder, resource);
    }
    name_buffer_types(&binder);
    SP_VEC_FREE(binder.resources);
    sp_map_free(&binder.bindings);
    sp_map_free(&binder.registers);
    return !sp_diags_status(messages);
}

/* Direct3D has four classes of register and Vulkan one row of bindings, so each class is shifted.
 */
#include "spirv/bindings.h"

#include "base/map.h"
#include "spirv/passes.h"

#include <string.h>

/* Registers past this many of one array are not kept free: in Vulkan it is a single binding. */
enum { MAX_RESERVED = 1 << 16 };

typedef struct {
    SpBindingRequest request;
    const char *name;
    SpRegisterClass class_;
    uint32_t count; /* of registers */
    uint32_t binding;
    bool is_bound;
    const SpPlanEntry *planned; /* or NULL */
} Resource;

typedef struct {
    SpModule *module;
    const SpCompileOptions *options;
    const SpPlan *plan;
    SP_VEC(Resource) resources;
    SpMap bindings;  /* (set, binding) to a resource's index + 1 */
    SpMap registers; /* the same for every register that an array spans, by class */
    SpMap unused;    /* a set of the (set, binding) that DXC gives to what the module lacks */
    SpDiags *messages;
} Binder;

bool sp_is_bound_resource(const SpInst *inst)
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

const char *sp_resource_name(const SpModule *module, const SpInst *variable)
{
    uint32_t count;
    const char *name = sp_name_of(module, variable->result, SP_WHOLE);
    const SpInst *type = sp_element_type(module, sp_pointee(module, variable), &count);
    return *name ? name : sp_name_of(module, type->result, SP_WHOLE);
}

static bool has_number(const Resource *resource)
{
    return sp_is_numbered(&resource->request);
}

static Resource describe(const Binder *binder, const SpInst *variable, SpBindingRequest request)
{
    const SpModule *module = binder->module;
    request.id = variable->result;
    request.has_register_number &= !request.has_binding;
    request.is_first &= !binder->options->numbers_as_dxc;
    Resource resource = {
        .request = request,
        .name = sp_resource_name(module, variable),
        .class_ =
            request.has_register_number ? request.class_ : sp_register_class(module, variable),
        .binding = request.number,
    };
    sp_element_type(module, sp_pointee(module, variable), &resource.count);
    if (!resource.count || request.has_binding || request.is_last)
        resource.count = 1;
    if (resource.count > MAX_RESERVED)
        resource.count = MAX_RESERVED;
    if (request.has_register_number)
        resource.binding += sp_binding_shift(binder->options, resource.class_, request.set);
    if (binder->options->numbers_as_dxc)
        resource.count = 1;
    resource.planned = sp_plan_find(
        binder->plan, SP_PLAN_BINDING,
        request.is_last ? sp_plan_resource_key(sp_heap_name(request.heap), 0)
                        : sp_plan_resource_key(resource.name, sp_resource_kind(module, variable)));
    return resource;
}

static int compare_declared(const void *left, const void *right)
{
    const Resource *a = left, *b = right;
    if (a->request.heap != b->request.heap)
        return a->request.heap < b->request.heap ? -1 : 1;
    if (a->request.is_first != b->request.is_first)
        return a->request.is_first ? -1 : 1;
    if (a->request.position != b->request.position)
        return a->request.position < b->request.position ? -1 : 1;
    return strverscmp(a->name, b->name);
}

static SpHash register_key(const Resource *resource, uint32_t binding)
{
    return sp_key((uint64_t)resource->request.set * SP_REGISTER_COUNT + resource->class_, binding);
}

static const Resource *look_up(const Binder *binder, const SpMap *map, SpHash key)
{
    uint64_t number = sp_map_get(map, key);
    return number ? &binder->resources.items[number - 1] : NULL;
}

static const Resource *find_on_binding(const Binder *binder, const Resource *resource)
{
    return look_up(binder, &binder->bindings, sp_key(resource->request.set, resource->binding));
}

static const Resource *find_on_registers(const Binder *binder, const Resource *resource)
{
    const Resource *other = NULL;
    for (uint32_t i = 0; i < resource->count && !other; i++)
        other = look_up(binder, &binder->registers, register_key(resource, resource->binding + i));
    return other;
}

static void bind(Binder *binder, Resource *resource)
{
    resource->is_bound = true;
    uint64_t number = (uint64_t)(resource - binder->resources.items) + 1;
    sp_map_put(&binder->bindings, sp_key(resource->request.set, resource->binding), number);
    for (uint32_t i = 0; i < resource->count; i++)
        sp_map_put(&binder->registers, register_key(resource, resource->binding + i), number);
    sp_set_decoration(binder->module, resource->request.id, SP_WHOLE, SpvDecorationDescriptorSet,
                      resource->request.set);
    sp_set_decoration(binder->module, resource->request.id, SP_WHOLE, SpvDecorationBinding,
                      resource->binding);
}

static const char *describe_request(const Binder *binder, const SpBindingRequest *request)
{
    SpArena *arena = binder->module->arena;
    return request->has_binding ? sp_arena_printf(arena, "vk::binding(%u)", request->number)
                                : sp_arena_printf(arena, "register %c%u", "btsu"[request->class_],
                                                  request -> number);
}

static void note_declaration(const Binder *binder, SpDiag *diag, const Resource *other)
{
    sp_diag_note(binder->messages, diag, sp_position_place(other->request.position),
                 "'%s' is declared here", other->name);
}

static void judge_shared_binding(const Binder *binder, const Resource *other,
                                 const Resource *resource)
{
    const SpBindingRequest *first = &other->request, *second = &resource->request;
    bool may_alias = first->may_alias && second->may_alias;
    if (may_alias && first->has_binding && second->has_binding)
        return;
    bool is_one_class = other->class_ == resource->class_;
    bool is_allowed =
        may_alias && first->has_register_number && second->has_register_number && is_one_class;
    SpDiag *diag = sp_diag(
        binder->messages, is_allowed ? SP_WARNING : SP_SHADER_ERROR,
        sp_position_place(second->position),
        "'%s' (%s) and '%s' (%s) are both used, and both on binding %u of set %u%s", other->name,
        describe_request(binder, first), resource->name, describe_request(binder, second),
        resource->binding, second->set,
        is_one_class ? "" : "; the manifest's \"bindings\" key shifts each class of register");
    note_declaration(binder, diag, other);
}

static void bind_as_asked(Binder *binder, Resource *resource)
{
    const Resource *other = find_on_binding(binder, resource);
    if (other) {
        judge_shared_binding(binder, other, resource);
    } else if ((other = find_on_registers(binder, resource)) &&
               other->request.has_register_number && resource->request.has_register_number) {
        SpDiag *diag =
            sp_diag(binder->messages, SP_WARNING, sp_position_place(resource->request.position),
                    "the registers of '%s' and '%s' overlap, which Direct3D would refuse",
                    other->name, resource->name);
        note_declaration(binder, diag, other);
    }
    bind(binder, resource);
}

static bool is_kept_free(const Binder *binder, const Resource *resource)
{
    SP_EACH (entry, *binder->plan)
        if (entry->topic == SP_PLAN_BINDING && entry->row == resource->request.set &&
            entry->number == resource->binding)
            return true;
    return sp_map_get(&binder->unused, sp_key(resource->request.set, resource->binding));
}

/* A source may have given that number to something else in this permutation. */
static void bind_as_planned(Binder *binder, Resource *resource)
{
    resource->binding = resource->planned->number;
    const Resource *other = find_on_binding(binder, resource);
    if (!other || (other->request.is_last && resource->request.is_last))
        bind(binder, resource);
}

static void bind_lowest(Binder *binder, Resource *resource)
{
    resource->binding = sp_binding_shift(binder->options, resource->class_, resource->request.set);
    for (;;) {
        const Resource *other = find_on_registers(binder, resource);
        if (!other && !find_on_binding(binder, resource) && !is_kept_free(binder, resource))
            break;
        resource->binding = other ? other->binding + other->count : resource->binding + 1;
    }
    bind(binder, resource);
}

static void bind_heaps(Binder *binder)
{
    const Resource *previous = NULL;
    SP_EACH (resource, binder->resources) {
        const SpBindingRequest *request = &resource->request;
        if (!request->is_last || resource->is_bound)
            continue;
        if (previous && request->heap && request->heap == previous->request.heap &&
            request->set == previous->request.set)
            resource->binding = previous->binding;
        else
            for (resource->binding = 0;
                 find_on_binding(binder, resource) || is_kept_free(binder, resource);)
                resource->binding++;
        bind(binder, resource);
        previous = resource;
    }
}

/* Equal buffers may share a type, whose name must not be that of a dead one. */
static void name_buffer_types(const Binder *binder)
{
    SpModule *module = binder->module;
    for (size_t i = binder->resources.count; i--;) {
        const Resource *resource = &binder->resources.items[i];
        const SpInst *variable = sp_definition(module, resource->request.id);
        uint32_t count;
        const SpInst *type = sp_element_type(module, sp_pointee(module, variable), &count);
        if (type->op == SpvOpTypeStruct && is_storage_buffer(module, variable, type))
            sp_set_name(module, type->result, SP_WHOLE, resource->name);
    }
}

static void list_resources(Binder *binder, const SpBindingRequests *requests)
{
    SpMap by_id = {0};
    for (size_t i = 0; i < requests->count; i++)
        sp_map_put(&by_id, sp_key(requests->items[i].id, 0), i + 1);
    SP_EACH_GLOBAL(inst, binder->module)
    {
        if (!sp_is_bound_resource(inst))
            continue;
        uint64_t number = sp_map_get(&by_id, sp_key(inst->result, 0));
        SP_PUSH(
            binder->resources,
            describe(binder, inst, number ? requests->items[number - 1] : (SpBindingRequest){0}));
    }
    sp_map_free(&by_id);
    SP_SORT(binder->resources, compare_declared);
}

static int compare_positions(const void *left, const void *right)
{
    const SpBindingRequest *a = left, *b = right;
    return a->position != b->position ? (a->position < b->position ? -1 : 1)
                                      : (a->order > b->order) - (a->order < b->order);
}

/* DXC numbers every declaration before it finds which are used: first those that ask for a number,
 * and then the others from 0, whatever their class. */
static SpBindingRequests number_as_dxc(Binder *binder, const SpBindingRequests *given)
{
    SpBindingRequests requests = {0};
    SP_EACH (request, *given) {
        SP_PUSH(requests, *request);
        uint32_t shift = request->has_binding
                             ? 0
                             : sp_binding_shift(binder->options, request->class_, request->set);
        if (sp_is_numbered(request))
            sp_map_put(&binder->unused, sp_key(request->set, request->number + shift), 1);
    }
    SP_SORT(requests, compare_positions);
    SpMap next_by_set = {0};
    SP_EACH (request, requests) {
        if (sp_is_numbered(request) || request->is_last)
            continue;
        request->has_binding = true;
        request->number = (uint32_t)sp_map_get(&next_by_set, sp_key(request->set, 0));
        while (sp_map_get(&binder->unused, sp_key(request->set, request->number)))
            request->number++;
        sp_map_put(&binder->unused, sp_key(request->set, request->number), 1);
        sp_map_put(&next_by_set, sp_key(request->set, 0), request->number + 1);
    }
    sp_map_free(&next_by_set);
    return requests;
}

bool sp_assign_bindings(SpModule *module, const SpBindingRequests *requests,
                        const SpCompileOptions *options, const SpPlan *plan, SpDiags *messages)
{
    Binder binder = {.module = module, .options = options, .plan = plan, .messages = messages};
    SpBindingRequests numbered =
        options->numbers_as_dxc ? number_as_dxc(&binder, requests) : (SpBindingRequests){0};
    list_resources(&binder, options->numbers_as_dxc ? &numbered : requests);
    SP_VEC_FREE(numbered);
    SP_EACH (resource, binder.resources) {
        if (has_number(resource))
            bind_as_asked(&binder, resource);
    }
    SP_EACH (resource, binder.resources) {
        if (!resource->is_bound && resource->planned)
            bind_as_planned(&binder, resource);
    }
    SP_EACH (resource, binder.resources) {
        if (!resource->is_bound && !resource->request.is_last)
            bind_lowest(&binder, resource);
    }
    bind_heaps(&binder);
    name_buffer_types(&binder);
    SP_VEC_FREE(binder.resources);
    sp_map_free(&binder.bindings);
    sp_map_free(&binder.registers);
    sp_map_free(&binder.unused);
    return !sp_diags_status(messages);
}

/* The names and types that every source starts with. Most are declared at their first use. */
#include "hlsl/checker.h"

#define INTRINSIC(name, generic, signatures)                                                       \
    {#name, signatures, FN_##name, GENERIC_##generic, ON_NOTHING},
#define METHOD(objects, name, signatures)                                                          \
    {#name, signatures, objects##_##name, GENERIC_ATOMIC, ON_##objects},
const HlslIntrinsic hlsl_intrinsics[] = {HLSL_INTRINSICS(INTRINSIC) HLSL_METHODS(METHOD)};

typedef struct {
    const char *name;
    uint32_t value;
} Constant;

static const Constant constants[] = {
    {"RAY_FLAG_NONE", 0},
    {"RAY_FLAG_FORCE_OPAQUE", 1},
    {"RAY_FLAG_FORCE_NON_OPAQUE", 2},
    {"RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 4},
    {"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 8},
    {"RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10},
    {"RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20},
    {"RAY_FLAG_CULL_OPAQUE", 0x40},
    {"RAY_FLAG_CULL_NON_OPAQUE", 0x80},
    {"RAY_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"RAYQUERY_FLAG_NONE", 0},
    {"COMMITTED_NOTHING", 0},
    {"COMMITTED_TRIANGLE_HIT", 1},
    {"COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2},
    {"CANDIDATE_NON_OPAQUE_TRIANGLE", 0},
    {"CANDIDATE_PROCEDURAL_PRIMITIVE", 1},
    {"HIT_KIND_NONE", 0},
    {"HIT_KIND_TRIANGLE_FRONT_FACE", 0xfe},
    {"HIT_KIND_TRIANGLE_BACK_FACE", 0xff},
    {0},
};

static const Constant vk_constants[] = {
    {"CrossDeviceScope", 0},
    {"DeviceScope", 1},
    {"WorkgroupScope", 2},
    {"SubgroupScope", 3},
    {"InvocationScope", 4},
    {"QueueFamilyScope", 5},
    {0},
};

static const struct {
    const char *name, *same_as;
} aliases[] = {
    {"sampler", "SamplerState"}, {"RAY_FLAG", "uint"},      {"COMMITTED_STATUS", "uint"},
    {"CANDIDATE_TYPE", "uint"},  {"RAYQUERY_FLAG", "uint"},
};

static const struct {
    const char *name;
    const char *fields[9]; /* type and name in turn */
} structs[] = {
    {"RayDesc", {"float3", "Origin", "float", "TMin", "float3", "Direction", "float", "TMax"}},
    {"BuiltInTriangleIntersectionAttributes", {"float2", "barycentrics"}},
};

static HlslSymbol *declare(HlslChecker *c, HlslScope *scope, SpAtom name, HlslSymbol symbol)
{
    /* Not remembered: it is the same for every permutation, and types must stay one object. */
    size_t changes = c->changes.count;
    symbol.when = SP_ALL;
    HlslSymbol *declared = hlsl_declare(c, scope, name, symbol);
    c->changes.count = changes;
    return declared;
}

void hlsl_declare_built_ins(HlslChecker *c)
{
    c->built_in = hlsl_new_scope(c, SCOPE_NAMESPACE, NULL);
    c->global = hlsl_new_scope(c, SCOPE_NAMESPACE, NULL);
    c->vk = hlsl_new_scope(c, SCOPE_NAMESPACE, c->global);
    c->vk->name = "vk";
    declare(c, c->global, sp_atom(c->atoms, "vk"),
            (HlslSymbol){.kind = SYMBOL_NAMESPACE, .scope = c->vk});
    for (int id = 0; id < HLSL_FIRST_METHOD; id++)
        declare(c, id == FN_ReadClock ? c->vk : c->built_in,
                sp_atom(c->atoms, hlsl_intrinsics[id].name),
                (HlslSymbol){.kind = SYMBOL_INTRINSIC, .intrinsic = &hlsl_intrinsics[id]});
}

static const HlslType *intern(HlslChecker *c, HlslType type)
{
    uint64_t shape = type.object ? (uint64_t)(type.object - hlsl_objects) + 1 : 0;
    SpHash key =
        sp_key((uintptr_t)type.element, (shape * 2 + type.is_row_major) << 32 | type.length);
    const HlslType *known = sp_map_pointer(&c->types, key);
    if (known)
        return known;
    type.depth = type.element ? type.element->depth + 1 : 0;
    if (type.depth > HLSL_MAX_TYPE_DEPTH)
        hlsl_pass_limit(c, c->now.at, "the nesting of types", HLSL_MAX_TYPE_DEPTH);
    known = sp_arena_copy(c->arena, &type, sizeof type);
    sp_map_put(&c->types, key, (uintptr_t)known);
    return known;
}

const HlslType *hlsl_array_of(HlslChecker *c, const HlslType *element, uint32_t length)
{
    if (element->kind == TYPE_ERROR)
        return element;
    return intern(c, (HlslType){.kind = TYPE_ARRAY,
                                .element = element,
                                .length = length,
                                .holds_object = element->holds_object});
}

static HlslType object_type(const HlslObject *object, const HlslType *element)
{
    return (HlslType){
        .kind = TYPE_OBJECT, .object = object, .element = element, .holds_object = true};
}

const HlslType *hlsl_object_of(HlslChecker *c, HlslObjectKind kind, const HlslType *element)
{
    const HlslObject *object = hlsl_objects;
    while (object->kind != kind)
        object++;
    return intern(c, object_type(object, element));
}

static const HlslType *make_struct(HlslChecker *c, const char *name, const char *const *fields)
{
    size_t changes = c->changes.count;
    SpSet set = c->now.set;
    c->now.set = SP_ALL;
    HlslType *type = hlsl_new_record(c, TYPE_STRUCT, name, 0);
    for (; *fields; fields += 2)
        hlsl_add_field(
            c, type,
            hlsl_new_variable(c, fields[1], hlsl_numeric_named(*fields, false), STORAGE_FIELD, 0));
    type->record->complete = SP_ALL;
    c->now.set = set;
    c->changes.count = changes;
    return type;
}

static bool takes_arguments(const HlslObject *object)
{
    return object->kind != OBJECT_BYTE_BUFFER && object->kind != OBJECT_SAMPLER &&
           object->kind != OBJECT_COMPARISON_SAMPLER &&
           object->kind != OBJECT_ACCELERATION_STRUCTURE;
}

static bool describe_object(HlslChecker *c, const char *name, bool is_in_vk, HlslSymbol *symbol)
{
    for (const HlslObject *object = hlsl_objects; object->name; object++) {
        if (*name != *object->name || object->is_combined != is_in_vk)
            continue;
        if (object->kind == OBJECT_HEAP_ENTRY && sp_starts_with(object->name, name) &&
            object->name[strlen(name)] == '[')
            *symbol =
                (HlslSymbol){.kind = SYMBOL_HEAP, .type = intern(c, object_type(object, NULL))};
        else if (strcmp(name, object->name) != 0)
            continue;
        else if (takes_arguments(object))
            *symbol = (HlslSymbol){.kind = SYMBOL_TYPE_TEMPLATE, .object = object};
        else
            symbol->type = intern(c, object_type(object, NULL));
        return true;
    }
    return false;
}

static bool describe_type(HlslChecker *c, const char *name, HlslSymbol *symbol)
{
    *symbol = (HlslSymbol){.kind = SYMBOL_TYPE,
                           .type = hlsl_numeric_named(name, c->options.has_16_bit_types)};
    if (symbol->type)
        return c->options.has_16_bit_types || hlsl_scalars[symbol->type->scalar].width != 16;
    for (size_t i = 0; i < SP_COUNT_OF(aliases); i++)
        if (!strcmp(name, aliases[i].name))
            return describe_type(c, aliases[i].same_as, symbol);
    for (size_t i = 0; i < SP_COUNT_OF(structs); i++)
        if (!strcmp(name, structs[i].name))
            symbol->type = make_struct(c, structs[i].name, structs[i].fields);
    if (!strcmp(name, "string"))
        symbol->type = &hlsl_string;
    if (!strcmp(name, "vector") || !strcmp(name, "matrix"))
        symbol->kind = SYMBOL_TYPE_TEMPLATE;
    return symbol->type || symbol->kind != SYMBOL_TYPE || describe_object(c, name, false, symbol);
}

HlslSymbol *hlsl_find_built_in(HlslChecker *c, HlslScope *scope, SpAtom name)
{
    const char *text = hlsl_text(c, name);
    HlslSymbol symbol = {0};
    if (scope == c->vk ? describe_object(c, text, true, &symbol) : describe_type(c, text, &symbol))
        return declare(c, scope, name, symbol);
    for (const Constant *known = scope == c->vk ? vk_constants : constants; known->name; known++)
        if (!strcmp(text, known->name))
            return declare(c, scope, name,
                           (HlslSymbol){.kind = SYMBOL_CONSTANT,
                                        .type = hlsl_scalar(HLSL_UINT),
                                        .value.u = known->value});
    return NULL;
}

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (sp_starts_with(name, *prefixes))
            return true;
    return false;
}

const char *hlsl_why_refused(const HlslChecker *c, const HlslScope *scope, const char *name)
{
    // clang-format off
    static const char *const old[] = {"sampler1D", "sampler2D", "sampler3D", "samplerCUBE",
        "sampler_state", "tex1D", "tex2D", "tex3D", "texCUBE", NULL};
    static const char *const graphs[] = {"DispatchNodeInputRecord", "RWDispatchNodeInputRecord",
        "GroupNodeInputRecords", "RWGroupNodeInputRecords", "ThreadNodeInputRecord",
        "RWThreadNodeInputRecord", "GroupNodeOutputRecords", "ThreadNodeOutputRecords", "NodeOutput",
        "EmptyNodeInput", "EmptyNodeOutput", "GetRemainingRecursionLevels", NULL};
    static const char *const direct3d[] = {"FeedbackTexture2D", "GetRenderTargetSample",
        "ProcessIsolineTess", "ProcessQuadTess", "ProcessTriTess", "Process2DQuadTess", NULL};
    static const char *const newer[] = {"RAYQUERY_FLAG_ALLOW_OPACITY", "RAY_FLAG_FORCE_OMM",
        "HitObject", NULL};
    // clang-format on
    if (scope == c->vk)
        return "is not supported: the native front end has no inline SPIR-V, buffer pointers or "
               "cooperative matrices";
    if (scope)
        return NULL;
    if (hlsl_numeric_named(name, false))
        return "needs \"native_16_bit_types\": true";
    if (!strcmp(name, "auto"))
        return "is supported only for a variable with an initial value";
    if (starts_with_any(name, old))
        return "is from Direct3D 9; use a texture and a SamplerState";
    if (starts_with_any(name, newer) || !strcmp(name, "dx"))
        return "is not supported: it is from shader model 6.9";
    if (starts_with_any(name, graphs))
        return "is not supported: the native front end has no work graphs";
    return starts_with_any(name, direct3d) ? "has no counterpart in Vulkan" : NULL;
}

static bool is_size(const HlslArgument *argument, uint64_t most)
{
    return argument->is_value && argument->value.u >= 1 && argument->value.u <= most;
}

static const HlslType *numeric_type(HlslChecker *c, const char *name, HlslArguments arguments,
                                    uint32_t position)
{
    size_t size_count = *name == 'v' ? 1 : 2;
    unsigned sizes[2] = {4, 4};
    const HlslType *element = arguments.count ? arguments.items[0].type : hlsl_scalar(HLSL_FLOAT);
    bool fits = element->kind == TYPE_SCALAR && arguments.count <= 1 + size_count &&
                !(arguments.count && arguments.items[0].is_value);
    for (size_t i = 1; fits && i < arguments.count; i++) {
        fits = is_size(&arguments.items[i], 4);
        sizes[i - 1] = (unsigned)arguments.items[i].value.u;
    }
    if (!fits)
        return hlsl_error(c, position, "'%s' takes a scalar type and %s from 1 to 4", name,
                          size_count == 1 ? "a size" : "two sizes")
            ->type;
    return size_count == 1 ? hlsl_vector(element->scalar, sizes[0])
                           : hlsl_matrix(element->scalar, sizes[0], sizes[1]);
}

static bool fits_a_texel(HlslChecker *c, const HlslType *element)
{
    uint64_t count = hlsl_count_components(c, element);
    if (!count || count > 4 || element->kind == TYPE_ARRAY)
        return false;
    for (uint64_t i = 1; i < count; i++)
        if (hlsl_component_type(c, element, i) != hlsl_component_type(c, element, 0))
            return false;
    return true;
}

/* What the object wants instead of these arguments, or NULL. */
static const char *fill_object(HlslChecker *c, HlslType *type, HlslArguments arguments)
{
    const HlslObject *object = type->object;
    const HlslArgument *first = arguments.items;
    if (object->kind == OBJECT_RAY_QUERY) {
        type->length = arguments.count ? (uint32_t)first->value.u : 0;
        return arguments.count && first->is_value ? NULL : "its ray flags";
    }
    if (object->kind == OBJECT_TEXTURE && !arguments.count) {
        type->element = hlsl_vector(HLSL_FLOAT, 4);
        return NULL;
    }
    bool has_count = hlsl_is_patch(type) || object->is_multisampled;
    if (!arguments.count || first->is_value || arguments.count > 1U + has_count)
        return "the type of its elements";
    const HlslType *element = type->element = first->type;
    if (element->holds_object || element->kind > TYPE_STRUCT)
        return "elements that hold numbers alone";
    if (hlsl_is_patch(type)) {
        type->length = arguments.count == 2 ? (uint32_t)first[1].value.u : 0;
        return arguments.count == 2 && is_size(&first[1], 32) ? NULL : "a size from 1 to 32";
    }
    if (object->kind == OBJECT_TEXTURE)
        return fits_a_texel(c, element) ? NULL : "elements of at most four components of one type";
    if (object->kind == OBJECT_CONSTANT_BUFFER || object->kind == OBJECT_TEXTURE_BUFFER)
        return element->kind == TYPE_STRUCT ? NULL : "a struct";
    type->is_row_major = hlsl_with_packing(c, element, first->qualifiers) & QUALIFIER_ROW_MAJOR;
    return NULL;
}

const HlslType *hlsl_built_in_type(HlslChecker *c, const HlslSymbol *symbol, const char *name,
                                   HlslArguments arguments, uint32_t position)
{
    if (!symbol->object)
        return numeric_type(c, name, arguments, position);
    HlslType type = object_type(symbol->object, NULL);
    const char *wanted = fill_object(c, &type, arguments);
    if (wanted)
        return hlsl_error(c, position, "'%s' takes %s", name, wanted)->type;
    if (type.element && !hlsl_check_complete(c, type.element, position))
        return &hlsl_error_type;
    return intern(c, type);
}

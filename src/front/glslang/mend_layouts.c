/* glslang places members by HLSL's rules but measures their struct by GLSL's, and forgets the order
 * of some matrices. So each buffer is laid out again, by the rules of the native front end.
 *
 * The module gives the members, since the rewrites add and flatten some, and the tree their order
 * in memory and their given offsets. */
#include "front/glslang/mend_parts.h"
#include "hlsl/layout.h"

#include <string.h>

#define USE_DIRECT3D_LAYOUT                                                                        \
    "pad it by hand, or set \"front_end\" to \"native\" and \"buffer_layout\" to \"dx\""

typedef struct {
    SpModule *module;
    const SpTree *tree;
    HlslLayouts layouts;
    SpMap types;    /* from a struct's id to its HlslType */
    SpMap finished; /* structs that were laid out, or compared */
    HlslRule rule;
} Mender;

static const HlslVariable *find_field(HlslVariables fields, const char *name)
{
    SP_EACH (field, fields)
        if (!strcmp((*field)->name, name))
            return *field;
    return NULL;
}

static const HlslType *describe(Mender *mender, SpId id, const HlslType *declared);

/* SPIR-V's columns are HLSL's rows. */
static HlslVariable *describe_member(Mender *mender, const SpInst *type, uint32_t index,
                                     const HlslVariable *field)
{
    const SpModule *module = mender->module;
    HlslVariable *member = SP_NEW(module->arena, HlslVariable, 1);
    bool is_row_major =
        field && !mender->tree->has_layouts
            ? hlsl_is_row_major(field)
            : sp_decoration(module, type->result, index, SpvDecorationColMajor) != NULL;
    *member = (HlslVariable){
        .name = sp_name_of(module, type->result, index),
        .type = describe(mender, type->words[2 + index], field ? field->type : &hlsl_error_type),
        .qualifiers = is_row_major ? QUALIFIER_ROW_MAJOR : QUALIFIER_COLUMN_MAJOR,
        .position = field ? field->position : 0,
        .has_offset = field && field->has_offset,
        .offset = sp_decoration_or(module, type->result, index, SpvDecorationOffset, 0)};
    return member;
}

static const HlslType *describe_struct(Mender *mender, const SpInst *inst, HlslVariables fields)
{
    SpArena *arena = mender->module->arena;
    HlslType *type = sp_map_pointer(&mender->types, sp_key(inst->result, 0));
    if (type)
        return type;
    type = SP_NEW(arena, HlslType, 1);
    *type = (HlslType){.kind = TYPE_STRUCT, .record = SP_NEW(arena, HlslRecord, 1)};
    for (uint32_t i = 0; i + 2 < inst->count; i++) {
        const char *name = sp_name_of(mender->module, inst->result, i);
        bool is_in_step = i < fields.count && !strcmp(fields.items[i]->name, name);
        HlslVariable *member = describe_member(
            mender, inst, i, is_in_step ? fields.items[i] : find_field(fields, name));
        SP_ARENA_PUSH(arena, type->record->slots, member);
    }
    sp_map_put(&mender->types, sp_key(inst->result, 0), (uintptr_t)type);
    return type;
}

static HlslVariables fields_of(const Mender *mender, const HlslType *declared)
{
    return declared->kind == TYPE_STRUCT ? sp_flat_fields(mender->tree, declared)
                                         : (HlslVariables){0};
}

/* The type as the module has it. `declared` is the tree's, or an error where that is not known. */
static const HlslType *describe(Mender *mender, SpId id, const HlslType *declared)
{
    const SpInst *inst = sp_definition(mender->module, id);
    if (inst->op == SpvOpTypeStruct)
        return describe_struct(mender, inst, fields_of(mender, hlsl_innermost(declared)));
    if (inst->op == SpvOpTypeInt || inst->op == SpvOpTypeFloat)
        return hlsl_scalar(hlsl_integer_scalar(inst->words[2], false));
    if (inst->op < SpvOpTypeVector || (inst->op > SpvOpTypeMatrix && inst->op != SpvOpTypeArray &&
                                       inst->op != SpvOpTypeRuntimeArray))
        return hlsl_scalar(HLSL_UINT);
    const HlslType *part = describe(mender, inst->words[2], declared);
    if (inst->op == SpvOpTypeVector)
        return hlsl_vector(part->scalar, inst->words[3]);
    if (inst->op == SpvOpTypeMatrix)
        return hlsl_matrix(part->scalar, inst->words[3], part->columns);
    HlslType *array = SP_NEW(mender->module->arena, HlslType, 1);
    *array = (HlslType){.kind = TYPE_ARRAY, .element = part};
    if (inst->op == SpvOpTypeArray)
        sp_constant_value(mender->module, inst->words[3], &array->length);
    return array;
}

static HlslLayout measure(Mender *mender, const HlslType *type, const HlslVariable *member,
                          HlslRule rule)
{
    return hlsl_layout(&mender->layouts, type, rule, hlsl_is_row_major(member));
}

static bool is_first_visit(Mender *mender, const HlslType *type, HlslRule rule)
{
    return sp_map_add(&mender->finished, sp_key((uintptr_t)type, rule));
}

static void lay_out_struct(Mender *mender, SpId id, const HlslType *type, const uint64_t *offsets);

static void lay_out_member(Mender *mender, SpId parent, uint32_t index, const HlslVariable *member)
{
    SpModule *module = mender->module;
    const HlslType *type = member->type;
    SpId id = sp_definition(module, parent)->words[2 + index];
    for (; type->kind == TYPE_ARRAY; type = type->element, id = sp_definition(module, id)->words[2])
        sp_set_decoration(module, id, SP_WHOLE, SpvDecorationArrayStride,
                          (uint32_t)measure(mender, type, member, mender->rule).stride);
    HlslLayout layout = measure(mender, type, member, mender->rule);
    if (type->kind == TYPE_STRUCT && is_first_visit(mender, type, mender->rule))
        lay_out_struct(mender, id, type, layout.offsets);
    if (type->kind != TYPE_MATRIX || !layout.stride)
        return;
    sp_set_decoration(module, parent, index, SpvDecorationMatrixStride, (uint32_t)layout.stride);
    uint32_t *order = sp_decoration(module, parent, index, SpvDecorationRowMajor)
                          ?: sp_decoration(module, parent, index, SpvDecorationColMajor);
    if (order)
        order[-1] = hlsl_is_row_major(member) ? SpvDecorationColMajor : SpvDecorationRowMajor;
}

static void lay_out_struct(Mender *mender, SpId id, const HlslType *type, const uint64_t *offsets)
{
    for (uint32_t i = 0; i < type->record->slots.count; i++) {
        sp_set_decoration(mender->module, id, i, SpvDecorationOffset, (uint32_t)offsets[i]);
        lay_out_member(mender, id, i, type->record->slots.items[i]);
    }
}

/* A block in which any offset is given keeps them all. In push constants a vector is aligned as in
 * std430. */
static const uint64_t *place_members(Mender *mender, const HlslType *block, bool aligns_vectors)
{
    HlslVariables members = block->record->slots;
    bool keeps_offsets = mender->tree->has_layouts;
    SP_EACH (member, members)
        keeps_offsets |= (*member)->has_offset;
    if (!keeps_offsets && !aligns_vectors)
        return hlsl_layout(&mender->layouts, block, mender->rule, false).offsets;
    uint64_t *offsets = SP_NEW(mender->module->arena, uint64_t, members.count + 1), end = 0;
    for (size_t i = 0; i < members.count; i++) {
        const HlslVariable *member = members.items[i];
        HlslLayout layout = measure(mender, member->type, member, mender->rule);
        offsets[i] = keeps_offsets
                         ? member->offset
                         : (end + layout.alignment - 1) / layout.alignment * layout.alignment;
        end = offsets[i] + layout.size;
    }
    return offsets;
}

typedef struct {
    const HlslVariable *member; /* NULL if there is none */
    const char *what;
    uint64_t here, there;
} Difference;

static Difference compare_struct(Mender *mender, const HlslType *type, const uint64_t *offsets,
                                 HlslRule other);

static Difference compare_member(Mender *mender, const HlslVariable *member, HlslRule other)
{
    for (const HlslType *type = member->type;; type = type->element) {
        HlslLayout here = measure(mender, type, member, mender->rule);
        HlslLayout there = measure(mender, type, member, other);
        if (here.stride != there.stride && type->length != 1)
            return (Difference){member, "a stride", here.stride, there.stride};
        if (type->kind == TYPE_STRUCT && is_first_visit(mender, type, other))
            return compare_struct(mender, type, here.offsets, other);
        if (type->kind != TYPE_ARRAY)
            return (Difference){0};
    }
}

/* The first member that another rule would put elsewhere. */
static Difference compare_struct(Mender *mender, const HlslType *type, const uint64_t *offsets,
                                 HlslRule other)
{
    const uint64_t *theirs = hlsl_layout(&mender->layouts, type, other, false).offsets;
    Difference found = {0};
    for (size_t i = 0; !found.member && i < type->record->slots.count; i++) {
        const HlslVariable *member = type->record->slots.items[i];
        found = offsets[i] != theirs[i] ? (Difference){member, "an offset", offsets[i], theirs[i]}
                                        : compare_member(mender, member, other);
    }
    return found;
}

static void warn_of_padding(Mender *mender, const HlslVariable *buffer, const HlslType *block,
                            const uint64_t *offsets, SpDiags *messages)
{
    bool is_uniform = mender->rule == RULE_RELAXED_140;
    bool is_pushed = hlsl_attribute(buffer->attributes, "vk::push_constant");
    HlslRule other = is_pushed ? RULE_RELAXED_430 : is_uniform ? RULE_CBUFFER : RULE_PACKED;
    sp_map_clear(&mender->finished);
    Difference found = compare_struct(mender, block, offsets, other);
    if (!found.member)
        return;
    SpPlace place = sp_position_place(buffer->position);
    const HlslVariable *first = block->record->slots.items[0];
    if (*first->name == '@')
        sp_diag(messages, SP_WARNING, place,
                "the elements of '%s' are padded as Vulkan requires, to %u bytes, where Direct3D "
                "packs them into %u; " USE_DIRECT3D_LAYOUT,
                buffer->name, (uint32_t)measure(mender, first->type, first, mender->rule).stride,
                (uint32_t)measure(mender, first->type, first, other).stride);
    else
        sp_diag(messages, SP_WARNING, place, "'%s' in '%s' has %s of %u, where %s gives it %u; %s",
                found.member->name, buffer->name, found.what, (uint32_t)found.here,
                is_pushed ? "DXC" : "Direct3D", (uint32_t)found.there,
                is_pushed ? "pad it by hand, or set \"front_end\" to \"native\""
                          : USE_DIRECT3D_LAYOUT);
}

/* What the tree says of the members of the buffer's block. */
static HlslVariables block_fields(const Mender *mender, const HlslVariable *buffer)
{
    const HlslType *type = buffer ? hlsl_innermost(buffer->type) : &hlsl_error_type;
    if (type->kind != TYPE_OBJECT || !type->element)
        return (HlslVariables){0};
    if (type->object->kind >= OBJECT_CONSTANT_BUFFER)
        return fields_of(mender, type->element);
    HlslVariable *elements = SP_NEW(mender->module->arena, HlslVariable, 1);
    *elements = (HlslVariable){.name = "@data",
                               .type = type->element,
                               .qualifiers = type->is_row_major ? QUALIFIER_ROW_MAJOR : 0};
    HlslVariables fields = {0};
    SP_ARENA_PUSH(mender->module->arena, fields, elements);
    return fields;
}

static void mend_buffer(Mender *mender, const SpInst *variable, SpDiags *messages)
{
    const SpModule *module = mender->module;
    const SpInst *inst = descriptor_type(module, variable);
    const HlslVariable *buffer = sp_find_resource(mender->tree, sp_resource_name(module, variable));
    bool is_pushed = variable->words[3] == SpvStorageClassPushConstant;
    bool is_uniform = variable->words[3] == SpvStorageClassUniform &&
                      sp_decoration(module, inst->result, SP_WHOLE, SpvDecorationBlock);
    /* Where the tree lacks the buffer, it cannot tell which offsets were given. */
    if (!buffer && mender->tree->has_errors)
        return;
    bool is_loose = !strcmp(sp_resource_name(module, variable), "$Global");
    mender->rule = is_uniform ? RULE_RELAXED_140 : RULE_RELAXED_430;
    const HlslType *block = describe_struct(mender, inst, block_fields(mender, buffer));
    const uint64_t *offsets = place_members(mender, block, is_pushed || is_loose);
    lay_out_struct(mender, inst->result, block, offsets);
    if (buffer && !is_loose && !mender->tree->has_layouts)
        warn_of_padding(mender, buffer, block, offsets, messages);
}

void sp_mend_layouts(SpModule *module, const SpTree *tree, SpDiags *messages)
{
    Mender mender = {.module = module, .tree = tree, .layouts.arena = module->arena};
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpVariable && descriptor_type(module, inst)->op == SpvOpTypeStruct &&
            (inst->words[3] == SpvStorageClassUniform ||
             inst->words[3] == SpvStorageClassStorageBuffer ||
             inst->words[3] == SpvStorageClassPushConstant))
            mend_buffer(&mender, inst, messages);
    }
    hlsl_layouts_free(&mender.layouts);
    sp_map_free(&mender.types);
    sp_map_free(&mender.finished);
}

/* In a cbuffer glslang places a struct's members by HLSL's rules, but measures the struct by
 * GLSL's. So { float a; float3 b; } takes 32 bytes, and what follows is read 16 bytes too late. */
#include "front/glslang/mend_parts.h"

#include <ctype.h>
#include <string.h>

enum { REGISTER_SIZE = 16 };

typedef struct {
    SpModule *module;
    SpMap placed; /* the names in declarations that give an offset themselves */
    SpMap sizes;  /* of the structs that are mended */
} Packer;

static bool gives_offset(const SpSource *source, uint32_t at)
{
    const char *token = sp_source_token(source, at);
    if (!strcmp(token, "register"))
        return tolower((unsigned char)*sp_source_token(source, at + 2)) == 'c';
    if (!strcmp(token, "offset")) /* in glslang's own layout(offset = 16) */
        return !strcmp(sp_source_token(source, at + 1), "=") &&
               strchr("(,", *sp_source_token(source, at - 1));
    return !strcmp(token, "packoffset");
}

static void find_placed_names(const SpSource *source, SpMap *names)
{
    bool is_placed = false;
    for (uint32_t start = 1, at = 1; at <= source->tokens.count; at++) {
        is_placed |= gives_offset(source, at);
        if (!strchr(";{}", *sp_source_token(source, at)))
            continue;
        for (; is_placed && start < at; start++)
            sp_map_put(names, sp_hash_text(sp_source_token(source, start)), 1);
        start = at + 1;
        is_placed = false;
    }
}

/* Or an array of them. */
static bool is_struct(const SpModule *module, SpId type)
{
    uint32_t count;
    return sp_element_type(module, sp_definition(module, type), &count)->op == SpvOpTypeStruct;
}

static uint32_t pack_struct(Packer *packer, const SpInst *type);

/* Gives the size of a member of a struct, or of a part of it, once that is mended. */
static uint32_t pack_member(Packer *packer, SpId parent, uint32_t member, SpId type_id)
{
    const SpModule *module = packer->module;
    const SpInst *type = sp_definition(module, type_id);
    uint32_t count = 0, size, *stride;
    switch (type->op) {
    case SpvOpTypeStruct:
        return pack_struct(packer, type);
    case SpvOpTypeArray:
        size = pack_member(packer, parent, member, type->words[2]);
        size = (size + REGISTER_SIZE - 1) / REGISTER_SIZE * REGISTER_SIZE;
        stride = sp_decoration(module, type_id, SP_WHOLE, SpvDecorationArrayStride);
        if (stride && size && size < *stride)
            *stride = size;
        sp_constant_value(module, type->words[3], &count);
        return stride ? count * *stride : 0;
    case SpvOpTypeMatrix:
        count = sp_decoration(module, parent, member, SpvDecorationRowMajor)
                    ? sp_definition(module, type->words[2])->words[3]
                    : type->words[3];
        return count * sp_decoration_or(module, parent, member, SpvDecorationMatrixStride, 0);
    case SpvOpTypeVector:
        return type->words[3] * pack_member(packer, parent, member, type->words[2]);
    default:
        return type->count > 2 ? type->words[2] / 8 : 0;
    }
}

static bool has_placed_member(const Packer *packer, const SpInst *type)
{
    for (uint32_t i = 0; packer->placed.count && i < type->count - 2; i++)
        if (sp_map_get(&packer->placed, sp_hash_text(sp_name_of(packer->module, type->result, i))))
            return true;
    return false;
}

/* Closes each gap of whole registers, and gives the offset at which the last member ends. */
static uint32_t pack_struct(Packer *packer, const SpInst *type)
{
    uint32_t end = (uint32_t)sp_map_get(&packer->sizes, sp_key(type->result, 0)), closed = 0;
    if (end)
        return end;
    bool may_move = !has_placed_member(packer, type), follows_struct = false;
    for (uint32_t i = 0; i < type->count - 2; i++) {
        uint32_t *offset = sp_decoration(packer->module, type->result, i, SpvDecorationOffset);
        if (!offset)
            continue;
        if (may_move && follows_struct && *offset - closed > end)
            closed += (*offset - closed - end) / REGISTER_SIZE * REGISTER_SIZE;
        *offset -= closed;
        uint32_t member_end = *offset + pack_member(packer, type->result, i, type->words[2 + i]);
        end = member_end > end ? member_end : end;
        follows_struct = is_struct(packer->module, type->words[2 + i]);
    }
    sp_map_put(&packer->sizes, sp_key(type->result, 0), end);
    return end;
}

/* Only a struct can be measured wrongly. */
static bool holds_struct(const SpModule *module, const SpInst *block)
{
    for (uint32_t i = 2; i < block->count; i++)
        if (is_struct(module, block->words[i]))
            return true;
    return false;
}

void sp_mend_cbuffer_offsets(SpModule *module, const SpSource *source)
{
    Packer packer = {.module = module};
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op != SpvOpTypeStruct ||
            !sp_decoration(module, inst->result, SP_WHOLE, SpvDecorationBlock) ||
            !holds_struct(module, inst))
            continue;
        if (!packer.sizes.count)
            find_placed_names(source, &packer.placed);
        pack_struct(&packer, inst);
    }
    sp_map_free(&packer.placed);
    sp_map_free(&packer.sizes);
}

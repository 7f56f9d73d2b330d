/* HLSL packs a float3 right behind a float, where no GLSL layout can put it. Plain uniforms would
 * compile, but the engine could no longer upload one buffer for every API. Three floats can stand
 * there, so such vectors become scalars, and every access to their structs is rewritten. */
#include "spirv/passes.h"

#include <string.h>

typedef struct {
    uint32_t old_index, offset;
    uint32_t first; /* its new index */
    uint32_t parts; /* 0 when it stays whole */
    SpId type, scalar;
} Member;

typedef struct {
    Member *members; /* by old index */
    uint32_t count;
    uint32_t new_count;        /* without the padding */
    uint32_t end, padding;     /* in bytes, and in scalars of 4 bytes */
    const Member *padded_like; /* a split member, whose scalar type the padding takes */
} Plan;

typedef struct {
    SpModule *module;
    size_t old_bound;
    Plan **plans;           /* by struct type */
    const Member **pointed; /* by id: the split member that an access chain ends at */
    SpId *picked;           /* by id: the variable index that such a chain went on with */
    SpInst *last_global;
    SpInst *cursor; /* new code goes after it */
    SpId index_type;
    bool failed;
} Splitter;

static uint32_t offset_of(const SpModule *module, const SpInst *type, uint32_t member)
{
    return sp_decoration_or(module, type->result, member, SpvDecorationOffset, 0);
}

static uint32_t scalar_size(const SpModule *module, SpId scalar)
{
    return sp_definition(module, scalar)->words[2] / 8;
}

static bool is_misaligned(const SpModule *module, const SpInst *type, uint32_t member)
{
    const SpInst *vector = sp_definition(module, type->words[2 + member]);
    if (vector->op != SpvOpTypeVector ||
        sp_definition(module, vector->words[2])->op == SpvOpTypeBool)
        return false;
    uint32_t alignment = scalar_size(module, vector->words[2]) * (vector->words[3] == 2 ? 2 : 4);
    return offset_of(module, type, member) % alignment != 0;
}

static bool needs_plan(const SpModule *module, const SpInst *type)
{
    for (uint32_t i = 0; type->op == SpvOpTypeStruct && i + 2 < type->count; i++)
        if (is_misaligned(module, type, i) ||
            (i && offset_of(module, type, i) < offset_of(module, type, i - 1)))
            return true;
    return false;
}

bool sp_has_hlsl_packing(const SpModule *module)
{
    SP_EACH_GLOBAL(inst, module)
    {
        if (needs_plan(module, inst))
            return true;
    }
    return false;
}

static int compare_offsets(const void *left, const void *right)
{
    const Member *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* With its vectors gone a struct aligns more loosely, and must still fill its array's stride. */
static void plan_padding(const SpModule *module, const SpInst *type, const Member *last, Plan *plan)
{
    const SpInst *last_type = sp_definition(module, last->type);
    if (last_type->op == SpvOpTypeVector)
        plan->end = last->offset + last_type->words[3] * scalar_size(module, last_type->words[2]);
    else if (last_type->op == SpvOpTypeFloat || last_type->op == SpvOpTypeInt)
        plan->end = last->offset + scalar_size(module, last->type);
    if (!plan->end || !plan->padded_like)
        return;
    SP_EACH_GLOBAL(inst, module)
    {
        if ((inst->op != SpvOpTypeArray && inst->op != SpvOpTypeRuntimeArray) ||
            inst->words[2] != type->result)
            continue;
        uint32_t stride =
            sp_decoration_or(module, inst->result, SP_WHOLE, SpvDecorationArrayStride, 0);
        if (stride > plan->end)
            plan->padding = (stride - plan->end) / 4;
    }
}

static Plan *make_plan(const SpModule *module, const SpInst *type)
{
    Plan *plan = SP_NEW(module->arena, Plan, 1);
    plan->count = type->count - 2;
    plan->members = SP_NEW(module->arena, Member, plan->count);
    Member *sorted = SP_NEW(module->arena, Member, plan->count);
    for (uint32_t i = 0; i < plan->count; i++) {
        const SpInst *member = sp_definition(module, type->words[2 + i]);
        sorted[i] = (Member){i, offset_of(module, type, i), .type = member->result};
        if (is_misaligned(module, type, i)) {
            sorted[i].scalar = member->words[2];
            sorted[i].parts = member->words[3];
        }
    }
    qsort(sorted, plan->count, sizeof *sorted, compare_offsets);
    for (Member *member = sorted; member < sorted + plan->count; member++) {
        member->first = plan->new_count;
        plan->new_count += member->parts ? member->parts : 1;
        plan->members[member->old_index] = *member;
        if (member->parts && scalar_size(module, member->scalar) == 4)
            plan->padded_like = member;
    }
    plan_padding(module, type, &sorted[plan->count - 1], plan);
    return plan;
}

static SpId add_global(Splitter *splitter, SpvOp op, const char *shape, const uint32_t *operands)
{
    splitter->last_global =
        sp_insert_after(splitter->module, splitter->last_global, op, shape, operands);
    return splitter->last_global->result;
}

/* Equal constants and pointer types are merged when the module is written. */
static SpId add_index(Splitter *splitter, uint32_t value)
{
    return add_global(splitter, SpvOpConstant, "trl",
                      (uint32_t[]){splitter->index_type, sp_new_id(splitter->module), value});
}

/* The operands are `head`, as `shape` describes it, and then `tail`, all of the kind `letter`. */
static SpId add_code(Splitter *splitter, SpvOp op, const char *shape, const uint32_t *head,
                     char letter, const uint32_t *tail, size_t tail_count)
{
    size_t head_count = strlen(shape), count = head_count + tail_count;
    char *letters = SP_NEW(splitter->module->arena, char, count + 1);
    uint32_t *operands = SP_NEW(splitter->module->arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        letters[i] = i < head_count ? shape[i] : letter;
        operands[i] = i < head_count ? head[i] : tail[i - head_count];
    }
    splitter->cursor = sp_insert_after(splitter->module, splitter->cursor, op, letters, operands);
    return splitter->cursor->result;
}

static SpId add_extract(Splitter *splitter, SpId type, SpId composite, const uint32_t *path,
                        size_t length)
{
    return add_code(splitter, SpvOpCompositeExtract, "tri",
                    (uint32_t[]){type, sp_new_id(splitter->module), composite}, 'l', path, length);
}

static uint32_t constant_index(Splitter *splitter, SpId id)
{
    uint32_t value = 0;
    splitter->failed |= !sp_constant_value(splitter->module, id, &value);
    splitter->index_type = sp_definition(splitter->module, id)->type;
    return value;
}

/* Renumbers the indices from word `at` on, in place; they are ids or literals. Gives the split
 * member that they end at, if they do: the last index is then that of its first scalar. */
static const Member *renumber_path(Splitter *splitter, SpInst *inst, uint32_t at, SpId type_id)
{
    bool are_ids = at < inst->count && inst->is_id[at];
    for (; at < inst->count; at++) {
        const SpInst *type = sp_definition(splitter->module, type_id);
        if (type->op != SpvOpTypeStruct) {
            type_id = type->words[2];
            continue;
        }
        uint32_t index = are_ids ? constant_index(splitter, inst->words[at]) : inst->words[at];
        const Plan *plan = splitter->plans[type_id];
        type_id = type->words[2 + index];
        if (!plan)
            continue;
        const Member *member = &plan->members[index];
        bool picks_part = member->parts && at + 1 < inst->count;
        index = member->first;
        if (picks_part) {
            uint32_t part = inst->words[at + 1];
            picks_part = !are_ids || sp_constant_value(splitter->module, part, &part);
            if (picks_part)
                index += part;
            else
                splitter->picked[inst->result] = part;
            inst->words[0] = --inst->count << SpvWordCountShift | inst->op;
        }
        inst->words[at] = are_ids ? add_index(splitter, index) : index;
        if (member->parts && !picks_part)
            return member;
    }
    return NULL;
}

static const Member *pointed_member(const Splitter *splitter, SpId pointer)
{
    return pointer < splitter->old_bound ? splitter->pointed[pointer] : NULL;
}

/* A pointer to one scalar of the split member that the removed chain `pointer` ended at. */
static SpId add_part_pointer(Splitter *splitter, SpId pointer, uint32_t part, SpId result)
{
    SpModule *module = splitter->module;
    const Member *member = splitter->pointed[pointer];
    SpInst *chain = sp_definition(module, pointer);
    SpId type =
        add_global(splitter, SpvOpTypePointer, "rli",
                   (uint32_t[]){sp_new_id(module), sp_definition(module, chain->type)->words[2],
                                member->scalar});
    chain->words[chain->count - 1] = add_index(splitter, member->first + part);
    return add_code(splitter, SpvOpAccessChain, "tr", (uint32_t[]){type, result}, 'i',
                    chain->words + 3, chain->count - 3);
}

static void rewrite_chain(Splitter *splitter, SpInst *inst)
{
    SpId base = inst->words[3];
    if (pointed_member(splitter, base)) {
        add_part_pointer(splitter, base, constant_index(splitter, inst->words[inst->count - 1]),
                         inst->result);
        sp_remove(inst);
        return;
    }
    SpId type = sp_pointee(splitter->module, sp_definition(splitter->module, base))->result;
    splitter->pointed[inst->result] = renumber_path(splitter, inst, 4, type);
    if (splitter->pointed[inst->result])
        sp_remove(inst);
}

static void rewrite_read(Splitter *splitter, SpInst *inst)
{
    SpModule *module = splitter->module;
    SpId from = inst->words[3], parts[4];
    const Member *member =
        inst->op == SpvOpLoad ? pointed_member(splitter, from)
                              : renumber_path(splitter, inst, 4, sp_definition(module, from)->type);
    if (!member)
        return;
    for (uint32_t i = 0; i < member->parts; i++) {
        if (inst->op == SpvOpLoad) {
            SpId pointer = add_part_pointer(splitter, from, i, sp_new_id(module));
            parts[i] = add_code(splitter, SpvOpLoad, "tr",
                                (uint32_t[]){member->scalar, sp_new_id(module)}, 'i', &pointer, 1);
        } else {
            inst->words[inst->count - 1] = member->first + i;
            parts[i] =
                add_extract(splitter, member->scalar, from, inst->words + 4, inst->count - 4);
        }
    }
    SpId picked = inst->op == SpvOpLoad ? splitter->picked[from] : 0;
    SpId vector = add_code(splitter, SpvOpCompositeConstruct, "tr",
                           (uint32_t[]){member->type, picked ? sp_new_id(module) : inst->result},
                           'i', parts, member->parts);
    if (picked)
        add_code(splitter, SpvOpVectorExtractDynamic, "tr", inst->words + 1, 'i',
                 (uint32_t[]){vector, picked}, 2);
    sp_remove(inst);
}

static void rewrite_store(Splitter *splitter, SpInst *inst)
{
    const Member *member = pointed_member(splitter, inst->words[1]);
    if (!member)
        return;
    splitter->failed |= splitter->picked[inst->words[1]] != 0;
    for (uint32_t i = 0; i < member->parts; i++) {
        SpId pointer = add_part_pointer(splitter, inst->words[1], i, sp_new_id(splitter->module));
        SpId value = add_extract(splitter, member->scalar, inst->words[2], &i, 1);
        add_code(splitter, SpvOpStore, "i", &pointer, 'i', &value, 1);
    }
    sp_remove(inst);
}

static void rewrite_insert(Splitter *splitter, SpInst *inst)
{
    const Member *member = renumber_path(splitter, inst, 5, inst->type);
    if (!member)
        return;
    SpId composite = inst->words[4];
    for (uint32_t i = 0; i < member->parts; i++) {
        SpId value = add_extract(splitter, member->scalar, inst->words[3], &i, 1);
        SpId result = i + 1 == member->parts ? inst->result : sp_new_id(splitter->module);
        inst->words[inst->count - 1] = member->first + i;
        composite = add_code(splitter, SpvOpCompositeInsert, "trii",
                             (uint32_t[]){inst->type, result, value, composite}, 'l',
                             inst->words + 5, inst->count - 5);
    }
    sp_remove(inst);
}

static SpId part_of(Splitter *splitter, const SpInst *user, const Member *member, uint32_t part)
{
    const SpInst *vector = sp_definition(splitter->module, user->words[3 + member->old_index]);
    if (vector->op == SpvOpConstantComposite)
        return vector->words[3 + part];
    splitter->failed |= user->op == SpvOpConstantComposite;
    return add_extract(splitter, member->scalar, vector->result, &part, 1);
}

static void rewrite_construct(Splitter *splitter, SpInst *inst)
{
    const Plan *plan = splitter->plans[inst->type];
    if (!plan)
        return;
    uint32_t count = plan->new_count + plan->padding;
    SpId *values = SP_NEW(splitter->module->arena, SpId, count);
    for (const Member *member = plan->members; member < plan->members + plan->count; member++) {
        values[member->first] = inst->words[3 + member->old_index];
        for (uint32_t i = 0; i < member->parts; i++)
            values[member->first + i] = part_of(splitter, inst, member, i);
    }
    for (uint32_t i = plan->new_count; i < count; i++)
        values[i] = values[plan->padded_like->first];
    add_code(splitter, inst->op, "tr", inst->words + 1, 'i', values, count);
    sp_remove(inst);
}

static void rewrite_inst(Splitter *splitter, SpInst *inst)
{
    const Plan *plan;
    switch (inst->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        rewrite_chain(splitter, inst);
        break;
    case SpvOpLoad:
    case SpvOpCompositeExtract:
        rewrite_read(splitter, inst);
        break;
    case SpvOpStore:
        rewrite_store(splitter, inst);
        break;
    case SpvOpCompositeInsert:
        rewrite_insert(splitter, inst);
        break;
    case SpvOpCompositeConstruct:
    case SpvOpConstantComposite:
        rewrite_construct(splitter, inst);
        break;
    case SpvOpArrayLength:
        plan = splitter->plans[sp_pointee(splitter->module,
                                          sp_definition(splitter->module, inst->words[3]))
                                   ->result];
        if (plan)
            inst->words[4] = plan->members[inst->words[4]].first;
        break;
    default:
        for (uint32_t i = 1; i < inst->count && !sp_is_annotation(inst->op); i++)
            splitter->failed |= inst->is_id[i] && pointed_member(splitter, inst->words[i]);
    }
}

static void add_scalar(SpModule *module, SpId type, uint32_t index, const char *name,
                       uint32_t offset)
{
    sp_set_name(module, type, index, name);
    sp_set_decoration(module, type, index, SpvDecorationOffset, offset);
}

static void renumber_annotations(SpModule *module, SpId type, const Plan *plan)
{
    SpInst *inst = module->ids.items[type].annotations;
    for (; inst; inst = inst->next_annotation) {
        if (inst->op != SpvOpMemberName && inst->op != SpvOpMemberDecorate &&
            inst->op != SpvOpMemberDecorateString)
            continue;
        const Member *member = &plan->members[inst->words[2]];
        inst->words[2] = member->first;
        /* Qualifiers such as NonWritable hold for every part. */
        for (uint32_t i = 1;
             i < member->parts && inst->op == SpvOpMemberDecorate && inst->count == 4; i++)
            sp_insert_after(module, inst, inst->op, "ill",
                            (uint32_t[]){type, member->first + i, inst->words[3]});
    }
}

static void rewrite_struct(Splitter *splitter, SpInst *type, const Plan *plan)
{
    SpModule *module = splitter->module;
    uint32_t count = plan->new_count + plan->padding;
    SpId *types = SP_NEW(module->arena, SpId, count);
    renumber_annotations(module, type->result, plan);
    for (const Member *member = plan->members; member < plan->members + plan->count; member++) {
        const char *name = sp_name_of(module, type->result, member->first);
        types[member->first] = member->type;
        for (uint32_t i = 0; i < member->parts; i++) {
            types[member->first + i] = member->scalar;
            add_scalar(module, type->result, member->first + i,
                       sp_arena_printf(module->arena, "%s_%c", name, "xyzw"[i]),
                       member->offset + i * scalar_size(module, member->scalar));
        }
    }
    for (uint32_t i = 0; i < plan->padding; i++) {
        types[plan->new_count + i] = plan->padded_like->scalar;
        add_scalar(module, type->result, plan->new_count + i,
                   sp_arena_printf(module->arena, "padding%u", i), plan->end + 4 * i);
    }
    splitter->cursor = type;
    add_code(splitter, SpvOpTypeStruct, "r", &type->result, 'i', types, count);
    sp_remove(type);
}

bool sp_split_packed_vectors(SpModule *module)
{
    size_t bound = module->ids.count;
    Splitter splitter = {.module = module,
                         .old_bound = bound,
                         .plans = SP_NEW(module->arena, Plan *, bound),
                         .pointed = SP_NEW(module->arena, const Member *, bound),
                         .picked = SP_NEW(module->arena, SpId, bound)};
    SP_VEC(SpInst *) original = {0};
    SP_EACH_INST(inst, module)
    {
        SP_PUSH(original, inst);
        if (needs_plan(module, inst))
            splitter.plans[inst->result] = make_plan(module, inst);
        if (inst->next == module->functions)
            splitter.last_global = inst;
    }
    /* Paths are followed through the old structs, so those change last. */
    for (size_t i = 0; i < original.count && !splitter.failed; i++) {
        splitter.cursor = original.items[i];
        rewrite_inst(&splitter, original.items[i]);
    }
    SP_VEC_FREE(original);
    for (SpId id = 1; id < bound && !splitter.failed; id++)
        if (splitter.plans[id])
            rewrite_struct(&splitter, sp_definition(module, id), splitter.plans[id]);
    return !splitter.failed;
}

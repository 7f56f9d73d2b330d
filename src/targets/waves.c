/* OpenGL has GL_KHR_shader_subgroup, but SPIRV-Cross writes most of its functions only for Vulkan.
 * So each wave instruction becomes a call of a stand-in that is named after the GLSL function. The
 * stand-ins and their marks are then cut from the text. */
#include "targets/cross.h"

#include <string.h>

#define MARK "shaderperm_wave"
#define EXTENSION "GL_KHR_shader_subgroup_"

typedef struct {
    SpvOp first, last;
    const char *extension;
    const char *names[17]; /* for each instruction of the range */
} Group;

static const Group groups[] = {
    {SpvOpGroupNonUniformElect, SpvOpGroupNonUniformElect, EXTENSION "basic", {"Elect"}},
    {SpvOpGroupNonUniformAll,
     SpvOpGroupNonUniformAllEqual,
     EXTENSION "vote",
     {"All", "Any", "AllEqual"}},
    {SpvOpGroupNonUniformBroadcast,
     SpvOpGroupNonUniformBallotFindMSB,
     EXTENSION "ballot",
     {"Broadcast", "BroadcastFirst", "Ballot", "InverseBallot", "BallotBitExtract", "BitCount",
      "BallotFindLSB", "BallotFindMSB"}},
    {SpvOpGroupNonUniformShuffle,
     SpvOpGroupNonUniformShuffleXor,
     EXTENSION "shuffle",
     {"Shuffle", "ShuffleXor"}},
    {SpvOpGroupNonUniformShuffleUp,
     SpvOpGroupNonUniformShuffleDown,
     EXTENSION "shuffle_relative",
     {"ShuffleUp", "ShuffleDown"}},
    {SpvOpGroupNonUniformIAdd,
     SpvOpGroupNonUniformLogicalXor,
     EXTENSION "arithmetic",
     {"Add", "Add", "Mul", "Mul", "Min", "Min", "Min", "Max", "Max", "Max", "And", "Or", "Xor",
      "And", "Or", "Xor"}},
    {SpvOpGroupNonUniformQuadBroadcast,
     SpvOpGroupNonUniformQuadSwap,
     EXTENSION "quad",
     {"QuadBroadcast", "QuadSwap"}},
};

enum { MAX_ARGUMENTS = 2 };

typedef struct {
    const char *name;
    SpId arguments[MAX_ARGUMENTS];
    uint32_t count;
} Call;

static const Group *find_group(SpvOp op)
{
    for (size_t i = 0; i < SP_COUNT_OF(groups); i++)
        if (op >= groups[i].first && op <= groups[i].last)
            return &groups[i];
    return NULL;
}

static Call describe(const SpModule *module, const SpInst *inst, const Group *group)
{
    static const char *const scans[] = {"", "Inclusive", "Exclusive", "Clustered"};
    static const char *const directions[] = {"Horizontal", "Vertical", "Diagonal"};
    uint32_t at = 4, end = inst->count, direction = 0;
    const char *scan = "", *suffix = "";
    if (at < end && !inst->is_id[at])
        scan = scans[inst->words[at++] % SP_COUNT_OF(scans)];
    if (inst->op == SpvOpGroupNonUniformQuadSwap) {
        sp_constant_value(module, inst->words[--end], &direction);
        suffix = directions[direction % SP_COUNT_OF(directions)];
    }
    Call call = {.name =
                     sp_arena_printf(module->arena, MARK "%u_subgroup%s%s%s%s", inst->result,
                                     inst->op == SpvOpGroupNonUniformBallotBitCount ? "Ballot" : "",
                                     scan, group->names[inst->op - group->first], suffix)};
    while (at < end && call.count < MAX_ARGUMENTS)
        call.arguments[call.count++] = inst->words[at++];
    return call;
}

/* `head`, and an id for each argument. */
static const char *shape_of(const SpModule *module, const char *head, const Call *call)
{
    return sp_arena_printf(module->arena, "%s%.*s", head, (int)call->count, "ii");
}

/* Its body is a discard, since SPIRV-Cross would move the call of a pure function into a branch,
 * where other lanes are active. `ends` are the last global and the last instruction. */
static SpId add_stand_in(SpModule *module, SpId result_type, const Call *call, SpInst **ends)
{
    SpId function = sp_new_id(module);
    uint32_t type[2 + MAX_ARGUMENTS] = {sp_new_id(module), result_type};
    for (uint32_t i = 0; i < call->count; i++)
        type[2 + i] = sp_definition(module, call->arguments[i])->type;
    ends[0] =
        sp_insert_after(module, ends[0], SpvOpTypeFunction, shape_of(module, "ri", call), type);
    SpInst *last = sp_insert_after(module, ends[1], SpvOpFunction, "trli",
                                   (uint32_t[]){result_type, function, 0, type[0]});
    for (uint32_t i = 0; i < call->count; i++)
        last = sp_insert_after(module, last, SpvOpFunctionParameter, "tr",
                               (uint32_t[]){type[2 + i], sp_new_id(module)});
    last = sp_insert_after(module, last, SpvOpLabel, "r", (uint32_t[]){sp_new_id(module)});
    last = sp_insert_after(module, last, SpvOpKill, "", NULL);
    ends[1] = sp_insert_after(module, last, SpvOpFunctionEnd, "", NULL);
    sp_set_name(module, function, SP_WHOLE, call->name);
    return function;
}

void sp_add_wave_stand_ins(SpModule *module)
{
    SpInst *ends[2] = {0};
    SP_EACH_INST(inst, module)
    {
        ends[inst->next != module->functions] = inst;
    }
    for (SpInst *inst = module->functions; inst; inst = inst->next) {
        const Group *group = find_group(inst->op);
        if (!group)
            continue;
        Call call = describe(module, inst, group);
        SpId function = add_stand_in(module, inst->type, &call, ends);
        sp_insert_after(
            module, inst, SpvOpFunctionCall, shape_of(module, "tri", &call),
            (uint32_t[]){inst->type, inst->result, function, call.arguments[0], call.arguments[1]});
        sp_remove(inst);
    }
}

/* For a value that is not of 32 bits, or NULL. */
static const char *find_type_extension(const SpModule *module, const SpInst *inst)
{
    const SpInst *type = sp_definition(module, inst->type);
    if (inst->op == SpvOpGroupNonUniformAllEqual)
        type = sp_definition(module, sp_definition(module, inst->words[4])->type);
    if (type->op == SpvOpTypeVector)
        type = sp_definition(module, type->words[2]);
    bool is_integer = type->op == SpvOpTypeInt;
    if (is_integer ? type->words[2] == 32 : type->op != SpvOpTypeFloat || type->words[2] != 16)
        return NULL;
    return sp_arena_printf(module->arena, "GL_EXT_shader_subgroup_extended_types_%s%u",
                           is_integer ? "int" : "float", type->words[2]);
}

void sp_require_wave_extensions(const SpModule *module, spvc_compiler compiler)
{
    for (const SpInst *inst = module->functions; inst; inst = inst->next) {
        const Group *group = find_group(inst->op);
        if (!group)
            continue;
        spvc_compiler_require_extension(compiler, group->extension);
        if (inst->count > 4 && !inst->is_id[4] &&
            inst->words[4] == SpvGroupOperationClusteredReduce)
            spvc_compiler_require_extension(compiler, EXTENSION "clustered");
        const char *for_type = find_type_extension(module, inst);
        if (for_type)
            spvc_compiler_require_extension(compiler, for_type);
    }
}

/* Only a definition's line starts in the first column. */
void sp_add_without_stand_ins(SpBuf *text, const char *source)
{
    for (const char *mark, *start = source; (mark = strstr(source, MARK));) {
        const char *line = mark, *after = mark + strlen(MARK);
        while (line > start && line[-1] != '\n')
            line--;
        size_t digits = strspn(after, "0123456789");
        bool is_ours = digits && !strncmp(after + digits, "_subgroup", strlen("_subgroup"));
        const char *end =
            is_ours && line >= source && *line != ' ' ? strstr(mark, "\n}\n\n") : NULL;
        sp_buf_add(text, source, (size_t)((end ? line : is_ours ? mark : after) - source));
        source = end ? end + strlen("\n}\n\n") : is_ours ? after + digits + 1 : after;
    }
    sp_buf_puts(text, source);
}

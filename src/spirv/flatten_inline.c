/* Copies the entry function block by block, and each callee in place of its call.
 *
 * Structured control flow has no jump to the end of a callee. One that returns early is wrapped in
 * a switch with only a default, and a return becomes a break. From inside a loop or a switch it
 * breaks one level at a time, and a flag says at each level to go on. */
#include "spirv/flatten.h"

#include <string.h>

/* The depth also ends recursion. Past either limit, the library takes over. */
enum { GLSLANG_GENERATOR = 8, MAX_CALL_DEPTH = 256, MAX_IDS = 1 << 20 };

/* A loop or a switch. glslang puts its blocks between its header and its merge block. */
typedef struct {
    SpId merge, continuation;
    bool is_left_by_return;
} Breakable;

typedef struct {
    SpId result;       /* the variable for the returned value, or 0 */
    SpId has_returned; /* the flag; 0 unless the body is wrapped */
    SP_VEC(Breakable) open;
} Frame;

typedef struct {
    SpModule *module;
    SpInst *last_global, *tail;
    SpId *copies;      /* by old id: its present copy, or 0 for a global */
    SpId *last_pieces; /* by old label: the block in which its copy ended */
    SpId *pointers;    /* by old type: the pointer to a local of that type, or 0 */
    SpId block;        /* the one being written */
    SpId truth[2], zero;
    unsigned depth, open_continuations;
    SP_VEC(uint32_t) words;
    SP_VEC(char) shape;
} Inliner;

static void emit(Inliner *in, SpvOp op, const char *shape, const uint32_t *operands)
{
    in->tail = sp_insert_after(in->module, in->tail, op, shape, operands);
}

static void start_block(Inliner *in, SpId label)
{
    emit(in, SpvOpLabel, "r", &label);
    in->block = label;
}

/* `operands` has 0 for the result. Scalar types must be unique, so an equal one is looked for. */
static SpId global(Inliner *in, SpvOp op, const char *shape, uint32_t *operands)
{
    size_t count = strlen(shape), result_at = shape[0] == 't';
    SP_EACH_GLOBAL(inst, in->module)
    {
        if (inst->op != op || inst->count != count + 1)
            continue;
        operands[result_at] = inst->result;
        if (!memcmp(inst->words + 1, operands, count * sizeof *operands))
            return inst->result;
    }
    operands[result_at] = sp_new_id(in->module);
    in->last_global = sp_insert_after(in->module, in->last_global, op, shape, operands);
    return in->last_global->result;
}

static SpId pointer_to(Inliner *in, SpId type)
{
    return global(in, SpvOpTypePointer, "rli", (uint32_t[]){0, SpvStorageClassFunction, type});
}

static SpId emit_variable(Inliner *in, SpId pointer_type)
{
    SpId id = sp_new_id(in->module);
    emit(in, SpvOpVariable, "trl", (uint32_t[]){pointer_type, id, SpvStorageClassFunction});
    return id;
}

static SpId copy_of(const Inliner *in, SpId id)
{
    return in->copies[id] ? in->copies[id] : id;
}

static SpInst *copy_after(Inliner *in, SpInst *place, const SpInst *inst)
{
    SP_RESERVE(in->words, inst->count);
    SP_RESERVE(in->shape, inst->count);
    for (uint32_t i = 1; i < inst->count; i++) {
        in->words.items[i - 1] = inst->is_id[i] ? copy_of(in, inst->words[i]) : inst->words[i];
        in->shape.items[i - 1] = inst->is_id[i] ? 'i' : 'l';
    }
    in->shape.items[inst->count - 1] = '\0';
    if (inst->type)
        in->shape.items[0] = 't';
    if (inst->result)
        in->shape.items[inst->type != 0] = 'r';
    return sp_insert_after(in->module, place, inst->op, in->shape.items, in->words.items);
}

/* False for a decoration that would be lost if its value were replaced by another. */
static bool copy_annotations(Inliner *in, SpId id)
{
    for (SpInst *note = in->module->ids.items[id].annotations; note; note = note->next_annotation) {
        if (note->op == SpvOpNop)
            continue;
        if (note->op != SpvOpName &&
            (note->op != SpvOpDecorate || (note->words[2] != SpvDecorationRelaxedPrecision &&
                                           note->words[2] != SpvDecorationNoContraction)))
            return false;
        copy_after(in, note, note);
    }
    return true;
}

static bool copy(Inliner *in, const SpInst *inst)
{
    in->tail = copy_after(in, in->tail, inst);
    return !inst->result || copy_annotations(in, inst->result);
}

static bool copy_phi(Inliner *in, const SpInst *phi)
{
    bool is_copied = in->tail->op == SpvOpLabel || in->tail->op == SpvOpPhi;
    is_copied &= copy(in, phi);
    for (uint32_t i = 4; i < phi->count; i += 2) {
        in->tail->words[i] = in->last_pieces[phi->words[i]];
        is_copied &= in->tail->words[i] != 0;
    }
    return is_copied;
}

static bool is_return(SpvOp op)
{
    return op == SpvOpReturn || op == SpvOpReturnValue;
}

/* Gives each id of the function a new copy. True if it returns at its very end and nowhere else. */
static bool renew_ids(Inliner *in, const SpInst *function)
{
    unsigned returns = 0;
    SpvOp last = SpvOpNop;
    for (const SpInst *inst = function->next; inst->op != SpvOpFunctionEnd; inst = inst->next) {
        if (inst->op == SpvOpNop)
            continue;
        if (inst->result && inst->op != SpvOpFunctionParameter) {
            in->copies[inst->result] = sp_new_id(in->module);
            in->last_pieces[inst->result] = 0;
        }
        returns += is_return(inst->op);
        last = inst->op;
    }
    return returns == 1 && is_return(last);
}

static void open_wrapper(Inliner *in, Frame *frame)
{
    if (!in->zero) {
        SpId integer = global(in, SpvOpTypeInt, "rll", (uint32_t[]){0, 32, 0});
        SpId boolean = global(in, SpvOpTypeBool, "r", (uint32_t[]){0});
        in->zero = global(in, SpvOpConstant, "trl", (uint32_t[]){integer, 0, 0});
        in->truth[0] = global(in, SpvOpConstantFalse, "tr", (uint32_t[]){boolean, 0});
        in->truth[1] = global(in, SpvOpConstantTrue, "tr", (uint32_t[]){boolean, 0});
    }
    frame->has_returned =
        emit_variable(in, pointer_to(in, sp_definition(in->module, in->truth[0])->type));
    emit(in, SpvOpStore, "ii", (uint32_t[]){frame->has_returned, in->truth[0]});
    SpId body = sp_new_id(in->module), merge = sp_new_id(in->module);
    emit(in, SpvOpSelectionMerge, "il", (uint32_t[]){merge, SpvSelectionControlMaskNone});
    emit(in, SpvOpSwitch, "ii", (uint32_t[]){in->zero, body});
    start_block(in, body);
    SP_PUSH(frame->open, (Breakable){.merge = merge});
}

static void emit_return(Inliner *in, Frame *frame, const SpInst *inst)
{
    if (inst->op == SpvOpReturnValue)
        emit(in, SpvOpStore, "ii", (uint32_t[]){frame->result, copy_of(in, inst->words[1])});
    if (!frame->has_returned)
        return;
    emit(in, SpvOpStore, "ii", (uint32_t[]){frame->has_returned, in->truth[1]});
    emit(in, SpvOpBranch, "i", &SP_LAST(frame->open).merge);
    SP_LAST(frame->open).is_left_by_return = true;
}

static void pass_return_on(Inliner *in, Frame *frame)
{
    SpId flag = sp_new_id(in->module), rest = sp_new_id(in->module);
    SpId boolean = sp_definition(in->module, in->truth[0])->type;
    emit(in, SpvOpLoad, "tri", (uint32_t[]){boolean, flag, frame->has_returned});
    emit(in, SpvOpSelectionMerge, "il", (uint32_t[]){rest, SpvSelectionControlMaskNone});
    emit(in, SpvOpBranchConditional, "iii", (uint32_t[]){flag, SP_LAST(frame->open).merge, rest});
    SP_LAST(frame->open).is_left_by_return = true;
    start_block(in, rest);
}

static void copy_label(Inliner *in, Frame *frame, SpId label)
{
    start_block(in, label);
    if (!frame->open.count)
        return;
    Breakable innermost = SP_LAST(frame->open);
    in->open_continuations += label == innermost.continuation;
    if (label != innermost.merge)
        return;
    in->open_continuations -= innermost.continuation != 0;
    frame->open.count--;
    if (innermost.is_left_by_return)
        pass_return_on(in, frame);
}

static bool inline_call(Inliner *in, const SpInst *call);

/* `label` is that of the block that holds `inst`. */
static bool copy_from_block(Inliner *in, Frame *frame, SpId label, const SpInst *inst)
{
    switch (inst->op) {
    case SpvOpFunctionCall:
        return inline_call(in, inst);
    case SpvOpPhi:
        return copy_phi(in, inst);
    case SpvOpLoopMerge:
        SP_PUSH(frame->open, (Breakable){.merge = copy_of(in, inst->words[1]),
                                         .continuation = copy_of(in, inst->words[2])});
        /* The way back must lead to the piece that holds this. */
        return in->block == copy_of(in, label) && copy(in, inst);
    case SpvOpSwitch:
        if (in->tail->op != SpvOpSelectionMerge)
            return false;
        SP_PUSH(frame->open, (Breakable){.merge = in->tail->words[1]});
        return copy(in, inst);
    case SpvOpKill:
    case SpvOpTerminateInvocation:
        return !in->open_continuations && copy(in, inst);
    case SpvOpReturn:
    case SpvOpReturnValue:
        if (!in->depth)
            return copy(in, inst);
        emit_return(in, frame, inst);
        return true;
    default:
        return copy(in, inst);
    }
}

/* The first block goes on in the one being written. */
static bool copy_body(Inliner *in, Frame *frame, const SpInst *function)
{
    SpId label = 0;
    for (const SpInst *inst = function->next; inst->op != SpvOpFunctionEnd; inst = inst->next) {
        if (inst->op == SpvOpLabel) {
            if (label) {
                in->last_pieces[label] = in->block;
                copy_label(in, frame, copy_of(in, inst->result));
            }
            label = inst->result;
        } else if (label && inst->op != SpvOpNop && !copy_from_block(in, frame, label, inst)) {
            return false;
        }
    }
    return label && frame->open.count == (frame->has_returned != 0);
}

static bool bind_parameters(Inliner *in, const SpInst *function, const SpInst *call)
{
    uint32_t argument = 4;
    for (const SpInst *inst = function->next; inst->op != SpvOpLabel; inst = inst->next) {
        if (inst->op == SpvOpFunctionEnd)
            return false;
        if (inst->op != SpvOpFunctionParameter)
            continue;
        if (argument == call->count)
            return false;
        in->copies[inst->result] = copy_of(in, call->words[argument++]);
    }
    return argument == call->count;
}

static bool inline_call(Inliner *in, const SpInst *call)
{
    const SpInst *function = sp_definition(in->module, call->words[3]);
    if (function->op != SpvOpFunction || in->depth == MAX_CALL_DEPTH ||
        in->module->ids.count > MAX_IDS || !bind_parameters(in, function, call))
        return false;
    bool returns_at_end = renew_ids(in, function);
    if (!returns_at_end && in->open_continuations)
        return false;

    Frame frame = {0};
    if (sp_definition(in->module, call->type)->op != SpvOpTypeVoid) {
        if (!in->pointers[call->type])
            in->pointers[call->type] = pointer_to(in, call->type);
        frame.result = emit_variable(in, in->pointers[call->type]);
    }
    if (!returns_at_end)
        open_wrapper(in, &frame);
    in->depth++;
    bool is_copied = copy_body(in, &frame, function);
    in->depth--;
    if (is_copied && frame.has_returned)
        start_block(in, frame.open.items[0].merge);
    if (frame.result)
        emit(in, SpvOpLoad, "tri",
             (uint32_t[]){call->type, copy_of(in, call->result), frame.result});
    SP_VEC_FREE(frame.open);
    return is_copied && copy_annotations(in, call->result);
}

static void replace_functions(Inliner *in, const SpInst *entry, SpInst *copied)
{
    SpModule *module = in->module;
    for (const SpInst *inst = module->functions; inst; inst = inst->next) {
        SpInst *note = inst->result ? module->ids.items[inst->result].annotations : NULL;
        for (; note && inst != entry; note = note->next_annotation)
            sp_remove(note);
    }
    in->last_global->next = module->functions = copied;
}

bool sp_inline_calls(SpModule *module)
{
    const SpInst *entry = sp_definition(module, module->entry_point->words[2]);
    if (module->generator >> 16 != GLSLANG_GENERATOR || entry->op != SpvOpFunction)
        return false;
    SpInst head = {0};
    Inliner in = {.module = module,
                  .tail = &head,
                  .copies = SP_NEW(module->arena, SpId, module->ids.count),
                  .last_pieces = SP_NEW(module->arena, SpId, module->ids.count),
                  .pointers = SP_NEW(module->arena, SpId, module->ids.count)};
    SP_EACH_GLOBAL(inst, module)
    {
        in.last_global = inst;
    }

    Frame frame = {0};
    renew_ids(&in, entry);
    in.tail = copy_after(&in, in.tail, entry);
    start_block(&in, sp_new_id(module));
    bool is_inlined = copy_body(&in, &frame, entry);
    emit(&in, SpvOpFunctionEnd, "", NULL);
    replace_functions(&in, entry, head.next);
    SP_VEC_FREE(frame.open);
    SP_VEC_FREE(in.words);
    SP_VEC_FREE(in.shape);
    return is_inlined;
}

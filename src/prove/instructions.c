/* Instructions on lanes. One that is not known here gives an opaque result, which depends on all
 * its operands and on the path that reached it. */
#include "prove/machine.h"

#include <string.h>

void sp_gather_operands(Machine *machine, const SpInst *inst, uint32_t first_word)
{
    machine->operands.count = 0;
    for (uint32_t word = first_word; word < inst->count; word++) {
        if (!inst->is_id[word]) {
            SP_PUSH(machine->operands,
                    sp_term_number(machine->terms, INT_SCALAR, inst->words[word]));
            continue;
        }
        const SpInst *operand = sp_definition(machine->module, inst->words[word]);
        if (sp_pointee(machine->module, operand)->result)
            continue;
        for (uint32_t i = 0; i < sp_value_size(machine, operand->result); i++)
            SP_PUSH(machine->operands, sp_lanes(machine, operand->result)[i].term);
    }
}

static Lane *append_lanes(Machine *machine, Lane *end, SpId id)
{
    uint32_t count = sp_value_size(machine, id);
    memcpy(end, sp_lanes(machine, id), count * sizeof *end);
    return end + count;
}

/* The offset that the literal indices from a word on lead to. */
static uint32_t find_offset(Machine *machine, SpId composite, const SpInst *inst, uint32_t word)
{
    uint32_t offset = 0;
    for (SpId id = sp_definition(machine->module, composite)->type; word < inst->count; word++) {
        const SpInst *type = sp_definition(machine->module, id);
        offset += sp_offset_of_part(machine, type, inst->words[word]);
        id = sp_type_of_part(type, inst->words[word]);
    }
    return offset;
}

static void shuffle(Machine *machine, const SpInst *inst, Lane *result)
{
    uint32_t first_size = sp_value_size(machine, inst->words[3]);
    for (uint32_t i = 5; i < inst->count; i++) {
        uint32_t pick = inst->words[i];
        if (pick == UINT32_MAX)
            *result++ = (Lane){
                .term = sp_term_undefined(machine->terms, *sp_lane_scalars(machine, inst->type))};
        else
            *result++ = pick < first_size ? sp_lanes(machine, inst->words[3])[pick]
                                          : sp_lanes(machine, inst->words[4])[pick - first_size];
    }
}

static void insert_at_index(Machine *machine, const SpInst *inst, Lane *result, uint32_t count)
{
    Term *conditions = sp_index_conditions(machine, sp_lanes(machine, inst->words[5])->term, count);
    append_lanes(machine, result, inst->words[3]);
    for (uint32_t i = 0; i < count; i++)
        result[i].term = sp_term_choose(machine->terms, conditions[i],
                                        sp_lanes(machine, inst->words[4])->term, result[i].term);
    free(conditions);
}

static bool move_lanes(Machine *machine, const SpInst *inst, Lane *result, uint32_t count)
{
    const uint32_t *words = inst->words;
    switch (inst->op) {
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpCompositeConstruct:
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        for (uint32_t i = 3; i < inst->count; i++)
            result = append_lanes(machine, result, words[i]);
        return true;
    case SpvOpCompositeExtract:
        memcpy(result, sp_lanes(machine, words[3]) + find_offset(machine, words[3], inst, 4),
               count * sizeof *result);
        return true;
    case SpvOpCompositeInsert:
        append_lanes(machine, result, words[4]);
        append_lanes(machine, result + find_offset(machine, words[4], inst, 5), words[3]);
        return true;
    case SpvOpVectorShuffle:
        shuffle(machine, inst, result);
        return true;
    case SpvOpVectorExtractDynamic:
        *result = sp_pick_lane(machine, sp_lanes(machine, words[3]),
                               sp_value_size(machine, words[3]), sp_lanes(machine, words[4])->term);
        return true;
    case SpvOpVectorInsertDynamic:
        insert_at_index(machine, inst, result, count);
        return true;
    default:
        return false;
    }
}

static bool is_within(uint32_t op, uint32_t first, uint32_t last)
{
    return op >= first && op <= last;
}

/* Whether each lane of the result comes from the same lane of each operand, or from a scalar. */
static bool is_lanewise(uint32_t op)
{
    uint32_t function = op - OP_GLSL;
    return is_within(op, SpvOpConvertFToU, SpvOpQuantizeToF16) || op == SpvOpBitcast ||
           is_within(op, SpvOpSNegate, SpvOpMatrixTimesScalar) ||
           is_within(op, SpvOpIsNan, SpvOpFUnordGreaterThanEqual) ||
           is_within(op, SpvOpShiftRightLogical, SpvOpBitCount) ||
           is_within(op, SpvOpDPdx, SpvOpFwidthCoarse) ||
           is_within(function, GLSLstd450Round, GLSLstd450InverseSqrt) ||
           is_within(function, GLSLstd450FMin, GLSLstd450Fma) || function == GLSLstd450Ldexp ||
           is_within(function, GLSLstd450FindILsb, GLSLstd450FindUMsb) ||
           is_within(function, GLSLstd450NMin, GLSLstd450NClamp);
}

static void apply_lanewise(Machine *machine, const SpInst *inst, uint32_t op, uint32_t first_word)
{
    Terms *terms = machine->terms;
    Lane *result = sp_lanes(machine, inst->result);
    const Scalar *scalars = sp_lane_scalars(machine, inst->type);
    uint32_t operand_count = inst->count - first_word;
    if (op == SpvOpVectorTimesScalar || op == SpvOpMatrixTimesScalar)
        op = SpvOpFMul;
    for (uint32_t lane = 0; lane < sp_lane_count(machine, inst->type); lane++) {
        Term args[4] = {0};
        for (uint32_t i = 0; i < operand_count; i++) {
            SpId operand = inst->words[first_word + i];
            args[i] =
                sp_lanes(machine, operand)[sp_value_size(machine, operand) > 1 ? lane : 0].term;
        }
        result[lane] =
            (Lane){.term = is_within(op, SpvOpDPdx, SpvOpFwidthCoarse)
                               ? sp_term_intern(terms, (Node){TERM_DERIVATIVE, scalars[lane],
                                                              .op = op, .count = 1, .args = args})
                               : sp_term_apply(terms, op, scalars[lane], args, operand_count)};
    }
}

static void reduce(Machine *machine, const SpInst *inst, Lane *result)
{
    sp_gather_operands(machine, inst, 3);
    *result = (Lane){.term = inst->op == SpvOpAll ? ALWAYS : NEVER};
    SP_EACH (operand, machine->operands)
        result->term = (inst->op == SpvOpAll ? sp_term_and : sp_term_or)(machine->terms,
                                                                         result->term, *operand);
}

/* Whether the result comes from the operands alone, though not lane by lane. */
static bool is_pure(uint32_t op)
{
    uint32_t function = op - OP_GLSL;
    return op == SpvOpBitcast || is_within(op, SpvOpIAddCarry, SpvOpSMulExtended) ||
           function == GLSLstd450MatrixInverse || function == GLSLstd450FrexpStruct ||
           is_within(function, GLSLstd450PackSnorm4x8, GLSLstd450UnpackDouble2x32);
}

static void apply_to_all(Machine *machine, const SpInst *inst, uint32_t op, uint32_t first_word)
{
    sp_gather_operands(machine, inst, first_word);
    for (uint32_t lane = 0; lane < sp_lane_count(machine, inst->type); lane++) {
        Node node = {TERM_OPERATION,
                     sp_lane_scalars(machine, inst->type)[lane],
                     .op = op == SpvOpBitcast ? OP_REGROUP : op,
                     .count = (uint32_t)machine->operands.count,
                     .args = machine->operands.items,
                     .value.bits = lane};
        sp_lanes(machine, inst->result)[lane] =
            (Lane){.term = sp_term_intern(machine->terms, node)};
    }
}

/* Each lane depends on all of machine->operands. */
static void make_opaque(Machine *machine, SpId type, Lane *lanes, const char *why)
{
    for (uint32_t i = 0; i < sp_lane_count(machine, type); i++) {
        Node node = {TERM_OPAQUE, sp_lane_scalars(machine, type)[i], .label = why,
                     .count = (uint32_t)machine->operands.count, .args = machine->operands.items};
        lanes[i] = (Lane){.term = sp_term_unique(machine->terms, node)};
    }
}

/* An instruction that is given a pointer may read through it, and write unless it is an input's. */
static void use_pointer(Machine *machine, SpId id, const char *why)
{
    SpId type = sp_pointee(machine->module, sp_definition(machine->module, id))->result;
    const Pointer *pointer = sp_pointer(machine, id);
    uint32_t count = sp_lane_count(machine, type);
    Lane *lanes = sp_calloc(count + 1, sizeof *lanes);
    if (!pointer->is_tracked) {
        sp_load(machine, pointer, type, lanes);
        for (uint32_t i = 0; i < count; i++)
            SP_PUSH(machine->operands, lanes[i].term);
    }
    if (pointer->variable->words[3] != SpvStorageClassInput) {
        make_opaque(machine, type, lanes, why);
        sp_store(machine, pointer, type, lanes);
    }
    free(lanes);
}

static void execute_unknown(Machine *machine, const SpInst *inst, uint32_t op, uint32_t first_word)
{
    bool is_atomic = is_within(op, SpvOpAtomicLoad, SpvOpAtomicXor);
    const char *why = is_atomic ? "an atomic operation"
                      : is_within(op, SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap)
                          ? "a wave operation"
                          : "an instruction that is not followed";
    sp_gather_operands(machine, inst, first_word);
    SP_PUSH(machine->operands, machine->state.when);
    for (uint32_t word = first_word; word < inst->count; word++) {
        const SpInst *operand =
            sp_definition(machine->module, inst->is_id[word] ? inst->words[word] : 0);
        if (operand->op == SpvOpImageTexelPointer) {
            SP_PUSH(machine->operands, sp_lanes(machine, operand->result)->term);
            SP_EACH (written, machine->operands)
                sp_add_write(machine, *written, true);
            SP_PUSH(machine->operands, machine->memory);
        } else if (sp_pointee(machine->module, operand)->result) {
            /* Only these are known not to read what they overwrite. */
            if (sp_pointer(machine, operand->result)->is_tracked && op != OP_GLSL + GLSLstd450Frexp)
                sp_machine_give_up(machine,
                                   "it passes a variable to an instruction that is not followed");
            use_pointer(machine, operand->result, why);
        }
    }
    if (inst->result) {
        make_opaque(machine, inst->type, sp_lanes(machine, inst->result), why);
        return;
    }
    SP_EACH (operand, machine->operands)
        sp_add_write(machine, *operand, true);
}

static void compute(Machine *machine, const SpInst *inst)
{
    uint32_t op = inst->op, first_word = 3, count = sp_lane_count(machine, inst->type);
    if (op == SpvOpExtInst) {
        const char *set = sp_inst_string(sp_definition(machine->module, inst->words[3]), 2);
        if (!strncmp(set, "NonSemantic.", strlen("NonSemantic.")))
            return;
        op = strcmp(set, "GLSL.std.450") ? op : OP_GLSL + inst->words[4];
        first_word = 5;
    }
    Lane *result = sp_lanes(machine, inst->result);
    machine->steps += count / 4;
    if (machine->obstacle || move_lanes(machine, inst, result, count) ||
        sp_execute_texture(machine, inst) ||
        sp_execute_geometry(machine, inst, op, inst->words + first_word))
        return;
    if (op == SpvOpAny || op == SpvOpAll)
        reduce(machine, inst, result);
    else if (is_lanewise(op) &&
             (op != SpvOpBitcast || count == sp_value_size(machine, inst->words[3])))
        apply_lanewise(machine, inst, op, first_word);
    else if (is_pure(op))
        apply_to_all(machine, inst, op, first_word);
    else
        execute_unknown(machine, inst, op, first_word);
}

static void copy_memory(Machine *machine, const SpInst *inst)
{
    SpId type = sp_pointee(machine->module, sp_definition(machine->module, inst->words[1]))->result;
    Lane *lanes = sp_calloc(sp_lane_count(machine, type) + 1, sizeof *lanes);
    sp_load(machine, sp_pointer(machine, inst->words[2]), type, lanes);
    sp_store(machine, sp_pointer(machine, inst->words[1]), type, lanes);
    free(lanes);
}

/* The length of a buffer, which is read like a member of it. */
static void read_length(Machine *machine, const SpInst *inst)
{
    SpBuf label = {0};
    TermList indices = {0};
    sp_pointer_label(machine, sp_pointer(machine, inst->words[3]), &label, &indices);
    sp_buf_puts(&label, ".Length");
    Node read = {TERM_READ,
                 INT_SCALAR,
                 .count = (uint32_t)indices.count,
                 .args = indices.items,
                 .value.bits = sp_hash(label.data, label.size).low,
                 .label = label.data};
    *sp_lanes(machine, inst->result) = (Lane){.term = sp_term_intern(machine->terms, read)};
    sp_buf_free(&label);
    SP_VEC_FREE(indices);
}

void sp_execute(Machine *machine, const SpInst *inst)
{
    const uint32_t *words = inst->words;
    switch (inst->op) {
    case SpvOpNop:
    case SpvOpNoLine:
    case SpvOpPhi:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
    case SpvOpControlBarrier:
    case SpvOpMemoryBarrier:
        break;
    case SpvOpLine:
        machine->position = words[2];
        break;
    case SpvOpUndef:
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpConstantNull:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
    case SpvOpSpecConstant:
        sp_define_constant(machine, inst);
        break;
    case SpvOpVariable:
        sp_declare_variable(machine, inst);
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        sp_access(machine, inst);
        break;
    case SpvOpLoad:
        sp_load(machine, sp_pointer(machine, words[3]), inst->type,
                sp_lanes(machine, inst->result));
        break;
    case SpvOpStore:
        sp_store(machine, sp_pointer(machine, words[1]),
                 sp_definition(machine->module, words[2])->type, sp_lanes(machine, words[2]));
        break;
    case SpvOpCopyMemory:
        copy_memory(machine, inst);
        break;
    case SpvOpArrayLength:
        read_length(machine, inst);
        break;
    case SpvOpEmitVertex:
    case SpvOpEmitStreamVertex:
        sp_emit_outputs(machine);
        sp_add_effect(machine, &machine->effects, ALWAYS);
        break;
    default:
        if (inst->op == SpvOpCopyObject && sp_pointee(machine->module, inst)->result)
            *sp_pointer(machine, inst->result) = *sp_pointer(machine, words[3]);
        else if (inst->result)
            compute(machine, inst);
        else
            execute_unknown(machine, inst, inst->op, 1);
    }
}

/* Which permutations use each resource of a lifted module. Forwards, it finds who reaches each
 * block; backwards, who needs each value. Where it cannot tell, it says that all of them do. */
#include "specialise/generate.h"

#include "cond/formula.h"
#include "cond/point.h"

#include <string.h>

typedef struct {
    SpSet can_be[2]; /* of a bool: false, and true; both 0 until something is known */
    SpSet reached;   /* of a label */
    SpSet needed;
    const SpInst *exit; /* of a label */
} Facts;

typedef struct {
    const SpInst *inst;
    SpId block;
} Step;

typedef struct {
    const SpModule *module;
    const SpConditions *conditions;
    SpSpace *space;
    Facts *facts; /* by id */
    SP_VEC(Step) steps;
    bool has_grown;
} Tracer;

static SpSet can_be(const Tracer *tracer, SpId id, bool value)
{
    const SpSet *known = tracer->facts[id].can_be;
    SpvOp op = sp_definition(tracer->module, id)->op;
    if (op == SpvOpConstantTrue || op == SpvOpConstantFalse)
        return (op == SpvOpConstantTrue) == value ? SP_ALL : SP_NONE;
    return known[0] || known[1] ? known[value] : SP_ALL;
}

static void compare_axis(Tracer *tracer, const SpInst *inst)
{
    uint32_t id = sp_decoration_or(tracer->module, inst->words[3], SP_WHOLE, SpvDecorationSpecId,
                                   SP_NO_CONSTANT),
             word;
    size_t axis = 0, count;
    const SpAxis *axes = sp_space_axes(tracer->space, &count);
    while (axis < count && tracer->conditions->constant_ids[axis] != id)
        axis++;
    if (id == SP_NO_CONSTANT || axis == count ||
        !sp_constant_value(tracer->module, inst->words[4], &word))
        return;
    int32_t numbers[SP_MAX_AXIS_VALUES], other = (int32_t)word;
    sp_axis_numbers(&axes[axis], numbers);
    for (size_t i = 0; i < axes[axis].value_count; i++) {
        bool holds = inst->op == SpvOpIEqual           ? numbers[i] == other
                     : inst->op == SpvOpINotEqual      ? numbers[i] != other
                     : inst->op == SpvOpSLessThanEqual ? numbers[i] <= other
                     : inst->op == SpvOpSLessThan      ? numbers[i] < other
                     : inst->op == SpvOpSGreaterThan   ? numbers[i] > other
                                                       : numbers[i] >= other;
        SpSet *set = &tracer->facts[inst->result].can_be[holds];
        *set = sp_or(tracer->space, *set, sp_set_value(tracer->space, axis, i));
    }
}

/* Those that go from the one block to the other. A block that has not been seen closes a loop. */
static SpSet taking(const Tracer *tracer, SpId from, SpId to)
{
    const SpInst *exit = tracer->facts[from].exit;
    if (!exit)
        return tracer->facts[to].reached;
    if (exit->op != SpvOpBranchConditional || exit->words[2] == exit->words[3])
        return tracer->facts[from].reached;
    return sp_and(tracer->space, tracer->facts[from].reached,
                  can_be(tracer, exit->words[1], exit->words[2] == to));
}

static SpSet where_it_is(const Tracer *tracer, Step step, bool value)
{
    SpSpace *space = tracer->space;
    const uint32_t *words = step.inst->words;
    SpSet set = SP_NONE;
    switch (step.inst->op) {
    case SpvOpLogicalNot:
        return can_be(tracer, words[3], !value);
    case SpvOpLogicalAnd:
    case SpvOpLogicalOr:
        return ((step.inst->op == SpvOpLogicalAnd) == value ? sp_and : sp_or)(
            space, can_be(tracer, words[3], value), can_be(tracer, words[4], value));
    case SpvOpSelect:
        return sp_or(
            space, sp_and(space, can_be(tracer, words[3], true), can_be(tracer, words[4], value)),
            sp_and(space, can_be(tracer, words[3], false), can_be(tracer, words[5], value)));
    case SpvOpPhi:
        for (uint32_t i = 3; i + 1 < step.inst->count; i += 2)
            set = sp_or(space, set,
                        sp_and(space, taking(tracer, words[i + 1], step.block),
                               can_be(tracer, words[i], value)));
        return set;
    default:
        return SP_NONE;
    }
}

static void follow(Tracer *tracer, Step step)
{
    const SpInst *inst = step.inst;
    SpvOp op = inst->op;
    if (op == SpvOpBranch || op == SpvOpBranchConditional || op == SpvOpSwitch) {
        tracer->facts[step.block].exit = inst;
        for (uint32_t i = op == SpvOpBranch ? 1 : 2; i < inst->count; i++) {
            Facts *next = inst->is_id[i] ? &tracer->facts[inst->words[i]] : NULL;
            if (next)
                next->reached =
                    sp_or(tracer->space, next->reached, taking(tracer, step.block, inst->words[i]));
        }
    } else if (op == SpvOpIEqual || op == SpvOpINotEqual || op == SpvOpSLessThanEqual ||
               op == SpvOpSGreaterThanEqual || op == SpvOpSLessThan || op == SpvOpSGreaterThan) {
        compare_axis(tracer, inst);
    } else if (sp_definition(tracer->module, inst->type)->op == SpvOpTypeBool) {
        SpSet both[] = {where_it_is(tracer, step, false), where_it_is(tracer, step, true)};
        memcpy(tracer->facts[inst->result].can_be, both, sizeof both);
    }
}

static void need(Tracer *tracer, SpId id, SpSet set)
{
    SpSet wider = sp_or(tracer->space, tracer->facts[id].needed, set);
    tracer->has_grown |= wider != tracer->facts[id].needed;
    tracer->facts[id].needed = wider;
}

static bool has_effect(const SpInst *inst)
{
    SpvOp op = inst->op;
    return !inst->result || (op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor) ||
           op == SpvOpFunctionCall || op > SpvOpPtrDiff;
}

static void need_operands(Tracer *tracer, Step step)
{
    const SpInst *inst = step.inst;
    SpSet set = sp_and(tracer->space, tracer->facts[step.block].reached,
                       has_effect(inst) ? SP_ALL : tracer->facts[inst->result].needed);
    for (uint32_t i = 1 + !!inst->type + !!inst->result; set && i < inst->count; i++) {
        SpSet own = SP_ALL;
        if (inst->op == SpvOpPhi && i % 2)
            own = taking(tracer, inst->words[i + 1], step.block);
        else if (inst->op == SpvOpSelect && i > 3)
            own = can_be(tracer, inst->words[3], i == 4);
        else if (inst->op == SpvOpLogicalAnd && i == 4)
            own = can_be(tracer, inst->words[3], true);
        if (inst->is_id[i])
            need(tracer, inst->words[i], sp_and(tracer->space, set, own));
    }
}

const char *const *sp_describe_uses(const SpModule *module, const SpConditions *conditions)
{
    Tracer tracer = {module, conditions, conditions->space,
                     .facts = sp_calloc(module->ids.count, sizeof(Facts))};
    SpId block = 0;
    for (const SpInst *inst = module->functions; inst; inst = inst->next) {
        if (inst->op == SpvOpLabel && !block)
            tracer.facts[inst->result].reached = conditions->members;
        block = inst->op == SpvOpLabel ? inst->result : inst->op == SpvOpFunctionEnd ? 0 : block;
        if (!block || inst->op == SpvOpLabel)
            continue;
        SP_PUSH(tracer.steps, (Step){inst, block});
        follow(&tracer, SP_LAST(tracer.steps));
    }
    do {
        tracer.has_grown = false;
        for (size_t i = tracer.steps.count; i--;)
            need_operands(&tracer, tracer.steps.items[i]);
    } while (tracer.has_grown && !sp_space_overflowed(tracer.space));
    const char **formulas = SP_NEW(conditions->arena, const char *, module->ids.count);
    SP_EACH_GLOBAL(inst, module)
    {
        if (inst->op == SpvOpVariable && inst->words[3] != SpvStorageClassInput &&
            inst->words[3] != SpvStorageClassOutput)
            formulas[inst->result] =
                sp_space_overflowed(tracer.space)
                    ? "1"
                    : sp_set_formula(tracer.space, tracer.facts[inst->result].needed,
                                     conditions->members, conditions->arena);
    }
    free(tracer.facts);
    SP_VEC_FREE(tracer.steps);
    return formulas;
}

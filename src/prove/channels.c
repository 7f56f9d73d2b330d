/* What each channel holds, and whether it is defined. */
#include "prove/prover.h"

static bool is_only_undefined(const Terms *terms, Term term, unsigned *budget)
{
    const Node *node = sp_node(terms, term);
    if (node->kind != TERM_CHOICE || !*budget)
        return node->kind == TERM_UNDEFINED;
    --*budget;
    return is_only_undefined(terms, node->args[1], budget) &&
           is_only_undefined(terms, node->args[2], budget);
}

bool sp_may_be_undefined(Prover *prover, const Machine *machine, Term term)
{
    Terms *terms = &prover->terms;
    Term when = sp_term_and(terms, machine->survives, sp_term_undefined_when(terms, term));
    return when != NEVER && (!prover->narrowing || sp_solver_allows(prover->narrowing, when));
}

/* Whether it reads memory into which the shader may put an undefined value. */
static bool reads_undefined_memory(Machine *machine, Term term)
{
    bool is_spoilt = false, reads = false;
    SP_EACH (write, machine->writes)
        is_spoilt |= sp_term_undefined_when(machine->terms, *write) != NEVER;
    TermList cone = {0};
    sp_term_cone(machine->terms, &term, is_spoilt, &cone);
    SP_EACH (member, cone)
        reads |= *member == machine->memory;
    SP_VEC_FREE(cone);
    return reads;
}

static SpVerdict judge_definedness(Prover *prover, Channel *channel)
{
    Terms *terms = &prover->terms;
    Term survives = prover->unoptimised.survives;
    channel->doubt = "";
    if (sp_may_be_undefined(prover, &prover->unoptimised, channel->unoptimised)) {
        if (sp_find_undefined(terms, channel->unoptimised, survives))
            return SP_VIOLATED;
        const char *obstacle = sp_describe_obstacle(prover, &channel->unoptimised, 1);
        channel->doubt =
            obstacle ? sp_arena_printf(prover->arena, "it goes through %s", obstacle)
                     : "a path leaves it unset, which may be one that only NaN or no input takes";
        return SP_UNKNOWN;
    }
    if (sp_may_be_undefined(prover, &prover->shipped, channel->shipped) &&
        sp_find_undefined(terms, channel->shipped, prover->shipped.survives))
        return SP_VIOLATED;
    if (!reads_undefined_memory(&prover->unoptimised, channel->unoptimised))
        return SP_PROVED;
    channel->doubt = "it reads memory to which the shader may write an undefined value";
    return SP_UNKNOWN;
}

/* Finds a whole number that is only scaled and moved on its way to the channel. */
static void find_step(Terms *terms, Term term, SpChannelFacts *facts)
{
    double step = 1, offset = 0;
    const Node *node = sp_node(terms, term);
    while (node->kind == TERM_OPERATION &&
           (node->op == SpvOpFMul || node->op == SpvOpFDiv || node->op == SpvOpFAdd)) {
        bool is_first =
            node->op != SpvOpFDiv && sp_node(terms, node->args[0])->kind == TERM_CONSTANT;
        const Node *constant = sp_node(terms, node->args[!is_first]);
        if (constant->kind != TERM_CONSTANT)
            return;
        if (node->op == SpvOpFAdd)
            offset += step * constant->value.real;
        else
            step *= node->op == SpvOpFMul ? constant->value.real : 1 / constant->value.real;
        node = sp_node(terms, node->args[is_first]);
    }
    if (node->kind != TERM_OPERATION ||
        (node->op != SpvOpConvertUToF && node->op != SpvOpConvertSToF))
        return;
    Bounds bounds = sp_term_bounds(terms, node->args[0]);
    facts->step = step;
    facts->constant = offset;
    facts->step_bits = (uint32_t)bounds.ones;
    facts->step_limit = bounds.limit < UINT32_MAX ? (uint32_t)bounds.limit : UINT32_MAX;
}

static void describe_value(Prover *prover, const Channel *channel, SpOutputType type,
                           SpChannelFacts *facts)
{
    static const SpVerdict verdicts[] = {
        [INDEPENDENT] = SP_VIOLATED, [PERHAPS_DEPENDENT] = SP_UNKNOWN, [DEPENDENT] = SP_PROVED};
    Terms *terms = &prover->terms;
    const Node *node = sp_node(terms, channel->shipped);
    bool is_constant = node->kind == TERM_CONSTANT;
    facts->kind = is_constant ? SP_HOLDS_CONSTANT : SP_HOLDS_VALUE;
    facts->text = sp_describe_term(prover, is_constant ? channel->shipped : channel->unoptimised,
                                   type == SP_OUTPUT_SINT);
    facts->inputs = sp_list_inputs(terms, prover->arena, channel->shipped);
    find_step(terms, channel->unoptimised, facts);
    if (is_constant)
        facts->constant = type == SP_OUTPUT_FLOAT ? node->value.real
                          : type == SP_OUTPUT_UINT
                              ? (double)node->value.bits
                              : (double)sp_sign_extend(node->value.bits, node->scalar.width);
    else
        facts->varies = verdicts[sp_find_dependence(terms, &channel->shipped, 1,
                                                    prover->shipped.survives, NULL)];
}

static Term settle(Prover *prover, const Machine *machine, Term term)
{
    term = sp_term_settle(&prover->terms, term, machine->survives);
    return prover->narrowing ? sp_solver_simplify(prover->narrowing, term) : term;
}

static void find_channel(Prover *prover, uint32_t slot, unsigned index, SpChannelFacts *facts)
{
    Terms *terms = &prover->terms;
    Channel *channel = &prover->channels[slot][index];
    SpOutputType type = prover->facts->slots[slot].type;
    *facts = (SpChannelFacts){type ? SP_HOLDS_NOTHING : SP_HOLDS_NO_OUTPUT,
                              type ? "never written" : "not declared", .defined = SP_VIOLATED,
                              .varies = SP_VIOLATED};
    Lane lane = sp_output_lane(&prover->unoptimised, slot, index);
    Term shipped = sp_output_lane(&prover->shipped, slot, index).term;
    if (!lane.term)
        return;
    const Assignment *assignments = prover->unoptimised.assignments.items;
    for (uint32_t at = lane.trail; at && facts->trail_length < SP_TRAIL_LENGTH;
         at = assignments[at].previous)
        facts->trail[facts->trail_length++] = assignments[at].position;
    channel->unoptimised = settle(prover, &prover->unoptimised, lane.term);
    channel->shipped = shipped ? settle(prover, &prover->shipped, shipped)
                               : sp_term_undefined(terms, sp_node(terms, lane.term)->scalar);
    if (is_only_undefined(terms, channel->unoptimised, &(unsigned){1024}))
        return;
    facts->defined = judge_definedness(prover, channel);
    if (facts->defined == SP_PROVED) {
        describe_value(prover, channel, type, facts);
        return;
    }
    facts->kind = SP_HOLDS_GARBAGE;
    facts->varies = SP_UNKNOWN;
    facts->text = facts->defined == SP_UNKNOWN ? "perhaps undefined on some path"
                  : sp_node(terms, channel->unoptimised)->kind == TERM_CHOICE
                      ? "undefined on some path"
                      : "computed from an undefined value";
}

void sp_find_slot(Prover *prover, uint32_t slot)
{
    const SpInst *scalar = sp_output_scalar(&prover->unoptimised, slot);
    SpSlotFacts *facts = &prover->facts->slots[slot];
    facts->type = !scalar                        ? SP_OUTPUT_NONE
                  : scalar->op == SpvOpTypeFloat ? SP_OUTPUT_FLOAT
                  : scalar->words[3]             ? SP_OUTPUT_SINT
                                                 : SP_OUTPUT_UINT;
    for (unsigned index = 0; index < 4; index++)
        find_channel(prover, slot, index, &facts->channels[index]);
}

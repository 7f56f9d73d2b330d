/* What each channel holds, and the answer to each query.
 *
 * Two modules are run into one table of terms. The one that ships decides constants, bits and the
 * dependence on inputs. The unoptimised one decides what only it still shows: whether a lane is
 * defined, and how it relates to a local. */
#include "prove/prover.h"

#include <math.h>
#include <string.h>

static bool is_only_undefined(const Terms *terms, Term term, unsigned *budget)
{
    const Node *node = sp_node(terms, term);
    if (node->kind != TERM_CHOICE || !*budget)
        return node->kind == TERM_UNDEFINED;
    --*budget;
    return is_only_undefined(terms, node->args[1], budget) &&
           is_only_undefined(terms, node->args[2], budget);
}

static bool may_be_undefined(Terms *terms, Term term, Term given)
{
    return sp_term_and(terms, given, sp_term_undefined_when(terms, term)) != NEVER;
}

/* Whether it reads memory into which the shader may put an undefined value. */
static bool reads_undefined_memory(Machine *machine, Term term)
{
    bool is_spoilt = false, reads = false;
    SP_EACH (write, machine->writes)
        is_spoilt |= may_be_undefined(machine->terms, *write, ALWAYS);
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
    if (may_be_undefined(terms, channel->unoptimised, survives)) {
        if (sp_find_undefined(terms, channel->unoptimised, survives))
            return SP_VIOLATED;
        const char *obstacle = sp_describe_obstacle(prover, &channel->unoptimised, 1);
        channel->doubt =
            obstacle ? sp_arena_printf(prover->arena, "it goes through %s", obstacle)
                     : "a path leaves it unset, which may be one that only NaN or no input takes";
        return SP_UNKNOWN;
    }
    if (may_be_undefined(terms, channel->shipped, prover->shipped.survives) &&
        sp_find_undefined(terms, channel->shipped, prover->shipped.survives))
        return SP_VIOLATED;
    if (!reads_undefined_memory(&prover->unoptimised, channel->unoptimised))
        return SP_PROVED;
    channel->doubt = "it reads memory to which the shader may write an undefined value";
    return SP_UNKNOWN;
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
    if (is_constant)
        facts->constant = type == SP_OUTPUT_FLOAT ? node->value.real
                          : type == SP_OUTPUT_UINT
                              ? (double)node->value.bits
                              : (double)sp_sign_extend(node->value.bits, node->scalar.width);
    else
        facts->varies = verdicts[sp_find_dependence(terms, &channel->shipped, 1,
                                                    prover->shipped.survives, NULL)];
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
    channel->unoptimised = sp_term_settle(terms, lane.term, prover->unoptimised.survives);
    channel->shipped = shipped ? sp_term_settle(terms, shipped, prover->shipped.survives)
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

/* An array's semantic stands for the slots after its own too. */
static void find_positions(Prover *prover)
{
    SpSlotFacts *slots = prover->facts->slots;
    for (size_t slot = 0; slot < SP_MAX_SLOTS; slot++)
        slots[slot].position = prover->compiled->target_positions[slot];
    for (size_t slot = 1; slot < SP_MAX_SLOTS; slot++)
        if (slots[slot].type && !slots[slot].position)
            slots[slot].position = slots[slot - 1].position;
}

static void find_slots(Prover *prover)
{
    sp_find_holders(prover);
    for (uint32_t slot = 0; slot < SP_MAX_SLOTS; slot++) {
        const SpInst *scalar = sp_output_scalar(&prover->unoptimised, slot);
        SpSlotFacts *facts = &prover->facts->slots[slot];
        facts->type = !scalar                        ? SP_OUTPUT_NONE
                      : scalar->op == SpvOpTypeFloat ? SP_OUTPUT_FLOAT
                      : scalar->words[3]             ? SP_OUTPUT_SINT
                                                     : SP_OUTPUT_UINT;
        for (unsigned index = 0; index < 4; index++)
            find_channel(prover, slot, index, &facts->channels[index]);
    }
    find_positions(prover);
}

static SpVerdict judge_equality(Prover *prover, const Channel *channel, Term value,
                                const char **reason)
{
    Terms *terms = &prover->terms;
    Term survives = prover->unoptimised.survives;
    if (may_be_undefined(terms, value, survives)) {
        *reason = "the name has no value on some path";
        return sp_find_undefined(terms, value, survives) ? SP_VIOLATED : SP_UNKNOWN;
    }
    if (sp_terms_are_equal(terms, channel->shipped, value, prover->shipped.survives))
        return SP_PROVED;
    /* The optimiser regroups arithmetic, in the name's value as much as in the channel's. */
    if (sp_terms_are_equal(terms, channel->unoptimised, value, survives)) {
        if (!sp_find_disagreement(terms, channel->shipped, value, prover->shipped.survives))
            return SP_PROVED;
        *reason = "it is so in the source, but the optimised module computes something else";
        return SP_UNKNOWN;
    }
    if (sp_find_difference(terms, channel->unoptimised, value, survives))
        return SP_VIOLATED;
    const char *obstacle = sp_describe_obstacle(prover, (Term[]){channel->unoptimised, value}, 2);
    *reason = obstacle ? sp_arena_printf(prover->arena, "it goes through %s", obstacle)
                       : "the two are computed differently, and may differ in rounding, for NaN or "
                         "for rare inputs";
    return SP_UNKNOWN;
}

/* NO_TERM if an output of that type cannot hold the number. */
static Term number_as(Terms *terms, double number, Scalar scalar, SpOutputType type)
{
    double low = type == SP_OUTPUT_SINT ? -ldexp(1, scalar.width - 1) : 0;
    bool fits = type == SP_OUTPUT_FLOAT ||
                (number == floor(number) && number >= low && number < low + ldexp(1, scalar.width));
    return fits ? sp_term_number(terms, scalar, number) : NO_TERM;
}

/* The value as an assignment to the output converts it. NO_TERM if that drops a fraction. */
static Term convert(Prover *prover, const Name *name, Term value, Scalar to)
{
    Terms *terms = &prover->terms;
    Scalar from = sp_node(terms, value)->scalar;
    const SpInst *type = sp_definition(prover->compiled->unoptimised, name->type);
    while (type->op == SpvOpTypeVector || type->op == SpvOpTypeArray)
        type = sp_definition(prover->compiled->unoptimised, type->words[2]);
    bool is_signed = type->op == SpvOpTypeInt && type->words[3];
    if (from.sort == to.sort && from.width == to.width)
        return value;
    if (from.sort == SORT_BOOL)
        return sp_term_choose(terms, value, sp_term_number(terms, to, 1),
                              sp_term_number(terms, to, 0));
    if (from.sort == SORT_FLOAT)
        return to.sort == SORT_FLOAT ? sp_term_apply(terms, SpvOpFConvert, to, &value, 1) : NO_TERM;
    uint32_t op = to.sort == SORT_FLOAT ? (is_signed ? SpvOpConvertSToF : SpvOpConvertUToF)
                                        : (is_signed ? SpvOpSConvert : SpvOpUConvert);
    return sp_term_apply(terms, op, to, &value, 1);
}

static bool list_components(Prover *prover, const SpQuery *query, const Name *name,
                            TermList *values, SpAnswer *answer)
{
    const SpModule *module = prover->compiled->unoptimised;
    SpvOp form = sp_definition(module, name->type)->op;
    size_t wanted = strlen(query->channels);
    if (form < SpvOpTypeBool || form > SpvOpTypeVector) {
        answer->name_problem = sp_arena_printf(
            prover->arena, "'%s' is no scalar or vector, so no channel can equal it%s", query->name,
            sp_name_is_texture(prover, name) ? "; use 'from'" : "");
    } else {
        sp_name_terms(name, &prover->unoptimised, values);
        if (values->count == 1 || values->count == wanted ||
            (values->count > wanted && query->is_whole))
            return true;
        answer->name_problem = sp_arena_printf(
            prover->arena, "'%s' has %zu components, for %zu channel%s; add a swizzle", query->name,
            values->count, wanted, wanted == 1 ? "" : "s");
    }
    answer->name_state = SP_NAME_MISUSED;
    return false;
}

static SpVerdict judge_equals(Prover *prover, const SpQuery *query, size_t i, const Name *name,
                              const TermList *values, const char **reason)
{
    Terms *terms = &prover->terms;
    const Channel *channel = &prover->channels[query->slot][sp_channel_index(query->channels[i])];
    Scalar scalar = sp_node(terms, channel->unoptimised)->scalar;
    if (!values->count) {
        Term number =
            number_as(terms, query->numbers[i], scalar, prover->facts->slots[query->slot].type);
        return number ? judge_equality(prover, channel, number, reason) : SP_VIOLATED;
    }
    Term value = convert(prover, name, values->items[values->count > 1 ? i : 0], scalar);
    if (!value) {
        *reason = "the output is an integer, and the name a float";
        return SP_UNKNOWN;
    }
    value = sp_term_choose(terms, name->exists_when, value, sp_term_undefined(terms, scalar));
    return judge_equality(prover, channel,
                          sp_term_settle(terms, value, prover->unoptimised.survives), reason);
}

/* The claims that fail where a channel is undefined. */
static void answer_about_values(Prover *prover, const SpQuery *query, const Name *name,
                                SpAnswer *answer)
{
    const SpSlotFacts *slot = &prover->facts->slots[query->slot];
    TermList values = {0};
    bool is_askable = query->claim != SP_CLAIM_EQUALS || !*query->name ||
                      list_components(prover, query, name, &values, answer);
    for (size_t i = 0; is_askable && query->channels[i]; i++) {
        unsigned index = sp_channel_index(query->channels[i]);
        const Channel *channel = &prover->channels[query->slot][index];
        answer->verdicts[i] = slot->channels[index].defined;
        if (answer->verdicts[i] != SP_PROVED)
            answer->reasons[i] = channel->doubt ? channel->doubt : "";
        else if (query->claim == SP_CLAIM_EQUALS)
            answer->verdicts[i] =
                judge_equals(prover, query, i, name, &values, &answer->reasons[i]);
        else if (query->claim == SP_CLAIM_ZERO_BITS)
            answer->verdicts[i] = sp_judge_zero_bits(prover, channel, slot->type, query->zero_bits,
                                                     query->bits[i], &answer->reasons[i]);
    }
    SP_VEC_FREE(values);
}

static void answer_query(Prover *prover, const SpQuery *query, SpAnswer *answer)
{
    bool is_about_dependence = query->claim == SP_CLAIM_FROM || query->claim == SP_CLAIM_NOT_FROM;
    Name name = {0};
    if (*query->name || is_about_dependence || query->claim == SP_QUERY_READ)
        name = sp_resolve_name(prover, query->name);
    if (name.state != SP_NAME_FOUND) {
        answer->name_state = name.state;
        answer->name_problem = name.problem;
    } else if (query->claim == SP_QUERY_READ && !sp_name_is_texture(prover, &name)) {
        answer->name_state = SP_NAME_MISUSED;
        answer->name_problem = sp_arena_printf(prover->arena, "'%s' is no texture", query->name);
    } else if (query->claim == SP_QUERY_READ) {
        sp_answer_read(prover, &name, answer);
    } else if (query->slot < SP_MAX_SLOTS) {
        (is_about_dependence ? sp_answer_dependence : answer_about_values)(prover, query, &name,
                                                                           answer);
    }
}

static const char *find_obstacle(const Prover *prover)
{
    if (prover->unoptimised.obstacle || prover->shipped.obstacle)
        return prover->unoptimised.obstacle ? prover->unoptimised.obstacle
                                            : prover->shipped.obstacle;
    if (prover->terms.is_exhausted)
        return "it is too large to follow";
    return prover->unoptimised.survives == NEVER || prover->shipped.survives == NEVER
               ? "every path discards"
               : "";
}

static void know_nothing(SpFacts *facts)
{
    memset(facts->slots, 0, sizeof facts->slots);
    for (size_t i = 0; i < facts->answer_count; i++)
        facts->answers[i] = (SpAnswer){
            SP_NAME_FOUND, "", {SP_UNKNOWN, SP_UNKNOWN, SP_UNKNOWN, SP_UNKNOWN}, {"", "", "", ""}};
}

void sp_prove(const SpCompiled *compiled, const SpQuestion *question, SpArena *arena,
              SpFacts *facts)
{
    *facts = (SpFacts){.answer_count = question->queries.count};
    facts->answers = SP_NEW(arena, SpAnswer, facts->answer_count);
    know_nothing(facts);
    Prover prover = {.compiled = compiled,
                     .arena = arena,
                     .facts = facts,
                     .entry = sp_find_wrapped_entry(compiled->unoptimised)};
    sp_terms_init(&prover.terms);
    prover.unoptimised = (Machine){.terms = &prover.terms, .module = compiled->unoptimised};
    prover.shipped = (Machine){.terms = &prover.terms, .module = compiled->shipped};
    sp_machine_run(&prover.unoptimised);
    sp_machine_run(&prover.shipped);
    if (!*find_obstacle(&prover))
        find_slots(&prover);
    for (size_t i = 0; i < facts->answer_count && !*find_obstacle(&prover); i++)
        answer_query(&prover, &question->queries.items[i], &facts->answers[i]);
    facts->obstacle = find_obstacle(&prover);
    if (*facts->obstacle)
        know_nothing(facts);
    sp_machine_free(&prover.unoptimised);
    sp_machine_free(&prover.shipped);
    sp_map_free(&prover.holders);
    sp_terms_free(&prover.terms);
}

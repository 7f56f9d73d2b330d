#include "prove/trial.h"

#include "base/text.h"

#include <math.h>

enum { QUAD_SIZE = 4, TEXTURE_SIZE = 4096 };

/* How the inputs of one draw are spread. */
typedef enum { STYLE_FRACTIONS, STYLE_SPECIAL, STYLE_SIGNED, STYLE_WIDE, STYLE_COUNT } Style;

static uint64_t mix(uint64_t a, uint64_t b)
{
    return sp_hash((uint64_t[]){a, b}, 2 * sizeof a).low;
}

static double fraction(uint64_t random)
{
    return ((double)(random >> 44) + 0.5) / (1 << 20);
}

/* Shaders test integers against their own constants, which chance would never hit. */
static uint64_t draw_integer(const Trial *trial, uint64_t random)
{
    uint64_t rest = random >> 32;
    uint64_t constant =
        trial->integers.count ? trial->integers.items[rest % trial->integers.count].bits : rest;
    uint64_t choices[] = {
        0, 1, rest % 4, constant, constant, constant + (random & 256 ? 1 : -1), rest % 256, rest};
    return choices[random % SP_COUNT_OF(choices)];
}

static double draw_real(const Trial *trial, uint64_t random)
{
    double unit = fraction(random);
    Style style = trial->draw.seed % STYLE_COUNT;
    if (style == STYLE_FRACTIONS)
        return unit;
    if (style == STYLE_SIGNED)
        return 2 * unit - 1;
    if (style == STYLE_WIDE)
        return ldexp(random & 3 ? unit : -unit, (int)(random >> 2 & 15) - 4);
    double constant =
        trial->reals.count ? trial->reals.items[(random >> 8) % trial->reals.count].real : 0;
    double byte = (double)(draw_integer(trial, mix(random, 0)) % 256);
    double choices[] = {0, 1, constant, constant * (0.5 + unit), byte / 255, byte, unit, unit};
    return choices[random % SP_COUNT_OF(choices)];
}

static Outcome draw_value(const Trial *trial, Scalar scalar, uint64_t identity, bool is_altered)
{
    uint64_t random = mix(identity, 2 * (uint64_t)trial->draw.seed + is_altered);
    Outcome outcome = {{.bits = random}, OUTCOME_KNOWN};
    if (scalar.sort == SORT_FLOAT)
        outcome.value.real =
            sp_round_to_width(draw_real(trial, random), scalar.width == 16 ? 16 : 32);
    else if (scalar.sort == SORT_INT)
        outcome.value.bits = draw_integer(trial, random);
    if (scalar.sort != SORT_FLOAT)
        outcome.value.bits &= sp_width_mask(scalar.width);
    else if (!isfinite(outcome.value.real))
        outcome.kind = OUTCOME_UNCLEAR;
    return outcome;
}

static Outcome outcome_in(const Trial *trial, Term term, uint32_t pixel)
{
    return trial->outcomes[pixel * trial->cone.count + sp_node(trial->terms, term)->place];
}

Outcome sp_trial_outcome(const Trial *trial, Term term)
{
    return outcome_in(trial, term, 0);
}

/* Coordinates within one texel give one value, so that rounding cannot pass for a dependence. */
static uint64_t identify(const Trial *trial, const Node *node)
{
    uint64_t identity = mix(node->value.bits, node->op);
    for (uint32_t i = 0; i < node->count; i++) {
        Number operand = trial->operands.items[i];
        if (sp_node(trial->terms, node->args[i])->scalar.sort == SORT_FLOAT)
            operand.real = floor(operand.real * TEXTURE_SIZE + 0.37);
        identity = mix(identity, operand.bits);
    }
    return identity;
}

/* An index that is younger than the read has its outcome from the unaltered run just before. */
static bool is_source_index(const Trial *trial, size_t i, uint32_t pixel)
{
    Outcome index = outcome_in(trial, trial->source->indices.items[i], pixel);
    return !index.kind && index.value.bits == trial->operands.items[i].bits;
}

static Outcome run_read(const Trial *trial, const Node *node, uint32_t pixel, bool is_altered)
{
    for (size_t i = 0; is_altered && trial->source && i < trial->source->indices.count; i++)
        is_altered = i < node->count && is_source_index(trial, i, pixel);
    uint64_t identity = identify(trial, node);
    Outcome outcome = draw_value(trial, node->scalar, identity, is_altered);
    uint64_t random = mix(~identity, 2 * (uint64_t)trial->draw.seed + is_altered);
    if (node->op == READ_PIXEL_CENTRE) {
        bool is_x = sp_ends_with(node->label, "x");
        uint64_t quad = random >> 8 & sp_width_mask(1 + random % 10);
        outcome.value.real = 2 * (double)quad + (pixel >> !is_x & 1) + 0.5;
        if (trial->pixel_count == 1)
            outcome.value.real += (double)(random >> 40 & 1);
        return outcome;
    }
    if (node->op == READ_FRACTION)
        outcome.value.real = fraction(random) * 0.75;
    if (node->op != READ_UNIFORM && pixel)
        outcome.value.real +=
            (pixel & 1) * fraction(random << 20) / 8 + (pixel >> 1) * fraction(random << 40) / 8;
    return outcome;
}

static Outcome run_texel(const Trial *trial, const Node *node, bool is_altered)
{
    Outcome outcome = draw_value(trial, node->scalar, identify(trial, node), is_altered);
    if (sp_compares_depth(node->op))
        outcome.value.real = outcome.value.real > 0.25;
    else if (node->value.bits % TEXEL_LANE == TEXEL_NO_CHANNEL && node->scalar.sort == SORT_INT)
        outcome.value.bits = 1 + outcome.value.bits % TEXTURE_SIZE;
    return outcome;
}

static Outcome run_derivative(const Trial *trial, const Node *node, uint32_t pixel)
{
    unsigned kind = (node->op - SpvOpDPdx) % 3;
    Outcome result = {{.real = 0}, OUTCOME_KNOWN};
    for (uint32_t step = 1; step <= 2; step++) {
        Outcome near = outcome_in(trial, node->args[0], pixel & ~step);
        Outcome far = outcome_in(trial, node->args[0], pixel | step);
        if (near.kind || far.kind)
            result.kind = near.kind > far.kind ? near.kind : far.kind;
        else if (kind == 2)
            result.value.real += fabs(far.value.real - near.value.real);
        else if (kind + 1 == step)
            result.value.real = far.value.real - near.value.real;
    }
    return result;
}

static Outcome run_choice(const Trial *trial, const Node *node, uint32_t pixel)
{
    Outcome condition = outcome_in(trial, node->args[0], pixel);
    Outcome then = outcome_in(trial, node->args[1], pixel);
    Outcome otherwise = outcome_in(trial, node->args[2], pixel);
    if (!condition.kind)
        return condition.value.bits ? then : otherwise;
    bool agree =
        then.kind == otherwise.kind && (then.kind || then.value.bits == otherwise.value.bits);
    return agree ? then : condition;
}

static Outcome run_node(Trial *trial, size_t place, uint32_t pixel)
{
    Term term = trial->cone.items[place];
    const Node *node = sp_node(trial->terms, term);
    if (trial->pins[place])
        return (Outcome){sp_node(trial->terms, trial->pins[place])->value, OUTCOME_KNOWN};
    bool is_altered = trial->draw.alters && trial->roles[place] == ROLE_SOURCE;
    if (is_altered && node->kind != TERM_READ && node->kind != TERM_TEXEL)
        return draw_value(trial, node->scalar, mix(term, pixel), true);
    switch (node->kind) {
    case TERM_CONSTANT:
        return (Outcome){node->value,
                         node->scalar.sort == SORT_FLOAT && !isfinite(node->value.real)};
    case TERM_UNDEFINED:
        return (Outcome){.kind = OUTCOME_UNDEFINED};
    case TERM_OPAQUE:
        return (Outcome){.kind = OUTCOME_UNCLEAR};
    case TERM_VOLATILE:
        return sp_node(trial->terms, node->args[1])->count
                   ? (Outcome){.kind = OUTCOME_UNCLEAR}
                   : outcome_in(trial, node->args[0], pixel);
    case TERM_MARK:
        return outcome_in(trial, node->args[0], pixel);
    case TERM_CHOICE:
        return run_choice(trial, node, pixel);
    case TERM_DERIVATIVE:
        return run_derivative(trial, node, pixel);
    default:
        break;
    }
    Outcome result = {.kind = OUTCOME_KNOWN};
    SP_RESERVE(trial->operands, node->count);
    for (uint32_t i = 0; i < node->count; i++) {
        Outcome operand = outcome_in(trial, node->args[i], pixel);
        trial->operands.items[i] = operand.value;
        result.kind = operand.kind > result.kind ? operand.kind : result.kind;
    }
    if (result.kind)
        return result;
    if (node->kind == TERM_READ)
        return run_read(trial, node, pixel, is_altered);
    if (node->kind == TERM_TEXEL)
        return run_texel(trial, node, is_altered);
    if (node->scalar.sort == SORT_HANDLE)
        result.value.bits = identify(trial, node);
    else if (!sp_compute(trial->terms, node, trial->operands.items, trial->draw.rounds,
                         &result.value))
        result.kind = OUTCOME_UNCLEAR;
    return result;
}

static void pin_equality(Trial *trial, const Node *atom)
{
    if (atom->kind != TERM_OPERATION || (atom->op != SpvOpIEqual && atom->op != SpvOpFOrdEqual))
        return;
    for (int side = 0; side < 2; side++) {
        const Node *input = sp_node(trial->terms, atom->args[side]);
        bool is_free = input->op == READ_UNIFORM || input->op == READ_INTERPOLATED;
        if (input->kind == TERM_READ && !input->count && is_free &&
            sp_node(trial->terms, atom->args[!side])->kind == TERM_CONSTANT) {
            trial->pins[input->place] = atom->args[!side];
            SP_PUSH(trial->pinned, input->place);
        }
    }
}

void sp_trial_steer(Trial *trial, Term condition, uint32_t seed)
{
    while (trial->pinned.count)
        trial->pins[trial->pinned.items[--trial->pinned.count]] = NO_TERM;
    while (condition > ALWAYS) {
        const Node *node = sp_node(trial->terms, condition);
        if (node->kind != TERM_CHOICE) {
            pin_equality(trial, node);
            return;
        }
        bool holds = node->args[2] == NEVER || (node->args[1] != NEVER && mix(seed, condition) & 1);
        if (holds)
            pin_equality(trial, sp_node(trial->terms, node->args[0]));
        condition = node->args[holds ? 1 : 2];
    }
}

void sp_trial_run(Trial *trial, Draw draw)
{
    trial->draw = draw;
    for (size_t place = 0; place < trial->cone.count; place++)
        for (uint32_t pixel = 0; pixel < trial->pixel_count; pixel++)
            trial->outcomes[pixel * trial->cone.count + place] = run_node(trial, place, pixel);
}

void sp_trial_begin(Trial *trial, Terms *terms, const Term *roots, size_t count,
                    const Source *source)
{
    *trial = (Trial){.terms = terms, .source = source, .pixel_count = 1};
    TermList all = {0};
    for (size_t i = 0; i < count + (source ? source->indices.count : 0); i++)
        SP_PUSH(all, i < count ? roots[i] : source->indices.items[i - count]);
    sp_term_cone(terms, all.items, all.count, &trial->cone);
    SP_VEC_FREE(all);
    trial->pins = sp_calloc(trial->cone.count, sizeof *trial->pins);
    trial->roles = sp_calloc(trial->cone.count, 1);
    for (size_t place = 0; place < trial->cone.count; place++) {
        const Node *node = sp_node(terms, trial->cone.items[place]);
        if (source)
            trial->roles[place] = source->find_role(source, terms, trial->cone.items[place]);
        else if (node->kind == TERM_READ || node->kind == TERM_OPAQUE)
            trial->roles[place] = node->kind == TERM_READ ? ROLE_SOURCE : ROLE_PERHAPS;
        if (node->kind == TERM_DERIVATIVE)
            trial->pixel_count = QUAD_SIZE;
        else if (node->kind == TERM_CONSTANT && node->scalar.sort == SORT_INT)
            SP_PUSH(trial->integers, node->value);
        else if (node->kind == TERM_CONSTANT && node->scalar.sort == SORT_FLOAT)
            SP_PUSH(trial->reals, node->value);
    }
    trial->outcomes = sp_calloc(trial->cone.count * trial->pixel_count, sizeof(Outcome));
}

void sp_trial_end(Trial *trial)
{
    free(trial->roles);
    free(trial->pins);
    SP_VEC_FREE(trial->pinned);
    free(trial->outcomes);
    SP_VEC_FREE(trial->cone);
    SP_VEC_FREE(trial->integers);
    SP_VEC_FREE(trial->reals);
    SP_VEC_FREE(trial->operands);
}

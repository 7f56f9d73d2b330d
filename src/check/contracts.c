/* From the prover's answers about classes to a contract's verdict. */
#include "check/state.h"

typedef struct {
    SpVerdict verdict;
    const char *reason; /* may be "" */
} Judgement;

/* Such a contract holds where there is no channel, or no such name. */
static bool only_forbids(const SpContract *contract)
{
    return contract->claim == SP_CLAIM_NOT_FROM ||
           (contract->claim == SP_CLAIM_WRITTEN && !contract->written);
}

static SpVerdict judge_written(bool wanted, const SpChannelFacts *facts)
{
    if (facts->kind == SP_HOLDS_NO_OUTPUT || facts->kind == SP_HOLDS_NOTHING)
        return wanted ? SP_VIOLATED : SP_PROVED;
    if (wanted)
        return facts->defined;
    return facts->defined == SP_UNKNOWN ? SP_UNKNOWN : SP_VIOLATED;
}

/* The prover knows how a value is stored in UNORM and integer channels alone. */
static const char *obstacle_to_bits(SpArena *arena, const SpContract *contract,
                                    const SpFormat *format, unsigned channel)
{
    if (format->kind == SP_FORMAT_FLOAT || format->kind == SP_FORMAT_SNORM ||
        (format->kind == SP_FORMAT_SRGB && channel < 3))
        return sp_arena_printf(arena, "%s needs a UNORM or integer channel, and this is %s",
                               contract->claim == SP_CLAIM_ZERO_BITS ? "zero_bits" : "one_bits",
                               format->name);
    if (format->bits[channel] < 32 && contract->bit_mask >> format->bits[channel])
        return sp_arena_printf(arena, "in %s the channel has only %u bits", format->name,
                               format->bits[channel]);
    return NULL;
}

/* What the slot holds in the pixels that the contract is about. */
static const SpSlotFacts *slot_of(const SpSubject *subject, const SpContract *contract,
                                  const SpCase *case_)
{
    const SpFacts *facts = subject->facts[case_->class_index];
    const SpSlotFacts *narrowed = contract->given ? facts->answers[case_->answer].narrowed : NULL;
    return narrowed ?: &facts->slots[case_->placement->slot];
}

/* Of the `index`th of the contract's channels, which the format has. */
static Judgement judge_channel(const SpSubject *subject, const SpContract *contract,
                               const SpCase *case_, size_t index, unsigned channel)
{
    SpArena *arena = subject->family->arena;
    const SpFacts *facts = subject->facts[case_->class_index];
    const SpChannelFacts *held = &slot_of(subject, contract, case_)->channels[channel];
    if (contract->claim == SP_CLAIM_WRITTEN)
        return (Judgement){judge_written(contract->written, held), ""};
    if (!only_forbids(contract) && judge_written(false, held) == SP_PROVED)
        return (Judgement){SP_VIOLATED, ""};
    const char *obstacle =
        sp_claim_is_about_bits(contract->claim)
            ? obstacle_to_bits(arena, contract, case_->placement->format, channel)
            : NULL;
    if (obstacle)
        return (Judgement){SP_UNKNOWN, obstacle};

    const SpAnswer *answer = &facts->answers[case_->answer];
    if (answer->name_state == SP_NAME_FOUND)
        return (Judgement){answer->verdicts[index], answer->reasons[index]};
    if (answer->name_state != SP_NAME_ABSENT && answer->name_state != SP_NAME_NO_MEMBER)
        return (Judgement){SP_UNKNOWN, answer->name_problem};
    if (only_forbids(contract))
        return (Judgement){SP_PROVED, ""};
    if (case_->wording->phrases[SP_PHRASE_VALUE].is_expression)
        return (Judgement){SP_VIOLATED, answer->name_problem};
    return (Judgement){SP_VIOLATED, sp_arena_printf(arena, "these permutations do not use %s",
                                                    contract->value_name)};
}

static void report_channels(SpFindings *findings, const SpContract *contract, const SpCase *case_,
                            unsigned mask, Judgement judgement)
{
    const SpSubject *subject = findings->subject;
    SpArena *arena = subject->family->arena;
    const SpPlacement *placement = case_->placement;
    const SpSlotFacts *slot = slot_of(subject, contract, case_);
    const char *state = sp_channels_state(arena, placement, slot, mask);
    const char *expected = sp_contract_expectation(arena, contract, placement->format, mask);
    const char *note = *judgement.reason ? judgement.reason : NULL;
    const char *message = sp_arena_printf(arena, "%s; expected %s", state, expected);
    if (judgement.verdict == SP_UNKNOWN) {
        message = sp_arena_printf(arena, "%s, which cannot be proved%s%s", message,
                                  note ? ": " : "", judgement.reason);
        note = NULL;
    } else if (slot->type == SP_OUTPUT_NONE) {
        note = sp_arena_printf(arena, "its slot is %u, and the shader declares no SV_Target%u",
                               placement->slot, placement->slot);
    }
    sp_find(findings, judgement.verdict, case_->when,
            sp_channel_trail(subject, case_->class_index, placement->slot, sp_first_channel(mask)),
            message, note);
}

static void report_lost_channels(SpFindings *findings, const SpContract *contract,
                                 const SpCase *case_, unsigned mask)
{
    SpArena *arena = findings->subject->family->arena;
    const SpPlacement *placement = case_->placement;
    sp_find_at(findings, SP_VIOLATED, case_->when, contract->place,
               sp_arena_printf(arena, "%s is not stored: the format is %s; expected %s",
                               sp_channels_name(arena, placement, mask), placement->format->name,
                               sp_contract_expectation(arena, contract, placement->format, mask)));
}

static void judge_case(SpFindings *findings, const SpContract *contract, const SpCase *case_)
{
    const SpSubject *subject = findings->subject;
    const SpFacts *facts = subject->facts[case_->class_index];
    const SpAnswer *given =
        contract->given && !*facts->obstacle ? &facts->answers[case_->answer] : NULL;
    if (given && given->reached == SP_VIOLATED)
        return;
    if (*facts->obstacle || (given && given->blames_given)) {
        SpArena *arena = subject->family->arena;
        sp_find(findings, SP_UNKNOWN, case_->when, (SpTrail){.class_index = case_->class_index},
                sp_arena_printf(arena, "cannot prove that %s: %s",
                                sp_contract_words(arena, contract),
                                given ? given->name_problem : facts->obstacle),
                NULL);
        return;
    }
    const SpFormat *format = case_->placement->format;
    const char *channels = sp_contract_channels(contract, format);
    Judgement judgements[4] = {0};
    unsigned with_verdict[3] = {0}, lost = 0;
    for (size_t i = 0; channels[i]; i++) {
        unsigned channel = sp_channel_index(channels[i]);
        if (channel >= format->channel_count) {
            lost |= only_forbids(contract) ? 0 : 1U << channel;
            continue;
        }
        judgements[channel] = judge_channel(subject, contract, case_, i, channel);
        with_verdict[judgements[channel].verdict] |= 1U << channel;
        if (judgements[channel].verdict == SP_PROVED && !only_forbids(contract) &&
            contract->claim != SP_CLAIM_WRITTEN)
            sp_warn_of_lost_numbers(findings, case_, channel);
    }
    if (lost)
        report_lost_channels(findings, contract, case_, lost);
    unsigned left =
        with_verdict[SP_VIOLATED] || lost ? with_verdict[SP_VIOLATED] : with_verdict[SP_UNKNOWN];
    while (left) {
        unsigned alike = sp_channels_alike(slot_of(subject, contract, case_), left);
        report_channels(findings, contract, case_, alike, judgements[sp_first_channel(alike)]);
        left &= ~alike;
    }
}

static void judge_without_slot(SpFindings *findings, const SpContract *contract, SpSet checked)
{
    SpFamily *family = findings->subject->family;
    const char *name = contract->target->name;
    SP_EACH (placement, findings->subject->shown.placements) {
        if (placement->target != contract->target)
            continue;
        if (placement->slot == SP_MAX_SLOTS)
            sp_find_at(findings, SP_VIOLATED, sp_and(family->space, checked, placement->when),
                       contract->place,
                       sp_arena_printf(family->arena, "%s has no slot: all %d are taken before it",
                                       name, SP_MAX_SLOTS));
        checked = sp_minus(family->space, checked, placement->when);
    }
    SpDiag *absence =
        sp_find_at(findings, SP_VIOLATED, checked, contract->place,
                   sp_arena_printf(family->arena, "%s is not in the layout; expected that %s", name,
                                   sp_contract_words(family->arena, contract)));
    if (absence)
        sp_diag_note(&findings->diags, absence, contract->target->place,
                     "it is there only when %s, which the contract's 'when' should imply",
                     contract->target->when.text);
}

/* Where no module was asked, a pixel may meet `given`. */
static void judge_reach(SpFindings *findings, const SpClaimPlan *claim, SpCheckResult *result)
{
    const SpSubject *subject = findings->subject;
    SpSpace *space = subject->family->space;
    SpSet by_verdict[3] = {SP_NONE};
    SP_EACH (case_, claim->cases) {
        const SpFacts *facts = subject->facts[case_->class_index];
        SpVerdict verdict =
            facts && !*facts->obstacle ? facts->answers[case_->answer].reached : SP_UNKNOWN;
        by_verdict[verdict] = sp_or(space, by_verdict[verdict], case_->when);
    }
    sp_judge_reach(findings, claim, result, by_verdict[SP_PROVED],
                   sp_minus(space, SP_ALL, by_verdict[SP_VIOLATED]));
}

void sp_judge_contract(SpSubject *subject, const SpClaimPlan *claim, SpDiags *diags)
{
    SpFamily *family = subject->family;
    const SpContract *contract = claim->contract;
    SpCheckResult result = sp_start_result(subject, claim);
    result.claim = sp_contract_words(family->arena, contract);
    SpFindings findings = {.subject = subject};
    SP_EACH (case_, claim->cases)
        if (subject->facts[case_->class_index])
            judge_case(&findings, contract, case_);
    if (!only_forbids(contract))
        judge_without_slot(&findings, contract,
                           sp_minus(family->space, result.checked, subject->uncompiled));
    sp_find_obstacles(&findings, claim, result.claim);
    if (contract->given)
        judge_reach(&findings, claim, &result);
    sp_conclude(&findings, result, claim->place, diags);
}

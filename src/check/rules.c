/* What every layout demands, with or without contracts. */
#include "check/family.h"

enum { TOO_MANY_TARGETS, OUTPUT_WITHOUT_TARGET, UNDEFINED_CHANNEL, OUTPUT_TYPE, RULE_COUNT };

static const struct {
    const char *name, *claim;
} rules[RULE_COUNT] = {
    {"too-many-targets", "the layout has at most 8 targets"},
    {"output-without-target", "each output has a target in its slot"},
    {"undefined-channel", "each declared output defines the channels that its target stores"},
    {"output-type", "each output has the type of its target's format"},
};

static void find_too_many(SpFindings *findings)
{
    SpFamily *family = findings->subject->family;
    SP_EACH (placement, findings->subject->shown.placements)
        if (placement->slot == SP_MAX_SLOTS)
            sp_find_at(
                findings, SP_VIOLATED, sp_and(family->space, placement->when, family->selected),
                placement->target->place,
                sp_arena_printf(
                    family->arena, "the layout '%s' has more than %d targets, so %s has no slot",
                    family->shader->layout->name, SP_MAX_SLOTS, placement->target->name));
}

SpOutputType sp_output_type_of(const SpFormat *format)
{
    return format->kind == SP_FORMAT_UINT   ? SP_OUTPUT_UINT
           : format->kind == SP_FORMAT_SINT ? SP_OUTPUT_SINT
                                            : SP_OUTPUT_FLOAT;
}

static void judge_type(SpFindings *findings, const SpCase *case_, const SpSlotFacts *slot)
{
    static const char *const type_names[] = {[SP_OUTPUT_FLOAT] = "a float",
                                             [SP_OUTPUT_UINT] = "an unsigned integer",
                                             [SP_OUTPUT_SINT] = "a signed integer"};
    const SpPlacement *placement = case_->placement;
    SpOutputType wanted = sp_output_type_of(placement->format);
    if (slot->type != wanted)
        sp_find(
            findings, SP_VIOLATED, case_->when, (SpTrail){case_->class_index, &slot->position, 1},
            sp_arena_printf(findings->subject->family->arena,
                            "%s is written to %s, whose format %s takes %s", type_names[slot->type],
                            placement->target->name, placement->format->name, type_names[wanted]),
            NULL);
}

SpSet sp_find_waived(const SpSubject *subject, const SpPlacement *placement, unsigned channel)
{
    SpSet waived = SP_NONE;
    SP_EACH (claim, subject->claims) {
        const SpContract *contract = claim->contract;
        if (!contract || contract->target != placement->target ||
            contract->claim != SP_CLAIM_WRITTEN || contract->written)
            continue;
        for (const char *letter = sp_contract_channels(contract, placement->format); *letter;
             letter++)
            if (sp_channel_index(*letter) == channel)
                waived = sp_or(subject->family->space, waived, claim->when);
    }
    return waived;
}

static void judge_definedness(SpFindings *findings, const SpCase *case_, const SpSlotFacts *slot)
{
    const SpSubject *subject = findings->subject;
    SpFamily *family = subject->family;
    const SpPlacement *placement = case_->placement;
    SpSet faulty[4] = {SP_NONE};
    unsigned left = 0;
    for (unsigned channel = 0; channel < placement->format->channel_count; channel++) {
        if (slot->channels[channel].defined != SP_PROVED)
            faulty[channel] =
                sp_minus(family->space, case_->when, sp_find_waived(subject, placement, channel));
        left |= faulty[channel] ? 1U << channel : 0;
    }
    while (left) {
        unsigned first = sp_first_channel(left), alike = sp_channels_alike(slot, left);
        for (unsigned channel = first + 1; channel < 4; channel++)
            alike &= faulty[channel] == faulty[first] ? ~0U : ~(1U << channel);
        sp_find(findings, slot->channels[first].defined, faulty[first],
                sp_channel_trail(subject, case_->class_index, placement->slot, first),
                sp_arena_printf(family->arena, "%s, but the output is declared, and %s stores it",
                                sp_channels_state(family->arena, placement, slot, alike),
                                placement->format->name),
                NULL);
        left &= ~alike;
    }
}

static void judge_slot(SpFindings *findings, size_t class_index, uint32_t number)
{
    const SpSubject *subject = findings->subject;
    SpFamily *family = subject->family;
    const SpSlotFacts *slot = &subject->facts[class_index]->slots[number];
    SpSet left = subject->shown.slice->classes.items[class_index].when;
    SP_EACH (placement, subject->shown.placements) {
        SpCase case_ = {class_index, placement,
                        .when = placement->slot == number
                                    ? sp_and(family->space, left, placement->when)
                                    : SP_NONE};
        if (!case_.when)
            continue;
        judge_type(&findings[OUTPUT_TYPE], &case_, slot);
        judge_definedness(&findings[UNDEFINED_CHANNEL], &case_, slot);
        left = sp_minus(family->space, left, case_.when);
    }
    if (left)
        sp_find(&findings[OUTPUT_WITHOUT_TARGET], SP_VIOLATED, left,
                (SpTrail){class_index, &slot->position, 1},
                sp_arena_printf(family->arena,
                                "the shader declares SV_Target%u, but the layout '%s' has no "
                                "target in slot %u",
                                number, family->shader->layout->name, number),
                NULL);
}

static void judge_class(SpFindings *findings, size_t class_index)
{
    const SpSubject *subject = findings->subject;
    const SpFacts *facts = subject->facts[class_index];
    if (*facts->obstacle) {
        sp_find(&findings[UNDEFINED_CHANNEL], SP_UNKNOWN,
                subject->shown.slice->classes.items[class_index].when,
                (SpTrail){.class_index = class_index},
                sp_arena_printf(subject->family->arena,
                                "cannot prove that the outputs are defined: %s", facts->obstacle),
                NULL);
        return;
    }
    for (uint32_t slot = 0; slot < SP_MAX_SLOTS; slot++)
        if (facts->slots[slot].type != SP_OUTPUT_NONE)
            judge_slot(findings, class_index, slot);
}

void sp_judge_layout(SpSubject *subject, SpDiags *diags)
{
    SpFamily *family = subject->family;
    SpFindings findings[RULE_COUNT] = {0};
    for (size_t rule = 0; rule < RULE_COUNT; rule++)
        findings[rule].subject = subject;
    find_too_many(&findings[TOO_MANY_TARGETS]);
    for (size_t i = 0; i < subject->shown.slice->classes.count; i++)
        if (subject->facts[i])
            judge_class(findings, i);
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        SpCheckResult result = {.name = rules[rule].name,
                                .claim = rules[rule].claim,
                                .checked = family->selected,
                                .is_complete = family->selected == family->valid};
        if (findings[rule].reaches.count)
            sp_conclude(&findings[rule], result, family->shader->layout->place, diags);
        else
            sp_findings_free(&findings[rule]);
    }
}

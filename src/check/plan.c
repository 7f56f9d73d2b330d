/* What each class is asked. One text can serve permutations that differ in their contracts, and in
 * the slot and format of a target, so a claim is split by class and by placement. */
#include "check/state.h"

#include <string.h>

const char *sp_contract_channels(const SpContract *contract, const SpFormat *format)
{
    static const char *const first_channels[] = {"", "r", "rg", "rgb", "rgba"};
    return *contract->swizzle ? contract->swizzle : first_channels[format->channel_count];
}

static bool numbers_fit(const SpSubject *subject, const SpClaimPlan *claim, SpDiags *diags)
{
    const SpContract *contract = claim->contract;
    SP_EACH (placement, subject->shown.placements) {
        if (placement->target != contract->target || contract->number_count <= 1 ||
            contract->number_count >= strlen(sp_contract_channels(contract, placement->format)) ||
            !sp_set_meets(subject->family->space, placement->when, claim->when))
            continue;
        sp_diag(diags, SP_SETUP_ERROR, claim->place,
                "'%s' gives %zu numbers, but %s is %s, with %u channels; name those meant, as in "
                "%s.%.*s",
                claim->name, contract->number_count, contract->target->name,
                placement->format->name, placement->format->channel_count, contract->target->name,
                (int)contract->number_count, SP_CHANNEL_LETTERS);
        return false;
    }
    return true;
}

bool sp_plan_claims(SpSubject *subject, SpDiags *diags)
{
    const SpShader *shader = subject->family->shader;
    bool is_sound = true;
    for (size_t i = 0; i < shader->contract_count; i++) {
        const SpContract *contract = &shader->contracts[i];
        SpClaimPlan claim = {contract->name, contract->place, .contract = contract};
        is_sound &= sp_family_condition(subject->family, contract->when, &claim.when, diags) &&
                    numbers_fit(subject, &claim, diags);
        SP_PUSH(subject->claims, claim);
    }
    for (size_t i = 0; i < shader->read_count; i++) {
        const SpRead *read = &shader->reads[i];
        SP_PUSH(subject->claims, (SpClaimPlan){read->name, read->place, .read = read,
                                               .when = subject->family->valid});
    }
    return sp_resolve_names(subject, diags) && is_sound;
}

SpQuery sp_contract_query(const SpClaimPlan *claim, const SpPlacement *placement)
{
    const SpContract *contract = claim->contract;
    SpQuery query = {
        .claim = contract->claim,
        .slot = placement->slot,
        .channels = sp_contract_channels(contract, placement->format),
        .is_whole = !*contract->swizzle,
        .name = claim->value_name ? claim->value_name : "",
        .zero_bits = contract->zero_bits,
    };
    for (size_t i = 0; query.channels[i]; i++) {
        query.numbers[i] = contract->numbers[contract->number_count > 1 ? i : 0];
        if (contract->claim == SP_CLAIM_ZERO_BITS)
            query.bits[i] = placement->format->bits[sp_channel_index(query.channels[i])];
    }
    return query;
}

static void plan_contract(SpSubject *subject, SpClaimPlan *claim, SpCase whole,
                          SpQuestion *question)
{
    SP_EACH (placement, subject->shown.placements) {
        if (placement->target != claim->contract->target || placement->slot == SP_MAX_SLOTS)
            continue;
        SpSet when = sp_and(subject->family->space, whole.when, placement->when);
        if (!when)
            continue;
        SP_PUSH(claim->cases,
                (SpCase){whole.class_index, placement, when, question->queries.count});
        if (claim->contract->claim != SP_CLAIM_WRITTEN)
            SP_PUSH(question->queries, sp_contract_query(claim, placement));
    }
}

const char *sp_plan_class(SpSubject *subject, size_t class_index)
{
    SpSet members = subject->shown.slice->classes.items[class_index].when;
    SpQuestion question = {0};
    SP_EACH (claim, subject->claims) {
        SpCase whole = {.class_index = class_index,
                        .when = sp_and(subject->family->space, members, claim->when),
                        .answer = question.queries.count};
        if (whole.when && claim->contract) {
            plan_contract(subject, claim, whole, &question);
        } else if (whole.when) {
            SP_PUSH(claim->cases, whole);
            SP_PUSH(question.queries, (SpQuery){.claim = SP_QUERY_READ,
                                                .channels = SP_CHANNEL_LETTERS,
                                                .name = claim->value_name});
        }
    }
    SpBuf text = {0};
    sp_question_write(&question, &text);
    SP_VEC_FREE(question.queries);
    return sp_buf_finish(&text, subject->family->arena);
}

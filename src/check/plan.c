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

static bool add_claim(SpSubject *subject, SpClaimPlan claim, SpCondition when, const char *value,
                      const char *given, SpDiags *diags)
{
    SpArena *arena = subject->family->arena;
    SP_ARENA_PUSH(arena, claim.texts, value ?: "");
    SP_ARENA_PUSH(arena, claim.texts, given ?: "");
    bool is_sound = sp_family_condition(subject->family, when, &claim.when, diags);
    SP_PUSH(subject->claims, claim);
    return is_sound;
}

static void add_texture(SpArena *arena, SpClaimPlan *claim, const SpRead *read)
{
    for (size_t i = SP_PHRASE_TEXTURES; i < claim->texts.count; i++)
        if (!strcmp(claim->texts.items[i], read->texture))
            return;
    claim->targets[claim->texts.count - SP_PHRASE_TEXTURES] = read->target;
    SP_ARENA_PUSH(arena, claim->texts, read->texture);
}

/* A round trip goes through each texture that the reader takes from the writer's layout. */
static void add_textures(const SpChecker *checker, SpFamily *family, SpClaimPlan *claim)
{
    const SpShader *shader = family->shader;
    const SpLayout *layout =
        sp_manifest_shader(checker->manifest, claim->read->writer, checker->diags)->layout;
    claim->targets = SP_NEW(family->arena, const SpRenderTarget *, shader->read_count);
    add_texture(family->arena, claim, claim->read);
    for (const SpRead *read = shader->reads; read < shader->reads + shader->read_count; read++)
        for (size_t i = 0; i < layout->target_count; i++)
            if (read->target == &layout->targets[i])
                add_texture(family->arena, claim, read);
}

void sp_list_round_trips(SpChecker *checker)
{
    const SpManifest *manifest = checker->manifest;
    for (const SpShader *reader = manifest->shaders;
         reader < manifest->shaders + manifest->shader_count; reader++)
        for (size_t i = 0; i < reader->read_count; i++)
            if (reader->reads[i].value && sp_selection_names(&checker->selection, reader->name))
                SP_PUSH(checker->round_trips, &reader->reads[i]);
}

bool sp_plan_writer(const SpChecker *checker, SpSubject *subject)
{
    bool is_sound = true;
    SP_EACH (item, checker->round_trips) {
        const SpRead *read = *item;
        if (!strcmp(read->writer, subject->family->shader->name))
            is_sound &= add_claim(
                subject,
                (SpClaimPlan){read->name, read->place, .read = read, .is_writer_half = true},
                read->writer_when, read->equals, read->writer_given, checker->diags);
    }
    sp_find_wordings(subject);
    SpDiags unheard = {0};
    bool has_names =
        sp_resolve_names(subject, checker->options->is_trial ? &unheard : checker->diags);
    sp_diags_free(&unheard);
    return (has_names || checker->options->is_trial) && is_sound;
}

bool sp_plan_claims(const SpChecker *checker, SpSubject *subject)
{
    const SpShader *shader = subject->family->shader;
    SpDiags *diags = checker->diags;
    bool is_sound = true;
    for (size_t i = 0; i < shader->contract_count; i++) {
        const SpContract *contract = &shader->contracts[i];
        is_sound &=
            add_claim(subject, (SpClaimPlan){contract->name, contract->place, .contract = contract},
                      contract->when, contract->value_name, contract->given, diags) &&
            numbers_fit(subject, &SP_LAST(subject->claims), diags);
    }
    for (size_t i = 0; i < shader->read_count; i++) {
        const SpRead *read = &shader->reads[i];
        is_sound &= add_claim(subject, (SpClaimPlan){read->name, read->place, .read = read},
                              read->when, read->value ?: read->texture, read->given, diags);
        if (read->value)
            add_textures(checker, subject->family, &SP_LAST(subject->claims));
    }
    for (size_t i = 0; i < shader->requirement_count; i++)
        sp_note_derived(subject->family, shader->requirements[i], subject->family->arena,
                        &subject->shown.derived);
    return sp_plan_writer(checker, subject) && is_sound;
}

static SpQuery query_about(unsigned claim, const SpWording *wording, size_t phrase)
{
    return (SpQuery){.claim = claim,
                     .channels = SP_CHANNEL_LETTERS,
                     .name = wording->phrases[phrase].text,
                     .is_expression = wording->phrases[phrase].is_expression,
                     .given =
                         phrase == SP_PHRASE_VALUE ? wording->phrases[SP_PHRASE_GIVEN].spaced : "",
                     .prelude = wording->prelude};
}

SpQuery sp_contract_query(const SpContract *contract, const SpWording *wording,
                          const SpPlacement *placement)
{
    SpQuery query = query_about(contract->claim, wording, SP_PHRASE_VALUE);
    query.slot = placement->slot;
    query.channels = sp_contract_channels(contract, placement->format);
    query.is_whole = !*contract->swizzle;
    query.bit_mask = contract->bit_mask;
    for (size_t i = 0; query.channels[i]; i++) {
        query.numbers[i] = contract->numbers[contract->number_count > 1 ? i : 0];
        if (sp_claim_is_about_bits(contract->claim))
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
        SP_PUSH(claim->cases, (SpCase){whole.class_index, placement, when, question->queries.count,
                                       whole.wording});
        if (claim->contract->claim != SP_CLAIM_WRITTEN || claim->contract->given)
            SP_PUSH(question->queries,
                    sp_contract_query(claim->contract, whole.wording, placement));
    }
}

/* A round trip's value is followed by the reader's textures, or by the writer's slots. */
static void plan_read(SpClaimPlan *claim, SpCase whole, SpQuestion *question)
{
    SP_PUSH(claim->cases, whole);
    SP_PUSH(question->queries, query_about(claim->read->value ? SP_QUERY_VALUE : SP_QUERY_READ,
                                           whole.wording, SP_PHRASE_VALUE));
    for (size_t i = SP_PHRASE_TEXTURES; i < claim->texts.count; i++)
        SP_PUSH(question->queries, query_about(SP_QUERY_TEXTURE, whole.wording, i));
    for (uint32_t slot = 0; claim->is_writer_half && slot < SP_MAX_SLOTS; slot++)
        SP_PUSH(question->queries, (SpQuery){SP_QUERY_STORED, slot, SP_CHANNEL_LETTERS, .name = "",
                                             .given = "", .prelude = ""});
}

const char *sp_plan_class(SpSubject *subject, size_t class_index)
{
    SpSet members = subject->shown.slice->classes.items[class_index].when;
    SpQuestion question = {0};
    SP_EACH (claim, subject->claims) {
        SP_EACH (wording, claim->wordings) {
            SpCase whole = {class_index, NULL,
                            sp_and(subject->family->space, members, wording->when),
                            question.queries.count, wording};
            if (whole.when && !wording->obstacle && claim->contract)
                plan_contract(subject, claim, whole, &question);
            else if (whole.when && !wording->obstacle)
                plan_read(claim, whole, &question);
        }
    }
    SpBuf text = {0};
    sp_question_write(&question, &text);
    SP_VEC_FREE(question.queries);
    return sp_buf_finish(&text, subject->family->arena);
}

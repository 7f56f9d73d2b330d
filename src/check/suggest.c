/* What each channel holds is turned into contracts, and a second check keeps those that it proves.
 * `equals` a local would still hold if both became 0, so each channel is also tied to its inputs.
 */
#include "check/suggest.h"

#include "check/state.h"
#include "cond/formula.h"

#include <string.h>

enum { MOST_INPUTS = 4, LONGEST_CONDITION = 400 };

typedef struct {
    SpContract contract;
    SpSet when;
} Candidate;

typedef struct {
    SpArena *arena;
    const SpShaderCheck *shader;
    SP_VEC(Candidate) candidates;
} Drafting;

/* Adds the channel to the candidate, if one claim can cover both. */
static bool absorb(SpArena *arena, Candidate *known, const Candidate *next)
{
    SpContract *first = &known->contract;
    const SpContract *second = &next->contract;
    if (known->when != next->when || first->target != second->target ||
        first->claim != second->claim || first->written != second->written ||
        !first->value_name != !second->value_name || strchr(first->swizzle, *second->swizzle))
        return false;
    if (first->value_name && strcmp(first->value_name, second->value_name) != 0) {
        const char *dot = strrchr(second->value_name, '.');
        size_t stem = dot ? (size_t)(dot - second->value_name) + 1 : 0;
        if (first->claim != SP_CLAIM_EQUALS || !dot || strlen(dot) != 2 ||
            !strchr("xyzwrgba", dot[1]) || strchr(second->value_name, ' ') ||
            strncmp(first->value_name, second->value_name, stem) != 0 ||
            strlen(first->value_name) != stem + strlen(first->swizzle))
            return false;
        first->value_name = sp_arena_printf(arena, "%s%s", first->value_name, dot + 1);
    }
    if (first->number_count)
        first->numbers[first->number_count++] = *second->numbers;
    first->swizzle = sp_arena_printf(arena, "%s%s", first->swizzle, second->swizzle);
    return true;
}

static void propose(Drafting *drafting, const SpChannelContent *content, SpSet when,
                    SpContract contract)
{
    contract.target = content->target;
    contract.swizzle = sp_arena_printf(drafting->arena, "%c", SP_CHANNEL_LETTERS[content->channel]);
    Candidate next = {contract, when};
    SP_EACH (known, drafting->candidates)
        if (absorb(drafting->arena, known, &next))
            return;
    SP_PUSH(drafting->candidates, next);
}

static bool is_same_channel(const SpChannelContent *a, const SpChannelContent *b)
{
    return a->target == b->target && a->channel == b->channel;
}

static void propose_channel(Drafting *drafting, const SpChannelContent *first,
                            const SpChannelContent *end)
{
    SpSpace *space = drafting->shader->slice->family->space;
    SpSet written = SP_NONE, unwritten = SP_NONE;
    for (const SpChannelContent *held = first; held < end; held++) {
        if (held->kind == SP_HOLDS_CONSTANT)
            propose(drafting, held, held->when,
                    (SpContract){.claim = SP_CLAIM_EQUALS,
                                 .numbers = {strtod(held->text, NULL)},
                                 .number_count = 1});
        else if (held->kind == SP_HOLDS_VALUE && !strstr(held->text, "computed from") &&
                 !strstr(held->text, " or "))
            propose(drafting, held, held->when,
                    (SpContract){.claim = SP_CLAIM_EQUALS, .value_name = held->text});
        if (held->kind >= SP_HOLDS_CONSTANT)
            written = sp_or(space, written, held->when);
        else if (held->kind != SP_HOLDS_GARBAGE)
            unwritten = sp_or(space, unwritten, held->when);
    }
    if (written)
        propose(drafting, first, written, (SpContract){.claim = SP_CLAIM_WRITTEN, .written = true});
    if (unwritten)
        propose(drafting, first, unwritten, (SpContract){.claim = SP_CLAIM_WRITTEN});
    size_t inputs = 0;
    SP_EACH (input, drafting->shader->inputs)
        if (is_same_channel(input, first) && inputs++ < MOST_INPUTS)
            propose(drafting, input, input->when,
                    (SpContract){.claim = SP_CLAIM_FROM, .value_name = input->text});
}

/* "GBufferD.rgb-from-Tint", with a number after it if the name is taken. */
static const char *name_contract(SpArena *arena, const SpContract *contract, SpMap *taken)
{
    const char *value = contract->value_name ?: "constant";
    const char *claim =
        contract->claim == SP_CLAIM_WRITTEN
            ? (contract->written ? "written" : "unwritten")
            : sp_arena_printf(arena, "%s-%.*s", contract->claim == SP_CLAIM_FROM ? "from" : "is",
                              (int)strspn(value, SP_NAME_LETTERS "."), value);
    const char *name =
        sp_arena_printf(arena, "%s.%s-%s", contract->target->name, contract->swizzle, claim);
    SpHash key = sp_hash(name, strlen(name));
    uint64_t uses = sp_map_get(taken, key) + 1;
    sp_map_put(taken, key, uses);
    return uses > 1 ? sp_arena_printf(arena, "%s-%llu", name, (unsigned long long)uses) : name;
}

static void draft(SpArena *arena, const SpShaderCheck *checked, SpShader *shader)
{
    SpFamily *family = checked->slice->family;
    Drafting drafting = {arena, .shader = checked};
    const SpChannelContent *contents = checked->contents.items;
    for (size_t first = 0, end = 0; first < checked->contents.count; first = end) {
        while (end < checked->contents.count && is_same_channel(&contents[first], &contents[end]))
            end++;
        propose_channel(&drafting, &contents[first], &contents[end]);
    }
    SpContract *contracts = SP_NEW(arena, SpContract, drafting.candidates.count + 1);
    SpMap taken = {0};
    shader->contracts = contracts;
    SP_EACH (candidate, drafting.candidates) {
        SpContract contract = candidate->contract;
        const char *when = sp_set_formula(family->space, candidate->when, family->valid, arena);
        contract.name = name_contract(arena, &contract, &taken);
        contract.when = (SpCondition){strcmp(when, "1") ? when : NULL, shader->place};
        contract.place = shader->place;
        if (strlen(when) <= LONGEST_CONDITION && *when != '<')
            contracts[shader->contract_count++] = contract;
    }
    sp_map_free(&taken);
    SP_VEC_FREE(drafting.candidates);
}

static void write_contract(const SpContract *contract, SpArena *arena, cJSON *list)
{
    cJSON *object = sp_json_add_object(list, NULL);
    sp_json_add_string(object, "name", contract->name);
    if (contract->when.text)
        sp_json_add_string(object, "when", contract->when.text);
    sp_json_add_string(object, "target",
                       sp_arena_printf(arena, "%s.%s", contract->target->name, contract->swizzle));
    bool is_one_number = true;
    for (size_t i = 1; i < contract->number_count; i++)
        is_one_number &= contract->numbers[i] == *contract->numbers;
    if (contract->claim == SP_CLAIM_WRITTEN)
        cJSON_AddBoolToObject(object, "written", contract->written);
    else if (contract->value_name)
        sp_json_add_string(object, contract->claim == SP_CLAIM_FROM ? "from" : "equals",
                           contract->value_name);
    else
        sp_json_add(object, "equals",
                    is_one_number
                        ? cJSON_CreateNumber(*contract->numbers)
                        : cJSON_CreateDoubleArray(contract->numbers, (int)contract->number_count));
}

static void write_proved(const SpCheck *trial, SpArena *arena, cJSON *shaders)
{
    SP_EACH (shader, trial->shaders) {
        cJSON *object = sp_json_add_object(shaders, NULL);
        sp_json_add_string(object, "name", (*shader)->slice->family->shader->name);
        cJSON *list = cJSON_AddArrayToObject(object, "contracts");
        SP_EACH (result, (*shader)->results)
            if (result->contract && result->verdict == SP_PROVED && result->checked_count)
                write_contract(result->contract, arena, list);
    }
}

void sp_suggest_contracts(const SpManifest *manifest, const SpCheckOptions *options, cJSON *shaders,
                          SpDiags *diags)
{
    SpArena *arena = sp_arena_new();
    SpManifest copy = *manifest;
    SpShader *drafts =
        sp_arena_copy(arena, manifest->shaders, manifest->shader_count * sizeof *drafts);
    copy.shaders = drafts;
    for (size_t i = 0; i < copy.shader_count; i++)
        drafts[i].contract_count = drafts[i].read_count = 0;
    SpCheckOptions steps = *options;
    steps.lists_contents = true;
    SpDiags found = {0};
    SpCheck *survey = sp_check(&copy, &steps, &found);
    /* Only the layout's own rules have names here, and `check` is there to report those. */
    SP_EACH (diag, found)
        if (!diag->rule)
            sp_diag_copy(diags, diag);
    SP_EACH (shader, survey->shaders)
        draft(arena, *shader, &drafts[(*shader)->slice->family->shader - drafts]);
    steps.lists_contents = false;
    steps.is_trial = true;
    if (!sp_diags_have_setup_error(&found)) {
        SpCheck *trial = sp_check(&copy, &steps, &found);
        write_proved(trial, arena, shaders);
        sp_check_free(trial);
        SP_EACH (diag, found)
            if (diag->severity == SP_SETUP_ERROR)
                sp_diag_copy(diags, diag);
    }
    sp_check_free(survey);
    sp_diags_free(&found);
    sp_arena_free(arena);
}

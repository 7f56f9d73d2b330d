/* Each kind of claim: first what the sets of its terms prove, then what a cell's own terms do. */
#include "prove/family/claims.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static SpSet find_undefined(const Doubt *doubt)
{
    SpSet found = SP_NONE;
    for (size_t i = 0; i < doubt->channel_count; i++)
        found =
            doubt->channels[i]
                ? sp_or(doubt->shader->space, found,
                        sp_find_undefined_set(doubt->shader, doubt->machine, doubt->channels[i]))
                : SP_ALL;
    return found;
}

static SpSet find_unwritten(const Doubt *doubt, SpSet set)
{
    LiftedShader *shader = doubt->shader;
    Alternatives alternatives = {0};
    for (size_t i = 0; i < doubt->channel_count; i++)
        if (doubt->channels[i])
            sp_list_alternatives(shader, doubt->channels[i], set, &alternatives);
    SP_EACH (alternative, alternatives)
        if (sp_node(&shader->terms, alternative->term)->kind != TERM_UNDEFINED)
            set = sp_minus(shader->space, set, alternative->when);
    SP_VEC_FREE(alternatives);
    return set;
}

static bool prove_defined(const Doubt *doubt, CellWalk *walk)
{
    for (size_t i = 0; i < doubt->channel_count; i++) {
        Term term = sp_cell_term(walk, doubt->channels[i]);
        if (!term || walk->has_failed || sp_term_undefined_when(&walk->prover.terms, term) != NEVER)
            return false;
    }
    return !sp_map_get(&walk->copies, sp_key(doubt->machine->memory, 0));
}

static bool prove_bits(const Doubt *doubt, CellWalk *walk)
{
    const SpQuery *query = &doubt->claim->query;
    for (size_t i = 0; i < doubt->channel_count; i++) {
        Term term = sp_cell_term(walk, doubt->channels[i]);
        const char *reason;
        if (walk->has_failed || sp_judge_bits(&walk->prover, query, i, &(Channel){term, term, ""},
                                              doubt->output->type, &reason) != SP_PROVED)
            return false;
    }
    return true;
}

static bool has_label(const Node *node, const char *label)
{
    return node->kind == TERM_READ && !strcmp(node->label, label);
}

/* Where the channel is that component of a uniform or an input. */
static SpSet find_equal_to_input(const Doubt *doubt, size_t index, SpSet set)
{
    LiftedShader *shader = doubt->shader;
    const FamilyMeaning *meaning = doubt->meaning;
    size_t count = meaning->swizzle_length ?: meaning->type->columns, lane = count > 1 ? index : 0;
    const char *label =
        meaning->type->columns == 1
            ? meaning->label
            : sp_arena_printf(shader->arena, "%s.%c", meaning->label,
                              "xyzw"[meaning->swizzle_length ? meaning->swizzle[lane] : lane]);
    TermList cone = {0};
    SpSet equal = SP_NONE;
    sp_term_cone(&shader->terms, &doubt->channels[index], 1, &cone);
    SP_EACH (member, cone)
        if (has_label(sp_node(&shader->terms, *member), label))
            equal = sp_or(shader->space, equal,
                          sp_surely_equal(shader, doubt->channels[index], *member));
    SP_VEC_FREE(cone);
    return sp_and(shader->space, set, equal);
}

/* Appends a term for each channel, if the claim gives numbers or a local that fit. */
static bool list_wanted(const Doubt *doubt, TermList *wanted)
{
    Terms *terms = &doubt->shader->terms;
    const SpQuery *query = &doubt->claim->query;
    for (size_t i = 0; !doubt->meaning && i < doubt->channel_count; i++) {
        double number = query->numbers[i];
        Scalar scalar = sp_node(terms, doubt->channels[i])->scalar;
        if (scalar.sort != SORT_FLOAT &&
            (number != floor(number) || number < 0 || number >= ldexp(1, scalar.width - 1)))
            return false;
        SP_PUSH(*wanted, sp_term_number(terms, scalar, number));
    }
    if (doubt->meaning && !sp_meaning_lanes(doubt->machine, doubt->meaning, wanted))
        return false;
    while (wanted->count && wanted->count < doubt->channel_count) {
        Term only = wanted->items[0];
        SP_PUSH(*wanted, only);
    }
    return true;
}

static bool prove_equal(const Doubt *doubt, CellWalk *walk)
{
    TermList wanted = {0};
    bool holds = list_wanted(doubt, &wanted);
    for (size_t i = 0; holds && i < doubt->channel_count; i++) {
        Term held = sp_cell_term(walk, doubt->channels[i]),
             value = sp_cell_term(walk, wanted.items[i]);
        holds = !walk->has_failed && sp_terms_are_equal(&walk->prover.terms, held, value, ALWAYS);
    }
    SP_VEC_FREE(wanted);
    return holds;
}

static bool has_fitting_size(const Doubt *doubt)
{
    const FamilyMeaning *meaning = doubt->meaning;
    size_t count = meaning->swizzle_length ?: meaning->type->columns;
    return meaning->type->kind <= TYPE_VECTOR && (meaning->label || !meaning->is_input) &&
           (count == 1 || count == strlen(doubt->claim->query.channels) ||
            (count > doubt->channel_count && doubt->claim->query.is_whole));
}

static void doubt_equality(const Doubt *doubt, SpSet set)
{
    LiftedShader *shader = doubt->shader;
    if (doubt->meaning && !has_fitting_size(doubt)) {
        sp_divide(doubt, set, NULL, SP_CELL_DOUBTED);
        return;
    }
    bool is_input = doubt->meaning && doubt->meaning->is_input;
    TermList wanted = {0};
    SpSet equal = is_input || list_wanted(doubt, &wanted) ? set : SP_NONE;
    for (size_t i = 0; i < doubt->channel_count && equal; i++)
        equal = is_input ? find_equal_to_input(doubt, i, equal)
                         : sp_and(shader->space, equal,
                                  sp_surely_equal(shader, doubt->channels[i], wanted.items[i]));
    SP_VEC_FREE(wanted);
    sp_divide(doubt, sp_minus(shader->space, set, equal), is_input ? NULL : prove_equal,
              SP_CELL_DOUBTED);
}

/* A local's lanes are the cell's if there is a walk. False if they are not known. */
static bool find_source(const Doubt *doubt, CellWalk *walk, FamilySource *source)
{
    *source = (FamilySource){0};
    if (doubt->meaning->is_input) {
        sp_input_source(source, doubt->names, doubt->meaning);
        return true;
    }
    TermList lanes = {0};
    bool is_known = sp_meaning_lanes(doubt->machine, doubt->meaning, &lanes);
    for (size_t i = 0; walk && i < lanes.count; i++)
        lanes.items[i] = sp_cell_term(walk, lanes.items[i]);
    if (walk && !walk->has_failed)
        sp_local_source(source, &walk->prover.terms, &lanes, false);
    else
        sp_local_source(source, &doubt->shader->terms, &lanes, true);
    SP_VEC_FREE(lanes);
    return is_known && !(walk && walk->has_failed);
}

static bool prove_dependent(const Doubt *doubt, CellWalk *walk)
{
    Term channels[4], survives = sp_cell_term(walk, doubt->machine->survives);
    for (size_t i = 0; i < doubt->channel_count; i++)
        channels[i] = sp_cell_term(walk, doubt->channels[i]);
    FamilySource source;
    bool holds = find_source(doubt, walk, &source) && !walk->has_failed;
    for (size_t i = 0; holds && i < doubt->channel_count; i++)
        holds = sp_find_dependence(&walk->prover.terms, &channels[i], 1, survives,
                                   &source.source) == DEPENDENT;
    sp_family_source_free(&source);
    return holds;
}

static void doubt_dependence(const Doubt *doubt, SpSet set)
{
    SpSpace *space = doubt->shader->space;
    FamilySource source;
    SpSet any = SP_NONE, each = set;
    bool is_known = find_source(doubt, NULL, &source);
    for (size_t i = 0; i < doubt->channel_count; i++) {
        SpSet mentions =
            is_known ? sp_may_mention(doubt->shader, doubt->channels[i], &source.source) : SP_ALL;
        any = sp_or(space, any, mentions);
        each = sp_and(space, each, mentions);
    }
    sp_family_source_free(&source);
    if (doubt->claim->query.claim == SP_CLAIM_NOT_FROM) {
        sp_divide(doubt, sp_and(space, set, any), NULL, SP_CELL_DOUBTED);
        return;
    }
    sp_divide(doubt, sp_minus(space, set, each), NULL, SP_CELL_ALIKE);
    sp_divide(doubt, each, prove_dependent, SP_CELL_DOUBTED);
}

static void doubt_values(const Doubt *doubt, SpSet set)
{
    unsigned kind = doubt->claim->query.claim;
    if (!set)
        return;
    if (kind == SP_CLAIM_EQUALS)
        doubt_equality(doubt, set);
    else if (kind == SP_CLAIM_FROM || kind == SP_CLAIM_NOT_FROM)
        doubt_dependence(doubt, set);
    else
        sp_divide(doubt, set, prove_bits, SP_CELL_DOUBTED);
}

/* Takes each meaning where it is the only one, and is sure to have a value. */
static void doubt_by_meaning(Doubt *doubt, SpSet set)
{
    LiftedShader *shader = doubt->shader;
    const FamilyName *name = doubt->names;
    if (doubt->claim->query.claim == SP_CLAIM_NOT_FROM)
        set = sp_and(shader->space, set, name->known);
    SP_EACH (meaning, name->meanings) {
        SpSet unsure =
            sp_or(shader->space, name->ambiguous,
                  sp_find_possible(shader, sp_meaning_exists(doubt->machine, meaning)).fails);
        SpSet own = meaning->type
                        ? sp_minus(shader->space, sp_and(shader->space, set, meaning->when), unsure)
                        : SP_NONE;
        doubt->meaning = meaning;
        doubt_values(doubt, own);
        set = sp_minus(shader->space, set, own);
    }
    doubt->meaning = NULL;
    sp_divide(doubt, set, NULL, SP_CELL_DOUBTED);
}

static void doubt_output(Doubt *doubt, SpSet set, bool only_forbids)
{
    SpSpace *space = doubt->shader->space;
    const SpFamilyClaim *claim = doubt->claim;
    doubt->channel_count = 0;
    for (const char *letter = claim->query.channels; *letter; letter++) {
        Term term = sp_family_channel(doubt->machine, doubt->output, sp_channel_index(*letter));
        if (term || !only_forbids)
            doubt->channels[doubt->channel_count++] = term;
    }
    if (only_forbids)
        set = sp_minus(space, set, find_unwritten(doubt, set));
    if (!claim->is_plain || (claim->query.claim == SP_CLAIM_WRITTEN && only_forbids)) {
        sp_divide(doubt, set, NULL, SP_CELL_DOUBTED);
        return;
    }
    SpSet undefined = sp_and(space, set, find_undefined(doubt));
    sp_divide(doubt, undefined, claim->query.claim == SP_CLAIM_WRITTEN ? prove_defined : NULL,
              SP_CELL_DOUBTED);
    set = sp_minus(space, set, undefined);
    if (claim->query.is_expression)
        sp_divide(doubt, sp_minus(space, set, sp_find_equal_to_expression(doubt, set)), NULL,
                  SP_CELL_DOUBTED);
    else if (claim->name_count)
        doubt_by_meaning(doubt, set);
    else if (claim->query.claim != SP_CLAIM_WRITTEN)
        doubt_values(doubt, set);
}

/* NULL unless the claim follows the flow of a local. The caller frees the result. */
static bool *choose_marks(const Doubt *doubt)
{
    unsigned kind = doubt->claim->query.claim;
    bool *marked = NULL;
    for (size_t i = 0;
         (kind == SP_CLAIM_FROM || kind == SP_CLAIM_NOT_FROM) && i < doubt->claim->name_count;
         i++) {
        SP_EACH (meaning, doubt->names[i].meanings) {
            if (meaning->is_input || !meaning->holder->id)
                continue;
            marked = marked ?: sp_calloc(doubt->shader->trace.module->ids.count, sizeof *marked);
            marked[meaning->holder->id] = true;
        }
    }
    return marked;
}

static void doubt_outputs(Doubt *doubt, SpSet set)
{
    SpSpace *space = doubt->shader->space;
    const SpFamilyClaim *claim = doubt->claim;
    bool only_forbids = claim->query.claim == SP_CLAIM_NOT_FROM ||
                        (claim->query.claim == SP_CLAIM_WRITTEN && !claim->is_written);
    SP_EACH (output, doubt->shader->outputs) {
        if (output->slot != claim->query.slot || !sp_set_meets(space, set, output->when))
            continue;
        doubt->output = output;
        doubt_output(doubt, sp_and(space, set, output->when), only_forbids);
        set = sp_minus(space, set, output->when);
    }
    if (set && !only_forbids)
        SP_PUSH(*doubt->cells, (SpCell){SP_CELL_ALIKE, set, NULL});
}

static void doubt_shader(Doubt doubt, SpSet set)
{
    LiftedShader *shader = doubt.shader;
    doubt.names = SP_NEW(shader->arena, FamilyName, doubt.claim->name_count + 1);
    for (size_t i = 0; i < doubt.claim->name_count; i++)
        doubt.names[i] = sp_find_family_name(shader, doubt.claim->names[i]);
    Machine with_marks = {0};
    bool *marked = choose_marks(&doubt);
    if (marked)
        sp_run_lifted(shader, marked, &with_marks);
    doubt.machine = marked ? &with_marks : &shader->machine;
    size_t first = doubt.cells->count;
    if (!doubt.machine->obstacle && !shader->terms.is_exhausted)
        doubt_outputs(&doubt, set);
    if (doubt.machine->obstacle || shader->terms.is_exhausted) {
        doubt.cells->count = first;
        SP_PUSH(*doubt.cells, (SpCell){SP_CELL_UNKNOWN, set, "it is too large to follow"});
    }
    if (marked)
        sp_machine_free(&with_marks);
    free(marked);
}

void sp_family_doubt(SpFamilyProver *prover, const SpFamilyClaim *claim, SpSet set, SpCells *cells)
{
    SP_EACH (shader, prover->shaders) {
        SpSet own = sp_and(prover->space, set, (*shader)->when);
        if (!own)
            continue;
        sp_make_room(*shader);
        doubt_shader((Doubt){prover, *shader, claim, .cells = cells}, own);
    }
}

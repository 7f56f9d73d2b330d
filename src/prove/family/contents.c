/* What a channel holds. If it has few forms, each is described. Otherwise the permutations are told
 * apart only as far as a constant or a variable names the value, and the rest is summed up. */
#include "prove/family/shader.h"

#include <string.h>

enum { MOST_FORMS = 256 };

typedef struct {
    Term term;
    SpId variable;
    uint32_t lane;
    SpSet when;
} Holder;

typedef struct {
    LiftedShader *shader;
    const FamilyOutput *output;
    SP_VEC(Holder) holders; /* the lanes of the entry point's variables */
    SpFamilyContents *contents;
} Listing;

static void list_holders(Listing *listing)
{
    LiftedShader *shader = listing->shader;
    const HlslFunction *entry = shader->lifted->entry;
    SP_EACH (traced, shader->trace.variables) {
        const HlslVariable *variable = traced->variable;
        const Lane *lanes = traced->id ? shader->machine.entities[traced->id].final : NULL;
        if (!lanes || traced->function != entry || variable->storage == STORAGE_STATIC ||
            (variable->type->kind == TYPE_STRUCT && variable->type == entry->result.type))
            continue;
        const SpInst *type =
            sp_pointee(shader->trace.module, sp_definition(shader->trace.module, traced->id));
        for (uint32_t lane = 0; lane < sp_lane_count(&shader->machine, type->result); lane++)
            if (sp_node(&shader->terms, lanes[lane].term)->kind > TERM_READ)
                SP_PUSH(listing->holders,
                        (Holder){lanes[lane].term, traced->id, lane, variable->when});
    }
}

/* Only a variable that holds the same in all of the cell can give its name. */
static void find_cell_holders(const Listing *listing, CellWalk *walk)
{
    sp_map_clear(&walk->prover.holders);
    walk->is_frozen = true;
    SP_EACH (holder, listing->holders) {
        walk->has_failed = false;
        Term term = sp_cell_is_in(walk, holder->when) ? sp_cell_term(walk, holder->term) : NO_TERM;
        if (term && !walk->has_failed)
            sp_add_holder(&walk->prover, term, holder->variable, holder->lane);
    }
    walk->has_failed = false;
}

static SpFamilyContent describe_cell(const Listing *listing, CellWalk *walk, Term term)
{
    Terms *terms = &walk->prover.terms;
    SpFamilyContent content = {walk->when, SP_HOLDS_GARBAGE, "unknown"};
    if (walk->has_failed)
        return content;
    TermKind kind = sp_node(terms, term)->kind;
    if (kind == TERM_UNDEFINED)
        return (SpFamilyContent){walk->when, SP_HOLDS_NOTHING, "never written"};
    if (sp_term_undefined_when(terms, term) != NEVER) {
        content.text = !sp_find_undefined(terms, term, ALWAYS) ? "perhaps undefined on some path"
                       : kind == TERM_CHOICE                   ? "undefined on some path"
                                                               : "computed from an undefined value";
        return content;
    }
    if (kind != TERM_CONSTANT)
        find_cell_holders(listing, walk);
    content.kind = kind == TERM_CONSTANT ? SP_HOLDS_CONSTANT : SP_HOLDS_VALUE;
    content.text = sp_describe_term(&walk->prover, term, listing->output->type == SP_OUTPUT_SINT);
    return content;
}

static bool has_few_forms(LiftedShader *shader, Term term, SpSet set, size_t most)
{
    CellWalk walk;
    sp_begin_cells(&walk, shader, set);
    for (size_t count = 0; count < most && sp_next_cell(&walk); count++)
        sp_cell_term(&walk, term);
    return !sp_end_cells(&walk);
}

static void describe_each(const Listing *listing, Term term, SpSet set)
{
    CellWalk walk;
    sp_begin_cells(&walk, listing->shader, set);
    while (sp_next_cell(&walk)) {
        SpFamilyContent content = describe_cell(listing, &walk, sp_cell_term(&walk, term));
        SP_PUSH(*listing->contents, content);
    }
    sp_end_cells(&walk);
}

/* The lifted terms, as words.c wants them. */
static Prover borrow_terms(LiftedShader *shader, const SpCompiled *compiled)
{
    return (Prover){compiled, shader->arena, .terms = shader->terms,
                    .unoptimised = shader->machine};
}

static void sum_up(const Listing *listing, Term term, SpSet set)
{
    LiftedShader *shader = listing->shader;
    SpSpace *space = shader->space;
    SpCompiled compiled = {.unoptimised = shader->trace.module};
    SpSet undefined = sp_and(space, set, sp_find_undefined_set(shader, &shader->machine, term));
    SP_PUSH(*listing->contents,
            (SpFamilyContent){undefined, SP_HOLDS_GARBAGE, "perhaps undefined on some path"});
    set = sp_minus(space, set, undefined);
    for (size_t i = 0; i < listing->holders.count && set; i++) {
        const Holder *holder = &listing->holders.items[i];
        SpSet equal = sp_and(space, sp_and(space, set, holder->when),
                             sp_surely_equal(shader, term, holder->term));
        Prover prover = borrow_terms(shader, &compiled);
        const char *name = equal ? sp_name_lane(&prover, holder->variable, holder->lane) : NULL;
        if (!name)
            continue;
        SP_PUSH(*listing->contents, (SpFamilyContent){equal, SP_HOLDS_VALUE, name});
        set = sp_minus(space, set, equal);
    }
    if (set)
        SP_PUSH(*listing->contents,
                (SpFamilyContent){set, SP_HOLDS_VALUE,
                                  sp_describe_sources(&shader->terms, shader->arena, term,
                                                      "computed from some of ")});
}

static void list_channel(const Listing *listing, Term term, SpSet set)
{
    LiftedShader *shader = listing->shader;
    if (has_few_forms(shader, term, set, MOST_FORMS)) {
        describe_each(listing, term, set);
        return;
    }
    Alternatives alternatives = {0};
    sp_list_alternatives(shader, term, set, &alternatives);
    SP_EACH (alternative, alternatives) {
        if (sp_node(&shader->terms, alternative->term)->kind > TERM_READ)
            continue;
        describe_each(listing, alternative->term, alternative->when);
        set = sp_minus(shader->space, set, alternative->when);
    }
    SP_VEC_FREE(alternatives);
    sum_up(listing, term, set);
}

void sp_family_contents(SpFamilyProver *prover, uint32_t slot, unsigned channel, SpSet set,
                        SpFamilyContents *contents)
{
    SP_EACH (item, prover->shaders) {
        LiftedShader *shader = *item;
        SpSet left = sp_and(prover->space, set, shader->when);
        Listing listing = {shader, .contents = contents};
        if (!left)
            continue;
        sp_make_room(shader);
        list_holders(&listing);
        SP_EACH (output, shader->outputs) {
            SpSet own = output->slot == slot ? sp_and(prover->space, left, output->when) : SP_NONE;
            Term term = sp_family_channel(&shader->machine, output, channel);
            listing.output = output;
            if (own && term)
                list_channel(&listing, term, own);
            else
                SP_PUSH(*contents, (SpFamilyContent){own, SP_HOLDS_NOTHING, "never written"});
            left = sp_minus(prover->space, left, own);
        }
        SP_PUSH(*contents, (SpFamilyContent){left, SP_HOLDS_NO_OUTPUT, "not declared"});
        SP_VEC_FREE(listing.holders);
    }
}

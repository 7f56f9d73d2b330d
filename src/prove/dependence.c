/* `from`, `not_from` and reads. A term that does not mention a source is independent of it, and
 * example inputs show that it is dependent. Between the two, nothing is claimed.
 *
 * Equal terms are equal values, however each was computed. So that a channel has a local's term in
 * it does not show that the local flows there: for that, its assignments are marked. */
#include "base/text.h"
#include "prove/prover.h"

#include <string.h>

enum { MAX_HANDLE_DEPTH = 8, MAX_MARK_DEPTH = 256 };

/* The parts of a NAME: these terms, and the reads whose labels start with one of these. */
typedef struct {
    SpMap terms; /* to a role */
    SpStrings labels;
    unsigned channels; /* of a texture, if only some are meant; else 0 */
    Source source;
} Parts;

bool sp_is_read_of(const Node *node, const char *label)
{
    return node->kind == TERM_READ && sp_starts_with(node->label, label) &&
           strchr(".[", node->label[strlen(label)]);
}

static Role find_own_role(const Parts *parts, const Terms *terms, Term term)
{
    const Node *node = sp_node(terms, term);
    const TermList *indices = &parts->source.indices;
    for (size_t i = 0; node->kind == TERM_READ && i < parts->labels.count; i++) {
        bool matches = sp_is_read_of(node, parts->labels.items[i]);
        for (size_t k = 0; matches && k < indices->count && k < node->count; k++) {
            const Node *index = sp_node(terms, node->args[k]);
            const Node *meant = sp_node(terms, indices->items[k]);
            matches = index->kind != TERM_CONSTANT || meant->kind != TERM_CONSTANT ||
                      index->value.bits == meant->value.bits;
        }
        if (matches)
            return ROLE_SOURCE;
    }
    return (Role)sp_map_get(&parts->terms, sp_key(term, 0));
}

static Role find_image_role(const Parts *parts, const Terms *terms, Term image)
{
    const Node *node = sp_node(terms, image);
    for (unsigned depth = 0; depth < MAX_HANDLE_DEPTH && node->kind == TERM_OPERATION; depth++)
        node = sp_node(terms, image = node->args[0]);
    if (node->kind != TERM_READ)
        return ROLE_PERHAPS;
    Role role = find_own_role(parts, terms, image);
    for (size_t i = 0; role && i < parts->source.indices.count && i < node->count; i++)
        if (node->args[i] != parts->source.indices.items[i])
            role = ROLE_PERHAPS;
    return role;
}

static Role find_role(const Source *source, const Terms *terms, Term term)
{
    const Parts *parts = source->context;
    const Node *node = sp_node(terms, term);
    if (!parts->channels)
        return find_own_role(parts, terms, term);
    if (node->kind == TERM_OPERATION && node->op == SpvOpImageTexelPointer)
        return find_own_role(parts, terms, node->args[node->count - 1]) ? ROLE_PERHAPS : ROLE_NONE;
    unsigned channel = node->value.bits % TEXEL_LANE;
    if (node->kind != TERM_TEXEL ||
        (channel != TEXEL_ANY_CHANNEL && !(parts->channels >> channel & 1)))
        return ROLE_NONE;
    Role role = find_image_role(parts, terms, node->args[0]);
    return role && channel == TEXEL_ANY_CHANNEL ? ROLE_PERHAPS : role;
}

static void begin_parts(Parts *parts)
{
    *parts = (Parts){.source = {.find_role = find_role, .context = parts}};
}

static void end_parts(Parts *parts)
{
    sp_map_free(&parts->terms);
    SP_VEC_FREE(parts->labels);
    SP_VEC_FREE(parts->source.indices);
}

static void add_labels(Prover *prover, const Name *name, Parts *parts)
{
    SpBuf label = {0};
    sp_pointer_label(&prover->unoptimised, &name->pointer, &label, &parts->source.indices);
    const char *start = sp_buf_finish(&label, prover->arena);
    bool is_vector =
        sp_definition(prover->compiled->unoptimised, name->type)->op == SpvOpTypeVector;
    if (!is_vector || !name->swizzle_length)
        SP_PUSH(parts->labels, start);
    for (size_t i = 0; is_vector && i < name->swizzle_length; i++)
        SP_PUSH(parts->labels,
                sp_arena_printf(prover->arena, "%s.%c", start, "xyzw"[name->swizzle[i]]));
}

/* True if the parts are all inputs or resources, which the module that ships has too. */
static bool find_parts(Prover *prover, const Name *name, Parts *parts)
{
    begin_parts(parts);
    for (size_t i = 0; i < name->swizzle_length && sp_name_is_texture(prover, name); i++)
        parts->channels |= 1U << name->swizzle[i];
    if (!name->is_local) {
        add_labels(prover, name, parts);
        return true;
    }
    TermList lanes = {0};
    bool are_inputs = true;
    sp_name_terms(name, &prover->unoptimised, &lanes);
    SP_EACH (lane, lanes) {
        const Node *node = sp_node(&prover->terms, *lane);
        are_inputs &= node->kind == TERM_READ && !node->count &&
                      (name->is_input || node->scalar.sort == SORT_HANDLE);
        if (node->kind != TERM_CONSTANT)
            sp_map_put(&parts->terms, sp_key(*lane, 0), ROLE_SOURCE);
    }
    SP_VEC_FREE(lanes);
    return are_inputs;
}

/* Adds the assignments that a lane's last value can come from. */
static void add_marks(const Terms *terms, Term lane, Role role, Parts *parts)
{
    TermList left = {0};
    SpMap seen = {0};
    SP_PUSH(left, lane);
    while (left.count) {
        Term term = left.items[--left.count];
        const Node *node = sp_node(terms, term);
        if (!sp_map_add(&seen, sp_key(term, 0)))
            continue;
        bool is_looped = node->kind == TERM_OPAQUE && node->op == SpvOpPhi;
        if (node->kind == TERM_MARK || is_looped)
            sp_map_put(&parts->terms, sp_key(term, 0), is_looped ? ROLE_PERHAPS : role);
        bool is_diagram = node->kind == TERM_CHOICE && node->scalar.sort == SORT_BOOL;
        for (uint32_t i = !is_diagram; i < node->count && (is_looped || node->kind == TERM_CHOICE);
             i++)
            SP_PUSH(left, node->args[i]);
    }
    SP_VEC_FREE(left);
    sp_map_free(&seen);
}

static void find_marks(Prover *prover, const Name *name, Machine *machine, Parts *parts)
{
    TermList plain = {0}, marked = {0};
    sp_name_terms(name, &prover->unoptimised, &plain);
    sp_name_terms(name, machine, &marked);
    for (size_t i = 0; i < marked.count; i++) {
        const Node *node = sp_node(&prover->terms, plain.items[i]);
        add_marks(&prover->terms, marked.items[i],
                  node->kind == TERM_CONSTANT ? ROLE_PERHAPS : ROLE_SOURCE, parts);
        /* A texture is passed without an assignment. */
        if (node->scalar.sort == SORT_HANDLE)
            sp_map_put(&parts->terms, sp_key(plain.items[i], 0), ROLE_PERHAPS);
    }
    SP_VEC_FREE(plain);
    SP_VEC_FREE(marked);
}

typedef struct {
    Rewriter rewriter;
    const Parts *parts;
    unsigned depth;
} Unmarking;

/* The marks on the holder's other members would hide those from `given`. */
static Term drop_other_mark(void *context, Term term)
{
    Unmarking *unmarking = context;
    const Node *node = sp_node(unmarking->rewriter.terms, term);
    if (node->kind != TERM_MARK || sp_map_get(&unmarking->parts->terms, sp_key(term, 0)) ||
        unmarking->depth == MAX_MARK_DEPTH)
        return NO_TERM;
    unmarking->depth++;
    term = sp_rewrite_term(&unmarking->rewriter, node->args[0]);
    unmarking->depth--;
    return term;
}

static Dependence depend_where(Terms *terms, Term term, Term given, const Parts *parts)
{
    Unmarking unmarking = {{terms, &unmarking, .replace = drop_other_mark}, .parts = parts};
    term = sp_rewrite_term(&unmarking.rewriter, term);
    given = sp_rewrite_term(&unmarking.rewriter, given);
    sp_rewriter_free(&unmarking.rewriter);
    Solver solver;
    sp_solver_begin(&solver, terms, given);
    term = sp_solver_simplify(&solver, sp_term_settle(terms, term, given));
    sp_solver_end(&solver);
    return sp_find_dependence(terms, &term, 1, given, &parts->source);
}

static Dependence depend_on_marks(Prover *prover, Machine *machine, Term given, unsigned channel,
                                  const Parts *parts)
{
    Terms *terms = &prover->terms;
    Term term = given ? sp_output_lane(machine, prover->query->slot, channel).term : NO_TERM;
    if (!term)
        return PERHAPS_DEPENDENT;
    if (prover->narrowing)
        return depend_where(terms, term, given, parts);
    term = sp_term_settle(terms, term, given);
    return sp_find_dependence(terms, &term, 1, given, &parts->source);
}

/* Runs the module again, with a mark on each assignment to the local. */
static void follow_marks(Prover *prover, const SpQuery *query, const Name *name, Dependence *found)
{
    const SpModule *module = prover->compiled->unoptimised;
    bool *holders = SP_NEW(prover->arena, bool, module->ids.count);
    holders[name->holder->result] = true;
    Machine machine = {.terms = &prover->terms, .module = module, .marked = holders};
    sp_machine_run(&machine);
    Parts parts;
    begin_parts(&parts);
    Term given = NO_TERM;
    if (!machine.obstacle) {
        find_marks(prover, name, &machine, &parts);
        const Term *lanes =
            prover->narrowing ? sp_given_meaning(prover, &machine).lanes : &machine.survives;
        given = lanes ? *lanes : NO_TERM;
    }
    for (size_t i = 0; query->channels[i]; i++)
        found[i] =
            depend_on_marks(prover, &machine, given, sp_channel_index(query->channels[i]), &parts);
    end_parts(&parts);
    sp_machine_free(&machine);
}

/* The value of an assignment is used without being read back, and so without its mark. */
static bool may_bypass_marks(Prover *prover, const Name *name)
{
    const char *holder = sp_name_of(prover->compiled->unoptimised, name->holder->result, SP_WHOLE);
    return sp_may_pass_on_assignment(prover,
                                     strchr(holder, ':') ? strrchr(holder, ':') + 1 : holder);
}

/* Either module can show independence, and a loop may be easier to follow in one than the other. */
static Dependence depend_on_inputs(Prover *prover, const Term *shipped, size_t shipped_count,
                                   const Term *unoptimised, size_t unoptimised_count,
                                   bool where_surviving, const Parts *parts)
{
    Dependence found =
        sp_find_dependence(&prover->terms, shipped, shipped_count,
                           where_surviving ? prover->shipped.survives : ALWAYS, &parts->source);
    if (found != PERHAPS_DEPENDENT)
        return found;
    return sp_find_dependence(&prover->terms, unoptimised, unoptimised_count,
                              where_surviving ? prover->unoptimised.survives : ALWAYS,
                              &parts->source);
}

static const char *explain_doubt(Prover *prover, const Term *roots, size_t count, const char *what)
{
    const char *obstacle = sp_describe_obstacle(prover, roots, count);
    if (obstacle)
        return sp_arena_printf(prover->arena, "%s may reach it through %s", what, obstacle);
    return sp_arena_printf(
        prover->arena, "%s takes part in it, but no change to it was found that changes the result",
        what);
}

void sp_answer_dependence(Prover *prover, const SpQuery *query, const Name *name, SpAnswer *answer)
{
    Parts parts;
    bool are_inputs = find_parts(prover, name, &parts);
    Dependence found[4] = {0};
    if (!are_inputs)
        follow_marks(prover, query, name, found);
    for (size_t i = 0; query->channels[i]; i++) {
        const Channel *channel =
            &prover->channels[query->slot][sp_channel_index(query->channels[i])];
        if (channel->unoptimised && are_inputs)
            found[i] = depend_on_inputs(prover, &channel->shipped, 1, &channel->unoptimised, 1,
                                        true, &parts);
        else if (channel->unoptimised && found[i] == INDEPENDENT && may_bypass_marks(prover, name))
            found[i] = PERHAPS_DEPENDENT;
    }
    bool is_constant = name->is_local && !parts.terms.count;
    end_parts(&parts);

    for (size_t i = 0; query->channels[i]; i++) {
        unsigned index = sp_channel_index(query->channels[i]);
        const Channel *channel = &prover->channels[query->slot][index];
        const SpChannelFacts *held = &prover->facts->slots[query->slot].channels[index];
        bool wants = query->claim == SP_CLAIM_FROM;
        if (held->kind != SP_HOLDS_VALUE && held->kind != SP_HOLDS_GARBAGE)
            found[i] = INDEPENDENT;
        if (found[i] == PERHAPS_DEPENDENT) {
            answer->verdicts[i] = SP_UNKNOWN;
            answer->reasons[i] =
                is_constant ? sp_arena_printf(prover->arena, "%s is a constant here", query->name)
                            : explain_doubt(prover, &channel->unoptimised, 1, query->name);
        } else if (wants != (found[i] == DEPENDENT)) {
            answer->verdicts[i] = SP_VIOLATED;
        } else if (held->kind == SP_HOLDS_GARBAGE) {
            answer->verdicts[i] = wants ? held->defined : SP_UNKNOWN;
            answer->reasons[i] = channel->doubt;
        } else {
            answer->verdicts[i] = SP_PROVED;
        }
    }
}

void sp_answer_read(Prover *prover, const Name *name, SpAnswer *answer)
{
    static const SpVerdict verdicts[] = {
        [INDEPENDENT] = SP_PROVED, [PERHAPS_DEPENDENT] = SP_UNKNOWN, [DEPENDENT] = SP_VIOLATED};
    const TermList *shipped = &prover->shipped.effects, *unoptimised = &prover->unoptimised.effects;
    Parts parts;
    find_parts(prover, name, &parts);
    for (unsigned channel = 0; channel < 4; channel++) {
        parts.channels = 1U << channel;
        Dependence found = depend_on_inputs(prover, shipped->items, shipped->count,
                                            unoptimised->items, unoptimised->count, false, &parts);
        answer->verdicts[channel] = verdicts[found];
        if (found == PERHAPS_DEPENDENT)
            answer->reasons[channel] =
                explain_doubt(prover, shipped->items, shipped->count, "the channel");
    }
    end_parts(&parts);
}

/* What each channel holds, and the answer to each query.
 *
 * Two modules are run into one table of terms. The one that ships decides constants, bits and the
 * dependence on inputs. The unoptimised one decides what only it still shows: whether a lane is
 * defined, and how it relates to a local. */
#include "prove/graph.h"
#include "prove/prover.h"

#include <string.h>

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
    for (uint32_t slot = 0; slot < SP_MAX_SLOTS; slot++)
        sp_find_slot(prover, slot);
    find_positions(prover);
}

static bool is_found(SpNameState state, const char *problem, SpAnswer *answer)
{
    if (state != SP_NAME_FOUND) {
        answer->name_state = state;
        answer->name_problem = problem;
    }
    return state == SP_NAME_FOUND;
}

/* The query's name or expression, which must be a scalar or a vector. */
static Meaning find_value(Prover *prover, const SpQuery *query)
{
    if (query->is_expression)
        return sp_expression_meaning(prover, &prover->unoptimised, query->name);
    Name name = sp_resolve_name(prover, query->name);
    if (name.state != SP_NAME_FOUND)
        return (Meaning){.state = name.state, .problem = name.problem};
    SpvOp form = sp_definition(prover->compiled->unoptimised, name.type)->op;
    if (form >= SpvOpTypeBool && form <= SpvOpTypeVector)
        return sp_name_meaning(prover, &prover->unoptimised, &name, query->name);
    return (Meaning){.state = SP_NAME_MISUSED,
                     .problem = sp_arena_printf(
                         prover->arena, "'%s' is no scalar or vector, so no channel can equal it%s",
                         query->name, sp_name_is_texture(prover, &name) ? "; use 'from'" : "")};
}

/* The claims that fail where a channel is undefined. */
static void answer_about_values(Prover *prover, const SpQuery *query, SpAnswer *answer)
{
    Meaning value = *query->name ? find_value(prover, query) : (Meaning){0};
    if (!is_found(value.state, value.problem, answer))
        return;
    for (size_t i = 0; query->channels[i]; i++) {
        unsigned index = sp_channel_index(query->channels[i]);
        answer->verdicts[i] = prover->facts->slots[query->slot].channels[index].defined;
        if (answer->verdicts[i] != SP_PROVED)
            answer->reasons[i] = prover->channels[query->slot][index].doubt ?: "";
        else if (sp_claim_is_about_bits(query->claim))
            answer->verdicts[i] =
                sp_judge_bits(prover, query, i, &prover->channels[query->slot][index],
                              prover->facts->slots[query->slot].type, &answer->reasons[i]);
    }
    if (query->claim == SP_CLAIM_EQUALS)
        sp_answer_equals(prover, query, &value, answer);
}

static void answer_claim(Prover *prover, const SpQuery *query, SpAnswer *answer)
{
    if (query->claim != SP_CLAIM_FROM && query->claim != SP_CLAIM_NOT_FROM) {
        answer_about_values(prover, query, answer);
        return;
    }
    Name name = sp_resolve_name(prover, query->name);
    if (is_found(name.state, name.problem, answer))
        sp_answer_dependence(prover, query, &name, answer);
}

/* NO_TERM if the answer now says what is wrong with the query's `given`. */
static Term find_given(Prover *prover, SpAnswer *answer)
{
    Meaning given = sp_given_meaning(prover, &prover->unoptimised);
    answer->blames_given = !is_found(given.state, given.problem, answer);
    return answer->blames_given ? NO_TERM : *given.lanes;
}

/* Treats the pixels that do not meet the condition as discarded, for this claim alone. */
static void answer_where(Prover *prover, Solver *solver, Term given, SpAnswer *answer)
{
    uint32_t slot = prover->query->slot;
    Term survives[] = {prover->unoptimised.survives, prover->shipped.survives};
    SpSlotFacts whole = prover->facts->slots[slot];
    Channel channels[4];
    memcpy(channels, prover->channels[slot], sizeof channels);
    prover->narrowing = solver;
    prover->unoptimised.survives = given;
    prover->shipped.survives = sp_term_and(&prover->terms, survives[1], given);

    sp_find_slot(prover, slot);
    answer->narrowed = sp_arena_copy(prover->arena, &prover->facts->slots[slot], sizeof whole);
    answer_claim(prover, prover->query, answer);

    prover->narrowing = NULL;
    prover->unoptimised.survives = survives[0];
    prover->shipped.survives = survives[1];
    prover->facts->slots[slot] = whole;
    memcpy(prover->channels[slot], channels, sizeof channels);
}

static void answer_with_given(Prover *prover, SpAnswer *answer)
{
    Term given = find_given(prover, answer);
    if (!given)
        return;
    Solver solver;
    sp_solver_begin(&solver, &prover->terms, given);
    answer->reached = solver.given == NEVER                                   ? SP_VIOLATED
                      : sp_find_example(&prover->terms, given, NULL, 0, NULL) ? SP_PROVED
                                                                              : SP_UNKNOWN;
    if (answer->reached != SP_VIOLATED)
        answer_where(prover, &solver, given, answer);
    sp_solver_end(&solver);
}

/* Its number among the exported terms, until the graph is written. */
static uint32_t export_term(Prover *prover, Term term)
{
    if (term)
        SP_PUSH(prover->exported, term);
    return term ? (uint32_t)prover->exported.count : 0;
}

static void export_value(Prover *prover, const SpQuery *query, SpAnswer *answer)
{
    Terms *terms = &prover->terms;
    Term given = *query->given ? find_given(prover, answer) : prover->unoptimised.survives;
    Meaning value = given ? find_value(prover, query) : (Meaning){0};
    if (!given || !is_found(value.state, value.problem, answer))
        return;
    SpExport *exported = &answer->exported;
    *exported = (SpExport){.count = value.count,
                           .given = export_term(prover, given),
                           .is_signed = hlsl_is_signed(value.type->scalar)};
    for (uint32_t i = 0; i < value.count; i++) {
        Term missing = sp_term_undefined(terms, sp_node(terms, value.lanes[i])->scalar);
        Term lane = sp_term_choose(terms, value.exists_when, value.lanes[i], missing);
        exported->lanes[i] = export_term(prover, sp_term_settle(terms, lane, given));
    }
}

static void export_slot(Prover *prover, uint32_t slot, SpExport *exported)
{
    exported->count = 4;
    for (unsigned channel = 0; channel < 4; channel++)
        exported->lanes[channel] = export_term(prover, prover->channels[slot][channel].unoptimised);
}

static void answer_about_texture(Prover *prover, const SpQuery *query, SpAnswer *answer)
{
    Name name = sp_resolve_name(prover, query->name);
    if (!is_found(name.state, name.problem, answer))
        return;
    TermList handles = {0};
    if (!sp_name_is_texture(prover, &name))
        is_found(SP_NAME_MISUSED, sp_arena_printf(prover->arena, "'%s' is no texture", query->name),
                 answer);
    else if (query->claim == SP_QUERY_READ)
        sp_answer_read(prover, &name, answer);
    else
        sp_name_terms(&name, &prover->unoptimised, &handles);
    if (handles.count == 1)
        answer->exported = (SpExport){{export_term(prover, *handles.items)}, .count = 1};
    else if (handles.count)
        is_found(SP_NAME_UNCLEAR, "it is an array of textures; name one of them", answer);
    SP_VEC_FREE(handles);
}

static void answer_query(Prover *prover, const SpQuery *query, SpAnswer *answer)
{
    prover->query = query;
    if (query->claim == SP_QUERY_READ || query->claim == SP_QUERY_TEXTURE)
        answer_about_texture(prover, query, answer);
    else if (query->claim == SP_QUERY_VALUE)
        export_value(prover, query, answer);
    else if (query->slot >= SP_MAX_SLOTS)
        return;
    else if (query->claim == SP_QUERY_STORED)
        export_slot(prover, query->slot, &answer->exported);
    else if (*query->given)
        answer_with_given(prover, answer);
    else
        answer_claim(prover, query, answer);
}

static void write_graph(Prover *prover)
{
    SpFacts *facts = prover->facts;
    uint32_t *places = SP_NEW(prover->arena, uint32_t, prover->exported.count + 1);
    facts->graph = sp_graph_write(&prover->terms, &prover->exported, places + 1, prover->arena);
    for (SpAnswer *answer = facts->answers; answer < facts->answers + facts->answer_count;
         answer++) {
        answer->exported.given = places[answer->exported.given];
        for (uint32_t i = 0; i < answer->exported.count; i++)
            answer->exported.lanes[i] = places[answer->exported.lanes[i]];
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
        facts->answers[i] = (SpAnswer){.name_problem = "",
                                       .verdicts = {SP_UNKNOWN, SP_UNKNOWN, SP_UNKNOWN, SP_UNKNOWN},
                                       .reasons = {"", "", "", ""}};
}

static bool is_export(const SpQuery *query)
{
    return query->claim > SP_QUERY_READ;
}

/* Runs both modules into fresh terms. Returns why they cannot be followed, or "". */
static const char *begin(Prover *prover)
{
    sp_terms_init(&prover->terms);
    prover->unoptimised =
        (Machine){.terms = &prover->terms, .module = prover->compiled->unoptimised};
    prover->shipped = (Machine){.terms = &prover->terms, .module = prover->compiled->shipped};
    sp_machine_run(&prover->unoptimised);
    sp_machine_run(&prover->shipped);
    if (!*find_obstacle(prover))
        find_slots(prover);
    return find_obstacle(prover);
}

static void end(Prover *prover)
{
    sp_machine_free(&prover->unoptimised);
    sp_machine_free(&prover->shipped);
    sp_map_free(&prover->holders);
    sp_terms_free(&prover->terms);
}

/* A claim that is too large spoils the terms, so those after it start afresh. */
static void answer_claims(Prover *prover, const SpQuestion *question)
{
    for (size_t i = 0; i < question->queries.count; i++) {
        SpAnswer *answer = &prover->facts->answers[i];
        if (is_export(&question->queries.items[i]))
            continue;
        prover->terms.work = 0;
        answer_query(prover, &question->queries.items[i], answer);
        if (prover->terms.is_exhausted)
            *answer =
                (SpAnswer){SP_NAME_UNCLEAR, "it is too large to follow", .reached = SP_UNKNOWN,
                           .blames_given = *question->queries.items[i].given};
        if (prover->terms.is_exhausted || prover->terms.count > MAX_TERMS / 2) {
            end(prover);
            begin(prover);
        }
    }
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
    begin(&prover);
    for (size_t i = 0; i < facts->answer_count && !*find_obstacle(&prover); i++)
        if (is_export(&question->queries.items[i]))
            answer_query(&prover, &question->queries.items[i], &facts->answers[i]);
    facts->obstacle = find_obstacle(&prover);
    if (*facts->obstacle) {
        know_nothing(facts);
    } else {
        write_graph(&prover);
        answer_claims(&prover, question);
    }
    if (prover.tree)
        hlsl_program_free(prover.tree);
    SP_VEC_FREE(prover.exported);
    end(&prover);
}

/* A value on its way through the G-buffer: every pair of a reader's and a writer's compiled source
 * is joined at the textures, and pairs that are alike there are proved once. */
#include "check/state.h"
#include "cond/formula.h"
#include "prove/round_trip.h"

#include <string.h>

enum { SAMPLE = 256, SAMPLE_SEED = 1 };

/* The pairs that fail in one way. */
typedef struct {
    SpTripOutcome outcome;
    const char *obstacle; /* if the trip could not be tried */
    SpSet readers, writers;
    const SpCase *read;
    SpCase written;
} Failure;

typedef struct {
    SpChecker *checker;
    SpSubject *reader;
    const SpClaimPlan *claim;
    const SpSubject *writer;
    const SpClaimPlan *half; /* the writer's */
    SpFindings findings;
    SpArena *arena;
    SpMap graphs, outcomes; /* to 1 + an index into the lists below */
    SP_VEC(Graph *) graph_list;
    SP_VEC(SpTripOutcome) outcome_list;
    SP_VEC(Failure) failures;
    SpSet paired, reached, perhaps_reached; /* of the reader */
    uint32_t limit;
    /* The writer's permutations at hand, and where they put each of the reader's textures. */
    SpCase written;
    const SpPlacement **placements;
} Trips;

static size_t count_textures(const Trips *trips)
{
    return trips->claim->texts.count - SP_PHRASE_TEXTURES;
}

static const Graph *graph_of(Trips *trips, const SpFacts *facts)
{
    SpHash key = sp_key((uintptr_t)facts, 0);
    if (!sp_map_get(&trips->graphs, key)) {
        Graph *graph = SP_NEW(trips->arena, Graph, 1);
        SP_PUSH(trips->graph_list, sp_graph_read(facts->graph, trips->arena, graph) ? graph : NULL);
        sp_map_put(&trips->graphs, key, trips->graph_list.count);
    }
    return trips->graph_list.items[sp_map_get(&trips->graphs, key) - 1];
}

static bool fail_alike(const Failure *a, const Failure *b)
{
    return a->outcome.verdict == b->outcome.verdict && a->outcome.fault == b->outcome.fault &&
           a->outcome.lane == b->outcome.lane && !strcmp(a->obstacle ?: "", b->obstacle ?: "");
}

static void add_failure(Trips *trips, const SpCase *read, SpSet readers, SpTripOutcome outcome,
                        const char *obstacle)
{
    Failure found = {outcome, obstacle, readers, trips->written.when, read, trips->written};
    SP_EACH (known, trips->failures) {
        if (fail_alike(known, &found)) {
            known->readers = sp_or(trips->reader->family->space, known->readers, readers);
            known->writers = sp_or(trips->writer->family->space, known->writers, found.writers);
            return;
        }
    }
    SP_PUSH(trips->failures, found);
}

/* Why one side has no terms to offer, or NULL. */
static const char *find_obstacle(Trips *trips, const SpSubject *subject, const SpCase *case_)
{
    const SpFacts *facts = subject->facts[case_->class_index];
    const char *problem = !facts             ? "it does not compile"
                          : *facts->obstacle ? facts->obstacle
                                             : NULL;
    if (!problem && facts->answers[case_->answer].name_state != SP_NAME_FOUND)
        problem = facts->answers[case_->answer].name_problem;
    if (!problem && !graph_of(trips, facts))
        problem = "the prover's answer cannot be read";
    return problem ? sp_arena_printf(trips->reader->family->arena, "in '%s', %s",
                                     subject->family->shader->name, problem)
                   : NULL;
}

/* Returns what keeps a texture from being followed, or NULL. */
static const char *list_textures(Trips *trips, const SpAnswer *read, const SpAnswer *written,
                                 SpTripTexture *textures, size_t *count)
{
    for (size_t i = 0; i < count_textures(trips); i++) {
        const SpAnswer *texture = &read[1 + i];
        const SpPlacement *placement = trips->placements[i];
        if (texture->name_state == SP_NAME_FOUND && texture->exported.count)
            textures[(*count)++] = (SpTripTexture){
                texture->exported.lanes[0], placement ? placement->format : NULL,
                placement ? written[1 + placement->slot].exported : (SpExport){.count = 0}};
        else if (texture->name_state != SP_NAME_ABSENT && texture->name_state != SP_NAME_NO_MEMBER)
            return texture->name_problem;
    }
    return NULL;
}

static SpTripOutcome prove_once(Trips *trips, const SpTrip *trip)
{
    SpHash key = sp_trip_key(trip);
    if (!sp_map_get(&trips->outcomes, key)) {
        SP_PUSH(trips->outcome_list, sp_prove_trip(trip));
        sp_map_put(&trips->outcomes, key, trips->outcome_list.count);
    }
    return trips->outcome_list.items[sp_map_get(&trips->outcomes, key) - 1];
}

static const char *try_pair(Trips *trips, const SpCase *case_, SpTripOutcome *outcome)
{
    const SpFacts *reader = trips->reader->facts[case_->class_index];
    const SpFacts *writer = trips->writer->facts[trips->written.class_index];
    const SpAnswer *read = &reader->answers[case_->answer];
    const SpAnswer *written = &writer->answers[trips->written.answer];
    if (written->exported.count > 1 && written->exported.count != read->exported.count)
        return sp_arena_printf(trips->reader->family->arena,
                               "'value' has %u components and 'equals' has %u; add a swizzle",
                               read->exported.count, written->exported.count);
    SpTripTexture *textures = sp_calloc(count_textures(trips), sizeof *textures);
    SpTrip trip = {graph_of(trips, reader), graph_of(trips, writer), read->exported,
                   written->exported, .textures = textures};
    const char *obstacle = list_textures(trips, read, written, textures, &trip.texture_count);
    if (!obstacle)
        *outcome = prove_once(trips, &trip);
    free(textures);
    return obstacle;
}

static void pair_with_readers(Trips *trips)
{
    SpSpace *space = trips->reader->family->space;
    SpSet partners = sp_set_transfer(trips->writer->family->space, trips->written.when, space);
    SP_EACH (case_, trips->claim->cases) {
        SpSet readers = sp_and(space, case_->when, partners);
        if (!readers || !trips->reader->facts[case_->class_index])
            continue;
        SpTripOutcome outcome = {SP_UNKNOWN, SP_UNKNOWN, .fault = SP_TRIP_UNCLEAR};
        const char *obstacle = find_obstacle(trips, trips->reader, case_)
                                   ?: find_obstacle(trips, trips->writer, &trips->written)
                                      ?: try_pair(trips, case_, &outcome);
        if (outcome.verdict != SP_PROVED)
            add_failure(trips, case_, readers, outcome, obstacle);
        if (outcome.reached == SP_PROVED)
            trips->reached = sp_or(space, trips->reached, readers);
        if (outcome.reached != SP_VIOLATED)
            trips->perhaps_reached = sp_or(space, trips->perhaps_reached, readers);
        trips->limit = outcome.limit ?: trips->limit;
    }
}

/* Splits the writer's permutations until they agree on the slot and format of each texture. */
static void place_textures(Trips *trips, SpSet set, size_t index)
{
    SpSpace *space = trips->writer->family->space;
    if (!set)
        return;
    if (index == count_textures(trips)) {
        trips->written.when = set;
        trips->written.placement = *trips->placements;
        pair_with_readers(trips);
        return;
    }
    SP_EACH (placement, trips->writer->shown.placements) {
        if (placement->target != trips->claim->targets[index] || placement->slot == SP_MAX_SLOTS)
            continue;
        trips->placements[index] = placement;
        place_textures(trips, sp_and(space, set, placement->when), index + 1);
        set = sp_minus(space, set, placement->when);
    }
    trips->placements[index] = NULL;
    place_textures(trips, set, index + 1);
}

static const char *lane_of(const Trips *trips, const Failure *failure, const char *text)
{
    const SpFacts *facts = trips->reader->facts[failure->read->class_index];
    if (facts->answers[failure->read->answer].exported.count == 1)
        return text;
    return sp_arena_printf(trips->reader->family->arena, "component %c of %s",
                           "xyzw"[failure->outcome.lane], text);
}

static const char *describe_failure(const Trips *trips, const Failure *failure, const char *words)
{
    SpArena *arena = trips->reader->family->arena;
    const SpRead *read = trips->claim->read;
    const SpTripOutcome *outcome = &failure->outcome;
    if (failure->obstacle)
        return sp_arena_printf(arena, "cannot prove that %s: %s", words, failure->obstacle);
    const char *value = lane_of(trips, failure, read->value);
    switch (outcome->fault) {
    case SP_TRIP_DIFFERS:
        return sp_arena_printf(arena, "%s is %.6g where '%s' had %.6g in %s", value, outcome->read,
                               read->writer, outcome->written, read->equals);
    case SP_TRIP_UNDEFINED:
        return sp_arena_printf(arena, "%s comes from a channel that '%s' leaves undefined", value,
                               read->writer);
    case SP_TRIP_UNWRITTEN:
        return sp_arena_printf(arena, "in '%s', %s has no value on some path", read->writer,
                               read->equals);
    default:
        return sp_arena_printf(arena, "cannot prove that %s: %s%s", words,
                               outcome->reason ? "it goes through " : "",
                               outcome->reason ?: "the two are computed differently");
    }
}

static void report_failure(Trips *trips, const Failure *failure, const char *words)
{
    const SpSubject *reader = trips->reader, *writer = trips->writer;
    const SpCase *written = &failure->written;
    SpPlace place = sp_read_place(reader, failure->read, failure->read->when,
                                  failure->read->wording->phrases[SP_PHRASE_TEXTURES].text);
    SpDiag *diag = sp_find_at(&trips->findings, failure->outcome.verdict, failure->readers, place,
                              describe_failure(trips, failure, words));
    if (!diag)
        return;
    uint32_t position = 0;
    if (written->placement && writer->facts[written->class_index])
        position = *sp_channel_trail(writer, written->class_index, written->placement->slot,
                                     failure->outcome.lane)
                        .positions;
    const char *formula = sp_set_formula(writer->family->space, failure->writers,
                                         writer->family->selected, trips->arena);
    sp_diag_note(&trips->findings.diags, diag,
                 sp_member_place(writer, written->class_index, position, written->when),
                 "with %s '%s'%s%s", strcmp(formula, "1") ? "this" : "any permutation of",
                 trips->claim->read->writer, strcmp(formula, "1") ? ", when " : "",
                 strcmp(formula, "1") ? formula : "");
}

static const SpClaimPlan *find_half(const SpSubject *writer, const SpRead *read)
{
    SP_EACH (claim, writer->claims)
        if (claim->is_writer_half && claim->read == read)
            return claim;
    return NULL;
}

static SpSet find_pairs(const Trips *trips, const SpFamily *writer, SpSet wanted)
{
    SpFamily *reader = trips->reader->family;
    SpSet readers = sp_and(reader->space, trips->claim->when, reader->selected);
    return sp_and(writer->space, wanted, sp_set_transfer(reader->space, readers, writer->space));
}

static bool has_all_pairs(const Trips *trips, const SpSubject *writer)
{
    const SpClaimPlan *half = find_half(writer, trips->claim->read);
    return half && !sp_minus(writer->family->space, find_pairs(trips, writer->family, half->when),
                             writer->family->selected);
}

/* All the pairs, or at most `sample` of them unless that is 0. NULL if they are too many. */
static const SpSubject *compile_pairs(Trips *trips, uint64_t sample)
{
    SpChecker *checker = trips->checker;
    const SpRead *read = trips->claim->read;
    SpFamily *family = sp_family_open(
        sp_families_sources(checker->families),
        sp_manifest_shader(checker->manifest, read->writer, checker->diags), NULL, checker->diags);
    SpSet wanted;
    if (!family || !sp_family_condition(family, read->writer_when, &wanted, checker->diags)) {
        sp_family_free(family);
        return NULL;
    }
    SpSet pairs = find_pairs(trips, family, wanted);
    family->selected = sample ? sp_set_sample(family->space, pairs, sample, SAMPLE_SEED) : pairs;
    return sp_check_add_writer(checker, family);
}

static const SpSubject *find_writer(Trips *trips)
{
    SP_EACH (subject, trips->checker->subjects)
        if (has_all_pairs(trips, *subject))
            return *subject;
    SP_EACH (subject, trips->checker->extra_writers)
        if (has_all_pairs(trips, *subject))
            return *subject;
    const SpSubject *writer = compile_pairs(trips, 0);
    return writer || sp_diags_have_setup_error(trips->checker->diags)
               ? writer
               : compile_pairs(trips, SAMPLE);
}

static void follow_pairs(Trips *trips, const char *words)
{
    SpFamily *reader = trips->reader->family, *writer = trips->writer->family;
    SpSet checked = sp_and(reader->space, trips->claim->when, reader->selected);
    SpSet untried = trips->half->when;
    trips->paired = sp_and(reader->space, trips->claim->when,
                           sp_set_transfer(writer->space, untried, reader->space));
    trips->placements = SP_NEW(trips->arena, const SpPlacement *, count_textures(trips));
    SP_EACH (case_, trips->half->cases) {
        trips->written = *case_;
        place_textures(trips, case_->when, 0);
        untried = sp_minus(writer->space, untried, case_->when);
    }
    SP_EACH (failure, trips->failures)
        report_failure(trips, failure, words);
    const char *reason = sp_set_meets(writer->space, untried, trips->writer->uncompiled)
                             ? "it does not compile"
                             : "it has too many distinct sources to try each (--max-variants)";
    SP_EACH (wording, trips->half->wordings)
        reason = wording->obstacle ?: reason;
    sp_find_at(
        &trips->findings, SP_UNKNOWN,
        sp_and(reader->space, checked, sp_set_transfer(writer->space, untried, reader->space)),
        trips->claim->place,
        sp_arena_printf(reader->arena, "cannot prove that %s: in '%s', %s", words,
                        writer->shader->name, reason));
}

void sp_judge_round_trip(SpChecker *checker, SpSubject *reader, const SpClaimPlan *claim)
{
    SpFamily *family = reader->family;
    const SpRead *read = claim->read;
    Trips trips = {checker, reader, claim, .findings.subject = reader, .arena = sp_arena_new()};
    SpCheckResult result = sp_start_result(reader, claim);
    result.claim = sp_arena_printf(
        family->arena, "%s is what %s had in %s%s%s%s%s", read->value, read->writer, read->equals,
        read->given || read->writer_given ? ", given " : "", read->given ?: "",
        read->given && read->writer_given ? " and " : "", read->writer_given ?: "");
    trips.writer = find_writer(&trips);
    trips.half = trips.writer ? find_half(trips.writer, read) : NULL;
    if (trips.half && sp_confirm_name(trips.writer, trips.half, checker->diags))
        follow_pairs(&trips, result.claim);
    else
        sp_find_at(&trips.findings, SP_UNKNOWN, result.checked, claim->place,
                   sp_arena_printf(family->arena,
                                   "'%s' has too many distinct sources (--max-variants)",
                                   read->writer));
    sp_find_obstacles(&trips.findings, claim, result.claim);
    if (trips.half) {
        sp_note_derived(trips.writer->family, read->writer_when, family->arena, &result.derived);
        if (!trips.paired && !result.emptiness && !trips.writer->uncompiled)
            result.emptiness = sp_arena_printf(
                family->arena, "no permutation of it is paired with one of '%s'%s%s", read->writer,
                read->writer_when.text ? " that meets " : "", read->writer_when.text ?: "");
        result.checked = sp_and(family->space, result.checked, trips.paired);
        sp_judge_reach(&trips.findings, claim, &result, trips.reached, trips.perhaps_reached);
    }
    if (trips.limit)
        result.claim = sp_arena_printf(family->arena, "%s, up to %u", result.claim, trips.limit);
    sp_conclude(&trips.findings, result, claim->place, checker->diags);
    SP_VEC_FREE(trips.graph_list);
    SP_VEC_FREE(trips.outcome_list);
    SP_VEC_FREE(trips.failures);
    sp_map_free(&trips.graphs);
    sp_map_free(&trips.outcomes);
    sp_arena_free(trips.arena);
}

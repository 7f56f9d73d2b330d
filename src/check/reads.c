/* A pass that reads a target, against the pass that writes it.
 *
 * A channel is worth reading if some paired permutation of the writer makes it vary, or two give it
 * different constants. One such permutation settles the matter, but to convict takes all of them,
 * also those that --only or --sample left out. So more of the writer is compiled while doubt
 * remains: first a sample, which is enough for a sound read of a huge family, and then the rest. */
#include "check/state.h"
#include "cond/formula.h"

#include <string.h>

enum { FIRST_SAMPLE = 16, SAMPLE_SEED = 1 };

/* One thing that a writer's channel holds, and one place where it does so. */
typedef struct {
    double constant;
    SpSet readers;
    const SpSubject *writer;
    SpCase example;
} Holding;

/* What the writer does with one channel. Each set holds the reader's permutations that are paired
 * with at least one permutation that does so. */
typedef struct {
    SpSet informs, unclear, unwritten;
    SP_VEC(Holding) constants;
} Evidence;

typedef struct {
    const SpSubject *writer;
    SpSet unwritten;
    unsigned channel;
} Omission;

typedef struct {
    SpChecker *checker;
    SpSubject *reader;
    const SpClaimPlan *claim;
    const SpShader *writer;
    SpSet may_depend[4]; /* where the reader's output does, on each channel */
    Evidence evidence[4];
    SpSet paired, has_target, uncompiled; /* as in Evidence */
    bool has_seen_all;                    /* of the pairs of the permutations in doubt */
    SP_VEC(Omission) omissions;
} Reading;

static void add_readers(const Reading *reading, const SpSubject *writer, SpSet writers, SpSet *to)
{
    SpSpace *space = reading->reader->family->space;
    if (writers)
        *to = sp_or(space, *to, sp_set_transfer(writer->family->space, writers, space));
}

static void add_constant(const Reading *reading, Evidence *evidence, const Holding *found)
{
    SpSpace *space = reading->reader->family->space;
    SpSet readers = SP_NONE;
    add_readers(reading, found->writer, found->example.when, &readers);
    SP_EACH (other, evidence->constants)
        if (other->constant != found->constant)
            evidence->informs =
                sp_or(space, evidence->informs, sp_and(space, readers, other->readers));
    /* One that is paired with no reader in doubt can neither convict nor acquit. */
    SpSet news = sp_minus(space, readers, evidence->informs);
    SP_EACH (other, evidence->constants)
        news = sp_minus(space, news, other->readers);
    if (news)
        SP_PUSH(evidence->constants,
                (Holding){found->constant, news, found->writer, found->example});
}

static void hear_channel(Reading *reading, const SpSubject *writer, const SpPlacement *placement,
                         SpSet wanted, unsigned channel)
{
    SpSpace *space = writer->family->space;
    const SpSlice *slice = writer->shown.slice;
    Evidence *evidence = &reading->evidence[channel];
    SpSet varies = SP_NONE, unclear = SP_NONE, unwritten = SP_NONE;
    for (size_t i = 0; i < slice->classes.count; i++) {
        SpSet when =
            sp_and(space, slice->classes.items[i].when, sp_and(space, wanted, placement->when));
        const SpFacts *facts = writer->facts[i];
        if (!when || !facts)
            continue;
        const SpChannelFacts *held = &facts->slots[placement->slot].channels[channel];
        bool is_value = held->kind == SP_HOLDS_VALUE || held->kind == SP_HOLDS_GARBAGE;
        if (*facts->obstacle || (is_value && held->varies != SP_PROVED))
            unclear = sp_or(space, unclear, when);
        else if (held->kind == SP_HOLDS_NO_OUTPUT || held->kind == SP_HOLDS_NOTHING)
            unwritten = sp_or(space, unwritten, when);
        else if (held->kind == SP_HOLDS_CONSTANT)
            add_constant(reading, evidence,
                         &(Holding){held->constant, SP_NONE, writer, {i, placement, .when = when}});
        else
            varies = sp_or(space, varies, when);
    }
    add_readers(reading, writer, varies, &evidence->informs);
    add_readers(reading, writer, unclear, &evidence->unclear);
    add_readers(reading, writer, unwritten, &evidence->unwritten);
    SP_PUSH(reading->omissions, (Omission){writer, unwritten, channel});
}

static void hear(Reading *reading, const SpSubject *writer)
{
    SpFamily *family = writer->family;
    SpSet wanted;
    if (family->shader != reading->writer ||
        !sp_family_condition(family, reading->claim->read->writer_when, &wanted,
                             reading->checker->diags))
        return;
    reading->has_seen_all |= family->selected == family->valid;
    add_readers(reading, writer, wanted, &reading->paired);
    add_readers(reading, writer, sp_and(family->space, wanted, writer->uncompiled),
                &reading->uncompiled);
    SP_EACH (placement, writer->shown.placements) {
        if (placement->target != reading->claim->read->target || placement->slot == SP_MAX_SLOTS)
            continue;
        add_readers(reading, writer, sp_and(family->space, wanted, placement->when),
                    &reading->has_target);
        for (unsigned channel = 0; channel < placement->format->channel_count; channel++)
            hear_channel(reading, writer, placement, wanted, channel);
    }
}

static SpSet find_doubted(const Reading *reading)
{
    SpSpace *space = reading->reader->family->space;
    SpSet doubted = SP_NONE;
    for (unsigned channel = 0; channel < 4; channel++)
        doubted = sp_or(
            space, doubted,
            sp_minus(space, reading->may_depend[channel], reading->evidence[channel].informs));
    return doubted;
}

/* Compiles the pairs of the permutations in doubt, or at most `sample` of them unless that is 0. */
static void compile_more_of_writer(Reading *reading, uint64_t sample)
{
    SpChecker *checker = reading->checker;
    SpSet doubted = find_doubted(reading);
    if (!doubted || reading->has_seen_all || sp_diags_have_setup_error(checker->diags))
        return;
    SpFamily *family = sp_family_open(sp_families_sources(checker->families), reading->writer, NULL,
                                      checker->diags);
    if (!family)
        return;
    SpSet pairs = sp_and(family->space, family->valid,
                         sp_set_transfer(reading->reader->family->space, doubted, family->space));
    family->selected = sample ? sp_set_sample(family->space, pairs, sample, SAMPLE_SEED) : pairs;
    const SpSubject *writer = sp_check_add_writer(checker, family);
    if (!writer)
        return;
    hear(reading, writer);
    reading->has_seen_all |= family->selected == pairs;
}

static SpVerdict independence(const Reading *reading, const SpCase *case_, unsigned channel)
{
    const SpFacts *facts = reading->reader->facts[case_->class_index];
    if (!facts)
        return SP_PROVED;
    if (*facts->obstacle)
        return SP_UNKNOWN;
    const SpAnswer *answer = &facts->answers[case_->answer];
    if (answer->name_state == SP_NAME_FOUND)
        return answer->verdicts[channel];
    return answer->name_state == SP_NAME_ABSENT ? SP_PROVED : SP_UNKNOWN;
}

SpPlace sp_read_place(const SpSubject *reader, const SpCase *case_, SpSet when, const char *texture)
{
    const SpSlice *slice = reader->shown.slice;
    size_t class_index = case_->class_index;
    SpAtom root = sp_atom_n(slice->family->atoms, texture, strcspn(texture, ".["));
    SpTokens tokens = {0};
    sp_class_tokens(slice, &slice->classes.items[class_index], &tokens);
    uint32_t position = 0;
    for (uint32_t i = 0; i + 1 < tokens.count; i++) {
        if (tokens.items[i].text != root)
            continue;
        bool is_declaration = !position;
        position = i + 1;
        SpAtom next = tokens.items[i + 1].text;
        if (!is_declaration && (next == SP_ATOM_DOT || next == SP_ATOM_OPEN_BRACKET))
            break;
    }
    SP_VEC_FREE(tokens);
    return sp_member_place(reader, class_index, position, when);
}

/* A part of the doubted permutations of one class, and what the writer does with the channel. */
typedef struct {
    SpFindings *findings;
    const SpCase *case_;
    unsigned channel;
    SpSet left;
} Charge;

static void bring(const Reading *reading, Charge *charge, SpSet where, SpVerdict verdict,
                  const char *what, const Holding *holding)
{
    const SpSubject *reader = reading->reader;
    SpFamily *family = reader->family;
    SpSet when = sp_and(family->space, charge->left, where);
    if (!when)
        return;
    charge->left = sp_minus(family->space, charge->left, when);
    size_t class_index = charge->case_->class_index;
    bool is_sure = independence(reading, charge->case_, charge->channel) == SP_VIOLATED;
    SpDiag *diag = sp_find_at(charge->findings, is_sure ? verdict : SP_UNKNOWN, when,
                              sp_read_place(reader, charge->case_, when,
                                            charge->case_->wording->phrases[SP_PHRASE_VALUE].text),
                              sp_arena_printf(family->arena, "the output %s on %s.%c, %s",
                                              is_sure ? "depends" : "may depend",
                                              reading->claim->read->target->name,
                                              SP_CHANNEL_LETTERS[charge->channel], what));
    if (diag && !is_sure) {
        const SpFacts *facts = reader->facts[class_index];
        const SpAnswer *answer = *facts->obstacle ? NULL : &facts->answers[charge->case_->answer];
        const char *reason = !answer ? facts->obstacle
                             : answer->name_state != SP_NAME_FOUND
                                 ? answer->name_problem
                                 : answer->reasons[charge->channel];
        if (*reason)
            sp_diag_note(&charge->findings->diags, diag, diag->place, "%s", reason);
    }
    if (diag && holding) {
        const SpCase *example = &holding->example;
        SpTrail trail = sp_channel_trail(holding->writer, example->class_index,
                                         example->placement->slot, charge->channel);
        sp_diag_note(&charge->findings->diags, diag,
                     sp_member_place(holding->writer, example->class_index,
                                     trail.positions[trail.count - 1], example->when),
                     "the constant comes from here");
    }
}

static void charge_channel(const Reading *reading, Charge *charge)
{
    SpFamily *family = reading->reader->family;
    SpArena *arena = family->arena;
    const Evidence *evidence = &reading->evidence[charge->channel];
    const char *writer = reading->writer->name;
    if (!reading->has_seen_all)
        bring(reading, charge, SP_ALL, SP_UNKNOWN,
              sp_arena_printf(arena,
                              "which no sample of '%s' makes vary; the rest of it has too many "
                              "distinct sources (--max-variants)",
                              writer),
              NULL);
    bring(reading, charge, sp_minus(family->space, SP_ALL, reading->paired), SP_VIOLATED,
          sp_arena_printf(arena, "but no valid permutation of '%s' agrees with this one", writer),
          NULL);
    bring(reading, charge, reading->uncompiled, SP_UNKNOWN,
          sp_arena_printf(arena, "and '%s', which writes it, does not compile", writer), NULL);
    bring(reading, charge, evidence->unclear, SP_UNKNOWN,
          sp_arena_printf(arena, "which '%s' cannot be shown to give more than one value", writer),
          NULL);
    SP_EACH (holding, evidence->constants) {
        bring(reading, charge, sp_and(family->space, holding->readers, evidence->unwritten),
              SP_VIOLATED,
              sp_arena_printf(arena, "which '%s' sets to %.9g or leaves unwritten", writer,
                              holding->constant),
              holding);
        bring(reading, charge, holding->readers, SP_VIOLATED,
              sp_arena_printf(arena, "which '%s' always sets to %.9g", writer, holding->constant),
              holding);
    }
    bring(reading, charge, evidence->unwritten, SP_VIOLATED,
          sp_arena_printf(arena, "which '%s' never writes", writer), NULL);
    bring(reading, charge, reading->has_target, SP_VIOLATED,
          "which the target's format does not have", NULL);
    bring(reading, charge, SP_ALL, SP_VIOLATED,
          sp_arena_printf(arena, "but the layout of '%s' lacks that target", writer), NULL);
}

/* One writer with data is enough to pass, so those that leave garbage get a warning. */
static void warn_of_garbage(const Reading *reading, SpFindings *findings)
{
    SpSpace *space = reading->reader->family->space;
    const SpFamily *writer = NULL;
    SpSet readers = SP_NONE, writers = SP_NONE;
    char letters[5] = "";
    SP_EACH (omission, reading->omissions) {
        const SpFamily *family = omission->writer->family;
        SpSet passed = sp_and(space, reading->may_depend[omission->channel],
                              reading->evidence[omission->channel].informs);
        SpSet own = sp_and(family->space, omission->unwritten,
                           sp_set_transfer(space, passed, family->space));
        if (!own || (writer && writer != family))
            continue;
        writer = family;
        writers = sp_or(family->space, writers, own);
        readers = sp_or(space, readers,
                        sp_and(space, passed, sp_set_transfer(family->space, own, space)));
        if (!strchr(letters, SP_CHANNEL_LETTERS[omission->channel]))
            letters[strlen(letters)] = SP_CHANNEL_LETTERS[omission->channel];
    }
    const SpRead *read = reading->claim->read;
    SpDiag *diag =
        writer ? sp_fault(&findings->warnings, space, readers, SP_WARNING, read->place,
                          "the output depends on %s.%s, which '%s' leaves unwritten when %s",
                          read->target->name, letters, read->writer,
                          sp_set_formula(writer->space, writers, writer->selected, writer->arena))
               : NULL;
    if (diag)
        sp_diag_note(&findings->warnings.diags, diag, read->place,
                     "if this pass skips those pixels, leave them out with \"writer_when\"");
}

void sp_judge_read(SpChecker *checker, SpSubject *reader, const SpClaimPlan *claim)
{
    SpFamily *family = reader->family;
    const SpRead *read = claim->read;
    if (read->value) {
        sp_judge_round_trip(checker, reader, claim);
        return;
    }
    Reading reading = {checker, reader, claim,
                       .writer =
                           sp_manifest_shader(checker->manifest, read->writer, checker->diags)};
    SP_EACH (case_, claim->cases)
        for (unsigned channel = 0; channel < 4; channel++)
            if (independence(&reading, case_, channel) != SP_PROVED)
                reading.may_depend[channel] =
                    sp_or(family->space, reading.may_depend[channel], case_->when);
    SP_EACH (subject, checker->subjects)
        hear(&reading, *subject);
    SP_EACH (writer, checker->extra_writers)
        hear(&reading, *writer);
    compile_more_of_writer(&reading, FIRST_SAMPLE);
    compile_more_of_writer(&reading, 0);

    SpFindings findings = {.subject = reader};
    for (unsigned channel = 0; channel < 4; channel++) {
        SpSet doubted =
            sp_minus(family->space, reading.may_depend[channel], reading.evidence[channel].informs);
        SP_EACH (case_, claim->cases) {
            Charge charge = {&findings, case_, channel,
                             sp_and(family->space, doubted, case_->when)};
            if (charge.left)
                charge_channel(&reading, &charge);
        }
        SP_VEC_FREE(reading.evidence[channel].constants);
    }
    warn_of_garbage(&reading, &findings);
    SP_VEC_FREE(reading.omissions);
    SpCheckResult result = sp_start_result(reader, claim);
    result.claim =
        sp_arena_printf(family->arena, "what is read of %s has data in some permutation of %s",
                        read->target->name, read->writer);
    sp_find_obstacles(&findings, claim, result.claim);
    sp_conclude(&findings, result, claim->place, checker->diags);
}

/* What the parts of `check` share. */
#ifndef SHADERPERM_CHECK_STATE_H
#define SHADERPERM_CHECK_STATE_H

#include "check/check.h"
#include "driver/driver.h"
#include "slice/typed.h"

#define SP_CHANNEL_LETTERS "rgba"
#define SP_NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

/* A name or an expression of a claim, with its macros expanded. */
typedef struct {
    const char *text;   /* as the prover takes it; "" if the claim has none */
    const char *spaced; /* with a space between its words */
    bool is_expression;
    SpStrings names; /* each variable that it mentions, with its members and indices */
} SpPhrase;

/* The order of a claim's phrases. The value of a plain read is its texture. */
enum { SP_PHRASE_VALUE, SP_PHRASE_GIVEN, SP_PHRASE_TEXTURES };

/* How a claim reads in some permutations. */
typedef struct {
    SpSet when;
    SpPhrase *phrases;
    const char *prelude;   /* the declarations that its expressions use */
    const char *obstacle;  /* why the prover cannot be asked, or NULL. There may be no phrases. */
    SpPlace local, global; /* if that is a name with two meanings */
} SpWording;

/* The permutations of one class in which a claim has one wording, slot and format. */
typedef struct {
    size_t class_index;
    const SpPlacement *placement; /* NULL for a read */
    SpSet when;
    size_t answer; /* among the class's; `written` has none without `given` */
    const SpWording *wording;
} SpCase;

/* A contract or a read. */
typedef struct {
    const char *name;
    SpPlace place;
    const SpContract *contract;
    const SpRead *read;
    bool is_writer_half;            /* of another shader's round trip, which gets the result */
    SpSet when;                     /* among the valid permutations */
    SpStrings texts;                /* its phrases, as written */
    const SpRenderTarget **targets; /* of a round trip's textures, its own first */
    SP_VEC(SpWording) wordings;     /* they partition `when` */
    SP_VEC(SpCase) cases;
} SpClaimPlan;

/* A shader under examination. All that is not freed with it lives in its family's arena. */
typedef struct {
    SpShaderCheck shown;
    SpFamily *family;
    SP_VEC(SpClaimPlan) claims;
    const SpFacts **facts; /* of each class; NULL if it did not compile */
    SpSet uncompiled;      /* the selected permutations that have no facts */
    SpDiags failures;      /* holds the strings of failures and conditions */
} SpSubject;

typedef struct SpChecker {
    const SpManifest *manifest;
    const SpCheckOptions *options;
    SpDiags *diags;
    SpSelection selection;
    SpStrings shader_names;
    SpFamilies *families;
    SpDriver *driver;
    SP_VEC(const SpRead *) round_trips; /* of the selected shaders */
    SP_VEC(SpSubject *) all_subjects;   /* the selected shaders */
    SP_VEC(SpSubject *) subjects;       /* those of them that were cut into classes */
    SP_VEC(SpSubject *) extra_writers;  /* parts of writers, compiled only for a read */
} SpChecker;

/* subject.c */

/* Borrows the slice. */
SpSubject *sp_subject_new(SpSlice *slice);
void sp_subject_free(SpSubject *subject);
/* Plans the subject's claims for each class, and has the batch bring the facts. */
void sp_subject_ask(SpSubject *subject, SpBatch *batch);
/* Takes a family of a writer, compiles what is selected, and adds it to the extra writers. NULL if
 * that is too many variants. */
const SpSubject *sp_check_add_writer(SpChecker *checker, SpFamily *family);

/* plan.c */

void sp_list_round_trips(SpChecker *checker);
/* Lists the shader's claims. False after a setup error. */
bool sp_plan_claims(const SpChecker *checker, SpSubject *subject);
/* The same for a shader that is compiled only as the writer of some reads. */
bool sp_plan_writer(const SpChecker *checker, SpSubject *subject);
/* Adds the class's cases to the claims, and returns what the prover must be asked about it. */
const char *sp_plan_class(SpSubject *subject, size_t class_index);
SpQuery sp_contract_query(const SpContract *contract, const SpWording *wording,
                          const SpPlacement *placement);
/* The channels that a contract is about, as letters of rgba. */
const char *sp_contract_channels(const SpContract *contract, const SpFormat *format);

/* wordings.c */

/* Gives each claim its wordings. */
void sp_find_wordings(SpSubject *subject);
/* Whether the text, before any macro is expanded, is more than a name. */
bool sp_is_expression(SpFamily *family, const char *text);

/* names.c */

/* False after a setup error for a name that means nothing. */
bool sp_resolve_names(SpSubject *subject, SpDiags *diags);
/* False after a setup error, if the compiler's answers show that the claim's name is wrong. */
bool sp_confirm_name(const SpSubject *subject, const SpClaimPlan *claim, SpDiags *diags);

/* findings.c */

/* The ways in which one claim or rule fails. Set `subject`, and zero the rest. */
typedef struct {
    SpSubject *subject;
    SpSet violated, unknown;
    SpDiags diags;
    SP_VEC(struct SpFindingReach) reaches; /* in step with diags */
    SpMap by_wording;
    SpFaults warnings;
} SpFindings;

/* Where in a class's text a finding is: token positions, the one to blame first. */
typedef struct {
    size_t class_index;
    const uint32_t *positions;
    size_t count; /* 0: the entry point */
} SpTrail;

/* The assignments of a channel, or else the output's declaration. */
SpTrail sp_channel_trail(const SpSubject *subject, size_t class_index, uint32_t slot,
                         unsigned channel);
/* Where the position stands for the first permutation of `when`, a part of that class. */
SpPlace sp_member_place(const SpSubject *subject, size_t class_index, uint32_t position,
                        SpSet when);
/* Returns the finding, for notes to be added with &findings->diags; or NULL if it is not new. */
SpDiag *sp_find_at(SpFindings *findings, SpVerdict verdict, SpSet when, SpPlace place,
                   const char *message);
/* `note` may be NULL. */
void sp_find(SpFindings *findings, SpVerdict verdict, SpSet when, SpTrail trail,
             const char *message, const char *note);
/* All but the words and the verdict. */
SpCheckResult sp_start_result(const SpSubject *subject, const SpClaimPlan *claim);
void sp_note_derived(SpFamily *family, SpCondition condition, SpArena *arena, SpStrings *derived);
/* Fails a claim whose `given` no pixel meets. The sets are where one does, and where one may. */
void sp_judge_reach(SpFindings *findings, const SpClaimPlan *claim, SpCheckResult *result,
                    SpSet reached, SpSet perhaps_reached);
/* Completes a result that has its names and `checked`, adds it to the subject, reports its
 * failures, and frees the findings. `place` is that of the claim. */
void sp_conclude(SpFindings *findings, SpCheckResult result, SpPlace place, SpDiags *diags);
void sp_findings_free(SpFindings *findings);

/* rivals.c */

/* Gives the wording an obstacle if, in `within`, the root is both a local and a uniform. */
void sp_find_rivals(const SpTypedFamily *typed, SpSet within, const char *root, SpWording *wording);
/* Adds the obstacles of the claim's wordings. `words` say what it claims. */
void sp_find_obstacles(SpFindings *findings, const SpClaimPlan *claim, const char *words);

/* precision.c */

void sp_warn_of_lost_numbers(SpFindings *findings, const SpCase *case_, unsigned channel);

/* reads.c */

/* The first place that reads from the texture; failing that, the last that names it. */
SpPlace sp_read_place(const SpSubject *reader, const SpCase *case_, SpSet when,
                      const char *texture);

/* words.c */

/* "GBufferD.rg" for the channels of a mask, or the bare name for all those of the format. */
const char *sp_channels_name(SpArena *arena, const SpPlacement *placement, unsigned mask);
/* The channels of `mask` that one sentence can describe together with its first. */
unsigned sp_channels_alike(const SpSlotFacts *slot, unsigned mask);
/* "GBufferD.rg is never written", for channels that are alike. */
const char *sp_channels_state(SpArena *arena, const SpPlacement *placement, const SpSlotFacts *slot,
                              unsigned mask);
const char *sp_contract_words(SpArena *arena, const SpContract *contract);
/* What the contract wants of the channels of a mask: "GBuffer.CustomData.a". */
const char *sp_contract_expectation(SpArena *arena, const SpContract *contract,
                                    const SpFormat *format, unsigned mask);

static inline unsigned sp_first_channel(unsigned mask)
{
    return (unsigned)__builtin_ctz(mask);
}

/* Each of these adds results to the subject, and their failures to the checker's diagnostics. */
void sp_judge_contract(SpSubject *subject, const SpClaimPlan *claim, SpDiags *diags);
void sp_judge_read(SpChecker *checker, SpSubject *reader, const SpClaimPlan *claim);
void sp_judge_round_trip(SpChecker *checker, SpSubject *reader, const SpClaimPlan *claim);
void sp_judge_layout(SpSubject *subject, SpDiags *diags);
/* Fills the subject's contents. */
void sp_list_contents(SpSubject *subject);

#endif

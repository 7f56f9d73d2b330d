/* What the parts of `lint` share. */
#ifndef SHADERPERM_LINT_LINTER_H
#define SHADERPERM_LINT_LINTER_H

#include "driver/driver.h"
#include "lint/comments.h"
#include "lint/lint.h"
#include "lint/nearest.h"
#include "pp/history.h"

#include <string.h>

/* What all the manifest's shaders show together. A header that they share is judged by this. */
typedef struct {
    SpMap defined;      /* by name: the manifest or a #define gives it, taken or not */
    SpNameIndex names;  /* the same, for suggestions */
    SpMap optional;     /* by name: a header asks whether it is defined */
    SpMap test_counts;  /* by name: the written tests that hold it */
    SpMap taken;        /* by line: some valid permutation takes the branch */
    SpMap axis_stages;  /* by an axis's name: a bit for each stage in which a shader reads it */
    SpMap source_files; /* by path: it is some shader's "source" */
    SpMap lines_seen;
    SpComments comments;
} SpEvidence;

typedef struct {
    const SpLintOptions *options;
    SpSources *sources;
    SpDiags *diags;
    SpEvidence evidence;
    SpMap told;    /* findings that another shader need not repeat */
    SpMap nearest; /* by unknown name: 1 + the atom of its suggestion */
    SpMap feeders; /* by stem and by source: 1 + the index of the one that could feed a pixel shader
                    */
    SpJson manifest;
    SpDriver *driver; /* NULL without --compile */
} SpLinter;

/* The work on one shader. */
typedef struct {
    SpLinter *linter;
    SpFamily *family;
    SpSpace *space;
    SpHistory history;
    SpSet judged; /* valid, and read to the end: after a missing header every name is unknown */
    SpMap setting_stems; /* the first two words of each of the manifest's defines */
    SpFaults findings;
    SpLinted *summary;
} SpLintJob;

typedef struct {
    SpLintRule rule;
    SpPlace place;
    SpAtom macro; /* or 0 */
    SpSet when;
    bool looks_deliberate;
    bool is_shared; /* it is a fact about the file, so the first shader to meet it tells it */
} SpFinding;

/* lint.c */

/* Returns the new diagnostic, to which notes may be added with &job->findings.diags; or NULL. */
SpDiag *sp_lint_report(SpLintJob *job, SpFinding finding, const char *format, ...) SP_PRINTF(3, 4);

static inline const char *sp_lint_text(const SpLintJob *job, SpAtom atom)
{
    return sp_atom_text(job->family->atoms, atom);
}

static inline SpPlace sp_lint_place(const SpLintJob *job, const SpToken *token)
{
    return sp_token_place(job->family->atoms, token);
}

/* evidence.c */

/* A shader that cannot be opened adds nothing, and is reported only if it is selected. */
void sp_evidence_gather(SpEvidence *evidence, const SpManifest *manifest, SpSources *sources);
void sp_evidence_free(SpEvidence *evidence);
/* Sets is_read[axis] where a valid permutation reads the axis, other than to give it a default. */
void sp_find_read_axes(const SpHistory *history, bool *is_read);

/* interface.c */

void sp_lint_index_feeders(SpLinter *linter, const SpManifest *manifest);

/* The rules. */

void sp_lint_unknown_macros(SpLintJob *job);
void sp_lint_dead_branches(SpLintJob *job);
void sp_lint_unused_axes(SpLintJob *job);
void sp_lint_overridden_axes(SpLintJob *job);
void sp_lint_early_uses(SpLintJob *job);
void sp_lint_constant_ifdefs(SpLintJob *job);
void sp_lint_redefinitions(SpLintJob *job);
void sp_lint_include_case(SpLintJob *job);
void sp_lint_interface(SpLintJob *job);
void sp_lint_types(SpLintJob *job);
void sp_lint_compile(SpLintJob *job);

#endif

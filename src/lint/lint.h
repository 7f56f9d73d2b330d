/* Faults of a whole family that no single compile shows. docs/lint.md describes the rules. */
#ifndef SHADERPERM_LINT_LINT_H
#define SHADERPERM_LINT_LINT_H

#include "driver/selection.h"
#include "jobs/compiler.h"

typedef enum {
    SP_LINT_UNKNOWN_MACRO,
    SP_LINT_DEAD_BRANCH,
    SP_LINT_UNUSED_AXIS,
    SP_LINT_OVERRIDDEN_AXIS,
    SP_LINT_USED_BEFORE_DEFINED,
    SP_LINT_IFDEF_ALWAYS_DEFINED,
    SP_LINT_CONFLICTING_REDEFINITION,
    SP_LINT_INCLUDE_CASE,
    SP_LINT_INTERFACE_MISMATCH,
    SP_LINT_TYPE_ERROR,
    SP_LINT_COMPILE,
    SP_LINT_RULE_COUNT,
} SpLintRule;

typedef struct {
    const char *name, *description;
} SpLintRuleInfo;

extern const SpLintRuleInfo sp_lint_rules[SP_LINT_RULE_COUNT];

typedef struct {
    SpSelection selection;              /* narrows the findings, never the evidence */
    bool is_strict;                     /* also report what looks deliberate */
    const SpCompilerOptions *compiling; /* NULL: nothing is compiled */
} SpLintOptions;

typedef struct {
    const SpShader *shader;
    uint64_t permutations;
    size_t compiled;                         /* unstripped permutations */
    size_t excused;                          /* findings that only is_strict reports */
    const char *skipped[SP_LINT_RULE_COUNT]; /* static text: why a rule did not run, or NULL */
} SpLinted;
typedef SP_VEC(SpLinted) SpLintSummary;

/* Appends the findings to `diags`, as errors that have a `rule`; faults of preprocessing and setup
 * errors have none. Appends each selected shader to `summary`, which the caller frees. */
void sp_lint(const SpManifest *manifest, const SpLintOptions *options, SpLintSummary *summary,
             SpDiags *diags);

#endif

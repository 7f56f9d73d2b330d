/* What `lint` learns from comments, which the lexer drops. */
#ifndef SHADERPERM_LINT_COMMENTS_H
#define SHADERPERM_LINT_COMMENTS_H

#include "lint/lint.h"

/* A zeroed one is empty. */
typedef struct {
    SpMap files_read;
    SpMap ignored;      /* by path and line, 0 for the whole file: a bit for each rule */
    SpMap switched_off; /* by the hash of a name whose #define is commented out */
    SpDiags warnings;   /* about names that are no rule's */
} SpComments;

/* Reads the file, unless that was done before. */
void sp_comments_read(SpComments *comments, const char *path);
bool sp_comments_ignore(const SpComments *comments, SpPlace place, SpLintRule rule);
void sp_comments_free(SpComments *comments);

/* A bit for the rule of that name, or all bits for "all". Otherwise 0, after a diagnostic. */
unsigned sp_lint_rule_bits(const char *name, SpSeverity severity, SpPlace place, SpDiags *diags);

#endif

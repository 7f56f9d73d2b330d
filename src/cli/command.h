/* Commands and their flags, as data. src/cli/cmd_NAME.c defines sp_command_NAME, and no more is
 * needed to add one. */
#ifndef SHADERPERM_CLI_COMMAND_H
#define SHADERPERM_CLI_COMMAND_H

#include "base/buf.h"
#include "base/diag.h"

#include <stdbool.h>

typedef struct SpCall SpCall;

/* A group of flags is an array that ends in a zeroed one. */
typedef struct {
    const char *name;  /* "--output", or "-D"; what code asks for it by */
    const char *alias; /* "-o", or NULL */
    const char *value; /* its name in the help, or NULL if the flag takes none */
    const char *help;
    bool repeats;    /* every use counts; otherwise the last one does */
    bool reproduces; /* it can change a compile's outcome, so "reproduce:" lines repeat it */
} SpFlag;

typedef struct {
    const char *purpose;
    const char *arguments; /* what follows "shaderperm NAME" */
} SpExample;

typedef struct {
    const char *name;
    const char *summary;     /* one short line, in lower case */
    const char *usage;       /* what follows the name: "MANIFEST -o DIR" */
    const char *description; /* a paragraph; the help wraps it */
    const char *operands[4]; /* names; those in [brackets] may be left out, a last "X..." repeats */
    const SpFlag *flags[16]; /* groups */
    SpExample examples[6];   /* the program's own help shows the first */
    /* Reports through call->diags, which also decide the exit status. */
    void (*run)(SpCall *call);
} SpCommand;

extern const SpFlag sp_selection_flags[]; /* --shader, --only */
extern const SpFlag sp_picking_flags[];   /* -D, -U */
extern const SpFlag sp_part_flags[];      /* --sample, --used */
extern const SpFlag sp_compiling_flags[]; /* -j, the limits, --no-strip */
extern const SpFlag sp_json_flags[];      /* --json */
extern const SpFlag sp_ci_flags[];        /* --junit, --sarif; see sp_call_add_test */
extern const SpFlag sp_common_flags[];    /* --diagnostics-format; no command need list these */

extern const SpCommand *const sp_commands[]; /* ends in NULL */

/* Fills the call's flags and operands from the words after the command's name. It reads on after a
 * mistake, which is a setup error, so that --json and --help are seen wherever they stand. */
void sp_parse_arguments(SpCall *call, char *const *words, size_t count);

/* These append a page of help. `commands` ends in NULL. */
void sp_program_help(const SpCommand *const *commands, SpBuf *out);
void sp_command_help(const SpCommand *command, SpBuf *out);

#endif

/* One run of a command: what was asked, and what comes of it. */
#ifndef SHADERPERM_CLI_CALL_H
#define SHADERPERM_CLI_CALL_H

#include "cli/command.h"
#include "driver/selection.h"
#include "export/verdicts.h"
#include "jobs/compiler.h"

#include <cjson/cJSON.h>

typedef struct {
    const SpFlag *flag;
    const char *value; /* "" if the flag takes none */
} SpGivenFlag;

struct SpCall {
    const SpCommand *command; /* NULL until one is recognised */
    SpArena *arena;           /* lives as long as the call */
    SpStrings operands;
    SP_VEC(SpGivenFlag) flags; /* in the order given */
    bool wants_help, wants_json, wants_msvc;

    SpManifest *manifest; /* set by sp_call_manifest */
    SpDiags diags;
    size_t printed_diag_count;
    int status;            /* a command may raise it where it has no diagnostic to add */
    bool hides_conditions; /* the call is about one permutation, so diagnostics need not name it */
    bool omits_reproduction; /* its findings are about whole families, and need no picks */
    bool output_is_lost;     /* a write to standard output failed */
    bool refuses_outputs;    /* one of them would destroy an input, so none is written */
    SP_VEC(SpTestCase) tests;

    /* With --json this object is printed at the end, with "errors" and "warnings" added. */
    cJSON *json;
    /* Set by a command that has itself streamed the document's start, `{"key": value,`. */
    bool json_is_open;
};

/* The flag's last value, or NULL if it was not given. Lives as long as the call. */
const char *sp_flag(const SpCall *call, const char *name);
/* Appends each of the flag's values. */
void sp_flag_values(const SpCall *call, const char *name, SpStrings *values);
/* The same as sp_flag, but its absence is a setup error. */
const char *sp_flag_required(SpCall *call, const char *name, const char *what);
/* A whole number from 1 to `most`; `otherwise` if the flag is absent, or after a setup error. */
uint64_t sp_flag_count(SpCall *call, const char *name, uint64_t most, uint64_t otherwise);
/* The index in `choices` of a flag's `value`; 0 after a setup error. */
size_t sp_flag_choice(SpCall *call, const char *name, const char *value, const char *const *choices,
                      size_t choice_count);

/* Each of these reads groups of flags; a bad value is a setup error, so ask sp_call_failed next.
 * Results live as long as the call. */
/* -D and -U, the last word on each macro. -U gives a NULL text. */
const SpDefine *sp_call_defines(SpCall *call, size_t *count);
/* The selection, picking and part flags, as far as the command has them. */
SpSelection sp_call_selection(SpCall *call);
/* The compiling flags. Progress is drawn if standard error is a terminal. */
SpCompilerOptions sp_call_compiler_options(SpCall *call);
SpSliceOptions sp_call_slice_options(SpCall *call);
/* A bit for each SpTarget that --target names; all of them without it. */
unsigned sp_call_targets(SpCall *call);
/* The same for a command that also takes dxil and hlsl. 0 without the flag. */
unsigned sp_call_build_targets(SpCall *call);

/* Loads the manifest that the first operand names. NULL after a setup error, also an earlier one.
 */
const SpManifest *sp_call_manifest(SpCall *call);
/* Calls `visit` on the family of each selected shader, until a setup error. Each is freed after. */
void sp_call_each_family(SpCall *call, const SpSelection *selection,
                         void (*visit)(SpCall *call, SpFamily *family, void *context),
                         void *context);

/* Adds the files that the arguments name to the inputs, then guards the outputs. */
void sp_call_name_inputs(SpCall *call);
/* A setup error if a flag would have an input overwritten. With a manifest, that is any file of any
 * of its shaders. */
void sp_call_guard_outputs(SpCall *call);
/* Writes a file that the user asked for, unless it is an input. False after a setup error. */
bool sp_call_save(SpCall *call, const char *path, const SpBuf *content);

/* Adds a setup error about the call itself. */
SpDiag *sp_call_error(SpCall *call, const char *format, ...) SP_PRINTF(2, 3);
/* Whether there has been a setup error. */
bool sp_call_failed(const SpCall *call);
/* The exit status so far. */
int sp_call_status(const SpCall *call);

/* Names something that was checked, so that --junit shows it also when it passes. Copies the
 * strings. */
void sp_call_add_test(SpCall *call, SpTestCase test);
/* Writes the files of --junit and --sarif. The end of the call does this. */
void sp_call_write_verdicts(SpCall *call);
void sp_call_free(SpCall *call);

#endif

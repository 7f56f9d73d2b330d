/* All that reaches standard output and standard error. */
#ifndef SHADERPERM_CLI_PRINT_H
#define SHADERPERM_CLI_PRINT_H

#include "cli/call.h"
#include "os/os.h"

/* Writes to standard output, unbuffered. False once a write has failed; that is a setup error
 * unless the reader merely left. */
bool sp_print(SpCall *call, const SpBuf *text);
/* Prints a line of information on standard error, after the diagnostics so far. */
void sp_print_remark(SpCall *call, const char *format, ...) SP_PRINTF(2, 3);
/* Prints the diagnostics that have not been printed yet. The end of the call does this too. */
void sp_print_diags(SpCall *call);

/* Appends text that came from users, with what could steer a terminal written as \xNN. */
void sp_add_printable(SpBuf *out, const char *text);
/* Appends "1 permutation" or "4,800 permutations". */
void sp_add_quantity(SpBuf *out, uint64_t count, const char *noun);
/* Appends "when CONDITION  (96 of 1,440 permutations)", or "always" and the counts. */
void sp_add_condition(SpBuf *out, const char *condition, uint64_t count, uint64_t total);
/* The same for a diagnostic that has a condition; that of a sample is only "seen when". */
void sp_add_finding_condition(SpBuf *out, const SpDiag *diag);

/* Whether the descriptor is a terminal that understands escape sequences. */
bool sp_is_terminal(SpOsFile stream);
bool sp_wants_colour(SpOsFile stream);

#endif

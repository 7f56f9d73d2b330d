/* How `golden` and `diff` show a comparison. */
#ifndef SHADERPERM_CLI_DIFFERENCES_H
#define SHADERPERM_CLI_DIFFERENCES_H

#include "cli/call.h"
#include "diff/sources.h"

extern const SpFlag sp_comparing_flags[]; /* --target, --full */

SpCompareOptions sp_call_compare_options(SpCall *call);
/* Adds the counts and the changes to call->json. A zeroed comparison gives their empty forms. */
void sp_differences_document(SpCall *call, const SpComparison *comparison);
/* Appends the changes of one shader, or of all for NULL. */
void sp_differences_text(SpCall *call, const SpComparison *comparison, const char *shader,
                         bool coloured, SpBuf *out);
/* Prints them all, unless the call wants JSON. Returns whether there are any. */
bool sp_differences_print(SpCall *call, const SpComparison *comparison);
/* Documents and prints a comparison of sources. Returns whether they differ. */
bool sp_source_differences_show(SpCall *call, const SpSourceComparison *comparison);

#endif

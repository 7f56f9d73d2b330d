/* The JSON document of --json. */
#ifndef SHADERPERM_CLI_DOCUMENT_H
#define SHADERPERM_CLI_DOCUMENT_H

#include "cli/call.h"

/* Each returns a new item, which the caller attaches or deletes. */
/* An axis value: a number if it is written as a plain one, or else a string. */
cJSON *sp_document_value(const char *text);
/* An object from macro to value. */
cJSON *sp_document_defines(const SpDefine *defines, size_t count);
/* What is unknown, or does not apply, is null. */
cJSON *sp_document_diag(SpCall *call, const SpDiag *diag);

/* Adds the call's diagnostics to call->json, and prints it. */
void sp_document_print(SpCall *call);

#endif

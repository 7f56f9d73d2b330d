/* What `explain` was asked, and its answer so far, as text and as JSON. */
#ifndef SHADERPERM_CLI_QUESTION_H
#define SHADERPERM_CLI_QUESTION_H

#include "base/json.h"
#include "cli/print.h"
#include "explain/explain.h"

typedef struct {
    SpCall *call;
    const char *subject; /* a macro, or a file if `line` is set */
    uint32_t line;
    bool is_one_permutation;

    SpFamily *family; /* the one at hand, and what is said of it */
    SpExplainer *explainer;
    SpBuf text;

    SpBuf out;
    SpMap said; /* from a text to 1 + the index of the first shader that gave it */
    size_t answered;
    const char *nearest;
} SpExplainRequest;

/* Each answers for the family at hand, and leaves `text` empty if that has nothing to say. */
void sp_answer_macro(SpExplainRequest *question);
void sp_answer_line(SpExplainRequest *question);
void sp_answer_axes(SpExplainRequest *question);

/* Adds an object that names the shader to a list of the call's JSON. */
cJSON *sp_answer_entry(SpExplainRequest *question, const char *list);
/* These add keys to such an object. */
void sp_record_set(const SpExplainRequest *question, cJSON *entry, SpSet set);
void sp_record_place(cJSON *entry, SpPlace place);
void sp_record_guards(const SpExplainRequest *question, cJSON *entry, const SpGuard *guards,
                      size_t count);

/* These append to `text`, up to the end of a line. */
void sp_say_set(SpExplainRequest *question, SpSet set);
void sp_say_line(SpExplainRequest *question, int indent, const char *before, const char *text,
                 SpPlace place);
void sp_say_guards(SpExplainRequest *question, int indent, const SpGuard *guards, size_t count);

#endif

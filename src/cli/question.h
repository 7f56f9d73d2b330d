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
} SpQuestion;

/* Each answers for the family at hand, and leaves `text` empty if that has nothing to say. */
void sp_answer_macro(SpQuestion *question);
void sp_answer_line(SpQuestion *question);
void sp_answer_axes(SpQuestion *question);

/* Adds an object that names the shader to a list of the call's JSON. */
cJSON *sp_answer_entry(SpQuestion *question, const char *list);
/* These add keys to such an object. */
void sp_record_set(const SpQuestion *question, cJSON *entry, SpSet set);
void sp_record_place(cJSON *entry, SpPlace place);
void sp_record_guards(const SpQuestion *question, cJSON *entry, const SpGuard *guards,
                      size_t count);

/* These append to `text`, up to the end of a line. */
void sp_say_set(SpQuestion *question, SpSet set);
void sp_say_line(SpQuestion *question, int indent, const char *before, const char *text,
                 SpPlace place);
void sp_say_guards(SpQuestion *question, int indent, const SpGuard *guards, size_t count);

#endif

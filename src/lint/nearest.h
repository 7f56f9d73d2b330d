/* The nearest of many names, for each of many misspelt ones. */
#ifndef SHADERPERM_LINT_NEAREST_H
#define SHADERPERM_LINT_NEAREST_H

#include "base/text.h"
#include "base/vec.h"

/* A suggestion within so many edits is always found. */
enum { SP_SURE_EDITS = 2 };

/* Zero it and add the names, which it borrows, before the first search. Then free the list. */
typedef struct {
    SpStrings names;
    bool is_sorted;
    size_t work; /* of the searches beyond SP_SURE_EDITS */
} SpNameIndex;

/* As sp_suggest with each of the names. After much work it no longer looks far afield. */
void sp_suggest_nearest(SpNameIndex *index, SpSuggestion *suggestion);

#endif

/* A file as it is written, the branches that no permutation takes included. */
#ifndef SHADERPERM_PP_LINES_H
#define SHADERPERM_PP_LINES_H

#include "pp/family.h"

/* A directive, or the text between two. The tokens live as long as the sources, and have no set. */
typedef struct {
    const char *directive; /* "define", "if" and so on; "" for text */
    const SpToken *head;   /* the directive's name, or the first token of text */
    const SpToken *operands;
    uint32_t operand_count;
} SpWrittenLine;
typedef SP_VEC(SpWrittenLine) SpWrittenLines;

/* Appends the lines of one of family->files, in order. */
void sp_family_written_lines(const SpFamily *family, const char *path, SpWrittenLines *out);

#endif

/* What an engine sees of a module. It is read from SPIR-V text, which is all that golden files
 * have. */
#ifndef SHADERPERM_DIFF_INTERFACE_H
#define SHADERPERM_DIFF_INTERFACE_H

#include "base/vec.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    SpStrings changes; /* lines, each with its newline; the caller frees the vector */
    int64_t old_instructions, new_instructions;
} SpInterfaceDiff;

/* Fills a zeroed diff, whose strings live in the arena. False if either text is no module. */
bool sp_interface_diff(const char *before, const char *after, SpArena *arena,
                       SpInterfaceDiff *diff);

#endif

/* A ShaderMake config, expanded into its permutations. */
#ifndef SHADERPERM_IMPORT_SHADERMAKE_CONFIG_H
#define SHADERPERM_IMPORT_SHADERMAKE_CONFIG_H

#include "import/draft.h"

/* Its strings live in the draft's arena. */
typedef struct {
    SpPlace place;
    const char *source, *profile, *entry;
    const char *folder, *suffix;  /* -o, or NULL; -s, or "" */
    const char *model;            /* -m, or NULL */
    const char *dxc_arguments[2]; /* for SPIR-V and for DXIL: words, or "" */
    const SpDefine *defines;
    size_t define_count;
} SpShaderMakeJob;
typedef SP_VEC(SpShaderMakeJob) SpShaderMakeJobs;

/* Splits at spaces outside double quotes, and drops the quotes. The caller frees the list. */
SpStrings sp_shadermake_words(SpArena *arena, const char *line);
/* True for MAJOR_MINOR. */
bool sp_shadermake_is_model(const char *text);
/* Changes the text. Stops at the first error. */
void sp_shadermake_read(SpDraft *draft, char *text, SpShaderMakeJobs *jobs);

#endif

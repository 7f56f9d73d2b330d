/* What the pragmas of one Unity program declare. */
#ifndef SHADERPERM_IMPORT_UNITY_KEYWORDS_H
#define SHADERPERM_IMPORT_UNITY_KEYWORDS_H

#include "import/draft.h"

typedef struct {
    SpStrings keywords; /* NULL for the variant without any */
    unsigned stages;    /* a bit for each SpStage */
    SpPlace place;
} SpKeywordSet;

/* `#pragma target 4.5 KEYWORD` */
typedef struct {
    const char *keyword;
    int target;
} SpKeywordTarget;

typedef struct {
    const char *name;
    const char *macros; /* the rest of its pragma: NAME or NAME=VALUE, with spaces between */
    SpPlace place;
} SpKernel;

/* Zero it, and set `draft`. Its strings live in the draft's arena. */
typedef struct {
    SpDraft *draft;
    const char *entries[SP_STAGE_COUNT];
    int target; /* 45 for `#pragma target 4.5`; 0 if there is none */
    SP_VEC(SpKeywordTarget) keyword_targets;
    SP_VEC(SpKernel) kernels;
    bool is_surface_shader, is_instanced;
    SpStrings instancing_options, only_renderers, excluded_renderers;
    SP_VEC(SpKeywordSet) sets;
    SpStrings dynamic, skipped;
    SpStrings unknown_shortcuts;
} SpUnityProgram;

typedef SP_VEC(SpAxis) SpAxes;

/* `line` is a whole pragma, with single spaces. */
void sp_unity_read_pragma(SpUnityProgram *program, const char *line, SpPlace place);
/* What follows an instancing option that is given, such as "maxcount:"; otherwise NULL. */
const char *sp_unity_instancing_option(const SpUnityProgram *program, const char *option);
/* Appends the axes of one stage, and gives their `require` or NULL. Returns why the stage cannot be
 * imported, or NULL. */
const char *sp_unity_axes(const SpUnityProgram *program, SpStage stage, SpAxes *axes,
                          const char **requirement);
/* Appends each declared keyword once. */
void sp_unity_keywords(const SpUnityProgram *program, SpStrings *keywords);
void sp_unity_program_free(SpUnityProgram *program);

bool sp_strings_hold(const SpStrings *strings, const char *text);
void sp_strings_add_once(SpStrings *strings, const char *text);

#endif

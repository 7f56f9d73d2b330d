/* A manifest that is being written. */
#ifndef SHADERPERM_IMPORT_DRAFT_H
#define SHADERPERM_IMPORT_DRAFT_H

#include "base/json.h"
#include "import/import.h"

typedef struct {
    const SpImportOptions *options;
    SpDiags *diags;
    SpArena *arena;
    cJSON *root, *shaders;
    SpMap names;
    SP_VEC(bool) has_fixed_half; /* for each shader: the project has said how wide `half` is */
} SpDraft;

typedef SP_VEC(SpDefine) SpDraftDefines;

SpDraft sp_draft_new(const SpImportOptions *options, SpDiags *diags);
/* Frees the draft and returns its manifest, with the shaders last; or NULL after any error. */
cJSON *sp_draft_finish(SpDraft *draft);

/* Adds the hlsl_version and native_16_bit_types that the sources need. Finishing does this. */
void sp_draft_language(SpDraft *draft);

/* Reads the file that is imported. The text lives in the arena; NULL after an error. */
char *sp_draft_read(SpDraft *draft);
/* `path` as the manifest must spell it. */
const char *sp_draft_path(SpDraft *draft, const char *path);
/* Adds a shader with a legal, unique name that is close to `name`. */
cJSON *sp_draft_shader(SpDraft *draft, const char *name, const char *source, const char *entry,
                       SpStage stage);
/* These add nothing for an empty list. A later define replaces an earlier one of its name. */
void sp_draft_include_dirs(SpDraft *draft, const SpStrings *folders);
void sp_draft_defines(cJSON *parent, const SpDefine *defines, size_t count);
void sp_draft_axes(cJSON *shader, const SpAxis *axes, size_t count);

/* The text that the last -D of the macro gives it, or NULL. */
const char *sp_draft_given(const SpImportOptions *options, const char *macro);
/* Appends the macros of -D, each with a text. */
void sp_draft_add_given(const SpImportOptions *options, SpDraftDefines *defines);

/* A space over axes that are no one_of, for sp_draft_condition. The caller frees it. */
SpSpace *sp_draft_space(SpDraft *draft, const SpAxis *axes, size_t count);
/* A `require` for the set, which holds whatever the source defines. NULL if none is needed, and
 * after an error at `place`. */
const char *sp_draft_condition(SpDraft *draft, SpSpace *space, SpSet set, SpPlace place);

#endif

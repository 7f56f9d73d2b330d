/* What Unity's own compiler supplies for the platform and for a program's pragmas. */
#ifndef SHADERPERM_IMPORT_UNITY_PLATFORM_H
#define SHADERPERM_IMPORT_UNITY_PLATFORM_H

#include "import/unity_keywords.h"

/* Appends the macros of every shader, those of -D last. */
void sp_unity_platform_defines(const SpImportOptions *options, SpDraftDefines *defines);
/* The platform, as `only_renderers` spells it. The name lives in the arena. */
const char *sp_unity_renderer(const SpDraft *draft);
/* Appends SHADER_TARGET and the macros of the instancing options, unless -D gives them. */
void sp_unity_program_defines(const SpUnityProgram *program, SpDraftDefines *defines);

#endif

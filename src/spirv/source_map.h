/* Where a job's tokens stand in the user's files, for debug information. */
#ifndef SHADERPERM_SPIRV_SOURCE_MAP_H
#define SHADERPERM_SPIRV_SOURCE_MAP_H

#include "spirv/module.h"

typedef struct {
    const char *path; /* from the manifest's folder */
    const char *text; /* UTF-8; "" if there is no such file */
} SpMappedFile;

typedef struct {
    uint32_t file, line;
} SpMappedToken;

typedef struct {
    SP_VEC(SpMappedFile) files; /* the first is the shader's source */
    SP_VEC(SpMappedToken) tokens;
} SpSourceMap;

void sp_source_map_write(const SpSourceMap *map, SpBuf *bytes);
/* Borrows the bytes. Damaged ones give a map of one empty file. The caller frees the result. */
SpSourceMap sp_source_map_read(SpBytes bytes);
void sp_source_map_free(SpSourceMap *map);

/* Turns every line of the module, which is a token's position, into a line of a file, and embeds
 * the files. The module must then be written as canonical. */
void sp_attach_sources(SpModule *module, const SpSourceMap *map);

#endif

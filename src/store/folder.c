#include "store/folder.h"

#include "base/file.h"
#include "store/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char *const extensions[SP_STORED_KIND_COUNT] = {
    [SP_TARGET_SPIRV] = "spv", [SP_TARGET_GLSL] = "glsl", [SP_TARGET_MSL] = "metal",
    [SP_TARGET_DXIL] = "dxil", [SP_TARGET_HLSL] = "hlsl", [SP_STORED_REFLECTION] = "json",
};

const char *sp_stored_kind_name(SpStoredKind kind)
{
    return kind < SP_TARGET_COUNT ? sp_target_names[kind] : "reflection";
}

SpStoredName sp_stored_name(SpStoredKind kind, SpHash content)
{
    SpStoredName name;
    snprintf(name.text, sizeof name.text, "%s/%s.%s", sp_stored_kind_name(kind),
             sp_hash_hex(content).text, extensions[kind]);
    return name;
}

bool sp_stored_hash(SpStoredKind kind, const char *name, SpHash *content)
{
    return sp_parse_hash(sp_path_name(name), content) &&
           strcmp(name, sp_stored_name(kind, *content).text) == 0;
}

const char *sp_folder_get(const char *folder, SpStoredKind kind, SpHash hash, SpBuf *content,
                          SpArena *arena, SpDiags *diags)
{
    SpPlace place = {.file = sp_path_join(arena, folder, sp_stored_name(kind, hash).text)};
    if (!sp_read_file(place.file, SP_MAX_STORED_SIZE, content))
        sp_diag(diags, SP_SETUP_ERROR, place, "cannot read this file of the build: %s; build again",
                sp_file_error(errno));
    else if (!sp_hash_equal(hash, sp_hash(content->data, content->size)))
        sp_diag(diags, SP_SETUP_ERROR, place, "this file is damaged or was edited; build again");
    else
        return place.file;
    return NULL;
}

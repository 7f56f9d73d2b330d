#include "cli/source_flags.h"

#include <string.h>

const SpMount *sp_call_mounts(SpCall *call, size_t *count)
{
    SpStrings given = {0};
    sp_flag_values(call, "--mount", &given);
    SpMount *mounts = SP_NEW(call->arena, SpMount, given.count);
    *count = 0;
    SP_EACH (mount, given) {
        size_t length = strcspn(*mount, "=");
        const char *folder = *mount + length;
        while (length && (*mount)[length - 1] == '/')
            length--;
        if (length && *folder)
            mounts[(*count)++] = (SpMount){sp_arena_copy(call->arena, *mount, length), folder + 1};
        else
            sp_call_error(call, "--mount takes PREFIX=DIR, such as /Engine=Shaders, not '%s'",
                          *mount);
    }
    SP_VEC_FREE(given);
    return mounts;
}

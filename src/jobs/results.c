#include "jobs/results.h"

#include "jobs/wire.h"
#include "version.h"

#include <string.h>

void sp_add_toolchain(SpBuf *out)
{
    sp_buf_printf(out, "shaderperm " SP_VERSION " (" SP_SOURCE_ID "), %s",
                  sp_job_library_versions());
}

SpJobKey sp_job_key(SpHash source, const char *question, unsigned artifacts)
{
    SpBuf toolchain = {0};
    sp_add_toolchain(&toolchain);
    SpHash work = sp_hash_field(source, "toolchain", toolchain.data, toolchain.size);
    sp_buf_free(&toolchain);
    if (question)
        work = sp_hash_field(work, "question", question, strlen(question));
    return (SpJobKey){work, artifacts};
}

SpHash sp_job_key_hash(SpJobKey key)
{
    return sp_hash_field(key.work, "artifacts", &key.artifacts, sizeof key.artifacts);
}

bool sp_result_may_be_kept(const SpResult *result)
{
    return sp_diags_status(&result->messages) != SP_SETUP_ERROR;
}

static bool load(SpCache *cache, SpJobKey key, SpBuf *scratch, SpResult *result)
{
    return sp_cache_get(cache, sp_job_key_hash(key), scratch) && sp_result_decode(scratch, result);
}

/* A message may be about a target that is not wanted now, so only a silent result will do. */
static bool load_wider(SpCache *cache, SpJobKey wider, unsigned wanted, SpBuf *scratch,
                       SpResult *result)
{
    if (!load(cache, wider, scratch, result) || result->messages.count)
        return false;
    for (SpArtifact artifact = 0; artifact < SP_ARTIFACT_COUNT; artifact++)
        if (!(wanted >> artifact & 1))
            sp_buf_free(&result->artifacts[artifact]);
    return true;
}

bool sp_result_find(SpCache *cache, SpJobKey key, SpBuf *scratch, SpResult *result)
{
    if (load(cache, key, scratch, result))
        return true;
    for (unsigned targets = SP_MODULE_TARGETS;; targets--) {
        sp_result_free(result);
        *result = (SpResult){0};
        if (!targets)
            return false;
        SpJobKey wider = {key.work, targets | 1U << SP_ARTIFACT_REFLECTION};
        if (wider.artifacts != key.artifacts && !(key.artifacts & ~wider.artifacts) &&
            load_wider(cache, wider, key.artifacts, scratch, result))
            return true;
    }
}

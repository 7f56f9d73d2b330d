/* From a file of jobs to a file of results, and from there into the cache. */
#include "base/file.h"
#include "base/text.h"
#include "driver/job_files.h"
#include "jobs/job_file.h"
#include "jobs/pool.h"
#include "jobs/results.h"
#include "jobs/wire.h"
#include "store/names.h"

#include <errno.h>
#include <string.h>

static bool may_be_kept(const SpBuf *encoded)
{
    SpResult result = {0};
    bool is_sound = sp_result_decode(encoded, &result) && sp_result_may_be_kept(&result);
    sp_result_free(&result);
    return is_sound;
}

/* Replaces each job with its result, or with nothing if it is lost. False leaves the reason in
 * errno. */
static bool compile_items(SpJobFile *file, SpPool *pool)
{
    for (size_t sent = 0, done = 0; done < file->count;) {
        SpJob job;
        SpOutcome outcome;
        if (sent < file->count && sp_pool_has_room(pool)) {
            errno = EINVAL;
            if (!sp_job_decode(&file->items[sent].bytes, &job) || !sp_pool_submit(pool, &job, sent))
                return false;
            sent++;
            continue;
        }
        if (!sp_pool_collect(pool, &outcome))
            return false;
        SpBuf *bytes = &file->items[outcome.tag].bytes;
        sp_buf_free(bytes);
        if (outcome.end == SP_JOB_FINISHED && may_be_kept(outcome.result))
            sp_buf_add(bytes, outcome.result->data, outcome.result->size);
        done++;
    }
    return true;
}

static void write_results(SpJobFile *file, const char *path, SpDiags *diags)
{
    size_t kept = 0;
    for (size_t i = 0; i < file->count; i++)
        if (file->items[i].bytes.size)
            file->items[kept++] = file->items[i];
    file->count = kept;
    SpBuf content = {0};
    sp_job_file_print(SP_FILE_OF_RESULTS, file, &content);
    if (!sp_write_output(path, content.data, content.size))
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot write '%s': %s", path,
                sp_file_error(errno));
    sp_buf_free(&content);
}

SpRunCounts sp_job_files_run(const char *jobs_path, const char *results_path,
                             const SpWorkerLimits *limits, SpDiags *diags)
{
    SpJobFile file = {0};
    if (!sp_job_file_read(SP_FILE_OF_JOBS, jobs_path, &file, diags))
        return (SpRunCounts){0};
    SpRunCounts counts = {.jobs = file.count};
    SpPool *pool = sp_pool_new(limits);
    if (pool && compile_items(&file, pool))
        write_results(&file, results_path, diags);
    else
        sp_diag(diags, SP_SETUP_ERROR, (SpPlace){.file = jobs_path}, "cannot run these jobs: %s",
                strerror(errno));
    counts.lost = counts.jobs - file.count;
    sp_pool_free(pool);
    sp_job_file_free(&file);
    return counts;
}

static size_t import_file(const char *path, SpCache *cache, SpDiags *diags)
{
    SpJobFile file = {0};
    size_t count = 0;
    sp_job_file_read(SP_FILE_OF_RESULTS, path, &file, diags);
    SP_EACH (item, file)
        count += may_be_kept(&item->bytes) && sp_cache_put(cache, item->key, &item->bytes);
    sp_job_file_free(&file);
    return count;
}

static size_t import_folder(const char *path, SpCache *cache, SpDiags *diags)
{
    SpArena *arena = sp_arena_new();
    SpStrings names = {0};
    sp_list_folder(path, arena, &names);
    SP_SORT(names, sp_compare_strings);
    size_t count = 0;
    SP_EACH (name, names)
        if (sp_ends_with(*name, SP_RESULTS_SUFFIX))
            count += import_file(sp_path_join(arena, path, *name), cache, diags);
    SP_VEC_FREE(names);
    sp_arena_free(arena);
    return count;
}

size_t sp_job_files_import(const SpStrings *paths, const SpCacheOptions *options, SpDiags *diags)
{
    SpCache *cache = sp_cache_open(options);
    size_t count = 0;
    SP_EACH (path, *paths) {
        bool is_folder = sp_os_status(*path).kind == SP_OS_FOLDER;
        count += is_folder ? import_folder(*path, cache, diags) : import_file(*path, cache, diags);
    }
    int error = sp_cache_close(cache);
    if (error)
        sp_diag(diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot write into the cache '%s': %s",
                options->folder, strerror(error));
    return count;
}

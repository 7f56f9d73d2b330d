/* The folder of jobs. Its workflows hold no path but their own files' names, which are hashes, so
 * the folder can be moved and nothing in them needs quoting. */
#include "base/file.h"
#include "base/text.h"
#include "driver/farm.h"
#include "jobs/parcel.h"
#include "jobs/wire.h"
#include "store/names.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MARKER ".shaderperm-jobs"
#define PROGRAM_COPY "shaderperm"

/* A batch is closed early at this size, far below what a reader takes. */
enum { MAX_BATCH_BYTES = 16 << 20, MAX_PROGRAM_SIZE = 1 << 30 };

typedef struct {
    const SpFarmOptions *options;
    SpArena *arena;
    SpDiags *diags;
    SpParcel batch;
    size_t batch_bytes, job_count;
    SP_VEC(SpHash) batches; /* the files so far */
} Farm;

static const char *path_of(const Farm *farm, const char *name)
{
    return sp_arena_printf(farm->arena, "%s/%s", farm->options->folder, name);
}

static bool has_failed(const Farm *farm)
{
    return sp_diags_status(farm->diags) == SP_SETUP_ERROR;
}

/* Frees the content. */
static void save(Farm *farm, const char *name, SpBuf *content)
{
    const char *path = path_of(farm, name);
    if (!has_failed(farm) && !sp_write_file(path, content->data, content->size))
        sp_diag(farm->diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot write '%s': %s", path,
                sp_file_error(errno));
    sp_buf_free(content);
}

static void claim_folder(Farm *farm)
{
    SpStrings names = {0};
    sp_list_folder(farm->options->folder, farm->arena, &names);
    if (names.count && access(path_of(farm, MARKER), F_OK) != 0)
        sp_diag(farm->diags, SP_SETUP_ERROR, (SpPlace){.file = farm->options->folder},
                "this folder holds other files; jobs need one of their own");
    SP_VEC_FREE(names);
    SpBuf text = {0};
    sp_buf_puts(&text, "'shaderperm jobs' wrote this folder, and may rewrite it.\n");
    save(farm, MARKER, &text);
}

static bool needs_program_copy(const Farm *farm)
{
    return farm->batches.count && !farm->options->program;
}

/* A batch is named after its content, so the result of one that is written again still holds. */
static bool is_stale(const Farm *farm, const SpMap *wanted, const char *name)
{
    SpHash hash;
    const char *suffix = sp_parse_hash(name, &hash) ? name + SP_HASH_DIGITS : "";
    if (strcmp(suffix, SP_JOBS_SUFFIX) == 0 || strcmp(suffix, SP_RESULTS_SUFFIX) == 0)
        return !sp_map_get(wanted, hash);
    if (strcmp(name, PROGRAM_COPY) == 0)
        return !needs_program_copy(farm);
    /* Makeflow's log would make it skip or refuse the new rules. */
    return strcmp(name, "Makeflow.makeflowlog") == 0 || strstr(name, SP_PARTIAL_SUFFIX);
}

static void remove_stale_files(Farm *farm)
{
    SpMap wanted = {0};
    SP_EACH (batch, farm->batches)
        sp_map_put(&wanted, *batch, 1);
    SpStrings names = {0};
    sp_list_folder(farm->options->folder, farm->arena, &names);
    SP_EACH (name, names)
        if (is_stale(farm, &wanted, *name))
            unlink(path_of(farm, *name));
    SP_VEC_FREE(names);
    sp_map_free(&wanted);
}

static const char *name_file(const Farm *farm, SpHash batch, const char *suffix)
{
    return sp_arena_printf(farm->arena, "%s%s", sp_hash_hex(batch).text, suffix);
}

static void close_batch(Farm *farm)
{
    if (!farm->batch.count)
        return;
    SpBuf content = {0};
    sp_parcel_print(SP_PARCEL_JOBS, &farm->batch, &content);
    SP_PUSH(farm->batches, sp_hash(content.data, content.size));
    save(farm, name_file(farm, SP_LAST(farm->batches), SP_JOBS_SUFFIX), &content);
    sp_parcel_free(&farm->batch);
    farm->batch_bytes = 0;
}

static void add_job(void *context, SpHash key, const SpJob *job)
{
    Farm *farm = context;
    SpParcelItem item = {.key = key};
    sp_job_encode(job, &item.bytes);
    SP_PUSH(farm->batch, item);
    farm->job_count++;
    farm->batch_bytes += item.bytes.size;
    if (farm->batch.count >= farm->options->batch_size || farm->batch_bytes >= MAX_BATCH_BYTES)
        close_batch(farm);
}

static void copy_program(Farm *farm)
{
    SpBuf program = {0};
    bool is_read = sp_read_file("/proc/self/exe", MAX_PROGRAM_SIZE, &program);
    if (is_read)
        save(farm, PROGRAM_COPY, &program);
    if (!has_failed(farm) && (!is_read || chmod(path_of(farm, PROGRAM_COPY), 0755) != 0))
        sp_diag(farm->diags, SP_SETUP_ERROR, SP_NOWHERE,
                "cannot copy this program: %s; name an installed one with --program",
                sp_file_error(errno));
    sp_buf_free(&program);
}

static void write_workflows(Farm *farm, const SpWorkerLimits *limits)
{
    const char *program = farm->options->program;
    const char *command =
        sp_arena_printf(farm->arena, "%s run-job --time-limit %.3f --memory-limit %zu",
                        program ? program : "./" PROGRAM_COPY, limits->seconds, limits->mebibytes);
    SpBuf ninja = {0}, makeflow = {0};
    sp_buf_printf(&ninja, "rule compile\n  command = %s $in -o $out\n  description = $in\n\n",
                  command);
    /* Without this, Work Queue gives each job a whole worker. */
    sp_buf_puts(&makeflow, "CATEGORY=\"shaderperm\"\nCORES=1\n");
    SP_EACH (batch, farm->batches) {
        const char *jobs = name_file(farm, *batch, SP_JOBS_SUFFIX);
        const char *results = name_file(farm, *batch, SP_RESULTS_SUFFIX);
        sp_buf_printf(&ninja, "build %s: compile %s%s\n", results, jobs,
                      program ? "" : " | " PROGRAM_COPY);
        sp_buf_printf(&makeflow, "\n%s: %s%s\n\t%s %s -o %s\n", results, jobs,
                      program ? "" : " " PROGRAM_COPY, command, jobs, results);
    }
    save(farm, "build.ninja", &ninja);
    save(farm, "Makeflow", &makeflow);
}

SpFarmCounts sp_farm_write_jobs(const SpManifest *manifest, const SpBuildOptions *build,
                                const SpFarmOptions *options, SpBuildSummary *summary,
                                SpDiags *diags)
{
    Farm farm = {options, sp_arena_new(), diags, .batch = {0}};
    SpBuildOptions diverted = *build;
    diverted.compiling.on_miss = add_job;
    diverted.compiling.miss_context = &farm;
    claim_folder(&farm);
    if (!has_failed(&farm))
        sp_build(manifest, &diverted, summary, diags);
    close_batch(&farm);
    if (needs_program_copy(&farm))
        copy_program(&farm);
    write_workflows(&farm, &build->compiling.limits);
    if (!has_failed(&farm))
        remove_stale_files(&farm);
    SpFarmCounts counts = {farm.job_count, farm.batches.count};
    SP_VEC_FREE(farm.batches);
    sp_arena_free(farm.arena);
    return counts;
}

/* The folder of jobs. Its workflows hold no path but their own files' names, which are hashes, so
 * the folder can be moved and nothing in them needs quoting. */
#include "base/file.h"
#include "base/text.h"
#include "driver/job_files.h"
#include "jobs/job_file.h"
#include "jobs/wire.h"
#include "store/names.h"

#include <errno.h>
#include <string.h>

#define MARKER ".shaderperm-jobs"

/* A batch is closed early at this size, far below what a reader takes. */
enum { MAX_BATCH_BYTES = 16 << 20, MAX_PROGRAM_SIZE = 1 << 30 };

typedef struct {
    const SpJobFileOptions *options;
    SpArena *arena;
    SpDiags *diags;
    SpJobFile batch;
    size_t batch_bytes, job_count;
    SP_VEC(SpHash) batches; /* the files so far */
} Writer;

/* Of the copy of this program. */
static const char *name_copy(const Writer *writer)
{
    return sp_arena_printf(writer->arena, "shaderperm%s", sp_os_program_suffix);
}

static const char *path_of(const Writer *writer, const char *name)
{
    return sp_arena_printf(writer->arena, "%s/%s", writer->options->folder, name);
}

static bool has_failed(const Writer *writer)
{
    return sp_diags_status(writer->diags) == SP_SETUP_ERROR;
}

/* Frees the content. */
static void save(Writer *writer, const char *name, SpBuf *content)
{
    const char *path = path_of(writer, name);
    if (!has_failed(writer) && !sp_write_file(path, content->data, content->size))
        sp_diag(writer->diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot write '%s': %s", path,
                sp_file_error(errno));
    sp_buf_free(content);
}

static void claim_folder(Writer *writer)
{
    SpStrings names = {0};
    sp_list_folder(writer->options->folder, writer->arena, &names);
    if (names.count && !sp_os_status(path_of(writer, MARKER)).kind)
        sp_diag(writer->diags, SP_SETUP_ERROR, (SpPlace){.file = writer->options->folder},
                "this folder holds other files; jobs need one of their own");
    SP_VEC_FREE(names);
    SpBuf text = {0};
    sp_buf_puts(&text, "'shaderperm jobs' wrote this folder, and may rewrite it.\n");
    save(writer, MARKER, &text);
}

static bool needs_program_copy(const Writer *writer)
{
    return writer->batches.count && !writer->options->program;
}

/* A batch is named after its content, so the result of one that is written again still holds. */
static bool is_stale(const Writer *writer, const SpMap *wanted, const char *name)
{
    SpHash hash;
    const char *suffix = sp_parse_hash(name, &hash) ? name + SP_HASH_DIGITS : "";
    if (strcmp(suffix, SP_JOBS_SUFFIX) == 0 || strcmp(suffix, SP_RESULTS_SUFFIX) == 0)
        return !sp_map_get(wanted, hash);
    if (strcmp(name, name_copy(writer)) == 0)
        return !needs_program_copy(writer);
    /* Makeflow's log would make it skip or refuse the new rules. */
    return strcmp(name, "Makeflow.makeflowlog") == 0 || strstr(name, SP_PARTIAL_SUFFIX);
}

static void remove_stale_files(Writer *writer)
{
    SpMap wanted = {0};
    SP_EACH (batch, writer->batches)
        sp_map_put(&wanted, *batch, 1);
    SpStrings names = {0};
    sp_list_folder(writer->options->folder, writer->arena, &names);
    SP_EACH (name, names)
        if (is_stale(writer, &wanted, *name))
            sp_os_remove(path_of(writer, *name));
    SP_VEC_FREE(names);
    sp_map_free(&wanted);
}

static const char *name_file(const Writer *writer, SpHash batch, const char *suffix)
{
    return sp_arena_printf(writer->arena, "%s%s", sp_hash_hex(batch).text, suffix);
}

static void close_batch(Writer *writer)
{
    if (!writer->batch.count)
        return;
    SpBuf content = {0};
    sp_job_file_print(SP_FILE_OF_JOBS, &writer->batch, &content);
    SP_PUSH(writer->batches, sp_hash(content.data, content.size));
    save(writer, name_file(writer, SP_LAST(writer->batches), SP_JOBS_SUFFIX), &content);
    sp_job_file_free(&writer->batch);
    writer->batch_bytes = 0;
}

static void add_job(void *context, SpHash key, const SpJob *job)
{
    Writer *writer = context;
    SpJobFileItem item = {.key = key};
    sp_job_encode(job, &item.bytes);
    SP_PUSH(writer->batch, item);
    writer->job_count++;
    writer->batch_bytes += item.bytes.size;
    if (writer->batch.count >= writer->options->batch_size ||
        writer->batch_bytes >= MAX_BATCH_BYTES)
        close_batch(writer);
}

static void copy_program(Writer *writer)
{
    SpBuf program = {0};
    bool is_read = sp_read_file(sp_os_own_program(), MAX_PROGRAM_SIZE, &program);
    if (is_read)
        save(writer, name_copy(writer), &program);
    if (!has_failed(writer) &&
        (!is_read || !sp_os_make_program(path_of(writer, name_copy(writer)))))
        sp_diag(writer->diags, SP_SETUP_ERROR, SP_NOWHERE,
                "cannot copy this program: %s; name an installed one with --program",
                sp_file_error(errno));
    sp_buf_free(&program);
}

static void write_workflows(Writer *writer, const SpWorkerLimits *limits)
{
    const char *program = writer->options->program;
    const char *command =
        sp_arena_printf(writer->arena, "%s run-job --time-limit %.3f --memory-limit %zu",
                        program ?: sp_arena_printf(writer->arena, "./%s", name_copy(writer)),
                        limits->seconds, limits->mebibytes);
    SpBuf ninja = {0}, makeflow = {0};
    sp_buf_printf(&ninja, "rule compile\n  command = %s $in -o $out\n  description = $in\n\n",
                  command);
    /* Without this, Work Queue gives each job a whole worker. */
    sp_buf_puts(&makeflow, "CATEGORY=\"shaderperm\"\nCORES=1\n");
    SP_EACH (batch, writer->batches) {
        const char *jobs = name_file(writer, *batch, SP_JOBS_SUFFIX);
        const char *results = name_file(writer, *batch, SP_RESULTS_SUFFIX);
        sp_buf_printf(&ninja, "build %s: compile %s%s\n", results, jobs,
                      program ? "" : sp_arena_printf(writer->arena, " | %s", name_copy(writer)));
        sp_buf_printf(&makeflow, "\n%s: %s%s\n\t%s %s -o %s\n", results, jobs,
                      program ? "" : sp_arena_printf(writer->arena, " %s", name_copy(writer)),
                      command, jobs, results);
    }
    save(writer, "build.ninja", &ninja);
    save(writer, "Makeflow", &makeflow);
}

SpJobFileCounts sp_job_files_write(const SpManifest *manifest, const SpBuildOptions *build,
                                   const SpJobFileOptions *options, SpBuildSummary *summary,
                                   SpDiags *diags)
{
    Writer writer = {options, sp_arena_new(), diags, .batch = {0}};
    SpBuildOptions diverted = *build;
    diverted.compiling.on_miss = add_job;
    diverted.compiling.miss_context = &writer;
    claim_folder(&writer);
    if (!has_failed(&writer))
        sp_build(manifest, &diverted, summary, diags);
    close_batch(&writer);
    if (needs_program_copy(&writer))
        copy_program(&writer);
    write_workflows(&writer, &build->compiling.limits);
    if (!has_failed(&writer))
        remove_stale_files(&writer);
    SpJobFileCounts counts = {writer.job_count, writer.batches.count};
    SP_VEC_FREE(writer.batches);
    sp_arena_free(writer.arena);
    return counts;
}

/* Results arrive in any order. What could show that order, the faults and the ends of batches, is
 * held back and given out in the order of the classes and of the batches. */
#include "jobs/compiler.h"

#include "jobs/memo.h"
#include "jobs/messages.h"
#include "jobs/pool.h"
#include "jobs/results.h"
#include "jobs/source_map.h"
#include "jobs/wire.h"
#include "pipeline/planner.h"
#include "slice/merged.h"

#include <errno.h>
#include <string.h>

typedef struct Batch {
    SpBatch asked;
    SpDiags *messages;      /* of each class */
    size_t unsettled_count; /* classes without a result */
    struct Batch *next;
} Batch;

typedef struct {
    Batch *batch;
    size_t class_index;
} Waiter;

/* A distinct job; its index is its tag in the pool. */
typedef struct {
    SpJobKey key;
    SP_VEC(Waiter) waiters; /* none once it has ended */
    SpJobEnd end;
    bool is_handed_out;
} Job;

struct SpCompiler {
    SpCompilerOptions options;
    SpDiags *diags;
    SpPool *pool; /* NULL until the first job */
    SpCache *cache;
    SpMemo memo; /* what the cache did not take */
    SP_VEC(Job) jobs;
    SpMap job_by_key; /* index plus 1 */
    Batch *first_batch, *last_batch;
    size_t settled_count, known_count; /* of classes */
    SpCompilerCounts counts;
    SpPlanner *planner;
    SpBuf scratch, source_map, conditions;
    bool is_cancelled;
};

SpHash sp_class_key(const SpSlice *slice, const SpClass *class_)
{
    const SpShader *shader = slice->family->shader;
    SpCompileOptions options = sp_family_options(slice->family, class_->when);
    SpHash key = sp_hash_field(class_->hash, "entry", shader->entry, strlen(shader->entry));
    key = sp_hash_field(key, "stage", &shader->stage, sizeof shader->stage);
    key = sp_hash_field(key, "direct3d", &shader->is_for_direct3d, 1);
    return sp_hash_field(key, "options", &options, sizeof options);
}

static SpBytes plan_of(SpCompiler *compiler, const SpSlice *slice)
{
    const SpPlan *plan = sp_planner_plan(compiler->planner, slice->family);
    return (SpBytes){(const char *)plan->items, plan->count * sizeof *plan->items};
}

SpHash sp_compiler_job_key(SpCompiler *compiler, const SpSlice *slice, const SpClass *class_)
{
    SpHash key = sp_class_key(slice, class_);
    SpBytes plan = plan_of(compiler, slice);
    if (plan.size)
        key = sp_hash_field(key, "plan", plan.data, plan.size);
    if (sp_class_source_map(slice, class_, &compiler->source_map))
        key = sp_hash_field(key, "map", compiler->source_map.data, compiler->source_map.size);
    return key;
}

SpCompiler *sp_compiler_new(const SpCompilerOptions *options, SpDiags *diags)
{
    SpCompiler *compiler = sp_calloc(1, sizeof *compiler);
    compiler->options = *options;
    compiler->diags = diags;
    compiler->planner = sp_planner_new();
    compiler->cache = sp_cache_open(&options->cache);
    return compiler;
}

void sp_compiler_cancel(SpCompiler *compiler)
{
    compiler->is_cancelled = true;
}

SpCompilerCounts sp_compiler_counts(const SpCompiler *compiler)
{
    return compiler->counts;
}

static void give_up(SpCompiler *compiler)
{
    sp_diag(compiler->diags, SP_SETUP_ERROR, SP_NOWHERE, "cannot run the compiler's processes: %s",
            strerror(errno));
    sp_compiler_cancel(compiler);
}

static void show_progress(const SpCompiler *compiler)
{
    if (compiler->options.on_progress)
        compiler->options.on_progress(compiler->first_batch->asked.slice->family->shader->name,
                                      compiler->settled_count, compiler->known_count);
}

static void count_settled(SpCompiler *compiler, Waiter waiter)
{
    waiter.batch->unsettled_count--;
    compiler->settled_count++;
    show_progress(compiler);
}

/* `result` matters only for a job that finished. */
static void settle(SpCompiler *compiler, Waiter waiter, SpJobEnd end, const SpResult *result)
{
    const SpBatch *asked = &waiter.batch->asked;
    SpDiags *messages = &waiter.batch->messages[waiter.class_index];
    if (end == SP_JOB_FINISHED) {
        SP_EACH (message, result->messages)
            sp_diag_copy(messages, message);
    } else {
        sp_explain_lost_job(end, asked->slice->family->shader, &compiler->options.limits, messages);
    }
    if (!sp_diags_status(messages) && !compiler->is_cancelled)
        asked->on_result(asked->context, waiter.class_index, result);
    count_settled(compiler, waiter);
}

static void close_first_batch(SpCompiler *compiler)
{
    Batch *batch = compiler->first_batch;
    compiler->first_batch = batch->next;
    const SpSlice *slice = batch->asked.slice;
    for (size_t i = 0; i < slice->classes.count; i++) {
        sp_place_messages(slice, &slice->classes.items[i], &batch->messages[i]);
        sp_diags_free(&batch->messages[i]);
    }
    if (batch->asked.on_done)
        batch->asked.on_done(batch->asked.context);
    free(batch->messages);
    free(batch);
}

static void close_settled_batches(SpCompiler *compiler)
{
    while (compiler->first_batch && !compiler->first_batch->unsettled_count)
        close_first_batch(compiler);
}

static void collect_one(SpCompiler *compiler)
{
    SpOutcome outcome;
    if (!sp_pool_collect(compiler->pool, &outcome)) {
        give_up(compiler);
        return;
    }
    Job *job = &compiler->jobs.items[outcome.tag];
    SpResult result = {0};
    job->end = outcome.end;
    if (job->end == SP_JOB_FINISHED && !sp_result_decode(outcome.result, &result))
        job->end = SP_JOB_CRASHED;
    compiler->counts.compiled++;
    SpHash key = sp_job_key_hash(job->key);
    if (job->end == SP_JOB_FINISHED &&
        !(sp_result_may_be_kept(&result) && sp_cache_put(compiler->cache, key, outcome.result)))
        sp_memo_put(&compiler->memo, key, outcome.result);
    SP_EACH (waiter, job->waiters)
        settle(compiler, *waiter, job->end, &result);
    SP_VEC_FREE(job->waiters);
    sp_result_free(&result);
    close_settled_batches(compiler);
}

/* True if the result is there to be had, from this run or an earlier one. */
static bool settle_from_store(SpCompiler *compiler, SpJobKey key, Waiter waiter)
{
    SpResult result = {0};
    bool is_found = sp_memo_get(&compiler->memo, sp_job_key_hash(key), &compiler->scratch)
                        ? sp_result_decode(&compiler->scratch, &result)
                        : sp_result_find(compiler->cache, key, &compiler->scratch, &result);
    if (is_found)
        settle(compiler, waiter, SP_JOB_FINISHED, &result);
    sp_result_free(&result);
    return is_found;
}

/* True if an equal job, running or ended, serves this class too. */
static bool share_job(SpCompiler *compiler, Job *job, Waiter waiter)
{
    if (job->waiters.count)
        SP_PUSH(job->waiters, waiter);
    else if (job->is_handed_out)
        count_settled(compiler, waiter);
    else if (job->end != SP_JOB_FINISHED)
        settle(compiler, waiter, job->end, NULL);
    else
        return settle_from_store(compiler, job->key, waiter);
    return true;
}

static const char *find_question(Waiter waiter)
{
    const SpBatch *asked = &waiter.batch->asked;
    return asked->questions ? asked->questions[waiter.class_index] : NULL;
}

/* Its text is valid until the scratch buffer is used again. */
static SpJob describe_job(SpCompiler *compiler, Waiter waiter)
{
    const SpBatch *asked = &waiter.batch->asked;
    const SpShader *shader = asked->slice->family->shader;
    const SpClass *class_ = &asked->slice->classes.items[waiter.class_index];
    sp_buf_truncate(&compiler->scratch, 0);
    sp_class_text(asked->slice, class_, &compiler->scratch);
    sp_class_source_map(asked->slice, class_, &compiler->source_map);
    sp_class_conditions(asked->slice, class_, &compiler->conditions);
    return (SpJob){
        .text = sp_buf_text(&compiler->scratch),
        .text_size = compiler->scratch.size,
        .entry = shader->entry,
        .stage = shader->stage,
        .options = sp_family_options(asked->slice->family, class_->when),
        .artifacts = asked->artifacts,
        .question = find_question(waiter),
        .plan = plan_of(compiler, asked->slice),
        .source_map = {compiler->source_map.data, compiler->source_map.size},
        .conditions = {compiler->conditions.data, compiler->conditions.size},
    };
}

static void queue_job(SpCompiler *compiler, size_t index, Waiter waiter)
{
    if (!compiler->pool)
        compiler->pool = sp_pool_new(&compiler->options.limits);
    if (!compiler->pool) {
        give_up(compiler);
        return;
    }
    if (!sp_pool_has_room(compiler->pool))
        collect_one(compiler);
    if (compiler->is_cancelled)
        return;
    SpJob job = describe_job(compiler, waiter);
    if (!sp_pool_submit(compiler->pool, &job, index))
        give_up(compiler);
    SP_PUSH(compiler->jobs.items[index].waiters, waiter);
}

static void hand_out_job(SpCompiler *compiler, Job *job, Waiter waiter)
{
    SpJob described = describe_job(compiler, waiter);
    compiler->options.on_miss(compiler->options.miss_context, sp_job_key_hash(job->key),
                              &described);
    job->is_handed_out = true;
    count_settled(compiler, waiter);
}

static void serve_class(SpCompiler *compiler, SpJobKey key, Waiter waiter)
{
    SpHash hash = sp_job_key_hash(key);
    uint64_t known = sp_map_get(&compiler->job_by_key, hash);
    if (known && share_job(compiler, &compiler->jobs.items[known - 1], waiter)) {
        compiler->counts.shared++;
        return;
    }
    SP_PUSH(compiler->jobs, (Job){.key = key});
    sp_map_put(&compiler->job_by_key, hash, compiler->jobs.count);
    if (settle_from_store(compiler, key, waiter))
        compiler->counts.cached++;
    else if (compiler->options.on_miss)
        hand_out_job(compiler, &SP_LAST(compiler->jobs), waiter);
    else
        queue_job(compiler, compiler->jobs.count - 1, waiter);
}

/* The key decides, so that equal jobs meet in one shard, and a job stays with the cache that has
 * seen it when others come and go. A permutation's DXIL must meet its other targets, whose classes
 * differ, so such a shader goes whole. */
bool sp_class_is_in_shard(const SpCompilerOptions *options, const SpSlice *slice,
                          const SpClass *class_)
{
    if (!options->shard_count)
        return true;
    SpHash key = slice->family->has_twin ? sp_hash_text(slice->family->shader->name)
                                         : sp_class_key(slice, class_);
    return key.low % options->shard_count == options->shard_number - 1;
}

/* A long job that starts last would keep one core busy while the others wait. */
static int compare_longest_first(const void *a, const void *b)
{
    const SpClass *first = *(const SpClass *const *)a, *second = *(const SpClass *const *)b;
    if (first->token_count != second->token_count)
        return first->token_count > second->token_count ? -1 : 1;
    return (first > second) - (first < second);
}

static Batch *open_batch(SpCompiler *compiler, const SpBatch *asked, size_t class_count)
{
    Batch *batch = sp_calloc(1, sizeof *batch);
    batch->asked = *asked;
    /* A build always wants it, so with it the cached result can serve one. */
    if (asked->artifacts & SP_MODULE_TARGETS && !asked->questions)
        batch->asked.artifacts |= 1U << SP_ARTIFACT_REFLECTION;
    batch->messages = sp_calloc(asked->slice->classes.count + 1, sizeof *batch->messages);
    batch->unsettled_count = class_count;
    *(compiler->first_batch ? &compiler->last_batch->next : &compiler->first_batch) = batch;
    compiler->last_batch = batch;
    compiler->known_count += class_count;
    return batch;
}

void sp_compiler_add(SpCompiler *compiler, const SpBatch *batch)
{
    const SpSlice *slice = batch->slice;
    SP_VEC(const SpClass *) wanted = {0};
    SP_EACH (class_, slice->classes)
        if (sp_set_meets(slice->family->space, class_->when, batch->within) &&
            sp_class_is_in_shard(&compiler->options, slice, class_))
            SP_PUSH(wanted, class_);
    SP_SORT(wanted, compare_longest_first);

    Batch *opened = open_batch(compiler, batch, wanted.count);
    show_progress(compiler);
    for (size_t i = 0; i < wanted.count && !compiler->is_cancelled; i++) {
        Waiter waiter = {opened, (size_t)(wanted.items[i] - slice->classes.items)};
        SpHash source = sp_compiler_job_key(compiler, slice, wanted.items[i]);
        serve_class(compiler, sp_job_key(source, find_question(waiter), opened->asked.artifacts),
                    waiter);
    }
    SP_VEC_FREE(wanted);
    close_settled_batches(compiler);
}

void sp_compiler_finish(SpCompiler *compiler)
{
    while (compiler->first_batch && !compiler->is_cancelled)
        collect_one(compiler);
    while (compiler->first_batch)
        close_first_batch(compiler);
}

void sp_compiler_free(SpCompiler *compiler)
{
    sp_compiler_cancel(compiler);
    sp_pool_free(compiler->pool);
    sp_compiler_finish(compiler);
    SP_EACH (job, compiler->jobs)
        SP_VEC_FREE(job->waiters);
    SP_VEC_FREE(compiler->jobs);
    sp_map_free(&compiler->job_by_key);
    int error = sp_cache_close(compiler->cache);
    if (error)
        sp_diag(compiler->diags, SP_WARNING, SP_NOWHERE,
                "cannot write into the cache '%s': %s; choose another with --cache, or --no-cache",
                compiler->options.cache.folder, strerror(error));
    sp_memo_free(&compiler->memo);
    sp_planner_free(compiler->planner);
    sp_buf_free(&compiler->scratch);
    sp_buf_free(&compiler->source_map);
    sp_buf_free(&compiler->conditions);
    free(compiler);
}

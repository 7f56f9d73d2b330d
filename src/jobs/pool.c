/* Handing each job to a worker over its own pipe would leave the workers idle whenever the parent
 * is busy with the next shader. So a job lies in a slot, a file in memory, and its ticket in one
 * queue that all workers draw from. A worker writes the result over the job and goes on: it needs
 * the parent neither to get work nor to be rid of it, and it keeps its own time. */
#include "jobs/pool.h"

#include "jobs/job_server.h"
#include "jobs/record.h"
#include "jobs/wire.h"
#include "jobs/worker.h"

#include <errno.h>

/* The tickets of all slots fit in the smallest pipe, one page, so writing one never blocks. A
 * worker is retired only while there are fewer jobs than workers, so those tickets fit too. */
_Static_assert(SP_MAX_JOB_SLOTS * sizeof(SpTicket) <= 4096, "the queue could fill");

enum { SLOTS_PER_WORKER = 32 };

typedef struct {
    size_t tag;
    uint32_t serial; /* 0 while the slot is free */
} Slot;

struct SpPool {
    SpWorkerSetup setup;
    size_t file_count; /* in the setup */
    SpOsFile queue;    /* the end to write to */
    uint32_t last_serial;
    SpBuf bytes;

    Slot slots[SP_MAX_JOB_SLOTS];
    size_t slot_count, busy_count;

    SpOsChild workers[SP_MAX_WORKERS];
    SpTicket *taken;                  /* by each; shared with them */
    size_t live_count, next_to_serve; /* they are served in turn */
    size_t retiring_count;            /* of those alive, the ones that were told to end */
    SpOsTokens *tokens;               /* one for each worker but the first; NULL without make */
};

static size_t at_most(size_t value, size_t most)
{
    return value < most ? value : most;
}

static bool open_files(SpPool *pool)
{
    SpOsFile *files = pool->setup.files;
    if (!sp_os_pipe(&files[SP_QUEUE_FILE], &pool->queue))
        return false;
    for (pool->file_count = SP_TAKEN_FILE; pool->file_count < SP_FIRST_SLOT_FILE + pool->slot_count;
         pool->file_count++) {
        files[pool->file_count] = sp_os_memory_file();
        if (files[pool->file_count] == SP_OS_NO_FILE)
            return false;
    }
    pool->taken = sp_os_map(files[SP_TAKEN_FILE], SP_TAKEN_FILE_SIZE);
    return pool->taken;
}

static SpOsFile file_of_slot(const SpPool *pool, SpTicket ticket)
{
    return pool->setup.files[SP_FIRST_SLOT_FILE + ticket.slot];
}

SpPool *sp_pool_new(const SpWorkerLimits *limits)
{
    SpPool *pool = sp_calloc(1, sizeof *pool);
    pool->queue = SP_OS_NO_FILE;
    pool->tokens = sp_job_server_open();
    size_t most_files = sp_os_open_file_limit();
    size_t wanted = limits->worker_count ? limits->worker_count : sp_os_usable_cores();
    if (!pool->tokens && !limits->worker_count)
        wanted = at_most(wanted, sp_make_job_limit());
    wanted = at_most(wanted, at_most(SP_MAX_WORKERS, most_files / 4));
    pool->setup.limits = *limits;
    pool->setup.limits.worker_count = wanted;
    pool->slot_count =
        at_most(wanted * SLOTS_PER_WORKER, at_most(SP_MAX_JOB_SLOTS, most_files / 2));
    if (!open_files(pool)) {
        int error = errno;
        sp_pool_free(pool);
        errno = error;
        return NULL;
    }
    return pool;
}

static bool start_worker(SpPool *pool, size_t index)
{
    pool->taken[index] = (SpTicket){0};
    pool->setup.index = index;
    SpOsChildOptions options = {.task = &sp_worker_task,
                                .input = &pool->setup,
                                .input_size = sizeof pool->setup,
                                .files = pool->setup.files,
                                .file_count = pool->file_count};
    bool is_started = sp_os_child_start(&options, &pool->workers[index]);
    pool->live_count += is_started;
    return is_started;
}

static bool hold_tokens(SpPool *pool, size_t count)
{
    return !pool->tokens || sp_os_tokens_hold(pool->tokens, count);
}

/* No more workers start than there are jobs. */
static bool needs_worker(const SpPool *pool)
{
    return pool->live_count < at_most(pool->busy_count, pool->setup.limits.worker_count);
}

static bool start_needed_workers(SpPool *pool)
{
    bool may_start = true;
    for (size_t i = 0; may_start && needs_worker(pool); i++)
        may_start =
            pool->workers[i].id || (hold_tokens(pool, pool->live_count) && start_worker(pool, i));
    hold_tokens(pool, pool->live_count ? pool->live_count - 1 : 0);
    return may_start || pool->live_count > 0;
}

/* An idle worker would keep a token from make's other jobs. */
static bool retire_idle_workers(SpPool *pool)
{
    for (; pool->tokens && pool->live_count > pool->retiring_count + pool->busy_count;
         pool->retiring_count++)
        if (!sp_os_write(pool->queue, &(SpTicket){0}, sizeof(SpTicket)))
            return false;
    return true;
}

static SpOsEnding bury_worker(SpPool *pool, size_t index)
{
    SpOsEnding ending = sp_os_child_wait(pool->workers[index], 0);
    pool->workers[index] = (SpOsChild){0};
    pool->live_count--;
    return ending;
}

void sp_pool_free(SpPool *pool)
{
    if (!pool)
        return;
    for (size_t i = 0; i < SP_MAX_WORKERS; i++)
        if (pool->workers[i].id)
            sp_os_child_kill(pool->workers[i]);
    for (size_t i = 0; i < SP_MAX_WORKERS; i++)
        if (pool->workers[i].id)
            bury_worker(pool, i);
    if (pool->tokens)
        sp_os_tokens_close(pool->tokens);
    if (pool->taken)
        sp_os_unmap(pool->taken, SP_TAKEN_FILE_SIZE);
    for (size_t i = 0; i < pool->file_count; i++)
        sp_os_close(pool->setup.files[i]);
    sp_os_close(pool->queue);
    sp_buf_free(&pool->bytes);
    free(pool);
}

bool sp_pool_has_room(const SpPool *pool)
{
    return pool->busy_count < pool->slot_count;
}

bool sp_pool_submit(SpPool *pool, const SpJob *job, size_t tag)
{
    SpTicket ticket = {.serial = ++pool->last_serial};
    while (pool->slots[ticket.slot].serial)
        ticket.slot++;
    pool->slots[ticket.slot] = (Slot){tag, ticket.serial};
    pool->busy_count++;
    sp_worker_warm_up(job);
    sp_buf_truncate(&pool->bytes, 0);
    sp_job_encode(job, &pool->bytes);
    return sp_record_write(file_of_slot(pool, ticket), 0, &pool->bytes) &&
           sp_os_write(pool->queue, &ticket, sizeof ticket) && start_needed_workers(pool);
}

/* Sets `next_to_serve` to a worker that has finished a job or died. */
static bool await_worker(SpPool *pool)
{
    size_t count = pool->setup.limits.worker_count;
    SpOsFile awaited[SP_MAX_WORKERS + 1]; /* the workers' replies, and then make's tokens */
    bool is_ready[SP_MAX_WORKERS + 1];
    while (start_needed_workers(pool) && retire_idle_workers(pool)) {
        for (size_t i = 0; i < count; i++)
            awaited[i] = pool->workers[i].id ? pool->workers[i].reply : SP_OS_NO_FILE;
        awaited[count] =
            pool->tokens && needs_worker(pool) ? sp_os_tokens_file(pool->tokens) : SP_OS_NO_FILE;
        if (!sp_os_await(awaited, count + 1, is_ready))
            return false;
        for (size_t i = 0; i < count; i++) {
            pool->next_to_serve = (pool->next_to_serve + 1) % count;
            if (is_ready[pool->next_to_serve])
                return true;
        }
    }
    return false;
}

static bool has_status(SpOsEnding ending, int status)
{
    return ending.cause == SP_OS_EXITED && ending.code == status;
}

static SpJobEnd explain_death(SpOsEnding ending)
{
    static const SpJobEnd ends[] = {
        [SP_OS_EXITED] = SP_JOB_CRASHED,
        [SP_OS_CRASHED] = SP_JOB_CRASHED,
        [SP_OS_KILLED] = SP_JOB_KILLED,
        [SP_OS_OUT_OF_CPU_TIME] = SP_JOB_OUT_OF_TIME,
        [SP_OS_OUT_OF_CLOCK_TIME] = SP_JOB_STALLED,
    };
    return has_status(ending, SP_OS_OUT_OF_MEMORY) ? SP_JOB_OUT_OF_MEMORY : ends[ending.cause];
}

bool sp_pool_collect(SpPool *pool, SpOutcome *outcome)
{
    SpTicket ticket;
    SpJobEnd end;
    /* A worker that dies between jobs leaves the ticket of one that is already collected. */
    do {
        if (!await_worker(pool))
            return false;
        size_t index = pool->next_to_serve;
        end = SP_JOB_FINISHED;
        if (sp_os_read(pool->workers[index].reply, &ticket, sizeof ticket) != sizeof ticket) {
            SpOsEnding ending = bury_worker(pool, index);
            errno = EFBIG;
            if (has_status(ending, SP_WORKER_CANNOT_TRANSFER))
                return false;
            ticket = pool->taken[index];
            end = explain_death(ending);
            bool has_retired = has_status(ending, SP_WORKER_RETIRED);
            pool->retiring_count -= has_retired;
            /* A replacement that cannot even take a job would be replaced for ever. */
            errno = ENOMEM;
            if (!ticket.serial && end != SP_JOB_KILLED && !has_retired)
                return false;
        }
    } while (!ticket.serial || pool->slots[ticket.slot].serial != ticket.serial);

    *outcome = (SpOutcome){pool->slots[ticket.slot].tag, end, &pool->bytes};
    pool->slots[ticket.slot].serial = 0;
    pool->busy_count--;
    return end != SP_JOB_FINISHED || sp_record_read(file_of_slot(pool, ticket), 0, &pool->bytes);
}

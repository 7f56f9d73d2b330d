/* Handing each job to a worker over its own pipe would leave the workers idle whenever the parent
 * is busy with the next shader. So a job lies in a slot, a file in memory, and its ticket in one
 * queue that all workers draw from. A worker writes the result over the job and goes on: it needs
 * the parent neither to get work nor to be rid of it, and it keeps its own time. */
#include "jobs/pool.h"

#include "base/file.h"
#include "jobs/job_server.h"
#include "jobs/record.h"
#include "jobs/wire.h"
#include "jobs/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* The tickets of all slots fit in the smallest pipe, one page, so writing one never blocks. A
 * worker is retired only while there are fewer jobs than workers, so those tickets fit too. */
enum { MAX_WORKERS = 256, MAX_SLOTS = 512, SLOTS_PER_WORKER = 32 };

typedef struct {
    size_t tag;
    uint32_t serial; /* 0 while the slot is free */
} Slot;

struct SpPool {
    SpWorkerLimits limits;
    int queue[2];
    uint32_t last_serial;
    SpBuf bytes;

    int files[MAX_SLOTS];
    Slot slots[MAX_SLOTS];
    size_t slot_count, busy_count;

    pid_t workers[MAX_WORKERS]; /* 0 where there is none */
    /* A pipe from each, whose end is the worker's death; and after them, make's tokens. */
    struct pollfd done[MAX_WORKERS + 1];
    SpTicket *taken;                  /* by each; shared with them */
    size_t live_count, next_to_serve; /* they are served in turn */
    size_t retiring_count;            /* of those alive, the ones that were told to end */
    SpJobServer *tokens;              /* one for each worker but the first; NULL without make */
};

static size_t at_most(size_t value, size_t most)
{
    return value < most ? value : most;
}

static size_t count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores)
                                                           : MAX_WORKERS;
}

static bool open_channels(SpPool *pool, size_t slot_count)
{
    void *shared = mmap(NULL, MAX_WORKERS * sizeof(SpTicket), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return false;
    pool->taken = shared;
    for (; pool->slot_count < slot_count; pool->slot_count++) {
        pool->files[pool->slot_count] = memfd_create("shaderperm-job", MFD_CLOEXEC);
        if (pool->files[pool->slot_count] < 0)
            return false;
    }
    return pipe2(pool->queue, O_CLOEXEC) == 0;
}

SpPool *sp_pool_new(const SpWorkerLimits *limits)
{
    SpPool *pool = sp_calloc(1, sizeof *pool);
    pool->queue[0] = pool->queue[1] = -1;
    for (size_t i = 0; i < MAX_WORKERS; i++)
        pool->done[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    size_t descriptors = (size_t)sysconf(_SC_OPEN_MAX);
    size_t wanted = limits->worker_count ? limits->worker_count : count_cores();
    pool->tokens = sp_job_server_open();
    if (!pool->tokens && !limits->worker_count)
        wanted = at_most(wanted, sp_make_job_limit());
    pool->limits = *limits;
    pool->limits.worker_count = at_most(wanted, at_most(MAX_WORKERS, descriptors / 4));
    size_t slot_count = pool->limits.worker_count * SLOTS_PER_WORKER;
    if (!open_channels(pool, at_most(slot_count, at_most(MAX_SLOTS, descriptors / 2)))) {
        int error = errno;
        sp_pool_free(pool);
        errno = error;
        return NULL;
    }
    sp_job_warm_up();
    return pool;
}

static bool start_worker(SpPool *pool, size_t index)
{
    int done[2];
    if (pipe2(done, O_CLOEXEC) != 0)
        return false;
    pool->taken[index] = (SpTicket){0};
    SpWorkerSetup setup = {getpid(),    pool->queue[0],      done[1],
                           pool->files, &pool->taken[index], pool->limits};
    pid_t worker = fork();
    if (worker == 0) {
        close(pool->queue[1]);
        sp_worker_run(&setup);
    }
    close(done[1]);
    if (worker < 0) {
        close(done[0]);
        return false;
    }
    pool->workers[index] = worker;
    pool->done[index].fd = done[0];
    pool->live_count++;
    return true;
}

/* No more workers start than there are jobs. */
static bool needs_worker(const SpPool *pool)
{
    return pool->live_count < at_most(pool->busy_count, pool->limits.worker_count);
}

static bool start_needed_workers(SpPool *pool)
{
    bool may_start = true;
    for (size_t i = 0; may_start && needs_worker(pool); i++)
        may_start = pool->workers[i] ||
                    (sp_job_server_hold(pool->tokens, pool->live_count) && start_worker(pool, i));
    sp_job_server_hold(pool->tokens, pool->live_count ? pool->live_count - 1 : 0);
    return may_start || pool->live_count > 0;
}

/* An idle worker would keep a token from make's other jobs. */
static bool retire_idle_workers(SpPool *pool)
{
    for (; pool->tokens && pool->live_count > pool->retiring_count + pool->busy_count;
         pool->retiring_count++)
        if (!sp_write_all(pool->queue[1], &(SpTicket){0}, sizeof(SpTicket)))
            return false;
    return true;
}

/* Returns the status from waitpid. */
static int bury_worker(SpPool *pool, size_t index)
{
    int status = 0;
    while (waitpid(pool->workers[index], &status, 0) < 0 && errno == EINTR)
        continue;
    close(pool->done[index].fd);
    pool->done[index].fd = -1;
    pool->workers[index] = 0;
    pool->live_count--;
    return status;
}

void sp_pool_free(SpPool *pool)
{
    if (!pool)
        return;
    for (size_t i = 0; i < MAX_WORKERS; i++)
        if (pool->workers[i])
            kill(pool->workers[i], SIGKILL);
    for (size_t i = 0; i < MAX_WORKERS; i++)
        if (pool->workers[i])
            bury_worker(pool, i);
    sp_job_server_close(pool->tokens);
    for (size_t i = 0; i < pool->slot_count; i++)
        close(pool->files[i]);
    if (pool->queue[0] >= 0) {
        close(pool->queue[0]);
        close(pool->queue[1]);
    }
    if (pool->taken)
        munmap(pool->taken, MAX_WORKERS * sizeof(SpTicket));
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
    sp_buf_truncate(&pool->bytes, 0);
    sp_job_encode(job, &pool->bytes);
    return sp_record_write(pool->files[ticket.slot], 0, &pool->bytes) &&
           sp_write_all(pool->queue[1], &ticket, sizeof ticket) && start_needed_workers(pool);
}

/* Sets `next_to_serve` to a worker that has finished a job or died. */
static bool await_worker(SpPool *pool)
{
    size_t count = pool->limits.worker_count;
    for (int ready = 0; ready <= (pool->done[count].revents != 0);) {
        if (!start_needed_workers(pool) || !retire_idle_workers(pool))
            return false;
        pool->done[count] =
            (struct pollfd){.fd = needs_worker(pool) ? sp_job_server_descriptor(pool->tokens) : -1,
                            .events = POLLIN};
        ready = poll(pool->done, count + 1, -1);
        if (ready < 0 && errno != EINTR)
            return false;
    }
    do
        pool->next_to_serve = (pool->next_to_serve + 1) % count;
    while (!pool->done[pool->next_to_serve].revents);
    return true;
}

static SpJobEnd explain_death(int status)
{
    if (WIFEXITED(status))
        return WEXITSTATUS(status) == SP_WORKER_OUT_OF_MEMORY ? SP_JOB_OUT_OF_MEMORY
                                                              : SP_JOB_CRASHED;
    switch (WTERMSIG(status)) {
    case SIGPROF:
    case SIGXCPU:
        return SP_JOB_OUT_OF_TIME;
    case SIGALRM:
        return SP_JOB_STALLED;
    case SIGKILL:
    case SIGTERM:
    case SIGINT:
        return SP_JOB_KILLED;
    default:
        return SP_JOB_CRASHED;
    }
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
        if (read(pool->done[index].fd, &ticket, sizeof ticket) != sizeof ticket) {
            int status = bury_worker(pool, index);
            errno = EFBIG;
            if (WIFEXITED(status) && WEXITSTATUS(status) == SP_WORKER_CANNOT_TRANSFER)
                return false;
            ticket = pool->taken[index];
            end = explain_death(status);
            bool has_retired = WIFEXITED(status) && WEXITSTATUS(status) == SP_WORKER_RETIRED;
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
    return end != SP_JOB_FINISHED || sp_record_read(pool->files[ticket.slot], 0, &pool->bytes);
}

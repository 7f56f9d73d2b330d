#include "jobs/worker.h"

#include "jobs/record.h"
#include "jobs/wire.h"

#include <errno.h>

double sp_worker_clock_limit(const SpWorkerLimits *limits)
{
    return 600 + 20 * limits->seconds;
}

void sp_worker_warm_up(const SpJob *job)
{
    static bool is_warm;
    if (is_warm || sp_has_dxc_language(&job->options))
        return;
    sp_job_warm_up();
    is_warm = true;
}

static void run_job(SpOsFile slot, const SpWorkerLimits *limits, SpBuf *bytes)
{
    SpJob job;
    if (!sp_record_read(slot, 0, bytes) || !sp_job_decode(bytes, &job))
        sp_os_exit(SP_WORKER_CANNOT_TRANSFER);
    sp_worker_warm_up(&job);
    SpResult result = {0};
    sp_os_limit_time(limits->seconds, sp_worker_clock_limit(limits));
    errno = 0;
    sp_job_run(&job, &result);
    /* A library that caught the failure words it as a fault of the shader, which it is not. */
    if (errno == ENOMEM && sp_diags_status(&result.messages))
        sp_os_exit(SP_OS_OUT_OF_MEMORY);
    sp_os_limit_time(0, 0);

    sp_buf_truncate(bytes, 0);
    sp_result_encode(&result, bytes);
    sp_result_free(&result);
    if (!sp_record_write(slot, 0, bytes))
        sp_os_exit(SP_WORKER_CANNOT_TRANSFER);
}

static void work(const void *input, size_t size, SpOsFile reply)
{
    const SpWorkerSetup *setup = input;
    SpTicket *tickets =
        size == sizeof *setup ? sp_os_map(setup->files[SP_TAKEN_FILE], SP_TAKEN_FILE_SIZE) : NULL;
    if (!tickets)
        sp_os_exit(SP_WORKER_CANNOT_TRANSFER);
    sp_os_limit_memory(setup->limits.mebibytes);
    SpTicket *taken = &tickets[setup->index];
    SpBuf bytes = {0};
    /* The ticket goes straight into shared memory, so no death falls between taking and telling. */
    while (sp_os_read(setup->files[SP_QUEUE_FILE], taken, sizeof *taken) == sizeof *taken) {
        if (!taken->serial)
            sp_os_exit(SP_WORKER_RETIRED);
        run_job(setup->files[SP_FIRST_SLOT_FILE + taken->slot], &setup->limits, &bytes);
        if (!sp_os_write(reply, taken, sizeof *taken))
            sp_os_exit(SP_WORKER_CANNOT_TRANSFER);
    }
}

const SpOsTask sp_worker_task = {.name = "compile", .run = work};

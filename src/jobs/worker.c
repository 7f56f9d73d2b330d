#include "jobs/worker.h"

#include "base/file.h"
#include "jobs/record.h"
#include "jobs/wire.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#if defined(__SANITIZE_ADDRESS__)
#define HAS_ASAN 1
#elif defined(__has_feature)
#define HAS_ASAN __has_feature(address_sanitizer)
#else
#define HAS_ASAN 0
#endif

double sp_worker_clock_limit(const SpWorkerLimits *limits)
{
    return 600 + 20 * limits->seconds;
}

/* A failed allocation reaches us as an uncaught exception, or as a null pointer that was used. */
static void on_fatal_signal(int number)
{
    if (errno == ENOMEM) // NOLINT(bugprone-signal-handler): POSIX lets a handler read errno
        _exit(SP_WORKER_OUT_OF_MEMORY);
    signal(number, SIG_DFL);
    raise(number);
}

static void prepare_signals(void)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPROF, SIG_DFL);
    signal(SIGALRM, SIG_DFL);
    signal(SIGABRT, on_fatal_signal);
    signal(SIGSEGV, on_fatal_signal);
    /* Typos crash the libraries often enough that core files would be litter. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static void silence_libraries(void)
{
    int nowhere = open("/dev/null", O_RDWR);
    if (nowhere < 0)
        return;
    dup2(nowhere, STDIN_FILENO);
    dup2(nowhere, STDOUT_FILENO);
    if (!getenv("SHADERPERM_WORKER_STDERR"))
        dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

/* The limit comes on top of what the parent had mapped. ASan needs address space without bound. */
static void limit_memory(size_t mebibytes)
{
    SpBuf sizes = {0};
    struct rlimit limit;
    if (!HAS_ASAN && sp_read_file("/proc/self/statm", 4096, &sizes) &&
        getrlimit(RLIMIT_AS, &limit) == 0) {
        rlim_t mapped = strtoull(sizes.data, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
        rlim_t wanted = mapped + ((rlim_t)mebibytes << 20);
        limit.rlim_cur = wanted < limit.rlim_cur ? wanted : limit.rlim_cur;
        setrlimit(RLIMIT_AS, &limit);
    }
    sp_buf_free(&sizes);
}

/* 0 stops the timer. */
static void set_timer(int which, double seconds)
{
    struct itimerval timer = {.it_value.tv_sec = (time_t)seconds};
    timer.it_value.tv_usec = (suseconds_t)((seconds - (double)timer.it_value.tv_sec) * 1e6);
    setitimer(which, &timer, NULL);
}

static void run_job(int slot, const SpWorkerLimits *limits, SpBuf *bytes)
{
    SpJob job;
    if (!sp_record_read(slot, 0, bytes) || !sp_job_decode(bytes, &job))
        _exit(SP_WORKER_CANNOT_TRANSFER);
    SpResult result = {0};
    set_timer(ITIMER_PROF, limits->seconds);
    set_timer(ITIMER_REAL, sp_worker_clock_limit(limits));
    errno = 0;
    sp_job_run(&job, &result);
    /* A library that caught the failure words it as a fault of the shader, which it is not. */
    if (errno == ENOMEM && sp_diags_status(&result.messages))
        _exit(SP_WORKER_OUT_OF_MEMORY);
    set_timer(ITIMER_PROF, 0);
    set_timer(ITIMER_REAL, 0);

    sp_buf_truncate(bytes, 0);
    sp_result_encode(&result, bytes);
    sp_result_free(&result);
    if (!sp_record_write(slot, 0, bytes))
        _exit(SP_WORKER_CANNOT_TRANSFER);
}

void sp_worker_run(const SpWorkerSetup *setup)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != setup->parent)
        _exit(0);
    prepare_signals();
    silence_libraries();
    limit_memory(setup->limits.mebibytes);
    SpBuf bytes = {0};
    /* The ticket goes straight into shared memory, so no death falls between taking and telling. */
    while (read(setup->queue, setup->taken, sizeof(SpTicket)) == sizeof(SpTicket)) {
        if (!setup->taken->serial)
            _exit(SP_WORKER_RETIRED);
        run_job(setup->slots[setup->taken->slot], &setup->limits, &bytes);
        if (!sp_write_all(setup->done, setup->taken, sizeof(SpTicket)))
            _exit(SP_WORKER_CANNOT_TRANSFER);
    }
    _exit(0);
}

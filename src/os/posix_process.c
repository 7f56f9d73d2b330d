/* This process: its start, its limits and its end. */
#include "os/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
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

const int sp_posix_interrupts[SP_POSIX_INTERRUPT_COUNT] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

/* Undoes what a parent process may have left us with. */
void sp_os_begin(int *argc, char ***argv, const SpOsTask *const *tasks)
{
    /* Both come back as errors from write. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* If this were ignored, the cause of a child's death would be lost. */
    signal(SIGCHLD, SIG_DFL);
    /* A closed standard stream must go on failing, not become the next file that we open. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open(sp_os_null_device, O_RDONLY);
    sp_posix_run_if_child(*argc, *argv, tasks);
}

const char *sp_os_variable(const char *name)
{
    return getenv(name);
}

void sp_os_exit(int status)
{
    _exit(status);
}

void sp_os_end_by(SpOsCause cause)
{
    static const int signals[] = {
        [SP_OS_CRASHED] = SIGABRT,
        [SP_OS_KILLED] = SIGKILL,
        [SP_OS_OUT_OF_CPU_TIME] = SIGPROF,
        [SP_OS_OUT_OF_CLOCK_TIME] = SIGALRM,
    };
    signal(signals[cause], SIG_DFL);
    raise(signals[cause]);
    _exit(1);
}

sigset_t sp_posix_interrupt_set(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < SP_POSIX_INTERRUPT_COUNT; i++)
        sigaddset(&set, sp_posix_interrupts[i]);
    return set;
}

void sp_os_defer_interrupts(bool defers)
{
    static sigset_t earlier;
    sigset_t interrupts = sp_posix_interrupt_set();
    if (defers)
        sigprocmask(SIG_BLOCK, &interrupts, &earlier);
    else
        sigprocmask(SIG_SETMASK, &earlier, NULL);
}

int64_t sp_os_process_id(void)
{
    return getpid();
}

size_t sp_os_open_file_limit(void)
{
    return (size_t)sysconf(_SC_OPEN_MAX);
}

static void set_timer(int which, double seconds)
{
    struct itimerval timer = {.it_value.tv_sec = (time_t)seconds};
    timer.it_value.tv_usec = (suseconds_t)((seconds - (double)timer.it_value.tv_sec) * 1e6);
    setitimer(which, &timer, NULL);
}

void sp_os_limit_time(double of_cpu, double on_clock)
{
    set_timer(ITIMER_PROF, of_cpu);
    set_timer(ITIMER_REAL, on_clock);
}

double sp_os_cpu_time_left(void)
{
    struct itimerval timer = {0};
    getitimer(ITIMER_PROF, &timer);
    return (double)timer.it_value.tv_sec + (double)timer.it_value.tv_usec / 1e6;
}

/* A failed allocation reaches us as an uncaught exception, or as a null pointer that was used. */
static void on_fatal_signal(int number)
{
    if (errno == ENOMEM) // NOLINT(bugprone-signal-handler): POSIX lets a handler read errno
        _exit(SP_OS_OUT_OF_MEMORY);
    signal(number, SIG_DFL);
    raise(number);
}

void sp_os_limit_memory(size_t mebibytes)
{
    signal(SIGABRT, on_fatal_signal);
    signal(SIGSEGV, on_fatal_signal);
    uint64_t mapped = sp_posix_mapped_size();
    struct rlimit limit;
    /* ASan needs address space without bound. */
    if (HAS_ASAN || !mapped || getrlimit(RLIMIT_AS, &limit) != 0)
        return;
    rlim_t wanted = mapped + ((rlim_t)mebibytes << 20);
    limit.rlim_cur = wanted < limit.rlim_cur ? wanted : limit.rlim_cur;
    setrlimit(RLIMIT_AS, &limit);
}

/* This process: its start, its clocks, its limits and its end. */
#include "os/windows.h"

#include <errno.h>
#include <psapi.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the C runtime's own names */
int __wgetmainargs(int *argc, wchar_t ***argv, wchar_t ***environment, int expands, int *startup);
/* NOLINTEND(bugprone-reserved-identifier) */

/* Held while Ctrl-C must wait. Its handler runs on a thread of its own. */
static SRWLOCK interrupts = SRWLOCK_INIT;
/* For the watchdog; 0 is no limit. */
static _Atomic SpOsTime cpu_deadline, clock_deadline;
static _Atomic uint64_t memory_limit;

static _Noreturn void end(DWORD code)
{
    for (;;)
        TerminateProcess(GetCurrentProcess(), code);
}

void sp_os_exit(int status)
{
    end(sp_windows_is_task() ? SP_WINDOWS_EXITED | (DWORD)status : (DWORD)status);
}

void sp_os_end_by(SpOsCause cause)
{
    end(SP_WINDOWS_ENDED_BY | cause);
}

static BOOL WINAPI on_interrupt(DWORD kind)
{
    (void)kind;
    AcquireSRWLockExclusive(&interrupts);
    sp_windows_return_tokens();
    end((DWORD)STATUS_CONTROL_C_EXIT);
}

void sp_os_defer_interrupts(bool defers)
{
    (defers ? AcquireSRWLockExclusive : ReleaseSRWLockExclusive)(&interrupts);
}

/* A failed allocation reaches us as an uncaught exception, or as a null pointer that was used. */
static void on_fatal_signal(int number)
{
    (void)number;
    /* NOLINTBEGIN(bugprone-signal-handler): these run on the thread that failed */
    if (errno == ENOMEM)
        sp_os_exit(SP_OS_OUT_OF_MEMORY);
    sp_os_end_by(SP_OS_CRASHED);
    /* NOLINTEND(bugprone-signal-handler) */
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception)
{
    (void)exception;
    on_fatal_signal(SIGSEGV);
    return EXCEPTION_EXECUTE_HANDLER;
}

void sp_os_begin(int *argc, char ***argv, const SpOsTask *const *tasks)
{
    wchar_t **wide, **environment;
    if (__wgetmainargs(argc, &wide, &environment, 0, &(int){0}) < 0 ||
        !(*argv = calloc((size_t)*argc + 1, sizeof **argv)))
        abort();
    for (int i = 0; i < *argc; i++)
        (*argv)[i] = sp_windows_narrow(wide[i]);
    /* Children inherit this. A crash in a build must not wait for someone to close a window. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    if (*argc > 1 && !strcmp((*argv)[1], SP_WINDOWS_CHILD_FLAG)) {
        signal(SIGABRT, on_fatal_signal);
        SetUnhandledExceptionFilter(on_exception);
        sp_windows_run_if_child(*argc, *argv, tasks);
    }
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

const char *sp_os_variable(const char *name)
{
    static struct Known {
        char *name, *value;
        struct Known *next;
    } * all;
    for (const struct Known *known = all; known; known = known->next)
        if (!strcmp(known->name, name))
            return known->value;
    wchar_t *wide = sp_windows_widen(name);
    const wchar_t *value = _wgetenv(wide);
    struct Known *added = malloc(sizeof *added);
    if (!added)
        abort();
    *added = (struct Known){sp_windows_narrow(wide), value ? sp_windows_narrow(value) : NULL, all};
    free(wide);
    return (all = added)->value;
}

int64_t sp_os_process_id(void)
{
    return GetCurrentProcessId();
}

size_t sp_os_usable_cores(void)
{
    DWORD_PTR own, all;
    return GetProcessAffinityMask(GetCurrentProcess(), &own, &all) && own && own != all
               ? (size_t)__builtin_popcountll(own)
               : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

size_t sp_os_open_file_limit(void)
{
    return 1 << 24;
}

static int64_t ticks_of(FILETIME time)
{
    return (int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

SpOsTime sp_os_now(void)
{
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return sp_windows_time(ticks_of(now));
}

SpOsTime sp_os_steady_now(void)
{
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return count.QuadPart / rate.QuadPart * SP_OS_SECOND +
           count.QuadPart % rate.QuadPart * SP_OS_SECOND / rate.QuadPart;
}

void sp_os_sleep(SpOsTime duration)
{
    Sleep((DWORD)((duration + 999999) / 1000000));
}

static SpOsTime cpu_time(void)
{
    FILETIME created, ended, kernel = {0}, user = {0};
    GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user);
    return (ticks_of(kernel) + ticks_of(user)) * 100;
}

static uint64_t used_memory(void)
{
    PROCESS_MEMORY_COUNTERS counters = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters.PagefileUsage;
}

/* A job object's limit on time counts from the start of a process and leaves out the kernel's, but
 * ours is for each compile. Wine does not keep the limit on memory. */
static DWORD WINAPI watch(void *unused)
{
    enum { PERIOD_MS = 50 };
    for ((void)unused;; Sleep(PERIOD_MS)) {
        /* The clocks are read first, so that a deadline that has just been moved does not count. */
        SpOsTime cpu = cpu_time(), now = sp_os_steady_now();
        SpOsTime of_cpu = cpu_deadline, on_clock = clock_deadline;
        if (of_cpu && cpu > of_cpu)
            sp_os_end_by(SP_OS_OUT_OF_CPU_TIME);
        if (on_clock && now > on_clock)
            sp_os_end_by(SP_OS_OUT_OF_CLOCK_TIME);
        if (memory_limit && of_cpu && used_memory() > memory_limit)
            sp_os_exit(SP_OS_OUT_OF_MEMORY);
    }
    return 0;
}

static SpOsTime deadline(SpOsTime (*clock)(void), double seconds)
{
    return seconds > 0 && seconds < 1e9 ? clock() + (SpOsTime)(seconds * 1e9) : 0;
}

void sp_os_limit_time(double of_cpu, double on_clock)
{
    static HANDLE watchdog;
    cpu_deadline = deadline(cpu_time, of_cpu);
    clock_deadline = deadline(sp_os_steady_now, on_clock);
    watchdog =
        watchdog
            ?: CreateThread(NULL, 1 << 16, watch, NULL, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
}

double sp_os_cpu_time_left(void)
{
    SpOsTime left = cpu_deadline - cpu_time();
    return cpu_deadline ? (double)(left > 0 ? left : 1) / 1e9 : 0;
}

void sp_os_limit_memory(size_t mebibytes)
{
    uint64_t bytes = used_memory() + ((uint64_t)mebibytes << 20);
    memory_limit = bytes;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_PROCESS_MEMORY |
                                                       JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK,
                                                   .ProcessMemoryLimit = bytes};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, GetCurrentProcess());
}

void (*sp_os_vulkan_function(const char *name))(void)
{
    HMODULE library = LoadLibraryExW(L"vulkan-1.dll", NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    return library ? (void (*)(void))GetProcAddress(library, name) : NULL;
}

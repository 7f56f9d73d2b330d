/* A task is this program, started anew with its input on a pipe. Children start inside a job object
 * that ends them when its last handle closes, which is at the latest when we end. */
#include "os/windows.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As in: shaderperm --as-child TASK INPUT_SIZE REPLY EVENT PARENT */
enum { CHILD_ARGUMENT_COUNT = 7, CANNOT_START = 127, MAX_COMMAND_LINE = 32767 };
/* PROC_THREAD_ATTRIBUTE_JOB_LIST, from Windows 10 on. */
enum { JOB_LIST = 0x2000D };

static HANDLE task_job, reply_event;
/* In a task. */
static SpOsFile own_reply = SP_OS_NO_FILE;
static HANDLE parents_event, parent;

/* SpOsChild's id is the process's handle, and above it that of a command's own job. */
static HANDLE process_of(SpOsChild child)
{
    return LongToHandle((long)(child.id & INT32_MAX));
}

static HANDLE job_of(SpOsChild child)
{
    return LongToHandle((long)(child.id >> 32));
}

static HANDLE new_job(DWORD flags)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       flags | JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

bool sp_windows_is_task(void)
{
    return own_reply != SP_OS_NO_FILE;
}

void sp_windows_tell_parent(SpOsFile written)
{
    if (written == own_reply)
        SetEvent(parents_event);
}

/* A child that dies sets no event. */
void sp_windows_await_children(void)
{
    enum { LONGEST_WAIT_MS = 20 };
    WaitForSingleObject(reply_event, LONGEST_WAIT_MS);
}

static int number_in(const char *text)
{
    return (int)strtol(text, NULL, 10);
}

void sp_windows_run_if_child(int argc, char **argv, const SpOsTask *const *tasks)
{
    if (argc != CHILD_ARGUMENT_COUNT || strcmp(argv[1], SP_WINDOWS_CHILD_FLAG) != 0)
        return;
    while (*tasks && strcmp((*tasks)->name, argv[2]) != 0)
        tasks++;
    size_t size = strtoull(argv[3], NULL, 10);
    own_reply = number_in(argv[4]);
    parents_event = LongToHandle(number_in(argv[5]));
    parent = LongToHandle(number_in(argv[6]));
    void *input = malloc(size + 1);
    if (!*tasks || !input || sp_os_read(SP_OS_STDIN, input, size) != (int64_t)size)
        sp_os_exit(CANNOT_START);
    (*tasks)->run(input, size, own_reply);
    sp_os_exit(0);
}

/* As the C runtime of the other program will take it apart: backslashes count only before a quote.
 * NULL if it is too long. */
static wchar_t *join_arguments(char *const *arguments)
{
    size_t room = 1;
    for (char *const *word = arguments; *word; word++)
        room += 2 * strlen(*word) + 3;
    char *line = calloc(room, 1), *end = line;
    for (char *const *word = arguments; line && *word; word++) {
        bool is_quoted = !**word || strpbrk(*word, " \t\n\v\"");
        size_t backslashes = 0;
        end += sprintf(end, "%s%s", word == arguments ? "" : " ", is_quoted ? "\"" : "");
        for (const char *at = *word;; at++) {
            size_t more = *at == '"' ? backslashes + 1 : !*at && is_quoted ? backslashes : 0;
            end = (char *)memset(end, '\\', more) + more;
            if (!*at)
                break;
            backslashes = *at == '\\' ? backslashes + 1 : 0;
            *end++ = *at == '/' && word == arguments ? '\\' : *at;
        }
        end += sprintf(end, "%s", is_quoted ? "\"" : "");
    }
    wchar_t *wide = line && end - line < MAX_COMMAND_LINE ? sp_windows_widen(line) : NULL;
    free(line);
    return wide;
}

typedef struct {
    char *const *arguments; /* the first is the program's path */
    const char *folder;
    HANDLE job;        /* or NULL */
    HANDLE *inherited; /* the first three are its standard streams */
    size_t inherited_count;
} Launch;

/* The system refuses a list that names a handle twice. */
static size_t drop_repeats(HANDLE *handles, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        size_t earlier = 0;
        while (earlier < kept && handles[earlier] != handles[i])
            earlier++;
        if (earlier == kept)
            handles[kept++] = handles[i];
    }
    return kept;
}

/* A group of its own keeps Ctrl-C from the child. NULL on failure. */
static HANDLE launch(Launch how)
{
    STARTUPINFOEXW start = {.StartupInfo = {.cb = sizeof start,
                                            .dwFlags = STARTF_USESTDHANDLES,
                                            .hStdInput = how.inherited[0],
                                            .hStdOutput = how.inherited[1],
                                            .hStdError = how.inherited[2]}};
    PROCESS_INFORMATION process = {0};
    SIZE_T size = 0;
    size_t count = drop_repeats(how.inherited, how.inherited_count);
    wchar_t *program = sp_windows_path(how.arguments[0]), *line = join_arguments(how.arguments);
    wchar_t *folder = how.folder ? sp_windows_path(how.folder) : NULL;
    InitializeProcThreadAttributeList(NULL, 2, 0, &size);
    LPPROC_THREAD_ATTRIBUTE_LIST attributes = start.lpAttributeList = malloc(size);
    for (size_t i = 0; i < count; i++)
        SetHandleInformation(how.inherited[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    errno = E2BIG;
    if (line && sp_windows_check(attributes &&
                                 InitializeProcThreadAttributeList(attributes, 2, 0, &size))) {
        DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_NEW_PROCESS_GROUP |
                      (GetConsoleCP() ? 0 : DETACHED_PROCESS);
        if (sp_windows_check(
                UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                          how.inherited, count * sizeof(HANDLE), NULL, NULL) &&
                (!how.job || UpdateProcThreadAttribute(attributes, 0, JOB_LIST, &how.job,
                                                       sizeof how.job, NULL, NULL)) &&
                CreateProcessW(program, line, NULL, NULL, TRUE, flags, NULL, folder,
                               &start.StartupInfo, &process)))
            CloseHandle(process.hThread);
        DeleteProcThreadAttributeList(attributes);
    }
    free(attributes);
    free(program);
    free(line);
    free(folder);
    return process.hProcess;
}

static HANDLE open_nowhere(void)
{
    return CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                       NULL, OPEN_EXISTING, 0, NULL);
}

static bool start_command(const SpOsChildOptions *options, SpOsChild *child)
{
    if (!sp_os_is_program(options->command[0])) {
        errno = sp_os_status(options->command[0]).kind ? ENOEXEC : ENOENT;
        return false;
    }
    HANDLE nowhere = open_nowhere(), log = sp_windows_handle(options->log), job = new_job(0);
    HANDLE process =
        launch((Launch){options->command, options->folder, job, (HANDLE[]){nowhere, log, log}, 3});
    CloseHandle(nowhere);
    if (!process)
        CloseHandle(job);
    *child = (SpOsChild){(int64_t)HandleToLong(job) << 32 | HandleToLong(process), SP_OS_NO_FILE};
    return process;
}

static HANDLE launch_task(const SpOsChildOptions *options, SpOsFile input, SpOsFile reply)
{
    enum { OWN_HANDLES = 6 };
    /* What a task starts leaves the job, so that it can clean up after the task. */
    task_job = task_job ?: new_job(JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK);
    reply_event = reply_event ?: CreateEventW(NULL, FALSE, FALSE, NULL);
    HANDLE *handles = calloc(OWN_HANDLES + options->file_count, sizeof *handles);
    if (!handles)
        return NULL;
    HANDLE nowhere = open_nowhere(), self = OpenProcess(SYNCHRONIZE, FALSE, GetCurrentProcessId());
    HANDLE errors =
        sp_os_variable("SHADERPERM_WORKER_STDERR") ? sp_windows_handle(SP_OS_STDERR) : NULL;
    HANDLE own[OWN_HANDLES] = {sp_windows_handle(input), nowhere,     errors ?: nowhere,
                               sp_windows_handle(reply), reply_event, self};
    memcpy(handles, own, sizeof own);
    for (size_t i = 0; i < options->file_count; i++)
        handles[OWN_HANDLES + i] = sp_windows_handle(options->files[i]);
    char numbers[4][24];
    const long long values[] = {(long long)options->input_size, reply, HandleToLong(reply_event),
                                HandleToLong(self)};
    for (size_t i = 0; i < 4; i++)
        snprintf(numbers[i], sizeof numbers[i], "%lld", values[i]);
    char *arguments[] = {(char *)sp_os_own_program(),
                         SP_WINDOWS_CHILD_FLAG,
                         (char *)options->task->name,
                         numbers[0],
                         numbers[1],
                         numbers[2],
                         numbers[3],
                         NULL};
    HANDLE process = launch((Launch){arguments, NULL, options->task->cleans_up ? NULL : task_job,
                                     handles, OWN_HANDLES + options->file_count});
    CloseHandle(nowhere);
    CloseHandle(self);
    free(handles);
    return process;
}

bool sp_os_child_start(const SpOsChildOptions *options, SpOsChild *child)
{
    if (!options->task)
        return start_command(options, child);
    SpOsFile reply[] = {SP_OS_NO_FILE, SP_OS_NO_FILE}, input[] = {SP_OS_NO_FILE, SP_OS_NO_FILE};
    HANDLE process = sp_os_pipe(&reply[0], &reply[1]) && sp_os_pipe(&input[0], &input[1])
                         ? launch_task(options, input[0], reply[1])
                         : NULL;
    sp_os_close(reply[1]);
    sp_os_close(input[0]);
    /* If this fails the child has died, as its reply will show. */
    if (process)
        sp_os_write(input[1], options->input, options->input_size);
    sp_os_close(input[1]);
    if (!process) {
        sp_os_close(reply[0]);
        return false;
    }
    *child = (SpOsChild){HandleToLong(process), reply[0]};
    return true;
}

void sp_os_child_kill(SpOsChild child)
{
    TerminateProcess(process_of(child), SP_WINDOWS_ENDED_BY | SP_OS_KILLED);
}

static SpOsEnding read_ending(DWORD code, bool is_task)
{
    enum { LOW = 0xFFFF };
    if ((code & ~LOW) == SP_WINDOWS_EXITED)
        return (SpOsEnding){SP_OS_EXITED, (int)(code & LOW)};
    if ((code & ~LOW) == SP_WINDOWS_ENDED_BY && (code & LOW) <= SP_OS_OUT_OF_CLOCK_TIME)
        return (SpOsEnding){(SpOsCause)(code & LOW), (int)code};
    /* The system's own errors; a program may also end with -1 and the like. */
    if (code >> 28 == 0xC && code != (DWORD)STATUS_CONTROL_C_EXIT)
        return (SpOsEnding){SP_OS_CRASHED, (int)code};
    return (SpOsEnding){is_task || code >> 28 == 0xC ? SP_OS_KILLED : SP_OS_EXITED, (int)code};
}

SpOsEnding sp_os_child_wait(SpOsChild child, double seconds)
{
    HANDLE awaited[] = {process_of(child), parent}, job = job_of(child);
    DWORD code = 0, limit = seconds > 0 && seconds < 4e6 ? (DWORD)(seconds * 1000) + 1 : INFINITE;
    if (job) {
        WaitForMultipleObjects(parent ? 2 : 1, awaited, FALSE, limit);
        TerminateJobObject(job, SP_WINDOWS_ENDED_BY | SP_OS_OUT_OF_CLOCK_TIME);
        CloseHandle(job);
    }
    WaitForSingleObject(awaited[0], INFINITE);
    GetExitCodeProcess(awaited[0], &code);
    CloseHandle(awaited[0]);
    sp_os_close(child.reply);
    return read_ending(code, !job);
}

const char *sp_os_ending_text(SpOsEnding ending)
{
    static const char *const texts[] = {[SP_OS_EXITED] = "it exited",
                                        [SP_OS_CRASHED] = "it crashed",
                                        [SP_OS_KILLED] = "it was killed",
                                        [SP_OS_OUT_OF_CPU_TIME] = "it ran out of CPU time",
                                        [SP_OS_OUT_OF_CLOCK_TIME] = "it ran out of time"};
    return texts[ending.cause];
}

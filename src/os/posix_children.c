/* A task is a fork, which finds the libraries warmed up. That is only a shortcut: with
 * SHADERPERM_NO_FORK set it goes on to start the program anew and reads its input from a pipe, as
 * it must on a system without fork. */
#include "os/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* As in: shaderperm --as-child TASK INPUT_SIZE REPLY */
#define CHILD_FLAG "--as-child"
enum { CHILD_ARGUMENT_COUNT = 5, CANNOT_START = 127 };

/* What ends the wait for a command: its own end, the parent's, or the time limit. */
static sigset_t list_awaited_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGALRM);
    return signals;
}

static void silence_streams(void)
{
    int nowhere = open(sp_os_null_device, O_RDWR);
    if (nowhere < 0)
        return;
    dup2(nowhere, STDIN_FILENO);
    dup2(nowhere, STDOUT_FILENO);
    if (!getenv("SHADERPERM_WORKER_STDERR"))
        dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

static void prepare_child(const SpOsTask *task, pid_t parent)
{
    bool cleans_up = task && task->cleans_up;
    sigset_t blocked;
    sigemptyset(&blocked);
    if (cleans_up)
        blocked = list_awaited_signals();
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    signal(SIGPROF, SIG_DFL);
    signal(SIGALRM, SIG_DFL);
    /* A group of its own keeps Ctrl-C from the one, and lets the other be killed as a whole. */
    if (cleans_up || !task)
        setpgid(0, 0);
    sp_posix_signal_at_parents_end(cleans_up ? SIGTERM : SIGKILL);
    if (getppid() != parent)
        _exit(0);
    /* Typos crash the libraries often enough that core files would be litter. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    silence_streams();
}

/* The pipe closes when the exec succeeds, or else carries the reason. */
static _Noreturn void become_command(const SpOsChildOptions *options, SpOsFile failure)
{
    if (dup2(options->log, STDOUT_FILENO) >= 0 && dup2(options->log, STDERR_FILENO) >= 0 &&
        (!options->folder || chdir(options->folder) == 0))
        execv(options->command[0], options->command);
    int error = errno;
    sp_os_write(failure, &error, sizeof error);
    _exit(CANNOT_START);
}

static _Noreturn void start_anew(const SpOsChildOptions *options, SpOsFile input, SpOsFile reply)
{
    char size_text[24], reply_text[24];
    snprintf(size_text, sizeof size_text, "%zu", options->input_size);
    snprintf(reply_text, sizeof reply_text, "%d", reply);
    dup2(input, STDIN_FILENO);
    fcntl(reply, F_SETFD, 0);
    for (size_t i = 0; i < options->file_count; i++)
        fcntl(options->files[i], F_SETFD, 0);
    execl(sp_os_own_program(), "shaderperm", CHILD_FLAG, options->task->name, size_text, reply_text,
          (char *)NULL);
    _exit(CANNOT_START);
}

void sp_posix_run_if_child(int argc, char **argv, const SpOsTask *const *tasks)
{
    if (argc != CHILD_ARGUMENT_COUNT || strcmp(argv[1], CHILD_FLAG) != 0)
        return;
    while (*tasks && strcmp((*tasks)->name, argv[2]) != 0)
        tasks++;
    size_t size = strtoull(argv[3], NULL, 10);
    SpOsFile reply = (SpOsFile)strtol(argv[4], NULL, 10);
    void *input = malloc(size);
    if (!*tasks || !input || sp_os_read(STDIN_FILENO, input, size) != (int64_t)size)
        _exit(CANNOT_START);
    fcntl(reply, F_SETFD, FD_CLOEXEC);
    (*tasks)->run(input, size, reply);
    _exit(0);
}

static _Noreturn void become_child(const SpOsChildOptions *options, SpOsFile input, SpOsFile reply)
{
    if (!options->task)
        become_command(options, reply);
    if (input != SP_OS_NO_FILE)
        start_anew(options, input, reply);
    options->task->run(options->input, options->input_size, reply);
    _exit(0);
}

static bool confirm_command(SpOsChild *child)
{
    int error = 0;
    sp_os_read(child->reply, &error, sizeof error);
    close(child->reply);
    child->reply = SP_OS_NO_FILE;
    if (!error)
        return true;
    sp_os_child_wait(*child, 0);
    errno = error;
    return false;
}

bool sp_os_child_start(const SpOsChildOptions *options, SpOsChild *child)
{
    SpOsFile reply[] = {SP_OS_NO_FILE, SP_OS_NO_FILE}, input[] = {SP_OS_NO_FILE, SP_OS_NO_FILE};
    bool starts_anew = options->task && getenv("SHADERPERM_NO_FORK");
    pid_t parent = getpid(), id = -1;
    if (sp_os_pipe(&reply[0], &reply[1]) && (!starts_anew || sp_os_pipe(&input[0], &input[1])))
        id = fork();
    if (id == 0) {
        close(reply[0]);
        prepare_child(options->task, parent);
        become_child(options, input[0], reply[1]);
    }
    sp_os_close(reply[1]);
    sp_os_close(input[0]);
    /* If this fails the child has died, as its reply will show. */
    if (id > 0 && starts_anew)
        sp_os_write(input[1], options->input, options->input_size);
    sp_os_close(input[1]);
    if (id < 0) {
        sp_os_close(reply[0]);
        return false;
    }
    *child = (SpOsChild){id, reply[0]};
    return options->task || confirm_command(child);
}

void sp_os_child_kill(SpOsChild child)
{
    kill((pid_t)child.id, SIGKILL);
}

static bool has_ended(pid_t command)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)command, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

/* False if it had to be stopped. */
static bool await_command(pid_t command, double seconds)
{
    sigset_t signals = list_awaited_signals();
    int caught = SIGCHLD;
    sp_os_limit_time(0, seconds);
    while (caught == SIGCHLD && !has_ended(command))
        sigwait(&signals, &caught);
    sp_os_limit_time(0, 0);
    /* It is not reaped yet, so its number still names its group. */
    kill(-command, SIGKILL);
    return caught == SIGCHLD;
}

static SpOsCause find_cause(int signal_number)
{
    switch (signal_number) {
    case SIGPROF:
    case SIGXCPU:
        return SP_OS_OUT_OF_CPU_TIME;
    case SIGALRM:
        return SP_OS_OUT_OF_CLOCK_TIME;
    case SIGKILL:
    case SIGTERM:
    case SIGINT:
        return SP_OS_KILLED;
    default:
        return SP_OS_CRASHED;
    }
}

SpOsEnding sp_os_child_wait(SpOsChild child, double seconds)
{
    bool is_in_time = child.reply != SP_OS_NO_FILE || await_command((pid_t)child.id, seconds);
    int status = 0;
    while (waitpid((pid_t)child.id, &status, 0) < 0 && errno == EINTR)
        continue;
    sp_os_close(child.reply);
    if (!is_in_time)
        return (SpOsEnding){SP_OS_OUT_OF_CLOCK_TIME, SIGALRM};
    return WIFEXITED(status) ? (SpOsEnding){SP_OS_EXITED, WEXITSTATUS(status)}
                             : (SpOsEnding){find_cause(WTERMSIG(status)), WTERMSIG(status)};
}

const char *sp_os_ending_text(SpOsEnding ending)
{
    return strsignal(ending.code);
}

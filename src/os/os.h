/* Every call to the system. The files named windows* serve it there, and the others on POSIX.
 * Text is UTF-8. A failure leaves its reason in errno. Returned paths are on the heap; the caller
 * frees them. */
#ifndef SHADERPERM_OS_OS_H
#define SHADERPERM_OS_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Time, in nanoseconds */

typedef int64_t SpOsTime;
#define SP_OS_SECOND INT64_C(1000000000)

/* Since 1970, as the times of files are. */
SpOsTime sp_os_now(void);
/* From some moment, by a clock that nobody sets. */
SpOsTime sp_os_steady_now(void);
void sp_os_sleep(SpOsTime duration);

/* Paths */

typedef enum { SP_OS_MISSING, SP_OS_FILE, SP_OS_FOLDER, SP_OS_LINK, SP_OS_STREAM } SpOsKind;

typedef struct {
    SpOsKind kind;           /* a stream is a pipe, a socket or a device */
    uint64_t volume, number; /* equal for all names of one file */
    uint64_t size;
    SpOsTime written, changed; /* any program may set the first; a rename too moves the second */
} SpOsStatus;

/* Zeroed, with the reason in errno, for what cannot be reached. Only the first follows a link. */
SpOsStatus sp_os_status(const char *path);
SpOsStatus sp_os_link_status(const char *path);

static inline bool sp_os_is_same(SpOsStatus a, SpOsStatus b)
{
    return a.kind && b.kind && a.volume == b.volume && a.number == b.number;
}

/* A path that reads as empty, and takes all that is written. */
extern const char sp_os_null_device[];

/* What may stand between the parts of a path; '/' always does. */
extern const char sp_os_separators[];
/* Between the folders of PATH. */
extern const char sp_os_list_separator[];
/* What a program's name may leave out: ".exe", or "". */
extern const char sp_os_program_suffix[];

/* The length of "/", "C:/" or "//server/share/" at its start; 0 for a relative path. */
size_t sp_os_root_length(const char *path);
/* False if the file system found one of the last parts only by ignoring letter case. */
bool sp_os_has_case(const char *path, size_t part_count);
/* Where this user's programs keep their caches, or NULL. */
char *sp_os_cache_folder(void);

/* Absolute, with '/', and without links. */
char *sp_os_real_path(const char *path);
/* A static path that leads to the running program. */
const char *sp_os_own_program(void);
bool sp_os_is_program(const char *path);
bool sp_os_make_program(const char *path);
/* Sets `written`. A time of 0 stands for now, which needs only the right to write. */
void sp_os_set_time(const char *path, SpOsTime time);
/* Replaces `to` in one step. */
bool sp_os_rename(const char *from, const char *to);
bool sp_os_remove(const char *path);
bool sp_os_make_link(const char *path, const char *target);
bool sp_os_make_folder(const char *path);
/* Only an empty one. */
bool sp_os_remove_folder(const char *path);
/* A new one for this user alone, where temporary files belong. */
char *sp_os_make_temporary_folder(void);
/* In no order, and without "." and "..". */
void sp_os_list_folder(const char *path, void (*visit)(void *context, const char *name),
                       void *context);

/* Open files and pipes */

typedef int SpOsFile;
enum { SP_OS_NO_FILE = -1, SP_OS_STDIN, SP_OS_STDOUT, SP_OS_STDERR };

typedef enum {
    SP_OS_READ,
    SP_OS_READ_AT_ONCE, /* a pipe in the file's place fails or is empty, instead of blocking */
    SP_OS_WRITE,        /* what exists, without emptying it */
    SP_OS_REWRITE,      /* made or emptied */
    SP_OS_CREATE,       /* what does not exist */
    SP_OS_UPDATE,       /* read and written; made if need be, and never through a link */
    SP_OS_LOCK_FOLDER,
} SpOsAccess;

SpOsFile sp_os_open(const char *path, SpOsAccess access);
/* Files without a name, which end with their last user. The first is best kept in memory. */
SpOsFile sp_os_memory_file(void);
SpOsFile sp_os_temporary_file(void);
/* Writes of up to 512 bytes pass whole, so several processes can share either end. */
bool sp_os_pipe(SpOsFile *reader, SpOsFile *writer);
/* Keeps errno unless it fails. SP_OS_NO_FILE is allowed. */
bool sp_os_close(SpOsFile file);
SpOsStatus sp_os_file_status(SpOsFile file);

/* Returns the count of bytes, which is short only at the end; or -1. */
int64_t sp_os_read(SpOsFile file, void *bytes, size_t size);
/* These move all the bytes, or fail. */
bool sp_os_write(SpOsFile file, const void *bytes, size_t size);
bool sp_os_read_at(SpOsFile file, uint64_t offset, void *bytes, size_t size);
bool sp_os_write_at(SpOsFile file, uint64_t offset, const void *bytes, size_t size);
/* Waits until some can be read or have ended, and marks those. SP_OS_NO_FILE never is. */
enum { SP_OS_MAX_AWAITED = 512 };
bool sp_os_await(const SpOsFile *files, size_t count, bool *is_ready);

/* The exclusive lock, until the file is closed. Fails with EWOULDBLOCK if it would have to wait. */
bool sp_os_lock(SpOsFile file, bool may_wait);
/* Gives the file this size, and returns its bytes, which all who map it share. NULL on failure. */
void *sp_os_map(SpOsFile file, size_t size);
void sp_os_unmap(void *bytes, size_t size);

bool sp_os_is_terminal(SpOsFile file);
/* 0 if unknown. */
size_t sp_os_terminal_columns(SpOsFile file);

/* Text */

/* The columns that printable UTF-8 takes on a terminal. */
size_t sp_os_text_columns(const char *text);
/* With *, ? and [...], as a shell has them. */
bool sp_os_matches(const char *pattern, const char *text);
bool sp_os_is_utf8(const char *bytes, size_t size);
/* From UTF-16 that starts with a byte order mark. `out` has room for twice the size. Gives the size
 * of the UTF-8, or SIZE_MAX if the text is damaged. */
size_t sp_os_decode_utf16(const char *bytes, size_t size, char *out);

/* Children. Each ends when its parent does. */

/* A part of this program that runs in a process of its own, with its standard streams silenced. It
 * may rely on its input and the files that it was given, and on no other memory of the parent. */
typedef struct {
    const char *name;
    void (*run)(const void *input, size_t size, SpOsFile reply); /* then the status is 0 */
    /* It outlives its parent and Ctrl-C to clean up. Only such a task may start a command. */
    bool cleans_up;
} SpOsTask;

typedef struct {
    const SpOsTask *task;
    const void *input; /* from malloc, or as well aligned */
    size_t input_size;
    const SpOsFile *files; /* open in the task under the same numbers */
    size_t file_count;

    char *const *command; /* without a task: a program's path, its arguments and NULL */
    const char *folder;   /* where the command runs; NULL for here */
    SpOsFile log;         /* takes all that the command prints */
} SpOsChildOptions;

typedef struct {
    int64_t id;     /* 0: none */
    SpOsFile reply; /* a task's pipe, which ends when it does; SP_OS_NO_FILE for a command */
} SpOsChild;

typedef enum {
    SP_OS_EXITED,
    SP_OS_CRASHED,
    SP_OS_KILLED, /* from outside */
    SP_OS_OUT_OF_CPU_TIME,
    SP_OS_OUT_OF_CLOCK_TIME,
} SpOsCause;

typedef struct {
    SpOsCause cause;
    int code; /* the exit status, or else the system's number for the cause */
} SpOsEnding;

bool sp_os_child_start(const SpOsChildOptions *options, SpOsChild *child);
void sp_os_child_kill(SpOsChild child);
/* Waits for the end, and releases the child. A command takes its own children with it, and is
 * killed after `seconds`, unless that is 0, or once the caller's parent has gone. */
SpOsEnding sp_os_child_wait(SpOsChild child, double seconds);
/* Static words for an ending that is not an exit. */
const char *sp_os_ending_text(SpOsEnding ending);

/* This process */

/* The first call of main, whose arguments it may replace. In a child that was started for one of
 * the tasks, it runs that and does not return. The list ends in NULL. */
void sp_os_begin(int *argc, char ***argv, const SpOsTask *const *tasks);
/* Of the environment, or NULL. It lives as long as the process. */
const char *sp_os_variable(const char *name);
/* At once: nothing is flushed. */
_Noreturn void sp_os_exit(int status);
/* Ends so that the parent is told this cause. */
_Noreturn void sp_os_end_by(SpOsCause cause);
/* Holds back Ctrl-C and other requests to end, until it is called with false. Does not nest. */
void sp_os_defer_interrupts(bool defers);
int64_t sp_os_process_id(void);
/* SIZE_MAX if unknown. */
size_t sp_os_usable_cores(void);
size_t sp_os_open_file_limit(void);

/* Seconds from now, after which the process ends; 0 for no limit. */
void sp_os_limit_time(double of_cpu, double on_clock);
double sp_os_cpu_time_left(void);
/* On top of what the process has. A crash that follows a failed allocation becomes this status. */
enum { SP_OS_OUT_OF_MEMORY = 2 };
void sp_os_limit_memory(size_t mebibytes);

/* A function of the system's Vulkan loader, which stays loaded. NULL if either is missing. */
void (*sp_os_vulkan_function(const char *name))(void);

/* The tokens of make's job server. Those that are held go back even if a signal ends us. */

typedef struct SpOsTokens SpOsTokens;

/* From the value of --jobserver-auth. NULL if that cannot be reached. One may be open at a time. */
SpOsTokens *sp_os_tokens_open(const char *address);
/* Takes or returns tokens so as to hold `count`. Never waits: false if too few are free. */
bool sp_os_tokens_hold(SpOsTokens *tokens, size_t count);
/* For sp_os_await: ready when a token may be free. */
SpOsFile sp_os_tokens_file(const SpOsTokens *tokens);
void sp_os_tokens_close(SpOsTokens *tokens);

#endif

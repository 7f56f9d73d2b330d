/* What the Windows files share. */
#ifndef SHADERPERM_OS_WINDOWS_H
#define SHADERPERM_OS_WINDOWS_H

#include "os/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* An SpOsFile is a handle, which has 32 bits and keeps its number in a child. No handle is 0, 1 or
 * 2, so those stand for the standard streams. */
HANDLE sp_windows_handle(SpOsFile file);
/* Sets errno for an invalid one. */
SpOsFile sp_windows_file(HANDLE handle);
/* Sets errno from GetLastError, unless the call succeeded. Gives `succeeded`. */
bool sp_windows_check(bool succeeded);

/* The caller frees each result. */
wchar_t *sp_windows_widen(const char *text);
char *sp_windows_narrow(const wchar_t *text);
/* As the system takes it, however long it is. */
wchar_t *sp_windows_path(const char *path);
/* With '/', and without the prefix of long paths. Changes its argument. */
char *sp_windows_plain_path(wchar_t *path);
/* A new name where temporary files belong. */
char *sp_windows_temporary_name(void);

/* After a failure: waits and gives true while another try is worth it. A scanner or a reader may
 * hold a file for a moment. `tries` starts at 0. */
bool sp_windows_may_retry(const wchar_t *path, unsigned *tries);
SpOsTime sp_windows_time(int64_t ticks_since_1601);

/* Exit codes. A task's own status is marked, since whoever kills a process chooses its code too. */
#define SP_WINDOWS_EXITED 0xE5300000U
#define SP_WINDOWS_ENDED_BY 0xE5400000U

#define SP_WINDOWS_CHILD_FLAG "--as-child"
/* Runs the task and ends the process, if these are the arguments of a child. */
void sp_windows_run_if_child(int argc, char **argv, const SpOsTask *const *tasks);
bool sp_windows_is_task(void);
/* An anonymous pipe cannot be waited for. So a task sets an event when it has written its reply,
 * and the parent waits for that. */
void sp_windows_tell_parent(SpOsFile written);
void sp_windows_await_children(void);
/* When Ctrl-C ends the process. */
void sp_windows_return_tokens(void);

#endif

/* Handles alone, so nothing translates line ends. None is inherited unless a child is given it. */
#include "os/windows.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, MOST_AT_ONCE = 1 << 24 };
enum { MAX_LOCKED_FOLDERS = 8, PIPE_SIZE = 1 << 16 };

/* A folder cannot be locked, so a mutex that is named after it stands in. */
static struct {
    SpOsFile folder;
    HANDLE mutex;
} locks[MAX_LOCKED_FOLDERS];

static int reason_for(DWORD error)
{
    static const struct {
        DWORD error;
        int reason;
    } reasons[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_INVALID_NAME, ENOENT},
        {ERROR_BAD_PATHNAME, ENOENT},
        {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BAD_NET_NAME, ENOENT},
        {ERROR_DELETE_PENDING, ENOENT},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_PRIVILEGE_NOT_HELD, EPERM},
        {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_SHARING_VIOLATION, EBUSY},
        {ERROR_USER_MAPPED_FILE, EBUSY},
        {ERROR_LOCK_VIOLATION, EWOULDBLOCK},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
        {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_OUTOFMEMORY, ENOMEM},
        {ERROR_COMMITMENT_LIMIT, ENOMEM},
        {ERROR_BROKEN_PIPE, EPIPE},
        {ERROR_NO_DATA, EPIPE},
        {ERROR_PIPE_NOT_CONNECTED, EPIPE},
        {ERROR_INVALID_HANDLE, EBADF},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
        {ERROR_BAD_EXE_FORMAT, ENOEXEC},
        {ERROR_NOT_SAME_DEVICE, EXDEV},
    };
    for (size_t i = 0; i < sizeof reasons / sizeof *reasons; i++)
        if (reasons[i].error == error)
            return reasons[i].reason;
    return EIO;
}

bool sp_windows_check(bool succeeded)
{
    if (!succeeded)
        errno = reason_for(GetLastError());
    return succeeded;
}

HANDLE sp_windows_handle(SpOsFile file)
{
    static const DWORD streams[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    return file >= 0 && file <= SP_OS_STDERR ? GetStdHandle(streams[file]) : LongToHandle(file);
}

SpOsFile sp_windows_file(HANDLE handle)
{
    return sp_windows_check(handle != INVALID_HANDLE_VALUE) ? HandleToLong(handle) : SP_OS_NO_FILE;
}

SpOsFile sp_os_open(const char *path, SpOsAccess access)
{
    static const struct {
        DWORD rights, creation, flags;
    } ways[] = {
        [SP_OS_READ] = {GENERIC_READ, OPEN_EXISTING, 0},
        [SP_OS_READ_AT_ONCE] = {GENERIC_READ, OPEN_EXISTING, 0},
        [SP_OS_WRITE] = {GENERIC_WRITE, OPEN_EXISTING, 0},
        [SP_OS_REWRITE] = {GENERIC_WRITE, CREATE_ALWAYS, 0},
        [SP_OS_CREATE] = {GENERIC_WRITE, CREATE_NEW, 0},
        [SP_OS_UPDATE] = {GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT},
        [SP_OS_LOCK_FOLDER] = {FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS},
    };
    wchar_t *wide = sp_windows_path(path);
    HANDLE handle;
    unsigned tries = 0;
    do
        handle = CreateFileW(wide, ways[access].rights, SHARE_ALL, NULL, ways[access].creation,
                             ways[access].flags, NULL);
    while (handle == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION &&
           sp_windows_may_retry(wide, &tries));
    SpOsFile file = sp_windows_file(handle);
    free(wide);
    if (file == SP_OS_NO_FILE && errno == EACCES)
        errno = sp_os_status(path).kind == SP_OS_FOLDER ? EISDIR : EACCES;
    return file;
}

/* The attribute keeps it in memory while there is room. */
SpOsFile sp_os_temporary_file(void)
{
    char *path = sp_windows_temporary_name();
    wchar_t *wide = sp_windows_path(path);
    SpOsFile file =
        sp_windows_file(CreateFileW(wide, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, NULL, CREATE_NEW,
                                    FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL));
    free(wide);
    free(path);
    return file;
}

SpOsFile sp_os_memory_file(void)
{
    return sp_os_temporary_file();
}

bool sp_os_pipe(SpOsFile *reader, SpOsFile *writer)
{
    HANDLE ends[2];
    if (!sp_windows_check(CreatePipe(&ends[0], &ends[1], NULL, PIPE_SIZE)))
        return false;
    *reader = sp_windows_file(ends[0]);
    *writer = sp_windows_file(ends[1]);
    return true;
}

bool sp_os_close(SpOsFile file)
{
    for (size_t i = 0; i < MAX_LOCKED_FOLDERS; i++) {
        if (!locks[i].mutex || locks[i].folder != file)
            continue;
        ReleaseMutex(locks[i].mutex);
        CloseHandle(locks[i].mutex);
        locks[i].mutex = NULL;
    }
    return file == SP_OS_NO_FILE || sp_windows_check(CloseHandle(sp_windows_handle(file)));
}

static DWORD at_once(size_t size)
{
    return size < MOST_AT_ONCE ? (DWORD)size : MOST_AT_ONCE;
}

int64_t sp_os_read(SpOsFile file, void *bytes, size_t size)
{
    size_t done = 0;
    for (DWORD got = 1; got && done < size; done += got)
        if (!ReadFile(sp_windows_handle(file), (char *)bytes + done, at_once(size - done), &got,
                      NULL))
            return GetLastError() == ERROR_BROKEN_PIPE || sp_windows_check(false) ? (int64_t)done
                                                                                  : -1;
    return (int64_t)done;
}

/* A console would read bytes in its code page. */
static bool write_console(HANDLE console, const char *text, size_t size)
{
    enum { PIECE = 4096 };
    wchar_t wide[PIECE];
    for (size_t length; size; text += length, size -= length) {
        length = size < PIECE ? size : PIECE;
        while (length < size && length > PIECE - 3 && (text[length] & 0xC0) == 0x80)
            length--;
        DWORD count = (DWORD)MultiByteToWideChar(CP_UTF8, 0, text, (int)length, wide, PIECE);
        if (!sp_windows_check(WriteConsoleW(console, wide, count, &count, NULL)))
            return false;
    }
    return true;
}

bool sp_os_write(SpOsFile file, const void *bytes, size_t size)
{
    HANDLE handle = sp_windows_handle(file);
    DWORD mode, written;
    if (size && file <= SP_OS_STDERR && GetConsoleMode(handle, &mode))
        return write_console(handle, bytes, size);
    for (size_t done = 0; done < size; done += written)
        if (!sp_windows_check(WriteFile(handle, (const char *)bytes + done, at_once(size - done),
                                        &written, NULL)))
            return false;
    sp_windows_tell_parent(file);
    return true;
}

static bool transfer_at(SpOsFile file, uint64_t offset, char *bytes, size_t size, bool writes)
{
    HANDLE handle = sp_windows_handle(file);
    for (DWORD moved; size; offset += moved, bytes += moved, size -= moved) {
        OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
        if (!sp_windows_check(writes ? WriteFile(handle, bytes, at_once(size), &moved, &place)
                                     : ReadFile(handle, bytes, at_once(size), &moved, &place)))
            return false;
        if (!moved) {
            errno = EIO;
            return false;
        }
    }
    return true;
}

bool sp_os_read_at(SpOsFile file, uint64_t offset, void *bytes, size_t size)
{
    return transfer_at(file, offset, bytes, size, false);
}

bool sp_os_write_at(SpOsFile file, uint64_t offset, const void *bytes, size_t size)
{
    return transfer_at(file, offset, (char *)bytes, size, true);
}

bool sp_os_await(const SpOsFile *files, size_t count, bool *is_ready)
{
    for (;; sp_windows_await_children()) {
        bool has_any = false;
        for (size_t i = 0; i < count; i++) {
            DWORD waiting = 0;
            is_ready[i] =
                files[i] != SP_OS_NO_FILE &&
                (!PeekNamedPipe(sp_windows_handle(files[i]), NULL, 0, NULL, &waiting, NULL) ||
                 waiting);
            has_any |= is_ready[i];
        }
        if (has_any)
            return true;
    }
}

/* The mutex of a process that was killed is abandoned, which is as good as released. */
static bool lock_folder(SpOsFile folder, SpOsStatus status, bool may_wait)
{
    char name[80];
    size_t slot = 0;
    snprintf(name, sizeof name, "Global\\shaderperm-%llx-%llx", (unsigned long long)status.volume,
             (unsigned long long)status.number);
    while (slot < MAX_LOCKED_FOLDERS - 1 && locks[slot].mutex)
        slot++;
    HANDLE mutex = CreateMutexA(NULL, FALSE, name);
    if (!sp_windows_check(mutex))
        return false;
    DWORD outcome = WaitForSingleObject(mutex, may_wait ? INFINITE : 0);
    if (outcome != WAIT_OBJECT_0 && outcome != WAIT_ABANDONED) {
        CloseHandle(mutex);
        errno = EWOULDBLOCK;
        return false;
    }
    locks[slot].folder = folder;
    locks[slot].mutex = mutex;
    return true;
}

bool sp_os_lock(SpOsFile file, bool may_wait)
{
    SpOsStatus status = sp_os_file_status(file);
    if (status.kind == SP_OS_FOLDER)
        return lock_folder(file, status, may_wait);
    /* A lock stops others from reading its bytes, so it is on one that no file has. */
    OVERLAPPED place = {.OffsetHigh = INT32_MAX};
    return sp_windows_check(LockFileEx(
        sp_windows_handle(file),
        LOCKFILE_EXCLUSIVE_LOCK | (may_wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY), 0, 1, 0, &place));
}

void *sp_os_map(SpOsFile file, size_t size)
{
    HANDLE mapping = CreateFileMappingW(sp_windows_handle(file), NULL, PAGE_READWRITE,
                                        (DWORD)(size >> 32), (DWORD)size, NULL);
    void *bytes = mapping ? MapViewOfFile(mapping, FILE_MAP_ALL_ACCESS, 0, 0, size) : NULL;
    sp_windows_check(bytes);
    if (mapping)
        CloseHandle(mapping);
    return bytes;
}

void sp_os_unmap(void *bytes, size_t size)
{
    (void)size;
    UnmapViewOfFile(bytes);
}

/* One that cannot be made to understand escape sequences counts as none. */
bool sp_os_is_terminal(SpOsFile file)
{
    HANDLE handle = sp_windows_handle(file);
    DWORD mode;
    return GetConsoleMode(handle, &mode) &&
           (file == SP_OS_STDIN ||
            SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING));
}

size_t sp_os_terminal_columns(SpOsFile file)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    return GetConsoleScreenBufferInfo(sp_windows_handle(file), &screen)
               ? (size_t)(screen.srWindow.Right - screen.srWindow.Left) + 1
               : 0;
}

#include "os/windows.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { MAX_PATH_UNITS = 32768, SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };
#define TICKS_TO_1970 INT64_C(116444736000000000)

const char sp_os_null_device[] = "NUL";
const char sp_os_separators[] = "/\\", sp_os_list_separator[] = ";",
           sp_os_program_suffix[] = ".exe";

static bool is_separator(char byte)
{
    return byte == '/' || byte == '\\';
}

/* "//?/C:/" is read as a server and a share too. */
size_t sp_os_root_length(const char *path)
{
    if (isalpha((unsigned char)*path) && path[1] == ':')
        return 2 + is_separator(path[2]);
    if (!is_separator(*path) || !is_separator(path[1]) || !path[2] || is_separator(path[2]))
        return is_separator(*path);
    size_t length = 2;
    for (int parts = path[2] == '?' && !_strnicmp(path + 4, "UNC", 3) ? 4 : 2;
         parts && path[length]; parts--) {
        length += strcspn(path + length, sp_os_separators);
        length += path[length] != '\0';
    }
    return length;
}

wchar_t *sp_windows_path(const char *path)
{
    /* A folder's name must leave room for a short file name. */
    enum { PLAIN_LIMIT = MAX_PATH - 14, PREFIX_ROOM = 8 };
    wchar_t *given = sp_windows_widen(path);
    DWORD size = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *full = size > PLAIN_LIMIT || (size && wcslen(given) > PLAIN_LIMIT)
                        ? calloc(size + PREFIX_ROOM, sizeof *full)
                        : NULL;
    if (!full)
        return given;
    wchar_t *start = full + PREFIX_ROOM;
    GetFullPathNameW(given, size, start, NULL);
    free(given);
    bool is_share = start[0] == L'\\',
         has_prefix = is_share && (start[2] == L'?' || start[2] == L'.');
    const wchar_t *prefix = has_prefix ? L"" : is_share ? L"\\\\?\\UNC" : L"\\\\?\\";
    start += is_share && !has_prefix;
    wmemmove(full + wcslen(prefix), start, wcslen(start) + 1);
    for (size_t i = 0; prefix[i]; i++)
        full[i] = prefix[i];
    return full;
}

char *sp_windows_plain_path(wchar_t *path)
{
    for (wchar_t *at = path; (at = wcschr(at, L'\\'));)
        *at = L'/';
    if (!wcsncmp(path, L"//?/UNC/", wcslen(L"//?/UNC/")))
        *(path += wcslen(L"//?/UN")) = L'/';
    else if (!wcsncmp(path, L"//?/", wcslen(L"//?/")))
        path += wcslen(L"//?/");
    return sp_windows_narrow(path);
}

bool sp_os_has_case(const char *path, size_t part_count)
{
    wchar_t *wide = sp_windows_path(path);
    bool has_case = true;
    for (wchar_t *end = wide + wcslen(wide); has_case && part_count-- && end > wide;) {
        wchar_t *name = end;
        while (name > wide && name[-1] != L'/' && name[-1] != L'\\')
            name--;
        *end = L'\0';
        WIN32_FIND_DATAW found;
        HANDLE search = FindFirstFileW(wide, &found);
        if (search == INVALID_HANDLE_VALUE)
            break;
        FindClose(search);
        has_case = !wcscmp(found.cFileName, name) || _wcsicmp(found.cFileName, name) != 0;
        end = name - (name > wide);
    }
    free(wide);
    return has_case;
}

char *sp_os_cache_folder(void)
{
    const char *folder = sp_os_variable("LOCALAPPDATA");
    wchar_t *wide = sp_windows_widen(folder ?: "");
    char *plain = *wide ? sp_windows_plain_path(wide) : NULL;
    free(wide);
    return plain;
}

SpOsTime sp_windows_time(int64_t ticks_since_1601)
{
    int64_t ticks = ticks_since_1601 - TICKS_TO_1970;
    return ticks >= INT64_MAX / 100   ? INT64_MAX
           : ticks <= INT64_MIN / 100 ? INT64_MIN
                                      : ticks * 100;
}

static HANDLE open_entry(const char *path, DWORD access, DWORD flags)
{
    wchar_t *wide = sp_windows_path(path);
    HANDLE handle = CreateFileW(wide, access, SHARE_ALL, NULL, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
    sp_windows_check(handle != INVALID_HANDLE_VALUE);
    free(wide);
    return handle;
}

/* Other reparse points, such as the files of a cloud drive, are what they seem. */
static bool is_link(HANDLE handle)
{
    FILE_ATTRIBUTE_TAG_INFO tag = {0};
    GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &tag, sizeof tag);
    return IsReparseTagNameSurrogate(tag.ReparseTag);
}

static SpOsStatus status_of(HANDLE handle, bool may_be_link)
{
    BY_HANDLE_FILE_INFORMATION about = {0};
    FILE_BASIC_INFO times = {0};
    DWORD type = handle == INVALID_HANDLE_VALUE ? FILE_TYPE_UNKNOWN : GetFileType(handle);
    if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE)
        return (SpOsStatus){.kind = SP_OS_STREAM, .number = type};
    if (type != FILE_TYPE_DISK ||
        !sp_windows_check(
            GetFileInformationByHandle(handle, &about) &&
            GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times)))
        return (SpOsStatus){0};
    DWORD attributes = about.dwFileAttributes;
    SpOsKind kind = attributes & FILE_ATTRIBUTE_DIRECTORY ? SP_OS_FOLDER : SP_OS_FILE;
    return (SpOsStatus){
        may_be_link && attributes & FILE_ATTRIBUTE_REPARSE_POINT && is_link(handle) ? SP_OS_LINK
                                                                                    : kind,
        about.dwVolumeSerialNumber,
        (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow,
        (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
        sp_windows_time(times.LastWriteTime.QuadPart),
        /* FAT has no time of change. */
        sp_windows_time(times.ChangeTime.QuadPart ?: times.LastWriteTime.QuadPart),
    };
}

static SpOsStatus status_of_path(const char *path, bool follows)
{
    HANDLE handle =
        open_entry(path, FILE_READ_ATTRIBUTES, follows ? 0 : FILE_FLAG_OPEN_REPARSE_POINT);
    SpOsStatus status = status_of(handle, !follows);
    if (handle != INVALID_HANDLE_VALUE)
        CloseHandle(handle);
    return status;
}

SpOsStatus sp_os_status(const char *path)
{
    return status_of_path(path, true);
}

SpOsStatus sp_os_link_status(const char *path)
{
    return status_of_path(path, false);
}

SpOsStatus sp_os_file_status(SpOsFile file)
{
    return status_of(sp_windows_handle(file), false);
}

char *sp_os_real_path(const char *path)
{
    static wchar_t real[MAX_PATH_UNITS];
    HANDLE handle = open_entry(path, FILE_READ_ATTRIBUTES, 0);
    if (handle == INVALID_HANDLE_VALUE)
        return NULL;
    wchar_t *wide = sp_windows_path(path);
    /* Some drivers of virtual drives cannot give the first. */
    DWORD length = GetFinalPathNameByHandleW(handle, real, MAX_PATH_UNITS, 0)
                       ?: GetFullPathNameW(wide, MAX_PATH_UNITS, real, NULL);
    free(wide);
    CloseHandle(handle);
    return length && length < MAX_PATH_UNITS ? sp_windows_plain_path(real) : NULL;
}

const char *sp_os_own_program(void)
{
    static wchar_t wide[MAX_PATH_UNITS];
    static char *path;
    if (!path) {
        GetModuleFileNameW(NULL, wide, MAX_PATH_UNITS);
        path = sp_windows_plain_path(wide);
    }
    return path;
}

/* The system would hand a batch file to cmd, which reads arguments as commands. */
bool sp_os_is_program(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !_stricmp(dot, sp_os_program_suffix) && sp_os_status(path).kind == SP_OS_FILE;
}

bool sp_os_make_program(const char *path)
{
    return sp_os_status(path).kind == SP_OS_FILE;
}

void sp_os_set_time(const char *path, SpOsTime time)
{
    uint64_t ticks = (uint64_t)((time ?: sp_os_now()) / 100 + TICKS_TO_1970);
    FILETIME stamp = {(DWORD)ticks, (DWORD)(ticks >> 32)};
    HANDLE handle = open_entry(path, FILE_WRITE_ATTRIBUTES, 0);
    if (handle == INVALID_HANDLE_VALUE)
        return;
    SetFileTime(handle, NULL, &stamp, &stamp);
    CloseHandle(handle);
}

bool sp_windows_may_retry(const wchar_t *path, unsigned *tries)
{
    enum { MOST_TRIES = 100, LONGEST_PAUSE_MS = 50 };
    DWORD error = GetLastError();
    bool may_pass = error == ERROR_SHARING_VIOLATION || error == ERROR_LOCK_VIOLATION ||
                    error == ERROR_USER_MAPPED_FILE || error == ERROR_ACCESS_DENIED;
    DWORD attributes = may_pass ? GetFileAttributesW(path) : 0;
    if (attributes != INVALID_FILE_ATTRIBUTES &&
        attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY))
        may_pass = false;
    if (may_pass && ++*tries < MOST_TRIES) {
        Sleep(*tries < LONGEST_PAUSE_MS ? *tries : LONGEST_PAUSE_MS);
        return true;
    }
    SetLastError(error);
    return false;
}

bool sp_os_rename(const char *from, const char *to)
{
    wchar_t *old = sp_windows_path(from), *new = sp_windows_path(to);
    bool is_moved;
    for (unsigned tries = 0; !(is_moved = MoveFileExW(old, new, MOVEFILE_REPLACE_EXISTING)) &&
                             sp_windows_may_retry(new, &tries);)
        continue;
    sp_windows_check(is_moved);
    free(old);
    free(new);
    return is_moved;
}

bool sp_os_remove(const char *path)
{
    wchar_t *wide = sp_windows_path(path);
    bool is_removed;
    for (unsigned tries = 0;
         !(is_removed = DeleteFileW(wide)) && sp_windows_may_retry(wide, &tries);)
        continue;
    /* A link to a folder is a folder to the system. */
    if (!sp_windows_check(is_removed) && errno == EACCES &&
        sp_os_link_status(path).kind == SP_OS_LINK)
        is_removed = sp_windows_check(RemoveDirectoryW(wide));
    free(wide);
    return is_removed;
}

bool sp_os_make_link(const char *path, const char *target)
{
    enum { ALLOW_UNPRIVILEGED = 2 };
    wchar_t *link = sp_windows_path(path), *wide = sp_windows_path(target);
    bool is_made = sp_windows_check(CreateSymbolicLinkW(link, wide, ALLOW_UNPRIVILEGED));
    free(link);
    free(wide);
    return is_made;
}

bool sp_os_make_folder(const char *path)
{
    wchar_t *wide = sp_windows_path(path);
    bool is_made = sp_windows_check(CreateDirectoryW(wide, NULL));
    /* The root of a drive is refused rather than found. */
    if (!is_made && errno == EACCES && GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES)
        errno = EEXIST;
    free(wide);
    return is_made;
}

bool sp_os_remove_folder(const char *path)
{
    wchar_t *wide = sp_windows_path(path);
    bool is_removed = sp_windows_check(RemoveDirectoryW(wide));
    free(wide);
    return is_removed;
}

char *sp_windows_temporary_name(void)
{
    enum { NAME_ROOM = 80 };
    static unsigned count;
    wchar_t wide[MAX_PATH + 2] = L"";
    GetTempPathW(MAX_PATH + 1, wide);
    char *folder = sp_windows_plain_path(wide), *name = malloc(strlen(folder) + NAME_ROOM);
    if (!name)
        abort();
    snprintf(name, strlen(folder) + NAME_ROOM, "%sshaderperm-%lx-%llx-%x", folder,
             GetCurrentProcessId(), (unsigned long long)sp_os_now(), count++);
    free(folder);
    return name;
}

char *sp_os_make_temporary_folder(void)
{
    char *path = sp_windows_temporary_name();
    if (sp_os_make_folder(path))
        return path;
    free(path);
    return NULL;
}

void sp_os_list_folder(const char *path, void (*visit)(void *context, const char *name),
                       void *context)
{
    size_t size = strlen(path) + sizeof "/*";
    char *pattern = malloc(size);
    if (!pattern)
        abort();
    snprintf(pattern, size, "%s%s*", path,
             *path && is_separator(path[strlen(path) - 1]) ? "" : "/");
    wchar_t *wide = sp_windows_path(pattern);
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileExW(wide, FindExInfoBasic, &found, FindExSearchNameMatch, NULL, 0);
    free(wide);
    free(pattern);
    if (search == INVALID_HANDLE_VALUE)
        return;
    do {
        char *name = sp_windows_narrow(found.cFileName);
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            visit(context, name);
        free(name);
    } while (FindNextFileW(search, &found));
    FindClose(search);
}

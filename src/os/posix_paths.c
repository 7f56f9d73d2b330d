#include "os/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char sp_os_null_device[] = "/dev/null";
const char sp_os_separators[] = "/", sp_os_list_separator[] = ":", sp_os_program_suffix[] = "";

size_t sp_os_root_length(const char *path)
{
    return *path == '/';
}

bool sp_os_has_case(const char *path, size_t part_count)
{
    (void)path;
    (void)part_count;
    return true;
}

char *sp_os_cache_folder(void)
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *path;
    /* The XDG specification says to ignore a relative path. */
    if (caches && *caches == '/')
        return strdup(caches);
    return home && *home && asprintf(&path, "%s/.cache", home) >= 0 ? path : NULL;
}

static SpOsKind find_kind(mode_t mode)
{
    if (S_ISREG(mode))
        return SP_OS_FILE;
    if (S_ISDIR(mode))
        return SP_OS_FOLDER;
    return S_ISLNK(mode) ? SP_OS_LINK : SP_OS_STREAM;
}

/* Archives hold dates that nanoseconds cannot count. Those keep their side of today. */
static SpOsTime count_nanoseconds(struct timespec time)
{
    if (time.tv_sec >= INT64_MAX / SP_OS_SECOND)
        return INT64_MAX;
    if (time.tv_sec <= INT64_MIN / SP_OS_SECOND)
        return INT64_MIN;
    return time.tv_sec * SP_OS_SECOND + time.tv_nsec;
}

static SpOsStatus convert(int result, const struct stat *status)
{
    if (result != 0)
        return (SpOsStatus){0};
    return (SpOsStatus){
        .kind = find_kind(status->st_mode),
        .volume = status->st_dev,
        .number = status->st_ino,
        .size = (uint64_t)status->st_size,
        .written = count_nanoseconds(status->st_mtim),
        .changed = count_nanoseconds(status->st_ctim),
    };
}

SpOsStatus sp_os_status(const char *path)
{
    struct stat status;
    return convert(stat(path, &status), &status);
}

SpOsStatus sp_os_link_status(const char *path)
{
    struct stat status;
    return convert(lstat(path, &status), &status);
}

SpOsStatus sp_os_file_status(SpOsFile file)
{
    struct stat status;
    return convert(fstat(file, &status), &status);
}

char *sp_os_real_path(const char *path)
{
    return realpath(path, NULL);
}

bool sp_os_is_program(const char *path)
{
    return sp_os_status(path).kind == SP_OS_FILE && access(path, X_OK) == 0;
}

bool sp_os_make_program(const char *path)
{
    return chmod(path, 0755) == 0;
}

void sp_os_set_time(const char *path, SpOsTime time)
{
    struct timespec both = {time / SP_OS_SECOND, time % SP_OS_SECOND};
    utimensat(AT_FDCWD, path, time ? (struct timespec[]){both, both} : NULL, 0);
}

bool sp_os_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool sp_os_remove(const char *path)
{
    return unlink(path) == 0;
}

bool sp_os_make_link(const char *path, const char *target)
{
    return symlink(target, path) == 0;
}

bool sp_os_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool sp_os_remove_folder(const char *path)
{
    return rmdir(path) == 0;
}

char *sp_os_make_temporary_folder(void)
{
    char *path;
    if (asprintf(&path, "%s/shaderperm-XXXXXX", getenv("TMPDIR") ?: "/tmp") < 0)
        return NULL;
    if (mkdtemp(path))
        return path;
    int error = errno;
    free(path);
    errno = error;
    return NULL;
}

void sp_os_list_folder(const char *path, void (*visit)(void *context, const char *name),
                       void *context)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(context, entry->d_name);
    closedir(folder);
}

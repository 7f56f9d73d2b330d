#include "store/files.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static uint64_t read_half(const char *digits)
{
    char half[SP_HASH_DIGITS / 2 + 1] = {0};
    memcpy(half, digits, SP_HASH_DIGITS / 2);
    return strtoull(half, NULL, 16);
}

bool sp_parse_hash(const char *text, SpHash *hash)
{
    if (strspn(text, "0123456789abcdef") != SP_HASH_DIGITS)
        return false;
    *hash = (SpHash){.high = read_half(text), .low = read_half(text + SP_HASH_DIGITS / 2)};
    return true;
}

void sp_list_folder(const char *path, SpArena *arena, SpStrings *names)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            SP_PUSH(*names, sp_arena_strdup(arena, entry->d_name));
    closedir(folder);
}

bool sp_hash_file(const char *path, SpHash *hash)
{
    struct stat status;
    SpBuf content = {0};
    bool is_read = lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                   sp_read_file(path, (size_t)status.st_size, &content);
    *hash = sp_hash(sp_buf_text(&content), content.size);
    sp_buf_free(&content);
    return is_read;
}

bool sp_create_file(int folder, const char *name, const void *bytes, size_t size)
{
    int descriptor = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return false;
    int error = sp_write_all(descriptor, bytes, size) ? 0 : errno;
    if (close(descriptor) != 0 && !error)
        error = errno;
    if (error)
        unlinkat(folder, name, 0);
    errno = error;
    return !error;
}

bool sp_lock_file(int descriptor)
{
    while (flock(descriptor, LOCK_EX) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

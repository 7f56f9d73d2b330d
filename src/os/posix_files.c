/* Whatever is opened here closes at an exec. */
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

SpOsFile sp_os_open(const char *path, SpOsAccess access)
{
    static const int flags[] = {
        [SP_OS_READ] = O_RDONLY,
        [SP_OS_READ_AT_ONCE] = O_RDONLY | O_NONBLOCK,
        [SP_OS_WRITE] = O_WRONLY,
        [SP_OS_REWRITE] = O_WRONLY | O_CREAT | O_TRUNC,
        [SP_OS_CREATE] = O_WRONLY | O_CREAT | O_EXCL,
        [SP_OS_UPDATE] = O_RDWR | O_CREAT | O_NOFOLLOW,
        [SP_OS_LOCK_FOLDER] = O_RDONLY | O_DIRECTORY,
    };
    return open(path, flags[access] | O_CLOEXEC, 0666);
}

SpOsFile sp_os_temporary_file(void)
{
    FILE *stream = tmpfile();
    if (!stream)
        return SP_OS_NO_FILE;
    SpOsFile file = fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0);
    fclose(stream);
    return file;
}

bool sp_os_pipe(SpOsFile *reader, SpOsFile *writer)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    fcntl(*reader = ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(*writer = ends[1], F_SETFD, FD_CLOEXEC);
    return true;
}

bool sp_os_close(SpOsFile file)
{
    return file == SP_OS_NO_FILE || close(file) == 0;
}

int64_t sp_os_read(SpOsFile file, void *bytes, size_t size)
{
    size_t done = 0;
    for (ssize_t got; done < size && (got = read(file, (char *)bytes + done, size - done)) != 0;) {
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            return -1;
    }
    return (int64_t)done;
}

bool sp_os_write(SpOsFile file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/* On a regular file, a transfer is short only when the room or the data has run out. */
static bool is_whole(ssize_t transferred, size_t size, int error_if_short)
{
    if (transferred >= 0 && (size_t)transferred != size)
        errno = error_if_short;
    return (size_t)transferred == size;
}

bool sp_os_read_at(SpOsFile file, uint64_t offset, void *bytes, size_t size)
{
    return is_whole(pread(file, bytes, size, (off_t)offset), size, EIO);
}

bool sp_os_write_at(SpOsFile file, uint64_t offset, const void *bytes, size_t size)
{
    return is_whole(pwrite(file, bytes, size, (off_t)offset), size, EFBIG);
}

bool sp_os_await(const SpOsFile *files, size_t count, bool *is_ready)
{
    struct pollfd polled[SP_OS_MAX_AWAITED];
    for (size_t i = 0; i < count; i++)
        polled[i] = (struct pollfd){.fd = files[i], .events = POLLIN};
    while (poll(polled, count, -1) < 0)
        if (errno != EINTR)
            return false;
    for (size_t i = 0; i < count; i++)
        is_ready[i] = polled[i].revents;
    return true;
}

bool sp_os_lock(SpOsFile file, bool may_wait)
{
    while (flock(file, may_wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

void *sp_os_map(SpOsFile file, size_t size)
{
    if (ftruncate(file, (off_t)size) != 0)
        return NULL;
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}

void sp_os_unmap(void *bytes, size_t size)
{
    munmap(bytes, size);
}

bool sp_os_is_terminal(SpOsFile file)
{
    return isatty(file);
}

size_t sp_os_terminal_columns(SpOsFile file)
{
    struct winsize size;
    return ioctl(file, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

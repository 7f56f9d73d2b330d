#include "base/file.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool sp_read_file(const char *path, size_t limit, SpBuf *content)
{
    sp_buf_truncate(content, 0);
    sp_buf_add(content, "", 0);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    int error = 0;
    char chunk[1 << 16];
    for (ssize_t got; !error && (got = read(descriptor, chunk, sizeof chunk)) != 0;) {
        if (got < 0)
            error = errno == EINTR ? 0 : errno;
        else if ((size_t)got > limit - content->size)
            error = EFBIG;
        else
            sp_buf_add(content, chunk, (size_t)got);
    }
    close(descriptor);
    errno = error;
    return !error;
}

static bool decode_utf16(SpBuf *content)
{
    size_t room = 2 * content->size, unread = content->size;
    char *decoded = sp_calloc(room, 1), *in = content->data, *out = decoded;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool converted = iconv(converter, &in, &unread, &out, &room) != (size_t)-1;
    iconv_close(converter);
    sp_buf_truncate(content, 0);
    sp_buf_add(content, decoded, (size_t)(out - decoded));
    free(decoded);
    return converted;
}

bool sp_read_text(const char *path, size_t limit, SpBuf *content)
{
    if (!sp_read_file(path, limit, content))
        return false;
    bool readable = true;
    if (sp_starts_with(content->data, "\xEF\xBB\xBF")) {
        memmove(content->data, content->data + 3, content->size - 3);
        sp_buf_truncate(content, content->size - 3);
    } else if (sp_starts_with(content->data, "\xFF\xFE") ||
               sp_starts_with(content->data, "\xFE\xFF")) {
        readable = decode_utf16(content);
    }
    if (readable && (content->size < 2 || (content->data[0] && content->data[1])))
        return true;
    errno = EILSEQ;
    return false;
}

const char *sp_file_error(int error)
{
    if (error == EILSEQ)
        return "it is binary, or UTF-16 that is damaged or has no byte order mark; save it as "
               "UTF-8";
    return strerror(error);
}

bool sp_write_all(int descriptor, const void *bytes, size_t size)
{
    for (const char *next = bytes; size;) {
        ssize_t written = write(descriptor, next, size);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0) {
            next += written;
            size -= (size_t)written;
        }
    }
    return true;
}

static bool already_holds(const char *path, const void *bytes, size_t size)
{
    SpBuf content = {0};
    bool same = sp_read_file(path, size, &content) && content.size == size &&
                (!size || memcmp(content.data, bytes, size) == 0);
    sp_buf_free(&content);
    return same;
}

static bool write_and_close(int descriptor, const void *bytes, size_t size)
{
    if (descriptor < 0)
        return false;
    bool written = sp_write_all(descriptor, bytes, size);
    int error = errno;
    if (close(descriptor) != 0)
        return false;
    errno = error;
    return written;
}

bool sp_write_file(const char *path, const void *bytes, size_t size)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        /* A rename would replace /dev/null or a pipe, instead of writing to it. */
        if (!S_ISREG(status.st_mode))
            return write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, size);
        if ((size_t)status.st_size == size && already_holds(path, bytes, size))
            return true;
    }
    SpArena *arena = sp_arena_new();
    const char *partial =
        sp_arena_printf(arena, "%s" SP_PARTIAL_SUFFIX "%ld", path, (long)getpid());
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
    int descriptor = open(partial, flags, 0666);
    if (descriptor < 0 && errno == ENOENT && sp_make_folders(sp_path_folder(arena, path)))
        descriptor = open(partial, flags, 0666);
    bool written = write_and_close(descriptor, bytes, size) && rename(partial, path) == 0;
    int error = errno;
    if (!written)
        unlink(partial);
    sp_arena_free(arena);
    errno = error;
    return written;
}

bool sp_make_folders(const char *path)
{
    if (mkdir(path, 0777) == 0)
        return true;
    if (errno == ENOENT && strchr(path, '/')) {
        SpArena *arena = sp_arena_new();
        bool made = sp_make_folders(sp_path_folder(arena, path)) && mkdir(path, 0777) == 0;
        int error = errno;
        sp_arena_free(arena);
        errno = error;
        if (made)
            return true;
    }
    struct stat status;
    if (errno != EEXIST || stat(path, &status) != 0)
        return false;
    errno = ENOTDIR;
    return S_ISDIR(status.st_mode);
}

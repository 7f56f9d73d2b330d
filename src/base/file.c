#include "base/file.h"

#include "base/inputs.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool sp_read_rest(SpOsFile file, size_t limit, SpBuf *content)
{
    char chunk[1 << 16];
    for (int64_t got = sizeof chunk; got == sizeof chunk;) {
        got = sp_os_read(file, chunk, sizeof chunk);
        if (got < 0)
            return false;
        if ((size_t)got > limit - content->size) {
            errno = EFBIG;
            return false;
        }
        sp_buf_add(content, chunk, (size_t)got);
    }
    return true;
}

static bool is_unasked_stream(const char *path)
{
    SpOsStatus status = sp_os_status(path);
    return status.kind == SP_OS_STREAM && !sp_inputs_find(status) &&
           !sp_os_is_same(status, sp_os_file_status(SP_OS_STDIN)) &&
           !sp_os_is_same(status, sp_os_status(sp_os_null_device));
}

static bool read_whole(const char *path, bool is_input, size_t limit, SpBuf *content)
{
    sp_buf_truncate(content, 0);
    sp_buf_add(content, "", 0);
    if (is_unasked_stream(path)) {
        errno = ESPIPE;
        return false;
    }
    if (is_input)
        sp_inputs_add(path);
    SpOsFile file = sp_os_open(path, SP_OS_READ);
    bool is_read = file != SP_OS_NO_FILE && sp_read_rest(file, limit, content);
    sp_os_close(file);
    return is_read;
}

bool sp_read_file(const char *path, size_t limit, SpBuf *content)
{
    return read_whole(path, false, limit, content);
}

static bool decode_utf16(SpBuf *content)
{
    char *decoded = sp_calloc(2 * content->size, 1);
    size_t size = sp_os_decode_utf16(content->data, content->size, decoded);
    sp_buf_truncate(content, 0);
    sp_buf_add(content, decoded, size == SIZE_MAX ? 0 : size);
    free(decoded);
    return size != SIZE_MAX;
}

bool sp_read_text(const char *path, size_t limit, SpBuf *content)
{
    if (!read_whole(path, true, limit, content))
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
    return error == ESPIPE ? "it is a pipe or a device, not a file" : strerror(error);
}

static bool already_holds(const char *path, const void *bytes, size_t size)
{
    SpBuf content = {0};
    bool same = sp_read_file(path, size, &content) && content.size == size &&
                (!size || memcmp(content.data, bytes, size) == 0);
    sp_buf_free(&content);
    return same;
}

static bool write_and_close(SpOsFile file, const void *bytes, size_t size)
{
    bool is_written = file != SP_OS_NO_FILE && sp_os_write(file, bytes, size);
    return sp_os_close(file) && is_written;
}

static void take_back(const char *path)
{
    int error = errno;
    sp_os_remove(path);
    errno = error;
}

bool sp_create_file(const char *path, const void *bytes, size_t size)
{
    SpOsFile file = sp_os_open(path, SP_OS_CREATE);
    bool is_written = write_and_close(file, bytes, size);
    if (!is_written && file != SP_OS_NO_FILE)
        take_back(path);
    return is_written;
}

bool sp_write_file(const char *path, const void *bytes, size_t size)
{
    SpOsStatus status = sp_os_status(path);
    /* A rename would replace /dev/null or a pipe, instead of writing to it. */
    if (status.kind && status.kind != SP_OS_FILE)
        return write_and_close(sp_os_open(path, SP_OS_WRITE), bytes, size);
    if (status.kind && status.size == size && already_holds(path, bytes, size))
        return true;
    SpArena *arena = sp_arena_new();
    const char *partial =
        sp_arena_printf(arena, "%s" SP_PARTIAL_SUFFIX "%lld", path, (long long)sp_os_process_id());
    sp_os_defer_interrupts(true);
    SpOsFile file = sp_os_open(partial, SP_OS_REWRITE);
    if (file == SP_OS_NO_FILE && errno == ENOENT && sp_make_folders(sp_path_folder(arena, path)))
        file = sp_os_open(partial, SP_OS_REWRITE);
    bool is_written = write_and_close(file, bytes, size) && sp_os_rename(partial, path);
    if (!is_written)
        take_back(partial);
    sp_os_defer_interrupts(false);
    int error = errno;
    sp_arena_free(arena);
    errno = error;
    return is_written;
}

bool sp_write_output(const char *path, const void *bytes, size_t size)
{
    if (sp_os_link_status(path).kind != SP_OS_LINK)
        return sp_write_file(path, bytes, size);
    SpOsStatus status = sp_os_status(path);
    /* Opened anew, a redirected stream would be emptied, and then written over by what we print. */
    for (SpOsFile stream = SP_OS_STDOUT; stream <= SP_OS_STDERR; stream++)
        if (sp_os_is_same(status, sp_os_file_status(stream)))
            return sp_os_write(stream, bytes, size);
    return (status.kind == SP_OS_FILE && already_holds(path, bytes, size)) ||
           write_and_close(sp_os_open(path, SP_OS_REWRITE), bytes, size);
}

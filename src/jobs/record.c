#include "jobs/record.h"

#include "base/vec.h"

#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

/* On a regular file, a transfer is short only when the room or the data has run out. */
static bool is_whole(ssize_t transferred, size_t size, int error_if_short)
{
    if (transferred >= 0 && (size_t)transferred != size)
        errno = error_if_short;
    return (size_t)transferred == size;
}

bool sp_record_write(int descriptor, off_t offset, const SpBuf *bytes)
{
    uint64_t size = bytes->size;
    struct iovec parts[] = {{&size, sizeof size}, {bytes->data, bytes->size}};
    return is_whole(pwritev(descriptor, parts, 2, offset), sizeof size + size, EFBIG);
}

bool sp_record_read(int descriptor, off_t offset, SpBuf *bytes)
{
    uint64_t size;
    if (!is_whole(pread(descriptor, &size, sizeof size, offset), sizeof size, EIO))
        return false;
    bytes->data = sp_vec_reserve(bytes->data, size + 1, &bytes->capacity, 1);
    bytes->data[bytes->size = size] = '\0';
    return is_whole(pread(descriptor, bytes->data, size, offset + (off_t)sizeof size), size, EIO);
}

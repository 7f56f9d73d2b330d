#include "jobs/record.h"

#include "base/vec.h"

bool sp_record_write(SpOsFile file, uint64_t offset, const SpBuf *bytes)
{
    uint64_t size = bytes->size;
    return sp_os_write_at(file, offset, &size, sizeof size) &&
           sp_os_write_at(file, offset + sizeof size, sp_buf_text(bytes), size);
}

bool sp_record_read(SpOsFile file, uint64_t offset, SpBuf *bytes)
{
    uint64_t size;
    if (!sp_os_read_at(file, offset, &size, sizeof size))
        return false;
    bytes->data = sp_vec_reserve(bytes->data, size + 1, &bytes->capacity, 1);
    bytes->data[bytes->size = size] = '\0';
    return sp_os_read_at(file, offset + sizeof size, bytes->data, size);
}

#include "store/files.h"

#include "base/file.h"

#include <string.h>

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

bool sp_hash_file(const char *path, SpHash *hash)
{
    SpOsStatus status = sp_os_link_status(path);
    SpBuf content = {0};
    bool is_read = status.kind == SP_OS_FILE && sp_read_file(path, status.size, &content);
    *hash = sp_hash(sp_buf_text(&content), content.size);
    sp_buf_free(&content);
    return is_read;
}

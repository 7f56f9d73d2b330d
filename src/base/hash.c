#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

SpHash sp_hash(const void *bytes, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (SpHash){hash.low64, hash.high64};
}

SpHash sp_hash_field(SpHash key, const char *tag, const void *bytes, size_t size)
{
    SpHash parts[] = {key, sp_hash_text(tag), sp_hash(bytes, size)};
    return sp_hash(parts, sizeof parts);
}

SpHashHex sp_hash_hex(SpHash hash)
{
    SpHashHex hex;
    snprintf(hex.text, sizeof hex.text, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
    return hex;
}

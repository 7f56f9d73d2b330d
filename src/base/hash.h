/* 128-bit content hashes (XXH3). */
#ifndef SHADERPERM_BASE_HASH_H
#define SHADERPERM_BASE_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint64_t low, high;
} SpHash;

typedef struct {
    char text[33];
} SpHashHex;

SpHash sp_hash(const void *bytes, size_t size);
/* Extends a key by one named field. No two sequences of fields run together. */
SpHash sp_hash_field(SpHash key, const char *tag, const void *bytes, size_t size);
SpHashHex sp_hash_hex(SpHash hash);

static inline SpHash sp_hash_text(const char *text)
{
    return sp_hash(text, strlen(text));
}

static inline bool sp_hash_equal(SpHash a, SpHash b)
{
    return a.low == b.low && a.high == b.high;
}

#endif

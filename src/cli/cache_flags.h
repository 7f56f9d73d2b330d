/* Where the cache is, and how large it may grow. */
#ifndef SHADERPERM_CLI_CACHE_FLAGS_H
#define SHADERPERM_CLI_CACHE_FLAGS_H

#include "cli/call.h"

/* The items, for a group of flags to list among its own. */
// clang-format off
#define SP_CACHE_FLAGS                                                                             \
    {"--cache", .value = "DIR", .help = "keep results here (default: ~/.cache/shaderperm)"},       \
    {"--cache-size", .value = "SIZE", .help = "limit the cache, as in 500M (default: 2G)"}
// clang-format on

/* From those flags, --no-cache and the environment. A bad value is a setup error. */
SpCacheOptions sp_call_cache_options(SpCall *call);

#endif

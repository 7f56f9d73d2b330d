#include "cli/cache_flags.h"

#include "os/os.h"

#include <ctype.h>
#include <string.h>

static const char *read_variable(const char *name)
{
    const char *value = sp_os_variable(name);
    return value && *value ? value : NULL;
}

static const char *find_folder(SpCall *call)
{
    if (sp_flag(call, "--no-cache"))
        return NULL;
    if (sp_flag(call, "--cache"))
        return sp_flag_required(call, "--cache", "the DIR of --cache");
    const char *chosen = read_variable("SHADERPERM_CACHE");
    char *caches = chosen ? NULL : sp_os_cache_folder();
    if (caches)
        chosen = sp_arena_printf(call->arena, "%s/shaderperm", caches);
    free(caches);
    return chosen;
}

static uint64_t parse_size(SpCall *call, const char *source, const char *text)
{
    static const char units[] = "KMGT";
    char *end;
    double size = strtod(text, &end);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit)
        size *= (double)(UINT64_C(1) << 10 * (unit - units + 1));
    end += unit != NULL;
    bool has_ended = !*end || strcasecmp(end, "B") == 0 || (unit && strcasecmp(end, "iB") == 0);
    if (isdigit((unsigned char)*text) && has_ended && size <= 0x1p53)
        return (uint64_t)size;
    sp_call_error(call, "%s needs a size such as 500M or 2G, not '%s'", source, text);
    return 0;
}

SpCacheOptions sp_call_cache_options(SpCall *call)
{
    const char *flag = sp_flag(call, "--cache-size");
    const char *variable = read_variable("SHADERPERM_CACHE_SIZE");
    return (SpCacheOptions){
        .folder = find_folder(call),
        .limit = flag ? parse_size(call, "--cache-size", flag)
                      : parse_size(call, "SHADERPERM_CACHE_SIZE", variable ? variable : "2G"),
    };
}

#include "cli/option_flags.h"

#include "base/text.h"

#include <string.h>

/* The setting of a flag's name without its prefix, or NULL. */
static const SpSetting *find_setting(SpArena *arena, const char *name)
{
    char *key = sp_arena_strdup(arena, name);
    for (char *dash = strchr(key, '-'); dash; dash = strchr(dash, '-'))
        *dash = '_';
    for (const SpSetting *setting = sp_settings; setting->key; setting++)
        if (!strcmp(setting->key, key))
            return setting;
    return NULL;
}

SpManifest *sp_load_with_option_flags(SpCall *call, const char *path)
{
    SpOverride *overrides = SP_NEW(call->arena, SpOverride, call->flags.count);
    size_t override_count = 0;
    SP_EACH (given, call->flags) {
        const char *name = given->flag->name;
        bool is_negated = sp_starts_with(name, "--no-");
        const SpSetting *setting =
            find_setting(call->arena, name + strlen(is_negated ? "--no-" : "--"));
        if (!setting)
            continue;
        size_t count = sp_setting_choice_count(setting);
        uint32_t value = !is_negated;
        if (count)
            value =
                setting->values[sp_flag_choice(call, name, given->value, setting->choices, count)];
        overrides[override_count++] = (SpOverride){setting, value};
    }
    return sp_manifest_load_overridden(path, overrides, override_count, &call->diags);
}

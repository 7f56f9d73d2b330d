/* "options_when": options that follow an axis. The front end's macros follow the options, so a rule
 * is settled before any source is read, and can name only an axis. */
#include "manifest/sections.h"

#include "base/text.h"
#include "cond/point.h"

#include <string.h>

enum { MAX_RULES = 8 };

const char *const sp_option_rule_keys[] = {"options_when", NULL};

static bool is_true(const char *text)
{
    int64_t number;
    return !sp_value_as_integer(text, &number) || number;
}

/* The key is NAME or NAME=VALUE. False if no axis of the shader has the macro. */
static bool find_values(SpField field, const SpShader *shader, SpOptionRule *rule)
{
    const char *key = field.json->string, *wanted = strchr(key, '=');
    const char *macro = sp_arena_copy(field.reader->scratch, key, strcspn(key, "="));
    for (rule->axis = 0; rule->axis < shader->axis_count; rule->axis++) {
        const SpAxis *axis = &shader->axes[rule->axis];
        bool *holds = NULL;
        for (size_t i = 0; i < axis->value_count; i++) {
            const SpDefine *value = &axis->values[i];
            if (!value->macro || !value->text || strcmp(value->macro, macro) != 0)
                continue;
            holds = holds ?: SP_NEW(field.reader->arena, bool, axis->value_count);
            holds[i] = wanted ? sp_values_equal(value->text, wanted + 1) : is_true(value->text);
        }
        if ((rule->holds = holds))
            return memchr(holds, true, axis->value_count);
    }
    return false;
}

static bool is_given_by_flag(const SpReader *reader, const SpSetting *setting)
{
    for (size_t i = 0; i < reader->override_count; i++)
        if (reader->overrides[i].setting == setting)
            return true;
    return false;
}

static void read_settings(SpField field, SpOptionRule *rule)
{
    SP_VEC(const char *) keys = {0};
    for (const SpSetting *setting = sp_settings; setting->key; setting++) {
        if (!strcmp(setting->key, "front_end"))
            continue;
        SP_PUSH(keys, setting->key);
        SpField given = sp_field(field, setting->key);
        SpOverride change = {setting, setting->values[0]};
        sp_read_setting(given, setting, &change.value);
        if (given.json && !is_given_by_flag(field.reader, setting))
            SP_ARENA_PUSH(field.reader->arena, rule->settings, change);
    }
    SP_PUSH(keys, NULL);
    SP_FIELD_RECORD(field, keys.items);
    SP_VEC_FREE(keys);
}

static void apply(const SpOptionRule *rule, SpCompileOptions *options)
{
    SP_EACH (change, rule->settings)
        *sp_setting_field(change->setting, options) = change->value;
}

static void read_rule(SpField field, bool is_own, SpShader *shader)
{
    SpReader *reader = field.reader;
    SpOptionRule rule = {0};
    if (!find_values(field, shader, &rule)) {
        if (is_own)
            sp_field_key_error(field, "no value of an axis of this shader makes '%s' hold",
                               field.json->string);
        return;
    }
    sp_map_put(&reader->used, sp_key((uintptr_t)field.json, 0), 1);
    read_settings(field, &rule);
    SpShader changed = *shader;
    apply(&rule, &changed.options);
    sp_refuse_unhonoured_keys(field, &changed);
    if (shader->option_rules.count == MAX_RULES)
        sp_field_key_error(field, "a shader can follow at most %d of these", MAX_RULES);
    else
        SP_ARENA_PUSH(reader->arena, shader->option_rules, rule);
}

void sp_read_option_rules(SpField object, SpShader *shader)
{
    for (int is_own = 0; is_own <= 1 && !object.reader->error_count; is_own++) {
        SpField table = sp_field(is_own ? object : sp_field_top(object), "options_when");
        SpFields rules = sp_field_members(table, SP_MAX_ENTRIES);
        SP_EACH (field, rules)
            read_rule(*field, is_own, shader);
    }
}

void sp_check_option_rules_are_used(SpField top)
{
    SpFields rules = sp_field_members(sp_field(top, "options_when"), SP_MAX_ENTRIES);
    SP_EACH (field, rules)
        if (!sp_map_get(&top.reader->used, sp_key((uintptr_t)field->json, 0)))
            sp_field_key_error(*field, "no value of an axis of any shader makes '%s' hold",
                               field->json->string);
}

SpCompileOptions sp_options_at(const SpShader *shader, const SpChoice *point)
{
    SpCompileOptions options = shader->options;
    SP_EACH (rule, shader->option_rules)
        if (rule->holds[point[rule->axis]])
            apply(rule, &options);
    return options;
}

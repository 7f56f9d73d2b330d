/* What the steps of a pass ask of its reflection and its values. */
#include "render/pass.h"

#include "base/text.h"

#include <string.h>

const cJSON *sp_first_item(const cJSON *object, const char *key)
{
    const cJSON *list = sp_json_get(object, key);
    return list ? list->child : NULL;
}

const char *sp_text_at(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(sp_json_get(object, key));
    return text ? text : "";
}

uint32_t sp_count_at(const cJSON *object, const char *key)
{
    int64_t count;
    return sp_json_as_integer(sp_json_get(object, key), &count) ? (uint32_t)count : 0;
}

SpShape sp_type_shape(const char *type)
{
    SpShape shape = {1, 1, sp_starts_with(type, "double") ? 8 : 4, sp_type_number(type)};
    const char *sizes = type + strcspn(type, "0123456789"), *suffix = strstr(type, "_t");
    if (suffix) {
        shape.scalar_size = strtoul(sizes, NULL, 10) / 8;
        sizes = suffix + strlen("_t");
    }
    if (sizes[0] && sizes[1] == 'x') {
        shape.rows = sizes[0] - '0';
        sizes += 2;
    }
    if (sizes[0])
        shape.columns = sizes[0] - '0';
    return shape;
}

const SpPassValues *sp_pass_values(const SpPass *pass)
{
    return &pass->renderer->values.passes[pass->family->shader - pass->family->manifest->shaders];
}

bool sp_pass_takes(const SpPass *pass, const SpValue *value)
{
    return !value->shader || value->shader == pass->family->shader;
}

const SpValue *sp_pass_find_value(SpPass *pass, bool is_texture, const char *name,
                                  const char *other_name)
{
    const SpValue *found = NULL;
    SP_PUSH(pass->renderer->names, sp_arena_strdup(pass->renderer->arena, name));
    SP_EACH (value, pass->renderer->values.list) {
        if (value->is_texture == is_texture && sp_pass_takes(pass, value) &&
            (sp_value_names(value, name) || (other_name && sp_value_names(value, other_name)))) {
            value->is_used = true;
            found = value;
        }
    }
    return found;
}

bool sp_pass_numbers(SpPass *pass, const SpValue *value, SpNumbers *numbers)
{
    SpRenderer *renderer = pass->renderer;
    const char *bad =
        sp_parse_numbers(value->text, renderer->options.size, renderer->arena, numbers);
    return !bad || sp_value_error(value, renderer->diags, "'%s' is not a number", bad);
}

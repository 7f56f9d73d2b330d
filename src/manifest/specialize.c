/* "specialize": the axes that become specialisation constants. */
#include "manifest/sections.h"

#include "base/text.h"

#include <string.h>

const char *const sp_specialize_keys[] = {"specialize", NULL};

/* A name at the top need only be an axis of some shader. */
static void mark_axis(SpField item, bool is_own, const SpShader *shader, bool *lifts)
{
    const char *name = sp_field_text(item);
    SpSuggestion suggestion = {.wanted = name};
    for (size_t i = 0; name && i < shader->axis_count; i++) {
        if (!strcmp(shader->axes[i].name, name)) {
            lifts[i] = true;
            sp_map_put(&item.reader->used, sp_key((uintptr_t)item.json, 0), 1);
            return;
        }
        sp_suggest(&suggestion, shader->axes[i].name);
    }
    if (name && is_own)
        sp_field_error(item, "the shader has no axis '%s'%s", name,
                       sp_suggestion_text(item.reader->scratch, &suggestion));
}

void sp_read_specialize(SpField object, SpShader *shader)
{
    SpField own = sp_field(object, "specialize");
    SpField field = own.json ? own : sp_field(sp_field_top(object), "specialize");
    if (!field.json)
        return;
    shader->lifts_what_it_can = !strcmp(cJSON_GetStringValue(field.json) ?: "", "all");
    if (!shader->lifts_what_it_can && !cJSON_IsArray(field.json)) {
        sp_field_mismatch(field, "\"all\" or a list of axes");
        return;
    }
    bool *lifts = SP_NEW(object.reader->arena, bool, shader->axis_count + 1);
    SpFields names = shader->lifts_what_it_can ? (SpFields){0} : sp_field_items(field, SP_MAX_AXES);
    SP_EACH (name, names)
        mark_axis(*name, own.json, shader, lifts);
    for (size_t i = 0; i < shader->axis_count; i++) {
        lifts[i] = (lifts[i] || shader->lifts_what_it_can) && shader->axes[i].value_count > 1;
        shader->lifts = lifts[i] ? lifts : shader->lifts;
    }
    if (shader->lifts && !field.reader->error_count &&
        shader->options.front_end_kind != SP_FRONT_NATIVE)
        sp_field_error(field, "this needs the native front end; add \"front_end\": \"native\"");
}

void sp_check_specialized_axes_exist(SpField top)
{
    SpField field = sp_field(top, "specialize");
    SpFields names = cJSON_IsArray(field.json) ? sp_field_items(field, SP_MAX_AXES) : (SpFields){0};
    SP_EACH (name, names)
        if (sp_field_text(*name) &&
            !sp_map_get(&top.reader->used, sp_key((uintptr_t)name->json, 0)))
            sp_field_error(*name, "no shader that takes this list has an axis '%s'",
                           name->json->valuestring);
}

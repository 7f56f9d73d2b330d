/* The keys that steer `lint` and `golden`. */
#include "manifest/sections.h"

const char *const sp_review_keys[] = {"lint", "golden", NULL};
static const char *const lint_keys[] = {"off", NULL};

/* A shader's rules add to those of the top level. */
static void read_lint(SpField lint, SpShader *shader)
{
    if (!SP_FIELD_RECORD(lint, lint_keys))
        return;
    SpFields list = sp_field_strings(sp_field(lint, "off"), SP_MAX_ENTRIES);
    SpRuleName *rules = SP_NEW(lint.reader->arena, SpRuleName, shader->lint_off_count + list.count);
    for (size_t i = 0; i < shader->lint_off_count; i++)
        rules[i] = shader->lint_off[i];
    for (size_t i = 0; i < list.count; i++)
        rules[shader->lint_off_count++] =
            (SpRuleName){sp_field_text(list.items[i]), sp_field_place(list.items[i])};
    shader->lint_off = rules;
}

void sp_read_review(SpField object, SpShader *shader)
{
    read_lint(sp_field(object, "lint"), shader);
    SpField golden = sp_field(object, "golden");
    if (cJSON_IsBool(golden.json))
        shader->golden =
            (SpCondition){cJSON_IsTrue(golden.json) ? NULL : "0", sp_field_place(golden)};
    else if (golden.json)
        shader->golden = sp_field_condition(golden);
}

void sp_read_vertex_shader(SpField object, const SpManifest *manifest, SpShader *shader)
{
    SpField field = sp_field(object, "vertex");
    const char *name = sp_field_text(field);
    if (!name)
        return;
    shader->vertex = sp_field_shader(field, name, manifest);
    if (shader->stage != SP_STAGE_PIXEL)
        sp_field_key_error(field, "only a pixel shader names the shader that feeds it");
    else if (shader->vertex && (shader->vertex->stage == SP_STAGE_PIXEL ||
                                !sp_stage_has_varyings(shader->vertex->stage)))
        sp_field_error(field, "'%s' is %s %s shader, and cannot feed a pixel shader", name,
                       shader->vertex->stage == SP_STAGE_AMPLIFICATION ? "an" : "a",
                       sp_stage_names[shader->vertex->stage]);
}

/* The values file of `render`, and the lists of numbers in it. */
#include "targets.h"

#include "render/values.h"

static void use_value(const SpValue *value, SpArena *arena)
{
    SpNumbers numbers = {0};
    const char *refused = sp_parse_numbers(value->text, 255, arena, &numbers);
    fuzz_require(refused || numbers.count, "a list that is accepted has a number");
    sp_value_names(value, "Lights[2].Colour");
    SP_VEC_FREE(numbers);
}

void fuzz_values(const char *path)
{
    SpShader shaders[] = {{.name = "Lit"}, {.name = "Lighting"}};
    const SpManifest manifest = {.shaders = shaders, .shader_count = SP_COUNT_OF(shaders)};
    SpArena *arena = sp_arena_new();
    SpDiags diags = {0};
    SpValues values = {0};
    bool is_read =
        sp_values_read(&values, &manifest, &(SpRenderOptions){.values_path = path}, arena, &diags);
    for (size_t i = 0; is_read && i < values.list.count; i++)
        use_value(&values.list.items[i], arena);
    fuzz_require_verdict(is_read, &diags);
    SP_VEC_FREE(values.list);
    sp_arena_free(arena);
}

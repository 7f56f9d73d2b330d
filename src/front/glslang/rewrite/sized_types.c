/* float32_t and its kin. glslang's own 16-bit types convert to and from almost nothing implicitly,
 * so unless the options ask for them, they stay the 32 bits of the min16 types. */
#include "front/glslang/rewrite/rewrites.h"

#include "base/text.h"

#define WAY_OUT "set \"native_16_bit_types\" in the manifest"

static const struct {
    const char *sized, *plain;
} sized_types[] = {
    {"float32_t", "float"},    {"int32_t", "int"},          {"uint32_t", "uint"},
    {"float64_t", "double"},   {"float16_t", "min16float"}, {"int16_t", "min16int"},
    {"uint16_t", "min16uint"},
};

/* NULL if it is no sized type, or a name of the shader's own. */
static const char *plain_name(Text *text, const char *name)
{
    for (size_t i = 0; i < SP_COUNT_OF(sized_types); i++) {
        if (!sp_starts_with(name, sized_types[i].sized) || sp_last_declaration(text, name))
            continue;
        const char *plain = sp_arena_printf(text->arena, "%s%s", sized_types[i].plain,
                                            name + strlen(sized_types[i].sized));
        return sp_scalar_length(plain) ? plain : NULL;
    }
    return NULL;
}

static bool lies_in_memory(const Text *text, const Declaration *variable)
{
    int open = parent(text, variable->name), type = variable->type_start;
    if (variable->type.traits & RESOURCE)
        return !(variable->type.traits & TEXTURE) && sp_ends_with(word(text, type), "Buffer");
    return sp_find_qualifier(text, variable, "static groupshared") == NONE &&
           (open == NONE ||
            sp_word_in(word(text, sp_block_keyword(text, open)), "cbuffer tbuffer namespace"));
}

/* The application lays out a buffer by the size that the name promises. */
static void refuse_narrow_members(Text *text)
{
    SpMap is_narrow = {0}; /* structs, by their brace */
    SP_EACH (variable, sp_names(text)->all) {
        if (variable->kind != VARIABLE ||
            !((variable->type.traits & (HALF | SHORT)) ||
              sp_map_get(&is_narrow, sp_key((uint64_t)variable->type.body, 0))))
            continue;
        if (variable->owner != NONE)
            sp_map_put(&is_narrow, sp_key((uint64_t)variable->owner, 0), 1);
        else if (lies_in_memory(text, variable))
            sp_refuse(text, variable->name,
                      "'%s' holds 16-bit values, which would take 32 bits; " WAY_OUT,
                      word(text, variable->name));
    }
    sp_map_free(&is_narrow);
}

void sp_rewrite_sized_types(Text *text)
{
    unsigned seen = 0;
    for (int at = 0; at < text->count; at++) {
        const char *name = word(text, at);
        const char *plain =
            strchr("fiu", *name) && strstr(name, "_t") ? plain_name(text, name) : NULL;
        if (!plain)
            continue;
        unsigned traits = text->options.has_16_bit_types ? 0 : sp_built_in_type(plain).traits;
        if (traits & ~seen & SHORT)
            sp_caution(text, at,
                       "16-bit integers are computed in 32 bits, and do not wrap around; for true "
                       "ones, " WAY_OUT);
        seen |= traits;
        sp_respell(text, at, plain);
    }
    sp_text_commit(text);
    if (seen & (HALF | SHORT))
        refuse_narrow_members(text);
}

/* glslang knows min16float and min10float only as scalars and vectors. */
void sp_rename_narrow_matrices(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        const char *name = word(text, at);
        if (sp_starts_with(name, "min1") && sp_built_in_type(name).traits == (HALF | MATRIX))
            sp_replace(text, at, "half%s", name + sp_scalar_length(name));
    }
}

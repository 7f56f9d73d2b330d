/* Declarations that lose a part of their meaning in glslang. */
#include "front/glslang/rewrite/rewrites.h"

/* glslang forgets through a typedef which primitive a stream or a patch stands for. */
void sp_expand_stream_typedefs(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        if (!is(text, at, "typedef") ||
            !sp_word_in(word(text, at + 1),
                        "PointStream LineStream TriangleStream InputPatch OutputPatch"))
            continue;
        int name = sp_type_end(text, at + 1);
        if (!is_name(text, name) || !is(text, name + 1, ";"))
            continue;
        for (int use = name + 2; use < text->count; use++) {
            if (is(text, use, word(text, name)) && is_name(text, use + 1)) {
                sp_copy(text, use, at + 1, name);
                sp_erase(text, use, use + 1);
            }
        }
        sp_erase(text, at, name + 2);
    }
}

/* glslang crashes on a struct parameter that has no name. */
void sp_name_parameters(Text *text)
{
    SP_EACH (function, sp_names(text)->all) {
        int open = function->name + 1;
        if (function->kind != FUNCTION || sp_function_body(text, open) == NONE)
            continue;
        for (int index = 0, at; (at = sp_argument(text, open, index)) != NONE; index++) {
            while (sp_word_in(word(text, at), "in out inout const"))
                at++;
            if (is_mark(text, at + 1, ",)") && (sp_type_at(text, at).traits & RECORD))
                sp_insert(text, at + 1, at, "unnamed_parameter_%d", index);
        }
    }
}

static void copy_qualifiers(Text *text, const Declaration *declaration)
{
    static const char *const kinds[] = {"row_major column_major", "nointerpolation linear",
                                        "noperspective", "centroid sample", "precise"};
    for (size_t i = 0; i < SP_COUNT_OF(kinds); i++) {
        const Declaration *link = declaration;
        while (link && sp_find_qualifier(text, link, kinds[i]) == NONE) {
            const Declaration *alias = sp_resolve(text, link->type_start);
            link = alias && alias->kind == TYPE_NAME && alias < link ? alias : NULL;
        }
        if (link && link != declaration) {
            int qualifier = sp_find_qualifier(text, link, kinds[i]);
            sp_copy(text, declaration->type_start, qualifier, qualifier + 1);
        }
    }
}

/* glslang drops the qualifiers in a typedef. */
void sp_copy_typedef_qualifiers(Text *text)
{
    bool has_any = false;
    SP_EACH (declaration, sp_names(text)->all) {
        if (declaration->kind == TYPE_NAME)
            has_any |= is_name(text, declaration->type_start - 2);
        else if (has_any && declaration->kind == VARIABLE &&
                 declaration->name == declaration->type_start + 1)
            copy_qualifiers(text, declaration);
    }
}

static void erase_qualifier(Text *text, const Declaration *declaration, const char *qualifier)
{
    int at = sp_find_qualifier(text, declaration, qualifier);
    if (at != NONE)
        sp_erase(text, at, at + 1);
}

static bool has_initialiser(const Text *text, const Declaration *declaration)
{
    return is(text, sp_find_mark(text, declaration->type_start, "=;"), "=");
}

/* glslang gives each thread its own `groupshared static`, makes a zero of a `const` uniform, and
 * takes an unbounded array of resources for one as long as its constant indices need. */
void sp_rewrite_globals(Text *text)
{
    SP_EACH (global, sp_names(text)->all) {
        if (global->kind != VARIABLE || parent(text, global->name) != NONE)
            continue;
        if (sp_find_qualifier(text, global, "groupshared") != NONE) {
            erase_qualifier(text, global, "static");
        } else if (sp_find_qualifier(text, global, "static") == NONE &&
                   !has_initialiser(text, global)) {
            erase_qualifier(text, global, "const");
            if ((global->type.traits & RESOURCE) && is(text, global->name + 1, "[") &&
                is(text, global->name + 2, "]"))
                sp_insert(text, global->name + 2, global->name, "%d", SP_UNBOUNDED_LENGTH);
        }
    }
}

/* Only the entry point's are set by the application. glslang drops the arguments for the others. */
void sp_pass_uniform_parameters(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        int open = parent(text, at);
        if (is(text, at, "uniform") && is(text, open, "(") &&
            !is(text, open - 1, text->options.entry))
            sp_erase(text, at, at + 1);
    }
}

/* The brace of the struct's base, or NONE. */
static int find_base(Text *text, int brace)
{
    int base = is(text, brace - 2, ":") ? sp_type_at(text, brace - 1).body : NONE;
    return base != NONE && partner(text, base) < brace ? base : NONE;
}

static void inherit(Text *text, int brace)
{
    SP_VEC(int) bases = {0};
    for (int base = brace; (base = find_base(text, base)) != NONE;)
        SP_PUSH(bases, base);
    while (bases.count) {
        int base = bases.items[--bases.count];
        sp_copy(text, brace + 1, base + 1, partner(text, base));
        EACH_VARIABLE (member, text, base) {
            const Declaration *own = sp_find_member(text, brace, word(text, member->name));
            if (own)
                sp_refuse(text, own->name, "'%s' hides a member of the base; rename one of them",
                          word(text, own->name));
        }
    }
    SP_VEC_FREE(bases);
    sp_erase(text, brace - 2, brace);
}

/* glslang takes a struct's base for a semantic, and leaves its members out. */
void sp_copy_base_members(Text *text)
{
    for (int at = 0; at < text->count; at++)
        if (is(text, at - 2, ":") && sp_is_struct_body(text, at) && find_base(text, at) != NONE)
            inherit(text, at);
}

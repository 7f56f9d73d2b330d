/* Attributes and semantics that glslang ignores or applies to the wrong thing. */
#include "front/glslang/rewrite/rewrites.h"

#include <strings.h>

static bool is_vulkan(const Text *text, int at, const char *name)
{
    return is(text, at, "vk") && is(text, at + 1, "::") && is(text, at + 2, name);
}

static bool starts_double_brackets(const Text *text, int at)
{
    return is(text, at, "[") && is(text, at + 1, "[");
}

/* glslang reads one attribute from each pair of brackets. */
void sp_split_attribute_lists(Text *text)
{
    for (int at = 0; at < text->count; at++)
        if (is(text, at, ",") && starts_double_brackets(text, parent(text, at) - 1))
            sp_replace(text, at, "] ] [ [");
}

static void erase_attribute(Text *text, int start)
{
    int open = start - 1 - starts_double_brackets(text, start - 2);
    sp_erase(text, open, partner(text, open) + 1);
}

static void rewrite_image_format(Text *text, int at)
{
    const char *quoted = word(text, at + 4);
    if (*quoted != '"' || !is(text, at + 5, ")"))
        return;
    const char *format = sp_arena_copy(text->arena, quoted + 1, strlen(quoted) - 2);
    if (!strcmp(format, "unknown")) { /* which the module is given afterwards */
        erase_attribute(text, at);
        return;
    }
    if (!sp_word_in(format,
                    "rgba32f rgba16f r32f rgba8 rgba8snorm rg32f rg16f r11g11b10f "
                    "r16f rgba16 rgb10a2 rg16 rg8 r16 r8 rgba16snorm rg16snorm rg8snorm "
                    "r16snorm r8snorm rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i r8i "
                    "rgba32ui rgba16ui rgba8ui r32ui rgb10a2ui rg32ui rg16ui rg8ui r16ui "
                    "r8ui")) {
        sp_refuse(text, at + 4, "%s is not a supported image format, as \"rgba8\" or \"rg16f\" is",
                  quoted);
        return;
    }
    sp_insert(text, at, at + 4, "spv :: format_%s",
              strcmp(format, "r11g11b10f") ? format : "r11fg11fb10f");
    sp_erase(text, at, at + 6);
}

/* glslang would give the block a binding, which push constants must not have. */
static void drop_register(Text *text, int attribute)
{
    int at = parent(text, parent(text, attribute));
    at = at == NONE ? text->count : sp_find_mark(text, at, ":;{");
    if (is(text, at, ":") && is(text, at + 1, "register"))
        sp_erase(text, at, partner(text, at + 2) + 1);
}

/* The output waits at a spare location, from which it is moved once the module exists. */
static void rewrite_blend_index(Text *text, int at)
{
    int outer = parent(text, parent(text, at)), location = NONE;
    int start = sp_statement_start(text, outer == NONE ? at : outer);
    int end = sp_find_mark(text, start, ",;{");
    for (int other = start; other < end; other++)
        if (is_vulkan(text, other, "location") && is(text, other + 5, ")"))
            location = other + 4;
    if (is(text, at + 4, "1") && is(text, at + 5, ")") && is(text, location, "0")) {
        sp_replace(text, location, "%d", SP_SECOND_SOURCE_LOCATION);
        int semantic = sp_find_mark(text, start, ":,;{") + 1;
        if (is(text, semantic - 1, ":") && is_name(text, semantic))
            sp_replace(text, semantic, "SV_Target%d", SP_SECOND_SOURCE_LOCATION);
        text->result->has_second_source = true;
    } else if (!is(text, at + 4, "0") || !is(text, at + 5, ")")) {
        sp_refuse(text, at + 2,
                  "dual-source blending takes [[vk::location(0), vk::index(0)]] on one output and "
                  "[[vk::location(0), vk::index(1)]] on the other");
    }
    erase_attribute(text, at);
}

static void refuse_last_target(Text *text)
{
    for (int at = 0; at < text->count; at++)
        if (!strcasecmp(word(text, at), "SV_Target7") ||
            (is_vulkan(text, at, "location") && is(text, at + 4, "7") &&
             sp_range_has(text, at, sp_find_mark(text, parent(text, parent(text, at)), ";"),
                          "SV_Target")))
            sp_refuse(text, at, "a shader with dual-source blending can write only target 0");
}

/* Hints change no result, so those that SPIR-V has no word for can go. */
static bool is_idle_hint(Text *text, int at)
{
    char name[32] = "";
    for (size_t i = 0; i + 1 < sizeof name && word(text, at)[i]; i++)
        name[i] = (char)tolower((unsigned char)word(text, at)[i]);
    int subject = at - 1;
    while (is(text, subject, "["))
        subject = partner(text, subject) + 1;
    if (!is_name(text, subject))
        return false;
    if (!strcmp(name, "wavesize"))
        sp_caution(text, at,
                   "SPIR-V does not carry [WaveSize]; set the subgroup size in the pipeline");
    if (sp_word_in(name, "unroll loop"))
        return !sp_word_in(word(text, subject), "for while do");
    if (sp_word_in(name, "branch flatten"))
        return !sp_word_in(word(text, subject), "if switch");
    return sp_word_in(name, "fastopt allow_uav_condition call forcecase noinline rootsignature "
                            "shader wavesize");
}

static bool starts_attribute(const Text *text, int open)
{
    while (is(text, open - 1, "]"))
        open = partner(text, open - 1);
    return !open || is_mark(text, open - 1, ";{}):") || is(text, open - 1, "else") ||
           *word(text, open - 1) == '#';
}

void sp_rewrite_attributes(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        if (!is(text, at - 1, "[") || !is_name(text, at))
            continue;
        if (is_vulkan(text, at, "image_format"))
            rewrite_image_format(text, at);
        else if (is_vulkan(text, at, "push_constant"))
            drop_register(text, at);
        else if (is_vulkan(text, at, "builtin") && !is(text, at + 4, "\"PointSize\""))
            sp_refuse(text, at + 2,
                      "glslang knows no [[vk::builtin]] but \"PointSize\"; use a system value");
        else if (is_vulkan(text, at, "index"))
            rewrite_blend_index(text, at);
        else if (starts_attribute(text, at - 1) && is_idle_hint(text, at))
            erase_attribute(text, at);
    }
    if (text->result->has_second_source)
        refuse_last_target(text);
}

/* glslang takes the suffix for a part of the name. */
void sp_rewrite_centroid_semantics(Text *text)
{
    static const char suffix[] = "_centroid";
    for (int at = 0; at < text->count; at++) {
        if (!is(text, at - 1, ":"))
            continue;
        const char *semantic = word(text, at);
        int length = (int)strlen(semantic) - (int)strlen(suffix);
        if (length <= 0 || strcasecmp(semantic + length, suffix) != 0)
            continue;
        int start = sp_statement_start(text, at);
        if (sp_range_has(text, start, at, "? = return case"))
            continue;
        while (is(text, start, "["))
            start = partner(text, start) + 1;
        sp_insert(text, start, at, "centroid");
        sp_replace(text, at, "%.*s", length, semantic);
    }
}

/* glslang refuses the one, and never reads the other. They get their meaning back once the module
 * exists. */
void sp_rename_system_values(Text *text)
{
    for (int at = 0; at < text->count; at++) {
        if (!is(text, at - 1, ":"))
            continue;
        if (!strcasecmp(word(text, at), "SV_StencilRef"))
            sp_respell(text, at, SP_STENCIL_SEMANTIC);
        else if (!strcasecmp(word(text, at), "SV_Coverage") && !is(text, at - 2, "]"))
            sp_respell(text, at, SP_COVERAGE_SEMANTIC);
    }
}

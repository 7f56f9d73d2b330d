#include "import/unity_keywords.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { ALL_STAGES = (1 << SP_FIRST_NATIVE_STAGE) - 1, MOST_SETS = SP_MAX_AXES };

/* Unity's names; compute programs are not in passes. */
static const char *const stage_words[SP_FIRST_NATIVE_STAGE] = {"vertex",   "fragment", "",
                                                               "geometry", "hull",     "domain"};

/* Those that are sets of keywords. Unity's manual gives the others no combinations. */
static const struct {
    const char *name, *keywords, *second_set;
} shortcuts[] = {
    {"_fog", "_ FOG_LINEAR FOG_EXP FOG_EXP2", ""},
    {"_instancing", "_ INSTANCING_ON", ""},
    {"_particles", "_ SOFTPARTICLES_ON", ""},
    {"_shadowcaster", "SHADOWS_DEPTH SHADOWS_CUBE", ""},
    {"_shadowcollector", "_ SHADOWS_SPLIT_SPHERES", "_ SHADOWS_SINGLE_CASCADE"},
    {"_fwdadd", "POINT DIRECTIONAL SPOT POINT_COOKIE DIRECTIONAL_COOKIE", ""},
};

bool sp_strings_hold(const SpStrings *strings, const char *text)
{
    SP_EACH (item, *strings) {
        if (*item == text || (*item && text && strcmp(*item, text) == 0))
            return true;
    }
    return false;
}

void sp_strings_add_once(SpStrings *strings, const char *text)
{
    if (!sp_strings_hold(strings, text))
        SP_PUSH(*strings, text);
}

/* A word of underscores alone stands for no keyword. */
static void add_keywords(SpUnityProgram *program, const char *text, SpPlace place,
                         SpStrings *keywords)
{
    char *words = sp_arena_strdup(program->draft->arena, text);
    for (const char *word; keywords->count < SP_MAX_AXIS_VALUES && (word = strsep(&words, " "));) {
        if (sp_is_identifier(word))
            sp_strings_add_once(keywords, word[strspn(word, "_")] ? word : NULL);
        else if (*word)
            sp_diag(program->draft->diags, SP_WARNING, place, "'%s' is no keyword, and is left out",
                    word);
    }
}

static void add_set(SpUnityProgram *program, const char *keywords, unsigned stages, bool is_feature,
                    SpPlace place)
{
    SpKeywordSet set = {.stages = stages, .place = place};
    add_keywords(program, keywords, place, &set.keywords);
    if (is_feature && set.keywords.count == 1 && set.keywords.items[0]) {
        SP_PUSH(set.keywords, set.keywords.items[0]);
        set.keywords.items[0] = NULL;
    }
    if (program->sets.count == MOST_SETS)
        sp_diag(program->draft->diags, SP_SETUP_ERROR, place,
                "more than the limit of %d sets of keywords", MOST_SETS);
    if (set.keywords.count && program->sets.count <= MOST_SETS)
        SP_PUSH(program->sets, set);
    else
        SP_VEC_FREE(set.keywords);
}

/* `suffix` is what follows multi_compile or shader_feature in the pragma's name. */
static void read_set(SpUnityProgram *program, const char *name, const char *suffix,
                     const char *rest, SpPlace place)
{
    bool is_feature = name[0] == 's';
    const char *stage = sp_starts_with(suffix, "_local") ? suffix + strlen("_local") : suffix;
    unsigned stages = *stage ? 0 : ALL_STAGES;
    for (size_t i = 0; *stage && i < SP_FIRST_NATIVE_STAGE; i++)
        stages |= (strcmp(stage + 1, stage_words[i]) == 0) << i;
    if (stages || strcmp(stage, "_raytracing") == 0) {
        add_set(program, rest, stages, is_feature, place);
        return;
    }
    for (size_t i = 0; !is_feature && i < SP_COUNT_OF(shortcuts); i++) {
        if (strcmp(suffix, shortcuts[i].name) != 0)
            continue;
        add_set(program, shortcuts[i].keywords, ALL_STAGES, false, place);
        add_set(program, shortcuts[i].second_set, ALL_STAGES, false, place);
        program->is_instanced |= strcmp(suffix, "_instancing") == 0;
        if (*rest)
            sp_diag(program->draft->diags, SP_WARNING, place,
                    "what '%s' does to %s is not published, so all its variants are kept", rest,
                    name);
        return;
    }
    sp_diag(program->draft->diags, SP_WARNING, place,
            "the combinations of #pragma %s are not published, so its keywords are left out; add "
            "those that you need as axes",
            name);
    sp_strings_add_once(&program->unknown_shortcuts, name);
}

/* Requirements add up, so the highest target holds. */
static void read_target(SpUnityProgram *program, const char *operands, SpPlace place)
{
    if (!isdigit((unsigned char)operands[0]) || operands[1] != '.' ||
        !isdigit((unsigned char)operands[2]))
        return;
    int target = (operands[0] - '0') * 10 + operands[2] - '0';
    SpStrings keywords = {0};
    add_keywords(program, operands + strcspn(operands, " "), place, &keywords);
    if (!keywords.count && target > program->target)
        program->target = target;
    SP_EACH (keyword, keywords) {
        if (*keyword)
            SP_PUSH(program->keyword_targets, (SpKeywordTarget){*keyword, target});
    }
    SP_VEC_FREE(keywords);
}

static void add_words(SpUnityProgram *program, const char *text, SpStrings *words)
{
    char *rest = sp_arena_strdup(program->draft->arena, text);
    for (const char *word; (word = strsep(&rest, " "));) {
        if (*word)
            SP_PUSH(*words, word);
    }
}

const char *sp_unity_instancing_option(const SpUnityProgram *program, const char *option)
{
    SP_EACH (given, program->instancing_options) {
        if (sp_starts_with(*given, option))
            return *given + strlen(option);
    }
    return NULL;
}

void sp_unity_read_pragma(SpUnityProgram *program, const char *line, SpPlace place)
{
    char *rest = sp_arena_strdup(program->draft->arena, line);
    strsep(&rest, " ");
    const char *name = rest ? strsep(&rest, " ") : "", *operands = rest ? rest : "";
    for (size_t i = 0; *name && i < SP_FIRST_NATIVE_STAGE; i++) {
        if (strcmp(name, stage_words[i]) == 0)
            program->entries[i] =
                sp_arena_copy(program->draft->arena, operands, strcspn(operands, " "));
    }
    if (sp_starts_with(name, "multi_compile"))
        read_set(program, name, name + strlen("multi_compile"), operands, place);
    else if (sp_starts_with(name, "shader_feature"))
        read_set(program, name, name + strlen("shader_feature"), operands, place);
    else if (sp_starts_with(name, "dynamic_branch"))
        add_keywords(program, operands, place, &program->dynamic);
    else if (strcmp(name, "skip_variants") == 0)
        add_keywords(program, operands, place, &program->skipped);
    else if (strcmp(name, "target") == 0)
        read_target(program, operands, place);
    else if (strcmp(name, "instancing_options") == 0)
        add_words(program, operands, &program->instancing_options);
    else if (strcmp(name, "only_renderers") == 0)
        add_words(program, operands, &program->only_renderers);
    else if (strcmp(name, "exclude_renderers") == 0)
        add_words(program, operands, &program->excluded_renderers);
    else if (strcmp(name, "kernel") == 0 && *operands)
        SP_PUSH(program->kernels,
                (SpKernel){sp_arena_copy(program->draft->arena, operands, strcspn(operands, " ")),
                           operands + strcspn(operands, " "), place});
    program->is_surface_shader |= strcmp(name, "surface") == 0;
}

void sp_unity_keywords(const SpUnityProgram *program, SpStrings *keywords)
{
    for (size_t i = 0; i <= program->sets.count; i++) {
        const SpStrings *declared =
            i < program->sets.count ? &program->sets.items[i].keywords : &program->dynamic;
        SP_EACH (keyword, *declared) {
            if (*keyword)
                sp_strings_add_once(keywords, *keyword);
        }
    }
}

void sp_unity_program_free(SpUnityProgram *program)
{
    SP_EACH (set, program->sets)
        SP_VEC_FREE(set->keywords);
    SP_VEC_FREE(program->sets);
    SP_VEC_FREE(program->keyword_targets);
    SP_VEC_FREE(program->kernels);
    SP_VEC_FREE(program->instancing_options);
    SP_VEC_FREE(program->only_renderers);
    SP_VEC_FREE(program->excluded_renderers);
    SP_VEC_FREE(program->dynamic);
    SP_VEC_FREE(program->skipped);
    SP_VEC_FREE(program->unknown_shortcuts);
}

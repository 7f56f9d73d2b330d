/* A program's sets of keywords, as the axes of one of its stages. */
#include "import/unity_keywords.h"

#include <string.h>

typedef SP_VEC(SpKeywordSet) Sets;

static bool same_keywords(const SpKeywordSet *a, const SpKeywordSet *b)
{
    SP_EACH (keyword, a->keywords) {
        if (!sp_strings_hold(&b->keywords, *keyword))
            return false;
    }
    return a->keywords.count == b->keywords.count;
}

static bool repeats_earlier_set(const SpUnityProgram *program, const SpKeywordSet *set,
                                SpStage stage)
{
    for (const SpKeywordSet *earlier = program->sets.items; earlier < set; earlier++) {
        if (earlier->stages >> stage & 1 && same_keywords(earlier, set))
            return true;
    }
    return false;
}

static bool is_skipped(const SpUnityProgram *program, const char *keyword)
{
    return sp_strings_hold(&program->skipped, keyword) ||
           sp_strings_hold(&program->draft->options->skipped, keyword);
}

/* The variants that are left of a set. A keyword that -D turns on is the only one. */
static SpStrings variants_of(const SpUnityProgram *program, const SpKeywordSet *set)
{
    SpStrings variants = {0};
    SP_EACH (keyword, set->keywords) {
        if (*keyword && sp_draft_given(program->draft->options, *keyword))
            SP_PUSH(variants, *keyword);
    }
    if (variants.count)
        return variants;
    SP_EACH (each, set->keywords) {
        const char *keyword = *each && sp_strings_hold(&program->dynamic, *each) ? NULL : *each;
        if (!keyword || !is_skipped(program, keyword))
            sp_strings_add_once(&variants, keyword);
    }
    const char *procedural = "PROCEDURAL_INSTANCING_ON";
    if (sp_unity_instancing_option(program, "procedural:") &&
        sp_strings_hold(&set->keywords, "INSTANCING_ON") && !is_skipped(program, procedural))
        sp_strings_add_once(&variants, procedural);
    return variants;
}

static void add_axis(SpArena *arena, const SpStrings *variants, SpAxes *axes)
{
    SpDefine *values = SP_NEW(arena, SpDefine, variants->count);
    SpAxis axis = {.values = values, .value_count = (uint32_t)variants->count};
    SP_EACH (keyword, *variants) {
        *values++ = (SpDefine){*keyword, *keyword ? "1" : NULL};
        axis.one_of |= axis.name && *keyword;
        axis.name = axis.name ? axis.name : *keyword;
    }
    if (axis.one_of)
        axis.name = sp_arena_printf(arena, "%s_set", axis.name);
    if (axis.name)
        SP_PUSH(*axes, axis);
}

/* A macro belongs to one axis, so sets that share keywords become an axis for each keyword. The
 * condition that is returned keeps what picking once from each set can turn on. */
static const char *add_shared_axes(const SpUnityProgram *program, const Sets *sets, SpAxes *axes)
{
    SpDraft *draft = program->draft;
    SpMap axis_of = {0}; /* 1 + an index from `first` */
    size_t first = axes->count;
    SP_EACH (set, *sets) {
        SP_EACH (keyword, set->keywords) {
            if (!*keyword || sp_map_get(&axis_of, sp_hash_text(*keyword)))
                continue;
            add_axis(draft->arena, &(SpStrings){(const char *[]){NULL, *keyword}, 2, 2}, axes);
            sp_map_put(&axis_of, sp_hash_text(*keyword), axes->count - first);
        }
    }
    const char *condition = NULL;
    if (axes->count > SP_MAX_AXES) {
        sp_diag(draft->diags, SP_SETUP_ERROR, sets->items[0].place,
                "sets that share keywords take the shader past the limit of 1,024 axes");
    } else {
        SpSpace *space = sp_draft_space(draft, axes->items + first, axes->count - first);
        SpSet reached = sp_set_point(space, SP_NEW(draft->arena, SpChoice, axes->count - first));
        SP_EACH (set, *sets) {
            SpSet before = reached;
            reached = sp_strings_hold(&set->keywords, NULL) ? before : SP_NONE;
            SP_EACH (keyword, set->keywords) {
                if (!*keyword)
                    continue;
                size_t axis = sp_map_get(&axis_of, sp_hash_text(*keyword)) - 1;
                reached = sp_or(space, reached,
                                sp_and(space, sp_set_forget(space, before, axis),
                                       sp_set_value(space, axis, 1)));
            }
        }
        condition = sp_draft_condition(draft, space, reached, sets->items[0].place);
        sp_space_free(space);
    }
    sp_map_free(&axis_of);
    return condition;
}

static const char *check_count(const SpAxes *axes)
{
    double count = 1;
    SP_EACH (axis, *axes)
        count *= axis->value_count;
    return count > (double)SP_MAX_PERMUTATIONS
               ? "it has more than the limit of 2^53 variants; fix some keywords with -D or --skip"
               : NULL;
}

const char *sp_unity_axes(const SpUnityProgram *program, SpStage stage, SpAxes *axes,
                          const char **requirement)
{
    Sets sets = {0}, sharing = {0};
    SpMap uses = {0};
    SP_EACH (set, program->sets) {
        if (!(set->stages >> stage & 1) || repeats_earlier_set(program, set, stage))
            continue;
        SP_PUSH(sets, (SpKeywordSet){variants_of(program, set), set->stages, set->place});
        SP_EACH (keyword, SP_LAST(sets).keywords) {
            if (*keyword)
                sp_map_put(&uses, sp_hash_text(*keyword),
                           sp_map_get(&uses, sp_hash_text(*keyword)) + 1);
        }
    }
    bool has_variants = true;
    SP_EACH (set, sets) {
        bool shares = false;
        SP_EACH (keyword, set->keywords)
            shares |= *keyword && sp_map_get(&uses, sp_hash_text(*keyword)) > 1;
        if (shares)
            SP_PUSH(sharing, *set);
        else
            add_axis(program->draft->arena, &set->keywords, axes);
        has_variants &= set->keywords.count > 0;
    }
    *requirement = sharing.count ? add_shared_axes(program, &sharing, axes) : NULL;
    SP_EACH (set, sets)
        SP_VEC_FREE(set->keywords);
    SP_VEC_FREE(sets);
    SP_VEC_FREE(sharing);
    sp_map_free(&uses);
    return has_variants ? check_count(axes) : "every keyword of one of its sets is skipped";
}

/* The plan is made from the sources, and without "stable_bindings" it moves nothing in Vulkan. So
 * the modules themselves have the last word. Stages of one source may never be used together, so a
 * clash is only a warning, whatever "warnings_as_errors" says. */
#include "driver/usage.h"

enum { MOST_WARNINGS = 3 };

typedef struct {
    SpUsage *usage;
    const SpIndex *index;
    const SpIndexPipeline *pipeline;
    const SpShader *shaders;
    SpDiags *diags;
    size_t warning_count;
} Judge;

/* Permutations go together where they agree on the axes that both have. */
static bool go_together(const Judge *judge, const SpUsed *earlier, const SpUsed *later)
{
    const SpIndexShader *a = &judge->index->shaders[earlier->shader],
                        *b = &judge->index->shaders[later->shader];
    SpTarget target = earlier->in == SP_USED_IN_VULKAN ? SP_TARGET_SPIRV : SP_TARGET_GLSL;
    if (!sp_stage_precedes(a->stage, b->stage) || !((a->targets & b->targets) >> target & 1))
        return false;
    SpSpace *from = sp_usage_of(judge->usage, judge->index, earlier->shader)->space,
            *to = sp_usage_of(judge->usage, judge->index, later->shader)->space;
    return sp_set_meets(to, sp_set_transfer(from, earlier->when, to), later->when);
}

/* Bindless renderers give one array several types. */
static bool are_different(const SpUsed *a, const SpUsed *b)
{
    return strcmp(a->kind, b->kind) != 0 || !sp_hash_equal(a->members, b->members) ||
           (strcmp(a->name, b->name) != 0 &&
            (a->count || b->count || a->in == SP_USED_FOR_TESSELLATION));
}

static void warn(Judge *judge, const SpUsed *earlier, const SpUsed *later)
{
    const SpShader *first = &judge->shaders[earlier->shader],
                   *second = &judge->shaders[later->shader];
    SpDiags *diags = judge->diags;
    SpDiag *diag;
    if (earlier->in == SP_USED_FOR_TESSELLATION)
        diag = sp_diag(diags, SP_WARNING, second->place,
                       "OpenGL tessellates as the domain shader says, and '%s' does not say what "
                       "'%s' does: %s",
                       second->name, first->name, earlier->name);
    else if (!sp_is_same_place(earlier, later))
        diag = sp_diag(diags, SP_WARNING, second->place,
                       "'%s' is on %s %u in '%s' and on %u in '%s', so OpenGL cannot link them",
                       earlier->name, earlier->kind, earlier->binding, first->name, later->binding,
                       second->name);
    else
        diag = sp_diag(diags, SP_WARNING, second->place,
                       "'%s' of '%s' and '%s' of '%s' are both on %s, so the two stages cannot "
                       "be used together",
                       earlier->name, first->name, later->name, second->name,
                       earlier->in == SP_USED_IN_VULKAN
                           ? sp_arena_printf(sp_diags_arena(diags), "binding %u of set %u",
                                             earlier->binding, earlier->set)
                           : sp_arena_printf(sp_diags_arena(diags), "OpenGL's %s %u", earlier->kind,
                                             earlier->binding));
    diag->shader = sp_arena_strdup(sp_diags_arena(diags), second->name);
    sp_diag_note(diags, diag, first->place, "%s",
                 earlier->in == SP_USED_FOR_TESSELLATION
                     ? "give the domain shader the same [partitioning] and [outputtopology], or "
                       "say in \"pipelines\" which shaders go together"
                 : judge->pipeline->is_stable
                     ? "\"stable_bindings\" keeps the numbers that the source gives; give one of "
                       "them another register or space"
                     : "set \"stable_bindings\": true at the top of the manifest, or give each "
                       "resource a register of its own");
    judge->warning_count++;
}

/* Of one place, or of one name in OpenGL. */
static void judge_group(Judge *judge, const SpUsed *group, size_t count, bool is_by_name)
{
    for (const SpUsed *a = group; a < group + count; a++) {
        for (const SpUsed *b = group; b < group + count; b++) {
            if ((is_by_name ? !sp_is_same_place(a, b) : are_different(a, b)) &&
                go_together(judge, a, b)) {
                warn(judge, a, b);
                return;
            }
        }
    }
}

static int compare_names(const void *left, const void *right)
{
    const SpUsed *a = left, *b = right;
    return strcmp(a->name, b->name)
               ?: (a->shader > b->shader) - (a->shader < b->shader) ?: (int)a->binding - (int)b->binding;
}

/* A block that differs gets a name of its own. A texture's or an image's is that of its uniform. */
static void judge_names(Judge *judge, SpUseds *all)
{
    size_t kept = 0;
    SP_EACH (used, *all)
        if (used->in == SP_USED_IN_OPENGL && strstr(used->kind, "unit"))
            all->items[kept++] = *used;
    all->count = kept;
    SP_SORT(*all, compare_names);
    for (size_t first = 0, end; first < kept && !judge->warning_count; first = end) {
        for (end = first; end < kept && !strcmp(all->items[end].name, all->items[first].name);)
            end++;
        judge_group(judge, all->items + first, end - first, true);
    }
}

void sp_warn_of_clashes(SpUsage *usage, const SpIndex *index, const SpIndexPipeline *pipeline,
                        const SpShader *shaders, SpDiags *diags)
{
    Judge judge = {usage, index, pipeline, shaders, .diags = diags};
    SpUseds all = sp_usage_of_pipeline(usage, index, pipeline);
    for (size_t first = 0, end; first < all.count; first = end) {
        const SpUsed *used = &all.items[first];
        for (end = first; end < all.count && sp_is_same_place(used, &all.items[end]);)
            end++;
        /* What clashes in Vulkan mostly does in OpenGL too. */
        size_t most = used->in == SP_USED_IN_OPENGL ? 1 : MOST_WARNINGS;
        if (used->in == SP_USED_FOR_TESSELLATION ||
            (used->in != SP_USED_AS_PUSH_CONSTANTS && judge.warning_count < most))
            judge_group(&judge, used, end - first, false);
    }
    judge_names(&judge, &all);
    SP_VEC_FREE(all);
}

/* Pairs the variants of two snapshots by the permutations that they share. */
#include "diff/diff.h"

#include "cond/table.h"
#include "diff/edits.h"
#include "diff/joint.h"
#include "store/folder.h"

#include <string.h>

enum { OLD, NEW, SIDE_COUNT };

typedef struct {
    SpSnapshot *snapshots[SIDE_COUNT];
    const SpCompareOptions *options;
    SpComparison *result;
    SpEditLog *log;
    SpDiags *diags;

    /* Of the shader at hand. */
    SpSnapshotShader *shaders[SIDE_COUNT];
    SpSpace *joint;
    SpSet resting[SIDE_COUNT];
    unsigned targets;
    bool has_failed;
} Comparer;

static SpSet to_joint(const Comparer *comparer, int side, SpSet set)
{
    return sp_and(comparer->joint, comparer->resting[side],
                  sp_set_transfer(comparer->shaders[side]->space, set, comparer->joint));
}

static SpSet from_joint(const Comparer *comparer, int side, SpSet set)
{
    return sp_set_transfer(comparer->joint, set, comparer->shaders[side]->space);
}

static void report(Comparer *comparer, const SpSnapshotShader *shader, SpSet when,
                   SpReaches *reaches, uint64_t *total)
{
    if (when == SP_NONE)
        return;
    SP_PUSH(*reaches, sp_reach(shader, when, comparer->result->arena));
    *total += SP_LAST(*reaches).count;
}

static const char *load_text(Comparer *comparer, int side, const SpCode *code, SpTarget target,
                             SpArena *arena)
{
    const char *folder = comparer->snapshots[side]->build_folder;
    if (!folder || !code->path || comparer->has_failed)
        return code->text;
    SpBuf artifact = {0}, text = {0};
    if (!sp_folder_get(folder, target, code->hash, &artifact, arena, comparer->diags)) {
        comparer->has_failed = true;
    } else if (!sp_stable_text(target, &artifact, &text)) {
        sp_diag(comparer->diags, SP_SETUP_ERROR, (SpPlace){.file = code->path},
                "this is no SPIR-V that SPIRV-Tools can read");
        comparer->has_failed = true;
    }
    sp_buf_free(&artifact);
    return sp_buf_finish(&text, arena);
}

/* Returns whether the variants differ. `shared` is in the joint space. */
static bool compare_pair(Comparer *comparer, const SpVariant *before, const SpVariant *after,
                         SpSet shared)
{
    SpChangedPair pair = {.shader = comparer->shaders[NEW]};
    SpArena *scratch = sp_arena_new();
    for (SpTarget target = 0; target < SP_MODULE_TARGET_COUNT; target++) {
        const SpCode *codes[] = {&before->code[target], &after->code[target]};
        if (!(comparer->targets >> target & 1) || sp_hash_equal(codes[OLD]->hash, codes[NEW]->hash))
            continue;
        for (int side = OLD; side < SIDE_COUNT; side++) {
            pair.texts[side][target] = load_text(comparer, side, codes[side], target, scratch);
            pair.paths[side][target] = codes[side]->path   ? codes[side]->path
                                       : codes[side]->text ? "(generated)"
                                                           : "(none)";
        }
        const char *old_text = pair.texts[OLD][target], *new_text = pair.texts[NEW][target];
        if (!old_text || !new_text || strcmp(old_text, new_text) != 0)
            pair.changed_targets |= 1U << target;
    }
    if (pair.changed_targets && !comparer->has_failed) {
        pair.when = from_joint(comparer, NEW, shared);
        sp_edit_log_add(comparer->log, &pair);
    }
    sp_arena_free(scratch);
    return pair.changed_targets;
}

/* Trying all pairs would be quadratic, so each new variant looks up the old ones that it meets. */
static SpSet find_changed(Comparer *comparer, SpSet common, SpArena *arena)
{
    const SpSnapshotShader *before = comparer->shaders[OLD];
    SpSpace *joint = comparer->joint;
    size_t count = before->variants.count;
    SpSet *old_sets = SP_NEW(arena, SpSet, count), changed = SP_NONE;
    uint32_t *leaves = SP_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        old_sets[i] = to_joint(comparer, OLD, before->variants.items[i].when);
        leaves[i] = i + 1;
    }
    SpTable table = sp_table_build(joint, old_sets, leaves, count, arena);
    SP_EACH (after, comparer->shaders[NEW]->variants) {
        SpSet rest = sp_and(joint, common, to_joint(comparer, NEW, after->when));
        SpChoice point[SP_MAX_AXES];
        while (!comparer->has_failed && !sp_space_overflowed(joint) &&
               sp_set_first(joint, rest, point)) {
            uint32_t found = sp_table_find(&table, point) - 1;
            SpSet shared = sp_and(joint, rest, old_sets[found]);
            rest = sp_minus(joint, rest, shared);
            if (compare_pair(comparer, &before->variants.items[found], after, shared))
                changed = sp_or(joint, changed, shared);
        }
    }
    return changed;
}

static void choose_targets(Comparer *comparer)
{
    const SpSnapshotShader *before = comparer->shaders[OLD], *after = comparer->shaders[NEW];
    unsigned either = (before->targets | after->targets) & comparer->options->targets;
    unsigned both = before->targets & after->targets & either;
    comparer->targets = comparer->options->common_targets_alone ? both : either;
    if (comparer->targets == either)
        return;
    sp_diag(comparer->diags, both ? SP_WARNING : SP_SETUP_ERROR, SP_NOWHERE,
            "the builds of '%s' have different targets; %s", after->name,
            both ? "only those in both are compared" : "none is in both");
}

static void compare_in_joint_space(Comparer *comparer, SpArena *arena)
{
    SpSpace *joint = comparer->joint;
    SpComparison *result = comparer->result;
    SpSet scope = SP_NONE, failed = SP_NONE, present[SIDE_COUNT];
    for (int side = OLD; side < SIDE_COUNT; side++) {
        const SpSnapshotShader *shader = comparer->shaders[side];
        comparer->resting[side] = sp_resting_without(joint, shader->axes, shader->axis_count);
        scope = sp_or(joint, scope, to_joint(comparer, side, shader->scope));
        failed = sp_or(joint, failed, to_joint(comparer, side, shader->failed));
        present[side] = to_joint(comparer, side, sp_snapshot_present(shader));
    }
    for (int side = OLD; side < SIDE_COUNT; side++)
        present[side] = sp_and(joint, present[side], sp_minus(joint, scope, failed));
    SpSet common = sp_and(joint, present[OLD], present[NEW]);
    result->compared += sp_set_count(joint, common);
    if (common != SP_NONE)
        choose_targets(comparer);
    report(comparer, comparer->shaders[NEW],
           from_joint(comparer, NEW, find_changed(comparer, common, arena)), &result->changes,
           &result->changed);
    report(comparer, comparer->shaders[NEW],
           from_joint(comparer, NEW, sp_minus(joint, present[NEW], common)), &result->additions,
           &result->added);
    report(comparer, comparer->shaders[OLD],
           from_joint(comparer, OLD, sp_minus(joint, present[OLD], common)), &result->removals,
           &result->removed);
}

static void compare_shader(Comparer *comparer, SpSnapshotShader *before, SpSnapshotShader *after)
{
    SpArena *arena = sp_arena_new();
    comparer->shaders[OLD] = before;
    comparer->shaders[NEW] = after;
    comparer->joint = sp_joint_space(before, after, arena);
    if (comparer->joint)
        compare_in_joint_space(comparer, arena);
    if (!comparer->joint || sp_space_overflowed(comparer->joint) ||
        sp_space_overflowed(before->space) || sp_space_overflowed(after->space)) {
        sp_diag(
            comparer->diags, SP_SETUP_ERROR, SP_NOWHERE,
            "the two versions of '%s' have too many axes, or too tangled conditions, to compare",
            after->name);
        comparer->has_failed = true;
    }
    if (comparer->joint)
        sp_space_free(comparer->joint);
    sp_arena_free(arena);
}

static SpSet present_in_scope(const SpSnapshotShader *shader)
{
    return sp_and(shader->space, shader->scope, sp_snapshot_present(shader));
}

void sp_compare(SpSnapshot *before, SpSnapshot *after, const SpCompareOptions *options,
                SpComparison *comparison, SpDiags *diags)
{
    comparison->arena = sp_arena_new();
    Comparer comparer = {.snapshots = {before, after},
                         .options = options,
                         .result = comparison,
                         .log = sp_edit_log_new(comparison, options->is_full),
                         .diags = diags};
    SP_EACH (shader, after->shaders) {
        SpSnapshotShader *earlier = sp_snapshot_find(before, shader->name);
        if (!earlier)
            report(&comparer, shader, present_in_scope(shader), &comparison->additions,
                   &comparison->added);
        else if (!comparer.has_failed)
            compare_shader(&comparer, earlier, shader);
    }
    SP_EACH (shader, before->shaders)
        if (!sp_snapshot_find(after, shader->name))
            report(&comparer, shader, present_in_scope(shader), &comparison->removals,
                   &comparison->removed);
    sp_edit_log_finish(comparer.log);
}

static void free_edits(SpEdits *edits)
{
    SP_EACH (edit, *edits)
        SP_VEC_FREE(edit->reaches);
    SP_VEC_FREE(*edits);
}

void sp_comparison_free(SpComparison *comparison)
{
    free_edits(&comparison->interface_edits);
    free_edits(&comparison->code_edits);
    SP_VEC_FREE(comparison->changes);
    SP_VEC_FREE(comparison->additions);
    SP_VEC_FREE(comparison->removals);
    SP_VEC_FREE(comparison->instructions);
    sp_arena_free(comparison->arena);
}

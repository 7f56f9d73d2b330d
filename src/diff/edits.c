/* Each block of changed lines has a key, and is shown in the first pair that has it. Blocks that
 * turn out to reach the same permutations are then shown together. Grouping whole pairs instead
 * would show n independent edits in 2^n combinations. */
#include "diff/edits.h"

#include "cond/formula.h"
#include "cond/point.h"
#include "diff/interface.h"
#include "diff/text.h"
#include "diff/words.h"

#include <string.h>

enum { MAX_REPEATS_SHOWN = 3 };

/* A pair's diff in one language, kept because it was the first to show some block. */
typedef struct {
    SpTextDiff diff;
    SpTarget target;
    const char *old_path, *new_path;
} Example;

typedef struct {
    const SpSnapshotShader *shader;
    SpSet when;
} Part;

/* One distinct block of code, or line about the interface. */
typedef struct {
    const char *line; /* for the interface */
    size_t example;   /* for code */
    SP_VEC(Part) parts;
    unsigned changed_targets;
    size_t pair_count, last_pair;
    size_t edit, shown_count; /* filled at the end */
} Finding;

struct SpEditLog {
    SpComparison *comparison;
    bool is_full;
    size_t pair_count;
    SP_VEC(Example) examples;
    SP_VEC(Finding) findings;
    SpMap by_key;
};

SpReach sp_reach(const SpSnapshotShader *shader, SpSet when, SpArena *arena)
{
    SpChoice point[SP_MAX_AXES];
    sp_set_first(shader->space, when, point);
    SpDefine *example = SP_NEW(arena, SpDefine, shader->axis_count);
    size_t count = sp_point_defines(shader->axes, shader->axis_count, point, example);
    for (size_t i = 0; i < count; i++)
        example[i] = (SpDefine){sp_arena_strdup(arena, example[i].macro),
                                sp_arena_strdup(arena, example[i].text)};
    return (SpReach){sp_arena_strdup(arena, shader->name),
                     sp_set_formula(shader->space, when, shader->valid, arena),
                     sp_set_count(shader->space, when),
                     sp_set_count(shader->space, shader->valid),
                     example,
                     count};
}

SpEditLog *sp_edit_log_new(SpComparison *comparison, bool is_full)
{
    SpEditLog *log = sp_calloc(1, sizeof *log);
    *log = (SpEditLog){.comparison = comparison, .is_full = is_full};
    return log;
}

/* Returns the finding if it is new. */
static Finding *note_finding(SpEditLog *log, SpHash key, const SpChangedPair *pair)
{
    bool is_new = !sp_map_get(&log->by_key, key);
    if (is_new) {
        SP_PUSH(log->findings, (Finding){0});
        sp_map_put(&log->by_key, key, log->findings.count);
    }
    Finding *finding = &log->findings.items[sp_map_get(&log->by_key, key) - 1];
    if (is_new || SP_LAST(finding->parts).shader != pair->shader)
        SP_PUSH(finding->parts, (Part){pair->shader, SP_NONE});
    Part *part = &SP_LAST(finding->parts);
    part->when = sp_or(pair->shader->space, part->when, pair->when);
    finding->changed_targets |= pair->changed_targets;
    finding->pair_count += finding->last_pair != log->pair_count;
    finding->last_pair = log->pair_count;
    return is_new ? finding : NULL;
}

static void widen(int64_t *least, int64_t *most, int64_t value)
{
    *least = value < *least ? value : *least;
    *most = value > *most ? value : *most;
}

static void note_instructions(SpComparison *comparison, const char *shader, int64_t before,
                              int64_t after)
{
    int64_t growth = after - before;
    if (!comparison->instructions.count ||
        strcmp(SP_LAST(comparison->instructions).shader, shader) != 0)
        SP_PUSH(comparison->instructions,
                (SpInstructionCounts){sp_arena_strdup(comparison->arena, shader), before, before,
                                      after, after, growth, growth});
    SpInstructionCounts *counts = &SP_LAST(comparison->instructions);
    widen(&counts->old_least, &counts->old_most, before);
    widen(&counts->new_least, &counts->new_most, after);
    widen(&counts->least_growth, &counts->most_growth, growth);
}

static void add_interface(SpEditLog *log, const SpChangedPair *pair)
{
    const char *before = pair->texts[0][SP_TARGET_SPIRV], *after = pair->texts[1][SP_TARGET_SPIRV];
    SpInterfaceDiff diff = {0};
    SpArena *scratch = sp_arena_new();
    if (before && after && sp_interface_diff(before, after, scratch, &diff))
        note_instructions(log->comparison, pair->shader->name, diff.old_instructions,
                          diff.new_instructions);
    SP_EACH (line, diff.changes) {
        Finding *finding = note_finding(log, sp_hash(*line, strlen(*line)), pair);
        if (finding)
            finding->line = sp_arena_strdup(log->comparison->arena, *line);
    }
    SP_VEC_FREE(diff.changes);
    sp_arena_free(scratch);
}

static SpHash block_key(const SpEditLog *log, const SpBlock *block, size_t example, SpTarget target)
{
    return log->is_full ? sp_key(example, UINT64_MAX) : sp_key(block->key, target);
}

static void add_code(SpEditLog *log, const SpChangedPair *pair, SpTarget target)
{
    const char *before = pair->texts[0][target], *after = pair->texts[1][target];
    SpArena *arena = log->comparison->arena;
    Example example = {.target = target};
    if (before && after)
        sp_text_diff(&example.diff, before, after, !log->is_full);
    else
        SP_PUSH(example.diff.blocks, (SpBlock){.key = !before});

    bool is_needed = false;
    SP_EACH (block, example.diff.blocks) {
        Finding *finding =
            note_finding(log, block_key(log, block, log->examples.count, target), pair);
        if (finding)
            finding->example = log->examples.count;
        is_needed |= finding != NULL;
    }
    if (!is_needed) {
        sp_text_diff_free(&example.diff);
        return;
    }
    example.old_path = sp_arena_strdup(arena, pair->paths[0][target]);
    example.new_path = sp_arena_strdup(arena, pair->paths[1][target]);
    SP_PUSH(log->examples, example);
}

void sp_edit_log_add(SpEditLog *log, const SpChangedPair *pair)
{
    static const SpTarget by_legibility[] = {SP_TARGET_GLSL, SP_TARGET_MSL, SP_TARGET_SPIRV};
    log->pair_count++;
    if (pair->changed_targets >> SP_TARGET_SPIRV & 1)
        add_interface(log, pair);
    /* The other languages are made from the SPIR-V, so a change in that explains theirs. */
    bool shows_one = !log->is_full && pair->changed_targets >> SP_TARGET_SPIRV & 1;
    bool has_shown = false;
    for (size_t i = 0; i < SP_COUNT_OF(by_legibility); i++) {
        SpTarget target = by_legibility[i];
        bool has_both = pair->texts[0][target] && pair->texts[1][target];
        if (pair->changed_targets >> target & 1 && !(has_both && shows_one && has_shown)) {
            add_code(log, pair, target);
            has_shown |= has_both;
        }
    }
}

static void group_findings(SpEditLog *log)
{
    SpComparison *comparison = log->comparison;
    SpMap by_reach = {0};
    SP_EACH (finding, log->findings) {
        SpEdits *edits = finding->line ? &comparison->interface_edits : &comparison->code_edits;
        SpHash key = sp_key(finding->line ? 0 : finding->example + 1, 0);
        SP_EACH (part, finding->parts)
            key.high = sp_mix(sp_mix(key.high, (uintptr_t)part->shader), part->when);
        if (!sp_map_get(&by_reach, key)) {
            SpEdit edit = {.changed_targets = finding->changed_targets,
                           .variant_count = finding->pair_count};
            SP_EACH (part, finding->parts)
                SP_PUSH(edit.reaches, sp_reach(part->shader, part->when, comparison->arena));
            SP_PUSH(*edits, edit);
            sp_map_put(&by_reach, key, edits->count);
        }
        finding->edit = sp_map_get(&by_reach, key) - 1;
    }
    sp_map_free(&by_reach);
}

static void write_interface_edits(SpEditLog *log)
{
    SpEdits *edits = &log->comparison->interface_edits;
    SpBuf *texts = sp_calloc(edits->count + 1, sizeof *texts);
    SP_EACH (finding, log->findings)
        if (finding->line)
            sp_buf_puts(&texts[finding->edit], finding->line);
    for (size_t i = 0; i < edits->count; i++)
        edits->items[i].text = sp_buf_finish(&texts[i], log->comparison->arena);
    free(texts);
}

static void write_code_edit(SpEditLog *log, const Finding *first)
{
    SpEdit *edit = &log->comparison->code_edits.items[first->edit];
    const Example *example = &log->examples.items[first->example];
    const SpTextDiff *diff = &example->diff;
    edit->old_path = example->old_path;
    edit->new_path = example->new_path;
    edit->target = example->target;
    edit->text = "";
    if (!diff->arena)
        return;
    bool *is_shown = sp_calloc(diff->blocks.count, sizeof *is_shown);
    for (size_t i = 0; i < diff->blocks.count; i++) {
        SpHash key = block_key(log, &diff->blocks.items[i], first->example, example->target);
        Finding *finding = &log->findings.items[sp_map_get(&log->by_key, key) - 1];
        if (finding->edit != first->edit)
            continue;
        is_shown[i] = log->is_full || finding->shown_count++ < MAX_REPEATS_SHOWN;
        edit->omitted_count += !is_shown[i];
    }
    SpBuf hunks = {0};
    sp_text_diff_hunks(diff, is_shown, !log->is_full, &hunks);
    edit->text = sp_buf_finish(&hunks, log->comparison->arena);
    free(is_shown);
}

void sp_edit_log_finish(SpEditLog *log)
{
    group_findings(log);
    write_interface_edits(log);
    SP_EACH (finding, log->findings) {
        if (!finding->line && !log->comparison->code_edits.items[finding->edit].text)
            write_code_edit(log, finding);
        SP_VEC_FREE(finding->parts);
    }
    SP_EACH (example, log->examples)
        sp_text_diff_free(&example->diff);
    SP_VEC_FREE(log->examples);
    SP_VEC_FREE(log->findings);
    sp_map_free(&log->by_key);
    free(log);
}

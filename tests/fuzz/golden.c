/* Golden files pass through merges and editors, so their index and their texts may hold anything.
 */
#include "targets.h"

#include "base/file.h"
#include "diff/diff.h"
#include "diff/interface.h"
#include "diff/text.h"
#include "golden/golden.h"

#include <string.h>

static void require_disjoint_variants(const SpSnapshotShader *shader)
{
    SpSet rest = shader->valid;
    SP_EACH (variant, shader->variants) {
        fuzz_require(!sp_minus(shader->space, variant->when, rest),
                     "variants are valid and disjoint");
        rest = sp_minus(shader->space, rest, variant->when);
    }
}

static void require_equal(SpSnapshot *before, SpSnapshot *after)
{
    SpDiags diags = {0};
    SpComparison comparison = {0};
    sp_compare(before, after, &(SpCompareOptions){.targets = SP_MODULE_TARGETS}, &comparison,
               &diags);
    fuzz_require(sp_diags_status(&diags) ||
                     (!comparison.changed && !comparison.added && !comparison.removed),
                 "a folder equals itself");
    sp_comparison_free(&comparison);
    sp_diags_free(&diags);
}

void fuzz_golden(const char *path)
{
    SpArena *arena = sp_arena_new();
    SpSnapshot *copies[2];
    for (size_t i = 0; i < SP_COUNT_OF(copies); i++) {
        SpDiags diags = {0};
        bool is_damaged;
        copies[i] = sp_golden_read(sp_path_folder(arena, path), &is_damaged, &diags);
        fuzz_require_verdict(copies[i], &diags);
    }
    if (copies[0]) {
        SP_EACH (shader, copies[0]->shaders)
            require_disjoint_variants(shader);
        require_equal(copies[0], copies[1]);
    }
    sp_snapshot_free(copies[0]);
    sp_snapshot_free(copies[1]);
    sp_arena_free(arena);
}

static void compare_texts(const char *before, const char *after, SpArena *arena)
{
    SpInterfaceDiff interface = {0};
    sp_interface_diff(before, after, arena, &interface);
    SP_VEC_FREE(interface.changes);

    SpTextDiff diff = {0};
    sp_text_diff(&diff, before, after, true);
    fuzz_require(!diff.blocks.count == !strcmp(before, after), "only equal texts have no block");
    bool *is_shown = SP_NEW(arena, bool, diff.blocks.count + 1);
    memset(is_shown, true, diff.blocks.count);
    SpBuf hunks = {0};
    sp_text_diff_hunks(&diff, is_shown, true, &hunks);
    sp_buf_free(&hunks);
    sp_text_diff_free(&diff);
}

/* The input is a stored text, a form feed, and the text that it is compared with. */
void fuzz_golden_text(const char *path)
{
    SpBuf file = {0};
    fuzz_require(sp_read_file(path, 1 << 24, &file), "the input can be read");
    SpArena *arena = sp_arena_new();
    const char *both = sp_buf_text(&file);
    size_t length = strcspn(both, "\f");
    compare_texts(sp_arena_copy(arena, both, length), both + length + (both[length] != '\0'),
                  arena);
    sp_arena_free(arena);
    sp_buf_free(&file);
}

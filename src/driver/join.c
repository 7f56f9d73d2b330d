#include "driver/join.h"

typedef struct {
    const SpIndexPiece *piece;
    const SpChoice *first;
    size_t axis_count;
} Ranked;

static int compare_first_members(const void *first, const void *second)
{
    const Ranked *a = first, *b = second;
    size_t axis = 0;
    while (axis < a->axis_count && a->first[axis] == b->first[axis])
        axis++;
    return axis < a->axis_count ? a->first[axis] - b->first[axis] : 0;
}

void sp_index_fill(SpIndexShader *entry, SpSpace *space, const SpIndexPieces *pieces,
                   SpSet not_built, SpSet failed, SpArena *arena)
{
    SpArena *scratch = sp_arena_new();
    size_t count = pieces->count;
    Ranked *ranked = SP_NEW(scratch, Ranked, count + 1);
    for (size_t i = 0; i < count; i++) {
        SpChoice *first = SP_NEW(scratch, SpChoice, entry->axis_count);
        sp_set_first(space, pieces->items[i].when, first);
        ranked[i] = (Ranked){&pieces->items[i], first, entry->axis_count};
    }
    qsort(ranked, count, sizeof *ranked, compare_first_members);

    SpModuleFiles *modules = SP_NEW(arena, SpModuleFiles, count);
    SpSet *sets = SP_NEW(scratch, SpSet, count + 2);
    uint32_t *leaves = SP_NEW(scratch, uint32_t, count + 2);
    for (size_t i = 0; i < count; i++) {
        modules[i] = ranked[i].piece->module;
        sets[i] = ranked[i].piece->when;
        leaves[i] = SP_LEAF_FIRST_MODULE + (uint32_t)i;
    }
    sets[count] = not_built;
    leaves[count] = SP_LEAF_NOT_BUILT;
    sets[count + 1] = failed;
    leaves[count + 1] = SP_LEAF_FAILED;
    entry->modules = modules;
    entry->module_count = count;
    entry->table = sp_table_build(space, sets, leaves, count + 2, arena);
    sp_arena_free(scratch);
}

uint64_t sp_index_join(SpIndexShader *entry, const SpIndexShader *other, SpArena *arena)
{
    SpSpace *space = sp_space_new(entry->axes, entry->axis_count);
    SpSet *own = sp_index_sets(entry, space), *others = sp_index_sets(other, space);
    SpIndexPieces pieces = {0};
    SpChoice point[SP_MAX_AXES];
    for (size_t i = 0; i < entry->module_count; i++) {
        SpSet rest = own[SP_LEAF_FIRST_MODULE + i];
        while (!sp_space_overflowed(space) && sp_set_first(space, rest, point)) {
            uint32_t leaf = sp_table_find(&other->table, point);
            SpIndexPiece piece = {entry->modules[i], sp_and(space, rest, others[leaf])};
            rest = sp_minus(space, rest, piece.when);
            if (leaf < SP_LEAF_FIRST_MODULE)
                continue;
            for (SpStoredKind kind = 0; kind < SP_STORED_KIND_COUNT; kind++)
                if (sp_index_shader_has(other, kind))
                    piece.module.files[kind] =
                        other->modules[leaf - SP_LEAF_FIRST_MODULE].files[kind];
            SP_PUSH(pieces, piece);
        }
    }
    SpSet failed = sp_or(space, own[SP_LEAF_FAILED], others[SP_LEAF_FAILED]);
    SpSet not_built = sp_or(space, own[SP_LEAF_NOT_BUILT], others[SP_LEAF_NOT_BUILT]);
    sp_index_fill(entry, space, &pieces, sp_minus(space, not_built, failed), failed, arena);
    entry->targets |= other->targets;
    uint64_t failed_count = sp_space_overflowed(space) ? UINT64_MAX : sp_set_count(space, failed);
    SP_VEC_FREE(pieces);
    free(own);
    free(others);
    sp_space_free(space);
    return failed_count;
}

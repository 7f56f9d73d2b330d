/* Variables into SSA values, after Braun et al., "Simple and Efficient Construction of Static
 * Single Assignment Form", with lists in place of recursion.
 *
 * One walk replaces loads and stores within each block. A cell that is read before the block writes
 * it gives a join: whatever the block's predecessors leave there. Only joins that something needs
 * are then traced back, and only those whose sources differ become an OpPhi. */
#include "base/map.h"
#include "spirv/flatten.h"
#include "spirv/flatten_places.h"

#include <string.h>

/* An id, or with this bit the index of a join. Most joins never need an id. */
typedef uint32_t Value;
#define JOIN_BIT 0x80000000U

typedef struct {
    uint32_t block, cell;
    SpId type;
    Value same_as;  /* once its sources are known to agree */
    SpId phi;       /* once they are known not to */
    Value *sources; /* for each predecessor, 0 if that is unreachable; NULL until it is needed */
} Join;

typedef struct {
    SpInst *label;
    SP_VEC(uint32_t) predecessors, joins;
    bool is_reachable;
} Block;

typedef struct {
    Value same_as;  /* of a load that is gone */
    SpId undefined; /* of a type: its OpUndef */
    uint32_t block; /* of a label */
    bool is_unused; /* made here, and nothing needs it so far */
} IdState;

typedef struct {
    SpModule *module;
    SpCellPointers places;
    SP_VEC(IdState) ids;
    SP_VEC(Block) blocks;
    SP_VEC(Join) joins;
    SP_VEC(Value) needed;
    SpMap contents; /* (block, cell) to the last value that it holds there */
    uint32_t block;
    SpInst *last_global, *cursor; /* new instructions go after these */
} Promoter;

static SpId new_id(Promoter *p)
{
    SP_PUSH(p->ids, (IdState){0});
    return sp_new_id(p->module);
}

static Value undefined(Promoter *p, SpId type)
{
    if (!p->ids.items[type].undefined) {
        uint32_t operands[] = {type, new_id(p)};
        p->last_global = sp_insert_after(p->module, p->last_global, SpvOpUndef, "tr", operands);
        p->ids.items[type].undefined = operands[1];
    }
    return p->ids.items[type].undefined;
}

static Value *alias_of(Promoter *p, Value value)
{
    return value & JOIN_BIT ? &p->joins.items[value & ~JOIN_BIT].same_as
                            : &p->ids.items[value].same_as;
}

static Value resolve(Promoter *p, Value value)
{
    Value last = value;
    while (*alias_of(p, last))
        last = *alias_of(p, last);
    for (Value next; value != last; value = next) {
        next = *alias_of(p, value);
        *alias_of(p, value) = last;
    }
    return last;
}

/* `operands` begins with the type, and has 0 for the result. */
static Value emit(Promoter *p, SpvOp op, const char *shape, uint32_t *operands)
{
    operands[1] = new_id(p);
    p->ids.items[operands[1]].is_unused = true;
    p->cursor = sp_insert_after(p->module, p->cursor, op, shape, operands);
    return operands[1];
}

static const char *shape_of_ids(Promoter *p, size_t count)
{
    char *shape = SP_NEW(p->module->arena, char, count + 3);
    memset(shape, 'i', count + 2);
    shape[0] = 't';
    shape[1] = 'r';
    return shape;
}

static Value read_cell(Promoter *p, uint32_t block, uint32_t cell, SpId type)
{
    Value value = (Value)sp_map_get(&p->contents, sp_key(block, cell));
    if (value)
        return value;
    value = (Value)p->joins.count | JOIN_BIT;
    SP_PUSH(p->joins, (Join){.block = block, .cell = cell, .type = type});
    sp_map_put(&p->contents, sp_key(block, cell), value);
    return value;
}

static Value read_cells(Promoter *p, uint32_t cell, SpId type)
{
    uint32_t count = sp_part_count(p->module, type);
    if (!count)
        return read_cell(p, p->block, cell, type);
    uint32_t *operands = SP_NEW(p->module->arena, uint32_t, count + 2);
    operands[0] = type;
    for (uint32_t i = 0; i < count; i++) {
        SpId part = sp_part_type(p->module, type, i);
        operands[2 + i] = read_cells(p, cell, part);
        cell += sp_cell_count(&p->places, part);
    }
    return emit(p, SpvOpCompositeConstruct, shape_of_ids(p, count), operands);
}

/* Of a struct or an array, which is never a join. */
static Value part_of(Promoter *p, Value whole, uint32_t index, SpId type)
{
    const SpInst *inst = sp_definition(p->module, whole);
    if (inst->op == SpvOpCompositeConstruct || inst->op == SpvOpConstantComposite)
        return resolve(p, inst->words[3 + index]);
    return emit(p, SpvOpCompositeExtract, "tril", (uint32_t[]){type, 0, whole, index});
}

/* `value` is 0 where a variable's life begins without one. */
static void write_cells(Promoter *p, uint32_t cell, SpId type, Value value)
{
    uint32_t count = sp_part_count(p->module, type);
    if (!count)
        sp_map_put(&p->contents, sp_key(p->block, cell), value ? value : undefined(p, type));
    for (uint32_t i = 0; i < count; i++) {
        SpId part = sp_part_type(p->module, type, i);
        write_cells(p, cell, part, value ? part_of(p, value, i, part) : 0);
        cell += sp_cell_count(&p->places, part);
    }
}

static Value load(Promoter *p, const SpCellPointer *place)
{
    if (!place->depth)
        return read_cells(p, place->cell, place->type);
    Value whole = read_cell(p, p->block, place->cell, place->cell_type);
    return emit(p, SpvOpCompositeExtract, place->depth == 1 ? "tril" : "trill",
                (uint32_t[]){place->type, 0, whole, place->path[0], place->path[1]});
}

static void store(Promoter *p, const SpCellPointer *place, Value value)
{
    if (place->depth) {
        Value whole = read_cell(p, p->block, place->cell, place->cell_type);
        value =
            emit(p, SpvOpCompositeInsert, place->depth == 1 ? "triil" : "triill",
                 (uint32_t[]){place->cell_type, 0, value, whole, place->path[0], place->path[1]});
    }
    write_cells(p, place->cell, place->depth ? place->cell_type : place->type, value);
}

static void discard(Promoter *p, SpInst *inst)
{
    SpInst *note = inst->result ? p->module->ids.items[inst->result].annotations : NULL;
    for (; note; note = note->next_annotation)
        sp_remove(note);
    sp_remove(inst);
}

/* False if it stays in memory. */
static bool begin_variable(Promoter *p, SpInst *variable)
{
    const SpCellPointer *place = sp_place_of(&p->places, variable->result);
    SpId initial = variable->count > 4 ? variable->words[4] : 0;
    if (place) {
        store(p, place, initial);
        discard(p, variable);
    } else if (variable->words[3] == SpvStorageClassFunction) {
        if (initial)
            p->cursor = sp_insert_after(p->module, p->cursor, SpvOpStore, "ii",
                                        (uint32_t[]){variable->result, initial});
        sp_insert_after(p->module, p->blocks.items[0].label, SpvOpVariable, "trl",
                        variable->words + 1);
        sp_remove(variable);
    }
    return place != NULL;
}

static void replace_access(Promoter *p, SpInst *inst)
{
    const SpCellPointer *place =
        sp_place_of(&p->places, inst->words[inst->op == SpvOpStore ? 1 : 3]);
    if (!place)
        return;
    if (inst->op == SpvOpLoad) {
        Value value = load(p, place);
        p->ids.items[inst->result].same_as = value;
    } else if (inst->op == SpvOpStore) {
        store(p, place, resolve(p, inst->words[2]));
    }
    discard(p, inst);
}

/* True if every variable became values. */
static bool replace_accesses(Promoter *p)
{
    bool are_all_gone = true;
    p->cursor = p->blocks.items[0].label;
    SpInst *body = p->cursor->next;
    SP_EACH_GLOBAL(inst, p->module)
    {
        if (inst->op == SpvOpVariable && inst->words[3] == SpvStorageClassPrivate)
            are_all_gone &= begin_variable(p, inst);
    }
    for (SpInst *inst = body; inst; inst = p->cursor->next) {
        p->cursor = inst;
        if (inst->op == SpvOpLabel)
            p->block = p->ids.items[inst->result].block;
        else if (inst->op == SpvOpVariable)
            are_all_gone &= begin_variable(p, inst);
        else if (inst->op == SpvOpLoad || inst->op == SpvOpStore || inst->op == SpvOpAccessChain)
            replace_access(p, inst);
    }
    return are_all_gone;
}

static void find_reachable(Promoter *p)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        SP_EACH (block, p->blocks) {
            for (size_t i = 0; i < block->predecessors.count && !block->is_reachable; i++) {
                block->is_reachable = p->blocks.items[block->predecessors.items[i]].is_reachable;
                has_changed |= block->is_reachable;
            }
        }
    }
}

static void find_blocks(Promoter *p)
{
    for (SpInst *inst = p->module->functions; inst; inst = inst->next) {
        if (inst->op != SpvOpLabel)
            continue;
        p->ids.items[inst->result].block = (uint32_t)p->blocks.count;
        SP_PUSH(p->blocks, (Block){.label = inst, .is_reachable = !p->blocks.count});
    }
    uint32_t from = 0;
    for (const SpInst *inst = p->module->functions; inst; inst = inst->next) {
        if (inst->op == SpvOpLabel)
            from = p->ids.items[inst->result].block;
        if (inst->op < SpvOpBranch || inst->op > SpvOpSwitch)
            continue;
        for (uint32_t i = inst->op == SpvOpBranch ? 1 : 2; i < inst->count; i++) {
            if (!inst->is_id[i])
                continue;
            Block *to = &p->blocks.items[p->ids.items[inst->words[i]].block];
            if (!to->predecessors.count || SP_LAST(to->predecessors) != from)
                SP_PUSH(to->predecessors, from);
        }
    }
}

static void need_operands(Promoter *p, const SpInst *inst)
{
    for (uint32_t i = 1 + !!inst->type + !!inst->result; i < inst->count; i++)
        if (inst->is_id[i])
            SP_PUSH(p->needed, inst->words[i]);
}

static void trace_join(Promoter *p, uint32_t index)
{
    Join join = p->joins.items[index];
    Block *block = &p->blocks.items[join.block];
    Value *sources = SP_NEW(p->module->arena, Value, block->predecessors.count + 1);
    p->joins.items[index].sources = sources;
    SP_PUSH(block->joins, index);
    for (size_t i = 0; i < block->predecessors.count; i++) {
        uint32_t from = block->predecessors.items[i];
        if (!p->blocks.items[from].is_reachable)
            continue;
        sources[i] = read_cell(p, from, join.cell, join.type);
        SP_PUSH(p->needed, sources[i]);
    }
}

static void find_needed(Promoter *p)
{
    for (const SpInst *inst = p->module->functions; inst; inst = inst->next)
        if (inst->op != SpvOpNop && !p->ids.items[inst->result].is_unused)
            need_operands(p, inst);
    while (p->needed.count) {
        Value value = resolve(p, p->needed.items[--p->needed.count]);
        if (value & JOIN_BIT) {
            if (!p->joins.items[value & ~JOIN_BIT].sources)
                trace_join(p, value & ~JOIN_BIT);
        } else if (p->ids.items[value].is_unused) {
            p->ids.items[value].is_unused = false;
            need_operands(p, sp_definition(p->module, value));
        }
    }
}

/* True if the join turns out to have one source besides itself, or none. */
static bool collapse(Promoter *p, const Block *block, uint32_t index)
{
    Join *join = &p->joins.items[index];
    if (join->same_as)
        return false;
    Value only = 0;
    for (size_t i = 0; i < block->predecessors.count; i++) {
        Value source = join->sources[i] ? resolve(p, join->sources[i]) : 0;
        if (!source || source == (index | JOIN_BIT))
            continue;
        if (only && source != only)
            return false;
        only = source;
    }
    join->same_as = only ? only : undefined(p, join->type);
    return true;
}

/* In the order of the blocks, only a loop needs another round. */
static void collapse_joins(Promoter *p)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        SP_EACH (block, p->blocks) {
            SP_EACH (index, block->joins) {
                has_changed |= collapse(p, block, *index);
            }
        }
    }
}

/* Its operands are still values. */
static void insert_phi(Promoter *p, const Block *block, Join *join)
{
    size_t count = block->predecessors.count;
    uint32_t *operands = SP_NEW(p->module->arena, uint32_t, 2 + 2 * count);
    operands[0] = join->type;
    operands[1] = join->phi = new_id(p);
    for (size_t i = 0; i < count; i++) {
        operands[2 + 2 * i] = join->sources[i] ? join->sources[i] : undefined(p, join->type);
        operands[3 + 2 * i] = p->blocks.items[block->predecessors.items[i]].label->result;
    }
    sp_insert_after(p->module, block->label, SpvOpPhi, shape_of_ids(p, 2 * count), operands);
}

static void write_values(Promoter *p)
{
    SP_EACH (block, p->blocks) {
        SP_EACH (index, block->joins) {
            if (!p->joins.items[*index].same_as)
                insert_phi(p, block, &p->joins.items[*index]);
        }
    }
    for (SpInst *inst = p->module->functions; inst; inst = inst->next) {
        if (p->ids.items[inst->result].is_unused)
            sp_remove(inst);
        for (uint32_t i = 1; i < inst->count && inst->op != SpvOpNop; i++) {
            if (!inst->is_id[i])
                continue;
            Value value = resolve(p, inst->words[i]);
            inst->words[i] = value & JOIN_BIT ? p->joins.items[value & ~JOIN_BIT].phi : value;
        }
    }
}

bool sp_promote_variables(SpModule *module)
{
    Promoter p = {.module = module, .places = sp_find_places(module)};
    p.ids.count = p.ids.capacity = module->ids.count;
    p.ids.items = sp_calloc(p.ids.count, sizeof *p.ids.items);
    SP_EACH_GLOBAL(inst, module)
    {
        p.last_global = inst;
    }

    find_blocks(&p);
    find_reachable(&p);
    bool are_all_gone = replace_accesses(&p);
    find_needed(&p);
    collapse_joins(&p);
    write_values(&p);

    SP_EACH (block, p.blocks) {
        SP_VEC_FREE(block->predecessors);
        SP_VEC_FREE(block->joins);
    }
    SP_VEC_FREE(p.ids);
    SP_VEC_FREE(p.blocks);
    SP_VEC_FREE(p.joins);
    SP_VEC_FREE(p.needed);
    sp_map_free(&p.contents);
    return are_all_gone;
}
